package ec2

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var readRoutes = api.For((*ec2.Client).DescribeRouteTables)

// inbound holds the keys of the routes that target a gateway. A restored gateway has a new id, so these routes must be updated.
type inbound struct{ InboundRoutes []string }

func (r route) leadsToID(id *string) bool {
	targets := val.Strs(r.GatewayId, r.NatGatewayId, r.EgressOnlyInternetGatewayId, r.VpcPeeringConnectionId, r.NetworkInterfaceId)
	return slices.Contains(targets, val.Str(id))
}

func (in *inbound) read(l *kind.Look, target *string, vpcs ...string) error {
	tables, err := kind.FetchWhere(l, routeTables, "vpc-id", vpcs)
	leading := val.Where(val.Flat(tables, routesOf), func(r route) bool {
		return r.leadsToID(target) && r.Origin != types.RouteOriginEnableVgwRoutePropagation
	})
	in.InboundRoutes = val.Map(leading, route.key)
	return err
}

// repoint points the routes that are still blackholes at target. A route that someone has changed since is left alone.
func (in inbound) repoint(j *kind.Job, target ec2.ReplaceRouteInput, vpcs ...string) error {
	if len(in.InboundRoutes) == 0 {
		return nil
	}
	tables, err := kind.FetchWhere(kind.NewLook(j.Ctx, j.Site, nil), routeTables, "vpc-id", vpcs)
	for _, r := range val.Flat(tables, routesOf) {
		if err == nil && r.State == types.RouteStateBlackhole && slices.Contains(in.InboundRoutes, r.key()) {
			target.RouteTableId, target.DestinationPrefixListId = r.RouteTableId, r.DestinationPrefixListId
			target.DestinationCidrBlock, target.DestinationIpv6CidrBlock = r.DestinationCidrBlock, r.DestinationIpv6CidrBlock
			_, err = replaceRoute.Call(j.Ctx, j.Site, new(target))
		}
	}
	return err
}
