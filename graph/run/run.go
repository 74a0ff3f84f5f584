// Package run carries out a confirmed plan: a delete, a park, a change of tags or an undo. It checks the account again before each write,
// journals the write, and ends with a receipt. It also plans an undo, from the journals.
package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

type Runner struct {
	Cloud    graph.Cloud
	Journal  Journal
	Settings graph.Settings
	// NoRetry makes an in-use error fail at once, so that a test notices a missing link.
	NoRetry bool
	// Keeps, if it is set, reads the operator's keeps again as the run goes on. An error stops the run.
	Keeps func() ([]graph.Keep, error)
	// NoMetrics skips the check that resources reviewed as idle have had no traffic since.
	NoMetrics bool
}

// Job is a confirmed plan to carry out. For an undo it must be the Job that PlanUndo returned.
type Job struct {
	Plan *plan.Plan
	// Closing Stop ends the run gracefully. During the first look it makes Start fail with nothing written; later it acts as Run.Stop.
	// Run.Stop alone is not enough, since the first writes may begin before Start returns.
	Stop <-chan struct{}
	// FromFile means that the review may be long past, so the first look vets the plan's resources again.
	FromFile bool

	undo undoPlan
}

type Status string

const (
	Queued   Status = "queued"  // waiting for its prerequisites
	Working  Status = "working" // the call is being made, or AWS is carrying it out
	Done     Status = "done"
	Failed   Status = "failed"
	Skipped  Status = "skipped"   // a prerequisite failed, or the run was stopped
	InFlight Status = "in-flight" // AWS accepted the call, but the run ended before the result was seen
)

type Progress struct {
	Step           *plan.Step
	Status         Status
	Detail         string // what it waits for, or why it failed
	Started, Ended time.Time
}

// Run is a plan being carried out. Its methods may be called from any goroutine.
type Run struct {
	Plan    *plan.Plan
	Started time.Time

	runner   Runner
	fromFile bool
	steps    []plan.Step
	ends     []*fate             // of each step
	fates    map[graph.Key]*fate // of each resource that is deleted or parked
	undo     undoing
	lifts    map[graph.Key]*fate // of each resource whose protection is lifted
	queues   sync.Map            // a lock, as a chan struct{}, for each Resource.Queue
	writers  *throttle
	polls    *poller

	review review
	keeps  keeps

	// These are for a delete or a park; see first_look.go.
	cutter     *cutter
	first      *portion
	firstFound *graph.Graph
	planned    map[graph.Key]bool
	checks     map[graph.Key]*check // of each resource, through its step
	// Only the goroutine that makes the checks uses these; see release.go.
	unreleased, refused []*check

	stopping context.Context
	stop     context.CancelCauseFunc
	finished chan struct{}

	mu       sync.Mutex
	progress []Progress
	gone     []graph.Key
	receipt  Receipt
}

// fate is the outcome of a step or a part. It is settled once: on failure, or on success, which for a delete means confirmed gone.
type fate struct {
	item    graph.Item
	settled chan struct{}
	called  bool // this run made its delete call
	done    bool
	reason  string

	made    *graph.Resource // the resource that a restore created or a mend repaired
	already bool            // a restore or a mend had nothing to do
}

type prerequisite struct {
	*fate
	doing string // the status text during the wait, such as "waits for "
	unmet string // the reason to skip the step if this prerequisite fails; empty if the step runs anyway
}

func (f *fate) isSettled() bool { return isClosed(f.settled) }

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// Start checks a plan against a fresh narrow look, and runs it in the background. Cancelling ctx aborts the run; Job.Stop is graceful.
func (r Runner) Start(ctx context.Context, job Job) (*Run, error) {
	p := job.Plan
	if !p.Runnable() {
		return nil, errors.New("the plan holds something back, or is empty, so it deletes nothing")
	}
	if p.Purpose() != graph.Delete && len(p.Turns) != len(p.Steps) || p.Purpose() == graph.Restore && job.undo.steps == nil {
		return nil, errors.New("a plan that undoes, parks or tags cannot be run from a file; give the command again")
	}
	if err := validate(p); err != nil {
		return nil, err
	}
	run := &Run{
		Plan: p, runner: r, review: newReview(p), fates: map[graph.Key]*fate{}, lifts: map[graph.Key]*fate{},
		writers: newThrottle(), finished: make(chan struct{}),
	}
	run.undo.undoPlan, run.fromFile = job.undo, job.FromFile
	if err := run.begin(ctx, job.Stop); err != nil {
		return nil, err
	}
	run.Started = time.Now()
	run.prepare()
	run.polls = newPoller(ctx, r.Cloud)
	go run.all(ctx)
	return run, nil
}

func (run *Run) prepare() {
	expect := func(item graph.Item) *fate { return &fate{item: item, settled: make(chan struct{})} }
	for i := range run.steps {
		s := &run.steps[i]
		run.progress, run.ends = append(run.progress, Progress{Step: s, Status: Queued}), append(run.ends, expect(s.Item))
		switch {
		case s.Action == graph.Lift:
			run.lifts[s.Key] = run.ends[i]
			continue
		case run.Plan.Purpose() == graph.Restore, s.Action == graph.Tag:
			continue
		}
		run.fates[s.Key] = run.ends[i]
		for _, part := range s.Takes {
			run.fates[part.Key] = expect(part.Item)
		}
	}
}

func (run *Run) prerequisites(i int) []prerequisite {
	s := &run.steps[i]
	var all []prerequisite
	if run.Plan.Purpose() == graph.Delete {
		if n := run.checkedNode(s.Key); n == nil || n.Going {
			return nil // already deleted or being deleted, so there is no call to delay
		}
		for _, key := range s.After {
			all = append(all, prerequisite{run.fates[key], "waits for ", "is still there"})
		}
		for _, key := range s.Lifts {
			all = append(all, prerequisite{run.lifts[key], "waits for the protection of ", "is still there"})
		}
		return all
	}
	turn := run.Plan.Turns[i]
	for at, first := range slices.Concat(turn.Needs, turn.Prefers) {
		p := prerequisite{fate: run.ends[first], doing: "waits for "}
		renamed := s.Action == graph.Restore && run.steps[first].Action == graph.Restore && usesByNewID(turn.Node, run.Plan.Turns[first].Node)
		switch {
		case at >= len(turn.Needs) && !renamed:
		case s.Action == graph.Park:
			p.unmet = "is not switched off"
		default:
			p.unmet = "is not back"
		}
		all = append(all, p)
	}
	return all
}

// validate refuses a damaged plan file, such as one whose steps would wait for each other forever.
func validate(p *plan.Plan) error {
	if p.Purpose() != graph.Delete {
		return nil // only a delete comes from a file
	}
	seen := map[graph.Key]bool{}
	lifted := map[graph.Key]bool{}
	damaged := func(s plan.Step) error {
		return fmt.Errorf("the plan is damaged at the step %q; make it again", text.Clean(s.Sentence()))
	}
	unseen := func(k graph.Key) bool { return !seen[k] }
	for _, s := range p.Steps {
		ok := !slices.ContainsFunc(s.After, unseen) && !slices.ContainsFunc(s.Lifts, func(k graph.Key) bool { return !lifted[k] })
		if s.Action == graph.Lift {
			ok, lifted[s.Key] = ok && !lifted[s.Key], true
		} else {
			ok, seen[s.Key] = ok && !seen[s.Key] && (s.Deletes() || s.Action == graph.Await), true
		}
		for _, part := range s.Takes {
			ok, seen[part.Key] = ok && seen[part.With] && !seen[part.Key], true
		}
		if !ok || s.Account != p.Account {
			return damaged(s)
		}
	}
	// A step may name later ones: a lift that of its resource, and any step those of its users.
	for _, s := range p.Steps {
		if unseen(s.Key) || slices.ContainsFunc(s.Users, unseen) {
			return damaged(s)
		}
	}
	return nil
}

// startTogether is how many steps start before a pause. That keeps them roughly in the plan's order, in which neighbours share a page
// of their last look.
const startTogether = 100

func (run *Run) all(ctx context.Context) {
	run.recordListing()
	var steps sync.WaitGroup
	steps.Go(run.checkRest)
	for i := range run.steps {
		steps.Go(func() { run.step(ctx, i) })
		if i%startTogether == startTogether-1 {
			time.Sleep(time.Millisecond)
		}
	}
	steps.Wait()
	run.writeReceipt(ctx)
	run.stop(nil)
	close(run.finished)
}

// Finished is closed when the receipt is ready.
func (run *Run) Finished() <-chan struct{} { return run.finished }

func (run *Run) Wait() Receipt {
	<-run.finished
	return run.receipt
}

func (run *Run) Progress() []Progress {
	run.mu.Lock()
	defer run.mu.Unlock()
	return slices.Clone(run.progress)
}

// Gone returns the resources that are confirmed gone so far.
func (run *Run) Gone() []graph.Key {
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
	p.Status, p.Detail = status, text.Clean(detail)
	run.mu.Unlock()
}

// settle records the outcome of a step or a part, and wakes the steps that wait for it. A nil error means success.
func (run *Run) settle(f *fate, err error) {
	f.done = err == nil
	if err != nil {
		f.reason = text.Clean(err.Error())
	} else if run.fates[f.item.Key] == f && run.Plan.Purpose() == graph.Delete {
		run.mu.Lock()
		run.gone = append(run.gone, f.item.Key)
		run.mu.Unlock()
	}
	close(f.settled)
}
