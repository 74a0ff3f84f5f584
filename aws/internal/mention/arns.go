package mention

import (
	"index/suffixarray"
	"slices"
	"strings"

	"unsnarl/graph"
)

// arnIndex finds resources by any part of their ARNs. Without it, thousands of patterns would each be tried on thousands of ARNs.
type arnIndex struct {
	resources []*graph.Resource
	text      []byte             // their ARNs, one after another
	starts    []int              // each one's offset in text
	parts     *suffixarray.Index // made on first use
}

func (a *arnIndex) add(r *graph.Resource) {
	a.resources, a.starts, a.text = append(a.resources, r), append(a.starts, len(a.text)), append(a.text, r.ARN...)
}

// fewCandidates is how often a part of a pattern may occur, and still narrow the search.
const fewCandidates = 200

// candidates returns, in their order, some resources that include all that match a pattern.
func (a *arnIndex) candidates(pattern string) []*graph.Resource {
	if a.parts == nil {
		a.parts = suffixarray.New(a.text)
	}
	for _, spelt := range slices.Backward(strings.FieldsFunc(pattern, func(r rune) bool { return r == '*' || r == '?' })) {
		if offsets := a.parts.Lookup([]byte(spelt), fewCandidates+1); len(offsets) <= fewCandidates {
			return a.resourcesAt(offsets)
		}
	}
	return a.resources
}

func (a *arnIndex) resourcesAt(offsets []int) []*graph.Resource {
	slices.Sort(offsets)
	found := make([]*graph.Resource, len(offsets))
	for i, offset := range offsets {
		next, _ := slices.BinarySearch(a.starts, offset+1)
		found[i] = a.resources[next-1]
	}
	return slices.Compact(found)
}
