package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/sim"
	"unsnarl/cli/store"
)

// roles makes some roles with the tag team=x.
func (sh *shell) roles(count int) []string {
	var names []string
	for i := range count {
		names = append(names, sh.account.Role(fmt.Sprint("job-", i), sim.Tags{"team": "x"}))
	}
	return names
}

func (sh *shell) wantAllAlive(ids []string) {
	sh.Helper()
	for _, id := range ids {
		sh.wantAlive(true, id)
	}
}

func TestAJournalIsReadAsPeopleSaveItAndWithItsLastLineTorn(t *testing.T) {
	for name, resave := range map[string]func(string) string{
		"torn":                  func(journal string) string { return journal[:len(journal)-40] },
		"zeroes at its end":     func(journal string) string { return journal + "\x00\x00\x00\x00" },
		"with carriage returns": func(journal string) string { return strings.ReplaceAll(journal, "\n", "\r") },
		"from Notepad":          func(journal string) string { return "\uFEFF" + strings.ReplaceAll(journal, "\n", "\r\n") + "\r\n" },
	} {
		t.Run(name, func(t *testing.T) {
			inDemo(t, func(sh *shell) {
				roles := sh.roles(3)
				sh.want(0, "", "delete", "--tag", "team=x", confirm)
				sh.write(sh.lastJournal(), resave(sh.read(sh.lastJournal())))
				sh.want(0, "Restored 3", "undo", "last", confirm)
				sh.wantAllAlive(roles)
			})
		})
	}
}

func TestWhatAKilledUndoRestoredIsReadBackByTheNext(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(0, "", "delete", sh.account.Gateway("", sim.Tags{"team": "x"}), confirm)
		time.Sleep(time.Minute)
		sh.want(0, "Restored 1", "undo", "last", confirm)
		unfinished, _, _ := strings.Cut(sh.read(sh.lastJournal()), `{"receipt"`)
		sh.write(sh.lastJournal(), unfinished)
		back := sh.listing(0, "list", "--tag", "team=x").Resources[0].ID
		_, err := ec2.NewFromConfig(sh.account.Config()).CreateTags(sh.Context(),
			&ec2.CreateTagsInput{Resources: []string{back}, Tags: []types.Tag{{Key: new("team"), Value: new("y")}}})
		if err != nil {
			sh.Fatal(err)
		}
		time.Sleep(time.Minute)
		sh.want(exitIncomplete, "its new id is "+back+"; it is without its tag team (was x; is y)", "undo", "last", confirm)
		sh.want(0, "Nothing", "undo", "last", confirm)
		if made := sh.calls("ec2:CreateInternetGateway"); made != 1 {
			t.Errorf("it was made %d times", made)
		}
	})
}

func TestAnUndoIsIncompleteOnlyIfSomethingIsKnownToBeLost(t *testing.T) {
	for objects, want := range map[int]int{0: 0, 3: exitIncomplete} {
		inDemo(t, func(sh *shell) {
			sh.want(0, "contents lost", "delete", sh.account.Bucket("uploads", objects, nil), "--allow", "data", confirm)
			sh.want(want, "any ACL", "undo", "last", confirm)
		})
	}
}

func TestTwoUndosOfOneRunTakeTurns(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.account = sim.New(sim.Options{Latency: 50 * time.Millisecond})
		sh.want(0, "", "delete", sh.account.Gateway("", nil), confirm)
		var both sync.WaitGroup
		for range 2 {
			both.Go(func() { sh.want(0, "", "undo", "last", confirm) })
		}
		both.Wait()
		if made := sh.calls("ec2:CreateInternetGateway"); made != 1 {
			t.Errorf("it was made %d times", made)
		}
	})
}

func TestLastIsThisAccountsNewestRunThatChangedSomething(t *testing.T) {
	inDemo(t, func(sh *shell) {
		other := &shell{T: sh.T, account: sim.New(sim.Options{AccountID: "999999999999"}), signals: sh.signals}
		ours := sh.account.KeyPair("ours", nil)
		sh.want(0, "", "delete", ours, confirm)
		other.want(exitUsage, "runs of account 123456789012", "undo", "last", "--confirm=999999999999")
		time.Sleep(time.Minute)
		other.want(0, "", "delete", other.account.Role("theirs", nil), "--confirm=999999999999")
		time.Sleep(time.Minute)
		sh.account.Deny("ec2:DeleteVolume")
		sh.want(exitFailed, "", "delete", sh.account.Volume("", 8, nil), "--allow", "data", confirm)
		sh.want(0, "restore key pair ours", "undo", "last", confirm)
	})
}

func TestLastTakesBackTheRunsThatItResumed(t *testing.T) {
	for name, command := range map[string][]string{"a saved plan": {"--plan", "plan.json"}, "the same command": {"--tag", "team=x"}} {
		t.Run(name, func(t *testing.T) {
			inDemo(t, func(sh *shell) {
				earlier := sh.account.Role("earlier", nil)
				sh.want(0, "", "delete", earlier, confirm)
				roles := sh.roles(3)
				sh.account.Group(sh.account.VPC(nil), "spare", sim.Tags{"team": "x"})
				sh.want(0, "", "plan", "--tag", "team=x", "--out", "plan.json")
				lift := sh.account.Deny("ec2:DeleteSecurityGroup")
				for _, code := range []int{exitFailed, 0} {
					time.Sleep(time.Minute)
					sh.want(code, "", append([]string{"delete", confirm}, command...)...)
					lift()
				}
				sh.want(0, "Restored 4", "undo", "last", confirm)
				sh.wantAllAlive(roles)
				sh.wantAlive(false, earlier)
				sh.want(0, "Nothing", "undo", "last", confirm)
			})
		})
	}
}

func TestAnUndoOfSomeIDsTakesBackOnlyThoseAndWhatTheyNeed(t *testing.T) {
	inDemo(t, func(sh *shell) {
		tags := sim.Tags{"team": "x"}
		vpc := sh.account.VPC(tags)
		wanted, roles := sh.account.Group(vpc, "wanted", tags), sh.roles(1)
		sh.account.Group(vpc, "unwanted", tags)
		sh.want(0, "", "delete", "--tag", "team=x", confirm)
		sh.want(exitUsage, "was not found in that run", "undo", "last", "sg-0123456789abcdef0", confirm)
		said := sh.want(0, "restore VPC", "undo", "last", wanted, confirm).out
		if strings.Contains(said, "unwanted") || sh.account.Alive()[roles[0]] {
			t.Errorf("more came back:\n%s", said)
		}
		sh.want(0, "Nothing", "undo", "last", wanted, confirm)
		sh.want(0, "Restored 2", "undo", "last", confirm)
		if groups := sh.listing(0, "list", "--tag", "team=x", "--kind", "security-group").Resources; len(groups) != 2 {
			t.Errorf("the groups are %+v", groups)
		}
	})
}

func TestAnUndoPrintsImportBlocksForWhatAStateManaged(t *testing.T) {
	inDemo(t, func(sh *shell) {
		group := sh.account.Group(sh.account.VPC(nil), "web", nil)
		state := `{"version": 4, "lineage": "l", "resources": [{"mode": "managed", "module": "module.app",
			"type": "aws_security_group", "name": "web", "provider": "provider[\"registry.terraform.io/hashicorp/aws\"]",
			"instances": [{"index_key": "a", "attributes": {"id": "` + group + `"}}]}]}`
		sh.want(0, "", "delete", "--tfstate", sh.write("app.tfstate", state), confirm)
		said := sh.want(0, "-refresh-only", "undo", "last", confirm).out
		back := sh.listing(0, "list", "web", "--kind", "security-group").Resources[0].ID
		if !strings.Contains(said, "import {\n    to = module.app.aws_security_group.web[\"a\"]\n    id = \""+back+"\"\n  }") {
			t.Errorf("no block imports %s:\n%s", back, said)
		}
	})
}

func TestAnUndoNamesWhatDiffersAndExitsThree(t *testing.T) {
	inDemo(t, func(sh *shell) {
		group := sh.account.Group(sh.account.VPC(nil), "spare", sim.Tags{"team": "web"})
		sh.want(0, "", "delete", group, confirm)
		sim.Handle(sh.account, func(*ec2.CreateTagsInput) (*ec2.CreateTagsOutput, error) { return nil, nil }) // it says yes, and does nothing
		sh.want(exitIncomplete, `"lacks": "its tag team (was web; is none)"`, "undo", "last", confirm, "-o", "json")
	})
}

func TestAnUndoPutsBackProtectionThatWasLiftedForNothing(t *testing.T) {
	inDemo(t, func(sh *shell) {
		balancer := sh.account.Protect(sh.account.ALB("guarded", nil, sh.account.Subnet(sh.account.VPC(nil), nil)))
		sh.account.Deny("elbv2:DeleteLoadBalancer")
		sh.want(exitFailed, "", "delete", balancer, "--allow", "unprotect", confirm)
		sh.want(0, "Mended 1", "undo", "last", confirm)
		sh.want(exitIncomplete, "deletion protection", "plan", balancer)
	})
}

// The account is built as it was for the second release's files, and so has the same ids.
func TestTheSecondReleasesFilesStillOpen(t *testing.T) {
	released, err := filepath.Abs("testdata/a230237")
	if err != nil {
		t.Fatal(err)
	}
	inDemo(t, func(sh *shell) {
		sh.account = sim.New(sim.Options{})
		vpc := sh.account.VPC(nil)
		instance := sh.account.Instance(sh.account.Subnet(vpc, nil), sim.Tags{"unsnarl:delete-after": "2000-01-15"})
		sh.account.Stop(instance)
		sh.want(0, "2 already gone", "delete", confirm, "--plan", released+"/plan.json")
		sh.write("unsnarl/keeps.json", sh.read(released+"/keeps.json"))
		sh.want(exitIncomplete, "restore drill", "plan", "--kind", "volume", "--allow", "data", "--from", released+"/snapshot.json")
		if err := os.CopyFS(store.JournalFolder(), os.DirFS(released+"/journal")); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Hour)
		sh.want(0, "Nothing", "undo", "20000101-000000-2190080642", confirm)
		sh.want(0, "Restored 2", "undo", "last", confirm)
		sh.want(0, "Woke 1", "undo", "20000101-000200-1944279671", confirm)
		sh.want(0, "running", "why", instance)
	})
}

func TestOnlyDamageToAJournalThatAnUndoNeedsStopsIt(t *testing.T) {
	inDemo(t, func(sh *shell) {
		var journals []string
		for _, role := range sh.roles(2) {
			time.Sleep(time.Minute)
			sh.want(0, "", "delete", role, confirm)
			journals = append(journals, sh.lastJournal())
		}
		sh.write(journals[0], strings.Replace(sh.read(journals[0]), `"was"`, `"was`, 1))
		time.Sleep(time.Minute)
		sh.want(0, "Restored 1", "undo", "last", confirm)
		undo := sh.read(sh.lastJournal())
		for words, intact := range map[string]string{"line 1": `"verb"`, "is damaged": `"event"`} {
			sh.write(sh.lastJournal(), strings.Replace(undo, intact, `"`+intact, 1))
			sh.want(exitUsage, words, "undo", "last", confirm)
		}
	})
}

func TestTheJournalsJSONIsOneDocumentWithEveryEntry(t *testing.T) {
	inDemo(t, func(sh *shell) {
		runs := []store.PastRun{}
		for _, role := range sh.roles(3) {
			want, err := store.JSON(struct {
				Version int             `json:"version"`
				Runs    []store.PastRun `json:"runs"`
			}{jsonVersion, runs})
			if got := sh.want(0, "", "journal", "-o", "json").out; err != nil || got != string(want) {
				t.Errorf("it printed\n%s\nwant\n%s (%v)", got, want, err)
			}
			time.Sleep(time.Minute)
			sh.want(0, "", "delete", role, confirm)
			runs = append(runs, store.ReadRun(strings.TrimSuffix(filepath.Base(sh.lastJournal()), ".jsonl")))
		}
	})
}
