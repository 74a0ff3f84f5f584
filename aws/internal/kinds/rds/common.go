package rds

import (
	"slices"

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

// streamsActivity declares the links of an activity stream, given its Kinesis stream and its key.
func streamsActivity[T any](stream, key func(T) *string) kind.Links[T] {
	return kind.All(
		kind.Uses(ref.KinesisStream, "ActivityStreamKinesisStreamName", "{a} streams its activity to {b}",
			func(db T) []string { return val.Strs(stream(db)) }),
		kind.EncryptedWith("ActivityStreamKmsKeyId", key))
}

var joinsUnderRole = kind.Uses(ref.IAMRole, "DomainMemberships.IAMRoleName", "{a} joins its domain under {b}",
	func(m types.DomainMembership) []string { return val.Strs(m.IAMRoleName) })
