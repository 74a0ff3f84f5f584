package graph

import (
	"context"
	"errors"

	"unsnarl/graph/internal/permit"
)

// Reader makes the reads that a scan defers until a review or a verdict needs them. Each method returns fuller copies of resources.
type Reader interface {
	// Inspect reads the late details. A resource that cannot be read comes back marked Unread.
	Inspect(ctx context.Context, late []*Resource, details Details) []*Resource
	// ReadPolicies adds the roles and users that each resource's policy names. It leaves out those that it cannot read.
	ReadPolicies(ctx context.Context, unread []*Resource) []*Resource
	// Measure adds each resource's Activity, which is unknown if its metrics cannot be read.
	Measure(ctx context.Context, resources []*Resource) []*Resource
	// Metrics counts the metrics that Measure would read. AWS bills for each.
	Metrics(resources []*Resource) int
	// Look scans only the items, and what could block, use, manage or protect them.
	Look(ctx context.Context, items []Item, details Details) (Inventory, error)
	// Recount lists the items' own kinds again, and nothing else.
	Recount(ctx context.Context, items []Item) (Inventory, error)
}

// Details says how many of a resource's late details to read.
type Details int

const (
	ForReview   Details = iota // those that a review shows and an undo restores
	ForSnapshot                // also those that only a restore from a final snapshot needs
)

// DetailsFor returns ForSnapshot if final snapshots are taken, and otherwise ForReview.
func DetailsFor(snapshots bool) Details {
	if snapshots {
		return ForSnapshot
	}
	return ForReview
}

// Cloud is what a run needs from AWS.
type Cloud interface {
	Reader
	// Poll takes resources of one kind and region, and returns those that still exist, as they are now.
	// Tags that take a call of their own are read only if asked for.
	Poll(ctx context.Context, resources []*Resource, tags bool) ([]*Resource, error)
	// Apply makes a write. It may report progress in words.
	Apply(ctx context.Context, w Write, progress func(string)) error
}

// Write is one step's change to one resource.
type Write struct {
	Action   Action
	Resource *Resource
	// Snapshot names the final snapshot to take, or to restore from. It is empty for none.
	Snapshot string
	// Stopping is closed when the run is told to stop. A write of many calls then ends between two of them, with ErrStopped.
	Stopping <-chan struct{}
	// Wrote is called after each API call that AWS has carried out, or may have.
	Wrote func()

	// Current is the resource as it is now, for a wake or a mend. Resource is then as the journal has it.
	Current *Resource
	Tags    map[string]string // to add
	Untag   []string
	// OnlyTags leaves the switch alone: there is none, or someone has switched the resource on since it was parked.
	OnlyTags bool
	// Closed asks a restore to make the resource out of service. An Open follows.
	Closed bool
	// Done is how many of a restore's calls have been made, and Made is told after each one.
	Done int
	Made func(now *Resource, done int) error
	// Respell puts the new ids of all that has been restored into JSON that is not from the journal.
	Respell func(document string) string
}

// Permitted returns the write that a context was made for. Only a run of a
// confirmed plan makes such contexts, so a Cloud refuses to write without one.
func Permitted(ctx context.Context) (Write, bool) {
	w, ok := ctx.Value(permit.Key{}).(Write)
	return w, ok
}

// A Cloud's errors wrap one of these when they are of a sort that a run treats specially.
var (
	ErrGone    = errors.New("not found")
	ErrInUse   = errors.New("in use")
	ErrDenied  = errors.New("denied")
	ErrExpired = errors.New("the credentials have expired")
	ErrExists  = errors.New("the name is taken")
	ErrUnready = errors.New("what it needs has not spread through AWS yet")
	ErrStopped = errors.New("the run was stopped")
	// ErrUnanswered is for a restore's write that AWS may or may not have carried out. It must not simply be sent again.
	ErrUnanswered = errors.New("the call was not answered")
)

// Action is what a step does.
type Action string

const (
	Delete Action = "delete"
	Lift   Action = "unprotect"
	Await  Action = "wait" // for something that is on its way out already
	// Rehearse asks whether a delete would be permitted. It changes nothing, and is no step of its own.
	Rehearse Action = "rehearse"
	// GiveUp deletes a failed stack, and leaves behind the members that it could not delete.
	GiveUp Action = "abandon"

	Restore Action = "restore" // makes a deleted resource again
	Park    Action = "park"    // switches a resource off, and tags it with its date
	Wake    Action = "wake"    // takes a Park back
	Open    Action = "open"    // puts into service what a Restore has made closed
	Mend    Action = "mend"    // puts back what a delete took from a resource that then stayed
	Check   Action = "check"   // reads back what a killed undo restored, and writes nothing
)

// Inspected returns the graph with the late details of some nodes and their wholes.
func (g *Graph) Inspected(ctx context.Context, r Reader, nodes []*Node, details Details) *Graph {
	var late []*Resource
	seen := map[*Node]bool{}
	for _, n := range nodes {
		for ; n != nil && !seen[n]; n = n.Whole() {
			seen[n] = true
			if n.Late || n.LateForSnapshot && details == ForSnapshot && n.OffersSnapshot() {
				late = append(late, n.Resource)
			}
		}
	}
	if len(late) == 0 {
		return g
	}
	return g.Update(r.Inspect(ctx, late, details), nil)
}
