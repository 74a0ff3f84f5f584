package aws

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/sync/errgroup"

	"unsnarl/graph"
)

// fanOut bounds the calls that one listing has in flight. The pacer bounds their rate.
const fanOut = 64

// look is one pass over a site. Within it each source is fetched once, however many kinds read it.
type look struct {
	ctx context.Context
	*site
	focus *focus

	fetched sync.Map                 // a *fetching for each *origin
	filters map[*origin]types.Filter // narrows an EC2 listing, in a poll
}

func newLook(ctx context.Context, s *site, f *focus) *look {
	return &look{ctx: ctx, site: s, focus: f, filters: map[*origin]types.Filter{}}
}

// origin identifies a source, and holds the IAM actions that it needs.
type origin struct{ actions []string }

// source is a listing of T. With an error it may still return what it could read.
type source[T any] struct {
	*origin
	fetch func(*look) ([]T, error)
}

func newSource[T any](fetch func(*look) ([]T, error), actions ...[]string) source[T] {
	return source[T]{&origin{slices.Concat(actions...)}, fetch}
}

// fetching is a source's result, once done is closed.
type fetching[T any] struct {
	done  chan struct{}
	items []T
	err   error
}

func (s source[T]) get(l *look) ([]T, error) {
	return s.getFrom(l, s.fetch)
}

// getFrom fetches unless the look has already, or waits if it is doing so.
func (s source[T]) getFrom(l *look, fetch func(*look) ([]T, error)) ([]T, error) {
	known, begun := l.fetched.LoadOrStore(s.origin, &fetching[T]{done: make(chan struct{})})
	f := known.(*fetching[T])
	if !begun {
		f.items, f.err = fetch(l)
		close(f.done)
	}
	<-f.done
	return f.items, f.err
}

// list is every page of one call. T names which of the reply's slices to take.
func list[T, C, I, O, Opt any](m method[C, I, O, Opt], input *I) source[T] {
	field := -1
	for f := range reflect.TypeFor[O]().Fields() {
		if f.Type == reflect.TypeFor[[]T]() && field < 0 {
			field = f.Index[0]
		}
	}
	if field < 0 {
		panic(fmt.Sprintf("%T holds no %T", new(O), []T{}))
	}
	return listBy(m, input, func(out *O) []T { return reflect.ValueOf(out).Elem().Field(field).Interface().([]T) })
}

// listBy is list for a reply that needs picking apart.
func listBy[T, C, I, O, Opt any](m method[C, I, O, Opt], input *I, pick func(*O) []T) source[T] {
	o := api(m)
	s := newSource[T](nil, []string{o.action})
	s.fetch = func(l *look) (all []T, err error) {
		in := *input
		if filter, ok := l.filters[s.origin]; ok {
			addFilter(reflect.ValueOf(&in).Elem(), filter)
		}
		err = o.pages(l.ctx, l.site, &in, func(out *O) bool {
			all = append(all, pick(out)...)
			return true
		})
		return all, err
	}
	return s
}

func addFilter(in reflect.Value, filter types.Filter) {
	field := in.FieldByName("Filters")
	if !field.IsValid() {
		field = in.FieldByName("Filter")
	}
	field.Set(reflect.ValueOf(append(slices.Clip(field.Interface().([]types.Filter)), filter)))
}

// each is every page of one call for each parent. A nil input skips the parent,
// and a parent that has gone since it was listed has no children.
func each[P, T, C, I, O, Opt any](parents source[P], m method[C, I, O, Opt], input func(P) *I, pick func(P, *O) []T) source[T] {
	o := api(m)
	return newSource(func(l *look) ([]T, error) {
		all, parentErr := parents.get(l)
		found, err := gather(all, func(parent P) (children []T, err error) {
			if in := input(parent); in != nil {
				err = o.pages(l.ctx, l.site, in, func(out *O) bool {
					children = append(children, pick(parent, out)...)
					return true
				})
			}
			return children, unlessGone(err)
		})
		return found, firstOf(parentErr, err)
	}, parents.actions, []string{o.action})
}

// gather runs fetch for many parents at once, and keeps their order.
func gather[P, T any](parents []P, fetch func(P) ([]T, error)) ([]T, error) {
	found := make([][]T, len(parents))
	var group errgroup.Group
	group.SetLimit(fanOut)
	for i, parent := range parents {
		group.Go(func() (err error) {
			found[i], err = fetch(parent)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(found...), err
}

func unlessGone(err error) error {
	if errors.Is(err, graph.ErrGone) {
		return nil
	}
	return err
}

// derive makes one listing from the whole of another, with no call.
func derive[P, T any](parents source[P], change func(*look, []P) []T) source[T] {
	return newSource(func(l *look) ([]T, error) {
		all, err := parents.get(l)
		return change(l, all), err
	}, parents.actions)
}

// expand turns each parent into any number of items, with no call.
func expand[P, T any](parents source[P], children func(P) []T) source[T] {
	return derive(parents, func(_ *look, all []P) (found []T) {
		for _, parent := range all {
			found = append(found, children(parent)...)
		}
		return found
	})
}

// chunks groups a listing for a call that takes a batch. No chunk is empty: an
// empty list of ids would describe everything.
func chunks[P any](parents source[P], size int) source[[]P] {
	return derive(parents, func(_ *look, all []P) [][]P { return slices.Collect(slices.Chunk(all, size)) })
}

// join makes one listing from two, fetched side by side.
func join[A, B, T any](first source[A], second source[B], combine func([]A, []B) []T) source[T] {
	return newSource(func(l *look) ([]T, error) {
		var bs []B
		var secondErr error
		var wait sync.WaitGroup
		wait.Go(func() { bs, secondErr = second.get(l) })
		as, err := first.get(l)
		wait.Wait()
		return combine(as, bs), firstOf(err, secondErr)
	}, first.actions, second.actions)
}

// fixed is a listing that needs no call, such as the namespaces of a service.
func fixed[T any](items ...T) source[T] {
	return newSource(func(*look) ([]T, error) { return items, nil })
}

// thisRegion is a listing of the region that is being looked at.
var thisRegion = newSource(func(l *look) ([]string, error) { return []string{l.region}, nil })
