package ecs

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

const (
	startsTasksIn = "{a} starts tasks in {b}"
	registersWith = "{a} registers its tasks with {b}"
)

var serviceLinks = kind.All(
	kind.Blocks(ref.ECSCluster, "clusterArn", "{a} runs in {b}", func(s service) []string { return val.Strs(s.ClusterArn) },
		kind.Code("ClusterContainsServicesException")),
	kind.Uses(ref.TaskDefinition, "taskDefinition", "{a} runs {b}", service.definitions),
	kind.Within(func(s service) []types.TaskDefinition { return s.runs }, definitionLinks),
	kind.Uses(ref.Subnet, "networkConfiguration", startsTasksIn, func(s service) []string { return s.network().Subnets }),
	kind.Uses(ref.SecurityGroup, "networkConfiguration", startsTasksIn, func(s service) []string { return s.network().Groups }),
	kind.Uses(ref.TargetGroup, "loadBalancers", registersWith, func(s service) []string {
		return s.balancing(func(b types.LoadBalancer) []string { return val.Strs(b.TargetGroupArn) })
	}, kind.Needed),
	kind.Uses(ref.TargetGroup, "alternateTargetGroupArn", "{a} moves to {b} at its next deployment", func(s service) []string {
		return s.balancing(func(b types.LoadBalancer) []string {
			return val.Strs(val.Of(b.AdvancedConfiguration).AlternateTargetGroupArn)
		})
	}),
	kind.Uses(ref.ClassicLoadBalancer, "loadBalancers", registersWith, func(s service) []string {
		return s.balancing(func(b types.LoadBalancer) []string { return val.Strs(b.LoadBalancerName) })
	}),
	kind.Uses(ref.CloudMapService, "serviceRegistries", registersWith, func(s service) []string {
		return val.Map(s.ServiceRegistries, func(r types.ServiceRegistry) string { return val.Str(r.RegistryArn) })
	}),
	kind.Uses(ref.CloudMapNamespace, "serviceConnectConfiguration", "{a} finds other services in {b}", func(s service) []string {
		return val.Strs(val.Of(s.primary().ServiceConnectConfiguration).Namespace)
	}),
	kind.Manages(ref.CloudMapService, "serviceConnectResources", func(s service) []string {
		return val.Map(s.primary().ServiceConnectResources, func(r types.ServiceConnectServiceResource) string { return val.Str(r.DiscoveryArn) })
	}),
	kind.RunsUnder("roleArn", service.roles),
	kind.Within(service.volumes,
		kind.Uses(ref.Snapshot, "volumeConfigurations", "{a} makes its tasks' volumes from {b}",
			func(v types.ServiceManagedEBSVolumeConfiguration) []string { return val.One(v.SnapshotId) }),
		kind.EncryptedWith("volumeConfigurations", func(v types.ServiceManagedEBSVolumeConfiguration) *string { return v.KmsKeyId })),
	kind.Within(service.tls,
		kind.Uses(ref.PrivateCA, "serviceConnectConfiguration", "{a} gets its certificates from {b}",
			func(t types.ServiceConnectTlsConfiguration) []string {
				return val.One(val.Of(t.IssuerCertificateAuthority).AwsPcaAuthorityArn)
			}),
		kind.EncryptedWith("serviceConnectConfiguration", func(t types.ServiceConnectTlsConfiguration) *string { return t.KmsKey })),
	kind.UsesARNs([]ref.Kind{ref.LambdaFunction}, "lifecycleHooks", "{a} calls {b} during a deployment", func(s service) []string {
		hooks := val.Of(s.DeploymentConfiguration).LifecycleHooks
		return val.Map(hooks, func(h types.DeploymentLifecycleHook) string { return val.Str(h.HookTargetArn) })
	}, kind.Standby),
	kind.Uses(ref.Alarm, "deploymentConfiguration", "{a} rolls a deployment back on {b}", func(s service) []string {
		return val.Of(val.Of(s.DeploymentConfiguration).Alarms).AlarmNames
	}),
	kind.Blocks(ref.CapacityProvider, "capacityProviderStrategy", "{a} places its tasks through {b}", func(s service) []string {
		return val.Map(s.CapacityProviderStrategy, func(i types.CapacityProviderStrategyItem) string { return val.Str(i.CapacityProvider) })
	}),
)

// definitions returns the service's task definitions, including any that a running deployment may roll back to.
func (s service) definitions() []string {
	all := val.Union(val.Strs(s.TaskDefinition),
		val.Map(s.Deployments, func(d types.Deployment) string { return val.Str(d.TaskDefinition) }),
		val.Map(s.TaskSets, func(t types.TaskSet) string { return val.Str(t.TaskDefinition) }))
	return val.Where(all, func(arn string) bool { return arn != "" })
}

func (s service) network() kind.Network {
	own := val.Of(val.Of(s.NetworkConfiguration).AwsvpcConfiguration)
	all := kind.Network{Subnets: own.Subnets, Groups: own.SecurityGroups}
	for _, set := range s.TaskSets {
		its := val.Of(val.Of(set.NetworkConfiguration).AwsvpcConfiguration)
		all = kind.Network{Subnets: val.Union(all.Subnets, its.Subnets), Groups: val.Union(all.Groups, its.SecurityGroups)}
	}
	return all
}

// balancing applies pick to the load balancers of the service and of its task sets.
func (s service) balancing(pick func(types.LoadBalancer) []string) []string {
	ofSets := val.Flat(s.TaskSets, func(t types.TaskSet) []types.LoadBalancer { return t.LoadBalancers })
	return val.Union(val.Flat(s.LoadBalancers, pick), val.Flat(ofSets, pick))
}

// roles returns the roles that ECS assumes for the service, except the service-linked role.
func (s service) roles() []string {
	all := val.Union(val.Strs(s.RoleArn),
		s.balancing(func(b types.LoadBalancer) []string { return val.Strs(val.Of(b.AdvancedConfiguration).RoleArn) }),
		val.Map(val.Of(s.DeploymentConfiguration).LifecycleHooks, func(h types.DeploymentLifecycleHook) string { return val.Str(h.RoleArn) }),
		val.Map(s.volumes(), func(v types.ServiceManagedEBSVolumeConfiguration) string { return val.Str(v.RoleArn) }),
		val.Map(s.tls(), func(t types.ServiceConnectTlsConfiguration) string { return val.Str(t.RoleArn) }))
	return val.Where(all, func(arn string) bool { return !strings.Contains(arn, "/aws-service-role/") })
}

// volumes returns the EBS volumes of every deployment, since ECS may roll back to an older one.
func (s service) volumes() []types.ServiceManagedEBSVolumeConfiguration {
	all := val.Flat(s.Deployments, func(d types.Deployment) []types.ServiceVolumeConfiguration { return d.VolumeConfigurations })
	return val.Flat(all, func(v types.ServiceVolumeConfiguration) []types.ServiceManagedEBSVolumeConfiguration {
		return val.One(v.ManagedEBSVolume)
	})
}

// tls returns Service Connect's TLS settings in every deployment.
func (s service) tls() []types.ServiceConnectTlsConfiguration {
	all := val.Flat(s.Deployments, func(d types.Deployment) []types.ServiceConnectService {
		return val.Of(d.ServiceConnectConfiguration).Services
	})
	return val.Flat(all, func(c types.ServiceConnectService) []types.ServiceConnectTlsConfiguration { return val.One(c.Tls) })
}
