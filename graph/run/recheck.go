package run

import (
	"cmp"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/recovery"
	"unsnarl/graph/text"
)

// DriftError says how the account differs from the plan that was reviewed.
type DriftError struct{ Changes []string }

func (e *DriftError) Error() string {
	return "the account has changed since the plan was made, so nothing was changed:\n  " + strings.Join(e.Changes, "\n  ")
}

type change struct {
	step graph.Key // the step that covers item
	item graph.Item
	sort graph.ObjectionSort // empty if the change is not an objection, such as a new part
	news string
	// skimmed means that the review did not read the step's resource; see Step.IndexedTags.
	skimmed bool
}

// checker compares steps with a fresh graph.
type checker struct {
	review
	fresh     *graph.Graph
	reviewed  map[graph.Key]bool // the resources of the whole plan
	added     map[graph.Key]bool // the parts and waits that this check adds
	awaited   map[graph.Key]bool // the resources that this check adds a wait for
	survivals graph.Survivals

	// These are the results: the steps with any new parts and waits, and a step for each blocker that AWS has begun to delete.
	steps, waits []plan.Step
	changes      []change
}

func driftOf(changes []change) *DriftError {
	drift := &DriftError{}
	for _, found := range changes {
		drift.Changes = append(drift.Changes, text.Clean(found.item.Title+": "+found.news))
	}
	return drift
}

func newChecker(r review, fresh *graph.Graph, reviewed map[graph.Key]bool) *checker {
	return &checker{review: r, fresh: fresh, reviewed: reviewed,
		added: map[graph.Key]bool{}, awaited: map[graph.Key]bool{}, survivals: graph.Survivals{}}
}

func (c *checker) planned(key graph.Key) bool { return c.reviewed[key] || c.added[key] }

func (c *checker) check(steps []plan.Step) {
	c.steps = slices.Clone(steps)
	for i := range c.steps {
		s := &c.steps[i]
		s.After, s.Takes = slices.Clip(s.After), slices.Clip(s.Takes)
		c.checkItem(s, s.Item)
		for j := 0; j < len(s.Takes); j++ {
			c.checkItem(s, s.Takes[j].Item)
		}
	}
}

func (c *checker) changed(s *plan.Step, item graph.Item, sort graph.ObjectionSort, news string) {
	if news != "" {
		c.changes = append(c.changes, change{s.Key, item, sort, news, s.IndexedTags != ""})
	}
}

func (c *checker) Survives(o *graph.Owner) bool { return c.survivals.Of(o, c.Stays) }

func (c *checker) GivesUp(n *graph.Node) bool { return c.givingUp[n.Key] }

// Stays is false for a new part of a resource in the plan. checkParts decides whether that part counts as a change.
func (c *checker) Stays(n *graph.Node) bool {
	if n.Going || c.planned(n.Key) {
		return false
	}
	for depth := 0; n != nil && depth < graph.MaxDepth; depth++ {
		var next *graph.Node
		for up := range n.WholesAndManagers() {
			if c.planned(up.Key) && (c.stops == nil || !up.Info.Stack) {
				return c.GivesUp(up) && up.WouldAbandon(n)
			}
			next = up
		}
		n = next
	}
	return true
}

func (c *checker) checkItem(s *plan.Step, item graph.Item) {
	n := c.fresh.Node(item.Key)
	switch {
	case n == nil:
		why := c.fresh.WhyUnlisted(item.Key)
		c.changed(s, item, graph.ObjectUnknown, unless(why == "", "it cannot be checked: "+why))
		return
	case item.ReplacedBy(n.Resource):
		c.changed(s, item, "", whyReplaced(n))
		return
	case n.Going || s.Action == graph.Await:
		return
	}
	for _, o := range c.objections(n, c) {
		c.changed(s, item, o.Sort, c.news(item, n, o))
	}
	if n.Shared && !item.Shared && (s.Action != graph.Park || c.stops[item.Key]) {
		c.changed(s, item, graph.ObjectForeign, "it is now tagged as shared")
	}
	if item.Key == s.Key {
		c.changed(s, item, "", whyOutdated(s, n))
	}
	if item.Key == s.Key && s.Orphan != "" {
		doubt := n.DoubtSinceReview(s.Basis, func(user *graph.Node) bool { return !c.Stays(user) || c.accepted[user.Key] })
		c.changed(s, item, "", unless(doubt == "", "it was reviewed as an orphan, and "+doubt))
	}
	if item.Key == s.Key && s.Used != "" {
		doubt := n.SharedSinceReview(c.Stays)
		c.changed(s, item, "", unless(doubt == "", "it was reviewed as "+s.Used+", and "+doubt))
	}
	if s.Action != graph.Park {
		c.awaitBlockers(s, n)
	}
	if s.Action != graph.Park || c.stops[item.Key] {
		c.checkParts(s, item, n)
	}
}

// checkPromises reports resources that the review called restorable and no longer are. An undo will rely on this look's data.
func (c *checker) checkPromises(steps []plan.Step) {
	for i, s := range steps {
		if !s.Saved && s.IndexedTags == "" {
			continue
		}
		for _, part := range append([]plan.Part{{Item: s.Item, Promise: s.Promise}}, s.Takes...) {
			n := c.fresh.Node(part.Key)
			if n == nil || n.Going || recovery.RestoredWith(n) != nil || part.Reversal == "" || part.Reversal == graph.ForGood {
				continue
			}
			if n.ForGood != "" || part.Key == s.Key && recovery.ReversalOf(n, s.Snapshot) == graph.ForGood {
				why := cmp.Or(n.ForGood, "AWS is no longer known to keep it once it is deleted")
				c.changed(&steps[i], part.Item, "", "the review said that it could be restored, and "+why)
			} else if part.Reversal == graph.Undoable && n.Lacks != "" {
				c.changed(&steps[i], part.Item, "", "the review said that it could be restored whole, and a copy would lack "+n.Lacks)
			}
		}
	}
}

// whyOutdated says which fact from a step's review is no longer true, such as that the resource was unused, or returns "".
func whyOutdated(s *plan.Step, n *graph.Node) string {
	if why := n.UseSinceReview(s.Basis); why != "" {
		return "it was reviewed as unused, and " + why
	}
	if s.IndexedTags != "" && n.TagsUnread == "" && plan.TagsDigest(n.Tags) != s.IndexedTags {
		return "the tagging API had other tags for it"
	}
	// AWS restarts some parked resources by itself (Kind.Restarts). UseSinceReview has already judged those.
	if s.Off && n.Running && (s.Basis != graph.BasisDue || !n.Info.Restarts) {
		return "it has started since the review"
	}
	for _, member := range n.Abandons {
		if s.Action == graph.GiveUp && !slices.Contains(s.Leaves, member) {
			return "it would also leave behind " + member
		}
	}
	return ""
}

// awaitBlockers makes a step wait for the blockers that AWS has begun to delete since the review.
func (c *checker) awaitBlockers(s *plan.Step, n *graph.Node) {
	for _, e := range n.In {
		other := e.A
		if !other.Going || !e.Blocking() || other.Inside(n) {
			continue
		}
		if !c.planned(other.Key) {
			c.added[other.Key], c.awaited[other.Key] = true, true
			c.waits = append(c.waits, plan.Step{Action: graph.Await, Item: other.Item(), Verb: other.Info.Verb})
		}
		if c.awaited[other.Key] {
			s.After = append(s.After, other.Key)
		}
	}
}

// checkParts adds to a step the new parts that churn, and reports any other. A manager may have replaced members, but not gained any.
func (c *checker) checkParts(s *plan.Step, item graph.Item, n *graph.Node) {
	var newcomers []*graph.Node
	for inner, e := range n.PartsAndMembers() {
		shared := inner.Fixed && inner.HasWholeThat(func(w *graph.Node) bool { return !c.planned(w.Key) })
		switch {
		case c.planned(inner.Key), inner.Kind == graph.Unsupported && inner.Kept == "", shared, c.GivesUp(n) && n.WouldAbandon(inner):
			continue
		case inner.Going:
		case inner.DataAtRisk() != "" || !churns(inner, e):
			c.changed(s, item, "", inner.Title()+" is new, and would go with it")
			continue
		case e.Relation == graph.Manages:
			newcomers = append(newcomers, inner)
		}
		c.added[inner.Key] = true
		s.Takes = append(s.Takes, plan.Part{Item: inner.Item(), With: n.Key})
	}
	if len(newcomers) > 0 && len(newcomers) > c.vacancies(s, n, newcomers) {
		c.changed(s, item, "", "it has more members than were reviewed: "+graph.Titles(newcomers))
	}
}

// vacancies counts a manager's reviewed members that are now deleted or being deleted.
func (c *checker) vacancies(s *plan.Step, manager *graph.Node, newcomers []*graph.Node) int {
	count := 0
	for _, part := range s.Takes {
		if part.With != manager.Key || part.Kind != newcomers[0].Kind {
			continue
		}
		if n := c.fresh.Node(part.Key); n == nil || n.Going && c.reviewed[part.Key] {
			count++
		}
	}
	return count
}

// churns reports whether AWS creates and deletes such a part routinely, as it does a service's interfaces, tasks and their parts.
func churns(part *graph.Node, e *graph.Edge) bool {
	if e.Relation == graph.Manages {
		return !e.Boundary
	}
	return part.Fixed && (part.Info.Interface || slices.ContainsFunc(e.B.Managers(), func(m *graph.Edge) bool { return !m.Boundary }))
}

func whyReplaced(n *graph.Node) string {
	if n.Info.Redated {
		return "it was re-created, or only edited, since the review; AWS's date does not tell which"
	}
	return "it was re-created, and the new one was not reviewed"
}
