package sim

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"path"
	"slices"

	smithyhttp "github.com/aws/smithy-go/transport/http"
	"golang.org/x/time/rate"
)

// Chaos gives the probability of each type of fault, per attempt.
type Chaos struct {
	Seed        uint64
	Throttle    float64
	ServerError float64
	LostReply   float64 // the write happens, and the caller gets a connection error
	Deny        float64
	StaleRead   float64 // a read still shows what was deleted in the last five seconds
}

type faults struct {
	denied, failed []*string
	throttleEvery  int
	attempts       int
	expired        bool
	chaos          Chaos
	luck           *rand.Rand
	buckets        map[string]*rate.Limiter
}

var errLostReply = &smithyhttp.RequestSendError{Err: errors.New("read: connection reset by peer")}

// Deny answers access-denied to calls that match a pattern such as "elbv2:DescribeTargetHealth" or "iam:*",
// until lift is called.
func (a *Account) Deny(pattern string) (lift func()) { return a.addPattern(&a.faults.denied, pattern) }

// Fail answers HTTP 500 to calls that match a pattern, until lift is called.
func (a *Account) Fail(pattern string) (lift func()) { return a.addPattern(&a.faults.failed, pattern) }

func (a *Account) addPattern(list *[]*string, pattern string) func() {
	defer a.lock()()
	*list = append(*list, &pattern)
	return func() {
		defer a.lock()()
		*list = slices.DeleteFunc(*list, func(p *string) bool { return p == &pattern })
	}
}

// ThrottleEvery throttles every nth attempt. Zero stops it.
func (a *Account) ThrottleEvery(n int) {
	defer a.lock()()
	a.faults.throttleEvery, a.faults.attempts = n, 0
}

// ExpireCredentials fails every call as an expired session does, until renew is called.
func (a *Account) ExpireCredentials() (renew func()) {
	defer a.lock()()
	a.faults.expired = true
	return func() {
		defer a.lock()()
		a.faults.expired = false
	}
}

// SetChaos starts random faults. The zero Chaos stops them.
func (a *Account) SetChaos(chaos Chaos) {
	defer a.lock()()
	a.faults.chaos, a.faults.luck = chaos, rand.New(rand.NewPCG(chaos.Seed, 2))
}

func (f *faults) roll(probability float64) bool {
	return probability > 0 && f.luck.Float64() < probability
}

func matches(pattern, name string) bool {
	ok, _ := path.Match(pattern, name) // a malformed pattern matches nothing
	return ok
}

func (a *Account) injectFault(call Call) error {
	f, codes := &a.faults, dialectOf(call.service())
	named := func(pattern *string) bool { return matches(*pattern, call.Name) }
	f.attempts++
	switch {
	case f.expired:
		return refuse(codes.expired, "The security token included in the request is expired")
	case f.throttleEvery > 0 && f.attempts%f.throttleEvery == 0, f.roll(f.chaos.Throttle), a.overLimit(call):
		return refuse(codes.throttled, "Rate exceeded").withStatus(codes.throttledStatus)
	case slices.ContainsFunc(f.denied, named), f.roll(f.chaos.Deny):
		return refuse(codes.denied, "User: %s is not authorized to perform: %s", a.opts.Caller, call.Name).withStatus(http.StatusForbidden)
	case slices.ContainsFunc(f.failed, named), f.roll(f.chaos.ServerError):
		return refuse("InternalError", "An internal error has occurred").withStatus(http.StatusInternalServerError)
	}
	return nil
}

// dialect holds the codes that one family of services uses for the common errors.
type dialect struct {
	denied, expired, throttled string
	throttledStatus            int
}

func dialectOf(service string) dialect {
	switch service {
	case "ec2":
		return dialect{"UnauthorizedOperation", "RequestExpired", "RequestLimitExceeded", http.StatusServiceUnavailable}
	case "s3":
		return dialect{"AccessDenied", "ExpiredToken", "SlowDown", http.StatusServiceUnavailable}
	case "resourcegroupstaggingapi":
		return dialect{"AccessDeniedException", "ExpiredTokenException", "ThrottledException", http.StatusBadRequest}
	case "iam", "sts", "elb", "elbv2", "route53", "rds", "autoscaling", "elasticache", "redshift", "cloudformation", "sns":
		return dialect{"AccessDenied", "ExpiredToken", "Throttling", http.StatusBadRequest}
	}
	return dialect{"AccessDeniedException", "ExpiredTokenException", "ThrottlingException", http.StatusBadRequest}
}

// limits are AWS's token buckets. A call draws on every one that it matches.
var limits = []struct {
	pattern   string
	burst     int
	refill    rate.Limit
	perAction bool
}{
	{"ec2:Describe*", 100, 20, true},
	{"ec2:De[lt]*", 50, 5, true},
	{"ec2:[MRT]*", 50, 5, true},
	{"ec2:Disassociate*", 50, 5, true},
	{"ec2:DeleteNatGateway", 10, 1, true},
	{"ec2:DeleteVpcEndpoints", 4, 0.3, true},
	{"elb:*", 40, 10, false},
	{"elb:Delete*", 20, 3, false},
	{"elbv2:*", 40, 10, false},
	{"elbv2:Delete*", 20, 3, false},
	{"elbv2:DeregisterTargets", 20, 4, false},
	{"ecs:*", 50, 20, true},
	{"ecs:DeleteService", 50, 5, true},
	{"ecs:DeleteCluster", 20, 1, true},
	{"ecs:DeregisterTaskDefinition", 20, 1, true},
	{"route53:*", 50, 10, false},
	{"route53:DeleteHostedZone", 40, 5, true},
	{"acm:*", 10, 10, true},
	{"acm:ListCertificates", 8, 8, true},
	{"cloudwatchlogs:*", 10, 10, true},
	{"cloudwatchlogs:ListTagsForResource", 10, 5, true},
	{"cloudwatchlogs:DescribeSubscriptionFilters", 10, 5, true},
	{"sqs:*Tag*", 30, 30, true},
	{"sqs:DeleteQueue", 30, 30, true},
	{"resourcegroupstaggingapi:GetResources", 15, 15, true},
	{"cloudtrail:LookupEvents", 2, 2, true},
}

func (a *Account) overLimit(call Call) bool {
	if !a.opts.RateLimit {
		return false
	}
	if a.faults.buckets == nil {
		a.faults.buckets = map[string]*rate.Limiter{}
	}
	for _, limit := range limits {
		if !matches(limit.pattern, call.Name) {
			continue
		}
		name := call.Region + " " + limit.pattern
		if limit.perAction {
			name += " " + call.Name
		}
		if a.faults.buckets[name] == nil {
			a.faults.buckets[name] = rate.NewLimiter(limit.refill, limit.burst)
		}
		if !a.faults.buckets[name].AllowN(a.now, 1) {
			return true
		}
	}
	return false
}
