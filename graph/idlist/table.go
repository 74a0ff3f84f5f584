package idlist

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/tags"
)

// column is what a header says that its cells hold.
type column uint8

const (
	unknownColumn column = iota
	textColumn           // text that may be any word, such as a name
	idColumn
	arnColumn
	kindColumn
	serviceColumn // with typeColumn, how AWS's Tag Editor gives a kind
	typeColumn
	regionColumn
	accountColumn
	decisionColumn
	columnCount
)

var columnNames = map[string]column{
	"id": idColumn, "ids": idColumn, "identifier": idColumn, "resourceid": idColumn,
	"arn": arnColumn, "arns": arnColumn, "resourcearn": arnColumn,
	"kind": kindColumn, "service": serviceColumn, "type": typeColumn, "region": regionColumn, "awsregion": regionColumn,
	"account": accountColumn, "accountid": accountColumn, "awsaccount": accountColumn, "awsaccountid": accountColumn,
	"name": textColumn, "contact": textColumn, "plan": textColumn,
}

// decisionHeading also matches "Decision?" and "your decision (delete/park/keep)": if the column were missed, every row would be taken.
var decisionHeading = regexp.MustCompile(`(?i)^\W*(\w+ )?decisions?\W*(\(.*\))?$`)

func columnOf(heading string) column {
	switch heading = trim(heading); {
	case strings.HasPrefix(strings.ToLower(heading), "tag:"):
		return textColumn
	case decisionHeading.MatchString(heading):
		return decisionColumn
	}
	return columnNames[tags.Squeeze(heading)]
}

// header says where each column is.
type header struct {
	cells   []string
	columns []column
	at      [columnCount]int // counted from 1, so that 0 means none
	twice   string           // a heading that means the same as an earlier one
	known   int
}

func headerOf(cells []string) header {
	h := header{cells: slices.Clone(cells), columns: make([]column, len(cells))}
	for i, cell := range cells {
		c := columnOf(cell)
		switch h.columns[i] = c; {
		case c < idColumn:
		case h.at[c] == 0:
			h.at[c], h.known = i+1, h.known+1
		case c == idColumn || c == decisionColumn:
			h.twice = cell
		}
	}
	// Failing a plain heading, one such as "decision of the team" will do. If its cells are no decisions, that is an error.
	for i := 0; i < len(cells) && h.at[decisionColumn] == 0; i++ {
		if h.columns[i] == unknownColumn && strings.Contains(strings.ToLower(cells[i]), "decision") {
			h.columns[i], h.at[decisionColumn], h.known = decisionColumn, i+1, h.known+1
		}
	}
	return h
}

func (h *header) namesResources() bool { return h.at[idColumn]+h.at[arnColumn] > 0 }

func (h *header) cell(cells []string, c column) string {
	if at := h.at[c]; at > 0 && at <= len(cells) {
		return unprotect(trim(cells[at-1]))
	}
	return ""
}

// table is a file from its header on.
type table struct {
	content   string
	skipped   int // the lines above the header
	delimiter rune
	width     int // the header's columns; 0 if there is no header
}

// findTable looks for a header, past any title. The delimiter is the one with which the header has the most known columns.
func findTable(content string) (t table) {
	const mostTitles, longestHeader = 100, 1 << 16
	titles := 0
	for line := range strings.Lines(content) {
		best := 0
		for _, delimiter := range ",;\t|" {
			cells, _, err := recordsOf(table{content: line[:min(len(line), longestHeader)], delimiter: delimiter})()
			if h := headerOf(cells); err == nil && h.namesResources() && h.known > best {
				best, t.delimiter, t.width = h.known, delimiter, len(cells)
			}
		}
		if best > 0 {
			t.content = content
			return t
		}
		content, t.skipped = content[len(line):], t.skipped+1
		if !isBlank(line) {
			titles++
		}
		// A line that starts with an id is a row, and no title.
		first, _, _ := strings.Cut(strings.Map(spaceForSeparator, trim(line)), " ")
		if isID(first) || titles > mostTitles || t.skipped > 100*mostTitles {
			break
		}
	}
	return t
}

func spaceForSeparator(r rune) rune {
	if isSeparator(r) {
		return ' '
	}
	return r
}

// records returns the next row's cells and its line in the file, and io.EOF after the last.
type records func() (cells []string, line int, err error)

func recordsOf(t table) records {
	if t.delimiter == '|' && strings.HasPrefix(trim(t.content), "|") {
		return markdownRecords(t)
	}
	r := csv.NewReader(strings.NewReader(t.content))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = t.delimiter, -1, true, t.delimiter != '\t'
	return func() ([]string, int, error) {
		cells, err := r.Read()
		var bad *csv.ParseError
		if errors.As(err, &bad) {
			return nil, t.skipped + bad.StartLine, fmt.Errorf("its quotation marks do not pair up (%w)", bad.Err)
		} else if err != nil {
			return nil, 0, err
		}
		line, _ := r.FieldPos(0)
		return cells, t.skipped + line, nil
	}
}

// markdownRecords reads the rows of Markdown tables, and skips the prose between them.
func markdownRecords(t table) records {
	return func() ([]string, int, error) {
		for t.content != "" {
			var line string
			line, t.content, _ = strings.Cut(t.content, "\n")
			t.skipped++
			if strings.Contains(line, "|") {
				return markdownCells(strings.TrimPrefix(trim(line), "|")), t.skipped, nil
			}
		}
		return nil, 0, io.EOF
	}
}

func markdownCells(line string) []string {
	var cells []string
	var cell []byte
	for i := 0; i < len(line); i++ {
		switch {
		case line[i] == '\\' && i+1 < len(line):
			i++
			cell = append(cell, line[i])
		case line[i] == '|':
			cells, cell = append(cells, string(cell)), cell[:0]
		case line[i] != '*' && line[i] != '`': // the export escapes these, so bare ones are someone's emphasis
			cell = append(cell, line[i])
		}
	}
	return append(cells, string(cell))
}

// protection matches the apostrophe by which the export keeps a cell from running as a formula.
var protection = regexp.MustCompile(`(^|;)'([\s"]*[=+\-@＝＋－＠])`)

func unprotect(cell string) string {
	if !strings.Contains(cell, "'") {
		return cell
	}
	return protection.ReplaceAllString(cell, "$1$2")
}

func (l *List) readTable(t table) error {
	next := recordsOf(t)
	var h header
	for {
		cells, line, err := next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case h.cells == nil || h.isRepeatedBy(cells):
			h = headerOf(cells)
			l.Decides = l.Decides || h.at[decisionColumn] > 0
			if h.twice != "" {
				err = fmt.Errorf("the header has a second column like %s; rename or remove one", quote(h.twice))
			}
		default:
			err = l.readRow(&h, cells, line)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

// isRepeatedBy reports whether a row is another header, as where several files were joined, or a title looked like a header.
func (h *header) isRepeatedBy(cells []string) bool {
	for _, c := range []column{idColumn, arnColumn} {
		if h.at[c] > 0 && strings.EqualFold(h.cell(cells, c), trim(h.cells[h.at[c]-1])) {
			return true
		}
	}
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.EqualFold(trim(cell), "decision") }) {
		return false
	}
	other := headerOf(cells)
	return other.namesResources()
}

func (l *List) readRow(h *header, cells []string, line int) error {
	r := Row{Line: line, ID: h.cell(cells, idColumn), ARN: h.cell(cells, arnColumn), Kind: h.cell(cells, kindColumn),
		Account: h.cell(cells, accountColumn)}
	if isBlank(r.ID) {
		r.ID = ""
	}
	if isBlank(r.ARN) || r.ID != "" && !strings.Contains(r.ARN, ":") { // such as "n/a"
		r.ARN = ""
	}
	// The rule beneath a Markdown header has only dashes.
	if !slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) }) {
		return nil
	}
	var err error
	r.Decision, err = h.decision(cells)
	switch {
	case err != nil:
		return err
	case r.ID+r.ARN == "" && r.Decision != "":
		return fmt.Errorf("it has the decision %s, but no id or ARN", r.Decision)
	case r.ID+r.ARN == "", r.Decision == "" && r.ARN == "" && isBlank(r.Kind) && isTotal(r.ID):
		return nil
	}
	if region := strings.ToLower(h.cell(cells, regionColumn)); !isBlank(region) && region != graph.Global {
		if r.Region = names.RegionIn(region); r.Region == "" {
			return fmt.Errorf("%s is not a region; write one such as us-east-1, or leave the cell empty", quote(h.cell(cells, regionColumn)))
		}
	}
	service, class := h.cell(cells, serviceColumn), h.cell(cells, typeColumn)
	if r.Kind == "" && r.ARN == "" && service != "" && class != "" && !isID(r.ID) {
		r.Kind = kindOfType(service, class)
	}
	return l.add(r)
}

// isTotal is true of the label of a row of sums, in which a spreadsheet adds up the account ids too.
func isTotal(id string) bool {
	return slices.Contains([]string{"total", "grandtotal", "sum"}, tags.Squeeze(id))
}

// kindOfType reads Tag Editor's columns. A name of a type that no kind covers must not match some other resource of that name.
func kindOfType(service, class string) string {
	if kind := names.KindOfStackType("AWS::" + service + "::" + class); kind != "" {
		return kind
	}
	return graph.Unsupported
}

// decision reads a row's answer. It is an error to find one in the wrong column, where it would go unheeded.
func (h *header) decision(cells []string) (Decision, error) {
	written := h.cell(cells, decisionColumn)
	d := decisionIn(written)
	if written != "" && d == "" {
		return "", fmt.Errorf("the decision %s cannot be read; write delete, park or keep, or leave the cell empty", quote(written))
	}
	for i, cell := range cells {
		if i < len(h.columns) && (h.columns[i] == textColumn || h.columns[i] == idColumn) {
			continue
		}
		if stray := decisionIn(cell); stray != "" && stray != d {
			return "", fmt.Errorf("it says %s in column %d, which is not headed decision; move the answer, or rename the column", stray, i+1)
		}
	}
	return d, nil
}
