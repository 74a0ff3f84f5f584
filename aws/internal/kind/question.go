package kind

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Question asks AWS about users that no scan shows. It costs calls, so it is asked only about what would be called an orphan or
// is in a plan: its subjects.
type Question struct {
	// What names the source in a sentence such as "... could not be read": "RAM's shares".
	What string
	// About reports whether the answer can matter to a resource. See AboutKinds.
	About func(*graph.Resource) bool
	Where Where
	// Ask reports what it finds to the Asking. An error is a blind spot of every subject; Asking.Missed reports a narrower one.
	Ask   func(*Asking) error
	Calls []api.Op

	// OnlyUnused asks it only in a review, and only about what is deleted for looking unused; see graph.Vetting.
	OnlyUnused bool
	// OnlyUsed is the same for what --with-used adds.
	OnlyUsed bool
	// holds means that the answer is no mere evidence, so that a delete needs the gaps consent without it. Only a review asks it.
	holds bool
}

// Where says in which regions a question is asked.
type Where int

const (
	InEveryRegion Where = iota // that was scanned, since an id can be named from anywhere
	InItsRegion                // the subject's own
	Globally
)

// AboutKinds is the About of a question that concerns some kinds.
func AboutKinds(kinds ...ref.Kind) func(*graph.Resource) bool {
	return func(r *graph.Resource) bool { return slices.Contains(kinds, ref.Kind(r.Kind)) }
}

// AboutAnything is the About of a question that reads free text, such as scripts.
func AboutAnything(*graph.Resource) bool { return true }

var questions []Question

// RegisterQuestion adds a question. It returns a value so that a declaration can call it.
func RegisterQuestion(q Question) bool {
	questions = append(questions, q)
	return true
}

// Questions lists those that are registered, and those that follow from the kinds' deferred details.
func Questions() []Question { return derivation().questions }

// Holds reports whether a delete needs the gaps consent if the question is not answered.
func (q Question) Holds() bool { return q.holds }

// User is a resource whose text may name a subject, or that is known to use one.
type User struct {
	*graph.Resource
	Texts []Text
	// Changed means that Resource has been read further, and replaces the inventory's.
	Changed bool
}

// Missed is a part of a question that was not answered.
type Missed struct {
	What   string
	Err    error
	About  func(*graph.Resource) bool // the subjects that it concerns; nil means all
	Remedy string                     // see graph.Gap
}

// Answer is what a question found.
type Answer struct {
	Users   []User
	Missed  []Missed
	Shared  map[graph.Key]string
	Doubts  map[graph.Key]string
	Skimmed []string
	Silent  bool // see NothingToAsk
}

// Asking is one question being asked in one region. Any goroutine may call its methods.
type Asking struct {
	*Look
	*Inquiry
	Subjects []*graph.Resource

	mu     sync.Mutex
	answer Answer
}

// Ask asks a question at a site.
func (in *Inquiry) Ask(ctx context.Context, q Question, at *api.Site, subjects []*graph.Resource) Answer {
	a := &Asking{Look: NewLook(ctx, at, &Focus{}), Inquiry: in, Subjects: subjects,
		answer: Answer{Shared: map[graph.Key]string{}, Doubts: map[graph.Key]string{}}}
	a.Missed(Missed{What: q.What, Err: q.Ask(a)})
	return a.answer
}

func (a *Asking) record(change func(*Answer)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change(&a.answer)
}

// Found reports possible users. Their texts are searched for the subjects, and one that neither names nor links to any is dropped.
func (a *Asking) Found(users ...User) {
	a.record(func(found *Answer) { found.Users = append(found.Users, users...) })
}

// Missed reports what could not be read, if m has an error. A service that the region does not offer has no users.
func (a *Asking) Missed(m Missed) {
	if m.Err != nil && !errors.Is(m.Err, api.ErrNotOffered) {
		a.record(func(found *Answer) { found.Missed = append(found.Missed, m) })
	}
}

// NothingToAsk leaves the question out of the list of what was looked at, if so is true: there was no bucket to have a policy.
func (a *Asking) NothingToAsk(so bool) { a.record(func(found *Answer) { found.Silent = so }) }

// Shared reports how other accounts can use a subject: "it is shared through RAM".
func (a *Asking) Shared(subject *graph.Resource, how string) {
	a.record(func(found *Answer) { found.Shared[subject.Key] = how })
}

// Doubt reports a sign that a subject is in use, which makes it a suspect and holds nothing back.
func (a *Asking) Doubt(subject *graph.Resource, why string) {
	a.record(func(found *Answer) { found.Doubts[subject.Key] = why })
}

// StrayReason is why a resource of no kind is held, until Cloud Control has read it.
const StrayReason = "no kind covers it, so unsnarl can delete it only with --allow generic, and only if Cloud Control knows it"

// Outsider makes the row for a user that no kind covers. Give its ARN as id, if it has one, since the tagging API may list it too.
func (a *Asking) Outsider(sort, id, name string, out WayOut) *graph.Resource {
	r := &graph.Resource{Key: graph.Key{Account: a.Account.ID, Region: a.Region, Kind: graph.Unsupported, ID: id},
		Type: sort, Name: name, Unpriced: true, Raw: []byte("{}")}
	if strings.HasPrefix(id, "arn:") {
		r.ARN, r.Console = id, ConsoleURL(a.Account.Partition, id)
	}
	r.Holders = []graph.Holder{{ID: id, Kind: graph.Unsupported, Reason: StrayReason,
		WayOut: out.From(a.Site)}}
	return r
}

// Using returns a user that AWS itself says uses a subject. In the sentence why, {a} is the user and {b} the subject.
func Using(user, subject *graph.Resource, field, why string) User {
	linked := *user
	linked.Links = append(slices.Clip(user.Links), graph.Link{Relation: graph.Uses, Mention: true, Field: field, Why: why, To: RefTo(subject)})
	return User{Resource: &linked}
}

// RefTo names a resource from any region or account.
func RefTo(r *graph.Resource) graph.Ref {
	if r.ARN == "" {
		return graph.Ref{Kind: r.Kind, ID: r.ID, Region: r.Region}
	}
	return graph.Ref{Kind: r.Kind, ID: r.ARN, Region: r.Region}
}

// MostReads is the most resources that a question reads one by one in a region.
const MostReads = 2000

// ReadEach reads some items concurrently, and counts them as progress. With more than MostReads it reads none, and fails.
// With an error it still returns what was read.
func ReadEach[P, T any](a *Asking, items []P, read func(P) ([]T, error)) ([]T, error) {
	if len(items) > MostReads {
		return nil, fmt.Errorf("there are %d, and unsnarl reads at most %d", len(items), MostReads)
	}
	return api.GatherEach(a.Ctx, items, func(it P) ([]T, error) {
		found, err := read(it)
		return found, api.UnlessGone(err)
	})
}

// rememberFor is how long an answer is reused, so that changing a review's consents does not ask again.
const rememberFor = 5 * time.Minute

// Memory holds recent answers, in memory only.
type Memory struct {
	answers  sync.Map // a *memo for each region and key
	listings sync.Map // for each *api.Site, what a narrow look has fetched
}

// Forget makes every question be asked again.
func (m *Memory) Forget() {
	m.answers.Clear()
	m.listings.Clear()
}

// KeepListings lets a glance reuse the listings of a narrow look that has ended.
func (m *Memory) KeepListings(l *Look) { m.listings.Store(l.Site, l.shared) }

type memo struct {
	turn  chan struct{} // a lock, held during the read
	until time.Time
	value any
	err   error
}

// Remember returns what read recently gave for the same key in this region, or else calls it. Of errors, it remembers only lasting ones.
func Remember[T any](a *Asking, key string, read func() (T, error)) (T, error) {
	value, err := a.remember(key, func() (any, error) { return read() })
	return value.(T), err
}

func (a *Asking) remember(key string, read func() (any, error)) (any, error) {
	known, _ := a.Memory.answers.LoadOrStore(graph.Key{Account: a.Account.ID, Region: a.Region, ID: key}, &memo{turn: make(chan struct{}, 1)})
	m := known.(*memo)
	m.turn <- struct{}{}
	defer func() { <-m.turn }()
	if time.Now().After(m.until) {
		m.value, m.err = read()
		lasting := []error{graph.ErrDenied, api.ErrNotOffered, api.ErrLimit}
		if a.Ctx.Err() == nil && (m.err == nil || slices.ContainsFunc(lasting, func(class error) bool { return errors.Is(m.err, class) })) {
			m.until = time.Now().Add(rememberFor)
		}
	}
	return m.value, m.err
}

// QuestionCalls lists the calls of all questions.
func QuestionCalls() []api.Operation {
	return val.Flat(questions, func(q Question) []api.Operation { return operations(q.Calls) })
}
