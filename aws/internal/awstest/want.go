package awstest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

// WantHeld checks that a plan is held back for a missing consent ("" if no consent would help), with a reason that contains words.
func (w *World) WantHeld(p *plan.Plan, consent graph.Consent, words string) {
	w.T.Helper()
	if p.Runnable() || !slices.ContainsFunc(p.Held,
		func(h plan.Hold) bool { return h.Consent == consent && strings.Contains(h.Title+": "+h.Reason, words) }) {
		w.T.Errorf("want the plan held for [%s] %q; runnable %t, held back:\n%s", consent, words, p.Runnable(), Holds(p))
	}
}

// wantWaysOut checks that each holder in a graph says what to do about it, and that no command has an unfilled part.
func (w *World) wantWaysOut(g *graph.Graph) {
	w.T.Helper()
	for _, n := range g.Nodes {
		for _, h := range slices.Concat(n.Holders, n.FailedOn) {
			if h.Advice == "" || !slices.Equal(h.Script(), h.Commands) {
				w.T.Errorf("%s is held with no sound way out: %+v", n.Title(), h)
			}
		}
	}
}

func Holds(plan *plan.Plan) string {
	var lines []string
	for _, h := range plan.Held {
		lines = append(lines, "  "+h.Title+": "+h.Reason+" ["+string(h.Consent)+"]")
	}
	return strings.Join(lines, "\n")
}

// WantBlocked checks that a resource is blocked, and that its explanation contains words.
func (w *World) WantBlocked(n *graph.Node, words string) {
	w.T.Helper()
	if why := Explanation(n); n.State != graph.Blocked || !strings.Contains(why, words) {
		w.T.Errorf("%s is %s, want blocked by %q; its causes:\n%s", n.Title(), n.State, words, why)
	}
}

func Explanation(n *graph.Node) string {
	causes, _ := n.Causes(100)
	var lines []string
	for _, c := range causes {
		lines = append(append(lines, c.Sentence), c.Commands...)
	}
	return strings.Join(lines, "\n")
}

// WantGone checks that a fresh scan no longer has what a run deleted.
func (w *World) WantGone(r run.Receipt) {
	w.T.Helper()
	g := w.Scan()
	for _, item := range r.Deleted {
		if n := g.Node(item.Key); n != nil && !n.Fixed {
			w.T.Errorf("%s is still there", item.Title)
		}
	}
}

// WantUsed checks that something would break without a resource.
func (w *World) WantUsed(n *graph.Node, user string) {
	w.T.Helper()
	if !slices.ContainsFunc(n.Users(), func(e *graph.Edge) bool { return e.A.Title() == user }) {
		w.T.Errorf("%s is not used by %s", n.Title(), user)
	}
}

// WantOrphan checks that a resource is an orphan, with a reason that contains words.
func (w *World) WantOrphan(n *graph.Node, words string) {
	w.T.Helper()
	if !strings.Contains(n.Orphan, words) {
		w.T.Errorf("%s has the orphan reason %q, want %q", n.Title(), n.Orphan, words)
	}
}

// WantAlive checks which of some simulated resources still exist.
func WantAlive(t *testing.T, a *sim.Account, want bool, ids ...string) {
	t.Helper()
	for _, id := range ids {
		if a.Alive()[id] != want {
			t.Errorf("%s %s: alive is %t, want %t", a.Kind(id), id, !want, want)
		}
	}
}

// WantRemoved checks that exactly some ids have gone from the account since before.
func WantRemoved(t *testing.T, a *sim.Account, before map[string]bool, doomed ...string) {
	t.Helper()
	after := a.Alive()
	for id := range before {
		if gone := !after[id]; gone != slices.Contains(doomed, id) {
			t.Errorf("%s %s: gone is %t", a.Kind(id), id, gone)
		}
	}
}

// UnlessDeleted is a listing of one item, which is empty once the item has gone.
func UnlessDeleted[T any](gone bool, item T) []T {
	if gone {
		return nil
	}
	return []T{item}
}

func CallNames(calls []sim.Call) []string {
	var names []string
	for _, c := range calls {
		names = append(names, c.Name)
	}
	return names
}

// WritesNamed returns the accepted writes of one operation.
func WritesNamed(a *sim.Account, name string) []sim.Call {
	return slices.DeleteFunc(a.Writes(), func(c sim.Call) bool { return c.Name != name || !c.Applied })
}

// Conform checks every resource of a scan against what its kind declares.
func (w *World) Conform(g *graph.Graph) {
	w.T.Helper()
	for _, gap := range slices.Concat(g.Inventory.Gaps, g.Inventory.Blind) {
		w.T.Errorf("gap: %s", gap)
	}
	byKind := map[graph.Key][]*graph.Resource{}
	for _, n := range g.Nodes {
		if !json.Valid(n.Raw) || n.Info.Noun == "" || n.Account == "" {
			w.T.Errorf("%s has no description, noun or account", n.Title())
		}
		if n.Kind != graph.Unsupported {
			key := graph.Key{Region: n.Region, Kind: n.Kind}
			byKind[key] = append(byKind[key], n.Resource)
		}
	}
	// A poll that misses a resource would report it deleted.
	for _, resources := range byKind {
		found := Must(w.Session.Poll(w.T.Context(), resources, true))(w.T)
		for _, r := range resources {
			i := slices.IndexFunc(found, func(now *graph.Resource) bool { return now.Key == r.Key })
			if i < 0 && !r.Deleting {
				w.T.Errorf("a poll does not find %s %s", r.Kind, r.ID)
			} else if i >= 0 && (!found[i].Created.Equal(r.Created) || found[i].Version != r.Version || len(found[i].Tags) != len(r.Tags)) {
				w.T.Errorf("a poll sees %s %s differently: %+v, was %+v", r.Kind, r.ID, found[i], r)
			}
		}
	}
}
