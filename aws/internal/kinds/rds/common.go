package rds

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

var page = new(int32(100))

const (
	subnetGroupInUse = "InvalidDBSubnetGroupStateFault"
	parametersInUse  = "InvalidDBParameterGroupState"
	optionsInUse     = "InvalidOptionGroupStateFault"
	clusterInUse     = "InvalidDBClusterStateFault"
)

// Monthly prices of one GiB.
const (
	priceStorage       = 0.115
	priceBackup        = 0.095
	priceClusterBackup = 0.021
)

var tags = kind.TagsByARN((*rds.Client).ListTagsForResource, "ResourceName")

var retag = kind.RetagByARN((*rds.Client).AddTagsToResource, (*rds.Client).RemoveTagsFromResource, "ResourceName")

func subnetsOf(g types.DBSubnetGroup) []datastore.Subnet {
	return val.Map(g.Subnets, func(s types.Subnet) datastore.Subnet {
		return datastore.Subnet{ID: val.Str(s.SubnetIdentifier), Zone: val.Str(val.Of(s.SubnetAvailabilityZone).Name)}
	})
}

func groupIDs(groups []types.VpcSecurityGroupMembership) []string {
	return val.Map(groups, func(g types.VpcSecurityGroupMembership) string { return val.Str(g.VpcSecurityGroupId) })
}

// logGroups returns the names of the log groups that RDS creates for a database, under a path such as /aws/rds/instance.
func logGroups(path string, name *string, logs []string) []string {
	return val.Map(logs, func(log string) string { return path + "/" + val.Str(name) + "/" + log })
}

// runs reports whether a database with this status is serving, or is about to.
func runs(status *string) bool {
	return !slices.Contains([]string{"stopped", "stopping", "deleting", "failed", "inaccessible-encryption-credentials"}, val.Str(status))
}

// connections returns the activity metrics of a database or cluster. DocumentDB and Neptune share RDS's API, but not its metrics.
func connections(dimension, name string, engine, status *string) kind.Gauge {
	gauge := kind.Gauge{Namespace: "AWS/RDS", Dimensions: map[string]string{dimension: name},
		Metrics: []kind.Metric{{Name: "DatabaseConnections", Noun: "connection", Peak: true}}}
	switch {
	case val.Str(status) == "stopped":
		gauge.Unmeasured = "it is stopped"
	case val.Str(engine) == "docdb":
		gauge.Namespace = "AWS/DocDB"
	case val.Str(engine) == "neptune":
		gauge.Unmeasured = "Neptune does not count connections"
	}
	return gauge
}

// storagePrice is the monthly price of one copy of a database's storage, including provisioned IOPS.
func storagePrice(storageType, engine string, gib, iops int32) float64 {
	const priceProvisioned, priceProvisionedIOPS, priceExtraIOPS = 0.125, 0.10, 0.02
	switch storageType {
	case "io1", "io2":
		return priceProvisioned*float64(gib) + priceProvisionedIOPS*float64(iops)
	case "gp3":
		// A large volume is striped, and includes four times the IOPS. SQL Server volumes are never striped.
		included := int32(3000)
		if !strings.HasPrefix(engine, "sqlserver") && (gib >= 400 || gib >= 200 && strings.HasPrefix(engine, "oracle")) {
			included *= 4
		}
		return priceStorage*float64(gib) + priceExtraIOPS*float64(max(0, iops-included))
	}
	return priceStorage * float64(gib)
}

// streamsActivity declares the links of an activity stream, given its Kinesis stream and its key.
func streamsActivity[T any](stream, key func(T) *string) kind.Links[T] {
	return kind.All(
		kind.Uses(ref.KinesisStream, "ActivityStreamKinesisStreamName", "{a} streams its activity to {b}",
			func(db T) []string { return val.Strs(stream(db)) }),
		kind.EncryptedWith("ActivityStreamKmsKeyId", key))
}

var joinsUnderRole = kind.Uses(ref.IAMRole, "DomainMemberships.IAMRoleName", "{a} joins its domain under {b}",
	func(m types.DomainMembership) []string { return val.Strs(m.IAMRoleName) })
