package kind

import (
	"reflect"
	"testing"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

type testTag struct{ Key, Value *string }

func TestATagCallNamesTheResourceAndListsTagsInOrder(t *testing.T) {
	type input struct {
		ResourceArn *string
		TagList     []testTag
	}
	call := newTagCall(api.Op{}, reflect.TypeFor[input](), "ResourceArn", arnOf)
	field := fieldIn(call.input, "Tags", "TagList")
	got := call.with(&graph.Resource{ARN: "arn:aws:sqs:::jobs"}, field, tagsAs(field.Type, map[string]string{"team": "data", "keep": ""}))
	want := &input{new("arn:aws:sqs:::jobs"), []testTag{{new("keep"), new("")}, {new("team"), new("data")}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the input is %s, want %s", encodeWhole(got), encodeWhole(want))
	}
}

func TestATagCallThatDoesNotFitPanicsWhenItIsDeclared(t *testing.T) {
	type fitting struct {
		Arn     *string
		Tags    map[string]string
		TagKeys []string
	}
	declare := func(put reflect.Type) (panicked bool) {
		defer func() { panicked = recover() != nil }()
		retagger(newTagCall(api.Op{}, put, "Arn", arnOf), newTagCall(api.Op{}, reflect.TypeFor[fitting](), "Arn", arnOf))
		return false
	}
	if declare(reflect.TypeFor[fitting]()) {
		t.Error("an input that fits panics")
	}
	type otherSpelling struct {
		Arn  *string
		Tags []struct{ TagKey, TagValue *string }
	}
	for _, input := range []any{struct{ Tags []testTag }{}, struct{ Arn *string }{}, otherSpelling{}} {
		if !declare(reflect.TypeOf(input)) {
			t.Errorf("%T is accepted", input)
		}
	}
}
