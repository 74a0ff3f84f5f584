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

// Restore says how to re-create a deleted resource from the T in its journal. In that T, the ids of other restored resources are
// already replaced by their new ids. Set Kind.Reversal if the copy is incomplete; the default is graph.Undoable.
type Restore[T any] struct {
	// Needs are the details that only a restore needs. A review reads them, and if that fails the delete cannot be undone.
	Needs Detail[T]
	// WithSnapshot are Needs that are read only if the operator asks for a final snapshot.
	WithSnapshot Detail[T]
	// Calls re-create the resource. The create call is a Make, which stores the new id in T. Spec.Retag puts the tags back.
	Calls Write[T]
	// Open is for a kind that could serve before its guards are restored, as a listener could before its sign-in rule.
	// If Job.Closed is set, Calls must create the resource out of service, and Describe must then set Closed. Open puts it into service.
	Open Write[T]
	// Without names the secret fields that a copy may lack. Any other secret in T means that the delete cannot be undone, since
	// the copy would behave differently: a rule without its header condition lets everyone through.
	Without []string
	// FromCopy means that Calls read the secret fields from a copy that AWS keeps, so that the journal need not have them.
	FromCopy bool
	// Rejudged is for a kind whose restore has changed since an earlier release. Describe then recomputes Lacks and ForGood for old journals.
	Rejudged bool
}

// Minor marks one of Restore.Needs as optional. If the read fails, an undo is still possible, and the copy is said to lack what.
func Minor[T any](what string, d Detail[T]) Detail[T] { return Detail[T]{minor(what, d.all)} }

// unreadSetting is the failure of a Minor detail. It says what a copy would lack.
type unreadSetting string

func (u unreadSetting) Error() string { return string(u) }

// worstOf is api.Worst for details that were read at once. If only Minor ones failed, it says what a copy would lack for them all.
func worstOf(errs []error) error {
	var unread []string
	var worst error
	for _, err := range errs {
		if setting, minor := errors.AsType[unreadSetting](err); minor {
			unread = append(unread, string(setting))
		} else {
			worst = api.Worst(worst, err)
		}
	}
	if worst == nil && len(unread) > 0 {
		return unreadSetting(strings.Join(unread, "; "))
	}
	return worst
}

func minor(what string, all []detail) []detail {
	return val.Map(all, func(d detail) detail {
		return d.wrapping(func(l *Look, it item) error {
			err := d.fetch(l, it)
			if err == nil || errors.Is(err, api.ErrNotOffered) {
				return nil
			}
			return unreadSetting(what + ", which could not be read: " + api.WithAction(err))
		})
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

// judgeRestore records how well a resource can be restored, given the fields that its journal will omit.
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

// Mend says how to repair a resource whose delete stopped half-way. A kind whose delete takes several writes must declare Calls,
// Loses or Harmless. A kind that has Spec.Unprotect must declare Protect.
type Mend[T any] struct {
	// Calls get the T from before the delete. They add only what is missing now, and overwrite nothing: see Compared.
	Calls Write[T]
	// Protect turns deletion protection back on. It runs only if protection was on before the delete, and is off now.
	Protect  Write[T]
	Loses    string // what half a delete may have destroyed, if the resource held data: "some of its objects"
	Harmless string // why half a delete leaves the resource unchanged
}

// Switch says how to park a resource (Off) and wake it (On). On gets the T from before the park, with the old sizes, and is skipped
// if someone has already switched the resource on. Release always follows, and resumes whatever Off suspended.
type Switch[T any] struct{ Off, On, Release Write[T] }

// Retagger writes a kind's tags.
type Retagger struct {
	calls   []api.Operation
	change  func(j *Job, r *graph.Resource, add map[string]string, remove []string) error
	anyText bool
}

// WithAnyText is for a service that takes any character in a tag's value. Most refuse commas and quotes.
func (t Retagger) WithAnyText() Retagger {
	t.anyText = true
	return t
}

// putThenDrop is the Retagger of a service that has one call to add tags, and another to remove them.
func putThenDrop(
	put api.Op, putInput func(*graph.Resource, map[string]string) any, drop api.Op, dropInput func(*graph.Resource, []string) any,
) Retagger {
	return RetagBy(func(j *Job, r *graph.Resource, add map[string]string, remove []string) (err error) {
		if len(add) > 0 {
			_, err = put.Call(j.Ctx, j.Site, putInput(r, add))
		}
		if err == nil && len(remove) > 0 {
			_, err = drop.Call(j.Ctx, j.Site, dropInput(r, remove))
		}
		return err
	}, put, drop)
}

// RetagWith declares a service's calls for adding and removing tags.
func RetagWith[C, PutIn, PutOut, DropIn, DropOut, Opt any](
	put api.Method[C, PutIn, PutOut, Opt], putInput func(*graph.Resource, map[string]string) *PutIn,
	drop api.Method[C, DropIn, DropOut, Opt], dropInput func(*graph.Resource, []string) *DropIn,
) Retagger {
	return putThenDrop(
		api.For(put), func(r *graph.Resource, tags map[string]string) any { return putInput(r, tags) },
		api.For(drop), func(r *graph.Resource, keys []string) any { return dropInput(r, keys) })
}

// RetagBy is for a service that can only replace all of a resource's tags. change gets the tags to add and the keys to remove.
func RetagBy(change func(j *Job, r *graph.Resource, add map[string]string, remove []string) error, calls ...api.Op) Retagger {
	return Retagger{calls: operations(calls), change: change}
}

// TagList turns tags into a service's own type, in order.
func TagList[Tag any](tags map[string]string, tag func(key, value *string) Tag) []Tag {
	return val.Map(slices.Sorted(maps.Keys(tags)), func(key string) Tag { return tag(&key, new(tags[key])) })
}

// Retags adds and removes a resource's tags. It does not add tags that start with "aws:", which only AWS can write.
func (k *Handler) Retags(j *Job, r *graph.Resource, add map[string]string, remove []string) error {
	add = maps.Clone(add)
	maps.DeleteFunc(add, func(key, _ string) bool { return strings.HasPrefix(key, "aws:") })
	if k.retag.change == nil || len(add)+len(remove) == 0 {
		return nil
	}
	return k.retag.change(j, r, add, remove)
}
