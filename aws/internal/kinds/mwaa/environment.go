package mwaa

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/mwaa"
	"github.com/aws/aws-sdk-go-v2/service/mwaa/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type environment types.Environment

var hourly = map[string]float64{
	"mw1.micro": 0.29, "mw1.small": 0.49, "mw1.medium": 0.74, "mw1.large": 0.99, "mw1.xlarge": 1.98, "mw1.2xlarge": 3.96,
}

var names = kind.List[string]((*mwaa.Client).ListEnvironments, &mwaa.ListEnvironmentsInput{})

var _ = kind.Register(kind.Spec[environment]{
	Kind: graph.Kind{Name: "airflow-environment", Noun: "Airflow environment", Live: true, Landmark: true, Indexed: true,
		Wait: 30 * time.Minute, Deadline: 2 * time.Hour, Interfaces: true},
	Known: kind.Known{ARNs: "airflow:environment", Terraform: "aws_mwaa_environment", Stack: "AWS::MWAA::Environment"},
	List: kind.Each(names, (*mwaa.Client).GetEnvironment,
		func(name string) *mwaa.GetEnvironmentInput { return &mwaa.GetEnvironmentInput{Name: &name} },
		func(_ string, out *mwaa.GetEnvironmentOutput) []environment {
			return val.One((*environment)(out.Environment))
		}),
	Find:    kind.Under(names, func(e environment) string { return val.Str(e.Name) }),
	Tags:    kind.TagsInline,
	Secrets: []string{"AirflowConfigurationOptions"},
	Describe: func(d *kind.Draft, e environment) {
		d.ID, d.ARN, d.Created = val.Str(e.Name), val.Str(e.Arn), val.Of(e.CreatedAt)
		d.State(string(e.Status), "DELETED", "DELETING")
		d.Running, d.Data = true, "its history of runs, its connections and its variables"
		d.Fact("class", val.Str(e.EnvironmentClass))
		d.MayBeIn(e.network())
		if e.Status == types.EnvironmentStatusCreateFailed {
			d.Suspect("AWS failed to create it", "someone may be finding out why")
		}
	},
	Price: func(e environment) kind.Cost {
		usd, known := hourly[val.Str(e.EnvironmentClass)]
		size := strings.TrimPrefix(val.Str(e.EnvironmentClass), "mw1.")
		return kind.ChargedIf("Airflow-"+size+"Environment", 1, usd*price.HoursAMonth, known)
	},
	Billed: kind.Billed(kind.Hours("Airflow-*Environment", ""), kind.Uncounted("Airflow-*Worker"),
		kind.Uncounted("Airflow-*Scheduler"), kind.Uncounted("Airflow-*WebServer"), kind.Uncounted("Airflow-*Storage")),
	Links: kind.All(
		kind.InNetwork("NetworkConfiguration", environment.network),
		kind.RunsUnder("ExecutionRoleArn", func(e environment) []string { return val.Strs(e.ExecutionRoleArn) }),
		kind.EncryptedWith("KmsKey", func(e environment) *string { return e.KmsKey }),
		kind.Uses(ref.S3Bucket, "SourceBucketArn", "{a} reads its workflows from {b}",
			func(e environment) []string { return []string{ref.BucketName(val.Str(e.SourceBucketArn))} }),
		kind.LogsTo("LoggingConfiguration", func(e environment) []string {
			l := val.Of(e.LoggingConfiguration)
			modules := []*types.ModuleLoggingConfiguration{l.DagProcessingLogs, l.SchedulerLogs, l.TaskLogs, l.WebserverLogs, l.WorkerLogs}
			return val.Map(modules, func(m *types.ModuleLoggingConfiguration) string { return val.Str(val.Of(m).CloudWatchLogGroupArn) })
		}, kind.SweepsB),
	),
	// An environment's schedulers and workers are Fargate tasks in an AWS-owned account.
	Makes: kind.Makes(`^arn:[^:]+:ecs:.*:attachment/`, time.Second),
	Mentions: func(e environment) []kind.Text {
		return kind.Texts("AirflowConfigurationOptions", e.AirflowConfigurationOptions)
	},
	Delete: kind.Do((*mwaa.Client).DeleteEnvironment, func(e environment) *mwaa.DeleteEnvironmentInput {
		return &mwaa.DeleteEnvironmentInput{Name: e.Name}
	}),
	Retag: kind.RetagByARN((*mwaa.Client).TagResource, (*mwaa.Client).UntagResource, "ResourceArn"),
	Watch: "mwaa get-environment --name {id} --query Environment.Name",
})

func (e environment) network() kind.Network {
	n := val.Of(e.NetworkConfiguration)
	return kind.Network{Subnets: n.SubnetIds, Groups: n.SecurityGroupIds}
}
