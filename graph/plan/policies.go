package plan

import (
	"slices"

	"unsnarl/graph"
)

// principalsAmong returns the restorable roles and users. A restored copy has a new unique id, which existing policies do not match.
func principalsAmong(nodes []*graph.Node) []*graph.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *graph.Node) bool { return !n.Info.Principal || n.ForGood != "" || n.Going })
}

func unreadPolicies(g *graph.Graph, account string) []*graph.Node {
	return g.NodesThat(func(n *graph.Node) bool { return n.PolicyUnread && n.Account == account && !n.Going })
}

// warnOfPolicies warns that unread policies may name a role or user in the plan, and would not match its restored copy.
func (p *planner) warnOfPolicies() {
	principals := principalsAmong(slices.DeleteFunc(slices.Clone(p.members), p.Stays))
	if len(principals) == 0 {
		return
	}
	p.warnf("After an undo, a policy in another account that names %s must be saved again: it holds on to the one that was deleted.",
		graph.Titles(principals))
	// Deleted resources count too if AWS recovers them with their old policy, since an undo can fix only a policy that was read.
	unread := slices.DeleteFunc(unreadPolicies(p.Graph, p.plan.Account), func(n *graph.Node) bool { return !p.Stays(n) && !n.Info.Recovers })
	if len(unread) > 0 {
		p.warnf("The same may be true of %s, whose policies were not read.", graph.Titles(unread))
	}
}
