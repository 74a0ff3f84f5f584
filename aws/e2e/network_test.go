package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	apitypes "github.com/aws/aws-sdk-go-v2/service/apigateway/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	cloudmap "github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	cloudmaptypes "github.com/aws/aws-sdk-go-v2/service/servicediscovery/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

const thisAccount, otherAccount = "123456789012", "210987654321"

// addEndpoint models an interface endpoint, which holds its subnet and group until a while after its delete.
func addEndpoint(a *sim.Account, vpc, subnet, group string, e types.VpcEndpoint) (id, eni string) {
	id = "vpce-0123456789abcdef0"
	e.VpcEndpointId, e.VpcId, e.State, e.VpcEndpointType = &id, &vpc, "available", types.VpcEndpointTypeInterface
	e.SubnetIds, e.Groups = []string{subnet}, []types.SecurityGroupIdentifier{{GroupId: &group}}
	eni = a.AddInterface(sim.ServiceInterface{Description: "VPC Endpoint Interface " + id, Type: "vpc_endpoint", Subnet: subnet,
		Groups: []string{group}})
	sim.Handle(a, func(*ec2.DescribeVpcEndpointsInput) (*ec2.DescribeVpcEndpointsOutput, error) {
		return &ec2.DescribeVpcEndpointsOutput{VpcEndpoints: []types.VpcEndpoint{e}}, nil
	})
	sim.Handle(a, func(*ec2.DeleteVpcEndpointsInput) (*ec2.DeleteVpcEndpointsOutput, error) {
		e.State = "deleting"
		a.Later(2*time.Minute, func() { e.State = "deleted"; a.Remove(eni) })
		return nil, nil
	})
	return id, eni
}

func TestWhatGuardDutyMadeIsNamedAndGoesWithTheVPC(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		subnet, group := a.Subnet(vpc, nil), a.Group(vpc, "GuardDutyManagedSecurityGroup-"+vpc, nil)
		endpoint, _ := addEndpoint(a, vpc, subnet, group, types.VpcEndpoint{ServiceName: new("com.amazonaws.us-east-1.guardduty-data"),
			Tags: []types.Tag{{Key: new("GuardDutyManaged"), Value: new("true")}}})

		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, subnet), endpoint+" (made by GuardDuty) (through eni-")
		for _, id := range []string{endpoint, group} {
			if n := w.Find(g, id); !strings.Contains(strings.Join(n.Notes, " "), "GuardDuty made it") {
				t.Errorf("%s does not say who made it: %q", n.Title(), n.Notes)
			}
		}
		w.Remove(IDs(vpc).WithSubtree())
		WantAlive(t, a, false, vpc, subnet, group)
	})
}

func TestAnEndpointThatOnlyItsMakerCanDeleteHoldsTheVPC(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		addEndpoint(a, vpc, a.Subnet(vpc, nil), a.Group(vpc, "firewall", nil), types.VpcEndpoint{RequesterManaged: new(true),
			Tags: []types.Tag{{Key: new("AWSNetworkFirewallManaged"), Value: new("true")}}})
		w.WantHeld(w.Plan(IDs(vpc).WithSubtree()), "", "it was made by AWSNetworkFirewall")
	})
}

func TestAFailureInsideASuccessfulReplyFailsTheStep(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		subnet := a.Subnet(vpc, nil)
		addEndpoint(a, vpc, subnet, a.Group(vpc, "endpoints", nil), types.VpcEndpoint{})
		sim.Handle(a, func(*ec2.DeleteVpcEndpointsInput) (*ec2.DeleteVpcEndpointsOutput, error) {
			failure := &types.UnsuccessfulItemError{Code: new("InvalidParameter"),
				Message: new("Endpoint must be removed from route table before deletion")}
			return &ec2.DeleteVpcEndpointsOutput{Unsuccessful: []types.UnsuccessfulItem{{Error: failure}}}, nil
		})
		receipt := w.Run(w.Plan(IDs(subnet).WithSubtree()))
		if len(receipt.Failed) != 1 || !strings.Contains(receipt.Failed[0].Reason, "must be removed from route table") {
			t.Errorf("failed: %v, want the endpoint, in AWS's words", receipt.Failed)
		}
		WantAlive(t, a, true, subnet)
	})
}

// addEndpointService models a service in front of a load balancer, with one connection, which
// lasts until it is rejected or connected reports false.
func addEndpointService(t *testing.T, a *sim.Account, nlb, owner, endpoint string, connected func() bool) string {
	const id = "vpce-svc-0123456789abcdef0"
	rejected, gone := false, false
	open := func() bool { return !rejected && connected() }
	sim.Handle(a, func(*ec2.DescribeVpcEndpointServiceConfigurationsInput) (*ec2.DescribeVpcEndpointServiceConfigurationsOutput, error) {
		service := types.ServiceConfiguration{ServiceId: new(id), ServiceState: types.ServiceStateAvailable,
			NetworkLoadBalancerArns: []string{nlb}}
		return &ec2.DescribeVpcEndpointServiceConfigurationsOutput{ServiceConfigurations: UnlessDeleted(gone, service)}, nil
	})
	sim.Handle(a, func(*ec2.DescribeVpcEndpointConnectionsInput) (*ec2.DescribeVpcEndpointConnectionsOutput, error) {
		c := types.VpcEndpointConnection{VpcEndpointConnectionId: new("vpce-con-0123456789abcdef0"), ServiceId: new(id),
			VpcEndpointId: &endpoint, VpcEndpointOwner: &owner, VpcEndpointState: "rejected"}
		if open() {
			c.VpcEndpointState = "available"
		}
		return &ec2.DescribeVpcEndpointConnectionsOutput{VpcEndpointConnections: UnlessDeleted(gone, c)}, nil
	})
	sim.Handle(a, func(in *ec2.RejectVpcEndpointConnectionsInput) (*ec2.RejectVpcEndpointConnectionsOutput, error) {
		if !open() || *in.ServiceId != id || !slices.Equal(in.VpcEndpointIds, []string{endpoint}) {
			return nil, sim.Refuse("InvalidParameter", "There is no such connection")
		}
		a.Later(20*time.Second, func() { rejected = true })
		return nil, nil
	})
	sim.Handle(a, func(*ec2.DeleteVpcEndpointServiceConfigurationsInput) (*ec2.DeleteVpcEndpointServiceConfigurationsOutput, error) {
		if open() {
			return nil, sim.Refuse("ExistingVpcEndpointConnections", "Service has existing active VPC Endpoint connections")
		}
		WantAlive(t, a, true, nlb)
		gone = true
		return nil, nil
	})
	return id
}

func TestCuttingOffAnotherAccountsEndpointIsBreakage(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		nlb := a.NLB("front", nil, a.Subnet(a.VPC(nil), nil))
		service := addEndpointService(t, a, nlb, otherAccount, "vpce-0fedcba9876543210", func() bool { return true })

		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, nlb), "endpoint service "+service+" offers load balancer front")
		w.WantHeld(w.Plan(IDs(nlb).WithSubtree()), graph.Breakage, "cut off vpce-0fedcba9876543210 of account "+otherAccount)
		if receipt := w.Remove(IDs(nlb).WithSubtree().Allowing(graph.Breakage)); !slices.ContainsFunc(receipt.Deleted,
			func(i graph.Item) bool { return i.Kind == "endpoint-connection" }) {
			t.Errorf("the connection is not in the receipt: %v", receipt.Deleted)
		}
		WantAlive(t, a, false, nlb)
	})
}

func TestAConnectionGoesWithTheAccountsOwnEndpoint(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		subnet, group := a.Subnet(vpc, nil), a.Group(vpc, "endpoints", nil)
		nlb := a.NLB("front", nil, subnet)
		endpoint, eni := addEndpoint(a, vpc, subnet, group, types.VpcEndpoint{})
		service := addEndpointService(t, a, nlb, thisAccount, endpoint, func() bool { return a.Alive()[eni] })

		w.Conform(w.Scan())
		w.WantHeld(w.Plan(IDs(service)), graph.Breakage, "stays and relies on it")
		w.Remove(IDs(vpc).WithSubtree())
		WantAlive(t, a, false, vpc, nlb)
	})
}

func TestAVPCLinkHoldsItsLoadBalancer(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		nlb, gone := a.NLB("front", nil, a.Subnet(a.VPC(nil), nil)), false
		link := apitypes.VpcLink{Id: new("a1b2c3"), Name: new("orders"), Status: apitypes.VpcLinkStatusAvailable, TargetArns: []string{nlb}}
		sim.Handle(a, func(*apigateway.GetVpcLinksInput) (*apigateway.GetVpcLinksOutput, error) {
			return &apigateway.GetVpcLinksOutput{Items: UnlessDeleted(gone, link)}, nil
		})
		sim.Handle(a, func(*apigateway.DeleteVpcLinkInput) (*apigateway.DeleteVpcLinkOutput, error) {
			link.Status = apitypes.VpcLinkStatusDeleting
			a.Later(3*time.Minute, func() { WantAlive(t, a, true, nlb); gone = true })
			return nil, nil
		})

		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, nlb), "REST API VPC link orders")
		w.WantHeld(w.Plan(IDs(nlb)), "", "REST API VPC link orders")
		w.Remove(IDs(nlb).WithSubtree())
		WantAlive(t, a, false, nlb)
	})
}

func TestPeeringWithAnotherAccount(t *testing.T) {
	t.Parallel()
	for state, wantCall := range map[types.VpcPeeringConnectionStateReasonCode]string{
		"pending-acceptance": "ec2:RejectVpcPeeringConnection",
		"active":             "ec2:DeleteVpcPeeringConnection",
	} {
		t.Run(string(state), func(t *testing.T) {
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				vpc, now := a.VPC(nil), state
				sim.Handle(a, func(*ec2.DescribeVpcPeeringConnectionsInput) (*ec2.DescribeVpcPeeringConnectionsOutput, error) {
					return &ec2.DescribeVpcPeeringConnectionsOutput{VpcPeeringConnections: []types.VpcPeeringConnection{{
						VpcPeeringConnectionId: new("pcx-0123456789abcdef0"), Status: &types.VpcPeeringConnectionStateReason{Code: now},
						RequesterVpcInfo: &types.VpcPeeringConnectionVpcInfo{OwnerId: new(otherAccount), VpcId: new("vpc-0fedcba9876543210")},
						AccepterVpcInfo:  &types.VpcPeeringConnectionVpcInfo{OwnerId: new(thisAccount), VpcId: &vpc}}}}, nil
				})
				sim.Handle(a, func(*ec2.RejectVpcPeeringConnectionInput) (*ec2.RejectVpcPeeringConnectionOutput, error) {
					now = "rejected"
					return nil, nil
				})
				sim.Handle(a, func(*ec2.DeleteVpcPeeringConnectionInput) (*ec2.DeleteVpcPeeringConnectionOutput, error) {
					now = "deleted"
					return nil, nil
				})
				o := IDs(vpc).WithSubtree()
				if state == "active" {
					w.WantHeld(w.Plan(o), graph.Breakage, "cut off vpc-0fedcba9876543210 of account "+otherAccount)
					o = o.Allowing(graph.Breakage)
				}
				w.Remove(o)
				if writes := a.Writes(); len(writes) != 2 || writes[0].Name != wantCall {
					t.Errorf("wrote %v, want %s and then the VPC's delete", writes, wantCall)
				}
			})
		})
	}
}

func TestASharedTransitGatewayIsNeverPlanned(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const id = "tgw-0123456789abcdef0"
		sim.Handle(a, func(*ec2.DescribeTransitGatewaysInput) (*ec2.DescribeTransitGatewaysOutput, error) {
			return &ec2.DescribeTransitGatewaysOutput{TransitGateways: []types.TransitGateway{{TransitGatewayId: new(id),
				OwnerId: new(otherAccount), State: "available"}}}, nil
		})
		w.WantHeld(w.Plan(IDs(id).Allowing(graph.Consents...)), "", "it belongs to account "+otherAccount)
	})
}

func TestACloudMapServiceWaitsForItsInstancesToLeave(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const arn = "arn:aws:servicediscovery:us-east-1:" + thisAccount
		deregistered, gone := false, false
		sim.Handle(a, func(*cloudmap.ListNamespacesInput) (*cloudmap.ListNamespacesOutput, error) {
			return &cloudmap.ListNamespacesOutput{Namespaces: []cloudmaptypes.NamespaceSummary{{Id: new("ns-1"),
				Arn: new(arn + ":namespace/ns-1")}}}, nil
		})
		sim.Handle(a, func(*cloudmap.ListServicesInput) (*cloudmap.ListServicesOutput, error) {
			return &cloudmap.ListServicesOutput{Services: UnlessDeleted(gone,
				cloudmaptypes.ServiceSummary{Id: new("srv-1"), Arn: new(arn + ":service/srv-1")})}, nil
		})
		sim.Handle(a, func(*cloudmap.ListInstancesInput) (*cloudmap.ListInstancesOutput, error) {
			return &cloudmap.ListInstancesOutput{Instances: UnlessDeleted(deregistered, cloudmaptypes.InstanceSummary{Id: new("db-1")})}, nil
		})
		sim.Handle(a, func(*cloudmap.DeregisterInstanceInput) (*cloudmap.DeregisterInstanceOutput, error) {
			a.Later(30*time.Second, func() { deregistered = true })
			return nil, nil
		})
		sim.Handle(a, func(*cloudmap.DeleteServiceInput) (*cloudmap.DeleteServiceOutput, error) {
			if gone = deregistered; !gone {
				return nil, sim.Refuse("ResourceInUse", "Service contains registered instances")
			}
			return nil, nil
		})
		w.WantHeld(w.Plan(IDs("srv-1")), graph.Breakage, "db-1")
		w.Remove(IDs("srv-1").Allowing(graph.Breakage))
	})
}
