// Package dax holds the kinds of DynamoDB Accelerator.
package dax

import (
	"github.com/aws/aws-sdk-go-v2/service/dax"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM: "dax", CLI: "dax", Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 5},
	// An account gets that role when it first uses DAX. The code must not be read as "the resource has gone".
	Classes: map[string]error{"ServiceLinkedRoleNotFoundFault": api.ErrNotOffered},
}, dax.NewFromConfig)
