package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// This file converts what earlier releases wrote, as it is read. No other package asks which release wrote a file.

// savedKind is a kind in a snapshot. Earlier releases put some of its fields in an object of their own.
type savedKind struct {
	graph.Kind
	Traits json.RawMessage `json:"traits"`
}

// upgradeSnapshot converts an old snapshot. It copies from today's kinds the flags that earlier releases did not save.
func upgradeSnapshot(inv graph.Inventory, saved []savedKind, today []graph.Kind) (graph.Inventory, error) {
	for _, old := range saved {
		k := old.Kind
		if old.Traits != nil {
			if err := json.Unmarshal(old.Traits, &k); err != nil {
				return inv, err
			}
		}
		if i := slices.IndexFunc(today, func(now graph.Kind) bool { return now.Name == k.Name }); i >= 0 {
			upgradeKind(&k, today[i])
		}
		inv.Kinds = append(inv.Kinds, k)
	}
	if inv.Listed == nil { // the first release listed every kind, and did not say so
		inv = inv.AllListed()
	}
	for _, r := range inv.Resources {
		upgradeResource(r)
	}
	return inv, nil
}

func upgradeKind(k *graph.Kind, now graph.Kind) {
	k.Network, k.Interface, k.Placement, k.Stack = now.Network, now.Interface, now.Placement, now.Stack
	k.Assumer, k.Hollow, k.Starter, k.Restarts = now.Assumer, now.Hollow, now.Starter, now.Restarts
	k.Plumbing, k.Owner, k.Quota, k.Lag = now.Plumbing, now.Owner, now.Quota, now.Lag
	k.Serves, k.Supports, k.Watches, k.Numbered, k.Backup = now.Serves, now.Supports, now.Watches, now.Numbered, now.Backup
	k.Tagless, k.Loads, k.Beside = now.Tagless, now.Loads, now.Beside
}

// upgradeResource fills in the fields that earlier releases stored only as display text.
func upgradeResource(r *graph.Resource) {
	if r.Trusts == nil && r.Facts["trusts"] != "" {
		r.Trusts = strings.Split(r.Facts["trusts"], ", ")
	}
	if r.Kind == "network-interface" && r.Hosts == nil && r.Facts["address"] != "" {
		r.Hosts = []string{r.Facts["address"]}
	}
	if r.Kind == "log-group" && r.Facts != nil && r.Facts["retention"] == "" {
		r.Facts[graph.ExpiresFact] = graph.Never
	}
	for _, member := range r.Abandons[min(len(r.AbandonIDs), len(r.Abandons)):] {
		id, _, _ := strings.Cut(member, "(") // "my-bucket (Assets, AWS::S3::Bucket)"
		r.AbandonIDs = append(r.AbandonIDs, strings.TrimSpace(id))
	}
}

// sortsOf lists what each consent covered in the first release, whose plans name a consent and not the objection that it overruled.
var sortsOf = map[graph.Consent][]graph.ObjectionSort{
	graph.Data:      {graph.ObjectData},
	graph.Foreign:   {graph.ObjectForeign},
	graph.Breakage:  {graph.ObjectUsed, graph.ObjectManaged, graph.ObjectController, graph.ObjectBreaks},
	graph.Unprotect: {graph.ObjectProtected},
	graph.Gaps:      {graph.ObjectUnknown},
}

// upgradePlan converts a plan of the first release. It repeats each consented hold for every sort of objection that its consent
// covered, and names the final snapshots.
func upgradePlan(p *plan.Plan) {
	consented := []plan.Hold{}
	for _, h := range p.Consented {
		sorts := sortsOf[h.Consent]
		if h.Sort != "" || sorts == nil {
			sorts = []graph.ObjectionSort{h.Sort}
		}
		for _, h.Sort = range sorts {
			consented = append(consented, h)
		}
	}
	p.Consented = consented
	for i, s := range p.Steps {
		if s.Snapshot {
			p.Steps[i].SnapshotName = cmp.Or(s.SnapshotName, graph.SnapshotName(s.ID, time.Now()))
		}
	}
}

// upgraded returns the run with its resources as this release would have described them. redescribe does that for one resource.
func (run PastRun) upgraded(redescribe func(*graph.Resource) *graph.Resource) PastRun {
	if run.revision >= journalRevision {
		return run
	}
	run.Entries = slices.Clone(run.Entries)
	for i := range run.Entries {
		was := slices.Clone(run.Entries[i].Was)
		for j, r := range was {
			if r != nil {
				was[j] = redescribe(r)
			}
		}
		run.Entries[i].Was = was
	}
	return run
}
