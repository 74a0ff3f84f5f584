package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/text"
	"unsnarl/tui/internal/widget"
)

const (
	bodyTop   = 3   // the header, the views and a rule
	wideFrom  = 110 // the least width at which the detail pane is beside the tree
	underFrom = 14  // the least body height at which the pane fits under the tree
)

// layout shares the screen between the tree, the detail pane and the runs.
type layout struct {
	wide                      bool
	treeWidth, treeHeight     int
	detailWidth, detailHeight int // with its title
	runsHeight                int
}

func (m *model) layout() layout {
	body := max(1, m.height-bodyTop-2)
	l := layout{wide: m.width >= wideFrom, treeWidth: m.width, detailWidth: m.width}
	if running := m.running(); len(running) > 0 {
		wanted := 1
		for _, j := range running {
			wanted += 2 + len(j.plan.Steps)
		}
		l.runsHeight = min(wanted, body/2, max(1+2*len(running), body/4+1))
	}
	l.treeHeight = body - l.runsHeight
	switch {
	case l.wide:
		l.detailWidth, l.detailHeight = min(80, m.width*2/5), l.treeHeight
		l.treeWidth = m.width - l.detailWidth - 1
	case l.treeHeight >= underFrom:
		l.detailHeight = max(min(9, l.treeHeight/2), l.treeHeight*2/5)
		if m.tree.view == foundView {
			// An error's explanation is long, so give the pane more room.
			l.detailHeight = max(l.detailHeight, l.treeHeight-max(5, len(m.tree.rows)+1))
		}
		l.treeHeight -= l.detailHeight
	}
	return l
}

// arrange fits the parts to the screen after a change, so that View changes nothing.
func (m *model) arrange() {
	l := m.layout()
	m.tree.scroll(l.treeHeight)
	if l.wide {
		m.detail.Resize(l.detailWidth, l.detailHeight-2)
	} else {
		m.detail.Resize(l.detailWidth, l.detailHeight-1)
	}
	if d := m.dialog(); d != nil {
		d.Resize(m.width, m.height-bodyTop-2-len(m.prompt(d)))
		if d.live != nil {
			d.Show(d.live(m))
		}
	}
}

func (m *model) View() tea.View {
	lines := []line{m.header()}
	if d := m.dialog(); d != nil {
		lines = append(lines, m.drawDialog(d)...)
	} else {
		lines = slices.Concat(lines, []line{m.tabs(), m.topRule()}, m.body())
	}
	complaint := m.complaint()
	lines = slices.Concat(widget.Exactly(lines, m.height-2-len(complaint)), complaint, []line{m.status(), m.footer()})
	return tea.View{Content: m.theme.Paint(widget.Exactly(lines, m.height), m.width), AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}

func (m *model) body() []line {
	l := m.layout()
	rows := m.drawTree(l.treeWidth, l.treeHeight)
	title, state := m.detailTitle()
	switch {
	case l.wide:
		title = spread(join(blank(1), title), join(state, blank(2)), l.detailWidth)
		pane := widget.Exactly(append([]line{title, nil}, m.detail.Draw()...), len(rows))
		for i := range rows {
			rows[i] = join(rows[i].Fit(l.treeWidth), say(rule, "│"), pane[i])
		}
	case l.detailHeight > 0 && title != nil:
		title = join(ruler(1), blank(1), title.Cut(m.width-state.Width()-8), blank(1))
		state = join(blank(1), state, blank(1), ruler(1))
		rows = slices.Concat(rows, []line{join(title, ruler(m.width-title.Width()-state.Width()), state)}, m.detail.Draw())
	default:
		rows = widget.Exactly(rows, l.treeHeight+l.detailHeight)
	}
	if l.runsHeight > 0 {
		rows = append(rows, m.drawRuns(l.runsHeight)...)
	}
	return rows
}

func (m *model) header() line {
	accounts := m.tree.Inventory.Accounts
	left := say(heading, " unsnarl ")
	if m.opts.Demo || slices.ContainsFunc(accounts, func(a graph.Account) bool { return a.Demo }) {
		left = left.Add(badge, " DEMO ").Add(plain, " ")
	}
	if slices.ContainsFunc(accounts, func(a graph.Account) bool { return a.ReadOnly != "" }) {
		left = left.Add(warningBadge, " READ-ONLY ").Add(plain, " ")
	}
	if len(accounts) > 2 {
		left = left.Add(strong, text.Count(len(accounts), "account"))
	}
	for i, a := range accounts {
		if len(accounts) <= 2 {
			left = left.Add(muted, strings.Repeat(" + ", i)).Add(strong, accountName(a))
		}
	}
	if regions := m.tree.regions(); len(regions) > 2 {
		left = left.Add(muted, " · ").Add(plain, text.Count(len(regions), "region"))
	} else if len(regions) > 0 {
		left = left.Add(muted, " · ").Add(plain, strings.Join(regions, ", "))
	}
	if len(accounts) == 1 {
		left = left.Add(muted, " · ").Add(plain, identity(accounts[0]))
	}
	right := m.counts()
	if left.Width()+right.Width() >= m.width {
		// When space is short, shorten the counts rather than the account's name.
		right = right[min(len(right), 1):]
	}
	return spread(left, right, m.width)
}

// identity names the role or user in use, or else the profile.
func identity(a graph.Account) string {
	if path := strings.Split(a.Caller, "/"); strings.HasSuffix(path[0], ":assumed-role") && len(path) > 1 {
		return path[1]
	} else if len(path) > 1 {
		return path[len(path)-1]
	}
	return cmp.Or(a.Profile, a.Caller[strings.LastIndexByte(a.Caller, ':')+1:])
}

func (m *model) counts() line {
	if m.tree.partial && len(m.tree.Nodes) == 0 {
		return nil
	}
	counts := say(muted, text.Count(len(m.tree.Nodes), "resource")+" · ")
	if gaps := len(m.tree.gapLines); gaps > 0 {
		counts = counts.Add(caution, text.Count(gaps, "gap")).Add(muted, " · ")
	}
	switch taken := m.tree.Inventory.Taken; {
	case m.tree.partial:
		return counts.Add(muted, "so far ")
	case taken.IsZero():
		return nil
	case time.Since(taken) < 90*time.Second:
		return counts.Add(muted, "just scanned ")
	case time.Since(taken) < time.Hour:
		return counts.Add(muted, "scanned "+text.Span(time.Since(taken))+" ago ")
	}
	return counts.Add(caution, "scanned "+text.Span(time.Since(m.tree.Inventory.Taken))+" ago ")
}

func (m *model) tabLabels() []line {
	var labels []line
	gap := " "
	if m.hasView(foundView) && m.width < wideFrom {
		gap = ""
	}
	for v := overview; m.hasView(v); v++ {
		if v == m.tree.view {
			labels = append(labels, say(badge, fmt.Sprintf(" %d %s ", v+1, viewNames[v])))
		} else {
			labels = append(labels, say(muted, fmt.Sprintf("%s%d ", gap, v+1)).Add(plain, viewNames[v]+" "))
		}
	}
	return labels
}

func (m *model) tabs() line {
	right := say(accent, "s").Add(muted, " by "+string(m.order)+" ")
	switch s := m.scan; {
	case m.switching:
		right = say(accent, "switching… ")
	case s != nil && s.shown.Total > 0:
		right = say(accent, fmt.Sprintf("%s scanning %d/%d ", s.spinner.View(), s.shown.Done, s.shown.Total))
	case s != nil:
		right = say(accent, fmt.Sprintf("%s scanning ", s.spinner.View()))
	case m.billing == billReading:
		right = say(accent, "the bill… ")
	case m.measuring:
		right = say(accent, "metrics… ")
	}
	return spread(join(blank(1), join(m.tabLabels()...)), right, m.width)
}

// topRule doubles as the progress bar of a scan whose rows are still arriving, or that takes long.
func (m *model) topRule() line {
	if s := m.scan; s != nil && (m.partial || s.wait.Progress() != "") {
		var words line
		if progress := s.wait.Progress(); progress != "" {
			words = say(muted, " "+progress+" ")
		}
		done, total := s.wait.Reads()
		return join(widget.Meter(s.shown.Done+done, s.shown.Total+total, m.width-words.Width()), words)
	}
	if l := m.layout(); l.wide {
		return join(ruler(l.treeWidth), say(rule, "┬"), ruler(l.detailWidth))
	}
	return ruler(m.width)
}
