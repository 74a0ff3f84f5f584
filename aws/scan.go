package aws

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// scan is a set of listings in progress.
type scan struct {
	accounts []*account
	began    time.Time
	progress func(graph.ScanProgress)

	mu    sync.Mutex
	parts []*scanPart
	// settled holds the results of the finished accounts, and waiting the accounts not yet begun.
	settled findings
	waiting []*account
	total   int
	done    int
	found   int
}

// scanPart is one kind at one site.
type scanPart struct {
	look     *kind.Look
	kind     string
	depth    kind.Depth
	only     []string // the ids to fetch, if the kind need not be listed
	around   bool     // only what can link to the look's focus was listed
	required bool     // the kind is known to have resources here, so a denied or absent service is a gap
	listing  *kind.Listing
}

// Scan lists every kind in every region of the session.
func (s *Session) Scan(ctx context.Context, progress func(graph.ScanProgress)) (graph.Inventory, error) {
	accounts, err := s.connect(ctx)
	if err != nil {
		return graph.Inventory{}, err
	}
	s.answers.Forget()
	s.justRead.Store(nil)
	sc := &scan{accounts: accounts, waiting: slices.Clone(accounts), began: time.Now(), progress: progress}
	sc.settled.Gaps = slices.Clone(accounts[0].refused)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(accountsAtOnce)
	for _, a := range accounts {
		group.Go(func() error { return sc.whole(groupCtx, a) })
	}
	err = group.Wait()
	if err != nil {
		return graph.Inventory{}, err
	}
	inv := sc.inventory()
	listed, err := sc.listGeneric(ctx, inv)
	if err != nil {
		return graph.Inventory{}, err
	}
	if listed {
		inv = sc.inventory()
	}
	sc.probeAll(ctx, &inv)
	return inv, nil
}

// accountsAtOnce bounds a scan's connections and memory. Each account has rate limits of its own.
const accountsAtOnce = 8

// whole scans one account, and then frees all but the results.
func (sc *scan) whole(ctx context.Context, a *account) error {
	parts := a.partsFor(ctx, append(slices.Clip(a.Regions), graph.Global), kind.Names(), kind.Tagged)
	err := sc.fetch(ctx, parts)
	if err != nil {
		return err
	}
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.settled.add(parts)
	sc.parts = slices.DeleteFunc(sc.parts, func(part *scanPart) bool { return part.look.Account.ID == a.ID })
	if a.Assumed {
		a.Release()
	}
	return nil
}

// toCome estimates the listings of the accounts that are not begun.
func (sc *scan) toCome() int {
	regions := 0
	for _, a := range sc.waiting {
		regions += len(a.Regions)
	}
	return regions * len(kind.Infos())
}

// partsFor makes a scanPart for each kind in each region. Global kinds go only with the region Global.
func (a *account) partsFor(ctx context.Context, regions, kinds []string, depth kind.Depth) []*scanPart {
	var parts []*scanPart
	for _, region := range regions {
		l := kind.NewLook(ctx, a.Site(region), nil)
		for _, name := range kinds {
			if kind.Named(name).Info().Global == (region == graph.Global) {
				parts = append(parts, &scanPart{look: l, kind: name, depth: depth})
			}
		}
	}
	return parts
}

// headStart delays a hundred other calls so that load balancers are listed first.
// Their listing is the longest chain of calls under the tightest rate limit, so it decides how long a scan takes.
const headStart = 25 * time.Millisecond

// fetch adds parts to the scan, and lists them all at once.
func (sc *scan) fetch(ctx context.Context, parts []*scanPart) error {
	sc.mu.Lock()
	sc.parts = append(sc.parts, parts...)
	sc.total += len(parts)
	sc.waiting = slices.DeleteFunc(sc.waiting, func(a *account) bool { return len(parts) > 0 && a.ID == parts[0].look.Account.ID })
	sc.mu.Unlock()
	sc.report()
	var running sync.WaitGroup
	for _, part := range parts {
		running.Go(func() {
			if part.look.Focus == nil && !kind.Named(part.kind).Declared().Near {
				time.Sleep(headStart)
			}
			sc.collect(part)
		})
	}
	running.Wait()
	return sc.failure(ctx, parts)
}

// failure returns an error that must end the scan: cancellation or expired credentials. Other errors only leave gaps.
func (sc *scan) failure(ctx context.Context, parts []*scanPart) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for _, part := range parts {
		for _, err := range []error{part.listing.Err, part.listing.DetailErr, part.listing.UnreadErr} {
			// If the role expires in an organisation's member account, that account gets gaps and the scan goes on.
			if errors.Is(err, graph.ErrExpired) && !sc.account(part.look.Account.ID).Assumed {
				return sc.account(part.look.Account.ID).explain(err)
			}
		}
	}
	return nil
}

func (sc *scan) account(id string) *account {
	return val.Where(sc.accounts, func(a *account) bool { return a.ID == id })[0]
}

func (sc *scan) collect(part *scanPart) {
	k := kind.Named(part.kind)
	var found kind.Listing
	fetched := false
	if len(part.only) > 0 {
		found, fetched = k.CollectOnly(part.look, part.only, part.depth)
	}
	if !fetched {
		found = k.Collect(part.look, part.depth)
	}
	if errors.Is(found.Err, api.ErrNotOffered) && len(found.Resources) == 0 && !part.required {
		found.Err = nil
	}
	partly := errors.Is(found.Err, kind.ErrPartly)
	if partly {
		found.Err = nil
	}
	sc.mu.Lock()
	part.listing = &found
	part.around = part.around || fetched || partly
	sc.done++
	if part.kind != graph.Unsupported { // most of the tagging API's entries duplicate another kind's
		sc.found += len(found.Resources)
	}
	sc.mu.Unlock()
	sc.report()
}

func (sc *scan) report() {
	if sc.progress == nil {
		return
	}
	sc.mu.Lock()
	now := graph.ScanProgress{Done: sc.done, Total: sc.total + sc.toCome(), Resources: sc.found, SoFar: sc.inventory}
	sc.mu.Unlock()
	sc.progress(now)
}
