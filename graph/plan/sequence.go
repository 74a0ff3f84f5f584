package plan

import (
	"slices"

	"unsnarl/graph"
)

// Turn says when a step of a park or an undo may start. It refers to other steps by their index.
type Turn struct {
	Node    *graph.Node
	Needs   []int // the steps that must have succeeded
	Prefers []int // the steps that must have ended, even in failure
}

// Move is one step of an undo or a park, before the steps are ordered.
type Move struct {
	*graph.Node
	Action graph.Action
}

// Sequence works out the order of moves. It never contains a cycle.
type Sequence struct {
	moves []Move
	After map[Move][]Move
	hard  map[[2]Move]bool // the pairs whose first move must succeed, not just end
}

func NewSequence() *Sequence { return &Sequence{After: map[Move][]Move{}, hard: map[[2]Move]bool{}} }

func (s *Sequence) Add(m Move) { s.moves, s.After[m] = append(s.moves, m), nil }

func (s *Sequence) has(m Move) bool {
	_, has := s.After[m]
	return has
}

// Put orders first before then, unless either was never added or that would make a cycle. If hard, first must also succeed.
func (s *Sequence) Put(first, then Move, hard bool) {
	if !s.has(first) || !s.has(then) {
		return
	}
	if !slices.Contains(s.After[then], first) {
		if s.reaches(first, then, map[Move]bool{}) {
			return
		}
		s.After[then] = append(s.After[then], first)
	}
	if hard {
		s.hard[[2]Move{first, then}] = true
	}
}

func (s *Sequence) reaches(from, to Move, seen map[Move]bool) bool {
	if from == to {
		return true
	}
	if seen[from] {
		return false
	}
	seen[from] = true
	return slices.ContainsFunc(s.After[from], func(next Move) bool { return s.reaches(next, to, seen) })
}

// Write appends a step and a turn to the plan for each move, prerequisites first.
func (s *Sequence) Write(plan *Plan, stepOf func(Move) Step) {
	at := map[Move]int{}
	var place func(m Move)
	place = func(m Move) {
		if _, placed := at[m]; placed {
			return
		}
		step, turn := stepOf(m), Turn{Node: m.Node}
		for _, first := range s.After[m] {
			place(first)
			if s.hard[[2]Move{first, m}] {
				turn.Needs = append(turn.Needs, at[first])
			} else {
				turn.Prefers = append(turn.Prefers, at[first])
			}
		}
		at[m] = len(plan.Steps)
		plan.Steps, plan.Turns = append(plan.Steps, step), append(plan.Turns, turn)
	}
	for _, m := range s.moves {
		place(m)
	}
}
