package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"unsnarl/aws/sim"
)

// inSlowAccount runs a test among many buckets, where each call takes seconds.
func inSlowAccount(t *testing.T, test func(sh *shell)) {
	inDemo(t, func(sh *shell) {
		sh.account = sim.New(sim.Options{PageSize: 50, Latency: 5 * time.Second})
		for i := range 40 {
			sh.account.Bucket(fmt.Sprintf("crowd-%d", i), 0, sim.Tags{"batch": "old"})
		}
		test(sh)
	})
}

// signalAt sends a signal at the first call for which now is true.
func (sh *shell) signalAt(sent os.Signal, now func(sim.Call) bool) {
	var once sync.Once
	sh.account.OnCall(func(c sim.Call) {
		if now(c) {
			once.Do(func() { sh.signals <- sent })
			time.Sleep(time.Second) // the signal arrives before the reply
		}
	})
}

func TestEachLongWaitShowsProgressOnStandardError(t *testing.T) {
	inSlowAccount(t, func(sh *shell) {
		for _, c := range []struct {
			command string
			lines   []string
		}{
			{"list", []string{`Scanning: \d+/\d+ listings, \d+/\d+ reads, \d+ s`}},
			{"why arn:aws:s3:::crowd-1", []string{`Looking for what depends on it: `, `Looking closer: `}},
			{"delete --tag batch=old " + confirm, []string{`Planning: \d+/\d+ reads`, `Checking: `, `\d+/40 steps, `, `Checking the result: `}},
			{"undo last " + confirm, []string{`Planning: `}},
		} {
			r := sh.want(0, "", strings.Fields(c.command)...)
			for _, line := range c.lines {
				if pattern := regexp.MustCompile("(?m)^" + line); !pattern.MatchString(r.err) || pattern.MatchString(r.out) {
					t.Errorf("%s: want %q on standard error only:\n%s", c.command, line, r.err)
				}
			}
		}
	})
}

func TestAQuickCommandShowsNoProgress(t *testing.T) {
	inDemo(t, func(sh *shell) {
		if r := sh.want(0, "", "plan", sh.account.KeyPair("spare", nil)); strings.Contains(r.err, "ing: ") {
			t.Errorf("standard error has %q", r.err)
		}
	})
}

// The last call of a command is in its last wait, where the reads have no error to say that they were cut short.
func TestASignalEndsAWaitAndNothingIsPrintedOrSaved(t *testing.T) {
	for _, command := range []string{
		"scan --out saved", "list --orphans", "why arn:aws:s3:::crowd-1 --inside", "why arn:aws:s3:::crowd-1",
		"plan arn:aws:s3:::crowd-1 --out saved", "plan --tag batch=old",
	} {
		for _, share := range []float64{0.5, 1} {
			inSlowAccount(t, func(sh *shell) {
				sh.want(0, "", strings.Fields(strings.Replace(command, "saved", "whole", 1))...)
				at := int(float64(len(sh.account.Calls())) * (1 + share))
				sh.signalAt(syscall.SIGTERM, func(sim.Call) bool { return len(sh.account.Calls()) >= at })
				r := sh.want(143, "Stopped. Nothing was changed.", strings.Fields(command)...)
				if _, err := os.Stat("saved"); r.out != "" || err == nil || strings.Contains(r.err, "Gap") {
					t.Errorf("%s gave a result:\n%s%s", command, r.err, r.out)
				}
			})
		}
	}
}

func TestASignalBeforeTheFirstStepDeletesNothing(t *testing.T) {
	inSlowAccount(t, func(sh *shell) {
		sh.signalAt(os.Interrupt, func(c sim.Call) bool { return c.Name == "s3:ListObjectVersions" })
		if r := sh.want(130, "Stopped. Nothing was changed.", "delete", "--tag", "batch=old", confirm); r.out != "" {
			t.Errorf("a review was printed:\n%s", r.out)
		}
		sh.wantNoWrites()
	})
}

func TestOneSignalEndsTheReceiptsLook(t *testing.T) {
	inSlowAccount(t, func(sh *shell) {
		key, polls := sh.account.KeyPair("spare", nil), 0
		sh.signalAt(os.Interrupt, func(c sim.Call) bool {
			if len(sh.account.Writes()) > 0 && !c.Write {
				polls++
			}
			return polls > 1
		})
		r := sh.want(exitIncomplete, "could not be read: the run was stopped", "delete", key, confirm)
		if strings.Contains(r.err, "Interrupt again") || !strings.Contains(r.out, "Deleted 1 resource") {
			t.Errorf("want a receipt after one signal:\n%s%s", r.err, r.out)
		}
	})
}
