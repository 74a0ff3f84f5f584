package tui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
)

const (
	detailList  = 8    // how many of anything the pane lists
	detailPlans = 2000 // the largest subtree that is planned just to be described
)

// detail is the pane that explains the cursor's row. Its text is written in a
// command, one at a time, since a VPC may have 100,000 things to say.
type detail struct {
	pager
	of      ident
	from    *catalog
	writing bool
}

type detailMsg struct {
	of   ident
	from *catalog
	page page
}

func (m *model) writeDetail() tea.Cmd {
	d, c, r := &m.detail, m.tree.catalog, m.tree.current()
	if d.of != r.id() {
		d.of, d.from, d.page = r.id(), nil, nil
		d.home()
	}
	if d.writing || d.from == c || d.of == 0 {
		return nil
	}
	d.writing = true
	return func() tea.Msg { return detailMsg{r.id(), c, c.describe(r)} }
}

func (d *detail) written(msg detailMsg) {
	if d.writing = false; msg.of == d.of {
		d.from = msg.from
		d.show(msg.page)
	}
}

// detailTitle needs no command, so the pane names the row in the same frame as the cursor.
func (m *model) detailTitle() (title, state line) {
	switch r := m.tree.current(); {
	case r.group != nil:
		return m.groupCells(r.group)
	case r.branch != nil:
		s := m.standing(r.node())
		if strings.Contains(s.word, "blocker") {
			s.word = "blocked"
		}
		return say(strong, r.node().Title()), say(s.tone, s.glyph+" "+strings.ToUpper(s.word))
	}
	return nil, nil
}

func (c *catalog) describe(r row) page {
	var p page
	if r.group != nil {
		c.describeGroup(&p, r.group)
		return p
	}
	n := r.node()
	c.describeState(&p, n)
	for _, f := range c.findings {
		if f.Verdict != graph.OverQuota && slices.Contains(f.Nodes, n) {
			advise(&p, f)
		}
	}
	listed(&p, "What would break", n.Users(), detailList, func(e *graph.Edge) line { return say(plain, e.Sentence()) })
	if !c.partial {
		c.describeFreeing(&p, n)
	}
	listed(&p, "It blocks", n.Holds(), detailList, func(e *graph.Edge) line { return named(e.B) })
	listed(&p, "Owner", n.Claims, detailList, func(claim graph.Claim) line {
		owner := join(say(plain, claim.Owner.Title()+" "), lifeWord(claim.Owner.Life))
		if claim.Attempt != nil && len(claim.Owner.Attempts) > 1 {
			owner = owner.add(plain, ", attempt "+claim.Attempt.ID)
		}
		if claim.Evidence == graph.Probable {
			owner = owner.add(caution, ", likely")
		}
		return owner.add(muted, ": "+claim.Why(n))
	})
	c.describeFacts(&p, n)
	return p
}

func named(n *graph.Node) line { return say(muted, n.Info.Noun+" ").add(plain, n.Label()) }

func advise(p *page, f graph.Finding) {
	for _, advice := range f.Advice {
		p.gap()
		p.item(say(accent, "» "), say(plain, advice))
	}
}

func (c *catalog) describeState(p *page, n *graph.Node) {
	causes, more := n.Causes(2 * detailList)
	for _, cause := range causes {
		text := say(plain, cause.Sentence+".")
		if cause.Code != "" && cause.Depth == 0 {
			text = text.add(muted, " AWS would answer ").add(bad, cause.Code).add(muted, ".")
		}
		if cause.Depth == 0 {
			p.item(say(bad, "✗ "), text)
		} else {
			p.item(join(blank(2*min(cause.Depth, 5)), say(muted, "└ ")), text)
		}
	}
	if more {
		p.say(muted, "  and more, beneath it in the tree")
	}
	if c.pending(n) {
		p.say(muted, "The scan is still listing what could hold it.")
		return
	}
	switch {
	case n.Kind == graph.Unsupported && len(causes) == 0:
		p.say(plain, "It is tagged, but unsnarl cannot delete this kind yet.")
	case n.State == graph.Ready && c.facts[n.Index].used:
		p.say(plain, "AWS would let it go, but something still uses it.")
	case n.State == graph.Ready:
		p.say(plain, "Nothing blocks it.")
	}
	if n.Orphan != "" {
		text := say(caution, "Orphan: ").add(plain, n.Orphan+".")
		if n.New {
			text = text.add(plain, " It was created in the last hour, so an install may still be running.")
		}
		p.item(say(caution, "! "), text)
	}
	for _, remark := range n.Remarks() {
		p.item(say(caution, "! "), say(plain, remark))
	}
}

func (c *catalog) describeFreeing(p *page, n *graph.Node) {
	whole := cmp.Or(n.GoesWith(), n)
	if size := c.facts[whole.Index].size; size > detailPlans {
		p.section("To free it", "")
		p.say(plain, fmt.Sprintf("%d resources are beneath it. D plans their deletion.", size-1))
		return
	}
	plan := c.ToFree(n)
	if plan == nil || n.State == graph.Deleting || n.Kept != "" {
		return
	}
	if len(plan.Held) > 0 {
		listed(p, "It cannot be freed from here", plan.Held, 3, func(h graph.Hold) line { return explained(h.Title, h.Reason) })
		return
	}
	if len(plan.Steps) == 0 {
		return
	}
	title := "To free it"
	if n.State == graph.Ready {
		title = "To delete it"
	}
	p.section(title, graph.About(plan.Expected()))
	for i, step := range plan.Steps[:min(detailList, len(plan.Steps))] {
		p.item(say(muted, fmt.Sprintf("%d. ", i+1)), say(plain, step.Sentence()))
	}
	p.more(len(plan.Steps) - detailList)
	var needs []string
	for _, consent := range plan.Needs() {
		needs = append(needs, string(consent))
	}
	if len(needs) > 0 {
		p.say(muted, "The review will ask for consent: "+strings.Join(needs, ", ")+".")
	}
}

func explained(title, reason string) line { return say(plain, title).add(muted, ": "+reason) }

func (c *catalog) describeFacts(p *page, n *graph.Node) {
	p.section("Facts", "")
	p.field("id", n.ID)
	if n.ARN != n.ID {
		p.field("ARN", n.ARN)
	}
	p.field("region", n.Region)
	p.field("address", n.Address)
	if !n.Created.IsZero() {
		p.field("created", graph.Span(c.Inventory.Taken.Sub(n.Created))+" ago, "+n.Created.UTC().Format("2006-01-02 15:04 MST"))
	}
	var costs []string
	if n.Monthly > 0 {
		costs = append(costs, graph.Money(n.Monthly))
	}
	if all := c.facts[n.Index].cost; all > n.Monthly+leastCost {
		costs = append(costs, graph.Money(all)+" with all beneath it")
	}
	if len(costs) > 0 {
		p.field("cost", strings.Join(costs, "; ")+" (estimate)")
	}
	name := "tags"
	for _, key := range slices.Sorted(maps.Keys(n.Tags)) {
		p.field(name, key+"="+n.Tags[key])
		name = ""
	}
}

func (c *catalog) describeGroup(p *page, g *group) {
	if f := g.finding; f != nil {
		if f.Verdict == graph.StillHeld {
			c.describeState(p, f.Nodes[0])
		}
		advise(p, *f)
		p.section("The error", "")
		p.say(muted, f.Clue.Message)
		return
	}
	if c.partial {
		p.say(muted, "The scan is still running, so there may be more.")
	} else {
		for text := range strings.Lines(g.about) {
			p.say(plain, strings.TrimSuffix(text, "\n"))
		}
	}
	members := g.members.All()
	if len(members) == 0 {
		return
	}
	summary := graph.Count(len(members), "resource")
	if likely := len(g.members.Likely); likely > 0 {
		summary += fmt.Sprintf(", %d of them only likely its own", likely)
	}
	if g.cost >= leastCost {
		summary += "; " + graph.Money(g.cost) + " (estimate)"
	}
	p.say(plain, summary+".")

	counts := map[string]int{}
	for _, n := range members {
		counts[n.Info.Noun]++
	}
	costly := slices.DeleteFunc(withParts(members), func(n *graph.Node) bool { return n.Monthly < leastCost })
	slices.SortStableFunc(costly, func(a, b *graph.Node) int { return cmp.Compare(b.Monthly, a.Monthly) })
	if len(costly) > 0 {
		p.section("Costliest", "")
	}
	for _, n := range costly[:min(5, len(costly))] {
		p.add(entry{text: named(n), right: money(n.Monthly, plain)})
	}
	p.section("What is in it", "")
	for _, noun := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		p.item(say(muted, fmt.Sprintf("%4d  ", counts[noun])), say(plain, noun))
	}
}
