package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// inEmpty is inDemo on an empty account. Its clock starts on 2000-01-01.
func inEmpty(t *testing.T, test func(sh *shell, a *sim.Account)) {
	inDemo(t, func(sh *shell) {
		sh.account = sim.New(sim.Options{PageSize: 50})
		test(sh, sh.account)
	})
}

func (sh *shell) wantTags(id string, want sim.Tags) {
	sh.Helper()
	if got := sh.listing(0, "list", id).Resources[0].Tags; !maps.Equal(got, want) {
		sh.Errorf("%s has the tags %q, want %q", id, got, want)
	}
}

func TestAnOwnKeepLapsesAndStillHolds(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		address := a.Address(sim.Tags{"Name": "bastion"})
		for _, bad := range []string{"soon", "1999-12-31", "2000-02-30"} {
			sh.want(exitUsage, "--until", "keep", address, "--until", bad)
		}
		sh.want(0, "until 2000-01-03", "keep", address, "--reason", "audit", "--until", "2d")
		time.Sleep(3*text.Day - time.Hour)
		if r := sh.listing(0, "list", address).Resources[0]; r.Lapsed || r.KeptUntil != "2000-01-03" {
			sh.Errorf("on its last day: %+v", r)
		}
		time.Sleep(2 * time.Hour)
		sh.want(exitIncomplete, "past its date of 2000-01-03, and still kept): audit", "delete", confirm, address)
		if found := sh.listing(0, "list", "--where", "is:lapsed").Resources; len(found) != 1 || !found[0].Lapsed {
			sh.Errorf("lapsed: %+v", found)
		}
		sh.want(0, "Lapsed, and waiting for a decision", "keep")
		sh.want(0, `"lapsed": true`, "keep", "-o", "json")
		sh.want(0, "Its date, 2000-01-03, is removed", "keep", address)
		sh.want(0, "It is kept, since it is on your keep list: audit.", "why", address)
		sh.want(0, "Removed the keep of Elastic IP bastion", "keep", "--remove", address)
		sh.wantNoWrites()
	})
}

func TestDatesInTags(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		for words, c := range map[string]struct {
			tags   sim.Tags
			lapsed bool
		}{
			"1999-06-01, and still kept): tax": {sim.Tags{graph.KeepTag: "tax", graph.KeepUntilTag: "1999-06-01"}, true},
			"past its date of 1999-07-01":      {sim.Tags{"Unsnarl:Keep-Until ": " 1999-07-01T10:00:00Z"}, true},
			`for ever, as "1/2/99" is not`:     {sim.Tags{graph.KeepTag: "true", graph.KeepUntilTag: "1/2/99"}, false},
			"(until 2001-01-01)":               {sim.Tags{graph.KeepUntilTag: "2001-01-01"}, false},
		} {
			id := a.Address(c.tags)
			sh.want(exitIncomplete, words, "delete", confirm, id)
			sh.want(0, id, "keep", "--shared")
			if sh.listing(0, "list", id).Resources[0].Lapsed != c.lapsed {
				sh.Errorf("%q: want lapsed %t", c.tags, c.lapsed)
			}
		}
		renewed := a.Address(sim.Tags{graph.KeepUntilTag: "1999-06-01"})
		sh.want(0, "Add --shared to renew that", "keep", renewed, "--until", "30d")
		if sh.listing(0, "list", renewed).Resources[0].Lapsed {
			sh.Error("it is lapsed, although the operator's own keep is not")
		}
		sh.wantNoWrites()
	})
}

func TestASharedKeepIsRenewedReleasedAndUndone(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		bucket := a.Bucket("ledgers", 0, sim.Tags{"team": "tax"})
		share := []string{"keep", bucket, "--shared", "--reason", `audit, "Q3"`, "--until", "2000-03-01"}
		sh.want(exitUsage, "add --confirm", share...)
		sh.want(exitUsage, "nothing was changed", append(share, confirm, "--read-only")...)
		sh.want(exitUsage, "nothing was changed", append(share, "--confirm=210987654321")...)
		sh.wantNoWrites()
		sh.want(0, "The reason is changed to fit", append(share, confirm)...)
		dated := sim.Tags{"team": "tax", graph.KeepTag: "audit Q3", graph.KeepUntilTag: "2000-03-01"}
		sh.wantTags(bucket, dated)
		sh.want(exitIncomplete, "audit Q3", "delete", confirm, bucket)
		sh.want(0, "Its tags need no change", append(share, confirm)...)

		sh.want(0, "removes unsnarl:keep-until=2000-03-01", "keep", bucket, "--shared", confirm)
		sh.wantTags(bucket, sim.Tags{"team": "tax", graph.KeepTag: "audit Q3"})
		sh.want(0, "Put back the tags of 1 resource", "undo", "last", confirm)
		sh.wantTags(bucket, dated)

		time.Sleep(time.Second)
		sh.want(0, "Afterwards nothing keeps bucket ledgers", "keep", "--remove", "--shared", bucket, confirm)
		sh.wantTags(bucket, sim.Tags{"team": "tax"})
		sh.want(0, "", "undo", "last", confirm)
		sh.wantTags(bucket, dated)
		sh.want(0, "is left to undo", "undo", "last", confirm)
		sh.want(0, "keep bucket ledgers for everyone until 2000-03-01", "journal")
	})
}

func TestEverySpellingOfAKeepTagIsReleased(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		volume := a.Volume("", 1, sim.Tags{"Unsnarl:Keep": "old"})
		sh.want(0, `(it was "old")`, "keep", volume, "--shared", "--reason", `audit, "Q3"`, confirm)
		sh.wantTags(volume, sim.Tags{"Unsnarl:Keep": `audit, "Q3"`})
		sh.want(0, "", "keep", volume, "--reason", "mine")
		sh.want(0, "stays kept, since it is on your keep list: mine", "keep", volume, "--shared", "--remove", confirm)
		sh.wantTags(volume, sim.Tags{})
	})
}

func TestWhatCannotBeTaggedIsKeptForTheOperator(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		alone, together, volume := a.Unmodelled("athena", "workgroup/a", sim.Tags{"x": "y"}),
			a.Unmodelled("athena", "workgroup/b", sim.Tags{"x": "y"}), a.Volume("", 1, nil)
		sh.want(exitIncomplete, "the keep is only for you", "keep", alone, "--shared", "--reason", "first", confirm)
		sh.wantNoWrites()
		sh.want(exitIncomplete, "the keep is only for you", "keep", together, volume, "--shared", "--reason", "second", confirm)
		sh.wantTags(volume, sim.Tags{graph.KeepTag: "second"})
		var doc keepsJSON
		err := json.Unmarshal([]byte(sh.want(0, "", "keep", "-o", "json").out), &doc)
		if err != nil || len(doc.Keeps) != 2 || doc.Keeps[0].Reason != "first" || doc.Keeps[1].ID != together {
			sh.Errorf("the operator's keeps: %+v (%v)", doc.Keeps, err)
		}
	})
}

func TestATagThatSomeoneChangedIsNeverOverwritten(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		ours, theirs, gone := a.Volume("", 1, nil), a.Volume("", 1, nil), a.Volume("", 1, nil)
		sh.want(0, "3 resources", "keep", ours, theirs, gone, "--shared", "--reason", "audit", "--until", "9d", confirm)
		a.Tag(theirs, sim.Tags{graph.KeepTag: "lawsuit"})
		a.Remove(gone)
		sh.want(exitIncomplete, "it has been deleted since that run", "undo", "last", gone, confirm)
		sh.wantTags(ours, sim.Tags{graph.KeepTag: "audit", graph.KeepUntilTag: "2000-01-10"})
		sh.want(exitIncomplete, "someone has changed its tag unsnarl:keep", "undo", "last", confirm)
		sh.wantTags(ours, sim.Tags{})
		sh.wantTags(theirs, sim.Tags{graph.KeepTag: "lawsuit", graph.KeepUntilTag: "2000-01-10"})

		// The reason changes after every call, and so also between the review and the last look.
		var edits atomic.Int64
		a.OnCall(func(sim.Call) { a.Tag(theirs, sim.Tags{graph.KeepTag: fmt.Sprint("appeal ", edits.Add(1))}) })
		writes := len(a.Writes())
		sh.want(exitIncomplete, "since the review", "keep", theirs, "--shared", "--remove", confirm)
		if len(a.Writes()) > writes {
			sh.Errorf("it wrote %+v", a.Writes()[writes:])
		}
	})
}

func TestAKeepTagThatDoesNotShowIsReported(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		volume := a.Volume("", 1, sim.Tags{graph.KeepUntilTag: "1999-01-01"})
		a.OnCall(func(sim.Call) { a.Tag(volume, sim.Tags{graph.KeepUntilTag: "1999-01-01"}) })
		sh.want(exitIncomplete, "its tags do not show it", "keep", volume, "--shared", "--until", "4w", confirm)
	})
}

func TestHalfAChangeOfTagsFailsAndIsUndone(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		before := sim.Tags{graph.KeepTag: "old", graph.KeepUntilTag: "1999-01-01"}
		volume := a.Volume("", 1, before)
		a.Deny("ec2:DeleteTags")
		sh.want(exitFailed, "unsnarl policy --undo", "keep", volume, "--shared", "--reason", "new", confirm)
		sh.wantTags(volume, sim.Tags{graph.KeepTag: "new", graph.KeepUntilTag: "1999-01-01"})
		sh.want(0, "", "undo", "last", confirm)
		sh.wantTags(volume, before)
	})
}

func TestAContactOutranksTheOldOneAndOverwritesNothing(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		before := sim.Tags{"Owner": "alice", "project": "etl", graph.KeepTag: "true"}
		role := a.Role("etl", before)
		a.Volume("", 1, sim.Tags{"project": "etl"})
		for words, args := range map[string][]string{
			"needs a name": {}, "nothing is selected": {"bob"}, "names no person": {"terraform", role}, "does not fit": {"r&d", role},
		} {
			sh.want(exitUsage, words, append([]string{"contact", confirm}, args...)...)
		}
		sh.wantNoWrites()
		sh.want(0, "Another tag names a contact of role etl", "contact", "Data Eng <data-eng@example.com>", "--tag", "project=etl", confirm)
		if found := sh.listing(0, "list", "--where", "contact:data-eng").Resources; len(found) != 2 || found[0].Tags["Owner"] != "alice" {
			sh.Errorf("data-eng has %+v", found)
		}
		sh.want(0, "set the contact of 2 resources (--tag project=etl) to data-eng", "journal")
		sh.want(0, "", "undo", "last", confirm)
		sh.wantTags(role, before)
		sh.want(0, "", "contact", "bob", role, confirm)
		sh.want(0, "removes unsnarl:contact=bob", "contact", "--remove", role, confirm)
		sh.wantTags(role, before)
	})
}

func TestEveryKindOfTheDemoIsTaggedAndPutBack(t *testing.T) {
	inDemo(t, func(sh *shell) {
		before := sh.listing(0, "list").Resources
		var receipt receiptJSON
		said := sh.want(exitIncomplete, "", "contact", "ops", "--where", "account:123456789012", confirm, "-o", "json")
		if err := json.Unmarshal([]byte(said.out), &receipt); err != nil || len(receipt.Tagged) < 100 || len(receipt.Skipped) > 0 {
			sh.Fatalf("%d tagged, and skipped %+v (%v)", len(receipt.Tagged), receipt.Skipped, err)
		}
		if found := sh.listing(0, "list", "--tag", "unsnarl:contact=ops").Resources; len(found) < len(receipt.Tagged) {
			sh.Errorf("%d were tagged, and %d show it", len(receipt.Tagged), len(found))
		}
		sh.want(0, "", "undo", "last", confirm)
		after := sh.listing(0, "list").Resources
		if !slices.EqualFunc(before, after, func(a, b resourceJSON) bool { return a.ID == b.ID && maps.Equal(a.Tags, b.Tags) }) {
			sh.Error("the tags are not as they were")
		}
	})
}

func TestRunsAreListedByWhatWasChosen(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		vpc := a.VPC(sim.Tags{"Name": "lab"})
		a.Instance(a.Subnet(vpc, nil), nil)
		sh.want(0, "", "delete", vpc, "--subtree", "--allow", "data", confirm)
		sh.want(0, "delete VPC lab and all beneath. Deleted", "journal")

		// An earlier release did not record the choice.
		files, _ := os.ReadDir("unsnarl/journal")
		path := "unsnarl/journal/" + files[0].Name()
		sh.write(path, strings.Replace(sh.read(path), `"chosen":`, `"ignored":`, 1))
		sh.want(0, "delete VPC lab. Deleted", "journal")
	})
}
