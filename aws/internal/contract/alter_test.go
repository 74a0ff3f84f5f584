package contract_test

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// These change the fixtures' replies as AWS might. They know the SDK's habits of naming, and nothing of the kinds.

// visit calls a function for each exported field of each struct in a value, after those within the field.
func visit(v reflect.Value, each func(name string, field reflect.Value)) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Slice:
		for _, row := range v.Seq2() {
			visit(row, each)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				visit(value, each)
				each(field.Name, value)
			}
		}
	}
}

// filled returns what a field holds or points at, allocating it if need be.
func filled(field reflect.Value) reflect.Value {
	if field.Kind() == reflect.Pointer && field.IsNil() {
		field.Set(reflect.New(field.Type().Elem()))
	}
	return reflect.Indirect(field)
}

func isA(t reflect.Type, kind reflect.Kind) bool {
	return t.Kind() == kind || t.Kind() == reflect.Pointer && t.Elem().Kind() == kind
}

// addPair adds a key and a value to a map, or to a list of such pairs.
func addPair(field reflect.Value, key, value string) {
	switch v := filled(field); {
	case v.Kind() == reflect.Map && v.Type().Elem().Kind() == reflect.String:
		if v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		v.SetMapIndex(reflect.ValueOf(key).Convert(v.Type().Key()), reflect.ValueOf(value))
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		row := reflect.New(v.Type().Elem()).Elem()
		for name, text := range map[string]string{"Key": key, "TagKey": key, "Name": key, "Value": value, "TagValue": value} {
			if row.FieldByName(name).IsValid() && isA(row.FieldByName(name).Type(), reflect.String) {
				filled(row.FieldByName(name)).SetString(text)
			}
		}
		v.Set(reflect.Append(v, row))
	case v.Kind() == reflect.Struct && v.FieldByName("Items").IsValid():
		addPair(v.FieldByName("Items"), key, value)
	}
}

var tagFields = []string{"Tags", "TagSet", "TagList", "TagsList", "ResourceTags", "UserPoolTags"}

// tagEverything puts the keep tag wherever a reply can hold one.
func tagEverything(called api.Operation, in, out any) error {
	if strings.Contains(called.Name, "Tag") {
		makeRoomForTags(reflect.ValueOf(in).Elem(), reflect.ValueOf(out).Elem())
	}
	visit(reflect.ValueOf(out), func(name string, field reflect.Value) {
		if slices.Contains(tagFields, name) {
			addPair(field, graph.KeepTag, "true")
		}
	})
	return nil
}

// makeRoomForTags fills the empty reply of a tag call: with its one description, or with a row for each id in the request.
func makeRoomForTags(in, out reflect.Value) {
	var ids []string
	for field, value := range in.Fields() {
		if field.Type == reflect.TypeFor[[]string]() {
			ids = append(ids, value.Interface().([]string)...)
		}
	}
	for field, value := range out.Fields() {
		switch {
		case !field.IsExported() || !value.IsZero() || slices.Contains(tagFields, field.Name):
		case field.Type.Kind() == reflect.Pointer && isA(field.Type, reflect.Struct):
			filled(value)
		case field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct:
			for _, id := range ids {
				value.Set(reflect.Append(value, rowAbout(field.Type.Elem(), id)))
			}
		}
	}
}

func rowAbout(t reflect.Type, id string) reflect.Value {
	row := reflect.New(t).Elem()
	for field, value := range row.Fields() {
		if field.Type == reflect.TypeFor[*string]() {
			value.Set(reflect.ValueOf(&id))
		}
	}
	return row
}

const planted = "planted-secret"

var (
	secretText = regexp.MustCompile(`Password$|^(ClientSecret|PreSharedKey|UserData|AuthToken|PrivateKey|KeyMaterial|SecretString|AccessKey|` +
		`HECToken|ParameterValue|OutputValue|HeaderValue|CustomerGatewayConfiguration|Buildspec)$`)
	secretList  = regexp.MustCompile(`^(Command|EntryPoint)$`)
	secretPairs = regexp.MustCompile(`^(Environment|EnvironmentVariables|Variables|StageVariables|DriverOpts|DockerLabels|DefaultArguments|` +
		`ConnectionProperties|RuntimeEnvironmentVariables|AirflowConfigurationOptions)$`)
)

// plantSecrets fills the fields in which people put secrets.
func plantSecrets(called api.Operation, _, out any) error {
	if strings.HasSuffix(called.Name, "Parameters") && (called.Package() == "rds" || called.Package() == "elasticache") {
		return nil // an engine's settings, unlike a stack's parameters, hold no secret
	}
	visit(reflect.ValueOf(out), plant)
	return nil
}

func plant(name string, field reflect.Value) {
	switch {
	case secretText.MatchString(name) && isA(field.Type(), reflect.String):
		filled(field).SetString(planted)
	case secretList.MatchString(name) && field.Type() == reflect.TypeFor[[]string]():
		field.Set(reflect.Append(field, reflect.ValueOf(planted)))
	case name == "Environment" && isA(field.Type(), reflect.Struct) && field.IsZero():
		visit(filled(field), plant)
	case secretPairs.MatchString(name):
		addPair(field, "TOKEN", planted)
	}
}

// secondPage starts with a digit because Route 53's token is a record's name, and the page must start before every record.
const secondPage = "2nd-page"

var pageToken = regexp.MustCompile(`^(Next(Token|Marker|PageToken|KeyMarker|RecordName)|Marker|(Pagination|Continuation)Token|Position|` +
	`LastEvaluated\w+)$`)

// emptyFirstPage moves all of a reply to its second page, if it can have one.
func emptyFirstPage(called api.Operation, in, out any) error {
	request, err := json.Marshal(in)
	if err != nil || !called.Reads() || strings.Contains(string(request), secondPage) {
		return err
	}
	first := reflect.New(called.Output()).Elem()
	paged := pointToSecondPage(first)
	for field, value := range first.Fields() {
		if !paged && strings.HasSuffix(field.Name, "List") && field.Type.Kind() == reflect.Pointer {
			paged = pointToSecondPage(filled(value))
		}
	}
	if paged {
		reflect.ValueOf(out).Elem().Set(first)
	}
	return nil
}

func pointToSecondPage(page reflect.Value) (paged bool) {
	for field, value := range page.Fields() {
		switch {
		case pageToken.MatchString(field.Name) && isA(field.Type, reflect.String):
			filled(value).SetString(secondPage)
			paged = true
		case strings.HasSuffix(field.Name, "Truncated") || strings.HasPrefix(field.Name, "HasMore"):
			filled(value).SetBool(true)
		}
	}
	return paged
}
