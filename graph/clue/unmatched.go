package clue

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// Unmatched is a resource of a Terraform state that no kind covers. unsnarl cannot delete it, so it still needs the resources in Names.
type Unmatched struct {
	Address, Type, ID, ARN string
	Names                  []string // the ids, ARNs and names of other resources in its attributes
}

// ownARN returns the resource's ARN, or "" if the state has none for it.
func (a *attributes) ownARN() string {
	own := string(cmp.Or(a.ARN, a.ID))
	_, ok := names.ParseARN(own)
	if !ok {
		return ""
	}
	return own
}

// standsAlone reports whether an entry is a resource in its own right that no kind covers. The type comes without its "aws_".
func standsAlone(tfType string, a *attributes) bool {
	last := tfType[strings.LastIndexByte(tfType, '_')+1:]
	switch {
	case names.KindOfTerraformType(tfType) != "", strings.HasPrefix(tfType, "default_"), adopters[last], ownsByAnotherName[tfType]:
		return false
	case a.ARN != "" && a.ownARN() != "":
		return !withinAKind(a.ownARN())
	}
	inParent := cmp.Or(a.API, a.RestAPI, a.UserPool) != "" // an authorizer, say, or a group of users
	return !settings[last] && !extendsAKind(tfType) && !inParent
}

var (
	// adopters are the last words of types whose arn attribute belongs to another resource, which they configure or adopt.
	adopters = set("accepter validation verification tag exclusive")
	// settings are the last words of types that have no ARN because they only configure another resource.
	settings = set(`policy permission attachment association membership configuration config settings options route rule
		propagation filter hook notification target deployment method integration response resource invocation grant key`)
	// ownsByAnotherName has the types that the function owned maps to a kind, although names.Known does not.
	ownsByAnotherName = set("iam_policy_attachment spot_instance_request")
)

// withinAKind reports whether an ARN is that of a known kind, or lies under one, as an alias does under its function.
func withinAKind(ref string) bool {
	a, _ := names.ParseARN(ref)
	if a.Service == "s3" && a.Region != "" {
		return a.Kind() != "" // the first word of a regional ARN only looks like a bucket
	}
	for a.Resource != "" {
		if a.Kind() != "" {
			return true
		}
		a.Resource = a.Resource[:max(0, strings.LastIndexAny(a.Resource, "/:"))]
	}
	return false
}

// extendsAKind spots a type such as s3_bucket_versioning, which is named after the type that it configures.
func extendsAKind(tfType string) bool {
	for tfType != "" {
		tfType = tfType[:max(0, strings.LastIndexByte(tfType, '_'))]
		if names.KindOfTerraformType(tfType) != "" {
			return true
		}
	}
	return false
}

// nameKeys are the endings of attributes whose value is another resource's name. Any other plain value could be a password.
var nameKeys = strings.Fields(`role instanceprofile bucket subnetgroup parametergroup loggroup kmskey
	table queue topic stream function repository cluster project`)

func namesAnother(key string) bool {
	stem := keyStem(strings.TrimSuffix(key, "s"))
	return slices.ContainsFunc(nameKeys, func(end string) bool { return strings.HasSuffix(stem, end) })
}

// names lists the other resources that the attributes name, however deep.
func (a *attributes) names() []string {
	return slices.DeleteFunc(a.namesAndOwn(), func(name string) bool { return name == string(a.ID) || name == string(a.ARN) })
}

func (a *attributes) namesAndOwn() []string {
	var tree map[string]any
	if json.Unmarshal(a.raw, &tree) != nil {
		return nil
	}
	found := map[string]bool{}
	collectNames("", tree, found)
	delete(found, "")
	return slices.Sorted(maps.Keys(found))
}

func collectNames(key string, value any, found map[string]bool) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if key != "tags" && key != "tags_all" {
				collectNames(key, inner, found)
			}
		}
	case []any:
		for _, inner := range value {
			collectNames(key, inner, found)
		}
	case string:
		found[nameIn(key, value)] = true
	}
}

// nameIn returns the resource that an attribute's value names, or "".
func nameIn(key, value string) string {
	a, isARN := names.ParseARN(value)
	path, inBucket := strings.CutPrefix(value, "s3://")
	switch {
	case strings.ContainsAny(value, " \t\n"):
		return ""
	case isARN && a.Service == "s3" && a.Region == "":
		return text.UpTo(value, "/")
	case isARN:
		return names.WholeARN(strings.TrimSuffix(value, ":*"))
	case inBucket, strings.HasSuffix(key, "location") && !strings.Contains(value, ":"):
		return text.UpTo(path, "/")
	case names.KindOf(value) != "", namesAnother(key):
		return value
	}
	return ""
}
