package tui

import (
	"context"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"unsnarl/graph"
	"unsnarl/tui/internal/widget"
)

// model is the explorer. Update changes it, commands do all that can block or take long, and View only draws.
type model struct {
	ctx  context.Context
	opts Options
	keys []binding

	width, height   int
	dark, colourful bool
	theme           *widget.Theme

	loader
	gauge
	question *question
	tree     *tree
	marks    marks
	anchor   ident // the path of the row that space was last pressed on
	listing  listState
	detail   detail
	query    search
	trail    []spot // where each jump came from
	dialogs  []*dialog
	jobs     []*job
	exported string // the path of the last export
	notice   line   // lasts until the next key

	touched bool  // a key has been pressed
	leaving bool  // quit once the runs have ended
	err     error // of the first scan
}

func newModel(ctx context.Context, opts Options) *model {
	m := &model{ctx: ctx, opts: opts, keys: bindings(), width: 80, height: 24, dark: true, colourful: true, marks: newMarks()}
	m.theme = widget.NewTheme(m.dark, m.colourful)
	m.query.Field = widget.NewField()
	m.outline = outline{order: graph.ByCost, grouping: byContact, partial: true, selection: opts.Selection, log: opts.Log}
	m.judgeAll = opts.Activity != nil && *opts.Activity || opts.Selection.NeedsActivity()
	m.tree = newTree(m.emptyCatalog())
	m.landing, m.listing.arriving = opts.Log != nil, opts.Selection.List != nil
	if m.hasView(foundView) {
		m.tree.show(foundView)
	}
	return m
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, m.startScan(), keepTime())
}

// keepTime draws the screen again now and then, so that the scan's age stays true.
func keepTime() tea.Cmd {
	return tea.Tick(20*time.Second, func(time.Time) tea.Msg { return outcome(func(*model) tea.Cmd { return keepTime() }) })
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.handle(msg)
	m.restoreMarks()
	m.arrange()
	return m, tea.Batch(cmd, m.build(), m.writeDetail(), m.measure(), m.matchLater())
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.dark = msg.IsDark()
		m.theme = widget.NewTheme(m.dark, m.colourful)
	case tea.ColorProfileMsg:
		m.colourful = msg.Profile >= colorprofile.ANSI256
		m.theme = widget.NewTheme(m.dark, m.colourful)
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
	case rowChoice:
		return msg.do(m)
	case outcome:
		return msg(m)
	}
	return nil
}

// outcome is what a command sends back: the rest of its work, to be done in Update.
type outcome func(*model) tea.Cmd

// later runs slow work in a command, and then runs its outcome in Update. The work must not touch the model.
func later(work func() outcome) tea.Cmd { return func() tea.Msg { return work() } }

// press sends a key to the first binding that wants it, or else to the text field in use.
func (m *model) press(pressed tea.KeyPressMsg) tea.Cmd {
	name, d := pressed.String(), m.dialog()
	if d != nil && name != "ctrl+c" && name != "esc" && d.deaf(name, time.Now()) {
		return nil
	}
	m.notice, m.announced, m.touched = nil, false, true
	if d != nil && d.review != nil && d.review.takes(pressed) {
		return nil
	}
	for _, b := range m.active() {
		if key.Matches(pressed, b.key) {
			return b.do(m, name)
		}
	}
	switch {
	case m.scope() == inActions:
		return m.actByKey(pressed)
	case m.scope() == inTree:
		m.explainKey(pressed)
	case m.scope() == inSearch:
		d.sought.Press(pressed)
		d.Search(d.sought.String())
	case m.scope() == inFilter:
		m.query.Press(pressed)
		m.edited()
	case m.scope() == inPrompt && m.question.field != nil:
		m.question.field.Press(pressed)
	}
	return nil
}

func (m *model) tell(t tone, text string) { m.notice = say(t, text) }

func (m *model) hasView(v view) bool {
	return v < foundView || v == foundView && (m.log != nil || !m.selection.Empty())
}

func (m *model) cycleView(step view) {
	v := (m.tree.view + step + viewCount) % viewCount
	if !m.hasView(v) {
		v = (v + step + viewCount) % viewCount
	}
	m.tree.show(v)
}

// jump goes to a resource, and remembers the way back.
func (m *model) jump(to graph.Key) {
	n := m.tree.Node(to)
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
