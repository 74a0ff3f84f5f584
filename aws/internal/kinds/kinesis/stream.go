package kinesis

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/kinesis"
	"github.com/aws/aws-sdk-go-v2/service/kinesis/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type stream struct {
	types.StreamDescriptionSummary
	ShardCount *int32 // the open shards of a provisioned stream; not a setting in on-demand mode
	Policy     *string

	unread string // why Kinesis would not describe it
}

func streamOf(summary types.StreamDescriptionSummary) stream {
	s := stream{StreamDescriptionSummary: summary}
	s.ShardCount = val.When(!onDemand(s), val.Of(s.OpenShardCount))
	return s
}

func undescribed(name, why string) stream {
	return stream{StreamDescriptionSummary: types.StreamDescriptionSummary{StreamName: &name}, unread: why}
}

var names = kind.List[string]((*kinesis.Client).ListStreams, &kinesis.ListStreamsInput{})

var _ = kind.Register(kind.Spec[stream]{
	Kind: graph.Kind{Name: "kinesis-stream", Noun: "Kinesis stream", Supports: true, Indexed: true, Wait: 10 * time.Second,
		Deadline: 20 * time.Minute,
		Reversal: graph.SettingsOnly, Differs: []string{"StreamId", "OpenShardCount", "ConsumerCount", "CurrentMiBps"}},
	Known: kind.Known{ARNs: "kinesis:stream/*", Terraform: "aws_kinesis_stream", Stack: "AWS::Kinesis::Stream"},
	List: kind.EachOrUnread(names, (*kinesis.Client).DescribeStreamSummary,
		func(name string) *kinesis.DescribeStreamSummaryInput {
			return &kinesis.DescribeStreamSummaryInput{StreamName: &name}
		},
		func(_ string, out *kinesis.DescribeStreamSummaryOutput) []stream {
			return val.Map(val.One(out.StreamDescriptionSummary), streamOf)
		},
		undescribed),
	Find:  kind.Under(names, func(s stream) string { return val.Str(s.StreamName) }),
	Names: kind.Convert(names, func(name string) stream { return undescribed(name, kind.OnlyListed) }),
	Tags: kind.TagsFrom((*kinesis.Client).ListTagsForStream, func(r *graph.Resource) *kinesis.ListTagsForStreamInput {
		return &kinesis.ListTagsForStreamInput{StreamName: &r.ID, Limit: new(int32(50))}
	}),
	Policy: readPolicy,
	Describe: func(d *kind.Draft, s stream) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(s.StreamName), val.Str(s.StreamName), val.Str(s.StreamARN), val.Of(s.StreamCreationTimestamp)
		d.CalledInText(d.Name)
		if s.unread != "" {
			d.NotDescribed(s.unread)
			d.ARN, d.Data, d.ForGood = d.MakeARN("kinesis", "stream/"+d.ID), "any records", "its settings could not be read"
			return
		}
		d.State(string(s.StreamStatus), "", "DELETING")
		d.Fact("type", strings.ToLower(string(val.Of(s.StreamModeDetails).StreamMode)))
		d.Fact("size", text.Count(int(val.Of(s.OpenShardCount)), "shard"))
		d.Tally("consumers", int(val.Of(s.ConsumerCount)))
		d.Data = "any records of the last " + text.Count(int(val.Of(s.RetentionPeriodHours)), "hour")
		d.MayBeEmpty, d.Caveat = true, "any records"
		d.Retention = time.Duration(val.Of(s.RetentionPeriodHours)) * time.Hour
		d.Guests = policy.Guests(s.Policy, d.Account)
		d.HeldIfDenied(s.Policy, &kinesis.DeleteResourcePolicyInput{ResourceARN: s.StreamARN}, "kinesis:DeleteStream")
		if val.Of(s.ConsumerCount) > 0 {
			d.Lacks = "its registered consumers"
			d.Breaks = "it has " + text.Count(int(*s.ConsumerCount), "registered consumer")
		}
		holdForReaders(d, s)
	},
	Price: func(s stream) kind.Cost {
		const hours = price.HoursAMonth
		shards := float64(val.Of(s.OpenShardCount))
		cost := kind.Charged("Storage-ShardHour", shards, 0.015*hours)
		switch {
		case s.unread != "":
			return kind.ChargedUnread("Storage-ShardHour")
		case onDemand(s):
			return kind.Charged("OnDemand-StreamHour", 1, 0.04*hours)
		case val.Of(s.RetentionPeriodHours) > usualRetention:
			return cost.Plus(kind.Charged("Extended-ShardHour", shards, 0.02*hours))
		}
		return cost
	},
	Billed: kind.Billed(kind.Hours("Storage-ShardHour", "shard"), kind.Hours("Extended-ShardHour", "shard"),
		kind.Hours("OnDemand-StreamHour", ""), kind.Uncounted("EnhancedFanoutHour"), kind.Uncounted("*Retention-ByteHrs"),
		kind.Traffic("PutRequestPayloadUnits"), kind.Traffic("*Bytes")),
	Links: kind.All(
		kind.EncryptedWith("KeyId", func(s stream) *string { return s.KeyId }),
		kind.NamesPrincipals("Policy", func(s stream) []*string { return []*string{s.Policy} }),
	),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ stream) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/Kinesis", Dimensions: map[string]string{"StreamName": r.ID}, Metrics: []kind.Metric{
			{Name: "IncomingRecords", Noun: "record", SilentWhenIdle: true},
			{Name: "GetRecords.Records", Noun: "record", SilentWhenIdle: true},
		}}
	},
	// Force the delete only if the review showed consumers. Otherwise a consumer that has registered since makes AWS refuse.
	Delete: kind.Writes(active, kind.Do((*kinesis.Client).DeleteStream, func(s stream) *kinesis.DeleteStreamInput {
		return &kinesis.DeleteStreamInput{StreamName: s.StreamName, EnforceConsumerDeletion: val.When(val.Of(s.ConsumerCount) > 0, true)}
	})),
	Restore: restoreStream,
	Retag:   kind.RetagByID((*kinesis.Client).AddTagsToStream, (*kinesis.Client).RemoveTagsFromStream, "StreamName"),
	Watch:   "kinesis describe-stream-summary --stream-name {id} --query StreamDescriptionSummary.StreamName",
})

// usualRetention is a stream's default retention in hours, which costs nothing extra.
const usualRetention = 24

func onDemand(s stream) bool {
	return val.Of(s.StreamModeDetails).StreamMode == types.StreamModeOnDemand
}

// AWS refuses to change a stream that is being created or resharded.
var active = kind.Await(
	kind.Wait{For: "it to be active", Patience: 15 * time.Minute, Script: "kinesis describe-stream-summary --stream-name {StreamName} " +
		"--query [StreamDescriptionSummary][?StreamStatus!='ACTIVE'].StreamName"},
	(*kinesis.Client).DescribeStreamSummary,
	func(_ *kind.Job, s stream) *kinesis.DescribeStreamSummaryInput {
		return &kinesis.DescribeStreamSummaryInput{StreamName: s.StreamName}
	},
	func(s *stream, out *kinesis.DescribeStreamSummaryOutput) (bool, error) {
		now := val.Of(out.StreamDescriptionSummary)
		s.StreamCreationTimestamp = now.StreamCreationTimestamp
		return now.StreamStatus == types.StreamStatusActive, nil
	})

// holdForReaders holds a stream that has queues or channels. Its description only counts them.
func holdForReaders(d *kind.Draft, s stream) {
	if count := int(val.Of(s.QueueCount)); count > 0 {
		list := kind.CLI(&kinesis.ListQueuesInput{StreamFilter: []types.QueueStreamFilter{{StreamARN: s.StreamARN}}})
		d.HeldBy(d.ARN, "kinesis", "it has "+text.Count(count, "queue"), kind.Run("delete each, which drops its records in flight",
			kind.ForEach(list, "QueueSummaries[].QueueARN", kind.CLI(&kinesis.DeleteQueueInput{}), "--queue-arn")))
	}
	if count := int(val.Of(s.ChannelCount)); count > 0 {
		list := kind.CLI(&kinesis.ListChannelsInput{StreamFilter: []types.StreamFilter{{StreamARN: s.StreamARN}}})
		d.HeldBy(d.ARN, "kinesis", "it has "+text.Count(count, "channel"), kind.Run("delete each, which ends its delivery",
			kind.ForEach(list, "ChannelSummaries[].ChannelARN", kind.CLI(&kinesis.DeleteChannelInput{}), "--channel-arn")))
	}
}
