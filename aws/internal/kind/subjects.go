package kind

import (
	"slices"
	"sync"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Focus narrows a look to what can matter to a few resources.
type Focus struct {
	IDs  map[string]bool // the ids and ARNs of the resources that get their late details
	VPCs map[string]bool // the VPCs in which Near sources are listed; nil means all
	// Subjects is shared by all the regions of one narrow look.
	Subjects *Subjects
}

// Subjects says what a narrow look is about, so that a listing can skip what matters only to others.
type Subjects struct {
	// Exact means that Focus.IDs are the resources' own ids, and not what an operator typed. One that a listing lacks has gone.
	Exact bool
	// Planned holds the resources of the plan that the look checks, if it does. Their last looks will read their tags.
	Planned map[graph.Key]bool
	// Namesakes holds the names of the resources of a recount, which also reads whatever has such a name now.
	Namesakes map[string]bool

	// These hold the replies to the bystanders' details, to each Index, and to the calls that listings make for each parent.
	details, indexed, listed *api.Replies
	review                   *Subjects // see Reuse
	mattered                 map[graph.Key]bool
	matteredAs               map[string]bool // their ids, ARNs, names and aliases

	crowd        int
	mu           sync.Mutex
	kinds, asked map[string]bool
	involved     map[graph.Key]bool // these are no bystanders, although the look did not begin with them
}

// NewSubjects starts with no kind. More than crowd resources of a kind are a crowd.
func NewSubjects(crowd int) *Subjects {
	return &Subjects{details: &api.Replies{}, indexed: &api.Replies{}, listed: &api.Replies{}, crowd: crowd,
		kinds: map[string]bool{}, asked: map[string]bool{}, involved: map[graph.Key]bool{}}
}

// Add records a kind. It reports whether a listing has already skipped work for that kind, and so must be fetched again.
func (s *Subjects) Add(name string) (skipped bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.kinds[name]
	s.kinds[name] = true
	return !known && s.asked[name]
}

// Involve makes the next listing read a bystander in full.
func (s *Subjects) Involve(key graph.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.involved[key] = true
}

func (s *Subjects) isInvolved(key graph.Key) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.involved[key]
}

// MayBeAbout reports whether the look needs every link to one of the kinds. That is always so in a full scan, or a look at a stack.
func (f *Focus) MayBeAbout(kinds ...ref.Kind) bool {
	return f.isAbout(append(val.Map(kinds, ref.Kind.String), ref.Stack.String()))
}

// isAbout is the same for the kinds that the look is about so far. If it later turns out to be about one of these, it starts over.
func (f *Focus) isAbout(kinds []string) bool {
	if f == nil || f.Subjects == nil {
		return true
	}
	s := f.Subjects
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.ContainsFunc(kinds, func(name string) bool { return s.kinds[name] }) {
		return true
	}
	for _, name := range kinds {
		s.asked[name] = true
	}
	return false
}

// Wants reports whether a resource is one that the narrow look was asked about.
func (f *Focus) Wants(r *graph.Resource) bool { return f != nil && (f.IDs[r.ID] || f.IDs[r.ARN]) }

// needsOwnTags reports whether the look must have a resource's tags from its own service, and not from the tagging API.
func (f *Focus) needsOwnTags(r *graph.Resource) bool {
	return f.Wants(r) && (f.Subjects == nil || !f.Subjects.Planned[r.Key])
}
