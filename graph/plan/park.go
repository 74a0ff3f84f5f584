package plan

import (
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// UsualParking is the default parking period: long enough for a weekly job to be missed twice.
const UsualParking = "14d"

// LastDay reads a period such as 14d or 4w, or a date, and returns the last day of a parking or a keep.
func LastDay(period string, now time.Time) (time.Time, error) {
	period = strings.ToLower(strings.ReplaceAll(period, " ", ""))
	today := now.UTC().Truncate(text.Day)
	until, _ := time.Parse(time.DateOnly, period) // a period fails to parse here, and is tried next
	if span, ok := text.ParseSpan(period); ok && span%text.Day == 0 && span <= 3650*text.Day {
		until = today.Add(span)
	}
	if !until.After(today) {
		return until, graph.InputErrorf("%q is no period of whole days, nor a day to come; give one such as 14d, 4w or %s", period,
			today.AddDate(0, 1, 0).Format(time.DateOnly))
	}
	return until, nil
}

func (p *planner) parks() bool { return !p.req.Until.IsZero() }

// parkedWith returns the parent or manager whose step also parks n, or nil if n needs its own step. These need their own: a resource
// with no parent or manager in the plan, a part that can be switched off, and a member of a Kind.StopsMembers manager.
func (p *planner) parkedWith(n *graph.Node) *graph.Node {
	for up, e := range n.WholesAndManagers() {
		var along bool
		switch {
		case !p.goes[up.Index] || up.Info.Stack:
		case e.Relation == graph.Manages:
			along = !up.Info.StopsMembers || !n.Info.Parks || p.isLetGo(up)
		default:
			along = n.Fixed || !n.Info.Parks || n.Unstoppable != "" && up.Info.Parks
		}
		if along {
			return up
		}
	}
	return nil
}

// isLetGo reports whether the plan scales the resource's manager to zero, which terminates the resource.
func (p *planner) isLetGo(n *graph.Node) bool {
	return slices.ContainsFunc(n.Managers(), func(e *graph.Edge) bool {
		return p.goes[e.A.Index] && e.A.Info.Parks && !e.A.Info.StopsMembers
	})
}

// parkStep returns the resource whose step parks n: n itself, or a parent or manager.
func (p *planner) parkStep(n *graph.Node) *graph.Node {
	for hops := 0; p.parkedWith(n) != nil && hops < graph.MaxDepth; hops++ {
		n = p.parkedWith(n)
	}
	return n
}

// stops reports whether the park switches a resource off, rather than only tagging it.
func (p *planner) stops(n *graph.Node) bool { return p.parkStep(n).Info.Parks }

// orderPark writes a park's steps. A resource's manager and parts are switched off before it, since they could start it again.
func (p *planner) orderPark() {
	p.plan.Until = p.req.Until.Format(time.DateOnly)
	takes := map[*graph.Node][]Part{}
	var own []*graph.Node
	for _, n := range p.members {
		switch with := p.parkedWith(n); {
		case !p.goes[n.Index] || n.Going:
		case with != nil:
			takes[p.parkStep(n)] = append(takes[p.parkStep(n)], Part{Item: n.Item(), With: with.Key})
		case n.Info.Parks || n.Info.Taggable:
			own = append(own, n)
		default:
			p.plan.Unsupported = append(p.plan.Unsupported, n.Item())
		}
	}
	order := NewSequence()
	for _, n := range own {
		order.Add(Move{n, graph.Park})
	}
	for _, n := range own {
		for up, e := range n.WholesAndManagers() {
			switch {
			case e.Relation == graph.PartOf:
				order.Put(Move{n, graph.Park}, Move{up, graph.Park}, true)
			case !up.Info.Stack:
				order.Put(Move{up, graph.Park}, Move{n, graph.Park}, true)
			}
		}
	}
	order.Write(p.plan, func(m Move) Step { return p.stepToPark(m.Node, takes[m.Node]) })
	p.plan.noteLooks(own)
}

func (p *planner) stepToPark(n *graph.Node, takes []Part) Step {
	step := Step{Action: graph.Park, Item: n.Item(), Verb: "tag", Takes: takes}
	p.giveReason(&step, n)
	if !n.Info.Parks {
		return step
	}
	step.Verb = "switch off"
	if n.Running && !n.Info.BilledWhileOff {
		step.Monthly = n.Monthly
		p.plan.Monthly += n.Monthly
	}
	p.warnOfUse(n)
	if n.Info.BilledWhileOff {
		p.warnf("%s is billed until it is deleted, so switching it off saves nothing.", n.Title())
	}
	if n.Running && n.StopChanges != "" {
		p.warnf("%s: %s.", n.Title(), text.Clean(n.StopChanges))
	}
	if n.Info.Restarts {
		p.warnf("AWS starts %s again after seven days; whether it is due is then judged by its connections.", n.Title())
	}
	if !n.Info.Taggable {
		p.warnf("%s cannot be tagged, so it will never be due.", n.Title())
	}
	return step
}
