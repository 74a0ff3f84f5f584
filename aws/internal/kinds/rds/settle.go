package rds

import (
	"slices"
	"time"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
)

// chosenAnew lists the fields of databases and clusters that RDS sets itself, and so may differ in a copy.
var chosenAnew = []string{"HostedZoneId", "CertificateDetails", "MasterUserSecret.SecretArn", "MasterUserSecret.SecretStatus",
	"PendingModifiedValues", "StatusInfos", "PercentProgress", "AwsBackupRecoveryPointArn", "UpgradeRolloutOrder"}

var (
	// A restore asks for the old zone only for a single-AZ database. RDS chooses the zones of any other.
	instanceDiffers = slices.Concat(chosenAnew, []string{"DbiResourceId", "AvailabilityZone", "SecondaryAvailabilityZone",
		"EnhancedMonitoringResourceArn", "ParameterApplyStatus", "OptionGroupMemberships.Status", "DomainMemberships.Status",
		"IsStorageConfigUpgradeAvailable", "StorageOperationStatus", "StorageOperationPercentProgress", "StorageVolumeStatus", "Refusal"})
	// The first member that is restored becomes the writer.
	clusterDiffers = slices.Concat(chosenAnew, []string{"DbClusterResourceId", "AvailabilityZones", "CloneGroupId", "CrossAccountClone",
		"IsClusterWriter", "DBClusterParameterGroupStatus", "DomainMemberships.Status", "BacktrackConsumedChangeRecords", "Capacity",
		"ServerlessV2PlatformVersion"})
)

// awaitChanges waits until RDS has applied a modification, which starts only after some seconds in the "available" status. If the status
// never changes and the settings never appear, it stops waiting, and the receipt reports the differences.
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

// shows reports whether a setting has the requested value, or was not requested.
func shows[T comparable](asked, now *T) bool { return asked == nil || now != nil && *asked == *now }
