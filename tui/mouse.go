package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

const wheelRows = 3

func (m *model) click(at tea.Mouse) tea.Cmd {
	if at.Button != tea.MouseLeft {
		return nil
	}
	y, t, l := at.Y-bodyTop, m.tree, m.layout()
	switch d := m.dialog(); {
	case d != nil:
		if !d.deaf("", time.Now()) && d.Point(y) {
			return m.choose()
		}
	case m.question != nil:
	case at.Y == 1:
		x := 1
		for v, label := range m.tabLabels() {
			x += label.Width()
			if at.X < x {
				t.show(view(v))
				break
			}
		}
	case y >= 0 && y < l.treeHeight && at.X < l.treeWidth && t.top+y < len(t.rows):
		again := t.cursor == t.top+y
		t.cursor = t.top + y
		if arrow := 2 + 2*indent(t.current(), l.treeWidth); again || at.X == arrow || at.X == arrow+1 {
			t.toggle()
		}
	}
	return nil
}

func (m *model) wheel(at tea.Mouse) {
	by := map[tea.MouseButton]int{tea.MouseWheelUp: -wheelRows, tea.MouseWheelDown: wheelRows}[at.Button]
	switch d, l := m.dialog(), m.layout(); {
	case d != nil:
		d.Move(by)
	case at.X >= l.treeWidth || at.Y >= bodyTop+l.treeHeight:
		m.detail.Scroll(by)
	default:
		m.tree.top += by
		m.tree.moveTo(m.tree.cursor + by)
	}
}
