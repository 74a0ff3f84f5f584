package run

import (
	"context"

	"unsnarl/graph"
)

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
	if isClosed(stop) {
		err = graph.ErrStopped
	}
	if err != nil {
		run.stop(err)
	}
	return err
}

// Stop lets no new step start. The run still waits for the steps in flight.
func (run *Run) Stop() { run.stop(graph.ErrStopped) }

// Stopping reports whether the run was stopped, by Stop or by itself.
func (run *Run) Stopping() bool {
	if isClosed(run.finished) {
		return run.receipt.Stopped != ""
	}
	return run.stopping.Err() != nil
}
