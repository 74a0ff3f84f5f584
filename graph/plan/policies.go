package plan

import (
	"context"
	"slices"

	"unsnarl/graph"
)

// policiesRead is the most of one kind whose policies a review reads. Each takes a call.
const policiesRead = 300

// principalsAmong returns the roles and users that an undo could make again, as strangers to every policy that stays.
func principalsAmong(nodes []*graph.Node) []*graph.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *graph.Node) bool { return !n.Info.Principal || n.ForGood != "" || n.Going })
}

func unreadPolicies(g *graph.Graph, account string) []*graph.Node {
	return g.NodesThat(func(n *graph.Node) bool { return n.PolicyUnread && n.Account == account && !n.Going })
}

// withPolicies returns the graph with the policies that a scan leaves unread, if one of some resources could be named in them.
func withPolicies(ctx context.Context, g *graph.Graph, reader graph.Reader, going []*graph.Node) *graph.Graph {
	principals := principalsAmong(going)
	if len(principals) == 0 {
		return g
	}
	var unread []*graph.Resource
	counts := map[string]int{}
	for _, n := range unreadPolicies(g, principals[0].Account) {
		unread = append(unread, n.Resource)
		counts[n.Kind]++
	}
	read := reader.ReadPolicies(ctx, slices.DeleteFunc(unread, func(r *graph.Resource) bool { return counts[r.Kind] > policiesRead }))
	if len(read) == 0 {
		return g
	}
	return g.Update(read, nil)
}

// warnOfPolicies names the policies that could hold on to a deleted role or user unseen.
func (p *planner) warnOfPolicies() {
	principals := principalsAmong(slices.DeleteFunc(slices.Clone(p.members), p.Stays))
	if len(principals) == 0 {
		return
	}
	p.warnf("After an undo, a policy in another account that names %s must be saved again: it holds on to the one that was deleted.",
		graph.Titles(principals))
	// What AWS recovers comes back with its old policy, which an undo can mend only if it was read.
	unread := slices.DeleteFunc(unreadPolicies(p.Graph, p.plan.Account), func(n *graph.Node) bool { return !p.Stays(n) && !n.Info.Recovers })
	if len(unread) > 0 {
		p.warnf("The same may be true of %s, whose policies were not read.", graph.Titles(unread))
	}
}
