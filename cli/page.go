package cli

import (
	"fmt"
	"slices"
	"strings"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

// page is text for standard output. Every line is made safe for a terminal.
type page struct{ strings.Builder }

func (p *page) linef(format string, args ...any) {
	p.WriteString(strings.TrimRight(text.Clean(fmt.Sprintf(format, args...)), " ") + "\n")
}

// headf starts a section.
func (p *page) headf(format string, args ...any) {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
	p.linef(format, args...)
}

// section lists items under a heading, if there are any.
func section[T any](p *page, heading string, items []T, line func(T) string) {
	if len(items) > 0 {
		p.headf("%s", heading)
	}
	for _, item := range items {
		p.linef("  %s", line(item))
	}
}

// A longer list than these is replaced by a count by kind and a few examples.
const (
	shortList = 20  // in an explanation
	longList  = 200 // in a review, where each line may matter
)

func (p *page) section(s report.Section, limit int) {
	s = s.Brief(limit)
	section(p, s.Heading, s.Lines, report.Line.String)
	if s.Rest != "" {
		p.linef("  ... %s", s.Rest)
	}
}

// unseen says what a scan could not read.
func (p *page) unseen(g *graph.Graph) {
	p.section(report.Gaps("Gaps", g.Inventory.Gaps), longList)
	for _, line := range report.Unread(g) {
		p.headf("%s", line)
	}
}

// joinSome joins the non-empty phrases.
func joinSome(phrases ...string) string {
	return strings.Join(slices.DeleteFunc(phrases, func(phrase string) bool { return phrase == "" }), " · ")
}

func same(text string) string { return text }

func (a *app) print(p *page) error {
	_, err := fmt.Fprint(a.out, p.String())
	return err
}

func printJSON[T any](a *app, value T) error {
	text, err := store.JSON(value)
	if err == nil {
		_, err = a.out.Write(text)
	}
	return err
}

func cleanLines(message string) string {
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = text.Clean(line)
	}
	return strings.Join(lines, "\n")
}

// accountLine says whose account this is, and that it is the demo if it is.
func accountLine(account graph.Account) string {
	line := strings.TrimSpace(account.Alias+" "+account.ID) + " · " + strings.Join(account.Regions, ", ")
	if account.Demo {
		line += " · DEMO, a simulated account"
	}
	return line
}
