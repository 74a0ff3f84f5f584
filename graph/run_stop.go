package graph

import "context"

type stopKey struct{}

// WithStop returns a context for Start, and a function that stops the run in good order at any moment. During the first
// look it makes Start fail, with nothing written; after that it is Stop. Cancelling the context would not do: a run's
// first calls may be under way before Start has returned.
func WithStop(ctx context.Context) (context.Context, func()) {
	asked, ask := context.WithCancel(context.Background())
	return context.WithValue(ctx, stopKey{}, asked), ask
}

// UntilStopped returns a context for a wait before Start, which the stop of WithStop also ends.
func UntilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	waiting, cancel := context.WithCancel(ctx)
	if asked, ok := ctx.Value(stopKey{}).(context.Context); ok {
		context.AfterFunc(asked, cancel)
	}
	return waiting, cancel
}

// begin makes the run stoppable, and then makes its first look, which a stop cuts short.
func (run *Run) begin(ctx context.Context, look func(context.Context) error) error {
	run.stopping, run.stop = context.WithCancelCause(ctx)
	asked, ok := ctx.Value(stopKey{}).(context.Context)
	if !ok {
		asked = context.Background()
	}
	context.AfterFunc(asked, run.Stop)
	err := look(run.stopping)
	if asked.Err() != nil {
		err = ErrStopped
	}
	if err != nil {
		run.stop(err)
	}
	return err
}

// Stop starts no new step. Those in flight are still watched to their end.
func (run *Run) Stop() { run.stop(ErrStopped) }

// Stopping reports whether the run was stopped, by Stop or by itself.
func (run *Run) Stopping() bool {
	select {
	case <-run.finished:
		return run.receipt.Stopped != ""
	default:
		return run.stopping.Err() != nil
	}
}
