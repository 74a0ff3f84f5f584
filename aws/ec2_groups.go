package aws

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

var securityGroups = list[types.SecurityGroup]((*ec2.Client).DescribeSecurityGroups, &ec2.DescribeSecurityGroupsInput{MaxResults: ec2Page})

// groupNamed is the alias of a group for those that know only its name.
func groupNamed(name string) string { return "group " + name }

var _ = register(kind[types.SecurityGroup]{
	Kind: graph.Kind{Name: "security-group", Noun: "security group", Indexed: true, Touches: words("vpc prefix-list eks-cluster eks-node-group")},
	List: securityGroups,
	Find: filtered("group-id", func(g types.SecurityGroup) *string { return g.GroupId }, securityGroups.origin),
	Describe: func(d *draft, g types.SecurityGroup) {
		d.is(g.GroupId, "ec2", "security-group/")
		d.Name = str(g.GroupName)
		d.owner(g.OwnerId)
		d.alias(groupNamed(d.Name))
		d.inVPC(g.VpcId, d.Name == "default")
		d.idle("nothing uses or names it")
		d.madeByGuardDuty()
		for _, rule := range slices.Concat(g.IpPermissions, g.IpPermissionsEgress) {
			for _, prefixes := range rule.PrefixListIds {
				d.blocks("prefix-list", "a rule in {a} names {b}", "IpPermissions", str(prefixes.PrefixListId)).guard()
			}
		}
	},
	Rehearse: writes(do((*ec2.Client).DeleteSecurityGroup, func(g types.SecurityGroup) *ec2.DeleteSecurityGroupInput {
		return &ec2.DeleteSecurityGroupInput{GroupId: g.GroupId, DryRun: new(true)}
	})),
	Delete: writes(do((*ec2.Client).DeleteSecurityGroup, func(g types.SecurityGroup) *ec2.DeleteSecurityGroupInput {
		return &ec2.DeleteSecurityGroupInput{GroupId: g.GroupId}
	})),
})

// groupRule is a rule that names another group. The rest go with their group and block nothing.
type groupRule struct {
	types.SecurityGroupRule
	GroupName, NamedGroup, GroupVpcId string
}

var groupRules = list[types.SecurityGroupRule]((*ec2.Client).DescribeSecurityGroupRules, &ec2.DescribeSecurityGroupRulesInput{MaxResults: ec2Page})

var _ = register(kind[groupRule]{
	Kind:   graph.Kind{Name: "security-group-rule", Noun: "rule", Verb: "revoke", Attachment: true, Severable: true, Touches: words("security-group")},
	Within: words("security-group"),
	List: join(groupRules, securityGroups, func(rules []types.SecurityGroupRule, groups []types.SecurityGroup) (found []groupRule) {
		byID := map[string]types.SecurityGroup{}
		for _, g := range groups {
			byID[str(g.GroupId)] = g
		}
		for _, r := range rules {
			if own, named := str(r.GroupId), str(val(r.ReferencedGroupInfo).GroupId); named != "" && named != own {
				found = append(found, groupRule{r, cmp.Or(str(byID[own].GroupName), own), cmp.Or(str(byID[named].GroupName), named), str(byID[own].VpcId)})
			}
		}
		return found
	}),
	Find: filtered("group-id", func(r groupRule) *string { return r.GroupId }, groupRules.origin, securityGroups.origin),
	Describe: func(d *draft, r groupRule) {
		d.is(r.SecurityGroupRuleId, "ec2", "security-group-rule/")
		d.Name, d.VPC = fmt.Sprintf("in %s: %s", r.GroupName, r.summary()), r.GroupVpcId
		d.owner(r.GroupOwnerId)
		d.partOf("security-group", "GroupId", str(r.GroupId))
		why, named := "a rule in security group "+r.GroupName+" names {b}", val(r.ReferencedGroupInfo)
		if str(named.VpcPeeringConnectionId) != "" { // across a peering it only goes stale
			d.uses("security-group", why, "ReferencedGroupInfo", str(named.GroupId))
		} else {
			d.blocks("security-group", why, "ReferencedGroupInfo", str(named.GroupId)).code(dependencyViolation)
		}
	},
	Delete: writes(
		do((*ec2.Client).RevokeSecurityGroupIngress, func(r groupRule) *ec2.RevokeSecurityGroupIngressInput {
			return when(!val(r.IsEgress), ec2.RevokeSecurityGroupIngressInput{GroupId: r.GroupId, SecurityGroupRuleIds: single(r.SecurityGroupRuleId)})
		}),
		do((*ec2.Client).RevokeSecurityGroupEgress, func(r groupRule) *ec2.RevokeSecurityGroupEgressInput {
			return when(val(r.IsEgress), ec2.RevokeSecurityGroupEgressInput{GroupId: r.GroupId, SecurityGroupRuleIds: single(r.SecurityGroupRuleId)})
		})),
})

func (r groupRule) summary() string {
	traffic := "all"
	if protocol := str(r.IpProtocol); protocol != "-1" {
		traffic = fmt.Sprintf("%s %d", protocol, val(r.FromPort))
		if val(r.ToPort) != val(r.FromPort) {
			traffic += fmt.Sprintf("-%d", val(r.ToPort))
		}
	}
	if val(r.IsEgress) {
		return traffic + " to " + r.NamedGroup
	}
	return traffic + " from " + r.NamedGroup
}
