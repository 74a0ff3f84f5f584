package plan

import (
	"cmp"
	"slices"
	"time"

	"unsnarl/graph"
)

// write turns the tasks into steps, in the order in which they should start.
func (s *schedule) write() {
	s.time(s.sorted(), nil)
	slices.SortFunc(s.tasks, func(a, b *task) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return cmp.Or(a.depth-b.depth, a.Index-b.Index)
	})
	// Time the tasks again with rate limits, which depend on the start order that was just found.
	s.time(s.tasks, s.newEstimate())
	s.startPromises()
	s.plan.Steps = make([]Step, 0, len(s.tasks))
	for _, t := range s.tasks {
		s.addStep(t)
	}
}

// time estimates when each task starts and ends. The tasks must be sorted with prerequisites first.
func (s *schedule) time(tasks []*task, limits *estimate) {
	gone := make([]time.Duration, len(s.Nodes))
	for _, t := range tasks {
		for _, n := range t.after {
			t.start = max(t.start, gone[n.Index])
			t.depth = max(t.depth, s.taskOf[n.Index].depth+1)
		}
		wait := t.wait()
		if limits != nil && t.action == graph.Delete {
			t.start = limits.admit(t, wait) + stepTime
		}
		t.end = t.start + wait
		gone[t.Index] = t.end
		for _, part := range t.takes {
			gone[part.Index] = gone[part.with.Index] + part.Linger
			t.end = max(t.end, gone[part.Index])
		}
	}
}

func (t *task) wait() time.Duration {
	wait := t.Info.Wait
	if t.Fixed {
		wait = t.Linger
	}
	for _, part := range t.takes {
		if !part.Fixed && !part.Info.Attachment {
			wait = max(wait, part.Info.Wait)
		}
	}
	if t.action == graph.Delete {
		wait += t.Emptying
	}
	return wait
}

func (s *schedule) addStep(t *task) {
	slices.SortFunc(t.after, graph.ByIndex)
	t.after = slices.Compact(t.after)
	step := Step{Action: t.action, Item: t.Item(), Verb: t.Info.Verb, After: graph.Keys(t.after)}
	var cost graph.Total
	for n := range t.all() {
		cost.AddSaving(n, func(other *graph.Node) bool { return s.goes[other.Index] })
		if n.Protection != "" && t.action == graph.Delete && !n.Going {
			step.Lifts = append(step.Lifts, n.Key)
			s.plan.Steps = append(s.plan.Steps, Step{Action: graph.Lift, Item: n.Item(), Verb: string(graph.Lift), After: step.After})
		}
	}
	step.Takes = slices.Grow(step.Takes, len(t.takes))
	for _, part := range t.takes {
		step.Takes = append(step.Takes, Part{part.Item(), part.with.Key, s.partPromise(part.Node)})
	}
	if t.action == graph.Delete {
		s.describe(&step, t.Node)
		step.Users = s.unorderedUsers(t)
	}
	step.Seconds, step.Monthly, step.Unpriced = (t.end - t.start).Seconds(), cost.Monthly, cost.Unpriced
	s.plan.Seconds = max(s.plan.Seconds, t.end.Seconds())
	s.plan.Monthly += cost.Monthly
	s.plan.Unpriced += cost.Unpriced
	s.plan.Steps = append(s.plan.Steps, step)
}

// unorderedUsers is Step.Users. The task's after must be sorted.
func (s *schedule) unorderedUsers(t *task) []graph.Key {
	var users []*graph.Node
	for n := range t.all() {
		for _, e := range n.In {
			if by := s.taskOf[e.A.Index]; e.Relation == graph.Uses && by != nil && by != t {
				if _, ordered := slices.BinarySearchFunc(t.after, e.A, graph.ByIndex); !ordered {
					users = append(users, e.A)
				}
			}
		}
	}
	slices.SortFunc(users, graph.ByIndex)
	return graph.Keys(slices.Compact(users))
}

func (s *schedule) describe(step *Step, n *graph.Node) {
	s.giveReason(step, n)
	step.InWay = s.whyInTheWay(n)
	if s.role[n.Index] == swept {
		step.Swept = s.swept[n].reason()
	}
	if n.TagsIndexed {
		step.IndexedTags = TagsDigest(n.Tags)
	}
	s.plan.MayTakeLonger = s.plan.MayTakeLonger || n.Uncounted
	step.Snapshot = s.snapshots(n)
	if step.Snapshot {
		step.SnapshotName = graph.SnapshotName(n.ID, s.Inventory.Taken)
	}
	step.Promise, step.Saved = s.stepPromise(n, step.Takes), n.Saved
	if whole := n.Whole(); whole != nil && s.Stays(whole) {
		step.Changes = whole.Title()
	}
	if s.GivesUp(n) {
		step.Action, step.Leaves = graph.GiveUp, n.Abandons
	}
}

// giveReason records why a resource was judged unused, so that the run can check that it still is.
func (p *planner) giveReason(step *Step, n *graph.Node) {
	step.Orphan, step.Suspect, step.Basis = n.Orphan, n.Suspect, n.Basis
	if p.role[n.Index] == used {
		step.Used = p.onlyUsedBy(n)
	}
	if n.Due && p.req.Unused && !p.parks() {
		step.Basis = graph.BasisDue
	}
	step.Quiet = step.Basis == graph.BasisDue || step.Basis != "" && n.Quiet()
	step.Off = n.Info.Parks && !n.Running
	step.Unvetted = p.req.Unused && n.Orphan != "" && !n.OwnerIsDead() && (n.Vetted == nil || !n.Vetted.Review)
}
