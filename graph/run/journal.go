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

// Entry is one line of a journal.
type Entry struct {
	Time     time.Time         `json:"time"`
	Event    string            `json:"event"` // "before" or "after"; in an undo also "listed" and "made"
	Action   graph.Action      `json:"action"`
	Item     graph.Item        `json:"resource"`
	Error    string            `json:"error,omitempty"`
	Snapshot bool              `json:"final_snapshot,omitempty"`
	Was      []*graph.Resource `json:"was,omitempty"` // the resource and its parts, to restore them

	Refused bool `json:"refused,omitempty"` // AWS answered the error, so the write did nothing

	// These are for an undo and a park.
	Closed  bool              `json:"closed,omitempty"`  // it is made out of service
	Now     *graph.Resource   `json:"now,omitempty"`     // as the calls have left it
	Calls   int               `json:"calls,omitempty"`   // how many of a restore's calls have been made
	Renamed map[string]string `json:"renamed,omitempty"` // the new ids, by the old
	Listed  []string          `json:"listed,omitempty"`  // the ids of a kind before the first restore
}

// The events of a journal's entries.
const (
	eventBefore = "before"
	eventAfter  = "after"
	eventMade   = "made"   // a restore has got some way through its calls
	eventListed = "listed" // what an undo found of a kind before it made any
)

// Whole reports whether an entry has what every entry of its event must.
func (e Entry) Whole() bool {
	known := slices.Contains([]string{eventBefore, eventAfter, eventMade, eventListed}, e.Event)
	describes := e.Event != eventBefore || len(e.Was) > 0 ||
		!slices.Contains([]graph.Action{graph.Delete, graph.GiveUp, graph.Lift, graph.Park}, e.Action)
	return known && describes && e.Action != "" && e.Item.Kind != ""
}
