package ec2

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type clientVPN = types.ClientVpnEndpoint

var clientVPNs = kind.List[clientVPN]((*ec2.Client).DescribeClientVpnEndpoints, &ec2.DescribeClientVpnEndpointsInput{MaxResults: page})

func clientCertificates(e clientVPN) []string {
	return val.Map(e.AuthenticationOptions, func(a types.ClientVpnAuthentication) string {
		return val.Str(val.Of(a.MutualAuthentication).ClientRootCertificateChain)
	})
}

var _ = kind.Register(kind.Spec[clientVPN]{
	Kind: graph.Kind{Name: "client-vpn", Noun: "Client VPN endpoint", Wait: 30 * time.Second, Deadline: 15 * time.Minute},
	Known: kind.Known{IDs: "cvpn-endpoint", ARNs: "ec2:client-vpn-endpoint", Terraform: "aws_ec2_client_vpn_endpoint",
		Stack: "AWS::EC2::ClientVpnEndpoint", Words: "clientvpnendpoint"},
	List:  clientVPNs,
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, e clientVPN) {
		d.Is(e.ClientVpnEndpointId, "ec2", "client-vpn-endpoint/")
		d.VPC = val.Str(e.VpcId)
		d.Created, _ = time.Parse("2006-01-02T15:04:05", val.Str(e.CreationTime)) // one that cannot be read is unknown
		d.State(string(val.Of(e.Status).Code), "deleted", "deleting")
		if val.Of(e.Status).Code == types.ClientVpnEndpointStatusCodePendingAssociate {
			d.Suspect("it is associated with no network", "people do that to save its cost while they do not need it")
		}
	},
	Price: kind.Free[clientVPN], // its associations are what is billed
	Links: kind.All(
		kind.Blocks(ref.Certificate, "ServerCertificateArn", "{a} serves {b}",
			func(e clientVPN) []string { return val.Strs(e.ServerCertificateArn) }, kind.Code("ResourceInUseException")),
		kind.Blocks(ref.Certificate, "AuthenticationOptions", "{a} checks its clients against {b}", clientCertificates,
			kind.Code("ResourceInUseException")),
		kind.Uses(ref.SecurityGroup, "SecurityGroupIds", "{a} puts its clients in {b}", func(e clientVPN) []string { return e.SecurityGroupIds }),
		kind.LogsTo("ConnectionLogOptions", func(e clientVPN) []string { return val.Strs(val.Of(e.ConnectionLogOptions).CloudwatchLogGroup) }),
		kind.Uses(ref.LambdaFunction, "ClientConnectOptions", "{a} asks {b} whom to admit", func(e clientVPN) []string {
			return []string{ref.WholeARN(val.Str(val.Of(e.ClientConnectOptions).LambdaFunctionArn))}
		}),
	),
	Activity: func(r *graph.Resource, _ clientVPN) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/ClientVPN", Dimensions: map[string]string{"Endpoint": r.ID}, Metrics: []kind.Metric{
			{Name: "ActiveConnectionsCount", Noun: "connection", Peak: true},
		}}
	},
	Delete: kind.Do((*ec2.Client).DeleteClientVpnEndpoint, func(e clientVPN) *ec2.DeleteClientVpnEndpointInput {
		return &ec2.DeleteClientVpnEndpointInput{ClientVpnEndpointId: e.ClientVpnEndpointId}
	}),
	Watch: "ec2 describe-client-vpn-endpoints --client-vpn-endpoint-ids {id} " +
		"--query ClientVpnEndpoints[?Status.Code!='deleted'].ClientVpnEndpointId",
})

func endpointOfNetwork(n types.TargetNetwork) []string { return val.Strs(n.ClientVpnEndpointId) }

var _ = kind.Register(kind.Spec[types.TargetNetwork]{
	Kind: graph.Kind{Name: "client-vpn-network", Noun: "Client VPN association", Verb: "remove", Attachment: true,
		Wait: 8 * time.Minute, Deadline: 45 * time.Minute, Reversal: graph.SettingsOnly, Traits: plumbing},
	Known: kind.Known{IDs: "cvpn-assoc", Terraform: "aws_ec2_client_vpn_network_association",
		Stack: "AWS::EC2::ClientVpnTargetNetworkAssociation"},
	List: kind.Each(clientVPNs, (*ec2.Client).DescribeClientVpnTargetNetworks,
		func(e clientVPN) *ec2.DescribeClientVpnTargetNetworksInput {
			return &ec2.DescribeClientVpnTargetNetworksInput{ClientVpnEndpointId: e.ClientVpnEndpointId}
		},
		func(_ clientVPN, out *ec2.DescribeClientVpnTargetNetworksOutput) []types.TargetNetwork {
			return out.ClientVpnTargetNetworks
		}),
	Find: kind.Under(clientVPNs, func(n types.TargetNetwork) clientVPN { return clientVPN{ClientVpnEndpointId: n.ClientVpnEndpointId} }),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, n types.TargetNetwork) {
		d.ID, d.Name, d.VPC = val.Str(n.AssociationId), "of "+val.Str(n.ClientVpnEndpointId)+" with "+val.Str(n.TargetNetworkId), val.Str(n.VpcId)
		d.State(string(val.Of(n.Status).Code), "disassociated", "disassociating")
		d.Lacks = "any routes that were added through it"
	},
	Price: kind.Flat[types.TargetNetwork](priceClientVPNNetwork),
	Links: kind.All(
		kind.PartOf(ref.ClientVPN, "ClientVpnEndpointId", endpointOfNetwork),
		kind.Blocks(ref.ClientVPN, "ClientVpnEndpointId", "{a} must go before {b}", endpointOfNetwork, kind.Code("InvalidParameterValue")),
		kind.InNetwork("TargetNetworkId", func(n types.TargetNetwork) kind.Network {
			return kind.Network{Subnets: val.Strs(n.TargetNetworkId), Groups: n.SecurityGroups}
		}),
	),
	Makes: kind.Makes(`^ClientVPN .*\b(cvpn-assoc-\w+)`, atOnce),
	Delete: kind.Do((*ec2.Client).DisassociateClientVpnTargetNetwork,
		func(n types.TargetNetwork) *ec2.DisassociateClientVpnTargetNetworkInput {
			return &ec2.DisassociateClientVpnTargetNetworkInput{
				ClientVpnEndpointId: n.ClientVpnEndpointId, AssociationId: n.AssociationId,
			}
		}),
	Restore: kind.Restore[types.TargetNetwork]{Calls: kind.Make((*ec2.Client).AssociateClientVpnTargetNetwork,
		func(_ *kind.Job, n types.TargetNetwork) *ec2.AssociateClientVpnTargetNetworkInput {
			return &ec2.AssociateClientVpnTargetNetworkInput{ClientVpnEndpointId: n.ClientVpnEndpointId, SubnetId: n.TargetNetworkId}
		},
		func(n *types.TargetNetwork, out *ec2.AssociateClientVpnTargetNetworkOutput) {
			n.AssociationId = out.AssociationId
		})},
	Watch: "ec2 describe-client-vpn-target-networks --client-vpn-endpoint-id {ClientVpnEndpointId} " +
		"--query ClientVpnTargetNetworks[?AssociationId=='{id}'&&Status.Code!='disassociated'].AssociationId",
})
