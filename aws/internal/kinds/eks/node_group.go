package eks

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type nodeGroup = types.Nodegroup

var nodeGroupNames = kind.Each(clusterNames, (*eks.Client).ListNodegroups,
	func(cluster string) *eks.ListNodegroupsInput {
		return &eks.ListNodegroupsInput{ClusterName: &cluster, MaxResults: page}
	},
	func(cluster string, out *eks.ListNodegroupsOutput) []inCluster { return allIn(cluster, out.Nodegroups) })

var nodeGroups = kind.Each(nodeGroupNames, (*eks.Client).DescribeNodegroup,
	func(g inCluster) *eks.DescribeNodegroupInput {
		return &eks.DescribeNodegroupInput{ClusterName: &g.Cluster, NodegroupName: &g.Name}
	},
	func(_ inCluster, out *eks.DescribeNodegroupOutput) []nodeGroup { return val.One(out.Nodegroup) })

var _ = kind.Register(kind.Spec[nodeGroup]{
	Kind:  graph.Kind{Name: "eks-node-group", Noun: "node group", Indexed: true, Wait: 5 * time.Minute, Deadline: 60 * time.Minute},
	Known: kind.Known{ARNs: "eks:nodegroup", Terraform: "aws_eks_node_group", Stack: "AWS::EKS::Nodegroup", Words: "nodegroup"},
	List:  nodeGroups,
	Find:  kind.Under(nodeGroupNames, func(g nodeGroup) inCluster { return inCluster{val.Str(g.ClusterName), val.Str(g.NodegroupName)} }),
	Tags:  kind.TagsInline,
	Describe: func(d *kind.Draft, g nodeGroup) {
		d.Name, d.ARN, d.Created = val.Str(g.NodegroupName), val.Str(g.NodegroupArn), val.Of(g.CreatedAt)
		d.ID = val.Str(g.ClusterName) + "/" + d.Name
		d.State(string(g.Status), "", "DELETING")
		if g.Status == types.NodegroupStatusDeleteFailed {
			issues := val.Map(val.Of(g.Health).Issues, func(i types.Issue) string { return string(i.Code) + ": " + val.Str(i.Message) })
			d.Failed = cmp.Or(strings.Join(issues, "; "), string(g.Status))
		}
		nodes := val.Of(val.Of(g.ScalingConfig).DesiredSize)
		d.Running = nodes > 0
		if d.Running {
			d.StopLoses = "its " + text.Count(int(nodes), "node") + " and their disks, since EKS can only scale it to zero"
		}
		if g.Status == types.NodegroupStatusCreating || g.Status == types.NodegroupStatusUpdating {
			d.Unstoppable = "EKS is changing it; park it once that is over"
		}
		d.Fact("type", strings.Join(g.InstanceTypes, ", "))
		d.Fact("nodes", datastore.Number(nodes))
	},
	Price: kind.Free[nodeGroup], // its instances are priced separately
	Links: kind.All(
		belongsToCluster(func(g nodeGroup) []string { return val.Strs(g.ClusterName) }),
		kind.Manages(ref.AutoScalingGroup, "resources", func(g nodeGroup) []string {
			return val.Map(val.Of(g.Resources).AutoScalingGroups, func(a types.AutoScalingGroup) string { return val.Str(a.Name) })
		}),
		kind.HasPart(ref.SecurityGroup, "remoteAccessSecurityGroup", func(g nodeGroup) []string {
			return val.Strs(val.Of(g.Resources).RemoteAccessSecurityGroup)
		}),
		kind.Uses(ref.Subnet, "subnets", "{a} launches nodes in {b}", func(g nodeGroup) []string { return g.Subnets }),
		kind.Uses(ref.IAMRole, "nodeRole", "the nodes of {a} run under {b}", func(g nodeGroup) []string {
			return []string{ref.RoleName(val.Str(g.NodeRole))}
		}),
		kind.Uses(ref.LaunchTemplate, "launchTemplate", "{a} launches nodes from {b}", func(g nodeGroup) []string {
			return val.Strs(val.Of(g.LaunchTemplate).Id)
		}),
		kind.Uses(ref.KeyPair, "remoteAccess", "{a} launches nodes with {b}", func(g nodeGroup) []string {
			return val.Strs(val.Of(g.RemoteAccess).Ec2SshKey)
		}),
	),
	Delete: kind.Do((*eks.Client).DeleteNodegroup, func(g nodeGroup) *eks.DeleteNodegroupInput {
		return &eks.DeleteNodegroupInput{ClusterName: g.ClusterName, NodegroupName: g.NodegroupName}
	}),
	Park: kind.Switch[nodeGroup]{
		Off: kind.Do((*eks.Client).UpdateNodegroupConfig, func(g nodeGroup) *eks.UpdateNodegroupConfigInput {
			// EKS requires a maximum of at least 1, so the maximum is left unchanged.
			return resized(g, &types.NodegroupScalingConfig{
				MinSize: new(int32(0)), DesiredSize: new(int32(0)), MaxSize: val.Of(g.ScalingConfig).MaxSize,
			})
		}),
		On: kind.Do((*eks.Client).UpdateNodegroupConfig, func(g nodeGroup) *eks.UpdateNodegroupConfigInput {
			return resized(g, g.ScalingConfig)
		}),
	},
	Retag: retag,
	Watch: "eks describe-nodegroup --cluster-name {ClusterName} --nodegroup-name {NodegroupName} --query nodegroup.nodegroupName",
})

func resized(g nodeGroup, sizes *types.NodegroupScalingConfig) *eks.UpdateNodegroupConfigInput {
	return &eks.UpdateNodegroupConfigInput{ClusterName: g.ClusterName, NodegroupName: g.NodegroupName, ScalingConfig: sizes}
}
