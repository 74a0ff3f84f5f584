package dynamodb

import (
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var restoreTable = kind.Restore[table]{
	Needs: kind.Details(
		kind.IfOffered(readPolicies), // the copy has the data, so it must not be restored without a Deny that could not be read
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
					types.PointInTimeRecoverySpecification{PointInTimeRecoveryEnabled: new(true),
						RecoveryPeriodInDays: recovery.RecoveryPeriodInDays})
			})),
	WithSnapshot: kind.Details(
		kind.Minor("any Kinesis destination", readDestinations),
		kind.Minor("any Contributor Insights", readInsights)),
	Calls: kind.Writes(
		kind.NewWrite(restoreFromBackup, nil, listBackups, api.For((*dynamodb.Client).RestoreTableFromBackup)),
		denyEarly,
		untilActive,
		putPolicy,
		restoreBilling,
		untilActive,
		kind.Make((*dynamodb.Client).UpdateTable,
			func(_ *kind.Job, t table) *dynamodb.UpdateTableInput {
				in := dynamodb.UpdateTableInput{TableName: t.TableName, StreamSpecification: t.StreamSpecification}
				return val.When(t.streams(), in)
			},
			(*table).storeNewStream),
		untilActive,
		putStreamPolicy,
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
		}),
		enableInsights,
		enableDestinations,
		restoreClass),
}

func restoreFromBackup(j *kind.Job, t *table) error {
	backup, err := finalBackup(j, t)
	if err != nil {
		return err
	}
	if backup == nil {
		return fmt.Errorf("its final backup, %s, has been deleted", j.Snapshot)
	}
	in := &dynamodb.RestoreTableFromBackupInput{BackupArn: backup.BackupArn, TargetTableName: t.TableName}
	if key := val.Of(t.SSEDescription).KMSMasterKeyArn; key != nil {
		in.SSESpecificationOverride = &types.SSESpecification{Enabled: new(true), SSEType: types.SSETypeKms, KMSMasterKeyId: key}
	}
	out, err := api.Call(j.Ctx, j.Site, (*dynamodb.Client).RestoreTableFromBackup, in)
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

func protect(enabled bool) kind.Write[table] {
	return kind.Do((*dynamodb.Client).UpdateTable, func(t table) *dynamodb.UpdateTableInput {
		return &dynamodb.UpdateTableInput{TableName: t.TableName, DeletionProtectionEnabled: &enabled}
	})
}

// storeNewStream records the new stream's ARN, also in the stream's policy. The ARN changes because it includes a timestamp.
func (t *table) storeNewStream(out *dynamodb.UpdateTableOutput) {
	made := val.Of(out.TableDescription).LatestStreamArn
	if t.StreamPolicy != nil {
		t.StreamPolicy = new(strings.ReplaceAll(*t.StreamPolicy, val.Str(t.LatestStreamArn), val.Str(made)))
	}
	t.LatestStreamArn = made
}

// restoreBilling puts a copy on demand if the original was. Otherwise it would be billed by the hour, and throttled.
var restoreBilling = updateIfLost(dynamodb.UpdateTableInput{BillingMode: types.BillingModePayPerRequest},
	func(t types.TableDescription) bool {
		return val.Of(t.BillingModeSummary).BillingMode == types.BillingModePayPerRequest
	})

var restoreClass = updateIfLost(dynamodb.UpdateTableInput{TableClass: types.TableClassStandardInfrequentAccess},
	func(t types.TableDescription) bool {
		return val.Of(t.TableClassSummary).TableClass == types.TableClassStandardInfrequentAccess
	})

// updateIfLost gives a copy a setting that the original had and the copy lacks. It looks first, since DynamoDB limits
// such changes: a table can change its class only twice in 30 days.
func updateIfLost(update dynamodb.UpdateTableInput, has func(types.TableDescription) bool) kind.Write[table] {
	return kind.NewWrite(func(j *kind.Job, t *table) error {
		if !has(t.TableDescription) {
			return nil
		}
		out, err := api.Call(j.Ctx, j.Site, (*dynamodb.Client).DescribeTable, &dynamodb.DescribeTableInput{TableName: t.TableName})
		if err != nil || has(val.Of(out.Table)) {
			return err
		}
		in := update
		in.TableName = t.TableName
		_, err = api.Call(j.Ctx, j.Site, (*dynamodb.Client).UpdateTable, &in)
		return err
	}, nil, api.For((*dynamodb.Client).DescribeTable), api.For((*dynamodb.Client).UpdateTable))
}

var readDestinations = kind.Get((*dynamodb.Client).DescribeKinesisStreamingDestination,
	func(t table) *dynamodb.DescribeKinesisStreamingDestinationInput {
		return &dynamodb.DescribeKinesisStreamingDestinationInput{TableName: t.TableName}
	},
	func(t *table, out *dynamodb.DescribeKinesisStreamingDestinationOutput) {
		t.Destinations = val.Where(out.KinesisDataStreamDestinations, func(d types.KinesisDataStreamDestination) bool {
			return d.DestinationStatus != types.DestinationStatusDisabled && d.DestinationStatus != types.DestinationStatusDisabling &&
				d.DestinationStatus != types.DestinationStatusEnableFailed
		})
	})

var enableDestinations = kind.DoEach((*dynamodb.Client).EnableKinesisStreamingDestination,
	func(t table) []dynamodb.EnableKinesisStreamingDestinationInput {
		return val.Map(t.Destinations, func(d types.KinesisDataStreamDestination) dynamodb.EnableKinesisStreamingDestinationInput {
			config := val.When(d.ApproximateCreationDateTimePrecision != "", *val.Recast[types.EnableKinesisStreamingConfiguration](d))
			return dynamodb.EnableKinesisStreamingDestinationInput{TableName: t.TableName, StreamArn: d.StreamArn,
				EnableKinesisStreamingConfiguration: config}
		})
	})

var readInsights = kind.Get((*dynamodb.Client).ListContributorInsights,
	func(t table) *dynamodb.ListContributorInsightsInput {
		return &dynamodb.ListContributorInsightsInput{TableName: t.TableName}
	},
	func(t *table, out *dynamodb.ListContributorInsightsOutput) {
		for _, s := range out.ContributorInsightsSummaries {
			switch s.ContributorInsightsStatus {
			case types.ContributorInsightsStatusEnabled, types.ContributorInsightsStatusEnabling:
				t.Insights = append(t.Insights, s)
			}
		}
	})

var enableInsights = kind.DoEach((*dynamodb.Client).UpdateContributorInsights, func(t table) []dynamodb.UpdateContributorInsightsInput {
	return val.Map(t.Insights, func(s types.ContributorInsightsSummary) dynamodb.UpdateContributorInsightsInput {
		return dynamodb.UpdateContributorInsightsInput{TableName: t.TableName, IndexName: s.IndexName,
			ContributorInsightsAction: types.ContributorInsightsActionEnable, ContributorInsightsMode: s.ContributorInsightsMode}
	})
})
