package clue

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"unsnarl/graph/names"
)

var callWords = regexp.MustCompile(`(?i)\b(?:(delet|destroy|remov|terminat|releas|deregist|nuke)|` +
	`detach|disassociat|revok|modif|updat|attach|associat|put|creat|read|describ)(?:e|y|er|ing|ying|(?-i:[ey]?[A-Z]\w+))?\b`)

// Deletes reports whether the failed call was a delete, and not a detach or an update. It assumes so if the error does not say.
func (c Clue) Deletes() bool {
	m := callWords.FindStringSubmatch(strings.ReplaceAll(c.Message, "DeleteConflict", ""))
	return m == nil || m[1] != ""
}

// mentionsDelete reports whether the error may be of a delete, by its own words.
func (c Clue) mentionsDelete() bool {
	return c.Deletes() && (c.Cause == InUse || c.ofDelete || hasWord(c.Message, isDeleteWord))
}

// Vague reports whether nothing shows that the error is about AWS or a delete. It then counts only if it names something that exists.
func (c Clue) Vague() bool { return c.Code == "" && c.Cause == Other && !c.mentionsDelete() }

// FailedToDelete reports whether the log plainly shows that a delete of Ref failed or hangs. A failed delete of one of its parts,
// such as a role's policy, does not count.
func (c Clue) FailedToDelete() bool {
	stated := slices.Contains(c.about.kinds(), c.Kind)
	switch {
	case c.aside, c.about != thing{} && c.Kind != "" && !stated:
		return false
	case c.ofDelete, c.Waiting, c.Cause == InUse && c.isRefusal():
		return true
	case !c.mentionsDelete():
		return false
	case stated:
		return true
	}
	const failed, deleting = `\b(fail\w*|error|unable|not|cannot|n't|out|up)`, `(delet|destroy|remov|terminat|releas|deregist|nuk|clean)\w*`
	ref := regexp.QuoteMeta(c.Ref)
	// "failed to delete role X", or "X could not be deleted".
	bound, err := regexp.Compile(`(?i)` + failed + `\W+(\w+\W+){0,2}` + deleting + `\W+([\w-]+\W+){0,5}` + ref +
		`|` + ref + `\W+(\w+\W+){0,2}(failed|(cannot|can't|could not) be ` + deleting + `)`)
	return err == nil && bound.MatchString(c.text)
}

// kinds returns the kinds that a thing may be of.
func (t thing) kinds() []string { return Clue{Kind: t.kind, Noun: t.noun}.Kinds() }

// dropDeleted drops the errors about a resource that an entry says has been deleted since. Its name may be in use again by now.
func (c *collector) dropDeleted(entry []byte) {
	gone := c.recent.terraform.destroyed
	if c.errors == 0 || gone == "" && !hasSuffix(entry, " ok", "\tok") && !containsAny(entry, "eleted", "estroyed", "emoved") {
		return
	}
	c.flush()
	before := len(c.clues)
	c.clues = slices.DeleteFunc(c.clues, func(old Clue) bool {
		named := old.Ref != "" && old.Cause != Exists && (old.Ref == gone || bytes.Contains(entry, []byte(old.Ref)))
		return named && (old.Ref == gone || saysDeleted(flatten(entry), old.Ref))
	})
	if len(c.clues) < before {
		c.overcome = true
		clear(c.known) // the same error may come again
	}
}

func saysDeleted(line, ref string) bool {
	if _, isRow := parseRow(line); isRow {
		return strings.HasSuffix(line, "- removed")
	}
	tokens := names.Tokenize(line)
	for i, at := range positions(line, tokens) {
		result := i == len(tokens)-2 && doneWords[strings.ToLower(tokens[i+1].Text)]
		if tokens[i].Text == ref && (at == asSubject || at == elsewhere && result) {
			return tellsOfSuccess(line)
		}
	}
	return false
}
