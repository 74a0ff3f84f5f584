// Package kinesis holds the kinds of Kinesis Data Streams.
package kinesis

import (
	"github.com/aws/aws-sdk-go-v2/service/kinesis"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:       "kinesis",
	CLI:       "kinesis",
	Calls:     api.Limit{Burst: 5, Refill: 5},
	PerAction: true,
}, kinesis.NewFromConfig)

// A stream has at most the 50 tags that one page holds.
var _ = api.PagedBy(func(*kinesis.ListTagsForStreamInput, *kinesis.ListTagsForStreamOutput) bool { return false })
