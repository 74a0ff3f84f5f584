// Package query selects resources: by the selector flags, and by the filter language of --where and the explorer.
package query

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/idlist"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// Selection holds the selector flags. A resource must be in Refs or List, if either is given, and match every other selector.
type Selection struct {
	Refs      []string // ids, ARNs, names, addresses or host names
	List      *idlist.List
	Tags      []string // KEY or KEY=VALUE; all must match
	Kinds     []string
	KindWords []KindWord // what Kinds was read from, if a person typed it
	Types     []string   // CloudFormation's types that have no kind; they add to Kinds
	Owner     string
	Orphans   bool
	OlderThan time.Duration
	Metadata  *clue.Metadata
	InState   bool // the resources of the states that --tfstate chose
	Suspects  bool
	Due       bool   // parked resources that are past their date, and still off and unused
	Where     string // a query, as ParseWhere reads it
}

func (s Selection) Empty() bool { return !s.Names() && !s.Searches() }

// Names reports whether the selection names its resources one by one.
func (s Selection) Names() bool { return len(s.Refs) > 0 || s.List != nil }

// Searches reports whether there is any selector besides refs.
func (s Selection) Searches() bool {
	return len(s.Tags)+len(s.Kinds)+len(s.Types) > 0 || s.Owner != "" || s.Orphans || s.OlderThan > 0 || s.Metadata != nil ||
		s.InState || s.Suspects || s.Due || s.Where != ""
}

// NeedsActivity reports whether the selection depends on metrics, apart from those that confirm orphans.
func (s Selection) NeedsActivity() bool { return s.Suspects || s.Due || s.FiltersByActivity() }

func (s Selection) FiltersByActivity() bool {
	reader := filterReader{}
	_, err := reader.read(s.Where)
	return err == nil && reader.activity
}

type Selected struct {
	Sure   []*graph.Node
	Likely []*graph.Node // chosen only with the likely consent
	Gaps   []graph.Gap   // failed listings that could hide more matches
	// Doubts says why each resource in Likely is there, unless that is for its owner.
	Doubts map[graph.Key]string

	NoAge int             // how many resources --older-than left out because AWS gives no creation time
	Hints []string        // sentences about near misses, such as a tag that differs only in case
	Woke  []graph.Outcome // parked resources that --due left out because they are, or may be, in use again

	// ByID holds the resources picked one by one or by is:final-snapshot. A plan deletes a final snapshot only if it is here.
	ByID []*graph.Node
	List idlist.Matches // what the rows of Selection.List turned out to be

	Named, Unused, SkipNew bool
	Ambiguous              error // an owner: word names several owners, so the result can be listed but not planned
	Unmatched              []clue.Unmatched
}

func (s Selected) All() []*graph.Node { return slices.Concat(s.Sure, s.Likely) }

func (s *Selected) addDoubtful(n *graph.Node, doubt string) {
	if s.Doubts == nil {
		s.Doubts = map[graph.Key]string{}
	}
	s.Likely, s.Doubts[n.Key] = append(s.Likely, n), doubt
}

// Fit is how well a resource matches a selector.
type Fit int

const (
	NoFit Fit = iota
	LikelyFit
	SureFit
)

func FitIf(ok bool) Fit {
	if ok {
		return SureFit
	}
	return NoFit
}

// Select returns the resources that match a selection. An empty selection matches nothing.
func Select(g *graph.Graph, s Selection) (Selected, error) {
	found := Selected{Named: s.Names(), Unused: s.Orphans || s.Suspects || s.Due, SkipNew: s.Orphans && !s.Names()}
	if s.Empty() {
		return found, nil
	}
	var filter Filter
	var err error
	reader := filterReader{strict: true, graph: g}
	if s.Where != "" {
		filter, err = reader.read(s.Where)
	}
	if err != nil {
		return found, graph.InputErrorf("--where %w", err)
	}
	tests, err := selectors(g, s)
	if err != nil {
		return found, err
	}
	candidates := g.Nodes
	if found.Named {
		var asked match
		candidates, asked, err = findAll(g, s)
		filter = append(filter, filterTerm{match: asked})
		if err == nil && s.List != nil {
			candidates, err = found.withList(g, s, candidates)
		}
	} else {
		found.Gaps, filter = gapsHiding(g, s), append(filter, kindTerms(s.KindWords, s.Types)...)
	}
	if err != nil {
		return found, err
	}
	tests = append(tests, func(n *graph.Node) Fit { return FitIf(filter.Matches(n)) })
	for _, n := range candidates {
		best := SureFit
		for i := 0; i < len(tests) && best != NoFit; i++ {
			best = min(best, tests[i](n))
		}
		found.file(s, n, best)
	}
	if len(filter) > 0 {
		found = Filtered(g, found, filter)
	}
	if found.Named {
		found.ByID = found.All()
	}
	found.Hints = slices.Concat(kindHints(slices.Concat(s.KindWords, reader.kinds)), nearMisses(g, s, found), unreadTags(g, s),
		stateHints(g, s, reader))
	// A state entry of an unsupported type has no tags, owner or age to match, so it is selected only if InState is the sole selector.
	rest := s
	rest.InState = false
	if s.InState && rest.Empty() {
		found.Unmatched = unmatchedIn(g)
	}
	return found, nil
}

// file applies --older-than and --due, and adds n to the result. Those two selectors also record the resources that they leave out.
func (found *Selected) file(s Selection, n *graph.Node, best Fit) {
	switch {
	case best == NoFit, s.Due && !n.PastItsDate():
	case s.OlderThan > 0 && n.Created.IsZero():
		found.NoAge++
	case s.OlderThan > 0 && n.Age() <= s.OlderThan:
	case s.Due && !n.Due:
		found.Woke = append(found.Woke, graph.Outcome{Item: n.Item(), Reason: n.NotDue()})
	case best == SureFit:
		found.Sure = append(found.Sure, n)
	default:
		found.Likely = append(found.Likely, n)
	}
}

func selectors(g *graph.Graph, s Selection) ([]func(*graph.Node) Fit, error) {
	var tests []func(*graph.Node) Fit
	for _, tag := range s.Tags {
		key, want, hasValue := strings.Cut(tag, "=")
		tests = append(tests, func(n *graph.Node) Fit {
			value, ok := n.Tags[key]
			return FitIf(ok && (!hasValue || value == want))
		})
	}
	if len(s.Types) == 0 || len(s.Refs) == 0 || s.List != nil { // see Selection.Search
		tests = append(tests, func(n *graph.Node) Fit { return FitIf(s.ofItsSorts(n)) })
	}
	if s.Orphans || s.Suspects {
		tests = append(tests, s.unusedFit)
	}
	if s.InState {
		if err := checkStates(g); err != nil {
			return nil, err
		}
		tests = append(tests, func(n *graph.Node) Fit { return FitIf(n.Address != "") })
	}
	if s.Metadata != nil {
		tests = append(tests, byMetadata(g, *s.Metadata))
	}
	if s.Owner != "" {
		test, err := byOwner(g, s.Owner)
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	return tests, nil
}

// unusedFit matches both orphans and suspects when both flags are given, since no resource is both at once.
func (s Selection) unusedFit(n *graph.Node) Fit {
	if s.Orphans && n.LikelyOrphan {
		return LikelyFit
	}
	return FitIf(s.Orphans && n.Orphan != "" || s.Suspects && n.Suspect != "")
}

// nearly reports whether two words differ, but only in case, spaces or punctuation.
func nearly(a, b string) bool { return a != b && tags.Squeeze(a) == tags.Squeeze(b) }

// nearMisses returns hints about tags that almost match, and metadata that matches nothing.
func nearMisses(g *graph.Graph, s Selection, found Selected) []string {
	var hints []string
	for _, tag := range s.Tags {
		wantKey, want, hasValue := strings.Cut(tag, "=")
		sameKey := map[string]bool{}
		near := map[string]int{}
		for _, n := range g.Nodes {
			for key, value := range n.Tags {
				if _, known := sameKey[key]; !known {
					sameKey[key] = key == wantKey || nearly(key, wantKey)
				}
				switch {
				case !sameKey[key]:
				case !hasValue && key != wantKey:
					near[key]++
				case hasValue && (nearly(value, want) || value == want && key != wantKey):
					near[key+"="+value]++
				}
			}
		}
		for _, other := range slices.Sorted(maps.Keys(near)) {
			hints = append(hints, text.Clean(fmt.Sprintf("--tag is exact: %s does not select %s tagged %s",
				text.Quote(tag), text.Count(near[other], "resource"), text.Quote(other))))
		}
	}
	if s.Metadata != nil && len(found.Sure)+len(found.Likely) == 0 {
		hints = append(hints, text.Clean(fmt.Sprintf("nothing in %s has the tags of cluster %s; it is gone, or it is another account's",
			g.Scope(), s.Metadata.Name)))
	}
	return hints
}

// gapsHiding returns the gaps that could hide a match. A selection by tag can ignore the gap of a kind that the tagging API
// indexes, since that API still lists the kind's tagged resources.
func gapsHiding(g *graph.Graph, s Selection) []graph.Gap {
	gaps := g.UnlistedTypes(s.Types)
	for _, gap := range s.GapsIn(g) {
		if len(s.Kinds)+len(s.Types) > 0 && !slices.Contains(s.Kinds, gap.Kind) {
			continue
		}
		byTags := len(s.Tags) > 0 || s.Owner != "" || s.Metadata != nil
		answered := byTags && !gap.Detail && g.Kind(gap.Kind).Indexed &&
			g.GapFor(graph.Key{Account: gap.Account, Region: gap.Region, Kind: graph.Unsupported}) == nil
		if !answered && (!s.InState || stateHolds(g, gap.Kind)) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// unreadTags names the resources that a search by tags could not consider.
func unreadTags(g *graph.Graph, s Selection) []string {
	if len(s.Tags) == 0 && s.Owner == "" && s.Where == "" {
		return nil
	}
	locked := g.NodesThat(func(n *graph.Node) bool {
		return n.TagsUnread != "" && s.ofItsSorts(n)
	})
	if len(locked) == 0 {
		return nil
	}
	return []string{"the tags of " + graph.Titles(locked) + " could not be read, so they may match too."}
}
