//go:build moto

package aws_test

import (
	"bytes"
	"slices"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/efs"
	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/kafka"
	kafkatypes "github.com/aws/aws-sdk-go-v2/service/kafka/types"
	"github.com/aws/aws-sdk-go-v2/service/opensearch"
	searchtypes "github.com/aws/aws-sdk-go-v2/service/opensearch/types"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	rdstypes "github.com/aws/aws-sdk-go-v2/service/rds/types"
	"github.com/aws/aws-sdk-go-v2/service/redshift"

	"unsnarl/graph"
)

// wantUsed checks that something would break without a resource.
func (w *world) wantUsed(n *graph.Node, user string) {
	w.t.Helper()
	if !slices.ContainsFunc(n.Users(), func(e *graph.Edge) bool { return e.A.Title() == user }) {
		w.t.Errorf("%s is not used by %s", n.Title(), user)
	}
}

func TestMotoDatabase(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), rds.NewFromConfig(cfg), newNetwork(t, cfg)
	must(c.CreateDBSubnetGroup(ctx, &rds.CreateDBSubnetGroupInput{DBSubnetGroupName: new("private"), DBSubnetGroupDescription: new("private"), SubnetIds: n.subnets}))(t)
	must(c.CreateDBParameterGroup(ctx, &rds.CreateDBParameterGroupInput{DBParameterGroupName: new("tuned"), DBParameterGroupFamily: new("mysql8.0"), Description: new("tuned")}))(t)
	must(c.CreateOptionGroup(ctx, &rds.CreateOptionGroupInput{OptionGroupName: new("audit"), EngineName: new("mysql"), MajorEngineVersion: new("8.0"), OptionGroupDescription: new("audit")}))(t)
	must(c.CreateDBInstance(ctx, &rds.CreateDBInstanceInput{DBInstanceIdentifier: new("orders"), DBInstanceClass: new("db.m5.large"), Engine: new("mysql"), AllocatedStorage: new(int32(20)),
		DBSubnetGroupName: new("private"), DBParameterGroupName: new("tuned"), OptionGroupName: new("audit"), VpcSecurityGroupIds: []string{n.group},
		AvailabilityZone: new("us-east-1a"), DeletionProtection: new(true)}))(t)

	g := w.scan()
	w.conform(g)
	for _, held := range []string{"private", "tuned", n.group, n.vpc} {
		w.wantBlocked(w.find(g, held), "database orders")
	}
	w.wantHeld(w.plan(ids(n.vpc).subtree().allow(graph.Data)), graph.Unprotect, "database orders")
	w.wantGone(w.remove(ids(n.vpc, "tuned").subtree().allow(graph.Data, graph.Unprotect)))
	final := must(c.DescribeDBSnapshots(ctx, &rds.DescribeDBSnapshotsInput{SnapshotType: new("manual")}))(t).DBSnapshots
	if len(final) != 1 {
		t.Fatalf("there are %d final snapshots, want 1", len(final))
	}
	w.conform(w.scan())
	w.wantGone(w.remove(ids(*final[0].DBSnapshotIdentifier).allow(graph.Data)))
}

func TestMotoDatabaseCluster(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), rds.NewFromConfig(cfg), newNetwork(t, cfg)
	must(c.CreateDBSubnetGroup(ctx, &rds.CreateDBSubnetGroupInput{DBSubnetGroupName: new("private"), DBSubnetGroupDescription: new("private"), SubnetIds: n.subnets}))(t)
	must(c.CreateDBClusterParameterGroup(ctx, &rds.CreateDBClusterParameterGroupInput{DBClusterParameterGroupName: new("tuned"), DBParameterGroupFamily: new("aurora-mysql8.0"), Description: new("tuned")}))(t)
	must(c.CreateDBCluster(ctx, &rds.CreateDBClusterInput{DBClusterIdentifier: new("ledger"), Engine: new("aurora-mysql"), MasterUsername: new("admin"), MasterUserPassword: new("not-a-password"),
		DBSubnetGroupName: new("private"), DBClusterParameterGroupName: new("tuned"), VpcSecurityGroupIds: []string{n.group}, DeletionProtection: new(true)}))(t)
	must(c.CreateDBInstance(ctx, &rds.CreateDBInstanceInput{DBInstanceIdentifier: new("writer"), DBClusterIdentifier: new("ledger"), DBInstanceClass: new("db.r5.large"), Engine: new("aurora-mysql")}))(t)
	must(c.CreateDBClusterSnapshot(ctx, &rds.CreateDBClusterSnapshotInput{DBClusterIdentifier: new("ledger"), DBClusterSnapshotIdentifier: new("monthly")}))(t)
	must(c.CreateDBProxy(ctx, &rds.CreateDBProxyInput{DBProxyName: new("pool"), EngineFamily: rdstypes.EngineFamilyMysql, RoleArn: new(newRole(t, cfg, "pooler")),
		VpcSubnetIds: n.subnets, VpcSecurityGroupIds: []string{n.group}, Auth: []rdstypes.UserAuthConfig{{AuthScheme: rdstypes.AuthSchemeSecrets}}}))(t)
	must(c.RegisterDBProxyTargets(ctx, &rds.RegisterDBProxyTargetsInput{DBProxyName: new("pool"), DBClusterIdentifiers: []string{"ledger"}}))(t)

	g := w.scan()
	w.conform(g)
	w.wantHeld(w.plan(ids("writer")), graph.Unprotect, "it is part of database cluster ledger")
	w.wantBlocked(w.find(g, "tuned"), "database cluster ledger")
	w.wantBlocked(w.find(g, n.subnets[0]), "database proxy pool")
	w.wantUsed(w.find(g, "ledger"), "database proxy pool")
	w.wantGone(w.remove(ids(n.vpc, "tuned", "monthly").subtree().allow(graph.Data, graph.Unprotect)))
	if final := must(c.DescribeDBClusterSnapshots(ctx, &rds.DescribeDBClusterSnapshotsInput{SnapshotType: new("manual")}))(t).DBClusterSnapshots; len(final) != 1 {
		t.Errorf("there are %d final snapshots, want 1", len(final))
	}
}

// moto never finishes deleting a cache cluster.
var _ = mend("DescribeCacheClusters", func(reply []byte) []byte { return bytes.ReplaceAll(reply, []byte(">deleting<"), []byte(">deleted<")) })

// Nor a replication group, which AWS then stops listing.
var _ = mend("DescribeReplicationGroups", func(reply []byte) []byte {
	if bytes.Contains(reply, []byte(">deleting<")) {
		return []byte("<DescribeReplicationGroupsResponse><DescribeReplicationGroupsResult/></DescribeReplicationGroupsResponse>")
	}
	return reply
})

func TestMotoCache(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), elasticache.NewFromConfig(cfg), newNetwork(t, cfg)
	must(c.CreateCacheSubnetGroup(ctx, &elasticache.CreateCacheSubnetGroupInput{CacheSubnetGroupName: new("private"), CacheSubnetGroupDescription: new("private"), SubnetIds: n.subnets}))(t)
	must(c.CreateCacheCluster(ctx, &elasticache.CreateCacheClusterInput{CacheClusterId: new("pages"), Engine: new("memcached"), CacheNodeType: new("cache.t3.micro"),
		NumCacheNodes: new(int32(1)), CacheSubnetGroupName: new("private"), SecurityGroupIds: []string{n.group}}))(t)
	must(c.CreateReplicationGroup(ctx, &elasticache.CreateReplicationGroupInput{ReplicationGroupId: new("carts"), ReplicationGroupDescription: new("carts"),
		Engine: new("redis"), CacheNodeType: new("cache.t3.micro"), NumCacheClusters: new(int32(1)), CacheSubnetGroupName: new("private")}))(t)
	g := w.scan()
	w.conform(g)
	w.wantBlocked(w.find(g, "private"), "cache cluster pages")
	w.wantHeld(w.plan(ids("pages", "carts")), graph.Data, "replication group carts")
	w.wantGone(w.remove(ids("pages", "carts").allow(graph.Data)))
}

// addFileSystem adds a file system with a mount target.
func (n network) addFileSystem(t *testing.T, cfg sdk.Config) (fileSystem string) {
	ctx, files := t.Context(), efs.NewFromConfig(cfg)
	fileSystem = *must(files.CreateFileSystem(ctx, &efs.CreateFileSystemInput{}))(t).FileSystemId
	target := must(files.CreateMountTarget(ctx, &efs.CreateMountTargetInput{FileSystemId: &fileSystem, SubnetId: &n.subnets[0], SecurityGroups: []string{n.group}}))(t)
	// moto leaves the target's interface nameless.
	must(ec2.NewFromConfig(cfg).ModifyNetworkInterfaceAttribute(ctx, &ec2.ModifyNetworkInterfaceAttributeInput{NetworkInterfaceId: target.NetworkInterfaceId,
		Description: &ec2types.AttributeValue{Value: new("EFS mount target for " + fileSystem + " (" + *target.MountTargetId + ")")}}))(t)
	return fileSystem
}

func TestMotoFileSystem(t *testing.T) {
	w, cfg := onMoto(t)
	n := newNetwork(t, cfg)
	id := n.addFileSystem(t, cfg)
	point := must(efs.NewFromConfig(cfg).CreateAccessPoint(t.Context(), &efs.CreateAccessPointInput{FileSystemId: &id}))(t).AccessPointId
	g := w.scan()
	w.conform(g)
	for _, held := range []string{id, n.subnets[0], n.group} {
		w.wantBlocked(w.find(g, held), "mount target")
	}
	w.wantGone(w.remove(ids(n.vpc).subtree()))
	w.wantHeld(w.plan(ids(id)), graph.Data, "file system")
	if whole := w.find(g, *point).Whole(); whole == nil || whole.ID != id {
		t.Errorf("the access point is part of %v, want its file system", whole)
	}
	w.wantGone(w.remove(ids(*point)))
	w.wantGone(w.remove(ids(id).allow(graph.Data)))
}

func TestMotoAnalytics(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), redshift.NewFromConfig(cfg), newNetwork(t, cfg)
	must(c.CreateClusterSubnetGroup(ctx, &redshift.CreateClusterSubnetGroupInput{ClusterSubnetGroupName: new("private"), Description: new("private"), SubnetIds: n.subnets}))(t)
	must(c.CreateCluster(ctx, &redshift.CreateClusterInput{ClusterIdentifier: new("reports"), NodeType: new("ra3.large"), MasterUsername: new("admin"), MasterUserPassword: new("not-a-password"),
		ClusterSubnetGroupName: new("private"), VpcSecurityGroupIds: []string{n.group}, AvailabilityZone: new("us-east-1a")}))(t)
	must(opensearch.NewFromConfig(cfg).CreateDomain(ctx, &opensearch.CreateDomainInput{DomainName: new("search"),
		VPCOptions: &searchtypes.VPCOptions{SubnetIds: n.subnets, SecurityGroupIds: []string{n.group}}}))(t)
	must(kafka.NewFromConfig(cfg).CreateClusterV2(ctx, &kafka.CreateClusterV2Input{ClusterName: new("events"), Provisioned: &kafkatypes.ProvisionedRequest{
		KafkaVersion: new("3.6.0"), NumberOfBrokerNodes: new(int32(2)),
		BrokerNodeGroupInfo: &kafkatypes.BrokerNodeGroupInfo{InstanceType: new("kafka.m5.large"), ClientSubnets: n.subnets, SecurityGroups: []string{n.group}}}}))(t)
	g := w.scan()
	w.conform(g)
	for _, holder := range []string{"Redshift cluster reports", "OpenSearch domain search", "MSK cluster events"} {
		w.wantBlocked(w.find(g, n.group), holder)
	}
	w.wantGone(w.remove(ids(n.vpc).subtree().allow(graph.Data)))
	if final := must(c.DescribeClusterSnapshots(ctx, &redshift.DescribeClusterSnapshotsInput{SnapshotType: new("manual")}))(t).Snapshots; len(final) != 1 {
		t.Errorf("there are %d final snapshots, want 1", len(final))
	}
}
