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

var networkACLs = kind.List[types.NetworkAcl]((*ec2.Client).DescribeNetworkAcls, &ec2.DescribeNetworkAclsInput{MaxResults: page})

var _ = kind.Register(kind.Spec[types.NetworkAcl]{
	Kind: graph.Kind{Name: "network-acl", Noun: "network ACL", Indexed: true, Plumbing: true, Refilled: true,
		Differs: []string{"Associations"}, Names: kind.Addresses},
	Known: kind.Known{IDs: "acl", ARNs: "ec2:network-acl", Terraform: "aws_network_acl", Stack: "AWS::EC2::NetworkAcl"},
	List:  networkACLs,
	Find:  kind.Filtered("vpc-id", func(a types.NetworkAcl) *string { return a.VpcId }, networkACLs.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, a types.NetworkAcl) {
		d.Is(a.NetworkAclId, "ec2", "network-acl/")
		d.VPC, d.Default = val.Str(a.VpcId), val.Of(a.IsDefault)
		d.Owner(a.OwnerId)
		if len(a.Associations) == 0 {
			d.Waste("no subnet is associated with it", "it may be kept ready to shut a subnet off")
		}
	},
	Price:      kind.Free[types.NetworkAcl],
	Provenance: []string{"Associations"}, // the subnets that use it
	Links: inVPCOrDefault(func(a types.NetworkAcl) []string { return val.Strs(a.VpcId) },
		func(a types.NetworkAcl) bool { return val.Of(a.IsDefault) }, "filters the subnets that have no other ACL"),
	Delete: kind.Do((*ec2.Client).DeleteNetworkAcl, func(a types.NetworkAcl) *ec2.DeleteNetworkAclInput {
		return &ec2.DeleteNetworkAclInput{NetworkAclId: a.NetworkAclId}
	}),
	Restore: kind.Restore[types.NetworkAcl]{Calls: kind.Writes(
		kind.Make((*ec2.Client).CreateNetworkAcl,
			func(_ *kind.Job, a types.NetworkAcl) *ec2.CreateNetworkAclInput {
				return &ec2.CreateNetworkAclInput{VpcId: a.VpcId}
			},
			func(a *types.NetworkAcl, out *ec2.CreateNetworkAclOutput) {
				a.NetworkAclId = val.Of(out.NetworkAcl).NetworkAclId
			}),
		kind.NewWrite(refillACL, nil, api.For((*ec2.Client).DescribeNetworkAcls),
			api.For((*ec2.Client).DeleteNetworkAclEntry), api.For((*ec2.Client).CreateNetworkAclEntry)),
	)},
})

// addedEntries leaves out the default deny entries, whose rule numbers are above the highest that a caller may use.
func addedEntries(a types.NetworkAcl) []types.NetworkAclEntry {
	const lastNumber = 32766
	return val.Where(a.Entries, func(e types.NetworkAclEntry) bool { return val.Of(e.RuleNumber) <= lastNumber })
}

// allowsAll is true of the entries that a default ACL starts with.
func allowsAll(e types.NetworkAclEntry) bool {
	everyone := val.Str(e.CidrBlock) == anyIPv4 || val.Str(e.Ipv6CidrBlock) == anyIPv6
	return everyone && e.RuleAction == types.RuleActionAllow && val.Str(e.Protocol) == anyProtocol
}

func entryKey(e types.NetworkAclEntry) string {
	return fmt.Sprint(val.Of(e.Egress), val.Of(e.RuleNumber), e.RuleAction, val.Strs(e.Protocol, e.CidrBlock, e.Ipv6CidrBlock))
}

// refillACL gives a new ACL the old ACL's entries, in an order that never allows traffic that the old ACL denied.
func refillACL(j *kind.Job, a *types.NetworkAcl) error {
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeNetworkAcls,
		&ec2.DescribeNetworkAclsInput{NetworkAclIds: val.One(a.NetworkAclId)})
	if err != nil {
		return err
	}
	now, err := pick(out.NetworkAcls, a.NetworkAclId, func(now types.NetworkAcl) *string { return now.NetworkAclId })
	for _, e := range val.Where(without(addedEntries(now), a.Entries, entryKey), allowsAll) {
		if err == nil {
			in := &ec2.DeleteNetworkAclEntryInput{NetworkAclId: a.NetworkAclId, RuleNumber: e.RuleNumber, Egress: e.Egress}
			err = send(j, (*ec2.Client).DeleteNetworkAclEntry, in)
		}
	}
	missing := without(addedEntries(*a), now.Entries, entryKey)
	for _, action := range []types.RuleAction{types.RuleActionDeny, types.RuleActionAllow} {
		for _, e := range missing {
			if err == nil && e.RuleAction == action {
				in := val.Recast[ec2.CreateNetworkAclEntryInput](e)
				in.NetworkAclId = a.NetworkAclId
				err = send(j, (*ec2.Client).CreateNetworkAclEntry, in)
			}
		}
	}
	return err
}

// An aclAssociation cannot be deleted. Instead, its subnet is moved to the VPC's default ACL.
type aclAssociation struct {
	types.NetworkAclAssociation
	VpcId, DefaultAclId *string
}

var _ = kind.Register(kind.Spec[aclAssociation]{
	Kind: graph.Kind{Name: "network-acl-association", Noun: "ACL association", Verb: "remove", Attachment: true, Plumbing: true,
		Differs: []string{"DefaultAclId"}},
	Known: kind.Known{IDs: "aclassoc", Terraform: "aws_network_acl_association", Stack: "AWS::EC2::SubnetNetworkAclAssociation"},
	List:  kind.Derive(networkACLs, aclAssociations),
	Find:  kind.Filtered("vpc-id", func(a aclAssociation) *string { return a.VpcId }, networkACLs.Origin),
	Tags:  kind.NoTags,
	Describe: func(d *kind.Draft, a aclAssociation) {
		d.ID, d.Name, d.VPC = val.Str(a.NetworkAclAssociationId), "of "+val.Str(a.SubnetId), val.Str(a.VpcId)
	},
	Price: kind.Free[aclAssociation],
	Links: kind.All(
		kind.PartOf(ref.Subnet, "Associations", func(a aclAssociation) []string { return val.Strs(a.SubnetId) },
			kind.Protects("filters the subnet's traffic")),
		kind.Saying(kind.Blocks(ref.NetworkACL, "Associations", "", func(a aclAssociation) []string { return val.Strs(a.NetworkAclId) },
			kind.Code(kind.DependencyViolation)),
			func(a aclAssociation) string { return "subnet " + val.Str(a.SubnetId) + " is filtered by {b}" }),
	),
	Delete: kind.Do((*ec2.Client).ReplaceNetworkAclAssociation, func(a aclAssociation) *ec2.ReplaceNetworkAclAssociationInput {
		return &ec2.ReplaceNetworkAclAssociationInput{AssociationId: a.NetworkAclAssociationId, NetworkAclId: a.DefaultAclId}
	}),
	Restore: kind.Restore[aclAssociation]{Calls: kind.NewWrite(takeFromDefaultACL, nil,
		api.For((*ec2.Client).DescribeNetworkAcls), api.For((*ec2.Client).ReplaceNetworkAclAssociation))},
})

func aclAssociations(_ *kind.Look, all []types.NetworkAcl) []aclAssociation {
	defaults := map[string]*string{}
	for _, a := range all {
		if val.Of(a.IsDefault) {
			defaults[val.Str(a.VpcId)] = a.NetworkAclId
		}
	}
	var found []aclAssociation
	for _, a := range val.Where(all, func(a types.NetworkAcl) bool { return !val.Of(a.IsDefault) }) {
		for _, link := range a.Associations {
			link.NetworkAclId = cmp.Or(link.NetworkAclId, a.NetworkAclId)
			found = append(found, aclAssociation{link, a.VpcId, defaults[val.Str(a.VpcId)]})
		}
	}
	return found
}

// takeFromDefaultACL moves a subnet from the default ACL back to its old ACL, unless someone has since given it a different ACL.
func takeFromDefaultACL(j *kind.Job, a *aclAssociation) error {
	acls, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeNetworkAcls,
		&ec2.DescribeNetworkAclsInput{Filters: filter("vpc-id", val.Str(a.VpcId))})
	if err != nil {
		return err
	}
	replace := api.For((*ec2.Client).ReplaceNetworkAclAssociation).Operation
	for _, acl := range acls.NetworkAcls {
		at := slices.IndexFunc(acl.Associations, func(now types.NetworkAclAssociation) bool {
			return val.Str(now.SubnetId) == val.Str(a.SubnetId)
		})
		switch {
		case at < 0:
			continue
		case val.Str(acl.NetworkAclId) == val.Str(a.NetworkAclId):
			a.NetworkAclAssociationId = acl.Associations[at].NetworkAclAssociationId
			return nil
		case !val.Of(acl.IsDefault):
			return api.Answered(replace, "Resource.AlreadyAssociated", val.Str(a.SubnetId)+" is filtered by "+val.Str(acl.NetworkAclId))
		}
		in := &ec2.ReplaceNetworkAclAssociationInput{AssociationId: acl.Associations[at].NetworkAclAssociationId, NetworkAclId: a.NetworkAclId}
		out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).ReplaceNetworkAclAssociation, in)
		if err == nil {
			a.NetworkAclAssociationId = out.NewAssociationId
		}
		return err
	}
	return api.Answered(replace, "InvalidAssociationID.NotFound", "no ACL filters "+val.Str(a.SubnetId))
}
