package graph

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// Label is the resource's name, or its id when it has none, safe to print.
func (n *Node) Label() string { return text.Clean(cmp.Or(n.Name, n.ID)) }

// Title is how sentences name the resource: "load balancer lab-alb".
func (n *Node) Title() string { return n.Noun() + " " + n.Label() }

// Noun says what the resource is: its kind's noun, or its type if it has no kind.
func (n *Node) Noun() string { return cmp.Or(text.Clean(n.Type), n.Info.Noun) }

// Sentence says why the link exists: Link.Why with the titles of both ends filled in.
func (e *Edge) Sentence() string {
	a := e.A.Title()
	if whole := e.A.GoesWith(); whole != nil && e.Relation != PartOf {
		a = whole.Title() + " (through " + e.A.idOrTitle() + ")"
	}
	return fillIn(text.Clean(e.Why), a, e.B.Title())
}

// fillIn puts two titles in the place of {a} and {b}. A title may itself have those, so it is not searched.
func fillIn(why, a, b string) string {
	pieces := strings.Split(why, "{a}")
	for i, piece := range pieces {
		pieces[i] = strings.ReplaceAll(piece, "{b}", b)
	}
	return strings.Join(pieces, a)
}

func (n *Node) idOrTitle() string {
	if through := n.SelfOrWhole(func(n *Node) bool { return n.Info.Interface }); through != nil {
		return text.Clean(through.ID)
	}
	return n.Title()
}

// GoesWith returns the parent to delete to remove a fixed part, such as an interface's load balancer. It is nil for other resources.
func (n *Node) GoesWith() *Node {
	var whole *Node
	for hops := 0; n.Fixed && hops < MaxDepth; hops++ {
		n = n.Whole()
		if n == nil {
			break
		}
		whole = n
	}
	return whole
}

// Whole returns the parent that the resource is a part of, or nil.
func (n *Node) Whole() *Node { return n.whole }

// MaxDepth bounds walks up through parents and managers. AWS's nesting is shallow, but a damaged snapshot could hold a loop.
const MaxDepth = 16

// WholesAndManagers yields the resource's parents, then its managers.
func (n *Node) WholesAndManagers() iter.Seq2[*Node, *Edge] {
	return func(yield func(*Node, *Edge) bool) {
		for _, e := range n.toWholes() {
			if !yield(e.B, e) {
				return
			}
		}
		for _, e := range n.FromManagers() {
			if !yield(e.A, e) {
				return
			}
		}
	}
}

// PartsAndMembers yields the resource's parts, then the members that it manages.
func (n *Node) PartsAndMembers() iter.Seq2[*Node, *Edge] {
	return func(yield func(*Node, *Edge) bool) {
		for i, left := 0, n.parts; left > 0; i++ {
			if e := n.In[i]; e.partOf {
				if left--; !yield(e.A, e) {
					return
				}
			}
		}
		for i, left := 0, n.members; left > 0; i++ {
			if e := n.Out[i]; e.Relation == Manages {
				if left--; !yield(e.B, e) {
					return
				}
			}
		}
	}
}

// AllIn yields the links to the resource, and then the weak ones.
func (n *Node) AllIn() iter.Seq[*Edge] {
	return func(yield func(*Edge) bool) {
		for _, edges := range [][]*Edge{n.In, n.NamedIn} {
			for _, e := range edges {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// WithContents returns the resource, then its parts and members at any depth.
func (n *Node) WithContents() []*Node {
	if n.parts+n.members == 0 {
		return []*Node{n}
	}
	return n.withContents()
}

// withContents is apart so that the compiler inlines WithContents, which then allocates nothing for most resources.
func (n *Node) withContents() []*Node {
	all := append(make([]*Node, 0, 1+n.parts+n.members), n)
	var seen NodeSet
	seen.Add(n)
	for i := 0; i < len(all); i++ {
		for inner := range all[i].PartsAndMembers() {
			if seen.Add(inner) {
				all = append(all, inner)
			}
		}
	}
	return all
}

// Inside reports whether n is outer, or a part or member of outer at any depth.
func (n *Node) Inside(outer *Node) bool { return n.insideWithin(outer, MaxDepth) }

func (n *Node) insideWithin(outer *Node, depth int) bool {
	if n == outer {
		return true
	}
	for up := range n.WholesAndManagers() {
		if depth > 0 && up.insideWithin(outer, depth-1) {
			return true
		}
	}
	return false
}

// Blocking reports whether the edge stops B from being deleted while A exists.
func (e *Edge) Blocking() bool { return e.Relation == Blocks && !e.Loose }

// blocks reports whether AWS refuses to delete other while n exists.
func (n *Node) blocks(other *Node) bool {
	return slices.ContainsFunc(n.Out, func(e *Edge) bool { return e.B == other && e.Blocking() })
}

// Blockers returns the links that block deleting the resource or its contents. A blocker that AWS is already deleting does not count.
func (n *Node) Blockers() []*Edge {
	var found []*Edge
	for _, inner := range n.WithContents() {
		for _, e := range inner.In {
			if e.Blocking() && !e.A.Going && (e.B == n && e.A.MustPrecede(n) || !e.A.Inside(n)) {
				found = append(found, e)
			}
		}
	}
	return OnePerActor(found)
}

// MustPrecede reports whether n is a direct part or member of outer that also blocks outer, and so needs its own delete call first.
func (n *Node) MustPrecede(outer *Node) bool {
	for up := range n.WholesAndManagers() {
		if up == outer {
			return !n.Fixed && n.blocks(outer)
		}
	}
	return false
}

// Users returns the links from resources that would break without this one or its contents.
func (n *Node) Users() []*Edge {
	var found []*Edge
	for _, inner := range n.WithContents() {
		for _, e := range inner.In {
			switch {
			case e.A.Going || e.A.Inside(n):
			case e.Relation == Uses:
				found = append(found, e)
			case e.Blocking() && e.A.Info.Attachment && !e.A.Info.Severable && !e.A.Fixed:
				found = append(found, e.A.usesThrough(e.B)...)
			}
		}
	}
	return OnePerActor(found)
}

// Mentions returns the weak links to the resource or its contents, such as from a policy that names it. They never hold a delete back.
func (n *Node) Mentions() []*Edge {
	var found []*Edge
	for _, inner := range n.WithContents() {
		for _, e := range inner.NamedIn {
			if !e.A.Going && !e.A.Inside(n) {
				found = append(found, e)
			}
		}
	}
	return OnePerActor(found)
}

// usesThrough turns attachment n into Uses links to held: a role uses its attached policy. So does each boundary blocker of n.
func (n *Node) usesThrough(held *Node) []*Edge {
	whole := n.Whole()
	if whole == nil {
		return nil
	}
	found := []*Edge{{Link: &Link{Relation: Uses, Why: "{a} uses {b}"}, A: whole, B: held}}
	for _, e := range n.In {
		if e.Boundary && !e.A.Going {
			found = append(found, &Edge{Link: &Link{Relation: Uses, Why: "{a} uses {b}"}, A: e.A, B: held})
		}
	}
	return found
}

// Holds returns the links by which the resource or its parts block something else.
func (n *Node) Holds() []*Edge {
	var found []*Edge
	seen := map[*Node]bool{}
	for _, inner := range n.WithContents() {
		for _, e := range inner.Out {
			if e.Blocking() && !seen[e.B] && !e.B.Inside(n) {
				seen[e.B] = true
				found = append(found, e)
			}
		}
	}
	return found
}

// Managers returns the links from the managers that would re-create the resource.
func (n *Node) Managers() []*Edge {
	var found []*Edge
	for _, e := range n.FromManagers() {
		if !e.A.Going {
			found = append(found, e)
		}
	}
	return found
}

// Actor is the resource that the operator must delete to remove the link: A, or A's parent if A is a fixed part.
func (e *Edge) Actor() *Node { return cmp.Or(e.A.GoesWith(), e.A) }

// OnePerActor keeps one edge for each Actor, and prefers an edge through a fixed part such as an interface. It overwrites edges.
func OnePerActor(edges []*Edge) []*Edge {
	if len(edges) < 2 {
		return edges
	}
	at := make(map[*Node]int, len(edges))
	kept := edges[:0]
	for _, e := range edges {
		actor := e.Actor()
		if i, ok := at[actor]; !ok {
			at[actor] = len(kept)
			kept = append(kept, e)
		} else if kept[i].A == actor && e.A != actor {
			kept[i] = e
		}
	}
	return kept
}
