package graph

import (
	"fmt"
	"slices"
)

// job is what the runner needs for a step that deletes nothing. It is never stored, so no plan from a file can restore or park.
type job struct {
	*past  // nil in a park
	node   *Node
	needs  []int // the steps that must have succeeded
	likes  []int // the steps that only go first
	builds bool  // its whole is restored by this plan, and so holds nothing of anyone else's
	closes bool  // it is restored out of service
	// fixed are the parts that come back with it, and that other steps name.
	fixed []*Resource
	// changes are the resources that were never deleted, and that the step adds to. A keep of one holds it back.
	changes []*Node
	// without names what it uses that does not come back, in case AWS refuses it for that.
	without string
}

// Purpose says what a plan is for: Delete, Park, or Restore for an undo.
func (p *Plan) Purpose() Action {
	switch {
	case p.Undoes != "":
		return Restore
	case p.Until != "":
		return Park
	}
	return Delete
}

// ChangePhrase is Graph.Phrase for an undo or a park, which needs no graph. What is at work is never switched off on a y alone.
func (p *Plan) ChangePhrase() string {
	switch size := p.Size(); {
	case p.Purpose() == Restore && size > 1:
		return fmt.Sprintf("undo %d", size)
	case p.Purpose() == Park && (size > 1 || len(p.jobs) == 1 && p.jobs[0].node.Running):
		return fmt.Sprintf("park %d", size)
	}
	return ""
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
func (s *sequence) write(plan *Plan, stepOf func(move) (Step, job)) {
	at := map[move]int{}
	var place func(m move)
	place = func(m move) {
		if _, placed := at[m]; placed {
			return
		}
		step, own := stepOf(m)
		for _, first := range s.after[m] {
			place(first)
			if s.hard[[2]move{first, m}] {
				own.needs = append(own.needs, at[first])
			} else {
				own.likes = append(own.likes, at[first])
			}
		}
		at[m] = len(plan.Steps)
		plan.Steps, plan.jobs = append(plan.Steps, step), append(plan.jobs, own)
	}
	for _, m := range s.moves {
		place(m)
	}
}
