// Package plan turns a selection into a Plan: what is deleted or parked, in what order, and what is held back and why.
// Prepare is the entry point. choose.go, hold.go and order.go are its three stages.
package plan

import (
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/idlist"
	"unsnarl/graph/query"
	"unsnarl/graph/text"
)

type Request struct {
	// Selection, if not empty, makes Prepare select the resources and fill in Chosen and the related fields.
	Selection query.Selection
	Until     time.Time // if it is set, the plan parks until the end of that day, and deletes nothing
	Tagging   *Tagging  // if it is set, the plan changes tags, and deletes nothing
	Subject   string    // how the resources were chosen, such as "--owner old"; empty if they were picked one by one
	Max       *int      // the most resources that may be chosen

	Chosen  []graph.Key
	ByID    []graph.Key          // see Selected.ByID
	Likely  []graph.Key          // chosen only with the likely consent
	Doubts  map[graph.Key]string // see Selected.Doubts
	Named   bool                 // the operator named each chosen resource, rather than searched for it
	Subtree bool
	// Blockers makes the plan delete what holds the chosen resources from outside, and none of them.
	Blockers bool
	Log      *clue.Log // with Blockers, it chooses what the log failed to delete; a Selection then narrows that
	// Everywhere, if set, shows which of the log's ids exist in no region; see diagnose.Read.
	Everywhere *graph.Graph
	Allow      []graph.Consent
	AllowFor   map[graph.Key][]graph.Consent // consents given row by row
	Snapshot   *bool                         // whether to take final snapshots; nil takes them of databases
	Gaps       []graph.Gap                   // failed listings that could hide more of the selection
	SkipNew    bool                          // leave out what was created in the last hour
	Sweep      bool                          // also delete resources that the plan would leave useless, such as a function's log group
	WithUsed   bool                          // also take what only the chosen resources use
	// SpareNewest leaves out the newest so many of each family. It counts among all that were scanned, and not only the chosen.
	SpareNewest int
	// Unused means that the resources were chosen for looking unused. Any non-orphan that a subtree adds then needs the foreign consent.
	Unused bool
	// AsksGeneric holds back a resource of no kind that lacks only the generic consent. Otherwise it is left as unsupported.
	AsksGeneric bool
	// Unattended means that the run will follow with no wait for a person, which saves it some reads.
	Unattended bool

	Unmatched []clue.Unmatched // chosen entries of a Terraform state that no kind covers
	Answers   idlist.Answers   // a list's decisions: the plan holds back what they forbid, however it got there

	ambiguous error
}

// Of returns a copy of the request that is for the selected resources.
func (req Request) Of(s query.Selected) Request {
	req.Chosen, req.Likely, req.ByID = graph.Keys(s.Sure), graph.Keys(s.Likely), graph.Keys(s.ByID)
	req.Gaps, req.Unmatched, req.Doubts, req.ambiguous = s.Gaps, s.Unmatched, s.Doubts, s.Ambiguous
	req.Answers = s.List.Answers
	req.Named, req.Unused, req.SkipNew = s.Named, req.Unused || s.Unused, req.SkipNew || s.SkipNew
	return req
}

// Plan is a plain, deterministic value: the steps in order, and the resources that are held back and why.
type Plan struct {
	Account string          `json:"account"`
	Allow   []graph.Consent `json:"allow"`
	Steps   []Step          `json:"steps"`

	Held        []Hold       `json:"held"`        // chosen, but held back
	Suggested   []Hold       `json:"suggested"`   // only a likely match, and left out
	Consented   []Hold       `json:"consented"`   // included only because of a consent
	Unsupported []graph.Item `json:"unsupported"` // chosen, but no kind can delete it
	Warnings    []string     `json:"warnings"`
	Gaps        []graph.Gap  `json:"gaps"`

	// Blockers means that the plan clears the way for another tool. Uncleared has what will still stop that tool, or may.
	Blockers  bool   `json:"blockers,omitempty"`
	Uncleared []Hold `json:"not_cleared,omitempty"`

	Offers []Hold      `json:"sweep_offers,omitempty"`     // the resources that --sweep would add
	Shared []Hold      `json:"used_but_staying,omitempty"` // what the plan's resources use, and --with-used did not add
	Spared []Hold      `json:"spared,omitempty"`           // what --spare-newest left out
	Blind  []graph.Gap `json:"blind_spots,omitempty"`      // the blind spots that could hide a user of a resource in the plan

	// Accepted lists the survivors known to use or manage a resource in the plan. A run treats any other user as a change since the review.
	Accepted []graph.Key `json:"accepted"`

	Seconds  float64 `json:"expected_seconds"`
	Monthly  float64 `json:"monthly_usd"`
	Unpriced int     `json:"unpriced,omitempty"` // how many of the resources cost money that Monthly leaves out

	// MayTakeLonger means that Seconds leaves out some objects of a bucket, which could not be counted.
	MayTakeLonger bool `json:"may_take_longer,omitempty"`

	// Looks says, by kind, what it takes to check one resource. A plan has it only if it is too large to be checked whole before a write.
	Looks map[string][]graph.Load `json:"looks,omitempty"`

	// Chosen says what the operator chose, for the list of past runs. Earlier releases did not record it.
	Chosen string `json:"chosen,omitempty"`

	Tagging   *Tagging     `json:"tagging,omitempty"`
	Unchanged []graph.Item `json:"already_there,omitempty"` // chosen, and already tagged as wanted

	Undoes string `json:"undoes,omitempty"`       // for an undo, the name of the run that it undoes
	Lost   []Hold `json:"cannot_undo,omitempty"`  // for an undo, the resources that cannot be restored
	Until  string `json:"delete_after,omitempty"` // the last day of a parking

	// Turns has an entry for each step of a plan that is no delete. It is never stored, so a plan from a file can only delete.
	Turns []Turn `json:"-"`
}

// Part is a part or member that a step deletes or parks without a call of its own.
type Part struct {
	graph.Item
	With graph.Key `json:"with"` // its parent or manager
	// Promise is empty if the parent's promise covers the part.
	Promise
}

// Promise is the review's statement of how far a delete can be undone.
type Promise struct {
	Reversal graph.Reversal `json:"reversal,omitempty"`
	Because  string         `json:"reversal_reason,omitempty"` // why an undo falls short, unless the kind or its data explains that
	Strands  string         `json:"strands,omitempty"`         // the survivors that will not recognise a restored copy
}

// Step is one write, or one wait.
type Step struct {
	Action graph.Action `json:"action"`
	graph.Item
	Verb     string      `json:"verb"`
	After    []graph.Key `json:"after,omitempty"`   // the resources that must be deleted first
	Lifts    []graph.Key `json:"lifts,omitempty"`   // the resources whose deletion protection must be lifted first
	Users    []graph.Key `json:"users,omitempty"`   // the plan's resources that use it, and need not be deleted first
	Takes    []Part      `json:"takes,omitempty"`   // the parts and members that the step also covers
	Changes  string      `json:"changes,omitempty"` // the surviving parent that the step changes
	Snapshot bool        `json:"final_snapshot,omitempty"`
	Seconds  float64     `json:"expected_seconds,omitempty"`

	// These say why the resource is in the plan, beyond having been chosen.
	Orphan  string      `json:"orphan,omitempty"`
	Suspect string      `json:"suspect,omitempty"`
	Swept   string      `json:"swept,omitempty"`
	Used    string      `json:"with_used,omitempty"`
	InWay   string      `json:"in_the_way,omitempty"`
	Basis   graph.Basis `json:"basis,omitempty"`
	Quiet   bool        `json:"quiet,omitempty"` // it was reviewed as having no traffic
	// Unvetted means that it was chosen as an orphan from a snapshot, where CloudTrail cannot be asked. The run asks.
	Unvetted bool `json:"unvetted,omitempty"`

	Retag
	Promise
	Leaves   []string `json:"leaves,omitempty"`      // the members that a GiveUp leaves behind
	Monthly  float64  `json:"monthly_usd,omitempty"` // the cost, including that of Takes
	Unpriced int      `json:"unpriced,omitempty"`

	From  string `json:"from_snapshot,omitempty"` // the final snapshot that a restore starts from
	Lacks string `json:"lacks,omitempty"`         // what the restored copy will be without
	// Caveat is Resource.Caveat, in a restore.
	Caveat string `json:"caveat,omitempty"`
	// Off means that the resource was not running at the review.
	Off bool `json:"off,omitempty"`
	// Saved means that the review read every setting that a restore needs, so the run checks that Reversal still holds.
	Saved bool `json:"saved,omitempty"`
	// IndexedTags is set if the review skimmed the resource. It is the TagsDigest of what the tagging API had, which must prove true.
	IndexedTags string `json:"indexed_tags,omitempty"`
}

// Deletes reports whether the step makes a call that removes its resource.
func (s Step) Deletes() bool { return s.Action == graph.Delete || s.Action == graph.GiveUp }

func (s Step) Sentence() string {
	switch {
	case s.Action == graph.Await:
		return "wait for " + s.Title + " to go"
	case s.Action == graph.Lift:
		return "lift the deletion protection of " + s.Title
	case s.Action == graph.Open:
		return "put " + s.Title + " into service, once all that protects it is back"
	case s.Action == graph.Mend:
		return "put back what the delete took from " + s.Title
	case s.Action == graph.Check:
		return "check " + s.Title + ", which an undo restored before it was killed"
	case s.Action == graph.GiveUp:
		return s.Verb + " " + s.Title + ", and leave behind " + text.Clean(strings.Join(s.Leaves, ", "))
	case s.From != "":
		return s.Verb + " " + s.Title + " from its final snapshot " + text.Clean(s.From)
	case s.SnapshotName != "":
		return s.Verb + " " + s.Title + ", after a final snapshot named " + text.Clean(s.SnapshotName)
	case s.Snapshot:
		return s.Verb + " " + s.Title + ", after a final snapshot"
	}
	return s.Verb + " " + s.Title
}

// Hold is one reason why a resource is held back, or would be without a consent.
type Hold struct {
	graph.Item
	Sort    graph.ObjectionSort `json:"sort,omitempty"`
	Reason  string              `json:"reason"`
	Consent graph.Consent       `json:"consent,omitempty"` // the consent that lifts the hold, if any
	Blocked bool                `json:"blocked,omitempty"` // --subtree would delete a blocker
	Follows bool                `json:"follows,omitempty"` // held only because another held resource needs it
}

// Runnable reports whether the plan may be run: it has steps, and either holds nothing back or has the partial consent.
func (p *Plan) Runnable() bool {
	return len(p.Steps) > 0 && (len(p.Held) == 0 || slices.Contains(p.Allow, graph.Partial))
}

// Complete reports whether the plan covers every chosen resource.
func (p *Plan) Complete() bool {
	return len(p.Held)+len(p.Unsupported)+len(p.Gaps)+len(p.Uncleared) == 0
}

// Items returns every resource that the plan deletes or waits for.
func (p *Plan) Items() []graph.Item { return ItemsOf(p.Steps) }

func ItemsOf(steps []Step) []graph.Item {
	var items []graph.Item
	for _, s := range steps {
		if s.Action != graph.Lift {
			items = append(items, s.Item)
		}
		for _, part := range s.Takes {
			items = append(items, part.Item)
		}
	}
	return items
}

// Size counts the resources that the plan deletes, restores or parks, parts included.
func (p *Plan) Size() int {
	size, counted := 0, map[graph.Key]bool{}
	for _, s := range p.Steps {
		switch {
		case s.Deletes():
			size += 1 + len(s.Takes)
		case p.Purpose() != graph.Delete && !counted[s.Key]: // an undo may restore a resource, and then open or wake it
			counted[s.Key] = true
			size++
		}
	}
	return size
}

// Overlaps reports whether two plans touch a resource in common.
func (p *Plan) Overlaps(other *Plan) bool {
	mine := map[graph.Key]bool{}
	for _, item := range p.Items() {
		mine[item.Key] = true
	}
	return slices.ContainsFunc(other.Items(), func(item graph.Item) bool { return mine[item.Key] })
}

// Touched returns the nodes that a plan deletes or holds back. A review needs their metrics.
func Touched(g *graph.Graph, p *Plan) []*graph.Node {
	var keys []graph.Key
	for _, item := range p.Items() {
		keys = append(keys, item.Key)
	}
	for _, h := range p.Held {
		keys = append(keys, h.Key)
	}
	return g.NodesOf(keys)
}

// Needs lists the consents that the plan depends on, given or not.
func (p *Plan) Needs() []graph.Consent {
	needed := map[graph.Consent]bool{}
	for _, holds := range [][]Hold{p.Held, p.Consented, p.Uncleared} {
		for _, h := range holds {
			needed[h.Consent] = true
		}
	}
	var inOrder []graph.Consent
	for _, c := range graph.Consents {
		if needed[c] {
			inOrder = append(inOrder, c)
		}
	}
	return inOrder
}

// Purpose says what a plan is for: Delete, Park, Tag, or Restore for an undo. The undo of a Tag is a Tag too.
func (p *Plan) Purpose() graph.Action {
	switch {
	case p.Tagging != nil:
		return graph.Tag
	case p.Undoes != "":
		return graph.Restore
	case p.Until != "":
		return graph.Park
	}
	return graph.Delete
}

// MeaningOf says what the consent allows in a plan.
func MeaningOf(c graph.Consent, p *Plan) string {
	switch {
	case p.Purpose() == graph.Tag:
		return strings.Replace(c.Meaning(), "delete", "tag", 1)
	case p.Blockers && c == graph.Likely:
		return "clear the way for what is only likely to be meant"
	case p.Blockers && c == graph.Foreign:
		return "delete an outsider that is at work"
	case p.Purpose() != graph.Park:
		return c.Meaning()
	case c == graph.Data:
		return "park what loses data by being switched off"
	}
	return strings.Replace(c.Meaning(), "delete", "park", 1)
}
