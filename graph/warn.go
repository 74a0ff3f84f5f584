package graph

import (
	"fmt"
	"slices"
	"strings"
)

// warn adds what a reviewer should know and no consent covers.
func (p *planner) warn() {
	owned := map[*Owner][]*Node{}
	var far, late []*Node
	account := p.Inventory.Account(p.plan.Account)
	for _, n := range p.members {
		if !p.goes[n.Index] || n.deleting {
			continue
		}
		for _, c := range n.Claims {
			if !n.Info.Severable || c.Owner.Sort == terraform {
				owned[c.Owner] = append(owned[c.Owner], n)
			}
		}
		for _, note := range n.Notes {
			p.warnf("%s: %s.", n.Title(), Clean(note))
		}
		if n.Idle != nil && n.Idle.Everywhere || n.Region == Global && len(n.Notes) > 0 {
			far = append(far, n)
		}
		if n.Late {
			late = append(late, n)
		}
	}
	for _, o := range p.Owners {
		switch members := owned[o]; {
		case len(members) == 0 || o.minor():
		case o.Sort == terraform:
			members = slices.DeleteFunc(members, func(n *Node) bool { return n.Address == "" })
			p.warnf("%s still manages %s of these; terraform apply would make them again.", o.Title(), Count(len(members), "resource"))
		case o.Sort == stack && slices.ContainsFunc(o.alive, func(n *Node) bool { return n.Kind == kindStack && p.stays(n) }):
			p.warnf("%s still manages %s; deleting outside the stack makes it drift.", o.Title(), titles(members))
		case o.Life == Live && o.Sort != stack:
			p.warnf("%s is live: it has %s.", o.Title(), titles(o.alive))
		}
	}
	if len(far) > 0 && !account.AllRegions {
		p.warnf("Only %s was checked for users of %s; --region all checks the rest.", Clean(strings.Join(account.Regions, ", ")), titles(far))
	}
	if len(late) > 0 {
		p.warnf("The protection and contents of %s are checked before a delete, not here.", titles(late))
	}
}

func (p *planner) warnf(format string, args ...any) {
	p.plan.Warnings = append(p.plan.Warnings, fmt.Sprintf(format, args...))
}
