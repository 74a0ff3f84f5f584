package clue

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

const (
	recentEntries = 32   // entries kept; an error is held for a few entries before it is resolved
	lookBack      = 20   // entries searched, which is enough to pass a traceback
	recentLength  = 600  // bytes kept of each entry
	maxAddresses  = 4096 // Terraform addresses whose ids are kept
)

// recent keeps the last entries of a log, unparsed, to find the subject of an error that names no resource.
type recent struct {
	entries [recentEntries][]byte
	count   int
	refused int               // the last entry with an error code; earlier entries belong to that error
	ids     map[string]string // by Terraform address
	stack   string            // the stack that is being deleted or deployed
}

// note keeps an entry, and returns its number.
func (r *recent) note(entry []byte) int {
	r.count++
	slot := &r.entries[r.count%recentEntries]
	*slot = (*slot)[:0]
	n := addressLen(entry)
	if n > 0 {
		// Terraform works on many resources at once, so only the address says which one an error is about.
		r.noteID(entry[:n], entry[n:])
		return r.count
	}
	*slot = append(*slot, entry[:min(len(entry), recentLength)]...)
	if bytes.Contains(*slot, []byte("ing...")) || bytes.Contains(*slot, []byte(" stage ")) {
		r.noteStack(flatten(*slot))
	}
	return r.count
}

func (r *recent) noteID(address, rest []byte) {
	_, id, found := bytes.Cut(rest, []byte("[id="))
	if !found {
		_, id, _ = bytes.Cut(rest, []byte("(ID: "))
	}
	end := bytes.IndexAny(id, ",])")
	if end <= 0 || r.ids[string(address)] == string(id[:end]) || bytes.Contains(id[:end], []byte("...")) {
		return
	}
	if r.ids == nil || len(r.ids) >= maxAddresses {
		r.ids = map[string]string{}
	}
	r.ids[string(address)] = string(id[:end])
}

var (
	cdkStack        = regexp.MustCompile(`([A-Za-z][\w-]*)\)?: (?:destroying|deploying)\.\.\.`)
	serverlessStack = regexp.MustCompile(`(?:Removing|Deploying) ([\w-]+) (?:from|to) stage "?([\w-]+)`)
)

func (r *recent) noteStack(entry string) {
	for _, pattern := range []*regexp.Regexp{cdkStack, serverlessStack} {
		m := pattern.FindStringSubmatch(entry)
		if m != nil {
			r.stack = strings.Join(m[1:], "-")
		}
	}
}

// complete looks before entry number at for the subject of an error that names none. A recognisable AWS error is reported even without.
func (r *recent) complete(c Clue, from report, at int) []Clue {
	about := thing{kind: c.Kind, noun: c.Noun}
	id := redact(r.ids[c.Address])
	stack := cmp.Or(from.stack, r.stack)
	switch {
	case id != "":
		m := mention{ref: id, thing: thing{kind: cmp.Or(names.KindOf(id), c.Kind), noun: text.UpTo(c.Address, ".")},
			guessed: names.KindOf(id) == ""}
		return []Clue{c.naming(m, "")}
	case from.inStack && stack != "":
		if c.Cause == Exists {
			c.Cause = Other // the name clash is a member's, not the stack's
		}
		return []Clue{c.naming(mention{ref: stack, thing: thing{kind: "stack"}, guessed: from.stack == ""}, "")}
	case c.Address == "" && !from.inStack && about != thing{}:
		m, entry := r.lastOf(about, at)
		if m.ref != "" {
			c.Region = cmp.Or(c.Region, names.RegionIn(entry))
			return []Clue{c.naming(m, entry)}
		}
	}
	_, known := c.Refusal()
	if c.Code == "" && !known && (c.Kind == "" || c.Cause == Other) {
		return nil
	}
	return []Clue{c}
}

// lastOf finds the resource of a sort that the log was last working on, and the entry that says so.
func (r *recent) lastOf(about thing, at int) (mention, string) {
	for n := at - 1; n > max(r.refused, at-lookBack, r.count-recentEntries); n-- {
		entry := redact(flatten(r.entries[n%recentEntries]))
		lower := strings.ToLower(entry)
		if !text.ContainsAny(lower, "delet", "remov", "destroy", "releas", "terminat", "deregister", "creat", "item=") {
			continue
		}
		fields := entry
		if opensJSON([]byte(entry)) {
			fields = jsonContext(entry)
		}
		found := inFields(fields, about)
		if len(found) == 0 {
			found = namedInProse(entry, about)
		}
		if len(found) == 0 {
			continue
		}
		// The last resource logged succeeded, so the error is about one that the log does not show.
		if text.ContainsAny(lower, "deleted", "removed", "destroyed", "created", "complete", "success") {
			break
		}
		return found[0], entry
	}
	return mention{}, ""
}

// namedInProse reads a line such as "Deleting role deploy".
func namedInProse(entry string, about thing) []mention {
	for _, m := range mentions(strings.TrimRight(entry, ". …"), Clue{}, about) {
		if m.thing == about {
			m.guessed = m.byName
			return []mention{m}
		}
	}
	return nil
}
