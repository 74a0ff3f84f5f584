package firehose

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/firehose"
	"github.com/aws/aws-sdk-go-v2/service/firehose/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type stream = types.DeliveryStreamDescription

var names = kind.List[string]((*firehose.Client).ListDeliveryStreams, &firehose.ListDeliveryStreamsInput{Limit: new(int32(1000))})

var _ = kind.Register(kind.Spec[stream]{
	Kind: graph.Kind{Name: "firehose-stream", Noun: "Firehose stream", Supports: true, Serves: true, Indexed: true, Wait: time.Minute,
		Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "firehose:deliverystream", Terraform: "aws_kinesis_firehose_delivery_stream",
		Stack: "AWS::KinesisFirehose::DeliveryStream", Words: "deliverystream"},
	List: kind.Each(names, (*firehose.Client).DescribeDeliveryStream,
		func(name string) *firehose.DescribeDeliveryStreamInput {
			return &firehose.DescribeDeliveryStreamInput{DeliveryStreamName: &name}
		},
		func(_ string, out *firehose.DescribeDeliveryStreamOutput) []stream {
			return val.One(out.DeliveryStreamDescription)
		}),
	Find: kind.Under(names, func(s stream) string { return val.Str(s.DeliveryStreamName) }),
	Tags: kind.TagsFrom((*firehose.Client).ListTagsForDeliveryStream, func(r *graph.Resource) *firehose.ListTagsForDeliveryStreamInput {
		return &firehose.ListTagsForDeliveryStreamInput{DeliveryStreamName: &r.ID, Limit: new(int32(50))}
	}),
	Secrets: []string{"HECToken", "EndpointConfiguration", "CommonAttributes", "CopyOptions", "ClusterJDBCURL", "ParameterValue"},
	Describe: func(d *kind.Draft, s stream) {
		d.ID, d.ARN, d.Created = val.Str(s.DeliveryStreamName), val.Str(s.DeliveryStreamARN), val.Of(s.CreateTimestamp)
		d.Name = d.ID
		d.CalledInText(d.Name)
		d.State(string(s.DeliveryStreamStatus), "", "DELETING")
		d.Fact("type", string(s.DeliveryStreamType))
		d.Note("records that it has not delivered yet are lost")
		if s.DeliveryStreamStatus == types.DeliveryStreamStatusDeletingFailed {
			d.Failed = cmp.Or(val.Str(val.Of(s.FailureDescription).Details), string(s.DeliveryStreamStatus))
		}
		for _, to := range destinations(s) {
			d.MayBeIn(to.network())
		}
	},
	// Delivery into a VPC is billed by the hour in each zone.
	Price: func(s stream) kind.Cost {
		subnets := val.Flat(destinations(s), func(to destination) []string { return to.network().Subnets })
		return kind.Charged("Firehose-VpcDelivery-Hours", float64(len(subnets)), 7.3)
	},
	Billed: kind.Billed(kind.Hours("Firehose-VpcDelivery-Hours", "zone"), kind.Traffic("*Bytes*")),
	Links: kind.All(
		kind.UsesARNs([]ref.Kind{ref.KinesisStream, ref.MSKCluster}, "Source", "{a} reads from {b}", func(s stream) []string {
			from := val.Of(s.Source)
			return val.Strs(val.Of(from.KinesisStreamSourceDescription).KinesisStreamARN, val.Of(from.MSKSourceDescription).MSKClusterARN)
		}),
		kind.RunsUnder("Source", func(s stream) []string {
			from := val.Of(s.Source)
			return val.Strs(val.Of(from.KinesisStreamSourceDescription).RoleARN,
				val.Of(val.Of(from.MSKSourceDescription).AuthenticationConfiguration).RoleARN, databaseSecret(s).RoleARN)
		}),
		kind.Uses(ref.EndpointService, "DatabaseSourceVPCConfiguration", "{a} reaches its database through {b}", func(s stream) []string {
			return []string{val.Tail(val.Str(val.Of(database(s).DatabaseSourceVPCConfiguration).VpcEndpointServiceName), ".")}
		}),
		kind.Uses(ref.Secret, "DatabaseSourceAuthenticationConfiguration", "{a} signs in with {b}", func(s stream) []string {
			return val.One(databaseSecret(s).SecretARN)
		}),
		kind.EncryptedWith("DeliveryStreamEncryptionConfiguration",
			func(s stream) *string { return val.Of(s.DeliveryStreamEncryptionConfiguration).KeyARN }),
		kind.Within(destinations, destinationLinks),
	),
	Makes: kind.Makes(`^Amazon (?:Kinesis |Data )?Firehose`, time.Minute),
	Mentions: func(s stream) []kind.Text {
		return val.Flat(s.Destinations, func(to types.DestinationDescription) []kind.Text {
			return kind.Texts("Destinations", map[string]string{
				"ClusterJDBCURL":     val.Str(val.Of(to.RedshiftDestinationDescription).ClusterJDBCURL),
				"CollectionEndpoint": val.Str(val.Of(to.AmazonOpenSearchServerlessDestinationDescription).CollectionEndpoint),
				"ClusterEndpoint":    val.Str(val.Of(to.AmazonopensearchserviceDestinationDescription).ClusterEndpoint),
			})
		})
	},
	Mentioned: true,
	Activity: func(r *graph.Resource, s stream) kind.Gauge {
		gauge := kind.Gauge{Namespace: "AWS/Firehose", Dimensions: map[string]string{"DeliveryStreamName": r.ID}}
		switch s.DeliveryStreamType {
		case types.DeliveryStreamTypeDirectPut:
			gauge.Metrics = []kind.Metric{{Name: "IncomingRecords", Noun: "record", SilentWhenIdle: true}}
		case types.DeliveryStreamTypeKinesisStreamAsSource:
			gauge.Metrics = []kind.Metric{{Name: "DataReadFromKinesisStream.Records", Noun: "record", SilentWhenIdle: true}}
		default:
			gauge.Unmeasured = "unsnarl knows no metric for this sort of source"
		}
		return gauge
	},
	Delete: kind.Writes(created,
		kind.Do((*firehose.Client).DeleteDeliveryStream, func(s stream) *firehose.DeleteDeliveryStreamInput {
			return &firehose.DeleteDeliveryStreamInput{DeliveryStreamName: s.DeliveryStreamName}
		})),
	Retag: kind.RetagByID((*firehose.Client).TagDeliveryStream, (*firehose.Client).UntagDeliveryStream, "DeliveryStreamName"),
	Watch: "firehose describe-delivery-stream --delivery-stream-name {id} --query DeliveryStreamDescription.DeliveryStreamName",
})

// AWS refuses to delete a stream while it is being created.
var created = kind.Await(
	kind.Wait{For: "it to be created", Patience: 20 * time.Minute, Script: "firehose describe-delivery-stream " +
		"--delivery-stream-name {DeliveryStreamName} --query [DeliveryStreamDescription][?DeliveryStreamStatus=='CREATING'].VersionId"},
	(*firehose.Client).DescribeDeliveryStream,
	func(_ *kind.Job, s stream) *firehose.DescribeDeliveryStreamInput {
		return val.When(creating(s), firehose.DescribeDeliveryStreamInput{DeliveryStreamName: s.DeliveryStreamName})
	},
	func(_ *stream, out *firehose.DescribeDeliveryStreamOutput) (bool, error) {
		return !creating(val.Of(out.DeliveryStreamDescription)), nil
	})

func creating(s stream) bool { return s.DeliveryStreamStatus == types.DeliveryStreamStatusCreating }

func database(s stream) types.DatabaseSourceDescription {
	return val.Of(val.Of(s.Source).DatabaseSourceDescription)
}

func databaseSecret(s stream) types.SecretsManagerConfiguration {
	return val.Of(val.Of(database(s).DatabaseSourceAuthenticationConfiguration).SecretsManagerConfiguration)
}
