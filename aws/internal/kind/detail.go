package kind

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"sync"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Detail fetches into an item what the listing leaves out. It must be safe to repeat: a poll may pass an item that has it already.
type Detail[T any] struct{ all []detail }

type detail struct {
	calls []api.Operation
	fetch func(*Look, item) error

	// Shows and Evidence set these. Without what, the detail may hold a link to any kind that its resource touches.
	what     string
	kinds    func() []string // a function, since AnyMentioned needs every kind to be registered
	evidence bool
	hasText  bool // AnyMentioned is among its kinds
	// These say which field of the Spec it is, if vetting reads it.
	isPolicy, isList bool

	// These are for the expected time; see loads.go.
	parts  []detail // what it joins, if anything
	onlyTo []string // see LinksOnlyTo
	plain  bool     // it is a Get
}

// Shows names a detail ("destinations"), and says which kinds its links can lead to. If it is not read, only those are in doubt.
func Shows[T any](what string, d Detail[T], kinds ...ref.Kind) Detail[T] {
	return Detail[T]{showing(what, d.all, kinds, false)}
}

// Evidence is Shows for a read that a role may lack, because an earlier release did not make it. If it fails, that is a blind spot:
// orphans of the kinds become suspects, and no delete is held back.
func Evidence[T any](what string, d Detail[T], kinds ...ref.Kind) Detail[T] {
	return Detail[T]{showing(what, d.all, kinds, true)}
}

func showing(what string, all []detail, kinds []ref.Kind, evidence bool) []detail {
	joined := []detail{{
		calls: val.Flat(all, func(d detail) []api.Operation { return d.calls }), parts: all,
		fetch: func(l *Look, it item) error { return fetchInTurn(l, all, it) },
		what:  what, kinds: sync.OnceValue(func() []string { return namesOf(kinds) }), evidence: evidence,
		hasText: slices.Contains(kinds, AnyMentioned),
	}}
	if joined[0].hasText || len(kinds) == 0 {
		return joined
	}
	return linkingOnlyTo(joined, val.Map(kinds, ref.Kind.String))
}

// AnyMentioned stands, in Shows, for every kind that has Spec.Mentioned. It is for a detail that holds text for Spec.Mentions.
const AnyMentioned ref.Kind = "any mentioned"

func namesOf(kinds []ref.Kind) []string {
	return val.Where(Names(), func(name string) bool {
		return slices.Contains(kinds, ref.Kind(name)) || registry[name].declared.Mentioned && slices.Contains(kinds, AnyMentioned)
	})
}

// wrapping returns the detail with another fetch.
func (d detail) wrapping(fetch func(*Look, item) error) detail {
	d.fetch = fetch
	return d
}

// unseen says what is unknown while the detail is not read. It reports false if the detail holds no link.
func (d detail) unseen(cause graph.UnseenCause, err error) (graph.Unseen, bool) {
	u := graph.Unseen{Cause: cause, What: cmp.Or(d.what, "details"), Text: d.hasText, Denied: errors.Is(err, graph.ErrDenied)}
	if d.kinds != nil {
		u.Kinds = d.kinds()
	}
	if err != nil {
		u.Why = api.WithAction(err)
	}
	return u, d.what == "" || len(u.Kinds) > 0
}

func fetchInTurn(l *Look, all []detail, it item) error {
	for _, d := range all {
		if err := d.fetch(l, it); err != nil {
			return err
		}
	}
	return nil
}

// Details joins some details, which are read in order.
func Details[T any](all ...Detail[T]) Detail[T] {
	var joined Detail[T]
	for _, d := range all {
		joined.all = append(joined.all, d.all...)
	}
	return joined
}

// NewDetail makes a detail of a function, given the calls that it makes.
func NewDetail[T any](fetch func(*Look, *T) error, calls ...api.Op) Detail[T] {
	return Detail[T]{[]detail{{calls: operations(calls), fetch: func(l *Look, it item) error { return fetch(l, it.(*T)) }}}}
}

// Get is a detail from every page of one call. A nil input skips the item, and not-found means that it has no such detail.
func Get[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input func(T) *I, store func(*T, *O)) Detail[T] {
	return Detail[T]{paged(api.For(m), request(input), func(it item, out any) bool {
		store(it.(*T), out.(*O))
		return true
	})}
}

// Searched is Get for a reply that is only searched for names, such as a policy. Nothing of it is stored.
func Searched[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input func(T) *I) Detail[T] {
	return Detail[T]{paged(api.For(m), request(input), func(item, any) bool { return true })}
}

// GetWhile is Get that stops paging when store returns false.
func GetWhile[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input func(T) *I, store func(*T, *O) bool) Detail[T] {
	return Detail[T]{paged(api.For(m), request(input), func(it item, out any) bool { return store(it.(*T), out.(*O)) })}
}

func paged(o api.Op, input func(item) any, store func(it item, out any) bool) []detail {
	return []detail{{calls: []api.Operation{o.Operation}, plain: true, fetch: func(l *Look, it item) error {
		in := input(it)
		if in == nil {
			return nil
		}
		return api.UnlessGone(o.Pages(l.Ctx, l.Site, in, func(out any) bool { return store(it, out) }))
	}}}
}

// Read fetches a detail into an item, for a write that needs fresh data.
func Read[T any](l *Look, d Detail[T], into *T) error { return fetchInTurn(l, d.all, into) }

// Optional is for a detail that can hide neither a blocker nor a user, because it adds only a fact. Its errors are ignored.
func Optional[T any](d Detail[T]) Detail[T] { return Detail[T]{optional(d.all)} }

func optional(all []detail) []detail {
	var quiet []detail
	for _, d := range all {
		quiet = append(quiet, d.wrapping(func(l *Look, it item) error {
			_ = d.fetch(l, it) // the item's fields stay empty, which means unknown
			return nil
		}))
	}
	return quiet
}

// IfOffered is for a setting that some regions and emulators do not support. There, the setting counts as absent.
func IfOffered[T any](d Detail[T]) Detail[T] { return Detail[T]{offered(d.all)} }

func offered(all []detail) []detail {
	return val.Map(all, func(d detail) detail {
		return d.wrapping(func(l *Look, it item) error {
			err := d.fetch(l, it)
			var answer *api.Error
			lacking := errors.As(err, &answer) && slices.Contains([]string{"NotImplemented", "MethodNotAllowed", "UnsupportedArgument"}, answer.Code)
			if lacking || errors.Is(err, api.ErrNotOffered) {
				return nil
			}
			return err
		})
	})
}

// AtOnce joins details that are read concurrently. Each must store into its own fields, and not depend on the others.
// Put Shows or Evidence around it, and not within it.
func AtOnce[T any](all ...Detail[T]) Detail[T] { return Detail[T]{atOnce(Details(all...).all)} }

func atOnce(all []detail) []detail {
	calls := val.Flat(all, func(d detail) []api.Operation { return d.calls })
	return []detail{{calls: calls, parts: all, fetch: func(l *Look, it item) error {
		before := reflect.ValueOf(api.Copy(it)).Elem()
		copies, errs := make([]item, len(all)), make([]error, len(all))
		var reading sync.WaitGroup
		for i, d := range all {
			copies[i] = api.Copy(it)
			reading.Go(func() { errs[i] = d.fetch(l, copies[i]) })
		}
		reading.Wait()
		for _, read := range copies {
			merge(reflect.ValueOf(it).Elem(), before, reflect.ValueOf(read).Elem())
		}
		return worstOf(errs)
	}}}
}

// merge copies into a struct the fields that one read has changed. It looks into the structs that the kind declares itself.
func merge(into, before, read reflect.Value) {
	for field, value := range read.Fields() {
		switch to, was := into.FieldByIndex(field.Index), before.FieldByIndex(field.Index); {
		case !field.IsExported() || reflect.DeepEqual(value.Interface(), was.Interface()):
		case value.Kind() == reflect.Struct && field.Type.PkgPath() == into.Type().PkgPath():
			merge(to, was, value)
		default:
			to.Set(value)
		}
	}
}
