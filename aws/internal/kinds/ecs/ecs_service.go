package ecs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type service struct {
	types.Service
	Rollout rollout
	// Only the service's current revision shows these two settings.
	Monitoring        *types.MonitoringConfiguration
	GatewayConnectors []types.GatewayConnector
	// runs has its task definitions, the current one first. They are read for their links: a service keeps running a deregistered one,
	// which no listing shows. They are not stored, because their secrets would count as the service's.
	runs []types.TaskDefinition
}

// rollout copies the primary deployment's settings for an undo to compare, since a restored service has a new list of deployments.
type rollout struct {
	ServiceConnectConfiguration *types.ServiceConnectConfiguration
	VolumeConfigurations        []types.ServiceVolumeConfiguration
	VpcLatticeConfigurations    []types.VpcLatticeConfiguration
}

var serviceARNs = kind.Each(clusterARNs, (*ecs.Client).ListServices,
	func(cluster string) *ecs.ListServicesInput {
		return &ecs.ListServicesInput{Cluster: &cluster, MaxResults: page}
	},
	func(cluster string, out *ecs.ListServicesOutput) []inCluster { return allIn(cluster, out.ServiceArns) })

// ListServices omits draining services, so add any service that a narrow look names by ARN.
var allServiceARNs = kind.NewSource(func(l *kind.Look) ([]inCluster, error) {
	listed, err := kind.Fetch(l, serviceARNs)
	if l.Focus != nil {
		for _, id := range slices.Sorted(maps.Keys(l.Focus.IDs)) {
			asked, ok := serviceAt(l, id)
			if ok && !slices.Contains(listed, asked) {
				listed = append(listed, asked)
			}
		}
	}
	return listed, err
}, serviceARNs.Origin)

// serviceAt parses a service ARN, and reports whether the service is in the look's account and region.
func serviceAt(l *kind.Look, arn string) (inCluster, bool) {
	site := "arn:" + l.Account.Partition + ":ecs:" + l.Region + ":" + l.Account.ID + ":"
	path, here := strings.CutPrefix(arn, site+"service/")
	cluster, _, named := strings.Cut(path, "/")
	return inCluster{site + "cluster/" + cluster, arn}, here && named
}

var services = kind.Each(byCluster(allServiceARNs, 10), (*ecs.Client).DescribeServices,
	func(b clusterBatch) *ecs.DescribeServicesInput {
		return &ecs.DescribeServicesInput{Cluster: b.cluster, Services: b.arns, Include: []types.ServiceField{types.ServiceFieldTags}}
	},
	func(_ clusterBatch, out *ecs.DescribeServicesOutput) []service {
		return val.Map(out.Services, func(s types.Service) service {
			s.Events = nil
			found := service{Service: s}
			primary := found.primary()
			found.Rollout = rollout{primary.ServiceConnectConfiguration, primary.VolumeConfigurations, primary.VpcLatticeConfigurations}
			if found.daemon() {
				found.DesiredCount = 0 // a daemon's count follows the cluster's instances, so it is not a setting
			}
			return found
		})
	})

var _ = kind.Register(kind.Spec[service]{
	Kind: graph.Kind{Name: "ecs-service", Noun: "ECS service", Serves: true, Indexed: true, Wait: taskStop, Deadline: 70 * time.Minute,
		Starter: true, Differs: []string{
			"CreatedBy", "CurrentServiceDeployment", "CurrentServiceRevisions", "Deployments", "PendingCount", "RunningCount", "PlatformFamily",
		}},
	Known:   kind.Known{ARNs: "ecs:service", Terraform: "aws_ecs_service", Stack: "AWS::ECS::Service"},
	List:    services,
	Find:    kind.Under(allServiceARNs, func(s service) inCluster { return inCluster{val.Str(s.ClusterArn), val.Str(s.ServiceArn)} }),
	Tags:    kind.TagsInline,
	Details: kind.NewDetail(readDefinitions, describeDefinition),
	Secrets: []string{"Options"},
	// Who created it, and how its last deployment went.
	Provenance: []string{"CreatedBy", "RolloutStateReason"},
	Describe:   describeService,
	Price:      kind.Free[service], // its tasks are priced separately
	Links:      serviceLinks,
	Mentions:   func(s service) []kind.Text { return val.Flat(s.runs, textsIn) },
	Delete: kind.Do((*ecs.Client).DeleteService, func(s service) *ecs.DeleteServiceInput {
		return &ecs.DeleteServiceInput{Cluster: s.ClusterArn, Service: s.ServiceArn, Force: new(true)}
	}),
	Restore: restoreService,
	Park: kind.Switch[service]{
		Off: kind.Do((*ecs.Client).UpdateService, func(s service) *ecs.UpdateServiceInput { return s.scaledTo(0) }),
		On:  kind.Do((*ecs.Client).UpdateService, func(s service) *ecs.UpdateServiceInput { return s.scaledTo(s.DesiredCount) }),
	},
	Retag: retag,
	Watch: "ecs describe-services --cluster {ClusterArn} --services {id} --query services[?status!='INACTIVE'].serviceArn",
})

func describeService(d *kind.Draft, s service) {
	d.ID, d.ARN, d.Name, d.Created = val.Str(s.ServiceArn), val.Str(s.ServiceArn), val.Str(s.ServiceName), val.Of(s.CreatedAt)
	d.State(val.Str(s.Status), "INACTIVE", "DRAINING")
	d.Alias(ref.ServiceNamed(val.Str(s.ClusterArn), d.Name))
	d.Fact("type", strings.ToLower(string(s.LaunchType)))
	d.Import = val.Tail(val.Str(s.ClusterArn), "/") + "/" + d.Name
	wanted := s.DesiredCount
	if s.daemon() {
		wanted = s.RunningCount + s.PendingCount
		d.Unstoppable = "it is a daemon, which runs on every instance and cannot be scaled"
	} else if wanted > 0 {
		d.Starts = "it keeps " + text.Count(int(wanted), "task") + " running"
	}
	d.Fact("tasks", fmt.Sprintf("%d of %d", s.RunningCount, wanted))
	d.Running = wanted > 0 && !d.Deleting
	setsRun := slices.ContainsFunc(s.TaskSets, func(t types.TaskSet) bool { return t.RunningCount > 0 })
	if wanted+s.RunningCount+s.PendingCount == 0 && !setsRun {
		d.Waste("it wants and runs no task", "someone may mean to scale it up again")
	}
	// A standalone task can keep its EBS volume when it stops. A service's task cannot.
	if s.RunningCount > 0 && len(s.Rollout.VolumeConfigurations) > 0 {
		d.StopLoses = "the EBS volumes of its tasks, which ECS deletes with them"
		d.WouldLack(true, "what was on the EBS volumes of its tasks")
	}
	deployer := val.Of(s.DeploymentController).Type
	switch {
	case deployer != "" && deployer != types.DeploymentControllerTypeEcs:
		d.Fact("deployer", string(deployer))
		d.ForGood = "its task sets are made by its deployer, and not by ECS"
	case s.ResourceManagementType == types.ResourceManagementTypeEcs:
		d.ForGood = "it is an Express service, which ECS makes together with its load balancer"
	case len(s.runs) > 0 && s.runs[0].Status != "" && s.runs[0].Status != types.TaskDefinitionStatusActive:
		d.ForGood = "its task definition has been deregistered, and ECS makes no service from such a one"
	}
}

func readDefinitions(l *kind.Look, s *service) (err error) {
	older := val.Where(s.definitions(), func(arn string) bool { return arn != val.Str(s.TaskDefinition) })
	s.runs, err = api.Gather(append(val.One(s.TaskDefinition), older...), func(arn string) ([]types.TaskDefinition, error) {
		out, err := api.Call(l.Ctx, l.Site, (*ecs.Client).DescribeTaskDefinition, &ecs.DescribeTaskDefinitionInput{TaskDefinition: &arn})
		return val.One(val.Of(out).TaskDefinition), api.UnlessGone(err)
	})
	return err
}

func (s service) daemon() bool { return s.SchedulingStrategy == types.SchedulingStrategyDaemon }

func (s service) scaledTo(count int32) *ecs.UpdateServiceInput {
	return val.When(!s.daemon(), ecs.UpdateServiceInput{Cluster: s.ClusterArn, Service: s.ServiceArn, DesiredCount: &count})
}

// primary returns the PRIMARY (newest) deployment, which has some settings that the service's description lacks.
func (s service) primary() types.Deployment {
	for _, d := range s.Deployments {
		if val.Str(d.Status) == "PRIMARY" {
			return d
		}
	}
	return types.Deployment{}
}
