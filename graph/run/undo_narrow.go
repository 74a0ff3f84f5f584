package run

import (
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// narrow limits an undo to the resources that refs name, with their parts and dependencies.
func (u *undoPlanner) narrow(nodes []*graph.Node, refs []string, pasts []*past) ([]*graph.Node, error) {
	var all []*graph.Resource
	for _, p := range pasts {
		all = append(all, p.was)
	}
	journal := graph.Build(graph.Inventory{Kinds: u.now.Inventory.Kinds, Resources: all}, graph.Settings{})
	named, err := findInRun(journal, u.plan.Undoes, refs)
	if err != nil {
		return nil, err
	}
	var queue []*graph.Node
	wanted := map[*graph.Node]bool{}
	want := func(more ...*graph.Node) {
		for _, n := range more {
			if !wanted[n] {
				wanted[n], queue = true, append(queue, n)
			}
		}
	}
	for _, n := range nodes {
		if named[u.pasts[n].was.Key] {
			want(n.WithContents()...)
		}
	}
	names := u.namedBy()
	for i := 0; i < len(queue); i++ {
		want(u.wantedWith(queue[i], names)...)
	}
	return slices.DeleteFunc(nodes, func(n *graph.Node) bool { return !wanted[n] }), nil
}

// findInRun returns the keys of the resources that refs name among those of a run's journal.
func findInRun(journal *graph.Graph, run string, refs []string) (map[graph.Key]bool, error) {
	named := map[graph.Key]bool{}
	for _, ref := range refs {
		found := journal.Find(ref)
		switch {
		case len(found) == 0:
			return nil, graph.InputErrorf("%s %w in that run; unsnarl journal %s lists what it changed", text.Clean(ref), graph.ErrNotFound, run)
		case len(found) > 1:
			return nil, graph.InputErrorf("%s is ambiguous in that run, which has %s; give an id or an ARN", text.Clean(ref), graph.Titles(found))
		}
		named[found[0].Key] = true
	}
	return named, nil
}

// wantedWith returns the resources that must be restored or woken for n to work.
func (u *undoPlanner) wantedWith(n *graph.Node, names func(*graph.Node) []*graph.Node) []*graph.Node {
	var found []*graph.Node
	for _, e := range n.Out {
		if e.Relation == graph.Uses && !n.Info.Severable || e.Relation == graph.PartOf || e.Relation == graph.Manages && !n.Info.Stack {
			found = append(found, e.B)
		}
	}
	for _, e := range n.In {
		manages := e.Relation == graph.Manages && !e.A.Info.Stack
		// n's own attachments, and those that the run detached from a survivor in order to delete n.
		attaches := e.A.Info.Attachment && (e.Relation == graph.PartOf || e.A.Whole() == nil)
		if manages || attaches || e.Relation == graph.PartOf && (e.A.Fixed || e.A.Info.Parks && u.pasts[n].action == graph.Park) {
			found = append(found, e.A)
		}
	}
	if u.pasts[n].action == graph.Park {
		return found
	}
	for _, g := range u.guards.Of(n) {
		found = append(found, g.Node)
	}
	// A description also names mere contents, such as a group's rules. So follow only the names of roles, or the names in an attachment.
	for _, other := range names(n) {
		if n.Info.Attachment || other.Info.Assumer {
			found = append(found, other)
		}
	}
	return append(found, u.needs(n)...)
}
