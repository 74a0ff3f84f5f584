package tui

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
	"unsnarl/tui/internal/widget"
)

// scope is the part of the screen that has the keyboard. A binding may belong to several.
type scope uint16

const (
	inTree scope = 1 << iota
	inFilter
	inReader
	inList
	inPlaces
	inGaps
	inRuns
	inReview
	inQuestion
	inLeaving
	inPrompt
	inPastRuns
	inActions
	inSearch

	everywhere = ^scope(0)
	inDialog   = everywhere &^ (inTree | inFilter | inPrompt | inSearch)
)

// pinned is the rank of the hint that the footer always has room for.
const pinned = 100

// binding defines a key once, for dispatch, the footer, the help and the manual.
type binding struct {
	topic  string
	scope  scope
	keys   string // separated by spaces
	help   string
	hint   string // its label in the footer, or "" for none
	rank   int
	urgent func(*model) bool // if it holds, the hint comes first whatever its rank
	when   func(*model) bool // nil for always
	do     action
	// A binding with a label is in the list of a row's actions. whyNot says there why it is not possible, or returns "".
	label  string
	whyNot func(*model) string
	key    key.Binding // made from keys and hint
}

type action func(m *model, pressed string) tea.Cmd

func topic(name string, s scope, all []binding) []binding {
	for i := range all {
		b := &all[i]
		label := b.labels()[0]
		if label == "↑" {
			label = "↑↓"
		}
		b.topic, b.scope, b.key = name, s, key.NewBinding(key.WithKeys(strings.Fields(b.keys)...), key.WithHelp(label, b.hint))
	}
	return all
}

func does(f func(*model)) action {
	return func(m *model, _ string) tea.Cmd { f(m); return nil }
}

func moves(f func(*model, string)) action {
	return func(m *model, pressed string) tea.Cmd { f(m, pressed); return nil }
}

func runs(f func(*model) tea.Cmd) action {
	return func(m *model, _ string) tea.Cmd { return f(m) }
}

func amends(f func(*review)) action {
	return func(m *model, _ string) tea.Cmd { return m.amend(f) }
}

func copies(what string, of func(*graph.Node) string) action {
	return func(m *model, _ string) tea.Cmd { return m.copyText(what, of) }
}

// direction is -1 for the keys that go back or up, and 1 for their opposites.
func direction(pressed string) int {
	if slices.Contains([]string{"up", "k", "K", "shift+up", "pgup", "ctrl+u", "home", "g", "shift+tab", "N"}, pressed) {
		return -1
	}
	return 1
}

func (m *model) scope() scope {
	if d := m.dialog(); d != nil && d.searching {
		return inSearch
	} else if d != nil {
		return d.scope
	} else if m.question != nil {
		return inPrompt
	} else if m.query.editing {
		return inFilter
	}
	return inTree
}

// active returns the bindings that a key could reach now.
func (m *model) active() []binding {
	var found []binding
	for _, b := range m.keys {
		if b.scope&m.scope() != 0 && (b.when == nil || b.when(m)) {
			found = append(found, b)
		}
	}
	return found
}

// labels returns the keys as they are printed on a keyboard.
func (b binding) labels() []string {
	labels := strings.Fields(b.keys)
	for i, name := range labels {
		labels[i] = cmp.Or(keyLabels[name], name)
	}
	return labels
}

var keyLabels = map[string]string{
	"up": "↑", "down": "↓", "left": "←", "right": "→", "shift+up": "shift+↑", "shift+down": "shift+↓", "pgdown": "pgdn",
}

// footer shows as many of the keys that apply as there is room for, the most useful first.
func (m *model) footer() line {
	hints := slices.DeleteFunc(m.active(), func(b binding) bool { return b.hint == "" })
	for i, b := range hints {
		if b.urgent != nil && b.urgent(m) {
			hints[i].rank = 2
		}
	}
	slices.SortStableFunc(hints, func(a, b binding) int { return a.rank - b.rank })
	var shown, last []key.Binding
	room := m.width + 1 // the last hint needs no gap, and the first has a margin
	if i := slices.IndexFunc(hints, func(b binding) bool { return b.rank == pinned }); i >= 0 {
		last, room = []key.Binding{hints[i].key}, room-widget.HintWidth(hints[i].key)
	}
	for _, b := range hints {
		if b.rank != pinned && widget.HintWidth(b.key) <= room {
			shown, room = append(shown, b.key), room-widget.HintWidth(b.key)
		}
	}
	return join(blank(1), widget.Hints(append(shown, last...)))
}

var legend = []struct {
	standing
	meaning string
}{
	{standingOf(report.Orphan), "nothing uses it, and it can be deleted now"},
	{standingOf(report.Suspect), "it is idle, or probably unused; the evidence can be wrong"},
	{standingOf(report.Active), "it has traffic, or is running"},
	{standingOf(report.InUse), "AWS would let it go, but something would break"},
	{standingOf(report.Ready), "nothing blocks it, which does not mean that nobody wants it"},
	{standing{report.Waiting.Glyph, "2 blockers", plain}, "what is beneath it must go first"},
	{standingOf(report.Stuck), "something that is not beneath it holds it, or its last delete failed"},
	{standingOf(report.Kept), "it is kept, or has deletion protection"},
	{standingOf(report.Parked), "it is switched off until its date"},
	{standingOf(report.Deleting), "AWS is deleting it"},
	{standingOf(report.Unknown), "a listing failed that could hide what holds it"},
	{standingOf(report.Part), "it cannot go alone, and goes with its whole"},
	{standing{"$", "12/mo+?", plain}, "the estimate for it, its parts and what is attached; ? is a price that is not known"},
}

func (m *model) showHelp() {
	const keysWidth = 26
	var p page
	p.Say(plain, "What is beneath a row must go before it; in Apps, it is what only that row uses. "+
		"The key . lists all that can be done with a row. Nothing is deleted until you confirm a review. "+
		"Paste an error from Terraform, an installer or the AWS CLI at any time, and the cursor goes to what it names.")
	last := ""
	for _, b := range m.keys {
		if b.topic != last {
			p.Section(b.topic, "")
			last = b.topic
		}
		p.Item(say(accent, strings.Join(b.labels(), " ")).Fit(keysWidth), say(plain, b.help))
	}
	p.Section("Signs", "")
	for _, state := range legend {
		p.Item(say(state.tone, state.glyph+" "+state.word).Fit(keysWidth), say(plain, state.meaning))
	}
	p.Section("Filter words", "")
	p.Say(plain, query.FilterHelp)
	p.Say(plain, query.FilterExamples)
	m.open(inReader, "Help", p)
}
