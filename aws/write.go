package aws

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"unsnarl/graph"
)

// job is one step's write in progress.
type job struct {
	ctx context.Context
	*site
	snapshot string // the name for the final snapshot, or "" for none
	say      func(string)
}

// write is one of the calls that delete a resource, made in order.
type write[T any] struct {
	actions []string
	run     func(*job, T) error
	script  func(item T, snapshot string) []command
}

// writes lists some writes; it saves naming their type.
func writes[T any](all ...write[T]) []write[T] { return all }

// do is one call. A nil input skips it.
func do[T, C, I, O, Opt any](m method[C, I, O, Opt], input func(T) *I) write[T] {
	return doAll(m, func(item T, _ string) []I { return single(input(item)) }, nil)
}

// doEach is the same call for each of several inputs.
func doEach[T, C, I, O, Opt any](m method[C, I, O, Opt], inputs func(T) []I) write[T] {
	return doAll(m, func(item T, _ string) []I { return inputs(item) }, nil)
}

// doAll is the general form. inputs gets the final snapshot's name, or "".
// check is for the calls that report failure inside a successful reply.
func doAll[T, C, I, O, Opt any](m method[C, I, O, Opt], inputs func(item T, snapshot string) []I, check func(*O) (code, message string)) write[T] {
	o := api(m)
	return write[T]{
		actions: []string{o.action},
		run: func(j *job, item T) error {
			var last error
			for _, in := range inputs(item, j.snapshot) {
				out, err := o.call(j.ctx, j.site, &in)
				if err == nil && check != nil {
					if code, message := check(out); code != "" {
						err = answered(o.operation, code, message)
					}
				}
				if last = err; unlessGone(err) != nil {
					break
				}
			}
			return last
		},
		script: func(item T, snapshot string) []command {
			return mapped(inputs(item, snapshot), func(in I) command { return commandFor(o.operation, in) })
		},
	}
}

func (k *kind[T]) steps(action graph.Action) []write[T] {
	switch action {
	case graph.Delete:
		return k.Delete
	case graph.Lift:
		return k.Unprotect
	case graph.Rehearse:
		return k.Rehearse
	}
	return nil
}

func (k *kind[T]) writes(action graph.Action) []string {
	var actions []string
	for _, w := range k.steps(action) {
		actions = append(actions, w.actions...)
	}
	return actions
}

func (k *kind[T]) apply(j *job, w graph.Write) error {
	item, err := k.decode(w.Resource)
	if err != nil {
		return err
	}
	if len(k.steps(w.Action)) == 0 {
		return fmt.Errorf("unsnarl cannot %s a %s", w.Action, k.Noun)
	}
	// Something that an earlier call was to remove may have gone already.
	for _, step := range k.steps(w.Action) {
		if err = step.run(j, item); unlessGone(err) != nil {
			break
		}
	}
	return err
}

func (k *kind[T]) script(w graph.Write) ([]command, error) {
	item, err := k.decode(w.Resource)
	var commands []command
	for _, step := range k.steps(w.Action) {
		commands = append(commands, step.script(item, snapshotName(w))...)
	}
	return commands, err
}

var notInSnapshotName = regexp.MustCompile(`[^a-z0-9]+`)

// snapshotName fits the strictest of the services' rules: letters, digits and single hyphens.
func snapshotName(w graph.Write) string {
	if !w.Snapshot {
		return ""
	}
	name := notInSnapshotName.ReplaceAllString(strings.ToLower(w.Resource.ID), "-")
	return "unsnarl-" + strings.Trim(name[:min(len(name), 36)], "-") + time.Now().UTC().Format("-20060102-150405")
}

// Apply makes one step's write.
func (s *Session) Apply(ctx context.Context, w graph.Write, progress func(string)) error {
	k, at, err := s.locate(ctx, w.Resource.Key)
	if err != nil {
		return err
	}
	err = k.apply(&job{ctx: ctx, site: at, snapshot: snapshotName(w), say: progress}, w)
	var failure *apiError
	if errors.Is(err, graph.ErrDenied) && errors.As(err, &failure) {
		return fmt.Errorf("the IAM action %s is missing: %w", failure.action, err)
	}
	return err
}

func (s *Session) locate(ctx context.Context, key graph.Key) (handler, *site, error) {
	a, err := s.account(ctx, key.Account)
	if err != nil {
		return nil, nil, err
	}
	k := registry[key.Kind]
	if k == nil {
		return nil, nil, fmt.Errorf("this version has no kind %q", key.Kind)
	}
	return k, a.site(key.Region), nil
}

// Poll returns those of some resources, all of one kind and region, that still exist.
func (s *Session) Poll(ctx context.Context, resources []*graph.Resource, tags bool) ([]*graph.Resource, error) {
	how := bare
	if tags {
		how = tagged
	}
	found, err := s.refresh(ctx, resources, how)
	if errors.Is(found.detailErr, graph.ErrExpired) {
		return nil, found.detailErr
	}
	return found.resources, err
}

func (s *Session) refresh(ctx context.Context, resources []*graph.Resource, how depth) (listing, error) {
	if len(resources) == 0 {
		return listing{}, nil
	}
	k, at, err := s.locate(ctx, resources[0].Key)
	if err != nil {
		return listing{}, err
	}
	return k.refresh(newLook(ctx, at, nil), resources, how)
}

// Inspect reads the details that a scan left for a review. One that cannot be read is marked so.
func (s *Session) Inspect(ctx context.Context, late []*graph.Resource) []*graph.Resource {
	var batches [][]*graph.Resource
	at := map[graph.Key]int{}
	for _, r := range late {
		key := r.Key
		key.ID = ""
		if _, ok := at[key]; !ok {
			at[key], batches = len(batches), append(batches, nil)
		}
		batches[at[key]] = append(batches[at[key]], r)
	}
	fresh, _ := gather(batches, func(batch []*graph.Resource) ([]*graph.Resource, error) {
		found, err := s.refresh(ctx, batch, inspect)
		if err == nil {
			return found.resources, nil
		}
		return mapped(batch, func(r *graph.Resource) *graph.Resource {
			unread := *r
			unread.Unread = withAction(err)
			return &unread
		}), nil
	})
	return fresh
}
