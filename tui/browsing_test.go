package tui

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestTheCostlySuspectsAreTheSameAtAnySize(t *testing.T) {
	var found [][]graph.Key
	for _, height := range []int{24, 60} {
		inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
			e.resize(80+height, height)
			e.rest()
			e.sees("Suspects so far: m checks")
			found = append(found, graph.Keys(slices.DeleteFunc(e.tree.Suspects(), func(n *graph.Node) bool { return billed(n).Free() })))
			e.press("m")
			e.rest()
			e.sees("▾ Suspects", "instance ranking-train")
			e.lacks("so far")
		})
	}
	if len(found[0]) == 0 || !slices.Equal(found[0], found[1]) {
		t.Errorf("small: %v\nlarge: %v", found[0], found[1])
	}
}

func TestAGapLeavesRoomForTheHints(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		account.Address(nil)
		account.Deny("ec2:DescribeVolumes")
		explore(t, account, Options{}).sees("! some listings failed", "m find all idle", "P park")
	})
}

func TestNextEmptiesAVPCWhateverTheFilter(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		sim.LostCluster(account)
		e := explore(t, account, Options{Allow: []graph.Consent{graph.Data, graph.Breakage}})
		e.press("5")
		e.filter("kind:vpc ocp4.example")
		vpc := e.tree.current().node().ID
		for rounds := 0; account.Alive()[vpc]; rounds++ {
			if rounds > 40 {
				t.Fatalf("the VPC is still there:\n%s", e.screen())
			}
			e.press("n")
			if top := e.tree.rows[e.tree.outermostResource()].node(); top.ID != vpc {
				t.Fatalf("the cursor has left the VPC:\n%s", e.screen())
			}
			e.ask("d")
			e.confirm()
			e.rest()
			if e.dialog() != nil {
				t.Fatalf("a dialog opened by itself:\n%s", e.screen())
			}
		}
	})
}

func TestNextSaysWhyNothingCanGo(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		vpc := account.VPC(nil)
		account.Subnet(vpc, sim.Tags{"Name": "precious", "unsnarl:keep": "true"})
		e := explore(t, account, Options{})
		e.find(vpc)
		e.press("n")
		e.sees("Nothing here can go now: subnet precious is kept")
	})
}

func TestKeepingASuspectGoesToTheNext(t *testing.T) {
	inDemo(t, Options{Keeper: &notebook{}}, func(e *explorer, _ *sim.Account) {
		e.press("E")
		e.goTo("database ranking-features")
		e.press("L")
		e.write("wanted")
		e.press("enter")
		e.rest()
		e.isOn("instance spark-notebook")
		if top := e.tree.lineage(); top[len(top)-1].id != e.tree.rows[0].id() {
			t.Errorf("the cursor has left the suspects:\n%s", e.screen())
		}
	})
}

func TestAFilterDrawsAMatchOnceAndItsPaneFollows(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.resize(160, 60)
		e.filter("kind:load-balancer lab-alb")
		for _, view := range []string{"4", "5"} {
			e.press(view)
			drawn := slices.DeleteFunc(slices.Clone(e.tree.rows), func(r row) bool { return r.branch == nil || r.node().Name != "lab-alb" })
			if len(drawn) != 1 || strings.Contains(e.screen(), " 0 of ") {
				t.Errorf("it is drawn %d times:\n%s", len(drawn), e.screen())
			}
		}
		e.press("6 o")
		e.rest()
		e.press("home")
		e.isOn("1 of 5")
		e.sees("The filter matches 1 of 5 resources; an estimated $16/mo")
	})
}

func TestARowShowsWhatIsAttachedAndItsPaneAgrees(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		server := account.Instance(account.Subnet(account.VPC(nil), nil), nil)
		account.Volume(server, 1000, nil)
		account.Stop(server)
		e := explore(t, account, Options{})
		e.find(server)
		e.isOn("$81/mo")
		e.sees("$81/mo with 1 volume")
	})
}

func TestWhatNoTagAccountsForIsSortedAndSplitByService(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		account.Busy(account.Database("main", "db.r5.2xlarge", 100, nil))
		account.Volume("", 10, sim.Tags{"Team": "web"})
		e := explore(t, account, Options{})
		screen := e.screen()
		at := func(row string) int { return strings.Index(screen, row) }
		rest, service, team := at("everything else"), at("service rds"), at("contact web")
		if rest < 0 || service < rest || team < service {
			t.Error(screen)
		}
	})
}

func TestSuspectsThatAreInUseComeLast(t *testing.T) {
	inv := synthetic(0)
	idle := &graph.Activity{State: graph.Inactive, Evidence: "no reads"}
	add := func(kind, id string, monthly float64, activity *graph.Activity, links ...graph.Link) {
		r := &graph.Resource{Key: graph.Key{Account: inv.Accounts[0].ID, Region: "us-east-1", Kind: kind, ID: id}}
		r.Monthly, r.Links, r.Activity = monthly, links, activity
		inv.Resources = append(inv.Resources, r)
	}
	add("volume", "pulled", 90, idle)
	add("volume", "forgotten", 5, idle)
	add("instance", "server", 1, nil, graph.Link{Relation: graph.Uses, To: graph.Ref{ID: "pulled"}, Why: "{a} pulls from {b}"})
	synctest.Test(t, func(t *testing.T) {
		e := start(t, Options{Backend: still{inventory: inv}})
		e.rest()
		e.press("down")
		e.isOn("forgotten")
		e.press("down")
		e.isOn("quiet, but in use")
	})
}

func TestAServiceIsShownAboveItsTasks(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		sim.ListenerInUse(account, "lab")
		e := explore(t, account, Options{})
		e.resize(100, 50)
		e.goTo("stack=lab")
		e.press("right")
		e.sees("ECS service lab-hub")
		if slices.ContainsFunc(e.tree.rows, func(r row) bool { return r.branch != nil && r.node().Kind == "ecs-task" }) {
			t.Error(e.screen())
		}
	})
}

func TestARangeIsMarked(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.press("down V")
		e.sees("mark its first row with space")
		e.press("space down down V")
		e.sees("✓ 4 marked")
	})
}

func TestTheHelpAndADescriptionCanBeSearched(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.press("?")
		e.lacks("pick regions")
		e.filter("REGIONS and")
		e.sees("pick regions and profiles", "1 of 1")
		e.press("esc down v")
		e.filter("quux")
		e.sees("not found")
		e.filter("subnet")
		e.isOn("Subnet")
		e.press("n")
		e.sees("2 of ")
	})
}

func TestOnlyTheConsoleIsOpened(t *testing.T) {
	inv := synthetic(1)
	inv.Resources[0].Console = "https://console.aws.amazon.com/go/view?arn=arn%3Aaws"
	inv.Resources[1].Console = "https://console.aws.amazon.com.example.org/"
	synctest.Test(t, func(t *testing.T) {
		var opened []string
		e := start(t, Options{Backend: still{inventory: inv}, Browse: func(url string) error {
			opened = append(opened, url)
			return nil
		}})
		e.rest()
		for _, r := range inv.Resources[:2] {
			e.find(r.ID)
			e.press("u")
		}
		if len(opened) != 1 || opened[0] != inv.Resources[0].Console {
			t.Errorf("opened %v", opened)
		}
	})
}

func TestAGroupAddsUpItsRowsUnderAFilter(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.press("3")
		e.filter("kind:image")
		e.goTo("images named storefront-base*")
		e.isOn("$6.00/mo")
		e.sees("an estimated $6.00/mo")
	})
}

func TestAnAddressLeadsToItsOwnerAndIsShown(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		server := account.Instance(account.Subnet(account.VPC(nil), nil), sim.Tags{"Name": "wiki", "Team": "docs"})
		e := explore(t, account, Options{})
		e.find(server)
		address := e.tree.current().node().AllHosts()[0]
		e.press("1")
		e.filter(address)
		e.isOn("instance wiki")
		e.sees("At "+address, "docs")
	})
}
