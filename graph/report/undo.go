package report

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
	"unsnarl/graph/text"
)

// Verb is what a plan does, in the forms that sentences need.
type Verb struct{ Plain, Capital, Done, Doing string }

func VerbOf(plan *plan.Plan) Verb {
	switch plan.Purpose() {
	case graph.Restore:
		return Verb{"bring back", "Bring back", "brought back", "Undoing"}
	case graph.Park:
		return Verb{"park", "Park", "parked", "Parking"}
	case graph.Tag:
		return Verb{"retag", "Retag", "retagged", "Tagging"}
	}
	return Verb{"delete", "Delete", "deleted", "Deleting"}
}

// describeChange rewords the review for a plan that is no delete.
func (r *Review) describeChange() {
	plan, size := r.Plan, text.Count(r.Plan.Size(), "resource")
	price := Price{plan.Monthly, plan.Unpriced}
	r.Undoing = ""
	switch {
	case len(plan.Steps) == 0:
	case plan.Tagging != nil:
		r.Summary = plan.Tagging.Of(size)
		if plan.Undoes == "" {
			r.Undoing = "unsnarl undo puts the tags back as they were"
		}
	case plan.Purpose() == graph.Park:
		r.Summary, r.Undoing = "park "+size+" until "+plan.Until, "unsnarl undo switches them on again, and removes the tags"
		if !price.Free() {
			r.Summary += "; saves up to " + price.String()
		}
	default:
		r.Summary = "bring back " + size + " of run " + plan.Undoes
		if !price.Free() {
			r.Summary += "; costs an estimated " + price.String()
		}
	}
	r.Cautions = []Section{
		sectionOf("Cannot be undone", Uncertain, plan.Lost, holdLine),
		sectionOf("Warnings", Uncertain, plan.Warnings, textLine),
		sectionOf(unsupported(plan.Tagging), Uncertain, plan.Unsupported, itemLine),
		sectionOf(taggedAlready, Neutral, plan.Unchanged, itemLine),
		Gaps("Gaps that could hide more of the selection", plan.Gaps),
	}
}

// unsupported is the heading over what a park, or else a change of tags, can do nothing to.
func unsupported(t *plan.Tagging) string {
	switch {
	case t == nil:
		return "Left as it is, since it has no switch and no tags"
	case t.Fallback != nil:
		return "unsnarl cannot tag it, so the keep is only for you"
	}
	return "Left as it is, since unsnarl cannot change its tags"
}

// describeChange rewords the receipt for a run that is no delete.
func (out *Receipt) describeChange(r run.Receipt) {
	done := "Restored " + text.Count(len(r.Restored), "resource")
	switch {
	case r.Tagging != nil && r.Undoes != "":
		done = "Put back the tags of " + text.Count(len(r.Tagged), "resource")
	case r.Tagging != nil:
		done = "Changed the tags of " + text.Count(len(r.Tagged), "resource")
	case r.Until != "":
		done = "Parked " + text.Count(len(r.Parked), "resource") + " until " + r.Until
	case len(r.Woken) > 0 && len(r.Restored) == 0:
		done = "Woke " + text.Count(len(r.Woken), "resource")
	case len(r.Mended) > 0 && len(r.Restored) == 0:
		done = "Mended " + text.Count(len(r.Mended), "resource")
	case len(r.Mended) > 0:
		done += " and mended " + strconv.Itoa(len(r.Mended))
	}
	out.Tally = done + " in " + text.Span(time.Duration(r.Seconds*float64(time.Second)))
	back := slices.Concat(r.Restored, r.Mended)
	lacking := slices.DeleteFunc(slices.Clone(back), func(c run.Changed) bool { return !c.NotAsBefore })
	noted := slices.DeleteFunc(slices.Clone(back), func(c run.Changed) bool { return c.NotAsBefore || c.Lacks == "" })
	renamed := slices.DeleteFunc(slices.Clone(back), func(c run.Changed) bool { return c.NewID == "" || c.Lacks != "" })
	counts := []int{len(lacking), len(r.Unchanged), len(r.Failed), len(r.InFlight), len(r.Skipped) + len(r.Kept), len(r.Lost)}
	for i, what := range []string{"not as before", "there already", "failed", "unfinished", "left", "gone for good"} {
		if counts[i] > 0 {
			out.Tally += fmt.Sprintf(", %d %s", counts[i], what)
		}
	}
	if r.Stopped != "" {
		out.Stopped = "Stopped early: " + r.Stopped + ". The same command does what is left."
	}
	out.Left = []Section{
		Outcomes("Failed", r.Failed),
		Outcomes("Unfinished", r.InFlight),
		Outcomes("Left as it is", r.Skipped),
		sectionOf("Held back", Neutral, r.Kept, holdLine),
		sectionOf("Cannot be undone", Neutral, r.Lost, holdLine),
		sectionOf(unsupported(r.Tagging), Neutral, r.Unsupported, itemLine),
		Gaps("Gaps", r.Gaps),
		sectionOf("Back, but not as it was", Uncertain, lacking, changedLine),
		sectionOf("Back, as the review said", Neutral, noted, changedLine),
		sectionOf("Back under a new id", Neutral, renamed, changedLine),
	}
	out.Imports = imports(r.Restored)
	out.Gone = []Section{
		sectionOf("Restored", Neutral, r.Restored, plainChangedLine),
		sectionOf("Mended", Neutral, r.Mended, plainChangedLine),
		sectionOf("Parked", Neutral, r.Parked, plainChangedLine),
		sectionOf("Tags changed", Neutral, r.Tagged, plainChangedLine),
		sectionOf("Woken", Neutral, r.Woken, plainChangedLine),
		sectionOf("There already", Neutral, r.Unchanged, itemLine),
	}
}

func plainChangedLine(c run.Changed) Line { return itemLine(c.Item) }

func changedLine(c run.Changed) Line {
	var words []string
	if c.NewID != "" {
		words = append(words, "its new id is "+c.NewID)
	}
	if c.Lacks != "" {
		words = append(words, "it is without "+c.Lacks)
	}
	return Line{Key: c.Key, Title: c.Title, Text: joinSome(words, "; ")}
}

// Parking describes a parked resource: its date, and whether it is due or has woken. It returns "" for one that is not parked.
func Parking(n *graph.Node) string {
	day := n.DeleteAfter.Format(time.DateOnly)
	switch {
	case !n.Parked():
		return ""
	case n.Due:
		return "due since " + day
	case n.Woke() != "":
		return "parked until " + day + ", but awake: " + n.Woke()
	case n.NotDue() != "":
		return "parked until " + day + ", but " + n.NotDue()
	}
	return "parked until " + day
}
