package store

import (
	"slices"
	"strings"
	"testing"
)

func FuzzJournal(f *testing.F) {
	const first = `{"format": "unsnarl journal", "version": 1, "account": {"id": "1"}, "plan": {}}` + "\n"
	const write = `{"event": "before", "action": "delete", "resource": {"kind": "vpc"}, "was": [{"kind": "vpc"}]}` + "\n"
	f.Add(write)
	f.Add(write[:30])
	f.Add("{}\n")
	f.Fuzz(func(t *testing.T, middle string) {
		var run PastRun
		err := run.parse([]byte(first + middle + "\n" + write))
		lines := slices.DeleteFunc(strings.Split(middle, "\n"), func(line string) bool {
			return strings.TrimSpace(line) == "" || strings.Contains(strings.ToLower(line), "receipt")
		})
		if err == nil && len(run.Entries) <= len(lines) {
			t.Errorf("a line before the last was passed over: %q", middle)
		}
	})
}
