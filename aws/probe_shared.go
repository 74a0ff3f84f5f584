package aws

import (
	"cmp"
	"context"
	"slices"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// sweepsGlobal is true of a link by which --sweep deletes a global resource with its user. Other regions must then be searched for
// users too: one DNS record validates a domain's certificates in every region.

func sweepsGlobal(link graph.Link) bool { return link.Sweep == graph.SweepB && needsGlobal(link) }

// needsGlobal is true of a link to something global, such as a role, without which its declarer would break.
func needsGlobal(link graph.Link) bool {
	to := kind.Named(link.To.Kind)
	holds := link.Relation == graph.Uses && !link.Weak || link.Relation == graph.Blocks
	return holds && !link.Reverse && to != nil && to.Info().Global
}

// farUsers lists, in the unscanned regions, each kind that has a sweepsGlobal link in the inventory.
func (a *account) farUsers(ctx context.Context, inv *graph.Inventory) []*graph.Resource {
	// A failure here is not a gap: a review says which regions were checked.
	far, _ := a.listElsewhere(ctx, a.kindsThatLink(*inv, sweepsGlobal), nil)
	return far.Resources
}

// kindsThatLink returns the regional kinds of which some resource has a link that counts.
func (a *account) kindsThatLink(inv graph.Inventory, counts func(graph.Link) bool) []string {
	var kinds []string
	for _, r := range inv.Resources {
		if r.Account == a.ID && r.Region != graph.Global && !slices.Contains(kinds, r.Kind) && slices.ContainsFunc(r.Links, counts) {
			kinds = append(kinds, r.Kind)
		}
	}
	return kinds
}

// listElsewhere lists some kinds in the enabled regions that were not scanned. It also searches their text for the sought resources.
func (a *account) listElsewhere(ctx context.Context, kinds []string, sought []*graph.Resource) (graph.Inventory, error) {
	if len(kinds) == 0 {
		return graph.Inventory{}, nil
	}
	enabled, err := a.enabledRegions(ctx)
	if err != nil {
		return graph.Inventory{}, err
	}
	others := val.Where(enabled, func(region string) bool { return !slices.Contains(a.Regions, region) })
	sc := &scan{accounts: []*account{a}}
	sc.settled.Resources = sought
	if err := sc.fetch(ctx, a.partsFor(ctx, others, kinds, kind.Linked)); err != nil {
		return graph.Inventory{}, err
	}
	return sc.inventory(), nil
}

// markFarUse sets Breaks on each global resource that has a user in an unscanned region.
func markFarUse(resources, users []*graph.Resource, counts func(graph.Link) bool) {
	served := map[graph.Key]*graph.Resource{}
	for _, user := range val.Where(users, func(user *graph.Resource) bool { return !user.Deleting }) {
		for _, link := range val.Where(user.Links, counts) {
			served[graph.Key{Account: user.Account, Kind: link.To.Kind, ID: link.To.ID}] = user
		}
	}
	for i := 0; i < len(resources) && len(served) > 0; i++ {
		r := resources[i]
		for _, name := range append([]string{r.ID, r.ARN}, r.Aliases...) {
			user := served[graph.Key{Account: r.Account, Kind: r.Kind, ID: name}]
			if user != nil && r.Breaks == "" {
				marked := *r
				marked.Breaks = text.Clean(kind.Named(user.Kind).Info().Noun + " " + cmp.Or(user.Name, user.ID) + " in " + user.Region + " needs it")
				resources[i] = &marked
			}
		}
	}
}
