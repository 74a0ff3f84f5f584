package ec2

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type endpoint = types.VpcEndpoint

var _ = kind.Register(kind.Spec[endpoint]{
	Kind: graph.Kind{Name: "vpc-endpoint", Noun: "VPC endpoint", Interfaces: true, Indexed: true, Wait: 2 * time.Minute,
		Differs: []string{"DnsEntries", "NetworkInterfaceIds", "Ipv4Prefixes", "Ipv6Prefixes", "LastError", "FailureReason"}},
	Known:    kind.Known{IDs: "vpce", ARNs: "ec2:vpc-endpoint", Terraform: "aws_vpc_endpoint", Stack: "AWS::EC2::VPCEndpoint"},
	List:     kind.List[endpoint]((*ec2.Client).DescribeVpcEndpoints, &ec2.DescribeVpcEndpointsInput{MaxResults: page}),
	Tags:     kind.TagsInline,
	Retag:    retag,
	Describe: describeEndpoint,
	Price:    endpointPrice,
	Billed: kind.Billed(kind.Hours("VpcEndpoint-Hours", "endpoint zone"), kind.Hours("VpcEndpoint-GWLBE-Hours", ""),
		kind.Hours("VpcEndpoint-Resource-Hours", ""), kind.Traffic("VpcEndpoint-*Bytes")),
	Links: kind.All(
		inVPC(func(e endpoint) []string { return val.Strs(e.VpcId) }),
		kind.InNetwork("SubnetIds", func(e endpoint) kind.Network { return kind.Network{Subnets: e.SubnetIds, Groups: endpointGroups(e)} }),
		kind.When(ofCache, kind.GoesWith(ref.ServerlessCache, "Tags", time.Minute, func(e endpoint) []string {
			return []string{ref.PlacedIn(cmp.Or(e.SubnetIds...), endpointGroups(e))}
		})),
		kind.When(ofWorkgroup, kind.GoesWith(ref.RedshiftWorkgroup, "Tags", time.Minute, func(e endpoint) []string {
			return []string{ref.MakerOf(val.Str(e.VpcEndpointId))}
		})),
		kind.UsedBy(ref.RouteTable, "RouteTableIds", "{a} has a route to {b}", func(e endpoint) []string { return e.RouteTableIds },
			kind.Loose, kind.Mended),
		kind.NamesPrincipals("PolicyDocument", func(e endpoint) []*string { return []*string{e.PolicyDocument} }),
	),
	Makes: kind.Makes(`^VPC Endpoint Interface (vpce-\w+)`, atOnce),
	Activity: func(r *graph.Resource, e endpoint) kind.Gauge {
		if e.VpcEndpointType != types.VpcEndpointTypeInterface && e.VpcEndpointType != types.VpcEndpointTypeGatewayLoadBalancer {
			return kind.Gauge{Unmeasured: "this type of endpoint has no metric of its traffic"}
		}
		if cmp.Or(val.Str(e.ServiceRegion), r.Region) != r.Region {
			return kind.Gauge{Unmeasured: "AWS has no metrics for an endpoint whose service is in another region"}
		}
		dimensions := map[string]string{"Endpoint Type": string(e.VpcEndpointType), "Service Name": val.Str(e.ServiceName),
			"VPC Endpoint Id": r.ID, "VPC Id": r.VPC}
		return kind.Gauge{Namespace: "AWS/PrivateLinkEndpoints", Dimensions: dimensions, Metrics: []kind.Metric{
			{Name: "BytesProcessed", Noun: "byte", SilentWhenIdle: true},
		}}
	},
	Delete: kind.DoAll((*ec2.Client).DeleteVpcEndpoints,
		func(e endpoint, _ string) []ec2.DeleteVpcEndpointsInput {
			return []ec2.DeleteVpcEndpointsInput{{VpcEndpointIds: val.One(e.VpcEndpointId)}}
		},
		func(out *ec2.DeleteVpcEndpointsOutput) (string, string) { return unsuccessful(out.Unsuccessful) }),
	Restore: kind.Restore[endpoint]{Calls: kind.Writes(
		// Drop route tables that do not exist now. A table deleted with the endpoint is restored later, and then rejoins the endpoint itself.
		kind.Make((*ec2.Client).DescribeRouteTables,
			func(_ *kind.Job, e endpoint) *ec2.DescribeRouteTablesInput {
				return val.When(len(e.RouteTableIds) > 0, ec2.DescribeRouteTablesInput{Filters: filter("route-table-id", e.RouteTableIds...)})
			},
			func(e *endpoint, out *ec2.DescribeRouteTablesOutput) {
				there := val.Index(out.RouteTables, func(t types.RouteTable) *string { return t.RouteTableId })
				e.RouteTableIds = val.Where(e.RouteTableIds, func(id string) bool { return there[id].RouteTableId != nil })
			}),
		// The create call includes the policy, so the endpoint never runs with AWS's default policy, which allows everything.
		kind.WithPolicy((*ec2.Client).CreateVpcEndpoint, func(_ *kind.Job, e endpoint) *string { return e.PolicyDocument }, endpointCreation,
			func(e *endpoint, out *ec2.CreateVpcEndpointOutput) {
				e.VpcEndpointId, e.DnsEntries = val.Of(out.VpcEndpoint).VpcEndpointId, val.Of(out.VpcEndpoint).DnsEntries
			}),
		// A route cannot target a Gateway Load Balancer endpoint until the endpoint is available.
		kind.Await(kind.Wait{For: "it to be available", Patience: 15 * time.Minute}, (*ec2.Client).DescribeVpcEndpoints,
			func(_ *kind.Job, e endpoint) *ec2.DescribeVpcEndpointsInput {
				routed := e.VpcEndpointType == types.VpcEndpointTypeGatewayLoadBalancer
				return val.When(routed, ec2.DescribeVpcEndpointsInput{VpcEndpointIds: val.One(e.VpcEndpointId)})
			},
			func(e *endpoint, out *ec2.DescribeVpcEndpointsOutput) (bool, error) {
				now, err := pick(out.VpcEndpoints, e.VpcEndpointId, func(now endpoint) *string { return now.VpcEndpointId })
				return !strings.EqualFold(string(now.State), string(types.StatePending)), err
			}),
	)},
	Watch: "ec2 describe-vpc-endpoints --vpc-endpoint-ids {id} --query VpcEndpoints[?State!='deleted'].VpcEndpointId",
})

func describeEndpoint(d *kind.Draft, e endpoint) {
	d.Is(e.VpcEndpointId, "ec2", "vpc-endpoint/")
	d.VPC, d.Created = val.Str(e.VpcId), val.Of(e.CreationTimestamp)
	d.Owner(e.OwnerId)
	d.State(string(e.State), "deleted", "deleting")
	d.Fact("type", string(e.VpcEndpointType))
	for _, entry := range e.DnsEntries {
		// Only names with the endpoint's id are aliases. The other names are the service's public ones, shared by every VPC's endpoint.
		if strings.Contains(val.Str(entry.DnsName), d.ID) {
			d.Alias(strings.TrimPrefix(ref.DNSName(entry.DnsName), "*."))
		}
	}
	service, state := val.Str(e.ServiceName), strings.ToLower(string(e.State))
	d.Name = cmp.Or(d.Tags["Name"], d.ID+" to "+cmp.Or(val.Tail(service, d.Region+"."), "a private resource"))
	switch {
	case madeByGuardDuty(d):
		d.Name = d.ID + " (made by GuardDuty)"
	case ofCache(e), ofWorkgroup(e): // deleted with the cache or workgroup that created it
	case val.Of(e.RequesterManaged):
		holdEndpointForMaker(d, e)
	case slices.Contains([]string{"rejected", "failed", "expired"}, state):
		d.Orphan("its connection is " + state)
	case e.VpcEndpointType == types.VpcEndpointTypeGateway && len(e.RouteTableIds) == 0:
		d.Orphan("no route leads to it")
	}
}

func ofCache(e endpoint) bool { return signedWith(e, "AmazonElastiCacheManaged") }

func ofWorkgroup(e endpoint) bool { return signedWith(e, "Redshift") }

// signedWith reports whether an AWS service created the endpoint and gave it the tag key.
func signedWith(e endpoint, key string) bool {
	_, signed := kind.TagsOf(e)[key]
	return signed && val.Of(e.RequesterManaged)
}

func endpointGroups(e endpoint) []string {
	return val.Map(e.Groups, func(g types.SecurityGroupIdentifier) string { return val.Str(g.GroupId) })
}

func endpointCreation(_ *kind.Job, e endpoint, policy *string) *ec2.CreateVpcEndpointInput {
	in := &ec2.CreateVpcEndpointInput{
		VpcId: e.VpcId, VpcEndpointType: e.VpcEndpointType, ServiceName: e.ServiceName, PolicyDocument: policy,
		IpAddressType: e.IpAddressType, ResourceConfigurationArn: e.ResourceConfigurationArn, ServiceNetworkArn: e.ServiceNetworkArn,
	}
	if e.VpcEndpointType == types.VpcEndpointTypeGateway {
		in.RouteTableIds = e.RouteTableIds
		if records := val.Of(e.DnsOptions).DnsRecordIpType; records != "" && records != types.DnsRecordIpTypeServiceDefined {
			in.DnsOptions = &types.DnsOptionsSpecification{DnsRecordIpType: records}
		}
		return in
	}
	in.SubnetIds, in.ServiceRegion = e.SubnetIds, e.ServiceRegion
	if e.VpcEndpointType != types.VpcEndpointTypeGatewayLoadBalancer {
		in.PrivateDnsEnabled, in.DnsOptions = e.PrivateDnsEnabled, *val.Recast[*types.DnsOptionsSpecification](e.DnsOptions)
	}
	if len(e.Groups) > 0 {
		in.SecurityGroupIds = endpointGroups(e)
	}
	return in
}

type connectEndpoint = types.Ec2InstanceConnectEndpoint

var _ = kind.Register(kind.Spec[connectEndpoint]{
	Kind: graph.Kind{Name: "instance-connect-endpoint", Noun: "Instance Connect endpoint", Wait: 4 * time.Minute,
		Deadline: 30 * time.Minute, Plumbing: true,
		Differs: []string{"DnsName", "FipsDnsName", "PublicDnsNames", "NetworkInterfaceIds", "StateMessage"}},
	Known: kind.Known{IDs: "eice", ARNs: "ec2:instance-connect-endpoint", Terraform: "aws_ec2_instance_connect_endpoint",
		Stack: "AWS::EC2::InstanceConnectEndpoint"},
	List: kind.List[connectEndpoint]((*ec2.Client).DescribeInstanceConnectEndpoints,
		&ec2.DescribeInstanceConnectEndpointsInput{MaxResults: new(int32(50))}),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, e connectEndpoint) {
		d.Is(e.InstanceConnectEndpointId, "ec2", "instance-connect-endpoint/")
		d.VPC, d.Created = val.Str(e.VpcId), val.Of(e.CreatedAt)
		d.Owner(e.OwnerId)
		d.State(string(e.State), "delete-complete", "delete-in-progress")
		if e.State == types.Ec2InstanceConnectEndpointStateDeleteFailed {
			d.Failed = cmp.Or(val.Str(e.StateMessage), string(e.State))
		}
	},
	Price: kind.Free[connectEndpoint],
	Links: kind.InNetwork("SubnetId", func(e connectEndpoint) kind.Network {
		return kind.Network{Subnets: val.Strs(e.SubnetId), Groups: e.SecurityGroupIds}
	}),
	Makes: kind.Makes(`^EC2 Instance Connect Endpoint\b.*\b(eice-\w+)`, atOnce),
	Delete: kind.Do((*ec2.Client).DeleteInstanceConnectEndpoint, func(e connectEndpoint) *ec2.DeleteInstanceConnectEndpointInput {
		return &ec2.DeleteInstanceConnectEndpointInput{InstanceConnectEndpointId: e.InstanceConnectEndpointId}
	}),
	Restore: kind.Restore[connectEndpoint]{Calls: kind.Make((*ec2.Client).CreateInstanceConnectEndpoint,
		func(_ *kind.Job, e connectEndpoint) *ec2.CreateInstanceConnectEndpointInput {
			return &ec2.CreateInstanceConnectEndpointInput{
				SubnetId: e.SubnetId, SecurityGroupIds: e.SecurityGroupIds, PreserveClientIp: e.PreserveClientIp, IpAddressType: e.IpAddressType,
			}
		},
		func(e *connectEndpoint, out *ec2.CreateInstanceConnectEndpointOutput) {
			e.InstanceConnectEndpointId = val.Of(out.InstanceConnectEndpoint).InstanceConnectEndpointId
		})},
	Watch: "ec2 describe-instance-connect-endpoints --instance-connect-endpoint-ids {id} " +
		"--query InstanceConnectEndpoints[?State!='delete-complete'].InstanceConnectEndpointId",
})
