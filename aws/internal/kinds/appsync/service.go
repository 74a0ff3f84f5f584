// Package appsync holds the kinds of AppSync.
package appsync

import (
	"github.com/aws/aws-sdk-go-v2/service/appsync"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "appsync", CLI: "appsync", Camel: true, Sparse: true,
	Calls:   api.Limit{Burst: 10, Refill: 5},
	Classes: map[string]error{"ConcurrentModificationException": graph.ErrInUse},
}, appsync.NewFromConfig)
