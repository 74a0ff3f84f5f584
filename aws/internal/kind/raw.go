package kind

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// usualSecrets are the fields that may hold a password or token in any service. A kind adds its own in Spec.Secrets.
var usualSecrets = map[string]bool{
	"Environment": true, "EnvironmentVariables": true, "UserData": true, "Command": true, "Password": true,
	"MasterUserPassword": true, "ClientSecret": true, "AuthToken": true, "KeyMaterial": true, "PrivateKey": true,
}

// encode writes an SDK value as JSON without its secrets or its empty fields, and names the fields that it had to drop.
// json.Unmarshal reads it back, which is how a write gets its input.
func encode(it item, secrets []string) (raw json.RawMessage, dropped []string) {
	e := encoder{secrets: secrets}
	return slices.Clip(e.appendValue(nil, reflect.ValueOf(it))), e.dropped
}

type encoder struct {
	secrets, dropped []string
	// whole is for a command's input, whose fields are sent as they are.
	whole bool
}

func (e *encoder) appendValue(b []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return append(b, "null"...)
		}
		return e.appendValue(b, v.Elem())
	case reflect.String:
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
		case !plain(field.Type), !e.whole && (usualSecrets[field.Name] || slices.Contains(e.secrets, field.Name)):
			e.dropped = append(e.dropped, field.Name)
		default:
			b = e.appendValue(append(appendString(comma(b), field.Name), ':'), value)
		}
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
