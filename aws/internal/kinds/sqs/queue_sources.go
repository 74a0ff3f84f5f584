package sqs

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

// sourceQueues finds the queues that send their failed messages to some others, which is the only link between two queues.
var sourceQueues = kind.HoldersNamedBy[queue](ref.SQSQueue, func(l *kind.Look, urls []string) ([]string, error) {
	here, err := kind.Fetch(l, queueURLs)
	if err != nil {
		return nil, err
	}
	// A dead-letter queue is in the region of its sources.
	here = val.Where(here, func(url string) bool {
		_, asked := slices.BinarySearch(urls, url)
		return asked
	})
	return api.GatherEach(l.Ctx, here, func(url string) ([]string, error) {
		in := &sqs.ListDeadLetterSourceQueuesInput{QueueUrl: &url, MaxResults: new(int32(1000))}
		sources, err := kind.Rows[string](l.Ctx, l.Site, (*sqs.Client).ListDeadLetterSourceQueues, in)
		return sources, api.UnlessGone(err)
	})
}, api.For((*sqs.Client).ListDeadLetterSourceQueues))
