package kind

import (
	"errors"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// Inside lists what a resource holds, by name and date. It must never read the data itself.
type Inside[T any] struct{ lister contentLister }

type contentLister struct {
	calls []api.Operation
	read  func(*Look, item) (graph.Contents, error)
}

// NewInside makes an Inside of a function, given the calls that it makes.
func NewInside[T any](read func(l *Look, item T) (graph.Contents, error), calls ...api.Op) Inside[T] {
	return Inside[T]{contentLister{operations(calls), func(l *Look, it item) (graph.Contents, error) { return read(l, *it.(*T)) }}}
}

// LookInside reads what a resource holds. The error of a denied read names the IAM action.
func (k *Handler) LookInside(l *Look, r *graph.Resource) (graph.Contents, error) {
	if k.inside.read == nil {
		return graph.Contents{}, errors.New("its kind has no contents to list")
	}
	it, err := k.decode(r)
	if err != nil {
		return graph.Contents{}, err
	}
	contents, err := k.inside.read(l, it)
	switch {
	case errors.Is(err, graph.ErrGone):
		return graph.Contents{}, errors.New("it has been deleted since the scan")
	case err != nil:
		return graph.Contents{}, errors.New(api.WithAction(err))
	}
	return contents, nil
}
