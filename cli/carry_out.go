package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/run"
)

// carryOut runs a confirmed plan. The first signal starts no new step; the second stops watching.
func (a *app) carryOut(ctx context.Context, b backend, job run.Job) (run.Receipt, error) {
	signals := a.listen()
	defer signal.Stop(signals)
	if a.signals == nil {
		// A closed pipe, as with | head, must not kill the run half-way.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	}
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	stopped, stop := context.WithCancel(context.Background())
	defer stop()
	job.Stop = stopped.Done()
	a.sayf("\nChecking the plan against the account...")
	ctx, firstLook := report.StartWait(ctx)
	tick := time.NewTicker(redrawEvery)
	defer tick.Stop()
	var r *run.Run
	started := make(chan error, 1)
	go func() {
		var err error
		r, err = b.Start(ctx, job)
		started <- err
	}()
	stops := 0
	heed := func() {
		stop()
		if stops++; stops > 1 {
			abandon(nil)
		}
	}
	for checking := true; checking; {
		select {
		case <-tick.C:
			a.status.showReads("Checking", firstLook)
		case <-signals:
			heed()
		case err := <-started:
			a.status.erase()
			if err != nil && stops > 0 {
				a.sayf("Stopped. Nothing was %s.", report.VerbOf(job.Plan).Done)
				err = exitCode(exitIncomplete)
			}
			if err != nil {
				return run.Receipt{}, err
			}
			checking = false
		}
	}
	meter := a.newRunMeter(r, firstLook)
	defer meter.close()
	if stops == 1 {
		meter.sayInFlight()
	}
	for ; ; meter.update() {
		select {
		case <-r.Finished():
			return r.Wait(), nil
		case <-tick.C:
		case <-signals:
			if meter.update(); meter.receiptLook != nil {
				abandon(graph.ErrStopped) // no step is in flight, and the receipt says that its look was cut short
			} else if heed(); stops == 1 {
				meter.sayInFlight()
			}
		}
	}
}
