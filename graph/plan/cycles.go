package plan

// vertex is a task's place in Tarjan's search for strongly connected components.
type vertex struct {
	number, low int
	stacked     bool
	component   int
	maybe       []*task // edges that prefer may add
	visit       int
}

// with reports whether two tasks lie on a cycle together.
func (v vertex) with(other vertex) bool { return v.component == other.component }

// findCycles finds the strongly connected components of the tasks, as if needs were added. It returns the tasks, prerequisites first.
func (s *schedule) findCycles(needs []need) []*task {
	for _, t := range s.tasks {
		t.dag = vertex{}
	}
	for _, n := range needs {
		n.task.dag.maybe = append(n.task.dag.maybe, s.taskOf[n.on.Index])
	}
	var stack []*task
	sorted := make([]*task, 0, len(s.tasks))
	count := 0
	var search func(t *task)
	search = func(t *task) {
		count++
		t.dag.number, t.dag.low, t.dag.stacked = count, count, true
		stack = append(stack, t)
		follow := func(next *task) {
			if next.dag.number == 0 {
				search(next)
				t.dag.low = min(t.dag.low, next.dag.low)
			} else if next.dag.stacked {
				t.dag.low = min(t.dag.low, next.dag.number)
			}
		}
		for _, n := range t.after {
			follow(s.taskOf[n.Index])
		}
		for _, next := range t.dag.maybe {
			follow(next)
		}
		for t.dag.low == t.dag.number && t.dag.stacked {
			top := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			top.dag.stacked, top.dag.component = false, t.dag.number
			sorted = append(sorted, top)
		}
	}
	for _, t := range s.tasks {
		if t.dag.number == 0 {
			search(t)
		}
	}
	return sorted
}

func (s *schedule) sorted() []*task { return s.findCycles(nil) }

// prefer adds each need to the order unless that would make a cycle. Only a need within one component can, so only those are searched.
func (s *schedule) prefer(needs []need) {
	if len(needs) == 0 {
		return
	}
	s.findCycles(needs)
	for i, n := range needs {
		if first := s.taskOf[n.on.Index]; !first.dag.with(n.task.dag) || !s.waitsFor(first, n.task, i+1) {
			n.task.after = append(n.task.after, n.on)
		}
	}
}

func (s *schedule) waitsFor(t, target *task, visit int) bool {
	if t == target {
		return true
	}
	if t.dag.visit == visit || !t.dag.with(target.dag) {
		return false
	}
	t.dag.visit = visit
	for _, n := range t.after {
		if s.waitsFor(s.taskOf[n.Index], target, visit) {
			return true
		}
	}
	return false
}
