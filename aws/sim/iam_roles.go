package sim

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

// IAM sends its documents URL-encoded.
var (
	trustDocument = url.QueryEscape(
		`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}`)
	policyDocument = url.QueryEscape(`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"ec2:Describe*","Resource":"*"}]}`)
)

// Role makes a role with one inline policy, and returns its name.
func (a *Account) Role(name string, tags Tags) string {
	defer a.lock()()
	role := a.addIAM(&resource{kind: kRole, id: name}, "role/"+name, "AROA", tags)
	a.add(&resource{kind: kInlinePolicy, id: name + "/" + name + "-inline", name: name + "-inline", parent: role, hidden: true}, nil)
	return role.id
}

// serviceRole makes a role that a service other than EC2 assumes.
func (a *Account) serviceRole(name, service string, tags Tags) string {
	a.Role(name, tags)
	defer a.lock()()
	a.must(name, kRole).trust = strings.Replace(trustDocument, "ec2", service, 1)
	return name
}

// Profile makes an instance profile, with no role if role is empty, and returns its name.
func (a *Account) Profile(name, role string, tags Tags) string {
	defer a.lock()()
	profile := a.addIAM(&resource{kind: kProfile, id: name}, "instance-profile/"+name, "AIPA", tags)
	if role != "" {
		a.add(&resource{kind: kProfileRole, id: name + "/" + role}, nil, profile, a.must(role, kRole))
	}
	return profile.id
}

// addIAM adds an IAM resource, and stores its unique id in the note field.
func (a *Account) addIAM(r *resource, path, idPrefix string, tags Tags) *resource {
	r.arn, r.note = a.globalARN("iam", a.opts.AccountID, path), idPrefix+strings.ToUpper(a.hex(17))
	return a.add(r, tags)
}

func (a *Account) serveRoles() {
	serve(a, a.authorizationDetails)
	serve(a, a.getRole)
	serve(a, a.deleteRole)
	serve(a, a.listRolePolicies)
	serve(a, a.deleteRolePolicy)
	serve(a, a.listProfiles)
	serve(a, a.getProfile)
	serve(a, a.removeRoleFromProfile)
	serve(a, a.deleteProfile)
}

func iamTags(r *resource) []types.Tag {
	return pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} })
}

// listedRole is a role as list calls show it: without tags or last use.
func listedRole(r *resource) types.Role {
	return types.Role{
		RoleName: r.ref(), RoleId: new(r.note), Arn: new(r.arn), Path: new("/"), CreateDate: new(r.created),
		AssumeRolePolicyDocument: new(cmp.Or(r.trust, trustDocument)),
	}
}

func (a *Account) listedProfile(r *resource) types.InstanceProfile {
	return types.InstanceProfile{
		InstanceProfileName: r.ref(), InstanceProfileId: new(r.note), Arn: new(r.arn), Path: new("/"), CreateDate: new(r.created),
		Roles: each(a.users(r, kProfileRole), func(link *resource) types.Role { return listedRole(link.one(kRole)) }),
	}
}

func (a *Account) linkedProfile(link *resource) types.InstanceProfile {
	return a.listedProfile(link.one(kProfile))
}

func (a *Account) authorizationDetails(in *iam.GetAccountAuthorizationDetailsInput) (*iam.GetAccountAuthorizationDetailsOutput, error) {
	wanted := func(entity types.EntityType) bool { return len(in.Filter) == 0 || slices.Contains(in.Filter, entity) }
	rows, next := a.page(where(inOrder(slices.Concat(a.all(kRole), a.all(kPolicy))), func(r *resource) bool {
		switch {
		case r.kind == kRole:
			return wanted(types.EntityTypeRole)
		case r.builtin:
			return wanted(types.EntityTypeAWSManagedPolicy)
		}
		return wanted(types.EntityTypeLocalManagedPolicy)
	}), in.Marker)
	return &iam.GetAccountAuthorizationDetailsOutput{
		Marker: next, IsTruncated: next != nil, RoleDetailList: each(ofKind(rows, kRole), a.roleDetail),
		Policies: each(ofKind(rows, kPolicy), a.policyDetail),
	}, nil
}

func (a *Account) roleDetail(r *resource) types.RoleDetail {
	return types.RoleDetail{
		RoleName: r.ref(), RoleId: new(r.note), Arn: new(r.arn), Path: new("/"), CreateDate: new(r.created),
		AssumeRolePolicyDocument: new(cmp.Or(r.trust, trustDocument)), RoleLastUsed: &types.RoleLastUsed{}, Tags: iamTags(r),
		AttachedManagedPolicies: each(a.users(r, kPolicyLink), attachedPolicy),
		InstanceProfileList:     each(a.users(r, kProfileRole), a.linkedProfile),
		RolePolicyList: each(a.users(r, kInlinePolicy), func(inline *resource) types.PolicyDetail {
			return types.PolicyDetail{PolicyName: new(inline.name), PolicyDocument: documentOf(inline)}
		}),
	}
}

func (a *Account) getRole(in *iam.GetRoleInput) (*iam.GetRoleOutput, error) {
	r, err := a.find(kRole, in.RoleName)
	if err != nil {
		return nil, err
	}
	role := listedRole(r)
	role.Tags, role.RoleLastUsed = iamTags(r), &types.RoleLastUsed{}
	return &iam.GetRoleOutput{Role: &role}, nil
}

func (a *Account) deleteRole(in *iam.DeleteRoleInput) (*iam.DeleteRoleOutput, error) {
	return nil, a.destroy(kRole, in.RoleName, func(r *resource) error {
		switch {
		case a.usedBy(r, kProfileRole):
			return refuse("DeleteConflict", "Cannot delete entity, must remove roles from instance profile first.")
		case a.usedBy(r, kPolicyLink):
			return refuse("DeleteConflict", "Cannot delete entity, must detach all policies first.")
		case len(a.users(r, kInlinePolicy)) > 0:
			return refuse("DeleteConflict", "Cannot delete entity, must delete policies first.")
		}
		return nil
	})
}

func (a *Account) listRolePolicies(in *iam.ListRolePoliciesInput) (*iam.ListRolePoliciesOutput, error) {
	rows, next, err := a.pageOfUsers(kRole, in.RoleName, kInlinePolicy, in.Marker)
	return &iam.ListRolePoliciesOutput{PolicyNames: each(rows, func(r *resource) string {
		return r.name
	}), Marker: next, IsTruncated: next != nil}, err
}

func (a *Account) deleteRolePolicy(in *iam.DeleteRolePolicyInput) (*iam.DeleteRolePolicyOutput, error) {
	return nil, a.destroy(kInlinePolicy, new(text(in.RoleName)+"/"+text(in.PolicyName)), nil)
}

func (a *Account) listProfiles(in *iam.ListInstanceProfilesInput) (*iam.ListInstanceProfilesOutput, error) {
	rows, next := a.page(a.all(kProfile), in.Marker)
	return &iam.ListInstanceProfilesOutput{InstanceProfiles: each(rows, a.listedProfile), Marker: next, IsTruncated: next != nil}, nil
}

func (a *Account) getProfile(in *iam.GetInstanceProfileInput) (*iam.GetInstanceProfileOutput, error) {
	r, err := a.find(kProfile, in.InstanceProfileName)
	if err != nil {
		return nil, err
	}
	profile := a.listedProfile(r)
	profile.Tags = iamTags(r)
	return &iam.GetInstanceProfileOutput{InstanceProfile: &profile}, nil
}

func (a *Account) removeRoleFromProfile(in *iam.RemoveRoleFromInstanceProfileInput) (*iam.RemoveRoleFromInstanceProfileOutput, error) {
	return nil, a.destroy(kProfileRole, new(text(in.InstanceProfileName)+"/"+text(in.RoleName)), nil)
}

func (a *Account) deleteProfile(in *iam.DeleteInstanceProfileInput) (*iam.DeleteInstanceProfileOutput, error) {
	return nil, a.destroy(kProfile, in.InstanceProfileName, func(r *resource) error {
		if a.usedBy(r, kProfileRole) {
			return refuse("DeleteConflict", "Cannot delete entity, must remove roles from instance profile first.")
		}
		return nil
	})
}
