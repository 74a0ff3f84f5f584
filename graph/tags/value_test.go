package tags

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestTypedTextBecomesATagValue(t *testing.T) {
	for typed, want := range map[string][2]string{
		`audit, "Q3" (Ann's)`:          {"audit Q3 Anns", `audit, "Q3" (Ann's)`},
		"Prüfung\n\x1b監査":              {"Prüfung 監査", "Prüfung 監査"},
		" AWS:backup":                  {"AWS backup", "AWS backup"},
		"see https://x.test/a?token=1": {"see https://x.test/a", "see https://x.test/a"},
		strings.Repeat("é", 300):       {strings.Repeat("é", 256), strings.Repeat("é", 256)},
	} {
		if got := [2]string{AsValue(typed, false), AsValue(typed, true)}; got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
}

func FuzzAsValue(f *testing.F) {
	accepted := regexp.MustCompile(`^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$`) // the pattern in IAM's API reference
	f.Add("'aws:a, b\xff" + strings.Repeat("𝒜", 200))
	f.Fuzz(func(t *testing.T, typed string) {
		value := AsValue(typed, false)
		if !accepted.MatchString(value) || len(utf16.Encode([]rune(value))) > valueLimit || strings.HasPrefix(value, "aws:") {
			t.Errorf("%q became %q", typed, value)
		}
	})
}

func TestUnsnarlsContactOutranksTheOthersAndNamesNoTool(t *testing.T) {
	all := map[string]string{"Owner": "alice", "contact": "bob", ContactKey: "Velero Team"}
	if Contact(all) != "velero-team" || Tool(all) != "" {
		t.Errorf("the contact is %q, and the tool %q", Contact(all), Tool(all))
	}
}
