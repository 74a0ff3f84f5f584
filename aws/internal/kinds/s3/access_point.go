package s3

import (
	"github.com/aws/aws-sdk-go-v2/service/s3control"
	"github.com/aws/aws-sdk-go-v2/service/s3control/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type accessPoint struct {
	types.AccessPoint
	AccountId *string // every call must name the account
}

const hasAccessPoints = "BucketHasAccessPointsAttached"

func (p accessPoint) bucket() []string { return val.Strs(p.Bucket) }

var thisAccount = kind.NewSource(func(l *kind.Look) ([]string, error) { return []string{l.Account.ID}, nil })

var _ = kind.Register(kind.Spec[accessPoint]{
	Kind:  graph.Kind{Name: "s3-access-point", Noun: "S3 access point", Rare: true, Plumbing: true},
	Known: kind.Known{ARNs: "s3:accesspoint/*", Terraform: "aws_s3_access_point", Stack: "AWS::S3::AccessPoint"},
	List: kind.Each(thisAccount, (*s3control.Client).ListAccessPoints,
		func(account string) *s3control.ListAccessPointsInput {
			return &s3control.ListAccessPointsInput{AccountId: &account}
		},
		func(account string, out *s3control.ListAccessPointsOutput) []accessPoint {
			return val.Map(out.AccessPointList, func(p types.AccessPoint) accessPoint { return accessPoint{p, &account} })
		}),
	Tags: kind.TagsFrom((*s3control.Client).ListTagsForResource, func(r *graph.Resource) *s3control.ListTagsForResourceInput {
		return &s3control.ListTagsForResourceInput{AccountId: &r.Account, ResourceArn: &r.ARN}
	}),
	Policy: kind.Searched((*s3control.Client).GetAccessPointPolicy, func(p accessPoint) *s3control.GetAccessPointPolicyInput {
		return &s3control.GetAccessPointPolicyInput{AccountId: p.AccountId, Name: p.Name}
	}),
	Describe: func(d *kind.Draft, p accessPoint) {
		d.Is(p.Name, "s3", "accesspoint/")
		d.Name = d.ID
		d.Alias(val.Str(p.Alias))
		d.CalledInText(val.Str(p.Alias))
		d.Fact("bucket", val.Str(p.Bucket))
	},
	Price: kind.Free[accessPoint],
	Links: kind.All(
		kind.PartOf(ref.S3Bucket, "Bucket", accessPoint.bucket),
		kind.Blocks(ref.S3Bucket, "Bucket", attachedTo, accessPoint.bucket, kind.Code(hasAccessPoints)),
		kind.Uses(ref.VPC, "VpcConfiguration", "{a} takes requests only from {b}", func(p accessPoint) []string {
			return val.Strs(val.Of(p.VpcConfiguration).VpcId)
		}),
	),
	Mentioned: true,
	Delete: kind.Do((*s3control.Client).DeleteAccessPoint, func(p accessPoint) *s3control.DeleteAccessPointInput {
		return &s3control.DeleteAccessPointInput{AccountId: p.AccountId, Name: p.Name}
	}),
	Retag: kind.RetagWith(
		(*s3control.Client).TagResource, func(r *graph.Resource, add map[string]string) *s3control.TagResourceInput {
			tags := kind.TagList(add, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
			return &s3control.TagResourceInput{AccountId: &r.Account, ResourceArn: &r.ARN, Tags: tags}
		},
		(*s3control.Client).UntagResource, func(r *graph.Resource, keys []string) *s3control.UntagResourceInput {
			return &s3control.UntagResourceInput{AccountId: &r.Account, ResourceArn: &r.ARN, TagKeys: keys}
		}),
})
