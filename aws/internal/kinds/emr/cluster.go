package emr

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type cluster struct {
	types.Cluster
	Instances []string
	Images    []string // the custom images of its instance groups or fleets
	Scripts   []string // the buckets of its bootstrap scripts, which run on every node that it adds
}

// Filter by state, since EMR lists a terminated cluster for two months.
var clusterIDs = kind.List[types.ClusterSummary]((*emr.Client).ListClusters, &emr.ListClustersInput{ClusterStates: []types.ClusterState{
	types.ClusterStateStarting, types.ClusterStateBootstrapping, types.ClusterStateRunning, types.ClusterStateWaiting,
	types.ClusterStateTerminating,
}})

// priceSurcharge is roughly what EMR adds to an m5.xlarge. The instances have their own prices.
const priceSurcharge = 0.048 * price.HoursAMonth

var _ = kind.Register(kind.Spec[cluster]{
	Kind: graph.Kind{Name: "emr-cluster", Noun: "EMR cluster", Verb: "terminate", Live: true, Landmark: true, Indexed: true,
		Wait: 3 * time.Minute, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "elasticmapreduce:cluster", Terraform: "aws_emr_cluster", Stack: "AWS::EMR::Cluster"},
	List: kind.Each(clusterIDs, (*emr.Client).DescribeCluster,
		func(c types.ClusterSummary) *emr.DescribeClusterInput {
			return &emr.DescribeClusterInput{ClusterId: c.Id}
		},
		func(_ types.ClusterSummary, out *emr.DescribeClusterOutput) []cluster {
			return val.Map(val.One(out.Cluster), func(c types.Cluster) cluster { return cluster{Cluster: c} })
		}),
	Find: kind.Under(clusterIDs, func(c cluster) types.ClusterSummary { return types.ClusterSummary{Id: c.Id} }),
	Tags: kind.TagsInline,
	Details: kind.Details(
		kind.Shows("instances", kind.Get((*emr.Client).ListInstances,
			func(c cluster) *emr.ListInstancesInput { return &emr.ListInstancesInput{ClusterId: c.Id} },
			func(c *cluster, out *emr.ListInstancesOutput) {
				alive := val.Where(out.Instances, func(i types.Instance) bool { return val.Of(i.Status).State != types.InstanceStateTerminated })
				c.Instances = val.Union(c.Instances, val.Map(alive, func(i types.Instance) string { return val.Str(i.Ec2InstanceId) }))
			}), ref.Instance),
		kind.Evidence("images", kind.IfAbout(ref.Image, readImages), ref.Image),
		kind.Evidence("bootstrap actions", readScripts, ref.S3Bucket)),
	Secrets: []string{"KerberosAttributes", "Configurations", "Args"},
	Describe: func(d *kind.Draft, c cluster) {
		status := val.Of(c.Status)
		d.ID, d.Name, d.ARN = val.Str(c.Id), val.Str(c.Name), val.Str(c.ClusterArn)
		d.Created = val.Of(val.Of(status.Timeline).CreationDateTime)
		d.State(string(status.State), "TERMINATED TERMINATED_WITH_ERRORS", "TERMINATING")
		d.Running, d.Data = true, "what is in its HDFS"
		d.Fact("engine", val.Str(c.ReleaseLabel))
		if val.Of(c.TerminationProtected) {
			d.Protection = "termination protection"
		}
	},
	Price:  func(c cluster) kind.Cost { return kind.Cost{USD: priceSurcharge * float64(len(c.Instances))} },
	Billed: kind.Billed(kind.Uncounted("BoxUsage*")),
	Links: kind.All(
		kind.Manages(ref.Instance, "Ec2InstanceId", func(c cluster) []string { return c.Instances }),
		kind.StartsIn("Ec2InstanceAttributes", func(c cluster) kind.Network {
			a := val.Of(c.Ec2InstanceAttributes)
			managed := val.Strs(a.EmrManagedMasterSecurityGroup, a.EmrManagedSlaveSecurityGroup, a.ServiceAccessSecurityGroup)
			return kind.Network{
				Subnets: val.Union(val.Strs(a.Ec2SubnetId), a.RequestedEc2SubnetIds),
				Groups:  val.Union(managed, a.AdditionalMasterSecurityGroups, a.AdditionalSlaveSecurityGroups),
			}
		}),
		kind.RunsUnder("ServiceRole", func(c cluster) []string { return val.Strs(c.ServiceRole, c.AutoScalingRole) }),
		kind.Uses(ref.InstanceProfile, "IamInstanceProfile", "{a} starts its instances with {b}", func(c cluster) []string {
			return []string{ref.RoleName(val.Str(val.Of(c.Ec2InstanceAttributes).IamInstanceProfile))}
		}),
		kind.Uses(ref.S3Bucket, "LogUri", "{a} logs to {b}", func(c cluster) []string {
			return []string{ref.BucketName(val.Tail(val.Str(c.LogUri), "://"))} // EMR spells it s3n://
		}),
		kind.Uses(ref.S3Bucket, "BootstrapActions", "{a} starts its nodes with a script in {b}", func(c cluster) []string { return c.Scripts }),
		kind.Uses(ref.Image, "CustomAmiId", "{a} starts its instances from {b}", func(c cluster) []string {
			return val.Union(val.One(c.CustomAmiId), c.Images)
		}),
		kind.Uses(ref.KeyPair, "Ec2KeyName", "{a} starts its instances with {b}", func(c cluster) []string {
			return val.One(val.Of(c.Ec2InstanceAttributes).Ec2KeyName)
		}),
		kind.LogsTo("CloudWatchLogConfiguration", func(c cluster) []string { return val.One(c.logging().LogGroupName) }),
		kind.Uses(ref.KMSKey, "EncryptionKeyArn", "{a} encrypts its logs with {b}", func(c cluster) []string {
			return val.Strs(c.logging().EncryptionKeyArn, c.LogEncryptionKmsKeyId)
		}),
	),
	Delete: kind.Do((*emr.Client).TerminateJobFlows, func(c cluster) *emr.TerminateJobFlowsInput {
		return &emr.TerminateJobFlowsInput{JobFlowIds: val.Strs(c.Id)}
	}),
	Unprotect: kind.Do((*emr.Client).SetTerminationProtection, func(c cluster) *emr.SetTerminationProtectionInput {
		return &emr.SetTerminationProtectionInput{JobFlowIds: val.Strs(c.Id), TerminationProtected: new(false)}
	}),
	Mend: kind.Mend[cluster]{Protect: kind.Do((*emr.Client).SetTerminationProtection, func(c cluster) *emr.SetTerminationProtectionInput {
		return &emr.SetTerminationProtectionInput{JobFlowIds: val.Strs(c.Id), TerminationProtected: new(true)}
	})},
	Retag: kind.RetagByID((*emr.Client).AddTags, (*emr.Client).RemoveTags, "ResourceId"),
	Watch: "emr list-clusters --active --query Clusters[?Id=='{id}'].Id",
})

func (c cluster) logging() types.CloudWatchLogConfiguration {
	return val.Of(val.Of(c.MonitoringConfiguration).CloudWatchLogConfiguration)
}

func (c cluster) hasFleets() bool {
	return c.InstanceCollectionType == types.InstanceCollectionTypeInstanceFleet
}

// A cluster has either instance groups or instance fleets, and EMR refuses to list the other sort.
var readImages = kind.Details(
	kind.Get((*emr.Client).ListInstanceGroups,
		func(c cluster) *emr.ListInstanceGroupsInput {
			return val.When(!c.hasFleets(), emr.ListInstanceGroupsInput{ClusterId: c.Id})
		},
		func(c *cluster, out *emr.ListInstanceGroupsOutput) {
			for _, group := range out.InstanceGroups {
				c.Images = val.Union(c.Images, val.One(group.CustomAmiId))
			}
		}),
	kind.Get((*emr.Client).ListInstanceFleets,
		func(c cluster) *emr.ListInstanceFleetsInput {
			return val.When(c.hasFleets(), emr.ListInstanceFleetsInput{ClusterId: c.Id})
		},
		func(c *cluster, out *emr.ListInstanceFleetsOutput) {
			for _, fleet := range out.InstanceFleets {
				for _, sort := range fleet.InstanceTypeSpecifications {
					c.Images = val.Union(c.Images, val.One(sort.CustomAmiId))
				}
			}
		}))

var readScripts = kind.Get((*emr.Client).ListBootstrapActions,
	func(c cluster) *emr.ListBootstrapActionsInput { return &emr.ListBootstrapActionsInput{ClusterId: c.Id} },
	func(c *cluster, out *emr.ListBootstrapActionsOutput) {
		for _, action := range out.BootstrapActions {
			if scheme, path, _ := strings.Cut(val.Str(action.ScriptPath), "://"); strings.HasPrefix(scheme, "s3") {
				c.Scripts = val.Union(c.Scripts, []string{ref.BucketName(path)})
			}
		}
	})
