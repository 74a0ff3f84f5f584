package sim

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/efs"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kafka"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/opensearch"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/redshift"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53resolver"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

func TestUnmodelledReadsAreEmpty(t *testing.T) {
	a, ctx := New(Options{}), t.Context()
	cfg := a.Config()
	replies := map[string]string{
		"apigateway":       code(apigateway.NewFromConfig(cfg).GetVpcLinks(ctx, nil)),
		"apigatewayv2":     code(apigatewayv2.NewFromConfig(cfg).GetVpcLinks(ctx, nil)),
		"autoscaling":      code(autoscaling.NewFromConfig(cfg).DescribeAutoScalingGroups(ctx, nil)),
		"cloudformation":   code(cloudformation.NewFromConfig(cfg).DescribeStacks(ctx, nil)),
		"cloudwatch":       code(cloudwatch.NewFromConfig(cfg).DescribeAlarms(ctx, nil)),
		"dynamodb":         code(dynamodb.NewFromConfig(cfg).ListTables(ctx, nil)),
		"ec2":              code(ec2.NewFromConfig(cfg).DescribeVpcEndpoints(ctx, nil)),
		"ecr":              code(ecr.NewFromConfig(cfg).DescribeRepositories(ctx, nil)),
		"ecs":              code(ecs.NewFromConfig(cfg).DescribeCapacityProviders(ctx, nil)),
		"efs":              code(efs.NewFromConfig(cfg).DescribeFileSystems(ctx, nil)),
		"eks":              code(eks.NewFromConfig(cfg).ListClusters(ctx, nil)),
		"elasticache":      code(elasticache.NewFromConfig(cfg).DescribeCacheClusters(ctx, nil)),
		"iam":              code(iam.NewFromConfig(cfg).ListOpenIDConnectProviders(ctx, nil)),
		"kafka":            code(kafka.NewFromConfig(cfg).ListClustersV2(ctx, nil)),
		"kms":              code(kms.NewFromConfig(cfg).ListKeys(ctx, nil)),
		"lambda":           code(lambda.NewFromConfig(cfg).ListFunctions(ctx, nil)),
		"opensearch":       code(opensearch.NewFromConfig(cfg).ListDomainNames(ctx, nil)),
		"rds":              code(rds.NewFromConfig(cfg).DescribeDBInstances(ctx, nil)),
		"redshift":         code(redshift.NewFromConfig(cfg).DescribeClusters(ctx, nil)),
		"route53":          code(route53.NewFromConfig(cfg).ListHealthChecks(ctx, nil)),
		"route53resolver":  code(route53resolver.NewFromConfig(cfg).ListResolverRules(ctx, nil)),
		"s3":               code(s3.NewFromConfig(cfg).GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: new("logs")})),
		"secretsmanager":   code(secretsmanager.NewFromConfig(cfg).ListSecrets(ctx, nil)),
		"servicediscovery": code(servicediscovery.NewFromConfig(cfg).ListNamespaces(ctx, nil)),
		"sns":              code(sns.NewFromConfig(cfg).ListTopics(ctx, nil)),
		"sqs":              code(sqs.NewFromConfig(cfg).ListQueues(ctx, nil)),
	}
	logged := each(a.Calls(), Call.service)
	for service, reply := range replies {
		want(t, service, reply, "")
		want(t, service+" logged", slices.Contains(logged, service), true)
	}
}

func TestPagesSurviveDeletion(t *testing.T) {
	a, ctx := New(Options{}), t.Context()
	for range 8 {
		a.Volume("", 1, nil)
	}
	client, count := ec2.NewFromConfig(a.Config()), 0
	elsewhere := ok(client.DescribeVolumes(ctx, nil, func(o *ec2.Options) { o.Region = "eu-west-1" }))
	want(t, "volumes in another region", len(elsewhere.Volumes), 0)
	for pages := ec2.NewDescribeVolumesPaginator(client, nil); pages.HasMorePages(); count++ {
		for _, volume := range ok(pages.NextPage(ctx)).Volumes {
			ok(client.DeleteVolume(ctx, &ec2.DeleteVolumeInput{VolumeId: volume.VolumeId}))
		}
	}
	want(t, "pages", count, 3)
	want(t, "volumes left", len(a.Alive()), 0)
}

func TestMissingIDFailsABatchButNotAFilter(t *testing.T) {
	a, ctx := New(Options{}), t.Context()
	ids, client := []string{a.VPC(nil), "vpc-00000000000000000"}, ec2.NewFromConfig(a.Config())
	a.VPC(nil)
	want(t, "by id", code(client.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: ids})), "InvalidVpcID.NotFound")
	want(t, "by filter", len(ok(client.DescribeVpcs(ctx,
		&ec2.DescribeVpcsInput{Filters: []types.Filter{{Name: new("vpc-id"), Values: ids}}})).Vpcs), 1)
}

func TestFaults(t *testing.T) {
	for _, tc := range []struct {
		name     string
		inject   func(*Account)
		code     string
		attempts int
		survives bool
	}{
		{"deny", func(a *Account) { a.Deny("ec2:Delete*") }, "UnauthorizedOperation", 1, true},
		{"deny another service", func(a *Account) { a.Deny("iam:*") }, "", 1, false},
		{"deny lifted", func(a *Account) { a.Deny("*")() }, "", 1, false},
		{"fail", func(a *Account) { a.Fail("ec2:DeleteVolume") }, "InternalError", 3, true},
		{"throttle", func(a *Account) { a.ThrottleEvery(1) }, "RequestLimitExceeded", 3, true},
		{"throttle once", func(a *Account) { a.ThrottleEvery(1); a.OnCall(func(Call) { a.ThrottleEvery(0) }) }, "", 2, false},
		{"expiry", func(a *Account) { a.ExpireCredentials() }, "RequestExpired", 1, true},
		{"lost reply", func(a *Account) { a.SetChaos(Chaos{LostReply: 1}) }, "InvalidVolume.NotFound", 2, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := New(Options{})
				volume := a.Volume("", 1, nil)
				tc.inject(a)
				want(t, "code", code(ec2.NewFromConfig(a.Config()).DeleteVolume(t.Context(), &ec2.DeleteVolumeInput{VolumeId: &volume})), tc.code)
				want(t, "attempts", len(a.Writes()), tc.attempts)
				want(t, "alive", a.Alive()[volume], tc.survives)
				want(t, "refusals", len(a.Refusals()), 0)
			})
		})
	}
}

func TestStaleReadsRateLimitsAndLatency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, ctx := New(Options{RateLimit: true}), t.Context()
		client := ec2.NewFromConfig(a.Config())
		a.SetChaos(Chaos{StaleRead: 1})
		a.Remove(a.Volume("", 1, nil))
		want(t, "volumes at once", len(ok(client.DescribeVolumes(ctx, nil)).Volumes), 1)
		time.Sleep(staleWindow)
		for range 101 {
			want(t, "volumes later", len(ok(client.DescribeVolumes(ctx, nil)).Volumes), 0)
		}
		want(t, "the call after a full burst", a.Calls()[101].Code, "RequestLimitExceeded")

		slow := New(Options{Latency: time.Minute})
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		want(t, "a cancelled call succeeded", code(ec2.NewFromConfig(slow.Config()).DescribeVpcs(ctx, nil)) == "", false)
		want(t, "calls that arrived", len(slow.Calls()), 0)
	})
}

func TestHandleAndLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, ctx := New(Options{Pace: 0.5}), t.Context()
		eni := a.AddInterface(ServiceInterface{Description: "AWS Lambda VPC ENI-resize", Type: "lambda", Subnet: a.Subnet(a.VPC(nil), nil)})
		Handle(a, func(in *lambda.DeleteFunctionInput) (*lambda.DeleteFunctionOutput, error) {
			if *in.FunctionName != "resize" {
				return nil, Refuse("ResourceNotFoundException", "Function not found")
			}
			a.Later(time.Minute, func() { a.Later(time.Minute, func() { a.Strand(eni) }) })
			return nil, nil
		})
		functions, network := lambda.NewFromConfig(a.Config()), ec2.NewFromConfig(a.Config())
		want(t, "unknown function", code(functions.DeleteFunction(ctx, &lambda.DeleteFunctionInput{FunctionName: new("crop")})),
			"ResourceNotFoundException")
		ok(functions.DeleteFunction(ctx, &lambda.DeleteFunctionInput{FunctionName: new("resize")}))
		for _, step := range []struct {
			wait time.Duration
			code string
		}{{59 * time.Second, "InvalidParameterValue"}, {time.Second, ""}} {
			time.Sleep(step.wait)
			want(t, "interface", code(network.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: &eni})), step.code)
		}
	})
}

func TestGeneratedAccounts(t *testing.T) {
	demo := Demo().Alive()
	want(t, "the demo has 100 resources", len(demo) >= 100, true)
	want(t, "the demo is the same twice", maps.Equal(demo, Demo().Alive()), true)
	seen := map[string]bool{}
	for seed := range uint64(300) {
		a := Random(seed)
		alive := a.Alive()
		if len(alive) < 10 || len(alive) > 60 || !maps.Equal(alive, Random(seed).Alive()) {
			t.Errorf("seed %d: %d resources, want 10 to 60 and the same twice", seed, len(alive))
		}
		for id := range alive {
			seen[a.Kind(id)] = true
		}
		listEverything(a)
	}
	want(t, "kinds in random accounts", len(seen), 41)
}

// listEverything renders every row that a read without parameters can reach; a dangling link would panic.
func listEverything(a *Account) {
	defer a.lock()()
	a.opts.PageSize = 1000
	for input, op := range a.ops {
		name := input.Elem().Name()
		if name[:4] == "List" || name[:3] == "Get" || name[:4] == "Desc" {
			_, _ = op.run(reflect.New(input.Elem()).Interface())
		}
	}
}

func BenchmarkCall(b *testing.B) {
	client := ec2.NewFromConfig(DemoWith(Options{}).Config())
	for b.Loop() {
		ok(client.DescribeSubnets(b.Context(), nil))
	}
}
