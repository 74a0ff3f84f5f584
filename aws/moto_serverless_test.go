//go:build moto

package aws_test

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
	"unsnarl/graph"
)

func TestMotoFunctionQueueAndTopic(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, n := t.Context(), newNetwork(t, cfg)
	functions, queues, topics := lambda.NewFromConfig(cfg), sqs.NewFromConfig(cfg), sns.NewFromConfig(cfg)
	const queueARN = "arn:aws:sqs:us-east-1:123456789012:"
	failed := must(queues.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: new("failed")}))(t).QueueUrl
	must(queues.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: failed, MessageBody: new("lost")}))(t)
	must(queues.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: new("jobs"),
		Attributes: map[string]string{"RedrivePolicy": `{"deadLetterTargetArn":"` + queueARN + `failed","maxReceiveCount":3}`}}))(t)
	topic := must(topics.CreateTopic(ctx, &sns.CreateTopicInput{Name: new("uploads")}))(t).TopicArn
	must(topics.Subscribe(ctx, &sns.SubscribeInput{TopicArn: topic, Protocol: new("sqs"), Endpoint: new(queueARN + "jobs")}))(t)
	var code bytes.Buffer
	if err := zip.NewWriter(&code).Close(); err != nil {
		t.Fatal(err)
	}
	must(functions.CreateFunction(ctx, &lambda.CreateFunctionInput{FunctionName: new("resize"), Role: new(newRole(t, cfg, "resizer")), Runtime: lambdatypes.RuntimePython312,
		Handler: new("main.run"), Code: &lambdatypes.FunctionCode{ZipFile: code.Bytes()}, Publish: true, Tags: map[string]string{"team": "media"},
		Environment: &lambdatypes.Environment{Variables: map[string]string{"TOKEN": "hush"}},
		VpcConfig:   &lambdatypes.VpcConfig{SubnetIds: n.subnets, SecurityGroupIds: []string{n.group}}}))(t)
	must(functions.CreateEventSourceMapping(ctx, &lambda.CreateEventSourceMappingInput{FunctionName: new("resize"), EventSourceArn: new(queueARN + "jobs")}))(t)

	g := w.scan()
	w.conform(g)
	if f := w.find(g, "resize"); f.Tags["team"] != "media" || f.Created.IsZero() || bytes.Contains(f.Raw, []byte("hush")) {
		t.Errorf("want the function's tags and date, and not its environment: %+v %s", f.Resource, f.Raw)
	}
	w.wantBlocked(w.find(g, n.group), "function resize")
	w.wantUsed(w.find(g, "resizer"), "function resize")
	w.wantUsed(w.find(g, "failed"), "queue jobs")
	w.wantUsed(w.find(g, "jobs"), "topic uploads")
	w.wantUsed(w.find(g, "jobs"), "event source mapping jobs to resize")
	w.wantGone(w.remove(ids(n.vpc).subtree()))
	w.wantHeld(w.plan(ids("uploads", "jobs", "failed")), graph.Data, "about 1 message")
	w.wantGone(w.remove(ids("uploads", "jobs", "failed").allow(graph.Data)))
}

func TestMotoKeyAndWhatItEncrypts(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, keys, vault, images := t.Context(), kms.NewFromConfig(cfg), secrets.NewFromConfig(cfg), ecr.NewFromConfig(cfg)
	key := must(keys.CreateKey(ctx, &kms.CreateKeyInput{}))(t).KeyMetadata
	must(keys.CreateAlias(ctx, &kms.CreateAliasInput{AliasName: new("alias/shop"), TargetKeyId: key.KeyId}))(t)
	must(vault.CreateSecret(ctx, &secrets.CreateSecretInput{Name: new("token"), SecretString: new("hush"), KmsKeyId: new("alias/shop")}))(t)
	must(dynamodb.NewFromConfig(cfg).CreateTable(ctx, &dynamodb.CreateTableInput{TableName: new("carts"), BillingMode: tabletypes.BillingModePayPerRequest,
		KeySchema:            []tabletypes.KeySchemaElement{{AttributeName: new("id"), KeyType: tabletypes.KeyTypeHash}},
		AttributeDefinitions: []tabletypes.AttributeDefinition{{AttributeName: new("id"), AttributeType: tabletypes.ScalarAttributeTypeS}},
		SSESpecification:     &tabletypes.SSESpecification{Enabled: new(true), KMSMasterKeyId: key.Arn}, DeletionProtectionEnabled: new(true)}))(t)
	must(images.CreateRepository(ctx, &ecr.CreateRepositoryInput{RepositoryName: new("storefront")}))(t)
	must(images.PutImage(ctx, &ecr.PutImageInput{RepositoryName: new("storefront"), ImageTag: new("v1"),
		ImageManifest: new(`{"schemaVersion":2,"mediaType":"application/vnd.docker.distribution.manifest.v2+json","layers":[]}`)}))(t)

	g := w.scan()
	w.conform(g)
	w.wantUsed(w.find(g, "alias/shop"), "secret token")
	w.wantUsed(w.find(g, "alias/shop"), "table carts")
	for _, name := range []string{"alias/shop", "token"} {
		if notes := strings.Join(w.find(g, name).Notes, "; "); !strings.Contains(notes, "30 days") {
			t.Errorf("the notes of %s give no recovery window: %s", name, notes)
		}
	}
	all := ids("alias/shop", "token", "carts", "storefront")
	w.wantHeld(w.plan(all), graph.Data, "repository storefront: it holds data: 1 image")
	w.wantHeld(w.plan(all.allow(graph.Data)), graph.Unprotect, "table carts")
	w.wantGone(w.remove(all.allow(graph.Data, graph.Unprotect)))
	if state := must(keys.DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: key.KeyId}))(t).KeyMetadata.KeyState; state != kmstypes.KeyStatePendingDeletion {
		t.Errorf("the key is %s, want its deletion pending", state)
	}
	must(vault.RestoreSecret(ctx, &secrets.RestoreSecretInput{SecretId: new("token")}))(t)
}

func TestMotoAlarms(t *testing.T) {
	w, cfg := onMoto(t)
	c := cloudwatch.NewFromConfig(cfg, func(o *cloudwatch.Options) { o.Protocol = awsjson.New10(alarmschemas.GraniteServiceVersion20100801) })
	topic := must(sns.NewFromConfig(cfg).CreateTopic(t.Context(), &sns.CreateTopicInput{Name: new("pager")}))(t).TopicArn
	must(c.PutMetricAlarm(t.Context(), &cloudwatch.PutMetricAlarmInput{AlarmName: new("busy"), Namespace: new("AWS/EC2"), MetricName: new("CPUUtilization"), Statistic: alarmtypes.StatisticAverage,
		Period: new(int32(60)), EvaluationPeriods: new(int32(1)), Threshold: new(90.0), ComparisonOperator: alarmtypes.ComparisonOperatorGreaterThanThreshold, AlarmActions: []string{*topic}}))(t)
	g := w.scan()
	w.conform(g)
	w.wantUsed(w.find(g, "pager"), "alarm busy")
	w.wantGone(w.remove(ids("busy", "pager")))
}

func TestMotoUsersAndGroups(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, user, group := t.Context(), iam.NewFromConfig(cfg), new("deployer"), new("builders")
	policy := must(c.CreatePolicy(ctx, &iam.CreatePolicyInput{PolicyName: new("reader"), PolicyDocument: new(anyPolicy)}))(t).Policy.Arn
	must(c.CreateUser(ctx, &iam.CreateUserInput{UserName: user}))(t)
	must(c.CreateGroup(ctx, &iam.CreateGroupInput{GroupName: group}))(t)
	must(c.AddUserToGroup(ctx, &iam.AddUserToGroupInput{UserName: user, GroupName: group}))(t)
	must(c.AttachUserPolicy(ctx, &iam.AttachUserPolicyInput{UserName: user, PolicyArn: policy}))(t)
	must(c.AttachGroupPolicy(ctx, &iam.AttachGroupPolicyInput{GroupName: group, PolicyArn: policy}))(t)
	must(c.PutUserPolicy(ctx, &iam.PutUserPolicyInput{UserName: user, PolicyName: new("inline"), PolicyDocument: new(anyPolicy)}))(t)
	must(c.PutGroupPolicy(ctx, &iam.PutGroupPolicyInput{GroupName: group, PolicyName: new("inline"), PolicyDocument: new(anyPolicy)}))(t)
	must(c.CreateAccessKey(ctx, &iam.CreateAccessKeyInput{UserName: user}))(t)
	must(c.CreateLoginProfile(ctx, &iam.CreateLoginProfileInput{UserName: user, Password: new("not-a-password")}))(t)
	must(c.UploadSSHPublicKey(ctx, &iam.UploadSSHPublicKeyInput{UserName: user, SSHPublicKeyBody: new("ssh-rsa AAAA")}))(t)

	g := w.scan()
	w.conform(g)
	w.wantBlocked(w.find(g, *group), "user deployer is in")
	w.wantBlocked(w.find(g, *policy), "attached to group builders")
	w.wantHeld(w.plan(ids(*group)), graph.Breakage, "user deployer stays")
	w.wantHeld(w.plan(ids(*user)), graph.Breakage, "console password")
	all := ids(*user, *group, *policy).allow(graph.Breakage)
	const keys = "for id in $(aws iam list-access-keys --user-name deployer --query 'AccessKeyMetadata[].AccessKeyId || `[]`' --output text); do " +
		`aws iam delete-access-key --user-name deployer --access-key-id "$id"; done`
	if script := must(aws.Script(w.planIn(g, all)))(t); !strings.Contains(script, keys) || !strings.Contains(script, `delete-ssh-public-key --user-name deployer --ssh-public-key-id "$id"`) {
		t.Errorf("the script leaves the user's keys:\n%s", script)
	}
	w.wantGone(w.remove(all))
}

func TestMotoOIDCProvider(t *testing.T) {
	w, cfg := onMoto(t)
	c := iam.NewFromConfig(cfg)
	provider := *must(c.CreateOpenIDConnectProvider(t.Context(), &iam.CreateOpenIDConnectProviderInput{Url: new("https://oidc.example.com/id/1")}))(t).OpenIDConnectProviderArn
	trust := `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Federated":"` + provider + `"},"Action":"sts:AssumeRoleWithWebIdentity"}]}`
	must(c.CreateRole(t.Context(), &iam.CreateRoleInput{RoleName: new("pod"), AssumeRolePolicyDocument: &trust}))(t)
	w.conform(w.scan())
	w.wantHeld(w.plan(ids(provider)), graph.Breakage, "role pod")
	w.remove(ids("pod"))
	if w.find(w.scan(), provider).Orphan == "" {
		t.Error("a provider that no role trusts is no orphan")
	}
	w.wantGone(w.remove(ids(provider)))
}

func TestMotoStack(t *testing.T) {
	w, cfg := onMoto(t)
	must(cfn.NewFromConfig(cfg).CreateStack(t.Context(), &cfn.CreateStackInput{StackName: new("app"), TemplateBody: new(`
Resources:
  Events: {Type: "AWS::Logs::LogGroup", Properties: {LogGroupName: events}}
  Network: {Type: "AWS::EC2::VPC", Properties: {CidrBlock: 10.0.0.0/16}}
`)}))(t)
	w.conform(w.scan())
	w.wantHeld(w.plan(ids("events")), graph.Breakage, "stack app stays and manages it")
	w.wantHeld(w.plan(ids("app")), graph.Data, "log group events")
	receipt := w.remove(ids("app").allow(graph.Data))
	if !slices.ContainsFunc(receipt.Deleted, func(item graph.Item) bool { return item.Kind == "vpc" }) {
		t.Errorf("the stack's VPC is not among %v", receipt.Deleted)
	}
	w.wantGone(receipt)
}
