package query

import (
	"errors"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// KindOfType returns the word that a CloudFormation type stands for, if a kind covers the type. The word is loose if the kind covers
// other types too, as db-cluster does both Neptune's and RDS's.
func KindOfType(typeName string) (word KindWord, covered bool) {
	for _, k := range names.Known {
		if types := strings.Fields(k.Stack); slices.Contains(types, typeName) {
			return KindWord{Word: typeName, Kinds: []string{k.Kind}, Loose: len(types) > 1}, true
		}
	}
	return KindWord{}, false
}

// ofItsSorts reports whether a resource is of one of the selection's kinds or types.
func (s Selection) ofItsSorts(n *graph.Node) bool {
	return len(s.Kinds)+len(s.Types) == 0 || slices.Contains(s.Kinds, n.Kind) || slices.Contains(s.Types, n.Type)
}

// Search finds what one of the selection's refs may mean. With Types, a plain name means only one of those types or of Kinds.
// An ARN or an EC2 id may mean anything, so that one command can name a generic resource and the role that it runs under.
func (s Selection) Search(g *graph.Graph, ref string) (found []*graph.Node, byHost bool) {
	if len(s.Types) == 0 {
		return g.Search(ref, s.Kinds...)
	}
	typed := g.NodesThat(func(n *graph.Node) bool { return slices.Contains(s.Types, n.Type) })
	found = slices.DeleteFunc(slices.Clone(typed), func(n *graph.Node) bool { return n.Identifier != ref && n.ID != ref && n.ARN != ref })
	if len(found) == 0 && names.IsUnique(ref) {
		return g.Search(ref)
	}
	if len(found) == 0 {
		found = slices.DeleteFunc(typed, func(n *graph.Node) bool { return n.Name != ref })
	}
	if len(s.Kinds) == 0 {
		return found, false
	}
	ofKinds, byHost := g.Search(ref, s.Kinds...)
	found = append(found, ofKinds...)
	slices.SortFunc(found, graph.ByIndex)
	return slices.Compact(found), byHost
}

// typeName is the filter's type: field. It takes a whole type or its service, with or without "AWS::": Kendra::Index, or kendra.
func (r *filterReader) typeName(value string) (test, error) {
	value = strings.TrimPrefix(strings.ToLower(value), "aws::")
	word, covered := KindWord{}, false
	for _, k := range names.Known {
		if !covered && strings.EqualFold(k.Stack, "AWS::"+value) {
			word, covered = KindOfType(k.Stack)
		}
	}
	fits := func(typeName string) bool {
		name, isType := strings.CutPrefix(typeName, "AWS::")
		return isType && (r.fits(name, value) || r.fits(text.UpTo(name, ":"), value))
	}
	matches := func(n *graph.Node) bool { return slices.Contains(word.Kinds, n.Kind) || fits(n.Type) }
	if r.graph != nil && !covered && !r.graph.ListedType(fits) && !slices.ContainsFunc(r.graph.Nodes, matches) {
		return nil, errors.New("the scan did not list that type; add --type or --deep")
	}
	return matches, nil
}
