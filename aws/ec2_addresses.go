package aws

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

var addresses = list[types.Address]((*ec2.Client).DescribeAddresses, &ec2.DescribeAddressesInput{})

var _ = register(kind[types.Address]{
	Kind: graph.Kind{Name: "elastic-ip", Noun: "Elastic IP", Verb: "release", Indexed: true},
	List: addresses,
	Find: filtered("allocation-id", func(a types.Address) *string { return a.AllocationId }, addresses.origin),
	Describe: func(d *draft, a types.Address) {
		d.is(a.AllocationId, "ec2", "elastic-ip/")
		d.Name, d.Monthly = cmp.Or(d.Tags["Name"], str(a.PublicIp)), pricePublicAddress
		d.alias(str(a.PublicIp))
		if a.ServiceManaged != "" {
			d.goesWith("network-interface", interfaceLinger, "ServiceManaged", str(a.NetworkInterfaceId))
		} else if str(a.AssociationId) == "" {
			d.idle("it is attached to nothing")
		}
	},
	Delete: writes(do((*ec2.Client).ReleaseAddress, func(a types.Address) *ec2.ReleaseAddressInput {
		return &ec2.ReleaseAddressInput{AllocationId: a.AllocationId}
	})),
	Watch: "ec2 describe-addresses --allocation-ids {id} --query Addresses[].AllocationId",
})

type addressAssociation struct {
	AssociationId, AllocationId, PublicIp, NetworkInterfaceId, InstanceId, VpcId *string

	RequesterManaged bool
}

var _ = register(kind[addressAssociation]{
	Kind: graph.Kind{Name: "elastic-ip-association", Noun: "address association", Verb: "remove", Attachment: true,
		Touches: words("elastic-ip network-interface")},
	Within: words("network-interface instance"),
	List: join(addresses, interfaces, func(all []types.Address, enis []types.NetworkInterface) (found []addressAssociation) {
		byID := map[string]types.NetworkInterface{}
		for _, eni := range enis {
			byID[str(eni.NetworkInterfaceId)] = eni
		}
		for _, a := range all {
			if eni := byID[str(a.NetworkInterfaceId)]; a.ServiceManaged == "" {
				found = append(found, addressAssociation{a.AssociationId, a.AllocationId, a.PublicIp, a.NetworkInterfaceId, a.InstanceId, eni.VpcId, val(eni.RequesterManaged)})
			}
		}
		return found
	}),
	Find: ask((*ec2.Client).DescribeAddresses,
		func(a addressAssociation) *ec2.DescribeAddressesInput {
			return &ec2.DescribeAddressesInput{AllocationIds: []string{str(a.AllocationId)}}
		},
		func(a addressAssociation, out *ec2.DescribeAddressesOutput) []addressAssociation {
			return mapped(out.Addresses, func(now types.Address) addressAssociation { a.AssociationId = now.AssociationId; return a })
		}),
	Describe: func(d *draft, a addressAssociation) {
		d.ID, d.Name, d.VPC = str(a.AssociationId), "of "+str(a.PublicIp), str(a.VpcId)
		switch eni := str(a.NetworkInterfaceId); {
		case a.RequesterManaged:
			d.goesWith("network-interface", 0, "NetworkInterfaceId", eni)
			d.blocks("elastic-ip", "{a} holds {b}", "AssociationId", str(a.AllocationId)).code("AuthFailure")
			return
		case eni != "":
			d.partOf("network-interface", "NetworkInterfaceId", eni)
		default:
			d.partOf("instance", "InstanceId", str(a.InstanceId))
		}
		holder := cmp.Or(str(a.InstanceId), str(a.NetworkInterfaceId))
		d.blocks("elastic-ip", "{b} is associated with "+holder, "AssociationId", str(a.AllocationId)).code("InvalidIPAddress.InUse")
	},
	Delete: writes(do((*ec2.Client).DisassociateAddress, func(a addressAssociation) *ec2.DisassociateAddressInput {
		return &ec2.DisassociateAddressInput{AssociationId: a.AssociationId}
	})),
})
