package cloudwatch

import (
	"slices"
	"strings"
	"testing"
)

func FuzzAlarmsInRule(f *testing.F) {
	f.Add("cpu")
	f.Add("disk, (almost) full")
	f.Add("ALARM(other)")
	f.Fuzz(func(t *testing.T, name string) {
		name = "x" + strings.ReplaceAll(name, `"`, "")
		for _, rule := range []string{`ALARM("` + name + `") AND NOT OK(plain)`, `AT_LEAST(1, NOT OK, ("` + name + `", plain))`} {
			names := alarmsInRule(rule)
			if !slices.Equal(names, []string{name, "plain"}) {
				t.Errorf("%q names %q", rule, names)
			}
		}
	})
}
