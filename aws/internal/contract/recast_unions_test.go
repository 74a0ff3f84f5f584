package contract

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	alarms "github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
)

// unions lists the fields that Recast could not copy, and never has to: a journal cannot hold a union, so the review says
// that the delete is for good. Each names a resource of the fixtures, and sets the field in a reply about it.
var unions = map[string]struct {
	id  string
	set func(out any)
}{
	"types.MetricAlarm.EvaluationCriteria": {"app-alarm", func(out any) {
		for _, alarm := range metricAlarms(out) {
			alarm.EvaluationCriteria = &alarms.EvaluationCriteriaMemberPromQLCriteria{}
		}
	}},
	"types.MetricAlarm.EvaluationWindow": {"app-alarm", func(out any) {
		for _, alarm := range metricAlarms(out) {
			alarm.EvaluationWindow = &alarms.EvaluationWindowMemberWallClockWindow{}
		}
	}},
	"types.SubscriptionFilter.OtlpDestination.Authentication": {"/app/log", func(out any) {
		if reply, ok := out.(*cloudwatchlogs.DescribeSubscriptionFiltersOutput); ok {
			to := &logs.OtlpDestinationConfiguration{Authentication: &logs.HttpAuthenticationMemberApiKey{}}
			reply.SubscriptionFilters = append(reply.SubscriptionFilters, logs.SubscriptionFilter{OtlpDestination: to})
		}
	}},
}

func metricAlarms(out any) (all []*alarms.MetricAlarm) {
	if reply, ok := out.(*cloudwatch.DescribeAlarmsOutput); ok {
		for i := range reply.MetricAlarms {
			all = append(all, &reply.MetricAlarms[i])
		}
	}
	return all
}

func TestAUnionThatRecastWouldLoseMakesTheDeleteForGood(t *testing.T) {
	t.Parallel()
	for field, union := range unions {
		m := Fixtures(t)
		m.Alter = func(_ api.Operation, _, out any) error { union.set(out); return nil }
		if n := m.Find(m.Scan(), union.id); n.ForGood != "a journal cannot hold its "+val.Tail(field, ".") {
			t.Errorf("with %s set, the reason that %s is for good is %q", field, n.Title(), n.ForGood)
		}
	}
}
