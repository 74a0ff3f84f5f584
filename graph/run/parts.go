package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// followParts waits for each of a step's parts to be deleted, after that part's parent.
func (run *Run) followParts(ctx context.Context, s *plan.Step, say func(string)) error {
	var parts sync.WaitGroup
	errs := make([]error, len(s.Takes))
	for i, part := range s.Takes {
		parts.Go(func() {
			whole := run.fates[part.With]
			<-whole.settled
			var err error
			switch n := run.checkedNode(part.Key); {
			case run.hadGone(part.Key):
			case !whole.done:
				err = skipped{fmt.Errorf("it goes with %s", whole.item.Title)}
			case n == nil, n.Fixed && n.Linger == 0:
				// AWS deletes such a part in its parent's call, and it has no delete call of its own.
			default:
				err = run.awaitPart(ctx, s, n, true, say)
				run.halt(err)
			}
			run.settle(run.fates[part.Key], err)
			if err != nil && whole.done {
				errs[i] = fmt.Errorf("%s: %w", part.Title, err)
			}
		})
	}
	parts.Wait()
	return cmp.Or(errs...)
}

// awaitPart waits for a resource that AWS should delete by itself. If a planned part is left behind, awaitPart deletes it directly.
func (run *Run) awaitPart(ctx context.Context, s *plan.Step, n *graph.Node, planned bool, say func(string)) error {
	managed := len(n.Managers()) > 0
	grace := graceForParts
	if managed {
		grace = graceForManaged
	}
	item := n.Item()
	typical := cmp.Or(n.Linger, n.Info.Wait)
	now, err := run.polls.watchFor(ctx, n.Resource, typical, deadlineOf(n), func(r *graph.Resource, waited time.Duration) bool {
		if planned {
			say("waits for " + n.Title() + " to go")
		}
		// Once its parent has gone, an interface may show only which service still holds it.
		fixed := r.Fixed || n.Fixed && len(r.Holders) > 0
		return item.ReplacedBy(r) || !fixed && !r.Deleting && waited >= grace
	})
	switch {
	case errors.Is(err, errDeadline):
		return fmt.Errorf("it is still there after %s", text.Span(deadlineOf(n)))
	case err != nil:
		return unconfirmed{fmt.Errorf("its end was not seen: %w", err)}
	case now == nil || item.ReplacedBy(now):
		return nil
	case managed:
		return errors.New("its manager has gone and left it behind, as a retain policy would")
	case !planned:
		return errors.New("AWS is no longer deleting it; plan again to delete it")
	case run.keeper().Why(now) != "":
		return errors.New("it was left behind, and is kept")
	}
	return run.remove(ctx, call{step: s, node: n, write: graph.Write{Action: graph.Delete, Resource: now}, say: say})
}
