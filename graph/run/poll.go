package run

import (
	"context"
	"errors"
	"sync"
	"time"

	"unsnarl/graph"
)

const (
	quickestPoll = 125 * time.Millisecond
	slowestPoll  = 4 * time.Second
	gatherFor    = 5 * time.Millisecond
	// A batch of largePoll resources may take many calls, so it waits for the previous batch, and collects more resources meanwhile.
	largePoll = 50
	// restPerResource sets the pause between large bare polls. It saves AWS's rate limit for the last looks, which writes wait for.
	restPerResource = time.Millisecond
)

var errDeadline = errors.New("the deadline passed")

// poller batches the reads of resources of the same kind and region.
type poller struct {
	ctx   context.Context
	cloud graph.Cloud
	epoch time.Time

	mu       sync.Mutex
	batches  map[batchKey]*batch
	inFlight map[batchKey]*batch  // the latest batch that was sent
	latest   map[graph.Key]*batch // the latest batch that read each resource's tags
}

type batchKey struct {
	account, region, kind string
	depth                 depth
}

type depth int

const (
	bare depth = iota // enough to tell whether it has gone
	withTags
	withAll // all that a review reads
)

type batch struct {
	began    time.Time
	asked    []*graph.Resource
	answered chan struct{}
	found    map[graph.Key]*graph.Resource
	err      error
}

func newPoller(ctx context.Context, cloud graph.Cloud) *poller {
	return &poller{ctx: ctx, cloud: cloud, epoch: time.Now(),
		batches: map[batchKey]*batch{}, inFlight: map[batchKey]*batch{}, latest: map[graph.Key]*batch{}}
}

// look returns the resource as it is now, or nil if it has gone.
func (p *poller) look(ctx context.Context, r *graph.Resource, d depth) (*graph.Resource, error) {
	p.mu.Lock()
	b := p.join(r, d)
	p.mu.Unlock()
	return b.await(ctx, r.Key)
}

// recent reads a resource with its tags, or reuses a read newer than staleAfter, since every part of a parent asks for that parent.
func (p *poller) recent(r *graph.Resource) *batch {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.latest[r.Key]
	if b == nil || time.Since(b.began) > staleAfter {
		b = p.join(r, withTags)
		p.latest[r.Key] = b
	}
	return b
}

// inFull reads all of a resource's details, and never reuses an earlier read.
func (p *poller) inFull(r *graph.Resource) *batch {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.join(r, withAll)
}

// join adds a resource to the next batch of its kind. The caller holds the lock.
func (p *poller) join(r *graph.Resource, d depth) *batch {
	key := batchKey{r.Account, r.Region, r.Kind, d}
	b := p.batches[key]
	if b == nil {
		b = &batch{began: time.Now(), answered: make(chan struct{})}
		p.batches[key] = b
		go p.ask(key, b)
	}
	b.asked = append(b.asked, r)
	return b
}

func (b *batch) await(ctx context.Context, key graph.Key) (*graph.Resource, error) {
	select {
	case <-b.answered:
		return b.found[key], b.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (p *poller) ask(key batchKey, b *batch) {
	defer close(b.answered)
	_ = sleep(p.ctx, gatherFor) // the poll reports a cancelled context
	p.mu.Lock()
	earlier := p.inFlight[key]
	if earlier != nil && len(b.asked) >= largePoll {
		p.mu.Unlock()
		<-earlier.answered
		if key.depth == bare {
			_ = sleep(p.ctx, min(slowestPoll, restPerResource*time.Duration(len(earlier.asked))))
		}
		p.mu.Lock()
	}
	delete(p.batches, key)
	p.inFlight[key] = b
	p.mu.Unlock()
	var found []*graph.Resource
	if key.depth == withAll {
		found, b.err = p.cloud.Inspect(p.ctx, b.asked, graph.ForLastLook), context.Cause(p.ctx)
	} else {
		found, b.err = p.cloud.Poll(p.ctx, b.asked, key.depth == withTags)
	}
	b.found = make(map[graph.Key]*graph.Resource, len(found))
	for _, r := range found {
		b.found[r.Key] = r
	}
}

// enough says whether a watch may end, given the resource as it is and the time waited.
type enough func(*graph.Resource, time.Duration) bool

// watch polls until the resource is gone (returning nil) or enough is true. It retries a passing error until the deadline.
func (p *poller) watch(ctx context.Context, r *graph.Resource, deadline time.Duration, enough enough) (*graph.Resource, error) {
	return p.watchFor(ctx, r, 0, deadline, enough)
}

// watchFor is watch for a change that has a typical time.
func (p *poller) watchFor(ctx context.Context, r *graph.Resource, typical, deadline time.Duration, enough enough) (*graph.Resource, error) {
	began, denials := time.Now(), 0
	for {
		now, err := p.look(ctx, r, bare)
		waited := time.Since(began)
		denials++
		if !errors.Is(err, graph.ErrDenied) {
			denials = 0
		}
		switch {
		case err == nil && (now == nil || enough(now, waited)):
			return now, nil
		case err != nil && (waited > deadline || denials == 3 || errors.Is(err, graph.ErrExpired) || ctx.Err() != nil):
			return nil, err
		case waited > deadline:
			return now, errDeadline
		}
		if err := sleep(ctx, p.untilNext(waited, typical)); err != nil {
			return nil, err
		}
	}
}

// untilNext returns the wait before the next poll: about a sixteenth of the time waited so far, and a quarter of that around the
// typical time. Intervals double and are aligned to one clock, so that polls coincide and share a batch.
func (p *poller) untilNext(waited, typical time.Duration) time.Duration {
	most := waited / 16
	if waited > typical*3/4 && waited < typical*3/2 {
		most /= 4
	}
	interval := quickestPoll
	for interval < slowestPoll && 2*interval <= most {
		interval *= 2
	}
	return interval - time.Since(p.epoch)%interval
}
