package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
)

// bindings is every key. The order is that of the help; rank orders the footer.
func bindings() []binding {
	return slices.Concat(
		topic("Move", inTree, []binding{
			{keys: "up k down j", help: "move up or down", do: moves(func(m *model, key string) { m.tree.moveTo(m.tree.cursor + direction(key)) })},
			{keys: "pgup ctrl+u pgdown ctrl+d", help: "move by a page", do: moves(func(m *model, key string) {
				m.tree.moveTo(m.tree.cursor + direction(key)*m.layout().treeHeight)
			})},
			{keys: "home g end G", help: "go to the first or the last row", do: moves(func(m *model, key string) { m.tree.moveTo(direction(key) * len(m.tree.rows)) })},
			{keys: "right l", help: "open the row, to see what must go first", hint: "open", rank: 4, when: canOpen, do: does(func(m *model) { m.tree.stepIn() })},
			{keys: "left h", help: "shut the row, or go to its parent", do: does(func(m *model) { m.tree.stepOut() })},
			{keys: "e", help: "expand everything beneath the row", hint: "expand", rank: 13, when: canOpen, do: does(func(m *model) { m.tree.setFold(unfolded) })},
			{keys: "E", help: "expand the whole view", do: does(func(m *model) { m.tree.foldAll(unfolded) })},
			{keys: "W", help: "collapse the whole view", do: does(func(m *model) { m.tree.foldAll(shut) })},
			{keys: "n", help: "go to the next row of this subtree that can be deleted now", hint: "next ready", rank: 12, when: onRow, do: does(func(m *model) {
				if !m.tree.nextReady() {
					m.tell(caution, "Nothing in this subtree can be deleted now.")
				}
			})},
			{keys: "f", help: "follow a link: jump to a blocker, a user, or what the row blocks", hint: "jump", rank: 14, when: onResource, do: runs((*model).showLinks)},
			{keys: "b backspace", help: "jump back", hint: "back", rank: 10, when: func(m *model) bool { return len(m.trail) > 0 }, do: does((*model).jumpBack)},
		}),
		topic("Find", inTree, []binding{
			{keys: "tab shift+tab", help: "go to the next view, or the one before", do: moves(func(m *model, key string) { m.cycleView(view(direction(key))) })},
			{keys: "1 2 3 4 5 6", help: "show Overview, Owners, Orphans, Tags, All or Found", do: moves(func(m *model, key string) {
				if v := view(key[0] - '1'); m.hasView(v) {
					m.tree.show(v)
				}
			})},
			{keys: "/", help: "filter the rows", hint: "filter", rank: 8, do: does(func(m *model) { m.query.editing = true })},
			{keys: "s", help: "sort by name, cost or age", do: does((*model).cycleOrder)},
			{keys: "esc", help: "lift the filter, or else clear the marks", hint: "clear", rank: 3, when: canClear, do: does((*model).clear)},
		}),
		topic("Look", inTree, []binding{
			{keys: "enter i", help: "read the details on the whole screen; on a group, enter opens or shuts it", hint: "details", rank: 5, when: onRow, do: (*model).enter},
			{keys: "K shift+up J shift+down", help: "scroll the detail pane", do: moves(func(m *model, key string) { m.detail.scroll(direction(key) * wheelRows) })},
			{keys: "v", help: "view AWS's raw description", when: onResource, do: runs((*model).showRaw)},
			{keys: "H", help: "history: who created, changed and deleted it", hint: "history", rank: 15, when: hasHistory, do: runs((*model).showHistory)},
			{keys: "c", help: "copy the id", hint: "copy id", rank: 16, when: onResource, do: copies("id", func(n *graph.Node) string { return n.ID })},
			{keys: "a", help: "copy the ARN", when: onResource, do: copies("ARN", func(n *graph.Node) string { return n.ARN })},
			{keys: "u", help: "copy the URL of its page in the AWS console", when: onResource, do: copies("page in the console", func(n *graph.Node) string { return n.Console })},
		}),
		topic("Delete", inTree, []binding{
			{keys: "space", help: "mark or unmark the row, or a group's members", hint: "mark", rank: 6, when: canMark, do: does((*model).mark)},
			{keys: "d", help: "review the deletion of the marks, or else of the row", hint: "delete", rank: 5, when: canReview, do: runs(func(m *model) tea.Cmd { return m.startReview(false) })},
			{keys: "D", help: "the same, with everything beneath", hint: "subtree", rank: 5, when: canReview, do: runs(func(m *model) tea.Cmd { return m.startReview(true) })},
			{keys: "t", help: "show the timelines and receipts of runs", hint: "runs", rank: 2, when: hasRuns, do: does(func(m *model) { m.showRuns() })},
		}),
		topic("Delete", inTree|inRuns, []binding{
			{keys: "x", help: "stop the running plans: no new step starts", hint: "stop", rank: 2, when: func(m *model) bool { return len(m.running()) > 0 }, do: does((*model).stopJobs)},
		}),
		topic("The account", inTree|inGaps, []binding{
			{keys: "r", help: "scan again, which also retries the gaps", hint: "rescan", rank: 17, do: runs((*model).startScan)},
		}),
		topic("The account", inTree, []binding{
			{keys: "!", help: "list the gaps: what could not be read, and why", do: does((*model).showGaps)},
			{keys: "p", help: "pick regions and profiles", hint: "regions", rank: 18, do: runs((*model).pickPlaces)},
			{keys: "?", help: "show the keys", hint: "help", rank: pinned, do: does((*model).showHelp)},
			{keys: "q", help: "quit; asks first if a plan is running", hint: "quit", rank: 11, do: (*model).quit},
		}),
		topic("The account", everywhere, []binding{
			{keys: "ctrl+c", help: "quit from anywhere; a second one does not wait for a running plan", do: (*model).quit},
		}),
		topic("In the filter", inFilter, []binding{
			{keys: "enter", help: "keep the filter and go back to the rows", hint: "keep", rank: 1, do: does(func(m *model) { m.query.editing = false })},
			{keys: "esc", help: "lift the filter", hint: "lift", rank: 2, do: does((*model).liftFilter)},
			{keys: "up down", help: "move through the rows", hint: "move", rank: 3, do: moves(func(m *model, key string) { m.tree.moveTo(m.tree.cursor + direction(key)) })},
		}),
		topic("In a review", inReview, []binding{
			{keys: "space", help: "give or take back the consent under the cursor", hint: "consent", rank: 2, when: hasChoice, do: runs((*model).choose)},
			{keys: "D", help: "if the plan is blocked, take everything beneath too", hint: "with subtree", rank: 1, when: func(m *model) bool { return m.dialog().review.widens },
				do: amends(func(r *review) { r.request.Subtree = true })},
			{keys: "s", help: "take final snapshots, or not", hint: "final snapshots", rank: 3, when: func(m *model) bool { return m.dialog().review.snapshots }, do: amends((*review).toggleSnapshots)},
			{keys: "y", help: "run a plan for one resource without data; any other takes its phrase", do: (*model).answer},
			{keys: "enter", help: "run the plan if its phrase is typed; with nothing typed, cancel", do: (*model).answer},
			{keys: "esc q n", help: "cancel", hint: "cancel", rank: pinned, do: does((*model).close)},
		}),
		topic("In other dialogs", inList, []binding{
			{keys: "enter", help: "jump to the resource under the cursor", hint: "jump", rank: 1, when: hasChoice, do: runs((*model).choose)},
		}),
		topic("In other dialogs", inPlaces, []binding{
			{keys: "space", help: "tick a region or a profile", hint: "tick", rank: 1, do: runs((*model).choose)},
			{keys: "enter", help: "scan what is ticked, or only the cursor's row if no tick was changed", hint: "scan", rank: 2, do: runs((*model).applyPlaces)},
		}),
		topic("In other dialogs", inQuestion, []binding{
			{keys: "y", help: "stop the running plans and quit", hint: "stop and quit", rank: 1, do: runs(func(m *model) tea.Cmd { return m.leave(false) })},
			{keys: "n esc enter", help: "let them run, and stay", hint: "keep running", rank: 2, do: does((*model).close)},
		}),
		topic("In other dialogs", inQuestion|inLeaving, []binding{
			{keys: "ctrl+c", help: "quit without waiting for the steps in flight", hint: "quit at once", rank: 3, do: (*model).quit},
		}),
		topic("In other dialogs", inDialog, []binding{
			{keys: "up k down j", help: "move or scroll", hint: "move", rank: 8, do: moves(func(m *model, key string) { m.dialog().move(direction(key)) })},
			{keys: "pgup ctrl+u pgdown ctrl+d", help: "scroll by a page", do: moves(func(m *model, key string) { m.dialog().move(direction(key) * max(2, m.dialog().height-1)) })},
			{keys: "home g", help: "go to the top", do: does(func(m *model) { m.dialog().home() })},
			{keys: "end G", help: "go to the end", do: does(func(m *model) { m.dialog().end() })},
		}),
		topic("In other dialogs", inReader|inList|inPlaces|inGaps|inRuns, []binding{
			{keys: "esc q enter", help: "close", hint: "close", rank: pinned, do: does((*model).close)},
		}),
	)
}

func onRow(m *model) bool      { return len(m.tree.rows) > 0 }
func onResource(m *model) bool { return m.tree.current().branch != nil }
func canOpen(m *model) bool    { return m.tree.current().forks() }
func canClear(m *model) bool   { return len(m.query.text) > 0 || m.marks.count() > 0 }
func canReview(m *model) bool  { return canMark(m) || m.marks.count() > 0 }
func hasChoice(m *model) bool  { return m.dialog().chosen() != nil }

func canMark(m *model) bool {
	r := m.tree.current()
	return r.branch != nil || r.group != nil && len(r.group.indexes) > 0
}

func hasRuns(m *model) bool {
	return slices.ContainsFunc(m.jobs, func(j *job) bool { return !j.ended || j.receipt != nil })
}

func hasHistory(m *model) bool {
	_, ok := m.historyItem()
	return ok
}

func (m *model) clear() {
	if len(m.query.text) > 0 {
		m.liftFilter()
	} else {
		m.marks = newMarks()
	}
}

func (m *model) mark() {
	r := m.tree.current()
	if m.marks.toggle(m.tree, r); r.group == nil {
		m.tree.moveTo(m.tree.cursor + 1)
	}
}

func (m *model) enter(key string) tea.Cmd {
	if r := m.tree.current(); key == "enter" && r.group != nil && r.forks() {
		m.tree.toggle()
		return nil
	}
	return m.showDetail()
}

func (m *model) choose() tea.Cmd {
	if choose := m.dialog().chosen(); choose != nil {
		return choose(m)
	}
	return nil
}
