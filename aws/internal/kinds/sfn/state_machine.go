package sfn

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type machine struct {
	sfn.DescribeStateMachineOutput
	Executions int // the running executions, counted up to one page

	unread string // why AWS would not even give its metadata
}

var arns = kind.ListBy((*sfn.Client).ListStateMachines, &sfn.ListStateMachinesInput{MaxResults: 1000},
	func(out *sfn.ListStateMachinesOutput) []*string {
		return val.Map(out.StateMachines, func(m types.StateMachineListItem) *string { return m.StateMachineArn })
	})

var machines = kind.NewSource(func(l *kind.Look) ([]machine, error) {
	all, listErr := kind.Fetch(l, arns)
	found, err := kind.OneByOne(l, all, describe, undescribed)
	return found, api.Worst(listErr, err)
}, arns.Origin, kind.CallingForEach(api.For((*sfn.Client).DescribeStateMachine)))

func undescribed(arn *string, why string) machine {
	named := sfn.DescribeStateMachineOutput{StateMachineArn: arn, Name: new(val.Tail(val.Str(arn), ":"))}
	return machine{DescribeStateMachineOutput: named, unread: why}
}

// describe reads only the metadata if the definition is encrypted with a KMS key that the caller may not use.
func describe(l *kind.Look, arn *string) ([]machine, error) {
	in := &sfn.DescribeStateMachineInput{StateMachineArn: arn}
	out, err := api.Call(l.Ctx, l.Site, (*sfn.Client).DescribeStateMachine, in)
	var failure *api.Error
	if api.ShutOut(err) || errors.As(err, &failure) && strings.HasPrefix(failure.Code, "Kms") {
		in.IncludedData = types.IncludedDataMetadataOnly
		out, err = api.Call(l.Ctx, l.Site, (*sfn.Client).DescribeStateMachine, in)
		if err == nil {
			out = new(*out) // a look may keep the reply
			out.Definition = nil
		}
	}
	if err != nil {
		return nil, api.UnlessGone(err)
	}
	return []machine{{DescribeStateMachineOutput: *out}}, nil
}

var _ = kind.Register(kind.Spec[machine]{
	Kind: graph.Kind{Name: "state-machine", Noun: "state machine", Supports: true, Indexed: true, Live: true, Wait: 30 * time.Second,
		Deadline: 30 * time.Minute, AssumesAs: "states"},
	Known: kind.Known{ARNs: "states:stateMachine:*", Terraform: "aws_sfn_state_machine", Stack: "AWS::StepFunctions::StateMachine"},
	List:  machines,
	Find:  kind.Under(arns, func(m machine) *string { return m.StateMachineArn }),
	Names: kind.Convert(arns, func(arn *string) machine { return undescribed(arn, kind.OnlyListed) }),
	Tags:  kind.TagsByARN((*sfn.Client).ListTagsForResource, "ResourceArn"),
	// An express machine's executions cannot be listed, and end within five minutes.
	Late: kind.GetWhile((*sfn.Client).ListExecutions,
		func(m machine) *sfn.ListExecutionsInput {
			return val.When(m.Type != types.StateMachineTypeExpress,
				sfn.ListExecutionsInput{StateMachineArn: m.StateMachineArn, StatusFilter: types.ExecutionStatusRunning})
		},
		func(m *machine, out *sfn.ListExecutionsOutput) bool {
			m.Executions = len(out.Executions)
			return m.Executions == 0
		}),
	Secrets:    []string{"Definition", "VariableReferences"},
	Provenance: []string{"ListExecutions.Executions"},
	Describe: func(d *kind.Draft, m machine) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(m.StateMachineArn), val.Str(m.StateMachineArn), val.Str(m.Name), val.Of(m.CreationDate)
		d.CalledInText(d.Name)
		d.State(string(m.Status), "", "DELETING")
		d.Fact("type", strings.ToLower(string(m.Type)))
		if m.unread != "" {
			d.NotDescribed(m.unread)
		} else if m.Definition == nil {
			d.Sealed("definition", "it is encrypted with a key that this identity may not use")
		}
		if m.Executions > 0 {
			d.Running, d.Working = true, "it is running "+text.Count(m.Executions, "execution")
			d.Breaks = d.Working + "; AWS ends each at its next step, and keeps the machine until then"
		}
	},
	Price:  kind.Free[machine],
	Billed: kind.Billed(kind.Traffic("StateTransition"), kind.Traffic("StepFunctions-*")),
	Links: kind.All(
		kind.RunsUnder("roleArn", func(m machine) []string { return val.Strs(m.RoleArn) }),
		kind.EncryptedWith("encryptionConfiguration", func(m machine) *string { return val.Of(m.EncryptionConfiguration).KmsKeyId }),
		kind.LogsTo("loggingConfiguration", func(m machine) []string {
			return val.Map(val.Of(m.LoggingConfiguration).Destinations,
				func(to types.LogDestination) string { return val.Str(val.Of(to.CloudWatchLogsLogGroup).LogGroupArn) })
		}),
		kind.StartsIn("definition", func(m machine) kind.Network {
			return kind.Network{Subnets: m.quotes(subnetID), Groups: m.quotes(groupID)}
		}),
		kind.Uses(ref.TaskDefinition, "definition", "{a} runs {b}", func(m machine) []string { return m.quotes(taskDefinition) }),
		kind.Uses(ref.ECSCluster, "definition", "{a} runs tasks in {b}", func(m machine) []string { return m.quotes(cluster) }),
	),
	Mentions:  func(m machine) []kind.Text { return []kind.Text{{Field: "definition", Value: val.Str(m.Definition)}} },
	Mentioned: true,
	Activity: func(r *graph.Resource, _ machine) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/States", Dimensions: map[string]string{"StateMachineArn": r.ARN},
			Metrics: []kind.Metric{{Name: "ExecutionsStarted", Noun: "execution", SilentWhenIdle: true}}, Standby: r.Working}
	},
	Delete: kind.Do((*sfn.Client).DeleteStateMachine, func(m machine) *sfn.DeleteStateMachineInput {
		return &sfn.DeleteStateMachineInput{StateMachineArn: m.StateMachineArn}
	}),
	Retag: kind.RetagByARN((*sfn.Client).TagResource, (*sfn.Client).UntagResource, "ResourceArn"),
	Watch: "stepfunctions list-state-machines --query stateMachines[?stateMachineArn=='{id}'].name",
})

// A state that runs an ECS task names its network, cluster and task definition. These patterns extract them for links.
var (
	subnetID       = regexp.MustCompile(`"(subnet-[0-9a-f]{8,17})"`)
	groupID        = regexp.MustCompile(`"(sg-[0-9a-f]{8,17})"`)
	taskDefinition = regexp.MustCompile(`"TaskDefinition"\s*:\s*"([\w:/-]+)"`)
	cluster        = regexp.MustCompile(`"Cluster"\s*:\s*"([\w:/-]+)"`)
)

// quotes returns every match of the pattern's first group in the state machine's definition.
func (m machine) quotes(pattern *regexp.Regexp) []string {
	return val.Union(val.Map(pattern.FindAllStringSubmatch(val.Str(m.Definition), -1), func(match []string) string { return match[1] }))
}
