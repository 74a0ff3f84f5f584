package run

import (
	"slices"
	"time"

	"unsnarl/graph"
)

// Journal records each write before and after it is made.
type Journal interface {
	Record(Entry) error
}

type Entry struct {
	Time     time.Time         `json:"time"`
	Event    string            `json:"event"` // "before" or "after"; in an undo also "listed" and "made"
	Action   graph.Action      `json:"action"`
	Item     graph.Item        `json:"resource"`
	Error    string            `json:"error,omitempty"`
	Snapshot bool              `json:"final_snapshot,omitempty"`
	Was      []*graph.Resource `json:"was,omitempty"` // the resource and its parts, to restore them

	Refused bool `json:"refused,omitempty"` // AWS refused the write, so nothing changed

	// These are for an undo and a park.
	Closed  bool              `json:"closed,omitempty"`  // the resource is restored out of service
	Now     *graph.Resource   `json:"now,omitempty"`     // the resource after the calls so far
	Calls   int               `json:"calls,omitempty"`   // how many of a restore's calls have been made
	Renamed map[string]string `json:"renamed,omitempty"` // the new ids, by the old
	Listed  []string          `json:"listed,omitempty"`  // the ids of a kind before the first restore
}

const (
	eventBefore = "before"
	eventAfter  = "after"
	eventMade   = "made"   // a restore has made some of its calls
	eventListed = "listed" // the resources of a kind that existed before an undo began
)

// Intact reports whether an entry has all the fields that its event requires.
func (e Entry) Intact() bool {
	known := slices.Contains([]string{eventBefore, eventAfter, eventMade, eventListed}, e.Event)
	describes := e.Event != eventBefore || len(e.Was) > 0 ||
		!slices.Contains([]graph.Action{graph.Delete, graph.GiveUp, graph.Lift, graph.Park, graph.Tag}, e.Action)
	return known && describes && e.Action != "" && e.Item.Kind != ""
}
