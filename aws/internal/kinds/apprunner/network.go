package apprunner

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/apprunner"
	"github.com/aws/aws-sdk-go-v2/service/apprunner/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type connector = types.VpcConnector

func networkOf(c connector) kind.Network {
	return kind.Network{Subnets: c.Subnets, Groups: c.SecurityGroups}
}

var _ = kind.Register(kind.Spec[connector]{
	Kind:  graph.Kind{Name: "apprunner-connector", Noun: "App Runner VPC connector", Supports: true, Indexed: true, Plumbing: true},
	Known: kind.Known{ARNs: "apprunner:vpcconnector", Terraform: "aws_apprunner_vpc_connector", Stack: "AWS::AppRunner::VpcConnector"},
	List:  kind.List[connector]((*apprunner.Client).ListVpcConnectors, &apprunner.ListVpcConnectorsInput{}),
	Tags:  tags,
	Describe: func(d *kind.Draft, c connector) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(c.VpcConnectorArn), val.Str(c.VpcConnectorName), val.Str(c.VpcConnectorArn), val.Of(c.CreatedAt)
		d.State(string(c.Status), "INACTIVE", "")
		d.MayBeIn(networkOf(c))
		d.Orphan("no service uses it")
	},
	Price: kind.Free[connector],
	Links: kind.InNetwork("Subnets", networkOf),
	Makes: kind.Makes(`(?i)AppRunner`, 5*time.Minute),
	Delete: kind.Do((*apprunner.Client).DeleteVpcConnector, func(c connector) *apprunner.DeleteVpcConnectorInput {
		return &apprunner.DeleteVpcConnectorInput{VpcConnectorArn: c.VpcConnectorArn}
	}),
	Retag: retag,
})

type ingress = types.VpcIngressConnection

var _ = kind.Register(kind.Spec[ingress]{
	Kind: graph.Kind{Name: "apprunner-ingress", Noun: "App Runner ingress connection", Indexed: true, Wait: time.Minute,
		Plumbing: true},
	Known: kind.Known{
		ARNs: "apprunner:vpcingressconnection", Terraform: "aws_apprunner_vpc_ingress_connection", Stack: "AWS::AppRunner::VpcIngressConnection",
	},
	List: kind.Each(
		kind.List[types.VpcIngressConnectionSummary]((*apprunner.Client).ListVpcIngressConnections, &apprunner.ListVpcIngressConnectionsInput{}),
		(*apprunner.Client).DescribeVpcIngressConnection,
		func(s types.VpcIngressConnectionSummary) *apprunner.DescribeVpcIngressConnectionInput {
			return &apprunner.DescribeVpcIngressConnectionInput{VpcIngressConnectionArn: s.VpcIngressConnectionArn}
		},
		func(_ types.VpcIngressConnectionSummary, out *apprunner.DescribeVpcIngressConnectionOutput) []ingress {
			return val.One(out.VpcIngressConnection)
		}),
	Tags: tags,
	Describe: func(d *kind.Draft, i ingress) {
		d.ID, d.Name, d.Created = val.Str(i.VpcIngressConnectionArn), val.Str(i.VpcIngressConnectionName), val.Of(i.CreatedAt)
		d.ARN, d.VPC = d.ID, val.Str(val.Of(i.IngressVpcConfiguration).VpcId)
		d.State(string(i.Status), "DELETED", "PENDING_DELETION")
	},
	Price: kind.Free[ingress],
	Links: kind.All(
		kind.Blocks(ref.AppRunnerService, "ServiceArn", "{a} leads to {b}", func(i ingress) []string { return val.Strs(i.ServiceArn) },
			kind.Code("InvalidRequestException")),
		kind.Uses(ref.VPCEndpoint, "VpcEndpointId", "{a} is reached through {b}",
			func(i ingress) []string { return val.Strs(val.Of(i.IngressVpcConfiguration).VpcEndpointId) }),
	),
	Delete: kind.Do((*apprunner.Client).DeleteVpcIngressConnection, func(i ingress) *apprunner.DeleteVpcIngressConnectionInput {
		return &apprunner.DeleteVpcIngressConnectionInput{VpcIngressConnectionArn: i.VpcIngressConnectionArn}
	}),
	Retag: retag,
	Watch: "apprunner list-vpc-ingress-connections --query VpcIngressConnectionSummaryList[?VpcIngressConnectionArn=='{id}'].ServiceArn",
})
