package clue

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// report is one error, freed from the format that it was logged in.
type report struct {
	text    string
	address string
	subject string // what the format itself says that the error is about
	kind    string
	context string // fields beside the text, which may hold an ARN or a region
	severe  bool   // the tool itself called it an error
}

// collector turns entries into clues. It holds each error back for a few
// entries, because Terraform prints the address and the detail after it.
type collector struct {
	clues           []Clue
	entries, errors int
	metadata        bool

	held    report
	heldFor int    // entries that may still add to held
	outer   string // Terraform 0.11 gives the full address only in the heading above an error
	warning int    // entries that may still be the detail of a Terraform warning
	known   map[report]bool
}

// markers are fragments of which every error has one. They spare other entries any real work.
var markers = bytes.Fields([]byte(`rror RROR ailed AILED FATAL fatal Violation InUse Exist Exceeded TooMany Conflict
	NotEmpty Duplicate Owned annot nable dependen exists imeout timed [x] Exception Denied authorized`))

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
	if c.heldFor > 0 && c.addToHeld(entry) || !marked(entry) {
		return
	}
	r, ok := parseEntry(flatten(entry))
	if !ok || c.warning > 0 && !r.severe && findCode(r.text) == "" {
		return
	}
	c.flush()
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

// addToHeld takes an entry that is the rest of the held error.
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
	// A destroyer that loops repeats the same few errors for hours.
	if r.text == "" || c.known[r] {
		return
	}
	if c.known == nil || len(c.known) >= 256 {
		c.known = map[report]bool{}
	}
	c.known[r] = true
	for _, found := range r.clues() {
		c.add(found)
	}
}

// add keeps one clue for each resource and cause, filled in from its repeats.
func (c *collector) add(n Clue) {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	for i := range c.clues {
		old := &c.clues[i]
		if old.Ref == n.Ref && old.Cause == n.Cause && agree(old.Kind, n.Kind) && agree(old.Region, n.Region) &&
			agree(old.Account, n.Account) && (n.Ref != "" || old.Kind == n.Kind) {
			old.Kind, old.Code, old.Address = cmp.Or(old.Kind, n.Kind), cmp.Or(old.Code, n.Code), cmp.Or(old.Address, n.Address)
			old.Region, old.Account = cmp.Or(old.Region, n.Region), cmp.Or(old.Account, n.Account)
			return
		}
	}
	if len(c.clues) < maxClues {
		c.clues = append(c.clues, n)
	}
}
