package kind

import (
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// Where AWS has no index, a narrow look must make a listing's call for each resource: any state machine's definition can name a queue.
// It makes each such call once, however many rounds need it. A run that follows its review at once does not repeat them either,
// except for the resources that matter to its plan.

// once makes a listing's call for one of count parents, unless its reply is known.
func (l *Look) once(call func(*Look, item) ([]item, error), parent item, count int) ([]item, error) {
	if l.Focus == nil || l.Focus.Subjects == nil {
		return call(l, parent)
	}
	s := l.Focus.Subjects
	if s.review != nil && l.Focus.crowded(count) && !s.review.matters(parent) {
		found, err := call(l.withContext(api.Remembering(l.Ctx, s.review.listed)), parent)
		if !slices.ContainsFunc(found, s.review.matters) {
			return found, err
		}
	}
	return call(l.withContext(api.Remembering(l.Ctx, s.listed)), parent)
}

// Conclude records the resources that have turned out to matter to a look.
func (s *Subjects) Conclude(matter []*graph.Resource) {
	s.mattered, s.matteredAs = map[graph.Key]bool{}, map[string]bool{}
	for _, r := range matter {
		s.mattered[r.Key] = true
		first, _, _ := strings.Cut(r.ID, "/") // an id that is made of several starts with its parent's
		for _, name := range append([]string{r.ID, first, r.ARN, r.Name}, r.Aliases...) {
			s.matteredAs[name] = name != ""
		}
	}
}

// matters reports whether any string of an item names a resource that mattered. JSON has each string between quotes.
func (s *Subjects) matters(it item) bool {
	return slices.ContainsFunc(strings.Split(string(encodeWhole(it)), `"`), func(word string) bool { return s.matteredAs[word] })
}

// Reuse lets a look at some items use what a review has just read of the bystanders. If an item did not matter to the review,
// its parents are not known, so every listing is made again.
func (s *Subjects) Reuse(review *Subjects, items []graph.Item) {
	s.details = review.details
	if !slices.ContainsFunc(items, func(item graph.Item) bool { return !review.mattered[item.Key] }) {
		s.review = review
	}
}
