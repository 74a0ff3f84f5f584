package run

import (
	"context"

	"unsnarl/graph"
)

// begin makes the run stoppable, and then makes its first look, which a stop cuts short.
func (run *Run) begin(ctx context.Context, stop <-chan struct{}) error {
	run.stopping, run.stop = context.WithCancelCause(ctx)
	go func() {
		select {
		case <-stop:
			run.Stop()
		case <-run.stopping.Done():
		}
	}()
	err := run.lookFirst(run.stopping)
	select {
	case <-stop:
		err = graph.ErrStopped
	default:
	}
	if err != nil {
		run.stop(err)
	}
	return err
}

// Stop starts no new step. Those in flight are still watched to their end.
func (run *Run) Stop() { run.stop(graph.ErrStopped) }

// Stopping reports whether the run was stopped, by Stop or by itself.
func (run *Run) Stopping() bool {
	select {
	case <-run.finished:
		return run.receipt.Stopped != ""
	default:
		return run.stopping.Err() != nil
	}
}
