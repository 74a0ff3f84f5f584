package tui

import (
	"regexp"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
)

// consolePage matches the URLs that may be opened. A snapshot is a file, so its URLs could lead anywhere.
var consolePage = regexp.MustCompile(`^https://console\.(aws\.amazon\.com|amazonaws\.cn|amazonaws-us-gov\.com)/[\w/?=%.~+-]*$`)

func consoleOf(n *graph.Node) string { return n.Console }

// openConsole opens the resource's page in a browser. It copies the URL too, since over SSH there is no browser to open.
func (m *model) openConsole() tea.Cmd {
	url, browse := m.tree.current().node().Console, m.opts.Browse
	copying := m.copyText("page in the console", consoleOf)
	if browse == nil || !consolePage.MatchString(url) {
		return copying
	}
	return tea.Batch(copying, later(func() outcome {
		err := browse(url)
		return func(m *model) tea.Cmd {
			if err != nil {
				m.notice = say(caution, "No browser opened. Copied ").Add(plain, url)
			}
			return nil
		}
	}))
}

func arnOf(n *graph.Node) string { return n.ARN }
