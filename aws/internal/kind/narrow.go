package kind

import (
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

// FetchWhere returns the rows of an EC2 listing for which a filter has one of some values.
func FetchWhere[T any](l *Look, s Source[T], name string, values []string) ([]T, error) {
	items, err := fetchWhere(l, s.Origin, []*Origin{s.Origin}, name, values)
	return unboxed[T](items), err
}

// IfAbout is for a detail that only shows links to one kind. A narrow look that cannot be about that kind is spared its calls.
func IfAbout[T any](target ref.Kind, d Detail[T]) Detail[T] {
	return Detail[T]{ifAbout(target, d.all)}
}

func ifAbout(target ref.Kind, all []detail) []detail {
	return val.Map(all, func(d detail) detail {
		return detail{d.calls, func(l *Look, it item) error {
			if !l.Focus.MayBeAbout(target) {
				return nil
			}
			return d.fetch(l, it)
		}}
	})
}

// Holders finds those of a kind that are linked to some resources of another, by AWS's own filters.
type Holders[T any] struct{ holders holders }

type holders struct {
	of    ref.Kind
	fetch func(l *Look, list *Origin, ids []string) ([]item, error)
}

// HoldersByFilter lists an EC2 kind with a filter on its listing. The filter must match all that the kind's links show.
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

// FindsHoldersOf reports whether CollectOnly takes HoldersOf the ids of another kind.
func (k *Handler) FindsHoldersOf(other string) bool {
	return k.holders.fetch != nil && k.holders.of.String() == other
}

const holdersMark = "\x00holders of "

// HoldersOf is a ref for CollectOnly that stands for all that is linked to a resource.
func HoldersOf(id string) string { return holdersMark + id }

// CollectOnly fetches the resources that refs name.
// It reports false if the kind must be listed instead.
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
	// A finder pins sources in its look, so it gets one of its own.
	l = l.anew(l.Focus)
	var items []item
	var err error
	if len(held) > 0 {
		items, err = k.holders.fetch(l, k.list, held)
		if err != nil { // an endpoint that is not AWS's may lack the filter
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
