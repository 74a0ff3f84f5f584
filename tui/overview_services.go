package tui

import (
	"cmp"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
)

// overviewServices is the most services that get a row each, before the rest fold into one.
const overviewServices = 8

// unaccounted splits by service the resources that no owner, contact or tag accounts for. It starts open if they are most of the bill.
func (c *catalog) unaccounted(rest []*graph.Node, covered cover) *group {
	var services []*group
	for service, members := range byService(rest) {
		g := covered.share(c.group("service", service, query.Selected{Sure: members}))
		g.summary, services = true, append(services, g)
	}
	services = c.sorted(byName(services))
	if len(services) > overviewServices+1 {
		services = append(services[:overviewServices:overviewServices], sumOf("other services", services[overviewServices:]))
	}
	whole := sumOf("everything else", services)
	whole.about = "No owner, contact or common tag accounts for these."
	if 2*whole.price.Monthly > graph.Cost(c.Nodes) {
		whole.start = opened
	}
	return whole
}

// sumOf makes a row that only adds up some groups.
func sumOf(name string, groups []*group) *group {
	var members query.Selected
	var price report.Price
	for _, g := range groups {
		members.Sure, price = append(members.Sure, g.members.Sure...), price.Plus(g.price)
	}
	sum := heap("", name, members)
	sum.summary, sum.groups, sum.price = true, groups, price
	return sum
}

// byService groups resources by the service in their kind's ARNs. A part is in its parent's service.
func byService(nodes []*graph.Node) map[string][]*graph.Node {
	services := map[string]string{}
	for _, n := range nodes {
		if services[n.Kind] == "" {
			arn, _ := names.ParseARN(n.ARN)
			services[n.Kind] = arn.Service
		}
	}
	groups := map[string][]*graph.Node{}
	for _, n := range nodes {
		whole := cmp.Or(n.SelfOrWhole(func(n *graph.Node) bool { return n.Whole() == nil }), n)
		service := cmp.Or(services[whole.Kind], whole.Kind)
		if whole.Kind == graph.Unsupported {
			arn, _ := names.ParseARN(whole.ARN)
			ofType, _, _ := strings.Cut(strings.TrimPrefix(whole.Type, "AWS::"), "::")
			service = cmp.Or(arn.Service, strings.ToLower(ofType), service)
		}
		groups[service] = append(groups[service], n)
	}
	return groups
}
