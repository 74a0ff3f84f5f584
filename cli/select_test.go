package cli

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/cli/store"
	"unsnarl/graph/plan"
)

// plan returns the plan of a selection, whatever it holds back.
func (sh *shell) plan(selection string) (plan plan.Plan) {
	sh.Helper()
	var out, errOut output
	a := &app{out: &out, errOut: &errOut, signals: sh.signals, account: aws.Options{Config: new(sh.account.Config())}}
	a.run(sh.Context(), []string{"plan", "-o", "json", "--allow", "data,partial", selection})
	if err := json.Unmarshal([]byte(out.b.String()), &plan); err != nil {
		sh.Fatal(err, errOut.b.String())
	}
	return plan
}

func (sh *shell) takes(selection, id string) bool {
	return slices.ContainsFunc(sh.plan(selection).Steps, func(s plan.Step) bool { return s.ID == id })
}

func TestAFilterWordNeedsWhatItsFlagNeeds(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.account.Volume("", 8, nil) // an orphan that is too new to take
		for words, flag := range map[string]string{"owner:OCP4": "--owner=ocp4", "is:orphan": "--orphans", "owner:old": "--owner=old"} {
			byFlag, byWords := sh.plan(flag), sh.plan("--where="+words)
			byWords.Chosen = byFlag.Chosen // this only repeats what was typed
			if len(byFlag.Steps) == 0 || !reflect.DeepEqual(byFlag, byWords) {
				t.Errorf("%s plans %d resources, and --where %s %d", flag, byFlag.Size(), words, byWords.Size())
			}
		}
	})
}

func TestNoSelectorTakesAFinalSnapshot(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.account = sim.New(sim.Options{})
		sh.want(0, "final snapshot", "delete", sh.account.Volume("", 8, nil), "--allow", "data", "--final-snapshot", confirm)
		time.Sleep(400 * 24 * time.Hour)
		final := sh.listing(0, "list", "--where", "is:final-snapshot").Resources[0].ID
		sh.account.Tag(final, sim.Tags{"team": "x", "unsnarl:delete-after": "2000-01-01"})
		for _, selection := range strings.Fields("--tag=team=x --kind=snapshot --orphans --suspects --due --older-than=7d --where=age>7d") {
			if sh.takes(selection, final) {
				t.Errorf("%s takes it", selection)
			}
		}
		sh.want(0, "Nothing to park", "park", final, confirm)
		for _, selection := range []string{final, "--where=is:final-snapshot"} {
			if !sh.takes(selection, final) {
				t.Errorf("%s does not take it", selection)
			}
		}
	})
}

func TestAKeepThatCouldMatchNothingStopsTheCommand(t *testing.T) {
	inDemo(t, func(sh *shell) {
		role := sh.account.Role("spare", nil)
		keep := func(fields string) {
			sh.write("unsnarl/keeps.json", `{"format": "unsnarl keeps", "version": 1, "keeps": [{"id": "spare", `+fields+`}]}`)
		}
		for _, fields := range []string{`"account": "1234-5678-9012"`, `"account": " 1234 5678 9012"`, `"region": "US-East-1"`} {
			keep(fields)
			sh.want(exitIncomplete, "your keep list", "delete", role, confirm)
		}
		for fields, words := range map[string]string{
			`"account": "prod"`: "no 12-digit", `"account": "12345678901"`: "no 12-digit",
			`"region": "us-east1"`: "us-east1", `"region": "eu-east-1"`: "eu-east-1", `"region": "us-east-1a"`: "us-east-1a",
		} {
			keep(fields)
			sh.want(exitUsage, words, "delete", role, confirm)
		}
		sh.wantNoWrites()
	})
}

func TestNoURLIsStoredWithItsPasswordOrQuery(t *testing.T) {
	inDemo(t, func(sh *shell) {
		role := sh.account.Role("spare", sim.Tags{"repo": "https://ci:hunter2@git.example.com/app?token=hunter2"})
		sh.want(0, "", "scan", "--out", "account.json")
		sh.want(0, "contents lost", "delete", role, confirm)
		sh.want(exitIncomplete, "the password or query of a URL in its tags", "undo", "last", confirm)
		files, _ := filepath.Glob(filepath.Join(store.JournalFolder(), "*"))
		for _, file := range append(files, "account.json") {
			if saved := sh.read(file); strings.Contains(saved, "hunter2") || !strings.Contains(saved, "https://git.example.com/app") {
				t.Errorf("%s has the secret, or lacks the rest of the URL", file)
			}
		}
	})
}
