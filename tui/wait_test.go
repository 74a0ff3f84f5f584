package tui

import (
	"fmt"
	"regexp"
	"testing"
	"testing/synctest"
	"time"

	"unsnarl/aws"
	"unsnarl/aws/sim"
)

// inSlowAccount starts the explorer among many buckets, where each call takes seconds. It does not wait for the scan.
func inSlowAccount(t *testing.T, test func(*explorer, *sim.Account)) {
	synctest.Test(t, func(t *testing.T) {
		account := sim.New(sim.Options{PageSize: 50, Latency: 3 * time.Second})
		for i := range 40 {
			account.Bucket(fmt.Sprintf("crowd-%d", i), 0, nil)
		}
		test(start(t, Options{Backend: connect(t, account, aws.Options{})}), account)
	})
}

func (e *explorer) awaits(pattern string) {
	e.t.Helper()
	e.until(pattern, func() bool { return regexp.MustCompile(pattern).MatchString(e.screen()) })
}

func TestEachLongWaitShowsProgress(t *testing.T) {
	inSlowAccount(t, func(e *explorer, _ *sim.Account) {
		e.awaits(`[─━] \d+/\d+ reads, \d+ s`)
		e.rest()
		e.press("5 A d")
		e.awaits(`Planning… \d+/\d+ reads, \d+ s`)
		e.planned()
		e.confirm()
		e.awaits(`Checking .* against the account… +\d+/\d+ reads, \d+ s`)
		e.awaits(`\d+/40 · .*\d+ s`)
		e.awaits(`Checking the result for .* \d+ s`)
		e.rest()
		e.press("t U")
		e.awaits(`Planning… .*\d+ s`)
	})
}

func TestEscOrQEndsPlanning(t *testing.T) {
	for _, key := range []string{"esc", "q"} {
		inSlowAccount(t, func(e *explorer, account *sim.Account) {
			e.rest()
			e.press("5 A d")
			e.awaits(`Planning… \d+/\d+ reads`)
			e.press(key)
			e.pass(time.Minute)
			e.lacks("Review")
			e.sees("40 marked")
			if e.exited {
				t.Errorf("%s closed the explorer", key)
			}
			untouched(t, account)
		})
	}
}

func TestXEndsTheLooksBeforeAndAfterARun(t *testing.T) {
	inSlowAccount(t, func(e *explorer, account *sim.Account) {
		e.rest()
		e.press("5")
		e.find("crowd-1")
		e.ask("d")
		e.confirm()
		e.awaits(`against the account… .*\d+ s`)
		e.press("x")
		e.sees("Stopped before anything was deleted.")
		untouched(t, account)

		e.ask("d")
		e.confirm()
		e.awaits(`Checking the result`)
		e.press("x")
		e.sees("Incomplete. Deleted 1 resource")
	})
}
