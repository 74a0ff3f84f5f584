package contract_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"

	"unsnarl/aws"
	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

// alone is an account in which one resource has nothing in its way, so that a run gets as far as its calls.
type alone struct {
	*Modelled
	graph.Reader
	inventory graph.Inventory
	fixtures  []string // those that go with the resource
}

func unhindered(r *graph.Resource) *graph.Resource {
	return &graph.Resource{Key: r.Key, ARN: r.ARN, Name: r.Name, Created: r.Created, Version: r.Version, Raw: r.Raw,
		Risks: graph.Risks{Protection: r.Protection}}
}

func (a alone) IndexedTags(context.Context, []graph.Item) map[graph.Key]map[string]string { return nil }

func (a alone) LookBefore(ctx context.Context, p graph.Portion) (graph.Inventory, error) {
	return a.Look(ctx, p.Items, p.Details)
}

func (a alone) Look(context.Context, []graph.Item, graph.Details) (graph.Inventory, error) {
	return a.inventory, nil
}

func (a alone) Poll(ctx context.Context, resources []*graph.Resource, tags bool) ([]*graph.Resource, error) {
	found, err := a.Session.Poll(ctx, resources, tags)
	return val.Map(found, unhindered), err
}

func (a alone) Apply(ctx context.Context, w graph.Write, progress func(string)) error {
	if w.Action == graph.Restore {
		a.Reinstate(w.Resource.Kind)
	}
	err := a.Session.Apply(ctx, w, progress)
	if err == nil && w.Action == graph.Delete {
		a.Withdraw(a.fixtures...)
	}
	return err
}

// checkDeletes deletes each resource of a kind's fixture that can go by itself, and reads what was sent.
func checkDeletes(t *testing.T, names naming, nodes []*graph.Node) {
	for i, n := range nodes {
		if i > 0 && n.Fixed {
			continue
		}
		synctest.Test(t, func(t *testing.T) {
			m, fixtures := Fixtures(t), []string{n.Kind}
			if i > 0 {
				fixtures = kind.Names() // it may be in the fixture of any kind that needs one
			}
			a := deleteAlone(m, n, fixtures...)
			report(t, names.check(n, m.Writes())...)
			if i == 0 && n.Info.Reversal != "" && !t.Failed() {
				checkRestore(t, a, n)
			}
		})
	}
	report(t, names.needless()...)
}

// deleteAlone sends a delete's writes through the SDK's validation and the gate, and sees a poll miss the resource afterwards.
func deleteAlone(m *Modelled, n *graph.Node, fixtures ...string) alone {
	t := m.T
	accounts := Must(m.Session.Accounts(t.Context()))(t)
	inventory := graph.Inventory{Accounts: accounts, Kinds: []graph.Kind{*n.Info}, Resources: []*graph.Resource{unhindered(n.Resource)}}
	a := alone{m, m.Session, inventory.AllListed(), fixtures}
	g := graph.Build(a.inventory, graph.Settings{})
	p := Must(plan.Make(g, plan.Request{Chosen: []graph.Key{n.Key}, Named: true, Allow: []graph.Consent{graph.Unprotect}}))(t)
	script := Must(aws.Script(g, p))(t)
	_, steps, _ := strings.Cut(script, "\n# 1. ")
	if !strings.Contains(steps, "aws ") {
		t.Errorf("its script has no command:\n%s", steps)
	}
	receipt := Must(run.Runner{Cloud: a, Journal: &m.Journal, NoRetry: true}.Start(t.Context(), run.Job{Plan: p}))(t).Wait()
	if len(receipt.Deleted) != 1 || !receipt.Complete() || len(m.Writes()) == 0 {
		t.Errorf("after the writes %v it is not seen to go: failed %v, in flight %v, came back %v, gaps %v",
			m.Writes(), receipt.Failed, receipt.InFlight, receipt.CameBack, receipt.Gaps)
	}
	return a
}

func TestADeleteThatNamesAnotherResourceIsFound(t *testing.T) {
	t.Parallel()
	const cluster = "arn:aws:ecs:us-east-1:123456789012:cluster/"
	for _, c := range []struct {
		name, kind, id string
		sends          map[string]string // the fault: fields of the write get other values
		want           string
	}{
		{"its VPC", "subnet", "subnet-00000001", map[string]string{"SubnetId": "vpc-00000001"}, "does not name"},
		{"a sibling", "volume", "vol-00000001", map[string]string{"VolumeId": "vol-00000003"}, "does not name"},
		{"its name as its id", "security-group", "sg-00000001", map[string]string{"GroupId": "app"}, "does not name"},
		{"one end of two", "group-membership", "app-group/member", map[string]string{"UserName": "app-user"}, "does not name"},
		{"the ends swapped", "internet-gateway-attachment", "igw-00000002:vpc-00000001",
			map[string]string{"InternetGatewayId": "vpc-00000001", "VpcId": "igw-00000002"}, "as its InternetGatewayId"},
		{"another's cluster", "ecs-service", "web", map[string]string{"Cluster": cluster + "ADHOC"}, "names ECS cluster ADHOC"},
		{"a wrong field of an exception", "resolver-rule-association", "rslvr-rrassoc-00000001",
			map[string]string{"VPCId": "vpc-0000000f"}, "does not name"},
	} {
		onFixtures(t, c.name, func(t *testing.T, m *Modelled) {
			m.Tamper = func(called api.Operation, in any) {
				for field, value := range c.sends {
					if !called.Reads() {
						setText(idsIn(in)[field], value)
					}
				}
			}
			n := m.Find(plainScan(t), c.id, c.kind)
			deleteAlone(m, n, kind.Names()...)
			wantFault(t, c.want, newNaming(plainScan(t), Must(LoadFixtures())(t)[c.kind]).check(n, m.Writes())...)
		})
	}
}

func TestANeedlessExceptionIsFound(t *testing.T) {
	t.Parallel()
	onFixtures(t, "subnet", func(t *testing.T, m *Modelled) {
		n := m.Find(plainScan(t), "subnet-00000001")
		names := newNaming(plainScan(t), Fixture{Delete: map[string]DeleteCall{"DeleteSubnet": {By: []string{"VpcId"}, Why: "planted"}}})
		deleteAlone(m, n, kind.Names()...)
		report(t, names.check(n, m.Writes())...)
		wantFault(t, "no delete needs", names.needless()...)
	})
}
