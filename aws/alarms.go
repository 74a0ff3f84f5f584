package aws

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"unsnarl/graph"
)

// alarm is any of the three sorts, which share their names and their delete call.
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
		mapped(out.MetricAlarms, func(a types.MetricAlarm) alarm {
			return alarm{a.AlarmName, a.AlarmArn, a.AlarmConfigurationUpdatedTimestamp, slices.Concat(a.AlarmActions, a.OKActions, a.InsufficientDataActions), &a, nil, nil}
		}),
		mapped(out.CompositeAlarms, func(a types.CompositeAlarm) alarm {
			return alarm{a.AlarmName, a.AlarmArn, a.AlarmConfigurationUpdatedTimestamp, slices.Concat(a.AlarmActions, a.OKActions, a.InsufficientDataActions), nil, &a, nil}
		}),
		mapped(out.LogAlarms, func(a types.LogAlarm) alarm {
			return alarm{a.AlarmName, a.AlarmArn, a.AlarmConfigurationUpdatedTimestamp, slices.Concat(a.AlarmActions, a.OKActions, a.InsufficientDataActions), nil, nil, &a}
		}))
}

var (
	// Unless it is asked for every sort, DescribeAlarms returns only metric alarms.
	alarmTypes   = types.AlarmType("").Values()
	alarmInRule  = regexp.MustCompile(`(?:ALARM|OK|INSUFFICIENT_DATA)\s*\(\s*(?:"([^"]+)"|([^")\s]+))`)
	groupsPolicy = regexp.MustCompile(`:scalingPolicy:.*:autoScalingGroupName/(.+):policyName/`)
)

var _ = register(kind[alarm]{
	Kind:   graph.Kind{Name: "alarm", Noun: "alarm", Indexed: true, Touches: words("alarm scaling-policy auto-scaling-group sns-topic lambda-function")},
	Within: words("scaling-policy auto-scaling-group"),
	List:   listBy((*cloudwatch.Client).DescribeAlarms, &cloudwatch.DescribeAlarmsInput{AlarmTypes: alarmTypes, MaxRecords: new(int32(100))}, alarmsIn),
	Find: finder[alarm]{find: func(l *look, _ source[alarm], known []alarm) ([]alarm, error) {
		return each(chunks(fixed(known...), 100), (*cloudwatch.Client).DescribeAlarms,
			func(batch []alarm) *cloudwatch.DescribeAlarmsInput {
				names := mapped(batch, func(a alarm) string { return str(a.AlarmName) })
				return &cloudwatch.DescribeAlarmsInput{AlarmNames: names, AlarmTypes: alarmTypes, MaxRecords: new(int32(100))}
			},
			func(_ []alarm, out *cloudwatch.DescribeAlarmsOutput) []alarm { return alarmsIn(out) }).get(l)
	}},
	Tags: tagsFrom((*cloudwatch.Client).ListTagsForResource, func(r *graph.Resource) *cloudwatch.ListTagsForResourceInput {
		return &cloudwatch.ListTagsForResourceInput{ResourceARN: &r.ARN}
	}),
	Describe: func(d *draft, a alarm) {
		// An alarm has no creation time. The last change never makes it seem older than it is.
		d.ID, d.Name, d.ARN, d.Created, d.Monthly = str(a.AlarmName), str(a.AlarmName), str(a.AlarmArn), val(a.Updated), priceAlarm
		d.sendsTo("{a} notifies {b}", "AlarmActions", a.Actions...)
		if a.Composite != nil {
			d.Monthly = priceCompositeAlarm
			for _, match := range alarmInRule.FindAllStringSubmatch(str(a.Composite.AlarmRule), -1) {
				d.blocks("alarm", "the rule of {a} names {b}", "AlarmRule", match[1]+match[2]).code("ValidationError").guard()
			}
		}
		// Target tracking makes and removes its own alarms. Those of step scaling are the operator's.
		for _, action := range where(a.Actions, func(string) bool { return strings.HasPrefix(d.ID, "TargetTracking-") }) {
			if match := groupsPolicy.FindStringSubmatch(action); match != nil {
				d.partOf("auto-scaling-group", "AlarmActions", match[1]).dangling("the group that it scaled is gone")
			} else if policy, _, _ := strings.Cut(action, ":createdBy/"); strings.Contains(policy, ":scalingPolicy:") {
				d.partOf("scaling-policy", "AlarmActions", policy)
			}
		}
	},
	Delete: writes(do((*cloudwatch.Client).DeleteAlarms, func(a alarm) *cloudwatch.DeleteAlarmsInput {
		return &cloudwatch.DeleteAlarmsInput{AlarmNames: single(a.AlarmName)}
	})),
})
