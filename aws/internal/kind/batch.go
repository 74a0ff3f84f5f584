package kind

import (
	"sync"
	"time"

	"unsnarl/aws/internal/api"
)

// gatherFor is how long the first resource of a batch waits for others. They arrive together, since they shared their last look.
const gatherFor = 20 * time.Millisecond

// DoTogether is Do for a call that takes up to size resources. Resources that are ready together and in the same group (such as a zone;
// nil means one group) share a call: add merges their inputs, or reports false if the call is full.
// Each still gets its own last look and journal line.
// AWS fails such a call as a whole, so after a failure each resource is retried alone, to get its own error.
func DoTogether[T, C, I, O, Opt any](
	size int, m api.Method[C, I, O, Opt], input func(T) *I, group func(T) string, add func(first, other *I) bool,
) Write[T] {
	b := &batcher{op: api.For(m), size: size, input: request(input), open: map[batchKey]*batch{},
		group: func(item) string { return "" },
		add:   func(first, other any) bool { return add(first.(*I), other.(*I)) },
	}
	if group != nil {
		b.group = onItem(group)
	}
	return Write[T]{b.write()}
}

type batcher struct {
	op    api.Op
	size  int
	input func(item) any
	group func(item) string
	add   func(first, other any) bool

	mu   sync.Mutex
	open map[batchKey]*batch
}

type batchKey struct {
	site  *api.Site
	group string
}

type batch struct {
	members int
	input   any
	done    chan struct{}
	err     error
}

func (b *batcher) write() []write {
	alone := once(b.op, b.input)[0]
	together := alone
	together.batch = b.size
	together.run = func(j *Job, it item) error {
		in := b.input(it)
		if in == nil {
			return nil
		}
		// The call is sent under the first resource's permit, so the write gate must check the other resources here.
		err := j.Admit(j.Ctx, b.op.Operation)
		if err != nil {
			return err
		}
		shared := b.join(j, b.group(it), in)
		<-shared.done
		if shared.err != nil && shared.members > 1 {
			return alone.run(j, it)
		}
		return shared.err
	}
	return []write{together}
}

// join adds an input to the open batch of its group. The first to join makes the call before it returns.
func (b *batcher) join(j *Job, group string, in any) *batch {
	key := batchKey{j.Site, group}
	b.mu.Lock()
	shared := b.open[key]
	if shared != nil && shared.members < b.size && b.add(shared.input, in) {
		defer b.mu.Unlock()
		shared.members++
		return shared
	}
	shared = &batch{members: 1, input: in, done: make(chan struct{})}
	b.open[key] = shared
	b.mu.Unlock()

	time.Sleep(gatherFor)
	b.mu.Lock()
	if b.open[key] == shared {
		delete(b.open, key)
	}
	b.mu.Unlock()
	_, shared.err = b.op.Call(j.Ctx, j.Site, shared.input)
	close(shared.done)
	return shared
}
