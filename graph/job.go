package graph

import "slices"

// Turn says when a step of a park or an undo may start. It refers to other steps by their index.
type Turn struct {
	Node    *Node
	Needs   []int // the steps that must have succeeded
	Prefers []int // the steps that must only have ended
}

// move is one step of an undo or a park, before it has its place.
type move struct {
	*Node
	action Action
}

// sequence is the order of some moves as it is worked out. It never holds a loop.
type sequence struct {
	moves []move
	after map[move][]move
	hard  map[[2]move]bool // the first must have succeeded
}

func newSequence() *sequence { return &sequence{after: map[move][]move{}, hard: map[[2]move]bool{}} }

func (s *sequence) add(m move) { s.moves, s.after[m] = append(s.moves, m), nil }

func (s *sequence) has(m move) bool {
	_, has := s.after[m]
	return has
}

// put makes first go before then, unless either is no move or the opposite is settled already.
func (s *sequence) put(first, then move, hard bool) {
	if !s.has(first) || !s.has(then) {
		return
	}
	if !slices.Contains(s.after[then], first) {
		if s.reaches(first, then, map[move]bool{}) {
			return
		}
		s.after[then] = append(s.after[then], first)
	}
	if hard {
		s.hard[[2]move{first, then}] = true
	}
}

func (s *sequence) reaches(from, to move, seen map[move]bool) bool {
	if from == to {
		return true
	}
	if seen[from] {
		return false
	}
	seen[from] = true
	return slices.ContainsFunc(s.after[from], func(next move) bool { return s.reaches(next, to, seen) })
}

// write gives a plan a step for each move, after those that go before it.
func (s *sequence) write(plan *Plan, stepOf func(move) Step) {
	at := map[move]int{}
	var place func(m move)
	place = func(m move) {
		if _, placed := at[m]; placed {
			return
		}
		step, turn := stepOf(m), Turn{Node: m.Node}
		for _, first := range s.after[m] {
			place(first)
			if s.hard[[2]move{first, m}] {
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
