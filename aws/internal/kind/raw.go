package kind

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unique"

	"unsnarl/graph/text"
)

// usualSecrets are the fields that may hold a password or token in any service. A kind adds its own in Spec.Secrets.
var usualSecrets = map[string]bool{
	"Environment": true, "EnvironmentVariables": true, "UserData": true, "Command": true, "Password": true,
	"MasterUserPassword": true, "ClientSecret": true, "AuthToken": true, "KeyMaterial": true, "PrivateKey": true,
}

// omitted names the fields of a description that a journal drops or shortens.
type omitted struct {
	dropped []string // fields that may hold a secret, and unions
	unions  []string // the dropped fields that JSON cannot carry; see plain
	cut     []string // fields with a URL that has a password or a query; see graph.Resource.Stored
	lines   []string // for graph.Resource.LeftOut
}

// String lists each field once. Most resources of a kind have the same list, so they share one copy of it.
func (o omitted) String() string {
	if len(o.lines) == 0 {
		return ""
	}
	return unique.Make(strings.Join(o.lines, "\n")).Value()
}

// encode writes an SDK value as JSON without its empty fields, its secrets, or any text that is not known to be safe to store.
// json.Unmarshal reads it back, which is how a write gets its input.
func encode(it item, secrets []string) (json.RawMessage, omitted) {
	e := encoder{secrets: secrets}
	return slices.Clip(e.appendValue(nil, reflect.ValueOf(it))), e.omitted
}

// encodeWhole is encode with the secrets left in. Its result must never be stored.
func encodeWhole(it item) json.RawMessage {
	e := encoder{whole: true}
	return e.appendValue(nil, reflect.ValueOf(it))
}

type encoder struct {
	omitted
	secrets []string
	// whole keeps every field, as a command's input needs.
	whole  bool
	path   []string // the names of the field being encoded, and of those around it
	inTags bool
}

// leaveOut records that the field being encoded is dropped or shortened, and returns its name.
func (e *encoder) leaveOut(why string) string {
	if line := strings.Join(e.path, ".") + ": " + why; !slices.Contains(e.lines, line) {
		e.lines = append(e.lines, line)
	}
	return e.path[len(e.path)-1]
}

func (e *encoder) appendValue(b []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return append(b, "null"...)
		}
		return e.appendValue(b, v.Elem())
	case reflect.String:
		// Secrets in tag values are checked elsewhere, with Resource.Tags.
		if value := v.String(); text.WithoutURLSecrets(value) != value && !e.inTags && len(e.path) > 0 {
			e.cut = append(e.cut, e.leaveOut("the password or query of a URL is cut"))
		}
		return appendString(b, v.String())
	case reflect.Bool:
		return strconv.AppendBool(b, v.Bool())
	case reflect.Int, reflect.Int32, reflect.Int64:
		return strconv.AppendInt(b, v.Int(), 10)
	case reflect.Float32, reflect.Float64:
		return strconv.AppendFloat(b, v.Float(), 'g', -1, 64)
	case reflect.Slice:
		b = append(b, '[')
		for i := range v.Len() {
			b = e.appendValue(comma(b), v.Index(i))
		}
		return append(b, ']')
	case reflect.Map:
		b = append(b, '{')
		values := map[string]reflect.Value{}
		for key, value := range v.Seq2() {
			values[key.String()] = value
		}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			b = e.appendValue(append(appendString(comma(b), key), ':'), values[key])
		}
		return append(b, '}')
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			return appendString(b, v.Interface().(time.Time).UTC().Format(time.RFC3339Nano))
		}
		return append(e.appendFields(append(b, '{'), v), '}')
	}
	return append(b, "null"...)
}

func (e *encoder) appendFields(b []byte, v reflect.Value) []byte {
	for i := range v.NumField() {
		value := v.Field(i)
		// The SDK uses a plain bool where AWS requires a value, and the CLI must be given it.
		if value.IsZero() && value.Kind() != reflect.Bool {
			continue
		}
		field := v.Type().Field(i)
		switch {
		case field.Anonymous && value.Kind() == reflect.Struct:
			b = e.appendFields(b, value)
		case !field.IsExported(), value.Kind() == reflect.Slice && value.Len() == 0:
		default:
			e.path = append(e.path, field.Name)
			b = e.appendField(b, v.Type(), field, value)
			e.path = e.path[:len(e.path)-1]
		}
	}
	return b
}

func (e *encoder) appendField(b []byte, owner reflect.Type, field reflect.StructField, value reflect.Value) []byte {
	switch {
	case !plain(field.Type):
		e.dropped, e.unions = append(e.dropped, e.leaveOut("unsnarl cannot store a value of its type")), append(e.unions, field.Name)
	case !e.whole && (isSecret(field, e.secrets) || !mayStore(owner, field)):
		e.dropped = append(e.dropped, e.leaveOut("it may hold a secret"))
	default:
		outer := e.inTags
		e.inTags = outer || slices.Contains(tagFields, field.Name)
		b = e.appendValue(append(appendString(comma(b), field.Name), ':'), value)
		e.inTags = outer
	}
	return b
}

// plain reports whether JSON can carry a type both ways. Unions and documents are interfaces, and cannot be.
func plain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return plain(t.Elem())
	}
	return t.Kind() != reflect.Interface && t.Kind() != reflect.Uint8
}

func comma(b []byte) []byte {
	last := b[len(b)-1]
	if last != '[' && last != '{' {
		return append(b, ',')
	}
	return b
}

func appendString(b []byte, s string) []byte {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' || s[i] == '"' || s[i] == '\\' {
			quoted, _ := json.Marshal(s) // a string always marshals
			return append(b, quoted...)
		}
	}
	return append(append(append(b, '"'), s...), '"')
}
