package graph

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Filter is a parsed query. Every word of it must match.
type Filter []func(*Node) bool

// FilterHelp describes the filter language in one line.
const FilterHelp = "text  kind:subnet  tag:KEY[=VALUE]  owner:NAME  state:blocked  is:orphan  -word to exclude"

// ParseFilter reads a query. Case is ignored, and a half-typed word matches
// what it starts, so that rows narrow while it is typed.
func ParseFilter(query string) (Filter, error) {
	var f Filter
	for _, word := range strings.Fields(strings.ToLower(query)) {
		word, negated := strings.CutPrefix(word, "-")
		test, err := parseWord(word)
		if err != nil {
			return nil, err
		}
		if !negated {
			f = append(f, test)
		} else if word != "" {
			f = append(f, func(n *Node) bool { return !test(n) })
		}
	}
	return f, nil
}

// Matches reports whether a resource passes.
func (f Filter) Matches(n *Node) bool {
	for _, test := range f {
		if !test(n) {
			return false
		}
	}
	return true
}

var qualities = map[string]func(*Node) bool{
	"orphan": func(n *Node) bool { return n.Orphan != "" },
	"new":    func(n *Node) bool { return n.New },
	"shared": func(n *Node) bool { return n.Shared },
	"kept":   func(n *Node) bool { return n.Kept != "" },
	"data":   func(n *Node) bool { return n.loses() != "" },
}

func parseWord(word string) (func(*Node) bool, error) {
	field, value, qualified := strings.Cut(word, ":")
	if !qualified {
		field = ""
	}
	switch field {
	case "kind":
		return func(n *Node) bool { return strings.Contains(n.Kind, value) }, nil
	case "state":
		if !slices.ContainsFunc([]State{Ready, Blocked, Deleting, Protected, Unknown}, func(s State) bool { return strings.HasPrefix(string(s), value) }) {
			return nil, fmt.Errorf("no state %q: try ready, blocked, deleting, protected or unknown", value)
		}
		return func(n *Node) bool { return strings.HasPrefix(string(n.State), value) }, nil
	case "owner":
		return func(n *Node) bool {
			return slices.ContainsFunc(n.Claims, func(c Claim) bool {
				return value == "" || strings.EqualFold(c.Owner.Name, value) || c.Attempt != nil && hasPrefixFold(c.Attempt.ID, value)
			})
		}, nil
	case "tag":
		return tagTest(value), nil
	case "is":
		for _, name := range []string{"orphan", "new", "shared", "kept", "data"} {
			if strings.HasPrefix(name, value) {
				return qualities[name], nil
			}
		}
		return nil, fmt.Errorf("no quality %q: try is:orphan, new, shared, kept or data", value)
	}
	return func(n *Node) bool { return n.mentions(word) }, nil
}

func tagTest(tag string) func(*Node) bool {
	wantKey, want, hasValue := strings.Cut(tag, "=")
	return func(n *Node) bool {
		for key, value := range n.Tags {
			if !hasValue && hasPrefixFold(key, wantKey) || hasValue && strings.EqualFold(key, wantKey) && (want == "" || strings.EqualFold(value, want)) {
				return true
			}
		}
		return false
	}
}

func (n *Node) mentions(word string) bool {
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

// containsFold lowers plain ASCII on the stack: it runs for every resource on every key.
func containsFold(text, lower string) bool {
	if len(text) < len(lower) {
		return false
	}
	var room [128]byte
	folded := append(room[:0], text...)
	for i, c := range folded {
		if c >= utf8.RuneSelf {
			return strings.Contains(strings.ToLower(text), lower)
		} else if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return bytes.Contains(folded, []byte(lower))
}

func hasPrefixFold(text, lower string) bool {
	return len(text) >= len(lower) && strings.EqualFold(text[:len(lower)], lower)
}
