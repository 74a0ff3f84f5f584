package kind

import (
	"cmp"
	"context"
	"sync"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// Look is one read of one region of an account. Within it each Source is fetched once, however many kinds need it.
type Look struct {
	Ctx context.Context
	*api.Site
	Focus   *Focus        // nil in a full scan
	Details graph.Details // how much to read of the resources that get their late details

	// shared and near cache a *fetching for each *Origin. near has the results that depend on Focus.VPCs.
	shared *sync.Map
	near   *sync.Map
	// quiet is the look that this one listens in on, if it does. Shared listings are about many resources, so they are fetched with that.
	quiet *Look
	// bystander is set while the look reads one; see crowd.go.
	bystander *bystander

	polls   bool               // it reads known resources again; see Handler.Refresh
	filters map[*Origin]filter // narrows an EC2 listing, in a poll
}

func NewLook(ctx context.Context, s *api.Site, f *Focus) *Look {
	return &Look{Ctx: ctx, Site: s, Focus: f, shared: &sync.Map{}, near: &sync.Map{}, filters: map[*Origin]filter{}}
}

// Narrowed reports whether a listing has a filter in this look, as it has in a poll.
func (l *Look) Narrowed(o *Origin) bool {
	_, narrowed := l.filters[o]
	return narrowed
}

// Polls reports whether the look only reads known resources again.
func (l *Look) Polls() bool { return l.polls }

// anew returns a look at the same site, with the same Details and an empty cache.
func (l *Look) anew(f *Focus) *Look {
	other := NewLook(cmp.Or(l.quiet, l).Ctx, l.Site, f)
	other.Details, other.polls = l.Details, l.polls
	return other
}

// listening returns the same look, but one that hands each reply to a listener.
func (l *Look) listening(hear api.Listener) *Look { return l.withContext(api.Listening(l.Ctx, hear)) }

// withContext returns the same look, with another context for all but the shared listings.
func (l *Look) withContext(ctx context.Context) *Look {
	other := *l
	other.Ctx, other.quiet = ctx, cmp.Or(l.quiet, l)
	return &other
}

// InVPCs returns a look at other VPCs. It shares all that this one has fetched, except what depends on the VPCs.
func (l *Look) InVPCs(vpcs map[string]bool) *Look {
	other := l.anew(&Focus{IDs: l.Focus.IDs, VPCs: vpcs, Subjects: l.Focus.Subjects})
	other.shared = l.shared
	return other
}

func (l *Look) resultsFor(o *Origin) *sync.Map {
	if o.near {
		return l.near
	}
	return l.shared
}
