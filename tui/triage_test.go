package tui

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/report"
)

// notebook is a Keeper in memory.
type notebook struct{ keeps []graph.Keep }

func (n *notebook) Keeps() ([]graph.Keep, error) { return slices.Clone(n.keeps), nil }

func (n *notebook) Keep(_ context.Context, items []graph.Item, reason, until string) error {
	for _, item := range items {
		n.keeps = slices.DeleteFunc(n.keeps, func(k graph.Keep) bool { return k.Key == item.Key })
		n.keeps = append(n.keeps, graph.Keep{Key: item.Key, Reason: reason, Until: until})
	}
	return nil
}

func (n *notebook) Release(_ context.Context, keys []graph.Key) error {
	n.keeps = slices.DeleteFunc(n.keeps, func(k graph.Keep) bool { return slices.Contains(keys, k.Key) })
	return nil
}

func inDemo(t *testing.T, opts Options, test func(*explorer, *sim.Account)) {
	synctest.Test(t, func(t *testing.T) {
		account := sim.DemoWith(sim.Options{PageSize: 100})
		test(explore(t, account, opts), account)
	})
}

func TestKeepingAndExportingATeamsList(t *testing.T) {
	t.Chdir(t.TempDir())
	inDemo(t, Options{Keeper: &notebook{}}, func(e *explorer, account *sim.Account) {
		e.send(tea.PasteMsg{Content: "spark-scratch"})
		e.press("L")
		e.write("quarterly job")
		e.press("enter")
		e.rest()
		e.sees("Kept volume spark-scratch")
		e.send(tea.PasteMsg{Content: "spark-scratch"})
		e.sees("KEPT", "quarterly job")
		e.ask("d")
		e.sees("no consent reaches")

		e.press("esc 6")
		e.goTo("contact data-eng")
		for _, said := range []string{"Wrote", "exists already"} {
			e.press("w ctrl+u")
			e.write("team.csv")
			e.press("enter")
			e.rest()
			e.sees(said)
		}
		list, err := os.ReadFile("team.csv")
		if err != nil || !strings.Contains(string(list), "quarterly job") || !strings.Contains(string(list), "airflow") ||
			strings.Contains(string(list), "ranking") {
			t.Errorf("%s (%v)", list, err)
		}

		e.send(tea.PasteMsg{Content: "spark-scratch"})
		e.press("L")
		e.sees("Stop keeping")
		e.press("enter")
		e.rest()
		e.sees("ORPHAN")
		untouched(e.t, account)
	})
}

func TestTotalsCountEachResourceOnce(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		whole := report.PriceOfAll(e.tree.Nodes)
		check := func(what string, groups []*group) {
			var sum report.Price
			for _, g := range groups {
				sum = sum.Plus(g.price)
			}
			if math.Abs(sum.Monthly-whole.Monthly) > 0.01 || sum.Unpriced != whole.Unpriced || whole.Monthly < 100 {
				t.Errorf("%s adds up to %v, and the account to %v", what, sum, whole)
			}
		}
		first := e.tree.views[overview].groups
		check("the overview", first[len(first)-1].groups)
		e.press("6")
		for range 3 {
			check("the table by "+string(e.tree.grouping), e.tree.views[tableView].groups)
			e.sees(whole.Short())
			e.press("o")
		}
	})
}

func TestLikeRowsFoldAndCanStillBeReached(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		var revisions []string
		for range 40 {
			revisions = append(revisions, account.TaskDefinition("checkout", nil))
		}
		e := explore(t, account, Options{})
		e.press("5")
		e.sees("task definitions of checkout 40 items")
		if len(e.tree.rows) > 3 {
			t.Errorf("%d rows:\n%s", len(e.tree.rows), e.screen())
		}
		e.find(revisions[22])
	})
}

func TestSpellingsAreOneGroup(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		account.Address(sim.Tags{"Team": "Data-Eng", "Env": "Prod"})
		account.Address(sim.Tags{"owner": "data_eng@example.com", "env": "prod"})
		e := explore(t, account, Options{})
		e.press("2")
		if e.sees("contact data-eng 2 items"); len(e.tree.rows) != 1 {
			t.Error(e.screen())
		}
		e.press("4")
		e.sees("tag Env=Prod 2 items")
	})
}

func TestAMistypedFilterIsNotAccepted(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		for typed, said := range map[string]string{
			"knid:volume": "no field", "is:or": "no quality", "cost>x": "write cost>5",
			"kind:volum": "no kind",
		} {
			e.press("/")
			e.write(typed)
			e.press("enter")
			if e.sees(said); !e.query.editing {
				t.Errorf("%s was accepted", typed)
			}
			e.press("esc")
		}
	})
}

func TestALargeAccountIsFilteredBehindTheTyping(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := start(t, Options{Backend: still{inventory: synthetic(filteredAtOnce + 1)}})
		e.rest()
		e.press("6 /")
		e.write("kind:vp")
		e.sees("2 of 33")
		// Keys that arrive before the rows have caught up act on what was typed.
		for _, key := range keyPresses("ctrl+u s u b n e t enter A") {
			e.deliver(key)
		}
		e.send(nil)
		e.sees("34 marked")
	})
}

func TestTheTableMarksAllThatMatchesAndSortsFromTheTop(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.press("6 E end s")
		if e.tree.cursor != 0 {
			t.Errorf("after a sort:\n%s", e.screen())
		}
		e.press("/")
		e.write("kind:db-instance contact:data-eng")
		e.press("enter A")
		e.sees("2 marked", "warehouse-restore-drill")
		e.pass(10 * time.Minute)
		e.sees("scanned 10 min ago")
	})
}

func TestAReviewAddsTheUserAndTheSweep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inv := blocking("app>net alias>net queue>net")
		find := func(id string) *graph.Resource {
			return inv.Resources[slices.IndexFunc(inv.Resources, func(r *graph.Resource) bool { return r.ID == id })]
		}
		find("app").Links = []graph.Link{{Relation: graph.Uses, To: graph.Ref{ID: "queue"}, Why: "{a} reads {b}"}}
		find("alias").Links = []graph.Link{{Relation: graph.Uses, To: graph.Ref{ID: "app"}, Why: "{a} points at {b}",
			InDelete: graph.InDelete{Sweep: graph.SweepA}}}
		e := start(t, Options{Backend: still{inventory: inv}})
		e.resize(100, 40)
		e.rest()
		e.find("queue")
		e.ask("d")
		e.sees("used by box app", "B add its user")
		e.ask("B")
		e.sees("Also chosen: box app", "S sweep")
		e.ask("S")
		e.sees("delete box alias swept", "type delete 3")
	})
}

// slow is an account whose whole scan never ends, although its rows have arrived.
type slow struct{ Backend }

func (s slow) Scan(ctx context.Context, progress func(graph.ScanProgress)) (graph.Inventory, error) {
	inv, err := s.Backend.Scan(ctx, nil)
	if err != nil {
		return inv, err
	}
	progress(graph.ScanProgress{Done: 1, Total: 2, SoFar: func() graph.Inventory { return inv }})
	<-ctx.Done()
	return graph.Inventory{}, ctx.Err()
}

func TestAReviewDuringAScanHasItsOwnLook(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		subnet, address := account.Subnet(account.VPC(nil), nil), account.Address(nil)
		e := start(t, Options{Backend: slow{connect(t, account, aws.Options{})}})
		e.until("the rows", func() bool { return len(e.tree.Nodes) > 0 })
		newcomer := account.Interface(subnet, nil)
		before := account.Alive()
		e.find(subnet)
		e.ask("d")
		e.sees(newcomer)
		e.press("esc")
		e.find(address)
		e.ask("d")
		e.confirm()
		e.pass(time.Minute)
		e.sees("scanning 1/2")
		removed(t, account, before, address)
	})
}

// metered is an account in which every box is idle. It counts the boxes that it was asked about.
type metered struct {
	still
	asked map[string]int
}

func (metered) Metrics(resources []*graph.Resource) int { return 100 * len(resources) }

func (m metered) Measure(_ context.Context, resources []*graph.Resource) []*graph.Resource {
	var read []*graph.Resource
	for _, r := range resources {
		m.asked[r.ID]++
		one := *r
		one.Activity = &graph.Activity{State: graph.Inactive, Evidence: "no knock in 14 days", Metric: "knocks", Daily: make([]float64, 14)}
		read = append(read, &one)
	}
	return read
}

func TestMetricsAreReadOnceAndOnlyWhenWanted(t *testing.T) {
	const boxes = 200
	inv := blocking("")
	inv.Kinds[0].Measured = true
	for i := range boxes {
		name := fmt.Sprintf("%03d-box", i)
		inv.Resources = append(inv.Resources, &graph.Resource{Key: graph.Key{Account: "1", Region: "r", Kind: "box", ID: name}, Name: name})
	}
	for _, off := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			account := metered{still{inventory: inv}, map[string]int{}}
			opts := Options{Backend: account}
			if off {
				opts.Activity = new(false)
			}
			e := start(t, opts)
			e.rest()
			e.press("5")
			e.rest()
			if off {
				e.press("m enter")
				e.press("esc")
				e.ask("d")
				if len(account.asked) > 0 {
					t.Errorf("%d were read under --activity=false", len(account.asked))
				}
				return
			}
			e.sees("idle 14 d")
			if len(account.asked) > 30 {
				t.Errorf("%d were read for one screen", len(account.asked))
			}
			e.press("m")
			e.sees("about $0.1")
			e.press("enter r")
			e.rest()
			e.press("1 home right down")
			e.sees("Suspects 200 items", "knocks ▁▁▁▁▁▁▁▁▁▁▁▁▁▁")
			for id, times := range account.asked {
				if times > 1 {
					t.Errorf("%s was read %d times", id, times)
				}
			}
		})
	}
}
