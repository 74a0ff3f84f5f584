package dynamodb_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

const arn = "arn:aws:dynamodb:us-east-1:123456789012:table/ledger"

// ledger is a table with a stream. Each has a policy, which goes with the table.
type ledger struct {
	table    *types.TableDescription
	policies map[string]string
	refused  string // a policy that holds this is refused
}

func denyOn(resource string) string {
	return fmt.Sprintf(`{"Statement": [{"Sid": "Own", "Effect": "Deny", "Principal": "*", "Resource": %q}]}`, resource)
}

func (l *ledger) create() {
	l.table = &types.TableDescription{TableName: new("ledger"), TableArn: new(arn), TableStatus: types.TableStatusActive,
		CreationDateTime: new(time.Now()), TableId: new(time.Now().String())}
}

func (l *ledger) enableStream() {
	l.table.StreamSpecification = &types.StreamSpecification{StreamEnabled: new(true)}
	l.table.LatestStreamArn = new(arn + "/stream/" + time.Now().Format("2006-01-02T15:04:05.000"))
}

func newLedger(a *sim.Account) *ledger {
	l := &ledger{refused: "nothing"}
	l.create()
	l.enableStream()
	l.table.ItemCount = new(int64(70))
	l.policies = map[string]string{arn: denyOn(arn), *l.table.LatestStreamArn: denyOn(*l.table.LatestStreamArn)}
	sim.Handle(a, func(*dynamodb.ListTablesInput) (*dynamodb.ListTablesOutput, error) {
		return &dynamodb.ListTablesOutput{TableNames: UnlessDeleted(l.table == nil, "ledger")}, nil
	})
	sim.Handle(a, func(*dynamodb.DescribeTableInput) (*dynamodb.DescribeTableOutput, error) {
		if l.table == nil {
			return nil, sim.Refuse("ResourceNotFoundException", "No such table")
		}
		return &dynamodb.DescribeTableOutput{Table: new(*l.table)}, nil
	})
	sim.Handle(a, func(in *dynamodb.UpdateTableInput) (*dynamodb.UpdateTableOutput, error) {
		switch {
		case in.StreamSpecification != nil:
			l.enableStream()
		case in.BillingMode != "":
			l.table.BillingModeSummary = &types.BillingModeSummary{BillingMode: in.BillingMode}
		case in.TableClass != "":
			l.table.TableClassSummary = &types.TableClassSummary{TableClass: in.TableClass}
		default:
			l.table.DeletionProtectionEnabled = in.DeletionProtectionEnabled
		}
		return &dynamodb.UpdateTableOutput{TableDescription: new(*l.table)}, nil
	})
	sim.Handle(a, func(*dynamodb.DeleteTableInput) (*dynamodb.DeleteTableOutput, error) {
		l.table, l.policies = nil, map[string]string{}
		return nil, nil
	})
	l.serveBackups(a)
	l.servePolicies(a)
	return l
}

func (l *ledger) serveBackups(a *sim.Account) {
	var backups []types.BackupSummary
	sim.Handle(a, func(in *dynamodb.CreateBackupInput) (*dynamodb.CreateBackupOutput, error) {
		backups = append(backups, types.BackupSummary{BackupName: in.BackupName, BackupArn: new(arn + "/backup/1"), BackupStatus: "AVAILABLE"})
		return nil, nil
	})
	sim.Handle(a, func(*dynamodb.ListBackupsInput) (*dynamodb.ListBackupsOutput, error) {
		return &dynamodb.ListBackupsOutput{BackupSummaries: backups}, nil
	})
	sim.Handle(a, func(*dynamodb.RestoreTableFromBackupInput) (*dynamodb.RestoreTableFromBackupOutput, error) {
		l.create()
		return &dynamodb.RestoreTableFromBackupOutput{TableDescription: new(*l.table)}, nil
	})
}

func (l *ledger) servePolicies(a *sim.Account) {
	sim.Handle(a, func(in *dynamodb.GetResourcePolicyInput) (*dynamodb.GetResourcePolicyOutput, error) {
		if l.policies[*in.ResourceArn] == "" {
			return nil, sim.Refuse("PolicyNotFoundException", "It has none")
		}
		return &dynamodb.GetResourcePolicyOutput{Policy: new(l.policies[*in.ResourceArn])}, nil
	})
	sim.Handle(a, func(in *dynamodb.PutResourcePolicyInput) (*dynamodb.PutResourcePolicyOutput, error) {
		if strings.Contains(*in.Policy, l.refused) {
			return nil, sim.Refuse("ValidationException", "Invalid principal in policy document")
		}
		l.policies[*in.ResourceArn] = *in.Policy
		return nil, nil
	})
}

func withBackup() Order {
	order := IDs("ledger").Allowing(graph.Data, graph.Unprotect)
	order.Snapshot = new(true)
	return order
}

func TestATableAndItsNewStreamGetTheirPoliciesBack(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		l := newLedger(a)
		w.RoundTrip(withBackup())
		if stream := *l.table.LatestStreamArn; l.policies[arn] != denyOn(arn) || l.policies[stream] != denyOn(stream) {
			t.Errorf("its stream is %s, and the policies are %v", stream, l.policies)
		}
	})
}

func TestATableGetsItsBillingModeAndItsClassBack(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		l := newLedger(a)
		l.table.BillingModeSummary = &types.BillingModeSummary{BillingMode: types.BillingModePayPerRequest}
		l.table.TableClassSummary = &types.TableClassSummary{TableClass: types.TableClassStandardInfrequentAccess}
		w.RoundTrip(withBackup())
		if l.table.BillingModeSummary == nil || l.table.TableClassSummary == nil {
			t.Errorf("the copy is %+v", l.table)
		}
	})
}

func TestATableWhosePolicyIsRefusedLetsNobodyInUntilTheNextUndo(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		l := newLedger(a)
		run, _ := w.Record(w.Plan(withBackup()), w.Run)
		l.refused = "Own"
		if first := w.Undo(run); len(first.Failed) != 1 || !strings.Contains(l.policies[arn], "dynamodb:Scan") {
			t.Errorf("its policy is %q: %+v", l.policies[arn], first)
		}
		l.refused = "nothing"
		if second := w.Undo(run); !second.Complete() || l.policies[arn] != denyOn(arn) {
			t.Errorf("its policy is %q: %+v", l.policies[arn], second)
		}
	})
}

func TestATableWhosePolicyWasNotReadIsNotRestoredWithoutIt(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		l := newLedger(a)
		a.Deny("dynamodb:GetResourcePolicy")
		plan := w.Plan(withBackup())
		if s := plan.Steps[0]; s.Reversal != graph.ForGood || !strings.Contains(s.Because, "GetResourcePolicy") || !s.Snapshot {
			t.Errorf("the review says %+v", s)
		}
		run, _ := w.Record(plan, w.Run)
		if receipt := w.Undo(run); l.table != nil || len(receipt.Lost) != 1 {
			t.Errorf("the table is %v after %+v", l.table, receipt)
		}
	})
}

func TestATableThatStayedIsProtectedAgain(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		l := newLedger(a)
		l.table.DeletionProtectionEnabled = new(true)
		a.Deny("dynamodb:DeleteTable")
		run, _ := w.Record(w.Plan(withBackup()), w.Run)
		lifted := !val.Of(l.table.DeletionProtectionEnabled)
		if receipt := w.Undo(run); !lifted || len(receipt.Mended) != 1 || !val.Of(l.table.DeletionProtectionEnabled) {
			t.Errorf("its protection was lifted: %t; then %+v", lifted, receipt)
		}
	})
}
