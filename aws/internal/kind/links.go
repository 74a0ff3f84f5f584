package kind

import (
	"time"

	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Shape is a declared link without its target id: the part that is the same for every resource of the kind.
type Shape struct {
	graph.Link
	Kinds []ref.Kind // the kinds that the other end can be
	Reach Reach
}

// Reach says which kinds a link can lead to.
type Reach int

const (
	ToKinds   Reach = iota // the kinds in Shape.Kinds
	ToMakers               // the kinds that create network interfaces
	ToAnyKind              // any kind, as for a stack's members
)

// Links is a list of declared links.
type Links[T any] struct{ all []link }

// link is one declared link, and how to find its other ends in a description.
type link struct {
	shape Shape
	// find returns a copy of the shape's link for each other end.
	find func(d *Draft, it item, shape Shape) []graph.Link
}

// All joins a kind's links.
func All[T any](links ...Links[T]) Links[T] {
	var joined Links[T]
	for _, some := range links {
		joined.all = append(joined.all, some.all...)
	}
	return joined
}

// NoLinks declares that a kind has no links.
func NoLinks[T any]() Links[T] { return Links[T]{[]link{}} }

func (k *Handler) linksOf(d *Draft, it item) []graph.Link {
	var all []graph.Link
	for _, l := range k.links {
		all = append(all, l.find(d, it, l.shape)...)
	}
	for i, link := range all {
		if link.Sweep == "" && isOwnLog(link, d.Name) {
			all[i].Sweep = graph.SweepB
		}
	}
	return all
}

// To returns a copy of the link for each id that is not empty.
func (s Shape) To(to ref.Kind, ids ...string) []graph.Link {
	var links []graph.Link
	for _, id := range ids {
		if id != "" {
			link := s.Link
			link.To = graph.Ref{Kind: to.String(), ID: id}
			links = append(links, link)
		}
	}
	return links
}

// Custom declares a link that the other helpers cannot: it needs the Draft, or its kind or sentence varies. find calls Shape.To.
func Custom[T any](shape Shape, find func(d *Draft, item T, shape Shape) []graph.Link) Links[T] {
	return Links[T]{[]link{{shape, func(d *Draft, it item, s Shape) []graph.Link { return find(d, *it.(*T), s) }}}}
}

func declare(relation graph.Relation, reverse bool, to ref.Kind, field, why string, ids func(item) []string, options []Option) []link {
	shape := Shape{Link: graph.Link{Relation: relation, Reverse: reverse, Field: field, Why: why}, Kinds: []ref.Kind{to}}
	for _, option := range options {
		option(&shape.Link)
	}
	return []link{{shape, func(_ *Draft, it item, s Shape) []graph.Link { return s.To(to, ids(it)...) }}}
}

// In Blocks, Uses and the helpers below, field is the API field that shows the link, and ids returns the other ends' ids, ARNs or aliases.
// In the sentence why, {a} is the blocker, user, part or manager, and {b} the other end.

const (
	forward, reverse = false, true

	goesWith = "{a} goes with {b}"
	manages  = "{a} manages {b}"
)

// Blocks means that AWS refuses to delete the other end while this resource exists.
func Blocks[T any](to ref.Kind, field, why string, ids func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.Blocks, forward, to, field, why, onItem(ids), options)}
}

// BlockedBy is the reverse of Blocks.
func BlockedBy[T any](to ref.Kind, field, why string, ids func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.Blocks, reverse, to, field, why, onItem(ids), options)}
}

// Uses means that AWS allows deleting the other end, and this resource then breaks.
func Uses[T any](to ref.Kind, field, why string, ids func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.Uses, forward, to, field, why, onItem(ids), options)}
}

// UsedBy is the reverse of Uses.
func UsedBy[T any](to ref.Kind, field, why string, ids func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.Uses, reverse, to, field, why, onItem(ids), options)}
}

// PartOf means that this resource is deleted with the other end, its parent.
func PartOf[T any](to ref.Kind, field string, ids func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.PartOf, forward, to, field, goesWith, onItem(ids), options)}
}

// HasPart is the reverse of PartOf.
func HasPart[T any](to ref.Kind, field string, ids func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.PartOf, reverse, to, field, goesWith, onItem(ids), options)}
}

// Manages means that this resource would re-create the other end, and that deleting this resource deletes the other end too.
func Manages[T any](to ref.Kind, field string, ids func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.Manages, forward, to, field, manages, onItem(ids), options)}
}

// ManagedBy is the reverse of Manages.
func ManagedBy[T any](to ref.Kind, field string, ids func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.Manages, reverse, to, field, manages, onItem(ids), options)}
}

// GoesWith is PartOf for a fixed part, which cannot be deleted alone. linger is how long it typically outlasts its parent.
func GoesWith[T any](to ref.Kind, field string, linger time.Duration, ids func(T) []string) Links[T] {
	return Links[T]{fixedPart(to, field, linger, onItem(ids))}
}

func fixedPart(to ref.Kind, field string, linger time.Duration, ids func(item) []string) []link {
	part := declare(graph.PartOf, forward, to, field, goesWith, ids, nil)
	return refined(part, func(d *Draft, _ item, _ *graph.Link) { d.Fixed, d.Linger = true, linger })
}

// wrapped wraps each link's find function in around.
func wrapped(links []link, around func(d *Draft, it item, find func(item) []graph.Link) []graph.Link) []link {
	return val.Map(links, func(l link) link {
		return link{l.shape, func(d *Draft, it item, s Shape) []graph.Link {
			return around(d, it, func(it item) []graph.Link { return l.find(d, it, s) })
		}}
	})
}

// When declares links only for the resources for which applies is true.
func When[T any](applies func(T) bool, links ...Links[T]) Links[T] {
	return Links[T]{only(All(links...).all, onItem(applies))}
}

func only(links []link, applies func(item) bool) []link {
	return wrapped(links, func(_ *Draft, it item, find func(item) []graph.Link) []graph.Link {
		if !applies(it) {
			return nil
		}
		return find(it)
	})
}

// Refine changes each link that is found, in ways that differ by resource. It must keep the link's relation and kind.
func Refine[T any](links Links[T], change func(d *Draft, item T, link *graph.Link)) Links[T] {
	return Links[T]{refined(links.all, func(d *Draft, it item, link *graph.Link) { change(d, *it.(*T), link) })}
}

// Saying replaces the sentence by one that names more than the two ends.
func Saying[T any](links Links[T], why func(T) string) Links[T] {
	return Links[T]{refined(links.all, func(_ *Draft, it item, link *graph.Link) { link.Why = why(*it.(*T)) })}
}

func refined(links []link, change func(*Draft, item, *graph.Link)) []link {
	return wrapped(links, func(d *Draft, it item, find func(item) []graph.Link) []graph.Link {
		found := find(it)
		for i := range found {
			change(d, it, &found[i])
		}
		return found
	})
}

// Within applies the links of a nested type to each Inner that a T contains.
func Within[T, Inner any](inner func(T) []Inner, links ...Links[Inner]) Links[T] {
	return Links[T]{inside(All(links...).all, func(it item) []item { return boxed(inner(*it.(*T))) })}
}

func inside(links []link, inner func(item) []item) []link {
	return wrapped(links, func(_ *Draft, it item, find func(item) []graph.Link) []graph.Link { return val.Flat(inner(it), find) })
}
