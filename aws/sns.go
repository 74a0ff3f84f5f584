package aws

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"

	"unsnarl/graph"
)

type topic struct {
	TopicArn, KmsMasterKeyId *string
	Subscriptions            int
	Subscribers              []string // only ARNs: a webhook's URL is a secret
}

var topicARNs = list[types.Topic]((*sns.Client).ListTopics, &sns.ListTopicsInput{})

var _ = register(kind[topic]{
	Kind: graph.Kind{Name: "sns-topic", Noun: "topic", Indexed: true, Touches: words("sqs-queue lambda-function kms-key")},
	List: each(topicARNs, (*sns.Client).GetTopicAttributes,
		func(t types.Topic) *sns.GetTopicAttributesInput {
			return &sns.GetTopicAttributesInput{TopicArn: t.TopicArn}
		},
		func(t types.Topic, out *sns.GetTopicAttributesOutput) []topic {
			return []topic{{TopicArn: t.TopicArn, KmsMasterKeyId: new(out.Attributes["KmsMasterKeyId"])}}
		}),
	Find: under(topicARNs, func(t topic) types.Topic { return types.Topic{TopicArn: t.TopicArn} }),
	Tags: tagsFrom((*sns.Client).ListTagsForResource, func(r *graph.Resource) *sns.ListTagsForResourceInput {
		return &sns.ListTagsForResourceInput{ResourceArn: &r.ARN}
	}),
	Details: details(get((*sns.Client).ListSubscriptionsByTopic,
		func(t topic) *sns.ListSubscriptionsByTopicInput {
			return &sns.ListSubscriptionsByTopicInput{TopicArn: t.TopicArn}
		},
		func(t *topic, out *sns.ListSubscriptionsByTopicOutput) {
			for _, s := range out.Subscriptions {
				if t.Subscriptions++; strings.HasPrefix(str(s.Endpoint), "arn:") {
					t.Subscribers = append(t.Subscribers, str(s.Endpoint))
				}
			}
		})),
	Describe: func(d *draft, t topic) {
		d.ID, d.ARN, d.Name = str(t.TopicArn), str(t.TopicArn), tail(str(t.TopicArn), ":")
		d.encryptedWith("KmsMasterKeyId", t.KmsMasterKeyId)
		d.sendsTo("{a} delivers to {b}", "Subscriptions", t.Subscribers...)
		if t.Subscriptions == 0 {
			d.idle("it has no subscriptions")
		} else {
			d.note("it takes %s with it", graph.Count(t.Subscriptions, "subscription"))
		}
	},
	Delete: writes(do((*sns.Client).DeleteTopic, func(t topic) *sns.DeleteTopicInput { return &sns.DeleteTopicInput{TopicArn: t.TopicArn} })),
})
