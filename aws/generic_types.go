package aws

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/val"
	"unsnarl/graph/names"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// TypeNames lists the CloudFormation types that unsnarl knows, with a kind or without.
func TypeNames() []string {
	ofKinds := val.Flat(names.Known, func(k names.Entry) []string { return strings.Fields(k.Stack) })
	return val.Union(val.Map(cftypes.All(), func(t *cftypes.Type) string { return t.Name }), ofKinds)
}

// TypeOfID returns the type of no kind that a generic resource's id or ARN plainly shows, or "".
func TypeOfID(id string) string {
	name, _ := cftypes.OfARN(id)
	name = cmp.Or(name, text.UpTo(id, "/"))
	if name == id || names.KindOf(id) != "" || len(typesOf([]string{name})) == 0 {
		return ""
	}
	return name
}

// typeWord drops what differs between the spellings of a type: case, spaces, quotes, colons and the leading AWS.
func typeWord(name string) string { return strings.TrimPrefix(tags.Squeeze(name), "aws") }

// TypeNamed returns a type's own spelling. Its error suggests the nearest types.
func TypeNamed(typed string) (string, error) {
	all, word := TypeNames(), typeWord(typed)
	if slices.Contains(all, typed) {
		return typed, nil
	}
	near := val.Where(all, func(name string) bool { return typeWord(name) == word })
	if len(near) == 1 {
		return near[0], nil
	}
	if len(near) == 0 {
		near = nearestTypes(word, all)
	}
	if len(near) == 0 {
		return "", fmt.Errorf("there is no type %q; give one of CloudFormation's, such as AWS::Kendra::Index", typed)
	}
	const most = 6
	offered := strings.Join(near[:min(len(near), most)], " or ")
	if len(near) > most {
		offered += ", or one of " + text.Count(len(near)-most, "other")
	}
	return "", fmt.Errorf("there is no type %q; did you mean %s?", typed, offered)
}

// nearestTypes returns the types of the service that a word names, or else those that are a few slips from it, the nearest first.
func nearestTypes(word string, all []string) []string {
	const longest = 100
	if word == "" || len(word) > longest {
		return nil
	}
	distances := map[string]int{}
	near := val.Where(all, func(name string) bool {
		parts := strings.Split(strings.ToLower(name), "::")
		distances[name] = levenshtein.ComputeDistance(word, typeWord(name))
		return distances[name] <= 1+len(word)/5 || strings.HasPrefix(word, parts[1]) && len(parts[1]) > 2 || word == parts[1] || word == parts[2]
	})
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	const slip = 2 // beside a type that is this close, the others are only noise
	if len(near) > 0 && distances[near[0]] <= slip {
		return val.Where(near, func(name string) bool { return distances[name] <= slip })
	}
	return near
}
