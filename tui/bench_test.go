package tui

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
)

const largeAccount = 100_000

// synthetic makes an account of one VPC per 10,000 resources. Each instance has
// an interface and a volume, and sits in a subnet and a group; all share one tag.
func synthetic(size int) graph.Inventory {
	const account, region = "123456789012", "us-east-1"
	inv := graph.Inventory{Taken: time.Now(), Accounts: []graph.Account{{ID: account, Regions: []string{region}}}, Kinds: []graph.Kind{
		{Name: "vpc", Noun: "VPC", Verb: "delete", Landmark: true, Network: true, Plumbing: true},
		{Name: "subnet", Noun: "subnet", Verb: "delete", Plumbing: true},
		{Name: "security-group", Noun: "security group", Verb: "delete", Plumbing: true, Supports: true},
		{Name: "instance", Noun: "instance", Verb: "terminate", Live: true},
		{Name: "network-interface", Noun: "network interface", Verb: "delete", Interface: true, Plumbing: true},
		{Name: "volume", Noun: "volume", Verb: "delete", Supports: true},
	}}
	link := func(relation graph.Relation, to *graph.Resource) graph.Link {
		return graph.Link{Relation: relation, To: graph.Ref{Kind: to.Kind, ID: to.ID}, Why: "{a} is in {b}"}
	}
	add := func(kind string, links ...graph.Link) *graph.Resource {
		n := len(inv.Resources)
		r := &graph.Resource{
			Key:  graph.Key{Account: account, Region: region, Kind: kind, ID: fmt.Sprintf("%s-%017x", kind[:3], n)},
			Name: fmt.Sprintf("Web-%d-%s", n, kind), Links: links,
			Created: inv.Taken.Add(-time.Duration(n+2) * time.Hour / 10),
			Tags:    map[string]string{"env": "Prod", "team": fmt.Sprintf("team-%d", n/2500)},
		}
		inv.Resources = append(inv.Resources, r)
		return r
	}
	var vpc, subnet, group *graph.Resource
	for i := 0; len(inv.Resources) < size; i++ {
		if i%3300 == 0 {
			vpc = add("vpc")
		}
		if i%100 == 0 {
			subnet, group = add("subnet", link(graph.Blocks, vpc)), add("security-group", link(graph.Blocks, vpc))
		}
		instance := add("instance")
		instance.Monthly = float64(7 + i%90)
		add("network-interface", link(graph.PartOf, instance), link(graph.Blocks, subnet), link(graph.Blocks, group)).Fixed = true
		add("volume", link(graph.PartOf, instance)).Fixed = true
		inv.Resources[len(inv.Resources)-1].Monthly = 1
	}
	return inv.AllListed()
}

var largeCatalog = sync.OnceValue(func() *catalog {
	return newCatalog(graph.Build(synthetic(largeAccount), graph.Settings{}), outline{order: graph.ByCost, grouping: byContact})
})

// largeModel has the cursor on a tag that everything carries.
func largeModel() *model {
	m := newModel(context.Background(), Options{})
	m.outline = largeCatalog().outline
	m.tree.load(largeCatalog())
	m.Update(tea.WindowSizeMsg{Width: 160, Height: 45})
	m.tree.show(tagsView)
	m.tree.moveTo(slices.IndexFunc(m.tree.rows, func(r row) bool { return r.group.name == "env=Prod" }))
	return m
}

func BenchmarkFirstFrame(b *testing.B) {
	for b.Loop() {
		m := newModel(context.Background(), Options{})
		m.Init()
		m.View()
	}
}

// BenchmarkKey times one key and the frame after it, taking the keys in turn.
func BenchmarkKey(b *testing.B) {
	for _, bench := range []struct{ name, before, keys string }{
		{"move", "E", "down"},
		{"page", "E", "pgdown pgup"},
		{"fold", "right down", "right left"},
		{"fold among expanded rows", "E down down", "left right"},
		{"expand everything", "", "E"},
		{"mark a row", "E down", "space"},
		{"mark everything", "", "space"},
		{"table: move", "6 E", "down"},
		{"table: fold", "6 E", "left right"},
		{"table: mark a row", "6 E down", "space"},
		{"table: mark everything", "6 E", "A"},
		{"table: move with everything marked", "6 E A", "down"},
		{"apps: move", "7 E", "down"},
		{"apps: fold", "7 E", "left right"},
		{"apps: mark a row", "7 E", "space"},
		{"apps: go to a row's app", "5 E down down down", "7 b"},
		{"mark a range", "6 E down space end", "V"},
		{"list the actions", "5 E", ". esc"},
		{"switch view", "", "5 1"},
		{"type in the filter", "/ w", "e backspace"},
	} {
		b.Run(bench.name, func(b *testing.B) { timeKeys(b, largeModel(), bench.before, bench.keys) })
	}
}

// BenchmarkKeyWhileBusy does the same while catalogs are built one after
// another, as during a scan or a run, with a run's rows and strip on the screen.
func BenchmarkKeyWhileBusy(b *testing.B) {
	c := largeCatalog()
	running := &job{subject: "everything", plan: &plan.Plan{Steps: make([]plan.Step, 100)}, planned: map[graph.Key]bool{}}
	running.view.total = len(c.Nodes)
	for _, n := range c.Nodes {
		running.planned[n.Key] = true
	}
	ctx, stop := context.WithCancel(context.Background())
	var builder sync.WaitGroup
	builder.Go(func() {
		for ctx.Err() == nil {
			newCatalog(c.Update(nil, nil), c.outline)
		}
	})
	defer builder.Wait()
	defer stop()
	for _, bench := range []struct{ name, before, keys string }{
		{"move", "E", "down"},
		{"fold", "right down", "right left"},
		{"mark a row", "E down", "space"},
		{"filter", "/ w", "e backspace"},
	} {
		b.Run(bench.name, func(b *testing.B) {
			m := largeModel()
			m.jobs = []*job{running}
			timeKeys(b, m, bench.before, bench.keys)
		})
	}
}

func timeKeys(b *testing.B, m *model, before, keys string) {
	for _, key := range keyPresses(before) {
		m.Update(key)
	}
	presses := keyPresses(keys)
	for i := 0; b.Loop(); i++ {
		m.Update(presses[i%len(presses)])
		m.View()
	}
	b.ReportMetric(float64(len(m.tree.rows)), "rows")
}

// BenchmarkAdopt times the one part of a new graph that keys must wait for, at
// its worst: everything is marked and expanded, and the cursor is at the end.
func BenchmarkAdopt(b *testing.B) {
	m := largeModel()
	for _, key := range keyPresses("space E end") {
		m.Update(key)
	}
	sketch := m.tree.sketch()
	sketch.load(largeCatalog())
	places := sketch.placesIn(sketch.Graph)
	for b.Loop() {
		m.tree.adopt(sketch)
		m.marks.carry(places, len(places))
		m.View()
	}
}

// BenchmarkFilter times the work that a command does for each change of the filter.
func BenchmarkFilter(b *testing.B) {
	for _, typed := range []string{"we", "4242"} {
		b.Run(typed, func(b *testing.B) {
			m := largeModel()
			filter, err := query.ParseFilter(typed)
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				m.tree.setFilter(filter, nil)
			}
		})
	}
}

// BenchmarkCatalog times the work that a command does for each new graph.
func BenchmarkCatalog(b *testing.B) {
	c := largeCatalog()
	for b.Loop() {
		newCatalog(c.Graph, c.outline)
	}
}
