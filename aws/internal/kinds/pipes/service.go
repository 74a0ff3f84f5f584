// Package pipes holds the kinds of EventBridge Pipes.
package pipes

import (
	"github.com/aws/aws-sdk-go-v2/service/pipes"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:    "pipes",
	CLI:    "pipes",
	Calls:  api.Limit{Burst: 10, Refill: 10},
	Sparse: true,
}, pipes.NewFromConfig)
