package graph

import (
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph/names"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// Find returns the resources that an id, ARN, name or Terraform address could mean.
func (g *Graph) Find(ref string, kinds ...string) []*Node {
	found := g.findExact(ref, kinds)
	if len(found) > 0 {
		return found
	}
	// Try cleaned-up forms only after the exact text fails, so that one name is never mistaken for another.
	pasted := names.ReadPasted(ref)
	if pasted.Kind != "" && len(kinds) == 0 {
		kinds = []string{pasted.Kind}
	}
	elsewhere := func(n *Node) bool { return pasted.Region != "" && n.Region != Global && n.Region != pasted.Region }
	for _, candidate := range pasted.Candidates {
		found = slices.DeleteFunc(g.findExact(candidate, kinds), elsewhere)
		if len(found) > 0 {
			return found
		}
	}
	return g.findInAnyCase(append(pasted.Candidates, ref), kinds, elsewhere)
}

// findInAnyCase looks up DNS names, which ignore case. All other names are case-sensitive.
func (g *Graph) findInAnyCase(refs, kinds []string, elsewhere func(*Node) bool) []*Node {
	for _, ref := range refs {
		if !strings.Contains(ref, ".") || ref == strings.ToLower(ref) {
			continue
		}
		found := slices.DeleteFunc(g.findExact(strings.TrimSuffix(strings.ToLower(ref), "."), kinds), elsewhere)
		if len(found) > 0 && !slices.ContainsFunc(found, func(n *Node) bool { return n.Region != Global }) {
			return found
		}
	}
	return nil
}

func (g *Graph) findExact(ref string, kinds []string) []*Node {
	if ref == "" {
		return nil
	}
	wanted := func(n *Node) bool { return len(kinds) == 0 || slices.Contains(kinds, n.Kind) }
	var found []*Node
	// An ARN or an EC2 id means one thing. A name may be one kind's id and another's name.
	for _, n := range g.Names[ref] {
		if wanted(n) && (n.ARN == ref || n.ID == ref && (strings.ContainsAny(ref, ":,") || names.KindOf(ref) == n.Kind)) {
			found = append(found, n)
		}
	}
	if len(found) > 0 {
		return found
	}
	for _, n := range g.Nodes {
		if wanted(n) && (n.ID == ref || n.Name == ref || n.Address == ref || n.Tags[tags.Name] == ref && !n.Fixed) {
			found = append(found, n)
		}
	}
	// A user that vetting found, such as a pipeline, often has the name of the role that it uses. The name still means the role.
	if slices.ContainsFunc(found, func(n *Node) bool { return n.Kind != Unsupported }) {
		found = slices.DeleteFunc(found, func(n *Node) bool { return n.Kind == Unsupported && n.Type != "" })
	}
	if len(found) > 0 {
		return found
	}
	// Try aliases last. Skip attachments, which share the aliases of the resources that they attach.
	return slices.DeleteFunc(slices.Clone(g.Names[ref]), func(n *Node) bool { return !wanted(n) || n.Info.Attachment })
}

// Scope names the scanned accounts and regions: "account 123456789012 (us-east-1)".
func (g *Graph) Scope() string {
	var places []string
	for _, a := range g.Inventory.Accounts {
		places = append(places, fmt.Sprintf("account %s (%s)", a.ID, text.List(a.Regions)))
	}
	return text.Clean(text.List(places))
}
