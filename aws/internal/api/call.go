package api

import (
	"context"
	"iter"
	"reflect"
	"sync"

	"golang.org/x/sync/errgroup"

	"unsnarl/graph"
)

// Method is an SDK operation as a method expression, such as (*ec2.Client).DeleteSubnet.
type Method[C, I, O, Opt any] = func(*C, context.Context, *I, ...func(*Opt)) (*O, error)

// Op is an operation that can be called at any site. Its input and output are the SDK's pointers. It is not generic, because
// Go would compile it anew for each of several hundred operations; Call and Pages are its typed forms.
type Op struct {
	Operation
	send func(ctx context.Context, client, in any) (any, error)
}

// For makes an Op of a method.
func For[C, I, O, Opt any](m Method[C, I, O, Opt]) Op {
	return newOp((*I)(nil), (*O)(nil), func(ctx context.Context, client, in any) (any, error) { return m(client.(*C), ctx, in.(*I)) })
}

func newOp(in, out any, send func(context.Context, any, any) (any, error)) Op {
	o := Op{OperationOf(in), send}
	outputs.LoadOrStore(o.Operation, reflect.TypeOf(out).Elem())
	return o
}

// outputs maps each Operation that has an Op to the reflect.Type of its reply.
var outputs sync.Map

// Output is the type of the operation's reply.
func (o Operation) Output() reflect.Type {
	output, _ := outputs.Load(o)
	return output.(reflect.Type)
}

// Outputs yields each operation that has an Output.
func Outputs() iter.Seq[Operation] {
	return func(yield func(Operation) bool) {
		outputs.Range(func(o, _ any) bool { return yield(o.(Operation)) })
	}
}

type regionKey struct{}

// RegionOf returns the region of the site that a call is made at.
func RegionOf(ctx context.Context) string {
	region, _ := ctx.Value(regionKey{}).(string)
	return region
}

// Call makes the call, and classes its error. A reply that has failed in part is an error; see FailsInPart.
func (o Op) Call(ctx context.Context, s *Site, in any) (any, error) {
	out, err := o.reply(ctx, s, in)
	if err != nil {
		return nil, err
	}
	return out, o.failedPart(out)
}

func (o Op) reply(ctx context.Context, s *Site, in any) (any, error) {
	if overLimit(ctx, o.Operation) {
		return nil, ErrLimit
	}
	if count, ok := ctx.Value(countKey{}).(func(Operation)); ok {
		count(o.Operation)
	}
	out, err := o.once(ctx, s, in)
	if hear, ok := ctx.Value(listenerKey{}).(Listener); ok && err == nil {
		hear(o.Operation, out)
	}
	return out, err
}

func (o Op) ask(ctx context.Context, s *Site, in any) (any, error) {
	var out any
	err := s.unlessSilent(ctx, o.Operation, func(ctx context.Context) (err error) {
		out, err = o.send(context.WithValue(ctx, regionKey{}, s.Region), s.client(o.Service()), in)
		return err
	})
	if err != nil {
		return nil, s.classify(o.Operation, err)
	}
	return out, nil
}

// Call makes one call at a site.
func Call[C, I, O, Opt any](ctx context.Context, s *Site, m Method[C, I, O, Opt], in *I) (*O, error) {
	out, err := For(m).Call(ctx, s, in)
	if err != nil {
		return nil, err
	}
	return out.(*O), nil
}

// Pages calls an operation until its pages run out, or until page returns false.
func Pages[C, I, O, Opt any](ctx context.Context, s *Site, m Method[C, I, O, Opt], first *I, page func(*O) bool) error {
	return For(m).Pages(ctx, s, first, func(out any) bool { return page(out.(*O)) })
}

// FanOut bounds the calls that one listing has in flight. The pacer bounds their rate.
const FanOut = 64

// Gather runs fetch for many parents at once, and keeps their order. With an error it still returns what was read.
func Gather[P, T any](parents []P, fetch func(P) ([]T, error)) ([]T, error) {
	found := make([][]T, len(parents))
	errs := make([]error, len(parents))
	var group errgroup.Group
	group.SetLimit(FanOut)
	for i, parent := range parents {
		group.Go(func() error {
			found[i], errs[i] = fetch(parent)
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	var all []T
	for _, some := range found {
		all = append(all, some...)
	}
	return all, Worst(errs...)
}

// GatherEach is Gather for calls that are made for each of some resources. It counts them in the context's graph.ReadCount.
func GatherEach[P, T any](ctx context.Context, parents []P, fetch func(P) ([]T, error)) ([]T, error) {
	graph.CountReads(ctx, 0, len(parents))
	return Gather(parents, func(parent P) ([]T, error) {
		defer graph.CountReads(ctx, 1, 0)
		return fetch(parent)
	})
}
