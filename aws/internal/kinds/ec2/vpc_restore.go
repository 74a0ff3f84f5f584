package ec2

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var restoreVPC = kind.Restore[vpc]{
	Rejudged: true,
	Needs: kind.Details(
		kind.AtOnce(
			vpcAttribute(types.VpcAttributeNameEnableDnsSupport, func(v *vpc, out *ec2.DescribeVpcAttributeOutput) {
				v.EnableDnsSupport = val.Of(out.EnableDnsSupport).Value
			}),
			vpcAttribute(types.VpcAttributeNameEnableDnsHostnames, func(v *vpc, out *ec2.DescribeVpcAttributeOutput) {
				v.EnableDnsHostnames = val.Of(out.EnableDnsHostnames).Value
			}),
			vpcAttribute(types.VpcAttributeNameEnableNetworkAddressUsageMetrics, func(v *vpc, out *ec2.DescribeVpcAttributeOutput) {
				v.EnableNetworkAddressUsageMetrics = val.Of(out.EnableNetworkAddressUsageMetrics).Value
			}),
			readExclusion(vpc.exempted, func(v *vpc, mode exclusionMode) { v.PublicAccessExclusion = mode })),
		kind.Minor("any DNS Firewall rule groups", readDNSFilters),
		kind.Minor("any DNSSEC validation or setting for reverse lookups", readResolverSettings)),
	Calls: kind.Writes(
		kind.Make((*ec2.Client).CreateVpc,
			func(_ *kind.Job, v vpc) *ec2.CreateVpcInput {
				return &ec2.CreateVpcInput{CidrBlock: v.CidrBlock, InstanceTenancy: v.InstanceTenancy, VpcEncryptionControl: v.encryption()}
			},
			func(v *vpc, out *ec2.CreateVpcOutput) { v.VpcId = val.Of(out.Vpc).VpcId }),
		filterDNSAgain,
		resolveAsBefore,
		kind.DoEach((*ec2.Client).AssociateVpcCidrBlock, vpc.furtherRanges),
		kind.DoEach((*ec2.Client).ModifyVpcAttribute, vpc.attributes),
		kind.Do((*ec2.Client).AssociateDhcpOptions, func(v vpc) *ec2.AssociateDhcpOptionsInput {
			return val.When(v.DhcpOptionsId != nil, ec2.AssociateDhcpOptionsInput{VpcId: v.VpcId, DhcpOptionsId: v.DhcpOptionsId})
		}),
		excludeAgain(func(v vpc) ec2.CreateVpcBlockPublicAccessExclusionInput {
			return ec2.CreateVpcBlockPublicAccessExclusionInput{VpcId: v.VpcId, InternetGatewayExclusionMode: v.PublicAccessExclusion}
		}),
	),
}

func vpcAttribute(name types.VpcAttributeName, store func(*vpc, *ec2.DescribeVpcAttributeOutput)) kind.Detail[vpc] {
	return kind.Get((*ec2.Client).DescribeVpcAttribute,
		func(v vpc) *ec2.DescribeVpcAttributeInput {
			return &ec2.DescribeVpcAttributeInput{VpcId: v.VpcId, Attribute: name}
		}, store)
}

func (v vpc) exempted() *string {
	return val.When(v.BlockPublicAccessStates != nil, val.Str(v.VpcId))
}

// attributes returns one input for each attribute that is not the default. EC2 changes only one per call.
func (v vpc) attributes() []ec2.ModifyVpcAttributeInput {
	var all []ec2.ModifyVpcAttributeInput
	if v.EnableDnsSupport != nil && !*v.EnableDnsSupport {
		all = append(all, ec2.ModifyVpcAttributeInput{VpcId: v.VpcId, EnableDnsSupport: flag(false)})
	}
	if val.Of(v.EnableDnsHostnames) {
		all = append(all, ec2.ModifyVpcAttributeInput{VpcId: v.VpcId, EnableDnsHostnames: flag(true)})
	}
	if val.Of(v.EnableNetworkAddressUsageMetrics) {
		all = append(all, ec2.ModifyVpcAttributeInput{VpcId: v.VpcId, EnableNetworkAddressUsageMetrics: flag(true)})
	}
	return all
}

func (v vpc) ipv6Ranges() []types.VpcIpv6CidrBlockAssociation {
	return val.Where(v.Ipv6CidrBlockAssociationSet, func(block types.VpcIpv6CidrBlockAssociation) bool {
		return !strings.HasPrefix(string(val.Of(block.Ipv6CidrBlockState).State), "disassoc")
	})
}

// ofOwnPool reports whether an IPv6 range is from the account's own pool, and so can be requested again. Any other range is not replaced in
// the copy: rules that allow the old range would admit whoever gets it next.
func ofOwnPool(block types.VpcIpv6CidrBlockAssociation) bool {
	return strings.HasPrefix(val.Str(block.Ipv6Pool), "ipv6pool-")
}

func (v vpc) furtherRanges() []ec2.AssociateVpcCidrBlockInput {
	var all []ec2.AssociateVpcCidrBlockInput
	for _, block := range v.CidrBlockAssociationSet {
		if val.Str(block.CidrBlock) != val.Str(v.CidrBlock) && val.Of(block.CidrBlockState).State == types.VpcCidrBlockStateCodeAssociated {
			all = append(all, ec2.AssociateVpcCidrBlockInput{VpcId: v.VpcId, CidrBlock: block.CidrBlock})
		}
	}
	for _, block := range val.Where(v.ipv6Ranges(), ofOwnPool) {
		all = append(all, ec2.AssociateVpcCidrBlockInput{VpcId: v.VpcId, Ipv6Pool: block.Ipv6Pool, Ipv6CidrBlock: block.Ipv6CidrBlock})
	}
	return all
}

// encryption returns the encryption controls for the create call, so that no unencrypted resource can enter the VPC before they apply.
func (v vpc) encryption() *types.VpcEncryptionControlConfiguration {
	if v.EncryptionControl == nil {
		return nil
	}
	excluded := func(e *types.VpcEncryptionControlExclusion) types.VpcEncryptionControlExclusionStateInput {
		on := strings.HasPrefix(string(val.Of(e).State), "enabl") && v.EncryptionControl.Mode == types.VpcEncryptionControlModeEnforce
		return val.Of(val.When(on, types.VpcEncryptionControlExclusionStateInputEnable))
	}
	all := val.Of(v.EncryptionControl.ResourceExclusions)
	return &types.VpcEncryptionControlConfiguration{
		Mode:                               v.EncryptionControl.Mode,
		ApiGatewayV2Exclusion:              excluded(all.ApiGatewayV2),
		EgressOnlyInternetGatewayExclusion: excluded(all.EgressOnlyInternetGateway),
		ElasticFileSystemExclusion:         excluded(all.ElasticFileSystem),
		GlobalAcceleratorExclusion:         excluded(all.GlobalAccelerator),
		InternetGatewayExclusion:           excluded(all.InternetGateway),
		LambdaExclusion:                    excluded(all.Lambda),
		NatGatewayExclusion:                excluded(all.NatGateway),
		VirtualPrivateGatewayExclusion:     excluded(all.VirtualPrivateGateway),
		VpcLatticeExclusion:                excluded(all.VpcLattice),
		VpcPeeringExclusion:                excluded(all.VpcPeering),
	}
}
