package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// Runner carries out confirmed plans.
type Runner struct {
	Cloud    Cloud
	Journal  Journal
	Settings Settings
	// NoRetry makes an in-use refusal fail at once, so that a test notices a missing link.
	NoRetry bool
}

// Status is where a step stands.
type Status string

const (
	Queued   Status = "queued"  // for its prerequisites
	Working  Status = "working" // the call is being made, or AWS is at it
	Done     Status = "done"
	Failed   Status = "failed"
	Skipped  Status = "skipped"   // a prerequisite failed, or the run was stopped
	InFlight Status = "in-flight" // AWS took the call, and the run ended before the result was seen
)

// Progress is a step with its status.
type Progress struct {
	Step           *Step
	Status         Status
	Detail         string // what it waits for, or why it failed
	Started, Ended time.Time
}

// Run is a plan being carried out. Its methods may be called from any goroutine.
type Run struct {
	Plan    *Plan
	Started time.Time

	runner  Runner
	fresh   *Graph
	steps   []Step
	fates   map[Key]*fate // of each resource
	lifts   map[Key]*fate // of each resource's protection
	queues  map[string]chan struct{}
	writers chan struct{}
	polls   *poller

	stopping context.Context
	stop     context.CancelCauseFunc
	changed  chan struct{}
	finished chan struct{}

	mu       sync.Mutex
	progress []Progress
	gone     []Key
	receipt  Receipt
}

// fate is settled once, when a resource is confirmed gone or never will be.
type fate struct {
	item    Item
	settled chan struct{}
	gone    bool
	reason  string
}

const maxWriters = 16

var errStopped = errors.New("the run was stopped")

// Start checks a plan against a fresh look at what it touches, and then runs it.
// Cancelling the context abandons the run; Stop ends it in good order.
func (r Runner) Start(ctx context.Context, plan *Plan) (*Run, error) {
	if !plan.Runnable() {
		return nil, errors.New("the plan holds something back, or is empty, so it deletes nothing")
	}
	inv, err := r.Cloud.Look(ctx, plan.Items())
	if err != nil {
		return nil, fmt.Errorf("checking the plan against the account: %w", err)
	}
	run := &Run{
		Plan: plan, Started: time.Now(), runner: r, fresh: Build(inv, r.Settings),
		fates: map[Key]*fate{}, lifts: map[Key]*fate{}, queues: map[string]chan struct{}{},
		writers: make(chan struct{}, maxWriters), changed: make(chan struct{}, 1), finished: make(chan struct{}),
	}
	if run.steps, err = recheck(plan, run.fresh); err != nil {
		return nil, err
	}
	run.prepare()
	if err := run.validate(); err != nil {
		return nil, err
	}
	run.polls = newPoller(ctx, r.Cloud)
	run.stopping, run.stop = context.WithCancelCause(ctx)
	go run.all(ctx)
	return run, nil
}

func (run *Run) prepare() {
	expect := func(fates map[Key]*fate, item Item) {
		fates[item.Key] = &fate{item: item, settled: make(chan struct{})}
	}
	for i := range run.steps {
		s := &run.steps[i]
		run.progress = append(run.progress, Progress{Step: s, Status: Queued})
		if s.Action == Lift {
			expect(run.lifts, s.Item)
			continue
		}
		expect(run.fates, s.Item)
		for _, part := range s.Takes {
			expect(run.fates, part.Item)
		}
		if n := run.fresh.Node(s.Key); n != nil && n.Queue != "" {
			run.queues[n.Queue] = make(chan struct{}, 1)
		}
	}
}

// validate refuses steps that could never all end, as those of a damaged file might.
func (run *Run) validate() error {
	seen := map[Key]bool{}
	lifted := map[Key]bool{}
	ordered := slices.Concat(run.steps[len(run.Plan.Steps):], run.steps[:len(run.Plan.Steps)])
	for _, s := range ordered {
		ok := !slices.ContainsFunc(s.After, func(k Key) bool { return !seen[k] }) && !slices.ContainsFunc(s.Lifts, func(k Key) bool { return !lifted[k] })
		if s.Action == Lift {
			ok, lifted[s.Key] = ok && !lifted[s.Key], true
		} else {
			ok, seen[s.Key] = ok && !seen[s.Key] && (s.Action == Delete || s.Action == Await), true
		}
		for _, part := range s.Takes {
			ok, seen[part.Key] = ok && seen[part.With] && !seen[part.Key], true
		}
		if !ok || s.Account != run.Plan.Account {
			return fmt.Errorf("the plan is damaged at the step %q; make it again", Clean(s.Sentence()))
		}
	}
	return nil
}

func (run *Run) all(ctx context.Context) {
	var steps sync.WaitGroup
	for i := range run.steps {
		steps.Go(func() { run.step(ctx, i) })
	}
	steps.Wait()
	run.account(ctx)
	run.stop(nil)
	close(run.finished)
	run.notify()
}

// Stop starts no new step. Those in flight are still watched to their end.
func (run *Run) Stop() { run.stop(errStopped) }

// Stopping reports whether the run was stopped, by Stop or by itself.
func (run *Run) Stopping() bool {
	select {
	case <-run.finished:
		return run.receipt.Stopped != ""
	default:
		return run.stopping.Err() != nil
	}
}

// Changed receives after any change of progress. It is for one reader.
func (run *Run) Changed() <-chan struct{} { return run.changed }

// Finished is closed when the receipt is ready.
func (run *Run) Finished() <-chan struct{} { return run.finished }

// Wait returns the receipt once the run has ended.
func (run *Run) Wait() Receipt {
	<-run.finished
	return run.receipt
}

// Progress returns every step's status now.
func (run *Run) Progress() []Progress {
	run.mu.Lock()
	defer run.mu.Unlock()
	return slices.Clone(run.progress)
}

// Gone returns the resources that are confirmed gone so far.
func (run *Run) Gone() []Key {
	run.mu.Lock()
	defer run.mu.Unlock()
	return slices.Clip(run.gone)
}

func (run *Run) report(i int, status Status, detail string) {
	run.mu.Lock()
	p := &run.progress[i]
	if status == Working && p.Started.IsZero() {
		p.Started = time.Now()
	}
	if status != Working && status != Queued {
		p.Ended = time.Now()
	}
	p.Status, p.Detail = status, Clean(detail)
	run.mu.Unlock()
	run.notify()
}

func (run *Run) notify() {
	select {
	case run.changed <- struct{}{}:
	default:
	}
}

// settle records that a resource is gone, or, with an error, that it is not.
func (run *Run) settle(f *fate, err error) {
	if f.gone = err == nil; err != nil {
		f.reason = Clean(err.Error())
	} else if run.fates[f.item.Key] == f {
		run.mu.Lock()
		run.gone = append(run.gone, f.item.Key)
		run.mu.Unlock()
		run.notify()
	}
	close(f.settled)
}
