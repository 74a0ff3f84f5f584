// Package sfn holds the kinds of Step Functions.
package sfn

import (
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:       "states",
	CLI:       "stepfunctions",
	Camel:     true,
	Calls:     api.Limit{Burst: 100, Refill: 20},
	Writes:    api.Limit{Burst: 100, Refill: 1},
	Tighter:   map[string]api.Limit{"ListTagsForResource": {Burst: 100, Refill: 1}, "ListExecutions": {Burst: 100, Refill: 2}},
	PerAction: true,
}, sfn.NewFromConfig)
