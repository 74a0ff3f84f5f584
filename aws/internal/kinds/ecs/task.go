package ecs

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// taskStop is how long a task typically takes to drain, stop and free its interface.
const taskStop = 167 * time.Second

const (
	priceFargateCPU    = 0.04048 * price.HoursAMonth  // for one vCPU
	priceFargateMemory = 0.004445 * price.HoursAMonth // for one GiB
)

// A stopping task is listed only under the desired status STOPPED, and still holds its network interface.
var taskARNs = kind.Each(
	kind.Expand(clusterARNs, func(cluster string) []ecs.ListTasksInput {
		return []ecs.ListTasksInput{
			{Cluster: &cluster, DesiredStatus: types.DesiredStatusRunning, MaxResults: page},
			{Cluster: &cluster, DesiredStatus: types.DesiredStatusStopped, MaxResults: page},
		}
	}),
	(*ecs.Client).ListTasks,
	func(in ecs.ListTasksInput) *ecs.ListTasksInput { return &in },
	func(in ecs.ListTasksInput, out *ecs.ListTasksOutput) []inCluster {
		return allIn(*in.Cluster, out.TaskArns)
	})

var tasks = kind.Each(byCluster(taskARNs, 100), (*ecs.Client).DescribeTasks,
	func(b clusterBatch) *ecs.DescribeTasksInput {
		return &ecs.DescribeTasksInput{Cluster: b.cluster, Tasks: b.arns, Include: []types.TaskField{types.TaskFieldTags}}
	},
	func(_ clusterBatch, out *ecs.DescribeTasksOutput) []types.Task { return out.Tasks })

var _ = kind.Register(kind.Spec[types.Task]{
	Kind: graph.Kind{Name: "ecs-task", Noun: "ECS task", Verb: "stop", Live: true, Indexed: true, Wait: taskStop,
		Deadline: 70 * time.Minute},
	Known:   kind.Known{ARNs: "ecs:task"},
	List:    tasks,
	Find:    kind.Under(taskARNs, func(t types.Task) inCluster { return inCluster{val.Str(t.ClusterArn), val.Str(t.TaskArn)} }),
	Tags:    kind.TagsInline,
	Secrets: []string{"Overrides"},
	Describe: func(d *kind.Draft, t types.Task) {
		d.ID, d.ARN, d.Created = val.Str(t.TaskArn), val.Str(t.TaskArn), val.Of(t.CreatedAt)
		d.Name = val.Tail(d.ARN, "/")
		d.State(val.Str(t.LastStatus), "STOPPED DELETED", "")
		d.State(val.Str(t.DesiredStatus), "", "STOPPED")
		d.Running = !d.Deleting
		d.Fact("type", strings.ToLower(string(t.LaunchType)))
		for _, a := range t.Attachments {
			d.Alias("attachment/" + val.Str(a.Id))
		}
	},
	Price: taskPrice,
	Billed: kind.Billed(kind.Hours("*Fargate-*vCPU-Hours:perCPU", "vCPU"), kind.Hours("*Fargate-GB-Hours", "GB"),
		kind.Hours("*Fargate-ARM-GB-Hours", "GB"), kind.Hours("Fargate-Windows-GB-Hours", "GB"),
		kind.Uncounted("Fargate-Windows-OS-Hours:perCPU"), kind.Uncounted("*Fargate-EphemeralStorage-GB-Hours")),
	Links: kind.All(
		kind.Blocks(ref.ECSCluster, "clusterArn", "{a} runs in {b}", func(t types.Task) []string { return val.Strs(t.ClusterArn) },
			kind.Code("ClusterContainsTasksException")),
		kind.Blocks(ref.ContainerInstance, "containerInstanceArn", "{a} runs on {b}", func(t types.Task) []string {
			return val.Strs(t.ContainerInstanceArn)
		}),
		kind.Uses(ref.TaskDefinition, "taskDefinitionArn", "{a} runs {b}", func(t types.Task) []string { return val.Strs(t.TaskDefinitionArn) }),
		kind.ManagedBy(ref.ECSService, "group", func(t types.Task) []string {
			name, ofService := strings.CutPrefix(val.Str(t.Group), "service:")
			return val.One(val.When(ofService, ref.ServiceNamed(val.Str(t.ClusterArn), name)))
		}),
	),
	Makes: kind.Makes(`^arn:[^:]+:ecs:.*:(attachment/.+)`, time.Second),
	Delete: kind.Do((*ecs.Client).StopTask, func(t types.Task) *ecs.StopTaskInput {
		return &ecs.StopTaskInput{Cluster: t.ClusterArn, Task: t.TaskArn, Reason: new("Deleted with unsnarl")}
	}),
	Retag: retag,
	Watch: "ecs describe-tasks --cluster {ClusterArn} --tasks {id} --query tasks[?lastStatus!='STOPPED'].taskArn",
})

// taskPrice is the on-demand price for Linux on x86, whatever the task runs on. A licence for Windows is reported as unknown.
func taskPrice(t types.Task) kind.Cost {
	if t.LaunchType != types.LaunchTypeFargate {
		return kind.Cost{} // its EC2 instance is priced separately
	}
	usage, windows := "Fargate-", strings.HasPrefix(strings.ToLower(val.Str(t.PlatformFamily)), "windows")
	switch {
	case windows:
		usage += "Windows-"
	case slices.ContainsFunc(t.Attributes, func(a types.Attribute) bool { return val.Str(a.Value) == "arm64" }):
		usage += "ARM-"
	}
	if val.Str(t.CapacityProviderName) == "FARGATE_SPOT" {
		usage = "SpotUsage-" + usage
	}
	charged := func(unit string, size *string, each float64) kind.Cost {
		count, err := strconv.ParseFloat(val.Str(size), 64)
		if err != nil {
			return kind.ChargedUnread(usage + unit)
		}
		return kind.ChargedIf(usage+unit, count/1024, each, !windows)
	}
	return charged("vCPU-Hours:perCPU", t.Cpu, priceFargateCPU).Plus(charged("GB-Hours", t.Memory, priceFargateMemory))
}
