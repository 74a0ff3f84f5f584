package e2e

import (
	"testing"
	"time"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestHistoryTellsCreatesAndDeletesThatAreSpeltApart(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ kind, event, want string }{
		{"vpc-endpoint", "CreateVpcEndpoint", "created"},
		{"vpc-endpoint", "DeleteVpcEndpoints", "deleted"},
		{"vpc-endpoint", "CreateTags", "changed"},
		{"transit-gateway-attachment", "CreateTransitGatewayVpcAttachment", "created"},
		{"transit-gateway-attachment", "DeleteTransitGatewayVpcAttachment", "deleted"},
		{"instance", "RunInstances", "created"},
		{"instance", "StopInstances", "changed"},
		{"vpc", "CreateSubnet", "changed"},
	} {
		Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
			a.AddEvent(sim.Event{Name: c.event, Resource: "x"}, time.Hour)
			history := Must(w.Session.History(t.Context(), graph.Item{Key: graph.Key{Region: "us-east-1", Kind: c.kind, ID: "x"}}))(t)
			if len(history) != 1 || history[0].Change != c.want {
				t.Errorf("%s on a %s reads as %+v, want %s", c.event, c.kind, history, c.want)
			}
		})
	}
}

func TestAHistoryThatIsCutSaysSo(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		for i := range 100 {
			a.AddEvent(sim.Event{Name: "CreateTags", Resource: "x"}, time.Duration(100-i)*time.Hour)
		}
		history := Must(w.Session.History(t.Context(), graph.Item{Key: graph.Key{Region: "us-east-1", ID: "x"}}))(t)
		if len(history) > 100 || history[0].Change != "unread" {
			t.Errorf("of 100 events on 34 pages it has %d, and begins with %+v", len(history), history[0])
		}
	})
}
