package tui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/diagnose"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

const (
	detailList  = 8    // the most items in each of the pane's lists
	detailPlans = 2000 // the largest subtree for which the pane makes a plan
	costliest   = 5    // how many members a group's pane prices
)

// angle is all that a pane depends on, besides its row and the catalog.
type angle struct {
	view   view
	filter query.Filter
	short  bool // the pane has only a few lines
}

func (c *catalog) describe(r row, a angle) page {
	var p page
	if r.group != nil {
		c.describeGroup(&p, r.group, a)
	} else {
		c.describeResource(&p, r.node(), a)
	}
	if a.short {
		return p.WithoutGaps()
	}
	return p
}

func (c *catalog) describeResource(p *page, n *graph.Node, a angle) {
	e := report.Explain(c.Graph, n, 2*detailList)
	if e.Summary != "" {
		p.Say(plain, e.Summary)
	}
	if hosts := n.AllHosts(); len(hosts) > 0 && len(a.filter) > 0 { // the filter may have matched one
		p.Add(entry{Lead: say(heading, "At "), Text: say(plain, strings.Join(hosts, ", ")), OneLine: a.short})
	}
	if a.view == appsView {
		c.describeTotal(p, n)
	}
	if e.Verdict != "" {
		p.Say(tones[e.Standing.Mood], e.Verdict)
	}
	// A short pane has no room for the lists further down, so it names a few of each in one line.
	if a.short {
		nameSome(p, "Used by", graph.Actors(n.Users()))
	}
	describeActivity(p, e)
	c.describeState(p, e)
	if a.short {
		nameSome(p, "It uses", targets(report.Needs(n)))
	}
	if a.view != appsView {
		c.describeApp(p, n)
	}
	for _, f := range c.findings {
		if f.Verdict != diagnose.OverQuota && slices.Contains(f.Nodes, n) {
			advise(p, f)
		}
	}
	writeSection(p, e.Users, detailList)
	writeSection(p, e.Mentions, detailList)
	if !a.short {
		writeSection(p, c.markSoleUse(e.Uses, n), detailList)
	}
	writeSection(p, e.Names, detailList)
	if !c.partial {
		c.describeFreeing(p, n)
	}
	writeSection(p, e.Owners, detailList)
	writeSection(p, e.LookedAt, len(e.LookedAt.Lines))
	c.describeFacts(p, n)
}

func named(n *graph.Node) line { return say(muted, n.Noun()+" ").Add(plain, n.Label()) }

func advise(p *page, f diagnose.Finding) {
	if f.CanBeCleared() {
		p.Gap()
		p.Item(say(accent, "» "), say(plain, clearHint))
	}
	for _, advice := range f.Advice {
		p.Gap()
		p.Item(say(accent, "» "), say(plain, advice))
	}
}

func targets(edges []*graph.Edge) []*graph.Node {
	nodes := make([]*graph.Node, len(edges))
	for i, e := range edges {
		nodes[i] = e.Target()
	}
	return nodes
}

func nameSome(p *page, title string, nodes []*graph.Node) {
	if len(nodes) > 0 {
		p.Add(entry{Lead: say(heading, title+" "), Text: say(plain, graph.Titles(nodes)), OneLine: true})
	}
}

// describeActivity writes the evidence of whether the resource is used.
func describeActivity(p *page, e report.Explanation) {
	mood := tones[e.Standing.Mood]
	if bars := report.Sparkline(e.Activity); bars != "" {
		p.Add(entry{Text: say(muted, e.Activity.Metric+" ").Add(mood, bars).Add(muted, " "+text.Count(len(e.Activity.Daily), "day"))})
	}
	if e.Evidence != "" {
		p.Say(plain, e.Evidence)
	}
}

func (c *catalog) describeState(p *page, e report.Explanation) {
	for _, cause := range e.Causes {
		words := say(plain, cause.Sentence+".")
		if cause.Depth == 0 && cause.Code != "" {
			words = words.Add(muted, " AWS would answer "+cause.Code+".")
		}
		indent := 2 * min(cause.Depth, 5)
		switch {
		case cause.Depth > 0:
			p.Item(join(blank(indent), say(muted, "└ ")), words)
		case cause.Node == nil && !e.Fixed:
			p.Item(say(bad, report.Stuck.Glyph+" "), words)
		default:
			p.Item(say(muted, report.Waiting.Glyph+" "), words)
		}
		for _, command := range cause.Commands {
			p.Item(join(blank(indent+2), say(muted, "Run: ")), say(plain, command))
		}
	}
	if e.MoreCauses != "" {
		p.Item(blank(2), say(muted, e.MoreCauses))
	}
	if c.pending(e.Node) {
		p.Say(muted, "The scan is still listing what could hold it.")
		return
	}
	if e.Clear != "" {
		p.Say(plain, e.Clear)
	}
	for _, remark := range e.Remarks {
		p.Item(say(caution, "! "), say(plain, remark))
	}
}

func (c *catalog) describeFreeing(p *page, n *graph.Node) {
	if size := c.facts[cmp.Or(n.GoesWith(), n).Index].size; size > detailPlans {
		p.Section("To free it", "")
		p.Say(plain, fmt.Sprintf("%d resources are beneath it. D plans their deletion.", size-1))
		return
	}
	if n.State == graph.Deleting || n.Kept != "" {
		return
	}
	f := report.Free(c.Graph, n)
	writeSection(p, f.Held, 3)
	if len(f.Steps) == 0 {
		return
	}
	p.Section(f.Heading, f.Plan.Takes())
	steps, others := report.BriefSteps(f.Steps, detailList)
	for i, step := range steps {
		p.Item(say(muted, fmt.Sprintf("%d. ", i+1)), say(plain, step.Sentence()+"  ").Add(muted, step.Reversal.Words()))
	}
	if others != "" {
		p.Item(blank(3), say(muted, others))
	}
	if needs := f.Plan.Needs(); len(needs) > 0 {
		p.Say(muted, "The review will ask for consent: "+report.Consents(needs)+".")
	}
}

func (c *catalog) describeFacts(p *page, n *graph.Node) {
	p.Section("Facts", "")
	p.Field("id", n.ID)
	if n.ARN != n.ID {
		p.Field("ARN", n.ARN)
	}
	if len(c.Inventory.Accounts) > 1 {
		p.Field("account", accountName(c.Inventory.Account(n.Account)))
	}
	p.Field("region", n.Region)
	p.Field("at", strings.Join(n.AllHosts(), ", "))
	if n.Info.LooksInside {
		p.Field("contents", "i lists their names and dates")
	}
	address, file := report.EntryOf(n)
	p.Field("address", address)
	p.Field("state", file)
	p.Field("contact", cmp.Or(n.Contact, "none in its tags; H asks CloudTrail who created it"))
	if reason := n.ContactReason(); reason != "" {
		p.Field("", "because "+reason)
	}
	if !n.Created.IsZero() {
		p.Field("created", text.Span(c.Inventory.Taken.Sub(n.Created))+" ago, "+n.Created.UTC().Format("2006-01-02 15:04 MST"))
	}
	own, f := report.PriceOf(n), &c.facts[n.Index]
	var costs []string
	if !own.Free() && f.price.Short() != own.Short() {
		costs = append(costs, f.price.Short()+" in all, of which "+own.Short()+" is its own")
	} else if !f.price.Free() {
		costs = append(costs, f.price.Short())
	}
	if f.beneath >= f.price.Monthly+1 {
		costs = append(costs, text.Money(f.beneath)+" with all beneath it")
	}
	if len(costs) > 0 {
		p.Field("cost", strings.Join(costs, "; ")+" (estimate)")
	}
	name := "tags"
	for _, key := range slices.Sorted(maps.Keys(n.Tags)) {
		p.Field(name, key+"="+n.Tags[key])
		name = ""
	}
}
