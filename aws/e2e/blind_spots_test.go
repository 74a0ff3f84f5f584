package e2e

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/smithy-go/middleware"

	"unsnarl/aws"
	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// intercepted is a World whose calls first pass a function, which may fail them.
func intercepted(t *testing.T, a *sim.Account, before func(context.Context, api.Operation) error) *World {
	cfg := a.Config()
	step := middleware.InitializeMiddlewareFunc("Intercept",
		func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
			middleware.InitializeOutput, middleware.Metadata, error,
		) {
			err := before(ctx, api.OperationOf(in.Parameters))
			if err != nil {
				return middleware.InitializeOutput{}, middleware.Metadata{}, err
			}
			return next.HandleInitialize(ctx, in)
		})
	cfg.APIOptions = append(cfg.APIOptions, func(stack *middleware.Stack) error { return stack.Initialize.Add(step, middleware.After) })
	return NewWorld(t, cfg)
}

func TestASilentServiceIsAGapAndHoldsNothingElseUp(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := sim.New(sim.Options{})
		volume := a.Volume("", 8, nil)
		w := intercepted(t, a, func(ctx context.Context, called api.Operation) error {
			if called.Package() == "kafka" {
				<-ctx.Done()
			}
			return ctx.Err()
		})
		began := time.Now()
		g := w.Scan()
		gaps := val.Map(g.Inventory.Gaps, func(gap graph.Gap) string { return gap.Kind })
		if time.Since(began) > 15*time.Second || !slices.Equal(gaps, []string{"msk-cluster"}) {
			t.Errorf("after %s on the simulator's clock, the gaps are %v", time.Since(began), gaps)
		}
		w.WantOrphan(w.Find(g, volume), "")
	})
}

func TestAnOwnerThatRunsInAnotherRegionIsNotDead(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := sim.New(sim.Options{})
		owned := sim.Tags{"kubernetes.io/cluster/prod": "owned"}
		role := a.Role("prod-master", owned)
		time.Sleep(100 * 24 * time.Hour)
		node := a.Instance(a.Subnet(a.VPC(owned), owned), owned)
		w := NewWorld(t, a.Config(), func(o *aws.Options) { o.Regions = []string{"eu-west-1"} })
		if n := w.Find(w.Scan(), role); n.Orphan != "" {
			t.Errorf("its cluster runs in us-east-1, and it is an orphan: %s", n.Orphan)
		}
		a.Remove(node)
		w.WantOrphan(w.Find(w.Scan(), role), "prod")
	})
}

// outline is what a reviewer would decide on.
func outline(p *plan.Plan) []string {
	var lines []string
	for _, s := range p.Steps {
		takes := val.Union(val.Map(s.Takes, func(part plan.Part) string { return part.ID }))
		after := val.Union(val.Map(s.After, func(key graph.Key) string { return key.ID }))
		lines = append(lines, s.Sentence()+" with "+strings.Join(takes, " ")+" after "+strings.Join(after, " "))
	}
	for _, h := range p.Held {
		lines = append(lines, "hold "+h.ID+" ["+string(h.Consent)+"]")
	}
	return val.Union(lines)
}

func TestANarrowLookAndAScanGiveTheSamePlan(t *testing.T) {
	t.Parallel()
	eachSeed(t, 100, func(t *testing.T, a *sim.Account, r *rand.Rand) {
		w := NewWorld(t, a.Config())
		whole := w.Scan()
		for range 3 {
			n := pick(r, whole.Nodes)
			inv, narrow, err := w.Session.ScanAround(t.Context(), aws.Around{Refs: []string{n.ID}, Kind: n.Kind})
			if err != nil {
				t.Fatal(err)
			}
			near := graph.Build(inv, graph.Settings{})
			// As on the command line, what has an owner is planned from a scan, which alone shows whether that owner lives.
			if !narrow || len(whole.Find(n.ID)) > 1 || n.NeedsWholeAccount() {
				continue
			}
			// A whole's protection is a late detail, which the command line reads before it answers.
			seen := w.Find(near.Inspected(t.Context(), w.Session, near.Nodes, graph.ForReview), n.ID)
			if seen.State != n.State || seen.Orphan != n.Orphan || seen.Suspect != n.Suspect {
				t.Errorf("%s is %s, orphan %q and suspect %q after a narrow look, and %s, %q and %q after a scan",
					n.Title(), seen.State, seen.Orphan, seen.Suspect, n.State, n.Orphan, n.Suspect)
			}
			order := randomOrder(r, whole)
			order.Selection = IDs(n.ID).Selection
			_, want := w.PlanIn(whole, order)
			_, got := w.PlanIn(near, order)
			if !slices.Equal(outline(got), outline(want)) {
				t.Errorf("for %s a narrow look plans\n%s\nand a scan\n%s", n.Title(), strings.Join(outline(got), "\n"),
					strings.Join(outline(want), "\n"))
			}
		}
	})
}
