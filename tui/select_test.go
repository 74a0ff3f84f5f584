package tui

import (
	"testing"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestMarksUnderAnOwnersFilterNeedItsConsents(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		sim.LostCluster(account)
		e := explore(t, account, Options{})
		e.press("6 /")
		e.write("owner:ocp4")
		e.press("enter A")
		e.ask("d")
		e.goTo("] likely")
		e.isOn("[ ] likely")
	})
}

func TestAFinalSnapshotIsMarkedOnlyOnPurpose(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		account.Volume("", 8, sim.Tags{"team": "x", "Name": "scratch"})
		final := account.Volume("", 8, sim.Tags{"team": "x", "Name": "way-back", graph.FinalSnapshotTag: "unsnarl-db-20260101-000000"})
		e := explore(t, account, Options{})
		e.resize(160, 40)
		e.press("6 /")
		e.write("tag:team=x")
		e.press("enter A")
		e.ask("d")
		e.sees("Left out: volume way-back")
		e.press("esc esc esc")
		e.find(final)
		e.sees("It is a final snapshot")
		e.ask("d")
		e.consent("] data")
		e.sees("delete volume way-back")
	})
}
