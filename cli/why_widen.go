package cli

import (
	"context"
	"errors"
	"slices"

	"unsnarl/aws"
	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/diagnose"
	"unsnarl/graph/names"
)

// sought returns the clues and refs to search for in other regions. Refs are left out if --region was given.
func (a *app) sought(q *request) []clue.Clue {
	clues := slices.Clone(q.clues())
	if len(a.flags.regions) > 0 {
		return clues
	}
	for _, ref := range q.Refs {
		id := names.Unmistakable(ref)
		c := clue.Clue{Ref: id, Kind: names.KindOf(id), Region: names.ReadPasted(ref).Region}
		if c.Kind == "" && len(q.Kinds) == 1 {
			c.Kind = q.Kinds[0]
		}
		clues = append(clues, c)
	}
	return clues
}

// widen searches every enabled region for the clues that g lacks, listing only their kinds. It adds the regions with a match to the
// session, and reports whether it added any. The graph that it returns, if any, shows which resources exist in no region.
func (a *app) widen(ctx context.Context, b backend, g *graph.Graph, clues []clue.Clue) (everywhere *graph.Graph, added bool, err error) {
	missing := slices.DeleteFunc(clues, func(c clue.Clue) bool { return !diagnose.Explain(g, c).Elsewhere })
	if len(missing) == 0 || len(g.Inventory.Accounts) > 1 {
		return nil, false, nil
	}
	ctx, wait := a.startWait(ctx, "Searching the other regions")
	defer func() { err = wait.end(err) }()
	// Without the list of regions, as in a snapshot, the answer stays unknown and says what was scanned.
	if b.Switch(ctx, nil, []string{aws.AllRegions}) != nil {
		return nil, false, ctx.Err()
	}
	everywhere, err = listEverywhere(ctx, b, missing)
	if err != nil {
		return nil, false, err
	}
	regions := slices.Clone(g.Inventory.Accounts[0].Regions)
	for _, c := range missing {
		for _, n := range diagnose.Explain(everywhere, c).Nodes {
			if !slices.Contains(regions, n.Region) {
				regions, added = append(regions, n.Region), true
			}
		}
	}
	return everywhere, added, b.Switch(ctx, nil, regions)
}

func listEverywhere(ctx context.Context, b backend, clues []clue.Clue) (*graph.Graph, error) {
	accounts, err := b.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	var items []graph.Item
	for _, region := range accounts[0].Regions {
		for _, c := range clues {
			for _, kind := range c.Kinds() {
				items = append(items, graph.Item{Key: graph.Key{Account: accounts[0].ID, Region: region, Kind: kind, ID: c.Ref}})
			}
		}
	}
	inv, err := b.Recount(ctx, items)
	return graph.Build(inv, graph.Settings{}), err
}

// withoutAccount explains a log from its text alone, when the account cannot be reached.
func (a *app) withoutAccount(ctx context.Context, q *request, cause error) (answer, error) {
	if ctx.Err() != nil || errors.As(cause, &interrupted{}) || !q.Empty() {
		return answer{}, cause
	}
	a.sayf("unsnarl: %s", cause)
	return a.lookUp(graph.Build(graph.Inventory{}, q.settings), nil, q)
}
