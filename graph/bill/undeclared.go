package bill

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// undeclared judges a line that no kind declares. Resources of no kind explain it only if it bills whole days for no more than there are.
func (j judge) undeclared(l *Line) {
	var types []string
	for _, n := range j.ofKind(graph.Unsupported) {
		if l.Reaches(n.Region) && j.mayCause(n, l) {
			l.Nodes, types = append(l.Nodes, n), append(types, n.Type)
		}
	}
	slices.Sort(types)
	types = slices.Compact(types)
	billed := l.Daily.Quantity / 24
	allDay := billed >= 1 && math.Abs(billed-math.Round(billed)) < 0.02 && len(types) == 1 && types[0] != ""
	why, pool := j.whyUnseen(l, l.Types), [2]string{l.Region, text.And(types)}
	l.State, l.Unexplained = Unexplained, l.USD
	switch listed := fmt.Sprintf("billed for %.0f around the clock, and Cloud Control lists %d (%s)", billed, len(l.Nodes), text.And(types)); {
	case allDay && why == "" && j.spent[pool]+int(math.Round(billed)) <= len(l.Nodes):
		l.State, l.Unexplained, l.Reason = Explained, 0, listed
		j.spent[pool] += int(math.Round(billed))
	case allDay && j.spent[pool] > 0:
		l.Reason = listed + ", but another line is for those too"
	case allDay:
		l.Reason = text.Clauses(listed, why)
	case len(l.Nodes) > 0:
		l.Reason = text.Clauses("no kind declares this usage type; "+text.Count(len(l.Nodes), "resource")+" of its service may cause it", why)
	default:
		l.Reason = "no kind declares this usage type; " + cmp.Or(why, j.whereToLook(l))
	}
}

// mayCause reports whether a resource of no kind is of one of a line's types. A tagged one whose type is not known counts by its
// service, if that has no kinds.
func (j judge) mayCause(n *graph.Node, l *Line) bool {
	if n.Type != "" {
		return slices.Contains(l.Types, n.Type)
	}
	arn, _ := names.ParseARN(n.ARN)
	hasKinds := slices.ContainsFunc(j.Inventory.Kinds, func(k graph.Kind) bool { return k.Service == arn.Service })
	return !hasKinds && slices.Contains(l.Prefixes, arn.Service)
}

func (j judge) whereToLook(l *Line) string {
	switch {
	case len(l.Types) == 0:
		return "it may be a subscription or a setting: look in the console of " + l.Service
	case !j.account.BillFollowed:
		return "unsnarl bill, or $ in the explorer, asks Cloud Control about it"
	}
	return "Cloud Control lists nothing that could cause it, so it may be a subscription or a setting: look in the console of " + l.Service
}
