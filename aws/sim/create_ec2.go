package sim

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// serveNetworkCreates models the calls that an undo makes to put a network back.
func (a *Account) serveNetworkCreates() {
	serve(a, a.createVpc)
	serve(a, a.createSubnet)
	serve(a, a.createRouteTable)
	serve(a, a.createRoute)
	serve(a, a.associateRouteTable)
	serve(a, a.createGateway)
	serve(a, a.attachGateway)
	serve(a, a.createNAT)
	serve(a, a.createACL)
	serve(a, a.createACLEntry)
	serve(a, a.deleteACLEntry)
	serve(a, a.createDHCP)
	serve(a, a.associateDHCP)
	serve(a, a.allocateAddress)
	serve(a, a.associateAddress)
	// These calls set attributes that the simulator does not store.
	serve(a, func(in *ec2.ModifyVpcAttributeInput) (*ec2.ModifyVpcAttributeOutput, error) {
		return nil, a.touch(kVPC, in.VpcId)
	})
	serve(a, func(in *ec2.ModifySubnetAttributeInput) (*ec2.ModifySubnetAttributeOutput, error) {
		return nil, a.touch(kSubnet, in.SubnetId)
	})
}

// touch accepts a write to an existing resource, and changes nothing.
func (a *Account) touch(k kind, id *string) error {
	return a.change(k, id, func(*resource) error { return nil })
}

// create adds a resource that an SDK call created.
func (a *Account) create(r *resource, tags Tags, uses ...*resource) *resource {
	a.view.touched = a.add(r, tags, uses...)
	return r
}

// live finds a resource that a create call refers to. Unlike a stale read, it never returns a deleted resource.
func (a *Account) live(k kind, id *string) (*resource, error) {
	r := a.byKey[key{k, text(id)}]
	if !r.live() {
		return nil, notFound(k, text(id))
	}
	return r, nil
}

func (a *Account) allLive(k kind, ids []string) ([]*resource, error) {
	var rows []*resource
	for _, id := range ids {
		r, err := a.live(k, &id)
		if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// once makes a create idempotent, as a client token does. The SDK sends the same token when it repeats a call.
func (a *Account) once(token *string, create func() *resource) *resource {
	made := a.byToken[text(token)]
	if made == nil || token == nil {
		made = create()
		a.byToken[text(token)] = made
	}
	return made
}

func specifiedTags(specs []types.TagSpecification) Tags {
	tags := Tags{}
	for _, spec := range specs {
		for _, tag := range spec.Tags {
			tags[text(tag.Key)] = text(tag.Value)
		}
	}
	return tags
}

func (a *Account) createVpc(in *ec2.CreateVpcInput) (*ec2.CreateVpcOutput, error) {
	vpc := a.addVPC(text(in.CidrBlock), specifiedTags(in.TagSpecifications))
	a.view.touched = vpc
	out, err := a.describeVpcs(&ec2.DescribeVpcsInput{VpcIds: []string{vpc.id}})
	return &ec2.CreateVpcOutput{Vpc: &out.Vpcs[0]}, err
}

func (a *Account) createSubnet(in *ec2.CreateSubnetInput) (*ec2.CreateSubnetOutput, error) {
	vpc, err := a.live(kVPC, in.VpcId)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(ofKind(vpc.users, kSubnet), func(r *resource) bool { return r.live() && r.address == text(in.CidrBlock) }) {
		return nil, refuse("InvalidSubnet.Conflict", "The CIDR '%s' conflicts with another subnet", text(in.CidrBlock))
	}
	zone := cmp.Or(text(in.AvailabilityZone), a.opts.Region+"a")
	subnet := a.create(&resource{kind: kSubnet, address: text(in.CidrBlock), zone: zone}, specifiedTags(in.TagSpecifications), vpc)
	a.setACL(subnet, builtinOf(vpc, kACL))
	out, err := a.describeSubnets(&ec2.DescribeSubnetsInput{SubnetIds: []string{subnet.id}})
	return &ec2.CreateSubnetOutput{Subnet: &out.Subnets[0]}, err
}

func (a *Account) createRouteTable(in *ec2.CreateRouteTableInput) (*ec2.CreateRouteTableOutput, error) {
	vpc, err := a.live(kVPC, in.VpcId)
	if err != nil {
		return nil, err
	}
	table := a.once(in.ClientToken, func() *resource { return a.create(&resource{kind: kTable}, specifiedTags(in.TagSpecifications), vpc) })
	out, err := a.describeRouteTables(&ec2.DescribeRouteTablesInput{RouteTableIds: []string{table.id}})
	return &ec2.CreateRouteTableOutput{RouteTable: &out.RouteTables[0]}, err
}

func (a *Account) createRoute(in *ec2.CreateRouteInput) (*ec2.CreateRouteOutput, error) {
	return &ec2.CreateRouteOutput{Return: new(true)}, a.change(kTable, in.RouteTableId, func(table *resource) error {
		k, id := kGateway, in.GatewayId
		if in.NatGatewayId != nil {
			k, id = kNAT, in.NatGatewayId
		} else if in.NetworkInterfaceId != nil {
			k, id = kInterface, in.NetworkInterfaceId
		}
		target, err := a.live(k, id)
		switch {
		case err != nil:
			return err
		case table.peer != nil:
			return refuse("RouteAlreadyExists", "The route identified by %s already exists.", text(in.DestinationCidrBlock))
		case k == kGateway && !a.byKey[key{kGatewayLink, target.id + ":" + table.one(kVPC).id}].live():
			return refuse("InvalidParameterValue", "route table %s and network gateway %s belong to different networks", table.id, target.id)
		}
		table.peer = target
		table.link(target)
		return nil
	})
}

func (a *Account) associateRouteTable(in *ec2.AssociateRouteTableInput) (*ec2.AssociateRouteTableOutput, error) {
	table, tableErr := a.live(kTable, in.RouteTableId)
	subnet, subnetErr := a.live(kSubnet, in.SubnetId)
	if tableErr != nil || subnetErr != nil {
		return nil, cmp.Or(tableErr, subnetErr)
	}
	links := where(ofKind(subnet.users, kTableLink), (*resource).live)
	if len(links) == 0 {
		links = append(links, a.create(&resource{kind: kTableLink, parent: subnet}, nil, table))
	}
	if links[0].one(kTable) != table {
		return nil, refuse("Resource.AlreadyAssociated", "the specified association for route table %s conflicts with another", table.id)
	}
	return &ec2.AssociateRouteTableOutput{AssociationId: links[0].ref()}, nil
}

func (a *Account) createGateway(in *ec2.CreateInternetGatewayInput) (*ec2.CreateInternetGatewayOutput, error) {
	r := a.create(&resource{kind: kGateway}, specifiedTags(in.TagSpecifications))
	return &ec2.CreateInternetGatewayOutput{
		InternetGateway: &types.InternetGateway{InternetGatewayId: r.ref(), OwnerId: new(r.owner), Tags: ec2Tags(r)},
	}, nil
}

func (a *Account) attachGateway(in *ec2.AttachInternetGatewayInput) (*ec2.AttachInternetGatewayOutput, error) {
	gateway, gatewayErr := a.live(kGateway, in.InternetGatewayId)
	vpc, vpcErr := a.live(kVPC, in.VpcId)
	switch {
	case gatewayErr != nil || vpcErr != nil:
		return nil, cmp.Or(gatewayErr, vpcErr)
	case a.usedBy(gateway, kGatewayLink), a.usedBy(vpc, kGatewayLink):
		return nil, refuse("Resource.AlreadyAssociated", "resource %s is already attached to network %s", gateway.id, vpc.id)
	}
	a.create(&resource{kind: kGatewayLink, id: gateway.id + ":" + vpc.id}, nil, gateway, vpc)
	return nil, nil
}

func (a *Account) createNAT(in *ec2.CreateNatGatewayInput) (*ec2.CreateNatGatewayOutput, error) {
	subnet, err := a.live(kSubnet, in.SubnetId)
	var eip *resource
	if err == nil && in.AllocationId != nil {
		eip, err = a.live(kAddress, in.AllocationId)
	}
	if err != nil {
		return nil, err
	}
	nat := a.once(in.ClientToken, func() *resource { return a.addNAT(subnet, eip, specifiedTags(in.TagSpecifications)) })
	a.view.touched = nat
	out, err := a.describeNATs(&ec2.DescribeNatGatewaysInput{NatGatewayIds: []string{nat.id}})
	return &ec2.CreateNatGatewayOutput{NatGateway: &out.NatGateways[0]}, err
}

func (a *Account) createACL(in *ec2.CreateNetworkAclInput) (*ec2.CreateNetworkAclOutput, error) {
	vpc, err := a.live(kVPC, in.VpcId)
	if err != nil {
		return nil, err
	}
	acl := a.once(in.ClientToken, func() *resource { return a.create(&resource{kind: kACL}, specifiedTags(in.TagSpecifications), vpc) })
	out, err := a.describeACLs(&ec2.DescribeNetworkAclsInput{NetworkAclIds: []string{acl.id}})
	return &ec2.CreateNetworkAclOutput{NetworkAcl: &out.NetworkAcls[0]}, err
}

func (a *Account) createDHCP(in *ec2.CreateDhcpOptionsInput) (*ec2.CreateDhcpOptionsOutput, error) {
	options := a.create(&resource{kind: kDHCP}, specifiedTags(in.TagSpecifications))
	out, err := a.describeDHCP(&ec2.DescribeDhcpOptionsInput{DhcpOptionsIds: []string{options.id}})
	return &ec2.CreateDhcpOptionsOutput{DhcpOptions: &out.DhcpOptions[0]}, err
}

func (a *Account) associateDHCP(in *ec2.AssociateDhcpOptionsInput) (*ec2.AssociateDhcpOptionsOutput, error) {
	return nil, a.change(kVPC, in.VpcId, func(vpc *resource) error {
		if text(in.DhcpOptionsId) == "default" {
			return nil
		}
		options, err := a.live(kDHCP, in.DhcpOptionsId)
		vpc.link(options)
		return err
	})
}

// allocateAddress can always recover a released address, since the simulator has no other account that could have taken it.
func (a *Account) allocateAddress(in *ec2.AllocateAddressInput) (*ec2.AllocateAddressOutput, error) {
	if slices.ContainsFunc(a.byKind[kAddress], func(r *resource) bool { return r.live() && r.publicIP == text(in.Address) }) {
		return nil, refuse("InvalidAddress.NotFound", "Address '%s' not found.", text(in.Address))
	}
	r := a.create(&resource{kind: kAddress, publicIP: cmp.Or(text(in.Address), a.publicIP())}, specifiedTags(in.TagSpecifications))
	return &ec2.AllocateAddressOutput{AllocationId: r.ref(), PublicIp: new(r.publicIP), Domain: types.DomainTypeVpc}, nil
}

func (a *Account) associateAddress(in *ec2.AssociateAddressInput) (*ec2.AssociateAddressOutput, error) {
	eip, eipErr := a.live(kAddress, in.AllocationId)
	eni, eniErr := a.live(kInterface, in.NetworkInterfaceId)
	switch {
	case eipErr != nil || eniErr != nil:
		return nil, cmp.Or(eipErr, eniErr)
	case a.usedBy(eip, kAddressLink):
		return nil, refuse("Resource.AlreadyAssociated", "resource %s is already associated", eip.id)
	}
	a.view.touched = a.associate(eip, eni)
	return &ec2.AssociateAddressOutput{AssociationId: a.view.touched.ref()}, nil
}
