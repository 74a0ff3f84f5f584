package graph_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"unsnarl/graph"
)

// largeAccount makes clusters of 1,000 resources, each in a VPC of its own, half of them dead.
func largeAccount(size int) graph.Inventory {
	inv := graph.Inventory{Taken: time.Now(), Accounts: []graph.Account{{ID: "1", Regions: []string{"r"}}}, Kinds: slices.Clone(testKinds)}
	for _, name := range []string{"vpc", "subnet", "security-group", "network-interface", "volume", "role", "instance", "load-balancer"} {
		inv.Kinds = append(inv.Kinds, graph.Kind{Name: name, Noun: name, Verb: "delete", Live: name == "instance", Wait: time.Second})
	}
	for cluster := 0; len(inv.Resources) < size; cluster++ {
		var vpc string
		add := func(kind string, links ...graph.Link) *graph.Resource {
			id := fmt.Sprintf("%s-%017x", kind, len(inv.Resources)*2654435761)
			r := &graph.Resource{Key: graph.Key{Account: "1", Region: "r", Kind: kind, ID: id}, ARN: "arn:aws:ec2:r:1:" + id, Links: links, VPC: vpc, Monthly: 1,
				Name: "name-" + id, Tags: map[string]string{fmt.Sprint("kubernetes.io/cluster/c", cluster): "owned", "team": "a"}, Raw: make([]byte, 700)}
			inv.Resources = append(inv.Resources, r)
			return r
		}
		vpc = add("vpc").ID
		role, previous := add("role").ID, add("security-group", link(graph.Blocks, vpc)).ID
		for end := (cluster + 1) * 1000; len(inv.Resources) < end; {
			subnet, group := add("subnet", link(graph.Blocks, vpc)).ID, add("security-group", link(graph.Blocks, vpc)).ID
			add("rule", link(graph.PartOf, group), link(graph.Blocks, previous))
			add("rule", link(graph.PartOf, previous), link(graph.Blocks, group))
			for previous = group; len(inv.Resources)%100 < 97; {
				whole := add([]string{"instance", "load-balancer"}[cluster%2], link(graph.Blocks, subnet), link(graph.Blocks, group), link(graph.Uses, role)).ID
				add("network-interface", link(graph.PartOf, whole), link(graph.Blocks, subnet), link(graph.Blocks, group)).Fixed = true
				add("volume", link(graph.PartOf, whole)).Fixed = true
			}
		}
	}
	return inv
}

// BenchmarkWholeAccount builds the graph, finds the orphans and plans the deletion of everything.
func BenchmarkWholeAccount(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			inv := largeAccount(size)
			var g *graph.Graph
			var plan *graph.Plan
			for b.Loop() {
				g = graph.Build(inv, graph.Settings{})
				plan, _ = g.Plan(graph.Request{Chosen: graph.Keys(g.Nodes), Allow: graph.Consents})
				if len(g.Orphans()) == 0 || plan.Size() != len(g.Nodes) {
					b.Fatalf("%d orphans; %d of %d planned", len(g.Orphans()), plan.Size(), len(g.Nodes))
				}
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-live")
			runtime.KeepAlive([]any{g, plan})
		})
	}
}
