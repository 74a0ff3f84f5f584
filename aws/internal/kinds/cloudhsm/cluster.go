package cloudhsm

import (
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudhsmv2"
	"github.com/aws/aws-sdk-go-v2/service/cloudhsmv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = kind.Register(kind.Spec[types.Cluster]{
	Kind:    graph.Kind{Name: "hsm-cluster", Noun: "CloudHSM cluster", Serves: true, Landmark: true, Indexed: true, Wait: 2 * time.Minute},
	Known:   kind.Known{ARNs: "cloudhsm:cluster", Terraform: "aws_cloudhsm_v2_cluster"},
	List:    clusters,
	Tags:    kind.TagsInline,
	Secrets: []string{"PreCoPassword"},
	Describe: func(d *kind.Draft, c types.Cluster) {
		d.Is(c.ClusterId, "cloudhsm", "cluster/")
		d.VPC, d.Created = val.Str(c.VpcId), val.Of(c.CreateTimestamp)
		d.State(string(c.State), "DELETED", "DELETE_IN_PROGRESS")
		d.Fact("type", val.Str(c.HsmType))
		if len(c.Hsms) == 0 {
			d.Waste("it has no HSM", "it may be kept for its keys, to which a new HSM would give access")
		}
		if c.State != types.ClusterStateUninitialized {
			d.Data = "its keys, which remain only in its backups until those expire"
		}
	},
	Price: kind.Free[types.Cluster],
	Links: kind.StartsIn("SubnetMapping", func(c types.Cluster) kind.Network {
		return kind.Network{Subnets: slices.Sorted(maps.Values(c.SubnetMapping)), Groups: val.Strs(c.SecurityGroup)}
	}),
	Delete: kind.Do((*cloudhsmv2.Client).DeleteCluster, func(c types.Cluster) *cloudhsmv2.DeleteClusterInput {
		return &cloudhsmv2.DeleteClusterInput{ClusterId: c.ClusterId}
	}),
	Retag: kind.RetagByID((*cloudhsmv2.Client).TagResource, (*cloudhsmv2.Client).UntagResource, "ResourceId"),
	Watch: "cloudhsmv2 describe-clusters --query Clusters[?ClusterId=='{id}'&&State!='DELETED'].ClusterId",
})

const priceModule = 1.60 * price.HoursAMonth

var _ = kind.Register(kind.Spec[types.Hsm]{
	Kind:  graph.Kind{Name: "hsm", Noun: "HSM", Interfaces: true, Live: true, Wait: 5 * time.Minute, Deadline: time.Hour},
	Known: kind.Known{Terraform: "aws_cloudhsm_v2_hsm"},
	List:  kind.Expand(clusters, func(c types.Cluster) []types.Hsm { return c.Hsms }),
	Tags:  kind.NoTags,
	Describe: func(d *kind.Draft, h types.Hsm) {
		d.ID, d.Queue, d.Running = val.Str(h.HsmId), val.Str(h.ClusterId), true
		d.State(string(h.State), "DELETED", "DELETE_IN_PROGRESS")
		d.Fact("type", val.Str(h.HsmType))
		d.Breaks = "whatever uses its keys"
	},
	Price:  kind.Flat[types.Hsm](priceModule),
	Billed: kind.Billed(kind.Hours("CloudHSMv2Usage*", "")),
	Links: kind.All(
		// As a part, an HSM inherits its cluster's tags, so a keep tag on the cluster protects it too.
		kind.PartOf(ref.HSMCluster, "ClusterId", clusterOf),
		kind.Blocks(ref.HSMCluster, "ClusterId", "{a} is in {b}", clusterOf, kind.Code("CloudHsmInvalidRequestException")),
		kind.Blocks(ref.Subnet, "SubnetId", "{a} is in {b}", func(h types.Hsm) []string { return val.Strs(h.SubnetId) },
			kind.Code(kind.DependencyViolation)),
	),
	Makes: kind.Makes(`^CloudHSM Managed Interface for (hsm-\w+)`, time.Second),
	Delete: kind.Do((*cloudhsmv2.Client).DeleteHsm, func(h types.Hsm) *cloudhsmv2.DeleteHsmInput {
		return &cloudhsmv2.DeleteHsmInput{ClusterId: h.ClusterId, HsmId: h.HsmId}
	}),
	Watch: "cloudhsmv2 describe-clusters --query Clusters[].Hsms[?HsmId=='{id}'&&State!='DELETED'].HsmId[]",
})

func clusterOf(h types.Hsm) []string { return val.Strs(h.ClusterId) }
