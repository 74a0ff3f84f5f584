package graph

import "unsnarl/graph/text"

// ObjectionsToStop returns all that speaks against switching a resource off: what would against its delete, less what concerns
// only a delete, and what the stop itself would meet or destroy.
func (n *Node) ObjectionsToStop(s Removal) Objections {
	var all Objections
	for _, o := range n.ObjectionsToDelete(s) {
		switch o.Sort {
		case ObjectBlocked, ObjectData, ObjectProtected, ObjectRetained:
		case ObjectManaged:
			// A stack starts nothing by itself.
			if manager := o.Edges[0].A; !manager.Info.Stack {
				all.Add(ObjectManaged, "", manager.Title()+" would start another; park that instead", o.Edges...)
			}
		default:
			all = append(all, o)
		}
	}
	if n.StopLoses != "" {
		all.Add(ObjectStopLoses, Data, "switching it off loses "+text.Clean(n.StopLoses))
	}
	return all
}

// ObjectionsToTag is for what has no switch. It goes on working, so only a keep speaks against it.
func (n *Node) ObjectionsToTag(s Removal) Objections {
	o := n.veto(n.HasWholeThat(s.Stays))
	if o.Sort == "" {
		return nil
	}
	return Objections{o}
}
