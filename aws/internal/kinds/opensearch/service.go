// Package opensearch holds the kinds of OpenSearch.
package opensearch

import (
	"github.com/aws/aws-sdk-go-v2/service/opensearch"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "es",
	CLI:   "opensearch",
	Calls: api.Limit{Burst: 20, Refill: 10},
}, opensearch.NewFromConfig)
