package query

import (
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// findAll returns the one resource that each ref means. Its match doubts those that were found only by an address or host name.
func findAll(g *graph.Graph, s Selection) ([]*graph.Node, match, error) {
	var all []*graph.Node
	host := map[*graph.Node]string{} // for each of all, the ref by whose address it was found, or ""
	for _, ref := range s.Refs {
		found, byHost := s.Search(g, ref)
		if len(found) == 0 {
			return nil, match{}, graph.InputErrorf("%s %w in %s", shown(ref), graph.ErrNotFound, g.Scope())
		}
		if len(found) > 1 {
			return nil, match{}, ambiguous(ref, found)
		}
		n := found[0]
		if _, seen := host[n]; !seen {
			all, host[n] = append(all, n), shown(ref)
		}
		if !byHost {
			host[n] = ""
		}
	}
	return all, match{
		broad:  func(*graph.Node) bool { return true },
		narrow: func(n *graph.Node) bool { return host[n] == "" },
		doubt:  func(n *graph.Node) string { return onlyByHost(host[n]) },
	}, nil
}

// shown is a ref as a message or a plan may repeat it. A database's URL often has its password.
func shown(ref string) string { return text.Clean(text.WithoutURLSecrets(ref)) }

func ambiguous(ref string, found []*graph.Node) error {
	var lines strings.Builder
	for _, n := range found {
		fmt.Fprintf(&lines, "\n  %s  (%s, %s)", text.Clean(n.ID), n.Kind, n.Region)
		if n.Name != "" && n.Name != n.ID && n.Name != ref {
			lines.WriteString("  " + n.Label())
		}
		if vpc := n.Network(); vpc != nil && vpc != n {
			lines.WriteString("  in " + vpc.Title())
		}
	}
	return graph.InputErrorf("%s is ambiguous; give one of these ids, or add --kind or --region:%s", shown(ref), lines.String())
}

// withList adds the resources of the selection's list to those of its refs. A row that has gone is no error, unlike a ref.
func (found *Selected) withList(g *graph.Graph, s Selection, nodes []*graph.Node) (_ []*graph.Node, err error) {
	kinds := s.Kinds
	if len(s.Types) > 0 {
		kinds = append(slices.Clip(kinds), graph.Unsupported)
	}
	found.List, err = s.List.Match(g, kinds)
	found.Gaps = append(found.List.Gaps(), g.UnlistedTypes(s.Types)...)
	nodes = append(nodes, found.List.Nodes...)
	slices.SortFunc(nodes, graph.ByIndex)
	return slices.Compact(nodes), err
}
