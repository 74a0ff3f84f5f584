package apigateway

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	v2types "github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const noAPI, olderDeployment = "no API sends requests through it", "a stage may still serve an older deployment that does"

var _ = kind.Register(kind.Spec[types.VpcLink]{
	Kind: graph.Kind{Name: "api-vpc-link", Noun: "REST API VPC link", Indexed: true, Wait: time.Minute, Deadline: 20 * time.Minute,
		Plumbing: true},
	Known: kind.Known{Terraform: "aws_api_gateway_vpc_link", Stack: "AWS::ApiGateway::VpcLink"},
	List:  kind.List[types.VpcLink]((*apigateway.Client).GetVpcLinks, &apigateway.GetVpcLinksInput{Limit: page}),
	Tags:  kind.TagsInline,
	Describe: func(d *kind.Draft, l types.VpcLink) {
		d.ID, d.ARN, d.Name = val.Str(l.Id), arnOf(d, "/vpclinks/"+val.Str(l.Id)), val.Str(l.Name)
		d.State(string(l.Status), "", "DELETING")
		if l.Status == types.VpcLinkStatusFailed {
			d.Orphan("it has failed: " + val.Str(l.StatusMessage))
		} else {
			d.Waste(noAPI, olderDeployment)
		}
	},
	Price: kind.Free[types.VpcLink],
	Links: kind.Blocks(ref.LoadBalancer, "targetArns", "{a} sends API Gateway's requests to {b}",
		func(l types.VpcLink) []string { return l.TargetArns }, kind.Code("ResourceInUse")),
	Delete: kind.Do((*apigateway.Client).DeleteVpcLink, func(l types.VpcLink) *apigateway.DeleteVpcLinkInput {
		return &apigateway.DeleteVpcLinkInput{VpcLinkId: l.Id}
	}),
	Retag: retag,
	Watch: "apigateway get-vpc-link --vpc-link-id {id} --query id",
})

// It does not always have network interfaces: API Gateway deletes those of an inactive link.
var _ = kind.Register(kind.Spec[v2types.VpcLink]{
	Kind: graph.Kind{Name: "http-api-vpc-link", Noun: "HTTP API VPC link", Indexed: true,
		Wait: time.Minute, Deadline: 20 * time.Minute, Plumbing: true},
	Known: kind.Known{Terraform: "aws_apigatewayv2_vpc_link", Stack: "AWS::ApiGatewayV2::VpcLink"},
	List:  kind.List[v2types.VpcLink]((*apigatewayv2.Client).GetVpcLinks, &apigatewayv2.GetVpcLinksInput{MaxResults: pageV2}),
	Tags:  kind.TagsInline,
	Describe: func(d *kind.Draft, l v2types.VpcLink) {
		d.ID, d.Name, d.Created = val.Str(l.VpcLinkId), val.Str(l.Name), val.Of(l.CreatedDate)
		d.ARN = arnOf(d, "/vpclinks/"+d.ID)
		d.State(string(l.VpcLinkStatus), "", "DELETING")
		d.MayBeIn(linkNetwork(l))
		if l.VpcLinkStatus == v2types.VpcLinkStatusInactive {
			d.Orphan("it has carried no traffic for 60 days")
		} else {
			d.Waste(noAPI, olderDeployment)
		}
	},
	Price: kind.Free[v2types.VpcLink],
	Links: kind.InNetwork("SubnetIds", linkNetwork),
	Delete: kind.Do((*apigatewayv2.Client).DeleteVpcLink, func(l v2types.VpcLink) *apigatewayv2.DeleteVpcLinkInput {
		return &apigatewayv2.DeleteVpcLinkInput{VpcLinkId: l.VpcLinkId}
	}),
	Retag: retagV2,
	Watch: "apigatewayv2 get-vpc-link --vpc-link-id {id} --query VpcLinkId",
})

func linkNetwork(l v2types.VpcLink) kind.Network {
	return kind.Network{Subnets: l.SubnetIds, Groups: l.SecurityGroupIds}
}
