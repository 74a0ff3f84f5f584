// Package sqs holds the kinds of SQS.
package sqs

import (
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "sqs",
	CLI:   "sqs",
	Calls: api.Limit{Burst: 30, Refill: 30},
}, sqs.NewFromConfig)
