package contract_test

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
	"unsnarl/graph/run"
)

// checkRestore undoes the delete of a resource. A fixture's replies do not follow from the requests, so it
// is the requests that are compared with the description. The tests on moto compare two descriptions.
func checkRestore(t *testing.T, a alone, n *graph.Node) {
	if n.ForGood != "" {
		t.Fatalf("the first in its fixture must be one that can be restored: %s", n.ForGood)
	}
	was := unhindered(n.Resource)
	was.Saved, was.Tags = true, map[string]string{"team": "data"}
	deleted := run.Entry{Time: time.Now(), Event: "before", Action: graph.Delete, Was: []*graph.Resource{was},
		Item: graph.Item{Key: n.Key, SnapshotName: "final"}, Snapshot: n.Info.Reversal == graph.FromSnapshot}
	r := run.PastRun{Name: "run", Account: n.Account,
		Entries: []run.Entry{deleted, {Event: "after", Action: graph.Delete, Item: deleted.Item}}}
	undo := Must(run.PlanUndo(t.Context(), a, graph.Settings{}, r, []run.PastRun{r}))(t)
	if plan := undo.Plan; len(plan.Steps) != 1 {
		t.Fatalf("its undo has %d steps; held %v, for good %v", len(plan.Steps), plan.Held, plan.Lost)
	}
	before := len(a.Writes())
	receipt := Must(run.Runner{Cloud: a, Journal: &a.Journal, NoRetry: true}.Start(t.Context(), undo))(t).Wait()
	writes := a.Writes()[before:]
	if len(receipt.Restored) != 1 || len(writes) == 0 {
		t.Fatalf("after the writes %v it is not back: failed %v, skipped %v", writes, receipt.Failed, receipt.Skipped)
	}
	for name, want := range droppedSettings(t, n.Raw, writes) {
		t.Errorf("its %s was %s, and a restore's calls take that and do not send it: %v", name, want, writes)
	}
}

// anID matches the fields that may differ in a restored copy, or that a request may use in place of another.
var anID = regexp.MustCompile(`(?i)(ids?|arns?|identifiers?|token|reference|^tags|^tagset|^taglist|^status|^state|^publicip)$`)

var quotedID = regexp.MustCompile(`"[a-z]+-[0-9a-f]{8,}"`)

// droppedSettings returns the plain values in a description that some request has a field for, and that none carries.
func droppedSettings(t *testing.T, description json.RawMessage, writes []Written) map[string]string {
	fields := func(object []byte) map[string]json.RawMessage {
		var all map[string]json.RawMessage
		err := json.Unmarshal(object, &all)
		if err != nil {
			t.Fatal(err)
		}
		return all
	}
	dropped := map[string]string{}
	for name, value := range fields(description) {
		var sent []json.RawMessage
		for _, w := range writes {
			field, takes := fields([]byte(w.Input))[name]
			if takes {
				sent = append(sent, field)
			}
		}
		plain := value[0] != '{' && value[0] != '['
		carries := func(field json.RawMessage) bool {
			return plain && sameValue(field, value) || !plain && string(field) != "null"
		}
		// A request may also take a value further in, or take as a number what was described as text.
		anywhere := regexp.MustCompile(`:"?` + regexp.QuoteMeta(strings.Trim(string(value), `"`)) + `"?[,}]`)
		if plain && string(value) != "true" && slices.ContainsFunc(writes, func(w Written) bool { return anywhere.MatchString(w.Input) }) {
			continue
		}
		// A list of ids may go further in too, as an instance's groups go into its interface.
		ids := quotedID.FindAllString(string(value), -1)
		unsent := func(id string) bool {
			return !slices.ContainsFunc(writes, func(w Written) bool { return strings.Contains(w.Input, id) })
		}
		if value[0] == '[' && len(ids) > 0 && !slices.ContainsFunc(ids, unsent) {
			continue
		}
		if len(sent) > 0 && !anID.MatchString(name) && !slices.ContainsFunc(sent, carries) && !isEmpty(value) {
			dropped[name] = string(value)
		}
	}
	return dropped
}

func sameValue(a, b json.RawMessage) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

func isEmpty(value json.RawMessage) bool {
	return slices.Contains([]string{"null", "false", "0", `""`, "[]", "{}"}, string(value))
}
