package codedeploy

import (
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/codedeploy"
	"github.com/aws/aws-sdk-go-v2/service/codedeploy/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type group = types.DeploymentGroupInfo

var groupNames = kind.Each(applications, (*codedeploy.Client).ListDeploymentGroups,
	func(name string) *codedeploy.ListDeploymentGroupsInput {
		return &codedeploy.ListDeploymentGroupsInput{ApplicationName: &name}
	},
	func(application string, out *codedeploy.ListDeploymentGroupsOutput) []group {
		return val.Map(out.DeploymentGroups, func(name string) group { return group{ApplicationName: &application, DeploymentGroupName: &name} })
	})

var _ = kind.Register(kind.Spec[group]{
	Kind: graph.Kind{Name: "codedeploy-group", Noun: "deployment group", Indexed: true},
	Known: kind.Known{ARNs: "codedeploy:deploymentgroup", Terraform: "aws_codedeploy_deployment_group",
		Stack: "AWS::CodeDeploy::DeploymentGroup"},
	List: kind.Each(groupNames, (*codedeploy.Client).GetDeploymentGroup,
		func(g group) *codedeploy.GetDeploymentGroupInput {
			return &codedeploy.GetDeploymentGroupInput{ApplicationName: g.ApplicationName, DeploymentGroupName: g.DeploymentGroupName}
		},
		func(_ group, out *codedeploy.GetDeploymentGroupOutput) []group {
			return val.One(out.DeploymentGroupInfo)
		}),
	Find:    kind.Under(groupNames, func(g group) group { return g }),
	Tags:    tags,
	Secrets: []string{"TargetRevision"},
	Describe: func(d *kind.Draft, g group) {
		d.Is(new(val.Str(g.ApplicationName)+"/"+val.Str(g.DeploymentGroupName)), "codedeploy", "deploymentgroup:")
		d.Name, d.Version = val.Str(g.DeploymentGroupName), val.Str(g.DeploymentGroupId)
		d.Alias(d.Version)
		last := val.Of(g.LastAttemptedDeployment)
		if last.CreateTime != nil {
			d.Fact("deployed", last.CreateTime.UTC().Format(time.DateOnly))
		}
		if last.Status == types.DeploymentStatusInProgress {
			d.Working, d.Breaks = "it is deploying", "it is deploying"
		}
	},
	Price: kind.Free[group],
	Links: kind.All(
		kind.PartOf(ref.CodeDeployApplication, "applicationName", func(g group) []string { return val.Strs(g.ApplicationName) }),
		kind.RunsUnder("serviceRoleArn", func(g group) []string { return val.Strs(g.ServiceRoleArn) }),
		kind.Uses(ref.AutoScalingGroup, "autoScalingGroups", "{a} deploys to {b}",
			func(g group) []string {
				return val.Map(g.AutoScalingGroups, func(s types.AutoScalingGroup) string { return val.Str(s.Name) })
			}, kind.SweepsA),
		kind.Uses(ref.ECSService, "ecsServices", "{a} deploys to {b}", func(g group) []string {
			return val.Map(g.EcsServices, func(s types.ECSService) string {
				return "service/" + val.Str(s.ClusterName) + "/" + val.Str(s.ServiceName)
			})
		}, kind.SweepsA),
		kind.Within(func(g group) []types.LoadBalancerInfo { return val.One(g.LoadBalancerInfo) }, trafficLinks),
		kind.Uses(ref.S3Bucket, "targetRevision", "{a} deploys a revision from {b}", func(g group) []string {
			return val.One(val.Of(val.Of(g.TargetRevision).S3Location).Bucket)
		}),
		kind.Uses(ref.Alarm, "alarmConfiguration", "{a} rolls back on {b}", func(g group) []string {
			return val.Map(val.Of(g.AlarmConfiguration).Alarms, func(a types.Alarm) string { return val.Str(a.Name) })
		}),
		kind.Uses(ref.SNSTopic, "triggerConfigurations", "{a} reports to {b}", func(g group) []string {
			return val.Map(g.TriggerConfigurations, func(t types.TriggerConfig) string { return val.Str(t.TriggerTargetArn) })
		}),
	),
	Delete: kind.NewWrite(deleteGroup,
		func(g group, _ string) []kind.Command {
			return []kind.Command{kind.CommandFor(removal.Operation, removalOf(g))}
		},
		api.For((*autoscaling.Client).DeleteLifecycleHook), removal),
	Mend:  kind.Mend[group]{Harmless: "the group itself goes first, and then only the hooks that it left"},
	Retag: retag,
})

var removal = api.For((*codedeploy.Client).DeleteDeploymentGroup)

func removalOf(g group) *codedeploy.DeleteDeploymentGroupInput {
	return &codedeploy.DeleteDeploymentGroupInput{ApplicationName: g.ApplicationName, DeploymentGroupName: g.DeploymentGroupName}
}

// deleteGroup also deletes the lifecycle hooks that CodeDeploy failed to remove, which it lists in a successful reply. A leftover hook
// would make every later launch in its Auto Scaling group fail.
func deleteGroup(j *kind.Job, g *group) error {
	out, err := api.Call(j.Ctx, j.Site, (*codedeploy.Client).DeleteDeploymentGroup, removalOf(*g))
	if err != nil {
		return err
	}
	var errs []error
	for _, left := range out.HooksNotCleanedUp {
		for _, hook := range append(val.One(left.Hook), val.One(left.TerminationHook)...) {
			j.Say("removes the lifecycle hook that CodeDeploy left on " + text.Clean(val.Str(left.Name)))
			_, err = api.Call(j.Ctx, j.Site, (*autoscaling.Client).DeleteLifecycleHook,
				&autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: left.Name, LifecycleHookName: &hook})
			errs = append(errs, api.UnlessGone(err))
		}
	}
	return errors.Join(errs...)
}

// Between deployments, one target group of a pair has no listener and no target.
var trafficLinks = kind.All(
	kind.Uses(ref.TargetGroup, "loadBalancerInfo", "{a} shifts traffic to {b}", func(b types.LoadBalancerInfo) []string {
		paired := val.Flat(b.TargetGroupPairInfoList, func(p types.TargetGroupPairInfo) []types.TargetGroupInfo { return p.TargetGroups })
		return val.Map(append(paired, b.TargetGroupInfoList...), func(g types.TargetGroupInfo) string { return val.Str(g.Name) })
	}),
	kind.Uses(ref.Listener, "loadBalancerInfo", "{a} shifts the traffic of {b}", func(b types.LoadBalancerInfo) []string {
		return val.Flat(b.TargetGroupPairInfoList, func(p types.TargetGroupPairInfo) []string {
			return slices.Concat(val.Of(p.ProdTrafficRoute).ListenerArns, val.Of(p.TestTrafficRoute).ListenerArns)
		})
	}),
	kind.Uses(ref.ClassicLoadBalancer, "loadBalancerInfo", "{a} shifts the traffic of {b}", func(b types.LoadBalancerInfo) []string {
		return val.Map(b.ElbInfoList, func(e types.ELBInfo) string { return val.Str(e.Name) })
	}),
)
