package graph_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/query"
)

func TestKeepsHoldHoweverTheyAreSpelt(t *testing.T) {
	const group, function = "arn:aws:logs:r:1:log-group:/audit", "arn:aws:lambda:r:1:function:pay"
	for name, c := range map[string]struct {
		rule     graph.KeepRule
		resource graph.Resource
		kept     bool
	}{
		"a tag in another case":   {graph.KeepRule{Tag: "env = prod"}, graph.Resource{Tags: tagged("Env=Prod ")}, true},
		"another value":           {graph.KeepRule{Tag: "env=prod"}, graph.Resource{Tags: tagged("env=production")}, false},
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
		"the keep tag, padded": {graph.KeepRule{ID: "x"}, graph.Resource{Tags: tagged(" Unsnarl:Keep =")}, true},
		"a date ahead":         {graph.KeepRule{ID: "x"}, graph.Resource{Tags: tagged("cloud-nuke-after=2000-06-01 00:00:00")}, true},
		"a date behind":        {graph.KeepRule{ID: "x"}, graph.Resource{Tags: tagged("cloud-nuke-after=1999-06-01T00:00:00Z")}, false},
		"no date at all":       {graph.KeepRule{ID: "x"}, graph.Resource{Tags: tagged("cloud-nuke-after=true")}, true},
	} {
		a := newAccount()
		a.Accounts[0].ID = "123456789012"
		r := a.add("volume", cmp.Or(c.resource.ID, "vol-0123456789abcdef0"))
		r.Account, r.ARN, r.Name, r.Tags = "123456789012", c.resource.ARN, c.resource.Name, c.resource.Tags
		c.rule.ID = strings.Replace(c.rule.ID, "ec2:r:1:", "ec2::123456789012:", 1)
		a.settings.Keep = []graph.KeepRule{c.rule}
		if kept := a.node(r.ID).Kept; (kept != "") != c.kept {
			t.Errorf("%s: kept is %q, want %t", name, kept, c.kept)
		}
	}
}

func TestAKeepShowsItsReasonAndARuleThatMatchesNothingIsReported(t *testing.T) {
	a := newAccount()
	here, far := a.add("thing", "jobs"), a.add("thing", "jobs")
	far.Region = "far"
	a.settings = graph.Settings{Keeps: []graph.Keep{{Key: here.Key, Reason: "restore drill"}}, Keep: []graph.KeepRule{{Name: "jbos"}}}
	g := a.graph()
	wantWords(t, g.Node(here.Key).Kept, "restore drill")
	if g.Node(far.Key).Kept != "" {
		t.Error("the keep reached another region")
	}
	wantWords(t, strings.Join(g.IdleKeeps(), "\n"), "(name jbos) matches nothing")
}

func inherited() *account {
	a := newAccount()
	add := func(kind, id string, usd float64, age time.Duration, pairs ...string) *graph.Resource {
		r := a.add(kind, id)
		r.Monthly, r.Tags, r.Created = usd, tagged(pairs...), today.Add(-age)
		return r
	}
	add("volume", "a", 8, 100*day, "Owner=data-eng@example.com", "team=data")
	add("volume", "b", 2, 10*day, "owner=Data_Eng", "Team=Data")
	add("instance", "c", 0, 200*day, "acme:created-by=DataEng", "Owner=terraform").Unpriced = true
	add("db-instance", "d", 700, 0, "team=data").Running = true
	add("thing", "e", 0, day).Name = "HTTP:80 web:prod"
	a.get("d").Created = time.Time{}
	return a
}

func TestWhere(t *testing.T) {
	g := inherited().graph()
	for typed, want := range map[string]string{
		"contact:data-eng": "a b c", `contact:"Data Eng" kind:volume,thing cost>5`: "a", "contact:data": "d", "contact:none": "e",
		"kind:instance": "c", "cost<5": "b e", "cost>=8": "a d", "age>90d": "a c", "age<2w": "b e", "is:running,unpriced": "c d",
		"region:r -kind:volume -tag:team": "c e", "HTTP:80": "e", `"web:prod"`: "e", "tag:tea": "",
	} {
		got, err := query.Select(g, query.Selection{Where: typed})
		if err != nil || idsOf(got.Sure) != want {
			t.Errorf("%s selects %q, want %q (%v)", typed, idsOf(got.Sure), want, err)
		}
	}
}

func TestABadFilterPointsAtItsWord(t *testing.T) {
	g := inherited().graph()
	for _, word := range []string{"colour:red", "-colour:red", "cots>5", "cost:5", "cost>five", "age>90", "kind:vol", "kind:", "is:orph",
		"region:far", "team=data", ">", `"open`, "-"} {
		_, err := query.Select(g, query.Selection{Where: "cost>1 " + word})
		var bad *query.FilterError
		if !errors.As(err, &bad) || bad.Word != word || bad.Offset != len("cost>1 ") || !errors.As(err, &graph.InputError{}) {
			t.Errorf("%s gives %v", word, err)
		}
	}
	if _, err := query.ParseFilter("colour:red"); err == nil {
		t.Error("an unknown field is searched for as text while typing")
	}
	if _, err := query.ParseWhere("  "); err == nil {
		t.Error("a blank filter selects everything")
	}
	_, err := query.ParseWhere("kind:volume OR kind:snapshot")
	wantWords(t, fmt.Sprint(err), "OR: every word must match")
}

func TestASelectionSaysWhatItNearlyTook(t *testing.T) {
	g := inherited().graph()
	found, _ := query.Select(g, query.Selection{Tags: []string{"team=data"}, OlderThan: day})
	if idsOf(found.Sure) != "a" || found.NoAge != 1 {
		t.Errorf("selected %q, and skipped %d for having no age", idsOf(found.Sure), found.NoAge)
	}
	wantWords(t, strings.Join(found.Hints, "\n"), "1 resource tagged Team=Data")
	if top := g.TagGroups()[0]; top.Key != "team" || top.Value != "data" || idsOf(top.Members) != "a b d" {
		t.Errorf("the largest tag group is %s=%s: %s", top.Key, top.Value, idsOf(top.Members))
	}
	a := newAccount()
	a.owned("vpc", "vpc")
	_, err := query.Select(a.graph(), query.Selection{Owner: "OLD"})
	wantWords(t, fmt.Sprint(err), "did you mean old?")
}

func TestDueTakesOnlyWhatIsStillOffAndQuiet(t *testing.T) {
	a := newAccount()
	park := func(kind, id, until string) *graph.Resource {
		r := a.add(kind, id)
		r.Tags = tagged(graph.ParkTag + "=" + until)
		return r
	}
	since := func(state graph.Use, used string) *graph.Activity {
		return &graph.Activity{State: state, WhileParked: &graph.WhileParked{Used: used}}
	}
	park("instance", "off", "1999-12-31").Activity = since(graph.Active, "") // from before it was stopped
	park("instance", "last-day", "2000-01-01")
	park("instance", "no-date", "soon")
	park("instance", "started", "1999-12-01").Running = true
	park("volume", "read", "1999-12-01").Activity = since(graph.Active, "9 reads")
	restarted := park("db-instance", "restarted", "1999-12-01")
	restarted.Running, restarted.Activity = true, since(graph.Inactive, "")
	found, _ := query.Select(a.graph(), query.Selection{Due: true})
	if idsOf(found.Sure) != "off restarted" || len(found.Woke) != 2 {
		t.Errorf("due: %s; woke: %v", idsOf(found.Sure), found.Woke)
	}
}

func TestNothingIsDueOnUnreadMetricsOrWhileSomethingAwakeNeedsIt(t *testing.T) {
	a := newAccount()
	a.Kinds = append(a.Kinds, graph.Kind{Name: "table", Noun: "table", Abilities: graph.Abilities{Measured: true}})
	park := func(kind, id, until string, links ...graph.Link) *graph.Resource {
		r := a.add(kind, id, links...)
		r.Tags = tagged(graph.ParkTag + "=" + until)
		return r
	}
	const past, future = "1999-12-01", "2000-06-01"
	park("table", "not-asked", past)
	park("table", "denied", past).Activity = &graph.Activity{WhileParked: &graph.WhileParked{Unread: "denied"}}
	park("table", "silent", past).Activity = &graph.Activity{WhileParked: &graph.WhileParked{Silent: "no data"}}
	park("table", "busy-before", past).Activity = &graph.Activity{State: graph.Active, WhileParked: &graph.WhileParked{}}
	park("instance", "called", past).Activity = &graph.Activity{WhileParked: &graph.WhileParked{Used: "3 calls"}}
	for _, id := range []string{"under-woken", "under-later", "under-stranger", "under-due"} {
		park("thing", id, past)
	}
	a.add("thing", "between", link(graph.Blocks, "under-woken"))
	park("instance", "woken", past, link(graph.Blocks, "between")).Running = true
	park("instance", "later", future, link(graph.Uses, "under-later"))
	a.add("instance", "stranger", link(graph.Blocks, "under-stranger")).Running = true
	off := park("instance", "off", past, link(graph.Blocks, "under-due"))
	off.Activity = &graph.Activity{WhileParked: &graph.WhileParked{Silent: "no CPU"}}

	found, _ := query.Select(a.graph(), query.Selection{Due: true})
	if idsOf(found.Sure) != "busy-before off under-due" || len(found.Woke) != 8 {
		t.Errorf("due: %s; left: %v", idsOf(found.Sure), found.Woke)
	}
	wantWords(t, fmt.Sprint(found.Woke), "instance woken needs it")
}

func TestAStateOfAnotherAccountMatchesNothing(t *testing.T) {
	a := newAccount()
	a.add("thing", "deploy")
	state := clue.State{Accounts: []string{"2"}, Resources: []clue.Managed{{Address: "aws_key_pair.x", Kind: "thing", ID: "deploy"}}}
	a.settings.State = &graph.Terraform{Name: "other.tfstate", State: state}
	_, err := query.Select(a.graph(), query.Selection{InState: true})
	wantWords(t, fmt.Sprint(err), "other.tfstate is of account 2")
	a.settings.State.Accounts = []string{"1", "2"}
	if a.node("deploy").Address != "" {
		t.Error("a bare name matched, although the state is also of another account")
	}
	a.settings.State.Accounts = []string{"1"}
	wantPlanned(t, a.plan(t, query.Selection{InState: true}), "deploy")
}

func TestDiffCallsGoneOnlyWhatWasLookedFor(t *testing.T) {
	before, after := inherited(), inherited()
	after.remove("b")
	after.remove("d")
	after.blind("db-instance")
	after.get("a").Monthly = 80
	after.get("e").OrphanRule = &graph.OrphanRule{Reason: "nothing uses it"}
	after.add("volume", "f")
	after.add("build", "g")
	before.blind("build")
	c := graph.Diff(before.graph(), after.graph())
	got := fmt.Sprint(idsOf(c.New), "|", idsOf(c.Gone), "|", idsOf(c.Unseen), "|", idsOf(c.Orphaned))
	if got != "f|b|d|e" || len(c.Dearer) != 1 || c.Dearer[0].Was != 8 {
		t.Errorf("new, gone, unseen and orphaned are %s; dearer: %v", got, c.Dearer)
	}
}

func TestATotalCountsEachResourceOnce(t *testing.T) {
	a := inherited()
	a.get("a").Links = []graph.Link{link(graph.PartOf, "c")}
	g := a.graph()
	server, disk := g.Node(a.get("c").Key), g.Node(a.get("a").Key)
	if got := graph.TotalOf([]*graph.Node{server, disk, server}); got != (graph.Total{Count: 2, Monthly: 8, Unpriced: 1}) {
		t.Errorf("the total is %+v", got)
	}
	if plan := a.plan(t, named("c")); plan.Monthly != 8 || plan.Unpriced != 1 {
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
	wantWords(t, lines[1], "90 listings in far")
	wantWords(t, graph.BlindLine(gaps), "unsnarl policy")
}

func TestANameInAStateMatchesInOneRegionOnly(t *testing.T) {
	a := newAccount()
	here := a.add("thing", "deploy").Region
	a.add("thing", "deploy").Region = "eu-west-1"
	for _, c := range []struct {
		ofEntry string
		ofState []string
		want    string
	}{{"eu-west-1", []string{here, "eu-west-1"}, "eu-west-1"}, {"", []string{here}, here}, {"", nil, ""}} {
		entry := clue.Managed{Address: "aws_key_pair.x", Kind: "thing", ID: "deploy", Region: c.ofEntry}
		a.settings.State = &graph.Terraform{State: clue.State{Regions: c.ofState, Resources: []clue.Managed{entry}}}
		found, _ := query.Select(a.graph(), query.Selection{InState: true})
		got := ""
		for _, n := range found.Sure {
			got += n.Region
		}
		if got != c.want || (got == "") != strings.Contains(fmt.Sprint(found.Hints), "several regions") {
			t.Errorf("%+v: matched in %q, with the hints %q", c, got, found.Hints)
		}
	}
}
