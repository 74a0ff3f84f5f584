package idlist

import (
	"slices"
	"strings"

	"unsnarl/graph/names"
)

// ReadPasted reads text that was pasted into the explorer. Unlike a file, it may be cells that were copied without their header.
// certain means that the text can only be a list, even if it could not be read. Otherwise it may as well be a log, or prose.
func ReadPasted(pasted string) (l *List, certain bool, err error) {
	content, err := asText(pasted)
	if err != nil {
		return nil, false, err
	}
	headed := findTable(content).width > 0
	if !headed && strings.Contains(strings.TrimSpace(content), "\t") {
		l = &List{}
		err = l.readLines(content, 0, copiedRows)
		l.Decides = slices.ContainsFunc(l.Rows, func(r Row) bool { return r.Decision != "" })
		return l, false, err
	}
	l, err = Read(strings.NewReader(content))
	onlyIDs := err == nil && len(l.Rows) > 1 && !slices.ContainsFunc(l.Rows, func(r Row) bool { return !isID(r.ID) })
	return l, headed || onlyIDs, err
}

// copiedRows reads a line of cells, each by its shape. The first cell is the id, unless a later one is plainly an id.
func copiedRows(line string) ([]Row, error) {
	cells := strings.Split(line, "\t")
	for i := range cells {
		cells[i] = unprotect(trim(cells[i]))
	}
	cells = slices.DeleteFunc(cells, isBlank)
	if !slices.ContainsFunc(cells, func(cell string) bool { return !isID(cell) }) {
		return plainRows(line)
	}
	r := Row{ID: cells[0]}
	for _, cell := range cells[1:] {
		_, isARN := names.ParseARN(cell)
		switch d := decisionIn(cell); {
		case slices.Index(Decisions, d) > slices.Index(Decisions, r.Decision): // of two, the more careful
			r.Decision = d
		case isARN && !strings.Contains(cell, " "):
			r.ARN = cell
		case names.IsRegion(cell):
			r.Region = cell
		case names.IsAccount(cell):
			r.Account = cell
		case names.KindOfID(cell) != "" && !isID(r.ID):
			r.ID = cell
		case slices.ContainsFunc(names.Known, func(k names.Entry) bool { return k.Kind == cell }):
			r.Kind = cell
		}
	}
	return []Row{r}, nil
}
