package api

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"unsnarl/graph"
)

// Replies holds the answers to some reads, so that each is made only once. The zero value is ready for use.
type Replies struct{ known sync.Map }

type question struct {
	site  *Site
	op    Operation
	input string
}

type answer struct {
	out any
	err error
}

type repliesKey struct{}

// Remembering returns a context whose reads are answered from replies, if they have been made before.
func Remembering(ctx context.Context, replies *Replies) context.Context {
	return context.WithValue(ctx, repliesKey{}, replies)
}

// once makes a read, unless the context remembers its answer. Of errors it remembers only not-found, which says that a setting is absent.
func (o Op) once(ctx context.Context, s *Site, in any) (any, error) {
	replies, remembers := ctx.Value(repliesKey{}).(*Replies)
	if !remembers || !o.Reads() {
		return o.ask(ctx, s, in)
	}
	input, _ := json.Marshal(in) // the input of a read is plain data
	asked := question{s, o.Operation, string(input)}
	if known, ok := replies.known.Load(asked); ok {
		return known.(answer).out, known.(answer).err
	}
	out, err := o.ask(ctx, s, in)
	if err == nil || errors.Is(err, graph.ErrGone) {
		replies.known.Store(asked, answer{out, err})
	}
	return out, err
}
