package sim

import (
	"fmt"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

const defaultVersion = "v2"

// Policy makes a managed policy with two versions, the second of them its default.
func (a *Account) Policy(name string, tags Tags) string {
	defer a.lock()()
	policy := a.addIAM(&resource{kind: kPolicy, name: name}, "policy/"+name, "ANPA", tags)
	for _, version := range []string{"v1", defaultVersion} {
		a.add(&resource{
			kind: kPolicyVersion, id: policy.id + "/" + version, name: version, parent: policy, builtin: version == defaultVersion, hidden: true,
		}, nil)
	}
	return policy.id
}

// Attach attaches a policy to a role and returns the attachment. The ARN of an AWS managed policy needs no builder.
func (a *Account) Attach(role, policy string) string {
	defer a.lock()()
	if strings.Contains(policy, ":iam::aws:policy/") && a.byKey[key{kPolicy, policy}] == nil {
		managed := &resource{kind: kPolicy, arn: policy, name: path.Base(policy), note: fmt.Sprintf("ANPA%017X", a.serial), builtin: true,
			hidden: true}
		a.add(managed, nil).owner = "aws"
	}
	return a.add(&resource{kind: kPolicyLink, id: role + "/" + policy}, nil, a.must(role, kRole), a.must(policy, kPolicy)).id
}

func (a *Account) servePolicies() {
	serve(a, a.getPolicy)
	serve(a, a.listPolicyTags)
	serve(a, a.deletePolicy)
	serve(a, a.listPolicyVersions)
	serve(a, a.deletePolicyVersion)
	serve(a, a.listAttachedPolicies)
	serve(a, a.detachPolicy)
}

func (a *Account) listedPolicy(r *resource) types.Policy {
	return types.Policy{
		Arn: r.ref(), PolicyName: new(r.name), PolicyId: new(r.note), Path: new("/"), CreateDate: new(r.created), IsAttachable: true,
		DefaultVersionId: new(defaultVersion), AttachmentCount: new(int32(len(a.users(r, kPolicyLink)))),
		PermissionsBoundaryUsageCount: new(int32(0)),
	}
}

func (a *Account) policyDetail(r *resource) types.ManagedPolicyDetail {
	p := a.listedPolicy(r)
	return types.ManagedPolicyDetail{
		Arn: p.Arn, PolicyName: p.PolicyName, PolicyId: p.PolicyId, Path: p.Path, CreateDate: p.CreateDate, IsAttachable: true,
		DefaultVersionId: p.DefaultVersionId, AttachmentCount: p.AttachmentCount, PermissionsBoundaryUsageCount: p.PermissionsBoundaryUsageCount,
		PolicyVersionList: each(a.users(r, kPolicyVersion), func(v *resource) types.PolicyVersion {
			version := policyVersion(v)
			version.Document = documentOf(v)
			return version
		}),
	}
}

func policyVersion(r *resource) types.PolicyVersion {
	return types.PolicyVersion{VersionId: new(r.name), IsDefaultVersion: r.builtin, CreateDate: new(r.created)}
}

func attachedPolicy(link *resource) types.AttachedPolicy {
	policy := link.one(kPolicy)
	return types.AttachedPolicy{PolicyArn: policy.ref(), PolicyName: new(policy.name)}
}

func (a *Account) getPolicy(in *iam.GetPolicyInput) (*iam.GetPolicyOutput, error) {
	r, err := a.find(kPolicy, in.PolicyArn)
	if err != nil {
		return nil, err
	}
	policy := a.listedPolicy(r)
	policy.Tags = iamTags(r)
	return &iam.GetPolicyOutput{Policy: &policy}, nil
}

func (a *Account) listPolicyTags(in *iam.ListPolicyTagsInput) (*iam.ListPolicyTagsOutput, error) {
	r, err := a.find(kPolicy, in.PolicyArn)
	if err != nil {
		return nil, err
	}
	return &iam.ListPolicyTagsOutput{Tags: iamTags(r)}, nil
}

func (a *Account) deletePolicy(in *iam.DeletePolicyInput) (*iam.DeletePolicyOutput, error) {
	return nil, a.destroy(kPolicy, in.PolicyArn, func(r *resource) error {
		switch {
		case a.usedBy(r, kPolicyLink):
			return refuse("DeleteConflict", "Cannot delete a policy attached to entities.")
		case len(a.users(r, kPolicyVersion)) > 1:
			return refuse("DeleteConflict", "This policy has more than one version. "+
				"Before you delete a policy, you must delete the policy's versions.")
		}
		return nil
	})
}

func (a *Account) listPolicyVersions(in *iam.ListPolicyVersionsInput) (*iam.ListPolicyVersionsOutput, error) {
	rows, next, err := a.pageOfUsers(kPolicy, in.PolicyArn, kPolicyVersion, in.Marker)
	return &iam.ListPolicyVersionsOutput{Versions: each(rows, policyVersion), Marker: next, IsTruncated: next != nil}, err
}

func (a *Account) deletePolicyVersion(in *iam.DeletePolicyVersionInput) (*iam.DeletePolicyVersionOutput, error) {
	return nil, a.destroy(kPolicyVersion, new(text(in.PolicyArn)+"/"+text(in.VersionId)), func(r *resource) error {
		if r.builtin {
			return refuse("DeleteConflict", "Cannot delete the default version of a policy.")
		}
		return nil
	})
}

func (a *Account) listAttachedPolicies(in *iam.ListAttachedRolePoliciesInput) (*iam.ListAttachedRolePoliciesOutput, error) {
	rows, next, err := a.pageOfUsers(kRole, in.RoleName, kPolicyLink, in.Marker)
	return &iam.ListAttachedRolePoliciesOutput{AttachedPolicies: each(rows, attachedPolicy), Marker: next, IsTruncated: next != nil}, err
}

func (a *Account) detachPolicy(in *iam.DetachRolePolicyInput) (*iam.DetachRolePolicyOutput, error) {
	return nil, a.destroy(kPolicyLink, new(text(in.RoleName)+"/"+text(in.PolicyArn)), nil)
}
