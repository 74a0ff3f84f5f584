package iam

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type managedPolicy struct {
	types.ManagedPolicyDetail
	Callers bool
}

var _ = kind.Register(kind.Spec[managedPolicy]{
	Kind:  graph.Kind{Name: "iam-policy", Noun: "policy", Global: true, Indexed: true, Traits: graph.Traits{Plumbing: true}},
	Known: kind.Known{ARNs: "iam:policy", Terraform: "aws_iam_policy", Stack: "AWS::IAM::ManagedPolicy", Words: "managedpolicy"},
	List: kind.Expand(authorities, func(a authority) []managedPolicy {
		return val.Map(a.policies, func(p types.ManagedPolicyDetail) managedPolicy {
			p.PolicyVersionList = val.Map(p.PolicyVersionList, func(v types.PolicyVersion) types.PolicyVersion {
				v.Document = policy.Plain(v.Document)
				return v
			})
			return managedPolicy{p, a.callers[val.Str(p.Arn)]}
		})
	}),
	Find: kind.AskOnce((*iam.Client).ListPolicyVersions,
		func(p managedPolicy) *iam.ListPolicyVersionsInput {
			return &iam.ListPolicyVersionsInput{PolicyArn: p.Arn, MaxItems: fullPage}
		},
		func(p managedPolicy, _ *iam.ListPolicyVersionsOutput) []managedPolicy { return []managedPolicy{p} }),
	Tags: kind.TagsFrom((*iam.Client).ListPolicyTags, func(r *graph.Resource) *iam.ListPolicyTagsInput {
		return &iam.ListPolicyTagsInput{PolicyArn: &r.ID}
	}),
	Describe: func(d *kind.Draft, p managedPolicy) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(p.Arn), val.Str(p.Arn), val.Str(p.PolicyName), val.Of(p.CreateDate)
		d.Gone = strings.Contains(d.ARN, ":iam::aws:")
		if p.Callers {
			d.Locked = ownAccess
		}
		if len(p.otherVersions()) > 0 {
			d.Lacks = "its versions other than the default"
		}
		if p.document() == nil {
			d.ForGood = "IAM did not return its document"
		}
	},
	Price: kind.Free[managedPolicy],
	Links: kind.NoLinks[managedPolicy](),
	Mentions: func(p managedPolicy) []kind.Text {
		return []kind.Text{{Field: "its document", Value: val.Str(p.document()), Policy: true}}
	},
	OnlyPolicies: true,
	Delete: kind.Writes(
		kind.DoEach((*iam.Client).DeletePolicyVersion, func(p managedPolicy) []iam.DeletePolicyVersionInput {
			return val.Map(p.otherVersions(), func(v types.PolicyVersion) iam.DeletePolicyVersionInput {
				return iam.DeletePolicyVersionInput{PolicyArn: p.Arn, VersionId: v.VersionId}
			})
		}),
		kind.Do((*iam.Client).DeletePolicy, func(p managedPolicy) *iam.DeletePolicyInput { return &iam.DeletePolicyInput{PolicyArn: p.Arn} })),
	Restore: kind.Restore[managedPolicy]{Calls: kind.Make((*iam.Client).CreatePolicy,
		func(_ *kind.Job, p managedPolicy) *iam.CreatePolicyInput {
			name := val.Tail(val.Str(p.Arn), "/")
			return &iam.CreatePolicyInput{PolicyName: &name, Path: p.Path, Description: p.Description, PolicyDocument: p.document()}
		},
		func(p *managedPolicy, out *iam.CreatePolicyOutput) {
			made := val.Of(out.Policy)
			p.PolicyVersionList = []types.PolicyVersion{{Document: p.document(), VersionId: made.DefaultVersionId, IsDefaultVersion: true}}
			p.PolicyId, p.CreateDate, p.DefaultVersionId = made.PolicyId, made.CreateDate, made.DefaultVersionId
		})},
	Retag: kind.RetagWith(
		(*iam.Client).TagPolicy, func(r *graph.Resource, tags map[string]string) *iam.TagPolicyInput {
			return &iam.TagPolicyInput{PolicyArn: &r.ID, Tags: tagList(tags)}
		},
		(*iam.Client).UntagPolicy, func(r *graph.Resource, keys []string) *iam.UntagPolicyInput {
			return &iam.UntagPolicyInput{PolicyArn: &r.ID, TagKeys: keys}
		}),
})

func (p managedPolicy) isDefault(v types.PolicyVersion) bool {
	return v.IsDefaultVersion || val.Str(v.VersionId) == val.Str(p.DefaultVersionId)
}

func (p managedPolicy) otherVersions() []types.PolicyVersion {
	return val.Where(p.PolicyVersionList, func(v types.PolicyVersion) bool { return !p.isDefault(v) })
}

func (p managedPolicy) document() *string {
	for _, v := range p.PolicyVersionList {
		if p.isDefault(v) {
			return policy.Plain(v.Document)
		}
	}
	return nil
}
