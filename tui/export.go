package tui

import (
	"errors"
	"os"
	"path/filepath"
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
	return t.passing(), "resources"
}

// passing returns all that passes the filter.
func (t *tree) passing() []*graph.Node {
	return t.NodesThat(func(n *graph.Node) bool { return t.matched(int32(n.Index)) })
}

// withCostlyParts gives a row to each part that costs money, so that a list adds up to the total on the screen.
func withCostlyParts(nodes []*graph.Node) []*graph.Node {
	chosen := graph.NewNodeSet(nodes)
	return slices.DeleteFunc(withParts(nodes), func(n *graph.Node) bool { return !chosen.Has(n) && report.PriceOf(n).Free() })
}

func (m *model) export() {
	nodes, name := m.listToExport()
	file := "unsnarl-" + report.FileStem(name) + "-" + time.Now().Format(time.DateOnly) + ".csv"
	m.askToExport(nodes, "to (.csv or .md)", file, func(path string, rows []*graph.Node, scope string) []report.Export {
		return []report.Export{{Path: path, Title: name + " in " + scope, Nodes: rows}}
	})
}

func (m *model) exportByContact() {
	nodes := m.tree.passing()
	if m.marks.count() > 0 {
		nodes = m.marks.selected(m.tree.catalog).All()
	}
	pattern := "unsnarl-" + time.Now().Format(time.DateOnly) + "/*.csv"
	m.askToExport(nodes, "by contact (*.csv or *.md)", pattern, func(path string, rows []*graph.Node, _ string) []report.Export {
		if extension, starred := strings.CutPrefix(filepath.Base(path), "*"); starred {
			return report.ByContact(filepath.Dir(path), extension, rows)
		}
		return report.ByContact(path, ".csv", rows)
	})
}

// divider says which files an export writes.
type divider func(path string, rows []*graph.Node, scope string) []report.Export

func (m *model) askToExport(nodes []*graph.Node, how, suggested string, divide divider) {
	if m.tree.partial {
		m.tell(caution, "Nothing can be exported until the scan is done.")
		return
	}
	nodes = withCostlyParts(nodes)
	m.askFor("Export "+text.Count(len(nodes), "row")+" "+how, suggested, func(m *model, typed string) tea.Cmd {
		return m.writeExport(nodes, typed, divide)
	})
}

// writeExport reads the rows' metrics first, since the file's reader cannot fetch them.
func (m *model) writeExport(nodes []*graph.Node, typed string, divide divider) tea.Cmd {
	ctx, g, reads := m.ctx, m.tree.Graph, m.reads()
	m.tell(muted, "Exporting…")
	return later(func() outcome {
		fuller := measureFew(ctx, reads, g, g.NodesOf(graph.Keys(nodes)))
		rows := fuller.NodesOf(graph.Keys(nodes))
		report.SortForDecision(rows)
		path, err := pathOf(typed)
		exports := divide(path, rows, g.Scope())
		if err == nil {
			err = report.SaveAll(exports...)
		}
		return func(m *model) tea.Cmd {
			m.remember(nodes, fuller)
			switch {
			case err != nil:
				m.tell(bad, "Nothing was exported: "+err.Error()+".")
			case len(exports) == 1:
				m.exported = exports[0].Path
				m.notice = wrote(text.Count(len(rows), "row"), m.exported, m.width)
			default:
				m.notice = wrote(text.Count(len(exports), "file"), path, m.width)
			}
			return nil
		}
	})
}

// wrote reports an export, and as far as there is room says what to do with it.
func wrote(what, path string, width int) line {
	done := say(good, "Wrote "+what+" to "+path+". ")
	if next := done.Add(muted, "Fill in its decision column with delete, park or keep; I imports it."); next.Width() < width {
		return next
	}
	return done.Add(muted, "I imports its decisions.")
}

// pathOf reads a typed path as a shell would: ~/ is the home folder, and a file that is dropped on a terminal may come in quotes.
func pathOf(typed string) (string, error) {
	path := strings.Trim(strings.TrimSpace(typed), `"'`)
	if path == "" {
		return "", errors.New("no name was given")
	}
	rest, inHome := strings.CutPrefix(path, "~/")
	if !inHome {
		return path, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, rest), err
}
