package kind

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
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

// Focus narrows a look to what can matter to a few resources.
type Focus struct {
	IDs  map[string]bool // the ids and ARNs of the resources that get their late details
	VPCs map[string]bool // the VPCs in which Near sources are listed; nil means all
	// Subjects is shared by all the regions of one narrow look.
	Subjects *Subjects
}

// Subjects holds the kinds that a narrow look is about, so that a listing can skip what matters only to others.
type Subjects struct {
	mu           sync.Mutex
	kinds, asked map[string]bool
}

// NewSubjects starts with no kind.
func NewSubjects() *Subjects { return &Subjects{kinds: map[string]bool{}, asked: map[string]bool{}} }

// Add records a kind. It reports whether a listing has already skipped work for that kind, and so must be fetched again.
func (s *Subjects) Add(name string) (skipped bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.kinds[name]
	s.kinds[name] = true
	return !known && (s.asked[name] || name == ref.Stack.String() && len(s.asked) > 0)
}

// MayBeAbout reports whether the look needs every link to one of the kinds. That is always so in a full scan, or a look at a stack.
func (f *Focus) MayBeAbout(kinds ...ref.Kind) bool {
	if f == nil || f.Subjects == nil {
		return true
	}
	s := f.Subjects
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kinds[ref.Stack.String()] || slices.ContainsFunc(kinds, func(k ref.Kind) bool { return s.kinds[k.String()] }) {
		return true
	}
	for _, k := range kinds {
		s.asked[k.String()] = true
	}
	return false
}

// Wants reports whether a resource is one that the narrow look was asked about.
func (f *Focus) Wants(r *graph.Resource) bool { return f != nil && (f.IDs[r.ID] || f.IDs[r.ARN]) }

// anew returns a look at the same site, with the same Details and an empty cache.
func (l *Look) anew(f *Focus) *Look {
	other := NewLook(cmp.Or(l.quiet, l).Ctx, l.Site, f)
	other.Details, other.polls = l.Details, l.polls
	return other
}

// listening returns the same look, but one that hands each reply to a listener.
func (l *Look) listening(hear api.Listener) *Look {
	other := *l
	other.Ctx, other.quiet = api.Listening(l.Ctx, hear), l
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
