package ec2

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type subnet struct {
	types.Subnet
	Reservations          []types.SubnetCidrReservation
	PublicAccessExclusion exclusionMode
}

var subnets = kind.List[types.Subnet]((*ec2.Client).DescribeSubnets, &ec2.DescribeSubnetsInput{MaxResults: page})

var _ = kind.Register(kind.Spec[subnet]{
	Kind: graph.Kind{Name: "subnet", Noun: "subnet", Indexed: true, Plumbing: true, Placement: true, Lag: interfacesLag,
		Differs: []string{"AvailableIpAddressCount", "AssociationId", "SubnetCidrReservationId"}},
	Known: kind.Known{IDs: "subnet", ARNs: "ec2:subnet", Terraform: "aws_subnet", Stack: "AWS::EC2::Subnet"},
	List:  kind.Convert(subnets, func(s types.Subnet) subnet { return subnet{Subnet: s} }),
	Find:  kind.Filtered("subnet-id", func(s subnet) *string { return s.SubnetId }, subnets.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, s subnet) {
		d.Is(s.SubnetId, "ec2", "subnet/")
		d.VPC, d.Default = val.Str(s.VpcId), val.Of(s.DefaultForAz)
		d.Owner(s.OwnerId)
		d.Fact("cidr", val.Str(s.CidrBlock))
		d.Fact("zone", val.Str(s.AvailabilityZone))
		if val.Of(s.Ipv6Native) {
			d.ForGood = "it has only an IPv6 range, which may not be had again"
		}
		if s.NetworkFirewallConnectivityType == types.NetworkFirewallConnectivityTypeOutboundOnly {
			d.ForGood = "a copy would take connections from the internet, which its VPC's firewall drops now"
		}
		d.WouldLack(d.Default, "its place as the default subnet of its zone")
	},
	Price: kind.Free[subnet],
	Links: inVPC(func(s subnet) []string { return val.Strs(s.VpcId) }),
	Delete: kind.Do((*ec2.Client).DeleteSubnet, func(s subnet) *ec2.DeleteSubnetInput {
		return &ec2.DeleteSubnetInput{SubnetId: s.SubnetId}
	}),
	Restore: kind.Restore[subnet]{
		Rejudged: true,
		Needs: kind.Details(
			kind.Minor("any reservations of its addresses", kind.Get((*ec2.Client).GetSubnetCidrReservations,
				func(s subnet) *ec2.GetSubnetCidrReservationsInput {
					return &ec2.GetSubnetCidrReservationsInput{SubnetId: s.SubnetId}
				},
				func(s *subnet, out *ec2.GetSubnetCidrReservationsOutput) {
					s.Reservations = slices.Concat(s.Reservations, out.SubnetIpv4CidrReservations, out.SubnetIpv6CidrReservations)
				})),
			readExclusion(subnet.exempted, func(s *subnet, mode exclusionMode) { s.PublicAccessExclusion = mode })),
		Calls: kind.Writes(
			kind.NewWrite(createSubnet, nil, api.For((*ec2.Client).DescribeVpcs), api.For((*ec2.Client).CreateSubnet)),
			kind.DoEach((*ec2.Client).ModifySubnetAttribute, subnetSettings),
			kind.DoEach((*ec2.Client).CreateSubnetCidrReservation, subnet.reserving),
			excludeAgain(func(s subnet) ec2.CreateVpcBlockPublicAccessExclusionInput {
				return ec2.CreateVpcBlockPublicAccessExclusionInput{SubnetId: s.SubnetId, InternetGatewayExclusionMode: s.PublicAccessExclusion}
			}),
		),
	},
})

func (s subnet) exempted() *string {
	return val.When(s.BlockPublicAccessStates != nil, val.Str(s.SubnetId))
}

func (s subnet) ipv6Range() *string {
	for _, block := range s.Ipv6CidrBlockAssociationSet {
		if !strings.HasPrefix(string(val.Of(block.Ipv6CidrBlockState).State), "disassoc") {
			return block.Ipv6CidrBlock
		}
	}
	return nil
}

// createSubnet asks for the old IPv6 range only if the VPC has it. A restored VPC may not.
func createSubnet(j *kind.Job, s *subnet) error {
	if s.ipv6Range() != nil {
		found, err := kind.FetchWhere(kind.NewLook(j.Ctx, j.Site, nil), vpcs, "vpc-id", val.One(s.VpcId))
		if err != nil {
			return err
		}
		now, err := pick(found, s.VpcId, func(v types.Vpc) *string { return v.VpcId })
		if err != nil {
			return err
		}
		holdsIt := func(block types.VpcIpv6CidrBlockAssociation) bool {
			return within(*s.ipv6Range(), val.Str(block.Ipv6CidrBlock))
		}
		if !slices.ContainsFunc(vpc{Vpc: now}.ipv6Ranges(), holdsIt) {
			s.Ipv6CidrBlockAssociationSet = nil
		}
	}
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).CreateSubnet, &ec2.CreateSubnetInput{
		VpcId: s.VpcId, CidrBlock: s.CidrBlock, Ipv6CidrBlock: s.ipv6Range(), AvailabilityZone: s.AvailabilityZone, OutpostArn: s.OutpostArn,
	})
	if err == nil {
		s.SubnetId = val.Of(out.Subnet).SubnetId
	}
	return err
}

func (s subnet) reserving() []ec2.CreateSubnetCidrReservationInput {
	possible := val.Where(s.Reservations, func(r types.SubnetCidrReservation) bool {
		return within(val.Str(r.Cidr), val.Str(s.CidrBlock)) || within(val.Str(r.Cidr), val.Str(s.ipv6Range()))
	})
	return val.Map(possible, func(r types.SubnetCidrReservation) ec2.CreateSubnetCidrReservationInput {
		return ec2.CreateSubnetCidrReservationInput{SubnetId: s.SubnetId, Cidr: r.Cidr, ReservationType: r.ReservationType,
			Description: r.Description}
	})
}

// hasIPv6 reports whether a subnet can give an interface its old IPv6 addresses.
func hasIPv6(j *kind.Job, id *string) (bool, error) {
	found, err := kind.FetchWhere(kind.NewLook(j.Ctx, j.Site, nil), subnets, "subnet-id", val.One(id))
	if err != nil {
		return false, err
	}
	now, err := pick(found, id, func(s types.Subnet) *string { return s.SubnetId })
	return subnet{Subnet: now}.ipv6Range() != nil, err
}

// subnetSettings returns one input for each setting that is not the default. EC2 changes only one per call.
func subnetSettings(s subnet) []ec2.ModifySubnetAttributeInput {
	var all []ec2.ModifySubnetAttributeInput
	set := func(changed bool, in ec2.ModifySubnetAttributeInput) {
		if changed {
			in.SubnetId = s.SubnetId
			all = append(all, in)
		}
	}
	names, ipv6 := val.Of(s.PrivateDnsNameOptionsOnLaunch), s.ipv6Range() != nil
	set(ipv6 && val.Of(s.AssignIpv6AddressOnCreation), ec2.ModifySubnetAttributeInput{AssignIpv6AddressOnCreation: flag(true)})
	set(ipv6 && val.Of(s.EnableDns64), ec2.ModifySubnetAttributeInput{EnableDns64: flag(true)})
	set(ipv6 && val.Of(names.EnableResourceNameDnsAAAARecord),
		ec2.ModifySubnetAttributeInput{EnableResourceNameDnsAAAARecordOnLaunch: flag(true)})
	set(val.Of(s.EnableLniAtDeviceIndex) > 0, ec2.ModifySubnetAttributeInput{EnableLniAtDeviceIndex: s.EnableLniAtDeviceIndex})
	set(val.Of(s.MapCustomerOwnedIpOnLaunch),
		ec2.ModifySubnetAttributeInput{MapCustomerOwnedIpOnLaunch: flag(true), CustomerOwnedIpv4Pool: s.CustomerOwnedIpv4Pool})
	set(val.Of(s.MapPublicIpOnLaunch), ec2.ModifySubnetAttributeInput{MapPublicIpOnLaunch: flag(true)})
	set(val.Of(names.EnableResourceNameDnsARecord), ec2.ModifySubnetAttributeInput{EnableResourceNameDnsARecordOnLaunch: flag(true)})
	set(names.HostnameType == types.HostnameTypeResourceName,
		ec2.ModifySubnetAttributeInput{PrivateDnsHostnameTypeOnLaunch: names.HostnameType})
	return all
}
