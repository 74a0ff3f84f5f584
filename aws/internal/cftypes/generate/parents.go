package main

import (
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/cftypes"
)

// naming splits a property such as IndexId into what it names and how.
var naming = regexp.MustCompile(`^(.*?)(Id|ID|Arn|ARN|Name|Identifier)?$`)

// parentAmong finds the type whose resources a listing must be given.
func (s *schema) parentAmong(all []*schema) cftypes.Parent {
	if len(s.listNeeds()) > 0 || !s.has("list") || len(s.identifier()) < 2 {
		return s.parentGiving(s.listNeeds(), all)
	}
	for _, property := range s.identifier() {
		if parent := s.parentGiving([]string{property}, all); parent.Type != "" && !s.isOwnName(field{path: []string{property}}) {
			parent.Guessed = true
			return parent
		}
	}
	return cftypes.Parent{}
}

// parentGiving finds the type of the same service that has some properties' values. Of several it takes the closest name.
func (s *schema) parentGiving(needs []string, all []*schema) (best cftypes.Parent) {
	bestFit := 0
	for _, parent := range all {
		if parent == s || parent.service() != s.service() || !parent.has("list") || parent.needsJust(needs) {
			continue
		}
		found, fit := cftypes.Parent{Type: parent.TypeName}, 0
		for _, needed := range needs {
			from, closeness := parent.source(needed)
			if from != "" {
				found.Model, fit = append(found.Model, cftypes.Copy{To: needed, From: from}), max(fit, closeness)
			}
		}
		if fit > bestFit && len(found.Model) == len(needs) {
			best, bestFit = found, fit
		}
	}
	return best
}

// needsJust keeps a type from being listed under a sibling, which needs the same parent.
func (s *schema) needsJust(needs []string) bool {
	return slices.Equal(sorted(slices.Clone(s.listNeeds())), sorted(slices.Clone(needs)))
}

// source returns the property that has the value which a child calls by a name. closeness is 0 unless it is the type's own name or id.
func (s *schema) source(needed string) (property string, closeness int) {
	parts := naming.FindStringSubmatch(needed)
	what, how, noun := strings.ToLower(parts[1]), parts[2], strings.ToLower(s.noun())
	switch {
	case what == noun:
		closeness = 3
	case what != "" && (strings.HasSuffix(noun, what) || strings.HasSuffix(what, noun)):
		closeness = 2
	case slices.Equal(s.identifier(), []string{needed}) && slices.Contains(s.ReadOnlyProperties, pointerStart+needed):
		closeness = 1
	}
	candidates := []string{needed}
	if closeness > 0 {
		candidates = append(candidates, s.noun()+how, how)
	}
	for _, name := range candidates {
		if s.Properties[name] != nil {
			return name, closeness
		}
	}
	if closeness > 0 && len(s.identifier()) == 1 && (how == "" || how == "Identifier") {
		return s.identifier()[0], closeness
	}
	return "", 0
}
