package plan

import (
	"fmt"

	"unsnarl/graph"
)

// Phrase is the text that the operator must type to confirm the plan, such as "delete 12". It is "" when y is enough: for one resource,
// with its parts and attachments, that has a kind and no data, is not running and has no traffic.
func Phrase(g *graph.Graph, p *Plan) string {
	if p.Purpose() != graph.Delete {
		return p.ChangePhrase()
	}
	wholes, risky := 0, false
	for _, s := range p.Steps {
		if s.Deletes() && !g.Kind(s.Kind).Attachment {
			wholes++
		}
		risky = risky || s.Action == graph.Lift || s.Action == graph.GiveUp || s.Data != "" || s.Identifier != "" ||
			s.Deletes() && busy(g, s.Key)
		for _, part := range s.Takes {
			n := g.Node(part.Key)
			risky = risky || part.Data != "" || busy(g, part.Key) || g.Kind(s.Kind).Stack && n != nil && len(n.Managers()) > 0
		}
	}
	if p.Size() == 0 || !risky && (wholes == 1 || len(p.Steps) == 1) {
		return ""
	}
	return fmt.Sprintf("delete %d", p.Size())
}

func busy(g *graph.Graph, key graph.Key) bool {
	n := g.Node(key)
	return n != nil && !n.Going && (n.Running || n.Active())
}

// ChangePhrase is Phrase for a plan that is no delete, and needs no graph. Parking a running resource always takes a phrase.
func (p *Plan) ChangePhrase() string {
	switch size := p.Size(); {
	case p.Undoes != "" && size > 1:
		return fmt.Sprintf("undo %d", size)
	case p.Purpose() == graph.Tag && size > 1:
		return fmt.Sprintf("tag %d", size)
	case p.Purpose() == graph.Park && (size > 1 || len(p.Turns) == 1 && p.Turns[0].Node.Running):
		return fmt.Sprintf("park %d", size)
	}
	return ""
}
