package ec2

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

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

type group struct {
	types.SecurityGroup
	// TaggedRules are the group's own rules that have tags. IpPermissions does not include tags.
	TaggedRules []types.SecurityGroupRule
}

var _ = kind.Register(kind.Spec[group]{
	Kind: graph.Kind{Name: "security-group", Noun: "security group", Supports: true, Indexed: true, Plumbing: true, Refilled: true,
		Placement: true,
		Lag:       interfacesLag, Differs: []string{"MaxRulesUpdate", "SecurityGroupRuleId", "SecurityGroupRuleArn"},
		Names: kind.Addresses},
	Known: kind.Known{IDs: "sg", ARNs: "ec2:security-group", Terraform: "aws_security_group", Stack: "AWS::EC2::SecurityGroup"},
	List:  kind.Convert(securityGroups, func(g securityGroup) group { return group{SecurityGroup: g} }),
	Find:  kind.Filtered("group-id", func(g group) *string { return g.GroupId }, securityGroups.Origin),
	Stub: func(reference string) (group, bool) {
		id, ok := idIn(reference, "sg-")
		return group{SecurityGroup: securityGroup{GroupId: id}}, ok
	},
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, g group) {
		d.Is(g.GroupId, "ec2", "security-group/")
		d.Name, d.VPC, d.Default = val.Str(g.GroupName), val.Str(g.VpcId), isDefaultGroup(g)
		d.Owner(g.OwnerId)
		d.Alias(ref.GroupNamed(d.Name))
		d.Orphan("nothing uses or names it")
		madeByGuardDuty(d)
	},
	Price: kind.Free[group],
	Links: kind.All(
		inVPCOrDefault(func(g group) []string { return val.Strs(g.VpcId) }, isDefaultGroup,
			"filters whatever is given no other group"),
		kind.Blocks(ref.PrefixList, "IpPermissions", "a rule in {a} names {b}", prefixListsIn, kind.Boundary),
	),
	Rehearse: kind.Do((*ec2.Client).DeleteSecurityGroup, func(g group) *ec2.DeleteSecurityGroupInput {
		return &ec2.DeleteSecurityGroupInput{GroupId: g.GroupId, DryRun: new(true)}
	}),
	Delete: kind.Do((*ec2.Client).DeleteSecurityGroup, func(g group) *ec2.DeleteSecurityGroupInput {
		return &ec2.DeleteSecurityGroupInput{GroupId: g.GroupId}
	}),
	Restore: restoreGroup,
})

func isDefaultGroup(g group) bool { return val.Str(g.GroupName) == "default" }

func prefixListsIn(g group) []string {
	return val.Flat(slices.Concat(g.IpPermissions, g.IpPermissionsEgress), func(p types.IpPermission) []string {
		return val.Map(p.PrefixListIds, func(list types.PrefixListId) string { return val.Str(list.PrefixListId) })
	})
}

// groupAssociation lets another VPC use a security group.
type groupAssociation = types.SecurityGroupVpcAssociation

var groupAssociations = kind.List[groupAssociation]((*ec2.Client).DescribeSecurityGroupVpcAssociations,
	&ec2.DescribeSecurityGroupVpcAssociationsInput{MaxResults: page})

var _ = kind.Register(kind.Spec[groupAssociation]{
	Kind: graph.Kind{Name: "security-group-association", Noun: "group association", Verb: "remove", Attachment: true, Wait: 5 * time.Second,
		Deadline: 10 * time.Minute, Plumbing: true, KeepsID: true, Differs: []string{"StateReason"}},
	Known: kind.Known{Terraform: "aws_vpc_security_group_vpc_association", Stack: "AWS::EC2::SecurityGroupVpcAssociation"},
	List:  groupAssociations,
	Find:  kind.Filtered("group-id", func(a groupAssociation) *string { return a.GroupId }, groupAssociations.Origin),
	Tags:  kind.NoTags,
	Describe: func(d *kind.Draft, a groupAssociation) {
		d.ID, d.Name, d.VPC = val.Str(a.GroupId)+":"+val.Str(a.VpcId), "of "+val.Str(a.GroupId)+" with "+val.Str(a.VpcId), val.Str(a.VpcId)
		d.Import = val.Str(a.GroupId) + "," + val.Str(a.VpcId)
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
