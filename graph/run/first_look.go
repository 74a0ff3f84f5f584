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

// portion is some steps of a delete or a park, with the narrow look that checked them.
type portion struct {
	steps  []int
	began  time.Time    // when the look did
	looks  atomic.Int64 // how many last looks there have been
	survey survey
}

// check is the result of comparing one step with its portion's look. A step may read it only once done is closed.
type check struct {
	done  chan struct{}
	index int    // of its step in the plan, or -1 for a wait that the run added
	keeps []kept // see release.go
	*portion
	// fresh is what the look found. It is dropped when the step ends, or a long run would hold every portion's graph.
	fresh   *graph.Graph
	gone    []graph.Key // the step's resources that no longer existed
	step    plan.Step   // with any parts and waits that the look added
	refusal error       // why the step must not be taken
	// onlyUsed means that nothing is wrong with the step itself, or with one that waits for it. What it removes is still needed.
	onlyUsed bool
}

func (c *check) isDone() bool { return isClosed(c.done) }

// lookFirst checks the plan against the account before any write, and sets run.steps. Of a large plan it checks the first portion,
// and that nothing else is kept.
func (run *Run) lookFirst(ctx context.Context) error {
	run.keeps.settings = run.runner.Settings
	if run.Plan.Purpose() == graph.Delete {
		run.keeps.settings.Departed = slices.Concat(run.runner.Settings.Departed, run.Plan.Items())
	}
	if err := run.keeps.refresh(run.runner.Keeps); err != nil {
		return err
	}
	switch run.Plan.Purpose() {
	case graph.Restore:
		return run.lookBeforeUndo(ctx)
	case graph.Tag:
		run.steps = run.Plan.Steps // no step depends on another resource, so its own last look is enough
		return nil
	}
	run.steps, run.cutter = slices.Clone(run.Plan.Steps), newCutter(run.Plan)
	run.planned, run.checks = map[graph.Key]bool{}, map[graph.Key]*check{}
	for _, i := range run.cutter.left {
		c := &check{done: make(chan struct{}), index: i}
		run.unreleased = append(run.unreleased, c)
		run.expectCheck(run.steps[i], c)
	}
	run.noteOrder()
	run.first = &portion{steps: run.cutter.next(graph.FirstPortion)}
	var keeps []change
	var asking sync.WaitGroup
	asking.Go(func() { keeps = run.keptAmong(ctx, run.cutter.left) })
	found, err := run.look(ctx, run.first)
	asking.Wait()
	if err != nil {
		return fmt.Errorf("checking the plan against the account: %w", err)
	}
	// A skimmed step may differ from its review because the review did not read it, and a new review would be the same.
	drift := slices.DeleteFunc(slices.Clone(found.changes), func(c change) bool { return c.skimmed && c.sort != graph.ObjectKept })
	if drift = append(drift, keeps...); len(drift) > 0 {
		return driftOf(drift)
	}
	run.firstFound = found.fresh
	run.adopt(found)
	run.settleChecks(run.first, found, nil)
	return checkSpared(ctx, run.runner.Cloud, run.Plan)
}

func (run *Run) expectCheck(s plan.Step, c *check) {
	for _, item := range plan.ItemsOf([]plan.Step{s}) {
		run.planned[item.Key], run.checks[item.Key] = true, c
	}
}

// adopt adds to the run the parts and waits that the first look found.
func (run *Run) adopt(found *checker) {
	for at, i := range run.first.steps {
		run.steps[i] = found.steps[at]
		run.expectCheck(run.steps[i], run.checks[run.steps[i].Key])
	}
	for _, wait := range found.waits {
		c := &check{done: make(chan struct{}), index: -1, portion: run.first, fresh: found.fresh, step: wait}
		close(c.done)
		run.steps = append(run.steps, wait)
		run.expectCheck(wait, c)
	}
}

// mostIndexed is the most resources whose tags the first look asks the tagging API for. That takes six seconds.
const mostIndexed = 10_000

// keptAmong finds the keeps on some steps that can be seen without reading each resource.
func (run *Run) keptAmong(ctx context.Context, steps []int) (found []change) {
	if len(steps) == 0 {
		return nil
	}
	items := plan.ItemsOf(run.stepsAt(steps))
	tags, keeper := run.runner.Cloud.IndexedTags(ctx, items[:min(len(items), mostIndexed)]), run.keeper()
	for _, item := range items {
		if why := keeper.Why(&graph.Resource{Key: item.Key, ARN: item.ARN, Name: item.Name, Tags: tags[item.Key]}); why != "" {
			found = append(found, change{item: item, sort: graph.ObjectKept, news: "it is now kept, since " + why})
		}
	}
	return found
}

func (run *Run) stepsAt(indexes []int) []plan.Step {
	steps := make([]plan.Step, len(indexes))
	for at, i := range indexes {
		steps[at] = run.steps[i]
	}
	return steps
}

func keysOf(steps []plan.Step) (keys []graph.Key) {
	for _, item := range plan.ItemsOf(steps) {
		keys = append(keys, item.Key)
	}
	return keys
}

// look reads a portion's resources and all that could hold them, and compares them with the review.
func (run *Run) look(ctx context.Context, p *portion) (*checker, error) {
	cloud, steps := run.runner.Cloud, run.stepsAt(p.steps)
	snapshots := slices.ContainsFunc(steps, func(s plan.Step) bool { return s.Snapshot })
	p.began, p.survey.turn = time.Now(), make(chan struct{}, 1)
	asked := graph.Portion{Items: plan.ItemsOf(steps), Details: graph.DetailsFor(snapshots), Planned: run.planned, Later: p != run.first}
	inv, err := cloud.LookBefore(ctx, asked)
	if err != nil {
		return nil, err
	}
	p.survey.taken(p.began)
	fresh := graph.Build(inv, run.settings())
	var quiet []graph.Key
	vetting := graph.Vetting{Review: true, Unused: map[graph.Key]bool{}, Used: map[graph.Key]bool{}}
	for _, s := range steps {
		vetting.Unused[s.Key], vetting.Used[s.Key] = s.Unvetted, s.Used != ""
		if s.Quiet && !run.runner.NoMetrics {
			quiet = append(quiet, s.Key)
		}
	}
	if run.fromFile {
		fresh = fresh.Vet(ctx, cloud, fresh.NodesOf(keysOf(steps)), vetting)
	}
	found := newChecker(run.review, fresh.Measured(ctx, cloud, fresh.NodesOf(quiet)), run.planned)
	found.check(steps)
	found.checkPromises(steps)
	return found, context.Cause(ctx) // reads that were cut short prove nothing
}

// settleChecks lets the steps of a portion start, or refuses them. failure is why there was no look, if so.
func (run *Run) settleChecks(p *portion, found *checker, failure error) {
	refusals := map[graph.Key]error{}
	for _, c := range slices.Backward(found.changes) {
		name := "it"
		if c.item.Key != c.step {
			name = c.item.Title
		}
		refusals[c.step] = refusalOf(c.skimmed, errors.New(name+" is not as it was reviewed: "+text.Clean(c.news)))
	}
	for at, i := range p.steps {
		c := run.checkOf(i)
		c.portion, c.step, c.refusal = p, found.steps[at], refusals[run.steps[i].Key]
		if failure != nil {
			c.refusal = withheld{fmt.Errorf("it could not be checked before the call: %w", failure)}
		} else {
			c.fresh = found.fresh
			c.gone = slices.DeleteFunc(keysOf(found.steps[at:at+1]), func(key graph.Key) bool {
				return c.fresh.Node(key) != nil || c.fresh.WhyUnlisted(key) != ""
			})
			run.noteFreshUsers(i, c.fresh)
		}
		if c.refusal != nil {
			run.refused = append(run.refused, c)
		}
	}
	run.release()
}

// refusalOf fails a step whose resource has changed. A skimmed one is only skipped, as a full review would have left it out.
func refusalOf(skimmed bool, why error) error {
	if skimmed {
		return skipped{why}
	}
	return withheld{why}
}

// checkRest checks the portions that the first look left, one after another.
func (run *Run) checkRest() {
	if run.cutter == nil {
		return
	}
	total, within, sofar := run.cutter.total(), graph.FirstPortion, graph.FirstPortion
	for len(run.cutter.left) > 0 {
		p := &portion{steps: run.cutter.next(within)}
		// A look that ran far ahead of the writes would be old by their turn, and be made again.
		if sleep(run.stopping, run.writers.leastBacklog(run.stepsAt(p.steps))-within) != nil {
			return
		}
		found, err := run.look(run.stopping, p)
		if run.halt(err); run.stopping.Err() != nil {
			return
		}
		if err != nil {
			found = &checker{steps: run.stepsAt(p.steps)}
		}
		run.settleChecks(p, found, err)
		// Each look also reads what could hold its resources, so few large portions make fewer calls. But the writes wait for a whole
		// portion, so they grow slowly, and to no more than a twentieth of the plan unless that other reading is slow.
		sofar += within
		within = max(graph.FirstPortion, min(sofar/5, total/20), 4*(time.Since(p.began)-within))
	}
}

// checkedNode returns a resource of the plan as its check found it. It returns nil if it had gone, or has not been checked.
func (run *Run) checkedNode(key graph.Key) *graph.Node {
	c := run.checks[key]
	if c == nil || !c.isDone() || c.fresh == nil {
		return nil
	}
	return c.fresh.Node(key)
}

// hadGone reports whether a resource's check found that it no longer exists.
func (run *Run) hadGone(key graph.Key) bool {
	c := run.checks[key]
	return c.isDone() && slices.Contains(c.gone, key)
}

// forgetLook drops the graph of a step that has ended, unless a step that lifts its protection may still read it.
func (run *Run) forgetLook(s *plan.Step) {
	if c := run.checks[s.Key]; c != nil && c.isDone() && s.Action != graph.Lift && len(s.Lifts) == 0 {
		c.fresh = nil
	}
}
