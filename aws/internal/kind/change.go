package kind

import (
	"errors"
	"fmt"
	"slices"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Change restores, parks or wakes a resource, and returns it as the calls have left it.
func (k *Handler) Change(j *Job, w graph.Write, c graph.Change) (*graph.Resource, error) {
	it, err := k.decode(w.Resource)
	switch {
	case err != nil:
		return nil, err
	case w.Action == graph.Restore:
		return k.restore(j, it, c)
	case w.Action == graph.Park:
		// The tag goes on first and comes off last, so that nothing is ever off without saying why.
		err = k.Retags(j, w.Resource, c.Tags, c.Untag)
		if err == nil && !c.OnlyTags {
			err = runAll(j, k.writes[graph.Park], it)
		}
	case w.Action == graph.Wake:
		if !c.OnlyTags {
			err = runAll(j, k.writes[graph.Wake], it)
		}
		if err == nil {
			err = k.Retags(j, w.Resource, c.Tags, c.Untag)
		}
	default:
		err = fmt.Errorf("%q is no restore, park or wake", w.Action)
	}
	return w.Resource, err
}

func runAll(j *Job, writes []write, it item) error {
	for _, w := range writes {
		err := w.run(j, it)
		if j.ends(err) {
			return err
		}
	}
	return nil
}

// restore makes those of the calls that are still to be made, and reports after each one that wrote, so that it can be resumed.
func (k *Handler) restore(j *Job, it item, c graph.Change) (*graph.Resource, error) {
	calls := k.writes[graph.Restore]
	if len(calls) == 0 {
		return nil, fmt.Errorf("unsnarl cannot restore a %s", k.info.Noun)
	}
	writes := func(w write) bool {
		return slices.ContainsFunc(w.calls, func(o api.Operation) bool { return !o.Reads() })
	}
	now := j.Resource
	for i := min(c.Done, len(calls)); i < len(calls); i++ {
		j.created = c.Done > 0 || now != j.Resource
		j.idle = false
		err := calls[i].run(j, it)
		if j.ends(err) {
			return now, err
		}
		// Until something has been made there is nothing to resume. A write that Make or Do skipped has made nothing.
		if !j.created && (!writes(calls[i]) || j.idle) {
			continue
		}
		now = k.restored(j, it)
		err = c.Made(now, i+1)
		if err != nil {
			return now, err
		}
	}
	return now, k.Retags(j, now, c.Tags, nil)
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

// Doubt says what a restore could lack, and whether that rules it out. A journal that was not written
// for one lacks the details, and does not say which secrets it left out.
func (k *Handler) Doubt(was *graph.Resource) (lacks string, forGood bool) {
	secrets := val.Where(k.declared.Secrets, func(field string) bool { return !slices.Contains(k.without, field) })
	switch {
	case was.Saved:
		return "", false
	case len(secrets) > 0:
		return "its journal was not written for an undo, and does not say whether it had " + text.List(secrets), true
	}
	return "any setting that its journal, which was not written for an undo, does not hold", false
}

// ends reports whether an error ends a write. In a delete, something that a call was to remove may have gone already.
// In a restore, a setting may be there already, from an attempt that was cut short.
func (j *Job) ends(err error) bool {
	w, _ := graph.Permitted(j.Ctx)
	switch w.Action {
	case graph.Restore:
		return err != nil && (!j.created || !errors.Is(err, graph.ErrExists))
	case graph.Park, graph.Wake:
		return err != nil
	}
	return api.UnlessGone(err) != nil
}
