package billing

import (
	"slices"
	"strings"
	"testing"

	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	_ "unsnarl/aws/internal/kinds"
	"unsnarl/graph"
)

// names are services as Cost Explorer calls them. The list is model-written.
var names = strings.Split(`AWS App Runner, AWS AppSync, AWS Backup, AWS Certificate Manager, AWS Cloud Map, AWS CloudHSM,
AWS CloudTrail, AWS CloudFormation, AWS Config, AWS Database Migration Service, AWS Directory Service, AWS Global Accelerator,
AWS Glue, AWS Key Management Service, AWS Lambda, AWS Network Firewall, AWS Secrets Manager, AWS Step Functions,
AWS Systems Manager, AWS Transfer Family, AWS WAF, Amazon API Gateway, Amazon Bedrock, Amazon CloudFront, Amazon Cognito,
Amazon Comprehend, Amazon DocumentDB (with MongoDB compatibility), Amazon DynamoDB, Amazon DynamoDB Accelerator (DAX),
Amazon EC2 Container Registry (ECR), Amazon ElastiCache, Amazon Elastic Compute Cloud - Compute, Amazon Elastic Container Service,
Amazon Elastic Container Service for Kubernetes, Amazon Elastic File System, Amazon Elastic Load Balancing,
Amazon Elastic MapReduce, Amazon FSx, Amazon Kinesis, Amazon Kinesis Firehose, Amazon MQ,
Amazon Managed Streaming for Apache Kafka, Amazon Managed Workflows for Apache Airflow, Amazon MemoryDB, Amazon Neptune,
Amazon OpenSearch Service, Amazon Redshift, Amazon Relational Database Service, Amazon Route 53, Amazon SageMaker,
Amazon Simple Notification Service, Amazon Simple Queue Service, Amazon Simple Storage Service, Amazon Virtual Private Cloud,
Amazon WorkSpaces, AmazonCloudWatch, CloudWatch Events, CodeBuild, EC2 - Other`, ",")

func lineOf(service, usageType string) *graph.BillLine {
	l := &graph.BillLine{Service: strings.TrimSpace(service), UsageType: usageType, Region: "us-east-1"}
	identify(l)
	return l
}

func TestEachBilledKindIsFoundFromItsServicesName(t *testing.T) {
	var reached []string
	for _, name := range names {
		reached = append(reached, lineOf(name, "").Prefixes...)
	}
	for _, k := range kind.Infos() {
		if len(k.Billed) > 0 && !slices.Contains(reached, k.Service) {
			t.Errorf("no service on the bill leads to %s, whose prefix is %q", k.Name, k.Service)
		}
	}
	for name, services := range billedAs {
		for service := range strings.FieldsSeq(services) {
			if len(cftypes.Of(service)) == 0 {
				t.Errorf("%s is billed as %s, which has no types", service, name)
			}
		}
	}
}

func TestAnUndeclaredLineLeadsToTheTypesThatCouldCauseIt(t *testing.T) {
	for _, c := range []struct{ service, usageType, want, not string }{
		{"Amazon Kendra", "USE1-KendraDeveloperEdition", "AWS::Kendra::Index", "AWS::Kendra::DataSource"},
		{"AmazonCloudWatch", "DashboardsUsageHour", "AWS::CloudWatch::Dashboard", "AWS::Synthetics::Canary"},
		{"Amazon SageMaker", "EU-MLflow:TrackingServerCompute-Small", "AWS::SageMaker::MlflowTrackingServer", "AWS::SageMaker::Pipeline"},
		{"Amazon OpenSearch Service", "USW2-IngestionOCU", "AWS::OSIS::Pipeline", ""},
		{"Amazon Lightsail", "EU-BundleUsage:2GB", "AWS::Lightsail::Instance", ""},
		{"AWS Elemental MediaLive", "USE1-INACTIVE-CHANNEL", "AWS::MediaLive::Multiplex", ""},
	} {
		if got := lineOf(c.service, c.usageType).Types; !slices.Contains(got, c.want) || slices.Contains(got, c.not) {
			t.Errorf("%s leads to %v, want %s and not %q", c.usageType, got, c.want, c.not)
		}
	}
	if got := lineOf("Amazon Kendra", "USE1-DataTransfer-Out-Bytes").Types; got != nil {
		t.Errorf("traffic leads to %v", got)
	}
}
