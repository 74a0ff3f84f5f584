package kind

import (
	"reflect"
	"slices"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
)

// Finder fetches a few known items again, more cheaply than a listing. It may return others too. The zero Finder lists the kind.
type Finder[T any] struct{ finder finder }

type finder struct {
	calls []api.Operation
	fetch func(l *Look, list *Origin, known []item) ([]item, error)
	each  bool // it makes its calls for each item
	page  int  // see InPages
}

// InPages says that a Finder reads pages of so many resources, one after another. The expected time of a plan counts them.
func (f Finder[T]) InPages(size int) Finder[T] {
	f.finder.page = size
	return f
}

// FindWith makes a Finder of a function, given the calls that it makes.
func FindWith[T any](find func(l *Look, known []T) ([]T, error), calls ...api.Op) Finder[T] {
	return Finder[T]{finder{calls: operations(calls), fetch: func(l *Look, _ *Origin, known []item) ([]item, error) {
		found, err := find(l, unboxed[T](known))
		return boxed(found), err
	}}}
}

// maxFilterValues is EC2's limit for one call.
const maxFilterValues = 200

// filter is an EC2-style filter, which some other services take too.
type filter struct {
	name   string
	values []string
}

func (f filter) addTo(in reflect.Value) {
	field := in.FieldByName("Filters")
	if !field.IsValid() {
		field = in.FieldByName("Filter")
	}
	added := reflect.New(field.Type().Elem()).Elem()
	added.FieldByName("Name").Set(reflect.ValueOf(&f.name))
	added.FieldByName("Values").Set(reflect.ValueOf(f.values))
	field.Set(reflect.Append(field.Slice3(0, field.Len(), field.Len()), added))
}

// Filtered finds items by adding an EC2 filter to the given listings. Asking by ids would fail the call if one id were missing.
func Filtered[T any](name string, value func(T) *string, listings ...*Origin) Finder[T] {
	return Finder[T]{filtered(name, onItem(value), listings)}
}

func filtered(name string, value func(item) *string, listings []*Origin) finder {
	return finder{fetch: func(l *Look, list *Origin, known []item) ([]item, error) {
		return fetchWhere(l, list, listings, name, val.Strs(val.Map(known, value)...))
	}}
}

// fetchWhere fetches a list with a filter on some of the listings that it reads.
func fetchWhere(l *Look, list *Origin, listings []*Origin, name string, values []string) ([]item, error) {
	return api.Gather(slices.Collect(slices.Chunk(val.Union(values), maxFilterValues)), func(values []string) ([]item, error) {
		narrow := l.anew(nil)
		for _, listing := range listings {
			narrow.filters[listing] = filter{name, values}
		}
		return list.get(narrow)
	})
}

// Under finds items by listing the children of only their own parents.
func Under[T, P any](parents Source[P], parent func(T) P) Finder[T] {
	return Finder[T]{under(parents.Origin, func(it item) item { return new(parent(*it.(*T))) })}
}

func under(parents *Origin, parent func(item) item) finder {
	return finder{fetch: func(l *Look, list *Origin, known []item) ([]item, error) {
		var pinned []item
		seen := map[string]bool{}
		for _, p := range val.Map(known, parent) {
			key := encodeWhole(p)
			if !seen[string(key)] {
				seen[string(key)] = true
				pinned = append(pinned, p)
			}
		}
		return listUnder(l, list, parents, pinned)
	}}
}

// listUnder fetches a list as if some parents were all that there are. The look must be used for nothing else.
func listUnder(l *Look, list, parents *Origin, only []item) ([]item, error) {
	_, err := parents.getFrom(l, func(*Look) ([]item, error) { return only, nil })
	if err != nil {
		return nil, err
	}
	return list.get(l)
}

// Ask makes one call for each known item; not-found means deleted. pick gets the old item, to keep fields that the call omits.
func Ask[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input func(T) *I, pick func(T, *O) []T) Finder[T] {
	return Finder[T]{newPerItem(m, input, pick).finder(false)}
}

// AskOnce is Ask that reads only the first page.
func AskOnce[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input func(T) *I, pick func(T, *O) []T) Finder[T] {
	return Finder[T]{newPerItem(m, input, pick).finder(true)}
}

func (p perItem) finder(onePaged bool) finder {
	p.onePaged = onePaged
	return finder{calls: []api.Operation{p.op.Operation}, each: true,
		fetch: func(l *Look, _ *Origin, known []item) ([]item, error) { return p.forAll(l, known) }}
}
