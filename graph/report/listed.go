package report

import (
	"fmt"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/idlist"
	"unsnarl/graph/text"
)

// Absent lists the rows of a list that were not found: those that have gone, and those that could not be looked for.
func Absent(m idlist.Matches) (gone, unseen Section) {
	g := m.Graph
	if g == nil {
		return gone, unseen
	}
	line := func(r *idlist.Row) Line { return Line{Text: fmt.Sprintf("%s (line %d)", r.Ref(), r.Line)} }
	gone = sectionOf("Gone already, or never in "+g.Scope()+": "+text.Count(len(m.Gone), "row"), Quiet, m.Gone, line)
	unplaced := func(r *idlist.Row) bool { return r.Region == "" }
	everywhere := !slices.ContainsFunc(g.Inventory.Accounts, func(a graph.Account) bool { return !a.AllRegions })
	if !everywhere && slices.ContainsFunc(m.Gone, unplaced) {
		gone.Aside = "a row that gives no region may be in another"
	}
	unseen = sectionOf("Not found, but may still exist: "+text.Count(len(m.Unseen), "row"), Uncertain, m.Unseen, func(u idlist.Unseen) Line {
		return Line{Text: line(u.Row).Text + ": " + u.Gap.String()}
	})
	return gone, unseen
}
