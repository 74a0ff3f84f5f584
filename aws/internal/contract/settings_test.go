package contract

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// An undo reads back what it has restored, and names each field of the description that differs. So a setting is safe once the
// description has it. Two lists that AWS wrote say which settings there are: the kind's schema, and its service's reads.
func TestEverySettingIsRestoredOrNamedAsLost(t *testing.T) {
	fixtures, schemas := Must(LoadFixtures())(t), schemaProperties(t)
	for _, name := range kind.Names() {
		k, accounted := kind.Named(name), fixtures[name].Settings
		if k.Info().Reversal == "" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			properties := val.Flat(strings.Fields(k.Declared().Known.Stack), func(name string) []string { return schemas[name] })
			missing := val.Where(val.Union(properties), func(property string) bool {
				return !describes(k, property) && (property != "Tags" || !k.Info().Taggable)
			})
			made := val.Map(k.Reads(), func(o api.Operation) string { return o.Name })
			deletes := k.Calls(graph.Delete)
			for _, read := range readsAbout(t, deletes[len(deletes)-1]) {
				if !slices.Contains(made, read) {
					missing = append(missing, read)
				}
			}
			checkAccounted(t, k, missing, accounted)
		})
	}
}

// describes reports whether a kind's description has a field, and an undo would report a difference in it.
func describes(k *kind.Handler, name string) bool {
	same := func(other string) bool { return strings.EqualFold(other, name) }
	return slices.ContainsFunc(k.Fields(), func(f kind.Field) bool { return same(f.Name) }) && !slices.ContainsFunc(k.Info().Differs, same)
}

func checkAccounted(t *testing.T, k *kind.Handler, missing []string, accounted Settings) {
	for setting, field := range accounted.Fields {
		if !describes(k, field) {
			t.Errorf("%s is said to be in %s, which its description lacks or an undo does not compare", setting, field)
		}
	}
	for setting, other := range accounted.Kinds {
		if kind.Named(other) == nil {
			t.Errorf("%s is said to be a %s, which is no kind", setting, other)
		}
	}
	left := slices.Clone(missing)
	for _, entries := range []map[string]string{accounted.Fields, accounted.Kinds, accounted.Waived} {
		for _, pattern := range slices.Sorted(maps.Keys(entries)) {
			matches := func(setting string) bool { return Must(path.Match(pattern, setting))(t) }
			if !slices.ContainsFunc(missing, matches) || entries[pattern] == "" {
				t.Errorf("the entry for %s in its fixture is empty, or accounts for nothing", pattern)
			}
			left = slices.DeleteFunc(left, matches)
		}
	}
	if len(left) > 0 {
		t.Errorf("read these for its description, or account for them under settings in its fixture: %s", strings.Join(left, " "))
	}
}
