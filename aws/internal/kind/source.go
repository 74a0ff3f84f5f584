package kind

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
)

// Origin is a Source without its type parameter; see item.
type Origin struct {
	calls []api.Operation
	each  []api.Operation // those of the calls that are made for each of some parents
	near  bool
	fetch func(*Look) ([]item, error)
}

// Source is a listing of T. With an error it may still return what it could read.
type Source[T any] struct{ Origin *Origin }

func newOrigin(fetch func(*Look) ([]item, error), reads ...*Origin) *Origin {
	origin := &Origin{fetch: fetch}
	for _, o := range reads {
		origin.calls, origin.each = append(origin.calls, o.calls...), append(origin.each, o.each...)
		origin.near = origin.near || o.near
	}
	return origin
}

// NewSource makes a listing of a function, given the sources that it reads.
func NewSource[T any](fetch func(*Look) ([]T, error), reads ...*Origin) Source[T] {
	return Source[T]{newOrigin(func(l *Look) ([]item, error) {
		all, err := fetch(l)
		return boxed(all), err
	}, reads...)}
}

// Calling declares the calls that a NewSource function makes itself. Pass the result as one of reads.
func Calling(calls ...api.Op) *Origin { return &Origin{calls: operations(calls)} }

// CallingForEach is Calling for the calls that are made once for each resource.
func CallingForEach(calls ...api.Op) *Origin {
	return &Origin{calls: operations(calls), each: operations(calls)}
}

func operations(calls []api.Op) []api.Operation {
	return val.Map(calls, func(o api.Op) api.Operation { return o.Operation })
}

// fetching is a source's result, once done is closed.
type fetching struct {
	done  chan struct{}
	items []item
	err   error
}

// Fetch returns a listing. A look fetches each only once.
func Fetch[T any](l *Look, s Source[T]) ([]T, error) {
	items, err := s.Origin.get(l)
	return unboxed[T](items), err
}

func (o *Origin) get(l *Look) ([]item, error) { return o.getFrom(l, o.fetch) }

// getFrom fetches a listing once per look. Later callers wait for that fetch, and share its items.
func (o *Origin) getFrom(l *Look, fetch func(*Look) ([]item, error)) ([]item, error) {
	known, begun := l.resultsFor(o).LoadOrStore(o, &fetching{done: make(chan struct{})})
	f := known.(*fetching)
	if !begun {
		f.items, f.err = fetch(cmp.Or(l.quiet, l))
		close(f.done)
	}
	<-f.done
	return f.items, f.err
}

// List is every page of one call. T names which of the reply's slices to take.
func List[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input *I) Source[T] {
	return Source[T]{listing(0, api.For(m), input, sliceIn(reflect.TypeFor[O](), reflect.TypeFor[[]T]()))}
}

func sliceIn(reply, slice reflect.Type) func(out any) []item {
	for f := range reply.Fields() {
		if f.Type != slice {
			continue
		}
		return func(out any) []item {
			var items []item
			for _, row := range reflect.ValueOf(out).Elem().Field(f.Index[0]).Seq2() {
				items = append(items, row.Addr().Interface())
			}
			return items
		}
	}
	panic(fmt.Sprintf("%s holds no %s", reply, slice))
}

// ListBy is List with a function that picks the items out of each page.
func ListBy[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input *I, pick func(*O) []T) Source[T] {
	return Source[T]{listing(0, api.For(m), input, func(out any) []item { return boxed(pick(out.(*O))) })}
}

// ErrTooMany ends a listing that has too many items to make a call for each. The kind counts as not scanned, and not as a gap.
var ErrTooMany = errors.New("there are too many to ask about each")

// ErrPartly marks a listing that has only what a narrow look needs. It is not a gap, but resources missing from it may still exist.
var ErrPartly = errors.New("only a part was listed")

// Few is ListBy that stops once it has more than most items, and returns them with ErrTooMany.
func Few[T, C, I, O, Opt any](most int, m api.Method[C, I, O, Opt], input *I, pick func(*O) []T) Source[T] {
	return Source[T]{listing(most, api.For(m), input, func(out any) []item { return boxed(pick(out.(*O))) })}
}

// listing has no bound if most is 0.
func listing(most int, o api.Op, input any, pick func(out any) []item) *Origin {
	origin := Calling(o)
	origin.fetch = func(l *Look) ([]item, error) {
		in := api.Copy(input)
		if l.Narrowed(origin) {
			l.filters[origin].addTo(reflect.ValueOf(in).Elem())
		}
		var all []item
		err := o.Pages(l.Ctx, l.Site, in, func(out any) bool {
			all = append(all, pick(out)...)
			return most == 0 || len(all) <= most
		})
		if most > 0 && len(all) > most {
			return all, ErrTooMany
		}
		return all, err
	}
	return origin
}

// Each lists the children of each parent, with one paged call per parent. A nil input or a not-found error skips that parent.
func Each[P, T, C, I, O, Opt any](parents Source[P], m api.Method[C, I, O, Opt], input func(P) *I, pick func(P, *O) []T) Source[T] {
	return Source[T]{newPerItem(m, input, pick).beneath(parents.Origin)}
}

// perItem is a call that is made for each of some items.
type perItem struct {
	op       api.Op
	input    func(item) any
	pick     func(it item, out any) []item
	onePaged bool // only its first page is read
}

func newPerItem[P, T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input func(P) *I, pick func(P, *O) []T) perItem {
	return perItem{op: api.For(m), input: request(input), pick: func(it item, out any) []item { return boxed(pick(*it.(*P), out.(*O))) }}
}

func (p perItem) beneath(parents *Origin) *Origin {
	return newOrigin(func(l *Look) ([]item, error) {
		all, parentErr := parents.get(l)
		found, err := p.forAll(l, all)
		return found, api.Worst(parentErr, err)
	}, parents, CallingForEach(p.op))
}

func (p perItem) forAll(l *Look, items []item) ([]item, error) {
	return api.GatherEach(l.Ctx, items, func(it item) ([]item, error) { return l.once(p.forOne, it, len(items)) })
}

func (p perItem) forOne(l *Look, it item) ([]item, error) {
	in := p.input(it)
	if in == nil {
		return nil, nil
	}
	var found []item
	err := p.op.Pages(l.Ctx, l.Site, in, func(out any) bool {
		found = append(found, p.pick(it, out)...)
		return !p.onePaged
	})
	return found, api.UnlessGone(err)
}

func derived(parents *Origin, change func(*Look, []item) []item) *Origin {
	return newOrigin(func(l *Look) ([]item, error) {
		all, err := parents.get(l)
		return change(l, all), err
	}, parents)
}

// Derive makes one listing from the whole of another, with no call.
func Derive[P, T any](parents Source[P], change func(*Look, []P) []T) Source[T] {
	return Source[T]{derived(parents.Origin, func(l *Look, all []item) []item { return boxed(change(l, unboxed[P](all))) })}
}

// Expand turns each parent into any number of items, with no call.
func Expand[P, T any](parents Source[P], children func(P) []T) Source[T] {
	return Source[T]{expanded(parents.Origin, func(it item) []item { return boxed(children(*it.(*P))) })}
}

// Convert turns each item into one of another type, with no call.
func Convert[P, T any](parents Source[P], convert func(P) T) Source[T] {
	return Source[T]{expanded(parents.Origin, func(it item) []item { return []item{new(convert(*it.(*P)))} })}
}

func expanded(parents *Origin, children func(item) []item) *Origin {
	return derived(parents, func(_ *Look, all []item) []item { return val.Flat(all, children) })
}

// Chunks groups a listing for a call that takes a batch. No chunk is empty: an empty list of ids would describe everything.
func Chunks[P any](parents Source[P], size int) Source[[]P] {
	return Derive(parents, func(_ *Look, all []P) [][]P { return slices.Collect(slices.Chunk(all, size)) })
}

// Join makes one listing from two, fetched concurrently.
func Join[A, B, T any](first Source[A], second Source[B], combine func([]A, []B) []T) Source[T] {
	return Source[T]{joined(first.Origin, second.Origin, func(as, bs []item) []item { return boxed(combine(unboxed[A](as), unboxed[B](bs))) })}
}

func joined(first, second *Origin, combine func(as, bs []item) []item) *Origin {
	return newOrigin(func(l *Look) ([]item, error) {
		var bs []item
		var secondErr error
		var wait sync.WaitGroup
		wait.Go(func() { bs, secondErr = second.get(l) })
		as, err := first.get(l)
		wait.Wait()
		return combine(as, bs), api.Worst(err, secondErr)
	}, first, second)
}

// Fixed is a listing that needs no call, such as the namespaces of a service.
func Fixed[T any](items ...T) Source[T] {
	return NewSource(func(*Look) ([]T, error) { return items, nil })
}

// ThisRegion is a listing with one item: the name of the look's region.
var ThisRegion = NewSource(func(l *Look) ([]string, error) { return []string{l.Region}, nil })

// Near makes a narrow look skip the parents outside its VPCs. Use it if listing the children takes a call for each parent,
// and the children never link to another VPC.
func Near[P any](parents Source[P], vpc func(P) *string) Source[P] {
	s := Derive(parents, func(l *Look, all []P) []P {
		if l.Focus == nil || l.Focus.VPCs == nil {
			return all
		}
		return val.Where(all, func(p P) bool { return val.Str(vpc(p)) == "" || l.Focus.VPCs[*vpc(p)] })
	})
	s.Origin.near = true
	return s
}
