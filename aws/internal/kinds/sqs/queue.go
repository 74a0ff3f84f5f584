package sqs

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type queue struct {
	URL        string
	Attributes map[string]string

	unread string // why SQS would not describe it
}

// Without MaxResults, ListQueues stops at 1,000 and gives no token.
var queueURLs = kind.List[string]((*sqs.Client).ListQueues, &sqs.ListQueuesInput{MaxResults: new(int32(1000))})

var _ = kind.Register(kind.Spec[queue]{
	Kind: graph.Kind{Name: "sqs-queue", Noun: "queue", Supports: true, NamedInText: true, Indexed: true, Deadline: 5 * time.Minute,
		Reversal: graph.SettingsOnly,
		Differs: []string{"ApproximateNumberOfMessages", "ApproximateNumberOfMessagesDelayed", "ApproximateNumberOfMessagesNotVisible",
			"CreatedTimestamp", "LastModifiedTimestamp"}},
	Known: kind.Known{ARNs: "sqs:*", Terraform: "aws_sqs_queue", Stack: "AWS::SQS::Queue"},
	List: kind.EachOrUnread(queueURLs, (*sqs.Client).GetQueueAttributes,
		func(url string) *sqs.GetQueueAttributesInput {
			return &sqs.GetQueueAttributesInput{QueueUrl: &url, AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll}}
		},
		func(url string, out *sqs.GetQueueAttributesOutput) []queue {
			return []queue{{URL: url, Attributes: out.Attributes}}
		},
		func(url, why string) queue { return queue{URL: url, unread: why} }),
	Find:    kind.Under(queueURLs, func(q queue) string { return q.URL }),
	Names:   kind.Convert(queueURLs, func(url string) queue { return queue{URL: url, unread: kind.OnlyListed} }),
	Holders: sourceQueues,
	Tags:    kind.TagsByID((*sqs.Client).ListQueueTags, "QueueUrl"),
	Describe: func(d *kind.Draft, q queue) {
		d.ID, d.Name, d.ARN = q.URL, q.name(), q.Attributes["QueueArn"]
		d.CalledInText(d.ID, d.Name)
		if q.unread != "" {
			d.NotDescribed(q.unread)
			d.ARN, d.Data, d.ForGood = d.MakeARN("sqs", d.Name), "messages that could not be counted", "its settings could not be read"
			return
		}
		d.Guests = policy.Guests(q.policy(), d.Account)
		if q.number("CreatedTimestamp") > 0 {
			d.Created = time.Unix(int64(q.number("CreatedTimestamp")), 0)
		}
		if q.messages() > 0 {
			d.Data = "about " + text.Count(q.messages(), "message")
		}
		d.Retention, d.Backlog = time.Duration(q.number("MessageRetentionPeriod"))*time.Second, q.messages() > 0
		d.Fact("messages", strconv.Itoa(q.messages()))
	},
	Price:  kind.Free[queue],
	Billed: kind.Billed(kind.Traffic("Requests-*")),
	Links: kind.All(
		kind.EncryptedWith("KmsMasterKeyId", func(q queue) *string { return new(q.Attributes["KmsMasterKeyId"]) }),
		kind.UsesARNs([]ref.Kind{ref.SQSQueue}, "RedrivePolicy", "{a} sends failed messages to {b}", queue.deadLetters, kind.Standby),
		kind.NamesPrincipals("Policy", func(q queue) []*string { return []*string{q.policy()} }),
	),
	Mentioned: true,
	Activity: func(_ *graph.Resource, q queue) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/SQS", Dimensions: map[string]string{"QueueName": q.name()}, Metrics: []kind.Metric{
			{Name: "NumberOfMessagesSent", Noun: "message", SilentWhenIdle: true},
			{Name: "NumberOfMessagesReceived", Noun: "message", SilentWhenIdle: true},
		}}
	},
	Delete: kind.Do((*sqs.Client).DeleteQueue, func(q queue) *sqs.DeleteQueueInput {
		return &sqs.DeleteQueueInput{QueueUrl: &q.URL}
	}),
	Restore: kind.Restore[queue]{Calls: kind.WithPolicy((*sqs.Client).CreateQueue,
		func(_ *kind.Job, q queue) *string { return q.policy() },
		func(_ *kind.Job, q queue, document *string) *sqs.CreateQueueInput {
			return &sqs.CreateQueueInput{QueueName: new(q.name()), Attributes: q.settings(document)}
		},
		func(q *queue, out *sqs.CreateQueueOutput) { q.URL = val.Str(out.QueueUrl) })},
	Retag: kind.RetagByID((*sqs.Client).TagQueue, (*sqs.Client).UntagQueue, "QueueUrl"),
})

func (q queue) name() string { return val.Tail(q.URL, "/") }

func (q queue) policy() *string { return new(q.Attributes["Policy"]) }

func (q queue) number(attribute string) int {
	n, _ := strconv.ParseFloat(q.Attributes[attribute], 64) // a missing attribute is 0
	return int(n)
}

func (q queue) messages() int {
	const count = "ApproximateNumberOfMessages"
	return q.number(count) + q.number(count+"NotVisible") + q.number(count+"Delayed")
}

func (q queue) deadLetters() []string {
	return policy.DeadLetters(q.Attributes)
}

// settable holds the attributes that CreateQueue takes. It refuses the others.
var settable = []string{
	"DelaySeconds", "MaximumMessageSize", "MessageRetentionPeriod", "Policy", "ReceiveMessageWaitTimeSeconds", "VisibilityTimeout",
	"RedrivePolicy", "RedriveAllowPolicy", "KmsMasterKeyId", "KmsDataKeyReusePeriodSeconds", "SqsManagedSseEnabled",
	"FifoQueue", "ContentBasedDeduplication", "DeduplicationScope", "FifoThroughputLimit",
}

func (q queue) settings(document *string) map[string]string {
	settings := map[string]string{}
	maps.Copy(settings, q.Attributes)
	settings["Policy"] = val.Str(document)
	maps.DeleteFunc(settings, func(name, value string) bool { return value == "" || !slices.Contains(settable, name) })
	return settings
}
