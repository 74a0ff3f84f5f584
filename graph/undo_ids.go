package graph

import (
	"slices"
	"strings"

	"unsnarl/graph/clue"
)

// shortestID is the length below which a name could be a word of any text.
const shortestID = 7

// idIndex finds ids in text, as whole words, in time linear in the text.
type idIndex map[string][]string // by their last characters, longest first

func (index idIndex) add(id string) {
	if len(id) < shortestID {
		return
	}
	// Every ARN starts alike, so one is filed under its last characters, and text is searched from the end of each word.
	key := id[len(id)-shortestID:]
	if !slices.Contains(index[key], id) {
		index[key] = append(index[key], id)
		slices.SortFunc(index[key], func(a, b string) int { return len(b) - len(a) })
	}
}

func inWord(c byte) bool { return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

// each calls found with the place of each id in the text, from the last to the first.
func (index idIndex) each(content string, found func(id string, start int)) {
	for end := len(content); end >= shortestID; end-- {
		if end < len(content) && inWord(content[end]) {
			continue
		}
		for _, id := range index[content[end-shortestID:end]] {
			start := end - len(id)
			if strings.HasSuffix(content[:end], id) && (start == 0 || !inWord(content[start-1])) {
				found(id, start)
				end = start + 1
				break
			}
		}
	}
}

// renames carries the new ids of what was restored into what names it.
type renames struct {
	index idIndex
	to    map[string]string
}

func newRenames(pairs map[string]string) renames {
	r := renames{idIndex{}, map[string]string{}}
	r.add(pairs)
	return r
}

func (r renames) add(pairs map[string]string) {
	for old, now := range pairs {
		r.index.add(old)
		r.to[old] = now
	}
}

func (r renames) text(content string) string {
	var pieces []string
	end := len(content)
	r.index.each(content, func(id string, start int) {
		pieces = append(pieces, content[start+len(id):end], r.to[id])
		end = start
	})
	pieces = append(pieces, content[:end])
	slices.Reverse(pieces)
	return strings.Join(pieces, "")
}

// carry returns a resource as it would be described if what it names had always had its new ids.
func (r renames) carry(was *Resource) *Resource {
	if len(r.to) == 0 {
		return was
	}
	now := *was
	now.ID, now.ARN, now.VPC, now.Raw = r.text(was.ID), r.text(was.ARN), r.text(was.VPC), []byte(r.text(string(was.Raw)))
	now.Aliases, now.Links = slices.Clone(was.Aliases), slices.Clone(was.Links)
	for i, alias := range now.Aliases {
		now.Aliases[i] = r.text(alias)
	}
	for i := range now.Links {
		now.Links[i].To.ID = r.text(now.Links[i].To.ID)
	}
	return &now
}

// usesByNewID reports whether n uses a resource whose id is of AWS's choosing, and so will change.
// Restored before that one, n would name the old id for good.
func (n *Node) usesByNewID(other *Node) bool {
	knownByName := other.Name != "" && strings.HasSuffix(other.ID, other.Name)
	return !knownByName && slices.ContainsFunc(n.out, func(e *Edge) bool {
		return e.Relation == Uses && (e.B == other || e.B.Fixed && e.B.inside(other))
	})
}

// renamesOf pairs each name that a resource has lost with the one that its copy has.
func renamesOf(was, now *Resource) map[string]string {
	pairs := map[string]string{}
	pair := func(old, made string) {
		if old != made && len(old) >= shortestID && made != "" {
			pairs[old] = made
		}
	}
	pair(was.ID, now.ID)
	pair(was.ARN, now.ARN)
	// An alarm names a load balancer by the tail of its ARN, and a target group by the whole resource part.
	oldARN, _ := clue.ParseARN(was.ARN)
	newARN, _ := clue.ParseARN(now.ARN)
	_, oldTail, _ := strings.Cut(oldARN.Resource, "/")
	_, newTail, _ := strings.Cut(newARN.Resource, "/")
	pair(oldTail, newTail)
	for i := 0; i < len(was.Aliases) && len(was.Aliases) == len(now.Aliases); i++ {
		if !slices.Contains(now.Aliases, was.Aliases[i]) {
			pair(was.Aliases[i], now.Aliases[i])
			pair(strings.ToLower(was.Aliases[i]), strings.ToLower(now.Aliases[i])) // as a DNS record has it
		}
	}
	return pairs
}
