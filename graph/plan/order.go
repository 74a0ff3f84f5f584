package plan

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"unsnarl/graph"
)

// task is a step while its order is being worked out.
type task struct {
	*graph.Node
	action     graph.Action
	takes      []taken
	after      []*graph.Node // resources, not tasks: a step need not wait for a whole task
	start, end time.Duration
	depth      int
	dag        vertex
}

type taken struct {
	*graph.Node
	with *graph.Node
}

// need says that a task would rather wait for a resource.
type need struct {
	task *task
	on   *graph.Node
}

// schedule assigns each resource that goes to the task that removes it.
type schedule struct {
	promises promises

	*planner
	tasks    []*task
	taskOf   []*task
	promoted map[*graph.Node]bool // parts that get a call of their own, to break a cycle
}

func (p *planner) order() {
	s := &schedule{planner: p, promoted: map[*graph.Node]bool{}}
	for s.assign(); s.promote(); s.assign() {
	}
	s.dropCycles()
	s.prefer(s.promotedFirst())
	s.prefer(append(s.usersFirst(), s.controllersFirst()...))
	s.prefer(s.detachLate())
	s.write()
}

func (s *schedule) assign() {
	s.tasks, s.taskOf = nil, make([]*task, len(s.Nodes))
	for _, n := range s.members {
		if s.goes[n.Index] {
			s.place(n, graph.MaxDepth)
		}
	}
	for i := 0; i < len(s.tasks); i++ {
		t := s.tasks[i]
		for n := range t.all() {
			for _, e := range n.In {
				if t.action == graph.Delete && e.Blocking() && !s.Stays(e.A) && s.place(e.A, graph.MaxDepth) != t {
					t.after = append(t.after, e.A)
				}
			}
		}
	}
}

// all yields the task's resource, then what goes with it.
func (t *task) all() iter.Seq[*graph.Node] {
	return func(yield func(*graph.Node) bool) {
		if !yield(t.Node) {
			return
		}
		for _, part := range t.takes {
			if !yield(part.Node) {
				return
			}
		}
	}
}

// place returns the task that removes a resource, making it if need be.
func (s *schedule) place(n *graph.Node, depth int) *task {
	if t := s.taskOf[n.Index]; t != nil {
		return t
	}
	var wholes []*graph.Node
	var carrier *graph.Node
	for up, e := range n.WholesAndManagers() {
		if s.goes[up.Index] {
			carrier = cmp.Or(carrier, up)
			if e.Relation == graph.PartOf {
				wholes = append(wholes, up)
			}
		}
	}
	shared := n.Fixed && len(wholes) > 1
	if carrier != nil && depth > 0 && !shared && !s.promoted[n] {
		t := s.place(carrier, depth-1)
		if s.taskOf[n.Index] != nil {
			return s.taskOf[n.Index]
		}
		if n.Going || !n.MustPrecede(carrier) || t.action == graph.Await || t.Node != carrier && len(wholes) > 0 && goesWithManaged(n, carrier) {
			t.takes = append(t.takes, taken{n, carrier})
			s.taskOf[n.Index] = t
			return t
		}
	}
	t := &task{Node: n, action: graph.Delete}
	if n.Going || n.Fixed {
		t.action, t.after = graph.Await, wholes
	}
	s.tasks, s.taskOf[n.Index] = append(s.tasks, t), t
	return t
}

// goesWithManaged reports whether the manager that deletes a whole also removes this part, which is in the way.
// It does so for attachments. Of a zone's records it removes only those that it made.
func goesWithManaged(n *graph.Node, whole *graph.Node) bool {
	return len(whole.Managers()) > 0 && (!whole.Info.Container || len(n.Managers()) > 0)
}

// promote gives a call of its own to the parts that close a cycle, as the
// crossing rules of two groups do. It reports whether it found any.
func (s *schedule) promote() bool {
	s.findCycles(nil)
	var severable, others []*graph.Node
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
		t.after = slices.DeleteFunc(t.after, func(n *graph.Node) bool {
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

// usersFirst makes what is used outlive its user and the user's parts.
func (s *schedule) usersFirst() []need {
	var needs []need
	for _, t := range slices.Clone(s.tasks) {
		if t.action != graph.Delete {
			continue
		}
		for n := range t.all() {
			for _, e := range n.In {
				if e.Relation != graph.Uses || e.Loose || s.Stays(e.A) {
					continue
				}
				for _, user := range e.A.WithContents() {
					if !s.Stays(user) && s.place(user, graph.MaxDepth) != t {
						needs = append(needs, need{t, user})
					}
				}
			}
		}
	}
	return needs
}

// controllersFirst makes a controller's work outlive what the controller may run on, which would only make it again.
func (s *schedule) controllersFirst() []need {
	made := map[*graph.Owner][]*task{}
	for _, t := range s.tasks {
		if c := t.Controller(); c != nil && t.action == graph.Delete && !s.Survives(c.Owner) {
			made[c.Owner] = append(made[c.Owner], t)
		}
	}
	var needs []need
	for _, o := range s.Owners {
		if len(made[o]) > 0 {
			hosts := slices.DeleteFunc(slices.Clone(o.Alive), func(n *graph.Node) bool { return n.Controller() != nil })
			needs = s.allAfter(needs, made[o], hosts)
		}
	}
	return needs
}

// manyNeeds is the most waits that are written out pair by pair.
const manyNeeds = 1000

// allAfter makes some tasks wait for some resources. Where both are many, the first task waits for the
// resources and the rest wait for it: one call's delay keeps the plan's size in proportion to the account's.
func (s *schedule) allAfter(needs []need, tasks []*task, first []*graph.Node) []need {
	if len(tasks)*len(first) > manyNeeds && len(first) > 1 {
		for _, t := range tasks[1:] {
			if t != tasks[0] {
				needs = append(needs, need{t, tasks[0].Node})
			}
		}
		tasks = tasks[:1]
	}
	for _, t := range tasks {
		for _, n := range first {
			if s.taskOf[n.Index] != t {
				needs = append(needs, need{t, n})
			}
		}
	}
	return needs
}

// detachLate makes an attachment wait for the other prerequisites of what it
// frees, so that nothing is stripped from a resource whose delete then fails.
func (s *schedule) detachLate() []need {
	var needs []need
	early := func(n *graph.Node) bool { return s.taskOf[n.Index].Node == n && n.Info.Attachment }
	for _, t := range s.tasks {
		var attachments []*task
		var others []*graph.Node
		for _, n := range t.after {
			if by := s.taskOf[n.Index]; !early(n) {
				others = append(others, n)
			} else if by.action == graph.Delete {
				attachments = append(attachments, by)
				others = append(others, by.after...)
			}
		}
		if len(attachments) > 0 {
			others = slices.DeleteFunc(others, early)
			slices.SortFunc(others, graph.ByIndex)
			needs = s.allAfter(needs, attachments, slices.Compact(others))
		}
	}
	return needs
}
