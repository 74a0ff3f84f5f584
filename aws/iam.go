package aws

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/graph"
)

var iamPage = new(int32(1000))

const deleteConflict = "DeleteConflict"

// authority is every role, user, group and policy of the account. It is the
// only IAM listing that comes with tags and attachments.
type authority struct {
	roles    []types.RoleDetail
	users    []types.UserDetail
	groups   []types.GroupDetail
	policies []types.ManagedPolicyDetail
	// callers holds the names and ARNs of what unsnarl's own access rests on.
	callers map[string]bool
}

var authorities = derive(
	listBy((*iam.Client).GetAccountAuthorizationDetails,
		&iam.GetAccountAuthorizationDetailsInput{MaxItems: iamPage, Filter: []types.EntityType{types.EntityTypeRole, types.EntityTypeUser, types.EntityTypeGroup, types.EntityTypeLocalManagedPolicy}},
		func(out *iam.GetAccountAuthorizationDetailsOutput) []authority {
			return []authority{{roles: out.RoleDetailList, users: out.UserDetailList, groups: out.GroupDetailList, policies: out.Policies}}
		}),
	func(l *look, pages []authority) []authority {
		var all authority
		for _, page := range pages {
			all.roles, all.users = append(all.roles, page.roles...), append(all.users, page.users...)
			all.groups, all.policies = append(all.groups, page.groups...), append(all.policies, page.policies...)
		}
		all.findCallers(l.account)
		return []authority{all}
	})

const ownAccess = "unsnarl's own access depends on it"

// isCaller reports whether a role or user is one that the session runs as.
func (a *account) isCaller(sort, name string) bool {
	return slices.ContainsFunc(a.callers, func(caller string) bool {
		if sort == "role" {
			return strings.Contains(caller, ":assumed-role/"+name+"/") || strings.Contains(caller, ":role/") && tail(caller, "/") == name
		}
		return strings.Contains(caller, ":user/") && tail(caller, "/") == name
	})
}

func (a *authority) findCallers(in *account) {
	a.callers = map[string]bool{}
	rests := func(attached []types.AttachedPolicy, boundary *types.AttachedPermissionsBoundary) {
		for _, p := range attached {
			a.callers[str(p.PolicyArn)] = true
		}
		a.callers[str(val(boundary).PermissionsBoundaryArn)] = true
	}
	for _, r := range where(a.roles, func(r types.RoleDetail) bool { return in.isCaller("role", str(r.RoleName)) }) {
		rests(r.AttachedManagedPolicies, r.PermissionsBoundary)
	}
	for _, u := range where(a.users, func(u types.UserDetail) bool { return in.isCaller("user", str(u.UserName)) }) {
		rests(u.AttachedManagedPolicies, u.PermissionsBoundary)
		for _, g := range where(a.groups, func(g types.GroupDetail) bool { return slices.Contains(u.GroupList, str(g.GroupName)) }) {
			a.callers[str(g.Arn)] = true
			rests(g.AttachedManagedPolicies, nil)
		}
	}
}

type managedPolicy struct {
	types.ManagedPolicyDetail
	Callers bool
}

var _ = register(kind[managedPolicy]{
	Kind: graph.Kind{Name: "iam-policy", Noun: "policy", Global: true},
	List: expand(authorities, func(a authority) []managedPolicy {
		return mapped(a.policies, func(p types.ManagedPolicyDetail) managedPolicy { return managedPolicy{p, a.callers[str(p.Arn)]} })
	}),
	Find: ask((*iam.Client).ListPolicyVersions,
		func(p managedPolicy) *iam.ListPolicyVersionsInput {
			return &iam.ListPolicyVersionsInput{PolicyArn: p.Arn, MaxItems: iamPage}
		},
		func(p managedPolicy, _ *iam.ListPolicyVersionsOutput) []managedPolicy { return []managedPolicy{p} }),
	Tags: tagsFrom((*iam.Client).ListPolicyTags, func(r *graph.Resource) *iam.ListPolicyTagsInput { return &iam.ListPolicyTagsInput{PolicyArn: &r.ID} }),
	Describe: func(d *draft, p managedPolicy) {
		d.ID, d.ARN, d.Name, d.Created = str(p.Arn), str(p.Arn), str(p.PolicyName), val(p.CreateDate)
		d.gone = strings.Contains(d.ARN, ":iam::aws:")
		if p.Callers {
			d.Locked = ownAccess
		}
	},
	Delete: writes(
		doEach((*iam.Client).DeletePolicyVersion, func(p managedPolicy) []iam.DeletePolicyVersionInput {
			old := where(p.PolicyVersionList, func(v types.PolicyVersion) bool {
				return !v.IsDefaultVersion && str(v.VersionId) != str(p.DefaultVersionId)
			})
			return mapped(old, func(v types.PolicyVersion) iam.DeletePolicyVersionInput {
				return iam.DeletePolicyVersionInput{PolicyArn: p.Arn, VersionId: v.VersionId}
			})
		}),
		do((*iam.Client).DeletePolicy, func(p managedPolicy) *iam.DeletePolicyInput { return &iam.DeletePolicyInput{PolicyArn: p.Arn} })),
})

// policyAttachment is a managed policy on a role, a user or a group.
type policyAttachment struct {
	types.AttachedPolicy
	Holder *string
}

func attachmentsOf(holder *string, attached []types.AttachedPolicy) []policyAttachment {
	return mapped(attached, func(p types.AttachedPolicy) policyAttachment { return policyAttachment{p, holder} })
}

func describeAttachment(holderKind string) func(*draft, policyAttachment) {
	return func(d *draft, a policyAttachment) {
		holder, policy := str(a.Holder), tail(str(a.PolicyArn), "/")
		d.ID, d.Name = holder+"/"+str(a.PolicyArn), policy+" on "+holder
		d.partOf(holderKind, "AttachedManagedPolicies", holder)
		d.blocks(holderKind, "policy "+policy+" is attached to {b}", "AttachedManagedPolicies", holder).code(deleteConflict)
		d.blocks("iam-policy", "{b} is attached to "+tail(holderKind, "-")+" "+holder, "AttachedManagedPolicies", str(a.PolicyArn)).code(deleteConflict)
	}
}
