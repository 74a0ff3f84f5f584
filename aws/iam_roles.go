package aws

import (
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/graph"
)

// unusedFor is how long a role must have lain unused to be an orphan.
const unusedFor = 90 * 24 * time.Hour

var trustedProvider = regexp.MustCompile(`arn:[^":]+:iam::\d+:oidc-provider/[^"]+`)

var _ = register(kind[types.RoleDetail]{
	Kind: graph.Kind{Name: "iam-role", Noun: "role", Global: true, Touches: words("iam-policy oidc-provider")},
	List: expand(authorities, func(a authority) []types.RoleDetail { return a.roles }),
	Find: ask((*iam.Client).GetRole,
		func(r types.RoleDetail) *iam.GetRoleInput { return &iam.GetRoleInput{RoleName: r.RoleName} },
		func(r types.RoleDetail, out *iam.GetRoleOutput) []types.RoleDetail {
			return mapped(single(out.Role), func(now types.Role) types.RoleDetail { r.Tags, r.RoleId = now.Tags, now.RoleId; return r })
		}),
	Describe: func(d *draft, r types.RoleDetail) {
		d.ID, d.Name, d.ARN, d.Version, d.Created = str(r.RoleName), str(r.RoleName), str(r.Arn), str(r.RoleId), val(r.CreateDate)
		if path := str(r.Path); strings.HasPrefix(path, "/aws-service-role/") || strings.HasPrefix(path, "/aws-reserved/") {
			d.Default, d.Locked = true, "an AWS service manages it"
		}
		if d.site.isCaller("role", d.ID) {
			d.Locked = "it is the role that unsnarl runs as"
		}
		used := val(r.RoleLastUsed)
		if used.LastUsedDate == nil {
			d.note("IAM has no record of its last use")
		} else {
			d.note("it was last used on %s in %s", used.LastUsedDate.UTC().Format(time.DateOnly), str(used.Region))
		}
		trust, _ := url.QueryUnescape(str(r.AssumeRolePolicyDocument)) // an unreadable policy trusts nobody that we can name
		// People and other accounts assume roles without leaving a link.
		forServices := strings.Contains(trust, `"Service"`) && !strings.Contains(trust, `"AWS"`) && !strings.Contains(trust, `"Federated"`)
		if forServices && time.Since(val(used.LastUsedDate)) > unusedFor {
			d.Idle = &graph.Idle{Reason: "nothing in any region names it, and it has not been used in 90 days", Everywhere: true}
		}
		d.uses("oidc-provider", "{a} trusts {b}", "AssumeRolePolicyDocument", trustedProvider.FindAllString(trust, -1)...)
		d.blocks("iam-policy", "{b} is the permissions boundary of {a}", "PermissionsBoundary", str(val(r.PermissionsBoundary).PermissionsBoundaryArn)).code(deleteConflict).guard()
	},
	Delete: writes(
		doEach((*iam.Client).DeleteRolePolicy, func(r types.RoleDetail) []iam.DeleteRolePolicyInput {
			return mapped(r.RolePolicyList, func(p types.PolicyDetail) iam.DeleteRolePolicyInput {
				return iam.DeleteRolePolicyInput{RoleName: r.RoleName, PolicyName: p.PolicyName}
			})
		}),
		do((*iam.Client).DeleteRole, func(r types.RoleDetail) *iam.DeleteRoleInput { return &iam.DeleteRoleInput{RoleName: r.RoleName} })),
})

var _ = register(kind[policyAttachment]{
	Kind:   graph.Kind{Name: "role-policy-attachment", Noun: "attached policy", Verb: "detach", Global: true, Attachment: true, Touches: words("iam-role iam-policy")},
	Within: words("iam-role"),
	List: expand(authorities, func(a authority) (found []policyAttachment) {
		for _, r := range a.roles {
			found = append(found, attachmentsOf(r.RoleName, r.AttachedManagedPolicies)...)
		}
		return found
	}),
	Find: ask((*iam.Client).ListAttachedRolePolicies,
		func(a policyAttachment) *iam.ListAttachedRolePoliciesInput {
			return &iam.ListAttachedRolePoliciesInput{RoleName: a.Holder}
		},
		func(a policyAttachment, out *iam.ListAttachedRolePoliciesOutput) []policyAttachment {
			return attachmentsOf(a.Holder, out.AttachedPolicies)
		}),
	Describe: describeAttachment("iam-role"),
	Delete: writes(do((*iam.Client).DetachRolePolicy, func(a policyAttachment) *iam.DetachRolePolicyInput {
		return &iam.DetachRolePolicyInput{RoleName: a.Holder, PolicyArn: a.PolicyArn}
	})),
})

var instanceProfiles = list[types.InstanceProfile]((*iam.Client).ListInstanceProfiles, &iam.ListInstanceProfilesInput{MaxItems: iamPage})

var _ = register(kind[types.InstanceProfile]{
	Kind: graph.Kind{Name: "instance-profile", Noun: "instance profile", Global: true},
	List: instanceProfiles,
	Find: ask((*iam.Client).GetInstanceProfile,
		func(p types.InstanceProfile) *iam.GetInstanceProfileInput {
			return &iam.GetInstanceProfileInput{InstanceProfileName: p.InstanceProfileName}
		},
		func(_ types.InstanceProfile, out *iam.GetInstanceProfileOutput) []types.InstanceProfile {
			return single(out.InstanceProfile)
		}),
	Tags: tagsFrom((*iam.Client).GetInstanceProfile, func(r *graph.Resource) *iam.GetInstanceProfileInput {
		return &iam.GetInstanceProfileInput{InstanceProfileName: &r.ID}
	}),
	Describe: func(d *draft, p types.InstanceProfile) {
		d.ID, d.Name, d.ARN, d.Version, d.Created = str(p.InstanceProfileName), str(p.InstanceProfileName), str(p.Arn), str(p.InstanceProfileId), val(p.CreateDate)
		if len(p.Roles) == 0 {
			d.idle("it has no role")
		} else if d.site.isCaller("role", str(p.Roles[0].RoleName)) {
			d.Locked = ownAccess
		}
	},
	Delete: writes(do((*iam.Client).DeleteInstanceProfile, func(p types.InstanceProfile) *iam.DeleteInstanceProfileInput {
		return &iam.DeleteInstanceProfileInput{InstanceProfileName: p.InstanceProfileName}
	})),
})

type profileRole struct{ InstanceProfileName, RoleName *string }

func rolesOf(p types.InstanceProfile) []profileRole {
	return mapped(p.Roles, func(r types.Role) profileRole { return profileRole{p.InstanceProfileName, r.RoleName} })
}

// roleIn is the alias of a profile's role, for those that know only the profile.
func roleIn(profile string) string { return "role in " + profile }

var _ = register(kind[profileRole]{
	Kind:   graph.Kind{Name: "instance-profile-role", Noun: "profile role", Verb: "remove", Global: true, Attachment: true, Touches: words("instance-profile iam-role")},
	Within: words("instance-profile"),
	List:   expand(instanceProfiles, rolesOf),
	Find: ask((*iam.Client).GetInstanceProfile,
		func(r profileRole) *iam.GetInstanceProfileInput {
			return &iam.GetInstanceProfileInput{InstanceProfileName: r.InstanceProfileName}
		},
		func(_ profileRole, out *iam.GetInstanceProfileOutput) []profileRole {
			return rolesOf(val(out.InstanceProfile))
		}),
	Describe: func(d *draft, r profileRole) {
		profile, role := str(r.InstanceProfileName), str(r.RoleName)
		d.ID, d.Name = profile+"/"+role, role+" in "+profile
		d.alias(roleIn(profile))
		d.partOf("instance-profile", "Roles", profile)
		d.blocks("instance-profile", "role "+role+" is in {b}", "Roles", profile).code(deleteConflict)
		d.blocks("iam-role", "{b} is in instance profile "+profile, "Roles", role).code(deleteConflict)
	},
	Delete: writes(do((*iam.Client).RemoveRoleFromInstanceProfile, func(r profileRole) *iam.RemoveRoleFromInstanceProfileInput {
		return &iam.RemoveRoleFromInstanceProfileInput{InstanceProfileName: r.InstanceProfileName, RoleName: r.RoleName}
	})),
})
