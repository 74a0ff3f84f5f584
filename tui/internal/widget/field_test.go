package widget

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

func TestAFieldEditsAndNeverReadsTheClipboard(t *testing.T) {
	f := NewField()
	f.Insert("本 b")
	f.Press(tea.KeyPressMsg{Code: tea.KeyLeft})
	f.Press(tea.KeyPressMsg{Code: 'x', Text: "x"})
	if f.String() != "本 xb" {
		t.Errorf("got %q", f.String())
	}
	if _, cmd := f.input.Update(tea.KeyPressMsg{Code: 'v', Mod: tea.ModCtrl}); cmd != nil {
		t.Error("ctrl+v asks for the clipboard")
	}
}

func TestALongFieldShowsItsEndAsText(t *testing.T) {
	f := NewField()
	f.Insert(strings.Repeat("a", 50) + "\u202ez")
	drawn := f.Draw(Strong, 20)
	frame := ansi.Strip(NewTheme(true, true).Paint([]Line{drawn}, 80))
	if drawn.Width() > 20 || ansi.StringWidth(frame) != drawn.Width() || !strings.Contains(frame, `\u202ez`) {
		t.Errorf("%d columns: %q", drawn.Width(), frame)
	}
}
