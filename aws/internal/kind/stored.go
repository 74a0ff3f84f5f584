package kind

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// storable lists, for each struct type, the text fields that have been checked for secrets. A leading minus marks a secret.
var storable = map[string][]string{}

// MayStore loads the list of storable fields, in the format of kinds/stored.txt. It returns a value so that a declaration can call it.
func MayStore(record string) bool {
	for line := range strings.Lines(record) {
		name, fields, found := strings.Cut(line, ":")
		if found && !strings.HasPrefix(line, "#") {
			storable[name] = append(storable[name], strings.Fields(fields)...)
		}
	}
	return true
}

// typeName returns such as "ec2.Instance" for an SDK type, and "ec2.instance" for a type that a kind defines.
func typeName(t reflect.Type) string {
	return path.Base(strings.TrimSuffix(t.PkgPath(), "/types")) + "." + t.Name()
}

// storableByType saves working out a type's name for each field that is written.
var storableByType sync.Map

func mayStore(owner reflect.Type, field reflect.StructField) bool {
	if !isText(field.Type) {
		return true
	}
	fields, known := storableByType.Load(owner)
	if !known {
		fields, _ = storableByType.LoadOrStore(owner, storable[typeName(owner)])
	}
	return slices.Contains(fields.([]string), field.Name)
}

func isSecret(field reflect.StructField, secrets []string) bool {
	return usualSecrets[field.Name] || slices.Contains(secrets, field.Name)
}

// isText reports whether a type holds free text. The SDK's enumerations do not count.
func isText(t reflect.Type) bool { return innermost(t) == reflect.TypeFor[string]() }

func innermost(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	return t
}

// Field is a field of a kind's description, at any depth.
type Field struct {
	Type, Name string
	Text       bool // it holds free text
	Secret     bool // it is declared as one, or JSON cannot carry it, so nothing in it is stored
	Listed     bool // kinds/stored.txt lists it
}

// Fields lists every field of the kind's T, except those nested in a secret.
func (k *Handler) Fields() []Field {
	var all []Field
	seen := map[reflect.Type]bool{}
	var walk func(t reflect.Type)
	walk = func(t reflect.Type) {
		if t.Kind() != reflect.Struct || seen[t] {
			return
		}
		seen[t] = true
		for field := range t.Fields() {
			if !field.IsExported() && !field.Anonymous {
				continue
			}
			secret := isSecret(field, k.declared.Secrets) || !plain(field.Type)
			listed := slices.ContainsFunc(storable[typeName(t)], func(name string) bool { return strings.TrimPrefix(name, "-") == field.Name })
			all = append(all, Field{typeName(t), field.Name, isText(field.Type), secret, listed})
			if !secret {
				walk(innermost(field.Type))
			}
		}
	}
	walk(reflect.TypeOf(k.newItem()).Elem())
	return all
}
