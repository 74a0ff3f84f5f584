package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/idlist"
	"unsnarl/graph/plan"
)

// bindings is every key. The order is that of the help; rank orders the footer.
func bindings() []binding {
	return slices.Concat(moveKeys(), lookKeys(), decideKeys(), accountKeys(), dialogKeys())
}

func moveKeys() []binding {
	return topic("Move", inTree, []binding{
		{keys: "up k down j", help: "move up or down", do: moves((*model).step)},
		{keys: "pgup ctrl+u pgdown ctrl+d", help: "move by a page", do: moves(func(m *model, key string) {
			m.tree.moveTo(m.tree.cursor + direction(key)*m.layout().treeHeight)
		})},
		{keys: "home g end G", help: "go to the first or the last row",
			do: moves(func(m *model, key string) { m.tree.moveTo(direction(key) * len(m.tree.rows)) })},
		{keys: "right l", help: "open the row, to see what must go first", hint: "open", rank: 4, when: canOpen,
			do: does(func(m *model) { m.tree.stepIn() })},
		{keys: "left h", help: "shut the row, or go to its parent", do: does(func(m *model) { m.tree.stepOut() })},
		{keys: "e", help: "expand everything beneath the row", hint: "expand", rank: 13, when: canOpen,
			do: does(func(m *model) { m.tree.setFold(unfolded) })},
		{keys: "E", help: "expand the whole view", do: does(func(m *model) { m.tree.foldAll(unfolded) })},
		{keys: "W", help: "collapse the whole view", do: does(func(m *model) { m.tree.foldAll(shut) })},
		{keys: "n", help: "go to the next row of this subtree that can be deleted now", hint: "next to go", rank: 12,
			when: func(m *model) bool { return onRow(m) && !inApps(m) },
			do:   does((*model).nextReady)},
		{keys: "f", help: "follow a link: jump to a blocker, a user, or what the row uses", hint: "jump", rank: 14, when: onResource,
			label: "follow a link", do: runs((*model).showLinks)},
		{keys: "b backspace", help: "jump back", hint: "back", rank: 10, when: hasTrail, do: does((*model).jumpBack)},
	})
}

func lookKeys() []binding {
	return slices.Concat(
		topic("Find", inTree, []binding{
			{keys: "tab shift+tab", help: "go to the next view, or the one before",
				do: moves(func(m *model, key string) { m.cycleView(view(direction(key))) })},
			{keys: "1 2 3 4 5 6 8", help: "show Overview, Owners, Orphans, Tags, All, Table or Found", do: moves(func(m *model, key string) {
				if v := view(key[0] - '1'); m.hasView(v) {
					m.tree.show(v)
				}
			})},
			{keys: "7", help: "show Apps; from a resource, go to its app", label: "show its app", whyNot: whyNoApp, do: does((*model).showApps)},
			{keys: "/", help: "filter the rows", hint: "filter", rank: 5, do: does(func(m *model) { m.query.editing = true })},
			{keys: "s", help: "sort by cost, age or name", do: does((*model).cycleOrder)},
			{keys: "o", help: "in the Table, group by contact, kind, region, account or nothing", hint: "group", rank: 3, when: inTable,
				do: does((*model).cycleGrouping)},
			{keys: "m", help: "read the metrics of everything, to find all that is idle; AWS bills $0.01 for 1,000", when: canMeasure,
				whyNot: whyNoMetrics, do: runs((*model).measureAll)},
			{keys: "esc", help: "lift the filter, or else clear the marks", hint: "clear", rank: 3, when: canClear, do: does((*model).clear)},
		}),
		topic("Look", inTree, []binding{
			{keys: ".", help: "list all that can be done with the row or the marks, and why anything cannot", hint: "actions", rank: 1,
				when: onRow, do: does((*model).showActions)},
			{keys: "enter", help: "read the details on the whole screen; on a group, enter opens or shuts it", hint: "details", rank: 7,
				when: onRow, do: runs((*model).enter)},
			{keys: "i", help: "look inside a bucket, repository or log group: names and dates only", hint: "inside", rank: 3, when: canLookInside,
				label: "look inside", whyNot: whyNoInside, do: runs((*model).lookInside)},
			{keys: "K shift+up J shift+down", help: "scroll the detail pane",
				do: moves(func(m *model, key string) { m.detail.Scroll(direction(key) * wheelRows) })},
			{keys: "v", help: "view AWS's raw description", label: "view AWS's description", when: onResource, do: runs((*model).showRaw)},
			{keys: "H", help: "history: who created, changed and deleted it", hint: "history", rank: 15, when: hasHistory,
				label: "see who created and changed it", do: runs((*model).showHistory)},
			{keys: "c", help: "copy the id", hint: "copy id", rank: 16, when: onResource,
				label: "copy the id", do: copies("id", func(n *graph.Node) string { return n.ID })},
			{keys: "a", help: "copy the ARN", when: onResource, label: "copy the ARN", whyNot: whyNoField("ARN", arnOf), do: copies("ARN", arnOf)},
			{keys: "u", help: "open its page in the AWS console, and copy the URL", when: onResource,
				label: "open the AWS console", whyNot: whyNoField("page", consoleOf), do: runs((*model).openConsole)},
		}),
	)
}

func decideKeys() []binding {
	return slices.Concat(
		topic("Decide", inTree, []binding{
			{keys: "d", help: "review the deletion of the marks, or else of the row", hint: "delete", rank: 5, when: canReview,
				label: "delete", whyNot: whyNoDelete,
				do: answering(idlist.Delete, runs(func(m *model) tea.Cmd { return m.startReview(plan.Request{}) }))},
			{keys: "D", help: "the same, with everything beneath: its blockers, or in Apps the whole app", hint: "with all beneath", rank: 9,
				urgent: inApps, when: canReview, label: "delete with all beneath", whyNot: whyNoSubtree,
				do: answering(idlist.Delete, runs((*model).deleteBeneath))},
			{keys: "B", help: "the same, but only what blocks it from outside, so that its own tool can finish; on an error, the whole log's",
				hint: "clear the way", rank: 13, urgent: onFailure, when: canReview, label: "delete only what blocks it", whyNot: whyNoBlockers,
				do: runs((*model).clearWay)},
			{keys: "+", help: "the same, with what only it uses, such as its role, table and logs", when: canReview,
				label: "delete with what only it uses", whyNot: whyNoUsed,
				do: answering(idlist.Delete, runs(func(m *model) tea.Cmd { return m.startReview(plan.Request{WithUsed: true}) }))},
			{keys: "N", help: "the same for a family of snapshots, images or revisions, but spare the newest few", hint: "spare newest", rank: 13,
				urgent: onFamily, when: canSpare, label: "delete all but the newest", whyNot: whyNoSpare,
				do: answering(idlist.Delete, does((*model).spare))},
			{keys: "P", help: "park the marks or the row: switch it off until a date, to see who notices", hint: "park", rank: 11, when: canPark,
				label: "park until a date", whyNot: whyNoPark, do: answering(idlist.Park, does((*model).park))},
			{keys: "L", help: "keep the marks or the row, for you or for everyone; on one that is kept, renew or release it", when: canKeep,
				label: "keep", whyNot: whyNoSubject, do: answering(idlist.Keep, does((*model).keep))},
			{keys: "C", help: "set the contact of the marks or the row, with a tag; an empty name removes that tag", when: canPark,
				label: "set the contact", whyNot: whyNoTag, do: does((*model).setContact)},
			{keys: "w", help: "write the marks, or else the row's group, to a CSV or Markdown file", when: onRow,
				label: "export to a file", do: does((*model).export)},
			{keys: "X", help: "export the marks, or else all that passes the filter, to a file for each contact", when: onRow,
				label: "export a file for each contact", do: does((*model).exportByContact)},
			{keys: "I", help: "import a list of ids, or an export with a team's decisions, and mark its rows",
				label: "import a list, or a team's decisions", do: does((*model).askForList)},
			{keys: "space", help: "mark or unmark the row, or a group's members", hint: "mark", rank: 6, when: canMark,
				label: "mark", whyNot: whyNoSubject, do: does((*model).mark)},
			{keys: "V", help: "mark every row from the last one marked to the cursor", when: canMarkRange,
				label: "mark a range", whyNot: whyNoRange, do: does((*model).markRange)},
			{keys: "A", help: "in All and the Table, mark or unmark all that passes the filter", hint: "mark all", rank: 8, when: canMarkAll,
				do: does(func(m *model) { m.marks.toggle(m.tree, row{group: m.tree.views[m.tree.view]}) })},
			{keys: "U", help: "list the past runs, to undo one", when: canUndo, do: runs((*model).showPastRuns)},
			{keys: "t", help: "show the timelines and receipts of runs", hint: "runs", rank: 2, when: hasRuns, do: does((*model).showRuns)},
		}),
		topic("Decide", inTree|inRuns, []binding{
			{keys: "x", help: "stop the running plans: no new step starts", hint: "stop", rank: 2, when: isRunning, do: does((*model).stopJobs)},
		}),
	)
}

func accountKeys() []binding {
	return slices.Concat(
		topic("The account", inTree|inGaps, []binding{
			{keys: "r", help: "scan again, which also retries the gaps", hint: "rescan", rank: 17, do: runs((*model).startScan)},
		}),
		topic("The account", inTree, []binding{
			{keys: "$", help: "hold the bill against the scan; AWS charges about two cents to read it", when: canReadBill,
				whyNot: whyNoBill, do: runs((*model).showBill)},
			{keys: "!", help: "list what could not be read, and the keep rules that match nothing", do: does((*model).showGaps)},
			{keys: "p", help: "pick regions and profiles", hint: "regions", rank: 18, do: runs((*model).pickPlaces)},
			{keys: "?", help: "show the keys", hint: "help", rank: pinned, do: does((*model).showHelp)},
			{keys: "q", help: "quit; asks first if a plan is running", hint: "quit", rank: 11, do: (*model).quit},
		}),
		topic("The account", everywhere, []binding{
			{keys: "ctrl+c", help: "quit from anywhere; a second one does not wait for a running plan", do: (*model).quit},
		}),
	)
}

func dialogKeys() []binding {
	return slices.Concat(
		topic("In the filter", inFilter, []binding{
			{keys: "enter", help: "keep the filter and go back to the rows", hint: "keep", rank: 1, do: does((*model).acceptFilter)},
			{keys: "esc", help: "lift the filter", hint: "lift", rank: 2, do: does((*model).liftFilter)},
			{keys: "up down", help: "move through the rows", hint: "move", rank: 3, do: moves((*model).step)},
		}),
		topic("At a question", inPrompt, []binding{
			{keys: "enter", help: "go ahead", hint: "go ahead", rank: 1, do: runs((*model).answerQuestion)},
			{keys: "tab shift+tab down up", help: "in a keep, go to the next row, or the one before", hint: "next row", rank: 2, when: inForm,
				do: moves((*model).stepInForm)},
			{keys: "space right left", help: "in a keep, choose whom it is for", hint: "choose", rank: 3, when: onChoices,
				do: moves((*model).chooseInForm)},
			{keys: "esc", help: "cancel", hint: "cancel", rank: pinned, do: does(func(m *model) { m.question = nil })},
		}),
		topic("In a review", inReview, []binding{
			{keys: "space", help: "give or take back the consent under the cursor", hint: "consent", rank: 2, when: hasChoice,
				do: runs((*model).choose)},
			{keys: "D", help: "if the plan is blocked, take everything beneath too", hint: "with subtree", rank: 1,
				when: func(m *model) bool { return m.dialog().review.widens }, do: amends(func(r *review) { r.request.Subtree = true })},
			{keys: "B", help: "add what holds back the cursor's row, or else every row", hint: "add its user", rank: 2,
				when: func(m *model) bool { return len(m.dialog().review.holders) > 0 }, do: runs((*model).addHolders)},
			{keys: "+", help: "add what only the chosen resources use", hint: "add what it uses", rank: 3, when: canAddUsed,
				do: amends(func(r *review) { r.request.WithUsed = true })},
			{keys: "-", help: "take that out again", hint: "without what it uses", rank: 4,
				when: func(m *model) bool { return m.dialog().review.request.WithUsed }, do: amends(func(r *review) { r.request.WithUsed = false })},
			{keys: "S", help: "sweep: add what the plan would leave of no use", hint: "sweep", rank: 3, when: canSweep,
				do: amends(func(r *review) { r.request.Sweep = true })},
			{keys: "S", help: "after a sweep, take that out again", hint: "no sweep", rank: 4,
				when: func(m *model) bool { return m.dialog().review.request.Sweep }, do: amends(func(r *review) { r.request.Sweep = false })},
			{keys: "F", help: "take final snapshots, or not", hint: "final snapshots", rank: 3,
				when: func(m *model) bool { return m.dialog().review.snapshots }, do: amends((*review).toggleSnapshots)},
			{keys: "y", help: "run a plan for one resource that has no data or traffic and is not running; any other takes its phrase",
				do: (*model).answer},
			{keys: "enter", help: "run the plan if its phrase is typed; with nothing typed, cancel", do: (*model).answer},
			{keys: "esc q n", help: "cancel", hint: "cancel", rank: pinned, do: does((*model).close)},
		}),
		topic("In other dialogs", searchable, []binding{
			{keys: "/", help: "search the text", hint: "search", rank: 4, do: does((*model).startSearch)},
			{keys: "n N", help: "go to the next match, or the one before", hint: "next", rank: 3, when: hasSearch,
				do: moves(func(m *model, key string) { m.dialog().NextHit(direction(key)) })},
		}),
		topic("In other dialogs", inSearch, []binding{
			{keys: "enter", help: "end the text of a search", hint: "done", rank: 1, do: does(func(m *model) { m.dialog().searching = false })},
			{keys: "esc", help: "cancel a search", hint: "cancel", rank: pinned, do: does((*model).cancelSearch)},
		}),
		topic("In other dialogs", inActions, []binding{
			{keys: "enter", help: "do the action under the cursor; its own key does too", hint: "do it", rank: 1, do: runs((*model).choose)},
		}),
		topic("In other dialogs", inList, []binding{
			{keys: "enter", help: "jump to the resource under the cursor", hint: "jump", rank: 1, when: hasChoice, do: runs((*model).choose)},
		}),
		topic("In other dialogs", inRuns, []binding{
			{keys: "U", help: "undo the run whose receipt is at the top", hint: "undo", rank: 1, when: canUndoReceipt,
				do: runs((*model).undoReceipt)},
		}),
		topic("In other dialogs", inPastRuns, []binding{
			{keys: "enter", help: "review the undo of the run under the cursor", hint: "undo", rank: 1, when: hasChoice, do: runs((*model).choose)},
		}),
		topic("In other dialogs", inPlaces, []binding{
			{keys: "space", help: "tick a region or a profile", hint: "tick", rank: 1, do: runs((*model).choose)},
			{keys: "enter", help: "scan what is ticked, or only the cursor's row if no tick was changed", hint: "scan", rank: 2,
				do: runs((*model).applyPlaces)},
		}),
		topic("In other dialogs", inQuestion, []binding{
			{keys: "y", help: "stop the running plans and quit", hint: "stop and quit", rank: 1,
				do: runs(func(m *model) tea.Cmd { return m.leave(false) })},
			{keys: "n esc enter", help: "let them run, and stay", hint: "keep running", rank: 2, do: does((*model).close)},
		}),
		topic("In other dialogs", inQuestion|inLeaving, []binding{
			{keys: "ctrl+c", help: "quit without waiting for the steps in flight", hint: "quit at once", rank: 3, do: (*model).quit},
		}),
		topic("In other dialogs", inDialog, []binding{
			{keys: "up k down j", help: "move or scroll", hint: "move", rank: 8,
				do: moves(func(m *model, key string) { m.dialog().Move(direction(key)) })},
			{keys: "pgup ctrl+u pgdown ctrl+d", help: "scroll by a page", do: moves(func(m *model, key string) {
				_, height := m.dialog().Size()
				m.dialog().Move(direction(key) * max(2, height-1))
			})},
			{keys: "home g", help: "go to the top", do: does(func(m *model) { m.dialog().Home() })},
			{keys: "end G", help: "go to the end", do: does(func(m *model) { m.dialog().End() })},
		}),
		topic("In other dialogs", inReader|inList|inPlaces|inGaps|inRuns|inPastRuns|inActions, []binding{
			{keys: "esc q enter", help: "close", hint: "close", rank: pinned, do: does((*model).close)},
		}),
	)
}
