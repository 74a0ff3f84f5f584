package aws

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/graph"
)

var rdsPage = new(int32(100))

const (
	dbSubnetGroupInUse = "InvalidDBSubnetGroupStateFault"
	dbParametersInUse  = "InvalidDBParameterGroupState"
	dbOptionsInUse     = "InvalidOptionGroupStateFault"
)

func dbSubnets(g types.DBSubnetGroup) []zonedSubnet {
	return mapped(g.Subnets, func(s types.Subnet) zonedSubnet {
		return zonedSubnet{str(s.SubnetIdentifier), str(val(s.SubnetAvailabilityZone).Name)}
	})
}

func dbGroups(groups []types.VpcSecurityGroupMembership) []string {
	return mapped(groups, func(g types.VpcSecurityGroupMembership) string { return str(g.VpcSecurityGroupId) })
}

// whyNoSnapshot says why RDS would refuse an instance's final snapshot, or returns "".
func whyNoSnapshot(db types.DBInstance) string {
	switch status := str(db.DBInstanceStatus); {
	case str(db.DBClusterIdentifier) != "":
		return "its cluster holds the data"
	case str(db.ReadReplicaSourceDBInstanceIdentifier)+str(db.ReadReplicaSourceDBClusterIdentifier) != "":
		return "it is a read replica"
	case strings.HasPrefix(str(db.Engine), "custom-"):
		return "RDS Custom takes none"
	case slices.Contains(words("creating failed incompatible-restore incompatible-network"), status):
		return "its status is " + status
	}
	return ""
}

var _ = register(kind[types.DBInstance]{
	Kind: graph.Kind{Name: "db-instance", Noun: "database", Live: true, Indexed: true, Interfaces: true, Snapshot: graph.SnapshotDefault, Wait: 5 * time.Minute, Deadline: 2 * time.Hour,
		Touches: words("subnet security-group db-instance db-cluster db-subnet-group db-parameter-group db-option-group kms-key iam-role")},
	Within: words("db-cluster"),
	List:   list[types.DBInstance]((*rds.Client).DescribeDBInstances, &rds.DescribeDBInstancesInput{MaxRecords: rdsPage}),
	Describe: func(d *draft, db types.DBInstance) {
		d.ID, d.Name, d.ARN, d.Created = str(db.DBInstanceIdentifier), str(db.DBInstanceIdentifier), str(db.DBInstanceArn), val(db.InstanceCreateTime)
		d.state(str(db.DBInstanceStatus), "deleted", "deleting")
		group := val(db.DBSubnetGroup)
		d.VPC = str(group.VpcId)
		d.inZones("DBSubnetGroup", dbSubnets(group), []string{str(db.AvailabilityZone), str(db.SecondaryAvailabilityZone)}, dbGroups(db.VpcSecurityGroups))
		d.setUpBy("db-subnet-group", "DBSubnetGroup", dbSubnetGroupInUse, group.DBSubnetGroupName)
		for _, p := range db.DBParameterGroups {
			d.setUpBy("db-parameter-group", "DBParameterGroups", dbParametersInUse, p.DBParameterGroupName)
		}
		for _, o := range db.OptionGroupMemberships {
			d.setUpBy("db-option-group", "OptionGroupMemberships", dbOptionsInUse, o.OptionGroupName).pinned()
		}
		for _, role := range db.AssociatedRoles {
			d.runsUnder("AssociatedRoles", role.RoleArn)
		}
		d.uses("iam-role", "{a} reports its metrics through {b}", "MonitoringRoleArn", tail(str(db.MonitoringRoleArn), "/"))
		d.uses("db-instance", "{a} is a read replica of {b}", "ReadReplicaSourceDBInstanceIdentifier", str(db.ReadReplicaSourceDBInstanceIdentifier))
		d.lockedBy("KmsKeyId", db.KmsKeyId)
		if why := whyNoSnapshot(db); why != "" {
			d.noSnapshot(why)
		}
		d.dbStorage(db)
	},
	Unprotect: writes(do((*rds.Client).ModifyDBInstance, func(db types.DBInstance) *rds.ModifyDBInstanceInput {
		return &rds.ModifyDBInstanceInput{DBInstanceIdentifier: db.DBInstanceIdentifier, DeletionProtection: new(false), ApplyImmediately: new(true)}
	})),
	Delete: writes(doAll((*rds.Client).DeleteDBInstance, func(db types.DBInstance, snapshot string) []rds.DeleteDBInstanceInput {
		return []rds.DeleteDBInstanceInput{{DBInstanceIdentifier: db.DBInstanceIdentifier,
			SkipFinalSnapshot: new(snapshot == ""), FinalDBSnapshotIdentifier: when(snapshot != "", snapshot)}}
	}, nil)),
	Watch: "rds describe-db-instances --db-instance-identifier {id} --query DBInstances[].DBInstanceIdentifier",
})

// dbStorage describes what differs between a database of its own and a
// member of a cluster, which leaves its data and its protection to the cluster.
func (d *draft) dbStorage(db types.DBInstance) {
	if str(db.DBInstanceStatus) != "stopped" {
		d.Monthly = priceDBNode.monthly(str(db.DBInstanceClass))
	}
	switch cluster, engine := str(db.DBClusterIdentifier), str(db.Engine); {
	case cluster == "":
		d.Data = fmt.Sprintf("up to %d GiB of %s data, and its automated backups", val(db.AllocatedStorage), engine)
		d.Monthly += priceDBStorage * float64(val(db.AllocatedStorage))
		if val(db.MultiAZ) {
			d.Monthly *= 2
		}
		if val(db.DeletionProtection) {
			d.Protection = "DeletionProtection"
		}
	case engine == "mysql" || engine == "postgres": // a Multi-AZ cluster takes its members
		d.goesWith("db-cluster", time.Second, "DBClusterIdentifier", cluster)
	default:
		d.partOf("db-cluster", "DBClusterIdentifier", cluster)
		d.blocks("db-cluster", "{a} is a member of {b}", "DBClusterIdentifier", cluster).code("InvalidDBClusterStateFault")
	}
}

var _ = register(kind[types.DBCluster]{
	Kind: graph.Kind{Name: "db-cluster", Noun: "database cluster", Live: true, Indexed: true, Interfaces: true, Snapshot: graph.SnapshotDefault, Wait: 3 * time.Minute, Deadline: 2 * time.Hour,
		Touches: words("security-group db-cluster db-subnet-group db-cluster-parameter-group db-option-group kms-key iam-role")},
	List: list[types.DBCluster]((*rds.Client).DescribeDBClusters, &rds.DescribeDBClustersInput{MaxRecords: rdsPage}),
	Describe: func(d *draft, c types.DBCluster) {
		d.ID, d.Name, d.ARN, d.Created = str(c.DBClusterIdentifier), str(c.DBClusterIdentifier), str(c.DBClusterArn), val(c.ClusterCreateTime)
		d.state(str(c.Status), "deleted", "deleting")
		d.Data = "its " + str(c.Engine) + " data, and its automated backups"
		if val(c.DeletionProtection) {
			d.Protection = "DeletionProtection"
		}
		if global := str(c.GlobalClusterIdentifier); global != "" {
			d.heldBy(global, "global database", "it is a member of global database "+global+"; remove it from there first")
		}
		if len(c.DBClusterMembers) == 0 && str(c.EngineMode) != "serverless" {
			d.idle("it has no instances")
		}
		d.inNetwork("VpcSecurityGroups", nil, dbGroups(c.VpcSecurityGroups))
		d.setUpBy("db-subnet-group", "DBSubnetGroup", dbSubnetGroupInUse, c.DBSubnetGroup)
		d.setUpBy("db-cluster-parameter-group", "DBClusterParameterGroup", dbParametersInUse, c.DBClusterParameterGroup)
		for _, o := range c.DBClusterOptionGroupMemberships {
			d.setUpBy("db-option-group", "DBClusterOptionGroupMemberships", dbOptionsInUse, o.DBClusterOptionGroupName).pinned()
		}
		for _, role := range c.AssociatedRoles {
			d.runsUnder("AssociatedRoles", role.RoleArn)
		}
		d.uses("db-cluster", "{a} is a read replica of {b}", "ReplicationSourceIdentifier", str(c.ReplicationSourceIdentifier))
		d.lockedBy("KmsKeyId", c.KmsKeyId)
	},
	Unprotect: writes(do((*rds.Client).ModifyDBCluster, func(c types.DBCluster) *rds.ModifyDBClusterInput {
		return &rds.ModifyDBClusterInput{DBClusterIdentifier: c.DBClusterIdentifier, DeletionProtection: new(false), ApplyImmediately: new(true)}
	})),
	Delete: writes(doAll((*rds.Client).DeleteDBCluster, func(c types.DBCluster, snapshot string) []rds.DeleteDBClusterInput {
		return []rds.DeleteDBClusterInput{{DBClusterIdentifier: c.DBClusterIdentifier,
			SkipFinalSnapshot: new(snapshot == ""), FinalDBSnapshotIdentifier: when(snapshot != "", snapshot)}}
	}, nil)),
	Watch: "rds describe-db-clusters --db-cluster-identifier {id} --query DBClusters[].DBClusterIdentifier",
})

type dbProxy struct {
	types.DBProxy
	Targets []types.DBProxyTarget
}

var _ = register(kind[dbProxy]{
	Kind: graph.Kind{Name: "db-proxy", Noun: "database proxy", Indexed: true, Interfaces: true, Wait: 3 * time.Minute, Deadline: 30 * time.Minute,
		Touches: words("subnet security-group db-instance db-cluster iam-role secret")},
	List: listBy((*rds.Client).DescribeDBProxies, &rds.DescribeDBProxiesInput{MaxRecords: rdsPage}, func(out *rds.DescribeDBProxiesOutput) []dbProxy {
		return mapped(out.DBProxies, func(p types.DBProxy) dbProxy { return dbProxy{DBProxy: p} })
	}),
	Tags: rdsTags,
	Details: details(get((*rds.Client).DescribeDBProxyTargets,
		func(p dbProxy) *rds.DescribeDBProxyTargetsInput {
			return &rds.DescribeDBProxyTargetsInput{DBProxyName: p.DBProxyName}
		},
		func(p *dbProxy, out *rds.DescribeDBProxyTargetsOutput) { p.Targets = append(p.Targets, out.Targets...) })),
	Describe: func(d *draft, p dbProxy) {
		d.ID, d.Name, d.ARN, d.VPC, d.Created = str(p.DBProxyName), str(p.DBProxyName), str(p.DBProxyArn), str(p.VpcId), val(p.CreatedDate)
		d.state(string(p.Status), "", "deleting")
		d.inNetwork("VpcSubnetIds", p.VpcSubnetIds, p.VpcSecurityGroupIds)
		d.runsUnder("RoleArn", p.RoleArn)
		for _, auth := range p.Auth {
			d.uses("secret", "{a} reads {b}", "Auth", str(auth.SecretArn))
		}
		if len(p.Targets) == 0 {
			d.idle("it has no database behind it")
		}
		for _, t := range p.Targets {
			// A proxy follows a cluster's members as they come and go.
			if t.Type == types.TargetTypeTrackedCluster {
				d.uses("db-cluster", "{a} connects to {b}", "Targets", str(t.RdsResourceId)).loose()
			} else if str(t.TrackedClusterId) == "" {
				d.uses("db-instance", "{a} connects to {b}", "Targets", str(t.RdsResourceId)).loose()
			}
		}
	},
	Delete: writes(do((*rds.Client).DeleteDBProxy, func(p dbProxy) *rds.DeleteDBProxyInput { return &rds.DeleteDBProxyInput{DBProxyName: p.DBProxyName} })),
	Watch:  "rds describe-db-proxies --db-proxy-name {id} --query DBProxies[].DBProxyName",
})
