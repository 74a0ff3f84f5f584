package report

import (
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Unread says what a scan could not read besides its gaps: a line for the unread resources, and one for the blind spots.
func Unread(g *graph.Graph) []string {
	var lines []string
	if unread := g.NodesThat(func(n *graph.Node) bool { return n.WhyUnread() != "" }); len(unread) > 0 {
		lines = append(lines, fmt.Sprintf("Not fully read: %s (%s).", graph.Titles(unread), text.Clean(unread[0].WhyUnread())))
	}
	if blind := g.BlindSpots(); len(blind) > 0 {
		lines = append(lines, "Blind spot: "+graph.BlindLine(blind)+".")
	}
	return lines
}

// LookedAt lists where the users of an orphan were looked for, and is empty for any other resource. Nothing else was looked at.
func LookedAt(n *graph.Node) []string {
	if n.Orphan == "" {
		return nil
	}
	inv := n.Graph.Inventory
	where := strings.Join(inv.Account(n.Account).Regions, ", ")
	if inv.Account(n.Account).AllRegions {
		where = "every region"
	}
	if n.Vetted == nil {
		return []string{text.Clean("the links of what was scanned in " + where)}
	}
	scanned := "the descriptions and tags of all that was scanned in " + where
	if gaps := slices.DeleteFunc(slices.Clone(inv.Gaps), func(gap graph.Gap) bool { return gap.Account != n.Account }); len(gaps) > 0 {
		scanned += " (but for " + text.Count(len(gaps), "gap") + ")"
	}
	sources := append([]string{scanned}, n.Vetted.Asked...)
	if n.Info.Measured && n.Activity != nil && n.Activity.Metric != "" {
		sources = append(sources, "its metrics")
	}
	for i, source := range sources {
		sources[i] = text.Clean(source)
	}
	return sources
}
