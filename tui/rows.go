package tui

import (
	"fmt"
	"strings"
	"time"

	"unsnarl/graph"
)

// The width of the tree from which each column is drawn.
const (
	roomForState = 44
	roomForCost  = 56
	roomForAge   = 104
)

// standing is a resource's state as a row shows it: never by colour alone.
type standing struct {
	glyph, word string
	tone        tone
}

func (c *catalog) standing(n *graph.Node) standing {
	f := &c.facts[n.Index]
	switch {
	case c.pending(n):
		return standing{"·", "pending", muted}
	case n.State == graph.Deleting:
		return standing{"◌", "deleting", caution}
	case n.State == graph.Protected && n.Kept != "":
		return standing{"■", "kept", guarded}
	case n.State == graph.Protected:
		return standing{"■", "protected", guarded}
	case n.State == graph.Unknown:
		return standing{"?", "unknown", caution}
	case n.Kind == graph.Unsupported:
		return standing{"–", "unsupported", muted}
	case n.Fixed:
		return standing{"·", "part", muted}
	case n.State == graph.Blocked && f.blockers == 0:
		return standing{"✗", "blocked", bad}
	case n.State == graph.Blocked:
		return standing{"✗", graph.Count(int(f.blockers), "blocker"), bad}
	case f.used:
		return standing{"○", "in use", caution}
	}
	return standing{"●", "ready", good}
}

// standing adds what a running plan is doing to the resource.
func (m *model) standing(n *graph.Node) standing {
	for _, j := range m.running() {
		if j.view.working[n.Key] {
			return standing{"◌", "deleting", accent}
		} else if j.planned[n.Key] {
			return standing{"◌", "queued", muted}
		}
	}
	return m.tree.standing(n)
}

func (m *model) drawTree(width, height int) []line {
	t := m.tree
	if len(t.rows) == 0 {
		rows := page{{}, {lead: blank(2), text: say(muted, m.whyEmpty())}}.layout(width)
		return exactly(rows, height)
	}
	var rows []line
	for i := t.top; i < min(len(t.rows), t.top+height); i++ {
		rows = append(rows, m.drawRow(t.rows[i], i == t.cursor, width))
	}
	return exactly(rows, height)
}

func (m *model) whyEmpty() string {
	t := m.tree
	switch {
	case t.partial && m.scan == nil && !m.building && !m.switching:
		return "The scan failed. r tries again, and p picks another region or profile."
	case t.partial:
		return "Looking at the account…"
	case t.matches > 0:
		return fmt.Sprintf("Nothing in this view matches, but %d elsewhere do: see All.", t.matches)
	case len(t.filter) > 0:
		return "Nothing matches the filter. esc lifts it."
	case len(t.Nodes) == 0:
		return "Nothing was found in " + t.Scope() + ". p picks another region."
	}
	return [viewCount]string{
		overview:    "Nothing here is tagged, owned or orphaned. 5 shows everything.",
		ownersView:  "No resource carries the tags of a cluster or a stack.",
		orphansView: "No orphans: nothing here looks abandoned.",
		tagsView:    "Nothing is tagged.",
		foundView:   "Paste an error to find what it names.",
	}[t.view]
}

func indent(r row, width int) int { return min(int(r.depth), width/8) }

func (m *model) drawRow(r row, current bool, width int) line {
	var name, note, status, cost, age line
	var marked bool
	if r.group != nil {
		name, status = m.groupCells(r.group)
		cost, age, marked = money(r.group.cost, plain), m.age(r.group.oldest), m.marks.hasGroup(m.tree, r.group)
	} else {
		n, s := r.node(), m.standing(r.node())
		label := plain
		if r.repeat || n.Fixed || !m.tree.matched(r.branch.index) {
			label = muted
		}
		name = say(s.tone, s.glyph+" ").add(muted, n.Info.Noun+" ").add(label, n.Label())
		note, status, age, marked = m.note(r), say(s.tone, s.word), m.age(n.Created), m.marks.has(r.branch.id)
		cost = money(n.Monthly, plain)
		if all := m.tree.facts[n.Index].cost; all > n.Monthly+leastCost {
			cost = join(say(muted, "Σ "), money(all, muted))
		}
	}

	gutter, mark, arrow := " ", " ", "  "
	if current {
		gutter = "▌"
	}
	if marked {
		mark = "✓"
	}
	switch {
	case r.repeat:
		arrow = "↑ "
	case r.forks() && r.open:
		arrow = "▾ "
	case r.forks():
		arrow = "▸ "
	}
	left := join(say(accent, gutter).add(heading, mark).add(rule, strings.Repeat("│ ", indent(r, width))).add(muted, arrow), name)

	var right line
	if width >= roomForState {
		right = status.flushRight(11)
	}
	byAge := m.tree.order == graph.ByAge
	if width >= roomForCost && (!byAge || width >= roomForAge) {
		right = join(right, cost.flushRight(11))
	}
	if width >= roomForCost && byAge || width >= roomForAge {
		right = join(right, age.flushRight(10))
	}
	right = join(right, blank(1))
	if room := width - left.width() - right.width() - 1; len(note) > 0 && room >= min(12, note.width()) {
		left = join(left, note)
	}
	if current {
		return spread(left, right, width).highlighted()
	}
	return spread(left, right, width)
}

func (m *model) groupCells(g *group) (name, status line) {
	name = say(muted, strings.TrimLeft(g.noun+" ", " ")).add(strong, g.name)
	if g.life != "" && (!m.tree.partial || g.life != graph.LifeUnknown) {
		name = join(name, blank(1), lifeWord(g.life))
	}
	switch {
	case g.finding != nil:
		return name, verdictWords[g.finding.Verdict]
	case m.tree.steps == nil:
		return name, say(muted, graph.Count(len(g.indexes), "item"))
	}
	matches := 0
	for _, index := range g.indexes {
		if m.tree.matched(index) {
			matches++
		}
	}
	return name, say(muted, fmt.Sprintf("%d of %d", matches, len(g.indexes)))
}

func lifeWord(life graph.Life) line {
	return say(map[graph.Life]tone{graph.Live: good, graph.Dead: caution, graph.LifeUnknown: muted}[life], "("+string(life)+")")
}

// note says why a row is where it is, and what else tells it from its neighbours.
func (m *model) note(r row) line {
	n, edge := r.node(), r.branch.Edge
	var note line
	if n.New && n.Orphan != "" {
		note = say(caution, "  new")
	}
	switch {
	case r.cycle:
		return note.add(muted, "  a cycle: see above")
	case r.repeat:
		return note.add(muted, "  see above")
	case n.GoesWith() != nil:
		note = note.add(muted, "  goes with "+n.GoesWith().Label())
	case edge != nil && r.branch.Through() != nil:
		through := r.branch.Through()
		if through.Kind == "network-interface" {
			note = note.add(muted, "  through "+through.ID)
		} else {
			note = note.add(muted, "  through "+through.Title())
		}
	case n.Controller() != nil:
		note = note.add(caution, "  would come back")
	case edge != nil && edge.Relation == graph.PartOf:
		note = note.add(muted, "  part of it")
	case edge != nil && edge.Relation == graph.Manages:
		note = note.add(muted, "  managed by it")
	case edge == nil && n.Orphan != "" && (len(n.Claims) == 0 || m.tree.view == orphansView):
		note = note.add(muted, "  "+n.Orphan)
	}
	if edge == nil && len(n.Claims) == 1 && n.Claims[0].Evidence == graph.Probable && m.tree.view != orphansView {
		note = note.add(muted, "  likely "+n.Claims[0].Owner.Name+"'s")
	}
	if n.Address != "" {
		note = note.add(accent, "  "+n.Address)
	}
	if accounts := m.tree.Inventory.Accounts; edge == nil && len(accounts) > 1 {
		note = note.add(muted, "  "+n.Account+" "+n.Region)
	} else if edge == nil && len(accounts) == 1 && len(accounts[0].Regions) > 1 {
		note = note.add(muted, "  "+n.Region)
	}
	return note
}

// leastCost is the smallest that does not round to nothing.
const leastCost = 0.005

func money(usd float64, t tone) line {
	if usd < leastCost {
		return nil
	}
	return say(t, graph.Money(usd))
}

func (m *model) age(created time.Time) line {
	if created.IsZero() {
		return nil
	}
	return say(muted, graph.Span(m.tree.Inventory.Taken.Sub(created)))
}
