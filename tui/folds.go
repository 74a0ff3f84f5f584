package tui

import (
	"cmp"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

const (
	smallFamily = 3 // this many of one family fold into one row
	longRun     = 8 // and so do this many other rows that are alike
)

// gather folds rows into the group.
func (g *group) gather(rows []branch) {
	g.folded, g.tops = true, slices.Clone(rows)
	for i := range rows {
		rows[i].within = g
	}
}

// foldOf folds some rows into one, whose price is the sum of theirs.
func foldOf(noun, name string, rows []branch, price []report.Price) *group {
	var members query.Selected
	var sum report.Price
	for _, b := range rows {
		members.Sure, sum = append(members.Sure, b.Node), sum.Plus(price[b.index])
	}
	g := heap(noun, name, members)
	g.price = sum
	g.gather(rows)
	return g
}

// foldFamilies folds the rows of each family into one, the newest first: a volume's snapshots, a task definition's revisions.
// By cost, the fold takes the place of its total. Otherwise it takes that of its first row.
func (c *catalog) foldFamilies(rows []branch, price []report.Price) []branch {
	if len(rows) < smallFamily || !slices.ContainsFunc(rows, func(b branch) bool { return b.Family != nil }) {
		return rows
	}
	families := map[graph.Key][]branch{}
	for _, b := range rows {
		if key, known := b.FamilyKey(); known {
			families[key] = append(families[key], b)
		}
	}
	type line struct {
		rows    []branch
		monthly float64
	}
	var lines []line
	for i, b := range rows {
		key, _ := b.FamilyKey()
		switch family := families[key]; {
		case len(family) < smallFamily:
			lines = append(lines, line{rows[i : i+1], price[b.index].Monthly})
		case family[0].within == nil:
			lines = append(lines, line{family, foldFamily(key, family, price).price.Monthly})
		}
	}
	if c.order == graph.ByCost {
		slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.monthly, a.monthly) })
	}
	folded := make([]branch, 0, len(rows))
	for _, l := range lines {
		folded = append(folded, l.rows...)
	}
	return folded
}

func foldFamily(key graph.Key, rows []branch, price []report.Price) *group {
	slices.SortStableFunc(rows, func(a, b branch) int { return graph.NewestFirst(a.Node, b.Node) })
	first := rows[0]
	g := foldOf(text.Plural(first.Info.Noun), first.FamilyLabel(), rows, price)
	g.id, g.family = identOf(key), true
	g.subject = text.Count(len(rows), first.Info.Noun) + " " + first.FamilyLabel()
	g.about = "One family, the newest first. N spares the newest few, and reviews the deletion of the rest."
	g.skipNew = !slices.ContainsFunc(rows, func(b branch) bool { return b.Orphan == "" })
	return g
}

// foldRuns folds each long run of rows whose names differ only by a number.
func (c *catalog) foldRuns(rows []branch, price []report.Price) {
	if len(rows) < longRun {
		return
	}
	type likeness struct {
		kind, stem, word string
		folded           bool
	}
	of := func(b branch) likeness {
		return likeness{b.Kind + b.Type, strings.TrimRight(b.Name, "0123456789"), c.facts[b.index].standing.Word, b.within != nil}
	}
	seen := map[likeness]int{}
	for start, end := 0, 1; start < len(rows); start, end = end, end+1 {
		like := of(rows[start])
		for end < len(rows) && of(rows[end]) == like {
			end++
		}
		if end-start < longRun || like.folded {
			continue
		}
		first := rows[start]
		g := foldOf(shortNoun(first.Node), like.stem+"…", rows[start:end], price)
		seen[like]++
		g.id = identOf(like).then(identOf(seen[like]))
		g.about = "These rows are alike: each is " + c.facts[first.index].standing.Predicate() + "."
		g.subject, g.skipNew = text.Count(end-start, "resource")+" like "+first.Title(), first.Orphan != ""
	}
}

// afterLines returns the index of the first row that does not fit in so many lines. A fold takes one line.
func afterLines(rows []branch, lines int) int {
	for i, b := range rows {
		if i == 0 || b.within == nil || b.within != rows[i-1].within {
			lines--
		}
		if lines < 0 {
			return i
		}
	}
	return len(rows)
}
