package kind

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Apply carries out a write.
func (k *Handler) Apply(j *Job, w graph.Write) error {
	it, err := k.decode(w.Resource)
	if err == nil && w.Current != nil {
		j.current, err = k.decode(w.Current)
	}
	if err != nil {
		return err
	}
	// The tags of a park go on first and come off last, so that nothing is ever off without saying why.
	switch w.Action {
	case graph.Park:
		err = k.Retags(j, w.Resource, w.Tags, nil)
		if err != nil || w.OnlyTags {
			return err
		}
		return runAll(j, k.writes[graph.Park], it)
	case graph.Wake:
		return k.runThenRetag(j, w, slices.Concat(val.Of(val.When(!w.OnlyTags, k.writes[graph.Wake])), k.release), it)
	case graph.Mend:
		lifted := w.Resource.Protection != "" && w.Current.Protection != w.Resource.Protection
		return k.runThenRetag(j, w, slices.Concat(k.writes[graph.Mend], val.Of(val.When(lifted, k.protect))), it)
	}
	switch {
	case len(k.writes[w.Action]) == 0:
		return fmt.Errorf("unsnarl cannot %s a %s", w.Action, k.info.Noun)
	case w.Action == graph.Restore:
		return k.restore(j, it, w)
	case len(w.Untag) > 0:
		return k.runUntagged(j, w, it)
	}
	return runAll(j, k.writes[w.Action], it)
}

// runAll makes some writes in order. It returns the last one's answer, even if that does not end a write.
func runAll(j *Job, writes []write, it item) (err error) {
	for _, w := range writes {
		err = w.run(j, it)
		if j.ends(err) {
			break
		}
	}
	return err
}

func (k *Handler) runThenRetag(j *Job, w graph.Write, writes []write, it item) error {
	err := runAll(j, writes, it)
	if j.ends(err) {
		return err
	}
	return k.Retags(j, w.Current, w.Tags, w.Untag)
}

// runUntagged keeps a park's tags off a final snapshot, by taking them off the resource for its delete. A role that may not do
// that can still delete: such a snapshot is known by its name, and is never due.
func (k *Handler) runUntagged(j *Job, w graph.Write, it item) error {
	taken := maps.Clone(w.Resource.Tags)
	maps.DeleteFunc(taken, func(key, _ string) bool { return !slices.Contains(w.Untag, key) })
	untagged := k.Retags(j, w.Resource, nil, slices.Sorted(maps.Keys(taken))) == nil
	err := runAll(j, k.writes[w.Action], it)
	if j.ends(err) && untagged {
		_ = k.Retags(j, w.Resource, taken, nil) // without them it is only never due
	}
	return err
}

// restore makes those of the calls that are still to be made, and reports after each one that wrote, so that it can be resumed.
func (k *Handler) restore(j *Job, it item, w graph.Write) error {
	calls := k.writes[graph.Restore]
	writes := func(call write) bool {
		return slices.ContainsFunc(call.calls, func(o api.Operation) bool { return !o.Reads() })
	}
	now := j.Resource
	first := w.Done
	if first > 0 { // what an unanswered create made counts as one call, however many reads come before that create
		first = max(first, slices.IndexFunc(calls, writes)+1)
	}
	for i := first; i < len(calls); i++ {
		j.created = w.Done > 0 || now != j.Resource
		j.idle = false
		err := calls[i].run(j, it)
		if j.ends(err) {
			return err
		}
		// Until something has been made there is nothing to resume. A write that Make or Do skipped has made nothing.
		if !j.created && (!writes(calls[i]) || j.idle) {
			continue
		}
		now = k.restored(j, it)
		err = w.Made(now, i+1)
		if err != nil {
			return err
		}
	}
	// A create may have copied the tags of a park, from the description or from a snapshot.
	return k.Retags(j, now, w.Tags, w.Untag)
}

// restored describes a resource that is on its way back.
func (k *Handler) restored(j *Job, it item) *graph.Resource {
	now := *j.Resource
	d := k.describe(j.Site, it, false)
	if d != nil {
		now = *d.Resource
	}
	now.Raw, _ = encode(it, k.declared.Secrets)
	return &now
}

// Redescribe gives a resource from an earlier release's journal the guards that this one would have seen in it. If the journal was
// not written for an undo at all, it lacks the details, and does not say which secrets it left out.
func (k *Handler) Redescribe(s *api.Site, was *graph.Resource) *graph.Resource {
	recalled := Draft{Resource: new(*was)}
	it, err := k.decode(was)
	if d := k.describe(s, it, true); err == nil && d != nil {
		recalled.Rank = d.Rank
		if k.rejudged {
			recalled.Lacks, recalled.ForGood = d.Lacks, cmp.Or(was.ForGood, d.ForGood)
		}
		recalled.Links = slices.Concat(was.Links, val.Where(d.Links, func(link graph.Link) bool { return link.Protects != "" }))
	}
	secrets := val.Where(k.declared.Secrets, func(field string) bool { return !slices.Contains(k.without, field) })
	switch {
	case was.Saved || len(k.writes[graph.Restore]) == 0:
	case len(secrets) > 0 && !k.fromCopy:
		recalled.ForGood = "its journal was not written for an undo, and does not say whether it had " + text.List(secrets)
	default:
		recalled.WouldLack(true, "any setting that its journal, which was not written for an undo, does not hold")
	}
	return recalled.Resource
}

// ends reports whether an error ends a write. In a delete, something that a call was to remove may have gone already.
// In a restore or a mend, a setting may be there already, from an attempt that was cut short.
func (j *Job) ends(err error) bool {
	w, _ := graph.Permitted(j.Ctx)
	switch w.Action {
	case graph.Restore, graph.Mend:
		return err != nil && (w.Action == graph.Restore && !j.created || !errors.Is(err, graph.ErrExists))
	case graph.Park, graph.Wake, graph.Open:
		return err != nil
	}
	return api.UnlessGone(err) != nil
}
