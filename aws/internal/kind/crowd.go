package kind

import (
	"slices"
	"sync/atomic"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// A narrow look often has to list a whole kind, because any of its resources could link to a subject. If they are a crowd, those
// that the look is not about are bystanders, and it reads only the details of theirs that could show such a link.

// bystander is the state of one while it is read.
type bystander struct {
	// going is its kind, if it is in a later portion of the plan. A plan of very many of a kind would otherwise read them all
	// before its first write, so its links to its own kind are left for its own portion.
	going  string
	passed atomic.Bool // some of its details were passed over
}

// crowded reports whether a listing is too long for a narrow look to read all of it alike.
func (f *Focus) crowded(count int) bool {
	return f != nil && f.Subjects != nil && count > f.Subjects.crowd
}

// standingBy returns the look with which to read a resource of a crowd.
func (l *Look) standingBy(r *graph.Resource) *Look {
	s := l.Focus.Subjects
	if l.Focus.Wants(r) || s.isInvolved(r.Key) {
		return l
	}
	other := l.withContext(api.Remembering(l.Ctx, s.details))
	other.bystander = &bystander{going: val.Of(val.When(s.Planned[r.Key], r.Kind))}
	return other
}

// passesOver reports whether a detail whose links lead only to some kinds can be left unread, and notes it if so.
func (l *Look) passesOver(kinds []string) bool {
	if l.bystander == nil || l.Focus.isAbout(val.Where(kinds, func(name string) bool { return name != l.bystander.going })) {
		return false
	}
	l.bystander.passed.Store(true)
	return true
}

// passesOverAll is the same for all the details of a kind that has an Index, which tells which of them are involved.
func (k *Handler) passesOverAll(l *Look) bool {
	if l.bystander == nil || k.index.ask == nil {
		return false
	}
	l.bystander.passed.Store(true)
	return true
}

// LinksOnlyTo says which kinds the links of a detail can lead to, so that a bystander's need not be read. Shows implies it.
func LinksOnlyTo[T any](d Detail[T], kinds ...ref.Kind) Detail[T] {
	return Detail[T]{linkingOnlyTo(d.all, val.Map(kinds, ref.Kind.String))}
}

// Unlinked is for a detail that tells only of the resource itself, such as its price, and so is never read of a bystander.
func Unlinked[T any](d Detail[T]) Detail[T] { return LinksOnlyTo(d) }

func linkingOnlyTo(all []detail, kinds []string) []detail {
	return val.Map(all, func(d detail) detail {
		narrowed := d.wrapping(func(l *Look, it item) error {
			if l.passesOver(kinds) {
				return nil
			}
			return d.fetch(l, it)
		})
		narrowed.onlyTo = kinds
		return narrowed
	})
}

// Index asks AWS which resources of a kind are linked to some others, for a kind whose details can link to anything.
type Index struct {
	calls []api.Operation
	ask   func(l *Look, crowd, subjects []*graph.Resource) (linked []*graph.Resource, ok bool)
}

// NewIndex makes an Index of a function, given the calls that it makes. The function returns the resources of the crowd that are
// linked to a subject. It reports false if it cannot tell, or not more cheaply than by reading them all.
func NewIndex(ask func(l *Look, crowd, subjects []*graph.Resource) ([]*graph.Resource, bool), calls ...api.Op) Index {
	return Index{operations(calls), ask}
}

// Involved returns the bystanders of a listing that must be read in full after all: those that the look turns out to be about, and
// those that the kind's Index finds for the resources that matter.
func (k *Handler) Involved(l *Look, found *Listing, about map[graph.Key]bool, matter []*graph.Resource) []*graph.Resource {
	passed := val.Where(found.Resources, func(r *graph.Resource) bool { return found.Passed[r.Key] })
	if k.index.ask == nil || len(passed) == 0 {
		return val.Where(passed, func(r *graph.Resource) bool { return about[r.Key] })
	}
	here := val.Where(matter, func(r *graph.Resource) bool {
		return r.Account == l.Account.ID && (r.Region == l.Region || r.Region == graph.Global)
	})
	linked, ok := k.index.ask(l.withContext(api.Remembering(l.Ctx, l.Focus.Subjects.indexed)), found.Resources, here)
	if !ok {
		return passed
	}
	linked = append(linked, here...)
	return val.Where(passed, func(r *graph.Resource) bool {
		return slices.ContainsFunc(linked, func(other *graph.Resource) bool { return other.Key == r.Key })
	})
}
