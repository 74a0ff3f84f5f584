package sagemaker

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/sagemaker"
	"github.com/aws/aws-sdk-go-v2/service/sagemaker/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type config = sagemaker.DescribeEndpointConfigOutput

var configNames = kind.List[types.EndpointConfigSummary]((*sagemaker.Client).ListEndpointConfigs,
	&sagemaker.ListEndpointConfigsInput{MaxResults: new(int32(100))})

var _ = kind.Register(kind.Spec[config]{
	Kind: graph.Kind{Name: "sagemaker-endpoint-config", Noun: "endpoint configuration", Supports: true, Indexed: true, Plumbing: true},
	Known: kind.Known{
		ARNs: "sagemaker:endpoint-config", Terraform: "aws_sagemaker_endpoint_configuration", Stack: "AWS::SageMaker::EndpointConfig",
	},
	List: kind.Each(configNames, (*sagemaker.Client).DescribeEndpointConfig,
		func(c types.EndpointConfigSummary) *sagemaker.DescribeEndpointConfigInput {
			return &sagemaker.DescribeEndpointConfigInput{EndpointConfigName: c.EndpointConfigName}
		},
		func(_ types.EndpointConfigSummary, out *config) []config { return val.One(out) }),
	Find: kind.Under(configNames, func(c config) types.EndpointConfigSummary {
		return types.EndpointConfigSummary{EndpointConfigName: c.EndpointConfigName}
	}),
	Tags: tags,
	Describe: func(d *kind.Draft, c config) {
		d.ID, d.ARN, d.Created = val.Str(c.EndpointConfigName), val.Str(c.EndpointConfigArn), val.Of(c.CreationTime)
		d.Suspect("no endpoint uses it", "a job may make an endpoint from it when it needs one")
	},
	Price: kind.Free[config],
	Links: kind.All(
		kind.Uses(ref.SageMakerModel, "ProductionVariants.ModelName", "{a} serves {b}", modelsOf),
		kind.RunsUnder("ExecutionRoleArn", func(c config) []string { return val.Strs(c.ExecutionRoleArn) }),
		kind.EncryptedWith("KmsKeyId", func(c config) *string { return c.KmsKeyId }),
		kind.StartsIn("VpcConfig", func(c config) kind.Network { return networkOf(c.VpcConfig) }),
		kind.Uses(ref.S3Bucket, "DataCaptureConfig", "{a} records its requests in {b}", func(c config) []string {
			return bucketsOf(val.Of(c.DataCaptureConfig).DestinationS3Uri)
		}),
		kind.Within(func(c config) []types.AsyncInferenceOutputConfig {
			return val.One(val.Of(c.AsyncInferenceConfig).OutputConfig)
		},
			kind.Uses(ref.S3Bucket, "AsyncInferenceConfig", "{a} writes its results to {b}", func(out types.AsyncInferenceOutputConfig) []string {
				return bucketsOf(out.S3OutputPath, out.S3FailurePath)
			}),
			kind.Uses(ref.SNSTopic, "AsyncInferenceConfig", "{a} notifies {b}", func(out types.AsyncInferenceOutputConfig) []string {
				return val.Strs(val.Of(out.NotificationConfig).SuccessTopic, val.Of(out.NotificationConfig).ErrorTopic)
			}, kind.Standby)),
	),
	Delete: kind.Do((*sagemaker.Client).DeleteEndpointConfig, func(c config) *sagemaker.DeleteEndpointConfigInput {
		return &sagemaker.DeleteEndpointConfigInput{EndpointConfigName: c.EndpointConfigName}
	}),
	Retag: retag,
})

func modelsOf(c config) []string {
	variants := slices.Concat(c.ProductionVariants, c.ShadowProductionVariants)
	return val.Map(variants, func(v types.ProductionVariant) string { return val.Str(v.ModelName) })
}
