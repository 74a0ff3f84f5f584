package run

import (
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

const (
	// surveyFor is the least time between two surveys.
	surveyFor = 10 * time.Second
	// surveyShare keeps surveys to a twentieth of the run's time, however large the account is.
	surveyShare = 20
)

// survey is a narrow look at the resources that a portion has yet to delete or park. It is repeated, to find their new users.
type survey struct {
	turn    chan struct{} // a lock, held while the survey is read or renewed
	expires time.Time
	changes map[graph.Key][]change
}

func (s *survey) taken(began time.Time) {
	s.expires = time.Now().Add(max(surveyFor, surveyShare*time.Since(began)))
}

func (run *Run) checkSurvey(c call) error {
	// Also check the resources that an attachment blocks: do not detach it if their delete cannot follow.
	var freed []*graph.Node
	for _, e := range c.node.Out {
		if c.node.Info.Attachment && e.Blocking() && c.write.Action != graph.Park {
			freed = append(freed, e.B)
		}
	}
	for _, n := range append(run.concerned(c), freed...) {
		checked := run.checks[n.Key]
		if checked == nil || !checked.isDone() {
			continue
		}
		for _, found := range run.surveyed(checked.portion)[n.Key] {
			if stopsWrite(found.sort, found.item, false) || found.sort == graph.ObjectBlocked && slices.Contains(freed, n) {
				return c.refusal(found.item, found.news)
			}
		}
	}
	return nil
}

// surveyed returns the changes since the review, under the key of each resource and of its step. It renews an expired survey first.
func (run *Run) surveyed(p *portion) map[graph.Key][]change {
	s := &p.survey
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if time.Now().Before(s.expires) {
		return s.changes
	}
	defer s.taken(time.Now())
	open := slices.DeleteFunc(run.stepsAt(p.steps), func(step plan.Step) bool {
		return !step.Deletes() && step.Action != graph.Park || run.fates[step.Key].isSettled()
	})
	inv, err := run.runner.Cloud.LookBefore(run.stopping, graph.Portion{Items: plan.ItemsOf(open), Planned: run.planned, Later: true})
	if err != nil {
		return s.changes // keep the old result; checkItself still reads each resource
	}
	checker := newChecker(run.review, graph.Build(inv, run.settings()), run.planned)
	checker.check(open)
	s.changes = map[graph.Key][]change{}
	for _, found := range checker.changes {
		s.changes[found.item.Key] = append(s.changes[found.item.Key], found)
		if found.step != found.item.Key {
			s.changes[found.step] = append(s.changes[found.step], found)
		}
	}
	return s.changes
}
