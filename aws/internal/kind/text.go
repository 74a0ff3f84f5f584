package kind

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Text is a string that may name other resources, such as an environment variable.
type Text struct {
	Field string // "Environment.BUCKET"; Field is stored, and Value never is
	Value string
	// Policy means that the text only grants access to what it names. Then a plain name does not count, and the link is weak.
	Policy bool
	// Undeclared means that no kind says what the field is for, so the link is weak, unless it leads to one of the kinds in Uses.
	Undeclared bool
	Uses       []string
	Plain      Plain
}

// Plain says when a plain name in a text, as opposed to an id, an ARN or an address, stands for a resource.
type Plain uint8

const (
	IfDistinctive Plain = iota // or if the field says what sort of thing it is
	InTag                      // likewise, unless the resource has the same value in a tag, as an application's resources do
	Never                      // for a resource's own name, since a role and a queue are often called the same
)

// Texts returns the values of a map, such as an environment, each under its field's name and its key.
func Texts(field string, values map[string]string) []Text {
	return val.Map(slices.Sorted(maps.Keys(values)), func(key string) Text { return Text{Field: field + "." + key, Value: values[key]} })
}

// scriptLimit bounds a boot script once it is unpacked. EC2 takes 16 KiB before that.
const scriptLimit = 1 << 20

// UserData returns the text of a boot script, which may attach a volume or an address by its id. cloud-init also takes it gzipped.
func UserData(encoded *string) []Text {
	script, _ := base64.StdEncoding.DecodeString(val.Str(encoded)) // EC2 would not run text that is not base64 either
	if packed, err := gzip.NewReader(bytes.NewReader(script)); err == nil {
		script, _ = io.ReadAll(io.LimitReader(packed, scriptLimit)) // a damaged script is searched as far as it goes
	}
	return val.One(val.When(len(script) > 0, Text{Field: "its user data", Value: string(script)}))
}

// replies collects what AWS answered about one resource, so that even a field which its kind drops is searched.
type replies struct {
	mu  sync.Mutex
	all []reply
}

type reply struct {
	called api.Operation
	out    any
}

func (r *replies) hear(called api.Operation, out any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.all = append(r.all, reply{called, out})
}

// textsOf returns the texts that the kind declares, and then every other string of a description and of the replies about it.
// Tags are left out, because they are read later.
func (k *Handler) textsOf(r *graph.Resource, it item, heard *replies) []Text {
	w := walker{resource: r, provenance: k.declared.Provenance}
	if k.mentions != nil {
		w.texts = k.mentions(it)
	}
	w.walk(reflect.ValueOf(it), false)
	slices.SortStableFunc(heard.all, func(a, b reply) int { return strings.Compare(a.called.Name, b.called.Name) })
	for _, reply := range heard.all {
		// A call that both lists the kind and finds one of it only repeats the description.
		if !slices.Contains(k.list.calls, reply.called) || !slices.Contains(k.find.calls, reply.called) {
			w.path = append(w.path[:0], reply.called.Name)
			w.walk(reflect.ValueOf(reply.out), false)
		}
	}
	return slices.Clip(w.texts)
}

// Description returns a pointer to the kind's T, as a resource has stored it.
func (k *Handler) Description(r *graph.Resource) (any, error) { return k.decode(r) }

// Overheard lists the calls whose whole replies are searched.
func (k *Handler) Overheard() []api.Operation {
	return val.Flat(slices.Concat(k.details, k.whileFew, k.late, k.policy, k.lists), func(d detail) []api.Operation { return d.calls })
}

// TextsOf returns the texts to search in a Description.
func (k *Handler) TextsOf(r *graph.Resource, description any) []Text {
	return k.textsOf(r, description, &replies{})
}

// walker finds the strings in a value.
type walker struct {
	resource   *graph.Resource
	provenance []string
	path       []string
	label      bool // the current field labels an id
	texts      []Text
	seen       map[string]bool // the values in texts, once there are many
}

// deepest bounds the nesting of fields, in case a value refers to itself.
const deepest = 64

// walk follows unexported fields only within a document, which is free JSON that the SDK keeps private.
func (w *walker) walk(v reflect.Value, inDocument bool) {
	switch v.Kind() {
	case reflect.Pointer:
		w.walk(v.Elem(), inDocument)
	case reflect.Interface:
		w.walk(v.Elem(), true)
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() { // the SDK's enumerations are not text
			w.add(v.String())
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			w.add(string(v.Bytes()))
			return
		}
		for i := range v.Len() {
			w.walk(v.Index(i), inDocument)
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			w.walk(key, inDocument)
			w.walk(v.MapIndex(key), inDocument)
		}
	case reflect.Struct:
		w.walkFields(v, inDocument)
	}
}

func (w *walker) walkFields(v reflect.Value, inDocument bool) {
	if v.Type() == reflect.TypeFor[time.Time]() || len(w.path) > deepest {
		return
	}
	for i := range v.NumField() {
		if v.Field(i).IsZero() {
			continue
		}
		switch field := v.Type().Field(i); {
		case field.Anonymous, inDocument && !field.IsExported():
			w.walk(v.Field(i), inDocument)
		case field.IsExported() && field.Name != "ResultMetadata" && !w.skips(field.Name):
			w.path, w.label = append(w.path, field.Name), labelsAnID(v, field)
			w.walk(v.Field(i), inDocument)
			w.path = w.path[:len(w.path)-1]
		}
	}
}

// labelsAnID reports whether a field is a name that stands beside an id or an ARN, as GroupName does beside GroupId.
// The id says which resource is meant, so the name means none of its namesakes.
func labelsAnID(owner reflect.Value, field reflect.StructField) bool {
	thing, isName := strings.CutSuffix(field.Name, "Name")
	return isName && isText(field.Type) && slices.ContainsFunc([]string{"Id", "Arn", "ARN"}, func(suffix string) bool {
		id, has := owner.Type().FieldByName(thing + suffix)
		return has && len(id.Index) == 1 && !owner.Field(id.Index[0]).IsZero()
	})
}

// skips reports whether a field of the current struct holds the resource's own tags, or is in Spec.Provenance.
func (w *walker) skips(field string) bool {
	if len(w.path) == 0 && slices.Contains(tagFields, field) {
		return true
	}
	return slices.ContainsFunc(w.provenance, func(skipped string) bool {
		return strings.HasSuffix(skipped, field) && strings.HasSuffix("."+strings.Join(append(slices.Clip(w.path), field), "."), "."+skipped)
	})
}

// shortestName is the length below which a string is not searched.
const shortestName = 3

func (w *walker) add(value string) {
	r := w.resource
	if len(value) < shortestName || value == r.ARN || value == r.VPC || value == r.Account || w.has(value) {
		return
	}
	if len(w.path) > 0 && w.path[len(w.path)-1] == "UserData" {
		for _, script := range UserData(&value) {
			w.texts = append(w.texts, Text{Field: strings.Join(w.path, "."), Value: script.Value, Undeclared: true})
		}
	}
	text := Text{Field: strings.Join(w.path, "."), Value: value, Undeclared: true}
	if w.label || value == r.ID || value == r.Name || slices.Contains(r.Aliases, strings.TrimSuffix(value, ".")) ||
		slices.ContainsFunc(w.path, func(field string) bool { return slices.Contains(tagFields, field) }) {
		text.Plain = Never
	}
	w.texts = append(w.texts, text)
}

// has reports whether a value was met before, and notes that it now has been.
func (w *walker) has(value string) bool {
	const few = 16 // up to this many, a linear search is quicker than a map
	if len(w.texts) < few {
		return slices.ContainsFunc(w.texts, func(t Text) bool { return t.Undeclared && t.Value == value })
	}
	if w.seen == nil {
		w.seen = map[string]bool{}
	}
	known := w.seen[value]
	w.seen[value] = true
	return known
}
