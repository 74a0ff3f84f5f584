package contract_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/mention"
	"unsnarl/graph"
)

// textField is a string at any depth of a type: the fields that lead to it.
type textField []reflect.StructField

func (f textField) String() string {
	var names []string
	for _, field := range f {
		if !field.Anonymous {
			names = append(names, field.Name)
		}
	}
	return strings.Join(names, ".")
}

func (f textField) name() string { return f[len(f)-1].Name }

func element(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	return t
}

// textFields lists the strings of a struct. A type that is used in several places, or within itself, is entered once.
func textFields(t reflect.Type) []textField {
	var all []textField
	entered := map[reflect.Type]bool{}
	var enter func(t reflect.Type, above textField)
	enter = func(t reflect.Type, above textField) {
		if t.Kind() != reflect.Struct || entered[t] {
			return
		}
		entered[t] = true
		for field := range t.Fields() {
			path := append(slices.Clip(above), field)
			switch {
			case !field.IsExported() && !field.Anonymous:
			case element(field.Type) == reflect.TypeFor[string]():
				all = append(all, path)
			default:
				enter(element(field.Type), path)
			}
		}
	}
	enter(t, nil)
	return all
}

// write puts text into a field, and makes whatever is missing on the way to it. It reports false if the field cannot be set.
func write(v reflect.Value, path textField, text string) bool {
	switch v.Kind() {
	case reflect.Struct:
		return write(v.FieldByIndex(path[0].Index), path[1:], text)
	case reflect.String:
		v.SetString(text)
		return true
	}
	if !v.CanSet() {
		return false
	}
	inner := reflect.New(v.Type().Elem())
	if v.Kind() == reflect.Pointer && !v.IsNil() {
		inner = v
	}
	written := write(inner.Elem(), path, text)
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(inner)
	case reflect.Slice:
		v.Set(reflect.Append(v, inner.Elem()))
	default:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key").Convert(v.Type().Key()), inner.Elem())
	}
	return written
}

// exempt reports whether a field is in the kind's Provenance, or is one of its own tags, which are searched as tags.
func exempt(k *kind.Handler, field textField) bool {
	path := "." + field.String() + "."
	isIn := func(skipped string) bool { return strings.Contains(path, "."+skipped+".") }
	top, _, _ := strings.Cut(field.String(), ".")
	return slices.ContainsFunc(k.Declared().Provenance, isIn) || top != "UserPoolTags" && slices.Contains(tagFields, top)
}

// surroundings are the forms in which people write an id.
var surroundings = []string{"%s", "see %s.", `{"Ref":"%s"}`, "A=1\n%s", `a\n%s`, "%%22%s%%22",
	"copy-of-%s_2", "arn:aws:ec2:*:*:elastic-ip/%s"}

// TestAnIDInAnyStringOfAnyKindIsNoOrphan plants the id of an unattached address in each string of each kind's description.
func TestAnIDInAnyStringOfAnyKindIsNoOrphan(t *testing.T) {
	t.Parallel()
	g, planted := plainScan(t), 0
	for seed, name := range kind.Names() {
		r, k := rand.New(rand.NewPCG(19, uint64(seed))), kind.Named(name)
		// The holder is bare, so that it has no owner and is no orphan.
		fixture := ofKind(g, name)[0]
		holder := &graph.Resource{Key: fixture.Key, ARN: fixture.ARN, Name: fixture.Name, Raw: fixture.Raw}
		resources, fields := []*graph.Resource{holder}, map[string]textField{}
		var texts []kind.Text
		for _, field := range textFields(reflect.TypeOf(Must(k.Description(holder))(t)).Elem()) {
			description, victim := Must(k.Description(holder))(t), looseAddress(fixture.Account, r)
			if write(reflect.ValueOf(description).Elem(), field, fmt.Sprintf(surroundings[r.IntN(len(surroundings))], victim.ID)) {
				resources, fields[victim.ID] = append(resources, victim), field
				texts = append(texts, k.TextsOf(holder, description)...)
			}
		}
		control := looseAddress(fixture.Account, r)
		resources = append(resources, control)
		mention.Link(resources, []*kind.Listing{{Resources: resources[:1:1], Texts: map[graph.Key][]kind.Text{holder.Key: texts}}})
		inv := graph.Inventory{Accounts: g.Inventory.Accounts, Kinds: g.Inventory.Kinds, Taken: g.Inventory.Taken, Resources: resources}
		after := graph.Build(inv.AllListed(), graph.Settings{})
		if after.Node(control.Key).Orphan == "" {
			t.Errorf("beside a %s, an address that nothing names is no orphan: %s", name, after.Node(control.Key).Suspect)
		}
		for _, n := range after.Orphans() {
			if field, named := fields[n.ID]; named && !exempt(k, field) {
				t.Errorf("an address is an orphan, although %s of a %s names it", field, name)
			}
		}
		planted += len(fields)
	}
	t.Logf("an id was planted in %d fields", planted)
}

func looseAddress(account string, r *rand.Rand) *graph.Resource {
	key := graph.Key{Account: account, Region: "us-east-1", Kind: "elastic-ip", ID: fmt.Sprintf("eipalloc-0%016x", r.Uint64())}
	return &graph.Resource{Key: key, Usage: graph.Usage{OrphanRule: &graph.OrphanRule{Reason: "it is attached to nothing"}}}
}
