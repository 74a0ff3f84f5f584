package report

import (
	"cmp"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// Row is what one line says about a resource.
type Row struct {
	*graph.Node
	Standing Standing
	Reason   string // why it is kept, an orphan or a suspect, or else which state manages it
	Summary  string // its facts in a few words: "p3.2xlarge, running"
	Price    Price  // its own, without its parts
	Fate     string // what a plan does with it; empty outside a plan
}

func RowOf(n *graph.Node) Row {
	row := Row{Node: n, Standing: StandingOf(n), Reason: ReasonOf(n), Summary: SummaryOf(n), Price: PriceOf(n)}
	if row.Reason == "" && n.InState() && !n.Ties[0].File.Chosen {
		row.Reason = n.Ties[0].Sentence()
	}
	return row
}

// EntryOf gives a resource's address in a state, and the state's file unless it is the only one. Both are empty if it has no entry.
func EntryOf(n *graph.Node) (address, file string) {
	entry := n.Entry()
	switch {
	case entry == nil:
		return "", ""
	case entry.File.Chosen && len(n.Graph.Settings.States) == 1:
		return text.Clean(entry.Address), ""
	}
	return text.Clean(entry.Address), text.Clean(entry.File.Name)
}

func Rows(nodes []*graph.Node) []Row {
	rows := make([]Row, len(nodes))
	for i, n := range nodes {
		rows[i] = RowOf(n)
	}
	return rows
}

// PlanRows lists the resources that a plan deletes, and then the selected ones that it does not.
func PlanRows(g *graph.Graph, plan *plan.Plan) []Row {
	var rows []Row
	at := map[graph.Key]int{}
	add := func(key graph.Key, fate, reason string) {
		i, listed := at[key]
		n := g.Node(key)
		switch {
		case listed && reason != "":
			rows[i].Reason += "; " + reason
		case !listed && n != nil:
			row := RowOf(n)
			row.Fate, row.Reason = fate, cmp.Or(reason, row.Reason)
			at[key], rows = len(rows), append(rows, row)
		}
	}
	for _, s := range plan.Steps {
		if s.Action == graph.Lift {
			continue
		}
		add(s.Key, string(s.Action), cmp.Or(s.Swept, s.Used))
		for _, part := range s.Takes {
			add(part.Key, "goes with "+s.Title, "")
		}
	}
	for _, h := range plan.Held {
		add(h.Key, "held back", h.Reason)
	}
	for _, h := range slices.Concat(plan.Suggested, plan.Spared) {
		add(h.Key, "left out", h.Reason)
	}
	for _, item := range plan.Unsupported {
		add(item.Key, "stays", "unsnarl cannot delete its kind yet")
	}
	return rows
}

// ReasonOf says why a resource is kept, parked, an orphan or a suspect, or returns "".
func ReasonOf(n *graph.Node) string { return cmp.Or(n.Kept, Parking(n), n.Orphan, n.Suspect) }

// BriefReasonOf is ReasonOf in a few words, for a row.
func BriefReasonOf(n *graph.Node) string {
	if n.Kept != "" {
		for _, keep := range n.Keeps() {
			if keep.Reason != "" {
				return "kept: " + text.Clean(keep.Reason)
			}
		}
	}
	return cmp.Or(n.Kept, Parking(n), n.BriefReason())
}

// telling lists the facts that need no label, in the order in which they are shown: "p3.2xlarge, running".
var telling = []string{"type", "class", "size", "engine", "runtime", "status", "state"}

// Fact is one entry of Resource.Facts, safe to print.
type Fact struct{ Name, Value string }

// FactsOf returns a resource's facts: those in telling first, then the others by name.
func FactsOf(n *graph.Node) []Fact {
	place := func(name string) int {
		if i := slices.Index(telling, name); i >= 0 {
			return i
		}
		return len(telling)
	}
	facts := slices.Grow([]Fact(nil), len(n.Facts))
	for name, value := range n.Facts {
		if value != "" {
			facts = append(facts, Fact{name, value})
		}
	}
	slices.SortFunc(facts, func(a, b Fact) int { return cmp.Or(place(a.Name)-place(b.Name), cmp.Compare(a.Name, b.Name)) })
	for i, fact := range facts {
		facts[i] = Fact{text.Clean(fact.Name), text.Clean(fact.Value)}
	}
	return facts
}

// SummaryOf joins a resource's facts into a phrase.
func SummaryOf(n *graph.Node) string {
	var words []string
	if of := n.OfSource(); of != "" {
		words = append(words, of)
	}
	for _, fact := range FactsOf(n) {
		if slices.Contains(telling, fact.Name) {
			words = append(words, fact.Value)
		} else {
			words = append(words, strings.ReplaceAll(fact.Name, "_", " ")+" "+fact.Value)
		}
	}
	return strings.Join(words, ", ")
}

// WithID adds the id to words that lack it, unless it is an ARN or a path, which is too long to help.
func WithID(words, id string) string {
	if strings.Contains(words, id) || strings.ContainsAny(id, ":/") {
		return words
	}
	return words + " (" + id + ")"
}
