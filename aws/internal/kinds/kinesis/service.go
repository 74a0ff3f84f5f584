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

// No paging is needed: a stream has at most 50 tags, which fit on one page.
var _ = api.PagedBy(func(*kinesis.ListTagsForStreamInput, *kinesis.ListTagsForStreamOutput) bool { return false })
