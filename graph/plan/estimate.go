package plan

import (
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

const (
	// Without rate limits, a run's first look and its receipt take these round trips, and each step a last look, a write and a poll.
	lookTime = 8 * graph.RoundTrip
	stepTime = 3 * graph.RoundTrip
)

// writers stands for the limit that a run sets itself.
var writers = graph.Load{Limit: "writers", Rate: graph.MostWriters / stepTime.Seconds(), Burst: graph.MostWriters}

// estimate follows a run through AWS's rate limits and Resource.Queue, from its confirmation.
type estimate struct {
	begins time.Duration // when the first look ends
	// The looks go ahead of the writes, and both spend some of the same limits.
	looks, writes, both graph.Meter
	busy                map[string]time.Duration // when each queue is free again
}

func (s *schedule) newEstimate() *estimate {
	e := &estimate{looks: graph.Meter{}, writes: graph.Meter{}, both: graph.Meter{}, busy: map[string]time.Duration{}}
	kinds := map[*graph.Kind]bool{}
	var all []*graph.Node
	for _, t := range s.tasks {
		for n := range t.all() {
			kinds[n.Info], all = true, append(all, n)
		}
	}
	e.begins = lookTime + max(s.plan.noteLooks(all), s.bystandersTime(kinds))
	return e
}

// noteLooks sets Looks, if checking the plan's resources takes too long for one look. It returns how long the first look reads them.
func (p *Plan) noteLooks(all []*graph.Node) time.Duration {
	var longest time.Duration
	spent := graph.Meter{}
	for _, n := range all {
		for _, l := range n.RunLoads() {
			longest = max(longest, spent.Spend(n.Region, l, l.Look, 0))
		}
	}
	if longest <= graph.FirstPortion {
		return longest
	}
	counts := map[string]float64{}
	p.Looks = map[string][]graph.Load{}
	for _, n := range all {
		counts[n.Kind]++
		for _, l := range n.RunLoads() {
			sums := p.Looks[n.Kind]
			if i := slices.IndexFunc(sums, func(sum graph.Load) bool { return sum.Limit == l.Limit }); i >= 0 {
				sums[i].Look += l.Look
			} else if l.Look > 0 {
				p.Looks[n.Kind] = append(sums, graph.Load{Limit: l.Limit, Rate: l.Rate, Burst: l.Burst, Look: l.Look})
			}
		}
	}
	for kind, sums := range p.Looks {
		for i := range sums {
			sums[i].Look /= counts[kind]
		}
	}
	return graph.FirstPortion
}

// bystandersTime is how long the first look takes to read the crowds that could hold a resource of some kinds.
func (s *schedule) bystandersTime(kinds map[*graph.Kind]bool) time.Duration {
	narrow := slices.ContainsFunc(s.Inventory.Listed, func(l graph.Listing) bool { return len(l.Around) > 0 })
	if narrow && s.req.Unattended {
		return 0 // it reuses what the review has read
	}
	type place struct {
		*graph.Kind
		region string
	}
	counts := map[place]float64{}
	for _, n := range s.Nodes {
		if n.Info.Beside != nil && !s.goes[n.Index] && n.Account == s.plan.Account {
			counts[place{n.Info, n.Region}]++
		}
	}
	var longest time.Duration
	for crowd, count := range counts {
		for kind := range kinds {
			for _, l := range crowd.Beside[kind.Name] {
				if l.Most == 0 || count <= float64(l.Most) {
					longest = max(longest, l.Takes(count*l.Look-l.Burst))
				}
			}
		}
	}
	return longest
}

// admit returns the earliest start that the limits allow a task, and counts the task against them.
func (e *estimate) admit(t *task, wait time.Duration) time.Duration {
	ready := max(t.start, e.begins, e.busy[t.Queue])
	start := ready
	for n := range t.all() {
		for _, l := range n.RunLoads() {
			if n != t.Node {
				l.Write = 0 // a part has no call of its own
			}
			start = max(start, e.looks.Spend(n.Region, l, l.Look, 0), e.both.Spend(n.Region, l, l.Look+l.Write, 0),
				e.writes.Spend(n.Region, l, l.Write, ready))
		}
	}
	if t.Info.Batch <= 1 && len(t.Info.Loads) > 0 {
		start = max(start, e.writes.Spend("", writers, 1, ready))
	}
	if t.Queue != "" {
		e.busy[t.Queue] = start + wait + stepTime
	}
	return start
}

// Expected is how long the run typically takes, from its confirmation to its receipt.
func (p *Plan) Expected() time.Duration { return time.Duration(p.Seconds * float64(time.Second)) }

// Takes words the expected time: "about 5 min".
func (p *Plan) Takes() string {
	switch {
	case !p.MayTakeLonger:
		return text.About(p.Expected())
	case p.Expected() < text.Moment:
		return "for as long as its uncounted objects take"
	}
	return text.About(p.Expected()) + " or more, since not all objects are counted"
}
