package eks

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type profile = types.FargateProfile

var profileNames = kind.Each(clusterNames, (*eks.Client).ListFargateProfiles,
	func(cluster string) *eks.ListFargateProfilesInput {
		return &eks.ListFargateProfilesInput{ClusterName: &cluster, MaxResults: page}
	},
	func(cluster string, out *eks.ListFargateProfilesOutput) []inCluster {
		return allIn(cluster, out.FargateProfileNames)
	})

var _ = kind.Register(kind.Spec[profile]{
	Kind:  graph.Kind{Name: "fargate-profile", Noun: "Fargate profile", Indexed: true, Wait: 3 * time.Minute, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "eks:fargateprofile", Terraform: "aws_eks_fargate_profile", Stack: "AWS::EKS::FargateProfile"},
	List: kind.Each(profileNames, (*eks.Client).DescribeFargateProfile,
		func(p inCluster) *eks.DescribeFargateProfileInput {
			return &eks.DescribeFargateProfileInput{ClusterName: &p.Cluster, FargateProfileName: &p.Name}
		},
		func(_ inCluster, out *eks.DescribeFargateProfileOutput) []profile { return val.One(out.FargateProfile) }),
	Find: kind.Under(profileNames, func(p profile) inCluster { return inCluster{val.Str(p.ClusterName), val.Str(p.FargateProfileName)} }),
	Tags: kind.TagsInline,
	Describe: func(d *kind.Draft, p profile) {
		cluster := val.Str(p.ClusterName)
		d.Name, d.ARN, d.Created = val.Str(p.FargateProfileName), val.Str(p.FargateProfileArn), val.Of(p.CreatedAt)
		d.ID = cluster + "/" + d.Name
		d.Queue = "Fargate profiles of " + cluster + " in " + d.Region // AWS deletes one profile of a cluster at a time
		d.State(string(p.Status), "", "DELETING")
		if p.Status == types.FargateProfileStatusDeleteFailed {
			issues := val.Map(val.Of(p.Health).Issues, func(i types.FargateProfileIssue) string {
				return string(i.Code) + ": " + val.Str(i.Message)
			})
			d.Failed = cmp.Or(strings.Join(issues, "; "), string(p.Status))
		}
		d.Alias(val.Map(p.Subnets, ref.PodsIn)...)
		d.Note("the pods that it has started are deleted with it")
	},
	Price:  kind.Unpriced[profile], // only Kubernetes knows its pods
	Billed: kind.Billed(kind.Uncounted("Fargate-*")),
	Links: kind.All(
		belongsToCluster(func(p profile) []string { return val.Strs(p.ClusterName) }),
		kind.Uses(ref.Subnet, "subnets", "{a} starts pods in {b}", func(p profile) []string { return p.Subnets }),
		kind.Uses(ref.IAMRole, "podExecutionRoleArn", "the pods of {a} start under {b}", func(p profile) []string {
			return []string{ref.RoleName(val.Str(p.PodExecutionRoleArn))}
		}),
	),
	Delete: kind.Do((*eks.Client).DeleteFargateProfile, func(p profile) *eks.DeleteFargateProfileInput {
		return &eks.DeleteFargateProfileInput{ClusterName: p.ClusterName, FargateProfileName: p.FargateProfileName}
	}),
	Restore: kind.Restore[profile]{Calls: kind.Make((*eks.Client).CreateFargateProfile,
		func(_ *kind.Job, p profile) *eks.CreateFargateProfileInput {
			return &eks.CreateFargateProfileInput{ClusterName: p.ClusterName, FargateProfileName: p.FargateProfileName,
				PodExecutionRoleArn: p.PodExecutionRoleArn, Selectors: p.Selectors, Subnets: p.Subnets}
		},
		func(p *profile, out *eks.CreateFargateProfileOutput) {
			p.FargateProfileArn = val.Of(out.FargateProfile).FargateProfileArn
		})},
	Retag: retag,
	Watch: "eks describe-fargate-profile --cluster-name {ClusterName} --fargate-profile-name {FargateProfileName} " +
		"--query fargateProfile.fargateProfileName",
})
