package query_test

import (
	"fmt"
	"strings"
	"testing"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
	"unsnarl/graph/names"
	"unsnarl/graph/query"
)

// findable has two VPCs that use the same addresses, and a team whose volume has no tag.
func findable() *Account {
	a := NewAccount()
	a.Kind("binding").Tagless = true
	in := func(vpc string, r *graph.Resource, hosts ...string) *graph.Resource {
		r.VPC, r.Hosts = vpc, hosts
		return r
	}
	in("v1", a.Add("vpc", "v1")).Name = "Shop"
	in("v2", a.Add("vpc", "v2")).Name = "lab"
	web := in("v1", a.Add("instance", "web", Link(graph.Blocks, "disk"), Link(graph.Blocks, "second")), "10.0.1.1")
	web.Tags, web.Facts = Tagged("team=payments"), map[string]string{"type": "t3.small", "status": "stopped"}
	in("v1", a.Add("network-interface", "first", Link(graph.PartOf, "web")), "10.0.1.1", "2600:1f18::a").Fixed = true
	in("v1", a.Add("network-interface", "second"), "10.0.1.2", "10.0.1.3")
	a.Add("volume", "disk").Facts = map[string]string{"type": "gp2"}
	a.Add("volume", "named").Name = "gp2 of 10.0.1.17"
	in("v2", a.Add("db-instance", "db")).Aliases = []string{"db.c1.rds.amazonaws.com"}
	in("v2", a.Add("network-interface", "of-db", Link(graph.PartOf, "db")), "10.0.1.3").Fixed = true
	a.Add("binding", "tie", Link(graph.PartOf, "db"))
	a.Add("thing", "logs").Facts = map[string]string{graph.ExpiresFact: graph.Never}
	a.Add("thing", "sealed").TagsUnread = "denied"
	return a
}

func TestAPlanIsSureOnlyOfWhatNamesAndTagsSelect(t *testing.T) {
	g := findable().Build()
	for _, c := range []struct{ where, sure, likely, doubt string }{
		{"T3.small", "", "web", "only in a fact: type t3.small"},
		{"gp2", "named", "disk", "only in a fact: type gp2"},
		{"kind:volume -gp2", "", "", ""},
		{"10.0.1.1", "", "first web", "only an address"},
		{"10.0.1.17", "named", "", ""},
		{"10.0.1.2:22", "", "second web", "only an address"},
		{"2600:1F18:0::A", "", "first web", "only an address"},
		{"kind:volume -10.0.1.1", "disk", "named", "part of a longer address"},
		{"https://DB.c1.rds.amazonaws.com./x", "", "db", "only an address"},
		{"db.c1.rds.amazonaws.com:5432", "", "db", "only an address"},
		{"contact:payments", "first web", "disk second", "instance web uses it, and no other team does"},
		{"-contact:none", "first web", "disk second", "its contact is payments only because"},
		{"kind:volume contact:none", "named", "", ""},
		{"kind:volume -contact:payments", "named", "", ""},
		{"kind:volume contact:none,payments", "disk named", "", ""},
		{"vpc:shop", "first second v1 web", "", ""},
		{"vpc:v2", "db of-db tie v2", "", ""},
		{"is:stopped", "web", "", ""},
		{"is:unexpiring", "logs", "", ""},
		{"is:untagged kind:thing,binding,instance", "logs", "", ""},
		{"kind:ec2,RDS", "db web", "", ""},
		{"kind:virtualprivatecloud", "", "v1 v2", "write vpc to be sure"},
	} {
		got, err := query.Select(g, query.Selection{Where: c.where})
		if err != nil || IDsOf(got.Sure) != c.sure || IDsOf(got.Likely) != c.likely {
			t.Errorf("%s selects %q, and likely %q; want %q and %q (%v)", c.where, IDsOf(got.Sure), IDsOf(got.Likely), c.sure, c.likely, err)
		}
		for _, n := range got.Likely {
			WantWords(t, got.Doubts[n.Key], c.doubt)
		}
	}
}

func TestAReviewSaysWhyAMatchIsOnlyLikely(t *testing.T) {
	a := findable()
	a.Remove("sealed")
	p := a.Plan(t, query.Selection{Where: "t3.small"})
	if len(p.Steps) > 0 || len(p.Suggested) != 1 {
		t.Fatalf("steps %+v; left out %+v", p.Steps, p.Suggested)
	}
	WantWords(t, p.Suggested[0].Reason, "only in a fact: type t3.small")
	WantPlanned(t, a.Plan(t, query.Selection{Where: "t3.small"}, Allow(graph.Likely)), "first web")
	if p := a.Plan(t, query.Selection{Where: "10.0.1.1"}); len(p.Suggested) != 1 {
		t.Errorf("an instance and its interface are left out apart: %+v", p.Suggested)
	}
}

func TestAnAddressLeadsToItsOwner(t *testing.T) {
	g := findable().Build()
	for ref, want := range map[string]string{
		"10.0.1.1": "web", "ip-10-0-1-2.ec2.internal": "web", "[2600:1f18::a]:443": "web", "mysql://u:made-up@DB.c1.rds.amazonaws.com/x": "db",
	} {
		got, err := query.Select(g, Named(ref))
		if err != nil || len(got.Sure) > 0 || IDsOf(got.Likely) != want || strings.Contains(fmt.Sprint(got.Doubts), "made-up") {
			t.Errorf("%s is surely %q, and likely %q: %v (%v)", ref, IDsOf(got.Sure), IDsOf(got.Likely), got.Doubts, err)
		}
	}
	if got, _ := query.Select(g, Named("10.0.1.1", "web")); IDsOf(got.Sure) != "web" || len(got.Likely) > 0 {
		t.Errorf("with its id too, it is surely %q", IDsOf(got.Sure))
	}
	asInterface := query.Selection{Refs: []string{"10.0.1.1"}, Kinds: []string{"network-interface"}}
	if got, _ := query.Select(g, asInterface); IDsOf(got.All()) != "first" {
		t.Errorf("as an interface it is %q", IDsOf(got.All()))
	}
	_, err := query.Select(g, Named("10.0.1.3"))
	for _, want := range []string{"is ambiguous", "db  (db-instance, r)  in vpc lab", "web  (instance, r)  in vpc Shop"} {
		WantWords(t, fmt.Sprint(err), want)
	}
	_, err = query.Select(g, Named("10.0.1.11"))
	WantWords(t, fmt.Sprint(err), "not found")
}

func TestAVPCMustExistAndBeOne(t *testing.T) {
	a := findable()
	_, err := query.Select(a.Build(), query.Selection{Where: "-vpc:shoq"})
	WantWords(t, fmt.Sprint(err), "no VPC")
	a.Get("v2").Name = "shop"
	if got, _ := query.Select(a.Build(), query.Selection{Where: "vpc:shop kind:vpc"}); len(got.Sure) > 0 || IDsOf(got.Likely) != "v1 v2" {
		t.Errorf("a name of two VPCs surely selects %q", IDsOf(got.Sure))
	}
}

func TestWordsForKinds(t *testing.T) {
	for word, want := range map[string]string{
		"ec2": "instance", "AMIs": "image", "s3": "s3-bucket", "buckets": "s3-bucket", "lambdas": "lambda-function", "sg": "security-group",
		"rds": "db-cluster db-instance", "eip": "elastic-ip", "elb": "classic-load-balancer load-balancer", "NAT gateway": "nat-gateway",
		"policies": "iam-policy", "logs": "log-group", "dynamodb": "dynamodb-table", "eni": "network-interface", "kms_aliases": "kms-alias",
		"alb": "load-balancer, loosely", "key": "key-pair kms-key, loosely", "route53": "health-check hosted-zone, loosely",
	} {
		meaning, err := query.ReadKind(word)
		got := strings.Join(meaning.Kinds, " ")
		if meaning.Loose {
			got += ", loosely"
		}
		if got != want {
			t.Errorf("%s is taken for %q, want %q (%v)", word, got, want, err)
		}
	}
	for _, k := range names.Known {
		if meaning, _ := query.ReadKind(k.Kind); len(meaning.Kinds) != 1 || meaning.Kinds[0] != k.Kind || meaning.Loose {
			t.Errorf("the name %s is taken for %+v", k.Kind, meaning)
		}
	}
	for word, want := range map[string]string{
		"volme": "did you mean volume", "lamda": "did you mean lambda-function", "snapshto": "did you mean snapshot", "balancer": "load-balancer",
		"gateway": "nat-gateway", "clustr": "db-cluster", "zzzzzzzz": `no kind "zzzzzzzz"; unsnarl kinds lists`,
	} {
		_, err := query.ReadKind(word)
		WantWords(t, fmt.Sprint(err), want)
	}
}

func TestMatchingAllocatesNothing(t *testing.T) {
	g := findable().Build()
	for _, typed := range []string{"t3", "10.0.1.1", "db.c1", "-vpc:shop", "kind:ec2,rds", "contact:payments", "is:stopped,untagged"} {
		filter, _ := query.ParseFilter(typed)
		if allocs := testing.AllocsPerRun(5, func() {
			for _, n := range g.Nodes {
				filter.Matches(n)
			}
		}); allocs > 0 {
			t.Errorf("%s makes %v allocations", typed, allocs)
		}
	}
}
