package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

// recorded returns the journal of a run that deleted some roles, as this release writes it.
func recorded(t testing.TB, ids ...string) string {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	p := plan.Empty("1", nil, nil)
	p.Chosen = `--tag "accepted":[],"undoes":"x"`
	receipt := run.ReceiptOf(p)
	for _, id := range ids {
		item := graph.Item{Key: graph.Key{Account: "1", Kind: "iam-role", ID: id}, Title: "role " + id}
		p.Steps, receipt.Deleted = append(p.Steps, plan.Step{Action: graph.Delete, Item: item}), append(receipt.Deleted, item)
	}
	j, err := NewJournal(graph.Account{ID: "1"}, p)
	must(t, err)
	for _, item := range receipt.Deleted {
		e := run.Entry{Time: time.Now(), Event: "before", Action: graph.Delete, Item: item, Was: []*graph.Resource{{Key: item.Key}}}
		must(t, j.Record(e))
		e.Event, e.Was = "after", nil
		must(t, j.Record(e))
	}
	must(t, j.Finish(receipt))
	text, err := os.ReadFile(journalPath(j.Name()))
	must(t, err)
	must(t, os.Remove(journalPath(j.Name())))
	return string(text)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t testing.TB, name, journal string) {
	must(t, os.WriteFile(journalPath(name), []byte(journal), 0o600))
}

// skims reports whether a journal can be skimmed, and checks that its outline is then the same as if it had been read whole.
func skims(t *testing.T, journal string) bool {
	t.Helper()
	save(t, "run", journal)
	got, skimmed := skim("run")
	if want := ReadRun("run").Outline(); skimmed && !reflect.DeepEqual(got, want) {
		t.Errorf("it is skimmed as\n%+v\nand read as\n%+v", got, want)
	}
	return skimmed
}

func withSortedKeys(t *testing.T, journal string) string {
	var sorted bytes.Buffer
	for line := range strings.Lines(journal) {
		var fields any
		must(t, json.Unmarshal([]byte(line), &fields))
		must(t, json.NewEncoder(&sorted).Encode(fields))
	}
	return sorted.String()
}

func TestAJournalIsSkimmedOnlyIfThatGivesItsTrueOutline(t *testing.T) {
	var many []string
	for i := range 400 {
		many = append(many, fmt.Sprint("job-", i))
	}
	long, plain := recorded(t, many...), recorded(t, "a", `{"account":`, "/{proxy+}")
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	for name, c := range map[string]struct {
		journal string
		skims   bool
	}{
		"as written":               {plain, true},
		"with long lines":          {long, true},
		"with a longer receipt":    {swap(`"seconds":`, `"stopped":"`+strings.Repeat("x", 3*chunk)+`","seconds":`), true},
		"with Windows's line ends": {swap("\n", "\r\n") + "\r\n", true},
		"with spaces":              {swap(`":[`, `": [`, `","`, `", "`, `":"`, `": "`), true},
		"with no last line end":    {strings.TrimSpace(plain), true},
		"with carriage returns":    {swap("\n", "\r"), false},
		"with a byte order mark":   {"\uFEFF" + plain, false},
		"with sorted keys":         {withSortedKeys(t, plain), false},
		"with padded objects":      {swap(`{"account":`, `{ "account":`), false},
		"with a field moved":       {swap(`"held":`, `"undoes":"x","held":`, `"seconds":`, `"undoes":"x","seconds":`), false},
		"of a later release":       {swap(`"version":1`, `"version":2`), false},
		"torn":                     {plain[:len(plain)-9], false},
		"killed":                   {plain[:strings.Index(plain, `{"receipt"`)], true},
		"with one line":            {plain[:strings.Index(plain, "\n")+1], false},
		"empty":                    {"", false},
	} {
		t.Run(name, func(t *testing.T) {
			if skimmed := skims(t, c.journal); skimmed != c.skims {
				t.Errorf("skimmed is %t", skimmed)
			}
		})
	}
}

func TestReleasedJournalsAreSkimmed(t *testing.T) {
	recorded(t)
	paths, err := filepath.Glob("../testdata/a230237/journal/*.jsonl")
	must(t, err)
	for _, path := range append(paths, "../testdata/format-1/journal.jsonl") {
		text, err := os.ReadFile(path)
		must(t, err)
		save(t, "run", string(text))
		got, skimmed := skim("run")
		want := ReadRun("run").Outline()
		if !skimmed {
			t.Fatalf("%s is not skimmed", path)
		}
		got.wrote, got.Title = got.MayHaveChanged(), titleFromSteps("run")
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s is skimmed as\n%+v\nand read as\n%+v", path, got, want)
		}
	}
}

func TestAnEarlierReleasesLongRunIsTitledByItsSteps(t *testing.T) {
	save(t, "run", strings.Replace(recorded(t, "a"), `"chosen":`, `"ignored":`, 1)+strings.Repeat(" ", checkedBytes))
	runs, err := Outlines()
	must(t, err)
	if FillForList(runs); runs[0].Title != "delete role a" {
		t.Errorf("the title is %q", runs[0].Title)
	}
}

func TestAnUndosCopiesAreReadWithoutItsOtherLines(t *testing.T) {
	const restore = `"action":"restore","resource":{"kind":"vpc","id":"old"}`
	save(t, "undo", recorded(t, "now")+`{"event":"made",`+restore+`,"now":{"id":"new","raw":{"id":"other"}}}`+"\r"+
		`{"event":"after",`+restore+`,"renamed":{"old":"new"}}`+"\r"+`{"event":"made",`+restore+`,"now":{"id":"to`)
	of := graph.Item{Key: graph.Key{Kind: "vpc", ID: "old"}}
	want := []run.Copy{{Of: of, ID: "new"}, {Of: of, Renamed: map[string]string{"old": "new"}}}
	got := slices.DeleteFunc(readCopies("undo"), func(c run.Copy) bool { return c.ID == "" && c.Renamed == nil })
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the copies are %+v", got)
	}
}

func TestAnIDThatIsNotInAPlanIsRuledOut(t *testing.T) {
	save(t, "run", recorded(t, "job-10", "job-2"))
	unread := ReadRun("run").Outline().ForUndo(nil).Unread
	if unread.MayPlan("job-1") || !unread.MayPlan("job-2") {
		t.Errorf("the planned ids are %q", plannedIDs("run"))
	}
}

func TestTheListSeesDamageInTheNewestJournals(t *testing.T) {
	save(t, "run", strings.Replace(recorded(t, "a"), `"was"`, `"was`, 1))
	runs, err := Outlines()
	must(t, err)
	if FillForList(runs); runs[0].Problem != "line 2 is damaged" {
		t.Errorf("the problem is %q", runs[0].Problem)
	}
}

func TestACopiedJournalIsAsOldAsItsRun(t *testing.T) {
	journal := recorded(t, "a")
	save(t, "recent", journal)
	save(t, "20000101-000000-1", journal)
	save(t, "old", strings.Replace(journal, `"time":"2`, `"time":"1`, 1))
	if items := Departed(time.Now().Add(-time.Hour)); len(items) != 2 || items[0].ID != "a" {
		t.Errorf("the departed are %+v, want one role and its description", items)
	}
}

// FuzzSkim puts any text into a line, as a name and as damage.
func FuzzSkim(f *testing.F) {
	journal := recorded(f, "NAME", "b")
	for i, seed := range []string{"a", `"id":"b"`, `\`, `"accepted":`, `{"account":`, `"already_gone":[]`, "\n", "é\u2028"} {
		f.Add(seed, uint(i*211))
	}
	f.Fuzz(func(t *testing.T, text string, at uint) {
		quoted, err := json.Marshal(text)
		must(t, err)
		named := strings.ReplaceAll(journal, "NAME", string(quoted[1:len(quoted)-1]))
		if !skims(t, named) {
			t.Error("it is not skimmed")
		}
		read := ReadRun("run")
		for _, step := range read.plan.Steps {
			if !read.Outline().ForUndo(nil).Unread.MayPlan(step.ID) {
				t.Errorf("%q is not found in the plan", step.ID)
			}
		}

		at %= uint(len(journal))
		save(t, "run", journal[:at]+text+journal[at:])
		got, skimmed := skim("run")
		whole := ReadRun("run")
		if skimmed && whole.Problem == "" && (got.Undoes != whole.Undoes || got.Account.ID != whole.Account.ID || !got.Time.Equal(whole.Time)) {
			t.Errorf("it is skimmed as\n%+v\nand read as\n%+v", got, whole.Outline())
		}
	})
}
