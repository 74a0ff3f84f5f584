package ecs

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/api"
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
	Kind: graph.Kind{Name: "ecs-cluster", Noun: "ECS cluster", Supports: true, Indexed: true, Deadline: 10 * time.Minute, Differs: []string{
		"ActiveServicesCount", "PendingTasksCount", "RunningTasksCount", "RegisteredContainerInstancesCount", "Attachments", "AttachmentsStatus",
	}},
	Known: kind.Known{ARNs: "ecs:cluster", Terraform: "aws_ecs_cluster", Stack: "AWS::ECS::Cluster"},
	List:  clusters,
	Find:  kind.Under(clusterARNs, func(c types.Cluster) string { return val.Str(c.ClusterArn) }),
	Tags:  kind.TagsInline,
	Describe: func(d *kind.Draft, c types.Cluster) {
		d.ID, d.ARN, d.Name = val.Str(c.ClusterArn), val.Str(c.ClusterArn), val.Str(c.ClusterName)
		d.Alias(d.Name)
		d.Import = d.Name
		d.State(val.Str(c.Status), "INACTIVE", "DEPROVISIONING")
		d.Fact("tasks", datastore.Number(c.RunningTasksCount))
		if c.ActiveServicesCount+c.RunningTasksCount+c.PendingTasksCount+c.RegisteredContainerInstancesCount == 0 {
			d.Waste("it has no services, tasks or instances", "a program may run a task in it now and then")
		}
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
	Restore: kind.Restore[types.Cluster]{
		Calls: kind.NewWrite(createCluster, nil, api.For((*ecs.Client).DescribeCapacityProviders), api.For((*ecs.Client).CreateCluster)),
	},
	Retag: retag,
})

// sessions returns the cluster's ECS Exec configuration.
func sessions(c types.Cluster) types.ExecuteCommandConfiguration {
	return val.Of(val.Of(c.Configuration).ExecuteCommandConfiguration)
}

func sessionLog(c types.Cluster) types.ExecuteCommandLogConfiguration {
	return val.Of(sessions(c).LogConfiguration)
}

// createCluster leaves out capacity providers that no longer exist, since AWS would otherwise refuse the call.
func createCluster(j *kind.Job, c *types.Cluster) error {
	gone, err := providersGone(j, c.CapacityProviders)
	if err != nil {
		return err
	}
	namespace := val.Of(c.ServiceConnectDefaults).Namespace
	out, err := api.Call(j.Ctx, j.Site, (*ecs.Client).CreateCluster, &ecs.CreateClusterInput{
		ClusterName: c.ClusterName, Configuration: c.Configuration, Settings: c.Settings,
		CapacityProviders: val.Where(c.CapacityProviders, func(name string) bool { return !slices.Contains(gone, name) }),
		DefaultCapacityProviderStrategy: val.Where(c.DefaultCapacityProviderStrategy, func(item types.CapacityProviderStrategyItem) bool {
			return !slices.Contains(gone, val.Str(item.CapacityProvider))
		}),
		ServiceConnectDefaults: val.When(namespace != nil, types.ClusterServiceConnectDefaultsRequest{Namespace: namespace}),
	})
	if err == nil {
		c.ClusterArn = val.Of(out.Cluster).ClusterArn
	}
	return err
}

func providersGone(j *kind.Job, names []string) ([]string, error) {
	own := val.Where(names, func(name string) bool { return !strings.HasPrefix(name, "FARGATE") })
	if len(own) == 0 {
		return nil, nil
	}
	in := &ecs.DescribeCapacityProvidersInput{CapacityProviders: own}
	providers, err := kind.Rows[types.CapacityProvider](j.Ctx, j.Site, (*ecs.Client).DescribeCapacityProviders, in)
	return val.Where(own, func(name string) bool {
		return !slices.ContainsFunc(providers, func(p types.CapacityProvider) bool {
			return val.Str(p.Name) == name && p.Status != types.CapacityProviderStatusInactive
		})
	}), err
}

// inCluster is the ARN of something that can be described only through its cluster.
type inCluster struct{ Cluster, ARN string }

func allIn(cluster string, arns []string) []inCluster {
	return val.Map(arns, func(arn string) inCluster { return inCluster{cluster, arn} })
}

// clusterBatch holds as many ARNs from one cluster as a describe call accepts.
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
