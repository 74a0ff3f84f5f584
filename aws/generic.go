package aws

import (
	"context"
	"slices"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/kinds/cloudcontrol"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// This file adds to a scan the types that have no kind. generic_read.go reads their resources again.

// Generic says which types of no kind a scan lists, through Cloud Control.
type Generic struct {
	Types []string // as TypeNamed spells them
	Deep  bool     // every type of every service that has left a trace
	Refs  []string // possible identifiers, for one of Types that cannot be listed
}

// alsoList makes later scans list some types of no kind in a region, if they cover that region. A global type is listed once.
// Call it before any scan has the account.
func (a *account) alsoList(region string, typeNames ...string) {
	if a.billedTypes == nil {
		a.billedTypes = map[string][]string{}
	}
	for _, t := range typesOf(typeNames) {
		at := region
		if t.Global() {
			at = graph.Global
		}
		a.billedTypes[at] = val.Union(a.billedTypes[at], []string{t.Name})
	}
}

// typesOf returns the types of no kind among some names.
func typesOf(typeNames []string) []*cftypes.Type {
	return val.Where(val.Map(typeNames, cftypes.Named), func(t *cftypes.Type) bool { return t != nil && t.Kind() == "" })
}

// wanted returns what to list in a region. deep has the names of the types that Generic.Deep adds.
func (a *account) wanted(region string, deep []string) cloudcontrol.Wanted {
	here := func(typeNames []string) []*cftypes.Type {
		return val.Where(typesOf(typeNames), func(t *cftypes.Type) bool { return t.Global() == (region == graph.Global) })
	}
	return cloudcontrol.Wanted{Types: here(val.Union(a.generic.Types, deep, a.billedTypes[region])), Named: here(a.generic.Types),
		Refs: a.generic.Refs}
}

// listGeneric lists each account's types of no kind, given what its kinds have shown. It reports whether there were any to list.
func (sc *scan) listGeneric(ctx context.Context, inv graph.Inventory) (listed bool, err error) {
	type place struct {
		at *api.Site
		cloudcontrol.Wanted
	}
	var places []place
	for _, a := range sc.accounts {
		var deep []string
		if a.generic.Deep {
			deep = val.Map(cloudcontrol.ListableOf(cloudcontrol.ServicesInUse(inv.Resources, &a.Access)...),
				func(t *cftypes.Type) string { return t.Name })
		}
		for _, region := range append(slices.Clip(a.Regions), graph.Global) {
			if w := a.wanted(region, deep); len(w.Types) > 0 {
				places = append(places, place{a.Site(region), w})
			}
		}
	}
	if len(places) == 0 {
		return false, nil
	}
	sc.count(0, len(places))
	inquiry := freshInquiry(inv)
	listings, err := api.Gather(places, func(p place) ([]cloudcontrol.Listing, error) {
		defer sc.count(1, 0)
		found, err := askAt(ctx, inquiry, p.at, func(a *kind.Asking) (cloudcontrol.Listing, error) { return cloudcontrol.List(a, p.Wanted) })
		if err != nil {
			err = sc.account(p.at.Account.ID).explain(err)
		}
		return []cloudcontrol.Listing{found}, err
	})
	sc.mu.Lock()
	defer sc.mu.Unlock()
	for i, found := range listings {
		at := places[i].at
		sc.settled.generic, sc.settled.Blind = append(sc.settled.generic, found.Rows...), append(sc.settled.Blind, found.Blind...)
		sc.settled.Listed = append(sc.settled.Listed, graph.Listing{Account: at.Account.ID, Region: at.Region, Kinds: found.Listed})
	}
	return true, api.Worst(context.Cause(ctx), err)
}

// count adds to the scan's progress.
func (sc *scan) count(done, total int) {
	sc.mu.Lock()
	sc.done, sc.total = sc.done+done, sc.total+total
	sc.mu.Unlock()
	sc.report()
}

// freshInquiry shares no answer with vetting, whose memory may be minutes old.
func freshInquiry(inv graph.Inventory) *kind.Inquiry {
	return kind.NewInquiry(&kind.Memory{}, graph.Vetting{Inventory: inv})
}

// askAt makes some reads at a site.
func askAt[T any](ctx context.Context, in *kind.Inquiry, at *api.Site, read func(*kind.Asking) (T, error)) (found T, err error) {
	in.Ask(ctx, kind.Question{Ask: func(a *kind.Asking) error {
		found, err = read(a)
		return nil
	}}, at, nil)
	return found, err
}

// addGeneric adds the generic rows to the resources, each in place of the tagging API's entry for it.
func (f *findings) addGeneric() {
	if len(f.generic) == 0 {
		return
	}
	// A narrow look must find its subjects under the keys that their plan has.
	rows := cloudcontrol.Join(f.generic, slices.Concat(f.subjects, f.Resources), len(f.subjects) > 0)
	replaced, byPlace := map[[2]string]bool{}, map[graph.Key]*kind.Listing{}
	for _, row := range rows {
		replaced[[2]string{row.Account, row.ARN}] = row.ARN != ""
		if byPlace[row.Place()] == nil {
			byPlace[row.Place()] = &kind.Listing{Resources: []*graph.Resource{row.Resource}, Texts: map[graph.Key][]kind.Text{}}
			f.listings = append(f.listings, byPlace[row.Place()])
		}
		byPlace[row.Place()].Texts[row.Key] = row.Texts()
	}
	f.Resources = slices.DeleteFunc(f.Resources, func(r *graph.Resource) bool { return r.Stray() && replaced[[2]string{r.Account, r.ARN}] })
	f.Resources = append(f.Resources, val.Map(rows, func(row cloudcontrol.Row) *graph.Resource { return row.Resource })...)
}
