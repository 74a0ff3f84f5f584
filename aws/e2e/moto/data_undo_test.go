//go:build moto

package moto

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/schemas"
	alarmtypes "github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	tabletypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	dnstypes "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	secrets "github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
	"unsnarl/graph/run"
)

const (
	readsOneFolder = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"arn:aws:s3:::a/b+c 100%"}]}`
	inboxARN       = "arn:aws:sqs:us-east-1:123456789012:inbox"
)

func wantRestored(t *testing.T, receipt run.Receipt, count int) {
	t.Helper()
	if len(receipt.Restored) != count {
		t.Errorf("restored %v, want %d; for good: %v", receipt.Restored, count, receipt.Lost)
	}
}

func newInbox(t *testing.T, cfg sdk.Config) {
	Must(sqs.NewFromConfig(cfg).CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: new("inbox")}))(t)
}

func TestIdentitiesComeBack(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, name, document := t.Context(), iam.NewFromConfig(cfg), new("deploy"), new(readsOneFolder)
	tags := []iamtypes.Tag{{Key: new("team"), Value: new("data")}}
	policy := Must(c.CreatePolicy(ctx, &iam.CreatePolicyInput{PolicyName: new("reader"), PolicyDocument: document, Tags: tags}))(t).Policy.Arn
	provider := Must(c.CreateOpenIDConnectProvider(ctx, &iam.CreateOpenIDConnectProviderInput{Url: new("https://oidc.example.com"),
		ClientIDList: []string{"sts"}, Tags: tags}))(t).OpenIDConnectProviderArn
	trust := `{"Statement":[{"Effect":"Allow","Principal":{"Federated":"` + *provider + `"},"Action":"sts:AssumeRoleWithWebIdentity"}]}`
	Must(c.CreateRole(ctx, &iam.CreateRoleInput{RoleName: name, AssumeRolePolicyDocument: &trust, Path: new("/ci/"), Tags: tags,
		Description: new("deploys"), MaxSessionDuration: new(int32(7200))}))(t)
	Must(c.PutRolePolicy(ctx, &iam.PutRolePolicyInput{RoleName: name, PolicyName: new("own"), PolicyDocument: document}))(t)
	Must(c.AttachRolePolicy(ctx, &iam.AttachRolePolicyInput{RoleName: name, PolicyArn: policy}))(t)
	Must(c.CreateInstanceProfile(ctx, &iam.CreateInstanceProfileInput{InstanceProfileName: new("runner"), Tags: tags}))(t)
	Must(c.AddRoleToInstanceProfile(ctx, &iam.AddRoleToInstanceProfileInput{InstanceProfileName: new("runner"), RoleName: name}))(t)
	Must(c.CreateUser(ctx, &iam.CreateUserInput{UserName: new("ann"), Tags: tags}))(t)
	Must(c.AttachUserPolicy(ctx, &iam.AttachUserPolicyInput{UserName: new("ann"), PolicyArn: policy}))(t)
	Must(c.CreateGroup(ctx, &iam.CreateGroupInput{GroupName: new("staff")}))(t)
	Must(c.PutGroupPolicy(ctx, &iam.PutGroupPolicyInput{GroupName: new("staff"), PolicyName: new("own"), PolicyDocument: document}))(t)
	Must(c.AttachGroupPolicy(ctx, &iam.AttachGroupPolicyInput{GroupName: new("staff"), PolicyArn: policy}))(t)
	Must(c.AddUserToGroup(ctx, &iam.AddUserToGroupInput{GroupName: new("staff"), UserName: new("ann")}))(t)

	all := IDs("deploy", "runner", "ann", "staff", *policy, *provider)
	// A role and its profile describe each other with ids that are new. Their attachment is compared as it comes back.
	wantRestored(t, w.RoundTrip(all, "InstanceProfileList"), 11)
	inline := Must(c.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: name, PolicyName: new("own")}))(t).PolicyDocument
	if !strings.Contains(*inline, "b+c 100%") && !strings.Contains(*inline, "b%2Bc%20100%25") {
		t.Errorf("the role's policy came back as %s", *inline)
	}
}

func TestAKeyAndASecretComeBackWithTheirData(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, keys, vault := t.Context(), kms.NewFromConfig(cfg), secrets.NewFromConfig(cfg)
	key := Must(keys.CreateKey(ctx, &kms.CreateKeyInput{}))(t).KeyMetadata.KeyId
	Must(keys.CreateAlias(ctx, &kms.CreateAliasInput{AliasName: new("alias/shop"), TargetKeyId: key}))(t)
	Must(vault.CreateSecret(ctx, &secrets.CreateSecretInput{Name: new("token"), SecretString: new("hush"), KmsKeyId: key}))(t)
	both := IDs("alias/shop", "token").Allowing(graph.Data)
	for _, step := range w.Plan(both).Steps {
		if step.Reversal != graph.Undoable {
			t.Errorf("the review says %q of %s", step.Reversal, step.Title)
		}
	}
	wantRestored(t, w.RoundTrip(both), 3)
}

func TestATableComesBackFromItsBackup(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, name := t.Context(), dynamodb.NewFromConfig(cfg), new("carts")
	item := map[string]tabletypes.AttributeValue{"id": &tabletypes.AttributeValueMemberS{Value: "1"}}
	Must(c.CreateTable(ctx, &dynamodb.CreateTableInput{TableName: name, BillingMode: tabletypes.BillingModePayPerRequest,
		KeySchema:            []tabletypes.KeySchemaElement{{AttributeName: new("id"), KeyType: tabletypes.KeyTypeHash}},
		AttributeDefinitions: []tabletypes.AttributeDefinition{{AttributeName: new("id"), AttributeType: tabletypes.ScalarAttributeTypeS}}}))(t)
	Must(c.UpdateTimeToLive(ctx, &dynamodb.UpdateTimeToLiveInput{TableName: name,
		TimeToLiveSpecification: &tabletypes.TimeToLiveSpecification{Enabled: new(true), AttributeName: new("until")}}))(t)
	Must(c.PutItem(ctx, &dynamodb.PutItemInput{TableName: name, Item: item}))(t)
	order := IDs("carts").Allowing(graph.Data)
	order.Snapshot = new(true)
	// A backup holds the billing mode and the warm throughput, and moto forgets them.
	wantRestored(t, w.RoundTrip(order), 1)
	if Must(c.GetItem(ctx, &dynamodb.GetItemInput{TableName: name, Key: item}))(t).Item == nil {
		t.Error("its item is not back")
	}
}

func TestATopicAnAlarmAndALogGroupComeBack(t *testing.T) {
	w, cfg := onMoto(t)
	newInbox(t, cfg)
	ctx, topics, groups := t.Context(), sns.NewFromConfig(cfg), logs.NewFromConfig(cfg)
	topic := Must(topics.CreateTopic(ctx, &sns.CreateTopicInput{Name: new("pager"), Attributes: map[string]string{"DisplayName": "P"}}))(t)
	Must(topics.Subscribe(ctx, &sns.SubscribeInput{TopicArn: topic.TopicArn, Protocol: new("sqs"), Endpoint: new(inboxARN),
		Attributes: map[string]string{"RawMessageDelivery": "true"}}))(t)
	Must(topics.Subscribe(ctx, &sns.SubscribeInput{TopicArn: topic.TopicArn, Protocol: new("sms"), Endpoint: new("+15550100")}))(t)
	alarms := cloudwatch.NewFromConfig(cfg, func(o *cloudwatch.Options) { o.Protocol = awsjson.New10(schemas.GraniteServiceVersion20100801) })
	Must(alarms.PutMetricAlarm(ctx, &cloudwatch.PutMetricAlarmInput{AlarmName: new("backlog"), AlarmActions: []string{*topic.TopicArn},
		Namespace: new("AWS/SQS"), MetricName: new("NumberOfMessagesSent"), Statistic: alarmtypes.StatisticSum, Period: new(int32(60)),
		Dimensions: []alarmtypes.Dimension{{Name: new("QueueName"), Value: new("inbox")}}, EvaluationPeriods: new(int32(2)),
		Threshold: new(5.0), ComparisonOperator: alarmtypes.ComparisonOperatorGreaterThanThreshold}))(t)
	Must(groups.CreateLogGroup(ctx, &logs.CreateLogGroupInput{LogGroupName: new("/app/events"), Tags: map[string]string{"team": "data"}}))(t)
	Must(groups.PutRetentionPolicy(ctx, &logs.PutRetentionPolicyInput{LogGroupName: new("/app/events"), RetentionInDays: new(int32(7))}))(t)

	receipt := w.RoundTrip(IDs("pager", "backlog", "/app/events").Allowing(graph.Data))
	wantRestored(t, receipt, 4)
	if len(receipt.Lost) != 1 || !strings.Contains(receipt.Lost[0].Title, "pager to sms") {
		t.Errorf("want only the phone number lost, which is not journalled: %v", receipt.Lost)
	}
	w.WantGone(w.Remove(IDs("pager to sqs inbox")))
}

func TestABucketComesBackWithItsSettings(t *testing.T) {
	w, cfg := onMoto(t)
	newInbox(t, cfg)
	ctx, name := t.Context(), new("uploads")
	c := s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = true })
	Must(c.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: name}))(t)
	Must(c.PutBucketTagging(ctx, &s3.PutBucketTaggingInput{Bucket: name,
		Tagging: &s3types.Tagging{TagSet: []s3types.Tag{{Key: new("team"), Value: new("data")}}}}))(t)
	Must(c.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{Bucket: name,
		VersioningConfiguration: &s3types.VersioningConfiguration{Status: s3types.BucketVersioningStatusEnabled}}))(t)
	Must(c.PutBucketCors(ctx, &s3.PutBucketCorsInput{Bucket: name, CORSConfiguration: &s3types.CORSConfiguration{
		CORSRules: []s3types.CORSRule{{AllowedMethods: []string{"GET"}, AllowedOrigins: []string{"*"}}}}}))(t)
	to := func(id string, event s3types.Event) s3types.QueueConfiguration {
		return s3types.QueueConfiguration{Id: &id, QueueArn: new(inboxARN), Events: []s3types.Event{event}}
	}
	Must(c.PutBucketNotificationConfiguration(ctx, &s3.PutBucketNotificationConfigurationInput{Bucket: name,
		NotificationConfiguration: &s3types.NotificationConfiguration{
			QueueConfigurations: []s3types.QueueConfiguration{to("made", "s3:ObjectCreated:*"), to("lost", "s3:ObjectRemoved:*")}}}))(t)
	Must(c.PutObject(ctx, &s3.PutObjectInput{Bucket: name, Key: new("a b+c/100%"), Body: strings.NewReader("x")}))(t)

	w.WantUsed(w.Find(w.Scan(), "inbox"), "bucket notification uploads to inbox")
	w.ParkAndWake(IDs("uploads"), nil)
	wantRestored(t, w.RoundTrip(IDs("uploads").Allowing(graph.Data)), 3)
	w.WantGone(w.Remove(IDs("uploads/made")))
	w.Find(w.Scan(), "uploads/lost")
}

func TestAZoneComesBackWithItsRecordsAndVPCs(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, first, second := t.Context(), route53.NewFromConfig(cfg), newNetwork(t, cfg).vpc, newNetwork(t, cfg).vpc
	zone := Must(c.CreateHostedZone(ctx, &route53.CreateHostedZoneInput{Name: new("corp.internal."), CallerReference: new("1"),
		HostedZoneConfig: &dnstypes.HostedZoneConfig{PrivateZone: true, Comment: new("offices")},
		VPC:              &dnstypes.VPC{VPCId: &first, VPCRegion: "us-east-1"}}))(t).HostedZone
	Must(c.AssociateVPCWithHostedZone(ctx, &route53.AssociateVPCWithHostedZoneInput{HostedZoneId: zone.Id,
		VPC: &dnstypes.VPC{VPCId: &second, VPCRegion: "us-east-1"}}))(t)
	check := Must(c.CreateHealthCheck(ctx, &route53.CreateHealthCheckInput{CallerReference: new("1"),
		HealthCheckConfig: &dnstypes.HealthCheckConfig{Type: "TCP", IPAddress: new("192.0.2.1"), Port: new(int32(22))}}))(t).HealthCheck.Id
	record := &dnstypes.ResourceRecordSet{Name: new("db.corp.internal."), Type: "A", TTL: new(int64(60)), HealthCheckId: check,
		SetIdentifier: new("one"), Weight: new(int64(1)), ResourceRecords: []dnstypes.ResourceRecord{{Value: new("192.0.2.1")}}}
	Must(c.ChangeResourceRecordSets(ctx, &route53.ChangeResourceRecordSetsInput{HostedZoneId: zone.Id,
		ChangeBatch: &dnstypes.ChangeBatch{Changes: []dnstypes.Change{{Action: "CREATE", ResourceRecordSet: record}}}}))(t)

	w.Conform(w.Scan())
	w.RoundTrip(IDs("corp.internal", *check).Allowing(graph.Data))
	restored := w.Scan()
	w.Find(restored, "corp.internal in "+first)
	w.WantBlocked(w.Find(restored, second), "zone association corp.internal")
	w.WantGone(w.Remove(IDs(second).WithSubtree()))
	g := w.Scan()
	w.WantUsed(w.Find(g, first), "hosted zone corp.internal")
	w.WantGone(w.Remove(IDs(w.Find(g, "db.corp.internal").Links[2].To.ID).Allowing(graph.Breakage)))
}

func TestAFunctionIsParkedAndItsMappingComesBack(t *testing.T) {
	w, cfg := onMoto(t)
	newInbox(t, cfg)
	ctx, c, name := t.Context(), lambda.NewFromConfig(cfg), new("resize")
	var code bytes.Buffer
	err := zip.NewWriter(&code).Close()
	if err != nil {
		t.Fatal(err)
	}
	layer := Must(c.PublishLayerVersion(ctx, &lambda.PublishLayerVersionInput{LayerName: new("tools"),
		Content: &lambdatypes.LayerVersionContentInput{ZipFile: code.Bytes()}}))(t).LayerVersionArn
	Must(c.CreateFunction(ctx, &lambda.CreateFunctionInput{FunctionName: name, Role: new(newRole(t, cfg, "resizer")), Layers: []string{*layer},
		Runtime: lambdatypes.RuntimePython312, Handler: new("main.run"), Code: &lambdatypes.FunctionCode{ZipFile: code.Bytes()}}))(t)
	Must(c.PutFunctionConcurrency(ctx, &lambda.PutFunctionConcurrencyInput{FunctionName: name,
		ReservedConcurrentExecutions: new(int32(3))}))(t)
	mapping := Must(c.CreateEventSourceMapping(ctx, &lambda.CreateEventSourceMappingInput{FunctionName: name, EventSourceArn: new(inboxARN),
		BatchSize: new(int32(5))}))(t).UUID
	reserved := func() int32 {
		return *Must(c.GetFunctionConcurrency(ctx, &lambda.GetFunctionConcurrencyInput{FunctionName: name}))(t).ReservedConcurrentExecutions
	}

	w.ParkAndWake(IDs("resize"), func(*graph.Graph) {
		if reserved() != 0 {
			t.Error("the parked function can still run")
		}
	})
	if reserved() != 3 {
		t.Errorf("it woke with a concurrency of %d, want 3", reserved())
	}
	w.ParkAndWake(IDs(*mapping), nil)
	wantRestored(t, w.RoundTrip(IDs(*mapping)), 1)
	w.WantHeld(w.Plan(IDs(*layer)), graph.Breakage, "function resize")
	w.WantGone(w.Remove(IDs("resize", *layer)))
}
