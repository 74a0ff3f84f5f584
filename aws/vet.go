package aws

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// asked is one question in one region.
type asked struct {
	kind.Question
	at       *api.Site
	subjects []*graph.Resource
	kind.Answer
}

// Vet asks every question that can matter to the subjects, each in its own account.
func (s *Session) Vet(ctx context.Context, v graph.Vetting) []*graph.Resource {
	generic := s.madeGeneric(ctx, v)
	if len(generic) > 0 {
		v.Inventory, v.Subjects = v.Inventory.With(generic), withChanges(v.Subjects, generic)
	}
	v.Subjects = val.Where(v.Subjects, func(r *graph.Resource) bool { return !r.Stray() })
	return withChanges(generic, s.vet(ctx, v))
}

func (s *Session) vet(ctx context.Context, v graph.Vetting) []*graph.Resource {
	byAccount := groupBy(v.Subjects, func(r *graph.Resource) graph.Key { return graph.Key{Account: r.Account} })
	inquiry, answers := kind.NewInquiry(&s.answers, v), make([][]*asked, len(byAccount))
	elsewhere := make([]map[graph.Key]string, len(byAccount))
	var group errgroup.Group
	group.SetLimit(accountsAtOnce)
	for i, subjects := range byAccount {
		group.Go(func() error {
			a, err := s.account(ctx, subjects[0].Account)
			if err == nil {
				answers[i] = a.askAll(ctx, inquiry, subjects, v)
				elsewhere[i] = a.usersElsewhere(ctx, v.Inventory, val.Where(subjects, func(r *graph.Resource) bool { return v.Used[r.Key] }))
			}
			return err
		})
	}
	if group.Wait() != nil || ctx.Err() != nil {
		return nil // the subjects stay unvetted
	}
	found := newVetting(v)
	for _, one := range slices.Concat(answers...) {
		found.addUsers(one)
		found.addVerdicts(one)
	}
	for _, users := range elsewhere {
		for key, user := range users {
			found.results[key].Doubt = cmp.Or(found.results[key].Doubt, user)
		}
	}
	return found.changes()
}

// askAll asks all the questions at once.
func (a *account) askAll(ctx context.Context, inquiry *kind.Inquiry, subjects []*graph.Resource, v graph.Vetting) []*asked {
	all := val.Flat(kind.Questions(), func(q kind.Question) []*asked { return a.toAsk(q, subjects, v) })
	var asking sync.WaitGroup
	for _, one := range all {
		asking.Go(func() { one.Answer = inquiry.Ask(ctx, one.Question, one.at, one.subjects) })
	}
	asking.Wait()
	if a.Assumed && !v.Review {
		a.Release()
	}
	return all
}

// toAsk returns a question for each region in which it can matter to some of the account's subjects.
func (a *account) toAsk(q kind.Question, subjects []*graph.Resource, v graph.Vetting) []*asked {
	subjects = val.Where(subjects, func(r *graph.Resource) bool {
		return kind.Named(r.Kind) != nil && q.About(r) && (!q.OnlyUnused || v.Unused[r.Key]) && (!q.OnlyUsed || v.Used[r.Key])
	})
	if len(subjects) == 0 || q.Holds() && !v.Review {
		return nil
	}
	switch q.Where {
	case kind.Globally:
		return []*asked{{Question: q, at: a.Site(graph.Global), subjects: subjects}}
	case kind.InItsRegion:
		byRegion := groupBy(subjects, func(r *graph.Resource) graph.Key { return graph.Key{Region: r.Region} })
		return val.Map(byRegion, func(here []*graph.Resource) *asked {
			return &asked{Question: q, at: a.Site(here[0].Region), subjects: here}
		})
	}
	return val.Flat(a.Regions, func(region string) []*asked {
		// Text can name a resource of any region. A deferred detail links only within its own.
		near := val.Where(subjects, func(r *graph.Resource) bool { return !q.Holds() || r.Region == region || r.Region == graph.Global })
		return val.Where([]*asked{{Question: q, at: a.Site(region), subjects: near}}, func(one *asked) bool { return len(one.subjects) > 0 })
	})
}
