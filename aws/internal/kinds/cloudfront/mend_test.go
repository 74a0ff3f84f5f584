package cloudfront_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestADistributionOnAPricingPlanIsRefusedOnceAndEnabledAgain(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		w.Retry = true
		site := a.Distribution("docs.example.com", a.Bucket("docs", 0, nil))
		sim.Handle(a, func(*cloudfront.DeleteDistributionInput) (*cloudfront.DeleteDistributionOutput, error) {
			return nil, sim.Refuse("PreconditionFailed", "You can't delete this distribution while it's subscribed to a pricing plan.")
		})
		name, refused := w.Record(w.Plan(IDs(site)), w.Run)
		tries := val.Where(a.Writes(), func(c sim.Call) bool { return c.Name == "cloudfront:DeleteDistribution" })
		if len(tries) != 1 || len(refused.Failed) != 1 || !strings.Contains(refused.Failed[0].Reason, "an undo of this run enables it") {
			t.Errorf("after %d tries: %v", len(tries), refused.Failed)
		}
		if r := w.Undo(name); len(r.Mended) != 1 || !r.Complete() || !w.Find(w.Scan(), site).Running {
			t.Errorf("it is not back in service: %+v", r)
		}
	})
}

func TestADistributionThatWasDisabledStaysSoAfterAFailedDelete(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		site := a.Distribution("docs.example.com", a.Bucket("docs", 0, nil))
		w.Record(w.Plan(IDs(site).Parking(14)), w.Run)
		a.Fail("cloudfront:DeleteDistribution")
		name, _ := w.Record(w.Plan(IDs(site).Allowing(graph.Breakage)), w.Run)
		if w.Undo(name); w.Find(w.Scan(), site).Running {
			t.Error("the undo enabled it")
		}
	})
}
