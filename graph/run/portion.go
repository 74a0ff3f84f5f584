package run

import (
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// Under AWS's rate limits a look at a large plan takes as long as its deletes. So the plan is cut into portions, and each is checked
// while the one before it is deleted. A step is never checked before the steps that wait for it, so nothing is removed for the
// sake of a resource that has changed.

// cutter divides a plan's steps into portions.
type cutter struct {
	steps   []plan.Step
	loads   map[string][]graph.Load
	waiters [][]int // for each step, the steps that wait for it
	taken   []bool
	left    []int // the steps that are not taken, in order
}

func newCutter(p *plan.Plan) *cutter {
	c := &cutter{steps: p.Steps, loads: p.Looks, waiters: make([][]int, len(p.Steps)), taken: make([]bool, len(p.Steps))}
	stepOf := map[graph.Key]int{}
	for i, s := range p.Steps {
		if s.Action == graph.Lift {
			continue // it is checked with the step that deletes its resource
		}
		c.left = append(c.left, i)
		for _, key := range s.After {
			c.waiters[stepOf[key]] = append(c.waiters[stepOf[key]], i)
		}
		for _, item := range plan.ItemsOf(p.Steps[i : i+1]) {
			stepOf[item.Key] = i
		}
	}
	for i, turn := range p.Turns {
		for _, first := range slices.Concat(turn.Needs, turn.Prefers) {
			c.waiters[first] = append(c.waiters[first], i)
		}
	}
	return c
}

// eachLoad visits what a look at a step costs.
func (c *cutter) eachLoad(i int, visit func(region string, l graph.Load)) {
	for _, item := range plan.ItemsOf(c.steps[i : i+1]) {
		for _, l := range c.loads[item.Kind] {
			if l.Look > 0 && l.Rate > 0 && l.Burst >= 0 { // a plan file may have been edited
				visit(item.Region, l)
			}
		}
	}
}

// total is how long AWS's rate limits make the looks at all the remaining steps take.
func (c *cutter) total() (longest time.Duration) {
	spent := graph.Meter{}
	for _, i := range c.left {
		c.eachLoad(i, func(region string, l graph.Load) { longest = max(longest, spent.Spend(region, l, l.Look, 0)) })
	}
	return longest
}

// next takes as many steps as can be read within a time. Each step comes after those that wait for it.
func (c *cutter) next(within time.Duration) (portion []int) {
	spent, passed := graph.Meter{}, map[int]bool{}
	var take func(i int) bool
	take = func(i int) bool {
		if c.taken[i] || passed[i] {
			return c.taken[i]
		}
		room := true
		c.eachLoad(i, func(region string, l graph.Load) { room = room && spent.Wait(region, l) < within })
		if !room || slices.ContainsFunc(c.waiters[i], func(waiter int) bool { return !take(waiter) }) {
			passed[i] = true
			return false
		}
		c.eachLoad(i, func(region string, l graph.Load) { spent.Spend(region, l, l.Look, 0) })
		c.taken[i], portion = true, append(portion, i)
		return true
	}
	c.left = slices.DeleteFunc(c.left, take)
	return portion
}
