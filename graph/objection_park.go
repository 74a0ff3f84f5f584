package graph

import "unsnarl/graph/text"

// ObjectionsToStop returns the reasons not to switch a resource off: the objections to a delete that still apply, and any loss of data.
func (n *Node) ObjectionsToStop(s Removal) Objections {
	var all Objections
	for _, o := range n.ObjectionsToDelete(s) {
		switch o.Sort {
		case ObjectBlocked, ObjectData, ObjectProtected, ObjectRetained:
		case ObjectManaged:
			// Unlike an Auto Scaling group, a stack does not replace a stopped member.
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

// ObjectionsToTag is for parking a resource that cannot be switched off. It keeps working, so only a veto, such as a keep, applies.
func (n *Node) ObjectionsToTag(s Removal) Objections {
	o := n.veto(n.HasWholeThat(s.Stays))
	if o.Sort == "" {
		return nil
	}
	return Objections{o}
}
