package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
)

// page writes the review. Nothing is left out, however long the plan: what
// needs a decision comes first, and the steps last.
func (d draft) page(req graph.Request, remark string) page {
	var p page
	plan := d.plan
	if remark != "" {
		p.say(caution, remark)
	}
	if len(plan.Steps) > 0 {
		summary := say(strong, graph.Count(plan.Size(), "resource")).add(plain, " in "+graph.Count(len(plan.Steps), "step")+" · "+graph.About(plan.Expected()))
		if plan.Monthly >= leastCost {
			summary = summary.add(plain, " · saves "+graph.Money(plan.Monthly)).add(muted, " (estimate)")
		}
		p.add(entry{text: summary})
	} else {
		p.say(strong, "No steps yet")
	}
	if taken := slices.ContainsFunc(plan.Steps, func(s graph.Step) bool { return s.Snapshot }); taken {
		p.say(plain, "Final snapshots are taken where a step says so.")
	} else if d.snapshots && len(plan.Steps) > 0 {
		p.say(caution, "No final snapshot is taken.")
	}
	d.writeConsents(&p, req)

	hold := func(h graph.Hold) line { return explained(h.Title, h.Reason) }
	var firm, following []graph.Hold
	for _, h := range plan.Held {
		if h.Follows {
			following = append(following, h)
		} else if h.Consent == "" {
			firm = append(firm, h)
		}
	}
	listed(&p, "Held back", firm, len(firm), hold)
	listed(&p, "Warnings", plan.Warnings, len(plan.Warnings), func(w string) line { return say(caution, w) })
	listed(&p, "Gaps that may hide more", plan.Gaps, len(plan.Gaps), func(g graph.Gap) line { return say(caution, g.String()) })
	listed(&p, "Staying, as unsnarl cannot delete these kinds yet", plan.Unsupported, len(plan.Unsupported), func(i graph.Item) line { return say(plain, i.Title) })
	changes := slices.DeleteFunc(slices.Clone(plan.Steps), func(s graph.Step) bool { return s.Changes == "" })
	listed(&p, "Changes to things that stay", changes, len(changes), func(s graph.Step) line { return explained(s.Changes, s.Sentence()) })
	writeSteps(&p, plan)
	listed(&p, "Staying with what is held back", following, len(following), hold)
	return p
}

// writeConsents lists each consent that matters, with the rows that need it.
// Rows keep their order when they are ticked.
func (d draft) writeConsents(p *page, req graph.Request) {
	all := slices.Concat(d.plan.Held, d.plan.Suggested, d.plan.Consented)
	slices.SortStableFunc(all, func(a, b graph.Hold) int { return a.Compare(b.Key) })
	titled := false
	for _, c := range graph.Consents {
		holds := slices.DeleteFunc(slices.Clone(all), func(h graph.Hold) bool { return h.Consent != c })
		forAll := slices.Contains(req.Allow, c)
		needsPartial := c == graph.Partial && len(d.plan.Held) > 0 && len(d.plan.Steps) > 0
		if len(holds) == 0 && !needsPartial && !forAll {
			continue
		}
		if !titled {
			p.section("Consents", "")
			titled = true
		}
		given := func(h graph.Hold) bool { return forAll || slices.Contains(req.AllowFor[h.Key], c) }
		everyRow := forAll || len(holds) > 0 && !slices.ContainsFunc(holds, func(h graph.Hold) bool { return !given(h) })
		p.add(entry{id: identOf(c), lead: checkbox(everyRow), text: say(strong, string(c)).add(plain, ": "+c.Meaning()), choose: func(m *model) tea.Cmd {
			return m.amend(func(r *review) { r.toggleAll(c, everyRow) })
		}})
		for _, h := range holds {
			state := say(caution, "held back")
			if given(h) {
				state = say(good, "allowed")
			} else if c == graph.Likely {
				state = say(muted, "left out")
			}
			p.add(entry{id: identOf(c).then(identOf(h.Key)), lead: join(blank(4), checkbox(given(h))), text: explained(h.Title, h.Reason), right: state.flushRight(9), choose: func(m *model) tea.Cmd {
				return m.amend(func(r *review) { r.toggleRow(c, h.Key) })
			}})
		}
	}
}

func writeSteps(p *page, plan *graph.Plan) {
	if len(plan.Steps) == 0 {
		return
	}
	p.section("Steps", "each starts when what it needs is gone")
	digits := len(fmt.Sprint(len(plan.Steps)))
	for i, s := range plan.Steps {
		verb, rest, _ := strings.Cut(s.Sentence(), " ")
		e := entry{lead: say(muted, fmt.Sprintf("%*d. ", digits, i+1)), text: say(muted, verb+" ").add(plain, rest)}
		if s.Data != "" {
			e.text = e.text.add(caution, "  loses "+s.Data)
		}
		if s.Seconds >= 1 {
			e.right = say(muted, graph.Span(seconds(s.Seconds)))
		}
		p.add(e)
		for _, part := range s.Takes {
			text := say(muted, part.Title)
			if part.Data != "" {
				text = text.add(caution, "  loses "+part.Data)
			}
			p.item(join(blank(digits+4), say(muted, "with ")), text)
		}
	}
}
