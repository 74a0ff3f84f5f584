package report

import (
	"cmp"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// TitleOf names a run by what the operator chose: "delete volume jenkins-home", or "park 12 resources chosen by --tag env=lab".
func TitleOf(p *plan.Plan) string {
	if p.Undoes != "" {
		return "undo run " + text.Clean(p.Undoes)
	}
	subject := cmp.Or(p.Chosen, guessChosen(p))
	if p.Tagging != nil {
		return text.Clean(p.Tagging.Of(subject))
	}
	return text.Clean(VerbOf(p).Plain + " " + subject)
}

// guessChosen is for the plan of an earlier release, which does not say what was chosen.
// It names the resources that no step waits for, as a VPC is last to go, and first those that waited for the most.
func guessChosen(p *plan.Plan) string {
	awaited := map[graph.Key]bool{}
	for _, s := range p.Steps {
		for _, key := range s.After {
			awaited[key] = true
		}
	}
	last := slices.DeleteFunc(slices.Clone(p.Steps), func(s plan.Step) bool {
		return awaited[s.Key] || s.Swept != "" || s.Action == graph.Lift || s.Action == graph.Await
	})
	if len(last) == 0 {
		last = slices.Clone(p.Steps)
	}
	slices.SortStableFunc(last, func(a, b plan.Step) int { return len(b.After) + len(b.Takes) - len(a.After) - len(a.Takes) })
	var titles []string
	for _, s := range last {
		titles = append(titles, s.Title)
	}
	return text.List(titles)
}
