package cli

import (
	"cmp"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

// causesShown bounds an explanation; list prints the whole tree.
const causesShown = 60

func (p *page) explain(g *graph.Graph, n *graph.Node, reach string) {
	e := report.Explain(g, n, causesShown)
	p.headf("%s %s is %s", e.Standing.Glyph, n.Title(), e.Standing.Predicate())
	address, _ := report.EntryOf(n)
	p.linef("  %s", strings.TrimSpace(cmp.Or(n.ARN, n.ID)+"  "+address))
	if len(g.Inventory.Accounts) > 1 {
		p.linef("  in account %s, %s", n.Account, n.Region)
	}
	if e.Summary != "" {
		p.linef("  %s", e.Summary)
	}
	if reason := n.ContactReason(); reason != "" {
		p.linef("  Its contact is %s because %s.", n.Contact, reason)
	}
	if bars := report.Sparkline(n.Activity); bars != "" {
		p.linef("  %s %s", n.Activity.Metric, bars)
	}
	said := strings.Join(strings.Fields(e.Verdict+" "+e.Evidence+" "+e.Clear), " ")
	if said != "" {
		p.headf("%s", said)
	}
	section(p, "Blocked by", causeLines(e.Causes), same)
	if e.MoreCauses != "" {
		p.linef("  ... %s. -o json has every blocker, and unsnarl list %s the whole tree.", e.MoreCauses, text.Quote(n.ID))
	}
	section(p, "Also", e.Remarks, same)
	for _, s := range []report.Section{e.Users, e.Mentions, e.Uses, e.Names, e.Owners} {
		p.section(s, shortList)
	}
	p.section(e.LookedAt, longList)
	f := report.Free(g, n)
	p.section(f.Held, shortList)
	if len(f.Steps) > 0 {
		p.headf("%s (%s)", f.Heading, f.Plan.Takes())
		p.steps(f.Steps, causesShown, false)
		p.linef("  Run: %s", deleteCommand(g, f, reach))
	}
}

func causeLines(causes []graph.Cause) []string {
	var lines []string
	for _, c := range causes {
		lines = append(lines, causeLine(c))
		for _, command := range c.Commands {
			lines = append(lines, strings.Repeat("  ", c.Depth+1)+"Run: "+command)
		}
	}
	return lines
}

func causeLine(c graph.Cause) string {
	line := c.Sentence
	if c.Node != nil {
		line = report.WithID(line, c.Node.ID)
	}
	line = strings.Repeat("  ", c.Depth) + line + "."
	if c.Depth == 0 && c.Code != "" {
		line += " AWS would answer " + c.Code + "."
	}
	return line
}

// deleteCommand returns the unsnarl delete command to suggest for a report.Freeing.
func deleteCommand(g *graph.Graph, f report.Freeing, reach string) string {
	n := f.Target
	command := "unsnarl delete " + text.Quote(n.ID)
	if reach != "" && n.ARN != "" {
		command = "unsnarl delete " + text.Quote(n.ARN) // another account may use the same name
	}
	alone, err := plan.Make(g, plan.Request{Chosen: []graph.Key{n.Key}, Named: true, Allow: f.Plan.Allow})
	if err != nil || alone.Size() != f.Plan.Size() {
		command += " --subtree"
	}
	if n.Generic() {
		command += " --type " + text.Quote(n.Type)
	} else if len(g.Find(n.ID)) > 1 {
		command += " --kind " + n.Kind
	}
	account := g.Inventory.Account(n.Account)
	if account.Profile != "" {
		command += " --profile " + text.Quote(account.Profile)
	}
	if account.Demo {
		command += " --demo"
	} else if n.Region != graph.Global && n.ID != n.ARN {
		command += " --region " + text.Quote(n.Region)
	}
	if needs := f.Plan.Needs(); len(needs) > 0 {
		command += " --allow " + report.Consents(needs)
	}
	return command + reach
}
