package ecs

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var restoreService = kind.Restore[service]{
	Needs: kind.Minor("any detailed monitoring or gateway connector", kind.Get((*ecs.Client).DescribeServiceRevisions,
		func(s service) *ecs.DescribeServiceRevisionsInput {
			arns := val.Map(s.CurrentServiceRevisions, func(r types.ServiceCurrentRevisionSummary) string { return val.Str(r.Arn) })
			return val.When(len(arns) > 0, ecs.DescribeServiceRevisionsInput{ServiceRevisionArns: arns})
		},
		func(s *service, out *ecs.DescribeServiceRevisionsOutput) {
			if len(out.ServiceRevisions) == 0 {
				return
			}
			newest := slices.MaxFunc(out.ServiceRevisions, func(a, b types.ServiceRevision) int {
				return val.Of(a.CreatedAt).Compare(val.Of(b.CreatedAt))
			})
			s.Monitoring, s.GatewayConnectors = newest.Monitoring, newest.GatewayConnectors
		})),
	Without: []string{"HealthCheckPath"},
	Calls: kind.Make((*ecs.Client).CreateService, createService,
		func(s *service, out *ecs.CreateServiceOutput) { s.ServiceArn = val.Of(out.Service).ServiceArn }),
}

func createService(_ *kind.Job, s service) *ecs.CreateServiceInput {
	in := &ecs.CreateServiceInput{
		Cluster: s.ClusterArn, ServiceName: s.ServiceName, TaskDefinition: s.TaskDefinition, SchedulingStrategy: s.SchedulingStrategy,
		DesiredCount:             val.When(!s.daemon(), s.DesiredCount),
		CapacityProviderStrategy: s.CapacityProviderStrategy, PlatformVersion: s.PlatformVersion,
		LoadBalancers: s.LoadBalancers, ServiceRegistries: s.ServiceRegistries,
		DeploymentConfiguration: s.DeploymentConfiguration, DeploymentController: s.DeploymentController,
		PlacementConstraints: s.PlacementConstraints, PlacementStrategy: s.PlacementStrategy,
		HealthCheckGracePeriodSeconds: s.HealthCheckGracePeriodSeconds, AvailabilityZoneRebalancing: s.AvailabilityZoneRebalancing,
		EnableECSManagedTags: s.EnableECSManagedTags, EnableExecuteCommand: s.EnableExecuteCommand, PropagateTags: s.PropagateTags,
		Monitoring: s.Monitoring, GatewayConnectors: s.GatewayConnectors,
		ServiceConnectConfiguration: s.primary().ServiceConnectConfiguration,
		VolumeConfigurations:        s.primary().VolumeConfigurations,
		VpcLatticeConfigurations:    s.primary().VpcLatticeConfigurations,
	}
	// AWS returns both a capacity provider strategy and a launch type, but accepts only one.
	if len(s.CapacityProviderStrategy) == 0 {
		in.LaunchType = s.LaunchType
	}
	if val.Of(s.NetworkConfiguration).AwsvpcConfiguration != nil {
		in.NetworkConfiguration = s.NetworkConfiguration
	}
	// ECS rejects its own service-linked role as Role.
	if !strings.Contains(val.Str(s.RoleArn), "/aws-service-role/") && in.NetworkConfiguration == nil && len(s.LoadBalancers) > 0 {
		in.Role = s.RoleArn
	}
	return in
}
