package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"unsnarl/graph"
)

// model is the explorer. Update changes it, commands do all that can block or
// take long, and View only draws what is on the screen.
type model struct {
	ctx  context.Context
	opts Options
	keys []binding

	width, height   int
	dark, colourful bool
	theme           *theme

	loader
	tree    *tree
	marks   marks
	detail  detail
	query   query
	trail   []spot // where each jump came from
	dialogs []*dialog
	jobs    []*job
	notice  line // lasts until the next key

	leaving bool  // quit once the runs have ended
	err     error // of the first scan
}

func newModel(ctx context.Context, opts Options) *model {
	m := &model{ctx: ctx, opts: opts, keys: bindings(), width: 80, height: 24, dark: true, colourful: true, marks: newMarks()}
	m.theme = newTheme(m.dark, m.colourful)
	m.outline = outline{order: graph.ByName, partial: true, selection: opts.Selection, clues: opts.Clues}
	m.tree = newTree(m.emptyCatalog())
	if m.landing = len(opts.Clues) > 0; m.hasView(foundView) {
		m.tree.show(foundView)
	}
	return m
}

func (m *model) Init() tea.Cmd { return tea.Batch(tea.RequestBackgroundColor, m.startScan()) }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.handle(msg)
	m.arrange()
	return m, tea.Batch(cmd, m.build(), m.writeDetail())
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.dark = msg.IsDark()
		m.theme = newTheme(m.dark, m.colourful)
	case tea.ColorProfileMsg:
		m.colourful = msg.Profile >= colorprofile.ANSI256
		m.theme = newTheme(m.dark, m.colourful)
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.PasteMsg:
		return m.paste(msg.Content)
	case tea.MouseClickMsg:
		return m.click(tea.Mouse(msg))
	case tea.MouseWheelMsg:
		m.wheel(tea.Mouse(msg))
	case signalMsg:
		return m.leave(msg.again)
	case detailMsg:
		m.detail.written(msg)
	case outcome:
		return msg(m)
	}
	return nil
}

// outcome is what a command sends back: the rest of its work, to be done in Update.
type outcome func(*model) tea.Cmd

// later does slow work in a command, and then what that returns in Update.
// The work must not touch the model.
func later(work func() outcome) tea.Cmd { return func() tea.Msg { return work() } }

// press sends a key to the first binding that wants it, or else to the text field in use.
func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	name, d := key.String(), m.dialog()
	if d != nil && name != "ctrl+c" && name != "esc" && d.deaf(time.Now()) {
		return nil
	}
	m.notice = nil
	if d != nil && d.review != nil && d.review.takes(key) {
		return nil
	}
	for _, b := range m.active() {
		if b.matches(name) {
			return b.do(m, name)
		}
	}
	if m.scope() == inFilter {
		m.query.press(key)
		m.applyQuery()
	}
	return nil
}

func (m *model) tell(t tone, text string) { m.notice = say(t, text) }

// query is the text of the filter.
type query struct {
	field
	editing bool
	applied string
	err     error
}

func (m *model) applyQuery() {
	q := &m.query
	filter, err := graph.ParseFilter(q.String())
	if q.err = err; err == nil && q.applied != q.String() {
		q.applied = q.String()
		m.tree.setFilter(filter)
		clear(m.marks.whole)
	}
}

func (m *model) liftFilter() {
	m.query.field, m.query.editing = field{}, false
	m.applyQuery()
}

func (m *model) hasView(v view) bool {
	return v < foundView || v == foundView && (len(m.clues) > 0 || !m.selection.Empty())
}

// cycleView goes to the next view, or the one before.
func (m *model) cycleView(step view) {
	v := (m.tree.view + step + viewCount) % viewCount
	if !m.hasView(v) {
		v = (v + step + viewCount) % viewCount
	}
	m.tree.show(v)
}

// jump goes to a resource, and remembers the way back.
func (m *model) jump(key graph.Key) {
	n := m.tree.Node(key)
	if n == nil {
		m.tell(caution, "It has gone since.")
		return
	}
	m.liftFilter()
	m.trail = append(m.trail, m.tree.spot())
	m.tree.reveal(n)
}

func (m *model) jumpBack() {
	last := m.trail[len(m.trail)-1]
	m.trail = m.trail[:len(m.trail)-1]
	m.liftFilter()
	m.tree.show(last.view)
	m.tree.follow([]spot{last})
}
