// Package elb holds the kinds of classic load balancing.
package elb

import (
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:    "elasticloadbalancing",
	CLI:    "elb",
	Calls:  api.Limit{Burst: 40, Refill: 10},
	Writes: api.Limit{Burst: 20, Refill: 3},
}, elasticloadbalancing.NewFromConfig)
