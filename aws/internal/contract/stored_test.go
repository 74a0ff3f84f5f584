package contract

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/kinds"
	"unsnarl/aws/internal/val"
)

// A field that the SDK gains is not stored until someone has read what it can hold. This tells them that there is one.
func TestEveryTextFieldHasBeenReviewed(t *testing.T) {
	unreviewed, used := map[string][]string{}, map[string]bool{}
	for _, name := range kind.Names() {
		for _, field := range kind.Named(name).Fields() {
			if field.Text && !field.Secret && !field.Listed {
				unreviewed[field.Type] = val.Union(unreviewed[field.Type], []string{field.Name})
			}
			used[field.Type+" "+field.Name] = used[field.Type+" "+field.Name] || field.Text && !field.Secret
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unreviewed)) {
		t.Errorf("add to kinds/stored.txt, with a minus where it may hold a secret: %s: %s", name, strings.Join(unreviewed[name], " "))
	}
	for line := range strings.Lines(kinds.Stored) {
		name, fields, _ := strings.Cut(line, ":")
		for _, field := range strings.Fields(fields) {
			if !used[name+" "+strings.TrimPrefix(field, "-")] && !strings.HasPrefix(line, "#") {
				t.Errorf("kinds/stored.txt lists %s of %s, which no kind stores", field, name)
			}
		}
	}
}
