package query

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// byText matches a word with no field, in lower case. Narrowly it is part of a resource's name, id, noun or tags.
// Broadly it may also be part of a fact, of an entry in a state of --states, or of an address or host name.
func byText(word string) match {
	contains := func(s string) bool { return containsFold(s, word) }
	has := contains
	if names.IsAddress(word) {
		has = func(s string) bool { return containsAddress(s, word) }
	}
	host, dotted := names.Host(word), strings.Contains(word, ".")
	isHost := func(s string) bool { return s == host || dotted && has(s) }
	hasHost := func(n *graph.Node) bool { return (dotted || host != "") && n.HasHostThat(isHost) }
	isARN := strings.HasPrefix(word, "arn:")
	narrow := func(n *graph.Node) bool { return hasText(n, contains) || isARN && contains(n.ARN) }
	return match{
		broad: func(n *graph.Node) bool {
			return hasText(n, has) || isARN && has(n.ARN) || hasValue(n.Facts, has) || hasHost(n) || hasSource(n, has) || hasEntry(n, has)
		},
		narrow: narrow,
		doubt: func(n *graph.Node) string {
			for _, name := range slices.Sorted(maps.Keys(n.Facts)) {
				if has(n.Facts[name]) {
					return text.Clean(word + " is not in its name or tags, only in a fact: " + name + " " + n.Facts[name])
				}
			}
			if hasSource(n, has) {
				return text.Clean(word) + " is not in its name or tags; it is only a backup " + n.OfSource()
			}
			if hasEntry(n, has) {
				return text.Clean(word) + " is not in its name or tags; " + n.Entry().Sentence()
			}
			if hasHost(n) {
				return onlyByHost(shown(word))
			}
			return text.Clean("its name or tags have " + word + " as part of a longer address")
		},
	}
}

func onlyByHost(word string) string {
	return word + " is not its name or id, only an address at which it answers now"
}

func hasText(n *graph.Node, has func(string) bool) bool {
	return has(n.Name) || has(n.ID) || has(n.Noun()) || has(n.Address) || hasValue(n.Tags, has)
}

// hasEntry looks in the address and the file of the resource's entry in a state of --states, which its row shows.
func hasEntry(n *graph.Node, has func(string) bool) bool {
	entry := n.Entry()
	return entry != nil && !entry.File.Chosen && (has(entry.Address) || has(entry.File.Name))
}

// hasSource looks in the id and the name of what a backup was made from, which its row shows.
func hasSource(n *graph.Node, has func(string) bool) bool {
	if n.Family == nil {
		return false
	}
	source := n.SourceNode()
	return has(n.Family.Source.ID) || source != nil && has(source.Name)
}

func hasValue(values map[string]string, has func(string) bool) bool {
	if len(values) == 0 {
		return false // quicker than starting to iterate
	}
	for _, value := range values {
		if has(value) {
			return true
		}
	}
	return false
}

// containsFold does not allocate for ASCII text, since it runs for every resource on every key press.
func containsFold(s, lower string) bool {
	if len(s) < len(lower) {
		return false
	}
	var room [256]byte
	folded := append(room[:0], s...)
	for i, c := range folded {
		if c >= utf8.RuneSelf {
			return strings.Contains(strings.ToLower(s), lower)
		} else if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return bytes.Contains(folded, []byte(lower))
}

// containsAddress reports whether some text has a whole IP address: 10.0.1.1 is in "10.0.1.1:80", and not in "10.0.1.17".
func containsAddress(s, address string) bool {
	digits := "0123456789"
	if strings.Contains(address, ":") {
		digits = "0123456789abcdefABCDEF:"
	}
	continues := func(i int) bool { return 0 <= i && i < len(s) && strings.IndexByte(digits, s[i]) >= 0 }
	for i := 0; i+len(address) <= len(s); i++ {
		if !continues(i-1) && !continues(i+len(address)) && hasPrefixFold(s[i:], address) {
			return true
		}
	}
	return false
}

func hasPrefixFold(name, lower string) bool {
	return len(name) >= len(lower) && strings.EqualFold(name[:len(lower)], lower)
}
