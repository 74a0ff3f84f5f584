package ec2

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// groupRule is a rule that refers to another security group. Other rules are deleted with their group, so they are not resources.
type groupRule struct {
	types.SecurityGroupRule
	GroupName, NamedGroup, GroupVpcId, NamedVpcId string
}

var groupRules = kind.List[types.SecurityGroupRule]((*ec2.Client).DescribeSecurityGroupRules,
	&ec2.DescribeSecurityGroupRulesInput{MaxResults: page})

var _ = kind.Register(kind.Spec[groupRule]{
	Kind: graph.Kind{Name: "security-group-rule", Noun: "rule", Verb: "revoke", Attachment: true, Severable: true, Plumbing: true,
		// These fields describe the referenced group, which a look at the rule alone does not read.
		Differs: []string{"NamedGroup", "NamedVpcId"}, Names: kind.Addresses},
	Known: kind.Known{IDs: "sgr", ARNs: "ec2:security-group-rule",
		Terraform: "aws_vpc_security_group_ingress_rule aws_vpc_security_group_egress_rule aws_security_group_rule",
		Stack:     "AWS::EC2::SecurityGroupIngress AWS::EC2::SecurityGroupEgress"},
	List:    kind.Join(groupRules, securityGroups, rulesThatName),
	Find:    kind.Filtered("group-id", func(r groupRule) *string { return r.GroupId }, groupRules.Origin, securityGroups.Origin),
	Holders: kind.HoldersBy(ref.SecurityGroup, rulesAround),
	Tags:    kind.TagsInline,
	Retag:   retag,
	Describe: func(d *kind.Draft, r groupRule) {
		d.Is(r.SecurityGroupRuleId, "ec2", "security-group-rule/")
		d.Name, d.VPC = "in "+r.GroupName+": "+r.summary(), r.GroupVpcId
		d.Owner(r.GroupOwnerId)
	},
	Price: kind.Free[groupRule],
	Links: kind.All(
		kind.PartOf(ref.SecurityGroup, "GroupId", func(r groupRule) []string { return val.Strs(r.GroupId) }),
		kind.Saying(kind.All(
			kind.When(groupRule.goesStale, kind.Uses(ref.SecurityGroup, "ReferencedGroupInfo", "", groupRule.named)),
			kind.When(func(r groupRule) bool { return !r.goesStale() },
				kind.Blocks(ref.SecurityGroup, "ReferencedGroupInfo", "", groupRule.named, kind.Code(kind.DependencyViolation))),
		), func(r groupRule) string { return "a rule in security group " + r.GroupName + " names {b}" }),
	),
	Delete: kind.Writes(
		kind.Do((*ec2.Client).RevokeSecurityGroupIngress, func(r groupRule) *ec2.RevokeSecurityGroupIngressInput {
			return val.When(!val.Of(r.IsEgress), ec2.RevokeSecurityGroupIngressInput{
				GroupId: r.GroupId, SecurityGroupRuleIds: val.One(r.SecurityGroupRuleId),
			})
		}),
		kind.Do((*ec2.Client).RevokeSecurityGroupEgress, func(r groupRule) *ec2.RevokeSecurityGroupEgressInput {
			return val.When(val.Of(r.IsEgress), ec2.RevokeSecurityGroupEgressInput{
				GroupId: r.GroupId, SecurityGroupRuleIds: val.One(r.SecurityGroupRuleId),
			})
		}),
	),
	Mend: oneCall[groupRule](),
	Restore: kind.Restore[groupRule]{Calls: kind.Writes(
		kind.Make((*ec2.Client).AuthorizeSecurityGroupIngress,
			func(_ *kind.Job, r groupRule) *ec2.AuthorizeSecurityGroupIngressInput {
				return val.When(!val.Of(r.IsEgress), ec2.AuthorizeSecurityGroupIngressInput{GroupId: r.GroupId, IpPermissions: r.permission()})
			},
			func(r *groupRule, out *ec2.AuthorizeSecurityGroupIngressOutput) { r.madeAs(out.SecurityGroupRules) }),
		kind.Make((*ec2.Client).AuthorizeSecurityGroupEgress,
			func(_ *kind.Job, r groupRule) *ec2.AuthorizeSecurityGroupEgressInput {
				return val.When(val.Of(r.IsEgress), ec2.AuthorizeSecurityGroupEgressInput{GroupId: r.GroupId, IpPermissions: r.permission()})
			},
			func(r *groupRule, out *ec2.AuthorizeSecurityGroupEgressOutput) { r.madeAs(out.SecurityGroupRules) }),
	)},
})

func rulesThatName(rules []types.SecurityGroupRule, groups []securityGroup) []groupRule {
	byID := val.Index(groups, func(g securityGroup) *string { return g.GroupId })
	var found []groupRule
	for _, r := range rules {
		own, named := val.Str(r.GroupId), val.Str(val.Of(r.ReferencedGroupInfo).GroupId)
		if named != "" && named != own {
			found = append(found, groupRule{
				SecurityGroupRule: r, GroupName: cmp.Or(val.Str(byID[own].GroupName), own), GroupVpcId: val.Str(byID[own].VpcId),
				NamedGroup: cmp.Or(val.Str(byID[named].GroupName), named), NamedVpcId: val.Str(cmp.Or(r.ReferencedGroupInfo.VpcId, byID[named].VpcId)),
			})
		}
	}
	return found
}

// rulesAround returns the rules in the given groups and the rules that refer to them. EC2 can filter only groups, not rules, by reference.
func rulesAround(l *kind.Look, ids []string) ([]groupRule, error) {
	naming, err := api.Gather([]string{"ip-permission.group-id", "egress.ip-permission.group-id"}, func(by string) ([]securityGroup, error) {
		return kind.FetchWhere(l, securityGroups, by, ids)
	})
	if err != nil {
		return nil, err
	}
	homes := slices.Concat(ids, val.Map(naming, func(g securityGroup) string { return val.Str(g.GroupId) }))
	rules, err := kind.FetchWhere(l, groupRules, "group-id", homes)
	unnamed := rulesThatName(rules, nil)
	if err != nil || len(unnamed) == 0 {
		return nil, err
	}
	groups, err := kind.FetchWhere(l, securityGroups, "group-id", append(homes, val.Flat(unnamed, groupRule.named)...))
	return rulesThatName(rules, groups), err
}

func (r groupRule) named() []string { return val.Strs(val.Of(r.ReferencedGroupInfo).GroupId) }

// goesStale reports whether the rule crosses a peering or a transit gateway. AWS then allows deleting the referenced group.
func (r groupRule) goesStale() bool {
	elsewhere := r.NamedVpcId != "" && r.GroupVpcId != "" && r.NamedVpcId != r.GroupVpcId
	return elsewhere || val.Str(val.Of(r.ReferencedGroupInfo).VpcPeeringConnectionId) != ""
}

func (r groupRule) summary() string {
	traffic := "all"
	if val.Str(r.IpProtocol) != anyProtocol {
		traffic = fmt.Sprintf("%s %d", val.Str(r.IpProtocol), val.Of(r.FromPort))
		if val.Of(r.ToPort) != val.Of(r.FromPort) {
			traffic += fmt.Sprintf("-%d", val.Of(r.ToPort))
		}
	}
	if val.Of(r.IsEgress) {
		return traffic + " to " + r.NamedGroup
	}
	return traffic + " from " + r.NamedGroup
}

func (r groupRule) permission() []types.IpPermission {
	named := val.Of(r.ReferencedGroupInfo)
	p := types.IpPermission{IpProtocol: r.IpProtocol}
	p.UserIdGroupPairs = []types.UserIdGroupPair{{GroupId: named.GroupId, UserId: named.UserId, Description: r.Description}}
	if val.Str(r.IpProtocol) != anyProtocol {
		p.FromPort, p.ToPort = r.FromPort, r.ToPort
	}
	return []types.IpPermission{p}
}

func (r *groupRule) madeAs(made []types.SecurityGroupRule) {
	if len(made) > 0 {
		r.SecurityGroupRuleId = made[0].SecurityGroupRuleId
	}
}
