package kind

import (
	"context"
	"maps"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Job is one step's write in progress.
type Job struct {
	Ctx context.Context
	*api.Site
	Resource *graph.Resource // as it was reviewed or journalled, with its tags
	Snapshot string          // the name of the final snapshot to take or to restore from, or "" for none
	Say      func(string)    // reports progress
	Closed   bool            // a restore must create the resource out of service; see Restore.Open
	Stopping <-chan struct{} // closed when the run is told to stop
	// Respell replaces old ids in a JSON document with the ids of their restored copies; see Restore.FromCopy.
	Respell func(document string) string

	current item // the resource as it is now, in a wake or a mend
	created bool // a restore has created the resource, and is now applying its settings
	idle    bool // the last write had no input, and so made no call
}

// OwnTags returns the tags to pass to a create call: all but the "aws:" tags and a park's.
func (j *Job) OwnTags() map[string]string {
	own := maps.Clone(j.Resource.Tags)
	maps.DeleteFunc(own, func(key, _ string) bool {
		return strings.HasPrefix(key, "aws:") || slices.Contains(graph.ParkTags, key)
	})
	return own
}

// Stopped returns graph.ErrStopped once the run has been told to stop. A write of many calls should check it between calls.
func (j *Job) Stopped() error {
	select {
	case <-j.Stopping:
		return graph.ErrStopped
	default:
		return nil
	}
}

// Write is the calls that carry out an action on a resource. They are made in order, and each sees what the last stored in T.
type Write[T any] struct{ all []write }

type write struct {
	calls  []api.Operation
	run    func(*Job, item) error
	script func(it item, snapshot string) []Command // nil if scripts skip this write
	batch  int                                      // how many resources its call can take, if several
}

// Writes joins some writes.
func Writes[T any](all ...Write[T]) Write[T] {
	var joined Write[T]
	for _, w := range all {
		joined.all = append(joined.all, w.all...)
	}
	return joined
}

// NewWrite makes a write of a function, given its lines in a script (or nil) and the calls that it makes.
func NewWrite[T any](run func(*Job, *T) error, script func(item T, snapshot string) []Command, calls ...api.Op) Write[T] {
	w := write{calls: operations(calls), run: func(j *Job, it item) error { return run(j, it.(*T)) }}
	if script != nil {
		w.script = func(it item, snapshot string) []Command { return script(*it.(*T), snapshot) }
	}
	return Write[T]{[]write{w}}
}

// Do is one call. A nil input skips it.
func Do[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input func(T) *I) Write[T] {
	return Write[T]{once(api.For(m), request(input))}
}

func once(o api.Op, input func(item) any) []write {
	return repeated(o, func(it item, _ string) []any {
		return slices.DeleteFunc([]any{input(it)}, func(in any) bool { return in == nil })
	}, nil)
}

// DoEach is the same call for each of several inputs.
func DoEach[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], inputs func(T) []I) Write[T] {
	return Write[T]{repeated(api.For(m), func(it item, _ string) []any { return boxed(inputs(*it.(*T))) }, nil)}
}

// Compared is DoEach for a wake or a mend. inputs gets the resource as it was, and as it is now.
func Compared[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], inputs func(was, now T) []I) Write[T] {
	return Write[T]{compared(api.For(m), func(was, now item) []any { return boxed(inputs(*was.(*T), *now.(*T))) })}
}

func compared(o api.Op, inputs func(was, now item) []any) []write {
	return []write{{calls: []api.Operation{o.Operation}, run: func(j *Job, was item) error {
		return repeated(o, func(item, string) []any { return inputs(was, j.current) }, nil)[0].run(j, was)
	}}}
}

// Current returns the resource as it is now, in a wake or a mend.
func Current[T any](j *Job) T { return *j.current.(*T) }

// DoAll is DoEach whose inputs also gets the final snapshot's name, or "".
// check may be nil. It finds the failure that some calls report inside a successful reply.
func DoAll[T, C, I, O, Opt any](
	m api.Method[C, I, O, Opt], inputs func(item T, snapshot string) []I, check func(*O) (code, message string),
) Write[T] {
	var failure func(out any) (string, string)
	if check != nil {
		failure = func(out any) (string, string) { return check(out.(*O)) }
	}
	return Write[T]{repeated(api.For(m), func(it item, snapshot string) []any { return boxed(inputs(*it.(*T), snapshot)) }, failure)}
}

func repeated(o api.Op, inputs func(it item, snapshot string) []any, check func(out any) (code, message string)) []write {
	call := func(j *Job, in any) error {
		out, err := o.Call(j.Ctx, j.Site, in)
		if err != nil || check == nil {
			return err
		}
		code, message := check(out)
		if code == "" {
			return nil
		}
		return api.Answered(o.Operation, code, message)
	}
	return []write{{
		calls: []api.Operation{o.Operation},
		run: func(j *Job, it item) (err error) {
			all := inputs(it, j.Snapshot)
			j.idle = len(all) == 0
			for _, in := range all {
				err = call(j, in)
				if j.ends(err) {
					break
				}
			}
			return err
		},
		script: func(it item, snapshot string) []Command {
			return val.Map(inputs(it, snapshot), func(in any) Command { return CommandFor(o.Operation, in) })
		},
	}}
}

// Make is one call whose reply matters: store saves it into T, such as a new id. A nil input skips the call. Scripts omit it.
func Make[T, C, I, O, Opt any](m api.Method[C, I, O, Opt], input func(*Job, T) *I, store func(*T, *O)) Write[T] {
	return Write[T]{storing(api.For(m), requestIn(input), func(it item, out any) {
		if store != nil {
			store(it.(*T), out.(*O))
		}
	})}
}

// requestIn is request for an input that depends on the job too.
func requestIn[T, I any](input func(*Job, T) *I) func(*Job, item) any {
	return func(j *Job, it item) any {
		in := input(j, *it.(*T))
		if in == nil {
			return nil
		}
		return in
	}
}

func storing(o api.Op, input func(*Job, item) any, store func(it item, out any)) []write {
	return []write{{calls: []api.Operation{o.Operation}, run: func(j *Job, it item) error {
		in := input(j, it)
		j.idle = in == nil
		if in == nil {
			return nil
		}
		out, err := o.Call(j.Ctx, j.Site, in)
		if err == nil {
			store(it, out)
		}
		return err
	}}}
}

// Calls lists the API calls that an action may make.
func (k *Handler) Calls(action graph.Action) []api.Operation {
	writes := k.writes[action]
	switch action {
	case graph.Wake:
		writes = slices.Concat(writes, k.release)
	case graph.Mend:
		writes = slices.Concat(writes, k.protect)
	}
	calls := val.Flat(writes, func(w write) []api.Operation { return w.calls })
	retags := action == graph.Tag || action == graph.Park || action == graph.Wake
	if retags || (action == graph.Restore || action == graph.Mend) && len(calls) > 0 {
		calls = append(calls, k.retag.calls...)
	}
	return calls
}

// Declares reports whether an operation is a way to carry out an action.
func (k *Handler) Declares(action graph.Action, called api.Operation) bool {
	untags := action == graph.Delete && k.info.Snapshot != "" && slices.Contains(k.retag.calls, called)
	return untags || slices.Contains(k.Calls(action), called)
}

// Stepwise reports whether the kind's delete is several writes, and so can be left half done.
func (k *Handler) Stepwise() bool {
	return len(val.Where(k.Calls(graph.Delete), func(o api.Operation) bool { return !o.Reads() })) > 1
}

// Script returns the AWS CLI commands for a write.
func (k *Handler) Script(w graph.Write) ([]Command, error) {
	it, err := k.decode(w.Resource)
	var commands []Command
	for _, step := range k.writes[w.Action] {
		if step.script != nil {
			commands = append(commands, step.script(it, w.Snapshot)...)
		}
	}
	return commands, err
}
