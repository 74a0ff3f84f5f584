package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/smithy-go"

	"unsnarl/aws"
	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/diagnose"
	"unsnarl/graph/names"
	"unsnarl/graph/plan"
)

// aurora is a cluster with two members, and with some more fields.
func aurora(fields string) string {
	return `
  - rds.DescribeDBClusters:
      DBClusters:
        - {DBClusterIdentifier: orders, DBClusterArn: "arn:aws:rds:us-east-1:123456789012:cluster:orders", ` + fields + `,
           DBClusterMembers: [{DBInstanceIdentifier: orders-1}, {DBInstanceIdentifier: orders-2}]}
  - rds.DescribeDBInstances:
      DBInstances:
        - {DBInstanceIdentifier: orders-1, DBClusterIdentifier: orders, Engine: aurora-mysql}
        - {DBInstanceIdentifier: orders-2, DBClusterIdentifier: orders, Engine: aurora-mysql}
`
}

func TestNoMemberGoesFromAClusterThatRDSWouldRefuse(t *testing.T) {
	t.Parallel()
	for remedy, fields := range map[string]string{
		"start-db-cluster":                "Status: stopped",
		"promote-read-replica-db-cluster": `ReplicationSourceIdentifier: "arn:aws:rds:eu-west-1:123456789012:cluster:source"`,
	} {
		onFixtures(t, aurora(fields), func(t *testing.T, m *Modelled) {
			plan := m.Plan(IDs("arn:aws:rds:us-east-1:123456789012:cluster:orders").WithSubtree().Allowing(graph.Data))
			m.WantHeld(plan, "", remedy)
			if len(plan.Steps) > 0 {
				t.Errorf("the plan would %s", plan.Steps[0].Sentence())
			}
		})
	}
}

func TestAClusterWithNoInstancesIsAtMostASuspect(t *testing.T) {
	t.Parallel()
	onFixtures(t, `
  - rds.DescribeDBClusters:
      DBClusters:
        - {DBClusterIdentifier: headless, Status: available}
        - {DBClusterIdentifier: limitless, Status: available, ClusterScalabilityType: limitless}
        - {DBClusterIdentifier: standby, Status: available, GlobalClusterIdentifier: world}
`, func(t *testing.T, m *Modelled) {
		g := m.Scan()
		for name, suspect := range map[string]bool{"headless": true, "limitless": false, "standby": false} {
			n := m.Find(g, name, "db-cluster")
			if n.Orphan != "" || (n.Suspect != "") != suspect {
				t.Errorf("%s: orphan %q, suspect %q", name, n.Orphan, n.Suspect)
			}
		}
	})
}

func TestASharedDatabaseSnapshotNeedsConsent(t *testing.T) {
	t.Parallel()
	onFixtures(t, `
  - rds.DescribeDBSnapshotAttributes:
      DBSnapshotAttributesResult: {DBSnapshotAttributes: [{AttributeName: restore, AttributeValues: ["210987654321"]}]}
`, func(t *testing.T, m *Modelled) {
		m.WantHeld(m.Plan(IDs("app-db-before").Allowing(graph.Data)), graph.Breakage, "210987654321")
	})
}

func TestEveryBackupHoldsItsKey(t *testing.T) {
	t.Parallel()
	onFixtures(t, "", func(t *testing.T, m *Modelled) {
		key := m.Find(m.Scan(), "11111111-1111-1111-1111-111111111111", "kms-key")
		holders := val.Map(key.Blockers(), func(e *graph.Edge) string { return e.A.Kind })
		for _, backup := range strings.Fields(`db-retained-backup db-cluster-retained-backup cache-snapshot serverless-cache-snapshot
			redshift-snapshot redshift-namespace-snapshot memorydb-snapshot fsx-backup`) {
			if !slices.Contains(holders, backup) {
				t.Errorf("a %s does not hold its key", backup)
			}
		}
	})
}

func TestABusyCacheKeepsItsKeepTag(t *testing.T) {
	t.Parallel()
	for _, code := range []string{"CacheClusterNotFound", "InvalidReplicationGroupState"} {
		onFixtures(t, `
  - resourcegroupstaggingapi.GetResources:
      ResourceTagMappingList:
        - {ResourceARN: "arn:aws:elasticache:us-east-1:123456789012:cluster:app-cache", Tags: [{Key: "`+graph.KeepTag+`", Value: "true"}]}
`, func(t *testing.T, m *Modelled) {
			m.Alter = func(_ api.Operation, in, _ any) error {
				_, asksForTags := in.(*elasticache.ListTagsForResourceInput)
				if asksForTags {
					return &smithy.GenericAPIError{Code: code}
				}
				return nil
			}
			g := m.Scan()
			if m.Find(g, "app-cache", "cache-cluster").Kept == "" {
				t.Errorf("after %s its keep tag is missed", code)
			}
			unread := m.Find(g, "sessions", "cache-replication-group").TagsUnread
			if unread != "" {
				t.Errorf("after %s the group's tags are unread: %s", code, unread)
			}
		})
	}
}

// deletes lists a plan's steps on some kinds, in order.
func deletes(p *plan.Plan, prefix string) []string {
	steps := val.Where(p.Steps, func(s plan.Step) bool { return strings.HasPrefix(s.Kind, prefix) })
	return val.Map(steps, func(s plan.Step) string { return s.ID })
}

func TestAGlobalDatabaseLosesItsSecondaryFirst(t *testing.T) {
	t.Parallel()
	onFixtures(t, "", func(t *testing.T, m *Modelled) {
		m.WantHeld(m.Plan(IDs("world-primary").WithSubtree().Allowing(graph.Data)), "", "world-secondary")
		plan := m.Plan(IDs("world", "world-primary", "world-secondary").WithSubtree().Allowing(graph.Data))
		got := deletes(plan, "global-")
		if !slices.Equal(got, []string{"world/world-secondary", "world/world-primary", "world"}) {
			t.Errorf("the order is %v; held back:\n%s", got, Holds(plan))
		}
	})
}

func TestAMemberInAnUnscannedRegionHoldsItsGlobalDatabase(t *testing.T) {
	t.Parallel()
	onFixtures(t, `
  - rds.DescribeGlobalClusters:
      GlobalClusters:
        - {GlobalClusterIdentifier: abroad, GlobalClusterMembers: [{DBClusterArn: "arn:aws:rds:sa-east-1:123456789012:cluster:far"}]}
`, func(t *testing.T, m *Modelled) {
		m.WantHeld(m.Plan(IDs("abroad").WithSubtree()), "", "cluster far in sa-east-1")
	})
}

func TestONTAPGoesVolumesFirstAndLeavesItsRootVolumeToItsMachine(t *testing.T) {
	t.Parallel()
	const fileSystem = "fs-0f5000000000000a1"
	onFixtures(t, "", func(t *testing.T, m *Modelled) {
		plan := m.Plan(IDs(fileSystem).WithSubtree().Allowing(graph.Data))
		got := deletes(plan, "fsx-")
		if !slices.Equal(got, []string{"fsvol-00000001", "svm-00000001", fileSystem}) {
			t.Errorf("the order is %v; held back:\n%s", got, Holds(plan))
		}
	})
}

func TestAnFSxIDIsNotTakenForEFSs(t *testing.T) {
	t.Parallel()
	const fileSystem = "fs-0f5000000000000a1"
	onFixtures(t, "", func(t *testing.T, m *Modelled) {
		inv, narrow, err := m.Session.ScanAround(t.Context(), aws.Around{Refs: []string{fileSystem}})
		if err != nil || narrow && len(graph.Build(inv, graph.Settings{}).Find(fileSystem)) != 1 {
			t.Errorf("a narrow look does not find it; error %v", err)
		}
		finding := diagnose.Explain(m.Scan(), clue.Clue{Ref: fileSystem, Kind: names.KindOf(fileSystem), Region: "us-east-1"})
		if finding.Verdict != diagnose.StillHeld {
			t.Errorf("its verdict is %s, want it held by its storage machine", finding.Verdict)
		}
	})
}

func TestADatabaseIsParkedAndComesBackFromItsSnapshot(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		db := a.Database("orders", "db.m5.large", 20, sim.Tags{"team": "shop"})
		w.ParkAndWake(IDs(db), nil)
		w.RoundTrip(IDs(db).Allowing(graph.Data))
	})
}
