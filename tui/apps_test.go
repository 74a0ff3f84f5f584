package tui

import (
	"math"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func (e *explorer) filter(words string) {
	e.t.Helper()
	e.press("/")
	e.write(words)
	e.press("enter")
}

func TestFromAFunctionToItsAppAndItsDeletion(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, account *sim.Account) {
		before := account.Alive()
		e.filter("kind:lambda-function orders-api")
		e.sees("In the app of HTTP API orders", "7 shows it", "It uses database orders-db")
		e.press("7")
		e.isOn("HTTP API orders")
		e.sees("function orders-api", "database orders-db", "bucket orders-receipts", "role orders-api-role",
			"With all beneath it: 6 resources, $")
		e.lacks("queue orders-placed")
		e.ask("D")
		e.sees("database orders-db: no other user is seen")
		e.consent("] likely")
		e.consent("] data")
		e.resize(80, 50)
		e.sees("queue orders-placed: it is also used by function orders-fulfil")
		e.confirm()
		e.rest()
		var gone []string
		for id := range before {
			if !account.Alive()[id] {
				gone = append(gone, account.Kind(id))
			}
		}
		if len(gone) != 6 || strings.Contains(strings.Join(gone, " "), "queue") {
			t.Errorf("these went: %v", gone)
		}
	})
}

func TestTheAppsAddUpToTheAccount(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.press("7")
		sum := 0.0
		for _, r := range e.tree.rows {
			if r.group != nil {
				sum += r.group.price.Monthly
			} else {
				sum += e.tree.shape().price[r.branch.index].Monthly
			}
		}
		if whole := graph.Cost(e.tree.Nodes); math.Abs(sum-whole) > 0.01 {
			t.Errorf("the rows add up to %.2f, and the account costs %.2f", sum, whole)
		}
		e.goTo("function orders-report")
		e.press("e")
		e.sees("schedule orders-nightly-report", "role orders-scheduler")
	})
}

func TestALinkLeadsToWhatARowUses(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.find("orders-api")
		e.press("f")
		e.goTo("bucket orders-receipts")
		e.press("enter")
		e.isOn("bucket orders-receipts")
	})
}

func TestAFamilyIsPrunedToItsNewest(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, account *sim.Account) {
		before := account.Alive()
		e.press("5")
		e.goTo("snapshots of volume wiki-data")
		e.sees("30 items", "N spare newest")
		e.press("right down")
		e.sees("7 days old")
		rows := e.tree.rows[e.tree.cursor:][:30]
		var older []string
		for _, r := range rows[3:] {
			older = append(older, r.node().ID)
		}
		e.press("N")
		e.sees("[3]")
		e.ask("enter")
		e.sees("30 snapshots of volume wiki-data, but the newest 3")
		e.consent("] data")
		e.confirm()
		e.rest()
		removed(t, account, before, older...)
	})
}

func TestAVolumesSnapshotsArePrunedFromItsOwnRow(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.filter("wiki-data")
		e.isOn("volume wiki-data")
		e.press("N")
		e.ask("enter")
		e.sees("30 snapshots of volume wiki-data, but the newest 3", "21 days old, among the newest")
		e.consent("] data")
		e.sees("27 resources")
	})
}

func TestAnImageShowsAndTakesItsSnapshots(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		var image string
		made := account.MadeBy(func() { image = account.Image("golden-41", 200, nil) })
		e := explore(t, account, Options{})
		e.find(image)
		e.isOn("$10/mo")
		e.sees("$10/mo with 1 snapshot")
		e.ask("d")
		e.consent("] data")
		e.confirm()
		e.rest()
		for id := range made {
			if account.Alive()[id] {
				t.Errorf("%s %s is left", account.Kind(id), id)
			}
		}
	})
}

func TestTheListOfActionsSaysWhyNot(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.send(tea.PasteMsg{Content: "shop-orders"})
		e.press(".")
		e.sees("Actions: bucket shop-orders", "d delete: ", "unsnarl:keep", "delete all but the newest: that is for snapshots")
		e.press("c")
		if e.copied != "shop-orders" || e.dialog() != nil {
			t.Errorf("copied %q:\n%s", e.copied, e.screen())
		}
		e.press(".")
		e.goTo("copy the ARN")
		e.press("enter")
		e.sees("Copied arn:aws:s3:::shop-orders")
		e.press("N")
		e.sees("Cannot delete all but the newest")
	})
}

func TestASharedResourceLeadsToTheSharedRow(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.filter("orders-placed")
		e.press("7")
		e.isOn("queue orders-placed")
		e.sees("is shared, or in no app")
	})
}
