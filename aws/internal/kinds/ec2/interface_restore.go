package ec2

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var restoreInterface = kind.Restore[networkInterface]{
	Rejudged: true,
	Needs: kind.Details(
		readInterfaceAddress,
		kind.NewDetail(func(l *kind.Look, n *networkInterface) error {
			if !n.standsAlone() {
				return nil
			}
			return n.read(l, n.NetworkInterfaceId, val.Str(n.VpcId))
		}, readRoutes)),
	Calls: kind.Writes(
		kind.NewWrite(createInterface, nil, api.For((*ec2.Client).DescribeSubnets), api.For((*ec2.Client).CreateNetworkInterface)),
		kind.DoEach((*ec2.Client).ModifyNetworkInterfaceAttribute, networkInterface.attributes),
		kind.Do((*ec2.Client).ModifyPublicIpDnsNameOptions, func(n networkInterface) *ec2.ModifyPublicIpDnsNameOptionsInput {
			names := types.PublicIpDnsOption(val.Str(val.Of(n.PublicIpDnsNameOptions).DnsHostnameType))
			changed := len(n.Ipv6Addresses) > 0 && names != "" && names != types.PublicIpDnsOptionPublicIpv4DnsName
			return val.When(changed, ec2.ModifyPublicIpDnsNameOptionsInput{NetworkInterfaceId: n.NetworkInterfaceId, HostnameType: names})
		}),
		kind.NewWrite(func(j *kind.Job, n *networkInterface) error {
			return n.repoint(j, ec2.ReplaceRouteInput{NetworkInterfaceId: n.NetworkInterfaceId}, val.Str(n.VpcId))
		}, nil, readRoutes, replaceRoute),
	),
}

// standsAlone reports whether an undo creates the interface with its own call, rather than with its instance or service.
func (n networkInterface) standsAlone() bool {
	return !n.madeByAService() && (n.hold() == unattached || n.hold() == byInstance)
}

// readInterfaceAddress reads whether an interface gets a public address. Nothing else shows this while its instance is stopped.
var readInterfaceAddress = kind.Optional(kind.Get((*ec2.Client).DescribeNetworkInterfaceAttribute,
	func(n networkInterface) *ec2.DescribeNetworkInterfaceAttributeInput {
		return val.When(n.standsAlone(), ec2.DescribeNetworkInterfaceAttributeInput{
			NetworkInterfaceId: n.NetworkInterfaceId, Attribute: types.NetworkInterfaceAttributeAssociatePublicIpAddress,
		})
	},
	func(n *networkInterface, out *ec2.DescribeNetworkInterfaceAttributeOutput) {
		n.AssociatePublicIpAddress = out.AssociatePublicIpAddress
	}))

// interfaceSettings returns the settings that both CreateNetworkInterface and RunInstances accept for an interface.
func interfaceSettings(j *kind.Job, n types.NetworkInterface) (*ec2.CreateNetworkInterfaceInput, error) {
	in := &ec2.CreateNetworkInterfaceInput{
		SubnetId: n.SubnetId, Description: n.Description, Groups: groupIDs(n.Groups),
		PrivateIpAddresses:              *val.Recast[[]types.PrivateIpAddressSpecification](n.PrivateIpAddresses),
		Ipv4Prefixes:                    *val.Recast[[]types.Ipv4PrefixSpecificationRequest](n.Ipv4Prefixes),
		ConnectionTrackingSpecification: *val.Recast[*types.ConnectionTrackingSpecificationRequest](n.ConnectionTrackingConfiguration),
	}
	if sort := types.NetworkInterfaceCreationType(n.InterfaceType); slices.Contains(sort.Values(), sort) {
		in.InterfaceType = sort
	}
	if len(n.Ipv6Addresses)+len(n.Ipv6Prefixes) == 0 {
		return in, nil
	}
	possible, err := hasIPv6(j, n.SubnetId)
	if !possible {
		return in, err
	}
	in.Ipv6Prefixes = *val.Recast[[]types.Ipv6PrefixSpecificationRequest](n.Ipv6Prefixes)
	for _, a := range n.Ipv6Addresses {
		address := types.InstanceIpv6Address{Ipv6Address: a.Ipv6Address}
		if val.Of(a.IsPrimaryIpv6) { // the first address in the list becomes the primary
			in.Ipv6Addresses, in.EnablePrimaryIpv6 = slices.Insert(in.Ipv6Addresses, 0, address), new(true)
		} else {
			in.Ipv6Addresses = append(in.Ipv6Addresses, address)
		}
	}
	return in, nil
}

func createInterface(j *kind.Job, n *networkInterface) error {
	in, err := interfaceSettings(j, n.NetworkInterface)
	if err != nil {
		return err
	}
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).CreateNetworkInterface, in)
	if err != nil {
		return err
	}
	n.NetworkInterfaceId = val.Of(out.NetworkInterface).NetworkInterfaceId
	if len(in.Ipv6Addresses) == 0 {
		n.Ipv6Addresses = nil
	}
	return nil
}

// attributes returns one input for each attribute that the create call cannot set. EC2 changes only one attribute per call.
func (n networkInterface) attributes() []ec2.ModifyNetworkInterfaceAttributeInput {
	var all []ec2.ModifyNetworkInterfaceAttributeInput
	set := func(changed bool, in ec2.ModifyNetworkInterfaceAttributeInput) {
		if changed {
			in.NetworkInterfaceId = n.NetworkInterfaceId
			all = append(all, in)
		}
	}
	// A new interface follows its subnet's public address setting unless this is set.
	set(n.AssociatePublicIpAddress != nil, ec2.ModifyNetworkInterfaceAttributeInput{AssociatePublicIpAddress: n.AssociatePublicIpAddress})
	set(n.SourceDestCheck != nil && !*n.SourceDestCheck, ec2.ModifyNetworkInterfaceAttributeInput{SourceDestCheck: flag(false)})
	set(len(n.AssociatedSubnets) > 0, ec2.ModifyNetworkInterfaceAttributeInput{AssociatedSubnetIds: n.AssociatedSubnets})
	return all
}
