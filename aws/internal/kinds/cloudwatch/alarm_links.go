package cloudwatch

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var alarmLinks = kind.All(
	kind.SendsTo("AlarmActions", "{a} notifies {b}", func(a alarm) []string { return a.Actions }, kind.Standby),
	kind.Blocks(ref.Alarm, "AlarmRule", "the rule of {a} names {b}", func(a alarm) []string {
		return alarmsInRule(val.Str(val.Of(a.Composite).AlarmRule))
	}, kind.Code("ValidationError"), kind.Boundary, kind.SweepsA, kind.Needed),
	kind.Uses(ref.Alarm, "ActionsSuppressor", "{b} suppresses the actions of {a}", func(a alarm) []string {
		return val.One(val.Of(a.Composite).ActionsSuppressor)
	}),
	kind.When(alarm.tracksATarget,
		kind.PartOf(ref.AutoScalingGroup, "AlarmActions", alarm.scaledGroups, kind.Dangling("the group that it scaled is gone", "")),
		kind.PartOf(ref.ScalingPolicy, "AlarmActions", alarm.scalingPolicies),
		// A restored scaling policy creates its own alarms again.
		kind.ManagedBy(ref.AutoScalingGroup, "AlarmActions", alarm.scaledGroups),
		kind.ManagedBy(ref.ScalingPolicy, "AlarmActions", alarm.scalingPolicies)),
	kind.When(func(a alarm) bool { return !a.tracksATarget() }, watches()),
)

// tracksATarget reports whether a target tracking policy created the alarm and will delete it. Step scaling alarms are the operator's.
func (a alarm) tracksATarget() bool {
	return strings.HasPrefix(val.Str(a.AlarmName), "TargetTracking-")
}

var groupsPolicy = regexp.MustCompile(`:scalingPolicy:.*:autoScalingGroupName/(.+):policyName/`)

func (a alarm) scaledGroups() []string {
	return val.Flat(a.Actions, func(action string) []string {
		match := groupsPolicy.FindStringSubmatch(action)
		return match[min(1, len(match)):]
	})
}

func (a alarm) scalingPolicies() []string {
	return val.Flat(a.Actions, func(action string) []string {
		policy, _, _ := strings.Cut(action, ":createdBy/")
		return val.One(val.When(strings.Contains(policy, ":scalingPolicy:") && !groupsPolicy.MatchString(action), policy))
	})
}

var (
	// A composite alarm's rule names other alarms as ALARM(one), or as AT_LEAST(2, NOT OK, (one, other)).
	ruleOperands = regexp.MustCompile(`(?:(?:ALARM|OK|INSUFFICIENT_DATA)\s*,?\s*)\(((?:"[^"]*"|[^"()])*)\)`)
	ruleName     = regexp.MustCompile(`"([^"]+)"|([^",\s]+)`)
)

func alarmsInRule(rule string) []string {
	var names []string
	for _, operands := range ruleOperands.FindAllStringSubmatch(rule, -1) {
		for _, name := range ruleName.FindAllStringSubmatch(operands[1], -1) {
			names = append(names, name[1]+name[2])
		}
	}
	return names
}

// metrics returns the metrics that the alarm reads. Another account's metric gets no dimensions, since they name nothing in this account.
func (a alarm) metrics() []types.Metric {
	m := val.Of(a.Metric)
	if m.MetricName != nil {
		return []types.Metric{{Namespace: m.Namespace, Dimensions: m.Dimensions}}
	}
	var all []types.Metric
	for _, query := range m.Metrics {
		metric := val.Of(query.MetricStat).Metric
		if metric != nil && query.AccountId != nil {
			metric = &types.Metric{}
		}
		all = append(all, val.One(metric)...)
	}
	return all
}

// subject is the kind of resource that a dimension names. The dimension's value is an id or alias or, if service is set, an ARN's suffix.
type subject struct {
	kind    ref.Kind
	service string
}

// subjects is keyed by namespace and dimension.
var subjects = map[string]subject{
	"AWS/ApplicationELB LoadBalancer": {kind: ref.LoadBalancer},
	"AWS/ApplicationELB TargetGroup":  {ref.TargetGroup, "elasticloadbalancing"},
	"AWS/DynamoDB TableName":          {kind: ref.DynamoDBTable},
	"AWS/EBS VolumeId":                {kind: ref.Volume},
	"AWS/EC2 AutoScalingGroupName":    {kind: ref.AutoScalingGroup},
	"AWS/EC2 InstanceId":              {kind: ref.Instance},
	"AWS/EFS FileSystemId":            {kind: ref.EFSFileSystem},
	"AWS/ELB LoadBalancerName":        {kind: ref.ClassicLoadBalancer},
	"AWS/ElastiCache CacheClusterId":  {kind: ref.CacheCluster},
	"AWS/Lambda FunctionName":         {kind: ref.LambdaFunction},
	"AWS/Logs LogGroupName":           {kind: ref.LogGroup},
	"AWS/NATGateway NatGatewayId":     {kind: ref.NATGateway},
	"AWS/NetworkELB LoadBalancer":     {kind: ref.LoadBalancer},
	"AWS/NetworkELB TargetGroup":      {ref.TargetGroup, "elasticloadbalancing"},
	"AWS/RDS DBClusterIdentifier":     {kind: ref.DBCluster},
	"AWS/RDS DBInstanceIdentifier":    {kind: ref.DBInstance},
	"AWS/Redshift ClusterIdentifier":  {kind: ref.RedshiftCluster},
	"AWS/Route53 HealthCheckId":       {kind: ref.HealthCheck},
	"AWS/S3 BucketName":               {kind: ref.S3Bucket},
	"AWS/SNS TopicName":               {ref.SNSTopic, "sns"},
	"AWS/SQS QueueName":               {ref.SQSQueue, "sqs"},
	"CWAgent InstanceId":              {kind: ref.Instance},
}

// watches links an alarm to the resources that it measures. The link blocks no delete, and only a sweep, not a subtree, adds the alarm.
func watches() kind.Links[alarm] {
	shape := kind.Shape{Link: graph.Link{Relation: graph.Blocks, Field: "Dimensions", Why: "{a} watches {b}",
		InDelete: graph.InDelete{Loose: true, Boundary: true}}}
	for _, key := range slices.Sorted(maps.Keys(subjects)) {
		shape.Kinds = append(shape.Kinds, subjects[key].kind)
	}
	return kind.Custom(shape, func(d *kind.Draft, a alarm, s kind.Shape) []graph.Link {
		known := func(m types.Metric) bool { return len(watched(d, m, s)) > 0 }
		// Sweep the alarm only if all its metrics belong to known resources. Otherwise it is still useful without them.
		if len(val.Where(a.metrics(), known)) == len(a.metrics()) {
			s.Sweep, s.Dangling, s.MayExist = graph.SweepA, "what it watches is gone", "it may be there to say so, or that may be made again"
		}
		return val.Flat(a.metrics(), func(m types.Metric) []graph.Link { return watched(d, m, s) })
	})
}

func watched(d *kind.Draft, m types.Metric, s kind.Shape) []graph.Link {
	return val.Flat(m.Dimensions, func(dimension types.Dimension) []graph.Link {
		what, known := subjects[val.Str(m.Namespace)+" "+val.Str(dimension.Name)]
		switch {
		case !known:
			return nil
		case what.service != "":
			return s.To(what.kind, d.MakeARN(what.service, val.Str(dimension.Value)))
		}
		return s.To(what.kind, val.Str(dimension.Value))
	})
}
