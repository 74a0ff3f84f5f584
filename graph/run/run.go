// Package run carries out a confirmed plan: a delete, a park, a change of tags or an undo. It checks the account again before each write,
// journals the write, and ends with a receipt. It also plans an undo, from the journals.
package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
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
	fresh    *graph.Graph
	steps    []plan.Step
	ends     []*fate             // of each step
	turns    [][]prerequisite    // of each step
	fates    map[graph.Key]*fate // of each resource that is deleted or parked
	undo     undoing
	queues   map[string]chan struct{}
	writers  *throttle
	polls    *poller

	review review
	keeps  keeps
	survey survey
	looked time.Time    // when the first look began
	looks  atomic.Int64 // how many last looks there have been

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

func (f *fate) isSettled() bool {
	select {
	case <-f.settled:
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
	run := &Run{
		Plan: p, runner: r, review: newReview(p), fates: map[graph.Key]*fate{}, queues: map[string]chan struct{}{},
		writers: newThrottle(), survey: survey{turn: make(chan struct{}, 1)}, finished: make(chan struct{}),
	}
	run.undo.undoPlan, run.fromFile = job.undo, job.FromFile
	if err := run.begin(ctx, job.Stop); err != nil {
		return nil, err
	}
	run.Started = time.Now()
	if err := run.validate(); err != nil {
		run.stop(err)
		return nil, err
	}
	run.prepare()
	run.polls = newPoller(ctx, r.Cloud)
	go run.all(ctx)
	return run, nil
}

// lookFirst checks the plan against the account before any write, and sets run.steps.
func (run *Run) lookFirst(ctx context.Context) error {
	items := run.Plan.Items()
	run.keeps.settings = run.runner.Settings
	if run.Plan.Purpose() == graph.Delete {
		run.keeps.settings.Departed = slices.Concat(run.runner.Settings.Departed, items)
	}
	if err := run.keeps.refresh(run.runner.Keeps); err != nil {
		return err
	}
	if run.Plan.Purpose() == graph.Restore {
		return run.lookBeforeUndo(ctx)
	}
	if run.Plan.Purpose() == graph.Tag {
		run.steps = run.Plan.Steps // no step depends on another resource, so its own last look is enough
		return nil
	}
	run.looked = time.Now()
	snapshots := slices.ContainsFunc(run.Plan.Steps, func(s plan.Step) bool { return s.Snapshot })
	inv, err := run.runner.Cloud.Look(ctx, items, graph.DetailsFor(snapshots))
	if err != nil {
		return fmt.Errorf("checking the plan against the account: %w", err)
	}
	run.survey.taken(run.looked)
	run.fresh = graph.Build(inv, run.keeps.settings)
	if run.fromFile {
		vetting := graph.Vetting{Review: true, Unused: map[graph.Key]bool{}, Used: map[graph.Key]bool{}}
		for _, s := range run.Plan.Steps {
			vetting.Unused[s.Key], vetting.Used[s.Key] = s.Unvetted, s.Used != ""
		}
		run.fresh = run.fresh.Vet(ctx, run.runner.Cloud, plan.Touched(run.fresh, run.Plan), vetting)
	}
	var quiet []graph.Key
	for _, s := range run.Plan.Steps {
		if s.Quiet && !run.runner.NoMetrics {
			quiet = append(quiet, s.Key)
		}
	}
	run.fresh = run.fresh.Measured(ctx, run.runner.Cloud, run.fresh.NodesOf(quiet))
	if run.steps, err = recheck(run.Plan, run.review, run.fresh); err != nil {
		return err
	}
	return checkSpared(ctx, run.runner.Cloud, run.Plan)
}

func (run *Run) prepare() {
	expect := func(item graph.Item) *fate { return &fate{item: item, settled: make(chan struct{})} }
	lifts := map[graph.Key]*fate{}
	for i := range run.steps {
		s := &run.steps[i]
		run.progress, run.ends = append(run.progress, Progress{Step: s, Status: Queued}), append(run.ends, expect(s.Item))
		switch {
		case s.Action == graph.Lift:
			lifts[s.Key] = run.ends[i]
			continue
		case run.Plan.Purpose() == graph.Restore, s.Action == graph.Tag:
			continue
		}
		run.fates[s.Key] = run.ends[i]
		for _, part := range s.Takes {
			run.fates[part.Key] = expect(part.Item)
		}
		if n := run.fresh.Node(s.Key); n != nil && n.Queue != "" && s.Action != graph.Park {
			run.queues[n.Queue] = make(chan struct{}, 1)
		}
	}
	for i := range run.steps {
		run.turns = append(run.turns, run.prerequisites(i, lifts))
	}
}

func (run *Run) prerequisites(i int, lifts map[graph.Key]*fate) []prerequisite {
	s := &run.steps[i]
	var all []prerequisite
	if run.Plan.Purpose() == graph.Delete {
		if n := run.fresh.Node(s.Key); n == nil || n.Going {
			return nil // already deleted or being deleted, so there is no call to delay
		}
		for _, key := range s.After {
			all = append(all, prerequisite{run.fates[key], "waits for ", "is still there"})
		}
		for _, key := range s.Lifts {
			all = append(all, prerequisite{lifts[key], "waits for the protection of ", "is still there"})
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
func (run *Run) validate() error {
	if run.Plan.Purpose() != graph.Delete {
		return nil // only a delete comes from a file
	}
	seen := map[graph.Key]bool{}
	lifted := map[graph.Key]bool{}
	ordered := slices.Concat(run.steps[len(run.Plan.Steps):], run.steps[:len(run.Plan.Steps)])
	for _, s := range ordered {
		ok := !slices.ContainsFunc(s.After, func(k graph.Key) bool { return !seen[k] }) &&
			!slices.ContainsFunc(s.Lifts, func(k graph.Key) bool { return !lifted[k] })
		if s.Action == graph.Lift {
			ok, lifted[s.Key] = ok && !lifted[s.Key], true
		} else {
			ok, seen[s.Key] = ok && !seen[s.Key] && (s.Deletes() || s.Action == graph.Await), true
		}
		for _, part := range s.Takes {
			ok, seen[part.Key] = ok && seen[part.With] && !seen[part.Key], true
		}
		if !ok || s.Account != run.Plan.Account {
			return fmt.Errorf("the plan is damaged at the step %q; make it again", text.Clean(s.Sentence()))
		}
	}
	return nil
}

func (run *Run) all(ctx context.Context) {
	run.recordListing()
	var steps sync.WaitGroup
	for i := range run.steps {
		steps.Go(func() { run.step(ctx, i) })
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
