package graph

import (
	"cmp"
	"slices"

	"unsnarl/graph/names"
)

// Search is Find for a person who asks "what is this?". If ref names nothing, it is read as an IP address, a host name or a URL.
// byHost says so. An address can pass from one resource to another, so that answer is no ground for a delete.
func (g *Graph) Search(ref string, kinds ...string) (found []*Node, byHost bool) {
	if found = g.Find(ref, kinds...); len(found) > 0 {
		return found, false
	}
	host := names.Host(ref)
	if host == "" {
		return nil, false
	}
	unwanted := func(n *Node) bool { return n.Info.Attachment || len(kinds) > 0 && !slices.Contains(kinds, n.Kind) }
	for _, n := range g.Nodes {
		if !slices.Contains(n.Hosts, host) {
			continue
		}
		if holders := slices.DeleteFunc(n.interfaceHolders(), unwanted); len(holders) > 0 {
			found = append(found, holders...)
		} else if !unwanted(n) {
			found = append(found, n)
		}
	}
	if len(found) == 0 {
		found = slices.DeleteFunc(slices.Clone(g.Names[names.BucketHost.ReplaceAllString(host, "$1")]), unwanted)
	}
	slices.SortFunc(found, ByIndex)
	return slices.Compact(found), len(found) > 0
}

// interfaceHolders returns what a network interface serves: an instance, a load balancer, or the functions that share it.
func (n *Node) interfaceHolders() []*Node {
	if !n.Info.Interface {
		return nil
	}
	var holders []*Node
	for _, e := range n.toWholes() {
		holders = append(holders, cmp.Or(e.B.GoesWith(), e.B))
	}
	for _, e := range n.In {
		if e.attaches() {
			holders = append(holders, e.A)
		}
	}
	return holders
}

// attaches reports whether A is an instance that has the interface B, which would outlive it.
func (e *Edge) attaches() bool { return e.B.Info.Interface && e.A.Info.Live && e.Blocking() }

// HasHostThat reports whether a test is true of an address or host name of the resource, or of one of its network interfaces.
// Aliases count too, since links find most resources that have a host name by it.
func (n *Node) HasHostThat(is func(host string) bool) bool {
	if slices.ContainsFunc(n.Hosts, is) || !n.Info.Attachment && slices.ContainsFunc(n.Aliases, is) {
		return true
	}
	for _, e := range n.In {
		if e.Relation == PartOf && slices.ContainsFunc(e.A.Hosts, is) && e.A.Info.Interface {
			return true
		}
	}
	return n.Info.Live && slices.ContainsFunc(n.Out, func(e *Edge) bool { return e.attaches() && slices.ContainsFunc(e.B.Hosts, is) })
}

// AllHosts returns the addresses and host names of the resource and its network interfaces, the shortest first.
func (n *Node) AllHosts() []string {
	hosts := slices.Clone(n.Hosts)
	for part := range n.PartsAndMembers() {
		if part.Info.Interface {
			hosts = append(hosts, part.Hosts...)
		}
	}
	slices.SortFunc(hosts, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return slices.Compact(hosts)
}
