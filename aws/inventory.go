package aws

import (
	"cmp"
	"errors"
	"slices"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/kinds/cloudcontrol"
	"unsnarl/aws/internal/mention"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// findings is the merged result of some scanParts.
type findings struct {
	graph.Inventory
	indexed  []*graph.Resource // what the tagging API lists
	listings []*kind.Listing   // the non-empty listings, with their text to search for mentions
	generic  []cloudcontrol.Row
	subjects []*graph.Resource // the generic resources that a narrow look is for, as their plan has them
}

func (f *findings) add(parts []*scanPart) {
	listedAt := map[*api.Site]int{}
	for _, part := range parts {
		at := part.look.Site
		if _, ok := listedAt[at]; !ok {
			listedAt[at] = len(f.Listed)
			f.Listed = append(f.Listed, graph.Listing{Account: at.Account.ID, Region: at.Region})
		}
		part.record(&f.Inventory, &f.Listed[listedAt[at]])
		switch {
		case part.listing == nil || len(part.listing.Resources) == 0:
		case part.kind == graph.Unsupported:
			f.indexed = append(f.indexed, part.listing.Resources...)
		default:
			f.Resources = append(f.Resources, part.listing.Resources...)
			f.listings = append(f.listings, part.listing)
		}
	}
}

// inventory returns the resources found so far, with the record of what was and was not listed.
func (sc *scan) inventory() graph.Inventory {
	sc.mu.Lock()
	was := sc.settled
	all := findings{indexed: slices.Clone(was.indexed), listings: slices.Clone(was.listings), Inventory: graph.Inventory{
		Taken: sc.began, Kinds: slices.Clone(kind.Infos()), Resources: append(make([]*graph.Resource, 0, sc.found), was.Resources...),
		Gaps: append([]graph.Gap{}, was.Gaps...), Blind: slices.Clone(was.Blind), Listed: append([]graph.Listing{}, was.Listed...),
	}}
	all.generic, all.subjects, all.Blind = was.generic, was.subjects, slices.Clone(was.Blind)
	all.add(sc.parts)
	for _, a := range sc.waiting {
		all.Gaps = append(all.Gaps, graph.Gap{Account: a.ID, Region: graph.Global, Kind: graph.WholeAccount, Pending: true})
	}
	sc.mu.Unlock()

	all.Accounts = val.Map(sc.accounts, func(a *account) graph.Account { return a.Account })
	// Accounts finish in any order, so sort to keep the result deterministic.
	byAccount := func(a, b graph.Gap) int { return cmp.Compare(a.Account, b.Account) }
	slices.SortStableFunc(all.Gaps, byAccount)
	slices.SortStableFunc(all.Blind, byAccount)
	all.Resources = append(all.Resources, uncovered(all.indexed, all.Inventory)...)
	all.addGeneric()
	mention.Link(all.Resources, all.listings)
	return all.Inventory
}

// record notes a scanPart in the inventory as listed, as a gap or as a blind spot.
func (part *scanPart) record(inv *graph.Inventory, listed *graph.Listing) {
	at, found := part.look.Site, part.listing
	failures := &inv.Gaps
	if kind.Named(part.kind).Info().Rare && !part.required {
		failures = &inv.Blind
	}
	switch {
	case found == nil:
		inv.Gaps = append(inv.Gaps, graph.Gap{Account: at.Account.ID, Region: at.Region, Kind: part.kind, Pending: true})
		return
	case errors.Is(found.Err, kind.ErrTooMany):
		return
	case found.Err != nil:
		*failures = append(*failures, at.Gap(part.kind, found.Err))
		return
	case part.around:
		listed.Around = append(listed.Around, part.kind)
	default:
		listed.Kinds = append(listed.Kinds, part.kind)
	}
	if found.DetailErr != nil {
		gap := at.Gap(part.kind, found.DetailErr)
		gap.Detail = true
		*failures = append(*failures, gap)
	}
}

// uncovered returns the tagging API's entries that no kind covers. An entry of a listed kind is dropped: either the listing has it,
// or it is deleted, since the tagging API goes on listing deleted resources.
func uncovered(entries []*graph.Resource, inv graph.Inventory) []*graph.Resource {
	if len(entries) == 0 {
		return nil
	}
	known := make(map[string]bool, len(inv.Resources))
	for _, r := range inv.Resources {
		known[r.ARN] = true
	}
	failed := map[graph.Key]graph.Gap{}
	for _, gap := range slices.Concat(inv.Gaps, inv.Blind) {
		if !gap.Detail && !gap.Pending {
			failed[graph.Key{Account: gap.Account, Region: gap.Region, Kind: gap.Kind}] = gap
		}
	}
	var rows []*graph.Resource
	for _, entry := range entries {
		if known[entry.ARN] {
			continue
		}
		known[entry.ARN] = true
		k := kind.Named(names.KindOf(entry.ARN))
		if k == nil {
			rows = append(rows, entry)
			continue
		}
		gap, hidden := failed[graph.Key{Account: entry.Account, Region: regionFor(k.Info(), entry.Region), Kind: k.Info().Name}]
		if hidden {
			row := *entry
			row.Holders = []graph.Holder{{ID: row.ID, Kind: gap.Kind, Reason: "only the tagging API shows it: " + gap.String(),
				WayOut: graph.WayOut{Advice: "scan again once that listing works"}}}
			rows = append(rows, &row)
		}
	}
	return rows
}

// regionFor returns region, or Global for a global kind.
func regionFor(k graph.Kind, region string) string {
	if k.Global {
		return graph.Global
	}
	return region
}
