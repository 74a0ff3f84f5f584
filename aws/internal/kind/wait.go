package kind

import (
	"context"
	"fmt"
	"strings"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Wait is what a write waits for between two calls.
type Wait struct {
	For      string // "it to stop"
	Patience time.Duration
	// Script is a query in the form of Spec.Watch, with {Field} and {snapshot} only, that prints nothing once the wait is over.
	Script string
}

// Await repeats a read until done says so. done may store in T what the next call needs. A nil input skips the wait.
func Await[T, C, I, O, Opt any](w Wait, m api.Method[C, I, O, Opt], input func(*Job, T) *I, done func(*T, *O) (bool, error)) Write[T] {
	return Write[T]{w.write(api.For(m), requestIn(input), func(it item, out any) (bool, error) { return done(it.(*T), out.(*O)) })}
}

func (w Wait) write(o api.Op, input func(*Job, item) any, done func(it item, out any) (bool, error)) []write {
	run := func(j *Job, it item) error {
		in := input(j, it)
		if in == nil {
			return nil
		}
		return w.Until(j, func() (bool, error) {
			out, err := o.Call(j.Ctx, j.Site, in)
			if err != nil {
				return false, err
			}
			return done(it, out)
		})
	}
	script := func(it item, snapshot string) []Command {
		if w.Script == "" || input(&Job{Snapshot: snapshot}, it) == nil {
			return nil
		}
		raw := encodeWhole(it)
		return []Command{"gone " + Query(strings.ReplaceAll(w.Script, "{snapshot}", snapshot), &graph.Resource{Raw: raw})}
	}
	return []write{{calls: []api.Operation{o.Operation}, run: run, script: script}}
}

// Until polls over until it returns true, Patience runs out, or the run is stopped.
func (w Wait) Until(j *Job, over func() (bool, error)) error {
	began := time.Now()
	for {
		done, err := over()
		if done || err != nil {
			return err
		}
		if time.Since(began) > w.Patience {
			return fmt.Errorf("gave up waiting for %s after %s", w.For, text.Span(w.Patience))
		}
		j.Say("waits for " + w.For)
		select {
		case <-time.After(min(max(time.Since(began)/16, time.Second/4), 10*time.Second)):
		case <-j.Stopping:
			return graph.ErrStopped
		case <-j.Ctx.Done():
			return context.Cause(j.Ctx)
		}
	}
}
