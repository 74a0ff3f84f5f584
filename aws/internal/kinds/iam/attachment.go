package iam

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// policyAttachment is a managed policy on a role, a user or a group.
type policyAttachment struct {
	types.AttachedPolicy
	Holder *string
	Effect effect // 0 in journals from earlier releases
}

func (a authority) attachmentsOf(holder *string, attached []types.AttachedPolicy) []policyAttachment {
	return val.Map(attached, func(p types.AttachedPolicy) policyAttachment {
		return policyAttachment{p, holder, a.effects[val.Str(p.PolicyArn)]}
	})
}

// attachmentInput makes the input of a call about an attachment. Each call has a field for only one sort of holder.
func attachmentInput[In any](a policyAttachment) *In {
	return val.Recast[In](struct{ RoleName, UserName, GroupName, PolicyArn *string }{a.Holder, a.Holder, a.Holder, a.PolicyArn})
}

// stillAttached looks for an attachment in the list of its holder's policies.
func stillAttached[In, Out any](list api.Method[iam.Client, In, Out, iam.Options]) kind.Finder[policyAttachment] {
	return kind.Ask(list, attachmentInput[In], func(a policyAttachment, out *Out) []policyAttachment {
		attached := val.Recast[struct{ AttachedPolicies []types.AttachedPolicy }](out).AttachedPolicies
		isIt := func(p types.AttachedPolicy) bool { return val.Str(p.PolicyArn) == val.Str(a.PolicyArn) }
		return val.One(val.When(slices.ContainsFunc(attached, isIt), a))
	})
}

// readEffect reads the document of an AWS managed policy, which the account's listings do not include.
var readEffect = kind.Optional(kind.NewDetail(func(l *kind.Look, a *policyAttachment) error {
	if a.Effect != 0 {
		return nil
	}
	found, err := api.Call(l.Ctx, l.Site, (*iam.Client).GetPolicy, &iam.GetPolicyInput{PolicyArn: a.PolicyArn})
	if err != nil {
		return err
	}
	out, err := api.Call(l.Ctx, l.Site, (*iam.Client).GetPolicyVersion,
		&iam.GetPolicyVersionInput{PolicyArn: a.PolicyArn, VersionId: val.Of(found.Policy).DefaultVersionId})
	if err == nil {
		a.Effect = effectOf(val.Of(out.PolicyVersion).Document)
	}
	return err
}, api.For((*iam.Client).GetPolicy), api.For((*iam.Client).GetPolicyVersion)))

// restrictive guesses from its name that an AWS managed policy denies. It is used when the policy's document is not available.
var restrictive = regexp.MustCompile(`Deny|Quarantine|Boundary`)

func (a policyAttachment) effect() effect {
	switch {
	case a.Effect != 0:
		return a.Effect
	case strings.Contains(val.Str(a.PolicyArn), ":iam::aws:") && !restrictive.MatchString(a.policyName()):
		return onlyAllows
	}
	return mayDeny
}

func (a policyAttachment) policyName() string { return val.Tail(val.Str(a.PolicyArn), "/") }

func attachmentKind(name string) graph.Kind {
	return graph.Kind{Name: name, Noun: "attached policy", Verb: "detach", Global: true, Attachment: true,
		Plumbing: true, Differs: []string{"Effect"}}
}

func describeAttachment(d *kind.Draft, a policyAttachment) {
	d.ID, d.Name = val.Str(a.Holder)+"/"+val.Str(a.PolicyArn), a.policyName()+" on "+val.Str(a.Holder)
	d.Rank = int(a.effect())
}

func attachmentLinks(holderKind ref.Kind, holderNoun string) kind.Links[policyAttachment] {
	const field = "AttachedManagedPolicies"
	holder := func(a policyAttachment) []string { return val.One(a.Holder) }
	attached := func(a policyAttachment) []string { return val.One(a.PolicyArn) }
	return kind.All(
		kind.Refine(kind.PartOf(holderKind, field, holder), func(_ *kind.Draft, a policyAttachment, link *graph.Link) {
			if a.effect() != onlyAllows {
				link.Protects = "brings the denies of policy " + a.policyName()
			}
		}),
		kind.Saying(kind.Blocks(holderKind, field, "", holder, deleteConflict), func(a policyAttachment) string {
			return "policy " + a.policyName() + " is attached to {b}"
		}),
		kind.Saying(kind.Blocks(ref.IAMPolicy, field, "", attached, deleteConflict), func(a policyAttachment) string {
			return "{b} is attached to " + holderNoun + " " + val.Str(a.Holder)
		}))
}

var _ = kind.Register(kind.Spec[policyAttachment]{
	Kind:  attachmentKind("role-policy-attachment"),
	Known: kind.Known{Terraform: "aws_iam_role_policy_attachment"},
	List: kind.Expand(authorities, func(a authority) []policyAttachment {
		return val.Flat(a.roles, func(r types.RoleDetail) []policyAttachment {
			return a.attachmentsOf(r.RoleName, r.AttachedManagedPolicies)
		})
	}),
	Find:     stillAttached((*iam.Client).ListAttachedRolePolicies),
	Tags:     kind.NoTags,
	Describe: describeAttachment,
	Price:    kind.Free[policyAttachment],
	Links:    attachmentLinks(ref.IAMRole, "role"),
	Delete:   kind.Do((*iam.Client).DetachRolePolicy, attachmentInput[iam.DetachRolePolicyInput]),
	Restore: kind.Restore[policyAttachment]{
		Needs: readEffect,
		Calls: kind.Do((*iam.Client).AttachRolePolicy, attachmentInput[iam.AttachRolePolicyInput]),
	},
})

var _ = kind.Register(kind.Spec[policyAttachment]{
	Kind:  attachmentKind("user-policy-attachment"),
	Known: kind.Known{Terraform: "aws_iam_user_policy_attachment"},
	List: kind.Expand(authorities, func(a authority) []policyAttachment {
		return val.Flat(a.users, func(u types.UserDetail) []policyAttachment {
			return a.attachmentsOf(u.UserName, u.AttachedManagedPolicies)
		})
	}),
	Find:     stillAttached((*iam.Client).ListAttachedUserPolicies),
	Tags:     kind.NoTags,
	Describe: describeAttachment,
	Price:    kind.Free[policyAttachment],
	Links:    attachmentLinks(ref.IAMUser, "user"),
	Delete:   kind.Do((*iam.Client).DetachUserPolicy, attachmentInput[iam.DetachUserPolicyInput]),
	Restore: kind.Restore[policyAttachment]{
		Calls: kind.Do((*iam.Client).AttachUserPolicy, attachmentInput[iam.AttachUserPolicyInput]),
	},
})

var _ = kind.Register(kind.Spec[policyAttachment]{
	Kind:  attachmentKind("group-policy-attachment"),
	Known: kind.Known{Terraform: "aws_iam_group_policy_attachment"},
	List: kind.Expand(authorities, func(a authority) []policyAttachment {
		return val.Flat(a.groups, func(g types.GroupDetail) []policyAttachment {
			return a.attachmentsOf(g.GroupName, g.AttachedManagedPolicies)
		})
	}),
	Find:     stillAttached((*iam.Client).ListAttachedGroupPolicies),
	Tags:     kind.NoTags,
	Describe: describeAttachment,
	Price:    kind.Free[policyAttachment],
	Links:    attachmentLinks(ref.IAMGroup, "group"),
	Delete:   kind.Do((*iam.Client).DetachGroupPolicy, attachmentInput[iam.DetachGroupPolicyInput]),
	Restore: kind.Restore[policyAttachment]{
		Calls: kind.Do((*iam.Client).AttachGroupPolicy, attachmentInput[iam.AttachGroupPolicyInput]),
	},
})
