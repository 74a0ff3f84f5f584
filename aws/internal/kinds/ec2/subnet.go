package ec2

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var subnets = kind.List[types.Subnet]((*ec2.Client).DescribeSubnets, &ec2.DescribeSubnetsInput{MaxResults: page})

var _ = kind.Register(kind.Spec[types.Subnet]{
	Kind:  graph.Kind{Name: "subnet", Noun: "subnet", Indexed: true, Traits: plumbing},
	Known: kind.Known{IDs: "subnet", ARNs: "ec2:subnet", Terraform: "aws_subnet", Stack: "AWS::EC2::Subnet"},
	List:  subnets,
	Find:  kind.Filtered("subnet-id", func(s types.Subnet) *string { return s.SubnetId }, subnets.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, s types.Subnet) {
		d.Is(s.SubnetId, "ec2", "subnet/")
		d.VPC, d.Default = val.Str(s.VpcId), val.Of(s.DefaultForAz)
		d.Owner(s.OwnerId)
		d.Fact("cidr", val.Str(s.CidrBlock))
		d.Fact("zone", val.Str(s.AvailabilityZone))
		if val.Of(s.Ipv6Native) {
			d.ForGood = "it has only an IPv6 range, which may not be had again"
		} else if len(s.Ipv6CidrBlockAssociationSet) > 0 {
			d.Lacks = "its IPv6 range"
		}
	},
	Price: kind.Free[types.Subnet],
	Links: inVPC(func(s types.Subnet) []string { return val.Strs(s.VpcId) }),
	Delete: kind.Do((*ec2.Client).DeleteSubnet, func(s types.Subnet) *ec2.DeleteSubnetInput {
		return &ec2.DeleteSubnetInput{SubnetId: s.SubnetId}
	}),
	Restore: kind.Restore[types.Subnet]{Calls: kind.Writes(
		kind.Make((*ec2.Client).CreateSubnet,
			func(_ *kind.Job, s types.Subnet) *ec2.CreateSubnetInput {
				return &ec2.CreateSubnetInput{
					VpcId: s.VpcId, CidrBlock: s.CidrBlock, AvailabilityZone: s.AvailabilityZone, OutpostArn: s.OutpostArn,
				}
			},
			func(s *types.Subnet, out *ec2.CreateSubnetOutput) { s.SubnetId = val.Of(out.Subnet).SubnetId }),
		kind.DoEach((*ec2.Client).ModifySubnetAttribute, subnetSettings),
	)},
})

// subnetSettings has an input for each setting that is not the default. A call takes only one.
func subnetSettings(s types.Subnet) []ec2.ModifySubnetAttributeInput {
	var all []ec2.ModifySubnetAttributeInput
	set := func(changed bool, in ec2.ModifySubnetAttributeInput) {
		if changed {
			in.SubnetId = s.SubnetId
			all = append(all, in)
		}
	}
	names := val.Of(s.PrivateDnsNameOptionsOnLaunch)
	set(val.Of(s.MapPublicIpOnLaunch), ec2.ModifySubnetAttributeInput{MapPublicIpOnLaunch: flag(true)})
	set(val.Of(names.EnableResourceNameDnsARecord), ec2.ModifySubnetAttributeInput{EnableResourceNameDnsARecordOnLaunch: flag(true)})
	set(names.HostnameType == types.HostnameTypeResourceName,
		ec2.ModifySubnetAttributeInput{PrivateDnsHostnameTypeOnLaunch: names.HostnameType})
	return all
}
