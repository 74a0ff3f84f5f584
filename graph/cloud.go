package graph

import (
	"context"
	"errors"
	"time"
)

// Cloud is what a run needs from AWS.
type Cloud interface {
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
}

type permitKey struct{}

// Permitted returns the write that a context was made for. Only a run of a
// confirmed plan makes such contexts, so a Cloud refuses to write without one.
func Permitted(ctx context.Context) (Write, bool) {
	w, ok := ctx.Value(permitKey{}).(Write)
	return w, ok
}

// A Cloud's errors wrap one of these when they are of a sort that a run treats specially.
var (
	ErrGone    = errors.New("not found")
	ErrInUse   = errors.New("in use")
	ErrDenied  = errors.New("denied")
	ErrExpired = errors.New("the credentials have expired")
)

// Journal records each write before and after it is made.
type Journal interface {
	Record(Entry) error
}

// Entry is one line of a journal.
type Entry struct {
	Time     time.Time   `json:"time"`
	Event    string      `json:"event"` // "before" or "after"
	Action   Action      `json:"action"`
	Item     Item        `json:"resource"`
	Error    string      `json:"error,omitempty"`
	Snapshot bool        `json:"final_snapshot,omitempty"`
	Was      []*Resource `json:"was,omitempty"` // the resource and its parts, to rebuild them by hand
}
