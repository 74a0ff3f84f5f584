package tui

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
)

// review is a plan that the operator reads, amends and may confirm.
type review struct {
	ctx     context.Context
	cancel  context.CancelFunc
	subject string
	remark  string // why the subject is not what the cursor was on
	marked  bool   // it is of the marks
	request graph.Request

	draft              // empty until the first plan is ready
	planning bool      // the draft is out of date
	drafted  time.Time // when it last changed
	typed    field
}

// draft is one answer to a review's request.
type draft struct {
	graph     *graph.Graph
	plan      *graph.Plan
	phrase    string
	readOnly  string
	overlaps  []*job
	wanting   []string // the consents that would free what is held back
	snapshots bool     // some step's kind can take a final snapshot
	widens    bool     // something is blocked that the subtree would free
}

// startReview plans the deletion of the marks, or else of the cursor's row.
func (m *model) startReview(subtree bool) tea.Cmd {
	t, row := m.tree, m.tree.current()
	r := &review{}
	var chosen graph.Selected
	switch {
	case t.partial || m.switching:
		m.tell(caution, "Nothing can be reviewed until the scan is done.")
		return nil
	case m.marks.count() > 0:
		chosen, r.subject, r.marked = m.marks.selected(t.catalog), graph.Count(m.marks.count(), "marked resource"), true
	case row.group != nil:
		chosen, r.subject = t.selected(row.group), cmp.Or(row.group.subject, row.group.title())
		if t.steps != nil {
			r.remark = "Only the members that match the filter are chosen."
		}
	case row.node().GoesWith() != nil:
		whole := row.node().GoesWith()
		chosen.Sure, r.subject = []*graph.Node{whole}, whole.Title()
		r.remark = sentence(row.node().Title() + " cannot go alone, so this is the plan for " + whole.Title())
	default:
		chosen.Sure, r.subject = []*graph.Node{row.node()}, row.node().Title()
	}
	r.request = chosen.Request()
	r.request.Subtree, r.request.SkipNew = subtree, !r.marked && row.group != nil && row.group.skipNew
	r.request.Allow, r.request.AllowFor, r.request.Snapshot = slices.Clone(m.opts.Allow), map[graph.Key][]graph.Consent{}, m.opts.Snapshot
	r.ctx, r.cancel = context.WithCancel(m.ctx)
	d := m.open(inReview, "", page{{text: say(muted, "Planning…")}})
	d.review = r
	return m.replan(d)
}

// replan answers the review's request as it now stands. Until that is done,
// the review takes no other change and no confirmation.
func (m *model) replan(d *dialog) tea.Cmd {
	r := d.review
	r.planning, r.typed = true, field{}
	d.title = say(muted, "Review: ").add(strong, "delete "+r.subject)
	if r.request.Subtree {
		d.title = d.title.add(strong, " and all beneath")
	}
	req, base, running, backend := r.request, m.tree.Graph, m.running(), m.opts.Backend
	req.Allow, req.AllowFor = slices.Clone(req.Allow), maps.Clone(req.AllowFor)
	newest := m.newest()
	if earlier := r.graph; earlier != nil {
		newest = func() *graph.Graph { return earlier }
	}
	return later(func() outcome {
		from := newest()
		g, plan, err := from.Prepare(r.ctx, backend, req)
		var next draft
		var text page
		if err == nil {
			next = newDraft(g, plan, req, running)
			text = next.page(req, r.remark)
		}
		return func(m *model) tea.Cmd {
			switch {
			case r.ctx.Err() != nil:
			case err != nil:
				d.review, d.scope = nil, inReader
				r.cancel()
				d.show(errorPage(err, ""))
			default:
				if r.plan == nil {
					d.ignoreTypeAhead()
				}
				r.draft, r.planning, r.drafted = next, false, time.Now()
				d.show(text)
				if g != from && from == base && base == m.tree.Graph && !m.building && m.inventory == nil {
					m.inspected, m.stale = g, true
				}
			}
			return nil
		}
	})
}

func newDraft(g *graph.Graph, plan *graph.Plan, req graph.Request, running []*job) draft {
	d := draft{graph: g, plan: plan, phrase: g.Phrase(plan), readOnly: g.Inventory.Account(plan.Account).ReadOnly}
	for _, j := range running {
		if plan.Overlaps(j.plan) {
			d.overlaps = append(d.overlaps, j)
		}
	}
	for _, c := range graph.Consents {
		// What is left out as only likely owned may be the very survivor that holds the rest.
		suggested := c == graph.Likely && len(plan.Suggested) > 0 && len(plan.Held) > 0
		if suggested || slices.ContainsFunc(plan.Held, func(h graph.Hold) bool { return h.Consent == c }) {
			d.wanting = append(d.wanting, string(c))
		}
	}
	d.snapshots = slices.ContainsFunc(plan.Steps, func(s graph.Step) bool { return s.Action == graph.Delete && g.Kind(s.Kind).Snapshot != "" }) ||
		slices.ContainsFunc(plan.Held, func(h graph.Hold) bool { return g.Kind(h.Kind).Snapshot != "" })
	d.widens = !req.Subtree && slices.ContainsFunc(plan.Held, func(h graph.Hold) bool {
		n := g.Node(h.Key)
		return h.Consent == "" && !h.Follows && n != nil && n.Kept == "" && len(n.Blockers()) > 0
	})
	return d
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

// toggleRow gives or takes back a consent for one row. Taking one row out of a
// consent for all leaves it given to the others, row by row.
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
	take := !slices.ContainsFunc(r.plan.Steps, func(s graph.Step) bool { return s.Snapshot })
	if r.request.Snapshot != nil {
		take = !*r.request.Snapshot
	}
	r.request.Snapshot = &take
}

// obstacle says why the plan cannot be confirmed, or returns "".
func (r *review) obstacle() string {
	if r.plan == nil || r.planning {
		return "Planning…"
	}
	if r.readOnly != "" {
		return "Read-only, so nothing can be deleted: " + strings.TrimSuffix(r.readOnly, ".") + "."
	}
	for _, j := range r.overlaps {
		if !j.ended {
			return "This overlaps the running plan for " + j.subject + ". Wait for that to end."
		}
	}
	switch {
	case r.plan.Runnable():
		return ""
	case r.widens:
		return "Blocked, so nothing would be deleted. D takes what is beneath it too."
	case len(r.wanting) > 0:
		return "Nothing is deleted while rows are held back. Consent wanted: " + strings.Join(r.wanting, ", ") + "."
	case len(r.plan.Held) > 0 && len(r.plan.Steps) > 0:
		return "Nothing is deleted while something is held back, unless you allow partial."
	case len(r.plan.Held) > 0:
		return "Nothing here can be deleted: no consent reaches what is held back."
	}
	return "There is nothing to delete."
}

func (r *review) prompt() line {
	size := graph.Count(r.plan.Size(), "resource")
	switch obstacle := r.obstacle(); {
	case obstacle != "":
		return say(caution, obstacle)
	case r.plan.Size() == 0:
		return say(plain, "Wait for it to go? ").add(heading, "y").add(plain, " waits; enter or esc cancels.")
	case r.phrase == "":
		return say(plain, "Delete "+size+" for good? ").add(heading, "y").add(plain, " deletes; enter or esc cancels.")
	}
	typed := bad
	if strings.HasPrefix(r.phrase, r.typed.String()) {
		typed = strong
	}
	return join(say(plain, "To delete "+size+" for good, type ").add(heading, r.phrase).add(plain, " and enter: "), r.typed.draw(typed, 20))
}

// takes gives a key to the phrase. Its first letter starts it, and from then
// on letters and spaces are text and not commands.
func (r *review) takes(key tea.KeyPressMsg) bool {
	if r.phrase == "" || r.obstacle() != "" {
		return false
	}
	started := len(r.typed.text) > 0
	edits := key.Text != "" || slices.Contains([]string{"backspace", "ctrl+h", "ctrl+u", "ctrl+w"}, key.String())
	if started && edits || key.Text == r.phrase[:1] {
		r.typed.press(key)
		return true
	}
	return false
}

// answer handles y and enter. Enter with nothing typed cancels.
func (m *model) answer(key string) tea.Cmd {
	r := m.dialog().review
	switch {
	case key == "enter" && len(r.typed.text) == 0:
		m.close()
	case r.obstacle() != "":
	case r.phrase == "" && time.Since(r.drafted) < typeAhead:
	case r.phrase != "" && strings.TrimSpace(r.typed.String()) != r.phrase:
		r.typed = field{}
		m.tell(caution, "Nothing was deleted: this plan takes the phrase "+r.phrase+".")
	default:
		if m.close(); r.marked {
			m.marks = newMarks()
		}
		return m.startJob(r)
	}
	return nil
}
