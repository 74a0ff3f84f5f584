package graph

import (
	"context"
	"sync/atomic"
)

// ReadCount counts the resources that are read one by one, so that a long wait can show its progress.
// The total grows as more are found to be needed. Any goroutine may use it.
type ReadCount struct{ done, total atomic.Int64 }

type readCountKey struct{}

// CountingReads returns a context whose reads are counted.
func CountingReads(ctx context.Context) (context.Context, *ReadCount) {
	count := &ReadCount{}
	return context.WithValue(ctx, readCountKey{}, count), count
}

// CountReads adds to the ReadCount of a context, if it has one: some reads are done, and some more are needed.
func CountReads(ctx context.Context, done, needed int) {
	if count, ok := ctx.Value(readCountKey{}).(*ReadCount); ok {
		count.total.Add(int64(needed))
		count.done.Add(int64(done))
	}
}

// Now returns the counts so far.
func (c *ReadCount) Now() (done, total int) { return int(c.done.Load()), int(c.total.Load()) }
