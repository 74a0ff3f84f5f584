// Package transfer holds the kinds of Transfer Family.
package transfer

import (
	"github.com/aws/aws-sdk-go-v2/service/transfer"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{IAM: "transfer", CLI: "transfer", Sparse: true, Calls: api.Limit{Burst: 10, Refill: 5}},
	transfer.NewFromConfig)
