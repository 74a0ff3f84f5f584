package graph

import (
	"cmp"
	"slices"

	"unsnarl/graph/tags"
)

// TagGroup is the resources that carry one tag, or have one contact.
type TagGroup struct {
	Key, Value string
	Members    []*Node
}

// TagGroups groups resources by each tag but Name, largest first. Tags that differ in case or outer spaces share the commonest spelling.
func (g *Graph) TagGroups() []TagGroup {
	spelt := map[[2]string][]*Node{}
	for _, n := range g.Nodes {
		for key, value := range n.Tags {
			if key != tags.Name {
				spelt[[2]string{key, value}] = append(spelt[[2]string{key, value}], n)
			}
		}
	}
	spellings := make([]TagGroup, 0, len(spelt))
	for tag, members := range spelt {
		spellings = append(spellings, TagGroup{tag[0], tag[1], members})
	}
	slices.SortFunc(spellings, largestFirst)
	var groups []TagGroup
	at := map[[2]string]int{}
	for _, s := range spellings {
		folded := [2]string{fold(s.Key), fold(s.Value)}
		i, ok := at[folded]
		if !ok {
			at[folded], groups = len(groups), append(groups, s)
			continue
		}
		members := append(groups[i].Members, s.Members...)
		slices.SortFunc(members, ByIndex)
		groups[i].Members = slices.Compact(members)
	}
	slices.SortFunc(groups, largestFirst)
	return groups
}

func largestFirst(a, b TagGroup) int {
	return cmp.Or(cmp.Compare(len(b.Members), len(a.Members)), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value))
}

// Total is what some resources cost in a month.
type Total struct {
	Count    int // of the resources, with their parts
	Monthly  float64
	Unpriced int // how many have costs that Monthly leaves out
}

// TotalOf adds up some resources and their parts. Each counts once, however often it is reached.
func TotalOf(nodes []*Node) Total {
	var total Total
	for _, n := range walk(nodes, func(c Child) bool { return c.Edge.Relation == PartOf }) {
		total.Add(n)
	}
	return total
}

func (t *Total) Add(n *Node) {
	t.Count++
	if n.Going {
		return
	}
	t.Monthly += n.Monthly
	if n.Unpriced {
		t.Unpriced++
	}
}
