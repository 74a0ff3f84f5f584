package dms

import (
	"slices"
	"time"

	dms "github.com/aws/aws-sdk-go-v2/service/databasemigrationservice"
	"github.com/aws/aws-sdk-go-v2/service/databasemigrationservice/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type task = types.ReplicationTask

var untilStopped = kind.Wait{For: "it to stop", Patience: 30 * time.Minute,
	Script: "dms describe-replication-tasks --filters Name=replication-task-arn,Values={ReplicationTaskArn} " +
		"--query ReplicationTasks[?Status=='running'||Status=='starting'||Status=='stopping'].Status"}

var _ = kind.Register(kind.Spec[task]{
	Kind: graph.Kind{Name: "dms-task", Noun: "replication task", Serves: true, Indexed: true, Wait: time.Minute, Deadline: time.Hour,
		Differs: []string{"ReplicationTaskStats", "StopReason", "RecoveryCheckpoint", "LastFailureMessage"}},
	Known: kind.Known{ARNs: "dms:task", Terraform: "aws_dms_replication_task", Stack: "AWS::DMS::ReplicationTask",
		Words: "dmsreplicationtask"},
	List: kind.List[task]((*dms.Client).DescribeReplicationTasks,
		&dms.DescribeReplicationTasksInput{MaxRecords: page, WithoutSettings: new(true)}),
	Tags: tags,
	// Past events.
	Provenance: []string{"LastFailureMessage", "StopReason"},
	Describe: func(d *kind.Draft, t task) {
		d.ID, d.ARN, d.Name = val.Str(t.ReplicationTaskArn), val.Str(t.ReplicationTaskArn), val.Str(t.ReplicationTaskIdentifier)
		d.Created, d.Running = val.Of(t.ReplicationTaskCreationDate), runs(t)
		d.State(val.Str(t.Status), "", "deleting")
		d.Fact("type", string(t.MigrationType))
		if status := val.Str(t.Status); status == "stopped" || status == "failed" {
			d.Waste("it has "+status, "someone may mean to resume it")
		}
		if d.Running {
			d.Breaks = "it is copying data, and its target would fall behind"
		}
	},
	Price: kind.Free[task], // its replication instance is priced separately
	Links: kind.All(
		kind.Blocks(ref.DMSInstance, "ReplicationInstanceArn", "{a} runs on {b}",
			func(t task) []string { return val.Strs(t.ReplicationInstanceArn, t.TargetReplicationInstanceArn) }, kind.Code(inUse)),
		kind.Blocks(ref.DMSEndpoint, "SourceEndpointArn", "{a} reads from {b}",
			func(t task) []string { return val.Strs(t.SourceEndpointArn) }, kind.Code(inUse)),
		kind.Blocks(ref.DMSEndpoint, "TargetEndpointArn", "{a} writes to {b}",
			func(t task) []string { return val.Strs(t.TargetEndpointArn) }, kind.Code(inUse)),
	),
	// DMS deletes only a task that has stopped.
	Delete: kind.Writes(
		kind.Do((*dms.Client).StopReplicationTask, func(t task) *dms.StopReplicationTaskInput {
			return val.When(runs(t), dms.StopReplicationTaskInput{ReplicationTaskArn: t.ReplicationTaskArn})
		}),
		awaitStop(func(_ *kind.Job, t task) bool { return moving(t) }),
		kind.Do((*dms.Client).DeleteReplicationTask, func(t task) *dms.DeleteReplicationTaskInput {
			return &dms.DeleteReplicationTaskInput{ReplicationTaskArn: t.ReplicationTaskArn}
		}),
	),
	Mend: kind.Mend[task]{Calls: kind.Writes(
		awaitStop(func(j *kind.Job, _ task) bool { return val.Str(kind.Current[task](j).Status) == "stopping" }),
		kind.Compared((*dms.Client).StartReplicationTask, func(was, now task) []dms.StartReplicationTaskInput {
			resume := dms.StartReplicationTaskInput{ReplicationTaskArn: was.ReplicationTaskArn,
				StartReplicationTaskType: types.StartReplicationTaskTypeValueResumeProcessing}
			return val.One(val.When(runs(was) && !runs(now), resume))
		}),
	)},
	Retag: retag,
	Watch: "dms describe-replication-tasks --filters Name=replication-task-arn,Values={id} --query ReplicationTasks[].ReplicationTaskArn",
})

func awaitStop(needed func(*kind.Job, task) bool) kind.Write[task] {
	return kind.Await(untilStopped, (*dms.Client).DescribeReplicationTasks,
		func(j *kind.Job, t task) *dms.DescribeReplicationTasksInput {
			it := types.Filter{Name: new("replication-task-arn"), Values: val.One(t.ReplicationTaskArn)}
			return val.When(needed(j, t), dms.DescribeReplicationTasksInput{Filters: []types.Filter{it}, WithoutSettings: new(true)})
		},
		func(_ *task, out *dms.DescribeReplicationTasksOutput) (bool, error) {
			return !slices.ContainsFunc(out.ReplicationTasks, moving), nil
		})
}

func runs(t task) bool   { return val.Str(t.Status) == "running" || val.Str(t.Status) == "starting" }
func moving(t task) bool { return runs(t) || val.Str(t.Status) == "stopping" }
