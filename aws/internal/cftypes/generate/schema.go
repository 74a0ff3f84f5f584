package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// schema is the part of a resource type's schema that the table needs.
type schema struct {
	TypeName                                                   string
	Properties, Definitions                                    map[string]*property
	Required                                                   []string
	PrimaryIdentifier, ReadOnlyProperties, WriteOnlyProperties []string
	Tagging                                                    struct{ Taggable bool }
	Handlers                                                   map[string]struct {
		Permissions   []string
		HandlerSchema property
	}
}

// property is a JSON schema.
type property struct {
	Ref                           string `json:"$ref"`
	Type                          json.RawMessage
	Enum                          []json.RawMessage
	Description, Pattern, Format  string
	RelationshipRef               struct{ TypeName string }
	Required                      []string
	Items                         *property
	Properties, PatternProperties map[string]*property
	OneOf, AnyOf, AllOf           []*property
}

func serviceOf(typeName string) string { return strings.Split(typeName, "::")[1] }
func nounOf(typeName string) string    { return typeName[strings.LastIndexByte(typeName, ':')+1:] }

func (s *schema) service() string { return serviceOf(s.TypeName) }
func (s *schema) noun() string    { return nounOf(s.TypeName) }

func (s *schema) has(handler string) bool {
	_, ok := s.Handlers[handler]
	return ok
}

const pointerStart = "/properties/"

func (s *schema) identifier() []string {
	var properties []string
	for _, pointer := range s.PrimaryIdentifier {
		properties = append(properties, strings.TrimPrefix(pointer, pointerStart))
	}
	return properties
}

// listNeeds returns the properties that a listing must be given. Of alternatives, it takes the first.
func (s *schema) listNeeds() []string {
	model := s.Handlers["list"].HandlerSchema
	if choices := slices.Concat(model.OneOf, model.AnyOf); len(model.Required) == 0 && len(choices) > 0 {
		return choices[0].Required
	}
	return model.Required
}

// field is a place in a resource that holds free text, with all that the schema says of it.
type field struct {
	path        []string
	description string
	patterns    string
	targets     []string // the types that its relationshipRef or its format names
}

// isUnder reports whether the field is at or beneath one of some JSON pointers.
func (f field) isUnder(pointers []string) bool {
	return slices.ContainsFunc(pointers, func(pointer string) bool {
		return strings.HasPrefix(pointerStart+strings.Join(f.path, "/")+"/", strings.ReplaceAll(pointer, "/*", "")+"/")
	})
}

// deepest bounds a path. Some dashboards' definitions have millions of longer ones.
const deepest = 8

func (s *schema) fields() []field {
	var found []field
	var walk func(p *property, f field, within []string)
	walk = func(p *property, f field, within []string) {
		if p == nil || len(f.path) > deepest || len(p.Enum) > 0 || slices.Contains(within, p.Ref) {
			return
		}
		f.note(p)
		if p.Ref != "" {
			walk(s.resolve(p.Ref), f, append(slices.Clip(within), p.Ref))
		}
		for _, same := range slices.Concat([]*property{p.Items}, p.OneOf, p.AnyOf, p.AllOf, inOrder(p.PatternProperties)) {
			walk(same, f, within)
		}
		for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
			if !strings.HasSuffix(name, "Tags") {
				walk(p.Properties[name], field{path: append(slices.Clip(f.path), name)}, within)
			}
		}
		if bytes.Contains(p.Type, []byte(`"string"`)) || len(f.targets) > 0 {
			found = append(found, f)
		}
	}
	walk(&property{Properties: s.Properties}, field{}, nil)
	return found
}

func (f *field) note(p *property) {
	f.description, f.patterns = f.description+" "+p.Description, f.patterns+" "+p.Pattern
	if p.RelationshipRef.TypeName != "" {
		f.targets = append(slices.Clip(f.targets), p.RelationshipRef.TypeName)
	}
	if strings.HasPrefix(p.Format, "AWS::") { // AWS::EC2::SecurityGroup.Id
		target, _, _ := strings.Cut(p.Format, ".")
		f.targets = append(slices.Clip(f.targets), target)
	}
}

func (s *schema) resolve(ref string) *property {
	if name, ok := strings.CutPrefix(ref, "#/properties/"); ok {
		return s.Properties[name]
	}
	return s.Definitions[strings.TrimPrefix(ref, "#/definitions/")]
}

func inOrder(properties map[string]*property) []*property {
	var all []*property
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		all = append(all, properties[name])
	}
	return all
}
