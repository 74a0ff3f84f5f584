package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
)

func (p *page) review(account graph.Account, plan *graph.Plan) {
	p.linef("%s", accountLine(account))
	if len(plan.Steps) > 0 {
		p.headf("Plan: %s in %s, %s; saves an estimated %s", graph.Count(plan.Size(), "resource"), graph.Count(len(plan.Steps), "step"),
			graph.About(plan.Expected()), graph.Money(plan.Monthly))
	}
	width := len(fmt.Sprint(len(plan.Steps)))
	for i, step := range plan.Steps {
		p.linef("  %*d. %s", width, i+1, stepLine(step))
		for _, part := range step.Takes {
			p.linef("  %*s    with %s", width, "", part.Title)
		}
	}
	changes := slices.DeleteFunc(slices.Clone(plan.Steps), func(s graph.Step) bool { return s.Changes == "" })
	section(p, "Changes to things that stay", changes, func(s graph.Step) string { return s.Changes + ": " + s.Sentence() })
	section(p, "Allowed by your consent", plan.Consented, holdLine)
	section(p, "Held back", plan.Held, holdLine)
	section(p, "Left out: only likely owned", plan.Suggested, holdLine)
	section(p, "Tagged, but unsnarl cannot delete it yet", plan.Unsupported, func(item graph.Item) string { return item.ID })
	section(p, "Gaps that could hide more of the selection", plan.Gaps, graph.Gap.String)
	section(p, "Warnings", plan.Warnings, same)
	switch {
	case len(plan.Held) > 0 && !plan.Runnable():
		p.headf("This plan deletes nothing while something is held back.%s", waysForward(plan))
	case len(plan.Steps) == 0:
		p.headf("Nothing to delete.")
	}
}

func stepLine(s graph.Step) string {
	line := s.Sentence()
	if !strings.Contains(line, s.ID) && !strings.ContainsAny(s.ID, ":/") {
		line += " (" + s.ID + ")"
	}
	if wait := time.Duration(s.Seconds * float64(time.Second)); wait >= 15*time.Second {
		line += "; takes " + graph.About(wait)
	}
	return line
}

func holdLine(h graph.Hold) string {
	line := h.Title
	if !strings.Contains(line, h.ID) && !strings.ContainsAny(h.ID, ":/") {
		line += " (" + h.ID + ")"
	}
	if line += ": " + h.Reason; h.Consent != "" {
		line += " [" + string(h.Consent) + "]"
	}
	return line
}

func waysForward(plan *graph.Plan) string {
	var ways []string
	if len(plan.Suggested) > 0 {
		ways = append(ways, "--allow likely adds what was left out, which may be what holds it")
	}
	if needs := plan.Needs(); slices.ContainsFunc(plan.Held, func(h graph.Hold) bool { return h.Consent != "" }) {
		ways = append(ways, "--allow "+consentWords(needs)+" consents to what is marked in brackets")
	}
	if slices.ContainsFunc(plan.Held, func(h graph.Hold) bool { return h.Blocked }) {
		ways = append(ways, "--subtree also chooses the blockers")
	}
	if len(plan.Steps) > 0 {
		ways = append(ways, "--allow partial deletes the rest")
	}
	if len(ways) == 0 {
		return ""
	}
	return " " + strings.Join(ways, "; ") + "."
}

func consentWords(consents []graph.Consent) string {
	words := make([]string, len(consents))
	for i, c := range consents {
		words[i] = string(c)
	}
	return strings.Join(words, ",")
}

func (p *page) receipt(r graph.Receipt) {
	outcome := func(o graph.Outcome) string { return holdLine(graph.Hold{Item: o.Item, Reason: o.Reason}) }
	section(p, "Failed", r.Failed, outcome)
	section(p, "Still in flight at AWS", r.InFlight, outcome)
	section(p, "Not started", r.Skipped, outcome)
	section(p, "Came back", r.CameBack, func(o graph.Outcome) string { return o.Title + " came back: " + o.Reason })
	section(p, "Kept", r.Kept, holdLine)
	section(p, "Left, because unsnarl cannot delete it yet", r.Unsupported, func(item graph.Item) string { return item.ID })
	section(p, "Gaps", r.Gaps, graph.Gap.String)
	if r.Stopped != "" {
		p.headf("Stopped early: %s. What is left can be deleted by another run.", r.Stopped)
	}
	p.headf("%s", tally(r))
}

func tally(r graph.Receipt) string {
	line := fmt.Sprintf("Deleted %s in %s", graph.Count(len(r.Deleted), "resource"), graph.Span(time.Duration(r.Seconds*float64(time.Second))))
	counts := []int{len(r.AlreadyGone), len(r.Failed), len(r.InFlight), len(r.Skipped), len(r.CameBack), len(r.Kept) + len(r.Unsupported)}
	for i, what := range []string{"already gone", "failed", "in flight", "not started", "came back", "kept"} {
		if counts[i] > 0 {
			line += fmt.Sprintf(", %d %s", counts[i], what)
		}
	}
	return line + "."
}
