package graph

import (
	"cmp"
	"slices"
	"time"
)

// task is a step while its order is being worked out.
type task struct {
	*Node
	action Action
	takes  []taken
	after  []*Node // resources, not tasks: a step need not wait for a whole task
	start  time.Duration
	depth  int
	dag    vertex
}

type taken struct {
	*Node
	with *Node
}

// need says that a task would rather wait for a resource.
type need struct {
	task *task
	on   *Node
}

// schedule assigns each resource that goes to the task that removes it.
type schedule struct {
	*planner
	tasks    []*task
	taskOf   []*task
	promoted map[*Node]bool // parts that get a call of their own, to break a cycle
}

func (p *planner) order() {
	s := &schedule{planner: p, promoted: map[*Node]bool{}}
	for s.assign(); s.promote(); s.assign() {
	}
	s.dropCycles()
	s.prefer(s.promotedFirst())
	s.prefer(s.usersFirst())
	s.prefer(s.detachLate())
	s.write()
}

func (s *schedule) assign() {
	s.tasks, s.taskOf = nil, make([]*task, len(s.Nodes))
	for _, n := range s.members {
		if s.goes[n.Index] {
			s.place(n, maxDepth)
		}
	}
	for i := 0; i < len(s.tasks); i++ {
		t := s.tasks[i]
		for _, n := range t.all() {
			for _, e := range n.in {
				if t.action == Delete && e.blocking() && !s.stays(e.A) && s.place(e.A, maxDepth) != t {
					t.after = append(t.after, e.A)
				}
			}
		}
	}
}

func (t *task) all() []*Node {
	all := make([]*Node, 1, 1+len(t.takes))
	all[0] = t.Node
	for _, part := range t.takes {
		all = append(all, part.Node)
	}
	return all
}

// place returns the task that removes a resource, making it if need be.
func (s *schedule) place(n *Node, depth int) *task {
	if t := s.taskOf[n.Index]; t != nil {
		return t
	}
	var wholes []*Node
	var carrier *Node
	for up, e := range n.above() {
		if s.goes[up.Index] {
			carrier = cmp.Or(carrier, up)
			if e.Relation == PartOf {
				wholes = append(wholes, up)
			}
		}
	}
	shared := n.Fixed && len(wholes) > 1
	if carrier != nil && depth > 0 && !shared && !s.promoted[n] {
		// What a manager deletes, it deletes with its attachments.
		t := s.place(carrier, depth-1)
		if s.taskOf[n.Index] != nil {
			return s.taskOf[n.Index]
		}
		if n.deleting || !n.precedes(carrier) || t.action == Await || t.Node != carrier && len(wholes) > 0 && len(carrier.Managers()) > 0 {
			t.takes = append(t.takes, taken{n, carrier})
			s.taskOf[n.Index] = t
			return t
		}
	}
	t := &task{Node: n, action: Delete}
	if n.deleting || n.Fixed {
		t.action, t.after = Await, wholes
	}
	s.tasks, s.taskOf[n.Index] = append(s.tasks, t), t
	return t
}

// promote gives a call of its own to the parts that close a cycle, as the
// crossing rules of two groups do. It reports whether it found any.
func (s *schedule) promote() bool {
	s.findCycles(nil)
	var severable, others []*Node
	for _, t := range s.tasks {
		for _, n := range t.after {
			switch by := s.taskOf[n.Index]; {
			case !by.dag.with(t.dag) || by.Node == n || n.Fixed || s.promoted[n]:
			case n.Info.Severable:
				severable = append(severable, n)
			default:
				others = append(others, n)
			}
		}
	}
	if len(severable) == 0 {
		severable = others
	}
	for _, n := range severable {
		s.promoted[n] = true
	}
	return len(severable) > 0
}

// dropCycles breaks what promotion could not. The runner's bounded retry is then the net.
func (s *schedule) dropCycles() {
	var needs []need
	for _, t := range s.tasks {
		t.after = slices.DeleteFunc(t.after, func(n *Node) bool {
			cyclic := s.taskOf[n.Index].dag.with(t.dag)
			if cyclic {
				needs = append(needs, need{t, n})
			}
			return cyclic
		})
	}
	s.prefer(needs)
}

// promotedFirst makes a whole wait for its promoted parts, whose calls would otherwise find it gone.
func (s *schedule) promotedFirst() []need {
	var needs []need
	for _, t := range s.tasks {
		if whole := t.Whole(); s.promoted[t.Node] && whole != nil && s.goes[whole.Index] {
			needs = append(needs, need{s.taskOf[whole.Index], t.Node})
		}
	}
	return needs
}

// usersFirst makes what is used outlive its user and the user's parts, and a
// controller's work outlive the controller.
func (s *schedule) usersFirst() []need {
	var needs []need
	for _, t := range slices.Clone(s.tasks) {
		if t.action != Delete {
			continue
		}
		for _, n := range t.all() {
			for _, e := range n.in {
				if e.Relation != Uses || e.Loose || s.stays(e.A) {
					continue
				}
				for _, user := range e.A.contents() {
					if !s.stays(user) && s.place(user, maxDepth) != t {
						needs = append(needs, need{t, user})
					}
				}
			}
		}
		if c := t.Controller(); c != nil && !slices.ContainsFunc(c.Owner.alive, s.stays) {
			for _, creator := range c.Owner.alive {
				if creator.Controller() == nil && s.taskOf[creator.Index] != t {
					needs = append(needs, need{t, creator})
				}
			}
		}
	}
	return needs
}

// detachLate makes an attachment wait for the other prerequisites of what it
// frees, so that nothing is stripped from a resource whose delete then fails.
func (s *schedule) detachLate() []need {
	var needs []need
	early := func(n *Node) bool { return s.taskOf[n.Index].Node == n && n.Info.Attachment }
	for _, t := range s.tasks {
		var attachments []*task
		var others []*Node
		for _, n := range t.after {
			if by := s.taskOf[n.Index]; !early(n) {
				others = append(others, n)
			} else if by.action == Delete {
				attachments = append(attachments, by)
				others = append(others, by.after...)
			}
		}
		slices.SortFunc(others, byIndex)
		others = slices.Compact(others)
		for _, attachment := range attachments {
			for _, n := range others {
				if s.taskOf[n.Index] != attachment && !early(n) {
					needs = append(needs, need{attachment, n})
				}
			}
		}
	}
	return needs
}

// write turns the tasks into steps, in the order in which they should start.
func (s *schedule) write() {
	gone := make([]time.Duration, len(s.Nodes))
	for _, t := range s.sorted() {
		for _, n := range t.after {
			t.start = max(t.start, gone[n.Index])
			t.depth = max(t.depth, s.taskOf[n.Index].depth+1)
		}
		wait := t.Info.Wait
		if t.Fixed {
			wait = t.Linger
		}
		for _, part := range t.takes {
			if !part.Fixed && !part.Info.Attachment {
				wait = max(wait, part.Info.Wait)
			}
		}
		gone[t.Index] = t.start + wait
		for _, part := range t.takes {
			gone[part.Index] = gone[part.with.Index] + part.Linger
		}
	}
	slices.SortFunc(s.tasks, func(a, b *task) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.depth, b.depth), byIndex(a.Node, b.Node))
	})
	s.plan.Steps = make([]Step, 0, len(s.tasks))
	for _, t := range s.tasks {
		slices.SortFunc(t.after, byIndex)
		step := Step{Action: t.action, Item: t.item(), Verb: t.Info.Verb, After: Keys(slices.Compact(t.after))}
		end := t.start
		for _, n := range t.all() {
			end = max(end, gone[n.Index])
			if n.Protection != "" && t.action == Delete && !n.deleting {
				step.Lifts = append(step.Lifts, n.Key)
				s.plan.Steps = append(s.plan.Steps, Step{Action: Lift, Item: n.item(), Verb: string(Lift), After: step.After})
			}
		}
		for _, part := range t.takes {
			step.Takes = append(step.Takes, Part{part.item(), part.with.Key})
		}
		if t.action == Delete {
			step.Snapshot = s.snapshots(t.Node)
			if whole := t.Whole(); whole != nil && s.stays(whole) {
				step.Changes = whole.Title()
			}
		}
		step.Seconds = (end - t.start).Seconds()
		s.plan.Seconds = max(s.plan.Seconds, end.Seconds())
		s.plan.Monthly += Cost(t.all())
		s.plan.Steps = append(s.plan.Steps, step)
	}
	slices.SortFunc(s.plan.Accepted, Key.Compare)
	s.plan.Accepted = slices.Compact(s.plan.Accepted)
}
