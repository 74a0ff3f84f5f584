package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
	"unsnarl/tui/internal/widget"
)

// Undoer is a Backend that keeps journals, and can take a run back.
type Undoer interface {
	// PastRuns lists the runs that changed something in the accounts on the screen, oldest first.
	PastRuns(ctx context.Context) ([]PastRun, error)
	// RunOf names the run that Start made of a plan. It does not block.
	RunOf(plan *graph.Plan) string
	PlanUndo(ctx context.Context, run string) (*graph.Plan, error)
}

// PastRun is a run that may be undone.
type PastRun struct {
	Name    string
	Time    time.Time
	Summary string
}

// otherPlan makes the plan of a review that is not for a delete.
type otherPlan func(ctx context.Context, g *graph.Graph, req graph.Request) (*graph.Plan, error)

func canUndo(m *model) bool {
	_, ok := m.opts.Backend.(Undoer)
	return ok && !m.tree.partial && !m.switching
}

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
	ctx, undoer := m.ctx, m.opts.Backend.(Undoer)
	return m.openLater(inPastRuns, "Past runs", "Reading the journal…", func() page {
		runs, err := undoer.PastRuns(ctx)
		if err != nil {
			return errorPage(err, "")
		}
		var p page
		for _, run := range slices.Backward(runs) {
			p.Add(entry{
				Text:  say(strong, run.Time.Local().Format("2006-01-02 15:04  ")).Add(plain, run.Summary),
				Right: say(muted, text.Span(time.Since(run.Time))+" ago"),
				Choice: outcome(func(m *model) tea.Cmd {
					return m.reviewUndo(run.Name, "the run of "+run.Time.Local().Format("2006-01-02 15:04"))
				}),
			})
		}
		if len(runs) == 0 {
			p.Say(muted, "No run has changed anything in this account.")
		}
		return p
	})
}

// undoReceipt undoes the run whose receipt is on the screen. If that was an undo, this finishes it.
func (m *model) undoReceipt() tea.Cmd {
	j := m.lastEnded()
	return m.reviewUndo(m.opts.Backend.(Undoer).RunOf(j.plan), j.subject)
}

func (m *model) reviewUndo(run, subject string) tea.Cmd {
	m.closeAll(inPastRuns)
	m.closeAll(inRuns)
	undoer := m.opts.Backend.(Undoer)
	return m.reviewOther("undo", &review{subject: subject}, func(ctx context.Context, _ *graph.Graph, _ graph.Request) (*graph.Plan, error) {
		return undoer.PlanUndo(ctx, run)
	})
}

// park asks how long for, and reviews the parking of the marks or the row.
func (m *model) park() {
	chosen, subject := m.subjectOfKey()
	r := &review{subject: subject, marked: m.marks.count() > 0}
	m.askFor("Park "+subject+" for", graph.UsualParking, func(m *model, period string) tea.Cmd {
		until, err := graph.ParkUntil(period, time.Now())
		if err != nil {
			m.tell(caution, sentence(err.Error()))
			return nil
		}
		return m.reviewOther("park", r, func(_ context.Context, g *graph.Graph, req graph.Request) (*graph.Plan, error) {
			return g.PlanPark(chosen, req.Allow, until)
		})
	})
}

func (m *model) reviewOther(verb string, r *review, plan otherPlan) tea.Cmd {
	r.other, r.typed, r.request.AllowFor = plan, widget.NewField(), map[graph.Key][]graph.Consent{}
	r.ctx, r.cancel = context.WithCancel(m.ctx)
	d := m.open(inReview, "", page{{Text: say(muted, "Planning…")}})
	d.review, d.title = r, say(muted, "Review: ").Add(strong, verb+" "+r.subject)
	return m.replanOther(d)
}

// replanOther is replan for an undo or a park.
func (m *model) replanOther(d *dialog) tea.Cmd {
	r, g, running := d.review, m.tree.Graph, m.running()
	req := graph.Request{Allow: slices.Clone(r.request.Allow)}
	r.planning, r.typed = true, widget.NewField()
	return later(func() outcome {
		plan, err := r.other(r.ctx, g, req)
		if err != nil {
			return func(*model) tea.Cmd { d.fail(r, err); return nil }
		}
		next := newDraft(g, plan, req, running)
		next.snapshots, next.holders = false, nil
		written := next.page(req, nil)
		return func(*model) tea.Cmd {
			if r.plan == nil {
				d.ignoreTypeAhead()
			}
			r.draft, r.planning, r.drafted = next, false, time.Now()
			d.Show(written)
			return nil
		}
	})
}

// parkedGroup says what is due, what deleting that would save, and what has woken. Each row has its own date.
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
