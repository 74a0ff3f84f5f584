// Package batch holds the kinds of Batch.
package batch

import (
	"github.com/aws/aws-sdk-go-v2/service/batch"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:    "batch",
	CLI:    "batch",
	Camel:  true,
	Calls:  api.Limit{Burst: 10, Refill: 10},
	Worded: map[string]error{"resource is being modified": graph.ErrInUse, "found existing JobQueue relationship": graph.ErrInUse},
	Sparse: true,
}, batch.NewFromConfig)

var retag = kind.RetagByARN((*batch.Client).TagResource, (*batch.Client).UntagResource, "ResourceArn")

// changing reports whether Batch is still applying an update, during which it rejects another.
func changing(status string) bool { return status == "CREATING" || status == "UPDATING" }
