package dynamodb

import (
	"errors"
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

// finalBackup returns the job's backup of a table, or nil. It searches by name, since plans and journals store only the name.
func finalBackup(j *kind.Job, t *table) (*types.BackupSummary, error) {
	in := &dynamodb.ListBackupsInput{TableName: t.TableName}
	backups, err := kind.Rows[types.BackupSummary](j.Ctx, j.Site, (*dynamodb.Client).ListBackups, in)
	var found *types.BackupSummary
	for _, b := range backups {
		newer := found == nil || val.Of(b.BackupCreationDateTime).After(val.Of(found.BackupCreationDateTime))
		if val.Str(b.BackupName) == j.Snapshot && b.BackupStatus != types.BackupStatusDeleted && newer {
			found = &b
		}
	}
	return found, err
}

var takeBackup = kind.NewWrite(backUp, backupScript, createBackup, listBackups)

// backUp takes the final backup, and waits until it can be restored from.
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
		// Not wrapped: the original error's class would let the delete continue without a backup.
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
