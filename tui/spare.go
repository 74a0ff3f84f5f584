package tui

import (
	"cmp"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
	"unsnarl/graph/text"
)

// usualSpare is the answer that the question of N starts with.
const usualSpare = "3"

func hasFamily(n *graph.Node) bool {
	_, known := n.FamilyKey()
	return known
}

// inFamily returns the resource if it has a family, or else one of its snapshots, or nil.
func (c *catalog) inFamily(n *graph.Node) *graph.Node {
	if hasFamily(n) {
		return n
	}
	return c.facts[n.Index].backup
}

// onFamily reports whether the cursor is on a folded family, or on a member of one.
func onFamily(m *model) bool {
	r := m.tree.current()
	return r.group != nil && r.group.family || r.branch != nil && hasFamily(r.node())
}

func canSpare(m *model) bool { return canReview(m) && whyNoSpare(m) == "" }

func whyNoSpare(m *model) string {
	r := m.tree.current()
	switch {
	case m.tree.partial:
		return "the scan has not ended"
	case m.marks.count() > 0, r.group != nil && r.group.hasFamilies, r.branch != nil && m.tree.inFamily(r.node()) != nil:
		return ""
	}
	return "that is for snapshots, images and revisions"
}

// families returns what N acts on: the family or the snapshots of the cursor's resource,
// or those of the marks or of a group that have a family.
func (m *model) families() (chosen query.Selected, subject string) {
	t := m.tree
	if n := t.current().node(); n != nil && m.marks.count() == 0 {
		n = t.inFamily(n)
		key, _ := n.FamilyKey()
		chosen.Sure = t.NodesThat(func(other *graph.Node) bool {
			its, _ := other.FamilyKey()
			return its == key && t.matched(int32(other.Index))
		})
		return chosen, text.Count(len(chosen.Sure), n.Info.Noun) + " " + n.FamilyLabel()
	}
	chosen, subject = m.subjectOfKey()
	alone := make([]bool, len(t.Nodes))
	for _, n := range chosen.All() {
		alone[n.Index] = !hasFamily(n)
	}
	chosen, others := chosen.Without(alone)
	chosen.ByID = nil // a final snapshot is deleted only by itself
	if len(others) > 0 {
		subject = cmp.Or(graph.Tally(chosen.All()), "nothing")
	}
	return chosen, subject
}

// spare asks how many of each family to spare, and reviews the deletion of the rest.
func (m *model) spare() {
	chosen, subject := m.families()
	if len(chosen.All()) == 0 {
		m.tell(caution, "None of these is a snapshot, an image or a revision.")
		return
	}
	m.askOffering("Spare how many of "+subject, usualSpare, func(m *model, typed string) tea.Cmd {
		count, err := strconv.Atoi(typed)
		if err != nil || count < 1 {
			m.tell(caution, "Give a number of 1 or more. d deletes them all.")
			return nil
		}
		return m.review(chosen, subject, plan.Request{SpareNewest: count})
	})
}

// onlyImages reports whether all of some resources are backups, and any has snapshots that should go with it.
func onlyImages(nodes []*graph.Node) bool {
	return !slices.ContainsFunc(nodes, func(n *graph.Node) bool { return !n.Info.Backup }) &&
		slices.ContainsFunc(nodes, func(n *graph.Node) bool { return len(n.Attached()) > 0 })
}
