package kind

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

// Contents lists what is in parents that have policies of their own, such as the recovery points in vaults.
// If one parent shuts the caller out, a scan shows that parent as unread, and the listing is no gap. The parent's kind must have Opens.
type Contents[P, T any] struct {
	Source[T]
	contents *contents
}

type contents struct {
	call  perItem
	name  func(parent item) string
	tried *Origin // the contents of all parents, with a *refusal for each parent that refused
}

type refusal struct {
	parent, why string
}

// ContentsOf is Each for such parents. name returns "" for a parent that has no row, whose refusal can only be a gap.
func ContentsOf[P, T, C, I, O, Opt any](
	parents Source[P], name func(P) string, m api.Method[C, I, O, Opt], input func(P) *I, pick func(P, *O) []T,
) Contents[P, T] {
	c := newContents(parents.Origin, onItem(name), newPerItem(m, input, pick))
	found := derived(c.tried, func(_ *Look, all []item) []item {
		return val.Where(all, func(it item) bool {
			_, refused := it.(*refusal)
			return !refused
		})
	})
	return Contents[P, T]{Source[T]{found}, c}
}

// scans reports whether the look lists every kind, and so has the parents too. A poll would take unread contents for deleted.
func (l *Look) scans() bool { return l.Focus == nil && !l.polls }

func newContents(parents *Origin, name func(item) string, call perItem) *contents {
	return &contents{call: call, name: name, tried: newOrigin(func(l *Look) ([]item, error) {
		all, parentErr := parents.get(l)
		asked := val.Where(all, func(parent item) bool { return call.input(parent) != nil })
		if !l.scans() {
			found, err := call.forAll(l, asked)
			return found, api.Worst(parentErr, err)
		}
		var mu sync.Mutex
		var unshown error
		found, err := oneByOne(l, asked, func(l *Look, parent item) ([]item, error) {
			found, err := call.forOne(l, parent)
			if name(parent) == "" {
				mu.Lock()
				defer mu.Unlock()
				unshown = api.Worst(unshown, err)
			}
			return found, err
		}, func(parent item, why string) item { return &refusal{name(parent), why} })
		return found, api.Worst(parentErr, err, unshown)
	}, parents, Calling(call.op))}
}

// Opens is the parent's detail that fails if its contents are shut away. Then all that the kinds of the contents touch is in doubt.
func Opens[W, P, T any](what string, c Contents[P, T], parent func(W) P, kinds ...ref.Kind) Detail[W] {
	return Detail[W]{c.contents.opens(what, func(it item) item { return new(parent(*it.(*W))) }, kinds)}
}

func (c *contents) opens(what string, parentOf func(item) item, kinds []ref.Kind) []detail {
	touched := func(name ref.Kind) []string {
		info := Named(name.String()).Info()
		return val.Where(info.Touches, func(other string) bool { return !info.Interfaces || !Named(other).info.Placement })
	}
	return []detail{{
		what: what, calls: []api.Operation{c.call.op.Operation},
		kinds: sync.OnceValue(func() []string { return val.Union(val.Flat(kinds, touched)) }),
		fetch: func(l *Look, it item) error { return c.refusalOf(l, parentOf(it)) },
	}}
}

func (c *contents) refusalOf(l *Look, parent item) error {
	if !l.scans() {
		firstPage := c.call
		firstPage.onePaged = true
		_, err := firstPage.forAll(cmp.Or(l.quiet, l), []item{parent})
		return err
	}
	all, _ := c.tried.get(l) // any other failure is a gap in the kind of the contents
	i := slices.IndexFunc(all, func(it item) bool {
		r, refused := it.(*refusal)
		return refused && r.parent == c.name(parent)
	})
	if i < 0 {
		return nil
	}
	return errors.New(all[i].(*refusal).why)
}
