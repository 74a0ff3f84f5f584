package query_test

import (
	"testing"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
	"unsnarl/graph/query"
)

func filterable() *graph.Graph {
	resource := func(kind, id, name string, tags map[string]string, links ...graph.Link) *graph.Resource {
		return &graph.Resource{Key: graph.Key{Account: "1", Region: "r", Kind: kind, ID: id}, Name: name, Tags: tags, Links: links}
	}
	kinds := []graph.Kind{{Name: "subnet", Noun: "subnet", Placement: true}, {Name: "volume", Noun: "volume"}}
	return graph.Build(graph.Inventory{Accounts: []graph.Account{{ID: "1"}}, Kinds: kinds, Resources: []*graph.Resource{
		resource("subnet", "a", "Private", map[string]string{"kubernetes.io/cluster/old": "owned", "aws:Team": "Web"}),
		resource("volume", "b", "cache", map[string]string{"kubernetes.io/cluster/old-2": "shared"}, Link(graph.Blocks, "a")),
	}}, graph.Settings{})
}

func TestFilter(t *testing.T) {
	g := filterable()
	for typed, want := range map[string]string{
		"": "ab", "PRIV": "a", "kind:vol": "b", "tag:aws:team=web": "a", "tag:kubernetes.io": "ab", "owner:old": "a", "owner:ol": "",
		"state:blocked": "a", "state:r": "b", "is:orphan": "a", "is:shared cache": "b", "-is:orphan": "b", "kind:subnet cache": "",
	} {
		filter, err := query.ParseFilter(typed)
		got := ""
		for _, n := range g.Nodes {
			if filter.Matches(n) {
				got += n.ID
			}
		}
		if err != nil || got != want {
			t.Errorf("%q matches %q, want %q (%v)", typed, got, want, err)
		}
	}
	for _, q := range []string{"state:gone", "is:big"} {
		if _, err := query.ParseFilter(q); err == nil {
			t.Errorf("%q was accepted", q)
		}
	}
}

func FuzzFilter(f *testing.F) {
	f.Add("kind:subnet -tag:a=b is:orphan İ")
	f.Add("kind:ec2,iam -10.0.0.1 [::1]:80 vpc:a -contact:none,web")
	g := filterable()
	f.Fuzz(func(t *testing.T, q string) {
		filter, err := query.ParseFilter(q)
		narrower, _ := query.ParseFilter("kind:subnet " + q) // in front, since q may leave a quote open
		for _, n := range g.Nodes {
			if err == nil && narrower.Matches(n) && !filter.Matches(n) {
				t.Errorf("a further word widened %q", q)
			}
		}
		if found := query.Filtered(g, query.Selected{Sure: g.Nodes}, filter); len(found.Doubts) > len(found.Likely) {
			t.Errorf("%q has a doubt about a resource that it is sure of", q)
		}
	})
}
