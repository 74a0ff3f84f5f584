package plan_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
	"unsnarl/graph/plan"
)

// largeAccount makes clusters of 1,000 resources, each in a VPC of its own, half of them dead.
func largeAccount(size int) graph.Inventory {
	inv := graph.Inventory{Taken: time.Now(), Accounts: []graph.Account{{ID: "1", Regions: []string{"r"}}}, Kinds: slices.Clone(PlainKinds)}
	for _, name := range []string{"vpc", "subnet", "security-group", "network-interface", "volume", "role", "instance", "load-balancer"} {
		inv.Kinds = append(inv.Kinds, graph.Kind{Name: name, Noun: name, Verb: "delete", Live: name == "instance", Wait: time.Second,
			Network: name == "vpc", Interface: name == "network-interface", Placement: name == "subnet" || name == "security-group"})
	}
	for cluster := 0; len(inv.Resources) < size; cluster++ {
		var vpc string
		add := func(kind string, links ...graph.Link) *graph.Resource {
			id := fmt.Sprintf("%s-%017x", kind, len(inv.Resources)*2654435761)
			r := &graph.Resource{Key: graph.Key{Account: "1", Region: "r", Kind: kind, ID: id}, ARN: "arn:aws:ec2:r:1:" + id,
				Links: links, VPC: vpc, Monthly: 1, Name: "name-" + id, Raw: make([]byte, 700),
				Tags: map[string]string{fmt.Sprint("kubernetes.io/cluster/c", cluster): "owned", "team": "a"}}
			inv.Resources = append(inv.Resources, r)
			return r
		}
		vpc = add("vpc").ID
		role, previous := add("role").ID, add("security-group", Link(graph.Blocks, vpc)).ID
		for end := (cluster + 1) * 1000; len(inv.Resources) < end; {
			subnet, group := add("subnet", Link(graph.Blocks, vpc)).ID, add("security-group", Link(graph.Blocks, vpc)).ID
			add("rule", Link(graph.PartOf, group), Link(graph.Blocks, previous))
			add("rule", Link(graph.PartOf, previous), Link(graph.Blocks, group))
			for previous = group; len(inv.Resources)%100 < 97; {
				kind := []string{"instance", "load-balancer"}[cluster%2]
				whole := add(kind, Link(graph.Blocks, subnet), Link(graph.Blocks, group), Link(graph.Uses, role)).ID
				add("network-interface", Link(graph.PartOf, whole), Link(graph.Blocks, subnet), Link(graph.Blocks, group)).Fixed = true
				add("volume", Link(graph.PartOf, whole)).Fixed = true
			}
		}
	}
	return inv.AllListed()
}

// BenchmarkWholeAccount builds the graph, finds the orphans and plans the deletion of everything.
func BenchmarkWholeAccount(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			inv := largeAccount(size)
			var g *graph.Graph
			var p *plan.Plan
			for b.Loop() {
				g = graph.Build(inv, graph.Settings{})
				p, _ = plan.Make(g, plan.Request{Chosen: graph.Keys(g.Nodes), Allow: graph.Consents})
				if len(g.Orphans()) == 0 || p.Size() != len(g.Nodes) {
					b.Fatalf("%d orphans; %d of %d planned", len(g.Orphans()), p.Size(), len(g.Nodes))
				}
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-live")
			runtime.KeepAlive([]any{g, p})
		})
	}
}

// fleet makes instances that share a few subnets and groups, a role and a target group, as one large service does.
func fleet(size int) graph.Inventory {
	a := NewAccount()
	a.Add("vpc", "vpc")
	a.Add("iam-role", "role")
	a.Add("thing", "profile")
	a.Add("thing", "targets", Link(graph.Blocks, "vpc"))
	a.Add("binding", "profile-role", Link(graph.PartOf, "profile"), Link(graph.Blocks, "profile"), Link(graph.Blocks, "role"))
	for i := range 3 {
		a.Add("subnet", fmt.Sprint("subnet-", i), Link(graph.Blocks, "vpc"))
		a.Add("security-group", fmt.Sprint("group-", i), Link(graph.Blocks, "vpc"))
	}
	for i := range 60 {
		a.Add("rule", fmt.Sprint("rule-", i), Link(graph.PartOf, fmt.Sprint("group-", i%3)), Link(graph.Blocks, fmt.Sprint("group-", (i+1)%3)))
		a.Add("binding", fmt.Sprint("policy-", i), Link(graph.PartOf, "role"), Link(graph.Blocks, "role"))
	}
	for i := range size {
		id, subnet := fmt.Sprintf("i-%017x", i), Link(graph.Blocks, fmt.Sprint("subnet-", i%3))
		groups := []graph.Link{Link(graph.Blocks, "group-0"), Link(graph.Blocks, fmt.Sprint("group-", 1+i%2))}
		a.Add("instance", id, append(groups, subnet, Link(graph.Uses, "profile"), Link(graph.Blocks, "profile-role"))...)
		a.Add("network-interface", "eni-"+id, append(groups, subnet, Link(graph.PartOf, id))...).Fixed = true
		a.Add("volume", "vol-"+id, Link(graph.PartOf, id)).Fixed = true
		a.Add("rule", "target-"+id, Link(graph.PartOf, "targets"), Link(graph.Uses, id))
	}
	return a.Scan()
}

// BenchmarkSharedByAFleet plans the deletion of 10,000 instances with all that they share.
func BenchmarkSharedByAFleet(b *testing.B) {
	g := graph.Build(fleet(10_000), graph.Settings{})
	b.ReportAllocs()
	for b.Loop() {
		plan, _ := plan.Make(g, plan.Request{Chosen: graph.Keys(g.Nodes), Allow: graph.Consents})
		if plan.Size() != len(g.Nodes) {
			b.Fatalf("%d of %d planned", plan.Size(), len(g.Nodes))
		}
	}
}

// revisions makes task definitions that share a role and their family's name, which is also that of their repository.
// All but the newest are unused.
func revisions(size int) graph.Inventory {
	a := NewAccount()
	a.Loose("iam-role", "role")
	a.Add("vpc", "repository").Aliases = []string{"web"}
	repository := graph.Link{Relation: graph.Uses, To: graph.Ref{Kind: "vpc", ID: "web"}}
	for i := range size {
		a.Loose("thing", fmt.Sprintf("web:%06d", i), Link(graph.Uses, "role"), repository).Aliases = []string{"web"}
	}
	a.Resources[len(a.Resources)-1].OrphanRule = nil
	return a.Scan()
}

// BenchmarkRevisions builds and plans an account in which everything asks about the same few resources.
func BenchmarkRevisions(b *testing.B) {
	for _, size := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			inv := revisions(size)
			for b.Loop() {
				g := graph.Build(inv, graph.Settings{})
				if p, _ := plan.Make(g, plan.Request{Chosen: graph.Keys(g.Nodes), Allow: graph.Consents}); p.Size() != len(g.Nodes) {
					b.Fatalf("%d of %d planned", p.Size(), len(g.Nodes))
				}
			}
		})
	}
}
