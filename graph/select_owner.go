package graph

import (
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph/clue"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// byOwner selects by a name, which means every attempt, or by an ID, which means one.
func (g *Graph) byOwner(name string) (func(*Node) Fit, error) {
	var named []*Owner
	for _, o := range g.Owners {
		if o.Name == name || o.selector() == name {
			named = append(named, o)
		}
		for _, a := range o.Attempts {
			if a.ID == name && o.Name != name {
				return func(n *Node) Fit { return n.attemptFit(o, a) }, nil
			}
		}
	}
	if major := slices.DeleteFunc(slices.Clone(named), (*Owner).Minor); len(major) > 0 {
		named = major
	}
	switch {
	case len(named) == 0 && slices.Contains(g.Sharers, name):
		return func(*Node) Fit { return NoFit }, nil
	case len(named) == 0:
		return nil, g.noOwner(name)
	case len(named) > 1:
		var choices []string
		for _, o := range named {
			choices = append(choices, fmt.Sprintf("\n  --owner %s  (%s, account %s)", text.Clean(o.selector()), o.Life, o.Account))
		}
		return nil, InputErrorf("%s names more than one owner; choose one:%s", text.Clean(name), strings.Join(choices, ""))
	case named[0].Ambiguous():
		var choices []string
		for _, a := range named[0].Attempts {
			choices = append(choices, fmt.Sprintf("\n  --owner %s  (%s, %s)", text.Clean(a.ID), a.Life, text.Count(len(a.Members), "resource")))
		}
		return nil, InputErrorf("%s is ambiguous: it has both a live and a dead attempt; choose one by its ID:%s",
			text.Clean(name), strings.Join(choices, ""))
	}
	return func(n *Node) Fit { return n.ClaimBy(named[0]).fit() }, nil
}

// selector names the owner with its sort, for when the name alone is not enough.
func (o *Owner) selector() string {
	return strings.ToLower(strings.Fields(o.Sort)[0]) + "/" + o.Name
}

func (g *Graph) noOwner(name string) error {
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
	return InputErrorf("owner %s %w in %s; %s", text.Clean(name), ErrNotFound, g.Scope(), hint)
}

func (c *Claim) fit() Fit {
	switch {
	case c == nil:
		return NoFit
	case c.Evidence == Probable:
		return LikelyFit
	}
	return SureFit
}

// attemptFit tests a resource against one attempt. What carries only the name
// is the attempt's if there is no other, and likely so if it is in its VPC.
func (n *Node) attemptFit(o *Owner, a *Attempt) Fit {
	c := n.ClaimBy(o)
	switch {
	case c == nil:
		return NoFit
	case c.Attempt == a || len(o.Attempts) == 1:
		return c.fit()
	case c.Attempt == nil && n.Network() != nil && slices.Contains(a.Members, n.Network()):
		return LikelyFit
	}
	return NoFit
}

// byMetadata selects what an OpenShift metadata.json identifies. An old file
// also matches by name, which a live cluster may have taken since; then only
// the file's own ID counts.
func (g *Graph) byMetadata(m clue.Metadata) func(*Node) Fit {
	matches := func(n *Node) bool {
		return !n.Shared && slices.ContainsFunc(m.Identifiers, func(want map[string]string) bool {
			for key, value := range want {
				if value == "" || n.Tags[key] != value {
					return false
				}
			}
			return len(want) > 0
		})
	}
	var owners []*Owner
	for _, n := range g.Nodes {
		for _, c := range n.Claims {
			if c.Owner.Sort == tags.Cluster && c.Evidence == Tagged && !slices.Contains(owners, c.Owner) && matches(n) && identifies(m, c.Owner) {
				owners = append(owners, c.Owner)
			}
		}
	}
	return func(n *Node) Fit {
		for _, o := range owners {
			c := n.ClaimBy(o)
			own := slices.IndexFunc(o.Attempts, func(a *Attempt) bool { return a.ID == m.ID })
			rival := slices.ContainsFunc(o.Attempts, func(a *Attempt) bool { return a.ID != m.ID && !a.Silent && o.Life == Live })
			switch {
			case c == nil:
			case rival && own < 0:
				return NoFit
			case rival:
				return n.attemptFit(o, o.Attempts[own])
			case c.Attempt == nil || c.Attempt.ID == m.ID || matches(n) || c.From != nil && matches(c.From):
				return c.fit()
			}
		}
		return FitIf(matches(n))
	}
}

// identifies reports whether the file speaks of this owner, and not of another
// whose tag happens to share a resource with it.
func identifies(m clue.Metadata, o *Owner) bool {
	return o.Name == m.Name || o.Name == m.InfraID || slices.ContainsFunc(o.Attempts, func(a *Attempt) bool { return a.ID == m.ID })
}

// OwnedBy returns an owner's members, or one attempt's, as --owner selects them.
func (g *Graph) OwnedBy(o *Owner, a *Attempt) Selected {
	var found Selected
	for _, n := range o.Members {
		best := n.ClaimBy(o).fit()
		if a != nil {
			best = n.attemptFit(o, a)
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
