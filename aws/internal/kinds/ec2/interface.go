package ec2

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type networkInterface struct {
	types.NetworkInterface
	// AssociatePublicIpAddress says whether it gets a public address as an instance's first interface.
	AssociatePublicIpAddress *bool
	// OwnerFound confirms an owner that its description only suggests; see kind.Maker.Tentative.
	OwnerFound bool
	inbound
}

var interfaceListing = kind.List[types.NetworkInterface]((*ec2.Client).DescribeNetworkInterfaces,
	&ec2.DescribeNetworkInterfacesInput{MaxResults: page, IncludeManagedResources: new(true)})

var interfaces = kind.Derive(interfaceListing, func(l *kind.Look, all []types.NetworkInterface) []networkInterface {
	return val.Map(all, func(listed types.NetworkInterface) networkInterface {
		n := networkInterface{NetworkInterface: listed}
		n.OwnerFound = n.Status != types.NetworkInterfaceStatusAvailable && slices.ContainsFunc(n.possibleOwners(), func(owner kind.Owner) bool {
			return owner.Tentative && kind.Exists(l, owner.Kind, owner.ID)
		})
		return n
	})
})

var _ = kind.Register(kind.Spec[networkInterface]{
	Kind: graph.Kind{Name: "network-interface", Noun: "network interface", Indexed: true, Deadline: 10 * time.Minute, Plumbing: true,
		Interface: true,
		// The instance's restore reattaches the interface, and an Elastic IP's association is a separate resource.
		Differs: []string{"MacAddress", "RequesterId", "Status", "Attachment", "Association", "PublicDnsName", "PublicIpv4DnsName",
			"PublicDualStackDnsName", "InboundRoutes"}},
	Known:    kind.Known{IDs: "eni", ARNs: "ec2:network-interface", Terraform: "aws_network_interface", Stack: "AWS::EC2::NetworkInterface"},
	List:     interfaces,
	Find:     kind.Filtered("network-interface-id", func(n networkInterface) *string { return n.NetworkInterfaceId }, interfaceListing.Origin),
	Holders:  kind.HoldersByFilter[networkInterface](ref.SecurityGroup, "group-id", interfaceListing.Origin),
	Tags:     kind.TagsInline,
	Retag:    retag,
	Describe: describeInterface,
	Price:    networkInterface.price,
	Billed:   kind.Billed(kind.Hours(usedAddress, "public address")),
	Links: kind.All(
		kind.InNetwork("NetworkInterface", func(n networkInterface) kind.Network {
			return kind.Network{Subnets: val.Strs(n.SubnetId), Groups: groupIDs(n.Groups)}
		}),
		kind.Public("Association.PublicIp", networkInterface.public),
		heldAs(unattached,
			kind.UsedBy(ref.Instance, "Description", "{a} keeps {b} for its pods", func(n networkInterface) []string { return []string{n.node()} }),
			kind.UsedBy(ref.OpenSearchDomain, "Description", "{a} keeps {b} for its next deployment", networkInterface.searchDomain),
			// Directory Service deletes its interfaces with the directory, attached or not.
			kind.PartOf(ref.Directory, "Description", networkInterface.directory)),
		heldAs(byService, kind.Custom(kind.Shape{Link: partOfService, Reach: kind.ToMakers}, linkToOwners)),
		heldAs(byPod, kind.GoesWith(ref.FargateProfile, "SubnetId", time.Minute,
			func(n networkInterface) []string { return []string{ref.PodsIn(val.Str(n.SubnetId))} })),
		heldAs(byVPCLink, kind.GoesWith(ref.HTTPAPIVPCLink, "InterfaceType", time.Minute,
			func(n networkInterface) []string { return []string{cmp.Or(kind.TagsOf(n)["VpcLinkId"], n.place())} })),
		heldAs(byTrunk, kind.GoesWith(ref.NetworkInterface, "TagSet", time.Minute, tag[networkInterface](trunkTag))),
		heldAs(withInstance, kind.GoesWith(ref.Instance, "Attachment.InstanceId", atOnce, networkInterface.instance)),
		heldAs(byInstance, kind.BlockedBy(ref.Instance, "Attachment.InstanceId", "{b} is attached to {a}", networkInterface.instance,
			kind.Code("InvalidNetworkInterface.InUse"))),
	),
	Delete: kind.Do((*ec2.Client).DeleteNetworkInterface, func(n networkInterface) *ec2.DeleteNetworkInterfaceInput {
		return &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: n.NetworkInterfaceId}
	}),
	Restore: restoreInterface,
	Watch:   "ec2 describe-network-interfaces --network-interface-ids {id} --query NetworkInterfaces[].NetworkInterfaceId",
})

func describeInterface(d *kind.Draft, n networkInterface) {
	d.Is(n.NetworkInterfaceId, "ec2", "network-interface/")
	d.VPC = val.Str(n.VpcId)
	d.Owner(n.OwnerId)
	d.Fact("status", string(n.Status))
	d.Fact("address", val.Str(n.PrivateIpAddress))
	d.Fact("attached_to", n.instance()[0])
	d.AnswersAt(n.addresses()...)
	// An instance's first interface has the instance's own addresses.
	if n.instance()[0] == "" || val.Of(n.Attachment.DeviceIndex) > 0 {
		for _, address := range n.PrivateIpAddresses {
			d.CalledInText(val.Strs(address.PrivateIpAddress, address.PrivateDnsName)...)
		}
		d.CalledInText(val.Strs(n.PrivateIpAddress, n.Ipv6Address)...)
	}
	if n.madeByAService() {
		d.ForGood = "only the service that made it can make another"
	}
	switch n.hold() {
	case unattached:
		d.Orphan("it is attached to nothing")
		if n.node() != "" {
			d.OrphanRule = &graph.OrphanRule{Reason: "its node, " + n.node() + ", is gone", Leaked: true}
		}
		// Lambda detaches an interface only to delete it. A detached Lambda interface was left behind when Lambda lost that permission.
		if n.ofService() && n.node() == "" && !strings.HasPrefix(val.Str(n.Description), "AWS Lambda VPC ENI") {
			d.Doubt(n.maker().name + " made it, and may attach it again")
		}
	case byService:
		d.Fixed, d.Linger, d.Deleting = true, n.owners()[0].Linger, n.detaching()
	case byPod, byVPCLink, byTrunk:
		d.Deleting = n.detaching()
	case byStranger:
		n.holdForMaker(d)
	}
}

// hold says who holds an interface, which decides how the interface can be deleted.
type hold int

const (
	unattached hold = iota
	byService       // its description names a resource of a supported kind
	byPod           // an EKS pod on Fargate
	byVPCLink
	byTrunk      // a branch interface, for a pod with its own security groups
	withInstance // it is deleted with its instance
	byInstance   // it outlives its instance
	byStranger   // a service that unsnarl has no kind for
)

// trunkTag is the tag in which EKS records the trunk interface that a branch interface belongs to.
const trunkTag = "vpcresources.k8s.aws/trunk-eni-id"

func (n networkInterface) hold() hold {
	onInstance := n.instance()[0] != ""
	switch {
	case n.Status == types.NetworkInterfaceStatusAvailable && !onInstance:
		return unattached
	// ECS gives a node's trunk interface the same description as a task's interface, but deletes it after the node.
	case onInstance && n.InterfaceType == types.NetworkInterfaceTypeTrunk && val.Of(n.RequesterManaged):
		return withInstance
	case !onInstance && n.ofFargatePod():
		return byPod
	// Anyone can write a description, so on an instance's interface it is trusted only if an AWS service manages the interface.
	case (!onInstance || val.Of(n.RequesterManaged)) && len(n.owners()) > 0:
		return byService
	case n.InterfaceType == types.NetworkInterfaceTypeApiGatewayManaged:
		return byVPCLink
	case !onInstance && kind.TagsOf(n)[trunkTag] != "":
		return byTrunk
	case onInstance && val.Of(n.Attachment.DeleteOnTermination):
		return withInstance
	case onInstance:
		return byInstance
	}
	return byStranger
}

func heldAs(how hold, links ...kind.Links[networkInterface]) kind.Links[networkInterface] {
	return kind.When(func(n networkInterface) bool { return n.hold() == how }, links...)
}

var partOfService = graph.Link{Relation: graph.PartOf, Field: "Description", Why: "{a} goes with {b}"}

func linkToOwners(_ *kind.Draft, n networkInterface, shape kind.Shape) []graph.Link {
	return val.Flat(n.owners(), func(owner kind.Owner) []graph.Link { return shape.To(owner.Kind, owner.ID) })
}

func (n networkInterface) owners() []kind.Owner {
	return val.Where(n.possibleOwners(), func(owner kind.Owner) bool { return !owner.Tentative || n.OwnerFound })
}

func (n networkInterface) possibleOwners() []kind.Owner {
	if val.Str(n.Description) == "" {
		return nil
	}
	return kind.OwnersOf(val.Str(n.Description), n.place(), ref.AddressIn(val.Str(n.SubnetId), val.Str(n.PrivateIpAddress)))
}

func (n networkInterface) searchDomain() []string { return n.ownersOfKind(ref.OpenSearchDomain) }

func (n networkInterface) directory() []string { return n.ownersOfKind(ref.Directory) }

func (n networkInterface) ownersOfKind(of ref.Kind) []string {
	found := val.Where(n.owners(), func(owner kind.Owner) bool { return owner.Kind == of })
	return val.Map(found, func(owner kind.Owner) string { return owner.ID })
}

// addresses returns its private, public and IPv6 addresses. It may repeat one.
func (n networkInterface) addresses() []string {
	all := val.Strs(n.PrivateIpAddress, val.Of(n.Association).PublicIp, n.Ipv6Address)
	for _, a := range n.PrivateIpAddresses {
		all = append(all, val.Strs(a.PrivateIpAddress, val.Of(a.Association).PublicIp)...)
	}
	for _, a := range n.Ipv6Addresses {
		all = append(all, val.Str(a.Ipv6Address))
	}
	return all
}

func (n networkInterface) place() string {
	return ref.PlacedIn(val.Str(n.SubnetId), groupIDs(n.Groups))
}

func (n networkInterface) instance() []string { return val.Strs(val.Of(n.Attachment).InstanceId) }

func (n networkInterface) public() bool { return val.Str(val.Of(n.Association).PublicIp) != "" }

func (n networkInterface) ofService() bool {
	return val.Of(n.RequesterManaged) || val.Of(val.Of(n.Operator).Managed)
}

func (n networkInterface) madeByAService() bool {
	return n.ofService() || n.node() != "" || len(n.owners()) > 0
}

func (n networkInterface) detaching() bool {
	return n.Status == types.NetworkInterfaceStatusDetaching || val.Of(n.Attachment).Status == types.AttachmentStatusDetaching
}

// node returns the instance for which the VPC CNI created the interface. The CNI may detach an interface that the node will reuse.
func (n networkInterface) node() string {
	node, made := strings.CutPrefix(val.Str(n.Description), "aws-K8S-")
	if !made {
		return ""
	}
	return node
}

// ofFargatePod reports whether the interface is an EKS Fargate pod's. An ECS task's looks alike, but lacks the cluster's security group.
func (n networkInterface) ofFargatePod() bool {
	ofCluster := func(g types.GroupIdentifier) bool { return strings.HasPrefix(val.Str(g.GroupName), "eks-cluster-sg-") }
	likeTask := strings.Contains(val.Str(n.Description), ":attachment/")
	return strings.HasPrefix(val.Str(n.Description), "fargate-") || likeTask && slices.ContainsFunc(n.Groups, ofCluster)
}
