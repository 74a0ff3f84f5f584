package ec2

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type vpc struct {
	types.Vpc
	EnableDnsSupport, EnableDnsHostnames *bool
	// ChangedDefaults names those of its default parts that are not as AWS made them.
	ChangedDefaults []string
}

var vpcs = kind.List[types.Vpc]((*ec2.Client).DescribeVpcs, &ec2.DescribeVpcsInput{MaxResults: page})

var _ = kind.Register(kind.Spec[vpc]{
	Kind:  graph.Kind{Name: "vpc", Noun: "VPC", Landmark: true, Indexed: true, Traits: plumbing},
	Known: kind.Known{IDs: "vpc", ARNs: "ec2:vpc", Terraform: "aws_vpc", Stack: "AWS::EC2::VPC", Words: "virtualprivatecloud"},
	List:  kind.Convert(vpcs, func(v types.Vpc) vpc { return vpc{Vpc: v} }),
	Find:  kind.Filtered("vpc-id", func(v vpc) *string { return v.VpcId }, vpcs.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, v vpc) {
		d.Is(v.VpcId, "ec2", "vpc/")
		d.VPC, d.Default = d.ID, val.Of(v.IsDefault)
		d.Owner(v.OwnerId)
		d.Fact("cidr", val.Str(v.CidrBlock))
		lacks := slices.Clone(v.ChangedDefaults)
		if len(v.Ipv6CidrBlockAssociationSet) > 0 {
			lacks = append(lacks, "its IPv6 range")
		}
		if d.Default {
			lacks = append(lacks, "its place as the default VPC")
		}
		if len(lacks) > 0 {
			d.Lacks = text.List(lacks)
		}
	},
	Price: kind.Free[vpc],
	Links: kind.Blocks(ref.DHCPOptions, "DhcpOptionsId", "{a} takes its settings from {b}",
		func(v vpc) []string { return val.Strs(v.DhcpOptionsId) }, kind.Code(kind.DependencyViolation)),
	Delete: kind.Do((*ec2.Client).DeleteVpc, func(v vpc) *ec2.DeleteVpcInput {
		return &ec2.DeleteVpcInput{VpcId: v.VpcId}
	}),
	Restore: kind.Restore[vpc]{Needs: vpcSettings, Calls: kind.Writes(
		kind.Make((*ec2.Client).CreateVpc,
			func(_ *kind.Job, v vpc) *ec2.CreateVpcInput {
				return &ec2.CreateVpcInput{CidrBlock: v.CidrBlock, InstanceTenancy: v.InstanceTenancy}
			},
			func(v *vpc, out *ec2.CreateVpcOutput) { v.VpcId = val.Of(out.Vpc).VpcId }),
		kind.DoEach((*ec2.Client).AssociateVpcCidrBlock, func(v vpc) []ec2.AssociateVpcCidrBlockInput {
			return val.Map(v.furtherRanges(), func(block types.VpcCidrBlockAssociation) ec2.AssociateVpcCidrBlockInput {
				return ec2.AssociateVpcCidrBlockInput{VpcId: v.VpcId, CidrBlock: block.CidrBlock}
			})
		}),
		// Each call takes one attribute.
		kind.Do((*ec2.Client).ModifyVpcAttribute, func(v vpc) *ec2.ModifyVpcAttributeInput {
			return val.When(v.EnableDnsSupport != nil && !*v.EnableDnsSupport, ec2.ModifyVpcAttributeInput{
				VpcId: v.VpcId, EnableDnsSupport: flag(false),
			})
		}),
		kind.Do((*ec2.Client).ModifyVpcAttribute, func(v vpc) *ec2.ModifyVpcAttributeInput {
			return val.When(val.Of(v.EnableDnsHostnames), ec2.ModifyVpcAttributeInput{VpcId: v.VpcId, EnableDnsHostnames: flag(true)})
		}),
		kind.Do((*ec2.Client).AssociateDhcpOptions, func(v vpc) *ec2.AssociateDhcpOptionsInput {
			return val.When(v.DhcpOptionsId != nil, ec2.AssociateDhcpOptionsInput{VpcId: v.VpcId, DhcpOptionsId: v.DhcpOptionsId})
		}),
	)},
})

func (v vpc) furtherRanges() []types.VpcCidrBlockAssociation {
	return val.Where(v.CidrBlockAssociationSet, func(block types.VpcCidrBlockAssociation) bool {
		return val.Str(block.CidrBlock) != val.Str(v.CidrBlock) && val.Of(block.CidrBlockState).State == types.VpcCidrBlockStateCodeAssociated
	})
}

var vpcSettings = kind.Details(
	kind.Get((*ec2.Client).DescribeVpcAttribute,
		func(v vpc) *ec2.DescribeVpcAttributeInput {
			return &ec2.DescribeVpcAttributeInput{VpcId: v.VpcId, Attribute: types.VpcAttributeNameEnableDnsSupport}
		},
		func(v *vpc, out *ec2.DescribeVpcAttributeOutput) {
			v.EnableDnsSupport = val.Of(out.EnableDnsSupport).Value
		}),
	kind.Get((*ec2.Client).DescribeVpcAttribute,
		func(v vpc) *ec2.DescribeVpcAttributeInput {
			return &ec2.DescribeVpcAttributeInput{VpcId: v.VpcId, Attribute: types.VpcAttributeNameEnableDnsHostnames}
		},
		func(v *vpc, out *ec2.DescribeVpcAttributeOutput) {
			v.EnableDnsHostnames = val.Of(out.EnableDnsHostnames).Value
		}),
	kind.Get((*ec2.Client).DescribeNetworkAcls,
		func(v vpc) *ec2.DescribeNetworkAclsInput {
			return &ec2.DescribeNetworkAclsInput{Filters: filter("vpc-id", val.Str(v.VpcId))}
		},
		func(v *vpc, out *ec2.DescribeNetworkAclsOutput) {
			changed := func(a types.NetworkAcl) bool {
				return val.Of(a.IsDefault) && slices.ContainsFunc(addedEntries(a), restricts)
			}
			v.noteChange(slices.ContainsFunc(out.NetworkAcls, changed), "the entries of its default ACL")
		}),
	kind.Get((*ec2.Client).DescribeSecurityGroups,
		func(v vpc) *ec2.DescribeSecurityGroupsInput {
			return &ec2.DescribeSecurityGroupsInput{
				Filters: append(filter("vpc-id", val.Str(v.VpcId)), filter("group-name", "default")...),
			}
		},
		func(v *vpc, out *ec2.DescribeSecurityGroupsOutput) {
			changed := func(g types.SecurityGroup) bool { return isDefaultGroup(g) && !hasFirstRules(g) }
			v.noteChange(slices.ContainsFunc(out.SecurityGroups, changed), "the rules of its default group")
		}),
)

func (v *vpc) noteChange(changed bool, what string) {
	if changed {
		v.ChangedDefaults = val.Union(v.ChangedDefaults, []string{what})
	}
}

var _ = kind.Register(kind.Spec[types.DhcpOptions]{
	Kind:  graph.Kind{Name: "dhcp-options", Noun: "DHCP options", Indexed: true, Traits: plumbing},
	Known: kind.Known{IDs: "dopt", ARNs: "ec2:dhcp-options", Terraform: "aws_vpc_dhcp_options", Stack: "AWS::EC2::DHCPOptions"},
	List:  kind.List[types.DhcpOptions]((*ec2.Client).DescribeDhcpOptions, &ec2.DescribeDhcpOptionsInput{MaxResults: page}),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, o types.DhcpOptions) {
		d.Is(o.DhcpOptionsId, "ec2", "dhcp-options/")
		d.Owner(o.OwnerId)
	},
	Price: kind.Free[types.DhcpOptions],
	Links: kind.NoLinks[types.DhcpOptions](),
	Delete: kind.Do((*ec2.Client).DeleteDhcpOptions, func(o types.DhcpOptions) *ec2.DeleteDhcpOptionsInput {
		return &ec2.DeleteDhcpOptionsInput{DhcpOptionsId: o.DhcpOptionsId}
	}),
	Restore: kind.Restore[types.DhcpOptions]{Calls: kind.Make((*ec2.Client).CreateDhcpOptions,
		func(_ *kind.Job, o types.DhcpOptions) *ec2.CreateDhcpOptionsInput {
			return &ec2.CreateDhcpOptionsInput{DhcpConfigurations: val.Map(o.DhcpConfigurations, dhcpSetting)}
		},
		func(o *types.DhcpOptions, out *ec2.CreateDhcpOptionsOutput) {
			o.DhcpOptionsId = val.Of(out.DhcpOptions).DhcpOptionsId
		})},
})

func dhcpSetting(c types.DhcpConfiguration) types.NewDhcpConfiguration {
	return types.NewDhcpConfiguration{Key: c.Key, Values: val.Map(c.Values, func(v types.AttributeValue) string { return val.Str(v.Value) })}
}
