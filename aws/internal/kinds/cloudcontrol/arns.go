package cloudcontrol

import (
	"slices"
	"strings"

	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/val"
	"unsnarl/graph/names"
	"unsnarl/graph/tags"
)

// The tagging API knows a resource by its ARN, and Cloud Control by its type and identifier. This file tells when they mean the same.

func isOfService(arn string, t *cftypes.Type) bool {
	parsed, _ := names.ParseARN(arn)
	return slices.Contains(cftypes.Services(parsed.Service), t.Service())
}

// typesOfARN returns the types of no kind that an ARN's path spells last: index/ID/data-source/ID is a DataSource's.
func typesOfARN(arn string) []*cftypes.Type {
	parsed, _ := names.ParseARN(arn)
	if parsed.Kind() != "" {
		return nil
	}
	types := val.Where(cftypes.Of(cftypes.Services(parsed.Service)...), func(t *cftypes.Type) bool { return t.Kind() == "" })
	that := func(fits func(noun string) bool) []*cftypes.Type {
		return val.Where(types, func(t *cftypes.Type) bool { return fits(strings.ToLower(t.Noun())) })
	}
	path := val.Map(strings.FieldsFunc(parsed.Resource, func(r rune) bool { return r == '/' || r == ':' }), tags.Squeeze)
	if len(path) < 2 { // a pipeline's ARN has only its name
		return that(func(noun string) bool { return strings.HasSuffix(parsed.Service, noun) })
	}
	for _, word := range slices.Backward(path[:len(path)-1]) {
		if found := that(func(noun string) bool { return word == noun || word == noun+"s" || word == noun+"es" }); len(found) > 0 {
			return found
		}
	}
	return that(func(noun string) bool { return path[0] != "" && strings.HasSuffix(noun, path[0]) }) // "identity" for EmailIdentity
}

// isSpeltIn reports whether an ARN of the resource's service has each part of its identifier.
func (r resource) isSpeltIn(arn string) bool {
	parsed, _ := names.ParseARN(arn)
	path := "/" + strings.ReplaceAll(parsed.Resource, ":", "/") + "/"
	lacks := func(part string) bool {
		return part != arn && !strings.Contains(path, "/"+strings.ReplaceAll(part, ":", "/")+"/")
	}
	return !slices.ContainsFunc(strings.Split(r.id, "|"), lacks) && isOfService(arn, r.Type)
}

// arnAmong returns the one ARN that is certainly the resource's, or "". It is for a type whose properties have none.
func (r resource) arnAmong(arns []string) string {
	own := val.Where(arns, func(arn string) bool {
		endsIn := func(part string) bool { return strings.HasSuffix(arn, part) }
		return slices.ContainsFunc(strings.Split(r.id, "|"), endsIn) && r.isSpeltIn(arn) && slices.Equal(typesOfARN(arn), []*cftypes.Type{r.Type})
	})
	if len(own) != 1 {
		return ""
	}
	return own[0]
}
