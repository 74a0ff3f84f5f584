package rds

import (
	"cmp"
	"strings"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
)

// Monthly prices of one GiB.
const (
	priceStorage       = 0.115
	priceBackup        = 0.095
	priceClusterBackup = 0.021
)

// The usage types of backups. DocumentDB's and Neptune's have no prefix.
const backups, auroraBackups, plainBackups = "RDS:ChargedBackupUsage", "Aurora:BackupUsage", "BackupUsage"

// deployment is how many copies of a database run. The bill has one line for them all, at a higher rate.
type deployment struct {
	hours, storage string // how its usage types begin
	copies         float64
}

var (
	singleZone   = deployment{"InstanceUsage:", "RDS:", 1}
	multiZone    = deployment{"Multi-AZUsage:", "RDS:Multi-AZ-", 2}
	mirrored     = deployment{"M*Usage:", "RDS:M*-", 2} // SQL Server's is Mirror or Multi-AZ
	multiCluster = deployment{"Multi-AZClusterUsage:", "RDS:Multi-AZCluster-", 3}
)

func (db instance) deployment() deployment {
	switch {
	case db.takenByCluster():
		return multiCluster
	case db.member() || !val.Of(db.MultiAZ):
		return singleZone
	case strings.HasPrefix(val.Str(db.Engine), "sqlserver"):
		return mirrored
	}
	return multiZone
}

func (db instance) price() kind.Cost {
	var cost kind.Cost
	if val.Str(db.DBInstanceStatus) != "stopped" {
		cost = db.hours().Plus(db.extendedSupport())
	}
	if db.member() {
		return cost.BilledBy(serviceOf(db.Engine))
	}
	return cost.Plus(db.deployment().disks(val.Str(db.StorageType), val.Str(db.Engine), val.Of(db.AllocatedStorage), val.Of(db.Iops))).
		BilledBy(serviceOf(db.Engine))
}

func (db instance) hours() kind.Cost {
	class, engine, how := val.Str(db.DBInstanceClass), val.Str(db.Engine), db.deployment()
	usd, known := price.Database(class, engine)
	switch {
	case class == "db.serverless":
		return kind.ChargedUnread("*:Serverless*Usage")
	case optimized(db.StorageType):
		const auroraPremium = 1.3
		return kind.ChargedIf("InstanceUsageIOOptimized:"+datastore.OnBill(class), 1, usd*auroraPremium, known && isAurora(engine))
	case how == multiCluster:
		return kind.ChargedIf(how.hours+datastore.OnBill(class), 1/how.copies, usd*how.copies, known)
	}
	return kind.ChargedIf(how.hours+datastore.OnBill(class), 1, usd*how.copies, known)
}

// serviceOf returns the service under which an engine is billed. The three share one API, and their usage types.
func serviceOf(engine *string) string {
	return cmp.Or(map[string]string{"docdb": "DocDB", "neptune": "Neptune"}[val.Str(engine)], "RDS")
}

func isAurora(engine string) bool { return strings.HasPrefix(engine, "aurora") }

// optimized reports whether a cluster's storage is I/O-Optimized.
func optimized(storageType *string) bool { return strings.HasSuffix(val.Str(storageType), "iopt1") }

// disks is the cost of a database's storage and provisioned IOPS.
func (d deployment) disks(storageType, engine string, gib, iops int32) kind.Cost {
	const priceProvisioned, priceProvisionedIOPS, priceExtraIOPS = 0.125, 0.10, 0.02
	charged := func(usage string, count int32, each float64) kind.Cost {
		return kind.Charged(d.storage+usage, float64(count), each*d.copies)
	}
	switch storageType {
	case "io1":
		return charged("PIOPS-Storage", gib, priceProvisioned).Plus(charged("PIOPS", iops, priceProvisionedIOPS))
	case "io2":
		return charged("PIOPS-Storage-IO2", gib, priceProvisioned).Plus(charged("IO2-PIOPS", iops, priceProvisionedIOPS))
	case "gp3":
		// A large volume is striped, and includes four times the IOPS. SQL Server volumes are never striped.
		included := int32(3000)
		if !strings.HasPrefix(engine, "sqlserver") && (gib >= 400 || gib >= 200 && strings.HasPrefix(engine, "oracle")) {
			included *= 4
		}
		return charged("GP3-Storage", gib, priceStorage).Plus(charged("GP3-PIOPS", iops-included, priceExtraIOPS))
	case "standard":
		return charged("StorageUsage", gib, priceStorage)
	}
	return charged("GP2-Storage", gib, priceStorage)
}

// clusterPrice is storage only, since instances are priced separately. Only a Multi-AZ cluster reports its storage size.
func clusterPrice(c cluster) kind.Cost {
	if c.DBClusterInstanceClass != nil {
		return multiCluster.disks(val.Str(c.StorageType), val.Str(c.Engine), val.Of(c.AllocatedStorage), val.Of(c.Iops))
	}
	usage := "StorageUsage"
	if optimized(c.StorageType) {
		usage = "IO-Optimized" + usage
	}
	if isAurora(val.Str(c.Engine)) {
		usage = "Aurora:" + usage
	}
	return kind.ChargedUnread(usage).BilledBy(serviceOf(c.Engine))
}

// price is for the whole of the database's storage, whose blocks its snapshots share.
func (s snapshot) price() kind.Cost {
	source := cmp.Or(val.Str(s.DbiResourceId), val.Str(s.DBInstanceIdentifier))
	return kind.Charged(backups, float64(val.Of(s.AllocatedStorage)), priceBackup).SharedBy(source)
}

// price is shared only for a Multi-AZ cluster. Aurora, DocumentDB and Neptune bill each snapshot in full.
func (s clusterSnapshot) price() kind.Cost {
	gib, usage := float64(val.Of(s.AllocatedStorage)), plainBackups
	switch engine := val.Str(s.Engine); {
	case engine == "mysql" || engine == "postgres":
		return kind.Charged(backups, gib, priceBackup).SharedBy(cmp.Or(val.Str(s.DbClusterResourceId), val.Str(s.DBClusterIdentifier)))
	case isAurora(engine):
		usage = auroraBackups
	}
	if gib == 0 {
		return kind.ChargedUnread(usage)
	}
	return kind.Charged(usage, gib, priceClusterBackup)
}
