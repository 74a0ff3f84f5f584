package api

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// A context can limit the calls that are made with it, make them yield to others, count them, and hear their replies.

// ErrLimit is the error of a call that Limited did not allow.
var ErrLimit = errors.New("it takes too many calls")

type (
	limitKey    struct{}
	listenerKey struct{}
	yieldKey    struct{}
	countKey    struct{}
)

type callLimit struct {
	each int64
	made sync.Map // an *atomic.Int64 for each Operation
}

// Limited returns a context that allows each operation to be called a few times.
func Limited(ctx context.Context, each int) context.Context {
	return context.WithValue(ctx, limitKey{}, &callLimit{each: int64(each)})
}

func overLimit(ctx context.Context, called Operation) bool {
	limit, ok := ctx.Value(limitKey{}).(*callLimit)
	if !ok {
		return false
	}
	made, _ := limit.made.LoadOrStore(called, new(atomic.Int64))
	return made.(*atomic.Int64).Add(1) > limit.each
}

// Yielding returns a context whose calls let others go first under a rate limit. A write then still follows its last look at once.
func Yielding(ctx context.Context) context.Context { return context.WithValue(ctx, yieldKey{}, true) }

func yields(ctx context.Context) bool { return ctx.Value(yieldKey{}) != nil }

// Counting returns a context whose calls are reported, whatever their result. Any goroutine may report one.
func Counting(ctx context.Context, count func(Operation)) context.Context {
	return context.WithValue(ctx, countKey{}, count)
}

// Listener is given each reply, as the SDK's pointer. Any goroutine may call it.
type Listener func(called Operation, out any)

// Listening returns a context whose calls hand their replies to a listener.
func Listening(ctx context.Context, hear Listener) context.Context {
	return context.WithValue(ctx, listenerKey{}, hear)
}
