package tui

import (
	"testing"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestWhatADeleteLeavesUnusedIsVettedBeforeItIsAnOrphan(t *testing.T) {
	for denied, want := range map[string]string{"none:*": "It is an orphan", "ram:*": "RAM's shares could not be read"} {
		scenario(t, func(t *testing.T, account *sim.Account) {
			vpc := account.VPC(nil)
			group := account.Group(vpc, "web", nil)
			leaf := account.Interface(account.Subnet(vpc, nil), nil, group)
			account.Deny(denied)
			e := explore(t, account, Options{Settings: graph.Settings{MustVet: true}})
			e.press("5")
			e.find(leaf)
			e.ask("d")
			e.confirm()
			e.rest()
			e.press("esc")
			e.find(group)
			e.sees(want)
		})
	}
}
