package lattice

import (
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/vpclattice"
	"github.com/aws/aws-sdk-go-v2/service/vpclattice/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type service = vpclattice.GetServiceOutput

const priceService = 0.025 * price.HoursAMonth

var serviceIDs = kind.List[types.ServiceSummary]((*vpclattice.Client).ListServices, &vpclattice.ListServicesInput{})

var _ = kind.Register(kind.Spec[service]{
	Kind:  graph.Kind{Name: "lattice-service", Noun: "Lattice service", Serves: true, Indexed: true, Wait: 20 * time.Second},
	Known: kind.Known{ARNs: "vpc-lattice:service/*", Terraform: "aws_vpclattice_service", Stack: "AWS::VpcLattice::Service"},
	List: kind.Each(serviceIDs, (*vpclattice.Client).GetService,
		func(s types.ServiceSummary) *vpclattice.GetServiceInput {
			return &vpclattice.GetServiceInput{ServiceIdentifier: s.Arn}
		},
		func(_ types.ServiceSummary, out *service) []service { return val.One(out) }),
	Find:   kind.Under(serviceIDs, func(s service) types.ServiceSummary { return types.ServiceSummary{Arn: s.Arn} }),
	Tags:   tags,
	Policy: authPolicy(func(s service) *string { return s.Arn }),
	Describe: func(d *kind.Draft, s service) {
		identify(d, s.Id, s.Arn, s.CreatedAt)
		d.Name = val.Str(s.Name)
		d.State(string(s.Status), "", "DELETE_IN_PROGRESS")
		d.Alias(ref.DNSName(val.Of(s.DnsEntry).DomainName))
		d.CalledInText(val.Str(val.Of(s.DnsEntry).DomainName))
		d.Waste("it is in no service network, so nothing can call it", "someone may be about to add it to one")
		d.Note("its listeners go with it, and its target groups stay")
	},
	Price: kind.Flat[service](priceService),
	Billed: kind.Billed(kind.Hours("VPCLattice-Service-Hourly", ""), kind.Traffic("VPCLattice-DataProcessing-Bytes"),
		kind.Traffic("VPCLattice-*Count-*")),
	Links: kind.Blocks(ref.Certificate, "certificateArn", "{a} presents {b}", func(s service) []string { return val.Strs(s.CertificateArn) },
		kind.Code("ResourceInUseException")),
	Mentioned: true,
	Delete: kind.Do((*vpclattice.Client).DeleteService, func(s service) *vpclattice.DeleteServiceInput {
		return &vpclattice.DeleteServiceInput{ServiceIdentifier: s.Id}
	}),
	Retag: retag,
	Watch: "vpc-lattice get-service --service-identifier {id} --query id",
})

type serviceAssociation = types.ServiceNetworkServiceAssociationSummary

var _ = kind.Register(kind.Spec[serviceAssociation]{
	Kind: graph.Kind{Name: "lattice-service-association", Noun: "service network's service association", Indexed: true,
		Wait: 30 * time.Second, Plumbing: true},
	Known: kind.Known{ARNs: "vpc-lattice:servicenetworkserviceassociation", Terraform: "aws_vpclattice_service_network_service_association",
		Stack: "AWS::VpcLattice::ServiceNetworkServiceAssociation"},
	// The service or the network may be in another account, so associations are listed from both sides.
	List: kind.Join(
		kind.Each(networks, (*vpclattice.Client).ListServiceNetworkServiceAssociations,
			func(n network) *vpclattice.ListServiceNetworkServiceAssociationsInput {
				return &vpclattice.ListServiceNetworkServiceAssociationsInput{ServiceNetworkIdentifier: n.Arn}
			},
			func(_ network, out *vpclattice.ListServiceNetworkServiceAssociationsOutput) []serviceAssociation {
				return out.Items
			}),
		kind.Each(serviceIDs, (*vpclattice.Client).ListServiceNetworkServiceAssociations,
			func(s types.ServiceSummary) *vpclattice.ListServiceNetworkServiceAssociationsInput {
				return &vpclattice.ListServiceNetworkServiceAssociationsInput{ServiceIdentifier: s.Arn}
			},
			func(_ types.ServiceSummary, out *vpclattice.ListServiceNetworkServiceAssociationsOutput) []serviceAssociation {
				return out.Items
			}),
		func(ofNetworks, ofServices []serviceAssociation) []serviceAssociation {
			byID := val.Index(slices.Concat(ofNetworks, ofServices), func(a serviceAssociation) *string { return a.Id })
			return slices.Collect(maps.Values(byID))
		}),
	Tags: tags,
	Describe: func(d *kind.Draft, a serviceAssociation) {
		identify(d, a.Id, a.Arn, a.CreatedAt)
		d.State(string(a.Status), "", "DELETE_IN_PROGRESS")
	},
	Price: kind.Free[serviceAssociation],
	Links: kind.All(
		kind.Blocks(ref.LatticeNetwork, "serviceNetworkId", "{a} offers a service in {b}",
			func(a serviceAssociation) []string { return val.Strs(a.ServiceNetworkId) }, kind.Code(conflict)),
		kind.Blocks(ref.LatticeService, "serviceId", "{a} offers {b} in a service network",
			func(a serviceAssociation) []string { return val.Strs(a.ServiceId) }, kind.Code(conflict)),
	),
	Delete: kind.Do((*vpclattice.Client).DeleteServiceNetworkServiceAssociation,
		func(a serviceAssociation) *vpclattice.DeleteServiceNetworkServiceAssociationInput {
			return &vpclattice.DeleteServiceNetworkServiceAssociationInput{ServiceNetworkServiceAssociationIdentifier: a.Id}
		}),
	Retag: retag,
	Watch: "vpc-lattice get-service-network-service-association --service-network-service-association-identifier {id} --query id",
})
