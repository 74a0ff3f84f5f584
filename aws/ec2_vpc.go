package aws

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

// ec2Page is the largest page that most EC2 listings take.
var ec2Page = new(int32(1000))

var vpcs = list[types.Vpc]((*ec2.Client).DescribeVpcs, &ec2.DescribeVpcsInput{MaxResults: ec2Page})

var _ = register(kind[types.Vpc]{
	Kind: graph.Kind{Name: "vpc", Noun: "VPC", Landmark: true, Indexed: true, Touches: words("dhcp-options")},
	List: vpcs,
	Find: filtered("vpc-id", func(v types.Vpc) *string { return v.VpcId }, vpcs.origin),
	Describe: func(d *draft, v types.Vpc) {
		d.is(v.VpcId, "ec2", "vpc/")
		d.VPC, d.Default = d.ID, val(v.IsDefault)
		d.owner(v.OwnerId)
		d.blocks("dhcp-options", "{a} takes its settings from {b}", "DhcpOptionsId", str(v.DhcpOptionsId)).code(dependencyViolation)
	},
	Delete: writes(do((*ec2.Client).DeleteVpc, func(v types.Vpc) *ec2.DeleteVpcInput { return &ec2.DeleteVpcInput{VpcId: v.VpcId} })),
})

// inVPC links something that AWS will not delete a VPC around, or that goes with it if it is the VPC's default.
func (d *draft) inVPC(vpc *string, isDefault bool) {
	d.VPC = str(vpc)
	if d.Default = isDefault; isDefault {
		d.goesWith("vpc", 0, "VpcId", d.VPC)
	} else {
		d.blocks("vpc", "{a} is in {b}", "VpcId", d.VPC).code(dependencyViolation)
	}
}

var subnets = list[types.Subnet]((*ec2.Client).DescribeSubnets, &ec2.DescribeSubnetsInput{MaxResults: ec2Page})

var _ = register(kind[types.Subnet]{
	Kind: graph.Kind{Name: "subnet", Noun: "subnet", Indexed: true, Touches: words("vpc")},
	List: subnets,
	Find: filtered("subnet-id", func(s types.Subnet) *string { return s.SubnetId }, subnets.origin),
	Describe: func(d *draft, s types.Subnet) {
		d.is(s.SubnetId, "ec2", "subnet/")
		d.owner(s.OwnerId)
		d.inVPC(s.VpcId, false)
		d.Default = val(s.DefaultForAz)
	},
	Delete: writes(do((*ec2.Client).DeleteSubnet, func(s types.Subnet) *ec2.DeleteSubnetInput { return &ec2.DeleteSubnetInput{SubnetId: s.SubnetId} })),
})

var dhcpOptions = list[types.DhcpOptions]((*ec2.Client).DescribeDhcpOptions, &ec2.DescribeDhcpOptionsInput{MaxResults: ec2Page})

var _ = register(kind[types.DhcpOptions]{
	Kind: graph.Kind{Name: "dhcp-options", Noun: "DHCP options", Indexed: true},
	List: dhcpOptions,
	Describe: func(d *draft, o types.DhcpOptions) {
		d.is(o.DhcpOptionsId, "ec2", "dhcp-options/")
		d.owner(o.OwnerId)
	},
	Delete: writes(do((*ec2.Client).DeleteDhcpOptions, func(o types.DhcpOptions) *ec2.DeleteDhcpOptionsInput {
		return &ec2.DeleteDhcpOptionsInput{DhcpOptionsId: o.DhcpOptionsId}
	})),
})

var networkACLs = list[types.NetworkAcl]((*ec2.Client).DescribeNetworkAcls, &ec2.DescribeNetworkAclsInput{MaxResults: ec2Page})

var _ = register(kind[types.NetworkAcl]{
	Kind: graph.Kind{Name: "network-acl", Noun: "network ACL", Indexed: true, Touches: words("vpc")},
	List: networkACLs,
	Find: filtered("vpc-id", func(a types.NetworkAcl) *string { return a.VpcId }, networkACLs.origin),
	Describe: func(d *draft, a types.NetworkAcl) {
		d.is(a.NetworkAclId, "ec2", "network-acl/")
		d.owner(a.OwnerId)
		d.inVPC(a.VpcId, val(a.IsDefault))
	},
	Delete: writes(do((*ec2.Client).DeleteNetworkAcl, func(a types.NetworkAcl) *ec2.DeleteNetworkAclInput {
		return &ec2.DeleteNetworkAclInput{NetworkAclId: a.NetworkAclId}
	})),
})

// aclAssociation cannot be deleted, only handed back to the VPC's default ACL.
type aclAssociation struct {
	types.NetworkAclAssociation
	VpcId, DefaultAclId *string
}

var _ = register(kind[aclAssociation]{
	Kind:   graph.Kind{Name: "network-acl-association", Noun: "ACL association", Verb: "remove", Attachment: true, Touches: words("network-acl subnet")},
	Within: words("subnet"),
	List: derive(networkACLs, func(_ *look, all []types.NetworkAcl) (found []aclAssociation) {
		defaults := map[string]*string{}
		for _, a := range all {
			if val(a.IsDefault) {
				defaults[str(a.VpcId)] = a.NetworkAclId
			}
		}
		for _, a := range slices.DeleteFunc(slices.Clone(all), func(a types.NetworkAcl) bool { return val(a.IsDefault) }) {
			for _, link := range a.Associations {
				link.NetworkAclId = cmp.Or(link.NetworkAclId, a.NetworkAclId)
				found = append(found, aclAssociation{link, a.VpcId, defaults[str(a.VpcId)]})
			}
		}
		return found
	}),
	Find: filtered("vpc-id", func(a aclAssociation) *string { return a.VpcId }, networkACLs.origin),
	Describe: func(d *draft, a aclAssociation) {
		d.ID, d.Name, d.VPC = str(a.NetworkAclAssociationId), "of "+str(a.SubnetId), str(a.VpcId)
		d.partOf("subnet", "Associations", str(a.SubnetId))
		d.blocks("network-acl", "subnet "+str(a.SubnetId)+" is filtered by {b}", "Associations", str(a.NetworkAclId)).code(dependencyViolation)
	},
	Delete: writes(do((*ec2.Client).ReplaceNetworkAclAssociation, func(a aclAssociation) *ec2.ReplaceNetworkAclAssociationInput {
		return &ec2.ReplaceNetworkAclAssociationInput{AssociationId: a.NetworkAclAssociationId, NetworkAclId: a.DefaultAclId}
	})),
})
