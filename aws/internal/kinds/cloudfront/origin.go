package cloudfront

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type accessControl = types.OriginAccessControlSummary

var _ = kind.Register(kind.Spec[accessControl]{
	Kind: graph.Kind{Name: "origin-access-control", Noun: "origin access control", Supports: true, Global: true, Plumbing: true},
	Known: kind.Known{ARNs: "cloudfront:origin-access-control", Terraform: "aws_cloudfront_origin_access_control",
		Stack: "AWS::CloudFront::OriginAccessControl"},
	List: kind.ListBy((*cloudfront.Client).ListOriginAccessControls, &cloudfront.ListOriginAccessControlsInput{},
		func(out *cloudfront.ListOriginAccessControlsOutput) []accessControl {
			return val.Of(out.OriginAccessControlList).Items
		}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, c accessControl) {
		d.Is(c.Id, "cloudfront", "origin-access-control/")
		d.Name = val.Str(c.Name)
		d.Fact("type", string(c.OriginAccessControlOriginType))
		d.Orphan(unused)
	},
	Price: kind.Free[accessControl],
	Links: kind.NoLinks[accessControl](),
	Delete: deleteByID((*cloudfront.Client).GetOriginAccessControl, (*cloudfront.Client).DeleteOriginAccessControl,
		func(c accessControl) *string { return c.Id }),
	Restore: kind.Restore[accessControl]{Calls: kind.Make((*cloudfront.Client).CreateOriginAccessControl,
		func(_ *kind.Job, c accessControl) *cloudfront.CreateOriginAccessControlInput {
			return &cloudfront.CreateOriginAccessControlInput{OriginAccessControlConfig: &types.OriginAccessControlConfig{
				Name: c.Name, Description: c.Description, OriginAccessControlOriginType: c.OriginAccessControlOriginType,
				SigningBehavior: c.SigningBehavior, SigningProtocol: c.SigningProtocol,
			}}
		},
		func(c *accessControl, out *cloudfront.CreateOriginAccessControlOutput) {
			c.Id = val.Of(out.OriginAccessControl).Id
		})},
})

type accessIdentity = types.CloudFrontOriginAccessIdentitySummary

// An origin access identity is not restored: the copy would be a new principal, which no bucket policy names.
var _ = kind.Register(kind.Spec[accessIdentity]{
	Kind: graph.Kind{Name: "origin-access-identity", Noun: "origin access identity", Supports: true, Global: true, Plumbing: true},
	Known: kind.Known{ARNs: "cloudfront:origin-access-identity", Terraform: "aws_cloudfront_origin_access_identity",
		Stack: "AWS::CloudFront::CloudFrontOriginAccessIdentity"},
	List: kind.ListBy((*cloudfront.Client).ListCloudFrontOriginAccessIdentities, &cloudfront.ListCloudFrontOriginAccessIdentitiesInput{},
		func(out *cloudfront.ListCloudFrontOriginAccessIdentitiesOutput) []accessIdentity {
			return val.Of(out.CloudFrontOriginAccessIdentityList).Items
		}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, i accessIdentity) {
		d.Is(i.Id, "cloudfront", "origin-access-identity/")
		d.Name = text.WithoutURLSecrets(val.Str(i.Comment))
		d.Suspect(unused, "a bucket's policy that names it cannot be saved again once it has gone")
	},
	Price: kind.Free[accessIdentity],
	Links: kind.NoLinks[accessIdentity](),
	Delete: deleteByID((*cloudfront.Client).GetCloudFrontOriginAccessIdentity, (*cloudfront.Client).DeleteCloudFrontOriginAccessIdentity,
		func(i accessIdentity) *string { return i.Id }),
})

type vpcOrigin = types.VpcOriginSummary

var _ = kind.Register(kind.Spec[vpcOrigin]{
	Kind: graph.Kind{Name: "vpc-origin", Noun: "VPC origin", Supports: true, Global: true, Indexed: true, Wait: 5 * time.Minute,
		Deadline: 30 * time.Minute,
		Plumbing: true},
	Known: kind.Known{ARNs: "cloudfront:vpcorigin", Terraform: "aws_cloudfront_vpc_origin", Stack: "AWS::CloudFront::VpcOrigin"},
	List: kind.ListBy((*cloudfront.Client).ListVpcOrigins, &cloudfront.ListVpcOriginsInput{},
		func(out *cloudfront.ListVpcOriginsOutput) []vpcOrigin { return val.Of(out.VpcOriginList).Items }),
	Tags: tags,
	Describe: func(d *kind.Draft, o vpcOrigin) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(o.Id), val.Str(o.Arn), val.Str(o.Name), val.Of(o.CreatedTime)
		d.State(val.Str(o.Status), "", "")
		d.Owner(o.AccountId)
		d.Suspect(unused, "it may be shared with another account")
	},
	Price: kind.Free[vpcOrigin],
	Links: kind.UsesARNs([]ref.Kind{ref.LoadBalancer, ref.Instance}, "OriginEndpointArn", "{a} sends CloudFront's requests to {b}",
		func(o vpcOrigin) []string { return val.Strs(o.OriginEndpointArn) }, kind.SweepsA),
	Delete: deleteByID((*cloudfront.Client).GetVpcOrigin, (*cloudfront.Client).DeleteVpcOrigin,
		func(o vpcOrigin) *string { return o.Id }),
	Retag: retag,
	Watch: "cloudfront get-vpc-origin --id {id} --query VpcOrigin.Id",
})
