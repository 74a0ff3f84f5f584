package sim

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

func (a *Account) serveNetwork() {
	serve(a, a.describeVpcs)
	serve(a, a.deleteVpc)
	serve(a, a.describeSubnets)
	serve(a, a.deleteSubnet)
	serve(a, a.describeRouteTables)
	serve(a, a.deleteRouteTable)
	serve(a, a.disassociateRouteTable)
	serve(a, a.describeGateways)
	serve(a, a.deleteGateway)
	serve(a, a.detachGateway)
	serve(a, a.describeNATs)
	serve(a, a.deleteNAT)
	serve(a, a.describeACLs)
	serve(a, a.deleteACL)
	serve(a, a.replaceACLAssociation)
	serve(a, a.describeDHCP)
	serve(a, a.deleteDHCP)
}

// unlessUsed refuses to delete a VPC's default resource, or a resource that one of the given kinds still refers to.
func (a *Account) unlessUsed(what string, ks ...kind) func(*resource) error {
	return func(r *resource) error {
		if r.builtin || a.usedBy(r, ks...) {
			return hasDependencies(what, r)
		}
		return nil
	}
}

func (a *Account) describeVpcs(in *ec2.DescribeVpcsInput) (*ec2.DescribeVpcsOutput, error) {
	rows, next, err := describe(a, kVPC, query{in.VpcIds, in.Filters, in.NextToken, in.MaxResults}, func(r *resource) types.Vpc {
		return types.Vpc{
			VpcId: r.ref(), OwnerId: new(r.owner), CidrBlock: new(r.address), State: types.VpcStateAvailable, IsDefault: new(false),
			DhcpOptionsId: cmp.Or(r.one(kDHCP).ref(), new("default")), Tags: ec2Tags(r),
		}
	})
	return &ec2.DescribeVpcsOutput{Vpcs: rows, NextToken: next}, err
}

func (a *Account) deleteVpc(in *ec2.DeleteVpcInput) (*ec2.DeleteVpcOutput, error) {
	return nil, a.destroy(kVPC, in.VpcId, a.unlessUsed("vpc", kSubnet, kGroup, kTable, kACL, kGatewayLink))
}

func (a *Account) describeSubnets(in *ec2.DescribeSubnetsInput) (*ec2.DescribeSubnetsOutput, error) {
	rows, next, err := describe(a, kSubnet, query{in.SubnetIds, in.Filters, in.NextToken, in.MaxResults}, func(r *resource) types.Subnet {
		return types.Subnet{
			SubnetId: r.ref(), SubnetArn: new(r.arn), VpcId: r.one(kVPC).ref(), OwnerId: new(r.owner), CidrBlock: new(r.address),
			AvailabilityZone: new(r.zone), State: types.SubnetStateAvailable, DefaultForAz: new(false), Tags: ec2Tags(r),
		}
	})
	return &ec2.DescribeSubnetsOutput{Subnets: rows, NextToken: next}, err
}

func (a *Account) deleteSubnet(in *ec2.DeleteSubnetInput) (*ec2.DeleteSubnetOutput, error) {
	return nil, a.destroy(kSubnet, in.SubnetId, a.unlessUsed("subnet", kInterface))
}

func (a *Account) describeRouteTables(in *ec2.DescribeRouteTablesInput) (*ec2.DescribeRouteTablesOutput, error) {
	rows, next, err := describe(a, kTable, query{in.RouteTableIds, in.Filters, in.NextToken, in.MaxResults},
		func(r *resource) types.RouteTable {
			return types.RouteTable{
				RouteTableId: r.ref(), VpcId: r.one(kVPC).ref(), OwnerId: new(r.owner), Routes: a.routes(r), Tags: ec2Tags(r),
				Associations: each(a.users(r, kTableLink), func(link *resource) types.RouteTableAssociation {
					return types.RouteTableAssociation{
						RouteTableAssociationId: link.ref(), RouteTableId: r.ref(), SubnetId: link.one(kSubnet).ref(), Main: new(link.builtin),
						AssociationState: &types.RouteTableAssociationState{State: types.RouteTableAssociationStateCodeAssociated},
					}
				}),
			}
		})
	return &ec2.DescribeRouteTablesOutput{RouteTables: rows, NextToken: next}, err
}

func (a *Account) routes(table *resource) []types.Route {
	routes := []types.Route{{DestinationCidrBlock: new(table.one(kVPC).address), GatewayId: new("local"), State: types.RouteStateActive}}
	target := table.peer
	if target == nil {
		return routes
	}
	route := types.Route{
		DestinationCidrBlock: new("0.0.0.0/0"), State: types.RouteStateActive,
		GatewayId: table.one(kGateway).ref(), NatGatewayId: table.one(kNAT).ref(), NetworkInterfaceId: table.one(kInterface).ref(),
	}
	if !target.live() || target.kind == kGateway && !a.usedBy(target, kGatewayLink) {
		route.State = types.RouteStateBlackhole
	}
	return append(routes, route)
}

func (a *Account) deleteRouteTable(in *ec2.DeleteRouteTableInput) (*ec2.DeleteRouteTableOutput, error) {
	return nil, a.destroy(kTable, in.RouteTableId, a.unlessUsed("routeTable", kTableLink))
}

func (a *Account) disassociateRouteTable(in *ec2.DisassociateRouteTableInput) (*ec2.DisassociateRouteTableOutput, error) {
	return nil, a.destroy(kTableLink, in.AssociationId, func(r *resource) error {
		if r.builtin {
			return refuse("InvalidParameterValue", "cannot disassociate the main route table association %s", r.id)
		}
		return nil
	})
}

func (a *Account) describeGateways(in *ec2.DescribeInternetGatewaysInput) (*ec2.DescribeInternetGatewaysOutput, error) {
	q := query{in.InternetGatewayIds, in.Filters, in.NextToken, in.MaxResults}
	rows, next, err := describe(a, kGateway, q, func(r *resource) types.InternetGateway {
		return types.InternetGateway{
			InternetGatewayId: r.ref(), OwnerId: new(r.owner), Tags: ec2Tags(r),
			Attachments: each(a.users(r, kGatewayLink), func(link *resource) types.InternetGatewayAttachment {
				return types.InternetGatewayAttachment{VpcId: link.one(kVPC).ref(), State: "available"} // not in the SDK's enum
			}),
		}
	})
	return &ec2.DescribeInternetGatewaysOutput{InternetGateways: rows, NextToken: next}, err
}

func (a *Account) deleteGateway(in *ec2.DeleteInternetGatewayInput) (*ec2.DeleteInternetGatewayOutput, error) {
	return nil, a.destroy(kGateway, in.InternetGatewayId, a.unlessUsed("internetGateway", kGatewayLink))
}

func (a *Account) detachGateway(in *ec2.DetachInternetGatewayInput) (*ec2.DetachInternetGatewayOutput, error) {
	return nil, a.change(kGateway, in.InternetGatewayId, func(gateway *resource) error {
		return a.destroy(kGatewayLink, new(gateway.id+":"+text(in.VpcId)), func(link *resource) error {
			vpc := link.one(kVPC)
			if slices.ContainsFunc(a.users(vpc, kInterface), func(eni *resource) bool { return a.association(eni) != nil }) {
				return refuse("DependencyViolation", "Network %s has some mapped public address(es). "+
					"Please unmap those public address(es) before detaching the gateway.", vpc.id)
			}
			return nil
		})
	})
}

func (a *Account) describeNATs(in *ec2.DescribeNatGatewaysInput) (*ec2.DescribeNatGatewaysOutput, error) {
	rows, next, err := describe(a, kNAT, query{in.NatGatewayIds, in.Filter, in.NextToken, in.MaxResults}, func(r *resource) types.NatGateway {
		// A deleted NAT gateway still lists its old interface and address.
		eni, connectivity := ofKind(r.users, kInterface)[0], types.ConnectivityTypePrivate
		address := types.NatGatewayAddress{NetworkInterfaceId: eni.ref(), PrivateIp: new(eni.address), IsPrimary: new(true)}
		if eip := r.one(kAddress); eip != nil {
			address.AllocationId, address.PublicIp, connectivity = eip.ref(), new(eip.publicIP), types.ConnectivityTypePublic
			address.AssociationId = ofKind(eni.users, kAddressLink)[0].ref()
		}
		return types.NatGateway{
			NatGatewayId: r.ref(), SubnetId: r.one(kSubnet).ref(), VpcId: r.one(kVPC).ref(), State: types.NatGatewayState(r.state),
			CreateTime: new(r.created), ConnectivityType: connectivity, NatGatewayAddresses: []types.NatGatewayAddress{address}, Tags: ec2Tags(r),
		}
	})
	return &ec2.DescribeNatGatewaysOutput{NatGateways: rows, NextToken: next}, err
}

func (a *Account) deleteNAT(in *ec2.DeleteNatGatewayInput) (*ec2.DeleteNatGatewayOutput, error) {
	return &ec2.DeleteNatGatewayOutput{NatGatewayId: in.NatGatewayId}, a.change(kNAT, in.NatGatewayId, func(r *resource) error {
		if r.state == "available" {
			r.state = "deleting"
			a.after(NATDeletion, func() { a.end(r, "deleted") })
		}
		return nil
	})
}

func (a *Account) describeACLs(in *ec2.DescribeNetworkAclsInput) (*ec2.DescribeNetworkAclsOutput, error) {
	rows, next, err := describe(a, kACL, query{in.NetworkAclIds, in.Filters, in.NextToken, in.MaxResults}, func(r *resource) types.NetworkAcl {
		return types.NetworkAcl{
			NetworkAclId: r.ref(), VpcId: r.one(kVPC).ref(), OwnerId: new(r.owner), IsDefault: new(r.builtin), Tags: ec2Tags(r),
			Entries: slices.Concat(r.entries, forEveryone(closingEntry, types.RuleActionDeny)),
			Associations: each(a.users(r, kACLLink), func(link *resource) types.NetworkAclAssociation {
				return types.NetworkAclAssociation{NetworkAclAssociationId: link.ref(), NetworkAclId: r.ref(), SubnetId: link.parent.ref()}
			}),
		}
	})
	return &ec2.DescribeNetworkAclsOutput{NetworkAcls: rows, NextToken: next}, err
}

func (a *Account) deleteACL(in *ec2.DeleteNetworkAclInput) (*ec2.DeleteNetworkAclOutput, error) {
	return nil, a.destroy(kACL, in.NetworkAclId, a.unlessUsed("networkAcl", kACLLink))
}

func (a *Account) replaceACLAssociation(in *ec2.ReplaceNetworkAclAssociationInput) (*ec2.ReplaceNetworkAclAssociationOutput, error) {
	out := &ec2.ReplaceNetworkAclAssociationOutput{}
	return out, a.change(kACLLink, in.AssociationId, func(link *resource) error {
		acl, err := a.find(kACL, in.NetworkAclId)
		if err != nil {
			return err
		}
		if acl.one(kVPC) != link.parent.one(kVPC) {
			return refuse("InvalidParameterValue", "Network ACL %s and subnet %s belong to different networks", acl.id, link.parent.id)
		}
		out.NewAssociationId = a.setACL(link.parent, acl).ref()
		return nil
	})
}

func (a *Account) describeDHCP(in *ec2.DescribeDhcpOptionsInput) (*ec2.DescribeDhcpOptionsOutput, error) {
	rows, next, err := describe(a, kDHCP, query{in.DhcpOptionsIds, in.Filters, in.NextToken, in.MaxResults},
		func(r *resource) types.DhcpOptions {
			return types.DhcpOptions{
				DhcpOptionsId: r.ref(), OwnerId: new(r.owner), Tags: ec2Tags(r),
				DhcpConfigurations: []types.DhcpConfiguration{{Key: new("domain-name"), Values: []types.AttributeValue{{Value: new("ec2.internal")}}}},
			}
		})
	return &ec2.DescribeDhcpOptionsOutput{DhcpOptions: rows, NextToken: next}, err
}

func (a *Account) deleteDHCP(in *ec2.DeleteDhcpOptionsInput) (*ec2.DeleteDhcpOptionsOutput, error) {
	return nil, a.destroy(kDHCP, in.DhcpOptionsId, a.unlessUsed("dhcpOptions", kVPC))
}
