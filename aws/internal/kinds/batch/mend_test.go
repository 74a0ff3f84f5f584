package batch_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/batch"
	"github.com/aws/aws-sdk-go-v2/service/batch/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
)

func TestWhatWasDisabledAndStayedIsEnabledAgain(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		queue := types.JobQueueDetail{JobQueueName: new("renders"), State: "ENABLED", Status: "VALID"}
		environment := types.ComputeEnvironmentDetail{ComputeEnvironmentName: new("farm"), State: "ENABLED", Status: "VALID"}
		sim.Handle(a, func(*batch.DescribeJobQueuesInput) (*batch.DescribeJobQueuesOutput, error) {
			return &batch.DescribeJobQueuesOutput{JobQueues: []types.JobQueueDetail{queue}}, nil
		})
		sim.Handle(a, func(in *batch.UpdateJobQueueInput) (*batch.UpdateJobQueueOutput, error) {
			queue.State = in.State
			return nil, nil
		})
		sim.Handle(a, func(*batch.DescribeComputeEnvironmentsInput) (*batch.DescribeComputeEnvironmentsOutput, error) {
			return &batch.DescribeComputeEnvironmentsOutput{ComputeEnvironments: []types.ComputeEnvironmentDetail{environment}}, nil
		})
		sim.Handle(a, func(in *batch.UpdateComputeEnvironmentInput) (*batch.UpdateComputeEnvironmentOutput, error) {
			environment.State = in.State
			return nil, nil
		})
		a.Deny("batch:Delete*")
		name, _ := w.Record(w.Plan(IDs("renders", "farm")), w.Run)
		if queue.State != "DISABLED" || environment.State != "DISABLED" || w.Find(w.Scan(), "renders").Running {
			t.Fatalf("after the delete they are %s and %s", queue.State, environment.State)
		}
		if r := w.Undo(name); !r.Complete() || environment.State != "ENABLED" || !w.Find(w.Scan(), "renders").Running {
			t.Errorf("they are %s and %s; the receipt is %+v", queue.State, environment.State, r)
		}
	})
}
