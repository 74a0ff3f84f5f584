package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestPolicyFilesFitAndHoldEveryAction(t *testing.T) {
	isolate(t)
	sh := &shell{T: t}
	actions := func(document string) []string {
		var policy iamPolicy
		err := json.Unmarshal([]byte(document), &policy)
		if err != nil {
			t.Fatal(err)
		}
		var all []string
		for _, statement := range policy.Statement {
			all = append(all, statement.Action...)
		}
		return all
	}
	want := actions(sh.want(0, "--out DIR", "policy", "--delete", "--undo").out)
	var got []string
	for path := range strings.FieldsSeq(sh.want(0, "", "policy", "--delete", "--undo", "--out", "policies").out) {
		if size := len(strings.Join(strings.Fields(sh.read(path)), "")); size > policyLimit {
			t.Errorf("%s has %d characters", path, size)
		}
		got = append(got, actions(sh.read(path))...)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the files hold %d actions, and the one document %d", len(got), len(want))
	}
}
