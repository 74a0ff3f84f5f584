package autoscaling

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var retagGroup = kind.RetagWith(
	(*autoscaling.Client).CreateOrUpdateTags, func(r *graph.Resource, tags map[string]string) *autoscaling.CreateOrUpdateTagsInput {
		var was group
		_ = json.Unmarshal(r.Raw, &was) // if this fails, no tag propagates to instances
		return &autoscaling.CreateOrUpdateTagsInput{Tags: was.tagList(r.ID, tags)}
	},
	(*autoscaling.Client).DeleteTags, func(r *graph.Resource, keys []string) *autoscaling.DeleteTagsInput {
		return &autoscaling.DeleteTagsInput{Tags: val.Map(keys, func(key string) types.Tag { return tagOn(r.ID, &key) })}
	})

func tagOn(name string, key *string) types.Tag {
	return types.Tag{ResourceId: &name, ResourceType: new("auto-scaling-group"), Key: key}
}

// tagList builds the group's tags, and sets PropagateAtLaunch on the tags that had it before.
func (g group) tagList(name string, tags map[string]string) []types.Tag {
	was := val.Index(g.Tags, func(t types.TagDescription) *string { return t.Key })
	list := kind.TagList(tags, func(key, value *string) types.Tag {
		tag := tagOn(name, key)
		tag.Value, tag.PropagateAtLaunch = value, new(val.Of(was[*key].PropagateAtLaunch))
		return tag
	})
	return val.Where(list, func(t types.Tag) bool { return !strings.HasPrefix(*t.Key, "aws:") })
}

var restoreGroup = kind.Restore[group]{
	Needs: kind.Get((*autoscaling.Client).DescribePolicies,
		func(g group) *autoscaling.DescribePoliciesInput {
			return &autoscaling.DescribePoliciesInput{AutoScalingGroupName: g.AutoScalingGroupName}
		},
		func(g *group, out *autoscaling.DescribePoliciesOutput) {
			g.ScalingPolicies = append(g.ScalingPolicies, out.ScalingPolicies...)
		}),
	Without: []string{"NotificationMetadata"},
	Calls: kind.Writes(
		kind.Do((*autoscaling.Client).CreateAutoScalingGroup, group.creation),
		// The create call returns no ARN, and a capacity provider needs the group's ARN, so read it from the listing.
		kind.Await(kind.Wait{For: "it to be listed", Patience: time.Minute}, (*autoscaling.Client).DescribeAutoScalingGroups,
			func(_ *kind.Job, g group) *autoscaling.DescribeAutoScalingGroupsInput {
				return &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{g.name()}}
			},
			func(g *group, out *autoscaling.DescribeAutoScalingGroupsOutput) (bool, error) {
				made, listed := val.Index(groupsIn(out), func(now group) *string { return now.AutoScalingGroupName })[g.name()]
				if listed {
					g.AutoScalingGroupARN, g.CreatedTime = made.AutoScalingGroupARN, made.CreatedTime
				}
				return listed, nil
			}),
		kind.Do((*autoscaling.Client).SuspendProcesses, func(g group) *autoscaling.SuspendProcessesInput {
			return val.When(len(g.SuspendedProcesses) > 0, autoscaling.SuspendProcessesInput{
				AutoScalingGroupName: g.AutoScalingGroupName, ScalingProcesses: g.suspensions(),
			})
		}),
		kind.Do((*autoscaling.Client).EnableMetricsCollection, func(g group) *autoscaling.EnableMetricsCollectionInput {
			return val.When(len(g.EnabledMetrics) > 0, autoscaling.EnableMetricsCollectionInput{
				AutoScalingGroupName: g.AutoScalingGroupName, Granularity: new("1Minute"),
				Metrics: val.Map(g.EnabledMetrics, func(m types.EnabledMetric) string { return val.Str(m.Metric) }),
			})
		}),
		kind.DoEach((*autoscaling.Client).PutWarmPool, func(g group) []autoscaling.PutWarmPoolInput {
			return val.Map(val.One(g.WarmPoolConfiguration), func(p types.WarmPoolConfiguration) autoscaling.PutWarmPoolInput {
				return autoscaling.PutWarmPoolInput{
					AutoScalingGroupName: g.AutoScalingGroupName, MinSize: p.MinSize, PoolState: p.PoolState,
					MaxGroupPreparedCapacity: p.MaxGroupPreparedCapacity, InstanceReusePolicy: p.InstanceReusePolicy,
				}
			})
		}),
		kind.DoEach((*autoscaling.Client).PutNotificationConfiguration, func(g group) []autoscaling.PutNotificationConfigurationInput {
			return val.Map(g.topics(), func(topic string) autoscaling.PutNotificationConfigurationInput {
				return autoscaling.PutNotificationConfigurationInput{
					AutoScalingGroupName: g.AutoScalingGroupName, TopicARN: &topic, NotificationTypes: g.announcedOn(topic),
				}
			})
		}),
		kind.DoEach((*autoscaling.Client).PutScalingPolicy, func(g group) []autoscaling.PutScalingPolicyInput {
			return val.Map(g.ownPolicies(), func(p types.ScalingPolicy) autoscaling.PutScalingPolicyInput {
				return autoscaling.PutScalingPolicyInput{
					AutoScalingGroupName: g.AutoScalingGroupName, PolicyName: p.PolicyName, PolicyType: p.PolicyType, Enabled: p.Enabled,
					AdjustmentType: p.AdjustmentType, ScalingAdjustment: p.ScalingAdjustment, StepAdjustments: p.StepAdjustments,
					MinAdjustmentMagnitude: p.MinAdjustmentMagnitude, MetricAggregationType: p.MetricAggregationType, Cooldown: p.Cooldown,
					EstimatedInstanceWarmup: p.EstimatedInstanceWarmup, TargetTrackingConfiguration: p.TargetTrackingConfiguration,
					PredictiveScalingConfiguration: p.PredictiveScalingConfiguration,
				}
			})
		}),
		kind.Make((*autoscaling.Client).DescribePolicies,
			func(_ *kind.Job, g group) *autoscaling.DescribePoliciesInput {
				return val.When(len(g.ScalingPolicies) > 0, autoscaling.DescribePoliciesInput{AutoScalingGroupName: g.AutoScalingGroupName})
			},
			func(g *group, out *autoscaling.DescribePoliciesOutput) {
				made := val.Index(out.ScalingPolicies, func(p types.ScalingPolicy) *string { return p.PolicyName })
				for i, p := range g.ScalingPolicies {
					g.ScalingPolicies[i].PolicyARN = cmp.Or(made[val.Str(p.PolicyName)].PolicyARN, p.PolicyARN)
				}
			}),
		kind.DoEach((*autoscaling.Client).PutScheduledUpdateGroupAction, func(g group) []autoscaling.PutScheduledUpdateGroupActionInput {
			return val.Map(val.Where(g.ScheduledActions, stillToCome),
				func(a types.ScheduledUpdateGroupAction) autoscaling.PutScheduledUpdateGroupActionInput {
					return autoscaling.PutScheduledUpdateGroupActionInput{
						AutoScalingGroupName: g.AutoScalingGroupName, ScheduledActionName: a.ScheduledActionName, Recurrence: a.Recurrence,
						TimeZone: a.TimeZone, StartTime: ifFuture(a.StartTime), EndTime: a.EndTime, MinSize: a.MinSize, MaxSize: a.MaxSize,
						DesiredCapacity: a.DesiredCapacity,
					}
				})
		}),
	),
}

// creation builds the create call. It includes the tags and lifecycle hooks, so that the first instances get them.
func (g group) creation() *autoscaling.CreateAutoScalingGroupInput {
	// AWS returns both the id and the name of a launch template, but accepts only one of them.
	for _, template := range g.templates() {
		if template.LaunchTemplateId != nil {
			template.LaunchTemplateName = nil
		}
	}
	in := &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: g.AutoScalingGroupName, MinSize: g.MinSize, MaxSize: g.MaxSize, DesiredCapacity: g.DesiredCapacity,
		DesiredCapacityType: g.DesiredCapacityType, LaunchConfigurationName: g.LaunchConfigurationName, LaunchTemplate: g.LaunchTemplate,
		MixedInstancesPolicy: g.MixedInstancesPolicy, PlacementGroup: g.PlacementGroup, LoadBalancerNames: g.LoadBalancerNames,
		TargetGroupARNs: g.TargetGroupARNs, HealthCheckType: g.HealthCheckType, HealthCheckGracePeriod: g.HealthCheckGracePeriod,
		DefaultCooldown: g.DefaultCooldown, DefaultInstanceWarmup: g.DefaultInstanceWarmup, TerminationPolicies: g.TerminationPolicies,
		MaxInstanceLifetime: g.MaxInstanceLifetime, CapacityRebalance: g.CapacityRebalance,
		NewInstancesProtectedFromScaleIn: g.NewInstancesProtectedFromScaleIn, ServiceLinkedRoleARN: g.ServiceLinkedRoleARN,
		Context: g.Context, DeletionProtection: g.DeletionProtection, InstanceMaintenancePolicy: g.InstanceMaintenancePolicy,
		InstanceLifecyclePolicy: g.InstanceLifecyclePolicy, AvailabilityZoneDistribution: g.AvailabilityZoneDistribution,
		AvailabilityZoneImpairmentPolicy: g.AvailabilityZoneImpairmentPolicy,
		CapacityReservationSpecification: g.CapacityReservationSpecification,
		Tags:                             g.tagList(g.name(), kind.TagsOf(g)),
	}
	if len(g.subnets()) > 0 {
		in.VPCZoneIdentifier = g.VPCZoneIdentifier
	} else {
		in.AvailabilityZones = g.AvailabilityZones
	}
	// TrafficSources also lists the load balancers, which must not be sent twice.
	in.TrafficSources = val.Where(g.TrafficSources, func(s types.TrafficSourceIdentifier) bool { return val.Str(s.Type) == "vpc-lattice" })
	for _, h := range g.LifecycleHooks {
		in.LifecycleHookSpecificationList = append(in.LifecycleHookSpecificationList, types.LifecycleHookSpecification{
			LifecycleHookName: h.LifecycleHookName, LifecycleTransition: h.LifecycleTransition, DefaultResult: h.DefaultResult,
			HeartbeatTimeout: h.HeartbeatTimeout, NotificationTargetARN: h.NotificationTargetARN, RoleARN: h.RoleARN,
		})
	}
	return in
}

func (g group) announcedOn(topic string) []string {
	own := val.Where(g.Notifications, func(n types.NotificationConfiguration) bool { return val.Str(n.TopicARN) == topic })
	return val.Map(own, func(n types.NotificationConfiguration) string { return val.Str(n.NotificationType) })
}

// ownPolicies leaves out the scaling policy that an ECS capacity provider adds to the group.
func (g group) ownPolicies() []types.ScalingPolicy {
	return val.Where(g.ScalingPolicies, func(p types.ScalingPolicy) bool {
		return !strings.HasPrefix(val.Str(p.PolicyName), "ECSManagedAutoScalingPolicy-")
	})
}

// ifFuture returns nil for a time in the past, which AWS would reject.
func ifFuture(t *time.Time) *time.Time { return val.When(val.Of(t).After(time.Now()), val.Of(t)) }

func stillToCome(a types.ScheduledUpdateGroupAction) bool {
	ended := a.EndTime != nil && ifFuture(a.EndTime) == nil
	return !ended && (val.Str(a.Recurrence) != "" || ifFuture(a.StartTime) != nil)
}
