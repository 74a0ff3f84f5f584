package sns

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type subscription struct {
	SubscriptionArn, TopicArn, Protocol, Owner *string
	// Only one is set: Endpoint for an ARN, or Address for a URL, email or phone number. They are separate because a webhook URL is a secret.
	Endpoint, Address *string
	Attributes        map[string]string // only the attributes that can be set
}

var topicSubscriptions = kind.Each(topicARNs, (*sns.Client).ListSubscriptionsByTopic,
	func(t types.Topic) *sns.ListSubscriptionsByTopicInput {
		return &sns.ListSubscriptionsByTopicInput{TopicArn: t.TopicArn}
	},
	func(_ types.Topic, out *sns.ListSubscriptionsByTopicOutput) []types.Subscription {
		return out.Subscriptions
	})

// ownSubscriptions includes subscriptions to other accounts' topics and to deleted topics.
var ownSubscriptions = kind.List[types.Subscription]((*sns.Client).ListSubscriptions, &sns.ListSubscriptionsInput{})

func distinctSubscriptions(byTopic, own []types.Subscription) []subscription {
	byARN := val.Index(slices.Concat(own, byTopic), func(s types.Subscription) *string { return s.SubscriptionArn })
	return val.Map(slices.Sorted(maps.Keys(byARN)), func(arn string) subscription {
		s := val.Recast[subscription](byARN[arn])
		if !strings.HasPrefix(val.Str(s.Endpoint), "arn:") {
			s.Endpoint, s.Address = nil, s.Endpoint
		}
		return *s
	})
}

var subscriptionSettings = strings.Fields(`DeliveryPolicy FilterPolicy FilterPolicyScope RawMessageDelivery RedrivePolicy
	SubscriptionRoleArn`)

func attributesInput(s subscription) *sns.GetSubscriptionAttributesInput {
	return &sns.GetSubscriptionAttributesInput{SubscriptionArn: s.SubscriptionArn}
}

func (s *subscription) store(out *sns.GetSubscriptionAttributesOutput) {
	s.Attributes = maps.Clone(out.Attributes)
	maps.DeleteFunc(s.Attributes, func(name, value string) bool { return value == "" || !slices.Contains(subscriptionSettings, name) })
}

var _ = kind.Register(kind.Spec[subscription]{
	Kind:  graph.Kind{Name: "sns-subscription", Noun: "subscription", AssumesAs: "sns", Verb: "unsubscribe", Plumbing: true},
	Known: kind.Known{ARNs: "sns:*:*", Terraform: "aws_sns_topic_subscription", Stack: "AWS::SNS::Subscription"},
	List:  kind.Join(topicSubscriptions, ownSubscriptions, distinctSubscriptions),
	Find: kind.Ask((*sns.Client).GetSubscriptionAttributes, attributesInput,
		func(s subscription, _ *sns.GetSubscriptionAttributesOutput) []subscription { return []subscription{s} }),
	Tags:     kind.NoTags,
	WhileFew: kind.Shows("attributes", kind.Get((*sns.Client).GetSubscriptionAttributes, attributesInput, (*subscription).store), ref.SQSQueue, ref.IAMRole),
	Secrets:  []string{"Address"},
	Describe: func(d *kind.Draft, s subscription) {
		d.ID, d.ARN = val.Str(s.SubscriptionArn), val.Str(s.SubscriptionArn)
		// Skip a subscription that is pending confirmation: it has a placeholder for an ARN, and cannot be deleted.
		d.Gone = !strings.HasPrefix(d.ARN, "arn:")
		d.Name = val.Tail(val.Str(s.TopicArn), ":") + " to " + val.Str(s.Protocol)
		if s.Endpoint != nil {
			d.Name += " " + val.Tail(names.WholeARN(*s.Endpoint), ":")
		}
		d.Fact("type", val.Str(s.Protocol))
		if s.Owner != nil && *s.Owner != d.Account {
			d.ForGood = "account " + *s.Owner + " made it"
			d.Working = "it delivers to account " + *s.Owner
		}
	},
	Price: kind.Free[subscription],
	Links: kind.All(
		kind.PartOf(ref.SNSTopic, "TopicArn", func(s subscription) []string { return val.One(s.TopicArn) }),
		kind.UsesARNs([]ref.Kind{ref.SQSQueue, ref.LambdaFunction, ref.FirehoseStream}, "Subscriptions", "{a} delivers to {b}",
			func(s subscription) []string { return val.One(s.Endpoint) }, kind.SweepsA),
		kind.SendsTo("RedrivePolicy", "{a} sends failed messages to {b}", func(s subscription) []string {
			return policy.DeadLetters(s.Attributes)
		}, kind.Standby),
		kind.RunsUnder("SubscriptionRoleArn", func(s subscription) []string { return []string{s.Attributes["SubscriptionRoleArn"]} }),
	),
	Delete: kind.Do((*sns.Client).Unsubscribe, func(s subscription) *sns.UnsubscribeInput {
		return &sns.UnsubscribeInput{SubscriptionArn: s.SubscriptionArn}
	}),
	Restore: kind.Restore[subscription]{Calls: kind.Make((*sns.Client).Subscribe,
		func(_ *kind.Job, s subscription) *sns.SubscribeInput {
			return &sns.SubscribeInput{TopicArn: s.TopicArn, Protocol: s.Protocol, Endpoint: s.Endpoint, Attributes: s.Attributes,
				ReturnSubscriptionArn: true}
		},
		func(s *subscription, out *sns.SubscribeOutput) { s.SubscriptionArn = out.SubscriptionArn })},
})
