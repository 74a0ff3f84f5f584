package kind

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// Most services' tag calls differ only in how they spell their fields, so a kind names just the calls, and the field of their
// inputs that says which resource is meant, such as "ResourceArn". A call that needs more takes TagsFrom or RetagWith.
// An input that lacks a field panics when the program starts.

// TagsByARN reads each resource's tags with a call that takes its ARN.
func TagsByARN[C, I, O, Opt any](m api.Method[C, I, O, Opt], field string) Tagger {
	return newTagCall(api.For(m), reflect.TypeFor[I](), field, arnOf).tagger()
}

// TagsByID reads each resource's tags with a call that takes its id.
func TagsByID[C, I, O, Opt any](m api.Method[C, I, O, Opt], field string) Tagger {
	return newTagCall(api.For(m), reflect.TypeFor[I](), field, idOf).tagger()
}

// RetagByARN declares the calls that add and remove tags, where both take the resource's ARN.
func RetagByARN[C, PutIn, PutOut, DropIn, DropOut, Opt any](
	put api.Method[C, PutIn, PutOut, Opt], drop api.Method[C, DropIn, DropOut, Opt], field string,
) Retagger {
	return retagger(
		newTagCall(api.For(put), reflect.TypeFor[PutIn](), field, arnOf),
		newTagCall(api.For(drop), reflect.TypeFor[DropIn](), field, arnOf))
}

// RetagByID declares the calls that add and remove tags, where both take the resource's id.
func RetagByID[C, PutIn, PutOut, DropIn, DropOut, Opt any](
	put api.Method[C, PutIn, PutOut, Opt], drop api.Method[C, DropIn, DropOut, Opt], field string,
) Retagger {
	return retagger(
		newTagCall(api.For(put), reflect.TypeFor[PutIn](), field, idOf),
		newTagCall(api.For(drop), reflect.TypeFor[DropIn](), field, idOf))
}

func arnOf(r *graph.Resource) *string { return &r.ARN }

func idOf(r *graph.Resource) *string { return &r.ID }

// tagCall is a call about one resource's tags.
type tagCall struct {
	api.Op
	input   reflect.Type
	subject reflect.StructField // the field of the input that names the resource
	name    func(*graph.Resource) *string
}

func newTagCall(o api.Op, input reflect.Type, field string, name func(*graph.Resource) *string) tagCall {
	return tagCall{o, input, fieldIn(input, field), name}
}

// fieldIn returns the first of the named fields that an input has.
func fieldIn(input reflect.Type, names ...string) reflect.StructField {
	for _, name := range names {
		if field, ok := input.FieldByName(name); ok {
			return field
		}
	}
	panic(fmt.Sprintf("%s has none of the fields %v", input, names))
}

// about returns a pointer to a new input that names the resource.
func (c tagCall) about(r *graph.Resource) reflect.Value {
	in := reflect.New(c.input)
	in.Elem().FieldByIndex(c.subject.Index).Set(reflect.ValueOf(c.name(r)))
	return in
}

func (c tagCall) tagger() Tagger {
	return tagsFrom(c.Op, onItem(func(r *graph.Resource) any { return c.about(r).Interface() }))
}

// with returns a pointer to a new input that names the resource, and has one more field set.
func (c tagCall) with(r *graph.Resource, field reflect.StructField, value reflect.Value) any {
	in := c.about(r)
	in.Elem().FieldByIndex(field.Index).Set(value)
	return in.Interface()
}

func retagger(put, drop tagCall) Retagger {
	tagsField := fieldIn(put.input, "Tags", "TagList", "TagsToAdd")
	keysField := fieldIn(drop.input, "TagKeys", "TagKeyList", "TagsToRemove")
	putInput := func(r *graph.Resource, tags map[string]string) any {
		return put.with(r, tagsField, tagsAs(tagsField.Type, tags))
	}
	dropInput := func(r *graph.Resource, keys []string) any { return drop.with(r, keysField, reflect.ValueOf(keys)) }
	// Make one of each now, so that a field of another type panics when the program starts, and not during a run.
	putInput(&graph.Resource{}, map[string]string{"key": "value"})
	dropInput(&graph.Resource{}, nil)
	return putThenDrop(put.Op, putInput, drop.Op, dropInput)
}

// tagsAs returns tags as a service takes them: as a map, or as a list of its own Tag type, sorted by key.
func tagsAs(wanted reflect.Type, tags map[string]string) reflect.Value {
	if wanted.Kind() == reflect.Map {
		return reflect.ValueOf(tags)
	}
	list := reflect.MakeSlice(wanted, len(tags), len(tags))
	for i, key := range slices.Sorted(maps.Keys(tags)) {
		list.Index(i).FieldByName("Key").Set(reflect.ValueOf(&key))
		list.Index(i).FieldByName("Value").Set(reflect.ValueOf(new(tags[key])))
	}
	return list
}
