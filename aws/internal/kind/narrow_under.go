package kind

import (
	"maps"
	"slices"

	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

// ParentsOf is given the ids of some resources, and returns the ids of all the parents whose children can link to those.
type ParentsOf func(l *Look, ids []string) ([]string, error)

// Themselves is the ParentsOf for the parents' own kind, if a child links to no parent but its own.
func Themselves(_ *Look, ids []string) ([]string, error) { return ids, nil }

// family is what HoldersUnder declares.
type family struct {
	parents  *Origin
	id       func(parent item) string
	parentIn func(child string) string
	linkedTo map[ref.Kind]ParentsOf
}

// HoldersUnder makes Holders for a kind whose List makes a call for each parent. In a crowd of parents, a narrow look makes it only
// for those that matter. parentIn reads the parent's id from a child's. If it is nil or returns "", the kind is listed, as it is
// for the holders of a kind that linkedTo lacks.
func HoldersUnder[T, P any](
	parents Source[P], id func(P) string, parentIn func(child string) string, linkedTo map[ref.Kind]ParentsOf,
) Holders[T] {
	return Holders[T]{holders{of: slices.Sorted(maps.Keys(linkedTo)), family: &family{parents.Origin, onItem(id), parentIn, linkedTo}}}
}

// collectUnder lists the children of only the parents that can have what is wanted.
func (k *Handler) collectUnder(l *Look, w wanted, depth Depth) (Listing, bool) {
	f := k.holders.family
	all, err := f.parents.get(l)
	if err != nil || !l.Focus.crowded(len(all)) {
		return Listing{}, false
	}
	ids, ok := f.parentsFor(l, w)
	if !ok {
		return Listing{}, false
	}
	chosen := val.Where(all, func(parent item) bool { return ids[f.id(parent)] })
	items, err := listUnder(l.anew(l.Focus), k.list, f.parents, chosen)
	if err != nil {
		return Listing{}, false
	}
	return k.read(l, items, depth, l.Focus.Wants), true
}

// parentsFor reports false if the parent of something cannot be told.
func (f *family) parentsFor(l *Look, w wanted) (map[string]bool, bool) {
	ids := map[string]bool{}
	for _, child := range w.named {
		if f.parentIn == nil || f.parentIn(child) == "" {
			return nil, false
		}
		ids[f.parentIn(child)] = true
	}
	for of, held := range w.held {
		parents, err := f.linkedTo[of](l, held)
		if err != nil {
			return nil, false
		}
		for _, id := range parents {
			ids[id] = true
		}
	}
	return ids, true
}
