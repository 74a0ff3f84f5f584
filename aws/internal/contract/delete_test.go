package contract_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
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
}

func unhindered(r *graph.Resource) *graph.Resource {
	return &graph.Resource{Key: r.Key, ARN: r.ARN, Name: r.Name, Created: r.Created, Version: r.Version, Raw: r.Raw, Risks: graph.Risks{Protection: r.Protection}}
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
		a.Withdraw(w.Resource.Kind)
	}
	return err
}

// checkDelete sends the kind's writes through the SDK's validation and the gate, and sees a poll find it before and miss it after.
// If the kind claims that it can be restored, it is.
func checkDelete(t *testing.T, n *graph.Node) {
	synctest.Test(t, func(t *testing.T) {
		m := Fixtures(t)
		found := Must(m.Session.Poll(t.Context(), []*graph.Resource{n.Resource}, true))(t)
		if len(found) == 0 || !found[0].Created.Equal(n.Created) || found[0].Version != n.Version {
			t.Fatalf("a poll does not find %s as it was listed", n.Title())
		}
		accounts := Must(m.Session.Accounts(t.Context()))(t)
		a := alone{m, m.Session, graph.Inventory{Accounts: accounts, Kinds: []graph.Kind{*n.Info}, Resources: []*graph.Resource{unhindered(n.Resource)}}}
		a.inventory = a.inventory.AllListed()
		g := graph.Build(a.inventory, graph.Settings{})
		plan := Must(plan.Make(g, plan.Request{Chosen: []graph.Key{n.Key}, Named: true, Allow: []graph.Consent{graph.Unprotect}}))(t)
		script := Must(aws.Script(g, plan))(t)
		_, steps, _ := strings.Cut(script, "\n# 1. ")
		if !strings.Contains(steps, "aws ") {
			t.Errorf("its script has no command:\n%s", steps)
		}
		receipt := Must(run.Runner{Cloud: a, Journal: &m.Journal, NoRetry: true}.Start(t.Context(), run.Job{Plan: plan}))(t).Wait()
		if len(receipt.Deleted) != 1 || !receipt.Complete() || len(m.Writes()) == 0 {
			t.Errorf("after the writes %v it is not seen to go: failed %v, in flight %v, came back %v, gaps %v",
				m.Writes(), receipt.Failed, receipt.InFlight, receipt.CameBack, receipt.Gaps)
		}
		if n.Info.Reversal != "" && !t.Failed() {
			checkRestore(t, a, n)
		}
	})
}
