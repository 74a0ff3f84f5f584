package kind

// item is a *T, where T is AWS's description of one resource.
//
// A declaration is checked by its T, which is then dropped: Go compiles generic code anew for each T, and with hundreds of the SDK's
// types a generic engine takes minutes to build and tens of megabytes to link. So the generic functions of this package only wrap
// their arguments, the generic types have no methods, and the work is done on items.
type item = any

func boxed[T any](all []T) []item {
	items := make([]item, len(all))
	for i := range all {
		items[i] = &all[i]
	}
	return items
}

func unboxed[T any](items []item) []T {
	all := make([]T, len(items))
	for i, it := range items {
		all[i] = *it.(*T)
	}
	return all
}

// onItem lets a function of T take an item.
func onItem[T, R any](f func(T) R) func(item) R {
	if f == nil {
		return nil
	}
	return func(it item) R { return f(*it.(*T)) }
}

// request lets a function that makes a call's input take an item. A nil input stays nil.
func request[T, I any](input func(T) *I) func(item) any {
	return func(it item) any {
		in := input(*it.(*T))
		if in == nil {
			return nil
		}
		return in
	}
}
