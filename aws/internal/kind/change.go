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
	// A park's tags are added first and removed last, so that a resource is never off without a tag that says why.
	switch w.Action {
	case graph.Park:
		err = k.Retags(j, w.Resource, w.Tags, nil)
		if err != nil || w.OnlyTags {
			return err
		}
		return runAll(j, k.writes[graph.Park], it)
	case graph.Tag:
		if k.retag.change == nil {
			return fmt.Errorf("unsnarl cannot tag a %s", k.info.Noun)
		}
		return k.Retags(j, w.Resource, w.Tags, w.Untag)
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

// runAll makes writes in order. It returns the last write's error, even a harmless one such as not-found.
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

// runUntagged removes a park's tags before a delete, so that the final snapshot does not inherit them. If untagging is denied, the
// delete goes ahead: such a snapshot is recognised by its name, and is never due for deletion.
func (k *Handler) runUntagged(j *Job, w graph.Write, it item) error {
	taken := maps.Clone(w.Resource.Tags)
	maps.DeleteFunc(taken, func(key, _ string) bool { return !slices.Contains(w.Untag, key) })
	untagged := k.Retags(j, w.Resource, nil, slices.Sorted(maps.Keys(taken))) == nil
	err := runAll(j, k.writes[w.Action], it)
	if j.ends(err) && untagged {
		_ = k.Retags(j, w.Resource, taken, nil) // if this fails, the resource merely never becomes due
	}
	return err
}

// restore makes the remaining calls of a restore. It reports progress after each write, so that an undo can be resumed.
func (k *Handler) restore(j *Job, it item, w graph.Write) error {
	calls := k.writes[graph.Restore]
	writes := func(call write) bool {
		return slices.ContainsFunc(call.calls, func(o api.Operation) bool { return !o.Reads() })
	}
	now := j.Resource
	first := w.Done
	if first > 0 { // Done counts an unanswered create as one call, even if reads come before it, so skip past the create
		first = max(first, slices.IndexFunc(calls, writes)+1)
	}
	for i := first; i < len(calls); i++ {
		j.created = w.Done > 0 || now != j.Resource
		j.idle = false
		err := calls[i].run(j, it)
		if j.ends(err) {
			return err
		}
		// There is nothing to resume until the resource is created. A read, or a write with a nil input, creates nothing.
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

// restored describes a resource part-way through its restore.
func (k *Handler) restored(j *Job, it item) *graph.Resource {
	now := *j.Resource
	d := k.describe(j.Site, it, false)
	if d != nil {
		now = *d.Resource
	}
	now.Raw, _ = encode(it, k.declared.Secrets)
	return &now
}

// Redescribe adds to a resource from an earlier release's journal the guards and rank that this release would have recorded.
// A journal that was not written for an undo also lacks settings, and does not say which secrets it left out.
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

// ends reports whether an error should stop a write. A delete ignores not-found. A mend, or a restore after its create,
// ignores already-exists, since an interrupted undo may have put the setting back.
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
