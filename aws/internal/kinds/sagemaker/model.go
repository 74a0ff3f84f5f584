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

type model = sagemaker.DescribeModelOutput

var modelNames = kind.List[types.ModelSummary]((*sagemaker.Client).ListModels, &sagemaker.ListModelsInput{MaxResults: new(int32(100))})

var models = kind.Each(modelNames, (*sagemaker.Client).DescribeModel,
	func(m types.ModelSummary) *sagemaker.DescribeModelInput {
		return &sagemaker.DescribeModelInput{ModelName: m.ModelName}
	},
	func(_ types.ModelSummary, out *model) []model { return val.One(out) })

var _ = kind.Register(kind.Spec[model]{
	Kind:  graph.Kind{Name: "sagemaker-model", Noun: "SageMaker model", Supports: true, Indexed: true, Plumbing: true},
	Known: kind.Known{ARNs: "sagemaker:model", Terraform: "aws_sagemaker_model", Stack: "AWS::SageMaker::Model"},
	List:  models,
	Find:  kind.Under(modelNames, func(m model) types.ModelSummary { return types.ModelSummary{ModelName: m.ModelName} }),
	Tags:  tags,
	Describe: func(d *kind.Draft, m model) {
		d.ID, d.ARN, d.Created = val.Str(m.ModelName), val.Str(m.ModelArn), val.Of(m.CreationTime)
		d.Waste("no endpoint configuration serves it", "a batch transform or an inference component may run it")
		d.Note("its files stay in their bucket")
	},
	Price: kind.Free[model],
	Links: kind.All(
		kind.RunsUnder("ExecutionRoleArn", func(m model) []string { return val.Strs(m.ExecutionRoleArn) }),
		kind.StartsIn("VpcConfig", func(m model) kind.Network { return networkOf(m.VpcConfig) }),
		kind.Within(containers,
			kind.Uses(ref.ECRRepository, "Image", "{a} runs an image from {b}", func(c types.ContainerDefinition) []string {
				return []string{ref.RepositoryURI(val.Str(c.Image))}
			}),
			kind.Uses(ref.S3Bucket, "ModelDataUrl", "{a} loads its files from {b}", func(c types.ContainerDefinition) []string {
				return val.Map(val.Strs(c.ModelDataUrl, val.Of(val.Of(c.ModelDataSource).S3DataSource).S3Uri), ref.BucketName)
			})),
	),
	Mentions: func(m model) []kind.Text {
		return val.Flat(containers(m), func(c types.ContainerDefinition) []kind.Text { return kind.Texts("Environment", c.Environment) })
	},
	Delete: kind.Do((*sagemaker.Client).DeleteModel, func(m model) *sagemaker.DeleteModelInput {
		return &sagemaker.DeleteModelInput{ModelName: m.ModelName}
	}),
	Retag: retag,
})

func containers(m model) []types.ContainerDefinition {
	return slices.Concat(val.One(m.PrimaryContainer), m.Containers)
}
