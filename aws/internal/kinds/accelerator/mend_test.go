package accelerator_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	ga "github.com/aws/aws-sdk-go-v2/service/globalaccelerator"
	"github.com/aws/aws-sdk-go-v2/service/globalaccelerator/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
)

const arn = "arn:aws:globalaccelerator::123456789012:accelerator/game"

// game is an accelerator with one listener and one endpoint group.
type game struct {
	types.Accelerator
	listeners []types.Listener
	groups    []types.EndpointGroup
}

func newGame(a *sim.Account) *game {
	g := &game{Accelerator: types.Accelerator{AcceleratorArn: new(arn), Name: new("game"), Enabled: new(true), Status: "DEPLOYED"}}
	g.listeners = []types.Listener{{ListenerArn: new(arn + "/listener/old"), Protocol: "UDP", ClientAffinity: "SOURCE_IP",
		PortRanges: []types.PortRange{{FromPort: new(int32(7000)), ToPort: new(int32(7010))}}}}
	g.groups = []types.EndpointGroup{{EndpointGroupArn: new(arn + "/listener/old/endpoint-group/old"), EndpointGroupRegion: new("us-west-2"),
		TrafficDialPercentage: new(float32(40)),
		EndpointDescriptions:  []types.EndpointDescription{{EndpointId: new("i-000000a1"), Weight: new(int32(9))}}}}
	sim.Handle(a, func(*ga.ListAcceleratorsInput) (*ga.ListAcceleratorsOutput, error) {
		return &ga.ListAcceleratorsOutput{Accelerators: []types.Accelerator{g.Accelerator}}, nil
	})
	sim.Handle(a, func(*ga.DescribeAcceleratorInput) (*ga.DescribeAcceleratorOutput, error) {
		return &ga.DescribeAcceleratorOutput{Accelerator: new(g.Accelerator)}, nil
	})
	sim.Handle(a, func(in *ga.UpdateAcceleratorInput) (*ga.UpdateAcceleratorOutput, error) {
		g.Enabled = in.Enabled
		return nil, nil
	})
	sim.Handle(a, func(*ga.ListListenersInput) (*ga.ListListenersOutput, error) {
		return &ga.ListListenersOutput{Listeners: slices.Clone(g.listeners)}, nil
	})
	sim.Handle(a, func(*ga.ListEndpointGroupsInput) (*ga.ListEndpointGroupsOutput, error) {
		return &ga.ListEndpointGroupsOutput{EndpointGroups: slices.Clone(g.groups)}, nil
	})
	sim.Handle(a, func(*ga.DeleteListenerInput) (*ga.DeleteListenerOutput, error) {
		g.listeners = nil
		return nil, nil
	})
	sim.Handle(a, func(*ga.DeleteEndpointGroupInput) (*ga.DeleteEndpointGroupOutput, error) {
		g.groups = nil
		return nil, nil
	})
	sim.Handle(a, func(in *ga.CreateListenerInput) (*ga.CreateListenerOutput, error) {
		made := val.Recast[types.Listener](in)
		made.ListenerArn = new(arn + "/listener/new")
		g.listeners = append(g.listeners, *made)
		return &ga.CreateListenerOutput{Listener: made}, nil
	})
	sim.Handle(a, func(in *ga.CreateEndpointGroupInput) (*ga.CreateEndpointGroupOutput, error) {
		made := val.Recast[types.EndpointGroup](in)
		made.EndpointGroupArn = new(*in.ListenerArn + "/endpoint-group/new")
		made.EndpointDescriptions = *val.Recast[[]types.EndpointDescription](in.EndpointConfigurations)
		g.groups = append(g.groups, *made)
		return nil, nil
	})
	return g
}

func TestAnAcceleratorThatStayedServesAgain(t *testing.T) {
	for _, refused := range []string{"DeleteEndpointGroup", "DeleteListener", "DeleteAccelerator"} {
		t.Run(refused, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := sim.New(sim.Options{Region: "us-west-2"})
				g, w := newGame(a), NewWorld(t, a.Config())
				a.Deny("globalaccelerator:" + refused)
				name, _ := w.Record(w.Plan(IDs(arn)), w.Run)
				if *g.Enabled {
					t.Fatal("the delete was not begun")
				}
				r := w.Undo(name)
				if len(r.Mended) != 1 || !r.Complete() || !*g.Enabled || len(g.listeners) != 1 || len(g.groups) != 1 {
					t.Fatalf("it is %+v after %+v", g, r)
				}
				if !strings.HasPrefix(*g.groups[0].EndpointGroupArn, *g.listeners[0].ListenerArn) {
					t.Errorf("%s is of another listener", *g.groups[0].EndpointGroupArn)
				}
			})
		})
	}
}

func TestParkingAnAcceleratorSavesNothing(t *testing.T) {
	m := Fixtures(t)
	if plan := m.Plan(IDs("arn:aws:globalaccelerator::123456789012:accelerator/1").Parking(7)); len(plan.Steps) != 1 || plan.Monthly != 0 {
		t.Errorf("%d steps save %.2f", len(plan.Steps), plan.Monthly)
	}
}
