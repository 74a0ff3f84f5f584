package graph_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
)

func TestKeepsHoldHoweverTheyAreSpelt(t *testing.T) {
	const group, function = "arn:aws:logs:r:1:log-group:/audit", "arn:aws:lambda:r:1:function:pay"
	for name, c := range map[string]struct {
		rule     graph.KeepRule
		resource graph.Resource
		kept     bool
	}{
		"a tag in another case":   {graph.KeepRule{Tag: "env = prod"}, graph.Resource{Tags: Tagged("Env=Prod ")}, true},
		"another value":           {graph.KeepRule{Tag: "env=prod"}, graph.Resource{Tags: Tagged("env=production")}, false},
		"a log group's star":      {graph.KeepRule{ID: group + ":*"}, graph.Resource{ARN: group}, true},
		"a star on the resource":  {graph.KeepRule{ID: group}, graph.Resource{ARN: group + ":*"}, true},
		"a longer log group":      {graph.KeepRule{ID: group + ":*"}, graph.Resource{ARN: group + "-old"}, false},
		"a zone's dot":            {graph.KeepRule{Name: "Example.com."}, graph.Resource{Name: "example.com"}, true},
		"a bucket's URL":          {graph.KeepRule{ID: " S3://state/prod/ "}, graph.Resource{Key: graph.Key{ID: "state"}}, true},
		"a bucket's objects":      {graph.KeepRule{ID: "arn:aws:s3:::state/*"}, graph.Resource{Key: graph.Key{ID: "state"}}, true},
		"a function's alias":      {graph.KeepRule{ID: function + ":$LATEST"}, graph.Resource{ARN: function}, true},
		"a name given as an id":   {graph.KeepRule{ID: "builds"}, graph.Resource{Name: "builds"}, true},
		"an ARN it does not have": {graph.KeepRule{ID: "arn:aws:ec2:r:1:volume/vol-0123456789abcdef0"}, graph.Resource{}, true},
		"another account's ARN":   {graph.KeepRule{ID: "arn:aws:ec2:r:210987654321:volume/vol-0123456789abcdef0"}, graph.Resource{}, false},
		"a console page": {graph.KeepRule{ID: "https://console.aws.amazon.com/ec2/home#VolumeDetails:volumeId=vol-0123456789abcdef0"},
			graph.Resource{}, true},
		"a pattern":            {graph.KeepRule{Name: "*-Backup", Kind: "Volume"}, graph.Resource{Name: "db-backup"}, true},
		"the keep tag, padded": {graph.KeepRule{ID: "x"}, graph.Resource{Tags: Tagged(" Unsnarl:Keep =")}, true},
		"a date ahead":         {graph.KeepRule{ID: "x"}, graph.Resource{Tags: Tagged("cloud-nuke-after=2000-06-01 00:00:00")}, true},
		"a date behind":        {graph.KeepRule{ID: "x"}, graph.Resource{Tags: Tagged("cloud-nuke-after=1999-06-01T00:00:00Z")}, false},
		"no date at all":       {graph.KeepRule{ID: "x"}, graph.Resource{Tags: Tagged("cloud-nuke-after=true")}, true},
	} {
		a := NewAccount()
		a.Accounts[0].ID = "123456789012"
		r := a.Add("volume", cmp.Or(c.resource.ID, "vol-0123456789abcdef0"))
		r.Account, r.ARN, r.Name, r.Tags = "123456789012", c.resource.ARN, c.resource.Name, c.resource.Tags
		c.rule.ID = strings.Replace(c.rule.ID, "ec2:r:1:", "ec2::123456789012:", 1)
		a.Settings.Keep = []graph.KeepRule{c.rule}
		if kept := a.Node(r.ID).Kept; (kept != "") != c.kept {
			t.Errorf("%s: kept is %q, want %t", name, kept, c.kept)
		}
	}
}

func TestAKeepShowsItsReasonAndARuleThatMatchesNothingIsReported(t *testing.T) {
	a := NewAccount()
	here, far := a.Add("thing", "jobs"), a.Add("thing", "jobs")
	far.Region = "far"
	a.Settings = graph.Settings{Keeps: []graph.Keep{{Key: here.Key, Reason: "restore drill"}}, Keep: []graph.KeepRule{{Name: "jbos"}}}
	g := a.Build()
	WantWords(t, g.Node(here.Key).Kept, "restore drill")
	if g.Node(far.Key).Kept != "" {
		t.Error("the keep reached another region")
	}
	WantWords(t, strings.Join(g.IdleKeeps(), "\n"), "(name jbos) matches nothing")
}

func TestDiffCallsGoneOnlyWhatWasLookedFor(t *testing.T) {
	before, after := Inherited(), Inherited()
	after.Remove("b")
	after.Remove("d")
	after.Deny("db-instance")
	after.Get("a").Monthly = 80
	after.Get("e").OrphanRule = &graph.OrphanRule{Reason: "nothing uses it"}
	after.Add("volume", "f")
	after.Add("build", "g")
	before.Deny("build")
	c := graph.Diff(before.Build(), after.Build())
	got := fmt.Sprint(IDsOf(c.New), "|", IDsOf(c.Gone), "|", IDsOf(c.Unseen), "|", IDsOf(c.Orphaned))
	if got != "f|b|d|e" || len(c.Dearer) != 1 || c.Dearer[0].Was != 8 {
		t.Errorf("new, gone, unseen and orphaned are %s; dearer: %v", got, c.Dearer)
	}
}

func TestATotalCountsEachResourceOnce(t *testing.T) {
	a := Inherited()
	a.Get("a").Links = []graph.Link{Link(graph.PartOf, "c")}
	g := a.Build()
	server, disk := g.Node(a.Get("c").Key), g.Node(a.Get("a").Key)
	if got := graph.TotalOf([]*graph.Node{server, disk, server}); got != (graph.Total{Count: 2, Monthly: 8, Unpriced: 1}) {
		t.Errorf("the total is %+v", got)
	}
	if plan := a.Plan(t, Named("c")); plan.Monthly != 8 || plan.Unpriced != 1 {
		t.Errorf("the plan saves %v, with %d unpriced", plan.Monthly, plan.Unpriced)
	}
}

func TestADeniedRegionIsOneLine(t *testing.T) {
	gaps := []graph.Gap{{Region: "near", Kind: "volume", Error: "timed out"}}
	for i := range 90 {
		gaps = append(gaps, graph.Gap{Region: "far", Kind: fmt.Sprint("k", i), Action: fmt.Sprint("a", i), Error: fmt.Sprint(i), Denied: true})
	}
	lines := graph.GapLines(gaps)
	if len(lines) != 2 {
		t.Fatalf("the lines are %q", lines)
	}
	WantWords(t, lines[1], "90 listings in far")
	WantWords(t, graph.BlindLine(gaps), "unsnarl policy")
}
