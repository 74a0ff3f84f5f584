package e2e

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/query"
)

const kendraIndex = "AWS::Kendra::Index"

func listingIndexes(t *testing.T, a *sim.Account) *World {
	return NewWorld(t, a.Config(), func(o *aws.Options) { o.Generic.Types = []string{kendraIndex} })
}

func indexes(ids ...string) Order {
	return Order{Selection: query.Selection{Refs: ids, Types: []string{kendraIndex}}}.Allowing(graph.Generic)
}

func TestAStacksFailedMemberOfNoKindGoesFirstWithTheConsent(t *testing.T) {
	t.Parallel()
	simulateStacks(t, func(t *testing.T, m *stackModel, w *World) {
		s := m.stack("search", "Kendra::Index "+m.Generic("", kendraIndex, "docs", sim.Properties{"Id": "docs"}))
		s.StackStatus, s.members[0].ResourceStatus = types.StackStatusDeleteFailed, types.ResourceStatusDeleteFailed
		if p := w.Plan(IDs("search").Allowing(graph.Data)); len(p.Steps) != 1 || Holds(p) != "" {
			t.Errorf("without the consent, want the stack tried again: %v, %s", p.Steps, Holds(p))
		}
		m.Generic("", kendraIndex, "docs", sim.Properties{"Tags": sim.Tags{graph.KeepTag: ""}})
		w.WantHeld(w.Plan(IDs("search").Allowing(graph.Data, graph.Generic)), "", "it is tagged "+graph.KeepTag)
		m.Generic("", kendraIndex, "docs", sim.Properties{"Id": "docs"})
		w.Remove(IDs("search").Allowing(graph.Data, graph.Generic))
		if writes := m.Writes(); len(writes) != 2 || writes[0].Name != "cloudcontrol:DeleteResource" || m.HasGeneric("docs") {
			t.Errorf("the writes are %v", writes)
		}
	})
}

func TestAStacksGenericMemberIsTreatedAsItsOtherMembers(t *testing.T) {
	t.Parallel()
	simulateStacks(t, func(t *testing.T, m *stackModel, _ *World) {
		w, role := listingIndexes(t, m.Account), m.Role("indexer", nil)
		member := func(id string) string {
			return "Kendra::Index " + m.Generic("", kendraIndex, id, sim.Properties{"RoleArn": m.ARN(role)})
		}
		m.stack("kept", member("a")).Tags = []types.Tag{{Key: new(graph.KeepTag), Value: new("")}}
		m.stack("live", member("b"))
		m.stack("retaining", member("c")).template = `{"Resources": {"Member0": {"DeletionPolicy": "Retain"}}}`
		w.WantHeld(w.Plan(indexes("a")), "", "stack kept, which is kept")
		w.WantHeld(w.Plan(indexes("b")), graph.Breakage, "stack live stays and manages it")
		w.WantHeld(w.Plan(indexes()), "", "stack retaining is told to retain it")
		if p := w.Plan(IDs("live").Allowing(graph.Data)); !p.Complete() || len(p.Steps) != 1 || len(p.Steps[0].Takes) != 1 {
			t.Errorf("want the stack to take its member: %v, %s", p.Steps, Holds(p))
		}
	})
}

func TestWhatNamesAGenericResourceHoldsItBack(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, _ *World) {
		const id, user = "11111111-2222-4333-8444-555555555555", "99999999-2222-4333-8444-555555555555"
		w := listingIndexes(t, a)
		a.Generic("", kendraIndex, id, sim.Properties{"Id": id})
		a.Generic("", kendraIndex, user, sim.Properties{"Id": user, "Name": "mirror", "Source": id})
		w.WantHeld(w.Plan(indexes(id)), graph.Breakage, "used by "+kendraIndex+" mirror")
		w.Remove(indexes())
		if writes := a.Writes(); len(writes) != 2 || writes[1].Time.Sub(writes[0].Time) < sim.GenericDeletion {
			t.Errorf("the one did not wait for its user: %v", writes)
		}
	})
}

func TestAGenericResourceThatWasMadeAgainIsNotTheReviewedOne(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, _ *World) {
		w := listingIndexes(t, a)
		a.Generic("", kendraIndex, "docs", sim.Properties{"CreatedAt": time.Now()})
		p := w.Plan(indexes())
		a.Generic("", kendraIndex, "docs", sim.Properties{"CreatedAt": time.Now().Add(time.Hour)})
		if _, err := w.Start(t.Context(), p); err == nil || len(a.Writes()) > 0 {
			t.Errorf("it was run: %v", a.Writes())
		}
	})
}
