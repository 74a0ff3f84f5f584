package ecs

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type capacityProvider struct {
	types.CapacityProvider
	Clusters []string // the clusters that it is associated with
}

var capacityProviders = kind.List[types.CapacityProvider]((*ecs.Client).DescribeCapacityProviders,
	&ecs.DescribeCapacityProvidersInput{Include: []types.CapacityProviderField{types.CapacityProviderFieldTags}})

const managedField, launchesWith = "managedInstancesProvider", "{a} launches instances with {b}"

var _ = kind.Register(kind.Spec[capacityProvider]{
	Kind: graph.Kind{Name: "capacity-provider", Noun: "capacity provider", Indexed: true, Wait: 10 * time.Second, Deadline: 20 * time.Minute,
		Plumbing: true},
	Known: kind.Known{ARNs: "ecs:capacity-provider", Terraform: "aws_ecs_capacity_provider", Stack: "AWS::ECS::CapacityProvider"},
	List: kind.Join(capacityProviders, clusters, func(all []types.CapacityProvider, clusters []types.Cluster) []capacityProvider {
		return val.Map(all, func(p types.CapacityProvider) capacityProvider {
			users := val.Where(clusters, func(c types.Cluster) bool { return slices.Contains(c.CapacityProviders, val.Str(p.Name)) })
			return capacityProvider{p, val.Map(users, func(c types.Cluster) string { return val.Str(c.ClusterArn) })}
		})
	}),
	Tags: kind.TagsInline,
	// These are its users.
	Provenance: []string{"Clusters"},
	Describe: func(d *kind.Draft, p capacityProvider) {
		d.ID, d.ARN, d.Name = val.Str(p.CapacityProviderArn), val.Str(p.CapacityProviderArn), val.Str(p.Name)
		d.Gone = d.Name == "FARGATE" || d.Name == "FARGATE_SPOT" // AWS's own
		d.State(string(p.Status), "INACTIVE", "DEPROVISIONING")
		d.State(string(p.UpdateStatus), "DELETE_COMPLETE", "DELETE_IN_PROGRESS")
		if p.UpdateStatus == types.CapacityProviderUpdateStatusDeleteFailed {
			d.Failed = cmp.Or(val.Str(p.UpdateStatusReason), string(p.UpdateStatus))
		}
		d.Alias(d.Name)
		if !p.managed() {
			d.Orphan("no cluster is associated with it")
		}
	},
	Price: kind.Free[capacityProvider],
	Links: kind.All(
		// A Managed Instances provider belongs to one cluster, so it is deleted before the cluster. Other providers are deleted after.
		kind.When(capacityProvider.managed,
			kind.Blocks(ref.ECSCluster, "cluster", "{a} is in {b}", capacityProvider.clusters,
				kind.Code("ClusterContainsCapacityProviderException")),
			kind.Uses(ref.IAMRole, managedField, launchesWith, func(p capacityProvider) []string {
				return []string{ref.RoleName(val.Str(p.ManagedInstancesProvider.InfrastructureRoleArn))}
			}),
			kind.Uses(ref.InstanceProfile, managedField, launchesWith, func(p capacityProvider) []string {
				return []string{ref.RoleName(val.Str(p.launch().Ec2InstanceProfileArn))}
			}),
			kind.Uses(ref.Subnet, managedField, launchesWith, func(p capacityProvider) []string {
				return val.Of(p.launch().NetworkConfiguration).Subnets
			}),
			kind.Uses(ref.SecurityGroup, managedField, launchesWith, func(p capacityProvider) []string {
				return val.Of(p.launch().NetworkConfiguration).SecurityGroups
			})),
		kind.When(func(p capacityProvider) bool { return !p.managed() },
			kind.BlockedBy(ref.ECSCluster, "capacityProviders", "{a} is associated with {b}", capacityProvider.clusters,
				kind.Code("ResourceInUseException"), kind.Boundary),
			kind.UsedBy(ref.ECSCluster, "capacityProviders", "{a} places tasks through {b}", capacityProvider.clusters, kind.Loose),
			// Loose, because the group is deleted first: its instances block the cluster, which blocks the provider.
			kind.Uses(ref.AutoScalingGroup, "autoScalingGroupProvider", "{a} scales {b}", func(p capacityProvider) []string {
				return []string{val.Tail(val.Str(val.Of(p.AutoScalingGroupProvider).AutoScalingGroupArn), ":autoScalingGroupName/")}
			}, kind.Loose)),
	),
	Delete: kind.Do((*ecs.Client).DeleteCapacityProvider, func(p capacityProvider) *ecs.DeleteCapacityProviderInput {
		return &ecs.DeleteCapacityProviderInput{CapacityProvider: p.CapacityProviderArn, Cluster: p.Cluster}
	}),
	Retag: retag,
	Watch: "ecs describe-capacity-providers --capacity-providers {id} --query capacityProviders[?status!='INACTIVE'].name",
})

func (p capacityProvider) managed() bool      { return p.ManagedInstancesProvider != nil }
func (p capacityProvider) clusters() []string { return p.Clusters }

func (p capacityProvider) launch() types.InstanceLaunchTemplate {
	return val.Of(p.ManagedInstancesProvider.InstanceLaunchTemplate)
}
