package plan

import (
	"cmp"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// stray is a resource that no kind covers, and that the plan cannot delete. So it holds back the resources that it may use.
type stray struct {
	title string
	arn   string
	names []string // the ids and names in its Terraform state entry
	known bool     // names lists everything that it uses
}

// fewStrays is how many strays are named as the users of one resource.
const fewStrays = 3

// listStrays moves the chosen strays to Plan.Unsupported, and records which resources of the plan any stray may use.
func (p *planner) listStrays() {
	entries := p.unmatched()
	listed := map[string]bool{}
	for _, n := range p.members {
		if n.Kind != graph.Unsupported {
			continue
		}
		listed[cmp.Or(n.ARN, n.ID)] = true
		if n.Generic() && (p.req.AsksGeneric || p.allows(graph.Generic, n) || n.GoesWithItsStack(p.Stays)) {
			// Its links and its objections now speak for it.
			entries = slices.DeleteFunc(entries, func(u clue.Unmatched) bool { return u.ARN != "" && u.ARN == n.ARN })
			continue
		}
		p.goes[n.Index] = false
		if managers := n.Managers(); len(managers) > 0 && !p.Stays(managers[0].A) {
			p.warnf("%s goes with %s; unsnarl cannot check that it has gone.", n.Title(), managers[0].A.Title())
			continue
		}
		p.plan.Unsupported = append(p.plan.Unsupported, n.Item())
		if !slices.ContainsFunc(entries, func(u clue.Unmatched) bool { return u.ARN == n.ID }) {
			p.holdFor(stray{title: n.Title(), arn: cmp.Or(n.ARN, n.ID)})
		}
	}
	if len(p.plan.Unsupported) > 0 && !p.req.AsksGeneric && !slices.Contains(p.req.Allow, graph.Generic) {
		p.warnf("With --allow generic, what has no kind is deleted through Cloud Control, where that can.")
	}
	for _, u := range entries {
		p.holdFor(stray{title: text.Clean(u.Address), arn: u.ARN, names: u.Names, known: len(u.Names) > 0})
	}
	for _, u := range p.req.Unmatched {
		if !listed[u.ARN] && p.way == nil {
			p.plan.Unsupported = append(p.plan.Unsupported, p.itemOf(u))
		}
	}
}

// unmatched returns the entries that no kind covers, in the chosen states of the plan's account. Other states raise their own objection.
func (p *planner) unmatched() []clue.Unmatched {
	var entries []clue.Unmatched
	for _, f := range p.ChosenStates() {
		if f.MayCover(p.plan.Account) {
			entries = append(entries, f.Unmatched...)
		}
	}
	return entries
}

func (p *planner) itemOf(u clue.Unmatched) graph.Item {
	arn, _ := names.ParseARN(u.ARN)
	key := graph.Key{Account: cmp.Or(arn.Account, p.plan.Account), Region: cmp.Or(arn.Region, graph.Global), Kind: graph.Unsupported,
		ID: cmp.Or(u.ARN, u.ID)}
	return graph.Item{Key: key, Name: u.Address, Title: text.Clean(u.Address + " (" + key.ID + ")"), ARN: u.ARN}
}

func (p *planner) holdFor(s stray) {
	hold := func(n *graph.Node, how string) {
		if p.goes[n.Index] && len(p.strayUsers[n]) < fewStrays {
			p.strayUsers[n] = append(p.strayUsers[n], s.title+", which unsnarl cannot delete, "+how)
		}
	}
	for _, name := range s.names {
		for _, n := range p.Names[name] {
			if !n.Info.Attachment {
				hold(n, "names it")
			}
		}
	}
	arn, ok := names.ParseARN(s.arn)
	if s.known || !ok {
		return
	}
	for _, n := range p.rolesFor(arn.Service) {
		hold(n, "may run under it")
	}
}

// rolesFor returns the roles in the plan that a service may assume.
func (p *planner) rolesFor(service string) []*graph.Node {
	roles, known := p.assumers[service]
	if !known {
		roles = p.NodesThat(func(n *graph.Node) bool { return n.Info.Assumer && p.goes[n.Index] && n.TrustsService(service) })
		p.assumers[service] = roles
	}
	return roles
}
