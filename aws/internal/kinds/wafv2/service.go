// Package wafv2 holds the kinds of WAF.
package wafv2

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "wafv2",
	CLI: "wafv2",
	// AWS allows five calls a second of each read, and one of each write.
	Calls:     api.Limit{Burst: 10, Refill: 5},
	Writes:    api.Limit{Burst: 2, Refill: 1},
	PerAction: true,
	Implied: map[string][]string{
		"ListResourcesForWebACL": {"cognito-idp:ListResourcesForWebACL", "apprunner:ListAssociatedServicesForWebAcl",
			"ec2:DescribeVerifiedAccessInstanceWebAclAssociations", "amplify:ListResourcesForWebACL", "appsync:ListResourcesForWebACL",
			"bedrock-agentcore:GatewayListResourcesForWebACL", "elasticloadbalancing:DescribeWebACLAssociation"},
		"DisassociateWebACL": {"elasticloadbalancing:SetWebACL", "elasticloadbalancing:DeleteWebACLAssociation", "apigateway:SetWebACL",
			"cognito-idp:DisassociateWebACL", "appsync:SetWebACL", "appsync:DisassociateWebACL", "apprunner:DisassociateWebAcl",
			"amplify:DisassociateWebACL", "ec2:DisassociateVerifiedAccessInstanceWebAcl", "bedrock-agentcore:GatewayDisassociateWebACL"},
		"AssociateWebACL": {"elasticloadbalancing:SetWebACL", "elasticloadbalancing:CreateWebACLAssociation", "apigateway:SetWebACL",
			"cognito-idp:AssociateWebACL", "appsync:SetWebACL", "appsync:AssociateWebACL", "apprunner:AssociateWebAcl",
			"amplify:AssociateWebACL", "ec2:AssociateVerifiedAccessInstanceWebAcl", "bedrock-agentcore:GatewayAssociateWebACL"},
		"GetWebACLForResource": {"elasticloadbalancing:GetLoadBalancerWebACL", "cognito-idp:GetWebACLForResource",
			"appsync:GetWebACLForResource", "apprunner:DescribeWebAclForService", "amplify:GetWebACLForResource",
			"ec2:GetVerifiedAccessInstanceWebAcl", "bedrock-agentcore:GatewayGetWebACLForResource"},
		"PutLoggingConfiguration": {"logs:CreateLogDelivery", "logs:DescribeResourcePolicies", "logs:PutResourcePolicy",
			"firehose:ListDeliveryStreams", "s3:GetBucketPolicy", "s3:PutBucketPolicy"},
	},
	Classes: map[string]error{
		associated:                      graph.ErrInUse,
		"WAFOptimisticLockException":    graph.ErrInUse,
		"WAFUnavailableEntityException": graph.ErrUnready, // a new resource has not propagated yet
	},
}, wafv2.NewFromConfig)

// associated is WAF's error code for deleting a resource that is in use.
const associated = "WAFAssociatedItemException"

var lockToken = kind.Token{Field: "LockToken", Input: "LockToken"}

// scopes lists the WAF scopes of a region. The CloudFront scope exists only in us-east-1.
var scopes = kind.Expand(kind.ThisRegion, func(region string) []types.Scope {
	if region == "us-east-1" {
		return []types.Scope{types.ScopeRegional, types.ScopeCloudfront}
	}
	return []types.Scope{types.ScopeRegional}
})

// Entity holds the fields that every WAF listing returns, and that calls on a resource need.
type Entity struct {
	ARN, Id, Name *string
	Scope         types.Scope
}

func (e Entity) describe(d *kind.Draft) {
	d.ID, d.ARN, d.Name = val.Str(e.Id), val.Str(e.ARN), val.Str(e.Name)
	d.Import = d.ID + "/" + d.Name + "/" + string(e.Scope)
	d.Fact("scope", strings.ToLower(string(e.Scope)))
}

var tags = kind.TagsByARN((*wafv2.Client).ListTagsForResource, "ResourceARN")

var retag = kind.RetagByARN((*wafv2.Client).TagResource, (*wafv2.Client).UntagResource, "ResourceARN")
