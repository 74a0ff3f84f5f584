package ec2

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var addresses = kind.List[types.Address]((*ec2.Client).DescribeAddresses, &ec2.DescribeAddressesInput{})

type address struct {
	types.Address
	idle bool // it is associated with something that is not running
}

var _ = kind.Register(kind.Spec[address]{
	Kind: graph.Kind{Name: "elastic-ip", Noun: "Elastic IP", Supports: true, Verb: "release", Indexed: true,
		// The address's association is a separate resource.
		Differs: []string{"AssociationId", "InstanceId", "NetworkInterfaceId", "NetworkInterfaceOwnerId", "PrivateIpAddress", "SubnetId"}},
	Known:   kind.Known{IDs: "eipalloc", ARNs: "ec2:elastic-ip", Terraform: "aws_eip", Stack: "AWS::EC2::EIP", Words: "eip"},
	List:    kind.Convert(addresses, func(a types.Address) address { return address{Address: a} }),
	Find:    kind.Filtered("allocation-id", func(a address) *string { return a.AllocationId }, addresses.Origin),
	Tags:    kind.TagsInline,
	Retag:   retag,
	Details: kind.Evidence("holder", readIdle),
	Describe: func(d *kind.Draft, a address) {
		d.Is(a.AllocationId, "ec2", "elastic-ip/")
		d.Name = cmp.Or(d.Tags["Name"], val.Str(a.PublicIp))
		d.Alias(val.Str(a.PublicIp))
		d.CalledInText(val.Str(a.PublicIp), hostName(val.Str(a.PublicIp), d.Region))
		d.Fact("address", val.Str(a.PublicIp))
		d.Fact("attached_to", cmp.Or(val.Str(a.InstanceId), val.Str(a.NetworkInterfaceId)))
		switch {
		case a.ServiceManaged != "":
			// A service-managed address is released with its interface or gateway, and cannot be released alone.
			d.Fixed, d.Linger = true, atOnce
		case a.PublicIp == nil:
			d.ForGood = "only a public address can be asked for again"
		default:
			d.Note("an undo gets its address back only until AWS gives that to someone else")
		}
		if a.ServiceManaged == "" && val.Str(a.AssociationId) == "" {
			d.Orphan("it is attached to nothing")
		}
	},
	Provenance: []string{"InstanceId", "NetworkInterfaceId", "PrivateIpAddress", "SubnetId"}, // its association has the links
	Price:      address.price,
	Billed:     kind.Billed(kind.Hours(idleAddress, "public address"), kind.Hours(usedAddress, "public address")),
	Links: kind.When(func(a address) bool { return a.ServiceManaged != "" },
		kind.GoesWith(ref.NetworkInterface, "ServiceManaged", atOnce, func(a address) []string { return val.Strs(a.NetworkInterfaceId) })),
	// Without NetworkBorderGroup, EC2 answers "not found" for an address in a Local Zone.
	Delete: kind.Do((*ec2.Client).ReleaseAddress, func(a address) *ec2.ReleaseAddressInput {
		return &ec2.ReleaseAddressInput{AllocationId: a.AllocationId, NetworkBorderGroup: a.NetworkBorderGroup}
	}),
	Restore: kind.Restore[address]{Calls: kind.Make((*ec2.Client).AllocateAddress,
		func(_ *kind.Job, a address) *ec2.AllocateAddressInput {
			return &ec2.AllocateAddressInput{
				Domain: types.DomainTypeVpc, Address: a.PublicIp, NetworkBorderGroup: a.NetworkBorderGroup, PublicIpv4Pool: ownPool(a),
			}
		},
		func(a *address, out *ec2.AllocateAddressOutput) {
			a.AllocationId, a.PublicIp = out.AllocationId, out.PublicIp
		})},
	Watch: "ec2 describe-addresses --allocation-ids {id} --query Addresses[].AllocationId",
})

func ownPool(a address) *string {
	if val.Str(a.PublicIpv4Pool) == "amazon" {
		return nil
	}
	return a.PublicIpv4Pool
}

type addressAssociation struct {
	AssociationId, AllocationId, PublicIp, NetworkInterfaceId, InstanceId, VpcId, PrivateIpAddress *string

	RequesterManaged bool
}

func (a addressAssociation) address() []string { return val.Strs(a.AllocationId) }
func (a addressAssociation) holder() []string  { return val.Strs(a.NetworkInterfaceId) }

var _ = kind.Register(kind.Spec[addressAssociation]{
	Kind:  graph.Kind{Name: "elastic-ip-association", Noun: "address association", Verb: "remove", Attachment: true, Plumbing: true},
	Known: kind.Known{IDs: "eipassoc", Terraform: "aws_eip_association", Stack: "AWS::EC2::EIPAssociation"},
	List:  kind.Join(addresses, interfaces, addressAssociations),
	Find: kind.Ask((*ec2.Client).DescribeAddresses,
		func(a addressAssociation) *ec2.DescribeAddressesInput {
			return &ec2.DescribeAddressesInput{AllocationIds: a.address()}
		},
		func(a addressAssociation, out *ec2.DescribeAddressesOutput) []addressAssociation {
			own := val.Where(out.Addresses, func(now types.Address) bool { return val.Str(now.AllocationId) == val.Str(a.AllocationId) })
			return val.Map(own, func(now types.Address) addressAssociation {
				a.AssociationId, a.PublicIp, a.PrivateIpAddress = now.AssociationId, now.PublicIp, now.PrivateIpAddress
				a.NetworkInterfaceId, a.InstanceId = now.NetworkInterfaceId, now.InstanceId
				return a
			})
		}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, a addressAssociation) {
		d.ID, d.Name, d.VPC = val.Str(a.AssociationId), "of "+val.Str(a.PublicIp), val.Str(a.VpcId)
	},
	Price: kind.Free[addressAssociation],
	Links: kind.All(
		kind.When(func(a addressAssociation) bool { return a.RequesterManaged },
			kind.GoesWith(ref.NetworkInterface, "NetworkInterfaceId", 0, addressAssociation.holder),
			kind.Blocks(ref.ElasticIP, "AssociationId", "{a} holds {b}", addressAssociation.address, kind.Code("AuthFailure"))),
		kind.When(func(a addressAssociation) bool { return !a.RequesterManaged },
			kind.PartOf(ref.NetworkInterface, "NetworkInterfaceId", addressAssociation.holder),
			kind.When(func(a addressAssociation) bool { return val.Str(a.NetworkInterfaceId) == "" },
				kind.PartOf(ref.Instance, "InstanceId", func(a addressAssociation) []string { return val.Strs(a.InstanceId) })),
			kind.Saying(kind.Blocks(ref.ElasticIP, "AssociationId", "", addressAssociation.address,
				kind.Code("InvalidIPAddress.InUse"), kind.Attaches),
				func(a addressAssociation) string {
					return "{b} is associated with " + cmp.Or(val.Str(a.InstanceId), val.Str(a.NetworkInterfaceId))
				})),
	),
	Delete: kind.Do((*ec2.Client).DisassociateAddress, func(a addressAssociation) *ec2.DisassociateAddressInput {
		return &ec2.DisassociateAddressInput{AssociationId: a.AssociationId}
	}),
	Restore: kind.Restore[addressAssociation]{Calls: kind.Make((*ec2.Client).AssociateAddress,
		func(_ *kind.Job, a addressAssociation) *ec2.AssociateAddressInput {
			in := &ec2.AssociateAddressInput{AllocationId: a.AllocationId, AllowReassociation: new(false)}
			if val.Str(a.NetworkInterfaceId) == "" {
				in.InstanceId = a.InstanceId
			} else {
				in.NetworkInterfaceId, in.PrivateIpAddress = a.NetworkInterfaceId, a.PrivateIpAddress
			}
			return in
		},
		func(a *addressAssociation, out *ec2.AssociateAddressOutput) { a.AssociationId = out.AssociationId })},
})

func addressAssociations(all []types.Address, enis []networkInterface) []addressAssociation {
	byID := val.Index(enis, func(n networkInterface) *string { return n.NetworkInterfaceId })
	own := val.Where(all, func(a types.Address) bool { return a.ServiceManaged == "" })
	return val.Map(own, func(a types.Address) addressAssociation {
		eni := byID[val.Str(a.NetworkInterfaceId)]
		return addressAssociation{
			AssociationId: a.AssociationId, AllocationId: a.AllocationId, PublicIp: a.PublicIp, NetworkInterfaceId: a.NetworkInterfaceId,
			InstanceId: a.InstanceId, VpcId: eni.VpcId, PrivateIpAddress: a.PrivateIpAddress, RequesterManaged: val.Of(eni.RequesterManaged),
		}
	})
}

// hostName returns the name that EC2 gives a public address, and that a CNAME record may have in its place.
func hostName(address, region string) string {
	domain := region + ".compute"
	if region == "us-east-1" {
		domain = "compute-1"
	}
	return "ec2-" + strings.ReplaceAll(address, ".", "-") + "." + domain + ".amazonaws.com"
}
