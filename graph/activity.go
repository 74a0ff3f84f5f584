package graph

import (
	"context"
	"time"
)

// ActivityPeriod is how far back activity is read.
const ActivityPeriod = 14 * 24 * time.Hour

// MetricsUnread starts the Evidence of an Activity that is Unread.
const MetricsUnread = "its metrics could not be read: "

// Use says whether a resource did any work in the period.
type Use string

const (
	Active     Use = "active"
	Inactive   Use = "idle"
	UseUnknown Use = "unknown"
)

// Activity is the evidence of a resource's use, from metrics or a last-used field.
type Activity struct {
	State    Use       `json:"state"`
	Evidence string    `json:"evidence"`         // "no connection in 14 days"
	Metric   string    `json:"metric,omitempty"` // what Daily counts: "connections"
	Daily    []float64 `json:"daily,omitempty"`  // oldest first
	// Young means that the resource has done no work, but State is unknown because it is younger than the period.
	Young bool `json:"young,omitempty"`
	// Unread means that State is unknown because the metrics could not be read.
	Unread bool `json:"unread,omitempty"`
	// These are a size that only metrics report, such as a large bucket's.
	StoredBytes   int64 `json:"stored_bytes,omitempty"`
	StoredObjects int64 `json:"stored_objects,omitempty"`
	// LosesNothing means that the metrics show none of the traffic that Resource.MayLose describes.
	LosesNothing bool `json:"loses_nothing,omitempty"`
	// LastUsed is AWS's own last-used time, for the kinds that have one.
	LastUsed time.Time `json:"last_used,omitzero"`
	// WhileParked is nil unless the resource is parked.
	WhileParked *WhileParked `json:"while_parked,omitempty"`
}

// WhileParked is the evidence of use from Resource.QuietFrom until now. If every field is empty, the resource was unused.
type WhileParked struct {
	Used   string `json:"used,omitempty"`   // the sign of use
	Unread string `json:"unread,omitempty"` // why there is no evidence
	Silent string `json:"silent,omitempty"` // a metric with no data, although AWS reports it for any resource that is on
}

// Unmeasured returns the resources whose activity can be read and has not been.
func Unmeasured(nodes []*Node) []*Resource {
	var found []*Resource
	for _, n := range nodes {
		_, read := n.whileParked()
		if !n.Going && (n.Info.Measured && n.Activity == nil || n.Info.showsUse() && n.Parked() && !read) {
			found = append(found, n.Resource)
		}
	}
	return found
}

// showsUse reports whether there can be evidence that a parked resource of this kind was unused.
func (k *Kind) showsUse() bool { return k.Measured || k.Witnessed }

// Measured returns the graph with the activity of some nodes. Nothing is read twice.
func (g *Graph) Measured(ctx context.Context, r Reader, nodes []*Node) *Graph {
	unread := Unmeasured(nodes)
	if len(unread) == 0 {
		return g
	}
	return g.Update(r.Measure(ctx, unread), nil)
}

// Active reports whether the resource had traffic in the period.
func (n *Node) Active() bool { return n.Activity != nil && n.Activity.State == Active }

// QuietSoFar reports whether the resource has done no work, but is too young to be called idle.
func (n *Node) QuietSoFar() bool {
	return n.Activity != nil && n.Activity.Young && n.Orphan == "" && n.Suspect == "" && !n.Fixed && n.Kept == ""
}

// Quiet reports whether the resource was idle for the whole period.
func (n *Node) Quiet() bool {
	return n.Activity != nil && n.Activity.State == Inactive && !n.youngerThan(ActivityPeriod)
}

func (n *Node) Age() time.Duration { return n.Graph.Inventory.Taken.Sub(n.Created) }

func (n *Node) youngerThan(period time.Duration) bool { return !n.Created.IsZero() && n.Age() < period }
