// Package bedrock holds the kinds of Bedrock.
package bedrock

import (
	"github.com/aws/aws-sdk-go-v2/service/bedrock"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM: "bedrock", CLI: "bedrock", Camel: true, Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 5},
	// Some regions have Bedrock without provisioned throughput.
	Worded: map[string]error{"Unknown Operation": api.ErrNotOffered, "Unknown operation": api.ErrNotOffered},
}, bedrock.NewFromConfig)
