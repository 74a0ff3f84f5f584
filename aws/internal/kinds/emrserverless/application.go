package emrserverless

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type application struct {
	types.Application
	Jobs []string // the jobs that have not ended
}

var applicationIDs = kind.List[types.ApplicationSummary]((*emrserverless.Client).ListApplications, &emrserverless.ListApplicationsInput{})

var _ = kind.Register(kind.Spec[application]{
	Kind: graph.Kind{Name: "emr-serverless-application", Noun: "EMR Serverless application", Serves: true, Indexed: true, Wait: time.Minute,
		Deadline: 20 * time.Minute},
	Known: kind.Known{
		ARNs: "emr-serverless:/applications/*", Terraform: "aws_emrserverless_application", Stack: "AWS::EMRServerless::Application",
	},
	List: kind.Each(applicationIDs, (*emrserverless.Client).GetApplication,
		func(a types.ApplicationSummary) *emrserverless.GetApplicationInput {
			return &emrserverless.GetApplicationInput{ApplicationId: a.Id}
		},
		func(_ types.ApplicationSummary, out *emrserverless.GetApplicationOutput) []application {
			return val.Map(val.One(out.Application), func(a types.Application) application { return application{Application: a} })
		}),
	Find: kind.Under(applicationIDs, func(a application) types.ApplicationSummary { return types.ApplicationSummary{Id: a.ApplicationId} }),
	Tags: kind.TagsInline,
	Details: kind.Shows("job runs", kind.Get((*emrserverless.Client).ListJobRuns,
		func(a application) *emrserverless.ListJobRunsInput {
			return val.When(!isStopped(a.State), emrserverless.ListJobRunsInput{ApplicationId: a.ApplicationId, States: []types.JobRunState{
				types.JobRunStateSubmitted, types.JobRunStateQueued, types.JobRunStatePending, types.JobRunStateScheduled, types.JobRunStateRunning,
			}})
		},
		func(a *application, out *emrserverless.ListJobRunsOutput) {
			a.Jobs = val.Union(a.Jobs, val.Map(out.JobRuns, func(j types.JobRunSummary) string { return val.Str(j.Id) }))
		})),
	Secrets: []string{"RuntimeConfiguration"},
	Describe: func(d *kind.Draft, a application) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(a.ApplicationId), val.Str(a.Name), val.Str(a.Arn), val.Of(a.CreatedAt)
		d.State(string(a.State), "TERMINATED", "")
		d.Running = !isStopped(a.State)
		d.Fact("engine", val.Str(a.Type))
		d.MayBeIn(a.network())
		if len(a.Jobs) > 0 {
			d.Busy = text.Count(len(a.Jobs), "job run")
			d.Breaks = "its job runs that have not ended are cancelled: " + text.List(a.Jobs)
		}
	},
	Price: func(a application) kind.Cost {
		return kind.Cost{Unknown: !isStopped(a.State) && len(a.InitialCapacity) > 0}
	},
	Billed: kind.Billed(kind.Uncounted("EMR-SERVERLESS-*")),
	Links: kind.All(
		kind.StartsIn("networkConfiguration", application.network),
		kind.Uses(ref.ECRRepository, "imageConfiguration", "{a} runs an image from {b}", func(a application) []string {
			return []string{ref.RepositoryURI(val.Str(val.Of(a.ImageConfiguration).ImageUri))}
		}),
		kind.Within(func(a application) []types.MonitoringConfiguration { return val.One(a.MonitoringConfiguration) }, monitoringLinks),
		kind.EncryptedWith("diskEncryptionConfiguration", func(a application) *string {
			return val.Of(a.DiskEncryptionConfiguration).EncryptionKeyArn
		}),
	),
	Makes: kind.Makes(`(?i)EMR.?Serverless`, time.Minute),
	Delete: kind.Writes(
		kind.DoEach((*emrserverless.Client).CancelJobRun, func(a application) []emrserverless.CancelJobRunInput {
			return val.Map(a.Jobs, func(job string) emrserverless.CancelJobRunInput {
				return emrserverless.CancelJobRunInput{ApplicationId: a.ApplicationId, JobRunId: &job}
			})
		}),
		jobsEnded,
		kind.Do((*emrserverless.Client).StopApplication, func(a application) *emrserverless.StopApplicationInput {
			running := a.State == types.ApplicationStateStarted || a.State == types.ApplicationStateStarting
			return val.When(running, emrserverless.StopApplicationInput{ApplicationId: a.ApplicationId})
		}),
		kind.Await(kind.Wait{For: "it to stop", Patience: 10 * time.Minute,
			Script: "emr-serverless list-applications --states STARTED STOPPING --query applications[?id=='{ApplicationId}'].id"},
			(*emrserverless.Client).GetApplication,
			func(_ *kind.Job, a application) *emrserverless.GetApplicationInput {
				return val.When(!isStopped(a.State), emrserverless.GetApplicationInput{ApplicationId: a.ApplicationId})
			},
			func(_ *application, out *emrserverless.GetApplicationOutput) (bool, error) {
				return isStopped(val.Of(out.Application).State), nil
			}),
		kind.Do((*emrserverless.Client).DeleteApplication, func(a application) *emrserverless.DeleteApplicationInput {
			return &emrserverless.DeleteApplicationInput{ApplicationId: a.ApplicationId}
		})),
	Mend: kind.Mend[application]{Calls: kind.Compared((*emrserverless.Client).StartApplication,
		func(was, now application) []emrserverless.StartApplicationInput {
			stopped := was.State == types.ApplicationStateStarted && (isStopped(now.State) || now.State == types.ApplicationStateStopping)
			return val.One(val.When(stopped, emrserverless.StartApplicationInput{ApplicationId: was.ApplicationId}))
		})},
	Retag: kind.RetagByARN((*emrserverless.Client).TagResource, (*emrserverless.Client).UntagResource, "ResourceArn"),
	Watch: "emr-serverless list-applications --states CREATED STOPPED --query applications[?id=='{id}'].id",
})

// AWS refuses to stop an application until its job runs have ended.
var jobsEnded = kind.Await(kind.Wait{For: "its job runs to end", Patience: 15 * time.Minute,
	Script: "emr-serverless list-job-runs --application-id {ApplicationId} --states RUNNING CANCELLING --query jobRuns[].id"},
	(*emrserverless.Client).ListJobRuns,
	func(_ *kind.Job, a application) *emrserverless.ListJobRunsInput {
		return val.When(len(a.Jobs) > 0, emrserverless.ListJobRunsInput{ApplicationId: a.ApplicationId,
			States: []types.JobRunState{types.JobRunStateRunning, types.JobRunStateCancelling}})
	},
	func(_ *application, out *emrserverless.ListJobRunsOutput) (bool, error) {
		return len(out.JobRuns) == 0, nil
	})

const monitoring = "monitoringConfiguration"

var monitoringLinks = kind.All(
	kind.LogsTo(monitoring, func(m types.MonitoringConfiguration) []string {
		logs := val.Of(m.CloudWatchLoggingConfiguration)
		return val.One(cmp.Or(logs.LogGroupName, val.When(val.Of(logs.Enabled), "/aws/emr-serverless")))
	}),
	kind.Uses(ref.S3Bucket, monitoring, "{a} logs to {b}", func(m types.MonitoringConfiguration) []string {
		return []string{ref.BucketName(val.Str(val.Of(m.S3MonitoringConfiguration).LogUri))}
	}),
	kind.Uses(ref.KMSKey, monitoring, "{a} encrypts its logs with {b}", func(m types.MonitoringConfiguration) []string {
		return val.Strs(val.Of(m.CloudWatchLoggingConfiguration).EncryptionKeyArn, val.Of(m.S3MonitoringConfiguration).EncryptionKeyArn,
			val.Of(m.ManagedPersistenceMonitoringConfiguration).EncryptionKeyArn)
	}),
)

func isStopped(state types.ApplicationState) bool {
	return state == types.ApplicationStateStopped || state == types.ApplicationStateCreated || state == types.ApplicationStateTerminated
}

func (a application) network() kind.Network {
	n := val.Of(a.NetworkConfiguration)
	return kind.Network{Subnets: n.SubnetIds, Groups: n.SecurityGroupIds}
}
