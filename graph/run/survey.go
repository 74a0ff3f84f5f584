package run

import (
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

const (
	// surveyFor is how old a survey may be, at least.
	surveyFor = 10 * time.Second
	// surveyShare keeps surveys to a twentieth of the run's time, however large the account is.
	surveyShare = 20
)

// survey is the latest wide look at what a run has yet to delete or park.
type survey struct {
	turn    chan struct{} // held while it is read or renewed
	expires time.Time
	changes map[graph.Key][]change
}

func (s *survey) taken(began time.Time) {
	s.expires = time.Now().Add(max(surveyFor, surveyShare*time.Since(began)))
}

func (run *Run) checkSurvey(c call) error {
	changes := run.surveyed()
	if len(changes) == 0 {
		return nil
	}
	// An attachment is not worth removing if the delete that it frees cannot follow.
	var freed []*graph.Node
	for _, e := range c.node.Out {
		if c.node.Info.Attachment && e.Blocking() && c.write.Action != graph.Park {
			freed = append(freed, e.B)
		}
	}
	for _, n := range append(run.concerned(c), freed...) {
		for _, found := range changes[n.Key] {
			if stopsWrite(found.sort, found.item, false) || found.sort == graph.ObjectBlocked && slices.Contains(freed, n) {
				return c.refusal(found.item, found.news)
			}
		}
	}
	return nil
}

// surveyed returns what has changed about each resource and what goes with it,
// after looking again if that is due.
func (run *Run) surveyed() map[graph.Key][]change {
	s := &run.survey
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if time.Now().Before(s.expires) {
		return s.changes
	}
	defer s.taken(time.Now())
	open := slices.DeleteFunc(slices.Clone(run.steps), func(step plan.Step) bool {
		return !step.Deletes() && step.Action != graph.Park || run.fates[step.Key].isSettled()
	})
	inv, err := run.runner.Cloud.Look(run.stopping, plan.ItemsOf(open), graph.ForReview)
	if err != nil {
		return s.changes // each resource's own look still has to pass
	}
	checker := newChecker(run.review, graph.Build(inv, run.settings()), run.steps)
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
