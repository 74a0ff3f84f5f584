package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
)

// scope is what has the keyboard. A binding may belong to several.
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

	everywhere = ^scope(0)
	inDialog   = everywhere &^ (inTree | inFilter)
)

// pinned is the rank of the hint that the footer always has room for.
const pinned = 100

// binding is a key with all that dispatch, the footer, the help and the manual know of it.
type binding struct {
	topic string
	scope scope
	keys  string // separated by spaces
	help  string
	hint  string // for the footer, if it is to be there
	rank  int
	when  func(*model) bool // nil for always
	do    action
}

type action func(m *model, key string) tea.Cmd

func topic(name string, s scope, all []binding) []binding {
	for i := range all {
		all[i].topic, all[i].scope = name, s
	}
	return all
}

func does(f func(*model)) action {
	return func(m *model, _ string) tea.Cmd { f(m); return nil }
}

func moves(f func(*model, string)) action {
	return func(m *model, key string) tea.Cmd { f(m, key); return nil }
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
func direction(key string) int {
	if slices.Contains([]string{"up", "k", "K", "shift+up", "pgup", "ctrl+u", "home", "g", "shift+tab"}, key) {
		return -1
	}
	return 1
}

func (m *model) scope() scope {
	if d := m.dialog(); d != nil {
		return d.scope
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

func (b binding) matches(key string) bool { return slices.Contains(strings.Fields(b.keys), key) }

// labels returns the keys as they are printed on a keyboard.
func (b binding) labels() []string {
	labels := strings.Fields(b.keys)
	for i, key := range labels {
		labels[i] = cmp.Or(keyLabels[key], key)
	}
	return labels
}

var keyLabels = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→", "shift+up": "shift+↑", "shift+down": "shift+↓", "pgdown": "pgdn"}

// footer shows as many of the keys that apply as there is room for, the most useful first.
func (m *model) footer() line {
	hints := slices.DeleteFunc(m.active(), func(b binding) bool { return b.hint == "" })
	slices.SortStableFunc(hints, func(a, b binding) int { return a.rank - b.rank })
	var shown, last line
	for _, b := range slices.Backward(hints) {
		if b.rank == pinned {
			last = b.drawHint()
		}
	}
	for _, b := range hints {
		if hint := b.drawHint(); b.rank != pinned && shown.width()+hint.width()+last.width() <= m.width {
			shown = join(shown, hint)
		}
	}
	return join(shown, last)
}

func (b binding) drawHint() line {
	label := b.labels()[0]
	if label == "↑" {
		label = "↑↓"
	}
	return say(accent, " "+label+" ").add(muted, b.hint+" ")
}

var legend = []struct {
	standing
	meaning string
}{
	{standing{"●", "ready", good}, "it can be deleted now"},
	{standing{"○", "in use", caution}, "AWS would let it go, but something would break"},
	{standing{"✗", "blocked", bad}, "what is beneath it must go first"},
	{standing{"■", "protected", guarded}, "it has deletion protection, or is kept"},
	{standing{"◌", "deleting", caution}, "it is on its way out"},
	{standing{"?", "unknown", caution}, "a listing failed that could hide what holds it"},
	{standing{"·", "part", muted}, "it cannot go alone, and goes with its whole"},
	{standing{"Σ", "$12/mo", muted}, "the estimate for it and all beneath it"},
}

func (m *model) showHelp() {
	const keysWidth = 26
	var p page
	p.say(plain, "What is beneath a row must go before it. Nothing is deleted until you confirm a review. Paste an error from Terraform, an installer or the AWS CLI at any time, and the cursor goes to what it names.")
	last := ""
	for _, b := range m.keys {
		if b.topic != last {
			p.section(b.topic, "")
			last = b.topic
		}
		p.item(say(accent, strings.Join(b.labels(), " ")).fit(keysWidth), say(plain, b.help))
	}
	p.section("Signs", "")
	for _, state := range legend {
		p.item(say(state.tone, state.glyph+" "+state.word).fit(keysWidth), say(plain, state.meaning))
	}
	p.section("Filter words", "")
	p.say(plain, graph.FilterHelp)
	m.open(inReader, "Help", p)
}
