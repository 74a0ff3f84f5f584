package aws

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// secretFields may hold passwords or tokens, so they reach no snapshot, journal or screen.
var secretFields = map[string]bool{
	"Environment": true, "UserData": true, "Command": true, "EntryPoint": true, "DockerLabels": true, "Overrides": true,
	"PreSharedKey": true, "CustomerGatewayConfiguration": true, "MasterUserPassword": true, "ClientSecret": true,
	"ParameterValue": true, "ResolvedValue": true, "OutputValue": true, "KeyMaterial": true, "AuthToken": true, "OptionSettings": true,
	"HttpHeaderConfig": true, "QueryStringConfig": true, // rules often match on a shared secret
}

// describeRaw writes an SDK value as JSON without its secrets or its empty
// fields. json.Unmarshal reads it back, which is how a write gets its input.
func describeRaw[T any](item T) json.RawMessage {
	return slices.Clip(appendValue(nil, reflect.ValueOf(item)))
}

func appendValue(b []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return append(b, "null"...)
		}
		return appendValue(b, v.Elem())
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
			b = appendValue(comma(b), v.Index(i))
		}
		return append(b, ']')
	case reflect.Map:
		b = append(b, '{')
		values := map[string]reflect.Value{}
		for key, value := range v.Seq2() {
			values[key.String()] = value
		}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			b = appendValue(append(appendString(comma(b), key), ':'), values[key])
		}
		return append(b, '}')
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			return appendString(b, v.Interface().(time.Time).UTC().Format(time.RFC3339Nano))
		}
		return append(appendFields(append(b, '{'), v), '}')
	}
	return append(b, "null"...)
}

func appendFields(b []byte, v reflect.Value) []byte {
	for i := range v.NumField() {
		value := v.Field(i)
		// The SDK uses a plain bool where AWS requires a value, and the CLI must be given it.
		if value.IsZero() && value.Kind() != reflect.Bool {
			continue
		}
		switch field := v.Type().Field(i); {
		case field.Anonymous && value.Kind() == reflect.Struct:
			b = appendFields(b, value)
		case !field.IsExported() || secretFields[field.Name] || !plain(field.Type):
		case value.Kind() == reflect.Slice && value.Len() == 0:
		case field.Name == "Options" && value.Kind() == reflect.Map: // a log driver's options hold its token
		default:
			b = appendValue(append(appendString(comma(b), field.Name), ':'), value)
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
	if last := b[len(b)-1]; last != '[' && last != '{' {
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
