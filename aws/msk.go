package aws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/kafka"
	"github.com/aws/aws-sdk-go-v2/service/kafka/types"

	"unsnarl/graph"
)

var _ = register(kind[types.Cluster]{
	Kind: graph.Kind{Name: "msk-cluster", Noun: "MSK cluster", Live: true, Indexed: true, Interfaces: true, Wait: 5 * time.Minute, Deadline: 2 * time.Hour,
		Touches: words("subnet security-group kms-key log-group")},
	List: list[types.Cluster]((*kafka.Client).ListClustersV2, &kafka.ListClustersV2Input{MaxResults: new(int32(100))}),
	Describe: func(d *draft, c types.Cluster) {
		d.ID, d.ARN, d.Name, d.Created, d.Data = str(c.ClusterArn), str(c.ClusterArn), str(c.ClusterName), val(c.CreationTime), "its topics and their messages"
		d.state(string(c.State), "", "DELETING")
		if c.State == types.ClusterStateFailed {
			d.idle("it has failed")
		}
		for _, network := range val(c.Serverless).VpcConfigs {
			d.Monthly = priceServerlessMSK
			d.inNetwork("VpcConfigs", network.SubnetIds, network.SecurityGroupIds)
		}
		if p := c.Provisioned; p != nil {
			brokers := val(p.BrokerNodeGroupInfo)
			storage := priceBrokerStorage * float64(val(val(val(brokers.StorageInfo).EbsStorageInfo).VolumeSize))
			d.Monthly = (priceBroker.monthly(str(brokers.InstanceType)) + storage) * float64(val(p.NumberOfBrokerNodes))
			d.inNetwork("BrokerNodeGroupInfo", brokers.ClientSubnets, brokers.SecurityGroups)
			d.encryptedWith("EncryptionInfo", val(val(p.EncryptionInfo).EncryptionAtRest).DataVolumeKMSKeyId)
			d.uses("log-group", "{a} logs to {b}", "LoggingInfo", str(val(val(val(p.LoggingInfo).BrokerLogs).CloudWatchLogs).LogGroup))
		}
	},
	Delete: writes(do((*kafka.Client).DeleteCluster, func(c types.Cluster) *kafka.DeleteClusterInput {
		return &kafka.DeleteClusterInput{ClusterArn: c.ClusterArn}
	})),
	Watch: "kafka describe-cluster-v2 --cluster-arn {id} --query ClusterInfo.ClusterArn",
})
