package graph

import (
	"context"
	"fmt"
	"time"
)

// Changer is a Cloud that can also restore, park and wake.
type Changer interface {
	Cloud
	Inspector
	// Change makes a write whose action is Restore, Park or Wake, and returns the resource as its calls have left it.
	Change(ctx context.Context, w Write, c Change, progress func(string)) (*Resource, error)
	// Doubt says what a restore could lack if the journal was written without a restore in mind, and whether that rules it out.
	Doubt(was *Resource) (lacks string, forGood bool)
}

// Change is what a restore, a park or a wake does beyond its kind's own calls, and how far it has got.
type Change struct {
	Tags     map[string]string // to add
	Untag    []string
	OnlyTags bool
	// Done is how many of a restore's calls have been made, and Made is told after each one.
	Done int
	Made func(now *Resource, done int) error
}

// job is what the runner needs for a step that deletes nothing. It is never stored, so no plan from a file can restore or park.
type job struct {
	*past
	node   *Node
	needs  []int // the steps that must have succeeded
	likes  []int // the steps that only go first
	builds bool  // its whole is restored by this plan, and so holds nothing of anyone else's
	// fixed are the parts that come back with it, and that other steps name.
	fixed []*Resource
	until time.Time // the last day of a parking
}

// Purpose says what a plan is for: Delete, Park, or Restore for an undo.
func (p *Plan) Purpose() Action {
	switch {
	case p.Undoes != "":
		return Restore
	case p.Until != "":
		return Park
	}
	return Delete
}

// ChangePhrase is Graph.Phrase for an undo or a park, which needs no graph. What is at work is never switched off on a y alone.
func (p *Plan) ChangePhrase() string {
	switch {
	case p.Purpose() == Restore && len(p.Steps) > 1:
		return fmt.Sprintf("undo %d", len(p.Steps))
	case p.Purpose() == Park && (len(p.Steps) > 1 || len(p.changes) == 1 && p.changes[0].node.Running):
		return fmt.Sprintf("park %d", len(p.Steps))
	}
	return ""
}

// Changed is a resource that a run restored, parked or woke.
type Changed struct {
	Item
	NewID string `json:"new_id,omitempty"`
	Lacks string `json:"lacks,omitempty"` // what the restored copy is without
}

func newChangePlan(account string) *Plan {
	return &Plan{Account: account, Allow: []Consent{}, Steps: []Step{}, Held: []Hold{}, Suggested: []Hold{}, Consented: []Hold{},
		Unsupported: []Item{}, Warnings: []string{}, Gaps: []Gap{}, Accepted: []Key{}}
}
