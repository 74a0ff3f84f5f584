package mq

import (
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/mq"
	"github.com/aws/aws-sdk-go-v2/service/mq/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type broker = mq.DescribeBrokerOutput

var brokerIDs = kind.ListBy((*mq.Client).ListBrokers, &mq.ListBrokersInput{MaxResults: new(int32(100))},
	func(out *mq.ListBrokersOutput) []string {
		return val.Map(out.BrokerSummaries, func(b types.BrokerSummary) string { return val.Str(b.BrokerId) })
	})

var _ = kind.Register(kind.Spec[broker]{
	Kind: graph.Kind{Name: "mq-broker", Noun: "message broker", Interfaces: true, Live: true, Indexed: true,
		Wait: 3 * time.Minute, Deadline: time.Hour},
	Known: kind.Known{ARNs: "mq:broker", Terraform: "aws_mq_broker", Stack: "AWS::AmazonMQ::Broker", Words: "amazonmqbroker"},
	List: kind.Each(brokerIDs, (*mq.Client).DescribeBroker,
		func(id string) *mq.DescribeBrokerInput { return &mq.DescribeBrokerInput{BrokerId: &id} },
		func(_ string, out *broker) []broker { return val.One(out) }),
	Find:     kind.Under(brokerIDs, func(b broker) string { return val.Str(b.BrokerId) }),
	Tags:     kind.TagsInline,
	Describe: describeBroker,
	Price: func(b broker) kind.Cost {
		// The bill counts a broker once, at a rate for all its nodes.
		usage, size := "*Usage:", val.Str(b.HostInstanceType)
		if b.DeploymentMode == types.DeploymentModeClusterMultiAz {
			usage = "RabbitMQ-3-InstanceUsage:"
		}
		usd, known := price.Node("mq", size)
		return kind.ChargedIf(usage+datastore.OnBill(size), 1, usd*float64(nodes(b)), known)
	},
	Billed: kind.Billed(kind.Hours("*Usage:mq.*", ""), kind.Uncounted("TimedStorage-*")),
	Links: kind.All(
		kind.InNetwork("SubnetIds", func(b broker) kind.Network {
			// A public RabbitMQ broker names subnets, and has no interface in them.
			outside := isRabbit(b) && val.Of(b.PubliclyAccessible)
			return val.Of(val.When(!outside, kind.Network{Subnets: b.SubnetIds, Groups: b.SecurityGroups}))
		}),
		kind.EncryptedWith("EncryptionOptions", func(b broker) *string { return val.Of(b.EncryptionOptions).KmsKeyId }),
		kind.LogsTo("Logs", func(b broker) []string {
			logs := val.Of(b.Logs)
			general := val.When(val.Of(logs.General), val.Str(logs.GeneralLogGroup))
			audit := val.When(val.Of(logs.Audit), val.Str(logs.AuditLogGroup))
			return val.Strs(general, audit)
		}, kind.SweepsB),
	),
	Makes:     kind.Makes(`Amazon MQ network interface for broker (b-[0-9a-f-]+)`, time.Minute),
	Mentioned: true,
	Activity:  gauge,
	Delete:    kind.Do((*mq.Client).DeleteBroker, func(b broker) *mq.DeleteBrokerInput { return &mq.DeleteBrokerInput{BrokerId: b.BrokerId} }),
	Retag:     kind.RetagByARN((*mq.Client).CreateTags, (*mq.Client).DeleteTags, "ResourceArn"),
	Watch:     "mq describe-broker --broker-id {id} --query BrokerId",
})

func describeBroker(d *kind.Draft, b broker) {
	d.ID, d.ARN, d.Name, d.Created = val.Str(b.BrokerId), val.Str(b.BrokerArn), val.Str(b.BrokerName), val.Of(b.Created)
	d.State(string(b.BrokerState), "", "DELETION_IN_PROGRESS")
	d.Data = "its queues and their messages"
	d.Running = !d.Deleting && b.BrokerState != types.BrokerStateCreationFailed
	d.Fact("class", val.Str(b.HostInstanceType))
	d.Fact("engine", strings.ToLower(string(b.EngineType)))
	d.MayBeIn(kind.Network{Subnets: b.SubnetIds, Groups: b.SecurityGroups})
	for _, address := range val.Flat(b.BrokerInstances, func(i types.BrokerInstance) []string { return i.Endpoints }) {
		parsed, err := url.Parse(address)
		if err == nil {
			datastore.AnswersAt(d, parsed.Hostname())
		}
	}
	if b.BrokerState == types.BrokerStateCreationFailed {
		d.Orphan("AWS failed to create it")
	}
	if b.DataReplicationMode == types.DataReplicationModeCrdr {
		other := val.Of(val.Of(b.DataReplicationMetadata).DataReplicationCounterpart)
		d.HeldBy(val.Str(other.BrokerId), "replication", "it replicates with a broker in "+val.Str(other.Region), unpair(d, b, other))
	}
}

// unpair ends a replication. AWS takes the change only for the primary broker, and applies it at that broker's next reboot.
func unpair(d *kind.Draft, b broker, other types.DataReplicationCounterpart) kind.WayOut {
	primary, region := b.BrokerId, d.Region
	if !strings.EqualFold(val.Str(val.Of(b.DataReplicationMetadata).DataReplicationRole), "PRIMARY") {
		primary, region = other.BrokerId, val.Str(other.Region)
	}
	return kind.Run("unpair them, which reboots the primary",
		kind.CLI(&mq.UpdateBrokerInput{BrokerId: primary, DataReplicationMode: types.DataReplicationModeNone}).At(region),
		kind.CLI(&mq.RebootBrokerInput{BrokerId: primary}).At(region))
}

// AWS is inconsistent about the letter case of engine names.
func isRabbit(b broker) bool {
	return strings.EqualFold(string(b.EngineType), string(types.EngineTypeRabbitmq))
}

func nodes(b broker) int32 {
	switch b.DeploymentMode {
	case types.DeploymentModeActiveStandbyMultiAz:
		return 2
	case types.DeploymentModeClusterMultiAz:
		return 3
	}
	return 1
}

func gauge(_ *graph.Resource, b broker) kind.Gauge {
	name := val.Str(b.BrokerName)
	g := kind.Gauge{Namespace: "AWS/AmazonMQ", Dimensions: map[string]string{"Broker": name}}
	if isRabbit(b) {
		g.Metrics = []kind.Metric{{Name: "ConnectionCount", Noun: "connection", Peak: true}}
		return g
	}
	// ActiveMQ metrics are per broker instance, and only the active instance reports any.
	for i := range nodes(b) {
		g.Metrics = append(g.Metrics, kind.Metric{Name: "CurrentConnectionsCount", Noun: "connection", Peak: true,
			Dimensions: map[string]string{"Broker": name + "-" + datastore.Number(i+1)}})
	}
	return g
}
