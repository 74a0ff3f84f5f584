package eks

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// capability is a controller, such as Argo CD, that EKS runs for a cluster.
type capability struct {
	types.CapabilitySummary
	ClusterName, RoleArn *string
	Tags                 map[string]string
	Undescribed          bool // so its tags are unknown
}

var _ = kind.Register(kind.Spec[capability]{
	Kind:  graph.Kind{Name: "eks-capability", Noun: "EKS capability", Indexed: true, Wait: 3 * time.Minute, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "eks:capability", Terraform: "aws_eks_capability", Stack: "AWS::EKS::Capability"},
	List: kind.Each(clusters, (*eks.Client).ListCapabilities,
		func(c cluster) *eks.ListCapabilitiesInput {
			return val.When(c.answers(), eks.ListCapabilitiesInput{ClusterName: c.Name})
		},
		func(c cluster, out *eks.ListCapabilitiesOutput) []capability {
			return val.Map(out.Capabilities, func(s types.CapabilitySummary) capability {
				return capability{CapabilitySummary: s, ClusterName: c.Name}
			})
		}),
	Find:    kind.Under(clusterNames, func(c capability) string { return val.Str(c.ClusterName) }),
	Tags:    kind.TagsInline,
	Details: kind.Evidence("role and tags", kind.NewDetail(readCapability, api.For((*eks.Client).DescribeCapability)), ref.IAMRole),
	Describe: func(d *kind.Draft, c capability) {
		d.Name, d.ARN, d.Created = val.Str(c.CapabilityName), val.Str(c.Arn), val.Of(c.CreatedAt)
		d.ID = val.Str(c.ClusterName) + "/" + d.Name
		d.State(string(c.Status), "", "DELETING")
		d.Fact("type", strings.ToLower(string(c.Type)))
		d.Note("what it has made, in the cluster or in AWS, stays")
		if c.Undescribed {
			d.HeldBy(d.ID, "tags", "its tags could not be read, so it may be kept",
				kind.Run("allow eks:DescribeCapability, or delete it yourself", kind.CLI(c.deletion())))
		}
	},
	Price:  kind.Unpriced[capability],
	Billed: kind.Billed(kind.Uncounted("AmazonEKSCapabilities-*")),
	Links: kind.All(
		belongsToCluster(func(c capability) []string { return val.Strs(c.ClusterName) }),
		kind.RunsUnder("roleArn", func(c capability) []string { return val.Strs(c.RoleArn) }),
	),
	Delete: kind.Do((*eks.Client).DeleteCapability, capability.deletion),
	Retag:  retag,
	Watch:  "eks describe-capability --cluster-name {ClusterName} --capability-name {CapabilityName} --query capability.capabilityName",
})

func (c capability) deletion() *eks.DeleteCapabilityInput {
	return &eks.DeleteCapabilityInput{ClusterName: c.ClusterName, CapabilityName: c.CapabilityName}
}

func readCapability(l *kind.Look, c *capability) error {
	in := &eks.DescribeCapabilityInput{ClusterName: c.ClusterName, CapabilityName: c.CapabilityName}
	out, err := api.Call(l.Ctx, l.Site, (*eks.Client).DescribeCapability, in)
	found, err := val.Of(val.Of(out).Capability), api.UnlessGone(err)
	c.RoleArn, c.Tags, c.Undescribed = found.RoleArn, found.Tags, err != nil
	return err
}
