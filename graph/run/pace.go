package run

import (
	"context"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

const (
	// maxBatched replaces graph.MostWriters for the kinds that are deleted in batches.
	maxBatched = 1000
	// handOver is the longest that a freed slot waits to be released together with others.
	handOver = time.Second
)

// throttle admits writes in small groups, within AWS's rate limits. A write thus waits before its last look, and not after it in the
// Cloud's own rate limiter, where the look would go stale. The last looks of a group also share one call.
type throttle struct {
	epoch           time.Time
	single, batched pool

	mu       sync.Mutex
	limiters map[graph.Key]*rate.Limiter // by region and kind
}

func newThrottle() *throttle {
	return &throttle{epoch: time.Now(), limiters: map[graph.Key]*rate.Limiter{},
		single: pool{slots: make(chan struct{}, graph.MostWriters)}, batched: pool{slots: make(chan struct{}, maxBatched)}}
}

// enter waits until the write may start. Unless it fails, the caller must call leave.
func (g *throttle) enter(ctx context.Context, n *graph.Node, action graph.Action) (leave func(), err error) {
	p := &g.single
	perSecond, burst := n.Info.Rate, n.Info.Burst
	if action == graph.Delete && n.Info.Batch > 1 {
		p = &g.batched
		perSecond, burst = n.Info.Pace()
	}
	early := g.reserve(n.Place(), perSecond, burst)
	if early > 0 {
		err = sleep(ctx, early)
	}
	if err != nil {
		return nil, err
	}
	select {
	case p.slots <- struct{}{}:
		return p.leave, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// reserve takes a token from the rate limiter, and returns the wait for it. The wait ends on a whole second, so writes start in groups.
func (g *throttle) reserve(place graph.Key, perSecond float64, burst int) time.Duration {
	if perSecond <= 0 {
		return 0
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	limiter := g.limiters[place]
	if limiter == nil {
		// A Cloud's limiter stays a little under AWS's limits, and this one must stay under the Cloud's.
		limiter = rate.NewLimiter(rate.Limit(0.98*perSecond), max(1, burst*9/10))
		g.limiters[place] = limiter
	}
	elapsed := time.Since(g.epoch)
	return (elapsed + limiter.Reserve().Delay()).Truncate(time.Second) - elapsed
}

// leastBacklog returns how long the writes that are admitted will take, for the one of some steps' kinds that has the fewest.
func (g *throttle) leastBacklog(steps []plan.Step) time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	least := math.Inf(1)
	for _, s := range steps {
		limiter := g.limiters[s.Place()]
		if limiter == nil {
			return 0
		}
		least = min(least, -limiter.Tokens()/float64(limiter.Limit()))
	}
	return time.Duration(least * float64(time.Second))
}

// pool limits concurrent writes, and releases freed slots in groups.
type pool struct {
	slots chan struct{}

	mu    sync.Mutex
	freed int
	timer *time.Timer
}

func (p *pool) leave() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.freed++
	switch {
	case p.freed >= cap(p.slots)/2 || p.freed == len(p.slots):
		p.release()
	case p.timer == nil:
		p.timer = time.AfterFunc(handOver, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.release()
		})
	}
}

func (p *pool) release() {
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	for ; p.freed > 0; p.freed-- {
		<-p.slots
	}
}
