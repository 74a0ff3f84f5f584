package ec2_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	resolver "github.com/aws/aws-sdk-go-v2/service/route53resolver"
	resolvertypes "github.com/aws/aws-sdk-go-v2/service/route53resolver/types"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

// hardenedNetwork builds a VPC with an interface in its default group, and another behind a subnet's own ACL.
func hardenedNetwork(a *sim.Account) (vpc string) {
	vpc = a.VPC(nil)
	a.Harden(vpc)
	plain, filtered := a.Subnet(vpc, nil), a.Subnet(vpc, nil)
	a.ACL(vpc, nil, filtered)
	a.Interface(plain, nil, a.DefaultGroup(vpc))
	a.Interface(filtered, nil, a.Group(vpc, "vault", nil))
	return vpc
}

func watchExposure(t *testing.T, a *sim.Account) {
	a.OnCall(func(call sim.Call) {
		if open := a.Exposed(); call.Write && len(open) > 0 {
			t.Errorf("after %s, %v are more open than they were", call.Name, open)
		}
	})
}

func countOfKind(w *World, name string) int {
	return len(val.Where(w.Scan().Nodes, func(n *graph.Node) bool { return n.Kind == name }))
}

func TestAHardenedVPCComesBackHardened(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := hardenedNetwork(a)
		watchExposure(t, a)
		if r := w.RoundTrip(IDs(vpc).WithSubtree()); !r.Complete() || countOfKind(w, "network-interface") != 2 {
			t.Errorf("the undo is incomplete: %+v", r)
		}
	})
}

func TestAnUndoThatIsKilledAfterAnyCallExposesNothing(t *testing.T) {
	for calls, killed := 1, true; killed; calls++ {
		killed = false
		t.Run(fmt.Sprint(calls), func(t *testing.T) {
			SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
				name, _ := w.Record(w.Plan(IDs(hardenedNetwork(a)).WithSubtree()), w.Run)
				watchExposure(t, a)
				ctx, kill := context.WithCancel(t.Context())
				defer kill()
				last := len(a.Writes()) + calls
				a.OnCall(func(sim.Call) {
					if len(a.Writes()) >= last {
						kill()
					}
				})
				w.Record(w.PlanUndo(name), func(p *plan.Plan) run.Receipt { return Must(w.Start(ctx, p))(t).Wait() })
				killed = ctx.Err() != nil
				if r := w.Undo(name); !r.Complete() || countOfKind(w, "network-interface") != 2 {
					t.Errorf("the second undo is incomplete: %+v", r)
				}
				w.WantAsItWas(name)
			})
		})
	}
}

func TestNothingIsPutBehindAGuardThatIsNotBack(t *testing.T) {
	for refused, interfaces := range map[string]int{
		"ec2:RevokeSecurityGroupEgress": 0, "ec2:RevokeSecurityGroupIngress": 0, "ec2:DeleteNetworkAclEntry": 0,
		"ec2:CreateNetworkAclEntry": 0, "ec2:CreateNetworkAcl": 1, "ec2:ReplaceNetworkAclAssociation": 1,
	} {
		t.Run(refused, func(t *testing.T) {
			SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
				name, _ := w.Record(w.Plan(IDs(hardenedNetwork(a)).WithSubtree()), w.Run)
				watchExposure(t, a)
				a.Deny(refused)
				if r := w.Undo(name); r.Complete() || countOfKind(w, "network-interface") != interfaces {
					t.Errorf("%d interfaces are back: %+v", countOfKind(w, "network-interface"), r)
				}
			})
		})
	}
}

func TestTheSimulatorSeesWhatIsExposed(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		w.Remove(IDs(hardenedNetwork(a)).WithSubtree())
		c, ctx := ec2.NewFromConfig(a.Config()), t.Context()
		vpc := Must(c.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16")}))(t).Vpc.VpcId
		if open := a.Exposed(); len(open) > 0 {
			t.Errorf("an empty VPC exposes %v", open)
		}
		subnet := Must(c.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: new("10.0.1.0/24")}))(t).Subnet.SubnetId
		eni := Must(c.CreateNetworkInterface(ctx, &ec2.CreateNetworkInterfaceInput{SubnetId: subnet}))(t).NetworkInterface.NetworkInterfaceId
		if open := a.Exposed(); !slices.Equal(open, []string{*subnet, *eni}) {
			t.Errorf("exposed: %v", open)
		}
	})
}

func TestAVPCStaysEmptyUntilItsDNSFirewallIsBack(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		type association = resolvertypes.FirewallRuleGroupAssociation
		vpc, groupExists := a.VPC(nil), false
		a.Subnet(vpc, nil)
		filters := map[string][]association{vpc: {{FirewallRuleGroupId: new("rslvr-frg-1"), Name: new("malware"), Priority: new(int32(101))}}}
		sim.Handle(a, func(in *resolver.ListFirewallRuleGroupAssociationsInput) (*resolver.ListFirewallRuleGroupAssociationsOutput, error) {
			return &resolver.ListFirewallRuleGroupAssociationsOutput{FirewallRuleGroupAssociations: filters[*in.VpcId]}, nil
		})
		sim.Handle(a, func(in *resolver.AssociateFirewallRuleGroupInput) (*resolver.AssociateFirewallRuleGroupOutput, error) {
			if !groupExists {
				return nil, sim.Refuse("ResourceNotFoundException", "no such rule group")
			}
			filters[*in.VpcId] = []association{*val.Recast[association](in)}
			return nil, nil
		})
		name, _ := w.Record(w.Plan(IDs(vpc).WithSubtree()), w.Run)
		if r := w.Undo(name); r.Complete() || countOfKind(w, "subnet") > 0 {
			t.Errorf("a subnet is back without the firewall: %+v", r)
		}
		groupExists = true
		if r := w.Undo(name); !r.Complete() || countOfKind(w, "subnet") != 1 || len(filters) != 2 {
			t.Errorf("the second undo is incomplete: %+v", r)
		}
	})
}

func TestAVPCValidatesDNSSECAgain(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		configs := []resolvertypes.ResolverDnssecConfig{{ResourceId: &vpc, ValidationStatus: "ENABLED"}}
		sim.Handle(a, func(*resolver.ListResolverDnssecConfigsInput) (*resolver.ListResolverDnssecConfigsOutput, error) {
			return &resolver.ListResolverDnssecConfigsOutput{ResolverDnssecConfigs: configs}, nil
		})
		sim.Handle(a, func(in *resolver.UpdateResolverDnssecConfigInput) (*resolver.UpdateResolverDnssecConfigOutput, error) {
			configs = []resolvertypes.ResolverDnssecConfig{{ResourceId: in.ResourceId, ValidationStatus: "ENABLING"}}
			return nil, nil
		})
		if r := w.RoundTrip(IDs(vpc)); !r.Complete() || *configs[0].ResourceId != r.Restored[0].NewID {
			t.Errorf("%s validates after %+v", *configs[0].ResourceId, r.Restored)
		}
	})
}

// reinstating puts a fixture back as a restore begins.
type reinstating struct {
	graph.Cloud
	reinstate func()
}

func (c reinstating) Apply(ctx context.Context, w graph.Write, progress func(string)) error {
	c.reinstate()
	return c.Cloud.Apply(ctx, w, progress)
}

// restoreWrites undoes the delete of one resource of the fixtures, and returns the calls that were made.
// If the test has added that resource itself, the name of its fixture is "".
func restoreWrites(m *Modelled, id, fixture string) string {
	m.T.Helper()
	n := m.Find(m.Scan(), id)
	was := m.Session.Inspect(m.T.Context(), []*graph.Resource{n.Resource}, graph.ForReview)[0]
	was.Links = nil
	m.Withdraw(fixture)
	item := graph.Item{Key: n.Key}
	m.Runs = []run.PastRun{{Name: "run", Account: n.Account, Entries: []run.Entry{
		{Time: time.Now(), Event: "before", Action: graph.Delete, Item: item, Was: []*graph.Resource{was}},
		{Event: "after", Action: graph.Delete, Item: item},
	}}}
	runner := run.Runner{Cloud: reinstating{m.Session, func() { m.Reinstate(fixture) }}, Journal: &m.Journal}
	if r := Must(runner.Start(m.T.Context(), m.Job(m.PlanUndo("run"))))(m.T).Wait(); len(r.Restored) != 1 {
		m.T.Errorf("%s is not back: %+v", id, r)
	}
	return fmt.Sprint(m.Writes())
}

func TestAnEndpointIsMadeWithItsPolicy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, _, _ := strings.Cut(restoreWrites(Fixtures(t), "vpce-00000001", "vpc-endpoint"), "} {")
		if !strings.Contains(first, "CreateVpcEndpoint") || !strings.Contains(first, "role/app") {
			t.Errorf("the first call is %s", first)
		}
	})
}

func TestAClientVPNGetsItsGroupsBeforeItsFirstNetwork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := Fixtures(t)
		m.Alter = func(_ api.Operation, _, out any) error {
			if found, is := out.(*ec2.DescribeClientVpnEndpointsOutput); is && len(found.ClientVpnEndpoints) > 0 {
				found.ClientVpnEndpoints[0].SecurityGroupIds = nil
				found.ClientVpnEndpoints[0].Status = &types.ClientVpnEndpointStatus{Code: "pending-associate"}
			}
			return nil
		}
		first, _, _ := strings.Cut(restoreWrites(m, "cvpn-assoc-00000001", "client-vpn-network"), "} {")
		if !strings.Contains(first, "ModifyClientVpnEndpoint") || !strings.Contains(first, "sg-00000001") {
			t.Errorf("the first call is %s", first)
		}
	})
}
