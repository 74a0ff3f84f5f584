// Package eventbridge holds the kinds of EventBridge.
package eventbridge

import (
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:       "events",
	CLI:       "events",
	Calls:     api.Limit{Burst: 20, Refill: 10},
	Writes:    api.Limit{Burst: 10, Refill: 5},
	PerAction: true,
	Implied: map[string][]string{
		"DeleteConnection": {"secretsmanager:DeleteSecret"},
		"CreateEventBus":   {"kms:Decrypt", "kms:DescribeKey", "kms:GenerateDataKey"},
		"CreateArchive":    {"kms:Decrypt", "kms:DescribeKey", "kms:GenerateDataKey"},
		"PutRule":          {"iam:PassRole"},
		"PutTargets":       {"iam:PassRole"},
	},
	Classes: map[string]error{"ConcurrentModificationException": graph.ErrInUse},
	Worded:  map[string]error{"since it has targets": graph.ErrInUse, "because it has rules": graph.ErrInUse},
}, eventbridge.NewFromConfig)

var page = new(int32(100))

// refused is EventBridge's error code for deleting a resource that is in use.
const refused = "ValidationException"

var tags = kind.TagsByARN((*eventbridge.Client).ListTagsForResource, "ResourceARN")

var retag = kind.RetagByARN((*eventbridge.Client).TagResource, (*eventbridge.Client).UntagResource, "ResourceARN")
