package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/opensearch"
	aoss "github.com/aws/aws-sdk-go-v2/service/opensearchserverless"
	"github.com/aws/aws-sdk-go-v2/service/opensearchserverless/document"
	aosstypes "github.com/aws/aws-sdk-go-v2/service/opensearchserverless/types"
	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// refusing denies every call of an IAM service or action whose request has some text.
func refusing(action, about, message string) func(api.Operation, any, any) error {
	return func(called api.Operation, in, _ any) error {
		request, err := json.Marshal(in)
		if err == nil && strings.HasPrefix(called.Action(), action) && strings.Contains(string(request), about) {
			return &smithy.GenericAPIError{Code: "AccessDeniedException", Message: message}
		}
		return err
	}
}

func scanWithoutGaps(t *testing.T, m *Modelled) *graph.Graph {
	t.Helper()
	g := m.Scan()
	if len(g.Inventory.Gaps) > 0 {
		t.Errorf("gaps: %v", g.Inventory.Gaps)
	}
	return g
}

const (
	byOwnPolicy = "not authorized, with an explicit deny in a resource-based policy"
	byKey       = "not authorized to perform: kms:Decrypt"
	spareQueue  = `
  - sqs.ListQueues: {QueueUrls: ["https://sqs.us-east-1.amazonaws.com/123456789012/spare-queue"]}
  - sqs.GetQueueAttributes: {Attributes: {QueueArn: "arn:aws:sqs:us-east-1:123456789012:spare-queue"}}
    when: spare-queue
`
)

func TestAResourceThatShutsTheCallerOutIsUnreadAndNoGap(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ kind, action, name, message string }{
		{"kms-key", "kms:", "11111111-1111-1111-1111-111111111111", byOwnPolicy},
		{"sqs-queue", "sqs:", "app-jobs", byOwnPolicy},
		{"sqs-queue", "sqs:", "app-jobs", "Access to the resource is denied"},
		{"sns-topic", "sns:", "app-topic", byOwnPolicy},
		{"sns-topic", "sns:ListSubscriptionsByTopic", "app-topic", byOwnPolicy},
		{"s3-bucket", "s3:", "app-bucket", byOwnPolicy},
		{"s3-bucket", "s3:ListBucketVersions", "app-bucket", byOwnPolicy},
		{"secret", "secretsmanager:", "app-secret", byOwnPolicy},
		{"kinesis-stream", "kinesis:", "app-stream", byOwnPolicy},
		{"opensearch-domain", "es:", "search", byOwnPolicy},
		{"pipe", "pipes:", "jobs-to-tasks", byKey},
		{"schedule", "scheduler:", "invoices", byKey},
		{"state-machine", "states:", "app-flow", byKey},
	} {
		onFixtures(t, "", func(t *testing.T, m *Modelled) {
			m.Alter = refusing(c.action, c.name, c.message)
			n := m.Find(scanWithoutGaps(t, m), c.name, c.kind)
			if n.Unread == "" || strings.Contains(n.Unread, "is missing") || n.Orphan+n.Suspect != "" {
				t.Errorf("%s: unread %q, orphan %q, suspect %q", n.Title(), n.Unread, n.Orphan, n.Suspect)
			}
			if c.kind == "pipe" && n.TagsUnread == "" {
				t.Error("the pipe's tags come with its description, and yet count as read")
			}
		})
	}
}

func TestALockedBucketMayNotifyAnyQueue(t *testing.T) {
	t.Parallel()
	onFixtures(t, spareQueue, func(t *testing.T, m *Modelled) {
		m.Alter = refusing("s3:", "app-copies", byOwnPolicy)
		m.WantHeld(m.Plan(IDs("spare-queue")), graph.Gaps, "app-copies")
	})
}

func TestWhatABatchLeavesOutIsUnreadUnlessItIsNotFound(t *testing.T) {
	t.Parallel()
	onFixtures(t, `
  - opensearchserverless.ListCollections: {CollectionSummaries: [{Id: deleted}, {Id: failing}, {Id: omitted}]}
  - opensearchserverless.BatchGetCollection:
      CollectionErrorDetails: [{Id: deleted, ErrorCode: NOT_FOUND}, {Id: failing, ErrorCode: INTERNAL_ERROR}]
`, func(t *testing.T, m *Modelled) {
		m.Alter = func(_ api.Operation, _, out any) error {
			if batch, ok := out.(*opensearch.DescribeDomainsOutput); ok {
				batch.DomainStatusList = nil
			}
			return nil
		}
		g := scanWithoutGaps(t, m)
		for name, of := range map[string]string{"failing": "collection", "omitted": "collection", "search": "domain"} {
			if n := m.Find(g, name, "opensearch-"+of); n.WhyUnread() == "" {
				t.Errorf("%s counts as read", n.Title())
			}
		}
		if len(g.Find("deleted")) > 0 {
			t.Error("a deleted collection is listed")
		}
	})
}

func TestASealedEnvironmentHoldsAQueueBack(t *testing.T) {
	t.Parallel()
	for name, seal := range map[string]func(*lambdatypes.FunctionConfiguration){
		"environment": func(f *lambdatypes.FunctionConfiguration) {
			f.Environment = &lambdatypes.EnvironmentResponse{Error: &lambdatypes.EnvironmentError{ErrorCode: new("AccessDeniedException")}}
		},
		"image settings": func(f *lambdatypes.FunctionConfiguration) {
			f.ImageConfigResponse = &lambdatypes.ImageConfigResponse{Error: &lambdatypes.ImageConfigError{}}
		},
	} {
		for _, version := range []string{"$LATEST", "1"} {
			onFixtures(t, spareQueue, func(t *testing.T, m *Modelled) {
				m.Alter = func(_ api.Operation, _, out any) error {
					if page, ok := out.(*lambda.ListFunctionsOutput); ok {
						for i, f := range page.Functions {
							if val.Str(f.FunctionName) == "moved" && val.Str(f.Version) == version {
								seal(&page.Functions[i])
							}
						}
					}
					return nil
				}
				m.WantHeld(m.Plan(IDs("spare-queue")), graph.Gaps, "moved could use it, and its "+name)
			})
		}
	}
}

func TestAReviewReadsTheSchedulesThatAScanLeft(t *testing.T) {
	t.Parallel()
	var many []string
	for i := range 600 {
		many = append(many, fmt.Sprintf("{Name: user-%03d, GroupName: default}", i))
	}
	onFixtures(t, spareQueue+`
  - scheduler.ListSchedules: {Schedules: [`+strings.Join(many, ", ")+`]}
  - scheduler.GetSchedule:
      {Name: user-599, GroupName: default, ScheduleExpression: rate(1 day), Target: {Input: '{"QueueUrl": "spare-queue"}'}}
    when: user-599
`, func(t *testing.T, m *Modelled) {
		if n := m.Find(m.Scan(), "spare-queue"); len(n.In) > 0 || len(n.DeferredUsers()) == 0 {
			t.Errorf("a scan should leave the schedules for later: %s", Explanation(n))
		}
		m.WantHeld(m.Plan(IDs("spare-queue")), graph.Breakage, "user-599")
	})
}

func TestVettingSearchesPoliciesAndLists(t *testing.T) {
	t.Parallel()
	const role = "arn:aws:iam::123456789012:role/spare-role"
	policy := `'{"Statement": [{"Effect": "Allow", "Principal": {"AWS": "` + role + `"}}]}'`
	for _, c := range []struct{ subject, user, reply string }{
		{"spare-role", "lambda-function", `lambda.GetPolicy: {Policy: ` + policy + `}`},
		{"spare-role", "msk-cluster", `kafka.GetClusterPolicy: {Policy: ` + policy + `}`},
		{"spare-role", "private-ca", `acmpca.GetPolicy: {Policy: ` + policy + `}`},
		{"spare-role", "lattice-service", `vpclattice.GetAuthPolicy: {Policy: ` + policy + `}`},
		{"spare-role", "opensearch-collection", `opensearchserverless.ListAccessPolicies: {AccessPolicySummaries: [{Name: readers}]}`},
		{"eipalloc-0000000a", "waf-ip-set", `wafv2.GetIPSet: {IPSet: {Addresses: [198.51.100.77/32]}}`},
	} {
		onFixtures(t, `
  - iam.GetAccountAuthorizationDetails: {RoleDetailList: [{RoleName: spare-role, Arn: "`+role+`"}]}
  - ec2.DescribeAddresses: {Addresses: [{AllocationId: eipalloc-0000000a, PublicIp: 198.51.100.77}]}
  - `+c.reply, func(t *testing.T, m *Modelled) {
			m.Alter = func(_ api.Operation, _, out any) error {
				if reply, ok := out.(*aoss.GetAccessPolicyOutput); ok {
					rules := []map[string][]string{{"Principal": {role}}}
					reply.AccessPolicyDetail = &aosstypes.AccessPolicyDetail{Policy: document.NewLazyDocument(rules)}
				}
				return nil
			}
			g := m.Scan()
			g = g.Vet(t.Context(), m.Session, []*graph.Node{m.Find(g, c.subject)}, graph.Vetting{})
			n := m.Find(g, c.subject)
			if !slices.ContainsFunc(slices.Concat(n.In, n.NamedIn), func(e *graph.Edge) bool { return e.A.Kind == c.user }) {
				t.Errorf("no %s names it: %s", c.user, Explanation(n))
			}
		})
	}
}

func TestARoleThatCannotAskAboutAppSyncHasOnlyABlindSpot(t *testing.T) {
	t.Parallel()
	onFixtures(t, "", func(t *testing.T, m *Modelled) {
		m.Alter = refusing("wafv2:ListResourcesForWebACL", "APPSYNC", "no identity-based policy allows appsync:ListResourcesForWebACL")
		g := scanWithoutGaps(t, m)
		if len(g.NodesThat(func(n *graph.Node) bool { return n.Kind == "web-acl" && len(n.Blind) > 0 && n.Unread == "" })) == 0 {
			t.Error("no web ACL has a blind spot")
		}
	})
}

func TestForgottenStoresAreSuspects(t *testing.T) {
	t.Parallel()
	const replies = `
  - rds.DescribeDBSnapshots:
      DBSnapshots:
        - {DBSnapshotIdentifier: of-gone, DBInstanceIdentifier: gone, SnapshotType: manual}
        - {DBSnapshotIdentifier: of-renamed, DBInstanceIdentifier: old-name, DbiResourceId: db-APPAPPAPPAPP, SnapshotType: manual}
        - {DBSnapshotIdentifier: of-abroad, DBInstanceIdentifier: abroad, SourceRegion: eu-west-1, SnapshotType: manual}
  - rds.DescribeDBClusterSnapshots:
      DBClusterSnapshots: [{DBClusterSnapshotIdentifier: of-gone-cluster, DBClusterIdentifier: gone, SnapshotType: manual}]
  - redshift.DescribeClusterSnapshots: {Snapshots: [{SnapshotIdentifier: of-gone-warehouse, ClusterIdentifier: gone}]}
  - redshiftserverless.ListSnapshots: {Snapshots: [{SnapshotName: of-gone-namespace, NamespaceName: gone}]}
  - memorydb.DescribeSnapshots: {Snapshots: [{Name: of-gone-cache, ClusterConfiguration: {Name: gone}}]}
  - sagemaker.ListNotebookInstances: {NotebookInstances: [{NotebookInstanceName: dusty}]}
  - sagemaker.DescribeNotebookInstance:
      {NotebookInstanceName: dusty, NotebookInstanceStatus: Stopped, LastModifiedTime: 1999-01-01T00:00:00Z}
    when: dusty
`
	onFixtures(t, replies, func(t *testing.T, m *Modelled) {
		g := m.Scan()
		for name, suspect := range map[string]bool{"of-gone": true, "of-gone-cluster": true, "of-gone-warehouse": true, "of-gone-namespace": true,
			"of-gone-cache": true, "dusty": true, "of-renamed": false, "of-abroad": false, "app-db-before": false} {
			if n := m.Find(g, name); n.Orphan != "" || (n.Suspect != "") != suspect {
				t.Errorf("%s: orphan %q, suspect %q", name, n.Orphan, n.Suspect)
			}
		}
		m.Alter = refusing("rds:DescribeDBInstances", "", "")
		if n := m.Find(m.Scan(), "of-gone"); n.Suspect != "" {
			t.Errorf("with no listing of databases, %s", n.Suspect)
		}
	})
}

func TestADeadOwnersKeyAndObjectsAreOnlySuspects(t *testing.T) {
	t.Parallel()
	const tag = "kubernetes.io/cluster/lost-x7k2p"
	onFixtures(t, `
  - ec2.DescribeVpcs: {Vpcs: [{VpcId: vpc-0000000a, Tags: [{Key: `+tag+`, Value: owned}]}]}
  - kms.ListKeys: {Keys: [{KeyId: lost-key}]}
  - {kms.DescribeKey: {KeyMetadata: {KeyId: lost-key, KeyState: Enabled}}, when: lost-key}
  - {kms.ListResourceTags: {Tags: [{TagKey: `+tag+`, TagValue: owned}]}, when: lost-key}
  - s3.ListBuckets: {Buckets: [{Name: lost-full}, {Name: lost-empty}]}
  - {s3.GetBucketTagging: {TagSet: [{Key: `+tag+`, Value: owned}]}, when: lost-}
  - {s3.ListObjectVersions: {Versions: [{Key: notes/lost-empty}]}, when: lost-full}
`, func(t *testing.T, m *Modelled) {
		g := m.Scan()
		m.WantOrphan(m.Find(g, "lost-empty"), "is dead")
		for _, name := range []string{"lost-key", "lost-full"} {
			if n := m.Find(g, name); n.Suspect == "" {
				t.Errorf("%s is no suspect: %s", name, Explanation(n))
			}
		}
	})
}

func TestAClusterWithNoInterfacesMayHoldAnyGroup(t *testing.T) {
	t.Parallel()
	onFixtures(t, `
  - ec2.DescribeSecurityGroups: {SecurityGroups: [{GroupId: sg-0000000a, GroupName: spare-group, VpcId: vpc-00000001}]}
`, func(t *testing.T, m *Modelled) {
		m.Alter = refusing("rds:DescribeDBClusters", "", "")
		m.WantHeld(m.Plan(IDs("sg-0000000a")), graph.Gaps, "db-cluster")
	})
}
