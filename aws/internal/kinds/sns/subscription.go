package sns

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"

	"unsnarl/aws/internal/api"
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

// subscribed is a subscription of a topic. With unread it has only the topic's ARN, and says why that topic's could not be listed.
type subscribed struct {
	types.Subscription
	unread string
}

var topicSubscriptions = kind.EachOrUnread(topicARNs, (*sns.Client).ListSubscriptionsByTopic,
	func(t types.Topic) *sns.ListSubscriptionsByTopicInput {
		return &sns.ListSubscriptionsByTopicInput{TopicArn: t.TopicArn}
	},
	func(_ types.Topic, out *sns.ListSubscriptionsByTopicOutput) []subscribed {
		return val.Map(out.Subscriptions, func(s types.Subscription) subscribed { return subscribed{Subscription: s} })
	},
	func(t types.Topic, why string) subscribed {
		return subscribed{types.Subscription{TopicArn: t.TopicArn}, why}
	})

// ownSubscriptions includes subscriptions to other accounts' topics and to deleted topics.
var ownSubscriptions = kind.List[types.Subscription]((*sns.Client).ListSubscriptions, &sns.ListSubscriptionsInput{})

// distinctSubscriptions lacks only other accounts' subscriptions to a topic that shuts the caller out, and that topic is shown as unread.
func distinctSubscriptions(ofTopics []subscribed, own []types.Subscription) []subscription {
	listed := val.Where(ofTopics, func(s subscribed) bool { return s.unread == "" })
	byTopic := val.Map(listed, func(s subscribed) types.Subscription { return s.Subscription })
	byARN := val.Index(slices.Concat(own, byTopic), func(s types.Subscription) *string { return s.SubscriptionArn })
	return val.Map(slices.Sorted(maps.Keys(byARN)), func(arn string) subscription {
		s := val.Recast[subscription](byARN[arn])
		if !strings.HasPrefix(val.Str(s.Endpoint), "arn:") {
			s.Endpoint, s.Address = nil, s.Endpoint
		}
		return *s
	})
}

// topicOf reads the ARN of a topic from that of its subscription, which has one more part.
func topicOf(arn string) string {
	const topicParts = 6
	parts := strings.Split(arn, ":")
	if len(parts) != topicParts+1 {
		return ""
	}
	return strings.Join(parts[:topicParts], ":")
}

var subscriptionSettings = strings.Fields(`DeliveryPolicy FilterPolicy FilterPolicyScope RawMessageDelivery RedrivePolicy
	SubscriptionRoleArn`)

func attributesInput(s subscription) *sns.GetSubscriptionAttributesInput {
	return &sns.GetSubscriptionAttributesInput{SubscriptionArn: s.SubscriptionArn}
}

// readAttributes accepts a denial for another account's subscription, whose dead-letter queue and role are in that account too.
var readAttributes = kind.NewDetail(func(l *kind.Look, s *subscription) error {
	out, err := api.Call(l.Ctx, l.Site, (*sns.Client).GetSubscriptionAttributes, attributesInput(*s))
	if errors.Is(err, graph.ErrDenied) && s.Owner != nil && *s.Owner != l.Account.ID {
		return nil
	}
	if err != nil {
		return api.UnlessGone(err)
	}
	s.Attributes = maps.Clone(out.Attributes)
	maps.DeleteFunc(s.Attributes, func(name, value string) bool { return value == "" || !slices.Contains(subscriptionSettings, name) })
	return nil
}, api.For((*sns.Client).GetSubscriptionAttributes))

var _ = kind.Register(kind.Spec[subscription]{
	Kind:  graph.Kind{Name: "sns-subscription", Noun: "subscription", AssumesAs: "sns", Verb: "unsubscribe", Plumbing: true},
	Known: kind.Known{ARNs: "sns:*:*", Terraform: "aws_sns_topic_subscription", Stack: "AWS::SNS::Subscription"},
	List:  kind.Join(topicSubscriptions, ownSubscriptions, distinctSubscriptions),
	Find: kind.Ask((*sns.Client).GetSubscriptionAttributes, attributesInput,
		func(s subscription, _ *sns.GetSubscriptionAttributesOutput) []subscription { return []subscription{s} }),
	Holders: kind.HoldersUnder[subscription](topicARNs, func(t types.Topic) string { return val.Str(t.TopicArn) }, topicOf,
		map[ref.Kind]kind.ParentsOf{ref.SNSTopic: kind.Themselves}),
	Tags:     kind.NoTags,
	WhileFew: kind.Shows("attributes", readAttributes, ref.SQSQueue, ref.IAMRole),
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
		kind.UsesARNs([]ref.Kind{ref.SQSQueue}, "RedrivePolicy", "{a} sends failed messages to {b}", func(s subscription) []string {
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
