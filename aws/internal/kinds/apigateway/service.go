// Package apigateway holds the kinds of both versions of API Gateway, which share their domains and their IAM actions.
package apigateway

import (
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
)

var _ = api.Register(api.Service{
	IAM:   "apigateway",
	CLI:   "apigateway",
	Camel: true,
	Calls: api.Limit{Burst: 40, Refill: 10},
	Tighter: map[string]api.Limit{
		"GetResources":  {Burst: 5, Refill: 2.5},
		"DeleteRestApi": {Burst: 1, Refill: 1.0 / 30},
	},
	Action: api.ByHTTPMethod,
	// A VPC link is an endpoint service, which API Gateway deletes with the caller's permissions.
	Implied: map[string][]string{"DeleteVpcLink": {"ec2:DeleteVpcEndpointServiceConfigurations", "ec2:ModifyVpcEndpointServicePermissions"}},
}, apigateway.NewFromConfig)

var _ = api.Register(api.Service{
	IAM:    "apigateway",
	CLI:    "apigatewayv2",
	Calls:  api.Limit{Burst: 40, Refill: 10},
	Action: api.ByHTTPMethod,
}, apigatewayv2.NewFromConfig)

var page, pageV2 = new(int32(500)), new("500")

// badRequest is API Gateway's error code for deleting a resource that is in use.
const badRequest = "BadRequestException"

// arnOf spells an ARN of API Gateway, which has no account in it.
func arnOf(d *kind.Draft, path string) string {
	return "arn:" + d.Site.Account.Partition + ":apigateway:" + d.Region + "::" + path
}

var retag = kind.RetagByARN((*apigateway.Client).TagResource, (*apigateway.Client).UntagResource, "ResourceArn")

var retagV2 = kind.RetagByARN((*apigatewayv2.Client).TagResource, (*apigatewayv2.Client).UntagResource, "ResourceArn")
