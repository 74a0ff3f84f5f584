package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	tabletypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

// withReplies is the account of all fixtures, with a test's own replies, one to a line.
func withReplies(t *testing.T, replies ...string) *Modelled {
	m := Fixtures(t)
	m.Add("replies:\n  - " + strings.Join(replies, "\n  - "))
	return m
}

func hoursAgo(hours int) string {
	return time.Now().Add(-time.Duration(hours) * time.Hour).UTC().Format(time.RFC3339)
}

func TestARoleIsAnOrphanOnlyIfAllItsUsersWouldShow(t *testing.T) {
	t.Parallel()
	role := func(name string, days int, principal string) string {
		return fmt.Sprintf(`{iam.GetAccountAuthorizationDetails: {RoleDetailList: [{RoleName: %s, CreateDate: %q,
      AssumeRolePolicyDocument: '{"Statement": {"Effect": "Allow", "Principal": %s}}'}]}}`, name, hoursAgo(24*days), principal)
	}
	const forLambda = `{"Service": "lambda.amazonaws.com"}`
	m := withReplies(t, role("old", 200, forLambda), role("young", 2, forLambda), role("vendor", 200, `{"AWS": "111122223333"}`),
		role("config", 200, `{"Service": ["config.amazonaws.com"]}`), role("AWSControlTowerExecution", 200, forLambda))
	inv := Must(m.Session.Scan(t.Context(), nil))(t)
	inv.Accounts[0].AllRegions = true
	g := graph.Build(inv, m.Settings)
	m.WantOrphan(m.Find(g, "old", "iam-role"), "90 days")
	for name, doubt := range map[string]string{"young": "", "AWSControlTowerExecution": "", "vendor": "another account", "config": "config."} {
		n := m.Find(g, name, "iam-role")
		if n.Orphan != "" || !strings.Contains(n.Suspect, doubt) || doubt == "" && n.Suspect != "" {
			t.Errorf("%s has the orphan reason %q and the suspicion %q, want only %q", name, n.Orphan, n.Suspect, doubt)
		}
	}
	m.WantHeld(m.Plan(IDs("AWSControlTowerExecution").Allowing(graph.Consents...)), "", "Control Tower")
}

func TestWhatAWSWouldRefuseIsNamedBeforeAnythingGoes(t *testing.T) {
	t.Parallel()
	const (
		bucket  = `{s3.ListBuckets: {Buckets: [{Name: subject}]}}`
		objects = `{s3.ListObjectVersions: {Versions: [{Key: a}]}, when: subject}`
		zone    = `{Id: ZSUBJECT, Name: subject., Features: {AcceleratedRecoveryStatus: %s}}`
		stack   = `{cloudformation.DescribeStacks: {Stacks: [{StackName: subject, StackId: subject/1, %s}]}, when: '"StackName":null'}`
		secret  = `"arn:aws:secretsmanager:us-east-1:123456789012:secret:subject-AbCdEf"`
		lambda  = `{FunctionName: subject, FunctionArn: "arn:aws:lambda:us-east-1:123456789012:function:subject", Version: "%s"}`
	)
	zoneWith := func(recovery string) string {
		return fmt.Sprintf("{route53.ListHostedZones: {HostedZones: ["+zone+"]}}\n  - {route53.GetHostedZone: {HostedZone: "+zone+
			"}, when: ZSUBJECT}", recovery, recovery)
	}
	for reason, replies := range map[string][]string{
		"Object Lock": {bucket, objects, `{s3.GetObjectLockConfiguration: {ObjectLockConfiguration: {ObjectLockEnabled: Enabled}}}`},
		"MFA delete":  {bucket, objects, `{s3.GetBucketVersioning: {MFADelete: Enabled}}`},
		"denies s3:DeleteBucket": {bucket, objects,
			`{s3.GetBucketPolicy: {Policy: '{"Statement": {"Effect": "Deny", "Principal": "*", "Action": "s3:*"}}'}}`},
		"access point web": {bucket, objects, `{s3control.ListAccessPoints: {AccessPointList: [{Name: web, Bucket: subject}]}}`,
			`{s3control.ListTagsForResource: {Tags: [{Key: "unsnarl:keep", Value: prod}]}}`},
		"signed with DNSSEC":   {zoneWith("DISABLED"), `{route53.GetDNSSEC: {Status: {ServeSignature: SIGNING}}}`},
		"accelerated recovery": {zoneWith("ENABLED")},
		"1 protected record": {zoneWith("DISABLED"),
			`{route53.ListResourceRecordSetProtections: {ResourceRecordSetProtections: [{RecordName: www.subject., RecordType: A}]}}`},
		"UPDATE_IN_PROGRESS": {fmt.Sprintf(stack, "StackStatus: UPDATE_IN_PROGRESS"),
			`{cloudformation.DescribeStacks: {Stacks: [{StackName: subject, StackId: subject/1, StackStatus: UPDATE_IN_PROGRESS}]},
      when: subject/1}`},
		"replicated across accounts": {`{secretsmanager.ListSecrets: {SecretList: [{Name: subject, ARN: ` + secret + `}]}}`,
			`{secretsmanager.DescribeSecret: {CrossAccountReplicas: [{ReplicaSecretARN: copy}]}, when: subject}`},
		"Lambda@Edge replicas": {fmt.Sprintf("{lambda.ListFunctions: {Functions: ["+lambda+", "+lambda+"]}}", "$LATEST", "1"),
			fmt.Sprintf("{lambda.GetFunction: {Configuration: "+lambda+"}, when: subject}", "$LATEST"),
			`{lambda.ListFunctions: {Functions: [{MasterArn: "arn:aws:lambda:us-east-1:123456789012:function:subject:1"}]},
      when: '"MasterRegion":"us-east-1"'}`},
	} {
		t.Run(reason, func(t *testing.T) {
			m := withReplies(t, replies...)
			m.WantHeld(m.Plan(IDs("subject").Allowing(graph.Data, graph.Breakage, graph.Unprotect)), "", reason)
		})
	}
}

func TestAStackWithoutItsRoleIsHeld(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	m.Alter = func(called api.Operation, _, _ any) error {
		if called.Name == "GetRole" {
			return &smithy.GenericAPIError{Code: "NoSuchEntity"}
		}
		return nil
	}
	m.WantHeld(m.Plan(IDs("web-stack")), "", "its service role, app, is gone")
}

func TestAStacksMembersGoOnItsOwnTerms(t *testing.T) {
	t.Parallel()
	const stack = `{StackName: subject, StackId: subject/1, StackStatus: CREATE_COMPLETE}`
	const inner = `{StackName: inner, StackId: inner/1, StackStatus: CREATE_COMPLETE, ParentId: subject/1}`
	m := withReplies(t, `{cloudformation.DescribeStacks: {Stacks: [`+stack+`, `+inner+`]}, when: '"StackName":null'}`,
		`{cloudformation.DescribeStacks: {Stacks: [`+stack+`]}, when: subject/1}`,
		`{cloudformation.ListStackResources: {StackResourceSummaries: [
      {LogicalResourceId: Inner, PhysicalResourceId: inner/1, ResourceType: "AWS::CloudFormation::Stack"},
      {LogicalResourceId: Token, PhysicalResourceId: app-secret, ResourceType: "AWS::SecretsManager::Secret"}]}, when: subject/1}`,
		`{cloudformation.GetTemplate: {TemplateBody: '{"Resources": {"Inner": {"DeletionPolicy": "Retain"}}}'}, when: subject/1}`)
	plan := m.Plan(IDs("subject").Allowing(graph.Data, graph.Breakage))
	if len(plan.Steps) != 1 || len(plan.Steps[0].Takes) != 1 || plan.Steps[0].Takes[0].Reversal != graph.ForGood {
		t.Fatalf("want the stack to take only its secret, and for good: %+v\n%s", plan.Steps, Holds(plan))
	}
	warnings := strings.Join(plan.Warnings, "\n")
	if !strings.Contains(warnings, "deletes it at once") || strings.Contains(warnings, "30 days") {
		t.Errorf("the review promises what CloudFormation does not do:\n%s", warnings)
	}
}

func TestARecordPointsAtWhatAnswersForIt(t *testing.T) {
	t.Parallel()
	record := func(name, target string) string {
		return fmt.Sprintf(`{route53.ListResourceRecordSets: {ResourceRecordSets: [{Name: %s, Type: CNAME, ResourceRecords: [{Value: %s}]}]},
      when: Z1}`, name, target)
	}
	m := withReplies(t, `{s3.ListBuckets: {Buckets: [{Name: docs.example.com}]}}`,
		record("docs.example.com.", "docs.example.com.s3-website-us-east-1.amazonaws.com"),
		record("sso.example.com.", "vendor-1.elb.us-east-1.amazonaws.com"))
	g := m.Scan()
	m.WantUsed(m.Find(g, "docs.example.com", "s3-bucket"), "record docs.example.com CNAME in example.com")
	m.WantUsed(m.Find(g, "Z3"), "record signed.example.com NS in example.com")
	m.WantUsed(m.Find(g, "Z1/_proof.example.com/CNAME"), "certificate example.com")
	far := m.Find(g, "sso.example.com")
	if far.Orphan != "" || !strings.Contains(far.Suspect, "another account") {
		t.Errorf("a record that may point into another account has the orphan reason %q and the suspicion %q", far.Orphan, far.Suspect)
	}
}

func TestAnAlarmIsOfferedToASweepAndHoldsNothing(t *testing.T) {
	t.Parallel()
	m := withReplies(t, `{s3.ListBuckets: {Buckets: [{Name: subject}]}}`,
		`{cloudwatch.DescribeAlarms: {
      MetricAlarms: [{AlarmName: size, Namespace: AWS/S3, MetricName: BucketSizeBytes, Dimensions: [{Name: BucketName, Value: subject}]},
        {AlarmName: "disk, full"}, {AlarmName: slow}],
      CompositeAlarms: [{AlarmName: quorum, AlarmRule: 'AT_LEAST(1, NOT OK, ("disk, full", slow))'}]}}`)
	g := m.Scan()
	m.WantBlocked(m.Find(g, "disk, full"), "the rule of alarm quorum")
	m.WantBlocked(m.Find(g, "slow"), "the rule of alarm quorum")
	plan := m.Plan(IDs("subject").WithSubtree())
	if len(plan.Steps) != 1 || len(plan.Offers) != 1 || plan.Offers[0].ID != "size" {
		t.Errorf("want the bucket alone, and its alarm on offer; steps %v, offers %v\n%s", plan.Steps, plan.Offers, Holds(plan))
	}
}

func TestAKeyHoldsWhatNoOneElseCouldManageOrRead(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	m.WantHeld(m.Plan(IDs("app-user")), graph.Breakage, "KMS key")
	m.WantBlocked(m.Find(m.Scan(), "11111111-1111-1111-1111-111111111111"), "bucket app-bucket cannot be read without")
}

func TestAnArchiveOfMessagesIsDataAndProtection(t *testing.T) {
	t.Parallel()
	m := withReplies(t, `{sns.ListTopics: {Topics: [{TopicArn: "arn:aws:sns:us-east-1:123456789012:orders.fifo"}]}}`,
		`{sns.GetTopicAttributes: {Attributes: {ArchivePolicy: '{"MessageRetentionPeriod": "30"}'}}, when: orders.fifo}`)
	m.WantHeld(m.Plan(IDs("orders.fifo").Allowing(graph.Unprotect)), graph.Data, "archive")
	m.WantHeld(m.Plan(IDs("orders.fifo").Allowing(graph.Data)), graph.Unprotect, "ArchivePolicy")
}

// writesOf deletes one resource of the fixtures, and returns the writes that this took.
func writesOf(m *Modelled, order Order, last string) string {
	m.Alter = func(called api.Operation, _, _ any) error {
		if called.Name == last {
			m.Withdraw("", "iam-user")
		}
		return nil
	}
	m.Run(m.Plan(order))
	return fmt.Sprint(m.Writes())
}

func TestAKeyThatXMLCannotCarryIsDeletedSingly(t *testing.T) {
	t.Parallel()
	m := withReplies(t, `{s3.ListBuckets: {Buckets: [{Name: subject}]}}`,
		`{s3.ListObjectVersions: {EncodingType: url, Versions: [{Key: bell%07}, {Key: a+b%2Bc}]}, when: subject}`)
	writes := writesOf(m, IDs("subject").Allowing(graph.Data), "DeleteBucket")
	single, batch, _ := strings.Cut(writes, "{DeleteObjects ")
	if !strings.Contains(single, `"bell\u0007"`) || !strings.Contains(batch, `"a b+c"`) || strings.Contains(batch, "bell") {
		t.Errorf("the writes were %s", writes)
	}
}

func TestAUsersVirtualDeviceGoesWithIt(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	writesOf(m, IDs("app-user").Allowing(graph.Breakage), "DeleteUser")
	if !slices.ContainsFunc(m.Writes(), func(w Written) bool { return w.Name == "DeleteVirtualMFADevice" }) {
		t.Errorf("the writes were %v", m.Writes())
	}
}

func TestTheInterfaceOfAnMSKTriggerBelongsToItsMapping(t *testing.T) {
	t.Parallel()
	const cluster = `"arn:aws:kafka:us-east-1:123456789012:cluster/clicks/1"`
	m := withReplies(t, `{lambda.ListEventSourceMappings: {EventSourceMappings: [{UUID: trigger, EventSourceArn: `+cluster+`,
      FunctionArn: "arn:aws:lambda:us-east-1:123456789012:function:app-function"}]}}`,
		`{kafka.ListClustersV2: {ClusterInfoList: [{ClusterName: clicks, ClusterArn: `+cluster+`,
      Provisioned: {BrokerNodeGroupInfo: {ClientSubnets: [subnet-0000c11c], SecurityGroups: [sg-0000c11c]}}}]}}`,
		`{ec2.DescribeNetworkInterfaces: {NetworkInterfaces: [{NetworkInterfaceId: eni-0000c11c, InterfaceType: lambda, Status: in-use,
      Description: AWS Lambda VPC ENI-clicks, SubnetId: subnet-0000c11c, Groups: [{GroupId: sg-0000c11c}], RequesterManaged: true,
      Attachment: {Status: attached, InstanceOwnerId: amazon-aws}}]}}`)
	whole := m.Find(m.Scan(), "eni-0000c11c").Whole()
	if whole == nil || whole.ID != "trigger" {
		t.Errorf("the interface belongs to %v", whole)
	}
}

func TestOnlyTheNewerReplicaOfAGlobalTableIsFreeOnItsFirstDay(t *testing.T) {
	t.Parallel()
	m := withReplies(t, `{dynamodb.ListTables: {TableNames: [subject]}}`,
		`{dynamodb.DescribeTable: {Table: {TableName: subject, CreationDateTime: "`+hoursAgo(100)+`", Replicas: [{RegionName: eu-west-1}]}},
      when: subject}`)
	m.Alter = func(_ api.Operation, _, out any) error {
		// The fixtures have nothing in other regions.
		reply, ok := out.(*dynamodb.DescribeTableOutput)
		if ok && reply.Table == nil {
			reply.Table = &tabletypes.TableDescription{CreationDateTime: new(time.Now().Add(-time.Hour))}
		}
		return nil
	}
	m.WantHeld(m.Plan(IDs("subject").Allowing(graph.Data)), "", "its replica in eu-west-1 is less than a day old")
}
