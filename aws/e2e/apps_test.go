package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	apitypes "github.com/aws/aws-sdk-go-v2/service/apigateway/types"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/codedeploy"
	deploying "github.com/aws/aws-sdk-go-v2/service/codedeploy/types"
	events "github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	scheduling "github.com/aws/aws-sdk-go-v2/service/scheduler/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// withRule makes the rule "nightly". Each target's id is the end of its ARN.
func withRule(t *testing.T, a *sim.Account, arns ...string) {
	targets := val.Map(arns, func(arn string) types.Target { return types.Target{Id: new(val.Tail(arn, ":")), Arn: &arn} })
	c := events.NewFromConfig(a.Config())
	Must(c.PutRule(t.Context(), &events.PutRuleInput{Name: new("nightly"), ScheduleExpression: new("rate(1 day)")}))(t)
	Must(c.PutTargets(t.Context(), &events.PutTargetsInput{Rule: new("nightly"), Targets: targets}))(t)
}

func TestATargetThatFailsInsideASuccessIsAFailure(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		withRule(t, a, a.ARN(a.LogGroup("events", nil)))
		sim.Handle(a, func(*events.RemoveTargetsInput) (*events.RemoveTargetsOutput, error) {
			failure := types.RemoveTargetsResultEntry{ErrorCode: new("InternalFailure"), ErrorMessage: new("try later")}
			return &events.RemoveTargetsOutput{FailedEntryCount: 1, FailedEntries: []types.RemoveTargetsResultEntry{failure}}, nil
		})
		r := w.Run(w.Plan(IDs("nightly")))
		if len(r.Failed) != 1 || !strings.Contains(r.Failed[0].Reason, "try later") || len(WritesNamed(a, "eventbridge:DeleteRule")) > 0 {
			t.Errorf("failed: %v; writes: %v", r.Failed, CallNames(a.Writes()))
		}
	})
}

func TestASweepLeavesARuleThatStillServesSomethingOfNoKind(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		group := a.LogGroup("events", nil)
		withRule(t, a, a.ARN(group), "arn:aws:inspector:us-east-1:123456789012:template")
		w.Remove(IDs(a.ARN(group)).WithSweep().Allowing(graph.Data))
		WantAlive(t, a, false, "nightly/events")
		WantAlive(t, a, true, "nightly", "nightly/template")
	})
}

func TestRESTAPIsGoOneInThirtySeconds(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		apis := []apitypes.RestApi{{Id: new("first")}, {Id: new("second")}, {Id: new("third")}}
		var last time.Time
		sim.Handle(a, func(*apigateway.GetRestApisInput) (*apigateway.GetRestApisOutput, error) {
			return &apigateway.GetRestApisOutput{Items: slices.Clone(apis)}, nil
		})
		sim.Handle(a, func(in *apigateway.DeleteRestApiInput) (*apigateway.DeleteRestApiOutput, error) {
			if time.Since(last) < 30*time.Second {
				return nil, sim.Refuse("TooManyRequestsException", "Too Many Requests")
			}
			last, apis = time.Now(), slices.DeleteFunc(apis, func(api apitypes.RestApi) bool { return *api.Id == *in.RestApiId })
			return nil, nil
		})
		w.WantGone(w.Remove(IDs("first", "second", "third")))
	})
}

func TestAStageVariableIsFollowedAndNotKept(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	m.Add(`replies: [apigateway.GetStages: {Item: [{StageName: other, Variables: {token: do-not-store-this, bucket: app-bucket}}]}]`)
	g := m.Scan()
	m.WantUsed(m.Find(g, "app-function", "lambda-function"), "REST API orders")
	m.WantUsed(m.Find(g, "app-bucket", "s3-bucket"), "REST API orders")
	m.WantBlocked(m.Find(g, "link01"), "REST API orders")
	if strings.Contains(string(Must(json.Marshal(g.Inventory))(t)), "do-not-store-this") {
		t.Error("a stage variable's value is in the scan")
	}
}

func TestAHookThatCodeDeployLeavesIsRemoved(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		gone, group := false, deploying.DeploymentGroupInfo{ApplicationName: new("shop"), DeploymentGroupName: new("web-fleet")}
		sim.Handle(a, func(*codedeploy.ListApplicationsInput) (*codedeploy.ListApplicationsOutput, error) {
			return &codedeploy.ListApplicationsOutput{Applications: []string{"shop"}}, nil
		})
		sim.Handle(a, func(*codedeploy.ListDeploymentGroupsInput) (*codedeploy.ListDeploymentGroupsOutput, error) {
			return &codedeploy.ListDeploymentGroupsOutput{DeploymentGroups: UnlessDeleted(gone, "web-fleet")}, nil
		})
		sim.Handle(a, func(*codedeploy.GetDeploymentGroupInput) (*codedeploy.GetDeploymentGroupOutput, error) {
			return &codedeploy.GetDeploymentGroupOutput{DeploymentGroupInfo: val.When(!gone, group)}, nil
		})
		sim.Handle(a, func(*codedeploy.DeleteDeploymentGroupInput) (*codedeploy.DeleteDeploymentGroupOutput, error) {
			gone = true
			left := []deploying.AutoScalingGroup{{Name: new("web-servers"), Hook: new("launch")}}
			return &codedeploy.DeleteDeploymentGroupOutput{HooksNotCleanedUp: left}, nil
		})
		var removed []string
		sim.Handle(a, func(in *autoscaling.DeleteLifecycleHookInput) (*autoscaling.DeleteLifecycleHookOutput, error) {
			removed = append(removed, *in.AutoScalingGroupName, *in.LifecycleHookName)
			return nil, nil
		})
		w.Remove(IDs("web-fleet"))
		if !slices.Equal(removed, []string{"web-servers", "launch"}) {
			t.Errorf("removed: %v", removed)
		}
	})
}

func TestAScanDescribesOnlySoManySchedules(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		described := 0
		sim.Handle(a, func(*scheduler.ListSchedulesInput) (*scheduler.ListSchedulesOutput, error) {
			out := &scheduler.ListSchedulesOutput{}
			for i := range 2000 {
				out.Schedules = append(out.Schedules, scheduling.ScheduleSummary{Name: new(fmt.Sprint("user-", i))})
			}
			return out, nil
		})
		sim.Handle(a, func(in *scheduler.GetScheduleInput) (*scheduler.GetScheduleOutput, error) {
			described++
			return &scheduler.GetScheduleOutput{Name: in.Name, ScheduleExpression: new("rate(1 day)")}, nil
		})
		g := w.Scan()
		if described > 0 || !w.Find(g, "user-1999").Late {
			t.Errorf("%d were described", described)
		}
		g, _ = w.PlanIn(g, IDs("user-1999"))
		if w.Find(g, "user-1999").Facts["schedule"] == "" {
			t.Error("a review does not describe it")
		}
	})
}

func TestVaultLockHoldsARecoveryPoint(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	m.Withdraw("backup-vault", "recovery-point")
	m.Add(`replies:
  - backup.ListBackupVaults: {BackupVaultList: [{BackupVaultName: locked, Locked: true, NumberOfRecoveryPoints: 1}]}
  - backup.ListRecoveryPointsByBackupVault:
      RecoveryPoints:
        - BackupVaultName: locked
          RecoveryPointArn: arn:aws:backup:us-east-1:123456789012:recovery-point:held
          CalculatedLifecycle: {DeleteAt: "2999-01-01T00:00:00Z"}`)
	m.WantHeld(m.Plan(IDs("locked").WithSubtree().Allowing(graph.Consents...)), "", "locked until it expires, on 2999-01-01")
}
