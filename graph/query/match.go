package query

import (
	"slices"

	"unsnarl/graph"
)

type test = func(*graph.Node) bool

// match is what one word of a filter means. A word may be read in two ways: broadly, as a person who searches means it, and narrowly,
// by a resource's own name and tags alone. A list shows what the broad reading takes. A plan is sure of a resource only if both take it.
type match struct {
	broad  test
	narrow test                     // nil if there is only one reading
	doubt  func(*graph.Node) string // says why the two readings differ for a resource
}

// exactly turns a field that has only one reading into one of the fields.
func exactly(field func(*filterReader, string) (test, error)) func(*filterReader, string) (match, error) {
	return func(r *filterReader, value string) (match, error) {
		broad, err := field(r, value)
		return match{broad: broad}, err
	}
}

func (m match) narrowly(n *graph.Node) bool {
	if m.narrow == nil {
		return m.broad(n)
	}
	return m.narrow(n)
}

// doubtAbout says why a plan cannot be sure of the word's answer for a resource, or returns "".
func (m match) doubtAbout(n *graph.Node) string {
	if m.narrow == nil || m.narrow(n) == m.broad(n) {
		return ""
	}
	return m.doubt(n)
}

// anyMatch matches a resource that one of the matches does, in each reading.
func anyMatch(all []match) match {
	if len(all) == 1 {
		return all[0]
	}
	return match{
		broad:  func(n *graph.Node) bool { return slices.ContainsFunc(all, func(m match) bool { return m.broad(n) }) },
		narrow: func(n *graph.Node) bool { return slices.ContainsFunc(all, func(m match) bool { return m.narrowly(n) }) },
		doubt: func(n *graph.Node) string {
			return all[slices.IndexFunc(all, func(m match) bool { return m.doubtAbout(n) != "" })].doubt(n)
		},
	}
}

// not is the opposite match. The readings still differ for the same resources, and for the same reasons.
func (m match) not() match {
	return match{
		broad:  func(n *graph.Node) bool { return !m.broad(n) },
		narrow: func(n *graph.Node) bool { return !m.narrowly(n) },
		doubt:  m.doubt,
	}
}
