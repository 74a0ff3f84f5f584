package tui

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

// listToExport returns the marks, or else the group that the cursor is on or in, or else all that passes the filter.
func (m *model) listToExport() (nodes []*graph.Node, name string) {
	t := m.tree
	if m.marks.count() > 0 {
		return m.marks.selected(t.catalog).All(), "marked"
	}
	for i := t.cursor; i >= 0; i = t.parent(i) {
		if g := t.rows[i].group; g != nil && (!g.folded || i == t.cursor) {
			return t.selected(g).All(), g.name
		}
	}
	for i, n := range t.Nodes {
		if t.matched(int32(i)) {
			nodes = append(nodes, n)
		}
	}
	return nodes, "resources"
}

var notInFileNames = regexp.MustCompile(`[^a-z0-9]+`)

func (m *model) export() {
	if m.tree.partial {
		m.tell(caution, "Nothing can be exported until the scan is done.")
		return
	}
	nodes, name := m.listToExport()
	// A part that costs money gets a row too, so that the list adds up to the total on the screen.
	chosen := setOf(nodes)
	nodes = slices.DeleteFunc(withParts(nodes), func(n *graph.Node) bool { return !chosen[n] && report.PriceOf(n).Free() })
	stem := strings.Trim(notInFileNames.ReplaceAllString(strings.ToLower(name), "-"), "-")
	file := "unsnarl-" + stem + "-" + time.Now().Format(time.DateOnly) + ".csv"
	m.askFor("Export "+text.Count(len(nodes), "row")+" to (.csv or .md)", file, func(m *model, path string) tea.Cmd {
		return m.writeList(nodes, name, strings.TrimSpace(path))
	})
}

// writeList exports the rows. It reads their metrics first, since the file's reader cannot fetch them.
func (m *model) writeList(nodes []*graph.Node, name, path string) tea.Cmd {
	ctx, g, reads := m.ctx, m.tree.Graph, m.reads()
	m.tell(muted, "Exporting…")
	return later(func() outcome {
		fuller := measureFew(ctx, reads, g, nodes)
		rows := make([]*graph.Node, len(nodes))
		for i, n := range nodes {
			rows[i] = fuller.Node(n.Key)
		}
		graph.Sort(rows, graph.ByCost)
		err := writeTable(path, report.Rows(rows), name+" in "+g.Scope(), report.Totals(rows)+" (estimate)")
		return func(m *model) tea.Cmd {
			m.remember(nodes, fuller)
			if err != nil {
				m.tell(bad, "Nothing was exported: "+err.Error()+".")
			} else {
				m.tell(good, "Wrote "+text.Count(len(rows), "row")+" to "+path)
			}
			return nil
		}
	})
}

// writeTable never overwrites a file: one key press must not destroy data.
func writeTable(path string, rows []report.Row, paragraphs ...string) error {
	var b bytes.Buffer
	var err error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		err = report.WriteCSV(&b, rows)
	case ".md":
		err = report.WriteMarkdown(&b, rows, paragraphs...)
	default:
		err = errors.New("the name must end in .csv or .md")
	}
	if err != nil {
		return err
	}
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return err
		}
		path = filepath.Join(home, rest)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already", path)
	}
	if err != nil {
		return err
	}
	_, err = b.WriteTo(file)
	return errors.Join(err, file.Close())
}
