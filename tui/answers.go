package tui

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/idlist"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

// listState follows a list that came from --ids, the key I or a paste. The list itself is the outline's selection.
type listState struct {
	arriving  bool        // mark its rows once the catalog has them
	broadened bool        // its regions have been added to the scan
	aside     []graph.Key // the marks that say another word than the key that is at work; see answering
}

func (m *model) askForList() {
	words, usual := "File of ids, or an export with decisions", m.exported
	if m.selection.List != nil {
		words, usual = "Another file, or nothing to close this list", ""
	}
	m.askOffering(words, usual, func(m *model, typed string) tea.Cmd {
		if strings.TrimSpace(typed) == "" {
			m.closeList()
			return nil
		}
		return later(func() outcome {
			l, err := readList(typed)
			return func(m *model) tea.Cmd { m.openList(l, err); return nil }
		})
	})
}

func readList(typed string) (*idlist.List, error) {
	path, err := pathOf(typed)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		whole, _ := filepath.Abs(path) // it only adds to the message
		return nil, errors.New("there is no file " + whole)
	} else if err != nil {
		return nil, err
	}
	l, err := idlist.Read(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	l.Name = filepath.Base(path)
	return l, nil
}

func (m *model) openList(l *idlist.List, err error) {
	switch {
	case m.asking():
	case err != nil:
		m.report("The list could not be read", err, "Nothing was marked.")
	default:
		m.selection, m.stale, m.listing = query.Selection{List: l}, true, listState{arriving: true}
	}
}

func (m *model) closeList() {
	if m.selection.List == nil {
		return
	}
	m.selection, m.stale, m.listing, m.marks = query.Selection{}, true, listState{}, newMarks()
	if m.tree.view == foundView && !m.hasView(foundView) {
		m.tree.show(overview)
	}
}

// landList marks a new list's rows and shows them, after scanning any region that they name.
func (m *model) landList() tea.Cmd {
	t, l := m.tree, m.selection.List
	if l == nil || t.partial || t.selection.List != l {
		return nil
	}
	if t.listErr != nil {
		m.closeList()
		m.report("The list could not be used", t.listErr, "Nothing is marked.")
		return nil
	}
	if !m.listing.arriving {
		return nil
	}
	missing := slices.DeleteFunc(l.Regions(), func(region string) bool { return slices.Contains(t.regions(), region) })
	if len(missing) > 0 && !m.listing.broadened && !m.opts.Offline && len(m.running()) == 0 {
		m.listing.broadened = true
		m.tell(accent, "The list names "+text.List(missing)+", so that is being scanned too.")
		return m.switchTo(nil, slices.Concat(t.regions(), missing))
	}
	m.listing.arriving, m.notice = false, nil
	rows := t.listed.All()
	if l.Decides {
		rows = slices.DeleteFunc(rows, func(n *graph.Node) bool { return t.listed.List.Answers.For(n.Key) == "" })
	}
	m.marks = newMarks()
	m.markKeys(graph.Keys(rows))
	if m.showFound() {
		t.moveTo(slices.IndexFunc(t.rows, func(r row) bool { return r.group != nil && r.group.finding == nil }))
	}
	return nil
}

// markKeys marks resources as if each were picked by hand.
func (m *model) markKeys(keys []graph.Key) {
	if m.marks.count() == 0 {
		m.marks.of = make([]mark, len(m.tree.Nodes))
	}
	for _, n := range m.tree.NodesOf(keys) {
		m.marks.set(int32(n.Index), picked)
	}
	clear(m.marks.whole)
}

// answering makes a key take only the marks whose row says its word, or says nothing. The other marks wait until it is done.
func answering(word idlist.Decision, do action) action {
	return func(m *model, pressed string) tea.Cmd {
		marked, answers := m.marks.selected(m.tree.catalog).All(), m.tree.listed.List.Answers
		others := slices.DeleteFunc(slices.Clone(marked), func(n *graph.Node) bool {
			return answers.For(n.Key) == "" || answers.For(n.Key) == word
		})
		if len(others) > 0 && len(others) == len(marked) {
			m.tell(caution, "No marked row says "+string(word)+". esc clears the marks.")
			return nil
		}
		for _, n := range others {
			m.marks.set(int32(n.Index), unmarked)
		}
		clear(m.marks.whole)
		m.listing.aside = graph.Keys(others)
		return do(m, pressed)
	}
}

// restoreMarks brings back the marks that answering set aside, once its question or review has closed.
func (m *model) restoreMarks() {
	if len(m.listing.aside) > 0 && m.scope() == inTree {
		m.markKeys(m.listing.aside)
		m.listing.aside = nil
	}
}

// hasAnswers reports whether the keys take the marks by their decisions.
func (m *model) hasAnswers() bool {
	return m.marks.count() > 0 && m.selection.List != nil && m.selection.List.Decides
}

var decisionAbout = map[idlist.Decision]string{
	idlist.Delete: "d reviews their deletion.",
	idlist.Park:   "P reviews their parking. While the list is open, no plan deletes them.",
	idlist.Keep:   "L keeps them. While the list is open, no plan deletes or parks them.",
}

// listGroups shows a list's rows, in a group for each decision, and then the rows that were not found.
func (c *catalog) listGroups() []*group {
	l := c.selection.List
	if c.partial {
		return []*group{heap("rows of", l.Name, query.Selected{})}
	}
	c.listed, c.listErr = query.Select(c.Graph, c.selectionLeft())
	shares := map[idlist.Decision][]*graph.Node{}
	for _, n := range c.listed.All() {
		d := c.listed.List.Answers.For(n.Key)
		shares[d] = append(shares[d], n)
	}
	var groups []*group
	for _, d := range append(slices.Clone(idlist.Decisions), "") {
		if len(shares[d]) == 0 {
			continue
		}
		noun, name, about := l.Name+" says", string(d), decisionAbout[d]
		if d == "" && l.Decides {
			name, about = "nothing", "These rows have no decision, so they are not marked."
		} else if d == "" {
			noun, name, about = "rows of", l.Name, "The list has no decisions, so each key takes every marked row."
		}
		g := heap(noun, name, query.Selected{Sure: shares[d], ByID: shares[d]})
		g.tops, g.start, g.about = c.roots(shares[d]), opened, about+" I opens another list, or closes this one."
		g.subject = text.Count(len(shares[d]), "row") + " of " + l.Name
		if d == "" && len(groups) > 0 {
			g.start = shut
		}
		groups = append(groups, g)
	}
	gone, unseen := report.Absent(c.listed.List)
	return slices.Concat(groups, absentGroup("gone", gone), absentGroup("not seen", unseen))
}

func absentGroup(word string, s report.Section) []*group {
	if len(s.Lines) == 0 {
		return nil
	}
	g := heap(word+":", text.Count(len(s.Lines), "row"), query.Selected{})
	lines := []string{sentence(text.Clauses(s.Heading, s.Aside))}
	s = s.Brief(jumpLimit)
	for _, row := range s.Lines {
		lines = append(lines, row.String())
	}
	g.summary, g.about = true, strings.Join(append(lines, s.Rest), "\n")
	return []*group{g}
}
