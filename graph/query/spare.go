package query

import (
	"slices"

	"unsnarl/graph"
)

// Without takes out of s the resources that are set in drop, by Node.Index, such as those of Graph.Newest. It also returns them.
func (s Selected) Without(drop []bool) (rest Selected, dropped []*graph.Node) {
	drops := func(n *graph.Node) bool { return drop[n.Index] }
	dropped = slices.DeleteFunc(s.All(), func(n *graph.Node) bool { return !drops(n) })
	s.Sure, s.Likely = slices.DeleteFunc(slices.Clone(s.Sure), drops), slices.DeleteFunc(slices.Clone(s.Likely), drops)
	return s, dropped
}
