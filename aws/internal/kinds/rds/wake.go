package rds

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// untilStopped is needed because RDS cannot start a database that is still stopping.
var untilStopped = kind.Wait{For: "it to finish stopping", Patience: time.Hour}

// wake starts a database that was running before the park, unless RDS has already restarted it, as it does after seven days.
func wake(j *kind.Job, was *string, status func() (string, error), start func() error) error {
	if !runs(was) {
		return nil
	}
	return untilStopped.Until(j, func() (bool, error) {
		now, err := status()
		if err == nil && now == "stopped" {
			err = start()
		}
		return now != "stopping", err
	})
}

// current describes the database as it is now.
func (db instance) current(j *kind.Job) (types.DBInstance, error) {
	in := &rds.DescribeDBInstancesInput{DBInstanceIdentifier: db.DBInstanceIdentifier}
	out, err := api.Call(j.Ctx, j.Site, (*rds.Client).DescribeDBInstances, in)
	named := val.Index(val.Of(out).DBInstances, func(now types.DBInstance) *string { return now.DBInstanceIdentifier })
	return named[val.Str(db.DBInstanceIdentifier)], err
}

func currentCluster(j *kind.Job, c cluster) (cluster, error) {
	in := &rds.DescribeDBClustersInput{DBClusterIdentifier: c.DBClusterIdentifier}
	out, err := api.Call(j.Ctx, j.Site, (*rds.Client).DescribeDBClusters, in)
	named := val.Index(val.Of(out).DBClusters, func(now cluster) *string { return now.DBClusterIdentifier })
	return named[val.Str(c.DBClusterIdentifier)], err
}

func wakeInstance(j *kind.Job, db *instance) error {
	status := func() (string, error) {
		now, err := db.current(j)
		return val.Str(now.DBInstanceStatus), err
	}
	return wake(j, db.DBInstanceStatus, status, func() error {
		_, err := api.Call(j.Ctx, j.Site, (*rds.Client).StartDBInstance, &rds.StartDBInstanceInput{DBInstanceIdentifier: db.DBInstanceIdentifier})
		return err
	})
}

func wakeCluster(j *kind.Job, c *cluster) error {
	status := func() (string, error) {
		now, err := currentCluster(j, *c)
		return val.Str(now.Status), err
	}
	return wake(j, c.Status, status, func() error {
		_, err := api.Call(j.Ctx, j.Site, (*rds.Client).StartDBCluster, &rds.StartDBClusterInput{DBClusterIdentifier: c.DBClusterIdentifier})
		return err
	})
}
