package kind

import (
	"context"
	"reflect"

	"unsnarl/aws/internal/api"
)

// ListWrapped is List for a T whose first field is the SDK's description, and whose other fields are for its details to fill.
func ListWrapped[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input *I) Source[T] {
	return Source[T]{listing(0, api.For(m), input, wrappedIn(reflect.TypeFor[O](), reflect.TypeFor[T]()))}
}

func wrappedIn(reply, wrapper reflect.Type) func(out any) []item {
	rowsIn := sliceIn(reply, reflect.SliceOf(wrapper.Field(0).Type))
	return func(out any) []item {
		items := rowsIn(out)
		for i, row := range items {
			wrapped := reflect.New(wrapper)
			wrapped.Elem().Field(0).Set(reflect.ValueOf(row).Elem())
			items[i] = wrapped.Interface()
		}
		return items
	}
}

// Rows reads every page of one call now, for a detail or a write. T names which of the reply's slices to take.
// With an error it still returns the pages before.
func Rows[T, C, I, O, Opt any](ctx context.Context, s *api.Site, m api.Method[C, I, O, Opt], input *I) ([]T, error) {
	rowsIn := sliceIn(reflect.TypeFor[O](), reflect.TypeFor[[]T]())
	var all []item
	err := api.For(m).Pages(ctx, s, input, func(out any) bool {
		all = append(all, rowsIn(out)...)
		return true
	})
	return unboxed[T](all), err
}
