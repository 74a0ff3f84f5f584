package lambda

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/kafka"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type mapping struct {
	types.EventSourceMappingConfiguration
	// ClusterNetworks are the subnets and security groups of the source MSK cluster, which the mapping's network interfaces use.
	ClusterNetworks []kind.Network
}

var _ = kind.Register(kind.Spec[mapping]{
	Kind: graph.Kind{Name: "event-source-mapping", Noun: "event source mapping", Indexed: true,
		Wait: 10 * time.Second, Deadline: 10 * time.Minute, Plumbing: true,
		Differs: []string{"LastProcessingResult", "StateTransitionReason", "ClusterNetworks"}},
	Known: kind.Known{ARNs: "lambda:event-source-mapping", Terraform: "aws_lambda_event_source_mapping",
		Stack: "AWS::Lambda::EventSourceMapping"},
	List: kind.ListWrapped[mapping](
		(*lambda.Client).ListEventSourceMappings, &lambda.ListEventSourceMappingsInput{MaxItems: new(int32(100))}),
	Tags:    tags,
	Details: kind.Shows("MSK cluster", kind.Get((*kafka.Client).ListClustersV2, mapping.clusterInput, storeClusterNetworks)),
	// The reply describes every cluster whose name starts like that of the source.
	Provenance: []string{"ClusterInfoList"},
	Describe: func(d *kind.Draft, m mapping) {
		source := names.WholeARN(val.Str(m.EventSourceArn))
		d.ID, d.ARN = val.Str(m.UUID), val.Str(m.EventSourceMappingArn)
		d.Name = cmp.Or(val.Tail(source, ":"), "Kafka") + " to " + val.Tail(m.function()[0], ":")
		d.State(val.Str(m.State), "", "Deleting")
		d.Running = m.enabled()
		for _, network := range append(m.ClusterNetworks, m.network()) {
			d.MayBeIn(network)
		}
		if m.SelfManagedEventSource != nil && m.enabled() {
			d.StopLoses = "the records that its Kafka cluster does not keep until it is woken"
		}
		if m.KMSKeyArn != nil {
			d.ForGood = "its filter is encrypted, and is not journalled"
		} else if m.StartingPosition != "" {
			d.Lacks = "its place in the stream"
		}
	},
	Price:  func(m mapping) kind.Cost { return kind.Cost{Unknown: m.ProvisionedPollerConfig != nil} },
	Billed: kind.Billed(kind.Uncounted("*Poller*")),
	Links: kind.All(
		kind.PartOf(ref.LambdaFunction, "FunctionArn", mapping.function, kind.Dangling("its function is gone", "")),
		// AWS would allow deleting the function, but would leave the mapping polling.
		kind.Blocks(ref.LambdaFunction, "FunctionArn", "{a} invokes {b}", mapping.function),
		kind.UsesARNs([]ref.Kind{ref.SQSQueue, ref.DynamoDBTable, ref.MSKCluster, ref.DBCluster, ref.KinesisStream, ref.MQBroker},
			"EventSourceArn", "{a} reads from {b}", func(m mapping) []string { return val.One(m.EventSourceArn) }, kind.SweepsA,
			kind.Consumes),
		kind.UsesARNs([]ref.Kind{ref.Secret}, "SourceAccessConfigurations", "{a} reads {b}", func(m mapping) []string {
			return val.Map(m.SourceAccessConfigurations, func(a types.SourceAccessConfiguration) string { return val.Str(a.URI) })
		}),
		kind.InNetwork("SourceAccessConfigurations", mapping.network),
		kind.UsesARNs(destinationKinds, "DestinationConfig", "{a} sends failed events to {b}", func(m mapping) []string {
			return destinations(m.DestinationConfig)
		}),
		kind.EncryptedWith("KMSKeyArn", func(m mapping) *string { return m.KMSKeyArn }),
	),
	Makes: interfaces,
	Delete: kind.Do((*lambda.Client).DeleteEventSourceMapping, func(m mapping) *lambda.DeleteEventSourceMappingInput {
		return &lambda.DeleteEventSourceMappingInput{UUID: m.UUID}
	}),
	Restore: kind.Restore[mapping]{Calls: kind.Make((*lambda.Client).CreateEventSourceMapping, createMappingInput,
		func(m *mapping, out *lambda.CreateEventSourceMappingOutput) {
			m.UUID, m.EventSourceMappingArn = out.UUID, out.EventSourceMappingArn
		})},
	Park:  kind.Switch[mapping]{Off: switchMapping(false), On: switchMapping(true)},
	Retag: retag,
	Watch: "lambda get-event-source-mapping --uuid {id} --query UUID",
})

func (m mapping) function() []string { return []string{names.WholeARN(val.Str(m.FunctionArn))} }

func (m mapping) enabled() bool {
	return !slices.Contains([]string{"Disabled", "Disabling", "Deleting"}, val.Str(m.State))
}

// network returns the subnets and security groups of a mapping with a self-managed source.
func (m mapping) network() kind.Network {
	ids := map[types.SourceAccessType][]string{}
	for _, a := range m.SourceAccessConfigurations {
		ids[a.Type] = append(ids[a.Type], val.Tail(val.Str(a.URI), ":"))
	}
	return kind.Network{Subnets: ids[types.SourceAccessTypeVpcSubnet], Groups: ids[types.SourceAccessTypeVpcSecurityGroup]}
}

func (m mapping) clusterInput() *kafka.ListClustersV2Input {
	source, _ := names.ParseARN(val.Str(m.EventSourceArn))
	name, _, _ := strings.Cut(strings.TrimPrefix(source.Resource, "cluster/"), "/")
	return val.When(source.Service == "kafka", kafka.ListClustersV2Input{ClusterNameFilter: &name})
}

func storeClusterNetworks(m *mapping, out *kafka.ListClustersV2Output) {
	for _, cluster := range out.ClusterInfoList {
		if val.Str(cluster.ClusterArn) != val.Str(m.EventSourceArn) {
			continue
		}
		brokers := val.Of(val.Of(cluster.Provisioned).BrokerNodeGroupInfo)
		m.ClusterNetworks = []kind.Network{{Subnets: brokers.ClientSubnets, Groups: brokers.SecurityGroups}}
		for _, config := range val.Of(cluster.Serverless).VpcConfigs {
			m.ClusterNetworks = append(m.ClusterNetworks, kind.Network{Subnets: config.SubnetIds, Groups: config.SecurityGroupIds})
		}
	}
}

func createMappingInput(_ *kind.Job, m mapping) *lambda.CreateEventSourceMappingInput {
	in := val.Recast[lambda.CreateEventSourceMappingInput](m.EventSourceMappingConfiguration)
	in.FunctionName, in.Enabled = m.FunctionArn, new(m.enabled())
	// Lambda returns an empty DestinationConfig for a mapping with no destination, but rejects it in a create call.
	if len(destinations(m.DestinationConfig)) == 0 {
		in.DestinationConfig = nil
	}
	return in
}

// switchMapping enables or disables a mapping. It makes no call for a mapping that was disabled before the park.
func switchMapping(on bool) kind.Write[mapping] {
	return kind.Do((*lambda.Client).UpdateEventSourceMapping, func(m mapping) *lambda.UpdateEventSourceMappingInput {
		return val.When(m.enabled(), lambda.UpdateEventSourceMappingInput{UUID: m.UUID, Enabled: &on})
	})
}
