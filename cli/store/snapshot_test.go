package store

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"unsnarl/graph"
)

func savedSnapshot(t *testing.T) (graph.Inventory, string) {
	volume := &graph.Resource{Key: graph.Key{Account: "1", Region: "r", Kind: "volume", ID: "vol-1"}, Raw: []byte(`{"Size":8}`), Monthly: 8}
	for _, to := range []string{"a", "b", "a"} {
		volume.Links = append(volume.Links, graph.Link{Relation: graph.Uses, To: graph.Ref{ID: to}, Why: "{a} uses {b}"})
	}
	inv := graph.Inventory{Accounts: []graph.Account{{ID: "1", Regions: []string{"r"}}}, Taken: time.Unix(1, 0).UTC(),
		Kinds: []graph.Kind{{Name: "volume"}}, Resources: []*graph.Resource{volume, volume}, Gaps: []graph.Gap{}}.AllListed()
	var saved strings.Builder
	if err := WriteSnapshot(&saved, inv); err != nil {
		t.Fatal(err)
	}
	return inv, saved.String()
}

func TestASnapshotIsReadAsItWasWritten(t *testing.T) {
	want, saved := savedSnapshot(t)
	if got, err := ReadSnapshot(strings.NewReader(saved), nil); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v (%v)", got, err)
	}
	want.Resources[0].Raw = nil
	if got, err := SkimSnapshot(strings.NewReader(saved), nil); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("skimmed %+v (%v)", got, err)
	}
}

func TestABadSnapshotSaysWhatIsWrong(t *testing.T) {
	_, saved := savedSnapshot(t)
	mistyped := strings.Replace(saved, `"monthly_usd":8`, `"monthly_usd":"8"`, 1)
	cases := map[string]string{
		" \n":               "is empty",
		"Plan: 5 resources": "not JSON (at byte 1)",
		"[1]":               "is no unsnarl snapshot",
		saved + "{}":        "not JSON",
		mistyped:            "is damaged",
		strings.Replace(mistyped, `"version":1`, `"version":2`, 1):           "format version 2",
		strings.Replace(saved, `"resources":[`, `"resources":[null,`, 1):     "is damaged",
		strings.Replace(saved, `"resources":[`, `"resources":[7,`, 1):        "is damaged",
		strings.Replace(saved, `"resources":[`, `"resources":[,`, 1):         "not JSON",
		strings.Replace(saved, `"resources":[`, `"resources":null,"x":[`, 1): "is damaged",
	}
	for length := 1; length < len(strings.TrimSpace(saved)); length++ {
		cases[saved[:length]] = "cut off"
	}
	for text, want := range cases {
		if _, err := ReadSnapshot(strings.NewReader(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, and not %q", text, err, want)
		}
	}
}
