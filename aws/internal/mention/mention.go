// Package mention finds known resources in the text of others: an environment variable, a state machine's definition, a policy.
// It keeps the link and the field's name, and never the text.
package mention

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// Link replaces each resource whose text names others by a copy that has those links.
func Link(resources []*graph.Resource, listings []*kind.Listing) {
	texts := map[graph.Key][]kind.Text{}
	for _, listing := range listings {
		maps.Copy(texts, listing.Texts)
	}
	if len(texts) == 0 {
		return
	}
	known := indexOf(listings)
	for i, r := range resources {
		links := known.linksOf(r, texts[r.Key])
		if len(links) > 0 {
			linked := *r
			linked.Links = slices.Concat(r.Links, links)
			resources[i] = &linked
		}
	}
}

// index finds resources by what text may call them.
type index struct {
	names  map[string][]*graph.Resource
	finder names.Finder
}

func indexOf(listings []*kind.Listing) index {
	known := index{map[string][]*graph.Resource{}, names.NewFinder(inWord)}
	for _, listing := range listings {
		if len(listing.Resources) == 0 || !kind.Named(listing.Resources[0].Kind).Searched() {
			continue
		}
		hasIDs := kind.Named(listing.Resources[0].Kind).Declared().Known.IDs != ""
		for _, r := range listing.Resources {
			known.add(r.ARN, r)
			if hasIDs && names.KindOf(r.ID) == r.Kind && !slices.Contains(listing.Names[r.Key], r.ID) {
				known.add(r.ID, r)
			}
			for _, name := range listing.Names[r.Key] {
				known.add(name, r)
			}
		}
	}
	return known
}

func (known index) add(name string, r *graph.Resource) {
	if name == "" {
		return
	}
	known.names[name] = append(known.names[name], r)
	known.finder.Add(name)
}

func (known index) linksOf(from *graph.Resource, texts []kind.Text) []graph.Link {
	var links []graph.Link
	type end struct {
		key  graph.Key
		weak bool
	}
	linked := map[end]bool{}
	for _, text := range texts {
		for _, name := range known.search(text.Value) {
			for _, to := range known.names[name] {
				if to.Key != from.Key && !linked[end{to.Key, text.Policy}] && means(name, text, from, to) {
					linked[end{to.Key, text.Policy}] = true
					links = append(links, linkTo(to, text))
				}
			}
		}
	}
	return links
}

func linkTo(to *graph.Resource, text kind.Text) graph.Link {
	link := graph.Link{Relation: graph.Uses, Mention: true, Weak: text.Policy, Field: text.Field,
		Why: "{a} names {b} in " + text.Field, To: graph.Ref{Kind: to.Kind, ID: to.ARN, Region: to.Region}}
	if to.ARN == "" {
		link.To.ID = to.ID
	}
	return link
}

// means reports whether a name that was found in a text stands for a resource.
func means(name string, text kind.Text, from, to *graph.Resource) bool {
	switch {
	case strings.HasPrefix(name, "arn:"):
		return true
	case text.Policy:
		return false
	case strings.Contains(name, ".amazonaws.com"):
		return true
	}
	// Bucket names are global. Any other plain name matches only in the same account and region.
	unique := strings.HasSuffix(to.ARN, ":::"+name)
	near := to.Account == from.Account && (to.Region == from.Region || to.Region == graph.Global || from.Region == graph.Global)
	return (unique || near) && (distinctive(name) || spelledOut(name, text, to.Kind))
}

// distinctive reports whether a name is unlikely to be in a text by chance, as "data" or "true" is.
func distinctive(name string) bool {
	plainWord := !strings.ContainsFunc(name[1:], func(r rune) bool { return !unicode.IsLower(r) })
	return len(name) >= 6 && !plainWord || len(name) >= 14
}

// spelledOut reports whether the text says what sort of thing a plain word names: TABLE=orders, or s3://orders.
func spelledOut(name string, text kind.Text, kindName string) bool {
	sort := kindName[strings.LastIndexByte(kindName, '-')+1:]
	if text.Value == name {
		field := strings.ToLower(text.Field)
		service, _, _ := strings.Cut(kindName, "-")
		return strings.Contains(field, sort) || strings.Contains(field, service)
	}
	inJSON := strings.Contains(strings.ToLower(text.Value), sort) && strings.Contains(text.Value, `"`+name+`"`)
	return inJSON || sort == "bucket" && (strings.Contains(text.Value, "s3://"+name) || strings.Contains(text.Value, name+".s3"))
}

// inWord reports whether a character continues a name. A name that is only a part of a longer word is not mentioned.
func inWord(c byte) bool { return names.Alphanumeric(c) || c == '-' || c == '_' || c >= 0x80 }

// search returns the known names in a text, each once. It makes one pass, and takes the longest name at each place.
func (known index) search(text string) []string {
	var found []string
	seen := map[string]bool{}
	inARN := false // a plain name inside another resource's ARN means that resource
	for i := 0; i < len(text); i++ {
		if strings.IndexByte(" \t\r\n\"',;\\", text[i]) >= 0 {
			inARN = false
			continue
		}
		startsARN := strings.HasPrefix(text[i:], "arn:")
		if i > 0 && inWord(text[i-1]) || inARN && !startsARN {
			continue
		}
		inARN = startsARN
		name := ""
		for longer := range known.finder.At(text, i) {
			if !strings.HasPrefix(text[i+len(longer):], "*") { // before a star it is only the start of a pattern
				name = longer
			}
		}
		if name == "" {
			continue
		}
		i += len(name) - 1
		if !seen[name] {
			seen[name] = true
			found = append(found, name)
		}
	}
	return found
}
