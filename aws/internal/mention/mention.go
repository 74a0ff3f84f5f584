// Package mention finds known resources in the text of others: an environment variable, a policy, or any string of a description.
// It keeps the link and the field's name, and never the text.
package mention

import (
	"slices"

	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
	"unsnarl/graph/tags"
)

// Link replaces each resource whose text or tags name others by a copy that has those links.
func Link(resources []*graph.Resource, listings []*kind.Listing) {
	texts := map[graph.Key]map[graph.Key][]kind.Text{}
	for _, listing := range listings {
		texts[listing.Resources[0].Place()] = listing.Texts
	}
	search := NewSearch(resources, slices.Clone(resources))
	for i, r := range resources {
		links := search.LinksOf(r, texts[r.Place()][r.Key])
		if len(links) > 0 {
			linked := *r
			linked.Links = slices.Concat(r.Links, links)
			resources[i] = &linked
		}
	}
}

// Search finds some resources in text. It is not safe for concurrent use.
type Search struct {
	*index
	patterns
	neighbours

	texts []kind.Text // LinksOf reuses its room
}

// NewSearch prepares a search for the targets. The declared links among all show which hits are no news.
func NewSearch(targets, all []*graph.Resource) *Search {
	return &Search{index: indexOf(targets), patterns: patternsOf(targets), neighbours: neighbours{all: all}}
}

// LinksOf returns a link to each target that a resource's tags or some of its texts name, unless it has that link already.
func (s *Search) LinksOf(from *graph.Resource, texts []kind.Text) []graph.Link {
	var links []graph.Link
	best := map[*graph.Resource]int{} // each target's place in links, or -1 if it needs no weak link
	s.texts = withTagTexts(append(s.texts[:0], texts...), from)
	for _, text := range s.texts {
		s.find(text, from, func(to *graph.Resource, usual bool) {
			link := linkTo(to, text, usual)
			i, known := best[to]
			switch {
			case known && i >= 0:
				if strength(link) > strength(links[i]) {
					links[i] = link
				}
			case text.Plain == kind.InTag && !s.linksTo(from, to): // somebody wrote it, so it is news even of a neighbour
				best[to], links = len(links), append(links, link)
			case link.Undeclared && (known || s.related(from, to)):
				best[to] = -1
			default:
				best[to], links = len(links), append(links, link)
			}
		})
	}
	for i := range links {
		links[i].Why = "{a} names {b} in " + links[i].Field
	}
	return slices.DeleteFunc(links, func(link graph.Link) bool { return slices.Contains(from.Links, link) })
}

func strength(link graph.Link) int {
	switch {
	case link.Undeclared:
		return 0
	case link.Weak:
		return 1
	}
	return 2
}

// linkTo makes the link for a hit, but for its Why, since most are dropped.
// usual is false if the text has a name that configurations do not usually call the target by.
func linkTo(to *graph.Resource, text kind.Text, usual bool) graph.Link {
	undeclared := (text.Undeclared || !usual) && !slices.Contains(text.Uses, to.Kind)
	return graph.Link{Relation: graph.Uses, Mention: true, Weak: text.Policy || undeclared, Undeclared: undeclared, Field: text.Field,
		To: kind.RefTo(to)}
}

// withTagTexts appends the keys and values of a resource's tags to some texts.
func withTagTexts(texts []kind.Text, r *graph.Resource) []kind.Text {
	keys := make([]string, 0, 16) // a fixed size needs no allocation
	for key := range r.Tags {
		if !tags.IsProvenance(key) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		text := kind.Text{Field: "its tag " + key, Value: r.Tags[key], Undeclared: true, Plain: kind.InTag}
		if key == tags.Name {
			text.Plain = kind.Never
		}
		texts = append(texts, text, kind.Text{Field: "a tag's key", Value: key, Undeclared: true, Plain: kind.Never})
	}
	return texts
}
