package kind

import (
	"slices"
	"strings"
	"sync"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// This file works out what a kind's resources cost against AWS's rate limits. Where a resource has been read in full, the calls
// that this took are known. Otherwise the kind's plain details stand for them.

type loads []graph.Load

func (all *loads) add(calls []api.Operation, look, write float64) {
	for _, call := range calls {
		for _, b := range call.Buckets() {
			i := slices.IndexFunc(*all, func(l graph.Load) bool { return l.Limit == b.Name })
			if i < 0 {
				i, *all = len(*all), append(*all, graph.Load{Limit: b.Name, Rate: b.Refill, Burst: b.Burst})
			}
			(*all)[i].Look += look
			(*all)[i].Write += write
		}
	}
}

// plainCalls returns the calls of the details that need no function of their own, and so are usually made for each resource.
func plainCalls(details []detail, needed func(detail) bool) []api.Operation {
	return val.Flat(val.Where(details, needed), func(d detail) []api.Operation {
		if d.plain {
			return d.calls
		}
		return plainCalls(d.parts, needed)
	})
}

// callsMade collects the calls that reading one resource takes. A listing that it shares with others is not among them.
type callsMade struct {
	mu    sync.Mutex
	calls []api.Operation
}

// counting returns the same look, but one that notes its calls.
func (l *Look) counting(made *callsMade) *Look {
	return l.withContext(api.Counting(l.Ctx, func(call api.Operation) {
		made.mu.Lock()
		defer made.mu.Unlock()
		made.calls = append(made.calls, call)
	}))
}

// loadsAfter is Resource.Loads. Most resources of a kind take the same calls, and share one result.
func (k *Handler) loadsAfter(made *callsMade) []graph.Load {
	slices.SortFunc(made.calls, func(a, b api.Operation) int { return strings.Compare(a.Name, b.Name) })
	key := strings.Join(val.Map(made.calls, func(call api.Operation) string { return call.Name }), " ")
	known, ok := k.knownLoads.Load(key)
	if !ok {
		known, _ = k.knownLoads.LoadOrStore(key, k.loadsOf(made.calls))
	}
	return known.([]graph.Load)
}

// describing returns the calls with which one known resource is read again, if it needs any of its own.
func (k *Handler) describing() []api.Operation {
	if k.find.each {
		return k.find.calls
	}
	if k.names != nil {
		return k.list.each
	}
	return nil
}

// deleting returns the call that removes a resource, and how many resources it takes.
func (k *Handler) deleting() (calls []api.Operation, batch int) {
	for _, w := range k.writes[graph.Delete] {
		batch = w.batch // the last write is the one that deletes
	}
	for _, call := range slices.Backward(k.Calls(graph.Delete)) {
		if !call.Reads() {
			return []api.Operation{call}, batch
		}
	}
	return nil, batch
}

// usualLoads is Abilities.Loads.
func (k *Handler) usualLoads() []graph.Load {
	return k.loadsOf(plainCalls(slices.Concat(k.details, k.whileFew, k.late, k.forUndo), func(detail) bool { return true }))
}

// loadsOf returns the loads of a resource whose details take some calls.
func (k *Handler) loadsOf(detailCalls []api.Operation) []graph.Load {
	all := loads{}
	polls, unlessIndexed := 1.0, 1.0
	if k.info.Instant {
		polls = 0
	}
	if k.info.Indexed && k.tags.batch == 1 {
		unlessIndexed = 0
	}
	all.add(k.describing(), 1, 1+polls)
	all.add(detailCalls, 1, 0)
	again := k.details // these are read in a last look too
	if !k.routine {
		again = slices.Concat(again, k.whileFew)
	}
	all.add(val.Where(val.Flat(again, func(d detail) []api.Operation { return d.calls }), func(call api.Operation) bool {
		return slices.Contains(detailCalls, call)
	}), 0, 1)
	if k.FindsHoldersOf(k.info.Name) {
		all.add(k.holders.calls, 1, 0)
	}
	if k.find.page > 0 { // once in the run's first look, and once in the last
		all = append(all, graph.Load{Limit: "pages of " + k.info.Name, Rate: 1 / graph.RoundTrip.Seconds(), Write: 2 / float64(k.find.page)})
	}
	perCall := float64(max(1, k.tags.batch))
	all.add(k.tags.calls, unlessIndexed/perCall, 1/perCall)
	calls, batch := k.deleting()
	all.add(calls, 0, 1/float64(max(1, batch)))
	return all
}

// loadsBeside is one entry of Abilities.Beside.
func (k *Handler) loadsBeside(subject string) []graph.Load {
	if k.FindsHoldersOf(subject) || k.index.ask != nil {
		return nil
	}
	var all loads
	if k.names != nil {
		all.add(k.list.each, 1, 0)
	}
	needed := func(d detail) bool { return d.onlyTo == nil || slices.Contains(d.onlyTo, subject) }
	all.add(plainCalls(k.details, needed), 1, 0)
	var whileFew loads
	whileFew.add(plainCalls(k.whileFew, needed), 1, 0)
	for i := range whileFew {
		whileFew[i].Most = FewUpTo
	}
	return append(all, whileFew...)
}

// writeLimit returns the tightest limit on what every write needs: its delete call, and the call that reads its tags just before.
func (k *Handler) writeLimit() api.Limit {
	calls, batch := k.deleting()
	if len(calls) == 0 {
		return api.Limit{}
	}
	limit := calls[0].Limit()
	if k.tags.batch == 1 && batch <= 1 && k.tags.calls[0].Limit().Refill < limit.Refill {
		return k.tags.calls[0].Limit()
	}
	return limit
}
