package cloudwatch

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const (
	priceMetric         = 0.10 // for each metric that an alarm reads
	priceFastMetric     = 0.30 // for each metric that it reads more than once a minute
	priceCompositeAlarm = 0.50
)

// alarm is a metric, composite or log alarm. The three types share one namespace and one delete call.
type alarm struct {
	AlarmName, AlarmArn *string
	Updated             *time.Time
	Actions             []string

	Metric    *types.MetricAlarm
	Composite *types.CompositeAlarm
	Log       *types.LogAlarm
}

func alarmsIn(out *cloudwatch.DescribeAlarmsOutput) []alarm {
	return slices.Concat(
		val.Map(out.MetricAlarms, func(a types.MetricAlarm) alarm {
			return alarm{AlarmName: a.AlarmName, AlarmArn: a.AlarmArn, Updated: a.AlarmConfigurationUpdatedTimestamp, Metric: &a,
				Actions: slices.Concat(a.AlarmActions, a.OKActions, a.InsufficientDataActions)}
		}),
		val.Map(out.CompositeAlarms, func(a types.CompositeAlarm) alarm {
			return alarm{AlarmName: a.AlarmName, AlarmArn: a.AlarmArn, Updated: a.AlarmConfigurationUpdatedTimestamp, Composite: &a,
				Actions: slices.Concat(a.AlarmActions, a.OKActions, a.InsufficientDataActions)}
		}),
		val.Map(out.LogAlarms, func(a types.LogAlarm) alarm {
			return alarm{AlarmName: a.AlarmName, AlarmArn: a.AlarmArn, Updated: a.AlarmConfigurationUpdatedTimestamp, Log: &a,
				Actions: slices.Concat(a.AlarmActions, a.OKActions, a.InsufficientDataActions)}
		}))
}

// alarmsNamed asks for every alarm type, since DescribeAlarms defaults to metric alarms. With no names it asks for all alarms.
func alarmsNamed(alarms []alarm) *cloudwatch.DescribeAlarmsInput {
	names := val.Flat(alarms, func(a alarm) []string { return val.One(a.AlarmName) })
	return &cloudwatch.DescribeAlarmsInput{AlarmNames: names, AlarmTypes: types.AlarmType("").Values(), MaxRecords: new(int32(100))}
}

var _ = kind.Register(kind.Spec[alarm]{
	Kind: graph.Kind{Name: "alarm", Noun: "alarm", Watches: true, Indexed: true, Redated: true, Differs: []string{
		"StateValue", "StateReason", "StateReasonData", "EvaluationState", "ActionsSuppressedBy", "ActionsSuppressedReason", "QueryARN",
	}},
	Known: kind.Known{ARNs: "cloudwatch:alarm", Terraform: "aws_cloudwatch_metric_alarm aws_cloudwatch_composite_alarm",
		Stack: "AWS::CloudWatch::Alarm AWS::CloudWatch::CompositeAlarm", Words: "metricalarm cloudwatchalarm"},
	List: kind.ListBy((*cloudwatch.Client).DescribeAlarms, alarmsNamed(nil), alarmsIn),
	Find: kind.FindWith(func(l *kind.Look, known []alarm) ([]alarm, error) {
		return kind.Fetch(l, kind.Each(kind.Chunks(kind.Fixed(known...), 100), (*cloudwatch.Client).DescribeAlarms, alarmsNamed,
			func(_ []alarm, out *cloudwatch.DescribeAlarmsOutput) []alarm { return alarmsIn(out) }))
	}),
	Tags: kind.TagsByARN((*cloudwatch.Client).ListTagsForResource, "ResourceARN"),
	// Why its state last changed.
	Provenance: []string{"StateReason", "StateReasonData"},
	Describe: func(d *kind.Draft, a alarm) {
		// An alarm has no creation time. The last update stands in, since it never makes the alarm look older than it is.
		d.ID, d.Name, d.ARN, d.Created = val.Str(a.AlarmName), val.Str(a.AlarmName), val.Str(a.AlarmArn), val.Of(a.Updated)
		state := val.Of(a.Metric).StateValue + val.Of(a.Composite).StateValue + val.Of(a.Log).StateValue
		d.Fact("status", strings.ToLower(string(state)))
		d.Fact("metric", val.Str(val.Of(a.Metric).MetricName))
		if a.tracksATarget() {
			d.ForGood = "a scaling policy makes its own alarms"
		}
	},
	Price: alarmPrice,
	Billed: kind.Billed(kind.Months("CW:AlarmMonitorUsage", "alarm metric"),
		kind.Months("CW:HighResAlarmMonitorUsage", "alarm metric"), kind.Months("CW:CompositeAlarmMonitorUsage", ""),
		kind.Uncounted("CW:MetricInsightAlarmUsage")),
	Links: alarmLinks,
	// DeleteAlarms accepts at most one composite alarm. So each of those is a group of its own.
	Delete: kind.DoTogether(100, (*cloudwatch.Client).DeleteAlarms,
		func(a alarm) *cloudwatch.DeleteAlarmsInput {
			return &cloudwatch.DeleteAlarmsInput{AlarmNames: val.One(a.AlarmName)}
		},
		func(a alarm) string { return val.Str(val.Of(a.Composite).AlarmName) },
		func(first, other *cloudwatch.DeleteAlarmsInput) bool {
			first.AlarmNames = append(first.AlarmNames, other.AlarmNames...)
			return true
		}),
	Restore: kind.Restore[alarm]{Calls: kind.Writes(
		kind.Make((*cloudwatch.Client).PutMetricAlarm,
			func(_ *kind.Job, a alarm) *cloudwatch.PutMetricAlarmInput {
				return val.When(a.Metric != nil, *val.Recast[cloudwatch.PutMetricAlarmInput](a.Metric))
			},
			func(a *alarm, _ *cloudwatch.PutMetricAlarmOutput) { a.Updated = nil }),
		kind.Make((*cloudwatch.Client).PutCompositeAlarm,
			func(_ *kind.Job, a alarm) *cloudwatch.PutCompositeAlarmInput {
				return val.When(a.Composite != nil, *val.Recast[cloudwatch.PutCompositeAlarmInput](a.Composite))
			},
			func(a *alarm, _ *cloudwatch.PutCompositeAlarmOutput) { a.Updated = nil }),
		kind.Make((*cloudwatch.Client).PutLogAlarm,
			func(_ *kind.Job, a alarm) *cloudwatch.PutLogAlarmInput {
				in := val.Recast[cloudwatch.PutLogAlarmInput](a.Log)
				if in.ScheduledQueryConfiguration != nil {
					in.ScheduledQueryConfiguration.QueryARN = nil // the query was deleted with the alarm, and AWS creates a new one
				}
				return val.When(a.Log != nil, *in)
			},
			func(a *alarm, _ *cloudwatch.PutLogAlarmOutput) { a.Updated = nil }))},
	Retag: kind.RetagByARN((*cloudwatch.Client).TagResource, (*cloudwatch.Client).UntagResource, "ResourceARN"),
})

func alarmPrice(a alarm) kind.Cost {
	period, metrics := val.Of(val.Of(a.Metric).Period), float64(max(1, len(a.metrics())))
	if val.Str(val.Of(a.Metric).ThresholdMetricId) != "" {
		metrics += 2 // the bounds of its anomaly band
	}
	switch {
	case a.Composite != nil:
		return kind.Charged("CW:CompositeAlarmMonitorUsage", 1, priceCompositeAlarm)
	case period > 0 && period < 60:
		return kind.Charged("CW:HighResAlarmMonitorUsage", metrics, priceFastMetric)
	}
	// A log alarm is also billed for its queries, at an unknown cost.
	return kind.ChargedIf("CW:AlarmMonitorUsage", metrics, priceMetric, a.Log == nil)
}
