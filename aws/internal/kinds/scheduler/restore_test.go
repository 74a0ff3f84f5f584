package scheduler_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/scheduler/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func schedule(t *testing.T, a *sim.Account, name, expression string, state types.ScheduleState) {
	t.Helper()
	Must(scheduler.NewFromConfig(a.Config()).CreateSchedule(t.Context(), &scheduler.CreateScheduleInput{
		Name: &name, ScheduleExpression: &expression, State: state, FlexibleTimeWindow: &types.FlexibleTimeWindow{Mode: "OFF"},
		Target: &types.Target{Arn: new("arn:aws:scheduler:::aws-sdk:ses:sendEmail"), RoleArn: new("arn:aws:iam::123456789012:role/mail")},
	}))(t)
}

func tomorrow() string { return time.Now().UTC().AddDate(0, 0, 1).Format("at(2006-01-02T15:04:05)") }

func TestAScheduleDoesNotComeBackEnabledIfItWasOffOrItsTimeHasPassed(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		schedule(t, a, "paused", "rate(1 day)", "DISABLED")
		schedule(t, a, "launch", tomorrow(), "ENABLED")
		schedule(t, a, "digest", "rate(1 day)", "ENABLED")
		name, _ := w.Record(w.Plan(IDs("paused", "launch", "digest")), w.Run)
		time.Sleep(30 * time.Hour)
		if w.Undo(name).Complete() {
			t.Error("the receipt does not say that one is disabled")
		}
		for name, want := range map[string]string{"paused": "disabled", "launch": "disabled", "digest": "enabled"} {
			if got := w.Find(w.Scan(), name).Facts["status"]; got != want {
				t.Errorf("%s is %s", name, got)
			}
		}
	})
}

func TestParkingAScheduleThatRunsOnceNeedsConsent(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		schedule(t, a, "launch", tomorrow(), "ENABLED")
		w.WantHeld(w.Plan(IDs("launch").Parking(14)), graph.Data, "its one run")
	})
}
