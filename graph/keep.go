package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// KeepRule protects the resources that match all of its non-empty fields. A * in a field matches any text.
type KeepRule struct {
	Tag  string // KEY or KEY=VALUE
	Name string
	ID   string // an id or an ARN
	Kind string
}

func (k KeepRule) String() string {
	var parts []string
	for _, field := range [][2]string{{"tag", k.Tag}, {"name", k.Name}, {"id", k.ID}, {"kind", k.Kind}} {
		if field[1] != "" {
			parts = append(parts, field[0]+" "+field[1])
		}
	}
	return strings.Join(parts, ", ")
}

// IdleKeeps returns a warning for each keep rule that matches nothing, and so may be mistyped. After a narrow look it returns none.
func (g *Graph) IdleKeeps() []string {
	if len(g.Settings.Keep) == 0 || g.narrow() {
		return nil
	}
	idle := slices.Clone(g.keeper.rules)
	for i := 0; i < len(g.Nodes) && len(idle) > 0; i++ {
		r := g.Nodes[i].Resource
		all := spellingsOf(r)
		idle = slices.DeleteFunc(idle, func(t keepTest) bool { return t.matches(r, all) })
	}
	var sentences []string
	for _, t := range idle {
		sentences = append(sentences, text.Clean(fmt.Sprintf("the keep rule (%s) matches nothing in %s", t.rule, g.Scope())))
	}
	return sentences
}

// spreadKeeps extends each keep to the resource's parts and members, and to the attachments that it needs.
func (g *Graph) spreadKeeps() {
	g.spread(func(n *Node) bool { return n.Kept != "" }, func(outer, inner *Node, _ *Edge) bool {
		if inner.Kept != "" {
			return false
		}
		inner.Kept = "it belongs to " + outer.Title() + ", which is kept"
		return true
	})
	// A stack has no link to a member that is a stray, so find the stack by the member's tag and keep it too.
	for _, n := range g.Nodes {
		if n.Kind == Unsupported && n.Kept != "" && len(n.FromManagers()) == 0 && !n.Retained() {
			for _, made := range g.Names[tags.StackID(n.Tags)] {
				made.Kept = cmp.Or(made.Kept, n.Title()+" is kept and would go with it")
			}
		}
	}
	g.keepAttachments()
	g.keepSettings()
}

// keepAttachments keeps the severable attachments that serve a kept resource, such as the rules of its security group.
// If unread tags or a gap could hide such a resource, the attachment's state becomes unknown.
func (g *Graph) keepAttachments() {
	known := map[*Node]reliance{}
	for _, n := range g.Nodes {
		if !n.Info.Severable || n.Kept != "" || n.Whole() == nil {
			continue
		}
		on, seen := known[n.Whole()]
		if !seen {
			on = relianceOn(n.Whole())
			known[n.Whole()] = on
		}
		if on.kept != nil {
			n.Kept = on.kept.Title() + " is kept and needs it"
		}
		n.unreadUser = on.unread
		for _, gap := range on.gaps {
			if !slices.Contains(n.Gaps, gap) {
				n.Gaps = append(slices.Clip(n.Gaps), gap)
			}
		}
	}
}

// reliance says whether any blocker or user of a resource is kept, or may be. It follows links through network interfaces too.
type reliance struct {
	kept   *Node
	unread *Node  // a blocker or user whose tags could not be read
	gaps   []*Gap // the failed listings that could hide a kept one
}

func relianceOn(n *Node) reliance {
	on := reliance{gaps: slices.Clone(n.Gaps)}
	note := func(e *Edge) {
		if e.A.Kept != "" {
			on.kept = cmp.Or(on.kept, e.Actor())
		} else if e.A.TagsUnread != "" {
			on.unread = cmp.Or(on.unread, e.A)
		}
	}
	for _, e := range n.In {
		if e.Relation != Blocks && e.Relation != Uses || e.A.Info.Severable {
			continue
		}
		note(e)
		if !e.A.Info.Interface {
			continue
		}
		for _, next := range e.A.In {
			if next.Blocking() {
				note(next)
			}
		}
		switch {
		case e.A.Whole() != nil:
			on.unread = cmp.Or(on.unread, e.A.Whole().WithUnreadTags())
		case e.A.Fixed:
			on.gaps = append(on.gaps, e.A.Gaps...)
		}
	}
	return on
}
