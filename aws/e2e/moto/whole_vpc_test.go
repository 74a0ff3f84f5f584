//go:build moto

package moto

import (
	"archive/zip"
	"bytes"
	"slices"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	"github.com/aws/aws-sdk-go-v2/service/kafka"
	kafkatypes "github.com/aws/aws-sdk-go-v2/service/kafka/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/opensearch"
	searchtypes "github.com/aws/aws-sdk-go-v2/service/opensearch/types"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	rdstypes "github.com/aws/aws-sdk-go-v2/service/rds/types"
	"github.com/aws/aws-sdk-go-v2/service/redshift"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

// addRouting adds the gateways, a table that leads to them, an ACL and a classic load balancer. It returns the NAT gateway's address.
func (n network) addRouting(t *testing.T, cfg sdk.Config) (address string) {
	ctx, c := t.Context(), ec2.NewFromConfig(cfg)
	gateway := Must(c.CreateInternetGateway(ctx, &ec2.CreateInternetGatewayInput{}))(t).InternetGateway.InternetGatewayId
	Must(c.AttachInternetGateway(ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: gateway, VpcId: &n.vpc}))(t)
	Must(c.CreateEgressOnlyInternetGateway(ctx, &ec2.CreateEgressOnlyInternetGatewayInput{VpcId: &n.vpc}))(t)
	address = *Must(c.AllocateAddress(ctx, &ec2.AllocateAddressInput{Domain: "vpc"}))(t).AllocationId
	nat := Must(c.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: &n.subnets[0],
		AllocationId: &address}))(t).NatGateway.NatGatewayId
	table := Must(c.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: &n.vpc}))(t).RouteTable.RouteTableId
	Must(c.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: new("0.0.0.0/0"), NatGatewayId: nat}))(t)
	Must(c.AssociateRouteTable(ctx, &ec2.AssociateRouteTableInput{RouteTableId: table, SubnetId: &n.subnets[1]}))(t)
	Must(c.CreateNetworkAcl(ctx, &ec2.CreateNetworkAclInput{VpcId: &n.vpc}))(t)
	other := Must(c.CreateSecurityGroup(ctx,
		&ec2.CreateSecurityGroupInput{VpcId: &n.vpc, GroupName: new("db"), Description: new("db")}))(t).GroupId
	Must(c.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: other,
		IpPermissions: []ec2types.IpPermission{{IpProtocol: new("-1"), UserIdGroupPairs: []ec2types.UserIdGroupPair{{GroupId: &n.group}}}}}))(t)
	Must(classic.NewFromConfig(cfg).CreateLoadBalancer(ctx,
		&classic.CreateLoadBalancerInput{LoadBalancerName: new("old"), Subnets: n.subnets, SecurityGroups: []string{n.group},
			Listeners: []classictypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 80, InstancePort: new(int32(80))}}}))(t)
	return address
}

// addStores adds one of each store that lives in a VPC. It returns the file system behind the mount target.
func (n network) addStores(t *testing.T, s *server, cfg sdk.Config) (fileSystem string) {
	ctx, groups, password := t.Context(), []string{n.group}, new("Not-a-secret-1")
	db := rds.NewFromConfig(cfg)
	Must(db.CreateDBSubnetGroup(ctx, &rds.CreateDBSubnetGroupInput{DBSubnetGroupName: new("db-subnets"), DBSubnetGroupDescription: new("db"),
		SubnetIds: n.subnets}))(t)
	Must(db.CreateDBInstance(ctx, &rds.CreateDBInstanceInput{DBInstanceIdentifier: new("orders"), Engine: new("postgres"),
		DBInstanceClass: new("db.t3.micro"), AllocatedStorage: new(int32(20)),
		MasterUsername: new("root"), MasterUserPassword: password, DBSubnetGroupName: new("db-subnets"), VpcSecurityGroupIds: groups}))(t)
	Must(db.CreateDBCluster(ctx, &rds.CreateDBClusterInput{DBClusterIdentifier: new("ledger"), Engine: new("aurora-postgresql"),
		MasterUsername: new("root"), MasterUserPassword: password, DBSubnetGroupName: new("db-subnets"), VpcSecurityGroupIds: groups}))(t)
	Must(db.CreateDBProxy(ctx, &rds.CreateDBProxyInput{DBProxyName: new("pool"), EngineFamily: "POSTGRESQL",
		RoleArn:      new(newRole(t, cfg, "pooler")),
		VpcSubnetIds: n.subnets, VpcSecurityGroupIds: groups, Auth: []rdstypes.UserAuthConfig{{AuthScheme: "SECRETS"}}}))(t)

	// moto cannot delete a cache subnet group, and leaves a cache's security groups out of its description.
	Must(elasticache.NewFromConfig(cfg).CreateCacheCluster(ctx,
		&elasticache.CreateCacheClusterInput{CacheClusterId: new("pages"), Engine: new("memcached"),
			NumCacheNodes: new(int32(1)), CacheNodeType: new("cache.t3.micro"), SecurityGroupIds: groups}))(t)
	s.mendNow("DescribeCacheClusters", func(reply []byte) []byte {
		const id = "<CacheClusterId>pages</CacheClusterId>"
		return bytes.ReplaceAll(reply, []byte(id),
			[]byte(id+"<SecurityGroups><member><SecurityGroupId>"+n.group+"</SecurityGroupId></member></SecurityGroups>"))
	})

	warehouse := redshift.NewFromConfig(cfg)
	Must(warehouse.CreateClusterSubnetGroup(ctx, &redshift.CreateClusterSubnetGroupInput{ClusterSubnetGroupName: new("warehouse-subnets"),
		Description: new("warehouse"), SubnetIds: n.subnets}))(t)
	Must(warehouse.CreateCluster(ctx, &redshift.CreateClusterInput{ClusterIdentifier: new("warehouse"), NodeType: new("ra3.large"),
		ClusterType:    new("single-node"),
		MasterUsername: new("root"), MasterUserPassword: password, ClusterSubnetGroupName: new("warehouse-subnets"),
		VpcSecurityGroupIds: groups}))(t)

	Must(opensearch.NewFromConfig(cfg).CreateDomain(ctx, &opensearch.CreateDomainInput{DomainName: new("search"),
		VPCOptions: &searchtypes.VPCOptions{SubnetIds: n.subnets, SecurityGroupIds: groups}}))(t)
	Must(kafka.NewFromConfig(cfg).CreateCluster(ctx,
		&kafka.CreateClusterInput{ClusterName: new("events"), KafkaVersion: new("3.6.0"), NumberOfBrokerNodes: new(int32(2)),
			BrokerNodeGroupInfo: &kafkatypes.BrokerNodeGroupInfo{InstanceType: new("kafka.m5.large"), ClientSubnets: n.subnets,
				SecurityGroups: groups}}))(t)

	return n.addFileSystem(t, cfg)
}

// addFunction adds a function that runs under the role "resize-role".
func (n network) addFunction(t *testing.T, cfg sdk.Config) {
	var code bytes.Buffer
	if err := zip.NewWriter(&code).Close(); err != nil {
		t.Fatal(err)
	}
	Must(lambda.NewFromConfig(cfg).CreateFunction(t.Context(),
		&lambda.CreateFunctionInput{FunctionName: new("resize"), Runtime: "python3.13", Handler: new("main.run"),
			Role: new(newRole(t, cfg, "resize-role")), Code: &lambdatypes.FunctionCode{ZipFile: code.Bytes()},
			VpcConfig: &lambdatypes.VpcConfig{SubnetIds: n.subnets, SecurityGroupIds: []string{n.group}}}))(t)
}

func TestAVPCWithOneOfEverythingGoesInOneRun(t *testing.T) {
	s := takeServer(t)
	w, cfg := s.open(t)
	n := newNetwork(t, cfg)
	address, fileSystem, vpnGateway := n.addRouting(t, cfg), n.addStores(t, s, cfg), n.addVPNGateway(t, cfg)
	instance, image := n.addInstance(t, cfg)
	_, peer := n.addPeer(t, cfg)
	transitGateway, _ := n.addTransitGateway(t, cfg)
	addContainerInstance(t, cfg, instance)
	n.addScalingGroup(t, cfg, image)
	n.addEKS(t, cfg)
	n.addFunction(t, cfg)
	n.addEndpoint(t, cfg)
	n.addPrivateLink(t, cfg)
	n.addHTTPLink(t, cfg)
	n.addResolver(t, cfg)
	n.addFlowLog(t, cfg)

	w.Conform(w.Scan())
	w.WantHeld(w.Plan(IDs(n.vpc).WithSubtree()), graph.Data, "orders")
	receipt := w.Remove(IDs(n.vpc).WithSubtree().Allowing(graph.Data, graph.Foreign))
	w.WantGone(receipt)
	for _, kind := range []string{
		"vpc", "subnet", "route-table", "network-acl", "security-group", "security-group-rule", "network-interface", "internet-gateway",
		"egress-only-gateway", "nat-gateway",
		"vpc-endpoint", "endpoint-service", "vpc-peering", "transit-gateway-attachment", "vpn-gateway-attachment", "flow-log",
		"resolver-endpoint", "resolver-rule", "resolver-rule-association", "load-balancer", "classic-load-balancer", "api-vpc-link",
		"http-api-vpc-link",
		"instance", "container-instance", "auto-scaling-group", "eks-cluster", "eks-node-group", "fargate-profile", "lambda-function",
		"db-instance", "db-cluster", "db-proxy", "db-subnet-group", "cache-cluster", "efs-mount-target", "opensearch-domain",
		"redshift-cluster", "redshift-subnet-group", "msk-cluster",
	} {
		if !slices.ContainsFunc(receipt.Deleted, func(item graph.Item) bool { return item.Kind == kind }) {
			t.Errorf("the run deleted no %s", kind)
		}
	}

	g := w.Scan()
	for _, used := range []string{address, fileSystem, image, peer, transitGateway, vpnGateway, "pooler", "resize-role", "shop-role",
		"flow-writer", "flows", "hosts-v1", "lab"} {
		if len(g.Find(used)) == 0 {
			t.Errorf("%s is gone, though the VPC merely used it", used)
		}
	}
	for _, left := range g.Nodes {
		if left.VPC == n.vpc && !left.Fixed {
			t.Errorf("%s is still in the VPC", left.Title())
		}
	}
}
