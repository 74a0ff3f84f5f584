// Package comprehend holds the kinds of Comprehend.
package comprehend

import (
	"github.com/aws/aws-sdk-go-v2/service/comprehend"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM: "comprehend", CLI: "comprehend", Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 5}, Writes: api.Limit{Burst: 1, Refill: 1},
	// Some regions have Comprehend without custom models.
	Worded: map[string]error{"UNSUPPORTED_OPERATION": api.ErrNotOffered},
}, comprehend.NewFromConfig)
