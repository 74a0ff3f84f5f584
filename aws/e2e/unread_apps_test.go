package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	ecstypes "github.com/aws/aws-sdk-go-v2/service/ecs/types"
	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

// onAppFixtures runs a test on the fixtures' account with some replies added, under a clock that jumps over waits.
func onAppFixtures(t *testing.T, replies string, test func(*testing.T, *Modelled)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		m := Fixtures(t)
		if replies != "" {
			m.Add("replies:" + replies)
		}
		test(t, m)
	})
}

// refusingAbout denies one call if its request holds some text.
func refusingAbout(call, about, message string) func(api.Operation, any, any) error {
	return func(called api.Operation, in, _ any) error {
		request, err := json.Marshal(in)
		if called.Name == call && strings.Contains(string(request), about) {
			return &smithy.GenericAPIError{Code: "AccessDeniedException", Message: message}
		}
		return err
	}
}

func hasGapIn(g *graph.Graph, name string) bool {
	return slices.ContainsFunc(g.Inventory.Gaps, func(gap graph.Gap) bool { return gap.Kind == name })
}

func TestOnlyMissingMeansThatECSHasNoSuchService(t *testing.T) {
	onAppFixtures(t, "", func(t *testing.T, m *Modelled) {
		for reason, gap := range map[string]bool{"MISSING": false, "INTERNAL_ERROR": true, "ServiceNotFound": true} {
			m.Alter = func(_ api.Operation, _, out any) error {
				if reply, is := out.(*ecs.DescribeServicesOutput); is {
					reply.Failures = []ecstypes.Failure{{Arn: new("service/app/other"), Reason: &reason}}
				}
				return nil
			}
			g := m.Scan()
			if hasGapIn(g, "ecs-service") != gap {
				t.Errorf("with the reason %s, the gaps are %v", reason, g.Inventory.Gaps)
			}
			m.Find(g, "web", "ecs-service") // the rest of the batch is still listed
		}
	})
}

func TestAShutTableVaultOrBusIsUnreadAndNoGap(t *testing.T) {
	const byOwnPolicy = "User is not authorized with an explicit deny in a resource-based policy"
	for _, c := range []struct{ kind, id, call, doubted, doubtedKind string }{
		{"dynamodb-table", "app-table", "DescribeTable", "11111111-1111-1111-1111-111111111111", "kms-key"},
		{"backup-vault", "nightly-vault", "ListRecoveryPointsByBackupVault", "snap-0bac0001", "snapshot"},
		{"event-bus", "app-bus", "ListRules", "app-function", "lambda-function"},
		{"efs-file-system", "fs-00000001", "DescribeMountTargets", "", ""},
		{"ecr-repository", "app-images", "DescribeImages", "", ""},
	} {
		t.Run(c.kind, func(t *testing.T) {
			onAppFixtures(t, "", func(t *testing.T, m *Modelled) {
				m.Alter = refusingAbout(c.call, c.id, byOwnPolicy)
				g := m.Scan()
				if n := m.Find(g, c.id, c.kind); n.Unread == "" || len(g.Inventory.Gaps) > 0 {
					t.Errorf("it is unread for %q, and the gaps are %v", n.Unread, g.Inventory.Gaps)
				}
				if c.doubted == "" {
					return
				}
				users := m.Find(g, c.doubted, c.doubtedKind).UnreadUsers(func(*graph.Node) bool { return true })
				if !strings.Contains(strings.Join(users, "\n"), c.id) {
					t.Errorf("the unread users of %s are %q", c.doubted, users)
				}
			})
		})
	}
}

func TestContentsThatAreShutAwayAreNotTakenForDeleted(t *testing.T) {
	onAppFixtures(t, "", func(t *testing.T, m *Modelled) {
		point := m.Find(m.Scan(), "arn:aws:backup:us-east-1:123456789012:recovery-point:point-1")
		m.Alter = refusingAbout("ListRecoveryPointsByBackupVault", "nightly-vault", "an explicit deny in a resource-based policy")
		if found, err := m.Session.Poll(t.Context(), []*graph.Resource{point.Resource}, false); err == nil {
			t.Errorf("a poll finds %d, with no error", len(found))
		}
	})
}

func TestARefusalByTheDefaultBusIsAGap(t *testing.T) {
	onAppFixtures(t, "", func(t *testing.T, m *Modelled) {
		m.Alter = refusingAbout("ListRules", `"default"`, "an explicit deny in a resource-based policy")
		if g := m.Scan(); !hasGapIn(g, "event-rule") {
			t.Errorf("the gaps are %v", g.Inventory.Gaps)
		}
	})
}

func TestTheDefaultBusUsesItsDeadLetterQueue(t *testing.T) {
	onAppFixtures(t, `
  - eventbridge.DescribeEventBus: {DeadLetterConfig: {Arn: "arn:aws:sqs:us-east-1:123456789012:app-failed"}}
    when: '"default"'`, func(t *testing.T, m *Modelled) {
		const queue = "arn:aws:sqs:us-east-1:123456789012:app-failed"
		g, _ := m.PlanIn(m.Scan(), IDs(queue))
		users := m.Find(g, queue).Users()
		if !slices.ContainsFunc(users, func(e *graph.Edge) bool { return strings.Contains(e.A.Title(), "default bus") }) {
			t.Errorf("its users are %s", graph.Titles(graph.Actors(users)))
		}
	})
}

func TestLakeFormationMayHideTables(t *testing.T) {
	onAppFixtures(t, `
  - glue.GetDatabases:
      DatabaseList:
        - {Name: governed, CreateTableDefaultPermissions: []}
        - {Name: plain, CreateTableDefaultPermissions: [{Principal: {DataLakePrincipalIdentifier: IAM_ALLOWED_PRINCIPALS}}]}`,
		func(t *testing.T, m *Modelled) {
			m.Withdraw("glue-database")
			m.Add("replies: [glue.GetTables: {}]")
			g := m.Scan()
			governed, plain := m.Find(g, "governed", "glue-database"), m.Find(g, "plain", "glue-database")
			if governed.Data == "" || governed.Suspect != "" || plain.Data != "" || !strings.Contains(plain.Suspect, "no tables") {
				t.Errorf("governed has data %q, suspect %q; plain has %q, %q", governed.Data, governed.Suspect, plain.Data, plain.Suspect)
			}
			bucket := m.Find(g, "app-bucket", "s3-bucket")
			blind := slices.ContainsFunc(bucket.Blind, func(spot *graph.Gap) bool { return strings.Contains(spot.Error, "Lake Formation") })
			if !blind || len(g.Inventory.Gaps) > 0 {
				t.Errorf("a bucket has the blind spots %v, and the gaps are %v", bucket.Blind, g.Inventory.Gaps)
			}
		})
}

func TestPlainWasteAmongApplicationsIsASuspect(t *testing.T) {
	onAppFixtures(t, `
  - ecs.ListClusters: {ClusterArns: [empty]}
  - ecs.DescribeClusters: {Clusters: [{ClusterName: empty, ClusterArn: "arn:aws:ecs:us-east-1:123456789012:cluster/empty"}]}
    when: empty
  - {ecs.ListServices: {ServiceArns: ["arn:aws:ecs:us-east-1:123456789012:service/app/stopped"]}, when: cluster/app}
  - ecs.DescribeServices:
      Services: [{ServiceName: stopped, ServiceArn: "arn:aws:ecs:us-east-1:123456789012:service/app/stopped", Status: ACTIVE}]
  - eks.ListClusters: {Clusters: [bare, karpenter]}
  - {eks.DescribeCluster: {Cluster: {Name: bare, Status: ACTIVE}}, when: bare}
  - {eks.DescribeCluster: {Cluster: {Name: karpenter, Status: ACTIVE}}, when: karpenter}
  - ec2.DescribeInstances:
      Reservations: [{Instances: [{InstanceId: i-0000ca01, State: {Name: running}, Tags: [{Key: kubernetes.io/cluster/karpenter}]}]}]
  - elasticache.DescribeSnapshots:
      Snapshots: [{SnapshotName: of-gone, CacheClusterId: gone}, {SnapshotName: of-app, CacheClusterId: app-cache}]
  - fsx.DescribeBackups: {Backups: [{BackupId: backup-gone, FileSystem: {FileSystemId: fs-0f50000000000dead}}]}
  - backup.ListBackupPlans: {BackupPlansList: [{BackupPlanId: plan-2, BackupPlanName: selects-nothing}]}
  - backup.ListRecoveryPointsByBackupVault:
      RecoveryPoints:
        - BackupVaultName: nightly-vault
          RecoveryPointArn: arn:aws:backup:us-east-1:123456789012:recovery-point:of-gone
          ResourceArn: arn:aws:dynamodb:us-east-1:123456789012:table/gone
        - BackupVaultName: nightly-vault
          RecoveryPointArn: arn:aws:backup:us-east-1:123456789012:recovery-point:of-app
          ResourceArn: arn:aws:dynamodb:us-east-1:123456789012:table/app-table`, func(t *testing.T, m *Modelled) {
		const point = "arn:aws:backup:us-east-1:123456789012:recovery-point:"
		m.Withdraw("eks-node-group", "fargate-profile", "backup-selection")
		g := m.Scan()
		for _, c := range []struct{ kind, id, words string }{
			{"ecs-cluster", "empty", "no services"}, {"ecs-service", "stopped", "runs no task"}, {"eks-cluster", "bare", "no nodes"},
			{"cache-snapshot", "of-gone", "is gone"}, {"fsx-backup", "backup-gone", "is gone"}, {"recovery-point", point + "of-gone", "is gone"},
			{"backup-plan", "plan-2", "selects nothing"},
			{"eks-cluster", "karpenter", ""}, {"cache-snapshot", "of-app", ""}, {"recovery-point", point + "of-app", ""}, {"ecs-service", "web", ""},
		} {
			n := m.Find(g, c.id, c.kind)
			if n.Orphan != "" || !strings.Contains(n.Suspect, c.words) || c.words == "" && n.Suspect != "" {
				t.Errorf("%s is an orphan for %q and a suspect for %q; want %q", n.Title(), n.Orphan, n.Suspect, c.words)
			}
		}
		m.Alter = refusingAbout("DescribeCacheClusters", "", "")
		if n := m.Find(m.Scan(), "of-gone", "cache-snapshot"); n.Suspect != "" {
			t.Errorf("with its cache's kind unread, the snapshot is a suspect: %s", n.Suspect)
		}
	})
}

func TestABackupPlanWithASelectionIsNoWaste(t *testing.T) {
	onAppFixtures(t, "", func(t *testing.T, m *Modelled) {
		if n := m.Find(m.Scan(), "plan-1", "backup-plan"); n.Suspect+n.Orphan != "" {
			t.Errorf("it looks unused: %s%s", n.Suspect, n.Orphan)
		}
	})
}

func TestATargetGroupWithTargetsIsNoOrphan(t *testing.T) {
	onAppFixtures(t, `
  - elasticloadbalancingv2.DescribeTargetGroups:
      TargetGroups: [{TargetGroupName: next, TargetGroupArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/next/9"}]
  - elasticloadbalancingv2.DescribeTargetHealth: {TargetHealthDescriptions: [{Target: {Id: 10.0.0.9, Port: 80}}]}
    when: targetgroup/next/`, func(t *testing.T, m *Modelled) {
		wantSuspect(t, m.Find(m.Scan(), "next", "target-group"), "cut-over")
	})
}

func TestCompositeAlarmsShareNoDeleteCall(t *testing.T) {
	onAppFixtures(t, `
  - cloudwatch.DescribeAlarms:
      MetricAlarms: [{AlarmName: m-one}, {AlarmName: m-two}]
      CompositeAlarms: [{AlarmName: c-one, AlarmRule: "TRUE"}, {AlarmName: c-two, AlarmRule: "TRUE"}]`, func(t *testing.T, m *Modelled) {
		p := m.Plan(IDs("m-one", "m-two", "c-one", "c-two"))
		m.Alter = func(called api.Operation, _, _ any) error {
			if called.Name == "DeleteAlarms" && len(m.Writes()) == 3 {
				m.Withdraw("")
			}
			return nil
		}
		m.Run(p)
		if len(m.Writes()) != 3 || slices.ContainsFunc(m.Writes(), func(w Written) bool { return strings.Count(w.Input, `"c-`) > 1 }) {
			t.Errorf("the writes are %v", m.Writes())
		}
	})
}

func TestATaskUsesWhatItsDeregisteredDefinitionNames(t *testing.T) {
	onAppFixtures(t, `
  - {ecs.ListTasks: {TaskArns: ["arn:aws:ecs:us-east-1:123456789012:task/app/once"]}, when: [RUNNING, cluster/app]}
  - ecs.DescribeTasks:
      Tasks:
        - TaskArn: arn:aws:ecs:us-east-1:123456789012:task/app/once
          TaskDefinitionArn: arn:aws:ecs:us-east-1:123456789012:task-definition/export:7
          LastStatus: RUNNING
  - ecs.DescribeTaskDefinition:
      TaskDefinition:
        TaskDefinitionArn: arn:aws:ecs:us-east-1:123456789012:task-definition/export:7
        Status: INACTIVE
        ContainerDefinitions: [{LogConfiguration: {LogDriver: awslogs, Options: {awslogs-group: /exports/nightly}}}]
    when: "export:7"
  - cloudwatchlogs.DescribeLogGroups: {LogGroups: [{LogGroupName: /exports/nightly}]}`, func(t *testing.T, m *Modelled) {
		m.WantHeld(m.Plan(IDs("/exports/nightly").Allowing(graph.Data)), graph.Breakage, "ECS task once")
	})
}
