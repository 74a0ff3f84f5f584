package aws_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// These are ways in which real teardowns have got stuck.

var doomed = sim.Tags{"stack": "old"}

func writeNames(a *sim.Account) []string {
	var names []string
	for _, call := range a.Writes() {
		names = append(names, call.Name)
	}
	return names
}

func TestAPublicLoadBalancerHoldsTheGateway(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		vpc := a.VPC(nil)
		gateway := a.Gateway(vpc, nil)
		a.ALB("front", nil, a.Subnet(vpc, nil))
		w.wantBlocked(w.find(w.scan(), gateway+":"+vpc), "load balancer front (through eni-")
		w.remove(ids(vpc).subtree())
	})
}

func TestWhatOnlyNamesAVPCDoesNotUseItsGateway(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		vpc := a.VPC(nil)
		gateway := a.Gateway(vpc, nil)
		a.TargetGroup("spare", vpc, "ip", 80, nil)
		before := a.Alive()
		w.wantHeld(w.plan(ids(gateway)), graph.Breakage, "stays and relies on it")
		w.remove(ids(gateway + ":" + vpc))
		wantRemoved(t, a, before, gateway+":"+vpc)
	})
}

func TestOnlyTheDefaultGroupsRuleIsRevoked(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		vpc := a.VPC(nil)
		group := a.Group(vpc, "web", nil)
		rule, before := a.Allow(a.DefaultGroup(vpc), group), a.Alive()
		w.wantHeld(w.plan(ids(a.DefaultGroup(vpc))), "", "goes with VPC")
		w.remove(ids(group))
		wantRemoved(t, a, before, group, rule)
	})
}

func TestGroupsThatNameEachOtherAreUntied(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		vpc := a.VPC(nil)
		one, two, three := a.Group(vpc, "one", doomed), a.Group(vpc, "two", doomed), a.Group(vpc, "three", doomed)
		a.Allow(one, two)
		a.AllowEgress(two, one)
		a.Allow(three, one) // no cycle: it goes with its group
		a.Allow(one, one)
		if tree := graph.Subtree(w.find(w.scan(), one)); len(tree) != 4 {
			t.Errorf("the tree has %d rows, want the group and three rules", len(tree))
		}
		w.remove(tagged("stack=old"))
		if names := writeNames(a); len(names) != 5 {
			t.Errorf("writes = %v, want two revokes and three deletes", names)
		}
	})
}

func TestAGroupOutlivesItsOwnCrossingRule(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		vpc := a.VPC(nil)
		busy, idle := a.Group(vpc, "busy", doomed), a.Group(vpc, "idle", doomed)
		a.Allow(busy, idle)
		a.Allow(idle, busy)
		a.Instance(a.Subnet(vpc, nil), doomed, busy)
		w.remove(tagged("stack=old"))
		const revoke, remove = "ec2:RevokeSecurityGroupIngress", "ec2:DeleteSecurityGroup"
		if names, want := writeNames(a), []string{"ec2:TerminateInstances", revoke, revoke, remove, remove}; !slices.Equal(names, want) {
			t.Errorf("writes = %v, want %v", names, want)
		}
	})
}

func TestALeakedPodInterfaceIsAnOrphanOnceItsNodeHasGone(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		subnet := a.Subnet(a.VPC(nil), nil)
		node := a.Instance(subnet, sim.Tags{"kubernetes.io/cluster/prod": "owned"})
		leak := func(node string) string {
			eni := a.AddInterface(sim.ServiceInterface{Description: "aws-K8S-" + node, Subnet: subnet})
			a.Strand(eni)
			return a.Tag(eni, sim.Tags{"cluster.k8s.amazonaws.com/name": "prod"})
		}
		spare, leaked := leak(node), leak("i-0123456789abcdef0")
		g := w.scan()
		if w.find(g, spare).Orphan != "" || !strings.Contains(w.find(g, leaked).Orphan, "its node") {
			t.Errorf("spare: %q; leaked: %q", w.find(g, spare).Orphan, w.find(g, leaked).Orphan)
		}
	})
}

func TestAnUntaggedNATGatewayIsNamed(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		vpc := a.VPC(nil)
		a.Gateway(vpc, nil)
		subnet, address := a.Subnet(vpc, doomed), a.Address(doomed)
		nat := a.NAT(subnet, address, nil)
		g := w.scan()
		w.wantBlocked(w.find(g, subnet), nat)
		w.wantBlocked(w.find(g, address), nat)
		w.wantHeld(w.plan(tagged("stack=old").allow(graph.Breakage)), "", nat)
		w.remove(tagged("stack=old").subtree())
	})
}

func TestAnotherAccountsSubnetIsNeverPlanned(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		subnet := a.Subnet(a.VPC(nil), nil)
		a.ShareFrom(subnet, "999999999999")
		w.wantHeld(w.plan(ids(subnet).allow(graph.Consents...)), "", "belongs to account 999999999999")
	})
}

func TestNotFoundWhileStillListedIsNotDeleted(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		address := a.Address(nil) // its description names no owner
		a.ShareFrom(address, "999999999999")
		if r := w.run(w.plan(ids(address))); len(r.Deleted) > 0 || len(r.Failed) != 1 || !strings.Contains(r.Failed[0].Reason, "still lists it") {
			t.Errorf("deleted %v, failed %v", r.Deleted, r.Failed)
		}
	})
}

func TestACertificateThatStaysInUseIsGivenUpOn(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		certificate, key := a.Certificate("example.com", doomed), a.KeyPair("key", doomed)
		const holder = "arn:aws:elasticloadbalancing:us-east-1:392220576650:loadbalancer/app/edge/1"
		sim.Handle(a, func(*acm.DescribeCertificateInput) (*acm.DescribeCertificateOutput, error) {
			return &acm.DescribeCertificateOutput{Certificate: &acmtypes.CertificateDetail{CertificateArn: &certificate, InUseBy: []string{holder}}}, nil
		})
		r := w.run(w.plan(tagged("stack=old")))
		if len(r.Failed) != 1 || !strings.Contains(r.Failed[0].Reason, holder) || a.Alive()[key] || len(a.Writes()) != 1 {
			t.Errorf("failed %v, writes %v", r.Failed, writeNames(a))
		}
	})
}

func TestAPolicyIsDetachedFromTheChosenRoleOnly(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		policy := a.Policy("read", nil)
		attachment := a.Attach(a.Role("old", nil), policy)
		a.Attach(a.Role("new", nil), policy)
		before := a.Alive()
		w.wantHeld(w.plan(ids(policy, "old")), graph.Breakage, "role new stays")
		w.remove(ids("old"))
		wantRemoved(t, a, before, "old", attachment)
	})
}

func TestAZonesRecordsAreReviewedAndJournalled(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		zone := a.Zone("example.com", "", nil)
		record := a.Record(zone, "mail.example.com", "TXT", `"v=spf1 -all"`)
		w.wantHeld(w.plan(ids(zone)), graph.Data, "1 record")
		plan := w.plan(ids(zone).allow(graph.Data))
		if plan.Steps[0].ID != record {
			t.Errorf("the first step is %q, want the record", plan.Steps[0].Sentence())
		}
		w.run(plan)
		if first := w.journal.entries[0]; first.Event != "before" || !strings.Contains(string(first.Was[0].Raw), "v=spf1 -all") {
			t.Errorf("the journal starts with %+v", first)
		}
	})
}

func TestABucketIsEmptiedInBatchesWithABound(t *testing.T) {
	for refills, wantGone := range map[int32]bool{0: true, 1: true, 100: false} {
		simulateRefusals(t, func(t *testing.T, a *sim.Account, w *world) {
			bucket := a.Bucket("logs", 20, nil)
			a.Refill(bucket, refills)
			w.wantHeld(w.plan(ids(bucket)), graph.Data, "object version")
			r := w.run(w.plan(ids(bucket).allow(graph.Data)))
			if a.Alive()[bucket] == wantGone || !wantGone && !strings.Contains(r.Failed[0].Reason, "keeps writing") {
				t.Errorf("with %d refills: alive %t, failed %v", refills, a.Alive()[bucket], r.Failed)
			}
		})
	}
}

func TestABucketThatWasEmptyIsNeverEmptied(t *testing.T) {
	simulateRefusals(t, func(t *testing.T, a *sim.Account, w *world) {
		bucket := a.Bucket("new", 0, nil)
		a.Refill(bucket, 1)
		if r := w.run(w.plan(ids(bucket))); len(r.Failed) != 1 || slices.Contains(writeNames(a), "s3:DeleteObjects") {
			t.Errorf("failed %v, writes %v", r.Failed, writeNames(a))
		}
	})
}

func TestAnInterfaceOfAnUncoveredServiceBlocksHonestly(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		subnet := a.Subnet(a.VPC(nil), nil)
		a.AddInterface(sim.ServiceInterface{Description: "DMSNetworkInterface", Requester: "amazon-dms", Subnet: subnet})
		w.wantBlocked(w.find(w.scan(), subnet), "amazon-dms")
		w.wantHeld(w.plan(ids(subnet).subtree()), "", "amazon-dms")
	})
}

func TestATaggedResourceOfNoKindNeverStallsAPlan(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		subnet := a.Subnet(a.VPC(nil), doomed)
		a.DeletedNAT(subnet, doomed)
		machine := a.Unmodelled("states", "stateMachine:nightly", doomed)
		r := w.run(w.plan(tagged("stack=old")))
		if a.Alive()[subnet] || len(r.Unsupported) != 1 || r.Unsupported[0].ID != machine || r.Complete() {
			t.Errorf("unsupported %v; subnet alive %t", r.Unsupported, a.Alive()[subnet])
		}
	})
}

func TestAnInterfaceThatOutlastsItsOwnerIsWaitedFor(t *testing.T) {
	simulate(t, func(t *testing.T, a *sim.Account, w *world) {
		subnet := a.Subnet(a.VPC(nil), nil)
		eni := a.AddInterface(sim.ServiceInterface{Description: "ELB gone", Requester: "amazon-elb", Subnet: subnet})
		a.Later(sim.InterfaceLinger, func() { a.Remove(eni) })
		if g := w.scan(); w.find(g, eni).State != graph.Deleting || w.find(g, subnet).State != graph.Ready {
			t.Errorf("the interface is %s and the subnet %s", w.find(g, eni).State, w.find(g, subnet).State)
		}
		w.remove(ids(subnet))
	})
}
