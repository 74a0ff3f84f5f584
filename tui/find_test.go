package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"unsnarl/aws/sim"
)

func TestAPastedAddressLeadsToItsOwner(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		var balancer string
		for _, name := range []string{"shop", "lab"} {
			balancer = account.NLB(name+"-front", nil, account.Subnet(account.VPC(sim.Tags{"Name": name}), nil))
		}
		e := explore(t, account, Options{})
		e.send(tea.PasteMsg{Content: "https://" + account.DNSName(balancer) + "/health"})
		e.isOn("lab-front")
		for part := range e.tree.current().node().PartsAndMembers() {
			e.send(tea.PasteMsg{Content: part.Facts["address"]})
		}
		e.sees("could be any of these", "in VPC shop", "in VPC lab")
	})
}

func TestWhatMatchesOnlyByAFactOrAGuessIsMarkedAsLikely(t *testing.T) {
	reasons := map[string]string{"kind:volume gp3": "only in a fact: type gp3", "contact:payments": "is payments only because"}
	for typed, reason := range reasons {
		scenario(t, func(t *testing.T, account *sim.Account) {
			account.Volume(account.Instance(account.Subnet(account.VPC(nil), nil), sim.Tags{"team": "payments"}), 8, sim.Tags{"Name": "ledger"})
			e := explore(t, account, Options{})
			e.resize(160, 45)
			e.press("6 /")
			e.write(typed)
			e.press("enter A esc")
			e.ask("d")
			e.sees("[ ] likely", "volume ledger", reason)
		})
	}
}

func TestThePaneSaysWhereAContactCameFrom(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		server := account.Instance(account.Subnet(account.VPC(nil), nil), sim.Tags{"team": "payments", "Name": "till"})
		disk := account.Volume(server, 8, nil)
		e := explore(t, account, Options{})
		e.resize(200, 60)
		e.find(disk)
		e.sees("because instance till uses it")
	})
}

func TestADescriptionSaysWhatItLeavesOut(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		e.find("orders-api")
		e.press("v")
		e.sees("Left out", "Environment: it may hold a secret")
	})
}
