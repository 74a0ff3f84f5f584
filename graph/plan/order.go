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
	after      []*graph.Node // resources, not tasks: a step may wait for just one part of another task
	start, end time.Duration
	depth      int
	dag        vertex
}

type taken struct {
	*graph.Node
	with *graph.Node
}

// need is a preferred order: task should wait until on is deleted, unless that makes a cycle.
type need struct {
	task *task
	on   *graph.Node
}

// schedule assigns each resource in the plan to the task that deletes it, and orders the tasks.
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

// place returns the task that deletes a resource, and creates that task if needed.
func (s *schedule) place(n *graph.Node, depth int) *task {
	if t := s.taskOf[n.Index]; t != nil {
		return t
	}
	wholes := make([]*graph.Node, 0, 2) // a fixed size needs no allocation
	var carrier *graph.Node
	for up, e := range n.WholesAndManagers() {
		if s.goes[up.Index] {
			carrier = cmp.Or(carrier, up)
			if e.Relation == graph.PartOf {
				wholes = append(wholes, up)
			}
		}
	}
	shared := len(wholes) > 1 && n.Fixed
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
		t.action, t.after = graph.Await, slices.Clone(wholes)
	}
	s.tasks, s.taskOf[n.Index] = append(s.tasks, t), t
	return t
}

// goesWithManaged reports whether the manager that deletes a parent also removes n, a part that blocks that parent.
// A manager removes all attachments, but only those of a zone's records that it created.
func goesWithManaged(n *graph.Node, whole *graph.Node) bool {
	return len(whole.Managers()) > 0 && (!whole.Info.Container || len(n.Managers()) > 0)
}

// promote breaks cycles by giving parts their own delete call, and reports whether it found any such part.
// For example, when two security groups refer to each other, their rules are revoked first.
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

// dropCycles drops a dependency from each cycle that promote could not break. The run then relies on retrying the refused delete.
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

// promotedFirst deletes promoted parts before their parent. Otherwise their calls would fail on a missing parent.
func (s *schedule) promotedFirst() []need {
	var needs []need
	for _, t := range s.tasks {
		if whole := t.Whole(); s.promoted[t.Node] && whole != nil && s.goes[whole.Index] {
			needs = append(needs, need{s.taskOf[whole.Index], t.Node})
		}
	}
	return needs
}

// usersFirst deletes a user and its parts before the resource that it uses.
func (s *schedule) usersFirst() []need {
	var needs []need
	for _, t := range slices.Clone(s.tasks) {
		if t.action != graph.Delete {
			continue
		}
		for n := range t.all() {
			for e := range n.AllIn() {
				// Nobody knows which of its references a generic resource needs for its own delete, so it goes before them all.
				uses := e.Relation == graph.Uses && !e.Loose && !e.Weak || e.A.Generic()
				if !uses || s.Stays(e.A) {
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

// controllersFirst deletes a cluster's nodes before its load balancers and the like, or a controller would create those again.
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

// manyNeeds is the most task-resource pairs that allAfter lists one by one.
const manyNeeds = 1000

// allAfter makes each task wait for every resource in first. Above manyNeeds, only one task waits for the resources and the other
// tasks wait for that one. This costs one call's delay, and keeps the plan's size linear.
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

// detachLate removes an attachment only after the other blockers of the resource that it blocks.
// If one of those cannot be deleted, the resource then survives with its attachments intact.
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
