package cli

import (
	"context"
	"slices"

	"unsnarl/aws"
	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/diagnose"
	"unsnarl/graph/names"
)

// sought returns what the command was asked about, and may have to look for in other regions. An id given with --region has its place.
func (a *app) sought(q *request) []clue.Clue {
	clues := slices.Clone(q.clues)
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

// widen looks in every enabled region for what a scan did not find, by listing only those kinds. It adds the regions
// where something is to the session and reports that. The graph that it returns, if any, has the proof of what is nowhere.
func widen(ctx context.Context, b backend, g *graph.Graph, clues []clue.Clue) (everywhere *graph.Graph, added bool, err error) {
	missing := slices.DeleteFunc(clues, func(c clue.Clue) bool { return !diagnose.Explain(g, c).Elsewhere })
	if len(missing) == 0 || len(g.Inventory.Accounts) > 1 {
		return nil, false, nil
	}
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

// withoutAccount explains a log by its own words, when there is no way into the account.
func (a *app) withoutAccount(ctx context.Context, q *request, cause error) (answer, error) {
	if ctx.Err() != nil || !q.Empty() {
		return answer{}, cause
	}
	a.sayf("unsnarl: %s", cause)
	return a.lookUp(graph.Build(graph.Inventory{}, q.settings), nil, q)
}
