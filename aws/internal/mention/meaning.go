package mention

import (
	"slices"
	"strings"
	"unicode"

	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
	"unsnarl/graph/tags"
)

// find visits each target that a text of the resource from means. A target may be visited more than once.
func (s *Search) find(text kind.Text, from *graph.Resource, visit func(to *graph.Resource, usual bool)) {
	s.eachID(text.Value, func(to *graph.Resource) {
		if to.Key != from.Key {
			visit(to, true)
		}
	})
	if text.Policy {
		s.eachMatch(text.Value, from.Account, func(to *graph.Resource) {
			if to.Key != from.Key {
				visit(to, false)
			}
		})
	}
	read := reading{Text: text}
	settled := map[string]bool{} // the names whose meaning does not depend on where they stand
	s.eachName(text.Value, func(h hit) {
		// Most hits are the resource's own id.
		if len(h.namesakes) == 1 && h.namesakes[0].Resource == from || settled[h.name] {
			return
		}
		settled[h.name] = distinctive(h.name)
		if text.Undeclared && s.explained(h, from) {
			settled[h.name] = true
			return
		}
		for _, to := range h.namesakes {
			if s.means(&read, h.name, h.at, from, to) && to.Key != from.Key {
				visit(to.Resource, to.usual)
			}
		}
	})
}

// explained reports whether a plain name is from's own, or that of something to which it has a declared link.
// It then means no namesake: an instance that lists its group "web" does not name the role "web".
func (s *Search) explained(h hit, from *graph.Resource) bool {
	name, namesakes := h.name, h.namesakes
	return namesakes[0].reach == inRegion && (name == from.Name || s.linksToName(from, name) ||
		slices.ContainsFunc(namesakes[:min(len(namesakes), fewNamesakes)], func(to target) bool { return s.related(from, to.Resource) }))
}

// fewNamesakes bounds the work for a name that thousands of resources have.
const fewNamesakes = 20

// reading is a text that is being searched.
type reading struct {
	kind.Text
	lower string
	says  map[string]bool // which words it has; see hasWord
}

// hasWord reports whether a word is anywhere in the text. It reads the text only once for each word.
func (r *reading) hasWord(word string) bool {
	if r.says == nil {
		r.lower, r.says = strings.ToLower(r.Value), map[string]bool{}
	}
	if _, known := r.says[word]; !known {
		r.says[word] = strings.Contains(r.lower, word)
	}
	return r.says[word]
}

// means reports whether a name that was found in a text stands for a resource.
func (s *Search) means(text *reading, name string, at int, from *graph.Resource, to target) bool {
	switch {
	case to.reach == anywhere:
		return true
	case to.reach == inVPC:
		after := text.Value[at+len(name):]
		isRange := strings.HasPrefix(after, "/") && !strings.HasPrefix(after, "/32")
		return !isRange && to.VPC != "" && slices.Contains(s.networksOf(from), to.VPC)
	case text.Policy || text.Plain == kind.Never:
		return false
	}
	// Bucket names are global. Any other plain name matches only in the same account and region.
	unique := strings.HasSuffix(to.ARN, ":::"+name)
	near := to.Account == from.Account && (to.Region == from.Region || to.Region == graph.Global || from.Region == graph.Global)
	return (unique || near) && (distinctive(name) && (text.Plain != kind.InTag || !labelled(to, text.Value)) || text.spellsOut(name, at, to))
}

// labelled reports whether a resource has a value in a tag other than its Name. Then the value is a label that both share.
func labelled(to target, value string) bool {
	for key, own := range to.Tags {
		if own == value && key != tags.Name {
			return true
		}
	}
	return false
}

// distinctive reports whether a name is unlikely to be in a text by chance, as "data" or "true" is.
func distinctive(name string) bool {
	plainWord := !strings.ContainsFunc(name[1:], func(r rune) bool { return !unicode.IsLower(r) })
	return len(name) >= 6 && !plainWord || len(name) >= 14
}

// spellsOut reports whether the text says what sort of thing a plain word names: TABLE=orders, or s3://orders.
func (r *reading) spellsOut(name string, at int, to target) bool {
	sort := to.Kind[strings.LastIndexByte(to.Kind, '-')+1:]
	if r.Value == name {
		field := strings.ToLower(r.Field)
		service, _, _ := strings.Cut(to.Kind, "-")
		if r.Undeclared {
			// AWS's own paths have many words that are not about the value, and many things in them are groups.
			says := strings.Contains(field[strings.LastIndexByte(field, '.')+1:], sort)
			return says && !to.Default && (sort != "group" || strings.Contains(field, service))
		}
		return strings.Contains(field, sort) || strings.Contains(field, service)
	}
	before, after := r.Value[:at], r.Value[at+len(name):]
	inJSON := to.usual && strings.HasSuffix(before, `"`) && strings.HasPrefix(after, `"`) && r.hasWord(sort)
	return inJSON || sort == "bucket" && (strings.HasSuffix(before, "s3://") || strings.HasPrefix(after, ".s3"))
}
