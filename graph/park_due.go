package graph

import (
	"slices"
	"strings"
	"time"

	"unsnarl/graph/text"
)

// ParkTag marks a parked resource. Its value is the last day of the parking, as YYYY-MM-DD.
const ParkTag = "unsnarl:delete-after"

// Parked reports whether the resource was switched off, or marked, to see who notices.
func (n *Node) Parked() bool { return !n.DeleteAfter.IsZero() }

// parkedUntil returns the zero time for a tag that is no date, so such a resource is never due.
func parkedUntil(r *Resource) time.Time {
	value, tagged := r.Tags[ParkTag]
	if !tagged {
		return time.Time{}
	}
	day, _ := time.Parse(time.DateOnly, strings.TrimSpace(value))
	return day
}

func (n *Node) pastItsDate() bool {
	return n.Parked() && !n.graph.Inventory.Taken.Before(n.DeleteAfter.AddDate(0, 0, 1))
}

// woke says how a parked resource is in use again, or returns "". Traffic from before it was switched off does not count.
func (n *Node) woke() string {
	switch {
	case n.Active() && (n.Running || !n.Info.Parks || n.Activity.TurnedAway):
		return "it has had traffic: " + text.Clean(n.Activity.Evidence)
	case n.Running && !n.Info.Traits.Restarts:
		return "it is running"
	case n.Running && !n.quiet():
		return "it is running, and is not known to be idle"
	case n.Starts != "" && n.Info.Parks:
		return text.Clean(n.Starts)
	}
	return ""
}

// Woke says how a parked resource is in use again, or returns "".
func (n *Node) Woke() string {
	if !n.Parked() {
		return ""
	}
	return n.woke()
}

// NotDue says why a parked resource is not due although its date has passed, or returns "".
func (n *Node) NotDue() string { return n.graph.notDue[n] }

// markDue finds what is past its date, still off and quiet, and needed by nothing that is awake.
func (g *Graph) markDue(parked []*Node) {
	g.notDue = map[*Node]string{}
	needers := map[*Node]*Node{}
	for _, n := range parked {
		if !n.pastItsDate() {
			continue
		}
		why := n.notQuiet()
		needer := n.awakeNeeder(needers)
		if why == "" && needer != nil {
			why = needer.Title() + " needs it, and is not due"
		}
		n.Due, g.notDue[n] = why == "", why
	}
}

// notQuiet is woke, and also asks for the metrics of what has no switch: they are all that its parking has tested.
func (n *Node) notQuiet() string {
	switch {
	case n.woke() != "" || n.Info.Parks || !n.Info.Measured:
		return n.woke()
	case n.Activity == nil:
		return "it has no switch, and its metrics were not read"
	case n.Activity.Unread:
		return "it has no switch, and " + text.Clean(n.Activity.Evidence)
	}
	return ""
}

// awakeNeeder returns something that holds or uses the resource, through any others, and is at work or is parked and not yet due.
func (n *Node) awakeNeeder(known map[*Node]*Node) *Node {
	needer, seen := known[n]
	if seen {
		return needer
	}
	known[n] = nil // this ends a loop of links
	for _, e := range slices.Concat(n.Blockers(), n.Users()) {
		user := e.Actor()
		switch {
		case user.Info.Severable || user.inside(n):
			continue
		case user.Parked() && (!user.pastItsDate() || user.notQuiet() != ""), !user.Parked() && (user.Running || user.Active()):
			known[n] = user
		default:
			known[n] = user.awakeNeeder(known)
		}
		if known[n] != nil {
			break
		}
	}
	return known[n]
}
