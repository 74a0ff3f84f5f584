package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
	"unsnarl/tui/internal/widget"
)

// PastRun is a run that may be undone.
type PastRun struct {
	Name    string
	Time    time.Time
	Title   string // what the operator chose
	Summary string // how it ended
}

func canUndo(m *model) bool { return !m.opts.Offline && !m.tree.partial && !m.switching }

func canUndoReceipt(m *model) bool { return canUndo(m) && m.lastEnded() != nil }

func canPark(m *model) bool { return canUndo(m) && canReview(m) }

// lastEnded returns the job whose receipt is at the top of the runs, or nil.
func (m *model) lastEnded() *job {
	for _, j := range slices.Backward(m.jobs) {
		if j.receipt != nil {
			return j
		}
	}
	return nil
}

// showPastRuns lists the journal's runs, the newest first, to undo one.
func (m *model) showPastRuns() tea.Cmd {
	ctx, backend := m.ctx, m.opts.Backend
	return m.openLater(inPastRuns, "Past runs", "Reading the journal…", func() page {
		runs, err := backend.PastRuns(ctx)
		if err != nil {
			return errorPage(err, "")
		}
		var p page
		for _, run := range slices.Backward(runs) {
			p.Add(entry{
				Lead:  say(muted, run.Time.Local().Format("2006-01-02 15:04  ")),
				Text:  say(strong, run.Title),
				Right: say(muted, text.Span(time.Since(run.Time))+" ago"),
				Choice: outcome(func(m *model) tea.Cmd {
					return m.reviewUndo(run.Name, "the run “"+run.Title+"”")
				}),
			})
			p.Item(blank(len("2006-01-02 15:04  ")), say(muted, run.Summary))
		}
		if len(runs) == 0 {
			p.Say(muted, "No run has changed anything in this account.")
		}
		return p
	})
}

// undoReceipt undoes the run whose receipt is on the screen. If that run was itself an undo, it resumes that undo.
func (m *model) undoReceipt() tea.Cmd {
	j := m.lastEnded()
	return m.reviewUndo(m.opts.Backend.RunOf(j.plan), j.subject)
}

func (m *model) reviewUndo(run, subject string) tea.Cmd {
	m.closeAll(inPastRuns)
	m.closeAll(inRuns)
	r := &review{subject: subject, undo: run, typed: widget.NewField()}
	d := m.openReview(r)
	d.title = say(muted, "Review: ").Add(strong, "undo "+subject)
	return m.replanUndo(d)
}

// replanUndo is replan for an undo, which is made from a journal and not from the graph.
func (m *model) replanUndo(d *dialog) tea.Cmd {
	r, g, running, backend := d.review, m.tree.Graph, m.running(), m.opts.Backend
	ctx, redraw := r.startPlanning()
	return tea.Batch(redraw, later(func() outcome {
		undo, err := backend.PlanUndo(ctx, r.undo)
		if err != nil {
			return func(*model) tea.Cmd { d.fail(r, err); return nil }
		}
		next := newDraft(g, undo, plan.Request{}, running)
		written := next.page(plan.Request{}, nil)
		return func(*model) tea.Cmd {
			d.show(next, written)
			return nil
		}
	}))
}

// park asks how long for, and reviews the parking of the marks or the row.
func (m *model) park() {
	_, subject := m.subjectOfKey()
	m.askFor("Park "+subject+" for", plan.UsualParking, func(m *model, period string) tea.Cmd {
		until, err := plan.LastDay(period, time.Now())
		if err != nil {
			m.tell(caution, sentence(err.Error()))
			return nil
		}
		if now, same := m.subjectOfKey(); same != subject || len(now.All()) == 0 {
			m.tell(caution, "The rows have changed since, so nothing was parked.")
			return nil
		}
		return m.startReview(plan.Request{Until: until})
	})
}

// parkedGroup lists the parked resources, and says how many are due or have woken, and what deleting the due ones would save.
func (c *catalog) parkedGroup(parked []*graph.Node) *group {
	due := slices.DeleteFunc(slices.Clone(parked), func(n *graph.Node) bool { return !n.Due })
	awake := slices.DeleteFunc(slices.Clone(parked), func(n *graph.Node) bool { return n.Woke() == "" })
	g := c.plainGroup("Parked", parked)
	g.subject, g.about = "all that is parked", "Switched off, to see who notices. Due: "+text.Count(len(due), "resource")
	saving := report.PriceOfAll(due)
	if !saving.Free() {
		g.about += ", whose deletion saves " + saving.String()
	}
	g.about += "."
	if len(awake) > 0 {
		g.about += " Awake again, and so never due: " + graph.Tally(awake) + "."
	}
	return g
}
