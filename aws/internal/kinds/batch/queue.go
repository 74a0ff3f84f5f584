package batch

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/batch"
	"github.com/aws/aws-sdk-go-v2/service/batch/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type queue struct {
	types.JobQueueDetail
	Busy        bool // it has jobs that have not ended
	QuotaShares []string
}

var _ = kind.Register(kind.Spec[queue]{
	Kind: graph.Kind{Name: "batch-job-queue", Noun: "job queue", Serves: true, Indexed: true, Wait: time.Minute, Deadline: 30 * time.Minute,
		Differs: []string{"Busy", "StatusReason"}},
	Known: kind.Known{ARNs: "batch:job-queue", Terraform: "aws_batch_job_queue", Stack: "AWS::Batch::JobQueue", Words: "batchjobqueue"},
	List:  kind.ListWrapped[queue]((*batch.Client).DescribeJobQueues, &batch.DescribeJobQueuesInput{}),
	Tags:  kind.TagsInline,
	Late:  kind.Details(val.Map(unfinished, jobsThatAre)...),
	Describe: func(d *kind.Draft, q queue) {
		d.ID, d.Name, d.ARN = val.Str(q.JobQueueName), val.Str(q.JobQueueName), val.Str(q.JobQueueArn)
		d.CalledInText(d.Name)
		d.Fact("status", strings.ToLower(string(q.State)))
		d.State(string(q.Status), "DELETED", "DELETING")
		d.Running, d.Import = q.State == types.JQStateEnabled && !d.Deleting, d.ARN
		d.WouldLack(len(q.QuotaShares) > 0, "its quota shares")
		if q.State == types.JQStateDisabled {
			d.Waste("it is disabled, so it takes no job", "someone may mean to enable it")
		}
		if q.Busy {
			d.Working, d.Breaks = "it has jobs that have not ended", "it has jobs that have not ended, and AWS terminates them"
		}
	},
	Price: kind.Free[queue],
	Links: kind.Blocks(ref.BatchComputeEnvironment, "computeEnvironmentOrder", "{a} runs its jobs in {b}", func(q queue) []string {
		return val.Map(q.ComputeEnvironmentOrder, func(o types.ComputeEnvironmentOrder) string { return val.Str(o.ComputeEnvironment) })
	}, kind.Code("ClientException")),
	Mentioned: true,
	Delete: kind.Writes(disableQueue, queueSettled, kind.Do((*batch.Client).DeleteJobQueue, func(q queue) *batch.DeleteJobQueueInput {
		return &batch.DeleteJobQueueInput{JobQueue: q.JobQueueName}
	})),
	Restore: kind.Restore[queue]{
		Needs: quotaShares,
		Calls: kind.Do((*batch.Client).CreateJobQueue, func(q queue) *batch.CreateJobQueueInput {
			return &batch.CreateJobQueueInput{JobQueueName: q.JobQueueName, Priority: q.Priority, State: q.State, JobQueueType: q.JobQueueType,
				ComputeEnvironmentOrder: q.ComputeEnvironmentOrder, ServiceEnvironmentOrder: q.ServiceEnvironmentOrder,
				SchedulingPolicyArn: q.SchedulingPolicyArn, JobStateTimeLimitActions: q.JobStateTimeLimitActions}
		}),
	},
	Mend: kind.Mend[queue]{Calls: kind.Compared((*batch.Client).UpdateJobQueue, func(was, now queue) []batch.UpdateJobQueueInput {
		disabled := was.State == types.JQStateEnabled && now.State == types.JQStateDisabled
		return val.One(val.When(disabled, batch.UpdateJobQueueInput{JobQueue: was.JobQueueName, State: was.State}))
	})},
	// Disabling a queue loses nothing: its jobs run to completion, and new submissions are rejected.
	Park: kind.Switch[queue]{
		Off: disableQueue,
		On: kind.Do((*batch.Client).UpdateJobQueue, func(q queue) *batch.UpdateJobQueueInput {
			return &batch.UpdateJobQueueInput{JobQueue: q.JobQueueName, State: q.State}
		}),
	},
	Retag: retag,
	Watch: "batch describe-job-queues --job-queues {id} --query jobQueues[?status!='DELETED'].jobQueueName",
})

// Only a queue of training jobs with a scheduling policy can have quota shares.
var quotaShares = kind.Get((*batch.Client).ListQuotaShares,
	func(q queue) *batch.ListQuotaSharesInput {
		shares := q.JobQueueType == types.JobQueueTypeSagemakerTraining && q.SchedulingPolicyArn != nil
		return val.When(shares, batch.ListQuotaSharesInput{JobQueue: q.JobQueueName})
	},
	func(q *queue, out *batch.ListQuotaSharesOutput) {
		names := val.Map(out.QuotaShares, func(s types.QuotaShareDetail) string { return val.Str(s.QuotaShareName) })
		q.QuotaShares = val.Union(q.QuotaShares, names)
	})

var unfinished = []types.JobStatus{
	types.JobStatusRunning, types.JobStatusRunnable, types.JobStatusStarting, types.JobStatusPending, types.JobStatusSubmitted,
}

// jobsThatAre marks a queue busy if it has a job in the given status. ListJobs accepts only one status per call.
func jobsThatAre(status types.JobStatus) kind.Detail[queue] {
	return kind.GetWhile((*batch.Client).ListJobs,
		func(q queue) *batch.ListJobsInput {
			return val.When(!q.Busy, batch.ListJobsInput{JobQueue: q.JobQueueName, JobStatus: status, MaxResults: new(int32(1))})
		},
		func(q *queue, out *batch.ListJobsOutput) bool {
			q.Busy = len(out.JobSummaryList) > 0
			return !q.Busy
		})
}

var disableQueue = kind.Do((*batch.Client).UpdateJobQueue, func(q queue) *batch.UpdateJobQueueInput {
	return val.When(q.State != types.JQStateDisabled, batch.UpdateJobQueueInput{JobQueue: q.JobQueueName, State: types.JQStateDisabled})
})

var queueSettled = kind.Await(
	kind.Wait{For: "it to be disabled", Patience: 10 * time.Minute,
		Script: "batch describe-job-queues --job-queues {JobQueueName} --query jobQueues[?status=='UPDATING'].jobQueueName"},
	(*batch.Client).DescribeJobQueues,
	func(_ *kind.Job, q queue) *batch.DescribeJobQueuesInput {
		return &batch.DescribeJobQueuesInput{JobQueues: val.Strs(q.JobQueueName)}
	},
	func(_ *queue, out *batch.DescribeJobQueuesOutput) (bool, error) {
		return !slices.ContainsFunc(out.JobQueues, func(q types.JobQueueDetail) bool { return changing(string(q.Status)) }), nil
	})
