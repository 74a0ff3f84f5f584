package api

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"golang.org/x/time/rate"
)

// Limit is one of AWS's token buckets: its size, and its refill per second.
type Limit struct{ Burst, Refill float64 }

// Limit returns the slowest limit on the operation.
func (o Operation) Limit() Limit {
	s := o.Service()
	limits := []Limit{s.Tighter[o.Name]}
	if !o.Reads() {
		limits = append(limits, s.Writes)
	}
	slowest := s.Calls
	for _, l := range limits {
		if l.Refill > 0 && l.Refill < slowest.Refill {
			slowest = l
		}
	}
	return slowest
}

// arrivesWithin is when a call with no reply yet is taken to have reached AWS.
const arrivesWithin = 500 * time.Millisecond

// tokenBucket mirrors one of AWS's buckets. A token starts to refill when its call reaches AWS, not when the call is sent.
// Otherwise calls delayed by a network stall would all arrive together.
type tokenBucket struct {
	spent  chan struct{}
	refill *rate.Limiter
}

func (b *tokenBucket) giveBack() {
	// Timers of no delay crash the race detector under synctest, as of Go 1.26.
	if delay := b.refill.Reserve().Delay(); delay > 0 {
		time.AfterFunc(delay, func() { <-b.spent })
	} else {
		<-b.spent
	}
}

// pacer keeps one site a little under AWS's limits, which the account's own controllers share.
type pacer struct {
	mu      sync.Mutex
	buckets map[string]*tokenBucket
}

func (p *pacer) bucketsFor(called Operation) []*tokenBucket {
	p.mu.Lock()
	defer p.mu.Unlock()
	var all []*tokenBucket
	add := func(name string, l Limit) {
		if l.Burst == 0 {
			return
		}
		if p.buckets == nil {
			p.buckets = map[string]*tokenBucket{}
		}
		if p.buckets[name] == nil {
			spent := make(chan struct{}, max(1, int(0.9*l.Burst)))
			p.buckets[name] = &tokenBucket{spent, rate.NewLimiter(rate.Limit(0.99*l.Refill), 1)}
		}
		all = append(all, p.buckets[name])
	}
	service := called.Service()
	scope := service.CLI
	if service.PerAction {
		scope += ":" + called.Name
	}
	add(service.CLI+":"+called.Name, service.Tighter[called.Name])
	if !called.Reads() {
		add(scope+" writes", service.Writes)
	}
	add(scope+" calls", service.Calls)
	return all
}

// do makes one attempt at a call when its limits allow.
func (p *pacer) do(ctx context.Context, called Operation, attempt func() error) error {
	var taken []*tokenBucket
	giveBack := sync.OnceFunc(func() {
		for _, b := range taken {
			b.giveBack()
		}
	})
	defer giveBack()
	for _, b := range p.bucketsFor(called) {
		select {
		case b.spent <- struct{}{}:
			taken = append(taken, b)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer time.AfterFunc(arrivesWithin, giveBack).Stop()
	err := attempt()
	if throttled(err) {
		// Throttling means that another client shares the limit, so slow down every call to the service.
		for _, b := range taken {
			b.refill.Reserve()
		}
	}
	return err
}

const (
	attemptsWhenThrottled = 15
	attemptsOtherwise     = 4
)

func throttled(err error) bool {
	return err != nil && retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool()
}

// newRetryer retries throttling for longer than the SDK's default budget allows, and gives up soon on other errors.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts, o.RateLimiter = attemptsWhenThrottled, ratelimit.None
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, err error) (time.Duration, error) {
			if attempt >= attemptsOtherwise && !throttled(err) {
				return 0, err
			}
			most := min(100*time.Millisecond<<attempt, 10*time.Second)
			return most/2 + rand.N(most/2), nil
		})
	})
}
