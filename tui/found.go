package tui

import (
	"cmp"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/diagnose"
	"unsnarl/graph/names"
	"unsnarl/graph/query"
	"unsnarl/graph/text"
)

// orphanGroups returns the Orphans view. A dead owner's orphans are grouped under its name.
func (c *catalog) orphanGroups() []*group {
	orphans, _ := query.Select(c.Graph, query.Selection{Orphans: true}) // only refs and owners can be wrong
	if len(orphans.Sure)+len(orphans.Likely) == 0 {
		return nil
	}
	var loose query.Selected
	left := map[*graph.Owner]*query.Selected{}
	share := func(n *graph.Node) *query.Selected {
		i := slices.IndexFunc(n.Claims, func(claim graph.Claim) bool {
			return claim.Owner.Life == graph.Dead || claim.Attempt != nil && claim.Attempt.Life == graph.Dead
		})
		if i < 0 {
			return &loose
		}
		if left[n.Claims[i].Owner] == nil {
			left[n.Claims[i].Owner] = &query.Selected{}
		}
		return left[n.Claims[i].Owner]
	}
	for _, n := range orphans.Sure {
		s := share(n)
		s.Sure = append(s.Sure, n)
	}
	for _, n := range orphans.Likely {
		s := share(n)
		s.Likely = append(s.Likely, n)
	}

	whole := heap("", "all orphans", orphans)
	whole.about = "Nothing uses these. Each row gives a reason that you can check."
	whole.skipNew, whole.start = true, opened
	for _, o := range c.Owners {
		if members := left[o]; members != nil {
			g := c.group("left by", o.Title(), *members)
			g.id, g.about, g.skipNew = g.id.then(identOf(o.Account)), "The orphans of an owner that no longer runs.", true
			g.subject, whole.groups = "the orphans of "+o.Title(), append(whole.groups, g)
		}
	}
	// Each remaining orphan gets its own row, even if it is beneath another, because it is billed separately.
	whole.groups, whole.tops = c.sorted(whole.groups), c.roots(outermost(loose.All()))
	return []*group{whole}
}

func (c *catalog) findingGroups() []*group {
	var groups []*group
	for i := range c.findings {
		f := &c.findings[i]
		name := cmp.Or(f.Clue.Address, f.Clue.Ref, "no one resource")
		if f.Clue.Address+f.Clue.Ref == "" && f.Clue.Kind != "" {
			name = text.Plural(c.Kind(f.Clue.Kind).Noun)
		}
		if arn, isARN := names.ParseARN(name); isARN {
			name = arn.Resource
		}
		if len(f.Nodes) == 1 && f.Verdict != diagnose.OverQuota && f.Clue.Address == "" {
			name = f.Nodes[0].Label()
		}
		noun := cmp.Or(f.Clue.Code, "error") + " on"
		if f.Clue.Waiting {
			noun = "still deleting"
		}
		g := heap(noun, name, membersOf(f))
		g.id, g.finding, g.tops, g.start = identOf(f.Clue), f, c.roots(f.Nodes), opened
		g.skipNew = f.Verdict == diagnose.OverQuota
		if len(f.Nodes) == 1 && c.facts[f.Nodes[0].Index].size <= 3*fewRows {
			g.start = unfolded
		}
		g.subject = text.Count(len(f.Nodes), "resource")
		if len(f.Nodes) == 1 {
			g.subject = f.Nodes[0].Title()
		}
		groups = append(groups, g)
	}
	return groups
}

// membersOf returns a finding's resources. Those that a log names only by a bare word are a likely match.
func membersOf(f *diagnose.Finding) query.Selected {
	if !f.Bare {
		return query.Selected{Sure: f.Nodes}
	}
	members := query.Selected{Likely: f.Nodes, Doubts: map[graph.Key]string{}}
	for _, n := range f.Nodes {
		members.Doubts[n.Key] = f.Doubt()
	}
	return members
}

var verdictWords = map[diagnose.Verdict]line{
	diagnose.StillHeld:    say(bad, "blocked"),
	diagnose.Freed:        say(good, "free now"),
	diagnose.OnItsWayOut:  say(caution, "deleting"),
	diagnose.AlreadyGone:  say(good, "gone"),
	diagnose.OtherAccount: say(caution, "elsewhere"),
	diagnose.Unseen:       say(caution, "unknown"),
	diagnose.Leftover:     say(caution, "leftover"),
	diagnose.OverQuota:    say(caution, "over quota"),
}

func (c *catalog) selectionGroups() []*group {
	if c.selection.Empty() {
		return nil
	}
	if c.selection.List != nil {
		return c.listGroups()
	}
	s := c.selectionLeft()
	members, err := query.Select(c.Graph, s)
	g := c.group("selection", describeSelection(c.selection), members)
	g.start, g.skipNew, g.about = opened, s.Orphans && len(s.Refs) == 0, "What the command line selected."
	switch {
	case c.partial:
	case err != nil:
		g.about = err.Error()
	case len(g.indexes) == 0:
		g.about = "Nothing in " + c.Scope() + " matches."
	}
	if unlisted := c.UnlistedTypes(s.Types); len(unlisted) > 0 && !c.partial {
		g.about = "There may be more than is shown: " + strings.Join(graph.GapLines(unlisted), "; ") + "."
	}
	if members.NoAge > 0 {
		g.about += "\n--older-than skipped " + text.Count(members.NoAge, "resource") + " for having no age."
	}
	for _, hint := range members.Hints {
		g.about += "\n" + sentence(hint)
	}
	return []*group{g}
}

// selectionLeft drops the refs that have been deleted since, or the whole selection would fail.
func (c *catalog) selectionLeft() query.Selection {
	s := c.selection
	left := slices.DeleteFunc(slices.Clone(s.Refs), func(ref string) bool {
		found, _ := s.Search(c.Graph, ref)
		return len(found) == 0
	})
	if len(left) > 0 || s.List != nil {
		s.Refs = left
	}
	return s
}

func describeSelection(s query.Selection) string {
	words := slices.Concat(s.Refs, s.Tags, s.Kinds, s.Types)
	if s.Owner != "" {
		words = append(words, "owner "+s.Owner)
	}
	if s.Orphans {
		words = append(words, "orphans")
	}
	if s.Suspects {
		words = append(words, "suspects")
	}
	if s.Due {
		words = append(words, "due")
	}
	if s.Where != "" {
		words = append(words, s.Where)
	}
	if s.OlderThan > 0 {
		words = append(words, "older than "+text.Span(s.OlderThan))
	}
	if s.Metadata != nil {
		words = append(words, "cluster "+s.Metadata.Name)
	}
	if s.InState {
		words = append(words, "Terraform state")
	}
	return text.WithoutURLSecrets(strings.Join(words, ", "))
}
