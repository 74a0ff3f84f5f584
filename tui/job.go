package tui

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
	"unsnarl/graph/run"
)

const (
	jobTick = 200 * time.Millisecond
	// lastWords is how long an abandoned run has to write its receipt.
	lastWords = time.Second
)

// job is a confirmed plan, from its last check to its receipt.
type job struct {
	subject string
	plan    *plan.Plan
	cancel  context.CancelCauseFunc
	stop    func()
	run     atomic.Pointer[run.Run] // nil while the plan is being checked

	firstLook   report.Wait  // it began at the confirmation, as the review's estimate does
	receiptLook *report.Wait // nil until every step has ended

	planned  map[graph.Key]bool
	view     jobView
	stopping bool
	ended    bool
	receipt  *run.Receipt
	unread   bool // the run was incomplete, and its receipt has not been opened
	written  page // the receipt, once it has been shown
}

// signalMsg reports SIGINT, SIGTERM or SIGHUP.
type signalMsg struct{ again bool }

func (m *model) running() []*job {
	var found []*job
	for _, j := range m.jobs {
		if !j.ended {
			found = append(found, j)
		}
	}
	return found
}

func (m *model) startJob(r *review) tea.Cmd {
	ctx, cancel := context.WithCancelCause(m.ctx)
	stopped, stop := context.WithCancel(context.Background())
	todo := r.job
	todo.Stop = stopped.Done()
	j, backend := &job{subject: r.subject, plan: r.plan, cancel: cancel, stop: stop}, m.opts.Backend
	ctx, j.firstLook = report.StartWait(ctx)
	m.jobs, m.since = append(m.jobs, j), append(m.since, j)
	redraw := redrawWhile(func() bool { return !j.ended && j.run.Load() == nil })
	return tea.Batch(redraw, later(func() outcome {
		planned, items := map[graph.Key]bool{}, j.plan.Items()
		for _, item := range items {
			planned[item.Key] = true
		}
		run, err := backend.Start(ctx, todo)
		if err != nil {
			return func(m *model) tea.Cmd { return m.refused(j, err) }
		}
		j.run.Store(run)
		return func(m *model) tea.Cmd {
			j.planned = planned
			if j.plan.Purpose() == graph.Delete {
				m.opts.Settings.Departed = slices.Concat(m.opts.Settings.Departed, items)
			}
			return j.watch(0)
		}
	}))
}

// refused ends a job that never started.
func (m *model) refused(j *job, err error) tea.Cmd {
	j.cancel(nil)
	j.ended = true
	var drift *run.DriftError
	switch {
	case m.leaving:
		return m.leave(false)
	case j.stopping:
		m.tell(plain, "Stopped before anything was "+report.VerbOf(j.plan).Done+".")
	case errors.As(err, &drift):
		m.report("The account has changed", err, "It is being scanned again. Review the plan once more when that is done.")
		return m.startScan()
	default:
		m.report("Nothing was "+report.VerbOf(j.plan).Done, err, "")
	}
	return nil
}

// watch looks at the run after a pause, or as soon as it ends.
func (j *job) watch(pause time.Duration) tea.Cmd {
	running := j.run.Load()
	return later(func() outcome {
		var receipt *run.Receipt
		select {
		case <-running.Finished():
			r := running.Wait()
			receipt = &r
		case <-time.After(pause):
		}
		view := viewOf(running)
		return func(m *model) tea.Cmd {
			m.stale = m.stale || view.gone != j.view.gone
			j.view, j.stopping = view, j.stopping || running.Stopping()
			if j.receiptLook == nil && view.over == view.total {
				j.receiptLook = new(j.firstLook.Next())
			}
			if receipt == nil {
				return j.watch(jobTick)
			}
			return m.finished(j, receipt)
		}
	})
}

func (m *model) finished(j *job, receipt *run.Receipt) tea.Cmd {
	j.cancel(nil)
	j.ended, j.receipt, j.planned = true, receipt, nil
	if m.leaving {
		return m.leave(false)
	}
	if len(m.running()) == 0 {
		m.closeAll(inQuestion)
	}
	// The receipt never opens by itself, since it would take keys that were meant for the tree.
	if m.scope() == inRuns {
		m.dialog().Home()
	} else {
		j.unread = !receipt.Complete()
		m.notice = m.offerReceipt(j)
	}
	if m.partial && m.scan != nil {
		return nil // let the first scan finish; the run's deletions are removed from its result
	}
	return m.startScan()
}

// stopJobs lets no new step start. A plan that is still being checked is dropped.
func (m *model) stopJobs() {
	for _, j := range m.running() {
		j.stopping = true
		j.stop()
		if j.receiptLook != nil {
			j.cancel(graph.ErrStopped) // no step is in flight, and the receipt says that its look was cut short
		}
	}
}

// quit asks first if a plan is running. A second Ctrl-C does not wait.
func (m *model) quit(key string) tea.Cmd {
	asked := m.leaving || m.scope() == inQuestion
	if len(m.running()) == 0 || asked && key == "ctrl+c" {
		return tea.Quit
	}
	if !asked {
		d := m.open(inQuestion, "A plan is still running. Stop it and quit?", nil)
		d.ignoreTypeAhead()
		d.live = func(m *model) page {
			return m.inFlight("No new step would start. What AWS is already deleting cannot be called back, and is watched to its end.")
		}
	}
	return nil
}

// leave stops the runs, and quits when they have ended.
func (m *model) leave(atOnce bool) tea.Cmd {
	m.stopJobs()
	if atOnce || len(m.running()) == 0 {
		return tea.Quit
	}
	if !m.leaving {
		m.leaving = true
		m.open(inLeaving, "Stopping", nil).live = func(m *model) page {
			return m.inFlight("No new step starts. unsnarl quits when the steps in flight have ended.")
		}
	}
	return nil
}

// receipts collects the runs' receipts. Call it after the program has ended and its context is cancelled.
func (m *model) receipts() []run.Receipt {
	var all []run.Receipt
	patience, cancel := context.WithTimeout(context.Background(), lastWords)
	defer cancel()
	for _, j := range m.jobs {
		run := j.run.Load()
		if run == nil {
			continue
		}
		select {
		case <-run.Finished():
		case <-patience.Done():
		}
		select {
		case <-run.Finished():
			all = append(all, run.Wait())
		default:
			all = append(all, unfinished(run))
		}
	}
	return all
}

// unfinished stands in for the receipt of a run that did not end in time.
func unfinished(running *run.Run) run.Receipt {
	r, gone := run.ReceiptOf(running.Plan), map[graph.Key]bool{}
	r.Stopped, r.Seconds = "the explorer was left before the run had ended", time.Since(running.Started).Seconds()
	for _, key := range running.Gone() {
		gone[key] = true
	}
	for _, item := range running.Plan.Items() {
		if gone[item.Key] {
			r.Deleted = append(r.Deleted, item)
		} else {
			const reason = "its end was not seen; unsnarl journal shows whether its call was made"
			r.InFlight = append(r.InFlight, graph.Outcome{Item: item, Reason: reason})
		}
	}
	return r
}
