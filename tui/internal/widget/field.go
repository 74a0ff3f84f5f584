package widget

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"unsnarl/graph/text"
)

const fieldLimit = 400

// Field is one line of typed text. It never reads the clipboard, and takes a paste only through Insert, so a confirmation must be typed.
type Field struct{ input textinput.Model }

// NewField returns an empty field that has the focus.
func NewField() Field {
	input := textinput.New()
	input.Prompt, input.CharLimit = "", fieldLimit
	input.KeyMap.Paste.SetEnabled(false)
	input.SetStyles(textinput.Styles{}) // a caret that does not blink needs no timer
	input.Focus()
	return Field{input}
}

func (f *Field) String() string { return f.input.Value() }

func (f *Field) Empty() bool { return f.String() == "" }

// Press edits the text, with a shell's editing keys.
func (f *Field) Press(key tea.KeyPressMsg) {
	key.Text = text.Clean(key.Text)
	f.input, _ = f.input.Update(key) // its only commands blink and read the clipboard, and both are off
}

// Insert adds text at the caret.
func (f *Field) Insert(words string) {
	f.input, _ = f.input.Update(tea.PasteMsg{Content: text.Clean(words)})
}

// Draw shows the text with its caret, which stays within the width.
func (f *Field) Draw(tone Tone, width int) Line {
	input := f.input
	if ansi.StringWidth(input.Value()) >= width {
		input.SetWidth(max(1, width-1))
		input.SetCursor(input.Position())
	}
	return component(input.View(), func(t *Theme) string {
		input.SetStyles(textinput.Styles{
			Focused: textinput.StyleState{Text: t.normal[tone]},
			Cursor:  textinput.CursorStyle{Color: t.normal[Accent].GetForeground()},
		})
		return input.View()
	})
}
