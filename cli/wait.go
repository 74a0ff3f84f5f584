package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/report"
)

const stoppedWords = "Stopped. Nothing was changed."

// interrupted is the error of a wait that a signal ended.
type interrupted struct{ signal syscall.Signal }

func (interrupted) Error() string { return "interrupted" }

// wait is some reads that may take long. It shows their progress, and cancels them at Ctrl-C or SIGTERM.
type wait struct {
	report.Wait
	status  *statusLine
	doing   string
	scan    atomic.Pointer[graph.ScanProgress] // nil but for a scan
	over    chan struct{}
	outcome chan error // nil, or interrupted
}

// startWait returns the context to read with, which lasts as long as the wait. Call end before using what was read.
func (a *app) startWait(ctx context.Context, doing string) (context.Context, *wait) {
	ctx, reads := report.StartWait(ctx)
	ctx, cancel := context.WithCancel(ctx)
	w := &wait{Wait: reads, status: a.status, doing: doing, over: make(chan struct{}), outcome: make(chan error, 1)}
	signals := a.listen()
	go func() {
		received := w.watch(signals)
		// From here on a signal ends the process at once, as it does between waits.
		signal.Stop(signals)
		if received == nil && len(signals) > 0 {
			received = <-signals
		}
		if received == nil {
			cancel()
			w.outcome <- nil
			return
		}
		w.outcome <- interrupted{received.(syscall.Signal)}
		cancel()
		if a.signals == nil {
			w.dieIfSlow(received)
		}
	}()
	return ctx, w
}

// watch shows the progress until the wait is over, or a signal comes.
func (w *wait) watch(signals <-chan os.Signal) os.Signal {
	tick := time.NewTicker(redrawEvery)
	defer tick.Stop()
	defer w.status.erase()
	for {
		select {
		case <-tick.C:
			w.show()
		case received := <-signals:
			return received
		case <-w.over:
			return nil
		}
	}
}

// dieIfSlow ends the process if the cancelled reads do not return soon. On a huge account, the analysis between two reads takes seconds.
func (w *wait) dieIfSlow(received os.Signal) {
	select {
	case <-w.over:
	case <-time.After(time.Second / 2):
		w.status.say(stoppedWords)
		dieOf(received)
	}
}

func (w *wait) noteScan(p graph.ScanProgress) { w.scan.Store(&p) }

func (w *wait) show() {
	scan, progress := w.scan.Load(), w.Progress()
	if scan == nil || progress == "" {
		w.status.showReads(w.doing, w.Wait)
		return
	}
	done, total := w.Reads()
	w.status.show(scan.Done+done, scan.Total+total, fmt.Sprintf("%s: %d/%d listings, %s", w.doing, scan.Done, scan.Total, progress))
}

// end takes the error of the reads, and returns it unless they were interrupted. Many reads have no error, and just come back with
// less when they are cancelled, so their result must be dropped.
func (w *wait) end(err error) error {
	close(w.over)
	return cmp.Or(<-w.outcome, err)
}

// listen catches the signals that stop a command, until signal.Stop.
func (a *app) listen() chan os.Signal {
	if a.signals != nil {
		return a.signals
	}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// nohup ignores SIGHUP, and signal.Notify would undo that.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	return signals
}

// dieOf ends the process by a signal that it had caught. A shell stops its loop or script at Ctrl-C only if the command dies of it.
func dieOf(caught os.Signal) {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(caught) == nil {
		time.Sleep(time.Second / 4) // another thread may be the one to receive it
	}
}
