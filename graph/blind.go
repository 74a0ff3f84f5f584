package graph

import (
	"cmp"
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// metricsSource is the Kind of the blind spot that unread metrics leave.
const metricsSource = "metrics"

// ownBlindSpots returns the evidence about the resource itself that could not be read.
func (n *Node) ownBlindSpots() []*Gap {
	var spots []*Gap
	if n.Activity != nil && n.Activity.Unread {
		spots = append(spots, &Gap{Account: n.Account, Region: n.Region, Kind: metricsSource, Detail: true,
			Error: strings.TrimPrefix(n.Activity.Evidence, MetricsUnread)})
	}
	if n.Vetted != nil {
		for i := range n.Vetted.Blind {
			spots = append(spots, &n.Vetted.Blind[i])
		}
	}
	return spots
}

// BlindSpots lists the evidence that could not be read. Unlike a gap, a blind spot holds no delete back, and changes no exit code.
func (g *Graph) BlindSpots() []Gap {
	spots := slices.Clone(g.Inventory.Blind)
	for _, spot := range g.coverage.blindDetails {
		spots = append(spots, *spot)
	}
	for _, n := range g.Nodes {
		spots = AddBlindSpots(spots, n.ownBlindSpots())
	}
	return spots
}

// GapsAbout returns the inventory's gaps, for a question about some kinds. To whoever asks for a rare kind, its blind spot is a gap too.
func (g *Graph) GapsAbout(kinds ...string) []Gap {
	gaps := slices.Clip(g.Inventory.Gaps)
	for _, spot := range g.Inventory.Blind {
		if slices.Contains(kinds, spot.Kind) {
			gaps = append(gaps, spot)
		}
	}
	return gaps
}

// AddBlindSpots adds to a list the blind spots that it lacks.
func AddBlindSpots(list []Gap, more []*Gap) []Gap {
	for _, spot := range more {
		if !slices.ContainsFunc(list, func(known Gap) bool { return known.place() == spot.place() }) {
			list = append(list, *spot)
		}
	}
	return list
}

// BlindLine describes blind spots in one line, with the remedies. It returns "" if there are none.
func BlindLine(blind []Gap) string {
	if len(blind) == 0 {
		return ""
	}
	var sources, remedies []string
	for _, spot := range blind {
		sources, remedies = append(sources, spot.Kind), append(remedies, spot.remedy())
	}
	slices.Sort(sources)
	slices.Sort(remedies)
	remedies = slices.Compact(remedies)
	const most = 3
	return text.Clean(text.List(slices.Compact(sources)) + " could not be read, so a user could be missed; " +
		strings.Join(remedies[:min(len(remedies), most)], "; "))
}

func (g Gap) remedy() string {
	switch {
	case g.DeniedBy != "":
		return g.DeniedBy + " denies " + g.Action
	case g.Denied:
		return cmp.Or(g.Remedy, "unsnarl policy") + " prints the permissions that are needed"
	}
	return g.Error
}
