package idlist

import (
	"cmp"
	"fmt"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Matches is what a list's rows turned out to be. Gone and Unseen have only rows that the list selects; see List.Only.
type Matches struct {
	List    *List
	Graph   *graph.Graph  // nil if there is no list
	Nodes   []*graph.Node // the selected resources, in the list's order
	Answers Answers
	Gone    []*Row
	Unseen  []Unseen
}

// Unseen is a row that was not found, and may exist all the same.
type Unseen struct {
	*Row
	Gap graph.Gap
}

// Answers holds the row that decides on each resource that has a decision.
type Answers struct {
	file string
	rows map[graph.Key]*Row
}

// For returns the decision on a resource, or "".
func (a Answers) For(key graph.Key) Decision {
	if r := a.rows[key]; r != nil {
		return r.Decision
	}
	return ""
}

// Forbids says why a resource must not be deleted, or parked if parks is set, or returns "". Like a keep, an answer covers the
// resource's parts and members too.
func (a Answers) Forbids(n *graph.Node, parks bool) string {
	if len(a.rows) == 0 {
		return ""
	}
	outer := []*graph.Node{n}
	for i := 0; i < len(outer); i++ {
		if r := a.rows[outer[i].Key]; r != nil && (r.Decision == Keep || r.Decision == Park && !parks) {
			said := fmt.Sprintf("the decision on line %d of %s is %s", r.Line, text.Clean(a.file), r.Decision)
			if i == 0 {
				return said
			}
			return "it belongs to " + outer[i].Title() + ", and " + said
		}
		for up := range outer[i].WholesAndManagers() {
			if !slices.Contains(outer, up) {
				outer = append(outer, up)
			}
		}
	}
	return ""
}

// Match finds the rows in a graph. kinds, if any, settles a name that the row itself does not.
func (l *List) Match(g *graph.Graph, kinds []string) (Matches, error) {
	found := Matches{List: l, Graph: g, Answers: Answers{l.Name, map[graph.Key]*Row{}}}
	f, selected := newFinder(g, kinds), make([]bool, len(g.Nodes))
	for i := range l.Rows {
		r := &l.Rows[i]
		nodes, where, err := f.find(r)
		switch {
		case err != nil:
		case len(nodes) == 0:
			found.addAbsent(f, r, where)
		case len(nodes) > 1 && (l.selects(r) || r.Decision != ""):
			err = ambiguous(r, nodes)
		default:
			err = found.Answers.add(nodes[0], r)
			if l.selects(r) && !selected[nodes[0].Index] {
				selected[nodes[0].Index], found.Nodes = true, append(found.Nodes, nodes[0])
			}
		}
		if err != nil {
			return Matches{}, graph.InputErrorf("%s: line %d: %w", text.Clean(l.Name), r.Line, err)
		}
	}
	return found, nil
}

func (a Answers) add(n *graph.Node, r *Row) error {
	switch earlier := a.rows[n.Key]; {
	case r.Decision == "":
	case earlier == nil:
		a.rows[n.Key] = r
	case earlier.Decision != r.Decision:
		return fmt.Errorf("the decision on %s is %s, but on line %d it is %s; leave only one", n.Title(), r.Decision, earlier.Line,
			earlier.Decision)
	}
	return nil
}

func ambiguous(r *Row, nodes []*graph.Node) error {
	const most = 10
	choices := ""
	for _, n := range nodes[:min(len(nodes), most)] {
		choices += fmt.Sprintf("\n  %s  (%s, %s, %s)", text.Clean(n.ID), n.Kind, n.Region, n.Account)
	}
	return fmt.Errorf("%s is ambiguous: it names %s; give its id or ARN, or add a kind, region or account column:%s", r.Ref(),
		text.Count(len(nodes), "resource"), choices)
}

func (m *Matches) addAbsent(f *finder, r *Row, where place) {
	if !m.List.selects(r) || where.kind != "" && len(f.kinds) > 0 && !slices.Contains(f.kinds, where.kind) {
		return
	}
	if gap := f.hiding(where); gap != nil {
		m.Unseen = append(m.Unseen, Unseen{r, *gap})
	} else {
		m.Gone = append(m.Gone, r)
	}
}

// Gaps returns what kept the unseen rows from being seen, each once.
func (m Matches) Gaps() []graph.Gap {
	var gaps []graph.Gap
	for _, u := range m.Unseen {
		if !slices.Contains(gaps, u.Gap) {
			gaps = append(gaps, u.Gap)
		}
	}
	return gaps
}

// hiding returns a gap that could hide a resource at a place, or nil if the scan would have shown it.
func (f *finder) hiding(where place) *graph.Gap {
	gap, known := f.gaps[where]
	if known {
		return gap
	}
	for _, a := range f.Inventory.Accounts {
		if !where.inAccount(a) {
			continue
		}
		regions := a.Regions
		if where.region != "" {
			regions = []string{where.region}
		}
		for _, region := range regions {
			gap = cmp.Or(gap, f.gapAt(graph.Key{Account: a.ID, Region: region, Kind: where.kind}))
		}
	}
	f.gaps[where] = gap
	return gap
}

func (f *finder) gapAt(at graph.Key) *graph.Gap {
	because := func(why string) *graph.Gap {
		return &graph.Gap{Account: at.Account, Region: at.Region, Kind: cmp.Or(at.Kind, "the region"), Error: why}
	}
	if f.Kind(at.Kind).Global {
		at.Region = graph.Global
	}
	switch {
	case !f.Scanned(at.Account, at.Region):
		return because("the region was not scanned")
	case at.Kind == graph.Unsupported:
		return because("no kind covers that type, so a scan does not see all of it")
	case at.Kind != "" && f.WhyUnlisted(at) != "":
		return cmp.Or(f.FailedListing(at), because(f.WhyUnlisted(at)))
	}
	gaps := f.GapsAbout(f.kinds...)
	for i, gap := range gaps {
		ofItsKind := at.Kind == "" && (len(f.kinds) == 0 || slices.Contains(f.kinds, gap.Kind))
		near := gap.Account == at.Account && (gap.Region == at.Region || gap.Region == graph.Global)
		if near && (ofItsKind && !gap.Detail || gap.Kind == graph.WholeAccount) {
			return &gaps[i]
		}
	}
	return nil
}
