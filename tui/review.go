package tui

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
	"unsnarl/tui/internal/widget"
)

// review is a plan that the operator reads, amends and may confirm.
type review struct {
	ctx     context.Context
	cancel  context.CancelFunc
	subject string
	remarks []string     // why the plan is not just for the cursor's row
	narrow  []graph.Item // the items for a narrow look, if the scan has not ended
	marked  bool         // the review is of the marked resources
	request plan.Request
	undo    string // the name of the run to undo, if this is an undo

	draft                // empty until the first plan is ready
	planning bool        // the draft is out of date
	wait     report.Wait // for the next draft
	drafted  time.Time   // when it last changed
	typed    widget.Field
}

// startReview plans the deletion of the marks, or else of the cursor's row. req.Until or req.Tagging makes it a park or a tagging.
func (m *model) startReview(req plan.Request) tea.Cmd {
	chosen, subject := m.subjectOfKey()
	return m.review(chosen, subject, req)
}

// deleteBeneath reviews the deletion of a row with all that the view shows beneath it.
func (m *model) deleteBeneath() tea.Cmd {
	if m.tree.view == appsView {
		return m.startReview(plan.Request{WithUsed: true, Sweep: true})
	}
	return m.startReview(plan.Request{Subtree: true})
}

// review opens the review of a request for some resources, which are the marks or come from the cursor's row.
func (m *model) review(chosen query.Selected, subject string, req plan.Request) tea.Cmd {
	t, row := m.tree, m.tree.current()
	r := &review{marked: m.marks.count() > 0, typed: widget.NewField()}
	ofGroup := !r.marked && row.group != nil
	if m.switching || t.partial && (ofGroup || m.opts.Offline || req.WithUsed || req.Blockers) {
		m.tell(caution, "This cannot be reviewed until the scan is done.")
		return nil
	}
	r.remarks = m.remarksOnRow(subject, req)
	if t.partial {
		for _, n := range chosen.All() {
			r.narrow = append(r.narrow, n.Item())
		}
	}
	chosen.List = t.listed.List
	req.AsksGeneric = true
	r.subject, r.request = subject, req.Of(chosen)
	inUse := func(n *graph.Node) bool { return n.Orphan == "" && n.Suspect == "" }
	r.request.Unused = r.request.Unused || !slices.ContainsFunc(chosen.All(), inUse)
	r.request.SkipNew = r.request.SkipNew || ofGroup && row.group.skipNew
	r.request.Sweep = (req.Sweep || m.opts.Sweep || !t.partial && onlyImages(chosen.All())) && req.Until.IsZero()
	r.request.Allow, r.request.AllowFor, r.request.Snapshot = slices.Clone(m.opts.Allow), map[graph.Key][]graph.Consent{}, m.opts.Snapshot
	if ofGroup || req.SpareNewest > 0 {
		r.request.Subject = subject
	} else if r.marked && m.selection.List != nil {
		r.request.Subject = "from " + cmp.Or(m.selection.List.Name, "a pasted list")
	}
	if req.Blockers {
		r.subject = "what blocks " + subject
		r.request.Unused, r.request.SkipNew, r.request.Sweep = false, false, m.opts.Sweep
	}
	if req.Log != nil {
		r.request.Subject = "from a log"
	}
	if req.Tagging != nil {
		r.request.Unused, r.request.Sweep = false, false // a tag is wanted even on what turns out to be in use
	}
	return m.replan(m.openReview(r))
}

// openReview opens a review that has no plan yet.
func (m *model) openReview(r *review) *dialog {
	r.ctx, r.cancel = context.WithCancel(m.ctx)
	d := m.open(inReview, "", nil)
	d.review, d.live = r, func(*model) page { return page{{Text: say(muted, r.obstacle())}} }
	d.ignoreTypeAhead()
	return d
}

// startPlanning returns the context for the next draft's reads, and a command that keeps their progress on the screen.
func (r *review) startPlanning() (ctx context.Context, redraw tea.Cmd) {
	r.planning, r.typed = true, widget.NewField()
	ctx, r.wait = report.StartWait(r.ctx)
	return ctx, redrawWhile(func() bool { return r.planning && r.ctx.Err() == nil })
}

// remarksOnRow says why a review that began on a row is not for just what that row shows.
func (m *model) remarksOnRow(subject string, req plan.Request) []string {
	switch row := m.tree.current(); {
	case m.marks.count() > 0, req.Log != nil:
	case m.tree.steps != nil && (row.group != nil || req.SpareNewest > 0):
		return []string{"Only the members that match the filter are chosen."}
	case m.tree.steps != nil && (req.Subtree || req.WithUsed):
		return []string{"What goes with it is included, even if the filter hides it."}
	case row.branch != nil && row.node().GoesWith() != nil:
		return []string{sentence(row.node().Title() + " cannot go alone, so this is the plan for " + subject)}
	}
	return nil
}

// replan plans the review's current request. Until it is done, the review accepts no change and no confirmation.
func (m *model) replan(d *dialog) tea.Cmd {
	r := d.review
	if r.undo != "" {
		return m.replanUndo(d)
	}
	ctx, redraw := r.startPlanning()
	d.title = say(muted, "Review: ").Add(strong, "delete "+r.subject)
	if !r.request.Until.IsZero() {
		d.title = say(muted, "Review: ").Add(strong, "park "+r.subject)
	}
	if r.request.Tagging != nil {
		d.title = say(muted, "Review: ").Add(strong, r.request.Tagging.Of(r.subject))
	}
	if r.request.Subtree {
		d.title = d.title.Add(strong, " and all beneath")
	}
	if r.request.WithUsed {
		d.title = d.title.Add(strong, " and what nothing else uses")
	}
	if count := r.request.SpareNewest; count > 0 {
		d.title = d.title.Add(strong, ", but the newest "+strconv.Itoa(count))
	}
	req, remarks, base, source := r.request, slices.Clone(r.remarks), m.tree.Graph, m.source(ctx, r)
	req.Allow, req.AllowFor = slices.Clone(req.Allow), maps.Clone(req.AllowFor)
	p := planner{m.reads(), m.running()}
	return tea.Batch(redraw, later(func() outcome {
		from, err := source()
		if err != nil {
			return func(*model) tea.Cmd { d.fail(r, err); return nil }
		}
		next, inspected, err := p.draft(ctx, from, req)
		if err != nil {
			return func(*model) tea.Cmd { d.fail(r, err); return nil }
		}
		written, planned := next.page(req, remarks), plan.Touched(inspected, next.plan)
		return func(m *model) tea.Cmd {
			if r.ctx.Err() != nil {
				return nil
			}
			d.show(next, written)
			if len(next.graph.Inventory.Accounts) > 1 || len(base.Inventory.Accounts) > 1 {
				d.aside = say(caution, "account "+accountName(next.graph.Inventory.Account(next.plan.Account)))
			}
			if inspected != from && from == base && base == m.tree.Graph && !m.building && m.inventory == nil {
				m.inspected, m.stale = inspected, true
			}
			m.remember(planned, next.graph)
			return nil
		}
	}))
}

// show puts a new draft of its review on the screen.
func (d *dialog) show(next draft, written page) {
	r := d.review
	if r.plan == nil {
		d.ignoreTypeAhead()
	}
	r.draft, r.planning, r.drafted, d.live = next, false, time.Now(), nil
	d.Show(written)
}

// source returns a function, safe in a command, that gives the graph to plan on.
func (m *model) source(ctx context.Context, r *review) func() (*graph.Graph, error) {
	earlier, narrow, settings, newest := r.graph, r.narrow, m.opts.Settings, m.newest()
	backend := m.opts.Backend
	return func() (*graph.Graph, error) {
		switch {
		case earlier != nil:
			return earlier, nil
		case narrow != nil:
			return lookAround(ctx, backend, narrow, settings)
		}
		return newest(), nil
	}
}

// fail turns a review that could not be planned into a page that says why.
func (d *dialog) fail(r *review, err error) {
	d.review, d.scope, d.live = nil, inReader, nil
	r.cancel()
	d.Show(errorPage(err, ""))
}

// addHolders adds to the request the resources that hold back the cursor's row, or else those that hold back any row.
func (m *model) addHolders() tea.Cmd {
	row, _ := m.dialog().Chosen().(rowChoice)
	return m.amend(func(r *review) {
		holders := r.holders[row.key]
		if len(holders) == 0 {
			holders = slices.Concat(slices.Collect(maps.Values(r.holders))...)
		}
		holders = slices.Compact(slices.SortedFunc(slices.Values(holders), func(a, b *graph.Node) int { return a.Index - b.Index }))
		var titles []string
		for _, n := range holders {
			titles = append(titles, n.Title())
			if r.narrow != nil {
				r.narrow, r.graph = append(slices.Clip(r.narrow), n.Item()), nil // look again, for this holder's own blockers
			}
		}
		r.request.Chosen = slices.Concat(r.request.Chosen, graph.Keys(holders))
		r.remarks = append(r.remarks, "Also chosen: "+text.List(titles)+".")
	})
}

// amend changes the request of the review on the screen, and plans again.
func (m *model) amend(change func(*review)) tea.Cmd {
	d := m.dialog()
	if d.review.planning {
		return nil
	}
	change(d.review)
	return m.replan(d)
}

// toggleAll gives a consent for every row, or takes it back from every row.
func (r *review) toggleAll(c graph.Consent, given bool) {
	r.request.Allow = without(r.request.Allow, c)
	for key, consents := range r.request.AllowFor {
		r.request.AllowFor[key] = without(consents, c)
	}
	if !given {
		r.request.Allow = append(r.request.Allow, c)
	}
}

// toggleRow gives or withdraws a consent for one row. If the consent covered all rows, the other rows keep it individually.
func (r *review) toggleRow(c graph.Consent, key graph.Key) {
	req := &r.request
	if slices.Contains(req.Allow, c) {
		req.Allow = without(req.Allow, c)
		for _, h := range r.plan.Consented {
			if h.Consent == c {
				req.AllowFor[h.Key] = append(without(req.AllowFor[h.Key], c), c)
			}
		}
	}
	given := slices.Contains(req.AllowFor[key], c)
	if req.AllowFor[key] = without(req.AllowFor[key], c); !given {
		req.AllowFor[key] = append(req.AllowFor[key], c)
	}
}

func without(consents []graph.Consent, c graph.Consent) []graph.Consent {
	return slices.DeleteFunc(slices.Clone(consents), func(other graph.Consent) bool { return other == c })
}

func (r *review) toggleSnapshots() {
	take := !slices.ContainsFunc(r.plan.Steps, func(s plan.Step) bool { return s.Snapshot })
	if r.request.Snapshot != nil {
		take = !*r.request.Snapshot
	}
	r.request.Snapshot = &take
}
