package graph

import (
	"cmp"
	"fmt"
	"strings"
)

// KeepTag protects a resource whatever its value.
const KeepTag = "unsnarl:keep"

// KeepRule protects the resources that match every field that it sets. A star
// in a field stands for any text.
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

func (k KeepRule) matches(r *Resource) bool {
	return (k.Kind == "" || k.Kind == r.Kind) &&
		(k.Name == "" || glob(k.Name, r.Name) || glob(k.Name, r.ID) || glob(k.Name, r.Tags["Name"])) &&
		(k.ID == "" || glob(k.ID, r.ID) || glob(k.ID, r.ARN)) &&
		(k.Tag == "" || k.matchesTag(r.Tags))
}

func (k KeepRule) matchesTag(tags map[string]string) bool {
	wantKey, wantValue, hasValue := strings.Cut(k.Tag, "=")
	for key, value := range tags {
		if glob(wantKey, key) && (!hasValue || glob(wantValue, value)) {
			return true
		}
	}
	return false
}

// glob differs from path.Match in that a star crosses slashes, which ARNs and
// log groups are full of, and no pattern is malformed.
func glob(pattern, text string) bool {
	head, rest, starred := strings.Cut(pattern, "*")
	if !starred {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, head)
	for ok {
		if head, rest, starred = strings.Cut(rest, "*"); !starred {
			return strings.HasSuffix(text, head)
		}
		_, text, ok = strings.Cut(text, head)
	}
	return false
}

// keeps says why no consent reaches a resource on its own account, or returns "".
func (s Settings) keeps(r *Resource) string {
	if r.Locked != "" {
		return Clean(r.Locked)
	}
	if _, ok := r.Tags[KeepTag]; ok {
		return "it is tagged " + KeepTag
	}
	if strings.EqualFold(r.Tags["cloud-nuke-excluded"], "true") {
		return "it is tagged cloud-nuke-excluded=true"
	}
	for _, rule := range s.Keep {
		if rule.matches(r) {
			return Clean(fmt.Sprintf("a keep rule in the config matches it (%s)", rule))
		}
	}
	return ""
}

func (g *Graph) markKept() {
	for _, n := range g.Nodes {
		n.Kept = g.Settings.keeps(n.Resource)
	}
	g.spread(func(n *Node) bool { return n.Kept != "" }, func(outer, inner *Node, _ *Edge) bool {
		if inner.Kept != "" {
			return false
		}
		inner.Kept = "it belongs to " + outer.Title() + ", which is kept"
		return true
	})
	// No link leads from a stack to a member that no kind covers; only the member's tag tells.
	for _, n := range g.Nodes {
		if n.Kind == Unsupported && n.Kept != "" {
			for _, made := range g.names[n.Tags[stackIDTag]] {
				made.Kept = cmp.Or(made.Kept, n.Title()+" is kept and would go with it")
			}
		}
	}
	// A rule or registration may serve a kept resource without being part of it.
	needs := map[*Node]*Node{}
	for _, n := range g.Nodes {
		if whole := n.Whole(); n.Info.Severable && n.Kept == "" && whole != nil {
			kept, known := needs[whole]
			if !known {
				kept = keptDependant(whole)
				needs[whole] = kept
			}
			if kept != nil {
				n.Kept = kept.Title() + " is kept and needs it"
			}
		}
	}
}

// keptDependant finds a kept resource that sits in or uses n, directly or
// through an interface.
func keptDependant(n *Node) *Node {
	for _, e := range n.in {
		if e.Relation != Blocks && e.Relation != Uses || e.A.Info.Severable {
			continue
		}
		if e.A.Kept != "" {
			return e.Actor()
		}
		for _, next := range e.A.in {
			if e.A.Kind == kindInterface && next.blocking() && next.A.Kept != "" {
				return next.Actor()
			}
		}
	}
	return nil
}
