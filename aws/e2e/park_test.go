package e2e

import (
	"errors"
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
	"unsnarl/graph/run"
)

// report makes CloudWatch answer, for every resource, a value of a metric at some times, and nothing else.
func report(a *sim.Account, metric string, value float64, times ...time.Time) {
	sim.Handle(a, func(in *cloudwatch.GetMetricDataInput) (*cloudwatch.GetMetricDataOutput, error) {
		out := &cloudwatch.GetMetricDataOutput{}
		for _, query := range in.MetricDataQueries {
			result := types.MetricDataResult{Id: query.Id, StatusCode: types.StatusCodeComplete}
			for _, at := range times {
				if *query.MetricStat.Metric.MetricName == metric && !at.Before(*in.StartTime) && at.Before(*in.EndTime) {
					result.Timestamps, result.Values = append(result.Timestamps, at), append(result.Values, value)
				}
			}
			out.MetricDataResults = append(out.MetricDataResults, result)
		}
		return out, nil
	})
}

func due(w *World) *plan.Plan {
	return w.Plan(Order{Selection: query.Selection{Due: true}}.Allowing(graph.Data))
}

func TestDueTakesEvidenceOfQuietSinceTheDayOfTheParking(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		usedOnDay int
		cpu       float64
		wantDue   bool
	}{
		"busy until it was parked":        {0, 90, true},
		"used once, over two weeks ago":   {3, 90, false},
		"started for a day and left idle": {20, 1, false},
	} {
		t.Run(name, func(t *testing.T) {
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				instance := a.Instance(a.Subnet(a.VPC(nil), nil), nil)
				w.Run(w.Plan(IDs(instance).Parking(28)))
				report(a, "CPUUtilization", c.cpu, time.Now().AddDate(0, 0, c.usedOnDay))
				time.Sleep(30 * day)
				if plan := due(w); plan.Runnable() != c.wantDue {
					t.Errorf("it is due: %t", plan.Runnable())
				}
			})
		})
	}
}

func TestNothingIsDueWhileItsMetricsAreDenied(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		w.Run(w.Plan(IDs(a.Instance(a.Subnet(a.VPC(nil), nil), nil)).Parking(7)))
		time.Sleep(9 * day)
		plan := due(w)
		a.Deny("cloudwatch:*")
		if _, err := w.Start(t.Context(), plan); !plan.Runnable() || !errors.As(err, new(*run.DriftError)) || due(w).Runnable() {
			t.Errorf("due with metrics: %t; without: %t; its run: %v", plan.Runnable(), due(w).Runnable(), err)
		}
	})
}

func TestAParkMeetsTheObjectionsOfADelete(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		subnet := a.Subnet(vpc, nil)
		target, shared := a.Instance(subnet, nil), a.Instance(subnet, sim.Tags{"stack": "old", "kubernetes.io/cluster/prod": "shared"})
		group := a.TargetGroup("web", vpc, "instance", 80, nil)
		a.Listener(a.ALB("web", nil, subnet), 80, group)
		a.Register(group, target, 80)
		w.WantHeld(w.Plan(IDs(target).Parking(7)), graph.Breakage, "it is used by")
		w.WantHeld(w.Plan(Tagged("stack=old").Parking(7)), graph.Foreign, "shared")

		plan := w.Plan(IDs(shared).Parking(7))
		a.Register(group, shared, 80)
		if _, err := w.Start(t.Context(), plan); !errors.As(err, new(*run.DriftError)) || len(a.Writes()) > 0 {
			t.Errorf("it was parked with a user that the review had not seen: %v", err)
		}
	})
}

func TestAFunctionThatGetsAsynchronousEventsIsParkedOnlyWithConsent(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := sim.DemoWith(sim.Options{})
		w, order := NewWorld(t, a.Config()), IDs("orders-report").Parking(7).Allowing(graph.Breakage)
		report(a, "Invocations", 500, time.Now().Add(-day))
		if plan := w.Plan(order); !plan.Runnable() {
			t.Errorf("one that is only called directly is held back:\n%s", Holds(plan))
		}
		report(a, "AsyncEventsReceived", 1, time.Now().Add(-day))
		w.WantHeld(w.Plan(order), graph.Data, "it has had asynchronous events")
		a.Deny("cloudwatch:*")
		w.WantHeld(w.Plan(order), graph.Data, "no metric shows")
	})
}

func TestMessagesThatWouldExpireHoldBackTheParkOfTheirConsumer(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	m.Alter = func(_ api.Operation, _, out any) error {
		if queue, is := out.(*sqs.GetQueueAttributesOutput); is && queue.Attributes != nil {
			queue.Attributes["ApproximateNumberOfMessages"], queue.Attributes["MessageRetentionPeriod"] = "12", "864000"
		}
		return nil
	}
	const mapping = "22222222-2222-2222-2222-222222222221"
	m.WantHeld(m.Plan(IDs(mapping).Parking(14)), graph.Data, "queue app-jobs would expire")
	if plan := m.Plan(IDs(mapping).Parking(7)); !plan.Runnable() {
		t.Errorf("the queue outlasts a week, and the park is held back:\n%s", Holds(plan))
	}
}

func TestWhatWasDeletedWhileParkedComesBackAwake(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		a.ECSService(a.ECSCluster("jobs", nil), "mailer", a.TaskDefinition("mailer", nil), 2, doomed,
			a.Subnet(vpc, nil), a.Group(vpc, "jobs", nil))
		w.Record(w.Plan(Tagged("stack=old").Parking(7)), w.Run)
		time.Sleep(9 * day)
		name, _ := w.Record(due(w), w.Run)
		time.Sleep(time.Hour)
		receipt := w.Undo(name)
		time.Sleep(time.Hour)
		if n := w.Find(w.Scan(), "mailer", "ecs-service"); !receipt.Complete() || !n.Running || !maps.Equal(n.Tags, doomed) {
			t.Errorf("it runs: %t, with the tags %v, after %+v", n.Running, n.Tags, receipt)
		}
	})
}
