package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// Receipt says what a run did, checked against the account after the last step.
type Receipt struct {
	Account     string          `json:"account"`
	Deleted     []graph.Item    `json:"deleted"`
	AlreadyGone []graph.Item    `json:"already_gone"`
	Failed      []graph.Outcome `json:"failed"`
	Skipped     []graph.Outcome `json:"skipped"`
	InFlight    []graph.Outcome `json:"in_flight"`
	CameBack    []graph.Outcome `json:"came_back"`
	Kept        []plan.Hold     `json:"kept"`
	Unsupported []graph.Item    `json:"unsupported"`
	Gaps        []graph.Gap     `json:"gaps"`
	Stopped     string          `json:"stopped,omitempty"`
	Seconds     float64         `json:"seconds"`

	Uncleared []plan.Hold     `json:"not_cleared,omitempty"`     // what still stops the tool that --blockers cleared the way for
	Snapshots []graph.Outcome `json:"final_snapshots,omitempty"` // the final snapshots taken, which are billed until deleted
	Abandoned []graph.Outcome `json:"abandoned,omitempty"`       // the deleted stacks that left members behind, and which members

	// These are for an undo and a park.
	Undoes    string       `json:"undoes,omitempty"`
	Until     string       `json:"delete_after,omitempty"`
	Restored  []Changed    `json:"restored,omitempty"`
	Parked    []Changed    `json:"parked,omitempty"`
	Woken     []Changed    `json:"woken,omitempty"`
	Mended    []Changed    `json:"mended,omitempty"` // resources repaired after a delete that stopped half-way
	Unchanged []graph.Item `json:"already_there,omitempty"`
	Lost      []plan.Hold  `json:"cannot_undo,omitempty"`

	Tagging *plan.Tagging `json:"tagging,omitempty"`
	Tagged  []Changed     `json:"tagged,omitempty"` // the resources whose tags were written or removed

	broken bool
}

// Changed is a resource that a run restored, mended, parked, woke or tagged.
type Changed struct {
	graph.Item
	NewID   string   `json:"new_id,omitempty"`
	Lacks   string   `json:"lacks,omitempty"`   // what the resource is missing, including each setting that differs from the journal
	Differs []string `json:"differs,omitempty"` // the fields of those settings
	// NotAsBefore means that something is known to be missing. Otherwise Lacks holds only the Resource.Caveat.
	NotAsBefore bool `json:"not_as_before,omitempty"`
	// Import is the id with which to terraform import the copy to Item.Address.
	Import string `json:"import_id,omitempty"`
}

// ReceiptOf is the receipt of a plan that was not run.
func ReceiptOf(p *plan.Plan) Receipt {
	return Receipt{Account: p.Account, Deleted: []graph.Item{}, AlreadyGone: []graph.Item{}, Failed: []graph.Outcome{},
		Skipped: []graph.Outcome{}, InFlight: []graph.Outcome{}, CameBack: []graph.Outcome{},
		Kept: p.Held, Unsupported: p.Unsupported, Gaps: slices.Clone(p.Gaps), Undoes: p.Undoes, Until: p.Until, Lost: p.Lost,
		Uncleared: p.Uncleared, Tagging: p.Tagging, Unchanged: slices.Clone(p.Unchanged)}
}

// Broken reports whether a step failed, or the run could not go on.
func (r Receipt) Broken() bool { return r.broken || len(r.Failed) > 0 }

// Complete reports whether every chosen resource was deleted and stayed deleted, or was parked, or was restored as it was.
func (r Receipt) Complete() bool {
	lacking := slices.ContainsFunc(slices.Concat(r.Restored, r.Mended), func(c Changed) bool { return c.NotAsBefore })
	return !r.Broken() && !lacking &&
		len(r.Skipped)+len(r.InFlight)+len(r.CameBack)+len(r.Kept)+len(r.Unsupported)+len(r.Gaps)+len(r.Lost)+len(r.Uncleared) == 0
}

func (run *Run) newReceipt() Receipt {
	r := ReceiptOf(run.Plan)
	cause := context.Cause(run.stopping)
	if cause != nil {
		r.Stopped = text.Clean(cause.Error())
		r.broken = errors.Is(cause, graph.ErrExpired) || errors.Is(cause, ErrJournal) || errors.Is(cause, errKeeps)
	}
	return r
}

func (run *Run) writeReceipt(ctx context.Context) {
	r := run.newReceipt()
	if run.Plan.Purpose() == graph.Delete {
		run.fileDeletes(ctx, &r)
	} else {
		run.fileChanges(ctx, &r)
	}
	r.Seconds = time.Since(run.Started).Seconds()
	run.receipt = r
}

func (run *Run) fileDeletes(ctx context.Context, r *Receipt) {
	expired := errors.Is(context.Cause(run.stopping), graph.ErrExpired)
	var deleted []graph.Item
	for _, p := range run.Progress() {
		s := p.Step
		if s.Action == graph.Lift {
			if p.Status == Failed {
				r.Failed = append(r.Failed, graph.Outcome{Item: s.Item, Reason: "its protection could not be lifted: " + p.Detail})
			}
			continue
		}
		run.file(r, p, s.Item)
		for _, part := range s.Takes {
			run.file(r, p, part.Item)
		}
		if !s.Deletes() || !run.fates[s.Key].done {
			continue
		}
		deleted = append(deleted, s.Item)
		if s.Snapshot && run.fates[s.Key].called {
			r.Snapshots = append(r.Snapshots, graph.Outcome{Item: s.Item, Reason: "its final snapshot is " + text.Clean(s.SnapshotName)})
		}
		if s.Action == graph.GiveUp {
			r.Abandoned = append(r.Abandoned, graph.Outcome{Item: s.Item, Reason: "it left behind " + text.Clean(strings.Join(s.Leaves, ", "))})
		}
	}
	if len(deleted) > 0 && ctx.Err() == nil && !expired {
		run.lookAgain(ctx, r, deleted)
	}
}

func (run *Run) file(r *Receipt, p Progress, item graph.Item) {
	f := run.fates[item.Key]
	switch {
	case f.done && run.hadGone(item.Key):
		r.AlreadyGone = append(r.AlreadyGone, item)
	case f.done:
		r.Deleted = append(r.Deleted, item)
	case p.Status == InFlight:
		r.InFlight = append(r.InFlight, graph.Outcome{Item: item, Reason: f.reason})
	case p.Status == Failed && (item.Key == p.Step.Key || run.fates[p.Step.Key].done):
		r.Failed = append(r.Failed, graph.Outcome{Item: item, Reason: f.reason})
	default:
		r.Skipped = append(r.Skipped, graph.Outcome{Item: item, Reason: f.reason})
	}
}

// lookAgain finds the deleted resources that something has re-created, under the old id or under the same name.
func (run *Run) lookAgain(ctx context.Context, r *Receipt, deleted []graph.Item) {
	unseen := func(err error) {
		r.Gaps = append(r.Gaps, graph.Gap{Account: r.Account, Region: graph.Global, Kind: "the last look", Error: err.Error()})
	}
	inv, err := run.runner.Cloud.Recount(ctx, deleted)
	if err != nil {
		unseen(err)
		return
	}
	named := map[graph.Key]*graph.Resource{}
	listed := map[graph.Key]*graph.Resource{}
	for _, now := range inv.Resources {
		listed[now.Key] = now
		if now.Name != "" && run.firstFound.Node(now.Key) == nil {
			named[graph.Key{Account: now.Account, Region: now.Region, Kind: now.Kind, ID: now.Name}] = now
		}
	}
	for _, item := range deleted {
		now := listed[item.Key]
		if now == nil {
			// A resource with the same name counts only if it is in the same VPC and was created since the run began.
			now = named[graph.Key{Account: item.Account, Region: item.Region, Kind: item.Kind, ID: item.Name}]
			if now != nil && (now.VPC != item.VPC || now.Created.Before(run.Started.Truncate(time.Second))) {
				now = nil
			}
		} else if now.Deleting {
			now = nil
		} else if !item.ReplacedBy(now) {
			// The listing may be stale, so the resource counts as back only if it is still there after staleFor.
			now, err = run.polls.watch(ctx, now, staleFor, func(*graph.Resource, time.Duration) bool { return false })
			if err != nil && !errors.Is(err, errDeadline) {
				unseen(fmt.Errorf("%s was still listed, and could not be checked again: %w", item.Title, err))
			}
		}
		if now != nil {
			history := "unsnarl history " + text.Quote(text.Clean(now.ID))
			r.CameBack = append(r.CameBack, graph.Outcome{Item: item, Reason: "something made it again; " + history + " shows who"})
		}
	}
	r.Gaps = append(r.Gaps, inv.Gaps...)
}
