//go:build moto

package moto

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"

	cfn "github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	alarmschemas "github.com/aws/aws-sdk-go-v2/service/cloudwatch/schemas"
	alarmtypes "github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	tabletypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	secrets "github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

func TestFunctionQueueAndTopic(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, n := t.Context(), newNetwork(t, cfg)
	functions, queues, topics := lambda.NewFromConfig(cfg), sqs.NewFromConfig(cfg), sns.NewFromConfig(cfg)
	const queueARN = "arn:aws:sqs:us-east-1:123456789012:"
	failed := Must(queues.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: new("failed")}))(t).QueueUrl
	Must(queues.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: failed, MessageBody: new("lost")}))(t)
	Must(queues.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: new("jobs"),
		Attributes: map[string]string{"RedrivePolicy": `{"deadLetterTargetArn":"` + queueARN + `failed","maxReceiveCount":3}`}}))(t)
	topic := Must(topics.CreateTopic(ctx, &sns.CreateTopicInput{Name: new("uploads")}))(t).TopicArn
	Must(topics.Subscribe(ctx, &sns.SubscribeInput{TopicArn: topic, Protocol: new("sqs"), Endpoint: new(queueARN + "jobs")}))(t)
	var code bytes.Buffer
	if err := zip.NewWriter(&code).Close(); err != nil {
		t.Fatal(err)
	}
	Must(functions.CreateFunction(ctx, &lambda.CreateFunctionInput{FunctionName: new("resize"), Role: new(newRole(t, cfg, "resizer")),
		Runtime: lambdatypes.RuntimePython312,
		Handler: new("main.run"), Code: &lambdatypes.FunctionCode{ZipFile: code.Bytes()}, Publish: true, Tags: map[string]string{"team": "media"},
		Environment: &lambdatypes.Environment{Variables: map[string]string{"TOKEN": "hush"}},
		VpcConfig:   &lambdatypes.VpcConfig{SubnetIds: n.subnets, SecurityGroupIds: []string{n.group}}}))(t)
	Must(functions.CreateEventSourceMapping(ctx,
		&lambda.CreateEventSourceMappingInput{FunctionName: new("resize"), EventSourceArn: new(queueARN + "jobs")}))(t)

	g := w.Scan()
	w.Conform(g)
	if f := w.Find(g, "resize"); f.Tags["team"] != "media" || f.Created.IsZero() || bytes.Contains(f.Raw, []byte("hush")) {
		t.Errorf("want the function's tags and date, and not its environment: %+v %s", f.Resource, f.Raw)
	}
	w.WantBlocked(w.Find(g, n.group), "function resize")
	w.WantUsed(w.Find(g, "resizer"), "function resize")
	w.WantUsed(w.Find(g, "failed"), "queue jobs")
	w.WantUsed(w.Find(g, "jobs"), "subscription uploads to sqs jobs")
	w.WantUsed(w.Find(g, "jobs"), "event source mapping jobs to resize")
	w.WantGone(w.Remove(IDs(n.vpc).WithSubtree()))
	w.WantHeld(w.Plan(IDs("uploads", "jobs", "failed")), graph.Data, "about 1 message")
	w.WantGone(w.Remove(IDs("uploads", "jobs", "failed").Allowing(graph.Data)))
}

func TestKeyAndWhatItEncrypts(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, keys, vault, images := t.Context(), kms.NewFromConfig(cfg), secrets.NewFromConfig(cfg), ecr.NewFromConfig(cfg)
	key := Must(keys.CreateKey(ctx, &kms.CreateKeyInput{}))(t).KeyMetadata
	Must(keys.CreateAlias(ctx, &kms.CreateAliasInput{AliasName: new("alias/shop"), TargetKeyId: key.KeyId}))(t)
	Must(vault.CreateSecret(ctx, &secrets.CreateSecretInput{Name: new("token"), SecretString: new("hush"), KmsKeyId: new("alias/shop")}))(t)
	Must(dynamodb.NewFromConfig(cfg).CreateTable(ctx,
		&dynamodb.CreateTableInput{TableName: new("carts"), BillingMode: tabletypes.BillingModePayPerRequest,
			KeySchema:                 []tabletypes.KeySchemaElement{{AttributeName: new("id"), KeyType: tabletypes.KeyTypeHash}},
			AttributeDefinitions:      []tabletypes.AttributeDefinition{{AttributeName: new("id"), AttributeType: tabletypes.ScalarAttributeTypeS}},
			SSESpecification:          &tabletypes.SSESpecification{Enabled: new(true), KMSMasterKeyId: key.Arn},
			DeletionProtectionEnabled: new(true)}))(t)
	Must(images.CreateRepository(ctx, &ecr.CreateRepositoryInput{RepositoryName: new("storefront")}))(t)
	Must(images.PutImage(ctx, &ecr.PutImageInput{RepositoryName: new("storefront"), ImageTag: new("v1"),
		ImageManifest: new(`{"schemaVersion":2,"mediaType":"application/vnd.docker.distribution.manifest.v2+json","layers":[]}`)}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantUsed(w.Find(g, "alias/shop"), "secret token")
	w.WantUsed(w.Find(g, "alias/shop"), "table carts")
	for _, name := range []string{"alias/shop", "token"} {
		if notes := strings.Join(w.Find(g, name).Notes, "; "); !strings.Contains(notes, "30 days") {
			t.Errorf("the notes of %s give no recovery window: %s", name, notes)
		}
	}
	all := IDs("alias/shop", "token", "carts", "storefront")
	w.WantHeld(w.Plan(all), graph.Data, "repository storefront: it holds data: 1 image")
	w.WantHeld(w.Plan(all.Allowing(graph.Data)), graph.Unprotect, "table carts")
	w.WantGone(w.Remove(all.Allowing(graph.Data, graph.Unprotect)))
	if state := Must(keys.DescribeKey(ctx,
		&kms.DescribeKeyInput{KeyId: key.KeyId}))(t).KeyMetadata.KeyState; state != kmstypes.KeyStatePendingDeletion {
		t.Errorf("the key is %s, want its deletion pending", state)
	}
	Must(vault.RestoreSecret(ctx, &secrets.RestoreSecretInput{SecretId: new("token")}))(t)
}

func TestAlarms(t *testing.T) {
	w, cfg := onMoto(t)
	c := cloudwatch.NewFromConfig(cfg, func(o *cloudwatch.Options) { o.Protocol = awsjson.New10(alarmschemas.GraniteServiceVersion20100801) })
	topic := Must(sns.NewFromConfig(cfg).CreateTopic(t.Context(), &sns.CreateTopicInput{Name: new("pager")}))(t).TopicArn
	Must(c.PutMetricAlarm(t.Context(), &cloudwatch.PutMetricAlarmInput{AlarmName: new("busy"), Namespace: new("AWS/EC2"),
		MetricName: new("CPUUtilization"), Statistic: alarmtypes.StatisticAverage,
		Period: new(int32(60)), EvaluationPeriods: new(int32(1)), Threshold: new(90.0),
		ComparisonOperator: alarmtypes.ComparisonOperatorGreaterThanThreshold, AlarmActions: []string{*topic}}))(t)
	g := w.Scan()
	w.Conform(g)
	w.WantUsed(w.Find(g, "pager"), "alarm busy")
	w.WantGone(w.Remove(IDs("busy", "pager")))
}

func TestUsersAndGroups(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, user, group := t.Context(), iam.NewFromConfig(cfg), new("deployer"), new("builders")
	policy := Must(c.CreatePolicy(ctx, &iam.CreatePolicyInput{PolicyName: new("reader"), PolicyDocument: new(anyPolicy)}))(t).Policy.Arn
	Must(c.CreateUser(ctx, &iam.CreateUserInput{UserName: user}))(t)
	Must(c.CreateGroup(ctx, &iam.CreateGroupInput{GroupName: group}))(t)
	Must(c.AddUserToGroup(ctx, &iam.AddUserToGroupInput{UserName: user, GroupName: group}))(t)
	Must(c.AttachUserPolicy(ctx, &iam.AttachUserPolicyInput{UserName: user, PolicyArn: policy}))(t)
	Must(c.AttachGroupPolicy(ctx, &iam.AttachGroupPolicyInput{GroupName: group, PolicyArn: policy}))(t)
	Must(c.PutUserPolicy(ctx, &iam.PutUserPolicyInput{UserName: user, PolicyName: new("inline"), PolicyDocument: new(anyPolicy)}))(t)
	Must(c.PutGroupPolicy(ctx, &iam.PutGroupPolicyInput{GroupName: group, PolicyName: new("inline"), PolicyDocument: new(anyPolicy)}))(t)
	Must(c.CreateAccessKey(ctx, &iam.CreateAccessKeyInput{UserName: user}))(t)
	Must(c.CreateLoginProfile(ctx, &iam.CreateLoginProfileInput{UserName: user, Password: new("not-a-password")}))(t)
	Must(c.UploadSSHPublicKey(ctx, &iam.UploadSSHPublicKeyInput{UserName: user, SSHPublicKeyBody: new("ssh-rsa AAAA")}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, *group), "user deployer is in")
	w.WantBlocked(w.Find(g, *policy), "attached to group builders")
	w.WantHeld(w.Plan(IDs(*group)), graph.Breakage, "user deployer stays")
	w.WantHeld(w.Plan(IDs(*user)), graph.Breakage, "console password")
	all := IDs(*user, *group, *policy).Allowing(graph.Breakage)
	const keys = "for id in $(aws iam list-access-keys --user-name deployer " +
		"--query 'AccessKeyMetadata[].AccessKeyId || `[]`' --output text); do " +
		`aws iam delete-access-key --user-name deployer --access-key-id "$id"; done`
	if script := Must(aws.Script(w.PlanIn(g, all)))(t); !strings.Contains(script, keys) ||
		!strings.Contains(script, `delete-ssh-public-key --user-name deployer --ssh-public-key-id "$id"`) {
		t.Errorf("the script leaves the user's keys:\n%s", script)
	}
	w.WantGone(w.Remove(all))
}

func TestOIDCProvider(t *testing.T) {
	w, cfg := onMoto(t)
	c := iam.NewFromConfig(cfg)
	provider := *Must(c.CreateOpenIDConnectProvider(t.Context(),
		&iam.CreateOpenIDConnectProviderInput{Url: new("https://oidc.example.com/id/1")}))(t).OpenIDConnectProviderArn
	trust := `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Federated":"` + provider +
		`"},"Action":"sts:AssumeRoleWithWebIdentity"}]}`
	Must(c.CreateRole(t.Context(), &iam.CreateRoleInput{RoleName: new("pod"), AssumeRolePolicyDocument: &trust}))(t)
	w.Conform(w.Scan())
	w.WantHeld(w.Plan(IDs(provider)), graph.Breakage, "role pod")
	w.Remove(IDs("pod"))
	if w.Find(w.Scan(), provider).Suspect == "" {
		t.Error("a provider that no role trusts is no suspect")
	}
	w.WantGone(w.Remove(IDs(provider)))
}

func TestStack(t *testing.T) {
	w, cfg := onMoto(t)
	Must(cfn.NewFromConfig(cfg).CreateStack(t.Context(), &cfn.CreateStackInput{StackName: new("app"), TemplateBody: new(`
Resources:
  Events: {Type: "AWS::Logs::LogGroup", Properties: {LogGroupName: events}}
  Network: {Type: "AWS::EC2::VPC", Properties: {CidrBlock: 10.0.0.0/16}}
`)}))(t)
	stream := &logs.CreateLogStreamInput{LogGroupName: new("events"), LogStreamName: new("first")}
	Must(logs.NewFromConfig(cfg).CreateLogStream(t.Context(), stream))(t)
	w.Conform(w.Scan())
	w.WantHeld(w.Plan(IDs("events")), graph.Breakage, "stack app stays and manages it")
	w.WantHeld(w.Plan(IDs("app")), graph.Data, "log group events")
	receipt := w.Remove(IDs("app").Allowing(graph.Data))
	if !slices.ContainsFunc(receipt.Deleted, func(item graph.Item) bool { return item.Kind == "vpc" }) {
		t.Errorf("the stack's VPC is not among %v", receipt.Deleted)
	}
	w.WantGone(receipt)
}
