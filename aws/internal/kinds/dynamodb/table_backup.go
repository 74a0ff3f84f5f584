package dynamodb

import (
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var (
	createBackup = api.For((*dynamodb.Client).CreateBackup)
	listBackups  = api.For((*dynamodb.Client).ListBackups)
)

// finalBackup returns the job's backup of a table, or nil. Its name is all that a plan or a journal knows of it.
func finalBackup(j *kind.Job, t *table) (*types.BackupSummary, error) {
	var found *types.BackupSummary
	err := api.Pages(j.Ctx, j.Site, (*dynamodb.Client).ListBackups, &dynamodb.ListBackupsInput{TableName: t.TableName},
		func(out *dynamodb.ListBackupsOutput) bool {
			for _, b := range out.BackupSummaries {
				newer := found == nil || val.Of(b.BackupCreationDateTime).After(val.Of(found.BackupCreationDateTime))
				if val.Str(b.BackupName) == j.Snapshot && b.BackupStatus != types.BackupStatusDeleted && newer {
					found = &b
				}
			}
			return true
		})
	return found, err
}

var takeBackup = kind.NewWrite(backUp, backupScript, createBackup, listBackups)

// backUp ends only once the backup can be restored from.
func backUp(j *kind.Job, t *table) error {
	if j.Snapshot == "" {
		return nil
	}
	_, err := createBackup.Call(j.Ctx, j.Site, t.backupInput(j.Snapshot))
	if err == nil {
		err = kind.Wait{For: "its final backup", Patience: time.Hour}.Until(j, func() (bool, error) {
			backup, err := finalBackup(j, t)
			return val.Of(backup).BackupStatus == types.BackupStatusAvailable, err
		})
	}
	if errors.Is(err, graph.ErrGone) {
		// In that class, the error would let the delete go on without a backup.
		return errors.New("its final backup could not be taken: " + err.Error())
	}
	return err
}

func backupScript(t table, snapshot string) []kind.Command {
	if snapshot == "" {
		return nil
	}
	underWay := kind.Query("dynamodb list-backups --table-name {id} --query BackupSummaries[?BackupStatus=='CREATING'].BackupArn",
		&graph.Resource{Key: graph.Key{ID: val.Str(t.TableName)}})
	return []kind.Command{kind.CommandFor(createBackup.Operation, t.backupInput(snapshot)), "gone " + underWay}
}

func (t table) backupInput(name string) *dynamodb.CreateBackupInput {
	return &dynamodb.CreateBackupInput{TableName: t.TableName, BackupName: &name}
}

var restoreTable = kind.Restore[table]{
	Needs: kind.Details(
		kind.Get((*dynamodb.Client).DescribeTimeToLive,
			func(t table) *dynamodb.DescribeTimeToLiveInput {
				return &dynamodb.DescribeTimeToLiveInput{TableName: t.TableName}
			},
			func(t *table, out *dynamodb.DescribeTimeToLiveOutput) {
				if val.Of(out.TimeToLiveDescription).TimeToLiveStatus == types.TimeToLiveStatusEnabled {
					t.ExpiresBy = out.TimeToLiveDescription.AttributeName
				}
			}),
		kind.Get((*dynamodb.Client).DescribeContinuousBackups,
			func(t table) *dynamodb.DescribeContinuousBackupsInput {
				return &dynamodb.DescribeContinuousBackupsInput{TableName: t.TableName}
			},
			func(t *table, out *dynamodb.DescribeContinuousBackupsOutput) {
				recovery := val.Of(val.Of(out.ContinuousBackupsDescription).PointInTimeRecoveryDescription)
				t.PointInTimeRecovery = val.When(recovery.PointInTimeRecoveryStatus == types.PointInTimeRecoveryStatusEnabled,
					types.PointInTimeRecoverySpecification{PointInTimeRecoveryEnabled: new(true), RecoveryPeriodInDays: recovery.RecoveryPeriodInDays})
			})),
	Calls: kind.Writes(
		kind.NewWrite(restoreFromBackup, nil, listBackups, api.For((*dynamodb.Client).RestoreTableFromBackup)),
		untilActive,
		kind.Make((*dynamodb.Client).UpdateTable,
			func(_ *kind.Job, t table) *dynamodb.UpdateTableInput {
				in := dynamodb.UpdateTableInput{TableName: t.TableName, StreamSpecification: t.StreamSpecification}
				return val.When(val.Of(val.Of(t.StreamSpecification).StreamEnabled), in)
			},
			func(t *table, out *dynamodb.UpdateTableOutput) {
				t.LatestStreamArn = val.Of(out.TableDescription).LatestStreamArn
			}),
		untilActive,
		kind.Do((*dynamodb.Client).UpdateTimeToLive, func(t table) *dynamodb.UpdateTimeToLiveInput {
			expiry := &types.TimeToLiveSpecification{Enabled: new(true), AttributeName: t.ExpiresBy}
			return val.When(t.ExpiresBy != nil, dynamodb.UpdateTimeToLiveInput{TableName: t.TableName, TimeToLiveSpecification: expiry})
		}),
		kind.Do((*dynamodb.Client).UpdateContinuousBackups, func(t table) *dynamodb.UpdateContinuousBackupsInput {
			in := dynamodb.UpdateContinuousBackupsInput{TableName: t.TableName, PointInTimeRecoverySpecification: t.PointInTimeRecovery}
			return val.When(t.PointInTimeRecovery != nil, in)
		}),
		kind.Do((*dynamodb.Client).UpdateTable, func(t table) *dynamodb.UpdateTableInput {
			in := dynamodb.UpdateTableInput{TableName: t.TableName, DeletionProtectionEnabled: t.DeletionProtectionEnabled}
			return val.When(val.Of(t.DeletionProtectionEnabled), in)
		})),
}

func restoreFromBackup(j *kind.Job, t *table) error {
	backup, err := finalBackup(j, t)
	if err != nil {
		return err
	}
	if backup == nil {
		return fmt.Errorf("its final backup, %s, has been deleted", j.Snapshot)
	}
	out, err := api.Call(j.Ctx, j.Site, (*dynamodb.Client).RestoreTableFromBackup,
		&dynamodb.RestoreTableFromBackupInput{BackupArn: backup.BackupArn, TargetTableName: t.TableName})
	if err != nil {
		return err
	}
	t.TableId, t.CreationDateTime = val.Of(out.TableDescription).TableId, val.Of(out.TableDescription).CreationDateTime
	return nil
}

var untilActive = kind.Await(kind.Wait{For: "it to be active", Patience: 12 * time.Hour}, (*dynamodb.Client).DescribeTable,
	func(_ *kind.Job, t table) *dynamodb.DescribeTableInput {
		return &dynamodb.DescribeTableInput{TableName: t.TableName}
	},
	func(_ *table, out *dynamodb.DescribeTableOutput) (bool, error) {
		return val.Of(out.Table).TableStatus == types.TableStatusActive, nil
	})
