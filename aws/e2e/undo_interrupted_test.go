package e2e

import (
	"sync"
	"testing"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestWhatUsesAGroupWaitsForItsNewID(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		a.LaunchTemplate("web", doomed, a.Group(a.VPC(nil), "web", doomed))
		before, plan := w.PlanIn(w.Scan(), Tagged("stack=old"))
		name, _ := w.Record(plan, w.Run)
		lift := a.Deny("ec2:CreateSecurityGroup")
		if first := w.Undo(name); len(first.Restored) > 0 {
			t.Errorf("restored %v while the group could not be", first.Restored)
		}
		lift()
		wantNothingLeft(t, w.Undo(name))
		wantBack(t, w, before, plan)
	})
}

func TestTheNextUndoFindsTheNewIDsOfAVPCsParts(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		a.LaunchTemplate("web", doomed, a.DefaultGroup(a.VPC(doomed)))
		before, plan := w.PlanIn(w.Scan(), Tagged("stack=old"))
		name, _ := w.Record(plan, w.Run)
		var lift func()
		a.OnCall(func(call sim.Call) {
			if call.Name == "ec2:CreateVpc" {
				lift = a.Deny("ec2:DescribeSecurityGroups")
			}
		})
		if first := w.Undo(name); len(first.Failed) == 0 {
			t.Error("the VPC was called whole, though its default group was not found")
		}
		lift()
		wantNothingLeft(t, w.Undo(name))
		wantBack(t, w, before, plan)
	})
}

func TestLookAlikesAreNotSwappedAfterLostAnswers(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		a.Gateway(vpc, nil)
		var gateways []string
		for range 8 {
			gateways = append(gateways, a.NAT(a.Subnet(vpc, nil), a.Address(nil), nil))
		}
		before, plan := w.PlanIn(w.Scan(), IDs(gateways...))
		name, _ := w.Record(plan, w.Run)
		// Every create is taken, and the undo cannot look for what they made.
		deny := sync.OnceValue(func() func() { return a.Deny("ec2:DescribeNatGateways") })
		a.OnCall(func(call sim.Call) {
			if call.Name == "ec2:CreateNatGateway" {
				deny()
			}
		})
		a.SetChaos(sim.Chaos{LostReply: 1})
		w.Undo(name)
		a.SetChaos(sim.Chaos{})
		lift := deny()
		lift()
		// Someone deletes one of them, so its step finds only the others' gateways.
		made := val.Where(w.Scan().Nodes, func(n *graph.Node) bool { return n.Kind == "nat-gateway" })
		if len(made) != len(gateways) {
			t.Fatalf("%d gateways were made", len(made))
		}
		w.Remove(IDs(made[0].ID))
		wantNothingLeft(t, w.Undo(name))
		wantBack(t, w, before, plan)
	})
}
