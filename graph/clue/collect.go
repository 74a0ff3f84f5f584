package clue

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"unsnarl/graph/names"
)

// report is one error, independent of the format that it was logged in.
type report struct {
	text    string
	address string
	subject string // the resource, if the format has a field for it
	thing          // what sort of resource that is, if the format says
	context string // fields beside the text, which may hold an ARN or a region
	severe  bool   // the tool logged it at error level
	guessed bool   // the subject may not be AWS's name for it
	inStack bool   // it is an event of a stack
	stack   string // that stack, if the event says
}

// collector turns log entries into clues. It holds each error for a few entries, because Terraform prints its address and detail later.
type collector struct {
	clues           []Clue
	entries, errors int
	metadata        bool

	held    report
	heldFor int    // entries that may still add to held
	outer   string // Terraform 0.11 gives the full address only in the heading above an error
	warning int    // entries that may still be the detail of a Terraform warning
	known   map[report]bool

	recent recent
	heldAt int // held's number in recent
	churn  churn
}

// markers are fragments of which every error has at least one. An entry with none is not parsed.
var markers = bytes.Fields([]byte(`rror RROR ailed AILED FATAL fatal Violation InUse Exist Exceeded TooMany Conflict
	NotEmpty Duplicate Owned annot nable dependen exists imeout timed [x] Exception Denied authorized
	ERRO[ FATA[ an't ouldn't Invalid empty currently Service: protect`))

func marked(entry []byte) bool {
	return isKlog(entry) && entry[0] != 'I' ||
		slices.ContainsFunc(markers, func(m []byte) bool { return bytes.Contains(entry, m) })
}

func (c *collector) read(entry []byte) {
	c.entries++
	if c.warning--; hasPrefix(entry, "Warning:") {
		c.flush()
		c.warning = 4
		return
	}
	if c.heldFor > 0 && c.addToHeld(entry) {
		return
	}
	c.churn.note(entry)
	at := c.recent.note(entry)
	if !marked(entry) {
		return
	}
	r, ok := parseEntry(flatten(entry))
	if !ok || c.warning > 0 && !r.severe && findCode(r.text) == "" {
		return
	}
	c.flush()
	c.heldAt = at
	c.warning = 0
	c.errors++
	if r.address != "" && strings.HasSuffix(r.text, "occurred:") {
		c.outer = r.address
		return
	}
	if r.address != "" && strings.HasSuffix(c.outer, "."+r.address) {
		r.address = c.outer
	}
	c.held, c.heldFor = r, 8
}

// addToHeld adds an entry to the held error if it continues that error, and reports whether it did.
func (c *collector) addToHeld(entry []byte) bool {
	if c.heldFor--; c.heldFor == 0 {
		c.flush()
		return false
	}
	if hasPrefix(entry, "level=") {
		_, entry, _ = bytes.Cut(entry, []byte("msg="))
		entry = bytes.TrimLeft(entry, `" `)
	}
	switch {
	case hasPrefix(entry, "with ", "with\n") && c.held.address == "":
		c.held.address = strings.ReplaceAll(string(entry[5:5+addressLen(entry[5:])]), `\"`, `"`)
		return c.held.address != ""
	case hasPrefix(entry, "operation error", "Cause:") && c.held.address != "" && findCode(c.held.text) == "":
		c.held.text += ": " + tidy(strings.TrimPrefix(flatten(entry), "Cause:"))
		return true
	}
	return false
}

func (c *collector) flush() {
	r := c.held
	c.held, c.heldFor = report{}, 0
	// A cleanup tool that retries repeats the same few errors for hours.
	if r.text == "" || c.known[r] {
		return
	}
	if c.known == nil || len(c.known) >= 256 {
		c.known = map[report]bool{}
	}
	clues := r.clues()
	if len(clues) == 1 && clues[0].Ref == "" && clues[0].Cause != Quota {
		// The same text may be about a different resource each time, so do not add it to known.
		clues = c.recent.complete(clues[0], r, c.heldAt)
	} else {
		c.known[r] = true
	}
	for _, found := range clues {
		if found.Code != "" {
			c.recent.refused = c.heldAt
		}
		c.add(found)
	}
}

// add keeps one clue for each resource and cause, filled in from its repeats.
func (c *collector) add(n Clue) {
	for i := range c.clues {
		old := &c.clues[i]
		if !old.sameAs(n) {
			continue
		}
		if old.bare() && !n.bare() {
			old.Cause, old.Message = n.Cause, n.Message
		}
		old.Kind, old.Code, old.Address = cmp.Or(old.Kind, n.Kind), cmp.Or(old.Code, n.Code), cmp.Or(old.Address, n.Address)
		old.Region, old.Account = cmp.Or(old.Region, n.Region), cmp.Or(old.Account, n.Account)
		old.Caller, old.Guessed = cmp.Or(old.Caller, n.Caller), old.Guessed && n.Guessed
		return
	}
	if len(c.clues) < maxClues {
		c.clues = append(c.clues, n)
	}
}

// bare reports whether a clue says only that something failed, and not why.
func (c Clue) bare() bool { return c.Cause == Other && c.Code == "" }

func (c Clue) sameAs(n Clue) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	switch {
	case c.Ref != n.Ref && !c.hasARN(n), !agree(c.Region, n.Region), !agree(c.Account, n.Account):
		return false
	case c.Ref == "":
		return c.Cause == n.Cause && c.Kind == n.Kind && (c.Cause == Quota || c.Code == n.Code && agree(c.Address, n.Address))
	}
	return agree(c.Kind, n.Kind) && (c.Cause == n.Cause || c.bare() || n.bare())
}

// hasARN reports whether n's Ref is the ARN of the resource that c gives by name.
func (c Clue) hasARN(n Clue) bool {
	return c.Ref != "" && names.KindOf(n.Ref) == c.Kind && c.Kind != "" && (strings.HasSuffix(n.Ref, ":"+c.Ref) || strings.HasSuffix(n.Ref,
		"/"+c.Ref))
}

// finish drops each error that names no resource and only repeats one that does, as a tool's closing summary often will.
func (c *collector) finish() []Clue {
	var clues []Clue
	for _, n := range c.clues {
		repeats := func(named Clue) bool {
			switch {
			case named.Ref == "", n.Address != "" && n.Address != named.Address:
				return false
			case n.Code == "":
				return n.Kind == "" || n.Kind == named.Kind
			}
			return n.Code == named.Code && (n.Kind == "" || n.Kind == named.Kind || named.Kind == "stack")
		}
		if n.Ref != "" || n.Cause == Quota || !slices.ContainsFunc(c.clues, repeats) {
			clues = append(clues, n)
		}
	}
	return c.churn.mark(clues)
}
