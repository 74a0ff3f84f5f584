package store

import (
	"os"
	"slices"
	"strings"
	"testing"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

func TestAReleasedSnapshotGainsWhatTodaysModelReads(t *testing.T) {
	today := []graph.Kind{{Name: "listener", Lag: "it drains"}}
	for _, release := range []string{"format-1", "a230237"} {
		saved, err := os.ReadFile("../testdata/" + release + "/snapshot.json")
		if err != nil {
			t.Fatal(err)
		}
		inv, err := ReadSnapshot(strings.NewReader(string(saved)), today)
		if err != nil {
			t.Fatal(err)
		}
		g := graph.Build(inv, graph.Settings{})
		listeners := graph.Key{Account: inv.Accounts[0].ID, Region: inv.Accounts[0].Regions[0], Kind: "listener"}
		if g.Kind("listener").Lag == "" || g.WhyUnlisted(listeners) != "" {
			t.Errorf("%s: its listeners are %+v; not listed: %q", release, g.Kind("listener"), g.WhyUnlisted(listeners))
		}
		if release == "a230237" && !g.Kind("alarm").Redated {
			t.Error("the traits that the snapshot has are lost")
		}
	}
}

func TestWordsForTheOperatorBecomeFields(t *testing.T) {
	r := &graph.Resource{Facts: map[string]string{"trusts": "ec2.amazonaws.com, ecs-tasks.amazonaws.com"}}
	r.Abandons = []string{"assets (Assets, AWS::S3::Bucket)", "(Seeder, Custom::Seeder)"}
	for range 2 { // the second time, it is as this release writes it
		upgradeResource(r)
		if len(r.Trusts) != 2 || r.Trusts[1] != "ecs-tasks.amazonaws.com" || !slices.Equal(r.AbandonIDs, []string{"assets", ""}) {
			t.Errorf("it trusts %q, and abandons %q", r.Trusts, r.AbandonIDs)
		}
	}
}

func TestAFirstReleasesConsentCoversAllThatItDid(t *testing.T) {
	p := &plan.Plan{Steps: []plan.Step{{Item: graph.Item{Key: graph.Key{ID: "orders"}}, Snapshot: true}, {}},
		Consented: []plan.Hold{{Consent: graph.Breakage}, {Consent: graph.Likely}, {Consent: graph.Data, Sort: graph.ObjectStopLoses}}}
	upgradePlan(p)
	var sorts []graph.ObjectionSort
	for _, h := range p.Consented {
		sorts = append(sorts, h.Sort)
	}
	want := []graph.ObjectionSort{graph.ObjectUsed, graph.ObjectManaged, graph.ObjectController, graph.ObjectBreaks, "", graph.ObjectStopLoses}
	if !slices.Equal(sorts, want) {
		t.Errorf("the consents cover %q, want %q", sorts, want)
	}
	if !strings.HasPrefix(p.Steps[0].SnapshotName, "unsnarl-orders-") || p.Steps[1].SnapshotName != "" {
		t.Errorf("the final snapshots are %q and %q", p.Steps[0].SnapshotName, p.Steps[1].SnapshotName)
	}
}
