package tui

import (
	"testing"

	"unsnarl/aws/sim"
)

// census counts what the account has of each kind.
func census(account *sim.Account) map[string]int {
	counts := map[string]int{}
	for id := range account.Alive() {
		counts[account.Kind(id)]++
	}
	return counts
}

func TestAStackIsUndoneFromItsReceipt(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		sim.ListenerInUse(account, "lab")
		before := census(account)
		e := explore(t, account, Options{})
		e.goTo("stack=lab")
		e.ask("d")
		e.consent("] data")
		e.sees("for good", "can be undone")
		e.confirm()
		e.rest()
		e.press("t")
		e.ask("U")
		e.sees("Review: undo")
		e.confirm()
		e.rest()
		e.sees("Restored")
		after := census(account)
		for _, kind := range []string{"load-balancer", "target-group", "security-group", "iam-role", "ecs-cluster", "log-group"} {
			if after[kind] != before[kind] {
				t.Errorf("there were %d of %s, and are %d", before[kind], kind, after[kind])
			}
		}
		e.press("esc")
		e.rest()
		e.goTo("stack=lab")
	})
}

func TestARowIsParkedAndWokenFromThePastRuns(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		instance := account.Instance(account.Subnet(account.VPC(nil), nil), sim.Tags{"Name": "trainer"})
		e := explore(t, account, Options{})
		e.find(instance)
		e.press("P")
		e.ask("enter")
		e.sees("switch off instance trainer")
		e.confirm()
		e.rest()
		e.press("esc 1")
		e.rest()
		e.sees("Parked")
		e.press("U")
		e.rest()
		e.ask("enter")
		e.sees("wake instance trainer")
		e.confirm()
		e.rest()
		e.press("esc 1")
		e.rest()
		e.lacks("Parked")
	})
}
