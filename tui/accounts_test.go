package tui

import (
	"testing"
	"testing/synctest"

	"unsnarl/graph"
)

func TestSeveralAccountsHaveTheirOwnTotalsAndReviews(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inv := blocking("")
		inv.Accounts = nil
		for i, name := range []string{"main", "dev", "prod"} {
			id := string(rune('1' + i))
			inv.Accounts = append(inv.Accounts, graph.Account{ID: id, Alias: name, Regions: []string{"r"}})
			key := graph.Key{Account: id, Region: "r", Kind: "box", ID: name + "-box"}
			inv.Resources = append(inv.Resources, &graph.Resource{Key: key, Monthly: float64(10 + i)})
		}
		inv.Accounts[2].ReadOnly = "the config says so"
		e := start(t, Options{Backend: still{inventory: inv}})
		e.rest()
		e.sees("3 accounts", "$33/mo", "account dev 2 1 item $11/mo")
		e.find("dev-box")
		e.ask("d")
		e.sees("account dev 2", "y deletes")
		e.press("esc")
		e.find("prod-box")
		e.ask("d")
		e.sees("account prod 3", "the config says so")
		e.press("esc 6 A d")
		e.rest()
		e.sees("one account")
		e.lacks("y deletes")
	})
}
