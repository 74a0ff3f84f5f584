package graph

import (
	"maps"
	"slices"
	"strings"
	"time"

	"unsnarl/graph/text"
)

// These mark a parked resource. Each value is a day, as YYYY-MM-DD.
const (
	ParkTag     = "unsnarl:delete-after" // the last day of the parking
	ParkedOnTag = "unsnarl:parked-on"
)

var ParkTags = []string{ParkTag, ParkedOnTag}

// SplitParkTags separates a resource's own tags from those that a park added.
func SplitParkTags(tags map[string]string) (own, parking map[string]string) {
	own, parking = maps.Clone(tags), map[string]string{}
	for _, key := range ParkTags {
		if value, has := own[key]; has {
			parking[key] = value
			delete(own, key)
		}
	}
	return own, parking
}

// dayIn parses a tag as a date. It returns the zero time if the tag is missing or malformed.
func dayIn(r *Resource, tag string) time.Time {
	value, tagged := r.Tags[tag]
	if !tagged {
		return time.Time{}
	}
	day, _ := time.Parse(time.DateOnly, strings.TrimSpace(value))
	return day
}

// ParkedUntil returns the parking's last day, or zero if not parked. A final snapshot is never parked, even if AWS copied the tags to it.
func (r *Resource) ParkedUntil() time.Time {
	until := dayIn(r, ParkTag)
	if until.IsZero() || r.FinalSnapshot() {
		return time.Time{}
	}
	return until
}

// QuietFrom returns the time from which a parked resource must show no use: the end of its parked-on day, or else a week ago.
func (r *Resource) QuietFrom(now time.Time) time.Time {
	day := dayIn(r, ParkedOnTag)
	if day.IsZero() || day.After(now) {
		return now.AddDate(0, 0, -7).Truncate(time.Hour)
	}
	return day.AddDate(0, 0, 1)
}

// Parked reports whether the resource has a delete-after date. It was switched off, or only tagged, to see whether anyone notices.
func (n *Node) Parked() bool { return !n.DeleteAfter.IsZero() }

func (n *Node) PastItsDate() bool {
	return n.Parked() && !n.Graph.Inventory.Taken.Before(n.DeleteAfter.AddDate(0, 0, 1))
}

// whileParked returns the evidence since the resource was parked, and whether it has been read.
func (n *Node) whileParked() (WhileParked, bool) {
	if n.Activity == nil || n.Activity.WhileParked == nil {
		return WhileParked{}, false
	}
	return *n.Activity.WhileParked, true
}

// Woke says how a parked resource has been in use since the day it was parked, or returns "".
func (n *Node) Woke() string {
	evidence, _ := n.whileParked()
	switch {
	case !n.Parked():
		return ""
	case n.Running && !n.Info.Restarts:
		return "it is running"
	case evidence.Used != "":
		return "it has been used since it was parked: " + text.Clean(evidence.Used)
	case n.Activity != nil && n.Activity.LastUsed.After(n.QuietFrom(n.Graph.Inventory.Taken)):
		return "it has been used since it was parked: " + text.Clean(n.Activity.Evidence)
	case n.Starts != "" && n.Info.Parks:
		return text.Clean(n.Starts)
	}
	return ""
}

// wokeSinceReview is Woke for the last look before a write. If that look reread the metrics, they must still prove the resource unused.
func (n *Node) wokeSinceReview() string {
	if _, read := n.whileParked(); read {
		return n.whyNotQuiet()
	}
	return n.Woke()
}

// whyNotQuiet says why a parked resource is not proven unused: it shows use, or its metrics are missing. Otherwise it returns "".
func (n *Node) whyNotQuiet() string {
	evidence, read := n.whileParked()
	// AWS reports no metrics for a resource that is off, or for the volume of an instance that is off.
	fromParked := func(e *Edge) bool { return e.A.Parked() && e.A.Info.Parks && !e.A.Running }
	off := n.Info.Parks && !n.Running || slices.ContainsFunc(n.In, fromParked)
	switch {
	case n.Woke() != "" || !n.Info.showsUse():
		return n.Woke()
	case !read:
		return "its metrics were not read"
	case evidence.Unread != "":
		return text.Clean(evidence.Unread)
	case evidence.Silent != "" && !off && !n.Fixed:
		return "nothing shows that it went unused: " + text.Clean(evidence.Silent)
	}
	return ""
}

// NotDue says why a parked resource is not due although its date has passed, or returns "".
func (n *Node) NotDue() string { return n.Graph.notDue[n] }

// markDue marks the parked resources that are past their date, unused since they were parked, and needed by nothing that is awake.
func (g *Graph) markDue(parked []*Node) {
	g.notDue = map[*Node]string{}
	needers := map[*Node]*Node{}
	for _, n := range parked {
		if !n.PastItsDate() {
			continue
		}
		why := n.whyNotQuietWithin()
		needer := n.awakeNeeder(needers)
		if why == "" && needer != nil {
			why = needer.Title() + " needs it, and is not due"
		}
		n.Due, g.notDue[n] = why == "", why
	}
	// A parked part or member is not due until its parked parent or manager is. A stack does not delay its members.
	g.spread(func(n *Node) bool { return n.Parked() && !n.Due && !n.Info.Stack }, func(outer, inner *Node, _ *Edge) bool {
		if !inner.Due {
			return false
		}
		inner.Due, g.notDue[inner] = false, "it belongs to "+outer.Title()+", which is not due"
		return true
	})
}

// whyNotQuietWithin applies whyNotQuiet to a resource, and to the parts and members that would be deleted with it.
func (n *Node) whyNotQuietWithin() string {
	why := n.whyNotQuiet()
	for _, inner := range n.WithContents()[1:] {
		switch {
		case why != "":
			return why
		case inner.Going:
		case inner.Parked() && inner.whyNotQuiet() != "":
			why = inner.Title() + " would go with it, and " + inner.whyNotQuiet()
		case !inner.Parked() && inner.Info.Parks && inner.Running && !inner.Info.Restarts:
			why = inner.Title() + " would go with it, and is running"
		}
	}
	return why
}

// awakeNeeder returns a direct or indirect blocker or user that is running, has traffic, or is parked and not yet due.
func (n *Node) awakeNeeder(known map[*Node]*Node) *Node {
	needer, seen := known[n]
	if seen {
		return needer
	}
	known[n] = nil // this ends a loop of links
	for _, e := range slices.Concat(n.Blockers(), n.Users()) {
		user := e.Actor()
		switch {
		case user.Info.Severable || user.Inside(n):
			continue
		case user.Parked() && (!user.PastItsDate() || user.whyNotQuiet() != ""), !user.Parked() && (user.Running || user.Active()):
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
