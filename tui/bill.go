package tui

import (
	"regexp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/bill"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

// billing is how far $ has come.
type billing int

const (
	billIdle     billing = iota
	billReading          // from Cost Explorer
	billScanning         // what it names
)

// billCells is what a row of the bill shows in place of a price and a count.
type billCells struct {
	usd             string
	verdict, remark line
	lines           int
}

// brand starts the name of most services, and would crowd a row.
var brand = regexp.MustCompile(`^(Amazon|AWS) ?`)

func canReadBill(m *model) bool { return !m.opts.Offline }

// followed reports whether the scan covers what the bill names. A bill that an earlier command kept shows without that.
func (c *catalog) followed() bool {
	return slices.ContainsFunc(c.Inventory.Accounts, func(a graph.Account) bool { return a.BillFollowed })
}

// showBill goes to the bill. The first time, it reads it and scans what it names.
func (m *model) showBill() tea.Cmd {
	switch {
	case m.billing != billIdle || m.switching:
		return nil
	case m.tree.followed() && len(m.tree.statements) > 0:
		m.goToBill()
		return nil
	}
	m.billing = billReading
	m.tell(accent, "Reading the bill. AWS charges about two cents, and it is kept for 12 hours.")
	ctx, backend := m.ctx, m.opts.Backend
	return later(func() outcome {
		err := backend.FollowBill(ctx)
		return func(m *model) tea.Cmd {
			if err != nil {
				m.billing, m.notice = billIdle, nil
				m.report("The bill", err, "Nothing else depends on it.")
				return nil
			}
			m.billing = billScanning
			m.tell(accent, "Scanning what the bill names…")
			return m.startScan()
		}
	})
}

// landBill shows the bill once the catalog has it, unless the operator has gone on to a dialog.
func (m *model) landBill() {
	if m.billing != billScanning || m.scan != nil || m.inventory != nil {
		return
	}
	m.billing = billIdle
	if m.tree.followed() && m.scope() == inTree {
		m.notice = nil
		m.goToBill()
	}
}

func (m *model) goToBill() {
	m.liftFilter()
	m.tree.show(overview)
	m.tree.moveTo(0)
	m.tree.setFold(opened)
}

// billGroups makes the row that leads the Overview: accounts, then services, then usage types, then resources.
func (c *catalog) billGroups() []*group {
	if len(c.statements) == 0 {
		return nil
	}
	var accounts []*group
	for _, s := range c.statements {
		accounts = append(accounts, c.statementGroup(s))
	}
	whole := billSum("", "The bill", bill.Total(c.statements), accounts)
	if len(c.Inventory.Accounts) == 1 {
		whole.groups, whole.about = accounts[0].groups, accounts[0].about
	}
	whole.about += "\n" + report.LeftOut(c.Graph, c.statements) + " They use the account's own rates."
	if revealed := bill.Revealed(c.statements); len(revealed) > 0 {
		found := c.plainGroup("Found through the bill", revealed)
		found.describe("what the bill led to", "These are billed, and a plain scan does not show them: "+
			"they are in another region, or of a type that has no kind.")
		found.start = openIfFew(found)
		whole.groups = append([]*group{found}, whole.groups...)
	}
	whole.start = opened
	if !c.followed() {
		whole.start, whole.about = shut, whole.about+"\n$ also scans the regions and the types that it names."
	}
	return []*group{whole}
}

func openIfFew(g *group) fold {
	if len(g.groups)+len(g.tops) <= fewSuspects {
		return opened
	}
	return shut
}

func (c *catalog) statementGroup(s *bill.Statement) *group {
	var services []*group
	for _, service := range s.Services {
		var lines []*group
		for _, l := range service.Lines {
			lines = append(lines, c.lineGroup(l))
		}
		g := billSum("", brand.ReplaceAllString(service.Name, ""), service.Sums, lines)
		if service.ByState[bill.Unexplained] > 0 {
			g.start = openIfFew(g)
		}
		if len(lines) == 1 {
			lines[0].start = openIfFew(lines[0])
		}
		services = append(services, g)
	}
	g := billSum("account", accountName(c.Inventory.Account(s.Account)), s.Sums, services)
	g.about = report.BillPeriod(s) + ".\n" + g.about
	if s.Error != "" {
		g.about, g.billed = "Its bill could not be read: "+s.Error+".", &billCells{usd: "?", verdict: say(bad, "unread")}
	}
	return g
}

// billSum makes a row that adds up some rows of the bill.
func billSum(noun, name string, sums bill.Sums, groups []*group) *group {
	var members []*graph.Node
	lines := 0
	for _, g := range groups {
		members, lines = append(members, g.members.Sure...), lines+g.billed.lines
	}
	slices.SortFunc(members, func(a, b *graph.Node) int { return a.Index - b.Index })
	g := heap(noun, name, query.Selected{Sure: slices.Compact(members)})
	g.summary, g.groups, g.about = true, groups, report.BillSplit(sums)+"."
	g.billed = &billCells{usd: report.Dollars(sums.USD), verdict: say(muted, text.Count(lines, "line")), lines: lines}
	if unexplained := sums.ByState[bill.Unexplained]; unexplained > 0 {
		g.billed.remark = say(caution, "  "+report.Dollars(unexplained)+" unexplained")
	}
	return g
}

var billTones = map[bill.State]tone{bill.Unexplained: caution, bill.Explained: good, bill.Usage: muted, bill.Ended: muted}

func (c *catalog) lineGroup(l *bill.Line) *group {
	g := c.plainGroup(l.UsageType, l.Nodes)
	g.billed = &billCells{usd: report.Dollars(l.USD), verdict: say(billTones[l.State], string(l.State)),
		remark: say(muted, "  "+l.Region), lines: 1}
	g.describe("what is billed as "+l.UsageType, report.Dollars(l.USD)+" in the last 30 days, "+string(l.State)+".")
	if l.Reason != "" {
		g.about = report.Dollars(l.USD) + " in the last 30 days, " + text.Clean(string(l.State)+": "+l.Reason) + "."
	}
	return g
}
