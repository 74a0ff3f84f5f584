package tui

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"unsnarl/tui/internal/widget"
)

// question is asked on the status line, so that the rows stay visible.
type question struct {
	words     string
	field     *widget.Field // nil if enter is the whole answer
	suggested string        // what an empty answer means, if anything
	answer    func(m *model, typed string) tea.Cmd
	form      *keepForm // set if the question has several rows; field is then the one with the caret
}

// askFor asks for some text, prefilled with start.
func (m *model) askFor(words, start string, answer func(*model, string) tea.Cmd) {
	field := widget.NewField()
	field.Insert(start)
	m.question = &question{words: words, field: &field, answer: answer}
}

// askOffering asks for some text, and takes an empty answer for the usual one.
func (m *model) askOffering(words, usual string, answer func(*model, string) tea.Cmd) {
	m.askFor(words, "", func(m *model, typed string) tea.Cmd { return answer(m, cmp.Or(strings.TrimSpace(typed), usual)) })
	m.question.suggested = usual
}

func (m *model) answerQuestion() tea.Cmd {
	q, typed := m.question, ""
	if q.field != nil {
		typed = q.field.String()
	}
	m.question = nil
	return q.answer(m, typed)
}

func (q *question) draw(width int) line {
	if q.form != nil {
		return say(muted, q.form.advice())
	}
	if q.field == nil {
		return say(caution, q.words)
	}
	room := max(width/3, min(width*2/3, len(q.field.String())+2))
	var usual line
	if q.suggested != "" && q.field.Empty() {
		usual, room = say(muted, " ["+q.suggested+"]").Cut(width/2), 2
	}
	words := join(say(heading, q.words).Cut(width-room-usual.Width()-4), usual)
	return join(words, say(heading, ": "), q.field.Draw(strong, width-words.Width()-4))
}
