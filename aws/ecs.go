package aws

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/graph"
)

var ecsPage = new(int32(100))

// taskStop is how long a task typically takes to drain, stop and free its interface.
const taskStop = 167 * time.Second

var ecsClusterARNs = list[string]((*ecs.Client).ListClusters, &ecs.ListClustersInput{MaxResults: ecsPage})

var ecsClusters = each(chunks(ecsClusterARNs, 100), (*ecs.Client).DescribeClusters,
	func(arns []string) *ecs.DescribeClustersInput {
		return &ecs.DescribeClustersInput{Clusters: arns, Include: []types.ClusterField{types.ClusterFieldTags}}
	},
	func(_ []string, out *ecs.DescribeClustersOutput) []types.Cluster { return out.Clusters })

var _ = register(kind[types.Cluster]{
	Kind: graph.Kind{Name: "ecs-cluster", Noun: "ECS cluster", Indexed: true, Deadline: 10 * time.Minute, Touches: words("capacity-provider")},
	List: ecsClusters,
	Find: under(ecsClusterARNs, func(c types.Cluster) string { return str(c.ClusterArn) }),
	Describe: func(d *draft, c types.Cluster) {
		d.ID, d.ARN, d.Name = str(c.ClusterArn), str(c.ClusterArn), str(c.ClusterName)
		d.alias(d.Name)
		d.state(str(c.Status), "INACTIVE", "DEPROVISIONING")
	},
	Delete: writes(do((*ecs.Client).DeleteCluster, func(c types.Cluster) *ecs.DeleteClusterInput { return &ecs.DeleteClusterInput{Cluster: c.ClusterArn} })),
})

// inCluster is the ARN of something that can be described only through its cluster.
type inCluster struct{ Cluster, ARN string }

func allIn(cluster string, arns []string) []inCluster {
	return mapped(arns, func(arn string) inCluster { return inCluster{cluster, arn} })
}

// clusterBatch is as many ARNs of one cluster as a call takes.
type clusterBatch struct {
	cluster *string
	arns    []string
}

func byCluster(members source[inCluster], size int) source[clusterBatch] {
	return derive(members, func(_ *look, all []inCluster) (batches []clusterBatch) {
		open := map[string]int{}
		for _, m := range all {
			i, ok := open[m.Cluster]
			if !ok || len(batches[i].arns) == size {
				i, open[m.Cluster], batches = len(batches), len(batches), append(batches, clusterBatch{cluster: &m.Cluster})
			}
			batches[i].arns = append(batches[i].arns, m.ARN)
		}
		return batches
	})
}

// serviceNamed is the alias of a service, as Application Auto Scaling spells it.
func serviceNamed(cluster, service string) string {
	return "service/" + tail(cluster, "/") + "/" + service
}

type ecsService struct {
	types.Service
	Definition *types.TaskDefinition
}

var ecsServiceARNs = each(ecsClusterARNs, (*ecs.Client).ListServices,
	func(cluster string) *ecs.ListServicesInput {
		return &ecs.ListServicesInput{Cluster: &cluster, MaxResults: ecsPage}
	},
	func(cluster string, out *ecs.ListServicesOutput) []inCluster { return allIn(cluster, out.ServiceArns) })

var _ = register(kind[ecsService]{
	Kind: graph.Kind{Name: "ecs-service", Noun: "ECS service", Indexed: true, Wait: taskStop, Deadline: 70 * time.Minute,
		Touches: words("ecs-cluster ecs-task task-definition target-group classic-load-balancer subnet security-group cloud-map-service capacity-provider " + definitionUses)},
	List: each(byCluster(ecsServiceARNs, 10), (*ecs.Client).DescribeServices,
		func(b clusterBatch) *ecs.DescribeServicesInput {
			return &ecs.DescribeServicesInput{Cluster: b.cluster, Services: b.arns, Include: []types.ServiceField{types.ServiceFieldTags}}
		},
		func(_ clusterBatch, out *ecs.DescribeServicesOutput) []ecsService {
			return mapped(out.Services, func(s types.Service) ecsService { s.Events = nil; return ecsService{Service: s} })
		}),
	Find: under(ecsServiceARNs, func(s ecsService) inCluster { return inCluster{str(s.ClusterArn), str(s.ServiceArn)} }),
	// A service goes on running a definition that has been deregistered, and so is no longer listed.
	Details: details(get((*ecs.Client).DescribeTaskDefinition,
		func(s ecsService) *ecs.DescribeTaskDefinitionInput {
			return when(s.TaskDefinition != nil, ecs.DescribeTaskDefinitionInput{TaskDefinition: s.TaskDefinition})
		},
		func(s *ecsService, out *ecs.DescribeTaskDefinitionOutput) { s.Definition = out.TaskDefinition })),
	Describe: func(d *draft, s ecsService) {
		d.ID, d.ARN, d.Name, d.Created = str(s.ServiceArn), str(s.ServiceArn), str(s.ServiceName), val(s.CreatedAt)
		d.state(str(s.Status), "INACTIVE", "DRAINING")
		d.alias(serviceNamed(str(s.ClusterArn), d.Name))
		d.blocks("ecs-cluster", "{a} runs in {b}", "clusterArn", str(s.ClusterArn)).code("ClusterContainsServicesException")
		d.uses("task-definition", "{a} runs {b}", "taskDefinition", str(s.TaskDefinition))
		d.defines(val(s.Definition))
		network := val(val(s.NetworkConfiguration).AwsvpcConfiguration)
		d.uses("subnet", "{a} starts tasks in {b}", "networkConfiguration", network.Subnets...)
		d.uses("security-group", "{a} starts tasks in {b}", "networkConfiguration", network.SecurityGroups...)
		for _, b := range s.LoadBalancers {
			d.uses("target-group", "{a} registers its tasks with {b}", "loadBalancers", str(b.TargetGroupArn))
			d.uses("classic-load-balancer", "{a} registers its tasks with {b}", "loadBalancers", str(b.LoadBalancerName))
		}
		for _, r := range s.ServiceRegistries {
			d.uses("cloud-map-service", "{a} registers its tasks with {b}", "serviceRegistries", str(r.RegistryArn))
		}
		for _, item := range s.CapacityProviderStrategy {
			d.blocks("capacity-provider", "{a} places its tasks through {b}", "capacityProviderStrategy", str(item.CapacityProvider))
		}
	},
	Delete: writes(do((*ecs.Client).DeleteService, func(s ecsService) *ecs.DeleteServiceInput {
		return &ecs.DeleteServiceInput{Cluster: s.ClusterArn, Service: s.ServiceArn, Force: new(true)}
	})),
	Watch: "ecs describe-services --cluster {ClusterArn} --services {id} --query services[?status!='INACTIVE'].serviceArn",
})

// A task that is being stopped is listed only as STOPPED, and still holds its interface.
var ecsTaskARNs = each(
	expand(ecsClusterARNs, func(cluster string) []ecs.ListTasksInput {
		return mapped([]types.DesiredStatus{types.DesiredStatusRunning, types.DesiredStatusStopped}, func(status types.DesiredStatus) ecs.ListTasksInput {
			return ecs.ListTasksInput{Cluster: &cluster, DesiredStatus: status, MaxResults: ecsPage}
		})
	}),
	(*ecs.Client).ListTasks,
	func(in ecs.ListTasksInput) *ecs.ListTasksInput { return &in },
	func(in ecs.ListTasksInput, out *ecs.ListTasksOutput) []inCluster {
		return allIn(*in.Cluster, out.TaskArns)
	})

var _ = register(kind[types.Task]{
	Kind: graph.Kind{Name: "ecs-task", Noun: "ECS task", Verb: "stop", Live: true, Indexed: true, Interfaces: true, Wait: taskStop, Deadline: 70 * time.Minute,
		Touches: words("ecs-cluster ecs-service task-definition container-instance subnet security-group")},
	Within: words("ecs-service"),
	List: each(byCluster(ecsTaskARNs, 100), (*ecs.Client).DescribeTasks,
		func(b clusterBatch) *ecs.DescribeTasksInput {
			return &ecs.DescribeTasksInput{Cluster: b.cluster, Tasks: b.arns, Include: []types.TaskField{types.TaskFieldTags}}
		},
		func(_ clusterBatch, out *ecs.DescribeTasksOutput) []types.Task { return out.Tasks }),
	Find: under(ecsTaskARNs, func(t types.Task) inCluster { return inCluster{str(t.ClusterArn), str(t.TaskArn)} }),
	Describe: func(d *draft, t types.Task) {
		d.ID, d.ARN, d.Name, d.Created = str(t.TaskArn), str(t.TaskArn), tail(str(t.TaskArn), "/"), val(t.CreatedAt)
		d.state(str(t.LastStatus), "STOPPED DELETED", "")
		d.state(str(t.DesiredStatus), "", "STOPPED")
		if t.LaunchType == types.LaunchTypeFargate {
			cpu, _ := strconv.ParseFloat(str(t.Cpu), 64) // an unknown size costs nothing
			memory, _ := strconv.ParseFloat(str(t.Memory), 64)
			d.Monthly = (cpu*priceFargateCPU + memory*priceFargateMemory) / 1024
		}
		for _, a := range t.Attachments {
			d.alias("attachment/" + str(a.Id))
		}
		d.blocks("ecs-cluster", "{a} runs in {b}", "clusterArn", str(t.ClusterArn)).code("ClusterContainsTasksException")
		d.blocks("container-instance", "{a} runs on {b}", "containerInstanceArn", str(t.ContainerInstanceArn))
		d.uses("task-definition", "{a} runs {b}", "taskDefinitionArn", str(t.TaskDefinitionArn))
		if service, ok := strings.CutPrefix(str(t.Group), "service:"); ok {
			d.managedBy("ecs-service", "group", serviceNamed(str(t.ClusterArn), service))
		}
	},
	Delete: writes(do((*ecs.Client).StopTask, func(t types.Task) *ecs.StopTaskInput {
		return &ecs.StopTaskInput{Cluster: t.ClusterArn, Task: t.TaskArn, Reason: new("Deleted with unsnarl")}
	})),
	Watch: "ecs describe-tasks --cluster {ClusterArn} --tasks {id} --query tasks[?lastStatus!='STOPPED'].taskArn",
})

type taskDefinition struct {
	types.TaskDefinition
	Tags []types.Tag
}

var taskDefinitionARNs = list[string]((*ecs.Client).ListTaskDefinitions, &ecs.ListTaskDefinitionsInput{MaxResults: ecsPage})

var _ = register(kind[taskDefinition]{
	Kind: graph.Kind{Name: "task-definition", Noun: "task definition", Verb: "deregister", Indexed: true, Touches: words(definitionUses)},
	List: each(taskDefinitionARNs, (*ecs.Client).DescribeTaskDefinition,
		func(arn string) *ecs.DescribeTaskDefinitionInput {
			return &ecs.DescribeTaskDefinitionInput{TaskDefinition: &arn, Include: []types.TaskDefinitionField{types.TaskDefinitionFieldTags}}
		},
		func(_ string, out *ecs.DescribeTaskDefinitionOutput) []taskDefinition {
			return []taskDefinition{{val(out.TaskDefinition), out.Tags}}
		}),
	Find: under(taskDefinitionARNs, func(t taskDefinition) string { return str(t.TaskDefinitionArn) }),
	Describe: func(d *draft, t taskDefinition) {
		d.ID, d.ARN, d.Name, d.Created = str(t.TaskDefinitionArn), str(t.TaskDefinitionArn), tail(str(t.TaskDefinitionArn), "/"), val(t.RegisteredAt)
		d.state(string(t.Status), "INACTIVE DELETE_IN_PROGRESS", "")
		d.alias(d.Name)
		d.defines(t.TaskDefinition)
	},
	Delete: writes(do((*ecs.Client).DeregisterTaskDefinition, func(t taskDefinition) *ecs.DeregisterTaskDefinitionInput {
		return &ecs.DeregisterTaskDefinitionInput{TaskDefinition: t.TaskDefinitionArn}
	})),
})

const definitionUses = "iam-role log-group ecr-repository secret efs-file-system efs-access-point"

// defines links to all that a task needs in order to start.
func (d *draft) defines(t types.TaskDefinition) {
	d.uses("iam-role", "{a} runs under {b}", "executionRoleArn", tail(str(t.ExecutionRoleArn), "/"), tail(str(t.TaskRoleArn), "/"))
	for _, c := range t.ContainerDefinitions {
		logging := val(c.LogConfiguration).Options
		d.uses("log-group", "{a} logs to {b}", "logConfiguration", logging["awslogs-group"]).in(logging["awslogs-region"])
		d.uses("ecr-repository", "{a} pulls its image from {b}", "image", repositoryURI(str(c.Image)))
		for _, secret := range c.Secrets {
			part := strings.Split(str(secret.ValueFrom), ":") // a JSON key and a version may follow the ARN
			d.uses("secret", "{a} reads {b}", "secrets", strings.Join(part[:min(len(part), 7)], ":"))
		}
	}
	for _, v := range slices.DeleteFunc(slices.Clone(t.Volumes), func(v types.Volume) bool { return v.EfsVolumeConfiguration == nil }) {
		d.uses("efs-file-system", "{a} mounts {b}", "volumes", str(v.EfsVolumeConfiguration.FileSystemId))
		d.uses("efs-access-point", "{a} mounts {b}", "volumes", str(val(v.EfsVolumeConfiguration.AuthorizationConfig).AccessPointId))
	}
}

// repositoryURI cuts the tag or digest from an image's name.
func repositoryURI(image string) string {
	image, _, _ = strings.Cut(image, "@")
	image, _, _ = strings.Cut(image, ":")
	return image
}
