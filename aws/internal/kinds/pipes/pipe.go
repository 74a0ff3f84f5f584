package pipes

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/pipes"
	"github.com/aws/aws-sdk-go-v2/service/pipes/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type pipe struct {
	pipes.DescribePipeOutput
	unread string // why AWS would not describe it, as it will not if the caller may not use its KMS key
}

var summaries = kind.List[types.Pipe]((*pipes.Client).ListPipes, &pipes.ListPipesInput{})

// fromSummary has a pipe's source and target, and lacks its role, its parameters and its tags.
func fromSummary(p types.Pipe, why string) pipe {
	return pipe{unread: why, DescribePipeOutput: pipes.DescribePipeOutput{Arn: p.Arn, Name: p.Name, CreationTime: p.CreationTime,
		CurrentState: p.CurrentState, DesiredState: types.RequestedPipeStateDescribeResponse(p.DesiredState), StateReason: p.StateReason,
		Source: p.Source, Enrichment: p.Enrichment, Target: p.Target}}
}

func (p pipe) summary() types.Pipe {
	return types.Pipe{Arn: p.Arn, Name: p.Name, CreationTime: p.CreationTime,
		CurrentState: p.CurrentState, DesiredState: types.RequestedPipeState(p.DesiredState), StateReason: p.StateReason,
		Source: p.Source, Enrichment: p.Enrichment, Target: p.Target}
}

var sources = []ref.Kind{ref.SQSQueue, ref.KinesisStream, ref.DynamoDBTable, ref.MSKCluster}

var _ = kind.Register(kind.Spec[pipe]{
	Kind: graph.Kind{Name: "pipe", Noun: "pipe", Serves: true, Indexed: true, Wait: 30 * time.Second, Deadline: 30 * time.Minute,
		Starter: true, AssumesAs: "pipes"},
	Known: kind.Known{ARNs: "pipes:pipe", Terraform: "aws_pipes_pipe", Stack: "AWS::Pipes::Pipe"},
	List: kind.EachOrUnread(summaries, (*pipes.Client).DescribePipe,
		func(p types.Pipe) *pipes.DescribePipeInput { return &pipes.DescribePipeInput{Name: p.Name} },
		func(_ types.Pipe, out *pipes.DescribePipeOutput) []pipe { return []pipe{{DescribePipeOutput: *out}} }, fromSummary),
	Find:    kind.Under(summaries, pipe.summary),
	Tags:    kind.TagsInline,
	Secrets: []string{"TargetParameters", "EnrichmentParameters"},
	Describe: func(d *kind.Draft, p pipe) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(p.Name), val.Str(p.Name), val.Str(p.Arn), val.Of(p.CreationTime)
		d.State(string(p.CurrentState), "", "DELETING")
		if p.unread != "" {
			d.NotDescribed(p.unread)
			d.TagsUnread = p.unread
		}
		if p.CurrentState == types.PipeStateDeleteFailed {
			d.Failed = cmp.Or(val.Str(p.StateReason), string(p.CurrentState))
		}
		if meantToRun(p) {
			d.Starts = "it invokes its target when its source has an event"
		}
		if meantToRun(p) && !slices.Contains(sources, ref.Kind(names.KindOf(names.WholeARN(val.Str(p.Source))))) {
			d.StopLoses = "the messages that its source does not keep until it is woken"
		}
	},
	Price:  kind.Free[pipe],
	Billed: kind.Billed(kind.Traffic("Request-64K-Chunks")),
	Links: kind.All(
		kind.UsesARNs(sources, "Source", "{a} reads from {b}",
			func(p pipe) []string { return val.Strs(p.Source) }, kind.Consumes),
		kind.UsesARNs([]ref.Kind{ref.LambdaFunction, ref.StateMachine, ref.APIDestination}, "Enrichment", "{a} enriches its events with {b}",
			func(p pipe) []string { return val.Strs(p.Enrichment) }),
		kind.Invokes("Target", func(p pipe) *string { return p.Target }),
		kind.RunsUnder("RoleArn", func(p pipe) []string { return val.Strs(p.RoleArn) }),
		kind.EncryptedWith("KmsKeyIdentifier", func(p pipe) *string { return p.KmsKeyIdentifier }),
		kind.UsesARNs([]ref.Kind{ref.LogGroup, ref.FirehoseStream}, "LogConfiguration", "{a} logs to {b}", func(p pipe) []string {
			logs := val.Of(p.LogConfiguration)
			return val.Strs(val.Of(logs.CloudwatchLogsLogDestination).LogGroupArn, val.Of(logs.FirehoseLogDestination).DeliveryStreamArn)
		}),
		kind.Uses(ref.S3Bucket, "LogConfiguration", "{a} logs to {b}",
			func(p pipe) []string { return val.Strs(val.Of(val.Of(p.LogConfiguration).S3LogDestination).BucketName) }),
		kind.StartsIn("SourceParameters", func(p pipe) kind.Network {
			place := val.Of(val.Of(val.Of(p.SourceParameters).SelfManagedKafkaParameters).Vpc)
			return kind.Network{Subnets: place.Subnets, Groups: place.SecurityGroup}
		}),
		kind.RunsTask("EcsTaskParameters", func(p pipe) kind.Task {
			task := val.Of(val.Of(p.TargetParameters).EcsTaskParameters)
			place := val.Of(val.Of(task.NetworkConfiguration).AwsvpcConfiguration)
			return kind.Task{Definition: task.TaskDefinitionArn, Network: kind.Network{Subnets: place.Subnets, Groups: place.SecurityGroups}}
		}),
	),
	// The parameters are searched as text, since dead-letter queues, a broker's secret and job definitions each have a different field.
	Mentions: func(p pipe) []kind.Text {
		source, _ := json.Marshal(p.SourceParameters) // the SDK's types always marshal
		target, _ := json.Marshal(p.TargetParameters)
		return []kind.Text{{Field: "SourceParameters", Value: string(source)}, {Field: "TargetParameters", Value: string(target)}}
	},
	Delete: kind.Do((*pipes.Client).DeletePipe, func(p pipe) *pipes.DeletePipeInput { return &pipes.DeletePipeInput{Name: p.Name} }),
	Park: kind.Switch[pipe]{
		Off: kind.Do((*pipes.Client).StopPipe, func(p pipe) *pipes.StopPipeInput {
			return val.When(meantToRun(p), pipes.StopPipeInput{Name: p.Name})
		}),
		On: kind.Do((*pipes.Client).StartPipe, func(p pipe) *pipes.StartPipeInput {
			return val.When(meantToRun(p), pipes.StartPipeInput{Name: p.Name})
		}),
	},
	Retag: kind.RetagByARN((*pipes.Client).TagResource, (*pipes.Client).UntagResource, "ResourceArn"),
	Watch: "pipes describe-pipe --name {id} --query Name",
})

func meantToRun(p pipe) bool {
	return p.DesiredState == types.RequestedPipeStateDescribeResponseRunning
}
