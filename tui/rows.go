package tui

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
	"unsnarl/tui/internal/widget"
)

// The least width of the tree at which each column is drawn.
const (
	roomForState   = 44
	roomForCost    = 56
	roomForContact = 76
	roomForAge     = 104
)

// standing is a state as a row shows it: a glyph and a word, never colour alone.
type standing struct {
	glyph, word string
	tone        tone
}

func standingOf(s report.Standing) standing { return standing{s.Glyph, s.Short(), tones[s.Mood]} }

func (c *catalog) standing(n *graph.Node) standing {
	known := c.facts[n.Index].standing
	s := standingOf(known)
	switch {
	case c.pending(n):
		return standing{"·", "pending", muted}
	case known == report.Suspect && idle(n):
		s.word = fmt.Sprintf("idle %.0f d", graph.ActivityPeriod.Hours()/24)
	}
	return s
}

func idle(n *graph.Node) bool { return n.Activity != nil && n.Activity.State == graph.Inactive }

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
		return widget.Exactly(page{{}, {Lead: blank(2), Text: say(muted, m.whyEmpty())}}.Layout(width), height)
	}
	var rows []line
	for i := t.top; i < min(len(t.rows), t.top+height); i++ {
		rows = append(rows, m.drawRow(t.rows[i], i == t.cursor, width))
	}
	return widget.Exactly(rows, height)
}

func (m *model) whyEmpty() string {
	t := m.tree
	switch {
	case t.partial && m.scan == nil && !m.building && !m.switching:
		return "The scan failed. r tries again, and p picks another region or profile."
	case t.partial:
		return "Looking at the account…"
	case len(t.found) > 0:
		return fmt.Sprintf("Nothing in this view matches, but %d elsewhere do: see All.", len(t.found))
	case len(t.filter) > 0:
		return "Nothing matches the filter. esc lifts it."
	case len(t.Nodes) == 0:
		return "Nothing was found in " + t.Scope() + ". p picks another region."
	}
	return [viewCount]string{
		ownersView:  "No resource carries the tags of a team, a cluster or a stack.",
		appsView:    "Nothing here serves or runs.",
		orphansView: "No orphans: nothing here is known to be abandoned.",
		tagsView:    "Nothing is tagged.",
		foundView:   "Paste an error to find what it names.",
	}[t.view]
}

func indent(r row, width int) int { return min(int(r.depth), width/8) }

// cells are the parts of a row.
type cells struct {
	name, note                 line
	reason                     string // why it could be deleted; shown in preference to the state
	contact, status, cost, age line
	marked                     bool
}

func (m *model) cells(r row) cells {
	t := m.tree
	if g := r.group; g != nil {
		c := cells{age: m.age(g.oldest), marked: m.marks.hasGroup(t, g)}
		c.name, c.status, c.cost = m.groupCells(g)
		return c
	}
	n, s, price := r.node(), m.standing(r.node()), t.shape().price[r.branch.index]
	label := plain
	if r.repeat || n.Fixed || !t.matched(r.branch.index) {
		label = muted
	}
	c := cells{name: say(s.tone, s.glyph+" ").Add(muted, shortNoun(n)+" ").Add(label, n.Label()), status: say(s.tone, s.word)}
	c.age, c.marked, c.cost = m.age(n.Created), m.marks.has(r.branch.index), say(plain, price.Short())
	switch {
	case t.view == tableView:
		c.cost, c.contact = say(plain, t.facts[r.branch.index].flat.Short()), say(muted, n.Contact)
	case r.branch.Edge != nil && r.branch.Edge.Relation != graph.Blocks, t.view == appsView && t.apps.Above(n) != nil:
		c.cost = say(muted, price.Short()) // the parent's row includes this cost
	}
	c.note, c.reason = m.note(r)
	return c
}

// shortNoun leaves out the start that every type has, since a row has little room.
func shortNoun(n *graph.Node) string { return strings.TrimPrefix(n.Noun(), "AWS::") }

func (r row) arrow() string {
	switch {
	case r.repeat:
		return "↑ "
	case r.forks() && r.open:
		return "▾ "
	case r.forks():
		return "▸ "
	}
	return "  "
}

// columns draws the cells that stand at a row's right, as far as there is room.
func (m *model) columns(c cells, width int) (contact, status, figures line) {
	if m.tree.view == tableView && m.tree.grouping != byContact && width >= roomForContact {
		contact = c.contact.Fit(12)
	}
	if width >= roomForState {
		status = c.status.FlushRight(11)
	}
	byAge := m.tree.order == graph.ByAge
	if width >= roomForCost && (!byAge || width >= roomForAge) {
		figures = join(blank(1), c.cost.FlushRight(11))
	}
	if width >= roomForCost && byAge || width >= roomForAge {
		figures = join(figures, c.age.FlushRight(10))
	}
	return contact, status, join(figures, blank(1))
}

func (m *model) drawRow(r row, current bool, width int) line {
	c, gutter, mark := m.cells(r), " ", " "
	if current {
		gutter = "▌"
	}
	if c.marked {
		mark = "✓"
	}
	lead := say(accent, gutter).Add(heading, mark).Add(rule, strings.Repeat("│ ", indent(r, width))).Add(muted, r.arrow())
	contact, status, figures := m.columns(c, width)
	left, right := join(lead, c.name), join(contact, status, figures)
	room := func() int { return width - left.Width() - right.Width() - 1 }
	if wanted := say(muted, c.reason).Width() + 2; c.reason != "" {
		// To fit the reason, drop the state column, and then shorten a long name.
		if room() < wanted && contact == nil && m.tree.view != tableView {
			right = figures
		}
		if short := min(wanted, width/3) - room(); short > 0 {
			left = left.Cut(max(left.Width()-short, width*2/5))
		}
		if room() >= min(wanted, 14) {
			left = join(left, blank(2), say(muted, c.reason).Cut(room()-2))
		}
	}
	if len(c.note) > 0 && room() >= min(12, c.note.Width()) {
		left = join(left, c.note)
	}
	if current {
		return spread(left, right, width).Highlighted()
	}
	return spread(left, right, width)
}

// groupCells counts only what passes the filter, if there is one.
func (m *model) groupCells(g *group) (name, status, cost line) {
	t := m.tree
	name = say(muted, strings.TrimLeft(g.noun+" ", " ")).Add(strong, g.name)
	if g.life != "" && (!t.partial || g.life != graph.LifeUnknown) {
		name = join(name, blank(1), lifeWord(g.life))
	}
	if g.incomplete && canMeasure(m) {
		name = name.Add(caution, " so far").Add(muted, ": ").Add(accent, "m").Add(muted, " checks "+strconv.Itoa(t.unmeasured)+" more")
	} else if g.incomplete && m.reads().NoMetrics {
		name = name.Add(caution, " so far").Add(muted, ": no metrics are read")
	}
	switch {
	case g.finding != nil:
		return name, verdictWords[g.finding.Verdict], say(plain, g.price.Short())
	case g.billed != nil:
		return join(name, g.billed.remark), g.billed.verdict, say(strong, g.billed.usd)
	case g.summary && t.view == foundView:
		return name, nil, nil
	case t.steps == nil && t.view == tableView:
		return name, say(muted, text.Count(len(g.indexes), "row")), say(strong, g.price.Short())
	case t.steps == nil:
		return name, say(muted, text.Count(len(g.indexes), "item")), say(strong, g.price.Short())
	}
	matches, price := 0, report.Price{}
	matched := func(n *graph.Node) bool { return t.matched(int32(n.Index)) }
	for _, index := range g.indexes {
		if t.matched(index) {
			matches, price = matches+1, price.Plus(t.priceOfMatch(index, t.view, matched))
		}
	}
	return name, say(muted, fmt.Sprintf("%d of %d", matches, len(g.indexes))), say(strong, price.Short())
}

func lifeWord(life graph.Life) line {
	return say(map[graph.Life]tone{graph.Live: accent, graph.Dead: good, graph.LifeUnknown: muted}[life], "("+string(life)+")")
}

// placement says why a row is at this place in the tree, if that is not obvious.
func placement(r row) line {
	n, edge := r.node(), r.branch.Edge
	switch {
	case r.cycle:
		return say(muted, "  a cycle: see above")
	case r.repeat:
		return say(muted, "  see above")
	case n.GoesWith() != nil:
		return say(muted, "  goes with "+n.GoesWith().Label())
	case edge != nil && r.branch.Through() != nil && r.branch.Through().Info.Interface:
		return say(muted, "  through "+r.branch.Through().ID)
	case edge != nil && r.branch.Through() != nil:
		return say(muted, "  through "+r.branch.Through().Title())
	case n.Controller() != nil:
		return say(caution, "  would come back")
	case edge != nil && edge.Relation == graph.PartOf:
		return say(muted, "  part of it")
	case edge != nil && edge.Relation == graph.Manages:
		return say(muted, "  managed by it")
	}
	return nil
}

// note returns the remarks after a row's name, and the reason why the resource could be deleted.
func (m *model) note(r row) (note line, reason string) {
	t, n := m.tree, r.node()
	if n.New && n.Orphan != "" {
		note = say(caution, "  new")
	}
	if n.Family != nil && !n.Created.IsZero() && t.order != graph.ByAge && n.Orphan+n.Suspect == "" {
		note = join(note, blank(2), m.age(n.Created).Add(muted, " old"))
	}
	placed := placement(r)
	note = join(note, placed)
	address, file := report.EntryOf(n)
	if address != "" {
		note = note.Add(accent, "  "+address)
	}
	if file != "" && r.branch.Edge == nil { // the rows beneath are mostly of the same state
		note = note.Add(muted, " in "+file)
	}
	if t.view == appsView && r.branch.forks && !r.open {
		return note.Add(muted, "  "+t.apps.madeOf(n)), ""
	}
	if r.branch.Edge != nil {
		return note, ""
	}
	if placed == nil && !reasonShows(n) && note.Width() == 0 {
		reason = strings.TrimPrefix(strings.TrimPrefix(report.BriefReasonOf(n), "it is "), "it ")
	}
	if len(n.Claims) == 1 && n.Claims[0].Evidence == graph.Probable {
		note = note.Add(muted, "  likely "+n.Claims[0].Owner.Name+"'s")
	}
	if n.Contact != "" && t.view != tableView && report.ReasonOf(n) != "" {
		note = note.Add(plain, "  "+n.Contact)
	}
	note = join(note, t.whereabouts(n))
	if traits := report.SummaryOf(n); traits != "" && reason == "" {
		note = note.Add(muted, "  "+traits)
	}
	return note, reason
}

// reasonShows reports whether a row's reason is already visible: the dead owner in the row above, or "idle" in the state column.
func reasonShows(n *graph.Node) bool {
	return n.Kept == "" && (n.Orphan != "" && len(n.Claims) > 0 || n.Orphan == "" && idle(n))
}

// whereabouts names a resource's account and region, where several are open.
func (c *catalog) whereabouts(n *graph.Node) (where line) {
	if len(c.Inventory.Accounts) > 1 {
		where = where.Add(muted, "  "+n.Account)
	}
	if len(c.Inventory.Account(n.Account).Regions) > 1 {
		where = where.Add(muted, "  "+n.Region)
	}
	return where
}

func (m *model) age(created time.Time) line {
	if created.IsZero() {
		return nil
	}
	return say(muted, text.Span(m.tree.Inventory.Taken.Sub(created)))
}
