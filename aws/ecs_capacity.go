package aws

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/graph"
)

type capacityProvider struct {
	types.CapacityProvider
	Clusters []string // those that it is associated with
}

var capacityProviders = list[types.CapacityProvider]((*ecs.Client).DescribeCapacityProviders,
	&ecs.DescribeCapacityProvidersInput{Include: []types.CapacityProviderField{types.CapacityProviderFieldTags}})

var _ = register(kind[capacityProvider]{
	Kind: graph.Kind{Name: "capacity-provider", Noun: "capacity provider", Indexed: true, Wait: 10 * time.Second, Deadline: 20 * time.Minute,
		Touches: words("auto-scaling-group ecs-cluster subnet security-group iam-role instance-profile")},
	List: join(capacityProviders, ecsClusters, func(all []types.CapacityProvider, clusters []types.Cluster) []capacityProvider {
		return mapped(all, func(p types.CapacityProvider) capacityProvider {
			users := where(clusters, func(c types.Cluster) bool { return slices.Contains(c.CapacityProviders, str(p.Name)) })
			return capacityProvider{p, mapped(users, func(c types.Cluster) string { return str(c.ClusterArn) })}
		})
	}),
	Describe: func(d *draft, p capacityProvider) {
		d.ID, d.ARN, d.Name = str(p.CapacityProviderArn), str(p.CapacityProviderArn), str(p.Name)
		d.gone = d.Name == "FARGATE" || d.Name == "FARGATE_SPOT" // AWS's own
		d.state(string(p.Status), "INACTIVE", "DEPROVISIONING")
		d.state(string(p.UpdateStatus), "DELETE_COMPLETE", "DELETE_IN_PROGRESS")
		if p.UpdateStatus == types.CapacityProviderUpdateStatusDeleteFailed {
			d.Failed = cmp.Or(str(p.UpdateStatusReason), string(p.UpdateStatus))
		}
		d.alias(d.Name)
		// Managed Instances live inside one cluster, and so go before it rather than after.
		if managed := p.ManagedInstancesProvider; managed != nil {
			const why, field = "{a} launches instances with {b}", "managedInstancesProvider"
			launch := val(managed.InstanceLaunchTemplate)
			d.blocks("ecs-cluster", "{a} is in {b}", "cluster", p.Clusters...).code("ClusterContainsCapacityProviderException")
			d.uses("iam-role", why, field, tail(str(managed.InfrastructureRoleArn), "/"))
			d.uses("instance-profile", why, field, tail(str(launch.Ec2InstanceProfileArn), "/"))
			d.uses("subnet", why, field, val(launch.NetworkConfiguration).Subnets...)
			d.uses("security-group", why, field, val(launch.NetworkConfiguration).SecurityGroups...)
			return
		}
		d.idle("no cluster is associated with it")
		d.blockedBy("ecs-cluster", "{a} is associated with {b}", "capacityProviders", p.Clusters...).code("ResourceInUseException").guard()
		// The group goes first: its instances hold the cluster, which holds the provider.
		group := tail(str(val(p.AutoScalingGroupProvider).AutoScalingGroupArn), ":autoScalingGroupName/")
		d.uses("auto-scaling-group", "{a} scales {b}", "autoScalingGroupProvider", group).loose()
	},
	Delete: writes(do((*ecs.Client).DeleteCapacityProvider, func(p capacityProvider) *ecs.DeleteCapacityProviderInput {
		return &ecs.DeleteCapacityProviderInput{CapacityProvider: p.CapacityProviderArn, Cluster: p.Cluster}
	})),
	Watch: "ecs describe-capacity-providers --capacity-providers {id} --query capacityProviders[?status!='INACTIVE'].name",
})

type containerInstance struct {
	types.ContainerInstance
	ClusterArn *string
}

var containerInstanceARNs = each(ecsClusterARNs, (*ecs.Client).ListContainerInstances,
	func(cluster string) *ecs.ListContainerInstancesInput {
		return &ecs.ListContainerInstancesInput{Cluster: &cluster, MaxResults: ecsPage}
	},
	func(cluster string, out *ecs.ListContainerInstancesOutput) []inCluster {
		return allIn(cluster, out.ContainerInstanceArns)
	})

var _ = register(kind[containerInstance]{
	Kind: graph.Kind{Name: "container-instance", Noun: "container instance", Verb: "deregister", Indexed: true, Deadline: 10 * time.Minute,
		Touches: words("ecs-cluster instance")},
	Within: words("instance"),
	List: each(byCluster(containerInstanceARNs, 100), (*ecs.Client).DescribeContainerInstances,
		func(b clusterBatch) *ecs.DescribeContainerInstancesInput {
			return &ecs.DescribeContainerInstancesInput{Cluster: b.cluster, ContainerInstances: b.arns, Include: []types.ContainerInstanceField{types.ContainerInstanceFieldTags}}
		},
		func(b clusterBatch, out *ecs.DescribeContainerInstancesOutput) []containerInstance {
			return mapped(out.ContainerInstances, func(i types.ContainerInstance) containerInstance {
				i.Attributes = nil // some seventy capabilities of the agent
				return containerInstance{i, b.cluster}
			})
		}),
	Find: under(containerInstanceARNs, func(i containerInstance) inCluster { return inCluster{str(i.ClusterArn), str(i.ContainerInstanceArn)} }),
	Describe: func(d *draft, i containerInstance) {
		host := str(i.Ec2InstanceId)
		d.ID, d.ARN, d.Name, d.Created = str(i.ContainerInstanceArn), str(i.ContainerInstanceArn), "on "+host, val(i.RegisteredAt)
		d.state(str(i.Status), "INACTIVE", "DEREGISTERING")
		d.blocks("ecs-cluster", host+" is registered with {b}", "containerInstanceArn", str(i.ClusterArn)).code("ClusterContainsContainerInstancesException")
		// Termination deregisters it only if its agent is connected, so it may need a call of its own.
		if strings.HasPrefix(host, "i-") {
			d.partOf("instance", "ec2InstanceId", host).with(func(l *graph.Link) { l.Dangling = "its instance, " + host + ", is gone" })
		}
	},
	Delete: writes(do((*ecs.Client).DeregisterContainerInstance, func(i containerInstance) *ecs.DeregisterContainerInstanceInput {
		return &ecs.DeregisterContainerInstanceInput{Cluster: i.ClusterArn, ContainerInstance: i.ContainerInstanceArn}
	})),
	Watch: "ecs describe-container-instances --cluster {ClusterArn} --container-instances {id} --query containerInstances[?status!='INACTIVE'].containerInstanceArn",
})
