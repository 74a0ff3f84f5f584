package cloudcontrol

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/tags"
)

// resource is what Cloud Control says of one resource. Its properties may hold secrets, so they are only searched.
type resource struct {
	*cftypes.Type
	id         string
	properties map[string]any // free JSON
	unread     error          // why its properties, or its parent's, are unknown
	unlisted   error          // why its children are unknown
	lineages   []lineage
	notes      []string
}

func parseResource(t *cftypes.Type, id, properties string) (resource, error) {
	r := resource{Type: t, id: id}
	if json.Unmarshal([]byte(properties), &r.properties) != nil {
		return r, fmt.Errorf("the properties of an %s were withheld, or are not JSON", t.Name)
	}
	return r, nil
}

// value returns a property that is a string, or "". The identifier has some even before the resource is read.
func (r resource) value(property string) string {
	parts := strings.Split(r.id, "|")
	if i := slices.Index(r.Identifier, property); i >= 0 && len(parts) == len(r.Identifier) {
		return parts[i]
	}
	value, _ := r.properties[property].(string)
	if inner, isObject := r.properties[property].(map[string]any); isObject { // such as {"Arn": …}
		for _, form := range []string{"Name", "Id", "Arn"} {
			if named, ok := inner[form].(string); ok {
				value = named
			}
		}
	}
	return value
}

// own returns the top-level property that is the resource's own Name or Arn: a pipeline's is Name or PipelineName.
func (r resource) own(form string) string {
	for _, property := range slices.Sorted(maps.Keys(r.properties)) {
		what, isForm := strings.CutSuffix(strings.ToLower(property), form)
		if isForm && strings.HasSuffix(strings.ToLower(r.Noun()), what) && r.value(property) != "" && property != r.SettingOf.Property {
			return property
		}
	}
	return ""
}

func (r resource) arn() string {
	if _, isARN := names.ParseARN(r.id); isARN && r.hasOwnID() {
		return r.id
	}
	if arn := r.value(r.own("arn")); strings.HasPrefix(arn, "arn:") {
		return arn
	}
	return ""
}

// hasOwnID is false if the identifier is another resource's, as that of a workspace's policy is the workspace's ARN.
func (r resource) hasOwnID() bool {
	if len(r.Identifier) != 1 || strings.Contains(r.id, "|") {
		return false
	}
	property := r.Identifier[0]
	return property != r.SettingOf.Property && subjectOf(property) != "resource" && siblingIn(r.Type, property) == nil
}

func (r resource) name() string {
	arn, _ := names.ParseARN(r.id)
	settings, _ := r.properties[r.Noun()+"Config"].(map[string]any) // CloudFront's types have all their settings there
	nested, _ := settings["Name"].(string)
	return cmp.Or(r.value(r.own("name")), nested, arn.Resource, r.id)
}

// hasKind reports whether a kind covers the resource although none has its type, as with a transit gateway's Connect attachment.
func (r resource) hasKind() bool {
	return r.SettingOf.Kind == "" && len(r.Identifier) == 1 && names.KindOf(cmp.Or(r.arn(), r.id)) != ""
}

// texts returns every string of the properties. where ends each one's field.
func (r resource) texts(where string) []kind.Text {
	w := walker{uses: append(r.Uses(), graph.Unsupported), where: where}
	for _, property := range slices.Sorted(maps.Keys(r.properties)) {
		if property == r.SettingOf.Property {
			continue
		}
		w.plain = kind.IfDistinctive
		if property == r.own("name") || slices.Equal(r.Identifier, []string{property}) || inTags(property) {
			w.plain = kind.Never
		}
		w.walk(property, r.properties[property])
	}
	return w.texts
}

type walker struct {
	uses  []string
	where string
	plain kind.Plain
	texts []kind.Text
}

var (
	// fieldName matches the keys that may be stored in a field's path. Those of a free map can be any text.
	fieldName = regexp.MustCompile(`^[A-Za-z]{1,64}$|^([A-Z][a-z]+|S3|Ec2){1,8}$`)
	// granting matches the paths whose text only grants access to what it names.
	granting = regexp.MustCompile(`(^|\.)(Statement|Principal)`)
)

func (w *walker) walk(path string, value any) {
	switch value := value.(type) {
	case string:
		w.add(path, value, w.plain)
	case []any:
		for _, each := range value {
			w.walk(path, each)
		}
	case map[string]any:
		if key, _ := value["Key"].(string); inTags(path) && tags.IsProvenance(key) {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			w.add(path, key, kind.Never)
			switch {
			case inTags(path) && tags.IsProvenance(key):
			case fieldName.MatchString(key):
				w.walk(path+"."+key, value[key])
			default:
				w.walk(path, value[key])
			}
		}
	}
}

// inTags reports whether a path is within the resource's own tags.
func inTags(path string) bool {
	property, _, _ := strings.Cut(path, ".")
	return strings.HasSuffix(property, "Tags")
}

func (w *walker) add(path, value string, plain kind.Plain) {
	text := kind.Text{Field: path + w.where, Value: value, Undeclared: true, Uses: w.uses, Plain: plain}
	text.Policy = granting.MatchString(path) || strings.Contains(path, "Policy") && strings.Contains(value, `"Statement"`)
	if inTags(path) {
		text.Uses = nil
	}
	w.texts = append(w.texts, text)
	if strings.Contains(path, "UserData") {
		for _, script := range kind.UserData(&value) {
			text.Value = script.Value
			w.texts = append(w.texts, text)
		}
	}
}
