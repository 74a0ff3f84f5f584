package sim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"
)

func (a *Account) serveECS() {
	serve(a, a.listClusters)
	serve(a, a.describeClusters)
	serve(a, a.deleteCluster)
	serve(a, a.listServices)
	serve(a, a.describeServices)
	serve(a, a.deleteService)
	serve(a, a.listTasks)
	serve(a, a.describeTasks)
	serve(a, a.stopTask)
	serve(a, a.listTaskDefinitions)
	serve(a, a.listFamilies)
	serve(a, a.describeTaskDefinition)
	serve(a, a.deregisterTaskDefinition)
}

// ecsARN expands a short name to an ARN, since ECS accepts either.
func (a *Account) ecsARN(prefix, name string) *string {
	if strings.HasPrefix(name, "arn:") {
		return &name
	}
	return new(a.arn("ecs", prefix+name))
}

func (a *Account) findCluster(name *string) (*resource, error) {
	return a.find(kCluster, a.ecsARN("cluster/", cmp.Or(text(name), "default")))
}

// ecsBatch looks up names as ECS does: an unknown name is a failure inside a successful reply. cluster is nil when looking up clusters.
func (a *Account) ecsBatch(k kind, cluster *resource, prefix string, names []string, most int) (rows []*resource,
	failures []types.Failure, err error) {
	if len(names) == 0 || len(names) > most {
		return nil, nil, refuse("InvalidParameterException", "The list must have between 1 and %d items.", most)
	}
	for _, name := range names {
		arn := a.ecsARN(prefix, name)
		if r, err := a.find(k, arn); err == nil && r.one(kCluster) == cluster {
			rows = append(rows, r)
		} else {
			failures = append(failures, types.Failure{Arn: arn, Reason: new("MISSING")})
		}
	}
	return rows, failures, nil
}

// ecsTags are sent only when the request includes TAGS.
func ecsTags[Field ~string](r *resource, include []Field) []types.Tag {
	if !slices.Contains(include, "TAGS") {
		return nil
	}
	return pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} })
}

func isActive(r *resource) bool { return r.state == active }

func (a *Account) listClusters(in *ecs.ListClustersInput) (*ecs.ListClustersOutput, error) {
	rows, next := a.page(where(a.all(kCluster), isActive), in.NextToken)
	return &ecs.ListClustersOutput{ClusterArns: idsOf(rows), NextToken: next}, nil
}

func (a *Account) describeClusters(in *ecs.DescribeClustersInput) (*ecs.DescribeClustersOutput, error) {
	names := in.Clusters
	if len(names) == 0 {
		names = []string{"default"}
	}
	rows, failures, err := a.ecsBatch(kCluster, nil, "cluster/", names, 100)
	return &ecs.DescribeClustersOutput{Failures: failures, Clusters: each(rows, func(r *resource) types.Cluster {
		return types.Cluster{
			ClusterArn: r.ref(), ClusterName: new(r.name), Status: new(r.state), Tags: ecsTags(r, in.Include),
			ActiveServicesCount: int32(len(where(a.users(r, kService), isActive))), RunningTasksCount: int32(len(a.users(r, kTask))),
		}
	})}, err
}

func (a *Account) deleteCluster(in *ecs.DeleteClusterInput) (*ecs.DeleteClusterOutput, error) {
	return nil, a.change(kCluster, a.ecsARN("cluster/", text(in.Cluster)), func(r *resource) error {
		switch {
		case a.usedBy(r, kService):
			return refuse("ClusterContainsServicesException", "The Cluster cannot be deleted while Services are active.")
		case a.usedBy(r, kTask):
			return refuse("ClusterContainsTasksException", "The Cluster cannot be deleted while Tasks are active.")
		}
		a.end(r, inactive)
		return nil
	})
}

func (a *Account) listServices(in *ecs.ListServicesInput) (*ecs.ListServicesOutput, error) {
	cluster, err := a.findCluster(in.Cluster)
	if err != nil {
		return nil, err
	}
	rows, next := a.page(where(a.users(cluster, kService), isActive), in.NextToken)
	return &ecs.ListServicesOutput{ServiceArns: idsOf(rows), NextToken: next}, nil
}

func (a *Account) describeServices(in *ecs.DescribeServicesInput) (*ecs.DescribeServicesOutput, error) {
	cluster, err := a.findCluster(in.Cluster)
	if err != nil {
		return nil, err
	}
	rows, failures, err := a.ecsBatch(kService, cluster, "service/"+cluster.name+"/", in.Services, 10)
	return &ecs.DescribeServicesOutput{Failures: failures, Services: each(rows, func(r *resource) types.Service {
		return types.Service{
			ServiceArn: r.ref(), ServiceName: new(r.name), ClusterArn: cluster.ref(), Status: new(r.state), CreatedAt: new(r.created),
			TaskDefinition: r.one(kTaskDefinition).ref(), LaunchType: types.LaunchTypeFargate, SchedulingStrategy: types.SchedulingStrategyReplica,
			DesiredCount: r.size, RunningCount: int32(len(a.users(r, kTask))), Tags: ecsTags(r, in.Include),
			NetworkConfiguration: &types.NetworkConfiguration{AwsvpcConfiguration: &types.AwsVpcConfiguration{
				Subnets: idsOf(r.many(kSubnet)), SecurityGroups: idsOf(r.many(kGroup)),
			}},
			LoadBalancers: each(r.many(kTargetGroup), func(group *resource) types.LoadBalancer {
				return types.LoadBalancer{TargetGroupArn: group.ref(), ContainerName: new("app"), ContainerPort: new(group.port)}
			}),
		}
	})}, err
}

// changeInCluster writes to a service or task, which is found only if the call names its cluster.
func (a *Account) changeInCluster(k kind, clusterName *string, prefix string, name *string, write func(*resource) error) error {
	cluster, err := a.findCluster(clusterName)
	if err != nil {
		return err
	}
	return a.change(k, a.ecsARN(prefix+cluster.name+"/", text(name)), func(r *resource) error {
		if r.one(kCluster) != cluster {
			return notFound(k, r.id)
		}
		return write(r)
	})
}

func (a *Account) deleteService(in *ecs.DeleteServiceInput) (*ecs.DeleteServiceOutput, error) {
	return nil, a.changeInCluster(kService, in.Cluster, "service/", in.Service, func(r *resource) error {
		if r.size > 0 && !isSet(in.Force) {
			return refuse("InvalidParameterException", "The service cannot be stopped while it is scaled above 0.")
		}
		if !isActive(r) {
			return nil
		}
		r.state, r.size = draining, 0
		for _, task := range a.users(r, kTask) {
			a.beginStop(task)
		}
		a.finishDraining(r)
		return nil
	})
}

func (a *Account) finishDraining(service *resource) {
	if service != nil && service.state == draining && !a.usedBy(service, kTask) {
		a.end(service, inactive)
	}
}

func (a *Account) beginStop(task *resource) {
	if task.state != running {
		return
	}
	task.state = "DEACTIVATING"
	a.after(TaskStop, func() {
		a.end(task, stopped)
		a.finishDraining(task.one(kService))
	})
}

func desiredStatus(task *resource) string {
	if task.state == running {
		return running
	}
	return stopped
}

func (a *Account) listTasks(in *ecs.ListTasksInput) (*ecs.ListTasksOutput, error) {
	cluster, err := a.findCluster(in.Cluster)
	if err != nil {
		return nil, err
	}
	rows, next := a.page(where(ofKind(cluster.users, kTask), func(r *resource) bool {
		inService := in.ServiceName == nil || text(r.one(kService).ref()) == *a.ecsARN("service/"+cluster.name+"/", *in.ServiceName)
		return a.listed(r) && inService && desiredStatus(r) == cmp.Or(string(in.DesiredStatus), running)
	}), in.NextToken)
	return &ecs.ListTasksOutput{TaskArns: idsOf(rows), NextToken: next}, nil
}

func (a *Account) describeTasks(in *ecs.DescribeTasksInput) (*ecs.DescribeTasksOutput, error) {
	cluster, err := a.findCluster(in.Cluster)
	if err != nil {
		return nil, err
	}
	rows, failures, err := a.ecsBatch(kTask, cluster, "task/"+cluster.name+"/", in.Tasks, 100)
	return &ecs.DescribeTasksOutput{Failures: failures, Tasks: each(rows, func(r *resource) types.Task {
		eni, definition := ofKind(r.users, kInterface)[0], r.one(kTaskDefinition)
		task := types.Task{
			TaskArn: r.ref(), ClusterArn: cluster.ref(), TaskDefinitionArn: definition.ref(), Group: new("family:" + definition.name),
			LastStatus: new(r.state), DesiredStatus: new(desiredStatus(r)), LaunchType: types.LaunchTypeFargate, CreatedAt: new(r.created),
			Cpu: new("256"), Memory: new("512"), Tags: ecsTags(r, in.Include),
			Attachments: []types.Attachment{{Id: new(r.note), Type: new("ElasticNetworkInterface"), Status: new("ATTACHED"),
				Details: []types.KeyValuePair{
					{Name: new("subnetId"), Value: eni.one(kSubnet).ref()},
					{Name: new("networkInterfaceId"), Value: eni.ref()},
					{Name: new("privateIPv4Address"), Value: new(eni.address)},
				}}},
		}
		if r.ended {
			task.Attachments[0].Status = new("DELETED")
		}
		if service := r.one(kService); service != nil {
			task.Group, task.StartedBy = new("service:"+service.name), new("ecs-svc/1")
		}
		return task
	})}, err
}

func (a *Account) stopTask(in *ecs.StopTaskInput) (*ecs.StopTaskOutput, error) {
	return nil, a.changeInCluster(kTask, in.Cluster, "task/", in.Task, func(r *resource) error {
		if service := r.one(kService); r.state == running && service != nil && isActive(service) {
			a.startTask(service, nil)
		}
		a.beginStop(r)
		return nil
	})
}

func (a *Account) listTaskDefinitions(in *ecs.ListTaskDefinitionsInput) (*ecs.ListTaskDefinitionsOutput, error) {
	rows, next := a.page(where(a.all(kTaskDefinition), func(r *resource) bool {
		return r.state == cmp.Or(string(in.Status), active) && (in.FamilyPrefix == nil || *in.FamilyPrefix == r.name)
	}), in.NextToken)
	return &ecs.ListTaskDefinitionsOutput{TaskDefinitionArns: idsOf(rows), NextToken: next}, nil
}

func (a *Account) listFamilies(*ecs.ListTaskDefinitionFamiliesInput) (*ecs.ListTaskDefinitionFamiliesOutput, error) {
	names := each(where(a.all(kTaskDefinition), isActive), func(r *resource) string { return r.name })
	slices.Sort(names)
	return &ecs.ListTaskDefinitionFamiliesOutput{Families: slices.Compact(names)}, nil
}

func (a *Account) describeTaskDefinition(in *ecs.DescribeTaskDefinitionInput) (*ecs.DescribeTaskDefinitionOutput, error) {
	// A family's name stands for its newest revision.
	family := where(a.all(kTaskDefinition), func(r *resource) bool { return isActive(r) && r.name == text(in.TaskDefinition) })
	if len(family) > 0 {
		in = &ecs.DescribeTaskDefinitionInput{TaskDefinition: family[len(family)-1].ref(), Include: in.Include}
	}
	r, err := a.find(kTaskDefinition, a.ecsARN("task-definition/", text(in.TaskDefinition)))
	if err != nil {
		return nil, err
	}
	container := types.ContainerDefinition{Name: new("app"), Image: new(r.name + ":latest"),
		Environment: pairs(r.variables, func(k, v *string) types.KeyValuePair { return types.KeyValuePair{Name: k, Value: v} })}
	if logs := r.one(kLogGroup); logs != nil {
		container.LogConfiguration = &types.LogConfiguration{
			LogDriver: types.LogDriverAwslogs, Options: map[string]string{"awslogs-group": logs.id, "awslogs-region": a.opts.Region},
		}
	}
	definition := &types.TaskDefinition{
		TaskDefinitionArn: r.ref(), Family: new(r.name), Revision: r.size, Status: types.TaskDefinitionStatus(r.state),
		RegisteredAt: new(r.created),
		NetworkMode:  types.NetworkModeAwsvpc, Cpu: new("256"), Memory: new("512"), ContainerDefinitions: []types.ContainerDefinition{container},
	}
	for i, role := range r.many(kRole) {
		if i == 0 {
			definition.ExecutionRoleArn = new(role.arn)
		} else {
			definition.TaskRoleArn = new(role.arn)
		}
	}
	return &ecs.DescribeTaskDefinitionOutput{TaskDefinition: definition, Tags: ecsTags(r, in.Include)}, nil
}

func (a *Account) deregisterTaskDefinition(in *ecs.DeregisterTaskDefinitionInput) (*ecs.DeregisterTaskDefinitionOutput, error) {
	return nil, a.change(kTaskDefinition, a.ecsARN("task-definition/", text(in.TaskDefinition)), func(r *resource) error {
		a.end(r, inactive)
		return nil
	})
}
