package ec2

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// A default security group is created with its VPC, so its restore skips the first call.
var restoreGroup = kind.Restore[group]{Needs: kind.Minor("any tags of its rules", kind.NewDetail(readRuleTags, readRules)),
	Calls: kind.Writes(
		kind.Make((*ec2.Client).CreateSecurityGroup,
			func(_ *kind.Job, g group) *ec2.CreateSecurityGroupInput {
				return &ec2.CreateSecurityGroupInput{
					GroupName: g.GroupName, Description: cmp.Or(g.Description, g.GroupName), VpcId: g.VpcId, MaxRules: g.MaxRules,
				}
			},
			func(g *group, out *ec2.CreateSecurityGroupOutput) {
				g.IpPermissions = ownRules(g.IpPermissions, g.GroupId, out.GroupId)
				g.IpPermissionsEgress = ownRules(g.IpPermissionsEgress, g.GroupId, out.GroupId)
				g.GroupId = out.GroupId
			}),
		kind.NewWrite(refillGroup, nil, api.For((*ec2.Client).DescribeSecurityGroups),
			api.For((*ec2.Client).RevokeSecurityGroupEgress), api.For((*ec2.Client).RevokeSecurityGroupIngress),
			api.For((*ec2.Client).AuthorizeSecurityGroupEgress), api.For((*ec2.Client).AuthorizeSecurityGroupIngress)),
		kind.NewWrite(tagRules, nil, readRules, api.For((*ec2.Client).CreateTags)),
	)}

var readRules = api.For((*ec2.Client).DescribeSecurityGroupRules)

// ownRules splits a group's permissions into one per rule. Rules that refer to the group itself get its new id (now). Rules that refer to
// another group are left out: they are separate resources with their own restore.
func ownRules(all []types.IpPermission, was, now *string) []types.IpPermission {
	var rules []types.IpPermission
	for _, p := range all {
		add := func(rule types.IpPermission) {
			rule.IpProtocol = p.IpProtocol
			if val.Str(p.IpProtocol) != anyProtocol {
				rule.FromPort, rule.ToPort = p.FromPort, p.ToPort
			}
			rules = append(rules, rule)
		}
		for _, r := range p.IpRanges {
			add(types.IpPermission{IpRanges: []types.IpRange{r}})
		}
		for _, r := range p.Ipv6Ranges {
			add(types.IpPermission{Ipv6Ranges: []types.Ipv6Range{r}})
		}
		for _, list := range p.PrefixListIds {
			add(types.IpPermission{PrefixListIds: []types.PrefixListId{list}})
		}
		for _, pair := range p.UserIdGroupPairs {
			if val.Str(pair.GroupId) == val.Str(was) {
				add(types.IpPermission{UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: now, Description: pair.Description}}})
			}
		}
	}
	return rules
}

// peerOf returns the source or destination of a rule from ownRules, and the rule's description.
func peerOf(rule types.IpPermission) (peer, description *string) {
	switch {
	case len(rule.IpRanges) > 0:
		return rule.IpRanges[0].CidrIp, rule.IpRanges[0].Description
	case len(rule.Ipv6Ranges) > 0:
		return rule.Ipv6Ranges[0].CidrIpv6, rule.Ipv6Ranges[0].Description
	case len(rule.PrefixListIds) > 0:
		return rule.PrefixListIds[0].PrefixListId, rule.PrefixListIds[0].Description
	}
	return rule.UserIdGroupPairs[0].GroupId, rule.UserIdGroupPairs[0].Description
}

func ruleKey(rule types.IpPermission) string {
	return fmt.Sprint(val.Str(rule.IpProtocol), val.Of(rule.FromPort), val.Of(rule.ToPort), val.Strs(peerOf(rule)))
}

// ruleChanges compares the ingress or egress rules of a new group with the old group's. Only AWS's initial rules (all egress, and in a
// default group all ingress from its members) count as surplus. Any other extra rule was added by someone since, and is kept.
func ruleChanges(id *string, was, now []types.IpPermission) (surplus, missing []types.IpPermission) {
	was, now = ownRules(was, id, id), ownRules(now, id, id)
	surplus = val.Where(without(now, was, ruleKey), func(rule types.IpPermission) bool {
		peer, _ := peerOf(rule)
		return val.Str(rule.IpProtocol) == anyProtocol && slices.Contains([]string{anyIPv4, anyIPv6, val.Str(id)}, val.Str(peer))
	})
	return surplus, without(was, now, ruleKey)
}

// refillGroup first revokes the rules that AWS gives a new group, and then adds the old group's rules.
func refillGroup(j *kind.Job, g *group) error {
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeSecurityGroups, &ec2.DescribeSecurityGroupsInput{GroupIds: val.One(g.GroupId)})
	if err != nil {
		return err
	}
	now, err := pick(out.SecurityGroups, g.GroupId, func(now securityGroup) *string { return now.GroupId })
	surplusOut, missingOut := ruleChanges(g.GroupId, g.IpPermissionsEgress, now.IpPermissionsEgress)
	surplusIn, missingIn := ruleChanges(g.GroupId, g.IpPermissions, now.IpPermissions)
	if err == nil && len(surplusOut) > 0 {
		err = send(j, (*ec2.Client).RevokeSecurityGroupEgress, &ec2.RevokeSecurityGroupEgressInput{GroupId: g.GroupId, IpPermissions: surplusOut})
	}
	if err == nil && len(surplusIn) > 0 {
		err = send(j, (*ec2.Client).RevokeSecurityGroupIngress,
			&ec2.RevokeSecurityGroupIngressInput{GroupId: g.GroupId, IpPermissions: surplusIn})
	}
	if err == nil {
		err = allow(j, missingOut, func(rules []types.IpPermission) error {
			return send(j, (*ec2.Client).AuthorizeSecurityGroupEgress,
				&ec2.AuthorizeSecurityGroupEgressInput{GroupId: g.GroupId, IpPermissions: rules})
		})
	}
	if err != nil {
		return err
	}
	return allow(j, missingIn, func(rules []types.IpPermission) error {
		return send(j, (*ec2.Client).AuthorizeSecurityGroupIngress,
			&ec2.AuthorizeSecurityGroupIngressInput{GroupId: g.GroupId, IpPermissions: rules})
	})
}

// allow authorizes rules, with a separate call for each that refers to a prefix list. If the list is gone, skipping its rule is safe.
func allow(j *kind.Job, rules []types.IpPermission, authorize func([]types.IpPermission) error) error {
	namesList := func(rule types.IpPermission) bool { return len(rule.PrefixListIds) > 0 }
	if plain := slices.DeleteFunc(slices.Clone(rules), namesList); len(plain) > 0 {
		err := authorize(plain)
		if err != nil {
			return err
		}
	}
	return sendWhatCanBe(j, val.Where(rules, namesList), func(rule types.IpPermission) (listGone bool, err error) {
		err = authorize([]types.IpPermission{rule})
		return errors.Is(err, graph.ErrGone) && strings.Contains(err.Error(), "PrefixList"), err
	})
}

// readRuleTags shares one listing among all the groups of a review.
func readRuleTags(l *kind.Look, g *group) error {
	all, err := kind.Fetch(l, groupRules)
	g.TaggedRules = val.Where(all, func(r types.SecurityGroupRule) bool {
		namesOther := r.ReferencedGroupInfo != nil && val.Str(r.ReferencedGroupInfo.GroupId) != val.Str(g.GroupId)
		return val.Str(r.GroupId) == val.Str(g.GroupId) && !namesOther && len(ownTags(r)) > 0
	})
	return err
}

func ownTags(r types.SecurityGroupRule) []types.Tag {
	return val.Where(r.Tags, func(t types.Tag) bool { return !strings.HasPrefix(val.Str(t.Key), "aws:") })
}

// trafficOf returns a key that identifies a rule within its group. It does not distinguish rules that refer to other groups.
func trafficOf(r types.SecurityGroupRule) *string {
	namesItself := val.Str(val.Of(r.ReferencedGroupInfo).GroupId) == val.Str(r.GroupId)
	peer := val.Strs(r.CidrIpv4, r.CidrIpv6, r.PrefixListId)
	return new(fmt.Sprint(val.Of(r.IsEgress), val.Strs(r.IpProtocol), val.Of(r.FromPort), val.Of(r.ToPort), peer, namesItself))
}

func tagRules(j *kind.Job, g *group) error {
	if len(g.TaggedRules) == 0 {
		return nil
	}
	all, err := kind.FetchWhere(kind.NewLook(j.Ctx, j.Site, nil), groupRules, "group-id", val.One(g.GroupId))
	now := val.Index(all, trafficOf)
	for _, was := range g.TaggedRules {
		if made, isBack := now[*trafficOf(was)]; err == nil && isBack {
			err = send(j, (*ec2.Client).CreateTags, &ec2.CreateTagsInput{Resources: val.One(made.SecurityGroupRuleId), Tags: ownTags(was)})
		}
	}
	return err
}
