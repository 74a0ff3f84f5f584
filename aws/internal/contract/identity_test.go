package contract_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// The fixtures accept any write, so these checks read what a delete sent. Each write must name the resource, and no other.

// leaf is a text or a number in a request or a description.
type leaf struct {
	top, field string // the outermost and the innermost field that hold it
	value      string
}

func leavesOf(document []byte) []leaf {
	var all []leaf
	var walk func(at leaf, value any)
	walk = func(at leaf, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(value)) {
				if at.field = name; at.top == "" {
					walk(leaf{top: name, field: name}, value[name])
				} else {
					walk(at, value[name])
				}
			}
		case []any:
			for _, inner := range value {
				walk(at, inner)
			}
		case string, float64:
			if at.value = fmt.Sprint(value); at.value != "" {
				all = append(all, at)
			}
		}
	}
	var tree any
	_ = json.Unmarshal(document, &tree) // one that cannot be read names nothing, which is a fault
	walk(leaf{}, tree)
	return all
}

func valuesOf(leaves []leaf) []string { return val.Map(leaves, func(l leaf) string { return l.value }) }

func valuesIn(leaves []leaf, field string) []string {
	return valuesOf(val.Where(leaves, func(l leaf) bool { return l.field == field }))
}

const separators = "/:,_"

// spells reports whether an id is some of the values joined by separators, as igw-1:vpc-1 is. So it takes both ends to name an attachment.
func spells(id string, values []string) bool {
	for i, value := range values {
		rest, starts := strings.CutPrefix(id, strings.TrimSuffix(value, ".")) // a DNS name may end in a dot
		if !starts {
			continue
		}
		if rest == "" || strings.Contains(separators, rest[:1]) && spells(rest[1:], slices.Delete(slices.Clone(values), i, i+1)) {
			return true
		}
	}
	return id == "0" // a number that is left out, such as the port of a Lambda target
}

// within reports whether a text is one or more whole parts of an id.
func within(id, part string) bool {
	bounded := strings.NewReplacer(":", "/", ",", "/", "_", "/").Replace
	return part != "" && strings.Contains(bounded("/"+id+"/"), bounded("/"+part+"/"))
}

// naming checks the deletes of one kind, and remembers which of its fixture's exceptions they needed.
type naming struct {
	all        *graph.Graph
	exceptions map[string]DeleteCall
	needed     map[string]bool
}

func newNaming(all *graph.Graph, fixture Fixture) naming {
	return naming{all, fixture.Delete, map[string]bool{}}
}

func (c naming) check(n *graph.Node, writes []Written) []error {
	var faults []error
	described := leavesOf(n.Raw)
	known := slices.Clip(described)
	for _, w := range writes {
		sent := leavesOf([]byte(w.Input))
		own, named := c.identity(n, w.Name, valuesOf(sent), known)
		known = append(known, sent...)
		if !named {
			faults = append(faults, fmt.Errorf("%s does not name %s (%s): %s", w.Name, n.Title(), n.ID, w.Input))
		}
		for _, l := range sent {
			others := c.neighbours(n, l.value, own)
			switch {
			case len(others) > 0 && slices.Contains(c.exceptions[w.Name].Also, l.top):
				c.needed[w.Name+" "+l.top] = true
			case len(others) > 0:
				faults = append(faults, fmt.Errorf("to delete %s, %s names %s in %s", n.Title(), w.Name, others[0].Title(), l.top))
			case within(n.ID, l.value) && misplaced(l, described):
				faults = append(faults, fmt.Errorf("%s has %s as its %s, which %s does not", w.Name, l.value, l.field, n.Title()))
			}
		}
	}
	return faults
}

// misplaced reports whether a description has a request's field, with another value: the two ends of an attachment may be swapped.
func misplaced(sent leaf, described []leaf) bool {
	same := valuesIn(val.Where(described, func(l leaf) bool { return l.top == sent.top }), sent.field)
	return len(same) > 0 && !slices.ContainsFunc(same, func(value string) bool { return within(value, sent.value) })
}

// identity reports whether a write names a resource: by its id or ARN, or by the fields that its fixture gives. It returns their values.
func (c naming) identity(n *graph.Node, call string, sent []string, known []leaf) (own []string, named bool) {
	if spells(n.ID, sent) || n.ARN != "" && slices.Contains(sent, n.ARN) {
		return nil, true
	}
	by := c.exceptions[call].By
	for _, field := range by {
		carried := val.Where(valuesIn(known, field), func(value string) bool { return slices.Contains(sent, value) })
		if len(carried) == 0 {
			return nil, false
		}
		own = append(own, carried...)
		c.needed[call+" "+field] = true
	}
	return own, len(by) > 0
}

// neighbours returns the other resources that a value names. A delete may name the resource's whole, and whatever its own id names.
func (c naming) neighbours(n *graph.Node, value string, own []string) []*graph.Node {
	named := val.Where(c.all.Nodes, func(other *graph.Node) bool { return other.ID == value || other.ARN == value })
	fair := func(other *graph.Node) bool {
		return other == n || other == n.Whole() || other.Kind != n.Kind && within(n.ID, val.Tail(other.ID, "/"))
	}
	if slices.Contains(own, value) || within(n.ID, value) || slices.ContainsFunc(named, fair) {
		return nil
	}
	return named
}

// needless lists the fixture's exceptions that give no reason, or that no delete needed.
func (c naming) needless() []error {
	var faults []error
	for call, exception := range c.exceptions {
		fields := slices.Concat(exception.By, exception.Also)
		if exception.Why == "" || len(fields) == 0 || slices.ContainsFunc(fields, func(f string) bool { return !c.needed[call+" "+f] }) {
			faults = append(faults, fmt.Errorf("under delete in its fixture, %s has no why, or a field that no delete needs", call))
		}
	}
	return faults
}

// checkDistinct wants one resource that is named unlike all that it links to. Otherwise a delete could send a neighbour's name unseen.
func checkDistinct(nodes []*graph.Node, sharesID string) error {
	distinct := func(n *graph.Node) bool {
		return !slices.ContainsFunc(n.Links, func(link graph.Link) bool { return link.To.ID == n.ID })
	}
	switch has := slices.ContainsFunc(nodes, distinct); {
	case !has && sharesID == "":
		return fmt.Errorf("in its fixture, %s has the id of something that it links to; give it one of its own", nodes[0].Title())
	case has && sharesID != "":
		return errors.New("its fixture has a sharesID that it does not need")
	}
	return nil
}
