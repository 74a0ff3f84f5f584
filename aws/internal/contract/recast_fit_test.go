package contract

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// pair is a field or an element that JSON copies from one type to another.
type pair struct {
	name     string
	from, to types.Type
}

// pairs reports whether JSON can copy one type to another, provided that it can copy the pairs within them.
func pairs(from, to types.Type) (inner []pair, fits bool) {
	if hasOwnJSON(from) || hasOwnJSON(to) {
		return nil, types.Identical(from, to)
	}
	switch to := to.Underlying().(type) {
	case *types.Basic:
		from, ok := from.Underlying().(*types.Basic)
		return nil, ok && holds(to, from)
	case *types.Slice:
		if from, ok := from.Underlying().(*types.Slice); ok {
			return []pair{{"", from.Elem(), to.Elem()}}, true
		}
	case *types.Map:
		if from, ok := from.Underlying().(*types.Map); ok {
			return []pair{{"", from.Key(), to.Key()}, {"", from.Elem(), to.Elem()}}, true
		}
	case *types.Struct:
		return fieldPairs(from, to)
	}
	return nil, false // JSON cannot fill an interface, such as one of the SDK's unions
}

func fieldPairs(from types.Type, to *types.Struct) (inner []pair, fits bool) {
	switch from := from.Underlying().(type) {
	case *types.Map:
		for _, target := range jsonFields(to) {
			inner = append(inner, pair{"." + target.name, from.Elem(), target.of})
		}
	case *types.Struct:
		for _, field := range jsonFields(from) {
			for _, target := range jsonFields(to) {
				if strings.EqualFold(field.name, target.name) {
					inner = append(inner, pair{"." + field.name, field.of, target.of})
				}
			}
		}
	default:
		return nil, false
	}
	return inner, true
}

// hasOwnJSON reports whether a type has a form of its own in JSON, as a time does.
func hasOwnJSON(t types.Type) bool {
	return slices.ContainsFunc([]string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText"}, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		return method != nil
	})
}

// holds reports whether one basic type can hold every value of another.
func holds(to, from *types.Basic) bool {
	widening := []types.BasicKind{types.Int32, types.Int, types.Int64}
	narrow := slices.Index(widening, from.Kind())
	return to.Kind() == from.Kind() || narrow >= 0 && narrow < slices.Index(widening, to.Kind())
}

type jsonField struct {
	name string
	of   types.Type
}

// jsonFields lists the fields that JSON sees in a struct. Those of an embedded struct count, unless the outer one has their name.
func jsonFields(s *types.Struct) []jsonField {
	var own, embedded []jsonField
	for i := range s.NumFields() {
		field := s.Field(i)
		name, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ",")
		inner, isStruct := recast{}.plain(field.Type()).Underlying().(*types.Struct)
		switch {
		case name == "-":
		case name != "":
			own = append(own, jsonField{name, field.Type()})
		case field.Embedded() && isStruct:
			embedded = append(embedded, jsonFields(inner)...)
		case field.Exported():
			own = append(own, jsonField{field.Name(), field.Type()})
		}
	}
	return append(own, slices.DeleteFunc(embedded, func(f jsonField) bool {
		return slices.ContainsFunc(own, func(outer jsonField) bool { return outer.name == f.name })
	})...)
}
