package kind

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Restore says how a deleted resource is made again from its T, as the journal has it. By then the ids in T of whatever else was
// restored have been replaced by the new ones. Kind.Reversal says how far that goes, and is graph.Undoable unless it is set.
type Restore[T any] struct {
	// Needs are the details that only a restore needs. A review reads them, and if that fails the delete is for good.
	Needs Detail[T]
	// Calls make it again. The one that creates it is a Make, which stores its new id in T. Its tags are put back by Spec.Retag.
	Calls Write[T]
	// Without names the secret fields that a copy may lack. Any other secret in T makes the delete for good, since
	// a copy without it would behave differently: a rule without its header condition lets everyone through.
	Without []string
}

// judgeRestore says on a resource how far it can be restored, given the fields that its description had to drop.
func (k *Handler) judgeRestore(r *graph.Resource, dropped []string, readErr error) {
	if len(k.writes[graph.Restore]) == 0 {
		return
	}
	dropped = val.Union(dropped)
	needed := val.Where(dropped, func(field string) bool { return !slices.Contains(k.without, field) })
	switch {
	case readErr != nil:
		r.ForGood = cmp.Or(r.ForGood, "what a restore needs could not be read: "+api.WithAction(readErr))
	case len(needed) > 0:
		r.ForGood = cmp.Or(r.ForGood, "its "+text.List(needed)+" may hold a secret, and is not journalled")
	case len(dropped) > 0:
		r.Lacks = cmp.Or(r.Lacks, "its "+text.List(dropped)+", which may hold a secret")
	}
}

// Switch says how a resource is turned off, and on again. On gets the T of before, with the sizes that it had.
type Switch[T any] struct{ Off, On Write[T] }

// Retagger writes a kind's tags.
type Retagger struct {
	calls  []api.Operation
	put    func(*Job, *graph.Resource, map[string]string) error
	remove func(*Job, *graph.Resource, []string) error
}

// RetagWith declares a service's calls for adding and removing tags.
func RetagWith[C, PutIn, PutOut, DropIn, DropOut, Opt any](
	put api.Method[C, PutIn, PutOut, Opt], putInput func(*graph.Resource, map[string]string) *PutIn,
	drop api.Method[C, DropIn, DropOut, Opt], dropInput func(*graph.Resource, []string) *DropIn,
) Retagger {
	putter, dropper := api.For(put), api.For(drop)
	return Retagger{
		calls: []api.Operation{putter.Operation, dropper.Operation},
		put: func(j *Job, r *graph.Resource, tags map[string]string) error {
			_, err := putter.Call(j.Ctx, j.Site, putInput(r, tags))
			return err
		},
		remove: func(j *Job, r *graph.Resource, keys []string) error {
			_, err := dropper.Call(j.Ctx, j.Site, dropInput(r, keys))
			return err
		},
	}
}

// RetagBy is for a service that can only replace all of a resource's tags. change gets the tags to add and the keys to remove.
func RetagBy(change func(j *Job, r *graph.Resource, add map[string]string, remove []string) error, calls ...api.Op) Retagger {
	return Retagger{
		calls:  operations(calls),
		put:    func(j *Job, r *graph.Resource, tags map[string]string) error { return change(j, r, tags, nil) },
		remove: func(j *Job, r *graph.Resource, keys []string) error { return change(j, r, nil, keys) },
	}
}

// TagList turns tags into a service's own type, in order.
func TagList[Tag any](tags map[string]string, tag func(key, value *string) Tag) []Tag {
	return val.Map(slices.Sorted(maps.Keys(tags)), func(key string) Tag { return tag(&key, new(tags[key])) })
}

// Retags adds some tags to a resource and removes others. AWS's own cannot be written, and are left out.
func (k *Handler) Retags(j *Job, r *graph.Resource, add map[string]string, remove []string) error {
	add = maps.Clone(add)
	maps.DeleteFunc(add, func(key, _ string) bool { return strings.HasPrefix(key, "aws:") })
	if k.retag.put == nil {
		return nil
	}
	if len(add) > 0 {
		err := k.retag.put(j, r, add)
		if err != nil {
			return err
		}
	}
	if len(remove) > 0 {
		return k.retag.remove(j, r, remove)
	}
	return nil
}
