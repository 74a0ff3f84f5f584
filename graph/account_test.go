package graph_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
)

var today = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // when a synctest clock starts

const day = 24 * time.Hour

// account is an inventory made by hand, of one account in the region "r".
type account struct {
	graph.Inventory
	settings graph.Settings
}

func newAccount() *account {
	kinds := append(slices.Clone(testKinds),
		graph.Kind{Name: "vpc", Network: true}, graph.Kind{Name: "network-interface", Interface: true},
		graph.Kind{Name: "subnet", Placement: true}, graph.Kind{Name: "security-group", Placement: true},
		graph.Kind{Name: "volume", Snapshot: graph.SnapshotOffered, Abilities: graph.Abilities{Measured: true}},
		graph.Kind{Name: "instance", Live: true, Touches: []string{"security-group", "instance-profile"}, Abilities: graph.Abilities{Parks: true, Measured: true}},
		graph.Kind{Name: "function", Live: true, Touches: []string{"iam-role"}},
		graph.Kind{Name: "db-instance", Restarts: true, Live: true, Snapshot: graph.SnapshotDefault, Abilities: graph.Abilities{Parks: true, Measured: true}},
		graph.Kind{Name: "auto-scaling-group", Starter: true}, graph.Kind{Name: "stack", Live: true, Stack: true, Owner: "stack"},
		graph.Kind{Name: "build", Touches: []string{"security-group"}},
		graph.Kind{Name: "iam-role", Global: true, Assumer: true}, graph.Kind{Name: "instance-profile", Global: true, Hollow: true},
		graph.Kind{Name: "zone", Global: true, Container: true}, graph.Kind{Name: "record", Global: true, Pointer: true},
		graph.Kind{Name: graph.Unsupported})
	for i := range kinds {
		kinds[i].Noun, kinds[i].Verb = kinds[i].Name, "delete"
	}
	return &account{Inventory: graph.Inventory{Taken: today, Kinds: kinds, Accounts: []graph.Account{{ID: "1", Regions: []string{"r"}}}}}
}

func (a *account) kind(name string) *graph.Kind {
	return &a.Kinds[slices.IndexFunc(a.Kinds, func(k graph.Kind) bool { return k.Name == name })]
}

func (a *account) add(kind, id string, links ...graph.Link) *graph.Resource {
	r := &graph.Resource{Key: graph.Key{Account: "1", Region: "r", Kind: kind, ID: id}, Links: links}
	if a.kind(kind).Global {
		r.Region = graph.Global
	}
	a.Resources = append(a.Resources, r)
	return r
}

// loose adds a resource that its kind calls an orphan if nothing uses it.
func (a *account) loose(kind, id string, links ...graph.Link) *graph.Resource {
	r := a.add(kind, id, links...)
	r.OrphanRule = &graph.OrphanRule{Reason: "nothing uses it"}
	return r
}

// owned adds a resource of the cluster "old".
func (a *account) owned(kind, id string, links ...graph.Link) *graph.Resource {
	r := a.add(kind, id, links...)
	r.Tags = tagged("kubernetes.io/cluster/old=owned")
	return r
}

func (a *account) get(id string) *graph.Resource {
	return a.Resources[slices.IndexFunc(a.Resources, func(r *graph.Resource) bool { return r.ID == id })]
}

func (a *account) remove(id string) {
	a.Resources = slices.DeleteFunc(a.Resources, func(r *graph.Resource) bool { return r.ID == id })
}

// listAllBut records that every kind was listed, but for some.
func (a *account) listAllBut(unlisted ...string) {
	a.Listed = []graph.Listing{{Account: "1", Region: "r"}, {Account: "1", Region: graph.Global}}
	for _, k := range a.Kinds {
		listing := &a.Listed[0]
		if k.Global {
			listing = &a.Listed[1]
		}
		if !slices.Contains(unlisted, k.Name) {
			listing.Kinds = append(listing.Kinds, k.Name)
		}
	}
}

func (a *account) blind(kind string) {
	a.Blind = append(a.Blind, graph.Gap{Account: "1", Region: "r", Kind: kind, Denied: true, Action: kind + ":List"})
}

// inventory has every kind listed, unless the test says otherwise.
func (a *account) inventory() graph.Inventory {
	if a.Listed != nil {
		return a.Inventory
	}
	return a.AllListed()
}

func (a *account) graph() *graph.Graph { return graph.Build(a.inventory(), a.settings) }

func (a *account) node(id string) *graph.Node { return a.graph().Node(a.get(id).Key) }

// plan selects and plans. The changes are made to the request.
func (a *account) plan(t *testing.T, s query.Selection, changes ...func(*plan.Request)) *plan.Plan {
	t.Helper()
	g := a.graph()
	selected, err := query.Select(g, s)
	if err != nil {
		t.Fatal(err)
	}
	req := plan.Request{}.Of(selected)
	for _, change := range changes {
		change(&req)
	}
	plan, err := plan.Make(g, req)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func named(ids ...string) query.Selection { return query.Selection{Refs: ids} }

func allow(consents ...graph.Consent) func(*plan.Request) {
	return func(req *plan.Request) { req.Allow = consents }
}

func subtree(req *plan.Request) { req.Subtree = true }
func sweep(req *plan.Request)   { req.Sweep = true }

func tagged(pairs ...string) map[string]string {
	all := map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		all[key] = value
	}
	return all
}

// linkWith is a link with some of its flags set.
func linkWith(relation graph.Relation, to string, flags graph.Link) graph.Link {
	plain := link(relation, to)
	flags.Relation, flags.To.ID, flags.Why = relation, to, plain.Why
	return flags
}

func idsOf(nodes []*graph.Node) string {
	var ids []string
	for _, n := range nodes {
		ids = append(ids, n.ID)
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func wantPlanned(t *testing.T, plan *plan.Plan, want string) {
	t.Helper()
	if got := strings.Join(slices.Sorted(maps.Keys(planned(plan))), " "); got != want || !plan.Runnable() {
		t.Errorf("the plan takes %q, want %q; held back: %+v", got, want, plan.Held)
	}
}

func wantHeld(t *testing.T, p *plan.Plan, id string, sort graph.ObjectionSort) {
	t.Helper()
	if p.Runnable() || !slices.ContainsFunc(p.Held, func(h plan.Hold) bool { return h.ID == id && h.Sort == sort }) {
		t.Errorf("want %s held as %s; held back: %+v", id, sort, p.Held)
	}
}

func wantWords(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q does not say %q", got, want)
	}
}

func warnings(plan *plan.Plan) string { return strings.Join(plan.Warnings, "\n") }

func activity(state graph.Use) *graph.Activity {
	return &graph.Activity{State: state, Evidence: "metrics say " + string(state)}
}
