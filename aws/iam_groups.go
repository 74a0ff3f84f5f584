package aws

import (
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/graph"
)

type iamGroup struct {
	types.GroupDetail
	Callers bool
}

var _ = register(kind[iamGroup]{
	Kind: graph.Kind{Name: "iam-group", Noun: "user group", Global: true},
	List: expand(authorities, func(a authority) []iamGroup {
		return mapped(a.groups, func(g types.GroupDetail) iamGroup { return iamGroup{g, a.callers[str(g.Arn)]} })
	}),
	Find: askOnce((*iam.Client).GetGroup,
		func(g iamGroup) *iam.GetGroupInput { return &iam.GetGroupInput{GroupName: g.GroupName} },
		func(g iamGroup, out *iam.GetGroupOutput) []iamGroup {
			return mapped(single(out.Group), func(now types.Group) iamGroup { g.GroupId = now.GroupId; return g })
		}),
	Describe: func(d *draft, g iamGroup) {
		d.ID, d.Name, d.ARN, d.Version, d.Created = str(g.GroupName), str(g.GroupName), str(g.Arn), str(g.GroupId), val(g.CreateDate)
		d.idle("it has no members")
		if g.Callers {
			d.Locked = ownAccess
		}
	},
	Delete: writes(
		doEach((*iam.Client).DeleteGroupPolicy, func(g iamGroup) []iam.DeleteGroupPolicyInput {
			return mapped(g.GroupPolicyList, func(p types.PolicyDetail) iam.DeleteGroupPolicyInput {
				return iam.DeleteGroupPolicyInput{GroupName: g.GroupName, PolicyName: p.PolicyName}
			})
		}),
		do((*iam.Client).DeleteGroup, func(g iamGroup) *iam.DeleteGroupInput { return &iam.DeleteGroupInput{GroupName: g.GroupName} })),
})

type membership struct{ GroupName, UserName *string }

var _ = register(kind[membership]{
	Kind:   graph.Kind{Name: "group-membership", Noun: "membership", Verb: "remove", Global: true, Attachment: true, Touches: words("iam-user iam-group")},
	Within: words("iam-user"),
	List: expand(authorities, func(a authority) (found []membership) {
		for _, u := range a.users {
			found = append(found, mapped(u.GroupList, func(group string) membership { return membership{&group, u.UserName} })...)
		}
		return found
	}),
	Find: ask((*iam.Client).ListGroupsForUser,
		func(m membership) *iam.ListGroupsForUserInput {
			return &iam.ListGroupsForUserInput{UserName: m.UserName}
		},
		func(m membership, out *iam.ListGroupsForUserOutput) []membership {
			return mapped(out.Groups, func(g types.Group) membership { return membership{g.GroupName, m.UserName} })
		}),
	Describe: func(d *draft, m membership) {
		group, user := str(m.GroupName), str(m.UserName)
		d.ID, d.Name = group+"/"+user, user+" in "+group
		d.partOf("iam-user", "GroupList", user)
		d.blocks("iam-user", "{b} is in group "+group, "GroupList", user).code(deleteConflict)
		d.blocks("iam-group", "user "+user+" is in {b}", "GroupList", group).code(deleteConflict)
	},
	Delete: writes(do((*iam.Client).RemoveUserFromGroup, func(m membership) *iam.RemoveUserFromGroupInput {
		return &iam.RemoveUserFromGroupInput{GroupName: m.GroupName, UserName: m.UserName}
	})),
})

var _ = register(kind[policyAttachment]{
	Kind:   graph.Kind{Name: "group-policy-attachment", Noun: "attached policy", Verb: "detach", Global: true, Attachment: true, Touches: words("iam-group iam-policy")},
	Within: words("iam-group"),
	List: expand(authorities, func(a authority) (found []policyAttachment) {
		for _, g := range a.groups {
			found = append(found, attachmentsOf(g.GroupName, g.AttachedManagedPolicies)...)
		}
		return found
	}),
	Find: ask((*iam.Client).ListAttachedGroupPolicies,
		func(a policyAttachment) *iam.ListAttachedGroupPoliciesInput {
			return &iam.ListAttachedGroupPoliciesInput{GroupName: a.Holder}
		},
		func(a policyAttachment, out *iam.ListAttachedGroupPoliciesOutput) []policyAttachment {
			return attachmentsOf(a.Holder, out.AttachedPolicies)
		}),
	Describe: describeAttachment("iam-group"),
	Delete: writes(do((*iam.Client).DetachGroupPolicy, func(a policyAttachment) *iam.DetachGroupPolicyInput {
		return &iam.DetachGroupPolicyInput{GroupName: a.Holder, PolicyArn: a.PolicyArn}
	})),
})
