// Package eventbridge holds the kinds of EventBridge.
package eventbridge

import (
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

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

var tags = kind.TagsFrom((*eventbridge.Client).ListTagsForResource, func(r *graph.Resource) *eventbridge.ListTagsForResourceInput {
	return &eventbridge.ListTagsForResourceInput{ResourceARN: &r.ARN}
})

var retag = kind.RetagWith(
	(*eventbridge.Client).TagResource, func(r *graph.Resource, tags map[string]string) *eventbridge.TagResourceInput {
		list := kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
		return &eventbridge.TagResourceInput{ResourceARN: &r.ARN, Tags: list}
	},
	(*eventbridge.Client).UntagResource, func(r *graph.Resource, keys []string) *eventbridge.UntagResourceInput {
		return &eventbridge.UntagResourceInput{ResourceARN: &r.ARN, TagKeys: keys}
	})
