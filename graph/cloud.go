package graph

import (
	"context"
	"errors"
	"time"
)

// Cloud is what a run needs from AWS.
type Cloud interface {
	Inspector
	// Look scans what could block, use, manage or protect the items.
	Look(ctx context.Context, items []Item) (Inventory, error)
	// Recount lists the items' own kinds again, and nothing else.
	Recount(ctx context.Context, items []Item) (Inventory, error)
	// Poll returns those of some resources, all of one kind and region, that
	// still exist, as they are now. Tags that take a call are read only if asked for.
	Poll(ctx context.Context, resources []*Resource, tags bool) ([]*Resource, error)
	// Apply makes a write. It may report progress in words.
	Apply(ctx context.Context, w Write, progress func(string)) error
}

// Write is one step's change to one resource.
type Write struct {
	Action   Action
	Resource *Resource
	Snapshot bool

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

type permitKey struct{}

// Permitted returns the write that a context was made for. Only a run of a
// confirmed plan makes such contexts, so a Cloud refuses to write without one.
func Permitted(ctx context.Context) (Write, bool) {
	w, ok := ctx.Value(permitKey{}).(Write)
	return w, ok
}

// Terms is what a write must know beyond its resource. A run puts it into the write's context.
type Terms struct {
	SnapshotName string // of the final snapshot to take, or to restore from
	// Stopping is closed when the run is told to stop. A write of many calls ends between two of them, with ErrStopped.
	Stopping <-chan struct{}
	// Wrote is told of each call that AWS has carried out, or may have.
	Wrote func()
}

type termsKey struct{}

// TermsOf returns the terms of the write that a context was made for.
func TermsOf(ctx context.Context) Terms {
	terms, _ := ctx.Value(termsKey{}).(Terms)
	return terms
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
