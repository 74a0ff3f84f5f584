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

// pacer keeps one site a little under AWS's limits, which the account's own controllers share.
type pacer struct {
	mu      sync.Mutex
	buckets map[string]*rate.Limiter
}

func (p *pacer) bucketsFor(called operation) []*rate.Limiter {
	p.mu.Lock()
	defer p.mu.Unlock()
	var all []*rate.Limiter
	add := func(name string, l limit) {
		if l.burst == 0 {
			return
		}
		if p.buckets == nil {
			p.buckets = map[string]*rate.Limiter{}
		}
		if p.buckets[name] == nil {
			p.buckets[name] = rate.NewLimiter(rate.Limit(0.99*l.refill), max(1, int(0.9*l.burst)))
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

func (p *pacer) wait(ctx context.Context, called operation) error {
	for _, bucket := range p.bucketsFor(called) {
		if err := bucket.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// backOff spends tokens after a throttled call, so that every caller of the service slows down.
func (p *pacer) backOff(called operation) {
	for _, bucket := range p.bucketsFor(called) {
		bucket.Reserve()
	}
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
