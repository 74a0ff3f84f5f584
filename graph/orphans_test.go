package graph_test

import (
	"testing"
	"time"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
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
	change func(a *Account, r *graph.Resource)
	want   string
}

func judge(t *testing.T, build func(*Account) *graph.Resource, cases []judgement) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			a := NewAccount()
			r := build(a)
			c.change(a, r)
			if n := a.Node(r.ID); standing(n) != c.want {
				t.Errorf("it is %s (%s%s), want %s", standing(n), n.Orphan, n.Suspect, c.want)
			}
		})
	}
}

func TestWhatSpeaksAgainstAnUnusedResource(t *testing.T) {
	build := func(a *Account) *graph.Resource {
		a.Add("vpc", "vpc")
		r := a.Loose("security-group", "group", Link(graph.Blocks, "vpc"))
		r.VPC, r.Created = "vpc", Today.Add(-30*Day)
		return r
	}
	judge(t, build, []judgement{
		{"nothing", func(*Account, *graph.Resource) {}, "orphan"},
		{"all was listed", func(a *Account, _ *graph.Resource) { a.ListAllBut() }, "orphan"},
		{"an unrelated kind was not listed", func(a *Account, _ *graph.Resource) { a.ListAllBut("volume") }, "orphan"},
		{"its users were not listed", func(a *Account, _ *graph.Resource) { a.ListAllBut("build") }, "suspect"},
		{"a blind spot", func(a *Account, _ *graph.Resource) { a.Deny("build") }, "suspect"},
		{"an undescribed user", func(a *Account, _ *graph.Resource) { a.Add("build", "b").Undescribed = true }, "suspect"},
		{"its kind's doubt", func(_ *Account, r *graph.Resource) { r.OrphanRule.UnseenUser = "a peer may name it" }, "suspect"},
		{"users in any region", func(_ *Account, r *graph.Resource) { r.OrphanRule.Everywhere = true }, "suspect"},
		{"a share", func(_ *Account, r *graph.Resource) { r.Breaks = "it is shared" }, "suspect"},
		{"a volume claim", func(_ *Account, r *graph.Resource) { r.Tags = Tagged("kubernetes.io/created-for/pvc/name=db") }, "suspect"},
		{"too young", func(_ *Account, r *graph.Resource) { r.OrphanRule.Period = 90 * Day }, "neither"},
		{"old enough", func(_ *Account, r *graph.Resource) { r.OrphanRule.Period = 7 * Day }, "orphan"},
		{"it can start", func(_ *Account, r *graph.Resource) { r.Starts = "it scales up" }, "neither"},
		{"a part at work", func(a *Account, _ *graph.Resource) {
			a.Add("thing", "listener", Link(graph.PartOf, "group")).Working = "it redirects"
		}, "neither"},
		{"traffic", func(_ *Account, r *graph.Resource) { r.Activity = Activity(graph.Active) }, "neither"},
		{"a little traffic", func(_ *Account, r *graph.Resource) {
			r.Activity = &graph.Activity{State: graph.Inactive, Daily: []float64{0, 20}}
		}, "suspect"},
		{"a kept VPC", func(a *Account, _ *graph.Resource) { a.Get("vpc").Tags = Tagged(graph.KeepTag) }, "neither"},
		{"parked", func(_ *Account, r *graph.Resource) { r.Tags = Tagged(graph.ParkTag + "=2001-01-01") }, "neither"},
		{"a policy names it", func(a *Account, _ *graph.Resource) {
			a.Add("thing", "policy", LinkWith(graph.Uses, "group", graph.Link{Weak: true}))
		}, "neither"},
		{"a stack retains it", func(a *Account, _ *graph.Resource) {
			a.Add("stack", "app", LinkWith(graph.Manages, "group", graph.Link{InStack: graph.InStack{Retained: true}}))
		}, "neither"},
	})
}

func TestWhenAnOwnerIsDead(t *testing.T) {
	home := func(a *Account) { a.Owned("vpc", "vpc") }
	judge(t, func(a *Account) *graph.Resource { return a.Owned("volume", "data") }, []judgement{
		{"no home, one region", func(*Account, *graph.Resource) {}, "suspect"},
		{"no home, all probed", func(a *Account, _ *graph.Resource) { a.Accounts[0].AllProbed = true }, "orphan"},
		{"its network is here", func(a *Account, _ *graph.Resource) { home(a) }, "orphan"},
		{"it runs elsewhere", func(a *Account, r *graph.Resource) {
			home(a)
			a.Elsewhere = []*graph.Resource{{Key: graph.Key{Account: "1", Region: "far", Kind: "instance", ID: "node"}, Tags: r.Tags}}
		}, "neither"},
		{"it can scale up", func(a *Account, _ *graph.Resource) {
			home(a)
			a.Owned("auto-scaling-group", "nodes").Starts = "it may grow"
		}, "neither"},
		{"it is parked", func(a *Account, _ *graph.Resource) {
			home(a)
			a.Owned("auto-scaling-group", "nodes").Tags[graph.ParkTag] = "2001-01-01"
		}, "neither"},
		{"what could start was not listed", func(a *Account, _ *graph.Resource) {
			home(a)
			a.ListAllBut("auto-scaling-group")
		}, "suspect"},
		{"its volume claim died with it", func(a *Account, r *graph.Resource) {
			home(a)
			r.Tags["CSIVolumeName"] = "pvc-1"
		}, "orphan"},
		{"a stranger's function uses it", func(a *Account, _ *graph.Resource) {
			home(a)
			a.Add("function", "other", Link(graph.Uses, "data"))
		}, "neither"},
		{"only its own policy names it", func(a *Account, _ *graph.Resource) {
			home(a)
			a.Owned("thing", "policy", LinkWith(graph.Uses, "data", graph.Link{Weak: true}))
		}, "orphan"},
		{"a suspect needs it", func(a *Account, _ *graph.Resource) {
			home(a)
			a.Owned("thing", "image", Link(graph.Blocks, "data")).Breaks = "it is shared"
		}, "suspect"},
		{"something kept needs it", func(a *Account, _ *graph.Resource) {
			home(a)
			a.Add("thing", "backup", Link(graph.Uses, "data")).Tags = Tagged(graph.KeepTag)
		}, "neither"},
		{"a stack left it behind", func(_ *Account, r *graph.Resource) { r.Tags = Tagged("aws:cloudformation:stack-name=app") }, "suspect"},
	})
}

func TestGlobalResourcesNeedEveryRegion(t *testing.T) {
	judge(t, func(a *Account) *graph.Resource { return a.Loose("iam-role", "role") }, []judgement{
		{"one region", func(*Account, *graph.Resource) {}, "suspect"},
		{"all regions", func(a *Account, _ *graph.Resource) { a.Accounts[0].AllRegions = true }, "orphan"},
		{"a profile with no role", func(_ *Account, r *graph.Resource) { r.Kind = "instance-profile" }, "orphan"},
	})
}

func TestALinkDanglesOnlyIfItsTargetWasLookedFor(t *testing.T) {
	const host = "shop.elb.amazonaws.com"
	build := func(a *Account) *graph.Resource {
		dangling := graph.Link{To: graph.Ref{Kind: "thing", Region: "r"}, InUsage: graph.InUsage{Dangling: "its target is gone"}}
		return a.Add("record", "www", LinkWith(graph.Uses, host, dangling))
	}
	inAnotherAccount := func(a *Account, name string) {
		a.Accounts = append(a.Accounts, graph.Account{ID: "2", Regions: []string{"r"}})
		target := a.Add("thing", "shop")
		target.Account, target.Aliases = "2", []string{name}
	}
	judge(t, build, []judgement{
		{"listed", func(*Account, *graph.Resource) {}, "orphan"},
		{"not listed", func(a *Account, _ *graph.Resource) { a.ListAllBut("thing") }, "neither"},
		{"blind", func(a *Account, _ *graph.Resource) { a.Deny("thing") }, "neither"},
		{"in a region not scanned", func(_ *Account, r *graph.Resource) { r.Links[0].To.Region = "far" }, "neither"},
		{"perhaps another account's", func(_ *Account, r *graph.Resource) { r.Links[0].MayExist = "it may be elsewhere" }, "suspect"},
		{"found in another account", func(a *Account, _ *graph.Resource) { inAnotherAccount(a, host) }, "neither"},
		{"only a plain name is the same", func(a *Account, r *graph.Resource) {
			inAnotherAccount(a, "shop")
			r.Links[0].To.ID = "shop"
		}, "orphan"},
	})
}

func TestIdleMetricsMakeASuspect(t *testing.T) {
	build := func(a *Account) *graph.Resource {
		r := a.Add("db-instance", "reports")
		r.Activity, r.Created = Activity(graph.Inactive), Today.Add(-60*Day)
		return r
	}
	judge(t, build, []judgement{
		{"idle", func(*Account, *graph.Resource) {}, "suspect"},
		{"young", func(_ *Account, r *graph.Resource) { r.Created = Today.Add(-3 * Day) }, "neither"},
		{"unknown", func(_ *Account, r *graph.Resource) { r.Activity = Activity(graph.UseUnknown) }, "neither"},
		{"kept", func(_ *Account, r *graph.Resource) { r.Tags = Tagged(graph.KeepTag) }, "neither"},
		{"a busy part", func(a *Account, _ *graph.Resource) {
			a.Add("thing", "replica", Link(graph.PartOf, "reports")).Activity = Activity(graph.Active)
		}, "neither"},
	})
}

func TestAnInterfaceIsOnItsWayOutOnlyIfItsOwnerWasSeenToGo(t *testing.T) {
	a := NewAccount()
	subnet, owner := a.Add("subnet", "subnet"), a.Add("thing", "balancer")
	eni := a.Add("network-interface", "eni", Link(graph.PartOf, "balancer"), Link(graph.Blocks, "subnet"))
	eni.Fixed, eni.Linger = true, time.Minute
	if n := a.Build().Update(nil, []graph.Key{owner.Key}).Node(eni.Key); n.State != graph.Deleting {
		t.Errorf("after its owner went it is %s", n.State)
	}
	a.Remove("balancer")
	causes, _ := a.Build().Node(subnet.Key).Causes(10)
	WantWords(t, causes[len(causes)-1].Sentence, "owner not found")
	WantHeld(t, a.Plan(t, Named("subnet"), Subtree), "eni", graph.ObjectFixed)
}
