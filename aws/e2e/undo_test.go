package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

// shape writes a graph as a line for each resource and each link, with ids respelt, and without the resources that skip picks.
// It leaves out what a survivor uses of the plan, since a survivor is not rewritten with new ids.
func shape(g *graph.Graph, respell *strings.Replacer, skip, planned func(*graph.Node) bool) []string {
	var lines []string
	for _, n := range g.Nodes {
		if skip(n) {
			continue
		}
		lines = append(lines, respell.Replace(fmt.Sprint(n.Kind, " ", label(n), " ", n.Tags)))
		for _, e := range slices.Concat(n.Blockers(), n.Users()) {
			// A target uses its instance only while a listener leads to its group, and the listener may be for good.
			conditional := e.A.Info.Attachment && e.Relation == graph.Uses
			if !skip(e.A) && !skip(e.B) && !conditional && (planned(e.A) || !planned(e.B)) {
				lines = append(lines, respell.Replace(fmt.Sprint(label(e.A), " ", e.Relation, " ", label(e.B))))
			}
		}
	}
	return val.Union(lines)
}

// label goes by an attachment's name, since the undo never learns the new id of one whose reply was lost.
func label(n *graph.Node) string {
	if n.Info.Attachment {
		return n.Name
	}
	return n.ID
}

// newIDs respells the ids that the undos so far have replaced.
func newIDs(w *World) *strings.Replacer {
	renamed := map[string]string{}
	for _, run := range w.Runs {
		for _, e := range run.Entries {
			maps.Copy(renamed, e.Renamed)
		}
	}
	var pairs []string
	for _, old := range slices.SortedFunc(maps.Keys(renamed), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, old, renamed[old])
	}
	return strings.NewReplacer(pairs...)
}

// madeByAWS reports whether AWS makes a resource for another, under an id and at a time of its own choosing.
func madeByAWS(n *graph.Node) bool {
	for ; n != nil; n = n.Whole() {
		if n.Info.Interface && n.Fixed || len(n.Managers()) > 0 {
			return true
		}
	}
	return false
}

// wantBack compares the account with how it was, but for what the review did not promise.
func wantBack(t *testing.T, w *World, before *graph.Graph, plan *plan.Plan) {
	t.Helper()
	lost := map[graph.Key]bool{}
	for _, s := range plan.Steps {
		lost[s.Key] = s.Deletes() && s.Reversal == graph.ForGood
		for _, part := range s.Takes {
			lost[part.Key] = lost[part.With] || part.Reversal == graph.ForGood
		}
	}
	respell := newIDs(w)
	after := w.Scan()
	planned := map[string]bool{}
	for _, item := range plan.Items() {
		planned[item.ID], planned[respell.Replace(item.ID)] = true, true
		planned[respell.Replace(label(before.Node(item.Key)))] = true
	}
	// What was called for good may come back after all, if the run was killed before it deleted what that needs.
	for key, gone := range maps.Clone(lost) {
		key.ID = respell.Replace(key.ID)
		lost[key] = lost[key] || gone
	}
	skip := func(n *graph.Node) bool { return lost[n.Key] || madeByAWS(n) }
	inPlan := func(n *graph.Node) bool { return planned[n.ID] || planned[label(n)] }
	want, got := shape(before, respell, skip, inPlan), shape(after, strings.NewReplacer(), skip, inPlan)
	for _, line := range val.Union(want, got) {
		if !slices.Contains(got, line) {
			t.Errorf("not back: %s", line)
		} else if !slices.Contains(want, line) {
			t.Errorf("was not there before: %s", line)
		}
	}
}

func wantNothingLeft(t *testing.T, r run.Receipt) {
	t.Helper()
	for _, left := range slices.Concat(r.Failed, r.Skipped, r.InFlight) {
		t.Errorf("%s: %s", left.Title, left.Reason)
	}
	for _, held := range r.Kept {
		t.Errorf("%s is held back: %s", held.Title, held.Reason)
	}
}

func TestADeleteAndItsUndoLeaveTheSameGraph(t *testing.T) {
	t.Parallel()
	eachSeed(t, 100, func(t *testing.T, a *sim.Account, r *rand.Rand) {
		w := NewWorld(t, a.Config())
		before := w.Scan()
		_, plan := w.PlanIn(before, randomOrder(r, before))
		if !plan.Runnable() {
			return
		}
		name, _ := w.Record(plan, w.Run)
		wantNothingLeft(t, w.Undo(name))
		wantBack(t, w, before, plan)
		if again := w.PlanUndo(name); len(again.Steps) > 0 {
			t.Errorf("a second undo would %s", again.Steps[0].Sentence())
		}
	})
}

func TestTheMainRouteTableGetsItsRoutesBack(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(doomed)
		gateway := a.Gateway(vpc, doomed)
		mainTable := func() *graph.Node {
			return val.Where(w.Scan().Nodes, func(n *graph.Node) bool { return n.Kind == "route-table" })[0]
		}
		Must(ec2.NewFromConfig(a.Config()).CreateRoute(t.Context(),
			&ec2.CreateRouteInput{RouteTableId: &mainTable().ID, DestinationCidrBlock: new("0.0.0.0/0"), GatewayId: &gateway}))(t)
		name, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
		w.Undo(name)
		renamed := newIDs(w).Replace(gateway)
		if renamed == gateway || !strings.Contains(string(mainTable().Raw), renamed) {
			t.Errorf("the gateway is %s, and the main table %s", renamed, mainTable().Raw)
		}
	})
}

func TestWhatNeedsSomethingThatIsForGoodIsForGood(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		balancer := a.ALB("web", doomed, a.Subnet(a.VPC(nil), nil))
		secure, plain := a.Listener(balancer, 443, "", a.Certificate("example.com", doomed)), a.Listener(balancer, 80, "")
		promised := map[string]graph.Reversal{}
		for _, s := range w.Plan(Tagged("stack=old")).Steps {
			promised[s.ID] = s.Reversal
			for _, part := range s.Takes {
				promised[part.ID] = part.Reversal
			}
		}
		if promised[secure] != graph.ForGood || promised[plain] != graph.Undoable || promised[balancer] != graph.SettingsOnly {
			t.Errorf("the review promises %v", promised)
		}
	})
}
