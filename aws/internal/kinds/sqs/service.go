// Package sqs holds the kinds of SQS.
package sqs

import (
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "sqs",
	CLI: "sqs",
	// AWS publishes a limit only for the calls on tags, of 30 a second. A queue's description is read several times on its way out.
	PerAction: true,
	Calls:     api.Limit{Burst: 250, Refill: 250},
	Writes:    api.Limit{Burst: 30, Refill: 30},
	Tighter:   map[string]api.Limit{"ListQueueTags": {Burst: 30, Refill: 30}},
	// A queue's name stays taken for a minute after its delete. The code has two spellings.
	Classes: map[string]error{"QueueDeletedRecently": graph.ErrUnready, "AWS.SimpleQueueService.QueueDeletedRecently": graph.ErrUnready},
	// SQS returns only this message for a policy that names a role too new for SQS to know.
	Worded: map[string]error{"Invalid value for the parameter Policy": graph.ErrUnready},
}, sqs.NewFromConfig)
