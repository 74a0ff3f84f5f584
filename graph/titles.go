package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"unsnarl/graph/text"
)

// manyNames is the most resources for which Titles gives no count by kind.
const manyNames = 8

// Titles names a few resources, and counts the rest.
func Titles(nodes []*Node) string {
	if len(nodes) > manyNames {
		return Tally(nodes) + ", such as " + nodes[0].Title() + " and " + nodes[1].Title()
	}
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.Title()
	}
	return text.List(names)
}

// Tally counts resources by kind, the commonest first: "9000 instances and 3 roles".
func Tally(nodes []*Node) string {
	counts := map[string]int{}
	for _, n := range nodes {
		counts[n.Info.Noun]++
	}
	nouns := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	var parts []string
	rest := len(nodes)
	for _, noun := range nouns[:min(len(nouns), 4)] {
		rest -= counts[noun]
		parts = append(parts, text.Count(counts[noun], noun))
	}
	if rest > 0 {
		parts = append(parts, fmt.Sprintf("%d more", rest))
	}
	return text.And(parts)
}
