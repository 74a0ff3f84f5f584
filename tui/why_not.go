package tui

import (
	"cmp"
	"slices"

	"unsnarl/graph"
)

// Each of these is a binding's whyNot.

// soleSubject returns the one resource that a key acts on, or nil for marks or a group.
func (m *model) soleSubject() *graph.Node {
	n := m.tree.current().node()
	if n == nil || m.marks.count() > 0 {
		return nil
	}
	return cmp.Or(n.GoesWith(), n)
}

func whyNoSubject(m *model) string {
	if !canReview(m) {
		return "this row is only a total"
	}
	return ""
}

// whyNoWrite covers every key that leads to a write.
func whyNoWrite(m *model) string {
	switch accounts := m.tree.Inventory.Accounts; {
	case m.opts.Offline:
		return "this is a saved scan"
	case len(accounts) > 0 && !slices.ContainsFunc(accounts, func(a graph.Account) bool { return a.ReadOnly == "" }):
		return "the account is read-only"
	}
	return whyNoSubject(m)
}

func whyNoDelete(m *model) string {
	switch n := m.soleSubject(); {
	case n == nil:
	case n.Kept != "":
		return n.Kept
	case n.Stray() && m.opts.Offline: // a live review asks Cloud Control about it
		return "unsnarl cannot delete its kind"
	case n.Going:
		return "AWS is deleting it already"
	}
	return whyNoWrite(m)
}

func whyNoSubtree(m *model) string {
	why := whyNoDelete(m)
	if n := m.soleSubject(); why == "" && n != nil && len(m.tree.shape().beneath[n.Index]) == 0 {
		return "nothing is beneath it"
	}
	return why
}

func whyNoUsed(m *model) string {
	why, n := whyNoDelete(m), m.soleSubject()
	if why == "" && n != nil && !usesSupport(n) {
		return "it uses nothing that could go with it"
	}
	return why
}

// usesSupport reports whether a resource uses another of a kind that --with-used can take.
func usesSupport(n *graph.Node) bool {
	return slices.ContainsFunc(n.Needs(), func(e *graph.Edge) bool { return e.Target().Info.Supports })
}

func whyNoPark(m *model) string {
	switch n := m.soleSubject(); {
	case m.tree.partial:
		return "the scan has not ended"
	case n == nil:
	case n.Kept != "":
		return n.Kept
	case !n.Info.Parks && !n.Info.Taggable:
		return "it cannot be switched off or tagged"
	}
	return whyNoWrite(m)
}

func whyNoTag(m *model) string {
	if m.tree.partial {
		return "the scan has not ended"
	}
	if n := m.soleSubject(); n != nil && !n.Info.Taggable {
		return "unsnarl cannot tag its kind"
	}
	return whyNoWrite(m)
}

func whyNoMetrics(m *model) string {
	switch {
	case m.opts.Offline:
		return "a saved scan has no metrics"
	case m.reads().NoMetrics:
		return "--activity=false forbids reading metrics"
	case m.tree.partial:
		return "the scan has not ended"
	}
	return "all metrics are being read already"
}

// whyNoField is for a key that copies one field of a resource.
func whyNoField(what string, of func(*graph.Node) string) func(*model) string {
	return func(m *model) string {
		if n := m.tree.current().node(); n != nil && of(n) == "" {
			return "it has no " + what
		}
		return ""
	}
}

func whyNoBill(*model) string { return "a saved scan has no bill" }
