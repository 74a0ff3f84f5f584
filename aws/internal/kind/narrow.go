package kind

import (
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

// FetchWhere fetches an EC2 listing with a filter, such as "vpc-id", set to values.
func FetchWhere[T any](l *Look, s Source[T], name string, values []string) ([]T, error) {
	items, err := fetchWhere(l, s.Origin, []*Origin{s.Origin}, name, values)
	return unboxed[T](items), err
}

// IfAbout is for a detail that only shows links to the kind target. A narrow look at other kinds skips it.
func IfAbout[T any](target ref.Kind, d Detail[T]) Detail[T] {
	return Detail[T]{ifAbout(target, d.all)}
}

func ifAbout(target ref.Kind, all []detail) []detail {
	return val.Map(all, func(d detail) detail {
		return d.wrapping(func(l *Look, it item) error {
			if !l.Focus.MayBeAbout(target) {
				return nil
			}
			return d.fetch(l, it)
		})
	})
}

// Holders uses AWS's filters to find the resources of this kind that are linked to given resources of another kind.
type Holders[T any] struct{ holders holders }

type holders struct {
	of    ref.Kind
	fetch func(l *Look, list *Origin, ids []string) ([]item, error)
}

// HoldersByFilter makes Holders of an EC2 filter. The filter must match every resource that has a link to the given ids.
func HoldersByFilter[T any](of ref.Kind, name string, listing *Origin) Holders[T] {
	return Holders[T]{holdersByFilter(of, name, listing)}
}

func holdersByFilter(of ref.Kind, name string, listing *Origin) holders {
	return holders{of, func(l *Look, list *Origin, ids []string) ([]item, error) {
		return fetchWhere(l, list, []*Origin{listing}, name, ids)
	}}
}

// HoldersBy makes Holders of a function, which may make only the calls of the kind's List.
func HoldersBy[T any](of ref.Kind, fetch func(l *Look, ids []string) ([]T, error)) Holders[T] {
	return Holders[T]{holders{of, func(l *Look, _ *Origin, ids []string) ([]item, error) {
		found, err := fetch(l, ids)
		return boxed(found), err
	}}}
}

// FindsHoldersOf reports whether the kind declares Holders for the kind other, so that CollectOnly accepts HoldersOf its ids.
func (k *Handler) FindsHoldersOf(other string) bool {
	return k.holders.fetch != nil && k.holders.of.String() == other
}

const holdersMark = "\x00holders of "

// HoldersOf makes a ref for CollectOnly that means every resource linked to id.
func HoldersOf(id string) string { return holdersMark + id }

// CollectOnly fetches the resources that refs name. It reports false if the kind must be listed instead.
func (k *Handler) CollectOnly(l *Look, refs []string, depth Depth) (Listing, bool) {
	if len(refs) > eagerUpTo {
		return Listing{}, false
	}
	var stubs []item
	var held []string
	for _, name := range refs {
		id, forHolders := strings.CutPrefix(name, holdersMark)
		if forHolders {
			held = append(held, id)
			continue
		}
		if k.stub == nil || k.find.fetch == nil {
			return Listing{}, false
		}
		stub, ok := k.stub(name)
		if !ok {
			return Listing{}, false
		}
		stubs = append(stubs, stub)
	}
	// A finder puts partial listings into its look's cache, so it must not share a look.
	l = l.anew(l.Focus)
	var items []item
	var err error
	if len(held) > 0 {
		items, err = k.holders.fetch(l, k.list, held)
		if err != nil { // an emulator may not support the filter
			return Listing{}, false
		}
	}
	if len(stubs) > 0 {
		var named []item
		named, err = k.find.fetch(l, k.list, stubs)
		items = append(items, named...)
	}
	found := k.read(l, k.distinct(l, items), depth, l.Focus.Wants)
	found.Err = api.Worst(err, found.Err)
	return found, true
}

func (k *Handler) distinct(l *Look, items []item) []item {
	seen := map[string]bool{}
	return val.Where(items, func(it item) bool {
		d := k.describe(l.Site, it, false)
		if d == nil || seen[d.ID] {
			return false
		}
		seen[d.ID] = true
		return true
	})
}
