package graph

import (
	"context"
	"errors"
	"time"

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

// Journal records each write before and after it is made.
type Journal interface {
	Record(Entry) error
}

// Entry is one line of a journal.
type Entry struct {
	Time     time.Time   `json:"time"`
	Event    string      `json:"event"` // "before" or "after"; in an undo also "listed" and "made"
	Action   Action      `json:"action"`
	Item     Item        `json:"resource"`
	Error    string      `json:"error,omitempty"`
	Snapshot bool        `json:"final_snapshot,omitempty"`
	Was      []*Resource `json:"was,omitempty"` // the resource and its parts, to restore them

	Refused bool `json:"refused,omitempty"` // AWS answered the error, so the write did nothing

	// These are for an undo and a park.
	Closed  bool              `json:"closed,omitempty"`  // it is made out of service
	Now     *Resource         `json:"now,omitempty"`     // as the calls have left it
	Calls   int               `json:"calls,omitempty"`   // how many of a restore's calls have been made
	Renamed map[string]string `json:"renamed,omitempty"` // the new ids, by the old
	Listed  []string          `json:"listed,omitempty"`  // the ids of a kind before the first restore
}
