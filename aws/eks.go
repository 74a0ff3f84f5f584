package aws

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"unsnarl/graph"
)

var eksPage = new(int32(100))

const eksInUse = "ResourceInUseException"

var eksClusterNames = list[string]((*eks.Client).ListClusters, &eks.ListClustersInput{MaxResults: eksPage})

var _ = register(kind[types.Cluster]{
	Kind: graph.Kind{Name: "eks-cluster", Noun: "EKS cluster", Live: true, Indexed: true, Interfaces: true, Wait: 5 * time.Minute, Deadline: 30 * time.Minute,
		Touches: words("subnet security-group iam-role kms-key log-group")},
	List: each(eksClusterNames, (*eks.Client).DescribeCluster,
		func(name string) *eks.DescribeClusterInput { return &eks.DescribeClusterInput{Name: &name} },
		func(_ string, out *eks.DescribeClusterOutput) []types.Cluster { return single(out.Cluster) }),
	Find: under(eksClusterNames, func(c types.Cluster) string { return str(c.Name) }),
	Describe: func(d *draft, c types.Cluster) {
		network := val(c.ResourcesVpcConfig)
		d.ID, d.ARN, d.Name, d.VPC = str(c.Name), str(c.Arn), str(c.Name), str(network.VpcId)
		d.Created, d.Monthly = val(c.CreatedAt), priceEKSCluster
		d.state(string(c.Status), "", "DELETING")
		if val(c.DeletionProtection) {
			d.Protection = "deletionProtection"
		}
		d.note("load balancers and volumes that Kubernetes made are not deleted with it")
		d.inNetwork("resourcesVpcConfig", network.SubnetIds, network.SecurityGroupIds)
		d.hasPart("security-group", "clusterSecurityGroupId", str(network.ClusterSecurityGroupId))
		// Without its role, EKS cannot remove the cluster's interfaces and group.
		d.uses("iam-role", "{a} runs under {b}", "roleArn", tail(str(c.RoleArn), "/"), tail(str(val(c.ComputeConfig).NodeRoleArn), "/"))
		for _, e := range c.EncryptionConfig {
			d.uses("kms-key", "{a} encrypts its secrets with {b}", "encryptionConfig", str(val(e.Provider).KeyArn))
		}
		if slices.ContainsFunc(val(c.Logging).ClusterLogging, func(s types.LogSetup) bool { return val(s.Enabled) }) {
			d.uses("log-group", "{a} logs to {b}", "logging", "/aws/eks/"+d.ID+"/cluster")
		}
	},
	Unprotect: writes(do((*eks.Client).UpdateClusterConfig, func(c types.Cluster) *eks.UpdateClusterConfigInput {
		return &eks.UpdateClusterConfigInput{Name: c.Name, DeletionProtection: new(false)}
	})),
	Delete: writes(do((*eks.Client).DeleteCluster, func(c types.Cluster) *eks.DeleteClusterInput { return &eks.DeleteClusterInput{Name: c.Name} })),
	Watch:  "eks describe-cluster --name {id} --query cluster.name",
})

// inEKS is the name of something that can be described only through its cluster.
type inEKS struct{ Cluster, Name string }

func allInEKS(cluster string, names []string) []inEKS {
	return mapped(names, func(name string) inEKS { return inEKS{cluster, name} })
}

// nodeGroupOf reads the id of a node group from the tags that EKS gives to what it makes for one.
func nodeGroupOf(tags map[string]string) string {
	if tags["eks:nodegroup-name"] == "" {
		return ""
	}
	return tags["eks:cluster-name"] + "/" + tags["eks:nodegroup-name"]
}

var nodeGroupNames = each(eksClusterNames, (*eks.Client).ListNodegroups,
	func(cluster string) *eks.ListNodegroupsInput {
		return &eks.ListNodegroupsInput{ClusterName: &cluster, MaxResults: eksPage}
	},
	func(cluster string, out *eks.ListNodegroupsOutput) []inEKS { return allInEKS(cluster, out.Nodegroups) })

var _ = register(kind[types.Nodegroup]{
	Kind: graph.Kind{Name: "eks-node-group", Noun: "node group", Indexed: true, Wait: 5 * time.Minute, Deadline: 60 * time.Minute,
		Touches: words("eks-cluster auto-scaling-group subnet security-group iam-role launch-template key-pair")},
	Within: words("eks-cluster"),
	List: each(nodeGroupNames, (*eks.Client).DescribeNodegroup,
		func(g inEKS) *eks.DescribeNodegroupInput {
			return &eks.DescribeNodegroupInput{ClusterName: &g.Cluster, NodegroupName: &g.Name}
		},
		func(_ inEKS, out *eks.DescribeNodegroupOutput) []types.Nodegroup { return single(out.Nodegroup) }),
	Find: under(nodeGroupNames, func(g types.Nodegroup) inEKS { return inEKS{str(g.ClusterName), str(g.NodegroupName)} }),
	Describe: func(d *draft, g types.Nodegroup) {
		d.ID, d.ARN, d.Name, d.Created = str(g.ClusterName)+"/"+str(g.NodegroupName), str(g.NodegroupArn), str(g.NodegroupName), val(g.CreatedAt)
		d.state(string(g.Status), "", "DELETING")
		if g.Status == types.NodegroupStatusDeleteFailed {
			issues := mapped(val(g.Health).Issues, func(i types.Issue) string { return string(i.Code) + ": " + str(i.Message) })
			d.Failed = cmp.Or(strings.Join(issues, "; "), string(g.Status))
		}
		d.inEKSCluster(str(g.ClusterName))
		made := val(g.Resources)
		d.manages("auto-scaling-group", "resources", mapped(made.AutoScalingGroups, func(a types.AutoScalingGroup) string { return str(a.Name) })...)
		d.hasPart("security-group", "remoteAccessSecurityGroup", str(made.RemoteAccessSecurityGroup))
		d.uses("subnet", "{a} launches nodes in {b}", "subnets", g.Subnets...)
		d.uses("iam-role", "the nodes of {a} run under {b}", "nodeRole", tail(str(g.NodeRole), "/"))
		d.uses("launch-template", "{a} launches nodes from {b}", "launchTemplate", str(val(g.LaunchTemplate).Id))
		d.uses("key-pair", "{a} launches nodes with {b}", "remoteAccess", str(val(g.RemoteAccess).Ec2SshKey))
	},
	Delete: writes(do((*eks.Client).DeleteNodegroup, func(g types.Nodegroup) *eks.DeleteNodegroupInput {
		return &eks.DeleteNodegroupInput{ClusterName: g.ClusterName, NodegroupName: g.NodegroupName}
	})),
	Watch: "eks describe-nodegroup --cluster-name {ClusterName} --nodegroup-name {NodegroupName} --query nodegroup.nodegroupName",
})

var fargateProfileNames = each(eksClusterNames, (*eks.Client).ListFargateProfiles,
	func(cluster string) *eks.ListFargateProfilesInput {
		return &eks.ListFargateProfilesInput{ClusterName: &cluster, MaxResults: eksPage}
	},
	func(cluster string, out *eks.ListFargateProfilesOutput) []inEKS {
		return allInEKS(cluster, out.FargateProfileNames)
	})

var _ = register(kind[types.FargateProfile]{
	Kind: graph.Kind{Name: "fargate-profile", Noun: "Fargate profile", Indexed: true, Wait: 3 * time.Minute, Deadline: 30 * time.Minute,
		Touches: words("eks-cluster subnet iam-role")},
	Within: words("eks-cluster"),
	List: each(fargateProfileNames, (*eks.Client).DescribeFargateProfile,
		func(p inEKS) *eks.DescribeFargateProfileInput {
			return &eks.DescribeFargateProfileInput{ClusterName: &p.Cluster, FargateProfileName: &p.Name}
		},
		func(_ inEKS, out *eks.DescribeFargateProfileOutput) []types.FargateProfile {
			return single(out.FargateProfile)
		}),
	Find: under(fargateProfileNames, func(p types.FargateProfile) inEKS { return inEKS{str(p.ClusterName), str(p.FargateProfileName)} }),
	Describe: func(d *draft, p types.FargateProfile) {
		cluster := str(p.ClusterName)
		d.ID, d.ARN, d.Name, d.Created = cluster+"/"+str(p.FargateProfileName), str(p.FargateProfileArn), str(p.FargateProfileName), val(p.CreatedAt)
		d.Queue = "Fargate profiles of " + cluster + " in " + d.Region // AWS refuses a delete while another is under way
		d.state(string(p.Status), "", "DELETING")
		if p.Status == types.FargateProfileStatusDeleteFailed {
			issues := mapped(val(p.Health).Issues, func(i types.FargateProfileIssue) string { return string(i.Code) + ": " + str(i.Message) })
			d.Failed = cmp.Or(strings.Join(issues, "; "), string(p.Status))
		}
		d.inEKSCluster(cluster)
		d.uses("subnet", "{a} starts pods in {b}", "subnets", p.Subnets...)
		d.uses("iam-role", "the pods of {a} start under {b}", "podExecutionRoleArn", tail(str(p.PodExecutionRoleArn), "/"))
	},
	Delete: writes(do((*eks.Client).DeleteFargateProfile, func(p types.FargateProfile) *eks.DeleteFargateProfileInput {
		return &eks.DeleteFargateProfileInput{ClusterName: p.ClusterName, FargateProfileName: p.FargateProfileName}
	})),
	Watch: "eks describe-fargate-profile --cluster-name {ClusterName} --fargate-profile-name {FargateProfileName} --query fargateProfile.fargateProfileName",
})

// inEKSCluster makes something the cluster's, and kept with it, although it needs a call of its own first.
func (d *draft) inEKSCluster(name string) {
	d.partOf("eks-cluster", "clusterName", name)
	d.blocks("eks-cluster", "{a} is in {b}", "clusterName", name).code(eksInUse)
}
