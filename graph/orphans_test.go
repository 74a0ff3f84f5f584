package graph_test

import (
	"testing"
	"time"

	"unsnarl/graph"
)

// standing says in a word what the graph makes of a resource.
func standing(n *graph.Node) string {
	switch {
	case n.Orphan != "" && n.Suspect != "":
		return "both"
	case n.Orphan != "":
		return "orphan"
	case n.Suspect != "":
		return "suspect"
	}
	return "neither"
}

type judgement struct {
	name   string
	change func(a *account, r *graph.Resource)
	want   string
}

func judge(t *testing.T, build func(*account) *graph.Resource, cases []judgement) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			a := newAccount()
			r := build(a)
			c.change(a, r)
			if n := a.node(r.ID); standing(n) != c.want {
				t.Errorf("it is %s (%s%s), want %s", standing(n), n.Orphan, n.Suspect, c.want)
			}
		})
	}
}

func TestWhatSpeaksAgainstAnUnusedResource(t *testing.T) {
	build := func(a *account) *graph.Resource {
		a.add("vpc", "vpc")
		r := a.loose("security-group", "group", link(graph.Blocks, "vpc"))
		r.VPC, r.Created = "vpc", today.Add(-30*day)
		return r
	}
	judge(t, build, []judgement{
		{"nothing", func(*account, *graph.Resource) {}, "orphan"},
		{"all was listed", func(a *account, _ *graph.Resource) { a.listAllBut() }, "orphan"},
		{"an unrelated kind was not listed", func(a *account, _ *graph.Resource) { a.listAllBut("volume") }, "orphan"},
		{"its users were not listed", func(a *account, _ *graph.Resource) { a.listAllBut("build") }, "suspect"},
		{"a blind spot", func(a *account, _ *graph.Resource) { a.blind("build") }, "suspect"},
		{"an undescribed user", func(a *account, _ *graph.Resource) { a.add("build", "b").Undescribed = true }, "suspect"},
		{"its kind's doubt", func(_ *account, r *graph.Resource) { r.OrphanRule.UnseenUser = "a peer may name it" }, "suspect"},
		{"users in any region", func(_ *account, r *graph.Resource) { r.OrphanRule.Everywhere = true }, "suspect"},
		{"a share", func(_ *account, r *graph.Resource) { r.Breaks = "it is shared" }, "suspect"},
		{"a volume claim", func(_ *account, r *graph.Resource) { r.Tags = tagged("kubernetes.io/created-for/pvc/name=db") }, "suspect"},
		{"too young", func(_ *account, r *graph.Resource) { r.OrphanRule.Period = 90 * day }, "neither"},
		{"old enough", func(_ *account, r *graph.Resource) { r.OrphanRule.Period = 7 * day }, "orphan"},
		{"it can start", func(_ *account, r *graph.Resource) { r.Starts = "it scales up" }, "neither"},
		{"a part at work", func(a *account, _ *graph.Resource) {
			a.add("thing", "listener", link(graph.PartOf, "group")).Working = "it redirects"
		}, "neither"},
		{"traffic", func(_ *account, r *graph.Resource) { r.Activity = activity(graph.Active) }, "neither"},
		{"a little traffic", func(_ *account, r *graph.Resource) {
			r.Activity = &graph.Activity{State: graph.Inactive, Daily: []float64{0, 20}}
		}, "suspect"},
		{"a kept VPC", func(a *account, _ *graph.Resource) { a.get("vpc").Tags = tagged(graph.KeepTag) }, "neither"},
		{"parked", func(_ *account, r *graph.Resource) { r.Tags = tagged(graph.ParkTag + "=2001-01-01") }, "neither"},
		{"a policy names it", func(a *account, _ *graph.Resource) {
			a.add("thing", "policy", linkWith(graph.Uses, "group", graph.Link{Weak: true}))
		}, "neither"},
		{"a stack retains it", func(a *account, _ *graph.Resource) {
			a.add("stack", "app", linkWith(graph.Manages, "group", graph.Link{InStack: graph.InStack{Retained: true}}))
		}, "neither"},
	})
}

func TestWhenAnOwnerIsDead(t *testing.T) {
	home := func(a *account) { a.owned("vpc", "vpc") }
	judge(t, func(a *account) *graph.Resource { return a.owned("volume", "data") }, []judgement{
		{"no home, one region", func(*account, *graph.Resource) {}, "suspect"},
		{"no home, all probed", func(a *account, _ *graph.Resource) { a.Accounts[0].AllProbed = true }, "orphan"},
		{"its network is here", func(a *account, _ *graph.Resource) { home(a) }, "orphan"},
		{"it runs elsewhere", func(a *account, r *graph.Resource) {
			home(a)
			a.Elsewhere = []*graph.Resource{{Key: graph.Key{Account: "1", Region: "far", Kind: "instance", ID: "node"}, Tags: r.Tags}}
		}, "neither"},
		{"it can scale up", func(a *account, _ *graph.Resource) {
			home(a)
			a.owned("auto-scaling-group", "nodes").Starts = "it may grow"
		}, "neither"},
		{"it is parked", func(a *account, _ *graph.Resource) {
			home(a)
			a.owned("auto-scaling-group", "nodes").Tags[graph.ParkTag] = "2001-01-01"
		}, "neither"},
		{"what could start was not listed", func(a *account, _ *graph.Resource) {
			home(a)
			a.listAllBut("auto-scaling-group")
		}, "suspect"},
		{"its volume claim died with it", func(a *account, r *graph.Resource) {
			home(a)
			r.Tags["CSIVolumeName"] = "pvc-1"
		}, "orphan"},
		{"a stranger's function uses it", func(a *account, _ *graph.Resource) {
			home(a)
			a.add("function", "other", link(graph.Uses, "data"))
		}, "neither"},
		{"only its own policy names it", func(a *account, _ *graph.Resource) {
			home(a)
			a.owned("thing", "policy", linkWith(graph.Uses, "data", graph.Link{Weak: true}))
		}, "orphan"},
		{"a suspect needs it", func(a *account, _ *graph.Resource) {
			home(a)
			a.owned("thing", "image", link(graph.Blocks, "data")).Breaks = "it is shared"
		}, "suspect"},
		{"something kept needs it", func(a *account, _ *graph.Resource) {
			home(a)
			a.add("thing", "backup", link(graph.Uses, "data")).Tags = tagged(graph.KeepTag)
		}, "neither"},
		{"a stack left it behind", func(_ *account, r *graph.Resource) { r.Tags = tagged("aws:cloudformation:stack-name=app") }, "suspect"},
	})
}

func TestGlobalResourcesNeedEveryRegion(t *testing.T) {
	judge(t, func(a *account) *graph.Resource { return a.loose("iam-role", "role") }, []judgement{
		{"one region", func(*account, *graph.Resource) {}, "suspect"},
		{"all regions", func(a *account, _ *graph.Resource) { a.Accounts[0].AllRegions = true }, "orphan"},
		{"a profile with no role", func(_ *account, r *graph.Resource) { r.Kind = "instance-profile" }, "orphan"},
	})
}

func TestALinkDanglesOnlyIfItsTargetWasLookedFor(t *testing.T) {
	const host = "shop.elb.amazonaws.com"
	build := func(a *account) *graph.Resource {
		dangling := graph.Link{To: graph.Ref{Kind: "thing", Region: "r"}, InUsage: graph.InUsage{Dangling: "its target is gone"}}
		return a.add("record", "www", linkWith(graph.Uses, host, dangling))
	}
	inAnotherAccount := func(a *account, name string) {
		a.Accounts = append(a.Accounts, graph.Account{ID: "2", Regions: []string{"r"}})
		target := a.add("thing", "shop")
		target.Account, target.Aliases = "2", []string{name}
	}
	judge(t, build, []judgement{
		{"listed", func(*account, *graph.Resource) {}, "orphan"},
		{"not listed", func(a *account, _ *graph.Resource) { a.listAllBut("thing") }, "neither"},
		{"blind", func(a *account, _ *graph.Resource) { a.blind("thing") }, "neither"},
		{"in a region not scanned", func(_ *account, r *graph.Resource) { r.Links[0].To.Region = "far" }, "neither"},
		{"perhaps another account's", func(_ *account, r *graph.Resource) { r.Links[0].MayExist = "it may be elsewhere" }, "suspect"},
		{"found in another account", func(a *account, _ *graph.Resource) { inAnotherAccount(a, host) }, "neither"},
		{"only a plain name is the same", func(a *account, r *graph.Resource) {
			inAnotherAccount(a, "shop")
			r.Links[0].To.ID = "shop"
		}, "orphan"},
	})
}

func TestIdleMetricsMakeASuspect(t *testing.T) {
	build := func(a *account) *graph.Resource {
		r := a.add("db-instance", "reports")
		r.Activity, r.Created = activity(graph.Inactive), today.Add(-60*day)
		return r
	}
	judge(t, build, []judgement{
		{"idle", func(*account, *graph.Resource) {}, "suspect"},
		{"young", func(_ *account, r *graph.Resource) { r.Created = today.Add(-3 * day) }, "neither"},
		{"unknown", func(_ *account, r *graph.Resource) { r.Activity = activity(graph.UseUnknown) }, "neither"},
		{"kept", func(_ *account, r *graph.Resource) { r.Tags = tagged(graph.KeepTag) }, "neither"},
		{"a busy part", func(a *account, _ *graph.Resource) {
			a.add("thing", "replica", link(graph.PartOf, "reports")).Activity = activity(graph.Active)
		}, "neither"},
	})
}

func TestAnInterfaceIsOnItsWayOutOnlyIfItsOwnerWasSeenToGo(t *testing.T) {
	a := newAccount()
	subnet, owner := a.add("subnet", "subnet"), a.add("thing", "balancer")
	eni := a.add("network-interface", "eni", link(graph.PartOf, "balancer"), link(graph.Blocks, "subnet"))
	eni.Fixed, eni.Linger = true, time.Minute
	if n := a.graph().Update(nil, []graph.Key{owner.Key}).Node(eni.Key); n.State != graph.Deleting {
		t.Errorf("after its owner went it is %s", n.State)
	}
	a.remove("balancer")
	causes, _ := a.graph().Node(subnet.Key).Causes(10)
	wantWords(t, causes[len(causes)-1].Sentence, "owner not found")
	wantHeld(t, a.plan(t, named("subnet"), subtree), "eni", graph.ObjectFixed)
}
