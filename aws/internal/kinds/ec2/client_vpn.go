package ec2

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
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
		d.Created, _ = time.Parse("2006-01-02T15:04:05", val.Str(e.CreationTime)) // a time that does not parse stays unknown
		d.State(string(val.Of(e.Status).Code), "deleted", "deleting")
		if val.Of(e.Status).Code == types.ClientVpnEndpointStatusCodePendingAssociate {
			d.Suspect("it is associated with no network", "people do that to save its cost while they do not need it")
		}
	},
	Price: kind.Free[clientVPN], // AWS bills its subnet associations instead
	Links: kind.All(
		kind.Blocks(ref.Certificate, "ServerCertificateArn", "{a} serves {b}",
			func(e clientVPN) []string { return val.Strs(e.ServerCertificateArn) }, kind.Code("ResourceInUseException")),
		kind.Blocks(ref.Certificate, "AuthenticationOptions", "{a} checks its clients against {b}", clientCertificates,
			kind.Code("ResourceInUseException")),
		kind.Uses(ref.SecurityGroup, "SecurityGroupIds", "{a} puts its clients in {b}", func(e clientVPN) []string { return e.SecurityGroupIds }),
		kind.LogsTo("ConnectionLogOptions", func(e clientVPN) []string { return val.Strs(val.Of(e.ConnectionLogOptions).CloudwatchLogGroup) }),
		kind.Uses(ref.LambdaFunction, "ClientConnectOptions", "{a} asks {b} whom to admit", func(e clientVPN) []string {
			return []string{names.WholeARN(val.Str(val.Of(e.ClientConnectOptions).LambdaFunctionArn))}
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

type clientNetwork struct {
	types.TargetNetwork
	Routes []types.ClientVpnRoute // the routes added through this subnet, which AWS deletes with the association
}

func endpointOfNetwork(n clientNetwork) []string { return val.Strs(n.ClientVpnEndpointId) }

var _ = kind.Register(kind.Spec[clientNetwork]{
	Kind: graph.Kind{Name: "client-vpn-network", Noun: "Client VPN association", Verb: "remove", Attachment: true,
		Wait: 8 * time.Minute, Deadline: 45 * time.Minute, Plumbing: true, Differs: []string{"Status"}},
	Known: kind.Known{IDs: "cvpn-assoc", Terraform: "aws_ec2_client_vpn_network_association",
		Stack: "AWS::EC2::ClientVpnTargetNetworkAssociation"},
	List: kind.Each(clientVPNs, (*ec2.Client).DescribeClientVpnTargetNetworks,
		func(e clientVPN) *ec2.DescribeClientVpnTargetNetworksInput {
			return &ec2.DescribeClientVpnTargetNetworksInput{ClientVpnEndpointId: e.ClientVpnEndpointId}
		},
		func(_ clientVPN, out *ec2.DescribeClientVpnTargetNetworksOutput) []clientNetwork {
			return val.Map(out.ClientVpnTargetNetworks, func(n types.TargetNetwork) clientNetwork { return clientNetwork{TargetNetwork: n} })
		}),
	Find: kind.Under(clientVPNs, func(n clientNetwork) clientVPN { return clientVPN{ClientVpnEndpointId: n.ClientVpnEndpointId} }),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, n clientNetwork) {
		d.ID, d.Name, d.VPC = val.Str(n.AssociationId), "of "+val.Str(n.ClientVpnEndpointId)+" with "+val.Str(n.TargetNetworkId), val.Str(n.VpcId)
		d.State(string(val.Of(n.Status).Code), "disassociated", "disassociating")
		d.Import = val.Str(n.ClientVpnEndpointId) + "," + d.ID
	},
	Price:  kind.Flat[clientNetwork](priceClientVPNNetwork),
	Billed: kind.Billed(kind.Hours("ClientVPN-EndpointHours", ""), kind.Traffic("ClientVPN-ConnectionHours")),
	Links: kind.All(
		kind.PartOf(ref.ClientVPN, "ClientVpnEndpointId", endpointOfNetwork),
		kind.Blocks(ref.ClientVPN, "ClientVpnEndpointId", "{a} must go before {b}", endpointOfNetwork, kind.Code("InvalidParameterValue")),
		kind.InNetwork("TargetNetworkId", func(n clientNetwork) kind.Network {
			return kind.Network{Subnets: val.Strs(n.TargetNetworkId), Groups: n.SecurityGroups}
		}),
	),
	Makes: kind.Makes(`^ClientVPN .*\b(cvpn-assoc-\w+)`, atOnce),
	Delete: kind.Do((*ec2.Client).DisassociateClientVpnTargetNetwork,
		func(n clientNetwork) *ec2.DisassociateClientVpnTargetNetworkInput {
			return &ec2.DisassociateClientVpnTargetNetworkInput{
				ClientVpnEndpointId: n.ClientVpnEndpointId, AssociationId: n.AssociationId,
			}
		}),
	Restore: kind.Restore[clientNetwork]{
		Needs: kind.Minor("any routes that were added through it", clientRoutes),
		Calls: kind.Writes(
			kind.NewWrite(associateNetwork, nil, api.For((*ec2.Client).DescribeClientVpnEndpoints),
				api.For((*ec2.Client).ModifyClientVpnEndpoint), api.For((*ec2.Client).AssociateClientVpnTargetNetwork)),
			kind.DoEach((*ec2.Client).CreateClientVpnRoute, func(n clientNetwork) []ec2.CreateClientVpnRouteInput {
				return val.Map(n.Routes, func(r types.ClientVpnRoute) ec2.CreateClientVpnRouteInput {
					return ec2.CreateClientVpnRouteInput{ClientVpnEndpointId: n.ClientVpnEndpointId, TargetVpcSubnetId: n.TargetNetworkId,
						DestinationCidrBlock: r.DestinationCidr, Description: r.Description}
				})
			}),
		),
	},
	Watch: "ec2 describe-client-vpn-target-networks --client-vpn-endpoint-id {ClientVpnEndpointId} " +
		"--query ClientVpnTargetNetworks[?AssociationId=='{id}'&&Status.Code!='disassociated'].AssociationId",
})

var clientRoutes = kind.Get((*ec2.Client).DescribeClientVpnRoutes,
	func(n clientNetwork) *ec2.DescribeClientVpnRoutesInput {
		return &ec2.DescribeClientVpnRoutesInput{ClientVpnEndpointId: n.ClientVpnEndpointId}
	},
	func(n *clientNetwork, out *ec2.DescribeClientVpnRoutesOutput) {
		n.Routes = append(n.Routes, val.Where(out.Routes, func(r types.ClientVpnRoute) bool {
			return val.Str(r.TargetSubnet) == val.Str(n.TargetNetworkId) && val.Str(r.Origin) == "add-route"
		})...)
	})

// associateNetwork first restores the security groups of an endpoint with no subnet. Otherwise AWS would use the VPC's default group.
func associateNetwork(j *kind.Job, n *clientNetwork) error {
	found, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeClientVpnEndpoints,
		&ec2.DescribeClientVpnEndpointsInput{ClientVpnEndpointIds: val.One(n.ClientVpnEndpointId)})
	if err != nil {
		return err
	}
	now, err := pick(found.ClientVpnEndpoints, n.ClientVpnEndpointId, func(e clientVPN) *string { return e.ClientVpnEndpointId })
	if err == nil && len(n.SecurityGroups) > 0 && val.Of(now.Status).Code == types.ClientVpnEndpointStatusCodePendingAssociate &&
		(len(now.SecurityGroupIds) == 0 || val.Str(now.VpcId) != val.Str(n.VpcId)) {
		err = send(j, (*ec2.Client).ModifyClientVpnEndpoint,
			&ec2.ModifyClientVpnEndpointInput{ClientVpnEndpointId: n.ClientVpnEndpointId, VpcId: n.VpcId, SecurityGroupIds: n.SecurityGroups})
	}
	if err != nil {
		return err
	}
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).AssociateClientVpnTargetNetwork,
		&ec2.AssociateClientVpnTargetNetworkInput{ClientVpnEndpointId: n.ClientVpnEndpointId, SubnetId: n.TargetNetworkId})
	if err == nil {
		n.AssociationId = out.AssociationId
	}
	return err
}
