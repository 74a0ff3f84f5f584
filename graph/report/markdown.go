package report

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// markup matches the characters that Markdown or HTML would interpret, including @ for mentions and $ for mathematics.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&@$]")

// PlainMarkdown makes any text show as it is, on one line of Markdown.
func PlainMarkdown(words string) string { return markup.ReplaceAllString(text.Clean(words), `\$0`) }

// linkable matches an address that can stand in a link in a table. A snapshot may hold any text as an address.
var linkable = regexp.MustCompile(`^https://[\w./?=&%:,+#~$@-]+$`)

// MarkdownLink links words to an address, or gives the words alone if the address is not a plain one.
func MarkdownLink(words, address string) string {
	if !linkable.MatchString(address) {
		return PlainMarkdown(words)
	}
	return "[" + PlainMarkdown(words) + "](" + address + ")"
}

// WriteMarkdown writes rows as a table, under paragraphs that say what they are. If what there is to decide comes first, as after
// SortForDecision, the rest gets a table of its own.
func WriteMarkdown(w io.Writer, rows []Row, paragraphs ...string) error {
	var b strings.Builder
	markdownParagraphs(&b, paragraphs)
	open := func(r Row) bool { return r.Fate == "" && ToDecide(r.Node) }
	rest := slices.IndexFunc(rows, func(r Row) bool { return !open(r) })
	if rest > 0 && !slices.ContainsFunc(rows[rest:], open) {
		b.WriteString("## To decide\n\n")
		markdownTable(&b, rows[:rest])
		b.WriteString("\n## The rest\n\n")
		rows = rows[rest:]
	}
	markdownTable(&b, rows)
	_, err := io.WriteString(w, b.String())
	return err
}

// markdownTable is for people: it has no ARN, shows an unknown price as "?", and makes the console's address a short link.
func markdownTable(b *strings.Builder, rows []Row) {
	all := slices.DeleteFunc(columnsFor(rows), func(c column) bool { return c.name == "priced" || c.name == "arn" })
	cell := func(c column, r Row) string {
		switch {
		case c.name == "monthly_usd" && r.Unpriced:
			return strings.TrimPrefix(r.monthly()+" + ?", " + ")
		case c.name == "console" && linkable.MatchString(r.Console):
			return MarkdownLink("open", r.Console)
		}
		return PlainMarkdown(c.value(r))
	}
	markdownRows(b, cells(rows, all, cell))
}

func markdownParagraphs(b *strings.Builder, paragraphs []string) {
	for _, paragraph := range paragraphs {
		if paragraph != "" {
			b.WriteString(PlainMarkdown(paragraph) + "\n\n")
		}
	}
}

// markdownRows writes a heading and rows whose cells are Markdown already.
func markdownRows(b *strings.Builder, table [][]string) {
	for i, row := range table {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			b.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
}
