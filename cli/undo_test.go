package cli

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"unsnarl/aws/sim"
	"unsnarl/cli/store"
)

// lastJournal returns the path of the newest journal.
func (sh *shell) lastJournal() string {
	sh.Helper()
	paths, err := filepath.Glob(filepath.Join(store.JournalFolder(), "*.jsonl"))
	if err != nil || len(paths) == 0 {
		sh.Fatalf("no journal: %v", err)
	}
	return paths[len(paths)-1]
}

func (sh *shell) wantAlive(want bool, id string) {
	sh.Helper()
	if sh.account.Alive()[id] != want {
		sh.Errorf("%s: alive is %t, want %t", id, !want, want)
	}
}

func TestUndoAsksFirstAndActsOnce(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(exitUsage, "no run to undo", "undo", "last", confirm)
		group := sh.account.Group(sh.account.VPC(nil), "spare", sim.Tags{"team": "web"})
		sh.want(0, "can be undone", "delete", group, confirm)
		writes := len(sh.account.Writes())
		sh.want(exitUsage, "restore security group spare", "undo", "last")
		sh.want(exitUsage, "--confirm names account", "undo", "last", "--confirm=210987654321")
		sh.want(exitUsage, "read-only", "undo", "last", confirm, "--read-only")
		if len(sh.account.Writes()) != writes {
			t.Error("it wrote unconfirmed")
		}
		said := sh.want(0, "Restored", "undo", "last", confirm).out
		back := sh.listing(0, "list", "spare").Resources[0]
		if back.ID == group || !strings.Contains(said, back.ID) || back.Tags["team"] != "web" {
			t.Errorf("it is back as %+v, after\n%s", back, said)
		}
		writes = len(sh.account.Writes())
		sh.want(0, "Nothing", "undo", "last", confirm)
		if len(sh.account.Writes()) != writes {
			t.Error("a second undo wrote")
		}
	})
}

func TestUndoLeavesWhatWasMadeSinceAndGoesOn(t *testing.T) {
	inDemo(t, func(sh *shell) {
		taken, free := sh.account.Role("taken", nil), sh.account.Role("free", nil)
		sh.want(0, "", "delete", taken, free, confirm)
		time.Sleep(48 * time.Hour)
		sh.account.Role(taken, sim.Tags{"team": "other"})
		sh.want(exitIncomplete, "has been made since", "undo", "last", confirm)
		sh.wantAlive(true, free)
		if sh.listing(0, "list", taken).Resources[0].Tags["team"] != "other" {
			t.Error("the newer role was changed")
		}
	})
}

func TestAJournalThatCannotBeTrustedUndoesNothing(t *testing.T) {
	for words, damage := range map[string]func(string) string{
		"line 2 is damaged": func(journal string) string { return strings.Replace(journal, `"was"`, `"was`, 1) },
		"line 3 is damaged": func(journal string) string { return strings.Replace(journal, `"event":"after"`, `"event":"aftr"`, 1) },
		"line 1":            func(journal string) string { return journal[20:] },
		"version 99":        func(journal string) string { return strings.Replace(journal, `"version":1`, `"version":99`, 1) },
		"210987654321":      func(journal string) string { return strings.ReplaceAll(journal, "123456789012", "210987654321") },
	} {
		inDemo(t, func(sh *shell) {
			role := sh.account.Role("spare", nil)
			sh.want(0, "", "delete", role, confirm)
			sh.write(sh.lastJournal(), damage(sh.read(sh.lastJournal())))
			sh.want(exitUsage, words, "undo", "last", confirm)
			sh.wantAlive(false, role)
		})
	}
}

func TestARunThatWasKilledIsUndoneAsFarAsItWent(t *testing.T) {
	inDemo(t, func(sh *shell) {
		role := sh.account.Role("spare", nil)
		sh.want(0, "", "delete", role, confirm)
		lines := strings.SplitAfter(sh.read(sh.lastJournal()), "\n")
		sh.write(sh.lastJournal(), lines[0]+lines[1]) // the plan, and the line before the write
		sh.want(0, "Restored", "undo", "last", confirm)
		sh.wantAlive(true, role)
	})
}

func TestTheUndoOfASecondParkingWakes(t *testing.T) {
	inDemo(t, func(sh *shell) {
		instance := sh.account.Instance(sh.account.Subnet(sh.account.VPC(nil), nil), nil)
		for _, period := range []string{"1w", "2w", "3w"} {
			sh.want(0, "switch off", "park", instance, "--for", period, confirm)
			time.Sleep(time.Hour)
		}
		sh.want(0, "Woke", "undo", "last", confirm)
		time.Sleep(time.Hour)
		if n := sh.listing(0, "list", instance).Resources[0]; n.Facts["status"] != "running" || len(n.Tags) > 0 {
			t.Errorf("after the undo it is %s, with the tags %v", n.Facts["status"], n.Tags)
		}
	})
}

func TestWhatIsParkedIsDueOnlyAfterItsDateAndWhileItIsOff(t *testing.T) {
	inDemo(t, func(sh *shell) {
		subnet := sh.account.Subnet(sh.account.VPC(nil), nil)
		quiet, wanted := sh.account.Instance(subnet, nil), sh.account.Instance(subnet, nil)
		garbled := sh.account.Instance(subnet, sim.Tags{"unsnarl:delete-after": "soon"})
		sh.account.Stop(garbled)
		sh.want(exitUsage, "--for", "park", quiet, "--for", "0d", confirm)
		sh.want(0, "switch off", "park", quiet, "--for", "1w", confirm)
		sh.want(0, "switch off", "park", wanted, "--for", "1w", confirm)
		time.Sleep(time.Hour)
		sh.want(0, "", "delete", "--due", confirm)
		sh.wantAlive(true, quiet)

		sh.want(0, "Woke", "undo", "last", confirm)
		time.Sleep(time.Hour)
		if n := sh.listing(0, "list", wanted).Resources[0]; n.Facts["status"] != "running" || len(n.Tags) > 0 {
			t.Errorf("after the undo it is %s, with the tags %v", n.Facts["status"], n.Tags)
		}
		sh.account.Tag(wanted, sim.Tags{"unsnarl:delete-after": "1999-01-01"})
		time.Sleep(9 * 24 * time.Hour)
		sh.want(0, wanted, "delete", "--due", confirm)
		sh.wantAlive(false, quiet)
		sh.wantAlive(true, wanted)
		sh.wantAlive(true, garbled)
	})
}

func TestASignalLeavesABucketBetweenTwoBatches(t *testing.T) {
	inDemo(t, func(sh *shell) {
		bucket := sh.account.Bucket("archive", 400, nil)
		var once sync.Once
		sh.account.OnCall(func(c sim.Call) {
			if c.Write {
				once.Do(func() {
					sh.signals <- os.Interrupt
					time.Sleep(time.Second)
				})
			}
		})
		sh.want(exitIncomplete, "part of the way", "delete", bucket, "--allow", "data", confirm)
		sh.wantAlive(true, bucket)
		if len(sh.account.Writes()) != 1 {
			t.Errorf("%d batches were deleted", len(sh.account.Writes()))
		}
	})
}
