package cloudcontrol

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// tagProperty matches the name of a property that holds tags, such as UserPoolTags. Its first group says whose they are.
var tagProperty = regexp.MustCompile(`(?i)^(.*?)(Tags|Tags?List|TagSet|TagMap|TagSpecifications)$`)

// tags returns the resource's own tags, and any keep tag that is elsewhere in its properties.
// It fails if its own are in a form that it does not know.
func (r resource) tags() (map[string]string, error) {
	found := map[string]string{}
	findKeeps(r.properties, found)
	for _, property := range slices.Sorted(maps.Keys(r.properties)) {
		match := tagProperty.FindStringSubmatch(property)
		if match == nil || !strings.Contains(strings.ToLower(r.Noun()), strings.ToLower(match[1])) {
			continue // a recipe's ResourceTags, say, are for what it makes
		}
		if !readTags(r.properties[property], found) {
			return found, fmt.Errorf("its %s are in a form that unsnarl does not know", property)
		}
	}
	return found, nil
}

// readTags takes a map, a list of pairs, or either of those wrapped in an object or written as JSON.
func readTags(value any, into map[string]string) (understood bool) {
	switch value := value.(type) {
	case nil:
		return true
	case string:
		var decoded any
		return value == "" || json.Unmarshal([]byte(value), &decoded) == nil && readTags(decoded, into)
	case []any:
		return !slices.ContainsFunc(value, func(pair any) bool {
			if specification, _ := pair.(map[string]any); specification["ResourceType"] != nil { // EC2's TagSpecifications
				return !readTags(specification["Tags"], into)
			}
			key, text, isPair := pairIn(pair)
			if isPair {
				into[key] = text
			}
			return !isPair
		})
	case map[string]any:
		understood = true
		for key, inner := range value {
			if text, isScalar := scalar(inner); isScalar {
				into[key] = text
			} else {
				understood = readTags(inner, into) && understood
			}
		}
	}
	return understood
}

// pairIn reads an object with a Key or a TagKey, in any case.
func pairIn(value any) (key, text string, isPair bool) {
	fields, _ := value.(map[string]any)
	for name, field := range fields {
		switch strings.TrimPrefix(strings.ToLower(name), "tag") {
		case "key":
			key, isPair = field.(string)
		case "value":
			text, _ = scalar(field)
		}
	}
	return key, text, isPair
}

func scalar(value any) (text string, isScalar bool) {
	switch value.(type) {
	case nil:
		return "", true
	case []any, map[string]any:
		return "", false
	}
	return fmt.Sprint(value), true
}

// isKeep reports whether a tag's key is one of those that can keep a resource.
func isKeep(key string) bool {
	key = strings.ToLower(strings.TrimSpace(key))
	return strings.HasPrefix(key, graph.KeepTag) || strings.HasPrefix(key, "cloud-nuke-")
}

// findKeeps searches at any depth, so that a keep holds even in a property that is not known to have tags.
func findKeeps(value any, into map[string]string) {
	if key, text, isPair := pairIn(value); isPair && isKeep(key) {
		into[key] = text
	}
	switch value := value.(type) {
	case []any:
		for _, each := range value {
			findKeeps(each, into)
		}
	case map[string]any:
		for key, inner := range value {
			if text, isScalar := scalar(inner); isScalar && isKeep(key) {
				into[key] = text
			}
			findKeeps(inner, into)
		}
	}
}

// mostARNs is how many the tagging API takes in one call.
const mostARNs = 100

// indexedTags returns the tagging API's tags by ARN. A handler leaves out the tags that the caller may not read, and says nothing.
func (rd *reader) indexedTags(all []resource) (map[string]map[string]string, error) {
	arns := val.Map(all, resource.arn)
	if len(arns) <= mostARNs && !slices.Contains(arns, "") {
		index := map[string]map[string]string{}
		in := &tagging.GetResourcesInput{ResourceARNList: val.Union(arns)}
		err := api.Pages(rd.Ctx, rd.Site, (*tagging.Client).GetResources, in, func(out *tagging.GetResourcesOutput) bool {
			for _, m := range out.ResourceTagMappingList {
				index[val.Str(m.ResourceARN)] = kind.TagsOf(m)
			}
			return true
		})
		if err == nil || errors.Is(err, graph.ErrDenied) {
			return index, err
		}
	}
	return kind.TagIndex(rd.Look)
}
