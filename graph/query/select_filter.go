package query

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Filtered narrows s to the resources that match a filter. Words follow the same rules as their flags: owner:x acts as --owner x,
// and is:orphan as --orphans. Only is:final-snapshot makes final snapshots deletable.
// A resource that matches only broadly (see match) is likely.
func Filtered(g *graph.Graph, s Selected, f Filter) Selected {
	asked := f.asks()
	s.Unused = s.Unused || asked.orphans || asked.suspects || asked.due
	s.SkipNew = s.SkipNew || asked.orphans && !s.Named
	owners, err := ownerTests(g, asked.owners)
	if err != nil {
		s.Ambiguous = err
	}
	sharedName := sharedVPCName(g, asked.vpcs)
	isSure := func(n *graph.Node) bool {
		owned := len(asked.owners) == 0 || slices.ContainsFunc(owners, func(test func(*graph.Node) Fit) bool { return test(n) == SureFit })
		return owned && (!asked.orphans || !n.LikelyOrphan)
	}
	all, wereSure := s.All(), len(s.Sure)
	s.Sure, s.Likely, s.Doubts = nil, nil, maps.Clone(s.Doubts)
	for i, n := range all {
		if !f.Matches(n) {
			continue
		}
		switch doubt := cmp.Or(sharedName, f.doubtAbout(n)); {
		case doubt != "":
			s.addDoubtful(n, doubt)
		case i < wereSure && isSure(n):
			s.Sure = append(s.Sure, n)
		default:
			s.Likely = append(s.Likely, n)
		}
		if asked.finals {
			s.ByID = append(s.ByID, n)
		}
	}
	return s
}

// sharedVPCName says so if one of the words is the name of several VPCs. Otherwise it returns "".
func sharedVPCName(g *graph.Graph, words []string) string {
	for _, word := range words {
		if named := g.NodesThat(func(n *graph.Node) bool { return n.Info.Network && strings.EqualFold(n.Name, word) }); len(named) > 1 {
			return text.Clean(text.Count(len(named), "VPC") + " are named " + word + "; give the id of one to be sure of it")
		}
	}
	return ""
}

// OfContact selects resources that share a contact, as contact:NAME does.
func OfContact(nodes []*graph.Node) Selected {
	var s Selected
	for _, n := range nodes {
		if n.ContactGuessed {
			s.addDoubtful(n, guessedContact(n))
		} else {
			s.Sure = append(s.Sure, n)
		}
	}
	return s
}

// SkipsNew reports whether the filter has is:orphan, in which case a plan leaves out resources created in the last hour.
func (f Filter) SkipsNew() bool { return f.asks().orphans }

// ownerTests returns an --owner test for each owner or attempt that the words name, ignoring case. The error reports an ambiguous name.
func ownerTests(g *graph.Graph, words []string) (tests []func(*graph.Node) Fit, ambiguous error) {
	var names []string
	for _, o := range g.Owners {
		names = append(names, o.Name)
		for _, a := range o.Attempts {
			names = append(names, a.ID)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, name) }) {
			continue
		}
		test, err := byOwner(g, name)
		switch {
		case err == nil:
			tests = append(tests, test)
		case !errors.Is(err, graph.ErrNotFound):
			ambiguous = err
		}
	}
	return tests, ambiguous
}
