package glue

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type job struct {
	types.Job
	Script     *string // stored separately, since any field called Command is dropped as a secret
	LastRun    *types.JobRun
	InProgress bool
}

var _ = kind.Register(kind.Spec[job]{
	Kind:  graph.Kind{Name: "glue-job", Noun: "Glue job", Serves: true, Indexed: true},
	Known: kind.Known{ARNs: "glue:job", Terraform: "aws_glue_job", Stack: "AWS::Glue::Job"},
	List: kind.ListBy((*glue.Client).GetJobs, &glue.GetJobsInput{}, func(out *glue.GetJobsOutput) []job {
		return val.Map(out.Jobs, func(j types.Job) job { return job{Job: j, Script: val.Of(j.Command).ScriptLocation} })
	}),
	Tags: tags,
	Late: kind.GetWhile((*glue.Client).GetJobRuns,
		func(j job) *glue.GetJobRunsInput {
			return &glue.GetJobRunsInput{JobName: j.Name, MaxResults: new(int32(200))}
		},
		func(j *job, out *glue.GetJobRunsOutput) bool {
			if len(out.JobRuns) > 0 { // the newest comes first
				j.LastRun = &types.JobRun{StartedOn: out.JobRuns[0].StartedOn, JobRunState: out.JobRuns[0].JobRunState}
			}
			// Runs overlap, so an older one may still be going.
			j.InProgress = slices.ContainsFunc(out.JobRuns, func(run types.JobRun) bool {
				return slices.Contains([]types.JobRunState{types.JobRunStateStarting, types.JobRunStateRunning, types.JobRunStateWaiting},
					run.JobRunState)
			})
			return j.LastRun == nil
		}),
	Secrets: []string{"DefaultArguments", "NonOverridableArguments", "CodeGenConfigurationNodes"},
	// How its past runs went.
	Provenance: []string{"JobRuns.ErrorMessage"},
	Describe: func(d *kind.Draft, j job) {
		named(d, "job", j.Name)
		d.Created = val.Of(j.CreatedOn)
		d.Fact("type", string(j.WorkerType))
		last := val.Of(j.LastRun)
		d.Running = j.InProgress
		if d.Running {
			d.Working = "a run of it is in progress"
			d.Breaks = d.Working
		} else if d.Inspected {
			d.LastUsed(last.StartedOn, "run")
		}
	},
	Price:  kind.Free[job],
	Billed: kind.Billed(kind.Traffic("ETL-*DPU-Hour*")),
	Links: kind.All(
		kind.RunsUnder("Role", func(j job) []string { return val.Strs(j.Role) }),
		kind.Uses(ref.S3Bucket, "Command.ScriptLocation", "{a} keeps its script in {b}",
			func(j job) []string { return []string{ref.BucketName(val.Str(j.Script))} }),
		kind.Uses(ref.GlueConnection, "Connections", "{a} connects through {b}", func(j job) []string {
			return val.Of(j.Connections).Connections
		}),
	),
	Mentions: func(j job) []kind.Text {
		return append(kind.Texts("DefaultArguments", j.DefaultArguments), kind.Texts("NonOverridableArguments", j.NonOverridableArguments)...)
	},
	Mentioned: true,
	Delete:    kind.Do((*glue.Client).DeleteJob, func(j job) *glue.DeleteJobInput { return &glue.DeleteJobInput{JobName: j.Name} }),
	Retag:     retag,
})

var _ = kind.Register(kind.Spec[types.Trigger]{
	Kind:    graph.Kind{Name: "glue-trigger", Noun: "Glue trigger", Indexed: true, Deadline: 10 * time.Minute},
	Known:   kind.Known{ARNs: "glue:trigger", Terraform: "aws_glue_trigger", Stack: "AWS::Glue::Trigger"},
	List:    kind.List[types.Trigger]((*glue.Client).GetTriggers, &glue.GetTriggersInput{}),
	Tags:    tags,
	Secrets: []string{"Arguments"},
	Describe: func(d *kind.Draft, t types.Trigger) {
		named(d, "trigger", t.Name)
		d.State(string(t.State), "", "DELETING")
		d.Fact("schedule", val.Str(t.Schedule))
		if activated(t) {
			d.Starts = "it starts work by itself"
		} else if t.State == types.TriggerStateDeactivated {
			d.Waste("it is deactivated", "someone may mean to start it again")
		}
	},
	Price: kind.Free[types.Trigger],
	Links: kind.Within(func(t types.Trigger) []types.Action { return t.Actions },
		kind.Uses(ref.GlueJob, "Actions", "{a} starts {b}", func(a types.Action) []string { return val.Strs(a.JobName) }, kind.SweepsA),
		kind.Uses(ref.GlueCrawler, "Actions", "{a} starts {b}", func(a types.Action) []string { return val.Strs(a.CrawlerName) }, kind.SweepsA)),
	Mentions: func(t types.Trigger) []kind.Text {
		return val.Flat(t.Actions, func(a types.Action) []kind.Text { return kind.Texts("Arguments", a.Arguments) })
	},
	Delete: kind.Do((*glue.Client).DeleteTrigger, func(t types.Trigger) *glue.DeleteTriggerInput {
		return &glue.DeleteTriggerInput{Name: t.Name}
	}),
	// Starting a trigger that was never activated would run its jobs.
	Park: kind.Switch[types.Trigger]{
		Off: kind.Do((*glue.Client).StopTrigger, func(t types.Trigger) *glue.StopTriggerInput {
			return val.When(activated(t), glue.StopTriggerInput{Name: t.Name})
		}),
		On: kind.Do((*glue.Client).StartTrigger, func(t types.Trigger) *glue.StartTriggerInput {
			return val.When(activated(t), glue.StartTriggerInput{Name: t.Name})
		}),
	},
	Retag: retag,
	Watch: "glue get-trigger --name {id} --query Trigger.Name",
})

func activated(t types.Trigger) bool {
	return t.State == types.TriggerStateActivated || t.State == types.TriggerStateActivating
}
