package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
	"unsnarl/graph/text"
)

// subjectOfKey returns what a key acts on: the marks, or else the cursor's row.
func (m *model) subjectOfKey() (chosen query.Selected, subject string) {
	t, row := m.tree, m.tree.current()
	switch {
	case m.marks.count() > 0:
		return m.marks.selected(t.catalog), text.Count(m.marks.count(), "marked resource")
	case row.group != nil:
		return t.selected(row.group), cmp.Or(row.group.subject, row.group.title())
	}
	n := cmp.Or(row.node().GoesWith(), row.node())
	return query.Selected{Sure: []*graph.Node{n}, ByID: []*graph.Node{n}}, n.Title()
}

// keep asks how to keep the marks or the row, or whether to stop keeping it.
func (m *model) keep() {
	chosen, subject := m.subjectOfKey()
	nodes := chosen.All()
	if len(nodes) == 0 {
		return
	}
	form := newKeepForm(nodes, subject)
	q := &question{form: form, field: form.field()}
	q.answer = func(m *model, _ string) tea.Cmd {
		keep, err := form.keep(time.Now())
		switch {
		case err != nil:
			form.row, form.problem = untilRow, sentence(err.Error())
			q.field, m.question = form.field(), q
			return nil
		case form.audience == forNobody:
			return m.release(nodes, subject)
		case form.audience == forMe:
			done := strings.TrimSpace("Kept "+subject+" "+keep.Term(time.Now())) + ". No plan will delete it."
			return m.keepForMe(nodes, keep, say(good, done))
		case !slices.ContainsFunc(nodes, func(n *graph.Node) bool { return n.Info.Taggable }):
			return m.keepForMe(nodes, keep, say(caution, "Kept only for you, since unsnarl cannot tag "+subject+"."))
		}
		return m.reviewTags(subject, plan.ShareKeep(keep))
	}
	m.question = q
}

// keepForMe stores the operator's own keeps. If only some of the resources need one, the keeps of the others stay as they are.
func (m *model) keepForMe(nodes []*graph.Node, keep graph.Keep, done line) tea.Cmd {
	settled := func(n *graph.Node) bool {
		return !n.Lapsed() && slices.ContainsFunc(n.Keeps(), func(k graph.Keep) bool { return !k.Shared })
	}
	if open := slices.DeleteFunc(slices.Clone(nodes), settled); len(open) > 0 {
		nodes = open
	}
	var items []graph.Item
	for _, n := range nodes {
		items = append(items, n.Item())
	}
	keeper := m.opts.Keeper
	m.marks = newMarks()
	return m.changeKeeps(done, func(ctx context.Context) error { return keeper.Keep(ctx, items, keep.Reason, keep.Until) })
}

// release removes the operator's own keeps, and reviews the removal of the shared ones.
func (m *model) release(nodes []*graph.Node, subject string) tea.Cmd {
	var own []graph.Key
	shared := false
	for _, n := range nodes {
		for _, keep := range n.Keeps() {
			if shared = shared || keep.Shared; !keep.Shared {
				own = append(own, keep.Key)
			}
		}
	}
	var remove, review tea.Cmd
	if keeper := m.opts.Keeper; len(own) > 0 {
		remove = m.changeKeeps(say(good, "Removed your keep of "+subject+"."), func(ctx context.Context) error {
			return keeper.Release(ctx, own)
		})
	}
	if shared {
		review = m.reviewTags(subject, plan.ReleaseKeep())
	}
	return tea.Batch(remove, review)
}

// rereadKeeps loads the keeps again, since another process may have changed them.
func (m *model) rereadKeeps() tea.Cmd {
	keeper := m.opts.Keeper
	if keeper == nil || !m.scanned {
		return nil
	}
	return later(func() outcome {
		keeps, err := keeper.Keeps()
		return func(m *model) tea.Cmd {
			if err != nil {
				m.report("The keeps could not be read", err, "")
				return nil
			}
			m.opts.Settings.Keeps, m.stale = keeps, true
			return nil
		}
	})
}

func (m *model) changeKeeps(done line, change func(context.Context) error) tea.Cmd {
	ctx, keeper := m.ctx, m.opts.Keeper
	return later(func() outcome {
		err := change(ctx)
		var keeps []graph.Keep
		if err == nil {
			keeps, err = keeper.Keeps()
		}
		return func(m *model) tea.Cmd {
			if err != nil {
				m.report("The keep was not saved", err, "")
				return nil
			}
			m.opts.Settings.Keeps, m.stale = keeps, true
			m.notice = done
			return nil
		}
	})
}
