package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// Explanation answers "what is this, should it be deleted, and what blocks it?".
type Explanation struct {
	Row
	Summary  string // "p3.2xlarge, running, 200 days old · ml-platform"
	Verdict  string // a sentence that says why it is an orphan, a suspect or parked
	Evidence string // a sentence on its activity, if that was read and the verdict does not give it
	Clear    string // a sentence, if nothing blocks it

	Causes     []graph.Cause
	MoreCauses string // summarises the causes beyond the limit
	Remarks    []string

	Users, Mentions, Owners Section
	Uses, Names             Section // the reverse of Users and Mentions
	LookedAt                Section // where an orphan's users were looked for
}

// Explain describes a resource, with at most limit causes.
func Explain(g *graph.Graph, n *graph.Node, limit int) Explanation {
	e := Explanation{Row: RowOf(n), Verdict: verdict(n), Remarks: n.Remarks()}
	e.Summary = e.summary(g.Inventory.Taken)
	if a := n.Activity; a != nil && a.Evidence != "" && !strings.Contains(e.Verdict, text.Clean(a.Evidence)) {
		e.Evidence = fmt.Sprintf("Activity: %s (%s).", a.State, text.Clean(a.Evidence))
	}
	e.explainCauses(limit)
	e.Users = sectionOf("What would break", Neutral, n.Users(), edgeLine)
	e.Mentions = sectionOf("Named in", Neutral, n.Mentions(), edgeLine)
	e.Uses = sectionOf("It uses", Neutral, Needs(n), neededLine)
	e.Names = sectionOf("It names", Neutral, n.NamesOthers(), neededLine)
	e.Owners = sectionOf("Owner", Neutral, n.Claims, func(c graph.Claim) Line { return ownerLine(n, c) })
	e.LookedAt = sectionOf("Looked at, and nothing else", Neutral, LookedAt(n), func(source string) Line { return Line{Text: source} })
	switch {
	case n.Generic() && len(e.Causes) == 0:
		e.Clear = "No blocker is known, but AWS may still refuse."
	case n.Stray() && len(e.Causes) == 0:
		e.Clear = "unsnarl cannot delete this kind yet."
	case n.State == graph.Ready && len(e.Users.Lines) > 0:
		e.Clear = "AWS would let it go, but something still uses it."
	case n.State == graph.Ready:
		e.Clear = "Nothing blocks it."
	}
	return e
}

// Needs returns the links to what a resource uses: first to the things that matter, the dearest first, and last to its network.
func Needs(n *graph.Node) []*graph.Edge {
	rank := func(e *graph.Edge) int {
		switch k := e.Target().Info; {
		case !k.Plumbing:
			return 0
		case k.Supports:
			return 1
		}
		return 2
	}
	needs := n.Needs()
	slices.SortStableFunc(needs, func(a, b *graph.Edge) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(b.Target().Monthly, a.Target().Monthly))
	})
	return needs
}

func neededLine(e *graph.Edge) Line {
	return Line{Key: e.Target().Key, Title: e.Target().Title(), Text: PriceInAll(e.Target()).Short()}
}

func (r Row) summary(now time.Time) string {
	words := []string{r.Summary}
	if !r.Created.IsZero() {
		words = append(words, text.Span(now.Sub(r.Created))+" old")
	}
	parts := []string{joinSome(words, ", "), text.Clean(r.Contact), PriceInAll(r.Node).Short()}
	if parts[2] == "?" {
		parts[2] = "price ?"
	} else if attached := r.Attached(); !PriceOfAll(attached).Free() {
		parts[2] += " with " + graph.Tally(attached)
	}
	return joinSome(parts, " · ")
}

func joinSome(words []string, with string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), with)
}

func verdict(n *graph.Node) string {
	var sentences []string
	switch {
	case n.Orphan != "" && n.New:
		sentences = []string{"It is an orphan: " + n.Orphan + ". It was created in the last hour, so an install may still be running."}
	case n.Orphan != "":
		sentences = []string{"It is an orphan: " + n.Orphan + "."}
	case n.Suspect != "":
		sentences = []string{"It is a suspect: " + n.Suspect + "."}
	}
	if n.Parked() {
		sentences = append(sentences, "It is parked, to be deleted after "+n.DeleteAfter.Format(time.DateOnly)+".")
	}
	if n.Woke() != "" {
		sentences = append(sentences, "It will not be due while it is awake: "+n.Woke()+".")
	} else if n.NotDue() != "" {
		sentences = append(sentences, "It is not due: "+n.NotDue()+".")
	}
	return strings.Join(sentences, " ")
}

func (e *Explanation) explainCauses(limit int) {
	blockers := e.Blockers()
	if len(blockers) > limit {
		limit = min(limit, examples)
	}
	causes, more := e.Node.Causes(limit)
	e.Causes = causes
	if !more {
		return
	}
	kinds := make([]string, len(blockers))
	for i, edge := range blockers {
		kinds[i] = edge.Actor().Kind
	}
	e.MoreCauses = "and more; " + text.Count(len(blockers), "blocker") + " in all: " + byKind(kinds)
}

// ownerLine shows the life of the attempt that made the resource. That attempt may be dead while another of the same name is live.
func ownerLine(n *graph.Node, c graph.Claim) Line {
	title := c.Owner.Title()
	if c.Attempt != nil && len(c.Owner.Attempts) > 1 {
		title += ", attempt " + text.Clean(c.Attempt.ID)
	}
	return Line{Title: fmt.Sprintf("%s (%s)", title, c.Life()), Text: fmt.Sprintf("%s [%s]", c.Why(n), c.Evidence)}
}

// Freeing is what it takes to delete a resource, given every consent.
type Freeing struct {
	Target  *graph.Node // the resource, or its parent if it is a fixed part
	Plan    *plan.Plan
	Held    Section // if it has lines, no plan can delete the resource
	Heading string
	Steps   []Step
}

// Free plans the delete of a resource and all that blocks it.
func Free(g *graph.Graph, n *graph.Node) Freeing {
	f := Freeing{Target: cmp.Or(n.GoesWith(), n), Plan: plan.ToFree(g, n), Heading: "To free it"}
	if f.Plan == nil {
		return f
	}
	roots := slices.DeleteFunc(slices.Clone(f.Plan.Held), func(h plan.Hold) bool { return h.Follows })
	f.Held = sectionOf("It cannot be freed from here", Neutral, roots, holdLine)
	if len(f.Plan.Held) == 0 {
		f.Steps = stepsOf(f.Plan)
	}
	if n.State == graph.Ready {
		f.Heading = "To delete it"
	}
	return f
}

// Sparkline draws daily values, with the largest at full height. An idle resource is drawn flat, so that noise does not look like work.
func Sparkline(a *graph.Activity) string {
	if a == nil || len(a.Daily) == 0 {
		return ""
	}
	bars, peak := []rune("▁▂▃▄▅▆▇█"), slices.Max(a.Daily)
	line := make([]rune, len(a.Daily))
	for i, value := range a.Daily {
		line[i] = bars[0]
		if value > 0 && a.State != graph.Inactive {
			line[i] = bars[1+max(0, min(int(value/peak*6), 6))]
		}
	}
	return string(line)
}
