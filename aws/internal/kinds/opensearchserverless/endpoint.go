package opensearchserverless

import (
	"time"

	aoss "github.com/aws/aws-sdk-go-v2/service/opensearchserverless"
	"github.com/aws/aws-sdk-go-v2/service/opensearchserverless/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type endpoint struct {
	types.VpcEndpointDetail
	unread string // why AWS did not describe it
}

var endpointIDs = kind.ListBy((*aoss.Client).ListVpcEndpoints, &aoss.ListVpcEndpointsInput{},
	func(out *aoss.ListVpcEndpointsOutput) []string {
		return val.Map(out.VpcEndpointSummaries, func(e types.VpcEndpointSummary) string { return val.Str(e.Id) })
	})

var endpoints = kind.Each(kind.Chunks(endpointIDs, batch), (*aoss.Client).BatchGetVpcEndpoint,
	func(ids []string) *aoss.BatchGetVpcEndpointInput { return &aoss.BatchGetVpcEndpointInput{Ids: ids} },
	func(ids []string, out *aoss.BatchGetVpcEndpointOutput) []endpoint {
		all := val.Map(out.VpcEndpointDetails, func(one types.VpcEndpointDetail) endpoint { return endpoint{VpcEndpointDetail: one} })
		refusals := val.Map(out.VpcEndpointErrorDetails, func(e types.VpcEndpointErrorDetail) refusal { return refusal{e.Id, e.ErrorCode} })
		described := val.Index(all, func(one endpoint) *string { return one.Id })
		for _, id := range ids {
			if why := leftOut(id, refusals); described[id].Id == nil && why != "" {
				all = append(all, endpoint{VpcEndpointDetail: types.VpcEndpointDetail{Id: &id}, unread: why})
			}
		}
		return all
	})

// EC2 lists this endpoint too, with the same id, but deleting it through EC2 would leave this resource and its private zone behind.
var _ = kind.Register(kind.Spec[endpoint]{
	Kind: graph.Kind{Name: "opensearch-endpoint", Noun: "OpenSearch Serverless endpoint", Interfaces: true,
		Wait: 2 * time.Minute, Deadline: 30 * time.Minute},
	Known: kind.Known{Terraform: "aws_opensearchserverless_vpc_endpoint", Stack: "AWS::OpenSearchServerless::VpcEndpoint",
		Words: "opensearchserverlessvpcendpoint"},
	List: endpoints,
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, e endpoint) {
		d.ID, d.Name, d.VPC, d.Created = val.Str(e.Id), val.Str(e.Name), val.Str(e.VpcId), created(e.CreatedDate)
		d.State(string(e.Status), "", "DELETING")
		if e.unread != "" {
			d.NotDescribed(e.unread)
		}
		d.Note("what is in its VPC loses its private way to every collection")
	},
	Price: kind.Free[endpoint], // the matching EC2 endpoint is priced instead
	Links: kind.All(
		kind.InNetwork("subnetIds", func(e endpoint) kind.Network { return kind.Network{Subnets: e.SubnetIds, Groups: e.SecurityGroupIds} }),
		kind.Manages(ref.VPCEndpoint, "id", func(e endpoint) []string { return val.Strs(e.Id) }),
	),
	Delete: kind.Do((*aoss.Client).DeleteVpcEndpoint, func(e endpoint) *aoss.DeleteVpcEndpointInput {
		return &aoss.DeleteVpcEndpointInput{Id: e.Id}
	}),
	Watch: "opensearchserverless batch-get-vpc-endpoint --ids {id} --query vpcEndpointDetails[].id",
})
