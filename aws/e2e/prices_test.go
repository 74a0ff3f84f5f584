package e2e

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func wantUSD(t *testing.T, what string, got float64, unknown bool, want float64, wantUnknown bool) {
	t.Helper()
	if math.Abs(got-want) > 0.01 || unknown != wantUnknown {
		t.Errorf("%s: $%.2f, unknown %v; want $%.2f, unknown %v", what, got, unknown, want, wantUnknown)
	}
}

func TestTheSnapshotsOfAVolumeArePricedOnce(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		volume, lone := a.Volume("", 1000, nil), a.Snapshot(a.Volume("", 100, nil), nil)
		var dailies []string
		for day := range 30 {
			dailies = append(dailies, a.Snapshot(volume, nil))
			a.SetAge(dailies[day], time.Duration(day+1)*24*time.Hour)
		}
		g := w.Scan()
		var total graph.Total
		for _, id := range dailies {
			total.Add(w.Find(g, id))
		}
		wantUSD(t, "thirty dailies", total.Monthly, total.Unpriced == 29, 50, true)
		newest := w.Find(g, dailies[0])
		wantUSD(t, "the newest", newest.Monthly, newest.Unpriced, 50, false)
		if count := w.Find(g, dailies[9]).Charges[0].Count; count != 1000 {
			t.Errorf("an older one counts %v GB against the bill", count)
		}

		saves := func(what string, g *graph.Graph, ids []string, want float64, unknown bool) {
			t.Helper()
			_, p := w.PlanIn(g, IDs(ids...).Allowing(graph.Data))
			wantUSD(t, "deleting "+what, p.Monthly, p.Unpriced > 0, want, unknown)
		}
		saves("the newest", g, dailies[:1], 0, true)
		saves("all but one", g, dailies[:29], 0, true)
		saves("all", g, dailies, 50, true)
		narrow := func(id string) *graph.Graph {
			return graph.Build(Must(w.Session.Look(t.Context(), []graph.Item{w.Find(g, id).Item()}, graph.ForReview))(t), graph.Settings{})
		}
		saves("the newest, after a narrow look", narrow(dailies[0]), dailies[:1], 0, true)
		saves("an only snapshot, after a narrow look", narrow(lone), []string{lone}, 5, false)
	})
}

// priced is an account's replies, and what some of its resources cost in all.
type priced struct {
	name, replies, denied string
	ids                   []string
	usd                   float64
	unknown               bool
	usage                 string // one of their charges
}

func (c priced) check(t *testing.T) {
	m := Fixtures(t)
	time.Sleep(time.Until(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)))
	m.Add("replies:\n" + c.replies)
	m.Alter = func(called api.Operation, _, _ any) error {
		if called.Name == c.denied {
			return &smithy.GenericAPIError{Code: "AccessDenied"}
		}
		return nil
	}
	g := m.Scan()
	var total graph.Total
	var usages []string
	for _, id := range c.ids {
		n := m.Find(g, id)
		total.Add(n)
		for _, charge := range n.Charges {
			usages = append(usages, charge.Usage)
		}
	}
	wantUSD(t, c.name, total.Monthly, total.Unpriced > 0, c.usd, c.unknown)
	if c.usage != "" && !slices.ContainsFunc(usages, func(pattern string) bool { return graph.MatchUsage(pattern, c.usage) }) {
		t.Errorf("charged for %v, and not for %s", usages, c.usage)
	}
	if len(g.Inventory.Gaps) > 0 {
		t.Errorf("gaps: %v", g.Inventory.Gaps)
	}
}

func kubernetes(version string) string {
	return fmt.Sprintf(`
- eks.ListClusters: {Clusters: [aged]}
- eks.DescribeCluster: {Cluster: {Name: aged, Arn: "arn:aws:eks:us-east-1:123456789012:cluster/aged", Status: ACTIVE, Version: %q}}
- eks.DescribeClusterVersions:
    ClusterVersions:
      - {ClusterVersion: "1.40", VersionStatus: EXTENDED_SUPPORT}
      - {ClusterVersion: "1.41", VersionStatus: STANDARD_SUPPORT}`, version)
}

func database(fields string) string {
	return `- rds.DescribeDBInstances: {DBInstances: [{DBInstanceIdentifier: aged, DBInstanceStatus: available, ` + fields + `}]}`
}

const warmFunction = `
- lambda.ListFunctions:
    Functions: [{FunctionName: warm, Version: $LATEST, MemorySize: 2048}, {FunctionName: warm, Version: "1", MemorySize: 2048},
      {FunctionName: unpublished, Version: $LATEST, MemorySize: 2048}]
- lambda.ListProvisionedConcurrencyConfigs:
    ProvisionedConcurrencyConfigs: [{RequestedProvisionedConcurrentExecutions: 3}, {RequestedProvisionedConcurrentExecutions: 2}]`

const collectionsOfThreeSorts = `
- opensearchserverless.ListCollections: {CollectionSummaries: [{Id: kb1}, {Id: kb2}, {Id: texts}]}
- opensearchserverless.BatchGetCollection:
    CollectionDetails:
      - {Id: kb1, Name: kb1, Type: VECTORSEARCH, StandbyReplicas: DISABLED}
      - {Id: kb2, Name: kb2, Type: VECTORSEARCH, StandbyReplicas: DISABLED}
      - {Id: texts, Name: texts, Type: SEARCH, StandbyReplicas: ENABLED}`

const variousSnapshots = `
- ec2.DescribeSnapshots:
    Snapshots:
      - {SnapshotId: snap-000000a1, VolumeId: vol-ffffffff, VolumeSize: 100}
      - {SnapshotId: snap-000000a2, VolumeId: vol-ffffffff, VolumeSize: 100}
      - {SnapshotId: snap-000000b1, VolumeId: vol-000000b0, VolumeSize: 100, StorageTier: archive}
      - {SnapshotId: snap-000000b2, VolumeId: vol-000000b0, VolumeSize: 100}
- rds.DescribeDBSnapshots:
    DBSnapshots:
      - {DBSnapshotIdentifier: monday, DbiResourceId: db-A, AllocatedStorage: 100}
      - {DBSnapshotIdentifier: tuesday, DbiResourceId: db-A, AllocatedStorage: 200}
- rds.DescribeDBClusterSnapshots:
    DBClusterSnapshots:
      - {DBClusterSnapshotIdentifier: march, DBClusterIdentifier: shop, Engine: aurora-mysql, AllocatedStorage: 1000}
      - {DBClusterSnapshotIdentifier: april, DBClusterIdentifier: shop, Engine: aurora-mysql, AllocatedStorage: 1000}`

const addressesOnInstances = `
- ec2.DescribeAddresses:
    Addresses:
      - {AllocationId: eipalloc-000000a1, AssociationId: eipassoc-000000a1, InstanceId: i-000000a1, PublicIp: 203.0.113.71}
      - {AllocationId: eipalloc-000000a2, AssociationId: eipassoc-000000a2, InstanceId: i-000000a2, PublicIp: 203.0.113.72}
- ec2.DescribeInstances:
    Reservations: [{Instances: [{InstanceId: i-000000a1, State: {Name: stopped}}, {InstanceId: i-000000a2, State: {Name: running}}]}]`

func TestWhatIsBilledWhileIdle(t *testing.T) {
	t.Parallel()
	const versions, warmth = "DescribeClusterVersions", "ListProvisionedConcurrencyConfigs"
	const unlisted = "DBInstanceClass: db.z9.2xlarge, " // a class with no price, so that the surcharge is all that is known
	ids := strings.Fields
	for _, c := range []priced{
		{"extended support", kubernetes("1.40"), "", ids("aged"), 438, false, "AmazonEKS-Hours:extendedSupport"},
		{"standard support", kubernetes("1.41"), "", ids("aged"), 73, false, "AmazonEKS-Hours:perCluster"},
		{"unread support", kubernetes("1.41"), versions, ids("aged"), 73, true, ""},
		{"unread support of a version known to be old", kubernetes("1.27"), versions, ids("aged"), 438, false, ""},
		{"MySQL in its third year, with a standby", database(unlisted + "Engine: mysql, EngineVersion: 5.7.44, MultiAZ: true"), "",
			ids("aged"), 16 * 146, true, "Multi-AZUsage:db.z9.2xl"},
		{"PostgreSQL in its first year", database(unlisted + `Engine: postgres, EngineVersion: "13.20"`), "",
			ids("aged"), 8 * 73, true, "ExtendedSupport:Yr1-Yr2:PostgreSQL13"},
		{"a current PostgreSQL", database(unlisted + `Engine: postgres, EngineVersion: "17.2"`), "", ids("aged"), 0, true, ""},
		{"provisioned concurrency", warmFunction, "", ids("warm unpublished"), 109.50, false, "Lambda-Provisioned-Concurrency"},
		{"unread provisioned concurrency", warmFunction, warmth, ids("warm"), 0, true, ""},
		{"a function with no version", warmFunction, warmth, ids("unpublished"), 0, false, ""},
		{"collections that share units", collectionsOfThreeSorts, "", ids("kb1 kb2"), 175.20, true, "SearchOCU"},
		{"a collection with replicas", collectionsOfThreeSorts, "", ids("texts"), 350.40, false, "IndexingOCU"},
		{"copies", variousSnapshots, "", ids("snap-000000a1 snap-000000a2"), 10, false, "EBS:SnapshotUsage"},
		{"an archived snapshot", variousSnapshots, "", ids("snap-000000b1 snap-000000b2"), 6.25, false, "EBS:SnapshotArchiveStorage"},
		{"a database's snapshots", variousSnapshots, "", ids("monday tuesday"), 19, true, "RDS:ChargedBackupUsage"},
		{"Aurora's snapshots", variousSnapshots, "", ids("march april"), 42, false, "Aurora:BackupUsage"},
		{"a stopped instance's address", addressesOnInstances, "", ids("eipalloc-000000a1"), 3.65, false, "PublicIPv4:IdleAddress"},
		{"a running instance's address", addressesOnInstances, "", ids("eipalloc-000000a2"), 3.65, false, "PublicIPv4:InUseAddress"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, c.check)
		})
	}
}

func TestABucketWithOnlyUnfinishedUploadsIsNeitherEmptyNorFree(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		m := Fixtures(t)
		m.Add(`replies:
- s3.ListBuckets: {Buckets: [{Name: exports}, {Name: vacant}]}
- {s3.ListMultipartUploads: {Uploads: [{Key: big.tar}]}, when: exports}`)
		g, p := m.PlanIn(m.Scan(), IDs("exports"))
		m.WantHeld(p, graph.Data, "1 unfinished upload")
		g, _ = m.PlanIn(g, IDs("vacant"))
		full, empty := m.Find(g, "exports"), m.Find(g, "vacant")
		if !full.Unpriced || empty.Unpriced || empty.Data != "" {
			t.Errorf("with an upload, unpriced: %v; without, unpriced: %v, holding %q", full.Unpriced, empty.Unpriced, empty.Data)
		}
	})
}
