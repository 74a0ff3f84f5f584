package main

import (
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/cftypes"
	"unsnarl/graph/names"
)

// reference is a field that can name a kind.
type reference struct {
	field
	kind      string
	writeOnly bool
}

func (k *kinds) referencesOf(s *schema) []reference {
	var found []reference
	for _, f := range s.fields() {
		if s.isOwnName(f) {
			continue
		}
		for _, kind := range k.namedBy(s, f) {
			found = append(found, reference{f, kind, f.isUnder(s.WriteOnlyProperties)})
		}
	}
	return found
}

// isOwnName reports whether a field is the resource's own name, id or ARN, such as a Lightsail bucket's BucketName.
func (s *schema) isOwnName(f field) bool {
	what := plain(naming.FindStringSubmatch(f.path[0])[1])
	return len(f.path) == 1 && len(f.targets) == 0 && strings.HasSuffix(plainService(s.noun()), what)
}

// canName returns the kinds of some references, and those of them that no read shows.
func canName(references []reference) (all, hidden []string) {
	var shown []string
	for _, r := range references {
		all = append(all, r.kind)
		if !r.writeOnly {
			shown = append(shown, r.kind)
		}
	}
	all = sorted(all)
	return all, slices.DeleteFunc(slices.Clone(all), func(kind string) bool { return slices.Contains(shown, kind) })
}

// settingOf finds the resource that a type is only a setting of. It is a resource of the same service that the type
// cannot be without, as a bucket is for its policy and a log group for a metric filter.
func (k *kinds) settingOf(s *schema, references []reference) (best cftypes.Reference) {
	if names.KindOfStackType(s.TypeName) != "" {
		return best
	}
	bestRank := 0
	for _, r := range references {
		if rank := s.dependence(r, k.named(r.kind)); len(r.path) == 1 && rank > bestRank {
			best, bestRank = cftypes.Reference{Property: r.path[0], Kind: r.kind}, rank
		}
	}
	return best
}

func (k *kinds) named(kind string) target {
	return k.all[slices.IndexFunc(k.all, func(t target) bool { return t.kind == kind })]
}

var (
	granting = regexp.MustCompile(`(Policy|Permission)$`)
	joining  = regexp.MustCompile(`(Associations?|Attachment|Propagation)$`)
)

// withoutNonUses drops the references of a setting that only grant access, or that join two resources of its own service.
func (k *kinds) withoutNonUses(s *schema, of cftypes.Reference, references []reference) []reference {
	return slices.DeleteFunc(references, func(r reference) bool {
		joins := joining.MatchString(s.noun()) && k.named(r.kind).isOf(plainService(s.service()))
		return of.Kind != "" && r.kind != of.Kind && (joins || granting.MatchString(s.noun()))
	})
}

// dependence ranks the signs that a type is a setting of what a reference names. It is 0 if there is none.
func (s *schema) dependence(r reference, t target) int {
	property := r.path[0]
	required := slices.Contains(s.Required, property)
	// In EC2, a thing that is named after another, such as a transit gateway's policy table, must be deleted before it.
	namedAfter := s.service() != "EC2" &&
		slices.ContainsFunc(t.nouns, func(noun string) bool { return strings.HasPrefix(plain(s.noun()), noun) })
	switch {
	case !t.isOf(plainService(s.service())):
		return 0
	case slices.Equal(s.identifier(), []string{property}):
		return 4
	case slices.Contains(s.listNeeds(), property):
		return 3
	case slices.Contains(s.identifier(), property):
		return 2
	case required && (namedAfter || !s.Tagging.Taggable):
		return 1
	}
	return 0
}
