package query

import (
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// byOwner returns the test for --owner. An owner's name selects all of its attempts, and an attempt's ID selects just that attempt.
func byOwner(g *graph.Graph, name string) (func(*graph.Node) Fit, error) {
	var named []*graph.Owner
	for _, o := range g.Owners {
		if o.Name == name || qualifiedName(o) == name {
			named = append(named, o)
		}
		for _, a := range o.Attempts {
			if a.ID == name && o.Name != name {
				return func(n *graph.Node) Fit { return attemptFit(n, o, a) }, nil
			}
		}
	}
	if major := slices.DeleteFunc(slices.Clone(named), (*graph.Owner).Minor); len(major) > 0 {
		named = major
	}
	switch {
	case len(named) == 0 && slices.Contains(g.Sharers, name):
		return func(*graph.Node) Fit { return NoFit }, nil
	case len(named) == 0:
		return nil, noOwner(g, name)
	case len(named) > 1:
		var choices []string
		for _, o := range named {
			choices = append(choices, fmt.Sprintf("\n  --owner %s  (%s, account %s)", text.Clean(qualifiedName(o)), o.Life, o.Account))
		}
		return nil, graph.InputErrorf("%s names more than one owner; choose one:%s", text.Clean(name), strings.Join(choices, ""))
	case named[0].Ambiguous():
		var choices []string
		for _, a := range named[0].Attempts {
			choices = append(choices, fmt.Sprintf("\n  --owner %s  (%s, %s)", text.Clean(a.ID), a.Life, text.Count(len(a.Members), "resource")))
		}
		return nil, graph.InputErrorf("%s is ambiguous: it has both a live and a dead attempt; choose one by its ID:%s",
			text.Clean(name), strings.Join(choices, ""))
	}
	return func(n *graph.Node) Fit { return claimFit(n.ClaimBy(named[0])) }, nil
}

// qualifiedName prefixes the owner's sort, as in cluster/ocp4, to tell apart owners of the same name.
func qualifiedName(o *graph.Owner) string {
	return strings.ToLower(strings.Fields(o.Sort)[0]) + "/" + o.Name
}

func noOwner(g *graph.Graph, name string) error {
	var known []string
	for _, o := range g.Owners {
		known = append(known, text.Clean(o.Name))
	}
	hint := "no resource there carries an owner's tags"
	if len(known) > 0 {
		hint = "the owners there are " + strings.Join(known[:min(len(known), 12)], ", ")
	}
	if i := slices.IndexFunc(known, func(other string) bool { return nearly(other, name) }); i >= 0 {
		hint = "did you mean " + known[i] + "?"
	}
	return graph.InputErrorf("owner %s %w in %s; %s", text.Clean(name), graph.ErrNotFound, g.Scope(), hint)
}

func claimFit(c *graph.Claim) Fit {
	switch {
	case c == nil:
		return NoFit
	case c.Evidence == graph.Probable:
		return LikelyFit
	}
	return SureFit
}

// attemptFit tests whether a resource belongs to one attempt. A resource that has the owner's name but no attempt ID matches if the
// owner has only one attempt. Otherwise it is a likely match if it is in the attempt's VPC.
func attemptFit(n *graph.Node, o *graph.Owner, a *graph.Attempt) Fit {
	c := n.ClaimBy(o)
	switch {
	case c == nil:
		return NoFit
	case c.Attempt == a || len(o.Attempts) == 1:
		return claimFit(c)
	case c.Attempt == nil && n.Network() != nil && slices.Contains(a.Members, n.Network()):
		return LikelyFit
	}
	return NoFit
}

// byMetadata selects the resources of the cluster in an OpenShift metadata.json. An old file also matches by cluster name.
// If a live cluster has since reused that name, only the attempt with the file's own ID is selected.
func byMetadata(g *graph.Graph, m clue.Metadata) func(*graph.Node) Fit {
	matches := func(n *graph.Node) bool {
		return !n.Shared && slices.ContainsFunc(m.Identifiers, func(want map[string]string) bool {
			for key, value := range want {
				if value == "" || n.Tags[key] != value {
					return false
				}
			}
			return len(want) > 0
		})
	}
	var owners []*graph.Owner
	for _, n := range g.Nodes {
		for _, c := range n.Claims {
			if c.Owner.Sort == tags.Cluster && c.Evidence == graph.Tagged && !slices.Contains(owners, c.Owner) && matches(n) &&
				identifies(m, c.Owner) {
				owners = append(owners, c.Owner)
			}
		}
	}
	return func(n *graph.Node) Fit {
		for _, o := range owners {
			c := n.ClaimBy(o)
			own := slices.IndexFunc(o.Attempts, func(a *graph.Attempt) bool { return a.ID == m.ID })
			rival := slices.ContainsFunc(o.Attempts, func(a *graph.Attempt) bool { return a.ID != m.ID && !a.Silent && o.Life == graph.Live })
			switch {
			case c == nil:
			case rival && own < 0:
				return NoFit
			case rival:
				return attemptFit(n, o, o.Attempts[own])
			case c.Attempt == nil || c.Attempt.ID == m.ID || matches(n) || c.From != nil && matches(c.From):
				return claimFit(c)
			}
		}
		return FitIf(matches(n))
	}
}

// identifies reports whether the metadata is about this owner, rather than another owner that is tagged on the same resource.
func identifies(m clue.Metadata, o *graph.Owner) bool {
	return o.Name == m.Name || o.Name == m.InfraID || slices.ContainsFunc(o.Attempts, func(a *graph.Attempt) bool { return a.ID == m.ID })
}

// OwnedBy returns an owner's members, or one attempt's, as --owner selects them.
func OwnedBy(g *graph.Graph, o *graph.Owner, a *graph.Attempt) Selected {
	var found Selected
	for _, n := range o.Members {
		best := claimFit(n.ClaimBy(o))
		if a != nil {
			best = attemptFit(n, o, a)
		}
		switch best {
		case SureFit:
			found.Sure = append(found.Sure, n)
		case LikelyFit:
			found.Likely = append(found.Likely, n)
		}
	}
	return found
}
