package ec2

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const (
	anyIPv4, anyIPv6 = "0.0.0.0/0", "::/0"
	anyProtocol      = "-1"
)

type securityGroup = types.SecurityGroup

var securityGroups = kind.List[securityGroup]((*ec2.Client).DescribeSecurityGroups, &ec2.DescribeSecurityGroupsInput{MaxResults: page})

var _ = kind.Register(kind.Spec[securityGroup]{
	Kind:  graph.Kind{Name: "security-group", Noun: "security group", Indexed: true, Traits: plumbing},
	Known: kind.Known{IDs: "sg", ARNs: "ec2:security-group", Terraform: "aws_security_group", Stack: "AWS::EC2::SecurityGroup"},
	List:  securityGroups,
	Find:  kind.Filtered("group-id", func(g securityGroup) *string { return g.GroupId }, securityGroups.Origin),
	Stub: func(reference string) (securityGroup, bool) {
		id, ok := idIn(reference, "sg-")
		return securityGroup{GroupId: id}, ok
	},
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, g securityGroup) {
		d.Is(g.GroupId, "ec2", "security-group/")
		d.Name, d.VPC, d.Default = val.Str(g.GroupName), val.Str(g.VpcId), isDefaultGroup(g)
		d.Owner(g.OwnerId)
		d.Alias(ref.GroupNamed(d.Name))
		d.Orphan("nothing uses or names it")
		madeByGuardDuty(d)
	},
	Price: kind.Free[securityGroup],
	Links: kind.All(
		inVPCOrDefault(func(g securityGroup) []string { return val.Strs(g.VpcId) }, isDefaultGroup),
		kind.Blocks(ref.PrefixList, "IpPermissions", "a rule in {a} names {b}", prefixListsIn, kind.Guard),
	),
	Rehearse: kind.Do((*ec2.Client).DeleteSecurityGroup, func(g securityGroup) *ec2.DeleteSecurityGroupInput {
		return &ec2.DeleteSecurityGroupInput{GroupId: g.GroupId, DryRun: new(true)}
	}),
	Delete: kind.Do((*ec2.Client).DeleteSecurityGroup, func(g securityGroup) *ec2.DeleteSecurityGroupInput {
		return &ec2.DeleteSecurityGroupInput{GroupId: g.GroupId}
	}),
	Restore: kind.Restore[securityGroup]{Calls: kind.Writes(
		kind.Make((*ec2.Client).CreateSecurityGroup,
			func(_ *kind.Job, g securityGroup) *ec2.CreateSecurityGroupInput {
				return &ec2.CreateSecurityGroupInput{
					GroupName: g.GroupName, Description: cmp.Or(g.Description, g.GroupName), VpcId: g.VpcId,
				}
			},
			func(g *securityGroup, out *ec2.CreateSecurityGroupOutput) {
				g.IpPermissions = ownPermissions(g.IpPermissions, g.GroupId, out.GroupId)
				g.IpPermissionsEgress = ownPermissions(g.IpPermissionsEgress, g.GroupId, out.GroupId)
				g.GroupId = out.GroupId
			}),
		// AWS lets everything out of a group that it has just made.
		kind.NewWrite(closeEgress, nil, api.For((*ec2.Client).DescribeSecurityGroups), api.For((*ec2.Client).RevokeSecurityGroupEgress)),
		kind.Do((*ec2.Client).AuthorizeSecurityGroupEgress, func(g securityGroup) *ec2.AuthorizeSecurityGroupEgressInput {
			own := ownPermissions(g.IpPermissionsEgress, g.GroupId, g.GroupId)
			return val.When(len(own) > 0, ec2.AuthorizeSecurityGroupEgressInput{GroupId: g.GroupId, IpPermissions: own})
		}),
		kind.Do((*ec2.Client).AuthorizeSecurityGroupIngress, func(g securityGroup) *ec2.AuthorizeSecurityGroupIngressInput {
			own := ownPermissions(g.IpPermissions, g.GroupId, g.GroupId)
			return val.When(len(own) > 0, ec2.AuthorizeSecurityGroupIngressInput{GroupId: g.GroupId, IpPermissions: own})
		}),
	)},
})

func isDefaultGroup(g securityGroup) bool { return val.Str(g.GroupName) == "default" }

// hasFirstRules reports whether a default group still admits no address, and lets everything out.
func hasFirstRules(g securityGroup) bool {
	admits := func(p types.IpPermission) bool { return len(p.IpRanges)+len(p.Ipv6Ranges)+len(p.PrefixListIds) > 0 }
	open := func(p types.IpPermission) bool {
		return val.Str(p.IpProtocol) == anyProtocol && len(p.IpRanges) == 1 && val.Str(p.IpRanges[0].CidrIp) == anyIPv4
	}
	return !slices.ContainsFunc(g.IpPermissions, admits) && slices.ContainsFunc(g.IpPermissionsEgress, open)
}

func prefixListsIn(g securityGroup) []string {
	return val.Flat(slices.Concat(g.IpPermissions, g.IpPermissionsEgress), func(p types.IpPermission) []string {
		return val.Map(p.PrefixListIds, func(list types.PrefixListId) string { return val.Str(list.PrefixListId) })
	})
}

// ownPermissions returns a group's rules for its copy. Those that name another group are resources, and are restored as such.
func ownPermissions(all []types.IpPermission, was, now *string) []types.IpPermission {
	var own []types.IpPermission
	for _, p := range all {
		itself := val.Where(p.UserIdGroupPairs, func(pair types.UserIdGroupPair) bool { return val.Str(pair.GroupId) == val.Str(was) })
		p.UserIdGroupPairs = nil
		for _, pair := range itself {
			p.UserIdGroupPairs = append(p.UserIdGroupPairs, types.UserIdGroupPair{GroupId: now, Description: pair.Description})
		}
		if len(p.IpRanges)+len(p.Ipv6Ranges)+len(p.PrefixListIds)+len(itself) > 0 {
			own = append(own, p)
		}
	}
	return own
}

// closeEgress revokes what a fresh group lets out. That depends on whether its VPC has IPv6, so AWS is asked.
func closeEgress(j *kind.Job, g *securityGroup) error {
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeSecurityGroups, &ec2.DescribeSecurityGroupsInput{GroupIds: val.One(g.GroupId)})
	if err != nil || len(out.SecurityGroups) == 0 || len(out.SecurityGroups[0].IpPermissionsEgress) == 0 {
		return err
	}
	in := &ec2.RevokeSecurityGroupEgressInput{GroupId: g.GroupId, IpPermissions: out.SecurityGroups[0].IpPermissionsEgress}
	_, err = api.Call(j.Ctx, j.Site, (*ec2.Client).RevokeSecurityGroupEgress, in)
	return err
}

// groupAssociation lets another VPC use a group.
type groupAssociation = types.SecurityGroupVpcAssociation

var groupAssociations = kind.List[groupAssociation]((*ec2.Client).DescribeSecurityGroupVpcAssociations,
	&ec2.DescribeSecurityGroupVpcAssociationsInput{MaxResults: page})

var _ = kind.Register(kind.Spec[groupAssociation]{
	Kind: graph.Kind{Name: "security-group-association", Noun: "group association", Verb: "remove", Attachment: true, Wait: 5 * time.Second,
		Deadline: 10 * time.Minute, Traits: plumbing},
	Known: kind.Known{Terraform: "aws_vpc_security_group_vpc_association", Stack: "AWS::EC2::SecurityGroupVpcAssociation"},
	List:  groupAssociations,
	Find:  kind.Filtered("group-id", func(a groupAssociation) *string { return a.GroupId }, groupAssociations.Origin),
	Tags:  kind.NoTags,
	Describe: func(d *kind.Draft, a groupAssociation) {
		d.ID, d.Name, d.VPC = val.Str(a.GroupId)+":"+val.Str(a.VpcId), "of "+val.Str(a.GroupId)+" with "+val.Str(a.VpcId), val.Str(a.VpcId)
		d.Owner(a.GroupOwnerId)
		d.State(string(a.State), "disassociated association-failed", "disassociating")
		if a.State == types.SecurityGroupVpcAssociationStateDisassociationFailed {
			d.Failed = cmp.Or(val.Str(a.StateReason), string(a.State))
		}
	},
	Price: kind.Free[groupAssociation],
	Links: kind.All(
		kind.PartOf(ref.SecurityGroup, "GroupId", func(a groupAssociation) []string { return val.Strs(a.GroupId) }),
		kind.Saying(kind.Blocks(ref.SecurityGroup, "GroupId", "", func(a groupAssociation) []string { return val.Strs(a.GroupId) },
			kind.Code(kind.DependencyViolation)),
			func(a groupAssociation) string { return "{b} is associated with " + val.Str(a.VpcId) }),
		kind.Blocks(ref.VPC, "VpcId", "{a} lets {b} use the group", func(a groupAssociation) []string { return val.Strs(a.VpcId) },
			kind.Code(kind.DependencyViolation)),
	),
	Delete: kind.Do((*ec2.Client).DisassociateSecurityGroupVpc, func(a groupAssociation) *ec2.DisassociateSecurityGroupVpcInput {
		return &ec2.DisassociateSecurityGroupVpcInput{GroupId: a.GroupId, VpcId: a.VpcId}
	}),
	Restore: kind.Restore[groupAssociation]{Calls: kind.Do((*ec2.Client).AssociateSecurityGroupVpc,
		func(a groupAssociation) *ec2.AssociateSecurityGroupVpcInput {
			return &ec2.AssociateSecurityGroupVpcInput{GroupId: a.GroupId, VpcId: a.VpcId}
		})},
	Watch: "ec2 describe-security-group-vpc-associations --filters Name=group-id,Values={GroupId} Name=vpc-id,Values={VpcId} " +
		"--query SecurityGroupVpcAssociations[?State!='disassociated'].VpcId",
})
