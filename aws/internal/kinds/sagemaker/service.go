// Package sagemaker holds the kinds of SageMaker.
package sagemaker

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/sagemaker"
	"github.com/aws/aws-sdk-go-v2/service/sagemaker/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "sagemaker", CLI: "sagemaker", Sparse: true,
	Calls: api.Limit{Burst: 5, Refill: 4}, PerAction: true,
	Classes: map[string]error{"ResourceInUse": graph.ErrInUse},
	// SageMaker uses one error code for everything about endpoints, models and notebooks, so "not found" is recognised by its message.
	Worded: map[string]error{"Could not find": graph.ErrGone, "RecordNotFound": graph.ErrGone},
}, sagemaker.NewFromConfig)

var tags = kind.TagsByARN((*sagemaker.Client).ListTags, "ResourceArn")

var retag = kind.RetagByARN((*sagemaker.Client).AddTags, (*sagemaker.Client).DeleteTags, "ResourceArn")

// machines returns the price of count instances of one type. usage is how their usage type begins.
func machines(usage, instanceType string, count int32) kind.Cost {
	usd, known := price.Node("sagemaker", instanceType)
	return kind.ChargedIf(usage+cmp.Or(instanceType, "ml.*"), float64(count), usd, known)
}

func networkOf(c *types.VpcConfig) kind.Network {
	return kind.Network{Subnets: val.Of(c).Subnets, Groups: val.Of(c).SecurityGroupIds}
}

// bucketsOf returns the buckets of some s3:// URLs, which may be nil.
func bucketsOf(urls ...*string) []string { return val.Map(val.Strs(urls...), ref.BucketName) }

// userStorage declares the buckets and the key in the settings of a user, or in a domain's defaults for its users.
func userStorage(field string) kind.Links[types.UserSettings] {
	return kind.All(
		kind.Uses(ref.S3Bucket, field, "{a} keeps files in {b}", func(s types.UserSettings) []string {
			urls := []*string{val.Of(s.SharingSettings).S3OutputPath}
			for _, mounted := range s.CustomFileSystemConfigs {
				if bucket, is := mounted.(*types.CustomFileSystemConfigMemberS3FileSystemConfig); is {
					urls = append(urls, bucket.Value.S3Uri)
				}
			}
			return bucketsOf(urls...)
		}),
		kind.EncryptedWith(field, func(s types.UserSettings) *string { return val.Of(s.SharingSettings).S3KmsKeyId }))
}
