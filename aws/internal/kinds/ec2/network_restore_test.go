package ec2_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestARouteThatStayedLeadsToTheCopyOfItsGateway(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		nat := a.NAT(a.Subnet(vpc, nil), "", nil)
		table := a.RouteTable(vpc, nat, nil, a.Subnet(vpc, nil))
		r := w.RoundTrip(IDs(nat).Allowing(graph.Breakage))
		if now := string(w.Find(w.Scan(), table).Raw); !r.Complete() || !strings.Contains(now, r.Restored[0].NewID) {
			t.Errorf("the table is %s after %+v", now, r)
		}
	})
}

// routesThatAre gives the fixtures' routes a state, and adds one that leads to an interface of no instance.
func routesThatAre(t *testing.T, state types.RouteState) *Modelled {
	m := Fixtures(t)
	m.Add(`replies:
  - ec2.DescribeRouteTables:
      RouteTables:
        - RouteTableId: rtb-000000a1
          VpcId: vpc-00000001
          Routes: [{DestinationCidrBlock: 10.5.0.0/16, NetworkInterfaceId: eni-00000001}]`)
	m.Alter = func(_ api.Operation, _, out any) error {
		if tables, is := out.(*ec2.DescribeRouteTablesOutput); is {
			for _, table := range tables.RouteTables {
				for i := range table.Routes {
					table.Routes[i].State = state
				}
			}
		}
		return nil
	}
	return m
}

func TestEverySortOfTargetMendsTheRoutesThatLeadNowhere(t *testing.T) {
	for _, c := range []struct{ kind, id, destination string }{
		{"egress-only-gateway", "eigw-00000001", "::/0"},
		{"vpc-peering", "pcx-00000001", "10.3.0.0/16"},
		{"vpn-gateway-attachment", "vgw-00000002:vpc-00000001", "10.4.0.0/16"},
		{"network-interface", "eni-00000001", "10.5.0.0/16"},
	} {
		for _, state := range []types.RouteState{types.RouteStateBlackhole, types.RouteStateActive} {
			synctest.Test(t, func(t *testing.T) {
				_, replaced, _ := strings.Cut(restoreWrites(routesThatAre(t, state), c.id, c.kind), "ReplaceRoute")
				if strings.Contains(replaced, c.destination) != (state == types.RouteStateBlackhole) {
					t.Errorf("with a route to %s that is %s, the undo replaced %q", c.id, state, replaced)
				}
			})
		}
	}
}

func TestAFlowLogIsGivenItsGroupAsItWasNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := Fixtures(t)
		const group = "arn:aws:logs:us-east-1:123456789012:log-group:flows"
		m.Add(`replies:
  - ec2.DescribeFlowLogs:
      FlowLogs: [{FlowLogId: fl-000000a1, ResourceId: vpc-00000001, LogGroupName: flows, LogDestination: "` + group + `"}]`)
		if sent := restoreWrites(m, "fl-000000a1", ""); !strings.Contains(sent, group) || !strings.Contains(sent, `"LogGroupName":null`) {
			t.Errorf("sent %s", sent)
		}
	})
}

func TestARuleForARangeGetsItsTagsBack(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		group := a.Group(a.VPC(nil), "bastion", nil)
		c, tags := ec2.NewFromConfig(a.Config()), []types.Tag{{Key: new("ticket"), Value: new("OPS-12")}}
		Must(c.CreateTags(t.Context(), &ec2.CreateTagsInput{Resources: []string{a.Allow(group, "")}, Tags: tags}))(t)
		made := w.RoundTrip(IDs(group)).Restored[0].NewID
		rules := Must(c.DescribeSecurityGroupRules(t.Context(), &ec2.DescribeSecurityGroupRulesInput{
			Filters: []types.Filter{{Name: new("group-id"), Values: []string{made}}}}))(t).SecurityGroupRules
		tagged := val.Where(rules, func(r types.SecurityGroupRule) bool { return len(r.Tags) > 0 })
		if len(tagged) != 1 || *tagged[0].IsEgress {
			t.Errorf("tagged: %+v", tagged)
		}
	})
}

func TestARuleThatNamedAGroupNamesItsCopy(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		client := a.Group(vpc, "client", nil)
		a.AllowEgress(a.Group(vpc, "proxy", nil), client)
		if r := w.RoundTrip(IDs(client).WithSubtree()); len(r.Restored) != 2 || !r.Complete() {
			t.Errorf("the undo is incomplete: %+v", r.Restored)
		}
	})
}

func TestALongPrefixListComesBackWhole(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		list := types.ManagedPrefixList{PrefixListId: new("pl-000000a1"), PrefixListName: new("partners"), OwnerId: new("123456789012"),
			AddressFamily: new("IPv4"), MaxEntries: new(int32(300)), Version: new(int64(7))}
		var entries []types.PrefixListEntry
		for i := range 250 {
			entries = append(entries, types.PrefixListEntry{Cidr: new(fmt.Sprintf("10.%d.0.0/16", i))})
		}
		add := func(more []types.AddPrefixListEntry, version int64) error {
			if len(more) > 100 || version != *list.Version {
				return sim.Refuse("InvalidParameterValue", "too many entries, or an old version")
			}
			entries, list.Version = append(entries, *val.Recast[[]types.PrefixListEntry](more)...), new(version+1)
			return nil
		}
		sim.Handle(a, func(*ec2.DescribeManagedPrefixListsInput) (*ec2.DescribeManagedPrefixListsOutput, error) {
			return &ec2.DescribeManagedPrefixListsOutput{PrefixLists: UnlessDeleted(entries == nil, list)}, nil
		})
		sim.Handle(a, func(*ec2.GetManagedPrefixListEntriesInput) (*ec2.GetManagedPrefixListEntriesOutput, error) {
			return &ec2.GetManagedPrefixListEntriesOutput{Entries: slices.Clone(entries)}, nil
		})
		sim.Handle(a, func(*ec2.DeleteManagedPrefixListInput) (*ec2.DeleteManagedPrefixListOutput, error) {
			entries = nil
			return nil, nil
		})
		sim.Handle(a, func(in *ec2.CreateManagedPrefixListInput) (*ec2.CreateManagedPrefixListOutput, error) {
			list.PrefixListId, list.Version = new("pl-000000a2"), new(int64(0))
			return &ec2.CreateManagedPrefixListOutput{PrefixList: new(list)}, add(in.Entries, 0)
		})
		sim.Handle(a, func(in *ec2.ModifyManagedPrefixListInput) (*ec2.ModifyManagedPrefixListOutput, error) {
			return nil, add(in.AddEntries, *in.CurrentVersion)
		})
		if r := w.RoundTrip(IDs("pl-000000a1")); !r.Complete() || len(entries) != 250 {
			t.Errorf("it has %d entries after %+v", len(entries), r)
		}
	})
}

func TestARecordStillLeadsToARestoredAddress(t *testing.T) {
	for _, tags := range []sim.Tags{nil, {"Name": "mail"}} {
		Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
			address := a.Address(tags)
			a.Record(a.Zone("example.org", "", nil), "mail.example.org", "A", w.Find(w.Scan(), address).Facts["address"])
			if r := w.RoundTrip(IDs(address).Allowing(graph.Breakage)); !r.Complete() {
				t.Errorf("the undo is incomplete: %+v", r.Restored)
			}
		})
	}
}
