package kind

import (
	"maps"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// Gauge names the CloudWatch metrics that show whether a resource is used. The resource is idle if every metric is.
type Gauge struct {
	Namespace  string            // "AWS/EC2"
	Dimensions map[string]string // exactly the set that AWS reports under: any other returns nothing, with no error
	Metrics    []Metric          // the first is shown as a chart

	// Unmeasured says why this resource's metrics prove nothing, so that none is read.
	Unmeasured string
	// Standby says why this resource is needed even when it is quiet, so that it is never called idle.
	Standby string
	// Stores is set if the metrics are the bytes and then the objects that are stored, which say nothing about use.
	// It records the size and its price. Zero means unknown.
	Stores func(d *Draft, bytes, objects int64)
}

// Metric is one CloudWatch metric that shows use.
type Metric struct {
	Name string
	Noun string // what it counts, in the singular: "connection". A "byte" is shown as a size, and "CPU" as a percentage.
	Peak bool   // read each day's maximum, not its sum
	// IdleUpTo is the highest daily value that still counts as idle.
	IdleUpTo float64
	// SilentWhenIdle means that AWS reports no data point instead of zero. Otherwise missing data proves nothing.
	SilentWhenIdle bool
	// Lost means that the metric counts what would be dropped while the resource is parked; see Resource.MayLose.
	Lost       bool
	Dimensions map[string]string // replaces the gauge's
}

// Resize prices a resource by the stored size that its metrics gave, if they gave one.
func (k *Handler) Resize(r *graph.Resource) {
	if r.Activity == nil || r.Activity.StoredBytes+r.Activity.StoredObjects == 0 {
		return
	}
	gauge, err := k.Gauge(r)
	if err == nil && gauge.Stores != nil {
		r.Facts = maps.Clone(r.Facts)
		gauge.Stores(&Draft{Resource: r}, r.Activity.StoredBytes, r.Activity.StoredObjects)
	}
}

// Gauge returns the metrics that show whether a resource is used.
func (k *Handler) Gauge(r *graph.Resource) (Gauge, error) {
	it, err := k.decode(r)
	if err != nil || k.activity == nil {
		return Gauge{}, err
	}
	return k.activity(r, it), nil
}

// Witness looks for a sign of use that no metric shows.
type Witness[T any] struct{ witness witness }

type witness struct {
	calls []api.Operation
	ask   func(*Look, item, time.Time) (graph.WhileParked, error)
}

// NewWitness makes a Witness of a function, given the calls that it makes.
func NewWitness[T any](ask func(l *Look, item T, since time.Time) (graph.WhileParked, error), calls ...api.Op) Witness[T] {
	return Witness[T]{witness{operations(calls), func(l *Look, it item, since time.Time) (graph.WhileParked, error) {
		return ask(l, *it.(*T), since)
	}}}
}

// UsedSince asks the kind's Witness about a resource. It reports false if the kind has none.
func (k *Handler) UsedSince(l *Look, r *graph.Resource, since time.Time) (graph.WhileParked, bool) {
	if k.witness.ask == nil {
		return graph.WhileParked{}, false
	}
	var found graph.WhileParked
	it, err := k.decode(r)
	if err == nil {
		found, err = k.witness.ask(l, it, since)
	}
	if err != nil {
		found.Unread = "its use could not be read: " + api.WithAction(err)
	}
	return found, true
}
