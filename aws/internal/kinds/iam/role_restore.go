package iam

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/iam"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/val"
)

// trustsNobody is a restored role's temporary trust policy, until all its Deny statements are back.
var trustsNobody = policy.Shut([]string{"sts:AssumeRole"})

var restoreRole = kind.Restore[role]{
	Needs: kind.Get((*iam.Client).GetRole, roleInput, func(r *role, out *iam.GetRoleOutput) {
		now := val.Of(out.Role)
		r.Description, r.MaxSessionDuration, r.MaxSigninSessionDuration = now.Description, now.MaxSessionDuration, now.MaxSigninSessionDuration
	}),
	Calls: kind.Writes(
		kind.Make((*iam.Client).CreateRole, createRoleInput, func(r *role, out *iam.CreateRoleOutput) {
			r.RoleId, r.CreateDate = val.Of(out.Role).RoleId, val.Of(out.Role).CreateDate
		}),
		putInline((*iam.Client).PutRolePolicy, role.inline),
		putTrust(func(j *kind.Job, r role) bool { return !j.Closed && r.trustComesLast() })),
	Open: putTrust(func(*kind.Job, role) bool { return true }),
}

// createRoleInput includes the permissions boundary and the tags (a Deny elsewhere may test them), so that the role never lacks them.
func createRoleInput(j *kind.Job, r role) *iam.CreateRoleInput {
	trust := policy.Plain(r.AssumeRolePolicyDocument)
	if j.Closed || r.trustComesLast() {
		trust = trustsNobody
	}
	return &iam.CreateRoleInput{RoleName: r.RoleName, Path: r.Path, AssumeRolePolicyDocument: trust, Description: r.Description,
		MaxSessionDuration: r.MaxSessionDuration, MaxSigninSessionDuration: r.MaxSigninSessionDuration,
		PermissionsBoundary: boundaryARN(r.PermissionsBoundary), Tags: tagList(j.OwnTags())}
}

// trustComesLast reports whether the real trust policy is set only after the role is created. That is so if the role has inline Deny
// statements, or if IAM could reject the policy in CreateRole because it names the role itself or a deleted principal.
func (r role) trustComesLast() bool {
	trust := r.AssumeRolePolicyDocument
	namesDeleted := val.Str(policy.WithoutDeleted(trust)) != val.Str(trust)
	return anyDenies(r.RolePolicyList) || namesDeleted || slices.Contains(policy.Named(trust), val.Str(r.Arn))
}

func putTrust(when func(*kind.Job, role) bool) kind.Write[role] {
	return kind.WithPolicy((*iam.Client).UpdateAssumeRolePolicy,
		func(_ *kind.Job, r role) *string { return policy.Plain(r.AssumeRolePolicyDocument) },
		func(j *kind.Job, r role, trust *string) *iam.UpdateAssumeRolePolicyInput {
			return val.When(when(j, r), iam.UpdateAssumeRolePolicyInput{RoleName: r.RoleName, PolicyDocument: cmp.Or(trust, trustsNobody)})
		}, nil)
}
