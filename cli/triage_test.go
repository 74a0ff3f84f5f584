package cli

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func (sh *shell) calls(name string) int {
	return len(slices.DeleteFunc(sh.account.Calls(), func(c sim.Call) bool { return c.Name != name }))
}

func (doc listingJSON) names() []string {
	var names []string
	for _, r := range doc.Resources {
		names = append(names, r.Name)
	}
	return names
}

func TestTheFilterSelectsAndABadOneIsPointedAt(t *testing.T) {
	inDemo(t, func(sh *shell) {
		got := sh.listing(0, "list", "--where", "contact:data-eng kind:volume,db-instance cost>5 age<200d").names()
		if !slices.Equal(got, []string{"warehouse-restore-drill", "spark-scratch"}) {
			sh.Errorf("selected %q", got)
		}
		sh.want(exitUsage, "  cost>5 colour:red\n         ^^^^^^^^^^", "list", "--where", "cost>5 colour:red")
		sh.want(exitUsage, "does not search by activity", "delete", confirm, "--suspects")
		sh.want(exitUsage, "does not search by activity", "delete", confirm, "--where", "is:idle")
		sh.wantNoWrites()
	})
}

func TestTablesKeepEveryCellAsText(t *testing.T) {
	inDemo(t, func(sh *shell) {
		for _, name := range []string{"=1+1", " @SUM(A1)", "-2", "a;+3", "a|b\nc <b>"} {
			sh.account.Volume("", 40, sim.Tags{"Name": name, "set": "odd"})
		}
		rows, err := csv.NewReader(strings.NewReader(sh.want(0, "", "plan", "--tag", "set=odd", "--allow", "data", "-o", "csv").out)).ReadAll()
		if err != nil || len(rows) != 6 {
			sh.Fatalf("%q (%v)", rows, err)
		}
		var names []string
		for _, row := range rows[1:] {
			names = append(names, row[slices.Index(rows[0], "name")])
			if row[slices.Index(rows[0], "reason")] == "" || row[slices.Index(rows[0], "monthly_usd")] != "3.20" {
				sh.Errorf("no reason or price: %q", row)
			}
		}
		slices.Sort(names)
		if want := []string{"' @SUM(A1)", "'-2", "'=1+1", "a;'+3", "a|b c <b>"}; !slices.Equal(names, want) {
			sh.Errorf("got %q, want %q", names, want)
		}
		sh.want(0, `| a\|b c \<b\> |`, "list", "--tag", "set=odd", "-o", "md")
		sh.want(exitIncomplete, "held back", "plan", "--tag", "set=odd", "-o", "md")
	})
}

func TestANightlyJob(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.account = sim.New(sim.Options{})
		old := sh.account.KeyPair("old", nil)
		sh.want(0, "", "list", "--orphans", "--kind", "elastic-ip", "--exit-code")
		sh.want(0, "", "scan", "--out", "monday.json")
		sh.want(0, "Nothing is new", "diff", "monday.json")
		sh.account.Remove(old)
		leaks := []string{sh.account.Address(nil), sh.account.Address(nil)}
		sh.want(exitListed, leaks[0], "list", "--orphans", "--exit-code")
		var doc diffJSON
		err := json.Unmarshal([]byte(sh.want(0, "", "diff", "monday.json", "-o", "json").out), &doc)
		if err != nil || len(doc.New) != 2 || len(doc.Gone) != 1 {
			sh.Errorf("%+v (%v)", doc, err)
		}
		sh.want(0, "New: 2 resources", "diff", "monday.json")
		other := &shell{T: sh.T, account: sim.New(sim.Options{AccountID: "999999999999"})}
		other.want(exitUsage, "the snapshot is of account 123456789012", "diff", "monday.json")

		sh.want(exitIncomplete, "--max allows 1", "delete", confirm, "--orphans", "--max", "1")
		sh.want(0, "", "plan", "--orphans", "--out", "plan.json")
		sh.want(exitIncomplete, "--max allows 0", "delete", confirm, "--plan", "plan.json", "--max", "0")
		sh.wantNoWrites()
		sh.want(0, "Deleted 2", "delete", confirm, "--orphans", "--max", "2")
	})
}

func TestMaxCountsWhatASubtreeAdds(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(exitIncomplete, "--max allows 2", "delete", confirm, "sandbox", "--subtree", "--allow", "data,foreign", "--max", "2")
		sh.wantNoWrites()
	})
}

func TestWhatASelectionPassesOverIsSaid(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(0, "for having no age", "list", "--kind", "subnet", "--older-than", "1d")
		sh.want(0, "stack=lab", "list", "--tag", "Stack=Lab")
		sh.want(0, "matches nothing", "list", "--config", sh.write("c.yaml", "keep:\n  - tag: evn=prod\n"))
		sh.want(0, "orphan: ", "plan", "--orphans", "--kind", "volume", "--allow", "data")
	})
}

func TestLongListsAreCountedByKind(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.account = sim.New(sim.Options{PageSize: 1000})
		vpc := sh.account.VPC(nil)
		subnet, group := sh.account.Subnet(vpc, nil), sh.account.Group(vpc, "web", nil)
		const users = 300
		for range users {
			sh.account.Interface(subnet, nil, group)
		}
		counted := fmt.Sprintf("%d × network-interface", users)
		for _, args := range [][]string{{"why", group}, {"plan", group, "--subtree"}, {"delete", confirm, group, "--subtree"}} {
			if r := sh.want(0, counted, args...); strings.Count(r.out+r.err, "\n") > 60 {
				sh.Errorf("%v printed:\n%s%s", args, r.out, r.err)
			}
			if args[0] == "why" && len(sh.listing(0, args...).Resources[0].BlockedBy) != users {
				sh.Error("the JSON leaves out blockers")
			}
		}
	})
}

func TestANamedDeleteOnlyGlancesAtWhatCannotTouchIt(t *testing.T) {
	inDemo(t, func(sh *shell) {
		for i := range 300 {
			sh.account.LogGroup(fmt.Sprint("/app/", i), nil)
		}
		sh.want(0, "Not all ", "delete", confirm, sh.account.Address(nil))
		if n := sh.calls("cloudwatchlogs:DescribeLogGroups"); n > 5 {
			sh.Errorf("%d pages of log groups were listed", n)
		}
	})
}

func TestAContactFromCloudTrail(t *testing.T) {
	inDemo(t, func(sh *shell) {
		volume := sh.account.Volume("", 1, nil)
		sh.account.AddEvent(sim.Event{Name: "CreateVolume", Resource: volume, Caller: "arn:aws:iam::123456789012:user/Kim"}, time.Hour)
		if sh.listing(0, "list", volume).Resources[0].Contact != "" || sh.calls("cloudtrail:LookupEvents") > 0 {
			sh.Error("CloudTrail was asked unbidden")
		}
		if got := sh.listing(0, "list", volume, "--creators").Resources[0].Contact; got != "kim" {
			sh.Errorf("the contact is %q", got)
		}
	})
}

func TestHelpShowsOnlyWhatACommandUses(t *testing.T) {
	inDemo(t, func(sh *shell) {
		if help := sh.want(0, "Select:\n      --tag", "list", "--help").out; strings.Contains(help, "--allow") {
			sh.Errorf("list's help:\n%s", help)
		}
		if help := sh.want(0, "--output", "kinds", "--help").out; strings.Contains(help, "--region") {
			sh.Errorf("kinds' help:\n%s", help)
		}
		sh.want(0, string(graph.Abandon), "delete", "--help")
		sh.want(2, "unknown flag: --allow", "list", "--orphans", "--allow", "data")
		sh.want(0, "", "--region", "us-east-1", "kinds", "--read-only")
	})
}
