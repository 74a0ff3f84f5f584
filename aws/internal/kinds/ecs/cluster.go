package ecs

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var clusterARNs = kind.List[string]((*ecs.Client).ListClusters, &ecs.ListClustersInput{MaxResults: page})

var clusters = kind.Each(kind.Chunks(clusterARNs, 100), (*ecs.Client).DescribeClusters,
	func(arns []string) *ecs.DescribeClustersInput {
		include := []types.ClusterField{types.ClusterFieldTags, types.ClusterFieldConfigurations, types.ClusterFieldSettings}
		return &ecs.DescribeClustersInput{Clusters: arns, Include: include}
	},
	func(_ []string, out *ecs.DescribeClustersOutput) []types.Cluster { return out.Clusters })

var _ = kind.Register(kind.Spec[types.Cluster]{
	Kind:  graph.Kind{Name: "ecs-cluster", Noun: "ECS cluster", Indexed: true, Deadline: 10 * time.Minute},
	Known: kind.Known{ARNs: "ecs:cluster", Terraform: "aws_ecs_cluster", Stack: "AWS::ECS::Cluster"},
	List:  clusters,
	Find:  kind.Under(clusterARNs, func(c types.Cluster) string { return val.Str(c.ClusterArn) }),
	Tags:  kind.TagsInline,
	Describe: func(d *kind.Draft, c types.Cluster) {
		d.ID, d.ARN, d.Name = val.Str(c.ClusterArn), val.Str(c.ClusterArn), val.Str(c.ClusterName)
		d.Alias(d.Name)
		d.State(val.Str(c.Status), "INACTIVE", "DEPROVISIONING")
		d.Fact("tasks", datastore.Number(c.RunningTasksCount))
	},
	Price: kind.Free[types.Cluster],
	Links: kind.All(
		kind.Uses(ref.CloudMapNamespace, "serviceConnectDefaults", "the services of {a} find each other in {b}", func(c types.Cluster) []string {
			return val.Strs(val.Of(c.ServiceConnectDefaults).Namespace)
		}),
		kind.LogsTo("configuration", func(c types.Cluster) []string {
			return []string{val.Str(sessionLog(c).CloudWatchLogGroupName), "/aws/ecs/containerinsights/" + val.Str(c.ClusterName) + "/performance"}
		}),
		kind.Uses(ref.S3Bucket, "configuration", "{a} logs to {b}", func(c types.Cluster) []string {
			return val.Strs(sessionLog(c).S3BucketName)
		}),
		kind.Uses(ref.KMSKey, "configuration", "{a} encrypts with {b}", func(c types.Cluster) []string {
			storage := val.Of(val.Of(c.Configuration).ManagedStorageConfiguration)
			return val.Union(val.Strs(sessions(c).KmsKeyId, storage.KmsKeyId, storage.FargateEphemeralStorageKmsKeyId))
		}),
	),
	Delete: kind.Do((*ecs.Client).DeleteCluster, func(c types.Cluster) *ecs.DeleteClusterInput {
		return &ecs.DeleteClusterInput{Cluster: c.ClusterArn}
	}),
	Restore: kind.Restore[types.Cluster]{Calls: kind.Make((*ecs.Client).CreateCluster, createCluster,
		func(c *types.Cluster, out *ecs.CreateClusterOutput) { c.ClusterArn = val.Of(out.Cluster).ClusterArn })},
	Retag: retag,
})

// sessions is how a cluster sets up ECS Exec.
func sessions(c types.Cluster) types.ExecuteCommandConfiguration {
	return val.Of(val.Of(c.Configuration).ExecuteCommandConfiguration)
}

func sessionLog(c types.Cluster) types.ExecuteCommandLogConfiguration {
	return val.Of(sessions(c).LogConfiguration)
}

func createCluster(_ *kind.Job, c types.Cluster) *ecs.CreateClusterInput {
	namespace := val.Of(c.ServiceConnectDefaults).Namespace
	return &ecs.CreateClusterInput{
		ClusterName: c.ClusterName, Configuration: c.Configuration, Settings: c.Settings,
		CapacityProviders: c.CapacityProviders, DefaultCapacityProviderStrategy: c.DefaultCapacityProviderStrategy,
		ServiceConnectDefaults: val.When(namespace != nil, types.ClusterServiceConnectDefaultsRequest{Namespace: namespace}),
	}
}

// inCluster is the ARN of something that can be described only through its cluster.
type inCluster struct{ Cluster, ARN string }

func allIn(cluster string, arns []string) []inCluster {
	return val.Map(arns, func(arn string) inCluster { return inCluster{cluster, arn} })
}

// clusterBatch is as many ARNs of one cluster as a call takes.
type clusterBatch struct {
	cluster *string
	arns    []string
}

func byCluster(members kind.Source[inCluster], size int) kind.Source[clusterBatch] {
	return kind.Derive(members, func(_ *kind.Look, all []inCluster) (batches []clusterBatch) {
		open := map[string]int{}
		for _, m := range all {
			i, ok := open[m.Cluster]
			if !ok || len(batches[i].arns) == size {
				i = len(batches)
				open[m.Cluster] = i
				batches = append(batches, clusterBatch{cluster: &m.Cluster})
			}
			batches[i].arns = append(batches[i].arns, m.ARN)
		}
		return batches
	})
}
