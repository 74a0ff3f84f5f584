package ec2

import (
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var (
	createRoute  = api.For((*ec2.Client).CreateRoute)
	replaceRoute = api.For((*ec2.Client).ReplaceRoute)
)

// A main route table is created with its VPC, so its restore skips the first call.
var restoreTable = kind.Restore[types.RouteTable]{Calls: kind.Writes(
	kind.Make((*ec2.Client).CreateRouteTable,
		func(_ *kind.Job, t types.RouteTable) *ec2.CreateRouteTableInput {
			return &ec2.CreateRouteTableInput{VpcId: t.VpcId}
		},
		func(t *types.RouteTable, out *ec2.CreateRouteTableOutput) {
			t.RouteTableId = val.Of(out.RouteTable).RouteTableId
		}),
	kind.DoEach((*ec2.Client).EnableVgwRoutePropagation, func(t types.RouteTable) []ec2.EnableVgwRoutePropagationInput {
		return val.Map(t.PropagatingVgws, func(g types.PropagatingVgw) ec2.EnableVgwRoutePropagationInput {
			return ec2.EnableVgwRoutePropagationInput{RouteTableId: t.RouteTableId, GatewayId: g.GatewayId}
		})
	}),
	kind.DoEach((*ec2.Client).ModifyVpcEndpoint, func(t types.RouteTable) []ec2.ModifyVpcEndpointInput {
		return val.Map(gatewayEndpoints(t), func(endpoint string) ec2.ModifyVpcEndpointInput {
			return ec2.ModifyVpcEndpointInput{VpcEndpointId: &endpoint, AddRouteTableIds: val.One(t.RouteTableId)}
		})
	}),
	kind.NewWrite(addRoutes, nil, createRoute, replaceRoute),
)}

// addedRoutes returns the routes that someone added or changed, except blackhole, local and endpoint routes.
func addedRoutes(t types.RouteTable) []route {
	return val.Where(routesOf(t), func(r route) bool {
		byHand := r.Origin == types.RouteOriginCreateRoute || r.Origin == "" || r.inspects
		return byHand && r.State != types.RouteStateBlackhole && !r.leadsTo("local") && !r.leadsTo("vpce-")
	})
}

// gatewayEndpoints returns the endpoints that put routes into a table themselves.
func gatewayEndpoints(t types.RouteTable) []string {
	routes := val.Where(routesOf(t), func(r route) bool { return r.leadsTo("vpce-") && r.addresses() == "" })
	return val.Union(val.Map(routes, func(r route) string { return val.Str(r.GatewayId) }))
}

// addRoutes skips a route whose target no longer exists, so that the subnets still get their table; the undo reports the route. A route
// through an appliance is never skipped, since its traffic would then go uninspected.
func addRoutes(j *kind.Job, t *types.RouteTable) error {
	return sendWhatCanBe(j, addedRoutes(*t), func(r route) (targetGone bool, err error) {
		err = r.put(j)
		return errors.Is(err, graph.ErrGone) && !r.inspects && !strings.Contains(err.Error(), "InvalidRouteTableID"), err
	})
}

func (r route) put(j *kind.Job) (err error) {
	in := val.Recast[ec2.CreateRouteInput](r)
	if in.NetworkInterfaceId != nil { // AWS also returns the interface's instance, but accepts only one target
		in.InstanceId = nil
	}
	if r.leadsTo("vpce-") {
		in.VpcEndpointId, in.GatewayId = r.GatewayId, nil
	}
	if r.Origin == types.RouteOriginCreateRouteTable { // every table has its local routes, whose targets can only be replaced
		_, err = replaceRoute.Call(j.Ctx, j.Site, val.Recast[ec2.ReplaceRouteInput](in))
	} else {
		_, err = createRoute.Call(j.Ctx, j.Site, in)
	}
	return err
}
