package tui

import (
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

// apps is the tree turned over: beneath each resource is what only it uses.
type apps struct {
	graph.Apps
	shape
	size []int32 // by node index: how many resources a row stands for
}

func (c *catalog) findApps() apps {
	a := apps{Apps: c.Apps(), size: make([]int32, len(c.Nodes))}
	price, children := make([]report.Price, len(c.Nodes)), make([][]graph.Child, len(c.Nodes))
	for _, n := range c.Nodes {
		cost := billed(n)
		for up := n; up != nil; up = a.Above(up) {
			price[up.Index] = price[up.Index].Plus(cost)
			a.size[up.Index]++
		}
	}
	for _, n := range c.Nodes {
		above := a.Above(n)
		if above == nil {
			continue
		}
		child := graph.Child{Node: n}
		for up, e := range n.WholesAndManagers() {
			if up == above {
				child.Edge = e
			}
		}
		// An interface or a rule would only be noise here. It is still counted, and deleted with its parent.
		if child.Edge == nil || child.Edge.Relation != graph.PartOf || !isPlumbing(n) || !price[n.Index].Free() {
			children[above.Index] = append(children[above.Index], child)
		}
	}
	a.shape = c.newShape(func(n *graph.Node) []graph.Child { return children[n.Index] }, price)
	for _, rows := range a.beneath {
		plumbingLast(rows, price)
	}
	return a
}

func plumbingLast(rows []branch, price []report.Price) {
	rank := func(b branch) int {
		if b.within == nil && b.Info.Plumbing && price[b.index].Free() {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(rows, func(a, b branch) int { return rank(a) - rank(b) })
}

// appsGroup is the Apps view: the apps, and then one row for all that is in none, so that the rows add up to the account.
func (c *catalog) appsGroup() *group {
	a := &c.apps
	view := &group{tops: c.rootsIn(&a.shape, a.Heads)}
	rest := c.NodesThat(func(n *graph.Node) bool { return a.Above(n) == nil && !n.Serves() })
	if len(rest) == 0 {
		return view
	}
	isFreePlumbing := func(n *graph.Node) bool { return isPlumbing(n) && a.price[n.Index].Free() }
	plumbing := c.rootsIn(&a.shape, slices.DeleteFunc(slices.Clone(rest), func(n *graph.Node) bool { return !isFreePlumbing(n) }))
	if len(plumbing) > 1 {
		foldOf("", "plumbing", plumbing, a.price).describe("the plumbing", "Networks, and the roles and groups that no one app has to itself.")
	}
	rows := append(c.rootsIn(&a.shape, slices.DeleteFunc(rest, isFreePlumbing)), plumbing...)
	g := foldOf("", "shared, or in no app", rows, a.price)
	g.summary, g.about = true, "What several apps use, such as a network or a queue between two, and what no app uses."
	view.tops = append(view.tops, rows...)
	return view
}

// within reports whether a resource is outer, or is beneath it.
func (a *apps) within(n, outer *graph.Node) bool {
	for n != nil && n != outer {
		n = a.Above(n)
	}
	return n != nil
}

// appOfRow returns the head of the app that the cursor's resource is in, or nil.
func (m *model) appOfRow() *graph.Node {
	if n := m.tree.current().node(); n != nil {
		return m.tree.apps.HeadOf(n)
	}
	return nil
}

// showApps goes to the Apps view. From a resource, it goes to that resource's app and opens it, or else to its row among the shared.
func (m *model) showApps() {
	t, n := m.tree, m.tree.current().node()
	if n == nil {
		t.show(appsView)
		return
	}
	top := n
	for t.apps.Above(top) != nil {
		top = t.apps.Above(top)
	}
	m.liftFilter()
	m.trail = append(m.trail, t.spot())
	t.show(appsView)
	t.reveal(top)
	t.setFold(unfolded)
	if !top.Serves() {
		m.tell(plain, sentence(n.Title()+" is shared, or in no app. f lists its users"))
	}
}

func whyNoApp(m *model) string {
	switch {
	case m.tree.current().branch == nil:
		return needsResource
	case m.appOfRow() == nil:
		return "no one app has it to itself"
	}
	return ""
}

// total counts and prices a resource with all beneath it.
func (a *apps) total(n *graph.Node) string {
	words := text.Count(int(a.size[n.Index]), "resource")
	if price := a.price[n.Index]; price.Short() == "?" {
		words += ", at an unknown price"
	} else if !price.Free() {
		words += ", " + price.Short()
	}
	return words
}

// describeTotal says what a row of the Apps view adds up.
func (c *catalog) describeTotal(p *page, n *graph.Node) {
	if len(c.apps.beneath[n.Index]) > 0 {
		p.Add(entry{Text: say(strong, "With all beneath it: "+c.apps.total(n)+".").Add(accent, " D").Add(muted, " reviews their deletion.")})
	}
}

// describeApp says which app a resource is in, unless that is just one resource and its parts.
func (c *catalog) describeApp(p *page, n *graph.Node) {
	head := c.apps.HeadOf(n)
	if head == nil || !slices.ContainsFunc(c.apps.beneath[head.Index], func(b branch) bool { return b.Edge == nil || !b.Fixed }) {
		return
	}
	whose := "Its app: "
	if head != n {
		whose = "In the app of " + head.Title() + ": "
	}
	p.Add(entry{Text: say(plain, whose+c.apps.total(head)+".").Add(accent, " 7").Add(muted, " shows it.")})
}

// madeOf names the sorts of thing that are beneath a resource in the Apps view, the nearest first: "with table, log group, role".
func (a *apps) madeOf(n *graph.Node) string {
	const enough = 12 // rows to look at, since this is done for each frame
	var nouns []string
	queue := []int32{int32(n.Index)}
	for i := 0; i < len(queue); i++ {
		rows := a.beneath[queue[i]]
		for _, b := range rows[:min(len(rows), enough-len(queue))] {
			queue = append(queue, b.index)
			if !slices.Contains(nouns, b.Info.Noun) {
				nouns = append(nouns, b.Info.Noun)
			}
		}
	}
	return "with " + strings.Join(nouns, ", ")
}

// markSoleUse tells apart, in a list of what n uses, the resources that nothing else does.
func (c *catalog) markSoleUse(uses report.Section, n *graph.Node) report.Section {
	for i, l := range uses.Lines[:min(len(uses.Lines), detailList)] {
		switch used := c.Node(l.Key); {
		case c.apps.within(used, n):
			uses.Lines[i].Text = text.Clauses(l.Text, "only it uses this")
		case used.Info.Supports:
			uses.Lines[i].Text = text.Clauses(l.Text, "it would stay")
		}
	}
	return uses
}
