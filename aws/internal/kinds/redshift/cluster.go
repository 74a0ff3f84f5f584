package redshift

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/redshift"
	"github.com/aws/aws-sdk-go-v2/service/redshift/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var page = new(int32(100))

type cluster struct {
	types.Cluster
	Subnets []datastore.Subnet

	Logging *logging
	// These are read only for a restore.
	HasNamespacePolicy, HasPartners bool
}

var listedClusters = kind.List[types.Cluster]((*redshift.Client).DescribeClusters, &redshift.DescribeClustersInput{MaxRecords: page})

var _ = kind.Register(kind.Spec[cluster]{
	Kind: graph.Kind{Name: "redshift-cluster", Noun: "Redshift cluster", Live: true, Indexed: true, Wait: 5 * time.Minute,
		Deadline: 2 * time.Hour,
		Snapshot: graph.SnapshotDefault, Reversal: graph.FromSnapshot, Differs: clusterDiffers},
	Known: kind.Known{ARNs: "redshift:cluster", Terraform: "aws_redshift_cluster", Stack: "AWS::Redshift::Cluster"},
	List: kind.Join(listedClusters, subnetGroups, func(all []types.Cluster, groups []subnetGroup) []cluster {
		named := val.Index(groups, func(g subnetGroup) *string { return g.ClusterSubnetGroupName })
		return val.Map(all, func(c types.Cluster) cluster {
			return cluster{Cluster: c, Subnets: subnetsOf(named[val.Str(c.ClusterSubnetGroupName)])}
		})
	}),
	Tags:    kind.TagsInline,
	Details: kind.Evidence("audit logging", kind.IfOffered(readLogging), ref.S3Bucket),
	Policy:  kind.IfOffered(readPolicy),
	Describe: func(d *kind.Draft, c cluster) {
		d.Is(c.ClusterIdentifier, "redshift", "cluster:")
		d.Name, d.VPC, d.Created, d.Data = d.ID, val.Str(c.VpcId), val.Of(c.ClusterCreateTime), "its tables, and its automated snapshots"
		d.State(val.Str(c.ClusterStatus), "", "deleting final-snapshot")
		d.Running = !c.paused() && !d.Deleting
		d.Fact("class", val.Str(c.NodeType))
		d.Fact("nodes", datastore.Number(val.Of(c.NumberOfNodes)))
		d.MayBeIn(c.placement().Possible())
		datastore.AnswersAt(d, val.Str(val.Of(c.Endpoint).Address))
		datastore.NoteManagedPassword(d, c.MasterPasswordSecretArn != nil)
		d.WouldLack(val.Str(c.CustomDomainName) != "", "its custom domain name")
		d.WouldLack(c.HasNamespacePolicy, "the resource policy of its namespace, which lets integrations in")
		d.WouldLack(c.HasPartners, "its partner integrations")
		if c.paused() {
			d.Note("Redshift takes no snapshot of a paused cluster: resume it first, or delete it without one")
		}
	},
	Price: func(c cluster) kind.Cost {
		if c.paused() {
			return kind.Cost{}
		}
		return datastore.Nodes("Node:"+val.Str(c.NodeType), "redshift", val.Str(c.NodeType), val.Of(c.NumberOfNodes))
	},
	Billed: kind.Billed(kind.Hours("Node:*", "node"), kind.Uncounted("RMS:ra*"), kind.Traffic("CS:*"), kind.Traffic("DataScanned")),
	Links: kind.All(
		kind.InNetwork("ClusterSubnetGroupName", func(c cluster) kind.Network { return c.placement().Certain() }),
		datastore.SetUpBy(ref.RedshiftSubnetGroup, "ClusterSubnetGroupName", "InvalidClusterSubnetGroupStateFault", func(c cluster) []string {
			return val.Strs(c.ClusterSubnetGroupName)
		}),
		kind.RunsUnder("IamRoles", cluster.roles),
		kind.Uses(ref.S3Bucket, "DescribeLoggingStatus", "{a} logs to {b}", func(c cluster) []string {
			return val.Strs(val.Of(c.Logging).BucketName)
		}),
		kind.LockedBy("KmsKeyId", func(c cluster) *string { return c.KmsKeyId }),
		kind.EncryptedWith("MasterPasswordSecretKmsKeyId", func(c cluster) *string { return c.MasterPasswordSecretKmsKeyId }),
		kind.Uses(ref.Certificate, "CustomDomainCertificateArn", "{a} presents {b}", func(c cluster) []string {
			return val.Strs(c.CustomDomainCertificateArn)
		}),
	),
	Makes:     kind.Makes(`^RedshiftNetworkInterface`, time.Second),
	Mentioned: true,
	Activity: func(r *graph.Resource, c cluster) kind.Gauge {
		gauge := kind.Gauge{Namespace: "AWS/Redshift", Dimensions: map[string]string{"ClusterIdentifier": r.ID},
			Metrics: []kind.Metric{{Name: "DatabaseConnections", Noun: "connection", Peak: true}}}
		if c.paused() {
			gauge.Unmeasured = "it is paused"
		}
		return gauge
	},
	Delete: kind.DoAll((*redshift.Client).DeleteCluster, func(c cluster, snapshot string) []redshift.DeleteClusterInput {
		return []redshift.DeleteClusterInput{{ClusterIdentifier: c.ClusterIdentifier,
			SkipFinalClusterSnapshot: new(snapshot == ""), FinalClusterSnapshotIdentifier: val.When(snapshot != "", snapshot)}}
	}, nil),
	Restore: restoreCluster,
	Retag:   retag,
	Watch:   "redshift describe-clusters --cluster-identifier {id} --query Clusters[].ClusterIdentifier",
})

func (c cluster) paused() bool { return val.Str(c.ClusterStatus) == "paused" }

func (c cluster) roles() []string {
	return val.Map(c.IamRoles, func(r types.ClusterIamRole) string { return val.Str(r.IamRoleArn) })
}

func (c cluster) placement() datastore.Placement {
	return datastore.Placement{
		Subnets: c.Subnets, Zones: val.Strs(c.AvailabilityZone, val.Of(c.MultiAZSecondary).AvailabilityZone),
		Groups: val.Map(c.VpcSecurityGroups, func(g types.VpcSecurityGroupMembership) string { return val.Str(g.VpcSecurityGroupId) }),
	}
}

var retag = kind.RetagByARN((*redshift.Client).CreateTags, (*redshift.Client).DeleteTags, "ResourceName")
