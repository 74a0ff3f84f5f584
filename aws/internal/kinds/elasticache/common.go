package elasticache

import (
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/elasticache/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var page = new(int32(100))

// ElastiCache returns tags only for an available resource, and answers "not found" in any other state.
var tags = kind.TagsFrom((*elasticache.Client).ListTagsForResource, func(r *graph.Resource) *elasticache.ListTagsForResourceInput {
	return val.When(r.ARN != "" && !r.Deleting, elasticache.ListTagsForResourceInput{ResourceName: &r.ARN})
}).OrIndexed()

var retag = kind.RetagByARN((*elasticache.Client).AddTagsToResource, (*elasticache.Client).RemoveTagsFromResource, "ResourceName")

func hosts(endpoints ...*types.Endpoint) []string {
	return val.Map(endpoints, func(e *types.Endpoint) string { return val.Str(val.Of(e).Address) })
}

type logging = types.LogDeliveryConfiguration

var loggingLinks = kind.All(
	kind.LogsTo("LogDeliveryConfigurations", func(l logging) []string {
		return val.Strs(val.Of(val.Of(l.DestinationDetails).CloudWatchLogsDetails).LogGroup)
	}),
	kind.Uses(ref.FirehoseStream, "LogDeliveryConfigurations", "{a} logs to {b}", func(l logging) []string {
		return val.Strs(val.Of(val.Of(l.DestinationDetails).KinesisFirehoseDetails).DeliveryStream)
	}),
)

func loggingRequests(all []logging) []types.LogDeliveryConfigurationRequest {
	var requests []types.LogDeliveryConfigurationRequest
	for _, l := range all {
		requests = append(requests, types.LogDeliveryConfigurationRequest{
			DestinationDetails: l.DestinationDetails, DestinationType: l.DestinationType, LogFormat: l.LogFormat, LogType: l.LogType,
			Enabled: new(true),
		})
	}
	return requests
}

// commands returns the metrics that show use of one node. Connections do not, since ElastiCache's own monitoring opens some.
func commands(node string) []kind.Metric {
	on := map[string]string{"CacheClusterId": node}
	return []kind.Metric{{Name: "GetTypeCmds", Noun: "read", Dimensions: on}, {Name: "SetTypeCmds", Noun: "write", Dimensions: on}}
}

// offeredVersion returns the engine version for a create call. From Redis 6 on, ElastiCache reports 7.0.7 but accepts only 7.0.
func offeredVersion(engine, described *string) *string {
	parts := strings.Split(val.Str(described), ".")
	major, _ := strconv.Atoi(parts[0]) // a non-numeric version is sent unchanged
	if val.Str(engine) == "memcached" || major < 6 || len(parts) <= 2 {
		return described
	}
	return new(parts[0] + "." + parts[1])
}

// nodeDiffers lists the fields of a cluster that ElastiCache sets itself, and so may differ in a copy.
var nodeDiffers = []string{"PendingModifiedValues", "ParameterApplyStatus", "ParameterGroupStatus", "CacheNodeIdsToReboot", "CacheNodeId",
	"CacheNodes.Endpoint.Address", "CustomerAvailabilityZone", "SourceCacheNodeId", "ClientDownloadLandingPage",
	"LogDeliveryConfigurations.Message"}

const passwordLost = "its password cannot be read, and a copy without one would let anyone in"
