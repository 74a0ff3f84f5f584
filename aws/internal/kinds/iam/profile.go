package iam

import (
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type profile = types.InstanceProfile

var profiles = kind.List[profile]((*iam.Client).ListInstanceProfiles, &iam.ListInstanceProfilesInput{MaxItems: fullPage})

func profileNamed(name *string) *iam.GetInstanceProfileInput {
	return &iam.GetInstanceProfileInput{InstanceProfileName: name}
}

var _ = kind.Register(kind.Spec[profile]{
	Kind: graph.Kind{Name: "instance-profile", Noun: "instance profile", Supports: true, Global: true, Indexed: true,
		Hollow: true, Plumbing: true, Differs: []string{"Roles"}},
	Known: kind.Known{ARNs: "iam:instance-profile", Terraform: "aws_iam_instance_profile", Stack: "AWS::IAM::InstanceProfile"},
	List:  profiles,
	Find: kind.Ask((*iam.Client).GetInstanceProfile,
		func(p profile) *iam.GetInstanceProfileInput { return profileNamed(p.InstanceProfileName) },
		func(_ profile, out *iam.GetInstanceProfileOutput) []profile { return val.One(out.InstanceProfile) }),
	Tags: kind.TagsFrom((*iam.Client).GetInstanceProfile, func(r *graph.Resource) *iam.GetInstanceProfileInput { return profileNamed(&r.ID) }),
	Describe: func(d *kind.Draft, p profile) {
		d.ID, d.Name, d.ARN = val.Str(p.InstanceProfileName), val.Str(p.InstanceProfileName), val.Str(p.Arn)
		d.Version, d.Created = val.Str(p.InstanceProfileId), val.Of(p.CreateDate)
		d.Waste("no instance or launch template names it", "a script may launch with it, in any region")
		if len(p.Roles) == 0 {
			d.Orphan("it has no role")
		} else if isCallersRole(d.Site.Account, p.Roles[0].RoleName) {
			d.Locked = ownAccess
		}
	},
	Price: kind.Free[profile],
	Links: kind.NoLinks[profile](),
	Delete: kind.Do((*iam.Client).DeleteInstanceProfile, func(p profile) *iam.DeleteInstanceProfileInput {
		return &iam.DeleteInstanceProfileInput{InstanceProfileName: p.InstanceProfileName}
	}),
	Restore: kind.Restore[profile]{Calls: kind.Make((*iam.Client).CreateInstanceProfile,
		func(_ *kind.Job, p profile) *iam.CreateInstanceProfileInput {
			return &iam.CreateInstanceProfileInput{InstanceProfileName: p.InstanceProfileName, Path: p.Path}
		},
		func(p *profile, out *iam.CreateInstanceProfileOutput) { *p = val.Of(out.InstanceProfile) })},
	Retag: kind.RetagByID((*iam.Client).TagInstanceProfile, (*iam.Client).UntagInstanceProfile, "InstanceProfileName"),
})

type profileRole struct{ InstanceProfileName, RoleName *string }

func rolesOf(p profile) []profileRole {
	return val.Map(p.Roles, func(r types.Role) profileRole { return profileRole{p.InstanceProfileName, r.RoleName} })
}

func (r profileRole) profile() []string { return val.One(r.InstanceProfileName) }
func (r profileRole) role() []string    { return val.One(r.RoleName) }

var _ = kind.Register(kind.Spec[profileRole]{
	Kind: graph.Kind{Name: "instance-profile-role", Noun: "profile role", Verb: "remove", Global: true, Attachment: true,
		Plumbing: true},
	Known: kind.Known{Nameless: "other tools treat it as a setting of the profile"},
	List:  kind.Expand(profiles, rolesOf),
	Find: kind.Ask((*iam.Client).GetInstanceProfile,
		func(r profileRole) *iam.GetInstanceProfileInput { return profileNamed(r.InstanceProfileName) },
		func(_ profileRole, out *iam.GetInstanceProfileOutput) []profileRole {
			return rolesOf(val.Of(out.InstanceProfile))
		}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, r profileRole) {
		profile, role := val.Str(r.InstanceProfileName), val.Str(r.RoleName)
		d.ID, d.Name = profile+"/"+role, role+" in "+profile
		d.Alias(ref.RoleIn(profile))
	},
	Price: kind.Free[profileRole],
	Links: kind.All(
		kind.PartOf(ref.InstanceProfile, "Roles", profileRole.profile),
		kind.Saying(kind.Blocks(ref.InstanceProfile, "Roles", "", profileRole.profile, deleteConflict), func(r profileRole) string {
			return "role " + val.Str(r.RoleName) + " is in {b}"
		}),
		kind.Saying(kind.Blocks(ref.IAMRole, "Roles", "", profileRole.role, deleteConflict), func(r profileRole) string {
			return "{b} is in instance profile " + val.Str(r.InstanceProfileName)
		}),
	),
	Delete: kind.Do((*iam.Client).RemoveRoleFromInstanceProfile, func(r profileRole) *iam.RemoveRoleFromInstanceProfileInput {
		return &iam.RemoveRoleFromInstanceProfileInput{InstanceProfileName: r.InstanceProfileName, RoleName: r.RoleName}
	}),
	Restore: kind.Restore[profileRole]{
		Calls: kind.Do((*iam.Client).AddRoleToInstanceProfile, func(r profileRole) *iam.AddRoleToInstanceProfileInput {
			return &iam.AddRoleToInstanceProfileInput{InstanceProfileName: r.InstanceProfileName, RoleName: r.RoleName}
		}),
	},
})
