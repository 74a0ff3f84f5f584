package ecs

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type containerInstance struct {
	types.ContainerInstance
	ClusterArn *string
}

var containerInstanceARNs = kind.Each(clusterARNs, (*ecs.Client).ListContainerInstances,
	func(cluster string) *ecs.ListContainerInstancesInput {
		return &ecs.ListContainerInstancesInput{Cluster: &cluster, MaxResults: page}
	},
	func(cluster string, out *ecs.ListContainerInstancesOutput) []inCluster {
		return allIn(cluster, out.ContainerInstanceArns)
	})

var _ = kind.Register(kind.Spec[containerInstance]{
	Kind: graph.Kind{Name: "container-instance", Noun: "container instance", Verb: "deregister", Indexed: true, Deadline: 10 * time.Minute,
		Plumbing: true},
	Known: kind.Known{ARNs: "ecs:container-instance"},
	List: kind.Each(byCluster(containerInstanceARNs, 100), (*ecs.Client).DescribeContainerInstances,
		func(b clusterBatch) *ecs.DescribeContainerInstancesInput {
			include := []types.ContainerInstanceField{types.ContainerInstanceFieldTags}
			return &ecs.DescribeContainerInstancesInput{Cluster: b.cluster, ContainerInstances: b.arns, Include: include}
		},
		func(b clusterBatch, out *ecs.DescribeContainerInstancesOutput) []containerInstance {
			return val.Map(out.ContainerInstances, func(i types.ContainerInstance) containerInstance {
				i.Attributes = nil // dropped: about seventy agent capabilities
				return containerInstance{i, b.cluster}
			})
		}),
	Find: kind.Under(containerInstanceARNs, func(i containerInstance) inCluster {
		return inCluster{val.Str(i.ClusterArn), val.Str(i.ContainerInstanceArn)}
	}),
	Tags: kind.TagsInline,
	Describe: func(d *kind.Draft, i containerInstance) {
		d.ID, d.ARN = val.Str(i.ContainerInstanceArn), val.Str(i.ContainerInstanceArn)
		d.Name, d.Created = "on "+i.host(), val.Of(i.RegisteredAt)
		d.State(val.Str(i.Status), "INACTIVE", "DEREGISTERING")
	},
	Price: kind.Free[containerInstance],
	Links: kind.All(
		kind.Saying(
			kind.Blocks(ref.ECSCluster, "containerInstanceArn", "{a} is registered with {b}",
				func(i containerInstance) []string { return val.Strs(i.ClusterArn) }, kind.Code("ClusterContainsContainerInstancesException")),
			func(i containerInstance) string { return i.host() + " is registered with {b}" }),
		// Terminating the EC2 instance deregisters the container instance only if its agent is connected. Otherwise it needs its own call.
		kind.Refine(
			kind.PartOf(ref.Instance, "ec2InstanceId", func(i containerInstance) []string {
				return val.One(val.When(strings.HasPrefix(i.host(), "i-"), i.host()))
			}, kind.Dangling("its instance is gone", "")),
			func(_ *kind.Draft, i containerInstance, link *graph.Link) {
				link.Dangling = "its instance, " + i.host() + ", is gone"
				if i.AgentConnected {
					link.MayExist = "its agent is connected, so the instance may be in another account"
				}
			}),
	),
	Delete: kind.Do((*ecs.Client).DeregisterContainerInstance, func(i containerInstance) *ecs.DeregisterContainerInstanceInput {
		return &ecs.DeregisterContainerInstanceInput{Cluster: i.ClusterArn, ContainerInstance: i.ContainerInstanceArn}
	}),
	Retag: retag,
	Watch: "ecs describe-container-instances --cluster {ClusterArn} --container-instances {id} " +
		"--query containerInstances[?status!='INACTIVE'].containerInstanceArn",
})

func (i containerInstance) host() string { return val.Str(i.Ec2InstanceId) }
