package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// subjects finds the resources that an error from a log may be about.
func subjects(g *graph.Graph, c clue.Clue) []*graph.Node {
	kinds := c.Kinds()
	_, isARN := names.ParseARN(c.Ref)
	if len(kinds) == 0 && c.Noun != "" && !isARN {
		kinds = []string{graph.Unsupported} // the error is about an unsupported type, so a supported resource of that name is no match
	}
	if c.Ref == "" {
		return g.Find(c.Address, kinds...)
	}
	var found []*graph.Node
	for _, a := range g.Inventory.Accounts {
		ours := slices.DeleteFunc(g.Find(c.InAccount(a.ID), kinds...), func(n *graph.Node) bool { return n.Account != a.ID })
		found = append(found, ours...)
	}
	if len(found) == 0 && len(kinds) > 0 && names.KindOf(c.Ref) == "" {
		found = subjectsBySegment(g, c.Ref, kinds)
	}
	elsewhere := func(n *graph.Node) bool {
		return (isARN || !c.Unique()) && c.Region != "" && n.Region != graph.Global && n.Region != c.Region
	}
	return slices.DeleteFunc(found, elsewhere)
}

// subjectsBySegment matches the last segments of an ARN or id: other tools name a task by its uuid, and a node group as cluster:name.
func subjectsBySegment(g *graph.Graph, ref string, kinds []string) []*graph.Node {
	segments := strings.NewReplacer(":", "/", "|", "/")
	wanted := "/" + segments.Replace(ref) + "/"
	var found []*graph.Node
	for _, n := range g.Nodes {
		if !slices.Contains(kinds, n.Kind) {
			continue
		}
		own, _ := names.ParseARN(n.ARN)
		if strings.HasSuffix("/"+segments.Replace(own.Resource)+"/", wanted) || strings.HasSuffix("/"+segments.Replace(n.ID)+"/", wanted) {
			found = append(found, n)
		}
	}
	return found
}

// explainAbsent is for a resource that was not found. It says "already gone" only if the scan covered every place where it could be.
func explainAbsent(g *graph.Graph, f *Finding) {
	c := f.Clue
	f.Verdict = Unseen
	kinds := c.Kinds()
	switch {
	case c.Ref == "" && c.Address != "":
		f.say("The error names only %s. Add --tfstate to look that up, or give the id yourself: unsnarl why ID", c.Address)
		return
	case c.Ref == "":
		f.say("The error names nothing that can be looked up. Give the id yourself: unsnarl why ID")
		return
	case len(kinds) == 0 && (c.Noun != "" || strings.HasPrefix(c.Ref, "arn:")):
		f.say("%s was not found, but unsnarl has no kind for it (%s), and sees such resources only when they are tagged.",
			c.Ref, cmp.Or(c.Noun, "by its ARN"))
		return
	case len(kinds) == 0:
		f.say("Nothing in %s is called %s, but the error does not say what sort of resource that is.", g.Scope(), c.Ref)
		return
	case c.LeftOut() != "":
		f.say("%s was not found, but %s.", c.Ref, c.LeftOut())
		return
	}
	for _, a := range g.Inventory.Accounts {
		for _, kind := range kinds {
			missed := notLookedAt(g, a, c.Region, kind)
			if missed == "" && c.Region == "" && !a.AllRegions && !g.Kind(kind).Global {
				f.Elsewhere = true
				missed = "the error gives no region, and only " + text.List(a.Regions) + " was scanned; add --region all"
			}
			if missed != "" {
				f.say("%s was not found, but %s.", c.Ref, missed)
				return
			}
		}
	}
	for _, gap := range g.Inventory.Gaps {
		if gap.Kind == graph.WholeAccount && (c.Account == "" || c.Account == gap.Account) {
			f.say("%s was not found, but account %s was not scanned.", c.Ref, gap.Account)
			return
		}
	}
	if c.Guessed {
		f.say("%s was not found in %s. It has probably gone, but the log does not show for sure that AWS calls it that.", c.Ref, searched(g, c))
		return
	}
	f.Verdict = AlreadyGone
	f.say("%s is already gone from %s.", c.Ref, searched(g, c))
}

// notLookedAt says why the scan could have missed a resource of this kind, or returns "". An empty region means every scanned region.
func notLookedAt(g *graph.Graph, a graph.Account, region, kind string) string {
	if !slices.ContainsFunc(g.Inventory.Kinds, func(k graph.Kind) bool { return k.Name == kind }) {
		return "this scan does not cover the kind " + kind
	}
	regions := a.Regions
	switch {
	case g.Kind(kind).Global:
		regions = []string{graph.Global}
	case region != "" && !slices.Contains(a.Regions, region):
		return "its region was not scanned; add --region " + region
	case region != "":
		regions = []string{region}
	}
	for _, gap := range slices.Concat(g.Inventory.Gaps, g.Inventory.Blind) {
		if !gap.Detail && gap.Account == a.ID && gap.Kind == kind && (gap.Region == graph.Global || slices.Contains(regions, gap.Region)) {
			return gap.String()
		}
	}
	for _, region := range regions {
		// Around counts too: a narrow look for this resource lists enough of its kind to find it.
		covers := func(l graph.Listing) bool {
			here := l.Account == a.ID && (l.Region == region || region == graph.Global)
			return here && (slices.Contains(l.Kinds, kind) || slices.Contains(l.Around, kind))
		}
		if !slices.ContainsFunc(g.Inventory.Listed, covers) {
			return fmt.Sprintf("%s (%s) was not listed", kind, region)
		}
	}
	return ""
}

func searched(g *graph.Graph, c clue.Clue) string {
	first := g.Inventory.Accounts[0]
	if c.Region == "" && first.AllRegions && len(g.Inventory.Accounts) == 1 {
		return "account " + first.ID + " (every enabled region)"
	}
	return g.Scope()
}
