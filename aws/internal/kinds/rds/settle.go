package rds

import (
	"slices"
	"time"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
)

// chosenAnew holds the fields of both a database and a cluster that RDS fills by itself.
var chosenAnew = []string{"HostedZoneId", "CertificateDetails", "MasterUserSecret.SecretArn", "MasterUserSecret.SecretStatus",
	"PendingModifiedValues", "StatusInfos", "PercentProgress", "AwsBackupRecoveryPointArn", "UpgradeRolloutOrder"}

var (
	// A restore asks for the zone of a single-AZ database. RDS chooses those of the others.
	instanceDiffers = slices.Concat(chosenAnew, []string{"DbiResourceId", "AvailabilityZone", "SecondaryAvailabilityZone",
		"EnhancedMonitoringResourceArn", "ParameterApplyStatus", "OptionGroupMemberships.Status", "DomainMemberships.Status",
		"IsStorageConfigUpgradeAvailable", "StorageOperationStatus", "StorageOperationPercentProgress", "StorageVolumeStatus", "Refusal"})
	// The first member that is restored becomes the writer.
	clusterDiffers = slices.Concat(chosenAnew, []string{"DbClusterResourceId", "AvailabilityZones", "CloneGroupId", "CrossAccountClone",
		"IsClusterWriter", "DBClusterParameterGroupStatus", "DomainMemberships.Status", "BacktrackConsumedChangeRecords", "Capacity",
		"ServerlessV2PlatformVersion"})
)

// awaitChanges waits until RDS has applied a modification. A database stays available for some seconds before that begins.
// One that stays so and never shows the changes is left to the receipt, which names them.
func awaitChanges(j *kind.Job, look func() (status *string, applied bool, err error)) error {
	const beginsWithin = 45 * time.Second
	lastBusy := time.Now()
	return kind.Wait{For: "its settings to be applied", Patience: 2 * time.Hour}.Until(j, func() (bool, error) {
		status, applied, err := look()
		if err != nil {
			return false, err
		}
		available, err := datastore.Available(status)
		if !available {
			lastBusy = time.Now()
		}
		return available && (applied || time.Since(lastBusy) > beginsWithin), err
	})
}

// shows reports whether a setting is as a modification asked, or was not asked for.
func shows[T comparable](asked, now *T) bool { return asked == nil || now != nil && *asked == *now }
