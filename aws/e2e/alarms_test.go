package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
)

func TestTargetTrackingTakesItsOwnAlarms(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		service := a.ECSService(a.ECSCluster("shop", nil), "web", a.TaskDefinition("web", nil), 0, nil)
		policy := a.ScalingPolicy(a.ScalableTarget(service, nil), "cpu")
		sim.Handle(a, func(*cloudwatch.DescribeAlarmsInput) (*cloudwatch.DescribeAlarmsOutput, error) {
			alarms := []types.MetricAlarm{{AlarmName: new("by-hand"), AlarmActions: []string{policy}}}
			if a.Alive()[policy] {
				alarms = append(alarms, types.MetricAlarm{AlarmName: new("TargetTracking-web-AlarmHigh"),
					AlarmActions: []string{policy + ":createdBy/1"}})
			}
			return &cloudwatch.DescribeAlarmsOutput{MetricAlarms: alarms}, nil
		})
		w.Conform(w.Scan())
		var alarms []string
		for _, item := range w.Remove(IDs(service)).Deleted {
			if item.Kind == "alarm" {
				alarms = append(alarms, item.ID)
			}
		}
		if !slices.Equal(alarms, []string{"TargetTracking-web-AlarmHigh"}) {
			t.Errorf("the service took the alarms %v, want only target tracking's own", alarms)
		}
	})
}

func TestACompositeAlarmGoesBeforeThoseThatItNames(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		metrics := []types.MetricAlarm{{AlarmName: new("high load")}, {AlarmName: new("deploying")}}
		composites := []types.CompositeAlarm{{AlarmName: new("outage"), AlarmRule: new(`ALARM("high load") AND NOT ALARM(deploying)`)}}
		sim.Handle(a, func(in *cloudwatch.DescribeAlarmsInput) (*cloudwatch.DescribeAlarmsOutput, error) {
			out := &cloudwatch.DescribeAlarmsOutput{MetricAlarms: slices.Clone(metrics)}
			if slices.Contains(in.AlarmTypes, types.AlarmTypeCompositeAlarm) {
				out.CompositeAlarms = composites
			}
			return out, nil
		})
		sim.Handle(a, func(in *cloudwatch.DeleteAlarmsInput) (*cloudwatch.DeleteAlarmsOutput, error) {
			for _, name := range in.AlarmNames {
				if len(composites) > 0 && strings.Contains(*composites[0].AlarmRule, name) {
					return nil, sim.Refuse("ValidationError", name+" cannot be deleted as there are composite alarm(s) depending on it.")
				}
			}
			composites = nil
			metrics = slices.DeleteFunc(metrics, func(m types.MetricAlarm) bool { return slices.Contains(in.AlarmNames, *m.AlarmName) })
			return nil, nil
		})
		g := w.Scan()
		w.WantBlocked(w.Find(g, "high load"), "the rule of alarm outage")
		w.WantBlocked(w.Find(g, "deploying"), "the rule of alarm outage")
		w.Remove(IDs("deploying", "high load", "outage"))
		if len(metrics) > 0 {
			t.Errorf("%d alarms are left", len(metrics))
		}
	})
}
