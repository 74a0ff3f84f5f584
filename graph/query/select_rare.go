package query

import (
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/names"
)

// GapsIn returns the graph's gaps, and the failed listings of the rare kinds that the selection asks for: by their name, by an id,
// or through a state. For any other selection those are only blind spots.
func (s Selection) GapsIn(g *graph.Graph) []graph.Gap {
	reader := filterReader{strict: true}
	filter, _ := reader.read(s.Where) // Select reports a bad query
	words := slices.Concat(s.KindWords, filter.asks().kindWords)
	if len(s.KindWords) == 0 {
		words = append(words, KindWord{Kinds: s.Kinds})
	}
	var asked []string
	for _, word := range words {
		// A word such as "glue" means mostly other kinds.
		if !word.Loose || !slices.ContainsFunc(word.Kinds, func(kind string) bool { return !g.Kind(kind).Rare }) {
			asked = append(asked, word.Kinds...)
		}
	}
	for _, ref := range s.Refs {
		asked = append(asked, names.KindOf(ref))
	}
	for _, spot := range g.Inventory.Blind {
		if s.InState && stateHolds(g, spot.Kind) {
			asked = append(asked, spot.Kind)
		}
	}
	return g.GapsAbout(asked...)
}
