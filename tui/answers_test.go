package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"unsnarl/aws/sim"
	"unsnarl/graph/idlist"
	"unsnarl/graph/query"
)

func (e *explorer) imports(content string) {
	e.t.Helper()
	if err := os.WriteFile("team.csv", []byte(content), 0o600); err != nil {
		e.t.Fatal(err)
	}
	e.press("I")
	e.write("team.csv")
	e.press("enter")
	e.rest()
}

func TestEachKeyTakesTheRowsThatSayItsWord(t *testing.T) {
	t.Chdir(t.TempDir())
	inDemo(t, Options{Keeper: &notebook{}}, func(e *explorer, account *sim.Account) {
		before, address := account.Alive(), e.tree.Find("old-bastion")[0].ID
		e.sees("I import")
		e.imports("id;decision\nold-bastion;Delete\nspark-notebook;park\njenkins-home;keep\nairflow;\nvol-0aa11bb22cc33dd01;delete\n")
		e.sees("team.csv says delete", "old-bastion", "team.csv says park", "team.csv says keep", "gone: 1 row", "3 marked", "P park")
		e.ask("d")
		e.sees("old-bastion")
		e.lacks("jenkins-home")
		e.press("esc")
		e.sees("3 marked")
		e.ask("d")
		e.confirm()
		e.rest()
		removed(e.t, account, before, address)

		e.dialogs = nil // the receipt, if it has opened
		e.press("d")
		e.sees("No marked row says delete")
		e.press("P")
		e.ask("enter")
		e.sees("switch off instance spark-notebook")
		e.lacks("jenkins-home")
		e.press("esc L enter")
		e.rest()
		if e.tree.Find("jenkins-home")[0].Kept == "" || e.tree.Find("spark-notebook")[0].Kept != "" {
			e.t.Errorf("the wrong row was kept:\n%s", e.screen())
		}

		e.press("esc")
		e.goTo("spark-notebook")
		e.ask("d")
		e.sees("the decision on line 3 of team.csv is park")
		e.press("esc I enter")
		e.rest()
		e.lacks("Found")
	})
}

func TestAListThatCannotBeUsedMarksNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		for content, want := range map[string]string{
			"id,decision\nold-bastion,delete\nairflow,ask Bob\n": `line 3: the decision "ask Bob"`,
			"id,account\nold-bastion,\nairflow,210987654321\n":   "line 3: airflow is of account",
		} {
			e.imports(content)
			e.sees(want)
			e.press("esc")
			e.lacks("marked")
			e.lacks("Found")
		}
	})
}

func TestAListOnTheCommandLineIsMarkedOnceItsRegionsAreScanned(t *testing.T) {
	l, err := idlist.Read(strings.NewReader("id,region\nold-bastion,us-east-1\nvol-0aa11bb22cc33dd01,eu-west-1\n"))
	if err != nil {
		t.Fatal(err)
	}
	inDemo(t, Options{Selection: query.Selection{List: l}}, func(e *explorer, _ *sim.Account) {
		e.rest()
		e.sees("eu-west-1, us-east-1", "old-bastion", "gone: 1 row", "1 marked")
	})
}

func TestAPastedListIsMarkedAndAPastedErrorIsNot(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		address, volume := e.tree.Find("old-bastion")[0], e.tree.Find("jenkins-home")[0]
		for pasted, want := range map[string]string{
			address.ID + ", " + volume.ARN:                                        "2 marked",
			"old-bastion\rjenkins-home\rairflow\r":                                "3 marked",
			address.ID + "\told-bastion\t3.65\t\n" + volume.ID + "\t\t40\tkeep\n": "the paste says keep",
			"Dear all,\nplease tidy up.":                                          "names nothing found here",
			"An error occurred (VolumeInUse) when calling the DeleteVolume operation:\tVolume " + volume.ID + " is currently attached\n" +
				address.ID: "VolumeInUse on",
		} {
			e.press("I enter")
			e.send(tea.PasteMsg{Content: pasted})
			e.rest()
			e.sees(want)
			if isList := strings.Contains(want, "marked") || strings.Contains(want, "paste"); isList != (e.marks.count() > 0) {
				e.t.Errorf("%q left %d marks", pasted, e.marks.count())
			}
		}
	})
}

func TestExportingAFileForEachContact(t *testing.T) {
	t.Chdir(t.TempDir())
	inDemo(t, Options{}, func(e *explorer, _ *sim.Account) {
		for _, said := range []string{"files to teams", "exists already"} {
			e.press("X ctrl+u")
			e.write("teams/*.md")
			e.press("enter")
			e.rest()
			e.sees(said)
		}
		files, _ := filepath.Glob("teams/*.md")
		page, err := os.ReadFile("teams/contact-data-eng.md")
		open, _, _ := strings.Cut(string(page), "## The rest")
		if err != nil || len(files) != len(e.tree.Contacts())+1 || !strings.Contains(open, "spark-notebook") ||
			strings.Contains(open, "airflow") {
			t.Errorf("it wrote %q, with\n%s (%v)", files, page, err)
		}
	})
}

func TestLookingInside(t *testing.T) {
	inDemo(t, Options{}, func(e *explorer, account *sim.Account) {
		e.find("shop-orders")
		e.sees("i inside")
		e.press("i")
		e.rest()
		e.sees("Inside bucket shop-orders", "Top folders", "invoices/", "orders/10407.json")
		account.Deny("s3:ListObjectVersions")
		e.press("esc i")
		e.rest()
		e.sees("the IAM action s3:ListBucketVersions is missing")
		untouched(e.t, account)
	})
}
