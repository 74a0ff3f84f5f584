package ec2

import (
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type natGateway struct {
	types.NatGateway
	inbound
}

var natGateways = kind.List[types.NatGateway]((*ec2.Client).DescribeNatGateways, &ec2.DescribeNatGatewaysInput{MaxResults: page})

var _ = kind.Register(kind.Spec[natGateway]{
	Kind: graph.Kind{Name: "nat-gateway", Noun: "NAT gateway", Interfaces: true, Indexed: true, Wait: time.Minute,
		// The private address may differ: a restore asks for the old address only for a private gateway.
		Differs: []string{"InboundRoutes", "NetworkInterfaceId", "AssociationId", "NatGatewayAddresses.PrivateIp"}},
	Known: kind.Known{IDs: "nat", ARNs: "ec2:natgateway", Terraform: "aws_nat_gateway", Stack: "AWS::EC2::NatGateway"},
	List:  kind.Convert(natGateways, func(g types.NatGateway) natGateway { return natGateway{NatGateway: g} }),
	Find:  kind.Filtered("nat-gateway-id", func(g natGateway) *string { return g.NatGatewayId }, natGateways.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, g natGateway) {
		d.Is(g.NatGatewayId, "ec2", "natgateway/")
		d.VPC, d.Created = val.Str(g.VpcId), val.Of(g.CreateTime)
		d.State(string(g.State), "deleted failed", "deleting")
		d.Fact("type", string(g.ConnectivityType))
		for _, a := range g.NatGatewayAddresses {
			d.AnswersAt(val.Strs(a.PrivateIp, a.PublicIp)...)
		}
		d.Orphan("no route leads to it")
		if len(g.AttachedAppliances) > 0 {
			d.Working = "an appliance is attached to it"
		}
		if g.regional() {
			d.ForGood = "a regional NAT gateway's addresses and routes go with it"
		}
	},
	Price: natGateway.price,
	Billed: kind.Billed(kind.Hours("NatGateway-Hours", ""), kind.Hours("RegionalNatGateway-Hours", "zone"),
		kind.Traffic("*NatGateway-Bytes")),
	Links: kind.All(
		kind.When(natGateway.regional,
			inVPC(func(g natGateway) []string { return val.Strs(g.VpcId) }),
			kind.HasPart(ref.RouteTable, "RouteTableId", func(g natGateway) []string { return val.Strs(g.RouteTableId) })),
		kind.Blocks(ref.Subnet, "SubnetId", "{a} is in {b}", func(g natGateway) []string { return val.Strs(g.SubnetId) },
			kind.Code(kind.DependencyViolation)),
		kind.When(func(g natGateway) bool { return !g.picksItsAddresses() },
			kind.Blocks(ref.ElasticIP, "NatGatewayAddresses", "{a} holds {b}", natGateway.allocations, kind.Code("AuthFailure"))),
		kind.When(natGateway.picksItsAddresses, kind.HasPart(ref.ElasticIP, "NatGatewayAddresses", natGateway.allocations)),
		kind.Public("NatGatewayAddresses", func(g natGateway) bool { return len(g.allocations()) > 0 }),
	),
	Makes: kind.Makes(`^Interface for NAT Gateway (nat-\w+)`, atOnce),
	Activity: func(r *graph.Resource, _ natGateway) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/NATGateway", Dimensions: map[string]string{"NatGatewayId": r.ID}, Metrics: []kind.Metric{
			{Name: "ActiveConnectionCount", Noun: "connection", Peak: true},
			{Name: "PacketsInFromSource", Noun: "packet"},
			{Name: "PacketsInFromDestination", Noun: "packet"},
		}}
	},
	Delete: kind.Do((*ec2.Client).DeleteNatGateway, func(g natGateway) *ec2.DeleteNatGatewayInput {
		return &ec2.DeleteNatGatewayInput{NatGatewayId: g.NatGatewayId}
	}),
	Restore: kind.Restore[natGateway]{
		Needs: kind.NewDetail(func(l *kind.Look, g *natGateway) error { return g.read(l, g.NatGatewayId, val.Str(g.VpcId)) }, readRoutes),
		Calls: kind.Writes(
			kind.Make((*ec2.Client).CreateNatGateway,
				func(_ *kind.Job, g natGateway) *ec2.CreateNatGatewayInput { return g.creation() },
				func(g *natGateway, out *ec2.CreateNatGatewayOutput) {
					g.NatGatewayId = val.Of(out.NatGateway).NatGatewayId
				}),
			kind.Await(kind.Wait{For: "it to be available", Patience: 15 * time.Minute}, (*ec2.Client).DescribeNatGateways,
				func(_ *kind.Job, g natGateway) *ec2.DescribeNatGatewaysInput {
					return &ec2.DescribeNatGatewaysInput{NatGatewayIds: val.One(g.NatGatewayId)}
				},
				func(_ *natGateway, out *ec2.DescribeNatGatewaysOutput) (bool, error) {
					return natIsUp(out.NatGateways)
				}),
			kind.NewWrite(func(j *kind.Job, g *natGateway) error {
				return g.repoint(j, ec2.ReplaceRouteInput{NatGatewayId: g.NatGatewayId}, val.Str(g.VpcId))
			}, nil, readRoutes, replaceRoute),
		),
	},
	Watch: "ec2 describe-nat-gateways --nat-gateway-ids {id} --query NatGateways[?State!='deleted'].NatGatewayId",
})

func (g natGateway) regional() bool { return g.SubnetId == nil }

func (g natGateway) picksItsAddresses() bool {
	return g.AutoProvisionZones == types.AutoProvisionZonesStateEnabled
}

func (g natGateway) allocations() []string {
	public := val.Where(g.NatGatewayAddresses, func(a types.NatGatewayAddress) bool { return a.AllocationId != nil })
	return val.Map(public, func(a types.NatGatewayAddress) string { return *a.AllocationId })
}

func (g natGateway) creation() *ec2.CreateNatGatewayInput {
	in := &ec2.CreateNatGatewayInput{SubnetId: g.SubnetId, ConnectivityType: g.ConnectivityType}
	for _, a := range g.NatGatewayAddresses {
		switch {
		case val.Of(a.IsPrimary) || len(g.NatGatewayAddresses) == 1:
			in.AllocationId = a.AllocationId
			in.PrivateIpAddress = val.Of(val.When(a.AllocationId == nil, a.PrivateIp)) // other networks know a private gateway by this address
		case a.AllocationId != nil:
			in.SecondaryAllocationIds = append(in.SecondaryAllocationIds, *a.AllocationId)
		default:
			in.SecondaryPrivateIpAddresses = append(in.SecondaryPrivateIpAddresses, val.Str(a.PrivateIp))
		}
	}
	return in
}

// natIsUp reports whether a new gateway is ready. AWS accepts a create call that cannot work, and marks the gateway failed later.
func natIsUp(found []types.NatGateway) (bool, error) {
	if len(found) > 0 && found[0].State == types.NatGatewayStateFailed {
		return false, errors.New("AWS could not make it: " + text.Clean(val.Str(found[0].FailureMessage)))
	}
	return len(found) > 0 && found[0].State != types.NatGatewayStatePending, nil
}
