// Package firehose holds the kinds of Data Firehose.
package firehose

import (
	"github.com/aws/aws-sdk-go-v2/service/firehose"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
)

var _ = api.Register(api.Service{
	IAM:       "firehose",
	CLI:       "firehose",
	Calls:     api.Limit{Burst: 5, Refill: 5},
	PerAction: true,
	Sparse:    true,
}, firehose.NewFromConfig)

var _ = api.PagedBy(func(in *firehose.ListDeliveryStreamsInput, out *firehose.ListDeliveryStreamsOutput) bool {
	if len(out.DeliveryStreamNames) == 0 {
		return false
	}
	in.ExclusiveStartDeliveryStreamName = &out.DeliveryStreamNames[len(out.DeliveryStreamNames)-1]
	return val.Of(out.HasMoreDeliveryStreams)
})

// Neither call needs paging: a stream has one destination, and at most 50 tags, which fit on one page.
var (
	_ = api.PagedBy(func(*firehose.DescribeDeliveryStreamInput, *firehose.DescribeDeliveryStreamOutput) bool { return false })
	_ = api.PagedBy(func(*firehose.ListTagsForDeliveryStreamInput, *firehose.ListTagsForDeliveryStreamOutput) bool {
		return false
	})
)
