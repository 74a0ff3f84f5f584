package sns

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type topic struct {
	TopicArn, KmsMasterKeyId *string
	Subscriptions            int
	Attributes               map[string]string // only the attributes that can be set
	DataProtectionPolicy     *string

	unread string // why SNS would not describe it, or list its subscriptions
}

var topicARNs = kind.List[types.Topic]((*sns.Client).ListTopics, &sns.ListTopicsInput{})

var describedTopics = kind.EachOrUnread(topicARNs, (*sns.Client).GetTopicAttributes,
	func(t types.Topic) *sns.GetTopicAttributesInput {
		return &sns.GetTopicAttributesInput{TopicArn: t.TopicArn}
	},
	func(t types.Topic, out *sns.GetTopicAttributesOutput) []topic {
		settings := maps.Clone(out.Attributes)
		maps.DeleteFunc(settings, func(name, value string) bool {
			return value == "" || !slices.Contains(topicSettings, name) && !strings.Contains(name, "Feedback")
		})
		return []topic{{TopicArn: t.TopicArn, KmsMasterKeyId: new(settings["KmsMasterKeyId"]), Attributes: settings}}
	},
	func(t types.Topic, why string) topic { return topic{TopicArn: t.TopicArn, unread: why} })

// topicSettings are the attributes that CreateTopic accepts, apart from the delivery logging attributes.
var topicSettings = strings.Fields(`ArchivePolicy ContentBasedDeduplication DeliveryPolicy DisplayName FifoThroughputScope FifoTopic
	KmsMasterKeyId Policy SignatureVersion TracingConfig`)

var _ = kind.Register(kind.Spec[topic]{
	Kind: graph.Kind{Name: "sns-topic", Noun: "topic", Supports: true, AssumesAs: "sns", NamedInText: true, Indexed: true,
		Differs: []string{"Subscriptions"}},
	Known: kind.Known{ARNs: "sns:*", Terraform: "aws_sns_topic", Stack: "AWS::SNS::Topic"},
	List: kind.Join(describedTopics, topicSubscriptions, func(topics []topic, subscriptions []subscribed) []topic {
		counts, hidden := map[string]int{}, map[string]string{}
		for _, s := range subscriptions {
			counts[val.Str(s.TopicArn)]++
			hidden[val.Str(s.TopicArn)] = s.unread
		}
		return val.Map(topics, func(t topic) topic {
			t.Subscriptions, t.unread = counts[val.Str(t.TopicArn)], cmp.Or(t.unread, hidden[val.Str(t.TopicArn)])
			return t
		})
	}),
	Find:  kind.Under(topicARNs, func(t topic) types.Topic { return types.Topic{TopicArn: t.TopicArn} }),
	Names: kind.Convert(topicARNs, func(t types.Topic) topic { return topic{TopicArn: t.TopicArn, unread: kind.OnlyListed} }),
	Tags:  kind.TagsByARN((*sns.Client).ListTagsForResource, "ResourceArn"),
	Describe: func(d *kind.Draft, t topic) {
		d.ID, d.ARN, d.Name = val.Str(t.TopicArn), val.Str(t.TopicArn), t.name()
		d.CalledInText(d.Name)
		d.Guests = policy.Guests(t.policy(), d.Account)
		if t.unread != "" {
			d.NotDescribed(t.unread, ref.KMSKey, ref.IAMRole)
			d.ForGood = "its settings or its subscriptions could not be read"
			return
		}
		d.Fact("subscriptions", strconv.Itoa(t.Subscriptions))
		if t.Subscriptions == 0 {
			d.Suspect("it has no subscriptions", "whatever publishes to it would fail without it")
		} else {
			d.Note("it takes %s with it", text.Count(t.Subscriptions, "subscription"))
		}
		if strings.Contains(t.Attributes["ArchivePolicy"], "MessageRetentionPeriod") {
			d.Data, d.Protection = "its archive of messages", "ArchivePolicy"
		}
	},
	Price:  kind.Free[topic],
	Billed: kind.Billed(kind.Traffic("*Requests-Tier*"), kind.Traffic("DeliveryAttempts-*"), kind.Traffic("F-*")),
	Links: kind.All(
		kind.EncryptedWith("KmsMasterKeyId", func(t topic) *string { return t.KmsMasterKeyId }),
		kind.NamesPrincipals("Policy", func(t topic) []*string { return []*string{t.policy()} }),
		kind.RunsUnder("FeedbackRoleArn", func(t topic) []string {
			names := val.Where(slices.Collect(maps.Keys(t.Attributes)), func(name string) bool { return strings.HasSuffix(name, "RoleArn") })
			return val.Union(val.Map(names, func(name string) string { return t.Attributes[name] }))
		}),
	),
	Mentioned: true,
	Activity: func(_ *graph.Resource, t topic) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/SNS", Dimensions: map[string]string{"TopicName": t.name()},
			Metrics: []kind.Metric{{Name: "NumberOfMessagesPublished", Noun: "message", SilentWhenIdle: true}}}
	},
	// Clearing the archive policy also deletes the archived messages.
	Unprotect: kind.Do((*sns.Client).SetTopicAttributes, func(t topic) *sns.SetTopicAttributesInput { return t.archiving("{}") }),
	Delete:    kind.Do((*sns.Client).DeleteTopic, func(t topic) *sns.DeleteTopicInput { return &sns.DeleteTopicInput{TopicArn: t.TopicArn} }),
	Restore:   restoreTopic,
	Mend: kind.Mend[topic]{
		Protect: kind.Do((*sns.Client).SetTopicAttributes, func(t topic) *sns.SetTopicAttributesInput {
			return t.archiving(t.Attributes["ArchivePolicy"])
		}),
		Loses: "its archive of messages",
	},
	Retag: kind.RetagByARN((*sns.Client).TagResource, (*sns.Client).UntagResource, "ResourceArn"),
})

func (t topic) name() string { return val.Tail(val.Str(t.TopicArn), ":") }

func (t topic) policy() *string { return new(t.Attributes["Policy"]) }

func (t topic) fifo() bool { return strings.HasSuffix(t.name(), ".fifo") }

func (t topic) archiving(document string) *sns.SetTopicAttributesInput {
	return &sns.SetTopicAttributesInput{TopicArn: t.TopicArn, AttributeName: new("ArchivePolicy"), AttributeValue: &document}
}

var restoreTopic = kind.Restore[topic]{
	Needs: kind.Minor("any data protection policy", kind.Get((*sns.Client).GetDataProtectionPolicy,
		func(t topic) *sns.GetDataProtectionPolicyInput {
			return val.When(!t.fifo(), sns.GetDataProtectionPolicyInput{ResourceArn: t.TopicArn}) // a FIFO topic can have none
		},
		func(t *topic, out *sns.GetDataProtectionPolicyOutput) {
			t.DataProtectionPolicy = val.When(val.Str(out.DataProtectionPolicy) != "", val.Str(out.DataProtectionPolicy))
		})),
	Calls: kind.WithPolicy((*sns.Client).CreateTopic, func(_ *kind.Job, t topic) *string { return t.policy() }, createInput, nil),
}

func createInput(_ *kind.Job, t topic, document *string) *sns.CreateTopicInput {
	// The first release's journals have no Attributes, only the KMS key and the name, which shows whether the topic is FIFO.
	settings := map[string]string{"KmsMasterKeyId": val.Str(t.KmsMasterKeyId)}
	if t.fifo() {
		settings["FifoTopic"] = "true"
	}
	maps.Copy(settings, t.Attributes)
	settings["Policy"] = val.Str(document)
	if document == nil {
		// Without a policy, SNS would apply its default, which admits the whole account.
		settings["Policy"] = *policy.Shut([]string{"sns:Publish"}, val.Str(t.TopicArn))
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return &sns.CreateTopicInput{Name: new(t.name()), Attributes: settings, DataProtectionPolicy: t.DataProtectionPolicy}
}
