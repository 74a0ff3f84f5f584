package iam

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

var fullPage = new(int32(1000))

var deleteConflict = kind.Code("DeleteConflict")

// authority is every role, user, group and policy of the account. It is the only IAM listing that comes with tags and attachments.
type authority struct {
	roles    []types.RoleDetail
	users    []types.UserDetail
	groups   []types.GroupDetail
	policies []types.ManagedPolicyDetail
	// callers holds the ARNs of the IAM resources that unsnarl's own access depends on.
	callers       map[string]bool
	effects       map[string]effect // of the account's own policies, by ARN
	denyingGroups map[string]bool
}

var authorityPages = kind.ListBy((*iam.Client).GetAccountAuthorizationDetails,
	&iam.GetAccountAuthorizationDetailsInput{MaxItems: fullPage, Filter: []types.EntityType{
		types.EntityTypeRole, types.EntityTypeUser, types.EntityTypeGroup, types.EntityTypeLocalManagedPolicy,
	}},
	func(out *iam.GetAccountAuthorizationDetailsOutput) []authority {
		return []authority{{roles: out.RoleDetailList, users: out.UserDetailList, groups: out.GroupDetailList, policies: out.Policies}}
	})

var authorities = kind.Derive(authorityPages, func(l *kind.Look, pages []authority) []authority {
	var all authority
	for _, page := range pages {
		all.roles, all.users = append(all.roles, page.roles...), append(all.users, page.users...)
		all.groups, all.policies = append(all.groups, page.groups...), append(all.policies, page.policies...)
	}
	all.findCallers(l.Account)
	all.findDenies()
	return []authority{all}
})

const ownAccess = "unsnarl's own access depends on it"

func isCallersRole(a *api.Access, name *string) bool {
	return slices.ContainsFunc(a.Callers, func(caller string) bool {
		assumed := strings.Contains(caller, ":assumed-role/"+val.Str(name)+"/")
		return assumed || strings.Contains(caller, ":role/") && val.Tail(caller, "/") == val.Str(name)
	})
}

func isCallersUser(a *api.Access, name *string) bool {
	return slices.ContainsFunc(a.Callers, func(caller string) bool {
		return strings.Contains(caller, ":user/") && val.Tail(caller, "/") == val.Str(name)
	})
}

func (a *authority) findCallers(in *api.Access) {
	a.callers = map[string]bool{}
	restsOn := func(attached []types.AttachedPolicy, boundary *types.AttachedPermissionsBoundary) {
		for _, p := range attached {
			a.callers[val.Str(p.PolicyArn)] = true
		}
		a.callers[val.Str(boundaryARN(boundary))] = true
	}
	for _, r := range val.Where(a.roles, func(r types.RoleDetail) bool { return isCallersRole(in, r.RoleName) }) {
		restsOn(r.AttachedManagedPolicies, r.PermissionsBoundary)
	}
	for _, u := range val.Where(a.users, func(u types.UserDetail) bool { return isCallersUser(in, u.UserName) }) {
		restsOn(u.AttachedManagedPolicies, u.PermissionsBoundary)
		for _, g := range val.Where(a.groups, func(g types.GroupDetail) bool { return slices.Contains(u.GroupList, val.Str(g.GroupName)) }) {
			a.callers[val.Str(g.Arn)] = true
			restsOn(g.AttachedManagedPolicies, nil)
		}
	}
}

func (a *authority) findDenies() {
	a.effects, a.denyingGroups = map[string]effect{}, map[string]bool{}
	for _, p := range a.policies {
		a.effects[val.Str(p.Arn)] = effectOf(managedPolicy{ManagedPolicyDetail: p}.document())
	}
	denies := func(attached policyAttachment) bool { return attached.effect() != onlyAllows }
	for _, g := range a.groups {
		attached := a.attachmentsOf(g.GroupName, g.AttachedManagedPolicies)
		a.denyingGroups[val.Str(g.GroupName)] = anyDenies(g.GroupPolicyList) || slices.ContainsFunc(attached, denies)
	}
}

func boundaryARN(b *types.AttachedPermissionsBoundary) *string {
	return val.Of(b).PermissionsBoundaryArn
}

func boundedBy[T any](boundary func(T) *types.AttachedPermissionsBoundary) kind.Links[T] {
	return kind.Blocks(ref.IAMPolicy, "PermissionsBoundary", "{b} is the permissions boundary of {a}",
		func(item T) []string { return val.One(boundaryARN(boundary(item))) }, deleteConflict, kind.Boundary, kind.Needed)
}

// plainPolicies decodes inline policies, so that they can be read, searched, and given the new ids of what an undo restores.
func plainPolicies(inline []types.PolicyDetail) []types.PolicyDetail {
	return val.Map(inline, func(p types.PolicyDetail) types.PolicyDetail {
		p.PolicyDocument = policy.Plain(p.PolicyDocument)
		return p
	})
}

func policyTexts(inline []types.PolicyDetail) []kind.Text {
	return val.Map(inline, func(p types.PolicyDetail) kind.Text {
		return kind.Text{Field: "its policy " + val.Str(p.PolicyName), Value: val.Str(p.PolicyDocument), Policy: true}
	})
}

func tagList(tags map[string]string) []types.Tag {
	return kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}
