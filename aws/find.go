package aws

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// finder fetches a few known items again, more cheaply than listing their
// kind. It may return others too. The zero finder lists the kind.
type finder[T any] struct {
	actions []string
	find    func(l *look, list source[T], known []T) ([]T, error)
}

// maxFilterValues is EC2's limit for one call.
const maxFilterValues = 200

// filtered lists an EC2 kind again with a filter on the given listings. A
// filter just returns fewer rows, where one missing id would fail a call by ids.
func filtered[T any](name string, value func(T) *string, listings ...*origin) finder[T] {
	return finder[T]{find: func(l *look, list source[T], known []T) ([]T, error) {
		values := union(mapped(known, func(item T) string { return str(value(item)) }), nil)
		return gather(slices.Collect(slices.Chunk(values, maxFilterValues)), func(values []string) ([]T, error) {
			narrow := newLook(l.ctx, l.site, nil)
			for _, listing := range listings {
				narrow.filters[listing] = types.Filter{Name: &name, Values: values}
			}
			return list.get(narrow)
		})
	}}
}

// under lists a kind again beneath only the parents of the known items.
func under[T, P any](parents source[P], parent func(T) P) finder[T] {
	return finder[T]{find: func(l *look, list source[T], known []T) ([]T, error) {
		var pinned []P
		seen := map[string]bool{}
		for _, item := range known {
			p := parent(item)
			if key := string(describeRaw(p)); !seen[key] {
				seen[key], pinned = true, append(pinned, p)
			}
		}
		if _, err := parents.getFrom(l, fixed(pinned...).fetch); err != nil {
			return nil, err
		}
		return list.get(l)
	}}
}

// ask makes one call for each known item; not-found means that it has gone.
// pick gets the item as it was, to carry over what this call does not return.
func ask[T, C, I, O, Opt any](m method[C, I, O, Opt], input func(T) *I, pick func(T, *O) []T) finder[T] {
	return finder[T]{[]string{api(m).action}, func(l *look, _ source[T], known []T) ([]T, error) {
		return each(fixed(known...), m, input, pick).get(l)
	}}
}

// askOnce is ask for a call whose later pages cannot hold the item.
func askOnce[T, C, I, O, Opt any](m method[C, I, O, Opt], input func(T) *I, pick func(T, *O) []T) finder[T] {
	o := api(m)
	return finder[T]{[]string{o.action}, func(l *look, _ source[T], known []T) ([]T, error) {
		return gather(known, func(item T) ([]T, error) {
			out, err := o.call(l.ctx, l.site, input(item))
			if err != nil {
				return nil, unlessGone(err)
			}
			return pick(item, out), nil
		})
	}}
}

// detail adds to an item what its listing leaves out.
type detail[T any] struct {
	action string
	fetch  func(*look, *T) error
}

// get is a detail from every page of one call. A nil input skips the item.
func get[T, C, I, O, Opt any](m method[C, I, O, Opt], input func(T) *I, store func(*T, *O)) detail[T] {
	return getWhile(m, input, func(item *T, out *O) bool {
		store(item, out)
		return true
	})
}

// getWhile is get that stops paging when store returns false.
func getWhile[T, C, I, O, Opt any](m method[C, I, O, Opt], input func(T) *I, store func(*T, *O) bool) detail[T] {
	o := api(m)
	return detail[T]{o.action, func(l *look, item *T) error {
		in := input(*item)
		if in == nil {
			return nil
		}
		return unlessGone(o.pages(l.ctx, l.site, in, func(out *O) bool { return store(item, out) }))
	}}
}

// details lists some details; it saves naming their type.
func details[T any](all ...detail[T]) []detail[T] { return all }
