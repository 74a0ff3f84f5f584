package main

import (
	"regexp"
	"slices"
	"strings"
)

// ending matches the words at the end of a field's name that only say in what form it names something.
var ending = regexp.MustCompile(`(id|arn|name|identifier|uri|url|list|set|s)$`)

// stems returns a field's name, and what is left as each ending is taken off: subnetids, subnetid, subnet.
// A name that is only an ending, such as Arn, is joined to the name above it.
func (f field) stems() []string {
	name := plain(f.path[len(f.path)-1])
	if len(f.path) > 1 && slices.Contains([]string{"id", "ids", "arn", "arns", "name", "uri", "url"}, name) {
		name = strings.TrimSuffix(plain(f.path[len(f.path)-2]), "s") + name
	}
	stems := []string{name}
	for ending.MatchString(name) {
		name = ending.ReplaceAllString(name, "")
		stems = append(stems, name)
	}
	return stems
}

// clues are the words around a field, in plain form.
type clues struct {
	service, path string
	stems         []string
	saysForm      bool   // its name ends in Arn, Id or the like
	about         string // as much of its description as can be about what it names
}

// openingLength is how many letters of a description say what the field is. The rest may speak of anything.
const openingLength = 60

func cluesOf(s *schema, f field) clues {
	c := clues{service: plainService(s.service()), stems: f.stems(), path: plain(strings.Join(f.path, "")), about: plain(f.description)}
	c.saysForm = len(c.stems) > 1 && c.stems[0] != c.stems[len(c.stems)-1]+"s"
	if !c.saysForm {
		c.about = c.about[:min(len(c.about), openingLength)]
	}
	return c
}

// namedBy returns the kinds that a field of a type can name.
func (k *kinds) namedBy(s *schema, f field) []string {
	c := cluesOf(s, f)
	// In Connect, an InstanceId is that of a Connect instance.
	sibling := ""
	if i := slices.IndexFunc(c.stems, func(stem string) bool { return slices.Contains(k.services[stem], c.service) }); i >= 0 {
		sibling = c.stems[i]
	}
	var found []string
	for _, t := range k.all {
		isSibling := t.isOf(c.service) && slices.Contains(t.nouns, sibling)
		if t.isDeclaredBy(f) || t.isDescribedBy(c) || isSibling || sibling == "" && k.suggests(c, t) {
			found = append(found, t.kind)
		}
	}
	return found
}

// isDeclaredBy reports whether a field's relationshipRef, format or pattern points at the kind.
func (t target) isDeclaredBy(f field) bool {
	if t.kind == "s3-bucket" && (strings.Contains(f.patterns+f.description, "s3://") || strings.Contains(f.patterns, "s3)://")) {
		return true
	}
	return slices.ContainsFunc(f.targets, func(name string) bool { return slices.Contains(t.types, name) }) ||
		t.pattern != nil && t.pattern.MatchString(f.patterns)
}

// isDescribedBy reports whether a description has the kind's service and noun, as in "The ARN of the SNS topic".
func (t target) isDescribedBy(c clues) bool {
	return slices.ContainsFunc(t.nouns, func(noun string) bool {
		return slices.ContainsFunc(t.services, func(service string) bool { return strings.Contains(c.about, service+noun) })
	})
}

// suggests reports whether a field's name points at a kind.
func (k *kinds) suggests(c clues, t target) bool {
	if t.idiom != nil && slices.ContainsFunc(c.stems, t.idiom.MatchString) {
		return true
	}
	if slices.Contains(receivers, t.kind) && slices.ContainsFunc(c.stems, destination.MatchString) {
		return true
	}
	return slices.ContainsFunc(t.nouns, func(noun string) bool { return k.means(c, t, noun) })
}

// shortestUnique is the length below which a noun, such as Trail or Parameter, is too ordinary to stand for a kind in any service.
const shortestUnique = 10

// means reports whether a field's name ends in a noun, in the kind's sense. Many services have a Cluster, and only EC2 a PlacementGroup.
func (k *kinds) means(c clues, t target, noun string) bool {
	stem := c.stems[len(c.stems)-1]
	switch {
	case t.isOf(c.service) && c.saysForm && stem != "group" && strings.HasSuffix(stem, "group") && strings.HasSuffix(noun, stem):
		return true // within Redshift, a SubnetGroupName is that of a ClusterSubnetGroup
	case !slices.ContainsFunc(c.stems, func(stem string) bool { return strings.HasSuffix(stem, noun) }):
		return false
	case t.isOf(c.service):
		return slices.Contains(c.stems, noun) || c.saysForm && len(noun) >= shortestUnique
	case slices.ContainsFunc(t.services, func(service string) bool { return len(service) > 2 && strings.Contains(c.path, service) }):
		return true
	}
	shared := slices.ContainsFunc(k.services[noun], func(service string) bool { return !t.isOf(service) })
	return c.saysForm && !shared && len(noun) >= shortestUnique
}
