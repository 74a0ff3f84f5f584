// Package cftypes is a table of CloudFormation's resource types: how Cloud Control lists each, which kinds it can name, and what
// reading it needs. make types writes the table from AWS's schemas.
package cftypes

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"unsnarl/graph/names"
)

// Type is one row of the table.
type Type struct {
	Name       string // "AWS::Kendra::DataSource"
	IAM        string // the prefix of its own IAM actions: "kendra"
	Lists      bool   // Cloud Control can list it, under each of its Parent's resources if it has one
	Gets       bool   // Cloud Control can read one
	Deletes    bool
	Identifier []string // the properties whose values, joined by "|", identify one
	Parent     Parent
	// SettingOf is the property that names the resource of a kind which this is only a setting of: a metric filter's LogGroupName.
	SettingOf Reference
	CanName   []string // kinds
	Hides     []string // those of CanName that only a write-only property names, so that no read shows them
	// Reads are the IAM actions of its list and read handlers, less those that write or that return secrets or data.
	Reads []string
}

// Parent is the type whose resources a listing must be given one by one.
type Parent struct {
	Type  string
	Model []Copy
	// Guessed means that the schema asks for no parent, but the identifier has one. Some such listings fail without it.
	Guessed bool
}

// Copy says which property of the parent gives a property of the listing's model: IndexId is the index's Id.
type Copy struct{ To, From string }

// Reference is a property that names a resource of a kind.
type Reference struct{ Property, Kind string }

// Service is the middle of the type's name: "Kendra".
func (t *Type) Service() string {
	_, rest, _ := strings.Cut(t.Name, "::")
	service, _, _ := strings.Cut(rest, "::")
	return service
}

// Noun is the end of the type's name: "DataSource".
func (t *Type) Noun() string { return t.Name[strings.LastIndexByte(t.Name, ':')+1:] }

// Kind returns the kind that covers the type, or "".
func (t *Type) Kind() string { return names.KindOfStackType(t.Name) }

// Uses returns the kinds that the type can be a user of. A setting is no user of what it is a setting of.
func (t *Type) Uses() []string {
	return slices.DeleteFunc(slices.Clone(t.CanName), func(kind string) bool { return kind == t.SettingOf.Kind })
}

//go:embed types.tsv
var table string

// All returns every type, in the order of their names. The slice is shared.
var All = sync.OnceValue(func() []*Type { return Parse(table) })

// Named returns a type, or nil if the table lacks it.
func Named(name string) *Type {
	i, found := slices.BinarySearchFunc(All(), name, func(t *Type, name string) int { return strings.Compare(t.Name, name) })
	if !found {
		return nil
	}
	return All()[i]
}
