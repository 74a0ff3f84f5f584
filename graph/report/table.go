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

// cells returns a heading and then the rows, each cell made safe by escape.
func cells(rows []Row, all []column, escape func(string) string) [][]string {
	if slices.ContainsFunc(rows, func(r Row) bool { return r.Fate != "" }) {
		all = append(slices.Clip(all), column{"plan", func(r Row) string { return r.Fate }})
	}
	table := make([][]string, 1+len(rows))
	for _, c := range all {
		table[0] = append(table[0], c.name)
		for i, r := range rows {
			table[1+i] = append(table[1+i], escape(text.Clean(c.value(r))))
		}
	}
	return table
}

// formula matches the start of a spreadsheet formula. Some spreadsheets split cells at semicolons too.
var formula = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// WriteCSV writes rows for a spreadsheet. An apostrophe keeps a cell from running as a formula.
func WriteCSV(w io.Writer, rows []Row) error {
	return csv.NewWriter(w).WriteAll(cells(rows, columns, func(cell string) string { return formula.ReplaceAllString(cell, "$1'$2") }))
}

// markup matches the characters that Markdown or HTML would interpret, including @ for mentions and $ for mathematics.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&@$]")

func plainMarkdown(words string) string { return markup.ReplaceAllString(words, `\$0`) }

// WriteMarkdown writes rows as a table, under paragraphs that say what they are.
func WriteMarkdown(w io.Writer, rows []Row, paragraphs ...string) error {
	var b strings.Builder
	for _, paragraph := range paragraphs {
		if paragraph != "" {
			b.WriteString(plainMarkdown(text.Clean(paragraph)) + "\n\n")
		}
	}
	// Markdown is for people, so drop the priced column and show an unknown price as "?".
	all := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.name == "priced" })
	all[slices.IndexFunc(all, func(c column) bool { return c.name == "monthly_usd" })].value = func(r Row) string {
		if r.Unpriced {
			return strings.TrimPrefix(r.monthly()+" + ?", " + ")
		}
		return r.monthly()
	}
	for i, row := range cells(rows, all, plainMarkdown) {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			b.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}
