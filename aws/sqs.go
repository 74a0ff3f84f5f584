package aws

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"unsnarl/graph"
)

type queue struct {
	URL        string
	Attributes map[string]string
}

func (q queue) number(attribute string) int {
	n, _ := strconv.Atoi(q.Attributes[attribute]) // one that is absent is 0
	return n
}

// Without MaxResults, ListQueues stops at 1,000 and gives no token.
var queueURLs = list[string]((*sqs.Client).ListQueues, &sqs.ListQueuesInput{MaxResults: new(int32(1000))})

var _ = register(kind[queue]{
	Kind: graph.Kind{Name: "sqs-queue", Noun: "queue", Indexed: true, Deadline: 5 * time.Minute, Touches: words("sqs-queue kms-key")},
	List: each(queueURLs, (*sqs.Client).GetQueueAttributes,
		func(url string) *sqs.GetQueueAttributesInput {
			return &sqs.GetQueueAttributesInput{QueueUrl: &url, AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll}}
		},
		func(url string, out *sqs.GetQueueAttributesOutput) []queue { return []queue{{url, out.Attributes}} }),
	Find: under(queueURLs, func(q queue) string { return q.URL }),
	Tags: tagsFrom((*sqs.Client).ListQueueTags, func(r *graph.Resource) *sqs.ListQueueTagsInput { return &sqs.ListQueueTagsInput{QueueUrl: &r.ID} }),
	Describe: func(d *draft, q queue) {
		d.ID, d.Name, d.ARN = q.URL, tail(q.URL, "/"), q.Attributes["QueueArn"]
		if created := q.number("CreatedTimestamp"); created > 0 {
			d.Created = time.Unix(int64(created), 0)
		}
		const count = "ApproximateNumberOfMessages"
		if messages := q.number(count) + q.number(count+"NotVisible") + q.number(count+"Delayed"); messages > 0 {
			d.Data = "about " + graph.Count(messages, "message")
		}
		d.encryptedWith("KmsMasterKeyId", new(q.Attributes["KmsMasterKeyId"]))
		var redrive struct{ DeadLetterTargetArn string }
		if json.Unmarshal([]byte(q.Attributes["RedrivePolicy"]), &redrive) == nil {
			d.sendsTo("{a} sends failed messages to {b}", "RedrivePolicy", redrive.DeadLetterTargetArn)
		}
	},
	Delete: writes(do((*sqs.Client).DeleteQueue, func(q queue) *sqs.DeleteQueueInput { return &sqs.DeleteQueueInput{QueueUrl: &q.URL} })),
})
