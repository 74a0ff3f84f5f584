package report

import (
	"fmt"
	"slices"

	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// tagChanges says what a step does to each tag, with the value that it overwrites or removes.
func tagChanges(r plan.Retag) string {
	var changes []string
	for _, key := range r.TagKeys() {
		old, had := r.Replaces[key]
		switch {
		case slices.Contains(r.Untag, key):
			changes = append(changes, fmt.Sprintf("removes %s=%s", key, old))
		case had:
			changes = append(changes, fmt.Sprintf("sets %s=%s (it was %q)", key, r.Tags[key], old))
		default:
			changes = append(changes, fmt.Sprintf("adds %s=%s", key, r.Tags[key]))
		}
	}
	return text.Clean(text.Clauses(changes...))
}

const taggedAlready = "Its tags need no change"
