package aws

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

// limit is one of AWS's token buckets: its size, and its refill a second.
type limit struct{ burst, refill float64 }

// tighter holds the calls that AWS limits more than the rest of their service.
var tighter = map[string]limit{
	"ec2:DeleteNatGateway":                       {10, 1},
	"ec2:DeleteVpcEndpoints":                     {4, 0.3},
	"ec2:DeleteVpcEndpointServiceConfigurations": {10, 1},
	"ecs:DeregisterTaskDefinition":               {20, 1},
	"ecs:DeleteCluster":                          {20, 1},
	"ecs:DeleteCapacityProvider":                 {10, 1},
	"logs:ListTagsForResource":                   {10, 5},
	"route53:DeleteHostedZone":                   {40, 5},
}

// arrivesWithin is when a call with no reply yet is taken to have reached AWS.
const arrivesWithin = 500 * time.Millisecond

// tokenBucket mirrors one of AWS's. A token starts to refill once its call has
// arrived, not when it is sent: calls that a stall held up would land together.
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

func (p *pacer) bucketsFor(called operation) []*tokenBucket {
	p.mu.Lock()
	defer p.mu.Unlock()
	var all []*tokenBucket
	add := func(name string, l limit) {
		if l.burst == 0 {
			return
		}
		if p.buckets == nil {
			p.buckets = map[string]*tokenBucket{}
		}
		if p.buckets[name] == nil {
			p.buckets[name] = &tokenBucket{make(chan struct{}, max(1, int(0.9*l.burst))), rate.NewLimiter(rate.Limit(0.99*l.refill), 1)}
		}
		all = append(all, p.buckets[name])
	}
	scope := called.service.cli
	if called.service.perAction {
		scope += ":" + called.name
	}
	add(called.action, tighter[called.action])
	if !called.reads() {
		add(scope+" writes", called.service.writes)
	}
	add(scope+" calls", called.service.calls)
	return all
}

// do makes one attempt at a call when its limits allow.
func (p *pacer) do(ctx context.Context, called operation, attempt func() error) error {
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
		// Someone else is spending too, so every caller of the service slows down.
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

// newRetryer outlasts throttling, which the SDK's default budget does not, and
// gives up soon on anything else.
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
