// Package graphtest builds small accounts by hand, for the tests of the model and its stages.
package graphtest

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

var Today = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // when a synctest clock starts

const Day = 24 * time.Hour

// Account is an inventory made by hand, of one account in the region "r".
type Account struct {
	graph.Inventory
	Settings graph.Settings
}

func NewAccount() *Account {
	kinds := append(slices.Clone(PlainKinds),
		graph.Kind{Name: "vpc", Network: true}, graph.Kind{Name: "network-interface", Interface: true},
		graph.Kind{Name: "subnet", Placement: true}, graph.Kind{Name: "security-group", Placement: true},
		graph.Kind{Name: "volume", Snapshot: graph.SnapshotOffered, Abilities: graph.Abilities{Measured: true}},
		graph.Kind{Name: "instance", Live: true, Touches: []string{"security-group", "instance-profile"},
			Abilities: graph.Abilities{Parks: true, Measured: true}},
		graph.Kind{Name: "function", Live: true, Touches: []string{"iam-role"}},
		graph.Kind{Name: "db-instance", Restarts: true, Live: true, Snapshot: graph.SnapshotDefault,
			Abilities: graph.Abilities{Parks: true, Measured: true}},
		graph.Kind{Name: "auto-scaling-group", Starter: true}, graph.Kind{Name: "stack", Live: true, Stack: true, Owner: "stack"},
		graph.Kind{Name: "build", Touches: []string{"security-group"}},
		graph.Kind{Name: "iam-role", Global: true, Assumer: true}, graph.Kind{Name: "instance-profile", Global: true, Hollow: true},
		graph.Kind{Name: "zone", Global: true, Container: true}, graph.Kind{Name: "record", Global: true, Pointer: true},
		graph.Kind{Name: graph.Unsupported})
	for i := range kinds {
		kinds[i].Noun, kinds[i].Verb = kinds[i].Name, "delete"
	}
	return &Account{Inventory: graph.Inventory{Taken: Today, Kinds: kinds, Accounts: []graph.Account{{ID: "1", Regions: []string{"r"}}}}}
}

func (a *Account) Kind(name string) *graph.Kind {
	return &a.Kinds[slices.IndexFunc(a.Kinds, func(k graph.Kind) bool { return k.Name == name })]
}

func (a *Account) Add(kind, id string, links ...graph.Link) *graph.Resource {
	r := &graph.Resource{Key: graph.Key{Account: "1", Region: "r", Kind: kind, ID: id}, Links: links}
	if a.Kind(kind).Global {
		r.Region = graph.Global
	}
	a.Resources = append(a.Resources, r)
	return r
}

// Loose adds a resource that its kind calls an orphan if nothing uses it.
func (a *Account) Loose(kind, id string, links ...graph.Link) *graph.Resource {
	r := a.Add(kind, id, links...)
	r.OrphanRule = &graph.OrphanRule{Reason: "nothing uses it"}
	return r
}

// Owned adds a resource of the cluster "old".
func (a *Account) Owned(kind, id string, links ...graph.Link) *graph.Resource {
	r := a.Add(kind, id, links...)
	r.Tags = Tagged("kubernetes.io/cluster/old=owned")
	return r
}

func (a *Account) Get(id string) *graph.Resource {
	return a.Resources[slices.IndexFunc(a.Resources, func(r *graph.Resource) bool { return r.ID == id })]
}

func (a *Account) Remove(id string) {
	a.Resources = slices.DeleteFunc(a.Resources, func(r *graph.Resource) bool { return r.ID == id })
}

// ListAllBut records that every kind was listed, but for some.
func (a *Account) ListAllBut(unlisted ...string) {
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

func (a *Account) Deny(kind string) {
	a.Blind = append(a.Blind, graph.Gap{Account: "1", Region: "r", Kind: kind, Denied: true, Action: kind + ":List"})
}

// Scan has every kind listed, unless the test says otherwise.
func (a *Account) Scan() graph.Inventory {
	if a.Listed != nil {
		return a.Inventory
	}
	return a.AllListed()
}

func (a *Account) Build() *graph.Graph { return graph.Build(a.Scan(), a.Settings) }

func (a *Account) Node(id string) *graph.Node { return a.Build().Node(a.Get(id).Key) }

// Plan selects and plans. The changes are made to the request.
func (a *Account) Plan(t *testing.T, s query.Selection, changes ...func(*plan.Request)) *plan.Plan {
	t.Helper()
	g := a.Build()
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

func Named(ids ...string) query.Selection { return query.Selection{Refs: ids} }

func Allow(consents ...graph.Consent) func(*plan.Request) {
	return func(req *plan.Request) { req.Allow = consents }
}

func Subtree(req *plan.Request) { req.Subtree = true }
func Sweep(req *plan.Request)   { req.Sweep = true }

func Tagged(pairs ...string) map[string]string {
	all := map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		all[key] = value
	}
	return all
}

// LinkWith is a link with some of its flags set.
func LinkWith(relation graph.Relation, to string, flags graph.Link) graph.Link {
	plain := Link(relation, to)
	flags.Relation, flags.To.ID, flags.Why = relation, to, plain.Why
	return flags
}

func IDsOf(nodes []*graph.Node) string {
	var ids []string
	for _, n := range nodes {
		ids = append(ids, n.ID)
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func WantPlanned(t *testing.T, plan *plan.Plan, want string) {
	t.Helper()
	if got := strings.Join(slices.Sorted(maps.Keys(Planned(plan))), " "); got != want || !plan.Runnable() {
		t.Errorf("the plan takes %q, want %q; held back: %+v", got, want, plan.Held)
	}
}

func WantHeld(t *testing.T, p *plan.Plan, id string, sort graph.ObjectionSort) {
	t.Helper()
	if p.Runnable() || !slices.ContainsFunc(p.Held, func(h plan.Hold) bool { return h.ID == id && h.Sort == sort }) {
		t.Errorf("want %s held as %s; held back: %+v", id, sort, p.Held)
	}
}

func WantWords(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q does not say %q", got, want)
	}
}

func Warnings(plan *plan.Plan) string { return strings.Join(plan.Warnings, "\n") }

func Activity(state graph.Use) *graph.Activity {
	return &graph.Activity{State: state, Evidence: "metrics say " + string(state)}
}

var PlainKinds = []graph.Kind{
	{Name: "thing", Noun: "thing", Verb: "delete"},
	{Name: "rule", Noun: "rule", Verb: "revoke", Attachment: true, Severable: true},
	{Name: "binding", Noun: "binding", Verb: "detach", Attachment: true},
}

func Link(relation graph.Relation, to string) graph.Link {
	return graph.Link{Relation: relation, To: graph.Ref{ID: to}, Why: "{a} " + string(relation) + " {b}"}
}

func Linked(r *graph.Resource, relation graph.Relation, among map[string]bool) bool {
	return slices.ContainsFunc(r.Links, func(l graph.Link) bool { return l.Relation == relation && among[l.To.ID] })
}

func Planned(plan *plan.Plan) map[string]bool {
	ids := map[string]bool{}
	for _, item := range plan.Items() {
		ids[item.ID] = true
	}
	return ids
}

// Inherited is an account of several teams, with their costs and ages.
func Inherited() *Account {
	a := NewAccount()
	add := func(kind, id string, usd float64, age time.Duration, pairs ...string) *graph.Resource {
		r := a.Add(kind, id)
		r.Monthly, r.Tags, r.Created = usd, Tagged(pairs...), Today.Add(-age)
		return r
	}
	add("volume", "a", 8, 100*Day, "Owner=data-eng@example.com", "team=data")
	add("volume", "b", 2, 10*Day, "owner=Data_Eng", "Team=Data")
	add("instance", "c", 0, 200*Day, "acme:created-by=DataEng", "Owner=terraform").Unpriced = true
	add("db-instance", "d", 700, 0, "team=data").Running = true
	add("thing", "e", 0, Day).Name = "HTTP:80 web:prod"
	a.Get("d").Created = time.Time{}
	return a
}
