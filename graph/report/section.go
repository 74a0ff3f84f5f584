package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// Section is a list under a heading. One without lines is not shown.
type Section struct {
	Heading, Aside string
	Mood           Mood
	Lines          []Line
	Rest           string // summarises the lines that Brief left out
}

// Line is one entry of a section: a Title that names the subject, and a Text about it. Either may be empty.
type Line struct {
	graph.Key // of the resource, if it is about one
	Title     string
	Text      string
	Consent   graph.Consent // the consent that would release the hold
}

// String includes the id and the consent, which the reader may have to type.
func (l Line) String() string {
	words := l.Text
	if l.Title != "" {
		words = strings.TrimSuffix(WithID(l.Title, l.ID)+": "+l.Text, ": ")
	}
	if l.Consent != "" {
		words += " [" + string(l.Consent) + "]"
	}
	return words
}

// examples is how many lines are shown of a list that is too long to read.
const examples = 5

// Brief cuts a section of more than limit lines to a few examples and a count by kind.
func (s Section) Brief(limit int) Section {
	if len(s.Lines) <= limit {
		return s
	}
	shown := min(limit, examples)
	s.Lines, s.Rest = s.Lines[:shown], rest(shown, s.kinds())
	return s
}

func (s Section) ByKind() string { return byKind(s.kinds()) }

func (s Section) kinds() []string {
	kinds := make([]string, len(s.Lines))
	for i, l := range s.Lines {
		kinds[i] = l.Kind
	}
	return kinds
}

// rest says how many of a list are not shown, and counts the whole list by kind.
func rest(shown int, kinds []string) string {
	more := fmt.Sprintf("and %d more", len(kinds)-shown)
	if slices.Contains(kinds, "") {
		return more
	}
	return more + "; in all: " + byKind(kinds)
}

// byKind writes "9000 × instance, 3 × iam-role", by the names that --kind takes.
func byKind(kinds []string) string {
	counts := map[string]int{}
	for _, kind := range kinds {
		counts[kind]++
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, kind := range names {
		names[i] = fmt.Sprintf("%d × %s", counts[kind], text.Clean(kind))
	}
	return strings.Join(names, ", ")
}

func sectionOf[T any](heading string, mood Mood, all []T, line func(T) Line) Section {
	s := Section{Heading: heading, Mood: mood, Lines: make([]Line, len(all))}
	for i, one := range all {
		s.Lines[i] = line(one)
	}
	return s
}

func textLine(words string) Line { return Line{Text: words} }

func itemLine(item graph.Item) Line { return Line{Key: item.Key, Title: item.Title} }

func outcomeLine(o graph.Outcome) Line { return Line{Key: o.Key, Title: o.Title, Text: o.Reason} }

func holdLine(h plan.Hold) Line {
	return Line{Key: h.Key, Title: h.Title, Text: h.Reason, Consent: h.Consent}
}

func edgeLine(e *graph.Edge) Line { return Line{Key: e.Actor().Key, Text: e.Sentence()} }

// unsupportedLine gives the whole id, since the operator must remove it by other means.
func unsupportedLine(item graph.Item) Line {
	if strings.Contains(item.Title, item.ID) {
		return itemLine(item)
	}
	return Line{Key: item.Key, Title: item.Title, Text: item.ID}
}

// Gaps lists failed listings, with one line for a region in which all are denied.
func Gaps(heading string, gaps []graph.Gap) Section {
	return sectionOf(heading, Uncertain, graph.GapLines(gaps), textLine)
}

// Outcomes lists resources, each with what became of it.
func Outcomes(heading string, all []graph.Outcome) Section {
	return sectionOf(heading, Neutral, all, outcomeLine)
}

// Consents joins consents as --allow takes them.
func Consents(consents []graph.Consent) string {
	return strings.Join(graph.ConsentWords(consents), ",")
}
