package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// redrawWhile draws the screen again a few times a second, so that a wait's progress moves. It calls waiting in Update.
func redrawWhile(waiting func() bool) tea.Cmd {
	return tea.Tick(jobTick, func(time.Time) tea.Msg {
		return outcome(func(*model) tea.Cmd {
			if !waiting() {
				return nil
			}
			return redrawWhile(waiting)
		})
	})
}
