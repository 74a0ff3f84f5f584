// Package idlist reads a list of resources that a person has saved, such as an export with a team's decisions, and finds its rows
// in a graph. A list may lead to a delete, so whatever could be read in two ways is an error that names the line.
package idlist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Decision is a team's answer for one resource. It is empty if there is none.
type Decision string

const (
	Delete Decision = "delete"
	Park   Decision = "park"
	Keep   Decision = "keep"
)

var Decisions = []Decision{Delete, Park, Keep}

// decisionIn returns the decision that a cell holds, or "".
func decisionIn(cell string) Decision {
	cell = trim(cell)
	for _, d := range Decisions {
		if strings.EqualFold(cell, string(d)) {
			return d
		}
	}
	return ""
}

// List is the rows of one file. It is not changed once it is read.
type List struct {
	Name    string // the file's, for messages
	Rows    []Row
	Decides bool     // it has a decision column
	takes   Decision // the rows that are selected; "" for all
}

// Row names one resource. Each field but Line may be empty, though never both ID and ARN.
type Row struct {
	Line     int
	ID, ARN  string
	Kind     string // as it was written
	Region   string
	Account  string // as it was written, which a spreadsheet may have rounded
	Decision Decision
}

// Ref is what to call the row's resource, safe to print.
func (r *Row) Ref() string { return text.Clean(text.WithoutURLSecrets(cmp.Or(r.ID, r.ARN))) }

// Only returns the list for a command that takes the rows of one decision. A list with no decision column is taken whole.
func (l *List) Only(d Decision) (*List, error) {
	if !l.Decides || d == "" {
		return l, nil
	}
	if !slices.ContainsFunc(l.Rows, func(r Row) bool { return r.Decision == d }) {
		return nil, fmt.Errorf("no row says %s in the decision column, which runs from line %d to line %d", d, l.Rows[0].Line,
			l.Rows[len(l.Rows)-1].Line)
	}
	only := *l
	only.takes = d
	return &only, nil
}

func (l *List) selects(r *Row) bool { return l.takes == "" || r.Decision == l.takes }

// Regions returns the regions that the rows name.
func (l *List) Regions() []string {
	var regions []string
	for _, r := range l.Rows {
		if r.Region != "" && r.Region != graph.Global && !slices.Contains(regions, r.Region) {
			regions = append(regions, r.Region)
		}
	}
	return regions
}

// quote makes a cell fit for a message.
func quote(cell string) string {
	const most = 60
	cell = text.WithoutURLSecrets(cell)
	if letters := []rune(cell[:min(len(cell), 5*most)]); len(letters) > most {
		cell = string(letters[:most]) + "…"
	}
	return `"` + text.Clean(cell) + `"`
}
