package cloudwatch_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// serveAlarms keeps some metric alarms. One that is put has no data yet.
func serveAlarms(a *sim.Account, all ...types.MetricAlarm) *[]types.MetricAlarm {
	sim.Handle(a, func(*cloudwatch.DescribeAlarmsInput) (*cloudwatch.DescribeAlarmsOutput, error) {
		return &cloudwatch.DescribeAlarmsOutput{MetricAlarms: slices.Clone(all)}, nil
	})
	sim.Handle(a, func(in *cloudwatch.DeleteAlarmsInput) (*cloudwatch.DeleteAlarmsOutput, error) {
		all = slices.DeleteFunc(all, func(alarm types.MetricAlarm) bool { return slices.Contains(in.AlarmNames, *alarm.AlarmName) })
		return nil, nil
	})
	sim.Handle(a, func(in *cloudwatch.PutMetricAlarmInput) (*cloudwatch.PutMetricAlarmOutput, error) {
		alarm := val.Recast[types.MetricAlarm](in)
		alarm.StateValue, alarm.StateReason = "INSUFFICIENT_DATA", new("Unchecked: Initial alarm creation")
		all = append(all, *alarm)
		return nil, nil
	})
	return &all
}

func unhealthy(balancer, group string) types.MetricAlarm {
	return types.MetricAlarm{AlarmName: new("unhealthy"), Namespace: new("AWS/ApplicationELB"), MetricName: new("UnHealthyHostCount"),
		StateValue: "OK", Dimensions: []types.Dimension{
			{Name: new("LoadBalancer"), Value: new(val.Tail(balancer, ":loadbalancer/"))},
			{Name: new("TargetGroup"), Value: new(val.Tail(group, ":"))},
		}}
}

func TestARestoredAlarmWaitsForTheCopyOfWhatItWatches(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		balancer, group := a.ALB("forum", nil, a.Subnet(vpc, nil)), a.TargetGroup("threads", vpc, "ip", 80, nil)
		query := `SELECT SUM(RequestCount) FROM "AWS/ApplicationELB" WHERE LoadBalancer = '` + val.Tail(balancer, ":loadbalancer/") + `'`
		alarms := serveAlarms(a, unhealthy(balancer, group),
			types.MetricAlarm{AlarmName: new("busy"), Metrics: []types.MetricDataQuery{{Id: new("q"), Expression: &query}}})
		name, _ := w.Record(w.Plan(IDs(balancer, group, "unhealthy", "busy")), w.Run)
		lift := a.Deny("elbv2:CreateTargetGroup")
		w.Undo(name)
		lift()
		if r := w.Undo(name); !r.Complete() || len(*alarms) != 2 {
			t.Fatalf("the receipt is %+v", r)
		}
		g := w.Scan()
		balancer, group = val.Tail(w.Find(g, "forum").ID, ":loadbalancer/"), val.Tail(w.Find(g, "threads").ID, ":")
		for alarm, names := range map[string]string{"busy": balancer, "unhealthy": group} {
			if raw := string(w.Find(g, alarm).Raw); !strings.Contains(raw, names) {
				t.Errorf("%s does not name %s", raw, names)
			}
		}
	})
}

func TestTheReviewSaysThatAnAlarmWhichStaysWillNotWatchTheCopy(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		balancer := a.ALB("forum", nil, a.Subnet(vpc, nil))
		serveAlarms(a, unhealthy(balancer, a.TargetGroup("threads", vpc, "ip", 80, nil)))
		if s := w.Plan(IDs(balancer)).Steps[0]; s.Reversal == graph.Undoable || !strings.Contains(s.Strands, "unhealthy") {
			t.Errorf("the review says %+v", s.Promise)
		}
	})
}

func TestTheAlarmsOfARestoredPolicyAreNoLoss(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		service := a.ECSService(a.ECSCluster("main", nil), "api", a.TaskDefinition("api", nil), 1, nil, a.Subnet(a.VPC(nil), nil))
		policy := a.ScalingPolicy(a.ScalableTarget(service, nil), "cpu")
		sim.Handle(a, func(*cloudwatch.DescribeAlarmsInput) (*cloudwatch.DescribeAlarmsOutput, error) {
			own := types.MetricAlarm{AlarmName: new("TargetTracking-api-AlarmHigh"), AlarmActions: []string{policy + ":createdBy/1"}}
			return &cloudwatch.DescribeAlarmsOutput{MetricAlarms: UnlessDeleted(!a.Alive()[policy], own)}, nil
		})
		if r := w.RoundTrip(IDs(service)); !r.Complete() {
			t.Errorf("for good: %v", r.Lost)
		}
	})
}
