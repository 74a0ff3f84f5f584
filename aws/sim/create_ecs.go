package sim

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"
)

// serveECSCreates models the calls that put back clusters, definitions and services, and that scale and tag them.
func (a *Account) serveECSCreates() {
	serve(a, a.createCluster)
	serve(a, a.registerTaskDefinition)
	serve(a, a.createService)
	serve(a, a.scaleService)
	serve(a, func(in *ecs.TagResourceInput) (*ecs.TagResourceOutput, error) {
		add := tagsFrom(in.Tags, func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
		return nil, a.retag(a.ecsKindOf(in.ResourceArn), in.ResourceArn, add, nil)
	})
	serve(a, func(in *ecs.UntagResourceInput) (*ecs.UntagResourceOutput, error) {
		return nil, a.retag(a.ecsKindOf(in.ResourceArn), in.ResourceArn, nil, in.TagKeys)
	})
}

func (a *Account) ecsKindOf(arn *string) kind {
	sort, _, _ := strings.Cut(strings.TrimPrefix(text(arn), a.arn("ecs", "")), "/")
	return cmp.Or(map[string]kind{"service": kService, "task": kTask, "task-definition": kTaskDefinition}[sort], kCluster)
}

// createCluster returns the existing cluster if the name is taken.
func (a *Account) createCluster(in *ecs.CreateClusterInput) (*ecs.CreateClusterOutput, error) {
	arn := a.ecsARN("cluster/", text(in.ClusterName))
	if !a.byKey[key{kCluster, *arn}].live() {
		a.create(&resource{kind: kCluster, name: text(in.ClusterName), state: active, arn: *arn}, nil)
	}
	return &ecs.CreateClusterOutput{Cluster: &types.Cluster{ClusterArn: arn, ClusterName: in.ClusterName, Status: new(active)}}, nil
}

// Like ECS, registerTaskDefinition does not check that the resources in the definition exist.
func (a *Account) registerTaskDefinition(in *ecs.RegisterTaskDefinitionInput) (*ecs.RegisterTaskDefinitionOutput, error) {
	var uses []*resource
	for _, role := range []*string{in.ExecutionRoleArn, in.TaskRoleArn} {
		uses = append(uses, a.byKey[key{kRole, text(role)[strings.LastIndex(text(role), "/")+1:]}])
	}
	variables := map[string]string{}
	for _, container := range in.ContainerDefinitions {
		for _, variable := range container.Environment {
			variables[text(variable.Name)] = text(variable.Value)
		}
		if container.LogConfiguration != nil {
			uses = append(uses, a.byKey[key{kLogGroup, container.LogConfiguration.Options["awslogs-group"]}])
		}
	}
	r := a.create(a.nextRevision(text(in.Family)), nil, uses...)
	r.variables = variables
	made := &types.TaskDefinition{TaskDefinitionArn: r.ref(), Family: in.Family, Revision: r.size, Status: active}
	return &ecs.RegisterTaskDefinitionOutput{TaskDefinition: made}, nil
}

func (a *Account) nextRevision(family string) *resource {
	revision := 1 + len(where(a.byKind[kTaskDefinition], func(r *resource) bool { return r.name == family }))
	arn := a.arn("ecs", fmt.Sprintf("task-definition/%s:%d", family, revision))
	return &resource{kind: kTaskDefinition, name: family, size: int32(revision), state: active, arn: arn}
}

func (a *Account) createService(in *ecs.CreateServiceInput) (*ecs.CreateServiceOutput, error) {
	if in.NetworkConfiguration == nil || in.NetworkConfiguration.AwsvpcConfiguration == nil || in.DesiredCount == nil {
		return nil, refuse("InvalidParameterException", "A Fargate service needs a network configuration and a desired count.")
	}
	network := in.NetworkConfiguration.AwsvpcConfiguration
	cluster, clusterErr := a.live(kCluster, a.ecsARN("cluster/", text(in.Cluster)))
	definition, definitionErr := a.live(kTaskDefinition, a.ecsARN("task-definition/", text(in.TaskDefinition)))
	subnets, subnetErr := a.allLive(kSubnet, network.Subnets)
	groups, groupErr := a.allLive(kGroup, network.SecurityGroups)
	targets, targetErr := a.allLive(kTargetGroup, each(in.LoadBalancers, func(b types.LoadBalancer) string { return text(b.TargetGroupArn) }))
	err := cmp.Or(clusterErr, definitionErr, subnetErr, groupErr, targetErr)
	if err != nil {
		return nil, err
	}
	if loose := firstLive(targets, func(group *resource) bool { return !a.usedBy(group, kListenerRule) }); loose != nil {
		return nil, refuse("InvalidParameterException", "The target group with targetGroupArn %s does not have an associated load balancer.",
			loose.id)
	}
	arn := a.arn("ecs", "service/"+cluster.name+"/"+text(in.ServiceName))
	service := a.byKey[key{kService, arn}]
	if service.live() && (in.ClientToken == nil || a.byToken[text(in.ClientToken)] != service) {
		return nil, refuse("InvalidParameterException", "Creation of service was not idempotent.")
	}
	a.view.touched = a.once(in.ClientToken, func() *resource {
		made := a.add(&resource{kind: kService, name: text(in.ServiceName), state: active, arn: arn}, nil, cluster, definition)
		for _, uses := range [][]*resource{subnets, groups, targets} {
			made.link(uses...)
		}
		a.scale(made, *in.DesiredCount)
		return made
	})
	return &ecs.CreateServiceOutput{Service: &types.Service{ServiceArn: &arn, ServiceName: in.ServiceName, Status: new(active)}}, nil
}

func (a *Account) scaleService(in *ecs.UpdateServiceInput) (*ecs.UpdateServiceOutput, error) {
	return nil, a.changeInCluster(kService, in.Cluster, "service/", in.Service, func(r *resource) error {
		if !isActive(r) {
			return refuse("ServiceNotActiveException", "Service was not ACTIVE.")
		}
		if in.DesiredCount != nil {
			a.scale(r, *in.DesiredCount)
		}
		return nil
	})
}

func (a *Account) scale(service *resource, count int32) {
	service.size = count
	tasks := where(a.users(service, kTask), func(task *resource) bool { return task.state == running })
	for _, task := range tasks[min(len(tasks), int(count)):] {
		a.beginStop(task)
	}
	for range int(count) - len(tasks) {
		a.startTask(service, nil)
	}
}
