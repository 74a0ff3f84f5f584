package report

import (
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// Review is a plan as a person reads it before confirming. It needs no graph, so a saved plan has one too.
type Review struct {
	Plan    *plan.Plan
	Summary string // "39 resources in 25 steps, about 5 min; saves an estimated $80/mo"
	Undoing string // how many steps can be undone, as a sentence
	Steps   []Step

	Changes   Section // what the plan changes in survivors
	Consented Section
	Held      Section // resources held back by an objection of their own
	Following Section // resources held back only because another is
	Suggested Section
	Uncleared Section // what will still stop the tool that --blockers clears the way for
	Offers    Section // what a sweep would add
	Shared    Section // what the plan's resources use, and --with-used did not add
	Spared    Section // what --spare-newest left out
	// Cautions has the warnings, the resources of unsupported kinds, and the gaps.
	Cautions []Section
}

// Step is a step with what a reviewer should know of it.
type Step struct {
	*plan.Step
	Why  string   // why the resource is unneeded ("orphan: it is attached to nothing"), or how its tags change
	Loss []string // the data that is lost, and the members that a stack leaves behind
}

// Line is the step as one line of text.
func (s Step) Line() string {
	words := []string{WithID(s.Sentence(), s.ID), s.Why, promise(s.Promise)}
	words = append(words, s.Loss...)
	if wait := time.Duration(s.Seconds * float64(time.Second)); wait >= 15*time.Second {
		words = append(words, "takes "+text.About(wait))
	}
	return joinSome(words, "; ")
}

// promise says how far a delete can be undone, and what limits that.
func promise(p plan.Promise) string {
	if p.Because == "" {
		return p.Reversal.Words()
	}
	return p.Reversal.Words() + ", since " + p.Because
}

func stepsOf(plan *plan.Plan) []Step {
	steps := make([]Step, len(plan.Steps))
	for i, s := range plan.Steps {
		steps[i].Step = &plan.Steps[i]
		switch {
		case s.Action == graph.Tag:
			steps[i].Why = tagChanges(s.Retag)
		case s.Swept != "":
			steps[i].Why = "swept: " + s.Swept
		case s.Used != "":
			steps[i].Why = s.Used
		case s.InWay != "":
			steps[i].Why = s.InWay
		case s.Orphan != "":
			steps[i].Why = "orphan: " + s.Orphan
		case s.Suspect != "":
			steps[i].Why = "suspect: " + s.Suspect
		}
		if s.Data != "" && s.Deletes() {
			steps[i].Loss = append(steps[i].Loss, "loses "+s.Data)
		}
		if without := joinSome([]string{s.Lacks, s.Caveat}, "; "); without != "" {
			steps[i].Loss = append(steps[i].Loss, "without "+without)
		}
		if s.Action == graph.Restore && s.Strands != "" {
			steps[i].Loss = append(steps[i].Loss, s.Strands+" will still name the deleted one")
		}
		if len(s.Leaves) > 0 {
			steps[i].Loss = append(steps[i].Loss, "leaves behind "+strings.Join(s.Leaves, ", "))
		}
	}
	return steps
}

// BriefSteps cuts more than limit steps to a few examples, and a sentence that counts them all by kind.
func BriefSteps(steps []Step, limit int) (shown []Step, others string) {
	if len(steps) <= limit {
		return steps, ""
	}
	shown = steps[:min(limit, 2*examples)]
	return shown, rest(len(shown), stepKinds(steps))
}

func stepKinds(steps []Step) []string {
	kinds := make([]string, len(steps))
	for i, s := range steps {
		kinds[i] = s.Kind
	}
	return kinds
}

func (r Review) ByKind() string { return byKind(stepKinds(r.Steps)) }

// Parts lists the parts and members that the step also deletes.
func (s Step) Parts() Section {
	return sectionOf("", Quiet, s.Takes, func(part plan.Part) Line {
		l := Line{Key: part.Key, Title: part.Title, Text: promise(part.Promise)}
		if part.Data != "" && s.Deletes() {
			l.Text = joinSome([]string{l.Text, "loses " + part.Data}, "; ")
		}
		return l
	})
}

const unclearedHeading = "Not cleared"

func ReviewOf(p *plan.Plan) Review {
	r := Review{Plan: p, Steps: stepsOf(p), Undoing: undoing(p)}
	if len(p.Steps) > 0 {
		r.Summary = text.Count(p.Size(), "resource") + " in " + text.Count(len(p.Steps), "step") + ", " + p.Takes()
	}
	if saving := (Price{p.Monthly, p.Unpriced}); len(p.Steps) > 0 && !saving.Free() {
		r.Summary += "; saves an estimated " + saving.String()
	}
	changes := slices.DeleteFunc(slices.Clone(p.Steps), func(s plan.Step) bool { return s.Changes == "" })
	r.Changes = sectionOf("Changes to things that stay", Neutral, changes, func(s plan.Step) Line {
		return Line{Key: graph.Key{Kind: s.Kind}, Title: s.Changes, Text: s.Sentence()}
	})
	if p.Blockers {
		r.Changes.Heading = "Changes to what this does not delete"
	}
	r.Consented = sectionOf("Allowed by your consent", Neutral, p.Consented, holdLine)
	r.Consented.Lines = slices.Compact(r.Consented.Lines) // one reason may stand for several sorts of objection
	r.Held.Heading, r.Following.Heading = "Held back", "Staying with what is held back"
	for _, h := range p.Held {
		if h.Follows {
			r.Following.Lines = append(r.Following.Lines, holdLine(h))
		} else {
			r.Held.Lines = append(r.Held.Lines, holdLine(h))
		}
	}
	r.Suggested = sectionOf("Left out: only a likely match", Neutral, p.Suggested, holdLine)
	r.Uncleared = sectionOf(unclearedHeading, Uncertain, p.Uncleared, holdLine)
	r.Offers = sectionOf("Of no use afterwards", Neutral, p.Offers, holdLine)
	r.Shared = sectionOf("Also used, but staying", Neutral, p.Shared, holdLine)
	r.Spared = sectionOf("Spared as the newest", Neutral, p.Spared, holdLine)
	r.Cautions = []Section{
		sectionOf("Warnings", Uncertain, p.Warnings, textLine),
		sectionOf("Staying, because unsnarl cannot delete it yet", Neutral, p.Unsupported, unsupportedLine),
		Gaps("Gaps that could hide more of the selection", p.Gaps),
	}
	if p.Purpose() != graph.Delete {
		r.describeChange()
	}
	return r
}

func undoing(plan *plan.Plan) string {
	counts := map[graph.Reversal]int{}
	for _, s := range plan.Steps {
		counts[s.Reversal]++
	}
	var parts []string
	for _, reversal := range []graph.Reversal{graph.ForGood, graph.SettingsOnly, graph.Undoable} {
		if counts[reversal] > 0 {
			parts = append(parts, reversal.Words()+": "+text.Count(counts[reversal], "step"))
		}
	}
	return strings.Join(parts, "; ")
}

// Final reports whether any of the plan's deletes cannot be fully undone.
func (r Review) Final() bool {
	return slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Deletes() && s.Reversal != graph.Undoable })
}

// Wanted lists the consents that would release the plan's holds.
func (r Review) Wanted() []graph.Consent {
	var wanted []graph.Consent
	for _, c := range graph.Consents {
		// A resource that was left out as only a likely match may be the survivor that causes the holds.
		suggested := c == graph.Likely && len(r.Plan.Suggested) > 0 && len(r.Plan.Held) > 0
		if suggested || slices.ContainsFunc(slices.Concat(r.Plan.Held, r.Plan.Uncleared), func(h plan.Hold) bool { return h.Consent == c }) {
			wanted = append(wanted, c)
		}
	}
	return wanted
}

// Blocked reports whether selecting the subtree too would release a hold.
func (r Review) Blocked() bool {
	return slices.ContainsFunc(r.Plan.Held, func(h plan.Hold) bool { return h.Blocked })
}

// Clearing says what a plan for --blockers leaves the selection's own tool to do.
func (r Review) Clearing() string {
	switch p := r.Plan; {
	case len(p.Steps) == 0 && p.Complete():
		return "Nothing is in the way. Run the teardown again."
	case len(p.Steps) == 0:
		return "There is nothing to delete yet, and the way is not clear."
	case p.Complete():
		return "This deletes only what is in the way. Then run the teardown again."
	}
	return "This deletes only what is in the way, and not all of that."
}
