package e2e

import (
	"strings"
	"testing"
	"testing/synctest"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/run"
)

func TestADatabaseThatRDSCannotStopIsHeld(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	m.Add(`replies:
  - rds.DescribeDBInstances:
      DBInstances:
        - {DBInstanceIdentifier: stock, Engine: mysql, ReadReplicaDBInstanceIdentifiers: [stock-copy]}
        - {DBInstanceIdentifier: stock-copy, Engine: mysql, ReadReplicaSourceDBInstanceIdentifier: stock}
        - {DBInstanceIdentifier: wages, Engine: sqlserver-se, MultiAZ: true}
        - {DBInstanceIdentifier: forum-1, Engine: aurora-mysql, DBClusterIdentifier: forum}
        - {DBInstanceIdentifier: trio-1, Engine: postgres, DBClusterIdentifier: trio}
  - rds.DescribeDBClusters:
      DBClusters:
        - {DBClusterIdentifier: forum, Engine: aurora-mysql, DBClusterMembers: [{DBInstanceIdentifier: forum-1}]}
        - {DBClusterIdentifier: trio, Engine: postgres, DBClusterMembers: [{DBInstanceIdentifier: trio-1}]}`)
	g := m.Scan()
	for id, why := range map[string]string{"stock": "has a read replica", "stock-copy": "is a read replica", "wages": "Multi-AZ deployment",
		"forum-1": "only with its cluster", "trio": "Multi-AZ DB cluster", "world-primary": "global database world"} {
		_, plan := m.PlanIn(g, IDs(id).Parking(5))
		m.WantHeld(plan, "", why)
	}
	if _, plan := m.PlanIn(g, IDs("forum").Parking(5)); len(plan.Steps) != 1 {
		t.Errorf("want one step for the cluster and its member: %v\n%s", plan.Steps, Holds(plan))
	}
}

func TestEveryStoresFinalSnapshotIsKnownAsOne(t *testing.T) {
	t.Parallel()
	const name = "unsnarl-stock-20260301-101500"
	m := Fixtures(t)
	m.Add(strings.ReplaceAll(`replies:
  - rds.DescribeDBSnapshots: {DBSnapshots: [{DBSnapshotIdentifier: NAME}]}
  - rds.DescribeDBClusterSnapshots: {DBClusterSnapshots: [{DBClusterSnapshotIdentifier: NAME}]}
  - elasticache.DescribeSnapshots: {Snapshots: [{SnapshotName: NAME}]}
  - elasticache.DescribeServerlessCacheSnapshots: {ServerlessCacheSnapshots: [{ServerlessCacheSnapshotName: NAME}]}
  - memorydb.DescribeSnapshots: {Snapshots: [{Name: NAME}]}
  - redshift.DescribeClusterSnapshots: {Snapshots: [{SnapshotIdentifier: NAME}]}
  - redshiftserverless.ListSnapshots: {Snapshots: [{SnapshotName: NAME}]}
  - fsx.DescribeBackups: {Backups: [{BackupId: backup-0000000a, Tags: [{Key: Name, Value: NAME}]}]}`, "NAME", name))
	g := m.Scan()
	if final := val.Where(g.Nodes, func(n *graph.Node) bool { return n.FinalSnapshot() }); len(final) != 8 {
		t.Errorf("%d of 8 are final snapshots: %v", len(final), val.Map(final, (*graph.Node).Title))
	}
	for _, n := range g.Nodes {
		if n.Info.Snapshot != "" && !n.Info.Taggable {
			t.Errorf("the tags of a park cannot be taken off %s before its final snapshot", n.Title())
		}
	}
}

// sentByUndo undoes a write of a resource, and returns the input of the one call of a name that the undo must send.
func sentByUndo(m *Modelled, action graph.Action, n *graph.Node, name string) string {
	m.T.Helper()
	item := graph.Item{Key: n.Key, SnapshotName: "final"}
	run := run.PastRun{Name: "run", Account: n.Account, Entries: []run.Entry{
		{Event: "before", Action: action, Item: item, Was: []*graph.Resource{n.Resource}, Snapshot: true}}}
	m.Runs = append(m.Runs, run)
	m.Undo(run.Name)
	sent := val.Where(m.Writes(), func(w Written) bool { return w.Name == name })
	if len(sent) != 1 {
		m.T.Fatalf("want one %s among %v", name, m.Writes())
	}
	return sent[0].Input
}

func TestACacheIsRestoredInAVersionThatIsOffered(t *testing.T) {
	t.Parallel()
	for described, want := range map[string]string{"redis, EngineVersion: 7.0.7": "7.0", "valkey, EngineVersion: 8.0.1": "8.0",
		"redis, EngineVersion: 5.0.6": "5.0.6", "memcached, EngineVersion: 1.6.22": "1.6.22"} {
		synctest.Test(t, func(t *testing.T) {
			m := Fixtures(t)
			m.Add("replies: [{elasticache.DescribeCacheClusters: {CacheClusters: [{CacheClusterId: hot, Engine: " + described + "}]}}]")
			n := m.Find(m.Scan(), "hot")
			m.Withdraw("")
			if sent := sentByUndo(m, graph.Delete, n, "CreateCacheCluster"); !strings.Contains(sent, `"EngineVersion":"`+want+`"`) {
				t.Errorf("for %s it sent %s", described, sent)
			}
		})
	}
}

func TestLiftedProtectionIsPutBack(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ id, reply, on, off, call, want string }{
		{"stock", "rds.DescribeDBInstances: {DBInstances: [{DBInstanceIdentifier: stock, DeletionProtection: %}]}", "true", "false",
			"ModifyDBInstance", `"DeletionProtection":true`},
		{"forum", "rds.DescribeDBClusters: {DBClusters: [{DBClusterIdentifier: forum, DeletionProtection: %}]}", "true", "false",
			"ModifyDBCluster", `"DeletionProtection":true`},
		{"earth", "rds.DescribeGlobalClusters: {GlobalClusters: [{GlobalClusterIdentifier: earth, DeletionProtection: %}]}", "true", "false",
			"ModifyGlobalCluster", `"DeletionProtection":true`},
		{"notes", "opensearchserverless.ListCollections: {CollectionSummaries: [{Id: notes}]}}, " +
			"{opensearchserverless.BatchGetCollection: {CollectionDetails: [{Id: notes, DeletionProtection: %}]}", "ENABLED", "DISABLED",
			"UpdateCollection", `"DeletionProtection":"ENABLED"`},
		{"ami-0000000a", "ec2.DescribeImages: {Images: [{ImageId: ami-0000000a, DeregistrationProtection: %}]}", "enabled", "disabled",
			"EnableImageDeregistrationProtection", `"WithCooldown":false`},
		{"snap-00000001", "ec2.DescribeLockedSnapshots: {Snapshots: [{SnapshotId: snap-00000001, %}]}",
			"LockState: governance, LockExpiresOn: '2099-01-01T00:00:00Z'", "LockState: expired", "LockSnapshot", `"ExpirationDate":"2099`},
	} {
		synctest.Test(t, func(t *testing.T) {
			reply := func(state string) string { return "replies: [{" + strings.ReplaceAll(c.reply, "%", state) + "}]" }
			before, after := Fixtures(t), Fixtures(t)
			before.Add(reply(c.on))
			after.Add(reply(c.off))
			if sent := sentByUndo(after, graph.Lift, before.Find(before.Scan(), c.id), c.call); !strings.Contains(sent, c.want) {
				t.Errorf("for %s it sent %s", c.id, sent)
			}
		})
	}
}

func TestATaskThatWasStoppedAndStayedIsResumed(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const task = "arn:aws:dms:us-east-1:123456789012:task:SYNC"
		reply := "replies: [{databasemigrationservice.DescribeReplicationTasks: {ReplicationTasks: " +
			"[{ReplicationTaskArn: '" + task + "', Status: %}]}}]"
		before, after := Fixtures(t), Fixtures(t)
		before.Add(strings.ReplaceAll(reply, "%", "running"))
		after.Add(strings.ReplaceAll(reply, "%", "stopped"))
		if sent := sentByUndo(after, graph.Delete, before.Find(before.Scan(), task), "StartReplicationTask"); !strings.Contains(sent, "resume") {
			t.Errorf("it sent %s", sent)
		}
	})
}
