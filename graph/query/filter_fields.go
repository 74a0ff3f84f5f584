package query

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"unsnarl/graph"
	"unsnarl/graph/tags"
)

var fields = map[string]func(*filterReader, string) (test, error){
	"kind": (*filterReader).kind, "state": (*filterReader).state, "owner": (*filterReader).owner, "tag": (*filterReader).tag,
	"is": (*filterReader).quality, "contact": (*filterReader).contact, "region": (*filterReader).region, "account": (*filterReader).account,
}

// fits reports whether value equals name, ignoring case. While the query is being typed, a prefix is enough.
func (r *filterReader) fits(name, value string) bool {
	return hasPrefixFold(name, value) && (!r.strict || len(name) == len(value))
}

func (r *filterReader) kind(value string) (test, error) {
	if r.graph != nil && !r.graph.HasKind(value) {
		return nil, fmt.Errorf("there is no kind %q; unsnarl kinds lists them", value)
	}
	// While typing, any part of a kind's name matches, unless the value is itself the full name of a kind.
	return func(n *graph.Node) bool {
		return n.Kind == value || !r.strict && strings.Contains(n.Kind, value) && !n.Graph.HasKind(value)
	}, nil
}

func (r *filterReader) state(value string) (test, error) {
	if !slices.ContainsFunc([]graph.State{graph.Ready, graph.Blocked, graph.Deleting, graph.Protected, graph.Unknown},
		func(s graph.State) bool { return r.fits(string(s), value) }) {
		return nil, fmt.Errorf("no state %q: try ready, blocked, deleting, protected or unknown", value)
	}
	return func(n *graph.Node) bool { return r.fits(string(n.State), value) }, nil
}

func (r *filterReader) owner(value string) (test, error) {
	r.asks.owners = append(r.asks.owners, value)
	return func(n *graph.Node) bool {
		return slices.ContainsFunc(n.Claims, func(c graph.Claim) bool {
			return value == "" || strings.EqualFold(c.Owner.Name, value) || c.Attempt != nil && r.fits(c.Attempt.ID, value)
		})
	}, nil
}

func (r *filterReader) region(value string) (test, error) {
	if r.graph != nil && !slices.ContainsFunc(r.graph.Inventory.Accounts, func(a graph.Account) bool { return r.graph.Scanned(a.ID, value) }) {
		return nil, fmt.Errorf("the scan was of %s; add --region %s", r.graph.Scope(), value)
	}
	return func(n *graph.Node) bool { return r.fits(n.Region, value) }, nil
}

func (r *filterReader) account(value string) (test, error) {
	return func(n *graph.Node) bool {
		return r.fits(n.Account, value) || r.fits(n.Graph.Inventory.Account(n.Account).Alias, value)
	}, nil
}

func (r *filterReader) contact(value string) (test, error) {
	name := tags.ContactName(value)
	squeezed := tags.Squeeze(name)
	return func(n *graph.Node) bool {
		switch usual := n.Graph.UsualContact(squeezed); {
		case value == "none":
			return n.Contact == ""
		case usual != "":
			return n.Contact == usual
		}
		return !r.strict && n.Contact != "" && strings.HasPrefix(n.Contact, name)
	}, nil
}

func (r *filterReader) tag(tag string) (test, error) {
	wantKey, want, hasValue := strings.Cut(tag, "=")
	anyValue := want == "" && !r.strict
	return func(n *graph.Node) bool {
		for key, value := range n.Tags {
			if !hasValue && r.fits(key, wantKey) || hasValue && strings.EqualFold(key, wantKey) && (anyValue || strings.EqualFold(value, want)) {
				return true
			}
		}
		return false
	}, nil
}

// qualities are the values of "is:". A half-typed value means the first one here that starts with it.
var qualities = []struct {
	name     string
	test     test
	activity bool // it depends on metrics
}{
	{"orphan", func(n *graph.Node) bool { return n.Orphan != "" }, false},
	{"new", func(n *graph.Node) bool { return n.New }, false},
	{"shared", func(n *graph.Node) bool { return n.Shared }, false},
	{"kept", func(n *graph.Node) bool { return n.Kept != "" }, false},
	{"data", func(n *graph.Node) bool { return n.DataAtRisk() != "" }, false},
	{"suspect", func(n *graph.Node) bool { return n.Suspect != "" }, true},
	{"parked", (*graph.Node).Parked, false},
	{"due", func(n *graph.Node) bool { return n.Due }, true},
	{"running", func(n *graph.Node) bool { return n.Running }, false},
	{"idle", (*graph.Node).Quiet, true},
	{"active", (*graph.Node).Active, true},
	{"final-snapshot", func(n *graph.Node) bool { return n.FinalSnapshot() }, false},
	{"lapsed", (*graph.Node).Lapsed, false},
	{"unpriced", func(n *graph.Node) bool { return n.Unpriced }, false},
}

func (r *filterReader) quality(value string) (test, error) {
	var known []string
	for _, q := range qualities {
		if r.fits(q.name, value) {
			r.activity = r.activity || q.activity
			r.asks.orphans, r.asks.suspects = r.asks.orphans || q.name == "orphan", r.asks.suspects || q.name == "suspect"
			r.asks.due, r.asks.finals = r.asks.due || q.name == "due", r.asks.finals || q.name == "final-snapshot"
			return q.test, nil
		}
		known = append(known, q.name)
	}
	return nil, fmt.Errorf("no quality %q: try is:%s", value, strings.Join(known, ", "))
}

func hasText(n *graph.Node, word string) bool {
	if containsFold(n.Name, word) || containsFold(n.ID, word) || containsFold(n.Info.Noun, word) || containsFold(n.Address, word) ||
		strings.HasPrefix(word, "arn:") && containsFold(n.ARN, word) {
		return true
	}
	for _, value := range n.Tags {
		if containsFold(value, word) {
			return true
		}
	}
	return false
}

// containsFold avoids allocating for ASCII names, since it runs for every resource on every key press.
func containsFold(name, lower string) bool {
	if len(name) < len(lower) {
		return false
	}
	var room [128]byte
	folded := append(room[:0], name...)
	for i, c := range folded {
		if c >= utf8.RuneSelf {
			return strings.Contains(strings.ToLower(name), lower)
		} else if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return bytes.Contains(folded, []byte(lower))
}

func hasPrefixFold(name, lower string) bool {
	return len(name) >= len(lower) && strings.EqualFold(name[:len(lower)], lower)
}
