package eventbridge_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestParkingARuleThatMayGetEventsNeedsConsent(t *testing.T) {
	m := Fixtures(t)
	m.WantHeld(m.Plan(IDs("order-placed").Parking(14)), graph.Data, "matching events") // CloudWatch does not answer
	if plan := m.Plan(IDs("Daily-task").Parking(14)); !plan.Runnable() {
		t.Errorf("a schedule is held:\n%s", Holds(plan))
	}
	m.Add(`replies:
  - cloudwatch.GetMetricData: {MetricDataResults: [{Id: m0, StatusCode: Complete}]}`)
	if plan := m.Plan(IDs("order-placed").Parking(14)); !plan.Runnable() {
		t.Errorf("the metrics show no events, and yet:\n%s", Holds(plan))
	}
}

func TestNothingReadsFromABusBeforeItsPolicyIsBack(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const arn = "arn:aws:events:us-east-1:123456789012:event-bus/payments"
		bus := &types.EventBus{Name: new("payments"), Arn: new(arn), Policy: new(`{"Statement": [{"Effect": "Deny"}]}`)}
		archive := &types.Archive{ArchiveName: new("ledger"), EventSourceArn: new(arn)}
		sim.Handle(a, func(*eventbridge.ListEventBusesInput) (*eventbridge.ListEventBusesOutput, error) {
			return &eventbridge.ListEventBusesOutput{EventBuses: val.One(bus)}, nil
		})
		sim.Handle(a, func(*eventbridge.ListArchivesInput) (*eventbridge.ListArchivesOutput, error) {
			return &eventbridge.ListArchivesOutput{Archives: val.One(archive)}, nil
		})
		sim.Handle(a, func(*eventbridge.ListTagsForResourceInput) (*eventbridge.ListTagsForResourceOutput, error) {
			return nil, nil
		})
		sim.Handle(a, func(*eventbridge.DeleteEventBusInput) (*eventbridge.DeleteEventBusOutput, error) {
			bus = nil
			return nil, nil
		})
		sim.Handle(a, func(*eventbridge.DeleteArchiveInput) (*eventbridge.DeleteArchiveOutput, error) {
			archive = nil
			return nil, nil
		})
		sim.Handle(a, func(in *eventbridge.CreateEventBusInput) (*eventbridge.CreateEventBusOutput, error) {
			bus = &types.EventBus{Name: in.Name, Arn: new(arn)}
			return nil, nil
		})
		name, _ := w.Record(w.Plan(IDs("payments", "ledger").Allowing(graph.Data)), w.Run)
		a.Deny("eventbridge:PutPermission")
		if r := w.Undo(name); bus == nil || len(r.Skipped) != 1 || r.Skipped[0].ID != "ledger" {
			t.Errorf("failed %v, skipped %v", r.Failed, r.Skipped)
		}
	})
}

func TestARuleThatWasDisabledComesBackDisabled(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		in := &eventbridge.PutRuleInput{Name: new("purge"), ScheduleExpression: new("rate(1 day)"), State: "DISABLED"}
		Must(eventbridge.NewFromConfig(a.Config()).PutRule(t.Context(), in))(t)
		if w.RoundTrip(IDs("purge")); w.Find(w.Scan(), "purge").Running {
			t.Error("it is enabled")
		}
	})
}
