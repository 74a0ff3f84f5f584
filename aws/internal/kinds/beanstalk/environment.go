package beanstalk

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type environment struct {
	types.EnvironmentDescription
	Groups, Balancers []string
}

var environments = kind.ListWrapped[environment](
	(*elasticbeanstalk.Client).DescribeEnvironments, &elasticbeanstalk.DescribeEnvironmentsInput{IncludeDeleted: new(false)})

var _ = kind.Register(kind.Spec[environment]{
	Kind: graph.Kind{Name: "beanstalk-environment", Noun: "Beanstalk environment", Verb: "terminate", Live: true, Landmark: true,
		Indexed: true, Wait: 4 * time.Minute, Deadline: time.Hour},
	Known: kind.Known{
		ARNs: "elasticbeanstalk:environment", Terraform: "aws_elastic_beanstalk_environment", Stack: "AWS::ElasticBeanstalk::Environment",
	},
	List: environments,
	Tags: kind.TagsByARN((*elasticbeanstalk.Client).ListTagsForResource, "ResourceArn"),
	Details: kind.Shows("resources", kind.Get((*elasticbeanstalk.Client).DescribeEnvironmentResources,
		func(e environment) *elasticbeanstalk.DescribeEnvironmentResourcesInput {
			return &elasticbeanstalk.DescribeEnvironmentResourcesInput{EnvironmentId: e.EnvironmentId}
		},
		func(e *environment, out *elasticbeanstalk.DescribeEnvironmentResourcesOutput) {
			has := val.Of(out.EnvironmentResources)
			e.Groups = val.Map(has.AutoScalingGroups, func(g types.AutoScalingGroup) string { return val.Str(g.Name) })
			e.Balancers = val.Map(has.LoadBalancers, func(b types.LoadBalancer) string { return val.Str(b.Name) })
		}), ref.AutoScalingGroup, ref.LoadBalancer),
	Describe: func(d *kind.Draft, e environment) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(e.EnvironmentId), val.Str(e.EnvironmentName), val.Str(e.EnvironmentArn), val.Of(e.DateCreated)
		d.State(string(e.Status), "Terminated", "Terminating")
		d.Running = true
		d.Alias(ref.DNSName(e.CNAME))
		d.Fact("engine", val.Str(e.SolutionStackName))
	},
	Price: kind.Free[environment],
	Links: kind.All(
		// The environment's stack holds all its resources, except a shared load balancer.
		kind.Manages(ref.Stack, "EnvironmentId", func(e environment) []string {
			return []string{"awseb-" + val.Str(e.EnvironmentId) + "-stack"}
		}),
		kind.Manages(ref.AutoScalingGroup, "AutoScalingGroups", func(e environment) []string { return e.Groups }),
		kind.Uses(ref.LoadBalancer, "LoadBalancers", "{a} is served by {b}", func(e environment) []string { return e.Balancers }, kind.Loose),
		kind.RunsUnder("OperationsRole", func(e environment) []string { return val.Strs(e.OperationsRole) }),
	),
	Delete: kind.Do((*elasticbeanstalk.Client).TerminateEnvironment, func(e environment) *elasticbeanstalk.TerminateEnvironmentInput {
		return &elasticbeanstalk.TerminateEnvironmentInput{EnvironmentId: e.EnvironmentId}
	}),
	Retag: kind.RetagByARN(
		(*elasticbeanstalk.Client).UpdateTagsForResource, (*elasticbeanstalk.Client).UpdateTagsForResource, "ResourceArn"),
	Watch: "elasticbeanstalk describe-environments --environment-ids {id} --no-include-deleted --query Environments[].EnvironmentId",
})
