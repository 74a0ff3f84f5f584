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
	// Vet asks about the users that no scan shows. It returns the subjects with Vetted set, and their users with links to them.
	// It may leave out what has not changed. A user may be new to the inventory.
	Vet(ctx context.Context, v Vetting) []*Resource
	// Measure adds each resource's Activity, which is unknown if its metrics cannot be read.
	Measure(ctx context.Context, resources []*Resource) []*Resource
	// Metrics counts the metrics that Measure would read. AWS bills for each.
	Metrics(resources []*Resource) int
	// Look is a narrow look: it scans only the items, and the resources that could block, use, manage or protect them.
	Look(ctx context.Context, items []Item, details Details) (Inventory, error)
	// Recount lists the items' own kinds again, and nothing else.
	Recount(ctx context.Context, items []Item) (Inventory, error)
}

// Details says how many of a resource's late details to read.
type Details int

const (
	ForReview   Details = iota // the details that a review shows and an undo restores
	ForSnapshot                // also the settings that only a restore from a final snapshot needs
	ForLastLook                // as ForReview, less what can stop no write; see Abilities.Skimmable
	ForSkim                    // as ForLastLook, and it keeps the tags that it has
)

func DetailsFor(snapshots bool) Details {
	if snapshots {
		return ForSnapshot
	}
	return ForReview
}

// Cloud is what a run needs from AWS.
type Cloud interface {
	Reader
	// LookBefore is Look, for resources whose writes will follow. The tags of very many may come from the tagging API; see TagsIndexed.
	LookBefore(ctx context.Context, p Portion) (Inventory, error)
	// IndexedTags returns the tags that the tagging API has for some items. It leaves out those that it lacks, or cannot read.
	IndexedTags(ctx context.Context, items []Item) map[Key]map[string]string
	// Poll rereads resources of one kind and region, and omits the deleted ones. Tags that cost an extra call are read only if tags is set.
	Poll(ctx context.Context, resources []*Resource, tags bool) ([]*Resource, error)
	// Apply makes a write. It may call progress with a status for the operator.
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
	// Wrote is called after each API call that succeeded, or may have.
	Wrote func()

	// Current is the resource's present state, for a wake or a mend. Resource then holds the state that the journal recorded.
	Current *Resource
	Tags    map[string]string // to add
	Untag   []string
	// OnlyTags makes a park or a wake change tags only: the kind cannot be switched off, or someone has already switched the resource on.
	OnlyTags bool
	// Closed asks a restore to create the resource out of service. An Open follows, once its guards are restored.
	Closed bool
	// Done counts the calls of a restore that are already made, so that it can resume. Made is called after each further call.
	Done int
	Made func(now *Resource, done int) error
	// Respell replaces old ids with those of the restored resources, in JSON that comes from AWS and not from the journal.
	Respell func(document string) string
}

// Permitted returns the write that ctx authorises. Only the run of a confirmed plan makes such a context, and a Cloud needs one to write.
func Permitted(ctx context.Context) (Write, bool) {
	w, ok := ctx.Value(permit.Key{}).(Write)
	return w, ok
}

// A Cloud wraps these errors in its own, so that a run can decide whether to retry, wait or stop.
var (
	ErrGone    = errors.New("not found")
	ErrInUse   = errors.New("in use")
	ErrDenied  = errors.New("denied")
	ErrExpired = errors.New("the credentials have expired")
	ErrExists  = errors.New("the name is taken")
	ErrUnready = errors.New("what it needs has not spread through AWS yet")
	ErrStopped = errors.New("the run was stopped")
	// ErrUnanswered means that a restore's call got no reply. AWS may have carried it out, so a blind retry is unsafe.
	ErrUnanswered = errors.New("the call was not answered")
)

// Action is what a step does.
type Action string

const (
	Delete Action = "delete"
	Lift   Action = "unprotect"
	Await  Action = "wait" // waits for a delete that AWS has already started
	// Rehearse asks whether a delete would be permitted. It changes nothing, and is no step of its own.
	Rehearse Action = "rehearse"
	// GiveUp deletes a failed stack, and leaves behind the members that it could not delete.
	GiveUp Action = "abandon"

	Restore Action = "restore" // re-creates a deleted resource
	Park    Action = "park"    // switches a resource off, and tags it with the date after which to delete it
	Wake    Action = "wake"    // undoes a Park
	Tag     Action = "tag"     // adds, changes and removes tags, and does nothing else
	Open    Action = "open"    // puts into service a resource that was restored closed
	Mend    Action = "mend"    // repairs a resource whose delete stopped half-way
	Check   Action = "check"   // verifies a resource that an interrupted undo restored, and writes nothing
)

// Inspected returns the graph with the late details of some nodes and their parents.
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
