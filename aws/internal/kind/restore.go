package kind

import (
	"cmp"
	"errors"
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
	// WithSnapshot are Needs that are read only if a final snapshot is asked for, so that a plain delete is spared their calls.
	WithSnapshot Detail[T]
	// Calls make it again. The one that creates it is a Make, which stores its new id in T. Its tags are put back by Spec.Retag.
	Calls Write[T]
	// Open is for a kind that could serve before all that protects it is back, as a listener could before its sign-in rule.
	// While Job.Closed is set, Calls make it so that it serves nobody, and Describe must then set Closed. Open puts it into service.
	Open Write[T]
	// Without names the secret fields that a copy may lack. Any other secret in T makes the delete for good, since
	// a copy without it would behave differently: a rule without its header condition lets everyone through.
	Without []string
	// FromCopy means that Calls read the secret fields from a copy that AWS keeps, so that the journal need not have them.
	FromCopy bool
	// Rejudged is for a kind of which an earlier release restored more or less than this one. What such a journal says that a copy
	// would lack is replaced by what Describe says now, and Describe may also find that it is for good.
	Rejudged bool
}

// Minor is for those of Restore.Needs that a copy can do without. If one cannot be read, the copy lacks what, and is not for good.
func Minor[T any](what string, d Detail[T]) Detail[T] { return Detail[T]{minor(what, d.all)} }

// unreadSetting is the failure of a Minor detail. It says what a copy would lack.
type unreadSetting string

func (u unreadSetting) Error() string { return string(u) }

func minor(what string, all []detail) []detail {
	return val.Map(all, func(d detail) detail {
		return detail{d.calls, func(l *Look, it item) error {
			err := d.fetch(l, it)
			if err == nil || errors.Is(err, api.ErrNotOffered) {
				return nil
			}
			return unreadSetting(what + ", which could not be read: " + api.WithAction(err))
		}}
	})
}

// fetchNeeds reads what a restore needs. It returns the Minor settings that it could not read.
func (k *Handler) fetchNeeds(l *Look, it item) (unread []string, err error) {
	needs := k.forUndo
	if l.Details == graph.ForSnapshot {
		needs = slices.Concat(needs, k.forSnapshot)
	}
	for _, d := range needs {
		failure := d.fetch(l, it)
		if setting, minor := errors.AsType[unreadSetting](failure); minor {
			unread = append(unread, string(setting))
		} else {
			err = cmp.Or(err, failure)
		}
	}
	return unread, err
}

// judgeRestore says on a resource how far it can be restored, given what a journal will not have of its description.
func (k *Handler) judgeRestore(r *graph.Resource, left omitted, readErr error) {
	if len(k.writes[graph.Restore]) == 0 {
		return
	}
	secrets := val.Union(left.dropped, left.cut)
	isProse := func(field string) bool {
		return strings.HasSuffix(field, "Description") || strings.HasSuffix(field, "Comment")
	}
	needed := val.Where(secrets, func(field string) bool { return !slices.Contains(k.without, field) && !isProse(field) })
	switch {
	case readErr != nil:
		r.ForGood = cmp.Or(r.ForGood, "what a restore needs could not be read: "+api.WithAction(readErr))
	case k.fromCopy:
		r.NeedsCopy = len(secrets) > 0
	case r.Recycled != "" || k.info.Recovers:
	case slices.ContainsFunc(needed, func(field string) bool { return !slices.Contains(left.unions, field) }):
		r.ForGood = cmp.Or(r.ForGood, "its "+text.List(needed)+" may hold a secret, and is not journalled")
	case len(needed) > 0:
		r.ForGood = cmp.Or(r.ForGood, "a journal cannot hold its "+text.List(needed))
	default:
		d := Draft{Resource: r}
		d.WouldLack(len(left.dropped) > 0, "its "+text.List(val.Union(left.dropped))+", which may hold a secret")
		d.WouldLack(len(left.cut) > 0, "the password or query of the URL in its "+text.List(val.Union(left.cut)))
	}
}

// Mend says how to put back what the first calls of a delete took from a resource that then stayed. A kind whose delete is
// several writes must declare Calls, Loses or Harmless. One that has Spec.Unprotect must declare Protect.
type Mend[T any] struct {
	// Calls get the T of before the delete. They add only what is missing now, and overwrite nothing: see Compared.
	Calls Write[T]
	// Protect puts deletion protection back. It is made only if the resource had that, and has none now.
	Protect  Write[T]
	Loses    string // what half a delete may have destroyed, if the resource held data: "some of its objects"
	Harmless string // why half a delete leaves it as it was
}

// Switch says how a resource is turned off, and on again. On gets the T of before, with the sizes that it had.
// It is skipped if someone has switched the resource on since. Release follows in either case, and lifts what Off suspended.
type Switch[T any] struct{ Off, On, Release Write[T] }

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
