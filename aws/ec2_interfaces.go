package aws

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
)

var interfaces = list[types.NetworkInterface]((*ec2.Client).DescribeNetworkInterfaces,
	&ec2.DescribeNetworkInterfacesInput{MaxResults: ec2Page, IncludeManagedResources: new(true)})

var _ = register(kind[types.NetworkInterface]{
	Kind: graph.Kind{Name: "network-interface", Noun: "network interface", Indexed: true, Deadline: 10 * time.Minute,
		Touches: words("subnet security-group internet-gateway-attachment")},
	List: interfaces,
	Find: filtered("network-interface-id", func(n types.NetworkInterface) *string { return n.NetworkInterfaceId }, interfaces.origin),
	Describe: func(d *draft, n types.NetworkInterface) {
		d.is(n.NetworkInterfaceId, "ec2", "network-interface/")
		d.VPC = str(n.VpcId)
		d.owner(n.OwnerId)
		d.inNetwork("NetworkInterface", []string{str(n.SubnetId)}, groupIDs(n.Groups))
		if a := n.Association; a != nil && str(a.PublicIp) != "" {
			d.public("Association.PublicIp")
			if str(a.AllocationId) == "" {
				d.Monthly = pricePublicAddress
			}
		}
		d.interfaceOwner(n)
	},
	Delete: writes(do((*ec2.Client).DeleteNetworkInterface, func(n types.NetworkInterface) *ec2.DeleteNetworkInterfaceInput {
		return &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: n.NetworkInterfaceId}
	})),
	Watch: "ec2 describe-network-interfaces --network-interface-ids {id} --query NetworkInterfaces[].NetworkInterfaceId",
})

func groupIDs(groups []types.GroupIdentifier) []string {
	return mapped(groups, func(g types.GroupIdentifier) string { return str(g.GroupId) })
}

// interfaceLinger is for services that take their interfaces with them.
const interfaceLinger = time.Second

// interfaceMaker says how to tell the owner of a service's interface from its description.
type interfaceMaker struct {
	description *regexp.Regexp // its group, if it has one, is the owner's id or alias
	kinds       []string
	linger      time.Duration
}

// interfaceMakers is tried in order. Where a description names no owner, or
// only one of several, the owners are those with the alias placedIn.
var interfaceMakers = []interfaceMaker{
	{regexp.MustCompile(`^ELB ((?:app|net|gwy)/.+)`), words("load-balancer"), time.Minute},
	{regexp.MustCompile(`^ELB (.+)`), words("classic-load-balancer"), time.Minute},
	{regexp.MustCompile(`^VPC Endpoint Interface (vpce-\w+)`), words("vpc-endpoint"), interfaceLinger},
	{regexp.MustCompile(`^Network Interface for Transit Gateway Attachment (tgw-attach-\w+)`), words("transit-gateway-attachment"), interfaceLinger},
	{regexp.MustCompile(`^Route 53 Resolver: (rslvr-\w+-\w+)`), words("resolver-endpoint"), interfaceLinger},
	{regexp.MustCompile(`^Amazon EKS (\S+)$`), words("eks-cluster"), interfaceLinger},
	{regexp.MustCompile(`^Interface for NAT Gateway (nat-\w+)`), words("nat-gateway"), interfaceLinger},
	{regexp.MustCompile(`^arn:[^:]+:ecs:.*:(attachment/.+)`), words("ecs-task"), interfaceLinger},
	{regexp.MustCompile(`^AWS Lambda VPC ENI`), words("lambda-function event-source-mapping"), lambdaLinger},
	{regexp.MustCompile(`^RDSNetworkInterface`), words("db-instance"), interfaceLinger},
	{regexp.MustCompile(`^Network interface for DBProxy (\S+)`), words("db-proxy"), time.Minute},
	{regexp.MustCompile(`^ElastiCache[ +]([a-z0-9-]+)$`), words("cache-cluster"), interfaceLinger},
	{regexp.MustCompile(`^(?:EFS m|M)ount target .*\b(fsmt-\w+)`), words("efs-mount-target"), interfaceLinger},
	{searchInterface, words("opensearch-domain"), time.Minute},
	{regexp.MustCompile(`^RedshiftNetworkInterface`), words("redshift-cluster"), interfaceLinger},
	{regexp.MustCompile(`Amazon MSK network interface for cluster (arn:[^\s.]+)`), words("msk-cluster"), time.Minute},
}

// placedIn is the alias of something whose interfaces say only where they are.
func placedIn(subnet string, groups []string) string {
	return subnet + " " + strings.Join(union(groups, nil), " ")
}

func (d *draft) interfaceOwner(n types.NetworkInterface) {
	attachment, description := val(n.Attachment), str(n.Description)
	instance := str(attachment.InstanceId)
	if n.Status == types.NetworkInterfaceStatusAvailable && instance == "" {
		d.idle("it is attached to nothing")
		// The VPC CNI detaches interfaces that its node may want again.
		if node, ok := strings.CutPrefix(description, "aws-K8S-"); ok {
			d.Idle = &graph.Idle{Reason: "its node, " + node + ", is gone", Leaked: true}
			d.usedBy("instance", "{a} keeps {b} for its pods", "Description", node)
		}
		if match := searchInterface.FindStringSubmatch(description); match != nil {
			d.usedBy("opensearch-domain", "{a} keeps {b} for its next deployment", "Description", match[1])
		}
		return
	}
	for _, maker := range interfaceMakers {
		// Anyone can write a description; only a service's own is believed of an instance's interface.
		if match := maker.description.FindStringSubmatch(description); match != nil && (instance == "" || val(n.RequesterManaged)) {
			owner := placedIn(str(n.SubnetId), groupIDs(n.Groups))
			if len(match) > 1 {
				owner = match[1]
			}
			for _, kind := range maker.kinds {
				d.goesWith(kind, maker.linger, "Description", owner)
			}
			return
		}
	}
	switch {
	case n.InterfaceType == types.NetworkInterfaceTypeApiGatewayManaged:
		d.goesWith("http-api-vpc-link", time.Minute, "InterfaceType", cmp.Or(d.Tags["VpcLinkId"], placedIn(str(n.SubnetId), groupIDs(n.Groups))))
	case instance != "" && val(attachment.DeleteOnTermination):
		d.goesWith("instance", interfaceLinger, "Attachment.InstanceId", instance)
	case instance != "":
		d.blockedBy("instance", "{b} is attached to {a}", "Attachment.InstanceId", instance).code("InvalidNetworkInterface.InUse")
	default:
		service := serviceOf(n)
		d.Name = cmp.Or(d.Tags["Name"], d.ID+" of "+service)
		d.heldBy(service, "service", "it is in use by "+service+" ("+cmp.Or(description, "no description")+"), which unsnarl cannot delete; remove it there")
	}
}

// serviceOf names the service behind an interface that no kind accounts for.
func serviceOf(n types.NetworkInterface) string {
	for _, sign := range []string{str(val(n.Operator).Principal), string(n.InterfaceType), str(n.RequesterId), str(val(n.Attachment).InstanceOwnerId)} {
		if strings.Trim(sign, "0123456789") != "" && !slices.Contains(words("interface amazon-aws"), sign) {
			return sign
		}
	}
	if described := words(str(n.Description)); len(described) > 0 {
		return strings.Join(described[:min(len(described), 3)], " ")
	}
	return "an AWS service"
}
