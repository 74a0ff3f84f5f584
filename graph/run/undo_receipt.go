package run

import (
	"cmp"
	"context"
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// fileChanges writes the receipt of a run that is no delete.
func (run *Run) fileChanges(ctx context.Context, r *Receipt) {
	var back []*readBack
	opened := map[graph.Key]bool{}
	for i, p := range run.Progress() {
		s, end := p.Step, run.ends[i]
		switch outcome := (graph.Outcome{Item: s.Item, Reason: p.Detail}); {
		case p.Status != Done && s.Action == graph.Open:
			outcome.Reason = "it stays out of service: " + p.Detail + "; undo again to finish"
			r.file(p.Status, outcome)
		case p.Status != Done:
			r.file(p.Status, outcome)
		case s.Action == graph.Open && slices.ContainsFunc(back, func(b *readBack) bool { return b.step.Key == s.Key }):
			opened[s.Key] = true
		case end.already:
			r.Unchanged = append(r.Unchanged, s.Item)
		case s.Action == graph.Park:
			r.Parked = append(r.Parked, Changed{Item: s.Item})
		case s.Action == graph.Tag:
			r.Tagged = append(r.Tagged, Changed{Item: s.Item})
		case s.Action == graph.Wake:
			r.Woken = append(r.Woken, Changed{Item: s.Item})
		default:
			back = append(back, &readBack{step: s, node: run.Plan.Turns[i].Node, undoStep: run.undo.steps[i], copy: end.made})
		}
	}
	for _, b := range back {
		b.closed = b.closes && !opened[b.step.Key]
	}
	run.readBack(ctx, back)
	for _, b := range back {
		if b.step.Action == graph.Mend {
			r.Mended = append(r.Mended, b.changed())
		} else {
			r.Restored = append(r.Restored, b.changed())
		}
	}
}

func (r *Receipt) file(status Status, outcome graph.Outcome) {
	switch status {
	case Skipped:
		r.Skipped = append(r.Skipped, outcome)
	case InFlight:
		r.InFlight = append(r.InFlight, outcome)
	default:
		r.Failed = append(r.Failed, outcome)
	}
}

// readBack is a restored or mended resource, with the result of comparing it with the journal.
type readBack struct {
	step *plan.Step
	node *graph.Node
	undoStep
	copy   *graph.Resource // nil if AWS created it with its parent
	closed bool

	unseen      string // why it could not be compared
	differences []difference
}

// readBack reads every restored resource, and compares it with the journal. It runs last, since one step may add to another's resource.
// AWS is eventually consistent, so a resource that differs is read again for a few seconds.
func (run *Run) readBack(ctx context.Context, all []*readBack) {
	open := slices.DeleteFunc(slices.Clone(all), func(b *readBack) bool { return b.copy == nil || b.closed })
	for began := time.Now(); len(open) > 0; {
		asked := map[bool][]*graph.Resource{} // by whether the journal has the ForSnapshot details
		for _, b := range open {
			b.copy = new(*run.undo.carry(b.copy))
			asked[!b.node.LateForSnapshot] = append(asked[!b.node.LateForSnapshot], b.copy)
		}
		found := map[graph.Key]*graph.Resource{}
		for snapshots, copies := range asked {
			for _, now := range run.runner.Cloud.Inspect(ctx, copies, graph.DetailsFor(snapshots)) {
				found[now.Key] = now
			}
		}
		open = slices.DeleteFunc(open, func(b *readBack) bool { return run.compare(b, found[b.copy.Key]) })
		if len(open) > 0 && (time.Since(began) >= staleFor || sleep(run.stopping, staleFor/3) != nil) {
			return
		}
	}
}

// compare records in b how the copy differs from the journal, and reports whether it matches.
func (run *Run) compare(b *readBack, now *graph.Resource) bool {
	b.unseen, b.differences = "", nil
	switch {
	case now == nil:
		b.unseen = "AWS does not show it"
	case cmp.Or(now.Unread, now.TagsUnread) != "":
		b.unseen = cmp.Or(now.Unread, now.TagsUnread)
	case b.node.Saved && !now.Saved && now.ForGood != "":
		b.unseen = now.ForGood
	default:
		c := comparison{kind: b.node.Info, was: run.undo.carry(b.node.Resource), made: b.copy, earlier: run.undo.fewerSettings}
		if parking := cmp.Or(b.parking, b.woken); parking != nil {
			c.on = run.undo.carry(parking.was)
		}
		b.differences, b.copy.Import = c.differences(now), now.Import
	}
	return b.unseen == "" && len(b.differences) == 0
}

func (b *readBack) changed() Changed {
	done := Changed{Item: b.step.Item}
	lacks := []string{b.step.Lacks}
	if b.step.Strands != "" {
		lacks = append(lacks, "its place in "+b.step.Strands+", where the deleted one is still named")
	}
	if b.closed {
		lacks = append(lacks, "its service, until all that protects it is back")
	}
	if b.unseen != "" {
		lacks = append(lacks, "a check of its settings, since "+text.Clean(b.unseen))
	}
	for _, d := range b.differences {
		done.Differs, lacks = append(done.Differs, d.field), append(lacks, d.String())
	}
	done.NotAsBefore, done.Lacks = text.Clauses(lacks...) != "", text.Clauses(append(lacks, b.step.Caveat)...)
	if b.copy != nil && b.copy.ID != b.was.ID {
		done.NewID = b.copy.ID
	}
	if done.NewID != "" && done.Address != "" {
		done.Import = cmp.Or(b.copy.Import, done.NewID)
	}
	return done
}
