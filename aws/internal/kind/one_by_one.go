package kind

import (
	"errors"
	"slices"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// OnlyListed is why an item of Spec.Names is not described.
const OnlyListed = "it was only listed"

// EachOrUnread is Each for a call that one resource can refuse, as a key does whose policy shuts the caller out.
// unread makes an item of what the parent tells; its Describe must pass why to Draft.NotDescribed.
func EachOrUnread[P, T, C, I, O, Opt any](
	parents Source[P], m api.Method[C, I, O, Opt], input func(P) *I, pick func(P, *O) []T, unread func(parent P, why string) T,
) Source[T] {
	call := newPerItem(m, input, pick)
	standIn := func(parent item, why string) item { return new(unread(*parent.(*P), why)) }
	return Source[T]{newOrigin(func(l *Look) ([]item, error) {
		all, parentErr := parents.Origin.get(l)
		found, err := oneByOne(l, all, call.forOne, standIn)
		return found, api.Worst(parentErr, err)
	}, parents.Origin, CallingForEach(call.op))}
}

// OneByOne is EachOrUnread for a function that makes the calls itself, with the look that it is given.
func OneByOne[P, T any](l *Look, parents []P, describe func(*Look, P) ([]T, error), unread func(parent P, why string) T) ([]T, error) {
	found, err := oneByOne(l, boxed(parents),
		func(l *Look, parent item) ([]item, error) {
			described, err := describe(l, *parent.(*P))
			return boxed(described), err
		},
		func(parent item, why string) item { return new(unread(*parent.(*P), why)) })
	return unboxed[T](found), err
}

// oneByOne takes a denial for one resource's own if AWS says so, or if the same call succeeded for another.
// Otherwise the role may lack the action, and the listing fails.
func oneByOne(l *Look, parents []item, describe func(*Look, item) ([]item, error), unread func(item, string) item) ([]item, error) {
	type answer struct {
		items []item
		err   error
	}
	answers, _ := api.GatherEach(l.Ctx, parents, func(parent item) ([]answer, error) { // errors travel in the answers
		items, err := l.once(describe, parent, len(parents))
		return []answer{{items, api.UnlessGone(err)}}, nil
	})
	allowed := slices.ContainsFunc(answers, func(a answer) bool { return a.err == nil })
	var all []item
	var worst error
	for i, a := range answers {
		all = append(all, a.items...)
		switch failure, answered := errors.AsType[*api.Error](a.err); {
		case api.ShutOut(a.err):
			all = append(all, unread(parents[i], api.WithAction(a.err)))
		case allowed && answered && errors.Is(a.err, graph.ErrDenied):
			all = append(all, unread(parents[i], failure.Action+" is allowed for others, and denied for this one ("+failure.Code+")"))
		default:
			worst = api.Worst(worst, a.err)
		}
	}
	return all, worst
}
