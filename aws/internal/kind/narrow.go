package kind

import (
	"maps"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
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
		d.onlyTo = []string{target.String()}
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
	of    []ref.Kind
	fetch func(l *Look, list *Origin, ids []string) ([]item, error)
	// name replaces fetch, for an index that tells only which they are.
	name  func(l *Look, ids []string) ([]string, error)
	calls []api.Operation
	// family replaces fetch, for a kind that is listed by parent.
	family *family
}

// HoldersByFilter makes Holders of an EC2 filter. The filter must match every resource that has a link to the given ids.
func HoldersByFilter[T any](of ref.Kind, name string, listing *Origin) Holders[T] {
	return Holders[T]{holdersByFilter(of, name, listing)}
}

func holdersByFilter(of ref.Kind, name string, listing *Origin) holders {
	return holders{of: []ref.Kind{of}, fetch: func(l *Look, list *Origin, ids []string) ([]item, error) {
		return fetchWhere(l, list, []*Origin{listing}, name, ids)
	}}
}

// HoldersBy makes Holders of a function, which may make only the calls of the kind's List.
func HoldersBy[T any](of ref.Kind, fetch func(l *Look, ids []string) ([]T, error)) Holders[T] {
	return Holders[T]{holders{of: []ref.Kind{of}, fetch: func(l *Look, _ *Origin, ids []string) ([]item, error) {
		found, err := fetch(l, ids)
		return boxed(found), err
	}}}
}

// HoldersNamedBy makes Holders of a function that is given sorted ids, and returns the holders' ids. It is for a kind that has Spec.Names.
// If it fails, the kind is listed.
func HoldersNamedBy[T any](of ref.Kind, name func(l *Look, ids []string) ([]string, error), calls ...api.Op) Holders[T] {
	return Holders[T]{holders{of: []ref.Kind{of}, name: name, calls: operations(calls)}}
}

// FindsHoldersOf reports whether the kind declares Holders for the kind other, so that CollectOnly accepts HoldersOf its ids.
func (k *Handler) FindsHoldersOf(other string) bool {
	return slices.Contains(k.holders.of, ref.Kind(other))
}

const holdersMark = "\x00holders of "

// HoldersOf makes a ref for CollectOnly that means every resource linked to one.
func HoldersOf(key graph.Key) string { return holdersMark + key.Kind + " " + key.ID }

// wanted is some refs, sorted by what they mean.
type wanted struct {
	named []string              // resources of the kind itself
	held  map[ref.Kind][]string // the ids of the resources whose holders are wanted
}

func wantedBy(refs []string) wanted {
	w := wanted{held: map[ref.Kind][]string{}}
	for _, name := range refs {
		if held, forHolders := strings.CutPrefix(name, holdersMark); forHolders {
			of, id, _ := strings.Cut(held, " ")
			w.held[ref.Kind(of)] = append(w.held[ref.Kind(of)], id)
		} else {
			w.named = append(w.named, name)
		}
	}
	return w
}

// mostFiltered is the most refs that are fetched by filter. More are likely a good part of their kind, which is as quickly listed.
const mostFiltered = 2000

// CollectOnly fetches the resources that refs name. It reports false if the kind must be listed instead.
func (k *Handler) CollectOnly(l *Look, refs []string, depth Depth) (Listing, bool) {
	// A recount lists the whole kind where it can, to see what has been made again under a new id.
	if k.names == nil && (len(refs) > mostFiltered || depth == Bare && len(refs) > eagerUpTo) {
		return Listing{}, false
	}
	w := wantedBy(refs)
	if k.holders.family != nil && (len(w.held) > 0 || k.names == nil) {
		return k.collectUnder(l, w, depth)
	}
	named, held := w.named, slices.Concat(slices.Collect(maps.Values(w.held))...) // the other sorts of Holders are of one kind
	if len(held) == 0 && k.stub == nil && k.names == nil {
		return k.collectAmong(l, named, depth)
	}
	stubs, ok := k.stubsOf(l, named, held)
	if !ok {
		return Listing{}, false
	}
	// A finder puts partial listings into its look's cache, so it must not share a look.
	var items []item
	var err error
	if len(held) > 0 && k.holders.fetch != nil {
		items, err = k.holders.fetch(l.anew(l.Focus), k.list, held)
		if err != nil { // an emulator may not support the filter
			return Listing{}, false
		}
	}
	if len(stubs) > 0 {
		var found []item
		found, err = k.find.fetch(l.anew(l.Focus), k.list, stubs)
		items = append(items, found...)
	}
	if err != nil && k.names != nil { // only the others can show that a denial is one resource's own; see oneByOne
		return Listing{}, false
	}
	found := k.read(l, k.distinct(l, items), depth, l.Focus.Wants)
	found.Err = api.Worst(err, found.Err)
	return found, true
}

// stubsOf returns enough of each resource that refs name for the kind's Find, with the holders of held if an index names those.
func (k *Handler) stubsOf(l *Look, refs, held []string) ([]item, bool) {
	if k.names != nil {
		return k.stubsByName(l, refs, held)
	}
	var stubs []item
	for _, name := range refs {
		if k.stub == nil {
			return nil, false
		}
		stub, ok := k.stub(name)
		if !ok {
			return nil, false
		}
		stubs = append(stubs, stub)
	}
	return stubs, true
}

func (k *Handler) stubsByName(l *Look, refs, held []string) ([]item, bool) {
	all, err := k.names.get(l)
	if err != nil || !l.Focus.crowded(len(all)) {
		return nil, false
	}
	if len(held) > 0 && k.holders.name != nil {
		holders, err := k.holders.name(l, slices.Sorted(slices.Values(held)))
		if err != nil {
			return nil, false
		}
		refs = slices.Concat(refs, holders)
	}
	return k.among(l, all, refs)
}

// collectAmong lists the kind, and reads the details of only the resources that refs name.
func (k *Handler) collectAmong(l *Look, refs []string, depth Depth) (Listing, bool) {
	if depth == Bare || len(k.details)+len(k.whileFew) == 0 {
		return Listing{}, false
	}
	all, err := k.list.get(l)
	if err != nil || !l.Focus.crowded(len(all)) {
		return Listing{}, false
	}
	named, ok := k.among(l, all, refs)
	if !ok {
		return Listing{}, false
	}
	return k.read(l, named, depth, l.Focus.Wants), true
}

// among returns the items that refs name. It reports false if a ref names none, and so may be a name that only a full read shows.
func (k *Handler) among(l *Look, all []item, refs []string) ([]item, bool) {
	met := map[string]bool{}
	for _, name := range refs {
		met[name] = l.Focus.Subjects.Exact && l.Focus.IDs[name] || l.isElsewhere(name)
	}
	named := val.Where(all, func(it item) (found bool) {
		d := k.describe(l.Site, it, false)
		if d == nil {
			return false
		}
		for _, name := range append([]string{d.ID, d.ARN, d.Name}, d.Aliases...) {
			if _, asked := met[name]; asked {
				met[name], found = true, true
			}
		}
		return found || l.Focus.Subjects.Namesakes[d.Name]
	})
	return named, !slices.ContainsFunc(refs, func(name string) bool { return !met[name] })
}

// isElsewhere reports whether a ref is the ARN of a resource in another region. A look asks every region for what a link names.
func (l *Look) isElsewhere(name string) bool {
	arn, isARN := names.ParseARN(name)
	return isARN && arn.Region != "" && l.Region != graph.Global && arn.Region != l.Region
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
