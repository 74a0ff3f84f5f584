package api

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"golang.org/x/time/rate"
)

// Limit is one of AWS's token buckets: its size, and its refill per second.
type Limit struct{ Burst, Refill float64 }

// Bucket is a Limit with a name. Operations that share a limit have the same name for it.
type Bucket struct {
	Name string
	Limit
}

// Buckets returns the limits on the operation.
func (o Operation) Buckets() []Bucket {
	service := o.Service()
	scope := service.CLI
	if service.PerAction {
		scope += ":" + o.Name
	}
	all := []Bucket{{service.CLI + ":" + o.Name, service.Tighter[o.Name]}}
	if !o.Reads() {
		all = append(all, Bucket{scope + " writes", service.Writes})
	}
	all = append(all, Bucket{scope + " calls", service.Calls})
	return slices.DeleteFunc(all, func(b Bucket) bool { return b.Burst == 0 })
}

// Limit returns the slowest limit on the operation.
func (o Operation) Limit() Limit {
	slowest := o.Service().Calls
	for _, b := range o.Buckets() {
		if b.Refill < slowest.Refill {
			slowest = b.Limit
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
	// behind is a lock. A call that yields holds it while it waits for a token, so that no other call waits for more than one such.
	behind chan struct{}
}

func (b *tokenBucket) take(ctx context.Context) error {
	if yields(ctx) {
		select {
		case b.behind <- struct{}{}:
			defer func() { <-b.behind }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	select {
	case b.spent <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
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
	if p.buckets == nil {
		p.buckets = map[string]*tokenBucket{}
	}
	var all []*tokenBucket
	for _, b := range called.Buckets() {
		if p.buckets[b.Name] == nil {
			p.buckets[b.Name] = &tokenBucket{spent: make(chan struct{}, max(1, int(0.9*b.Burst))),
				refill: rate.NewLimiter(rate.Limit(0.99*b.Refill), 1), behind: make(chan struct{}, 1)}
		}
		all = append(all, p.buckets[b.Name])
	}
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
		if err := b.take(ctx); err != nil {
			return err
		}
		taken = append(taken, b)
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
