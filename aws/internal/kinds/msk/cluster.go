package msk

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/kafka"
	"github.com/aws/aws-sdk-go-v2/service/kafka/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const (
	priceServerless = 0.75 * price.HoursAMonth
	priceStorage    = 0.10 // for one GiB
)

type cluster = types.Cluster

var _ = kind.Register(kind.Spec[cluster]{
	Kind: graph.Kind{Name: "msk-cluster", Noun: "MSK cluster", Interfaces: true, Live: true, Indexed: true,
		Wait: 5 * time.Minute, Deadline: 2 * time.Hour},
	Known: kind.Known{ARNs: "kafka:cluster", Terraform: "aws_msk_cluster aws_msk_serverless_cluster",
		Stack: "AWS::MSK::Cluster AWS::MSK::ServerlessCluster"},
	List: kind.List[cluster]((*kafka.Client).ListClustersV2, &kafka.ListClustersV2Input{MaxResults: new(int32(100))}),
	Tags: kind.TagsInline,
	Policy: kind.Searched((*kafka.Client).GetClusterPolicy, func(c cluster) *kafka.GetClusterPolicyInput {
		return &kafka.GetClusterPolicyInput{ClusterArn: c.ClusterArn}
	}),
	Describe: func(d *kind.Draft, c cluster) {
		d.ID, d.ARN, d.Name = val.Str(c.ClusterArn), val.Str(c.ClusterArn), val.Str(c.ClusterName)
		d.Created, d.Data = val.Of(c.CreationTime), "its topics and their messages"
		d.State(string(c.State), "", "DELETING")
		d.Running = !d.Deleting && c.State != types.ClusterStateFailed
		d.Fact("class", cmp.Or(val.Str(brokers(c).InstanceType), "serverless"))
		if c.State == types.ClusterStateFailed {
			d.Suspect("it has failed", "its brokers may still hold messages, and AWS may repair it")
		}
	},
	Price: func(c cluster) kind.Cost {
		if c.Provisioned == nil {
			return kind.Charged("KafkaServerless-ClusterHours", 1, priceServerless)
		}
		count, size := val.Of(c.Provisioned.NumberOfBrokerNodes), val.Str(brokers(c).InstanceType)
		gib := val.Of(val.Of(val.Of(brokers(c).StorageInfo).EbsStorageInfo).VolumeSize)
		return datastore.Nodes(size, "kafka", size, count).Plus(kind.Charged("Kafka.Storage.GP2", float64(gib*count), priceStorage))
	},
	Billed: kind.Billed(kind.Hours("Kafka.*large", "broker"), kind.Hours("Kafka.*.small", "broker"),
		kind.Hours("Express.*large", "broker"), kind.Hours("KafkaServerless-ClusterHours", ""), kind.Months("Kafka.Storage.GP2", "GB"),
		kind.Uncounted("Kafka.Storage.Tiered"), kind.Uncounted("Kafka.Throughput"), kind.Uncounted("Express.Storage"),
		kind.Uncounted("KafkaServerless-PartitionHours"), kind.Uncounted("KafkaServerless-StorageHours"),
		kind.Traffic("KafkaServerless-*-Bytes"), kind.Traffic("Express.In-Bytes")),
	Links: kind.All(
		kind.Within(func(c cluster) []types.VpcConfig { return val.Of(c.Serverless).VpcConfigs },
			kind.InNetwork("VpcConfigs", func(v types.VpcConfig) kind.Network {
				return kind.Network{Subnets: v.SubnetIds, Groups: v.SecurityGroupIds}
			})),
		kind.InNetwork("BrokerNodeGroupInfo", func(c cluster) kind.Network {
			return kind.Network{Subnets: brokers(c).ClientSubnets, Groups: brokers(c).SecurityGroups}
		}),
		kind.EncryptedWith("EncryptionInfo", func(c cluster) *string {
			return val.Of(val.Of(val.Of(c.Provisioned).EncryptionInfo).EncryptionAtRest).DataVolumeKMSKeyId
		}),
		kind.Uses(ref.PrivateCA, "CertificateAuthorityArnList", "{a} trusts the certificates of {b}", func(c cluster) []string {
			return val.Of(val.Of(val.Of(c.Provisioned).ClientAuthentication).Tls).CertificateAuthorityArnList
		}),
		kind.LogsTo("LoggingInfo", func(c cluster) []string { return val.Strs(val.Of(logs(c).CloudWatchLogs).LogGroup) }),
		kind.Uses(ref.S3Bucket, "LoggingInfo", "{a} logs to {b}", func(c cluster) []string { return val.Strs(val.Of(logs(c).S3).Bucket) }),
		kind.Uses(ref.FirehoseStream, "LoggingInfo", "{a} logs to {b}", func(c cluster) []string {
			return val.Strs(val.Of(logs(c).Firehose).DeliveryStream)
		}),
	),
	Makes:     kind.Makes(`Amazon MSK network interface for cluster (arn:[^\s.]+)`, time.Minute),
	Mentioned: true,
	Delete: kind.Do((*kafka.Client).DeleteCluster, func(c cluster) *kafka.DeleteClusterInput {
		return &kafka.DeleteClusterInput{ClusterArn: c.ClusterArn}
	}),
	Retag: kind.RetagByARN((*kafka.Client).TagResource, (*kafka.Client).UntagResource, "ResourceArn"),
	Watch: "kafka describe-cluster-v2 --cluster-arn {id} --query ClusterInfo.ClusterArn",
})

func brokers(c cluster) types.BrokerNodeGroupInfo {
	return val.Of(val.Of(c.Provisioned).BrokerNodeGroupInfo)
}

func logs(c cluster) types.BrokerLogs {
	return val.Of(val.Of(val.Of(c.Provisioned).LoggingInfo).BrokerLogs)
}
