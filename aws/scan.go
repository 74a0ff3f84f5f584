package aws

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"unsnarl/graph"
)

// scan is a set of listings in progress.
type scan struct {
	accounts []*account
	began    time.Time
	progress func(graph.ScanProgress)

	mu    sync.Mutex
	parts []*scanPart
	done  int
	found int
}

// scanPart is one kind at one site.
type scanPart struct {
	look     *look
	kind     string
	required bool // resources of it are known to be here, so the service must answer
	listing  *listing
}

// Scan lists every kind in every region of the session, all at once.
func (s *Session) Scan(ctx context.Context, progress func(graph.ScanProgress)) (graph.Inventory, error) {
	accounts, err := s.connect(ctx)
	if err != nil {
		return graph.Inventory{}, err
	}
	sc := &scan{accounts: accounts, began: time.Now(), progress: progress}
	for _, a := range accounts {
		sc.add(a.looks(ctx, a.Regions, nil), kindNames())
	}
	return sc.run(ctx)
}

// looks starts a look at each region, and one at the global services.
func (a *account) looks(ctx context.Context, regions []string, f *focus) []*look {
	return mapped(append(slices.Clip(regions), graph.Global), func(region string) *look { return newLook(ctx, a.site(region), f) })
}

func (sc *scan) add(looks []*look, kinds []string) {
	for _, l := range looks {
		for _, name := range kinds {
			if registry[name].info().Global == (l.region == graph.Global) {
				sc.parts = append(sc.parts, &scanPart{look: l, kind: name, required: l.focus.expects(l.region, name)})
			}
		}
	}
}

// headStart keeps the load balancers' listings ahead of a hundred other calls.
// Theirs is the longest chain under the tightest limit, so it sets a scan's time.
const headStart = 25 * time.Millisecond

func (sc *scan) run(ctx context.Context) (graph.Inventory, error) {
	sc.finish(nil, nil)
	var parts sync.WaitGroup
	for _, part := range sc.parts {
		parts.Go(func() {
			if !slices.Contains(nearKinds, part.kind) {
				time.Sleep(headStart)
			}
			found := registry[part.kind].collect(part.look)
			if errors.Is(found.err, errNotOffered) && len(found.resources) == 0 && !part.required {
				found.err = nil
			}
			sc.finish(part, &found)
		})
	}
	parts.Wait()
	if ctx.Err() != nil {
		return graph.Inventory{}, context.Cause(ctx)
	}
	for _, part := range sc.parts {
		if err := firstOf(part.listing.err, part.listing.detailErr); errors.Is(err, graph.ErrExpired) {
			return graph.Inventory{}, part.look.explain(err)
		}
	}
	return sc.inventory(), nil
}

func (sc *scan) finish(part *scanPart, found *listing) {
	sc.mu.Lock()
	if part != nil {
		part.listing = found
		sc.done, sc.found = sc.done+1, sc.found+len(found.resources)
		if part.kind == graph.Unsupported {
			sc.found -= len(found.resources) // most turn out to be covered
		}
	}
	now := graph.ScanProgress{Done: sc.done, Total: len(sc.parts), Resources: sc.found, SoFar: sc.inventory}
	sc.mu.Unlock()
	if sc.progress != nil {
		sc.progress(now)
	}
}

func (sc *scan) inventory() graph.Inventory {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	inv := graph.Inventory{Taken: sc.began, Kinds: kindInfos(), Resources: make([]*graph.Resource, 0, sc.found), Gaps: []graph.Gap{}}
	for _, a := range sc.accounts {
		inv.Accounts = append(inv.Accounts, a.Account)
	}
	var indexed []*graph.Resource
	for _, part := range sc.parts {
		at, found := part.look.site, part.listing
		switch {
		case found == nil:
			inv.Gaps = append(inv.Gaps, graph.Gap{Account: at.ID, Region: at.region, Kind: part.kind, Pending: true})
			continue
		case found.err != nil:
			inv.Gaps = append(inv.Gaps, gapFor(at, part.kind, found.err))
		case found.detailErr != nil:
			gap := gapFor(at, part.kind, found.detailErr)
			gap.Detail = true
			inv.Gaps = append(inv.Gaps, gap)
		}
		if part.kind == graph.Unsupported {
			indexed = append(indexed, found.resources...)
		} else {
			inv.Resources = append(inv.Resources, found.resources...)
		}
	}
	inv.Resources = append(inv.Resources, uncovered(indexed, inv)...)
	return inv
}
