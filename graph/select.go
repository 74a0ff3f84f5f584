package graph

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"unsnarl/graph/clue"
)

// Selection is what the operator asked for. Refs add up; every other selector narrows.
type Selection struct {
	Refs      []string // ids, ARNs or names
	Tags      []string // KEY or KEY=VALUE; all must match
	Kinds     []string
	Owner     string
	Orphans   bool
	OlderThan time.Duration
	Metadata  *clue.Metadata
	InState   bool // what the Terraform state in the graph's settings manages
}

// Empty reports whether nothing was asked for.
func (s Selection) Empty() bool { return len(s.Refs) == 0 && !s.Searches() }

// Searches reports whether there is any selector besides refs.
func (s Selection) Searches() bool {
	return len(s.Tags)+len(s.Kinds) > 0 || s.Owner != "" || s.Orphans || s.OlderThan > 0 || s.Metadata != nil || s.InState
}

// Selected is the answer to a selection.
type Selected struct {
	Sure   []*Node
	Likely []*Node // chosen only with the likely consent
	Gaps   []Gap   // failed listings that could hide more matches

	named bool
}

// All returns the sure and the likely together.
func (s Selected) All() []*Node { return slices.Concat(s.Sure, s.Likely) }

// InputError is a selection that cannot be answered as it was put.
type InputError struct{ error }

func inputError(format string, args ...any) error {
	return InputError{fmt.Errorf(format, args...)}
}

// ErrNotFound is wrapped by the error for a ref that names nothing.
var ErrNotFound = errors.New("was not found")

func (e InputError) Unwrap() error { return e.error }

// fit is how well a resource answers a selector.
type fit int

const (
	no fit = iota
	likely
	sure
)

func fitIf(ok bool) fit {
	if ok {
		return sure
	}
	return no
}

// Select answers a selection. An empty one selects nothing.
func (g *Graph) Select(s Selection) (Selected, error) {
	found := Selected{named: len(s.Refs) > 0}
	if s.Empty() {
		return found, nil
	}
	tests, err := g.selectors(s)
	if err != nil {
		return found, err
	}
	candidates := g.Nodes
	if len(s.Refs) > 0 {
		if candidates, err = g.findAll(s.Refs, s.Kinds); err != nil {
			return found, err
		}
	} else {
		found.Gaps = g.hiding(s)
	}
	for _, n := range candidates {
		best := sure
		for i := 0; i < len(tests) && best != no; i++ {
			best = min(best, tests[i](n))
		}
		switch best {
		case sure:
			found.Sure = append(found.Sure, n)
		case likely:
			found.Likely = append(found.Likely, n)
		}
	}
	return found, nil
}

func (g *Graph) selectors(s Selection) ([]func(*Node) fit, error) {
	var tests []func(*Node) fit
	for _, tag := range s.Tags {
		key, want, hasValue := strings.Cut(tag, "=")
		tests = append(tests, func(n *Node) fit {
			value, ok := n.Tags[key]
			return fitIf(ok && (!hasValue || value == want))
		})
	}
	if len(s.Kinds) > 0 {
		tests = append(tests, func(n *Node) fit { return fitIf(slices.Contains(s.Kinds, n.Kind)) })
	}
	if s.OlderThan > 0 {
		tests = append(tests, func(n *Node) fit {
			return fitIf(!n.Created.IsZero() && g.Inventory.Taken.Sub(n.Created) > s.OlderThan)
		})
	}
	if s.Orphans {
		tests = append(tests, (*Node).orphanFit)
	}
	if s.InState {
		tests = append(tests, func(n *Node) fit { return fitIf(n.Address != "") })
	}
	if s.Metadata != nil {
		tests = append(tests, g.byMetadata(*s.Metadata))
	}
	if s.Owner != "" {
		test, err := g.byOwner(s.Owner)
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	return tests, nil
}

func (n *Node) orphanFit() fit {
	if n.guessed {
		return likely
	}
	return fitIf(n.Orphan != "")
}

// hiding returns the gaps that could hide a match. The tagging API answers for
// the kinds that it indexes: what it lists of a failed kind is a row anyway.
func (g *Graph) hiding(s Selection) []Gap {
	var gaps []Gap
	for _, gap := range g.Inventory.Gaps {
		if len(s.Kinds) > 0 && !slices.Contains(s.Kinds, gap.Kind) {
			continue
		}
		byTags := len(s.Tags) > 0 || s.Owner != "" || s.Metadata != nil
		answered := byTags && !gap.Detail && g.Kind(gap.Kind).Indexed && g.gaps.of(gap.Account, gap.Region, Unsupported) == nil
		if !answered && (!s.InState || g.stateHolds(gap.Kind)) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

func (g *Graph) stateHolds(kind string) bool {
	state := g.Settings.State
	return state != nil && slices.ContainsFunc(state.Resources, func(m clue.Managed) bool { return m.Kind == kind })
}

func (g *Graph) findAll(refs, kinds []string) ([]*Node, error) {
	var all []*Node
	seen := map[*Node]bool{}
	for _, ref := range refs {
		switch found := g.Find(ref, kinds...); {
		case len(found) == 0:
			return nil, inputError("%s %w in %s", Clean(ref), ErrNotFound, g.Scope())
		case len(found) > 1:
			lines := make([]string, len(found))
			for i, n := range found {
				lines[i] = fmt.Sprintf("\n  %s  (%s, %s)", Clean(n.ID), n.Kind, n.Region)
			}
			return nil, inputError("%s is ambiguous; give one of these ids, or add --kind or --region:%s", Clean(ref), strings.Join(lines, ""))
		case !seen[found[0]]:
			seen[found[0]] = true
			all = append(all, found[0])
		}
	}
	return all, nil
}

// Find returns the resources that an id, ARN, name or Terraform address could mean.
func (g *Graph) Find(ref string, kinds ...string) []*Node {
	if ref == "" {
		return nil
	}
	wanted := func(n *Node) bool { return len(kinds) == 0 || slices.Contains(kinds, n.Kind) }
	var found []*Node
	// An ARN or an EC2 id means one thing. A name may be one kind's id and another's name.
	for _, n := range g.names[ref] {
		if wanted(n) && (n.ARN == ref || n.ID == ref && (strings.ContainsAny(ref, ":,") || clue.KindOf(ref) == n.Kind)) {
			found = append(found, n)
		}
	}
	if len(found) > 0 {
		return found
	}
	for _, n := range g.Nodes {
		if wanted(n) && (n.ID == ref || n.Name == ref || n.Address == ref || n.Tags["Name"] == ref && !n.Fixed) {
			found = append(found, n)
		}
	}
	if len(found) > 0 {
		return found
	}
	// Aliases come last, and attachments borrow those of what they attach.
	return slices.DeleteFunc(slices.Clone(g.names[ref]), func(n *Node) bool { return !wanted(n) || n.Info.Attachment })
}

// Scope says in words what was scanned.
func (g *Graph) Scope() string {
	var places []string
	for _, a := range g.Inventory.Accounts {
		places = append(places, fmt.Sprintf("account %s (%s)", a.ID, list(a.Regions)))
	}
	return Clean(list(places))
}
