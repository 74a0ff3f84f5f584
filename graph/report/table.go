package report

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"unsnarl/graph/text"
)

type column struct {
	name  string
	value func(Row) string
}

var columns = []column{
	{"id", func(r Row) string { return r.ID }},
	{"name", func(r Row) string { return r.Name }},
	{"kind", func(r Row) string { return r.Kind }},
	{"account", func(r Row) string { return r.Account }},
	{"region", func(r Row) string { return r.Region }},
	{"contact", func(r Row) string { return r.Contact }},
	{"standing", func(r Row) string { return r.Standing.Word }},
	{"reason", func(r Row) string { return r.Reason }},
	{"monthly_usd", Row.monthly},
	{"priced", func(r Row) string { return strconv.FormatBool(!r.Unpriced) }},
	{"activity", Row.activity},
	{"facts", func(r Row) string { return r.Summary }},
	{"created", Row.created},
}

// monthly is empty if the price is unknown, so that a spreadsheet does not count it as zero.
func (r Row) monthly() string {
	if r.Price.Short() == "?" {
		return ""
	}
	return strconv.FormatFloat(r.Price.Cents(), 'f', 2, 64)
}

func (r Row) activity() string {
	if r.Activity == nil {
		return ""
	}
	return strings.TrimSuffix(string(r.Activity.State)+": "+r.Activity.Evidence, ": ")
}

func (r Row) created() string {
	if r.Created.IsZero() {
		return ""
	}
	return r.Created.UTC().Format(time.DateOnly)
}

// columnsFor returns a table's columns. Scripts may count them, so each new one comes after the older ones, and before the decision.
func columnsFor(rows []Row) []column {
	all := slices.Clone(columns)
	if slices.ContainsFunc(rows, func(r Row) bool { return r.Fate != "" }) {
		all = append(all, column{"plan", func(r Row) string { return r.Fate }})
	}
	return append(all,
		column{"arn", func(r Row) string { return r.ARN }},
		column{"console", func(r Row) string { return r.Console }},
		column{"decision", func(Row) string { return "" }})
}

// cells returns a heading and then the rows.
func cells(rows []Row, all []column, cell func(column, Row) string) [][]string {
	table := make([][]string, 1+len(rows))
	for _, c := range all {
		table[0] = append(table[0], c.name)
		for i, r := range rows {
			table[1+i] = append(table[1+i], cell(c, r))
		}
	}
	return table
}

// formula matches the start of a spreadsheet formula. Some spreadsheets split cells at semicolons too.
var formula = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// WriteCSV writes rows for a spreadsheet.
func WriteCSV(w io.Writer, rows []Row) error {
	return writeCSV(w, cells(rows, columnsFor(rows), func(c column, r Row) string { return c.value(r) }))
}

// writeCSV puts an apostrophe before what would run as a formula.
func writeCSV(w io.Writer, table [][]string) error {
	for _, row := range table {
		for i, cell := range row {
			row[i] = formula.ReplaceAllString(text.Clean(cell), "$1'$2")
		}
	}
	return csv.NewWriter(w).WriteAll(table)
}
