package cli

import (
	"fmt"
	"strings"

	"unsnarl/cli/store"
	"unsnarl/graph"
)

// page is text for standard output. Every line is made safe for a terminal.
type page struct{ strings.Builder }

func (p *page) linef(format string, args ...any) {
	p.WriteString(strings.TrimRight(graph.Clean(fmt.Sprintf(format, args...)), " ") + "\n")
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

func cleanLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = graph.Clean(line)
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
