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
	recentEntries = 32   // kept; a held error is a few entries old by the time that it is read
	lookBack      = 20   // enough for a traceback
	recentLength  = 600  // of each entry that is kept
	maxAddresses  = 4096 // whose ids are remembered
)

// recent remembers what a log was doing before an error, since many errors name nothing themselves.
// Entries are only copied here, and are read when such an error comes.
type recent struct {
	entries [recentEntries][]byte
	count   int
	refused int               // the last entry with an error code; what came before it was that error's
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
		// Terraform works on many at once, so only the address says which one an error is about.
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

// complete looks for the subject of an error that names none, among the entries before number at.
// If there is none, the clue is still worth reporting when AWS's refusal is known by its words.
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
			c.Cause = Other // what exists is a member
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
		// The last one went well, so the error is about one that the log does not show.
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
