package aws

import (
	"context"
	"maps"
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/clue"
)

// focus narrows a look to what can matter to a few resources.
type focus struct {
	ids    map[string]bool    // the resources that get their late details
	listed map[graph.Key]bool // the regions and kinds that they are in
	vpcs   map[string]bool    // where load balancers are opened up; nil means everywhere
}

func (f *focus) wants(r *graph.Resource) bool { return f != nil && (f.ids[r.ID] || f.ids[r.ARN]) }

func (f *focus) expects(region, kind string) bool {
	return f != nil && f.listed[graph.Key{Region: region, Kind: kind}]
}

// near keeps the parents whose children can touch the focus. Listeners and
// targets take a call for each parent, and reach nothing in another VPC.
func near[P any](parents source[P], vpc func(P) *string) source[P] {
	return derive(parents, func(l *look, all []P) []P {
		if l.focus == nil || l.focus.vpcs == nil {
			return all
		}
		return slices.DeleteFunc(slices.Clone(all), func(p P) bool { return str(vpc(p)) != "" && !l.focus.vpcs[str(vpc(p))] })
	})
}

// nearKinds are listed through near.
var nearKinds = words("listener listener-rule target-registration")

func (f *focus) include(kind, vpc string) {
	reaches := func(name string) bool { return name == kind || slices.Contains(registry[name].info().Touches, kind) }
	switch {
	case f.vpcs == nil:
	case vpc != "":
		f.vpcs[vpc] = true
	case kind == "stack" || slices.ContainsFunc(nearKinds, reaches):
		f.vpcs = nil
	}
}

// touching returns some kinds, all that could hold them however indirectly,
// and what those are within.
func touching(seeds []string) []string {
	if slices.Contains(seeds, "stack") {
		return slices.DeleteFunc(kindNames(), func(name string) bool { return name == graph.Unsupported })
	}
	held := map[string]bool{}
	for _, name := range seeds {
		held[name] = true
		// Who relies on an attachment is known from who relies on its whole.
		for _, whole := range registry[name].within() {
			held[whole] = held[whole] || registry[name].info().Attachment
		}
	}
	for grew := true; grew; {
		grew = false
		for name, k := range registry {
			info := k.info()
			holds := slices.ContainsFunc(info.Touches, func(touched string) bool { return held[touched] }) || info.Interfaces && held["network-interface"]
			if holds && !held[name] {
				held[name], grew = true, true
			}
		}
	}
	maps.DeleteFunc(held, func(_ string, is bool) bool { return !is })
	all := append(slices.Collect(maps.Keys(held)), "vpc", "stack")
	if slices.ContainsFunc(seeds, func(name string) bool { return registry[name].info().Interfaces }) {
		all = append(all, "network-interface") // they go with it, and a run waits for them
	}
	for i := 0; i < len(all); i++ {
		if k := registry[all[i]]; k != nil {
			all = append(all, slices.DeleteFunc(slices.Clone(k.within()), func(name string) bool { return slices.Contains(all, name) })...)
		}
	}
	return slices.DeleteFunc(union(all, nil), func(name string) bool { return registry[name] == nil })
}

// Look scans what could block, use, manage or protect the items.
func (s *Session) Look(ctx context.Context, items []graph.Item) (graph.Inventory, error) {
	return s.lookAt(ctx, items, true)
}

// Recount lists the items' own kinds again, and nothing else.
func (s *Session) Recount(ctx context.Context, items []graph.Item) (graph.Inventory, error) {
	return s.lookAt(ctx, items, false)
}

func (s *Session) lookAt(ctx context.Context, items []graph.Item, around bool) (graph.Inventory, error) {
	if len(items) == 0 {
		return graph.Inventory{Kinds: kindInfos()}, nil
	}
	f := &focus{ids: map[string]bool{}, listed: map[graph.Key]bool{}, vpcs: map[string]bool{}}
	var a *account
	var regions, kinds []string
	for _, item := range items {
		f.ids[item.ID] = around
		if key := (graph.Key{Region: item.Region, Kind: item.Kind}); !f.listed[key] {
			_, at, err := s.locate(ctx, item.Key)
			if err != nil {
				return graph.Inventory{}, err
			}
			a, f.listed[key] = at.account, true
			regions, kinds = append(regions, item.Region), append(kinds, item.Kind)
		}
		f.include(item.Kind, item.VPC)
	}
	if around {
		kinds = touching(kinds)
	}
	// A global resource can be used from any region of the session.
	if around && slices.Contains(regions, graph.Global) {
		regions = append(regions, a.Regions...)
	}
	regions = slices.DeleteFunc(union(regions, nil), func(region string) bool { return region == graph.Global })
	sc := &scan{accounts: []*account{a}, began: time.Now()}
	sc.add(a.looks(ctx, regions, f), union(kinds, nil))
	return sc.run(ctx)
}

// ScanAround lists only what can matter to the resources that refs name. It
// reports false if a ref does not tell its kind, as a name does not.
func (s *Session) ScanAround(ctx context.Context, refs []string, progress func(graph.ScanProgress)) (graph.Inventory, bool, error) {
	kinds := mapped(refs, clue.KindOf)
	if len(refs) == 0 || slices.ContainsFunc(kinds, func(kind string) bool { return registry[kind] == nil }) {
		return graph.Inventory{}, false, nil
	}
	accounts, err := s.connect(ctx)
	if err != nil {
		return graph.Inventory{}, false, err
	}
	sc := &scan{accounts: accounts, began: time.Now(), progress: progress}
	for _, a := range accounts {
		f := &focus{ids: map[string]bool{}, vpcs: map[string]bool{}}
		looks := a.looks(ctx, a.Regions, f)
		for i, ref := range refs {
			f.ids[ref] = true
			f.include(kinds[i], vpcOf(looks, kinds[i], ref))
		}
		sc.add(looks, touching(kinds))
	}
	inv, err := sc.run(ctx)
	return inv, true, err
}

// vpcOf finds a resource's VPC from listings that the scan needs anyway.
func vpcOf(looks []*look, kind, ref string) string {
	if slices.Contains(nearKinds, kind) {
		kind, ref = "load-balancer", balancerOf(ref)
	}
	vpcs, _ := gather(looks, func(l *look) (found []string, _ error) {
		if registry[kind].info().Global || l.region == graph.Global {
			return nil, nil
		}
		for _, r := range registry[kind].peek(l) {
			if r.ID == ref || r.ARN == ref {
				found = append(found, r.VPC)
			}
		}
		return found, nil
	})
	if len(vpcs) != 1 {
		return ""
	}
	return vpcs[0]
}
