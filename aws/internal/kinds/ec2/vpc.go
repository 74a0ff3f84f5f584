package ec2

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type vpc struct {
	types.Vpc
	EnableDnsSupport, EnableDnsHostnames, EnableNetworkAddressUsageMetrics *bool

	PublicAccessExclusion exclusionMode
	DNSFilters            []dnsFilter
	DNSFailsOpen          bool // queries are allowed when DNS Firewall cannot evaluate them
	ValidatesDNSSEC       bool
	NoReverseRules        bool // Resolver's own rules for reverse lookups are switched off
}

var vpcs = kind.List[types.Vpc]((*ec2.Client).DescribeVpcs, &ec2.DescribeVpcsInput{MaxResults: page})

var _ = kind.Register(kind.Spec[vpc]{
	Kind: graph.Kind{Name: "vpc", Noun: "VPC", Landmark: true, Indexed: true, Plumbing: true, Network: true, Lag: interfacesLag,
		// ChangedDefaults exists only in earlier journals. It listed the VPC's modified default parts, which an undo now restores.
		Differs: []string{"AssociationId", "VpcEncryptionControlId", "StateMessage", "ChangedDefaults"}},
	Known:    kind.Known{IDs: "vpc", ARNs: "ec2:vpc", Terraform: "aws_vpc", Stack: "AWS::EC2::VPC", Words: "virtualprivatecloud"},
	List:     kind.Convert(vpcs, func(v types.Vpc) vpc { return vpc{Vpc: v} }),
	Find:     kind.Filtered("vpc-id", func(v vpc) *string { return v.VpcId }, vpcs.Origin),
	Tags:     kind.TagsInline,
	Retag:    retag,
	Describe: describeVPC,
	Price:    kind.Free[vpc],
	Links: kind.Blocks(ref.DHCPOptions, "DhcpOptionsId", "{a} takes its settings from {b}",
		func(v vpc) []string { return val.Strs(v.DhcpOptionsId) }, kind.Code(kind.DependencyViolation)),
	Delete: kind.Do((*ec2.Client).DeleteVpc, func(v vpc) *ec2.DeleteVpcInput {
		return &ec2.DeleteVpcInput{VpcId: v.VpcId}
	}),
	Restore: restoreVPC,
})

func describeVPC(d *kind.Draft, v vpc) {
	d.Is(v.VpcId, "ec2", "vpc/")
	d.VPC, d.Default = d.ID, val.Of(v.IsDefault)
	d.Owner(v.OwnerId)
	d.Fact("cidr", val.Str(v.CidrBlock))
	d.Waste("nothing is in it but its own subnets, routes and groups", "it may be ready for something that starts in it now and then")
	d.OrphanRule.Brief = "nothing is in it"
	d.WouldLack(d.Default, "its place as the default VPC")
	for _, block := range v.ipv6Ranges() {
		d.WouldLack(!ofOwnPool(block), "its IPv6 range, "+val.Str(block.Ipv6CidrBlock))
	}
	for _, firewall := range v.NetworkFirewallAssociations {
		d.WouldLack(true, "the firewall that inspects its internet traffic")
		if firewall.FirewallMode != types.FirewallModeMonitor {
			d.ForGood = "a copy would be open to the internet without the firewall that filters it now"
		}
	}
}

var _ = kind.Register(kind.Spec[types.DhcpOptions]{
	Kind:  graph.Kind{Name: "dhcp-options", Noun: "DHCP options", Indexed: true, Plumbing: true},
	Known: kind.Known{IDs: "dopt", ARNs: "ec2:dhcp-options", Terraform: "aws_vpc_dhcp_options", Stack: "AWS::EC2::DHCPOptions"},
	List:  kind.List[types.DhcpOptions]((*ec2.Client).DescribeDhcpOptions, &ec2.DescribeDhcpOptionsInput{MaxResults: page}),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, o types.DhcpOptions) {
		d.Is(o.DhcpOptionsId, "ec2", "dhcp-options/")
		d.Owner(o.OwnerId)
		d.Waste("no VPC takes its settings from it", "it may be the set that AWS gives to each new VPC")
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
