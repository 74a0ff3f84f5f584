package aws

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	alarmschemas "github.com/aws/aws-sdk-go-v2/service/cloudwatch/schemas"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/efs"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kafka"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/opensearch"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/redshift"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	taggingschemas "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/schemas"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53resolver"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	cloudmapschemas "github.com/aws/aws-sdk-go-v2/service/servicediscovery/schemas"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"
)

// service is what is the same for every call to one API.
type service struct {
	iam, cli string // its prefix in IAM actions, and its command in the AWS CLI
	client   func(aws.Config) any

	// Where AWS publishes no limit, these are a prudent guess.
	calls, writes limit
	perAction     bool // each action has buckets of its own

	camel      bool // its JSON members start in lower case
	everywhere bool // every region offers it
}

// services is keyed by the name of the SDK's package.
var services = map[string]*service{
	"acm":                      {iam: "acm", cli: "acm", client: from(acm.NewFromConfig), calls: limit{10, 10}},
	"apigateway":               {iam: "apigateway", cli: "apigateway", client: from(apigateway.NewFromConfig), calls: limit{40, 10}, camel: true},
	"apigatewayv2":             {iam: "apigateway", cli: "apigatewayv2", client: from(apigatewayv2.NewFromConfig), calls: limit{40, 10}},
	"applicationautoscaling":   {iam: "application-autoscaling", cli: "application-autoscaling", client: from(applicationautoscaling.NewFromConfig), calls: limit{40, 10}},
	"autoscaling":              {iam: "autoscaling", cli: "autoscaling", client: from(autoscaling.NewFromConfig), calls: limit{40, 10}},
	"cloudformation":           {iam: "cloudformation", cli: "cloudformation", client: from(cloudformation.NewFromConfig), calls: limit{20, 10}},
	"cloudtrail":               {iam: "cloudtrail", cli: "cloudtrail", client: from(cloudtrail.NewFromConfig), calls: limit{2, 2}},
	"cloudwatch":               {iam: "cloudwatch", cli: "cloudwatch", client: from(cloudwatch.NewFromConfig, alarmsInJSON), calls: limit{10, 9}},
	"cloudwatchlogs":           {iam: "logs", cli: "logs", client: from(cloudwatchlogs.NewFromConfig), calls: limit{10, 10}, camel: true},
	"dynamodb":                 {iam: "dynamodb", cli: "dynamodb", client: from(dynamodb.NewFromConfig), calls: limit{20, 10}},
	"ec2":                      {iam: "ec2", cli: "ec2", client: from(ec2.NewFromConfig), calls: limit{50, 10}, writes: limit{50, 5}, perAction: true, everywhere: true},
	"ecr":                      {iam: "ecr", cli: "ecr", client: from(ecr.NewFromConfig), calls: limit{20, 10}, camel: true},
	"ecs":                      {iam: "ecs", cli: "ecs", client: from(ecs.NewFromConfig), calls: limit{50, 20}, writes: limit{50, 5}, camel: true},
	"efs":                      {iam: "elasticfilesystem", cli: "efs", client: from(efs.NewFromConfig), calls: limit{20, 10}},
	"eks":                      {iam: "eks", cli: "eks", client: from(eks.NewFromConfig), calls: limit{20, 10}, camel: true},
	"elasticache":              {iam: "elasticache", cli: "elasticache", client: from(elasticache.NewFromConfig), calls: limit{20, 10}},
	"elasticloadbalancing":     {iam: "elasticloadbalancing", cli: "elb", client: from(elasticloadbalancing.NewFromConfig), calls: limit{40, 10}, writes: limit{20, 3}, everywhere: true},
	"elasticloadbalancingv2":   {iam: "elasticloadbalancing", cli: "elbv2", client: from(elasticloadbalancingv2.NewFromConfig), calls: limit{40, 10}, writes: limit{20, 3}, everywhere: true},
	"iam":                      {iam: "iam", cli: "iam", client: from(iam.NewFromConfig), calls: limit{20, 10}, everywhere: true},
	"kafka":                    {iam: "kafka", cli: "kafka", client: from(kafka.NewFromConfig), calls: limit{20, 10}},
	"kms":                      {iam: "kms", cli: "kms", client: from(kms.NewFromConfig), calls: limit{100, 50}},
	"lambda":                   {iam: "lambda", cli: "lambda", client: from(lambda.NewFromConfig), calls: limit{15, 15}},
	"opensearch":               {iam: "es", cli: "opensearch", client: from(opensearch.NewFromConfig), calls: limit{20, 10}},
	"rds":                      {iam: "rds", cli: "rds", client: from(rds.NewFromConfig), calls: limit{40, 10}},
	"redshift":                 {iam: "redshift", cli: "redshift", client: from(redshift.NewFromConfig), calls: limit{20, 10}},
	"resourcegroupstaggingapi": {iam: "tag", cli: "resourcegroupstaggingapi", client: from(resourcegroupstaggingapi.NewFromConfig, taggingInJSON), calls: limit{15, 15}},
	"route53":                  {iam: "route53", cli: "route53", client: from(route53.NewFromConfig), calls: limit{50, 10}, everywhere: true},
	"route53resolver":          {iam: "route53resolver", cli: "route53resolver", client: from(route53resolver.NewFromConfig), calls: limit{10, 5}},
	"s3":                       {iam: "s3", cli: "s3api", client: from(s3.NewFromConfig, pathStyle), calls: limit{100, 50}, everywhere: true},
	"secretsmanager":           {iam: "secretsmanager", cli: "secretsmanager", client: from(secretsmanager.NewFromConfig), calls: limit{50, 50}},
	"servicediscovery":         {iam: "servicediscovery", cli: "servicediscovery", client: from(servicediscovery.NewFromConfig, cloudMapInJSON), calls: limit{20, 10}},
	"sns":                      {iam: "sns", cli: "sns", client: from(sns.NewFromConfig), calls: limit{30, 10}},
	"sqs":                      {iam: "sqs", cli: "sqs", client: from(sqs.NewFromConfig), calls: limit{30, 30}},
	"sts":                      {iam: "sts", cli: "sts", client: from(sts.NewFromConfig), calls: limit{50, 50}, everywhere: true},
}

func from[C, Opt any](build func(aws.Config, ...func(*Opt)) *C, options ...func(*Opt)) func(aws.Config) any {
	return func(cfg aws.Config) any { return build(cfg, options...) }
}

// pathStyle keeps the bucket out of the host name, which a custom endpoint could not resolve.
func pathStyle(o *s3.Options) { o.UsePathStyle = o.BaseEndpoint != nil }

// The SDK speaks CBOR to these three. AWS also takes JSON, which is all that emulators do.

func taggingInJSON(o *resourcegroupstaggingapi.Options) {
	if o.BaseEndpoint != nil {
		o.Protocol = awsjson.New11(taggingschemas.ResourceGroupsTaggingAPI_20170126)
	}
}

func alarmsInJSON(o *cloudwatch.Options) {
	if o.BaseEndpoint != nil {
		o.Protocol = awsjson.New10(alarmschemas.GraniteServiceVersion20100801)
	}
}

func cloudMapInJSON(o *servicediscovery.Options) {
	if o.BaseEndpoint != nil {
		o.Protocol = awsjson.New11(cloudmapschemas.Route53AutoNaming_v20170314)
	}
}
