//go:build moto

package moto

import (
	"bytes"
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

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

func TestDatabase(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), rds.NewFromConfig(cfg), newNetwork(t, cfg)
	Must(c.CreateDBSubnetGroup(ctx, &rds.CreateDBSubnetGroupInput{DBSubnetGroupName: new("private"),
		DBSubnetGroupDescription: new("private"), SubnetIds: n.subnets}))(t)
	Must(c.CreateDBParameterGroup(ctx, &rds.CreateDBParameterGroupInput{DBParameterGroupName: new("tuned"),
		DBParameterGroupFamily: new("mysql8.0"), Description: new("tuned")}))(t)
	Must(c.CreateOptionGroup(ctx, &rds.CreateOptionGroupInput{OptionGroupName: new("audit"), EngineName: new("mysql"),
		MajorEngineVersion: new("8.0"), OptionGroupDescription: new("audit")}))(t)
	Must(c.CreateDBInstance(ctx, &rds.CreateDBInstanceInput{DBInstanceIdentifier: new("orders"), DBInstanceClass: new("db.m5.large"),
		Engine: new("mysql"), AllocatedStorage: new(int32(20)),
		DBSubnetGroupName: new("private"), DBParameterGroupName: new("tuned"), OptionGroupName: new("audit"),
		VpcSecurityGroupIds: []string{n.group},
		AvailabilityZone:    new("us-east-1a"), DeletionProtection: new(true)}))(t)

	g := w.Scan()
	w.Conform(g)
	for _, held := range []string{"private", "tuned", n.group, n.vpc} {
		w.WantBlocked(w.Find(g, held), "database orders")
	}
	w.WantHeld(w.Plan(IDs(n.vpc).WithSubtree().Allowing(graph.Data)), graph.Unprotect, "database orders")
	w.WantGone(w.Remove(IDs(n.vpc, "tuned").WithSubtree().Allowing(graph.Data, graph.Unprotect)))
	final := Must(c.DescribeDBSnapshots(ctx, &rds.DescribeDBSnapshotsInput{SnapshotType: new("manual")}))(t).DBSnapshots
	if len(final) != 1 {
		t.Fatalf("there are %d final snapshots, want 1", len(final))
	}
	w.Conform(w.Scan())
	w.WantGone(w.Remove(IDs(*final[0].DBSnapshotIdentifier).Allowing(graph.Data)))
}

func TestDatabaseCluster(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), rds.NewFromConfig(cfg), newNetwork(t, cfg)
	Must(c.CreateDBSubnetGroup(ctx, &rds.CreateDBSubnetGroupInput{DBSubnetGroupName: new("private"),
		DBSubnetGroupDescription: new("private"), SubnetIds: n.subnets}))(t)
	Must(c.CreateDBClusterParameterGroup(ctx, &rds.CreateDBClusterParameterGroupInput{DBClusterParameterGroupName: new("tuned"),
		DBParameterGroupFamily: new("aurora-mysql8.0"), Description: new("tuned")}))(t)
	Must(c.CreateDBCluster(ctx, &rds.CreateDBClusterInput{DBClusterIdentifier: new("ledger"), Engine: new("aurora-mysql"),
		MasterUsername: new("admin"), MasterUserPassword: new("not-a-password"),
		DBSubnetGroupName: new("private"), DBClusterParameterGroupName: new("tuned"), VpcSecurityGroupIds: []string{n.group},
		DeletionProtection: new(true)}))(t)
	Must(c.CreateDBInstance(ctx, &rds.CreateDBInstanceInput{DBInstanceIdentifier: new("writer"), DBClusterIdentifier: new("ledger"),
		DBInstanceClass: new("db.r5.large"), Engine: new("aurora-mysql")}))(t)
	Must(c.CreateDBClusterSnapshot(ctx, &rds.CreateDBClusterSnapshotInput{DBClusterIdentifier: new("ledger"),
		DBClusterSnapshotIdentifier: new("monthly")}))(t)
	Must(c.CreateDBProxy(ctx, &rds.CreateDBProxyInput{DBProxyName: new("pool"), EngineFamily: rdstypes.EngineFamilyMysql,
		RoleArn:      new(newRole(t, cfg, "pooler")),
		VpcSubnetIds: n.subnets, VpcSecurityGroupIds: []string{n.group},
		Auth: []rdstypes.UserAuthConfig{{AuthScheme: rdstypes.AuthSchemeSecrets}}}))(t)
	Must(c.RegisterDBProxyTargets(ctx, &rds.RegisterDBProxyTargetsInput{DBProxyName: new("pool"),
		DBClusterIdentifiers: []string{"ledger"}}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantHeld(w.Plan(IDs("writer")), graph.Unprotect, "it is part of database cluster ledger")
	w.WantBlocked(w.Find(g, "tuned"), "database cluster ledger")
	w.WantBlocked(w.Find(g, n.subnets[0]), "database proxy pool")
	w.WantUsed(w.Find(g, "ledger"), "database proxy pool")
	w.WantGone(w.Remove(IDs(n.vpc, "tuned", "monthly").WithSubtree().Allowing(graph.Data, graph.Unprotect)))
	if final := Must(c.DescribeDBClusterSnapshots(ctx,
		&rds.DescribeDBClusterSnapshotsInput{SnapshotType: new("manual")}))(t).DBClusterSnapshots; len(final) != 1 {
		t.Errorf("there are %d final snapshots, want 1", len(final))
	}
}

// moto never finishes deleting a cache cluster.
var _ = mend("DescribeCacheClusters", func(reply []byte) []byte {
	return bytes.ReplaceAll(reply, []byte(">deleting<"), []byte(">deleted<"))
})

// Nor a replication group, which AWS then stops listing.
var _ = mend("DescribeReplicationGroups", func(reply []byte) []byte {
	if bytes.Contains(reply, []byte(">deleting<")) {
		return []byte("<DescribeReplicationGroupsResponse><DescribeReplicationGroupsResult/></DescribeReplicationGroupsResponse>")
	}
	return reply
})

func TestCache(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), elasticache.NewFromConfig(cfg), newNetwork(t, cfg)
	Must(c.CreateCacheSubnetGroup(ctx, &elasticache.CreateCacheSubnetGroupInput{CacheSubnetGroupName: new("private"),
		CacheSubnetGroupDescription: new("private"), SubnetIds: n.subnets}))(t)
	Must(c.CreateCacheCluster(ctx, &elasticache.CreateCacheClusterInput{CacheClusterId: new("pages"), Engine: new("memcached"),
		CacheNodeType: new("cache.t3.micro"),
		NumCacheNodes: new(int32(1)), CacheSubnetGroupName: new("private"), SecurityGroupIds: []string{n.group}}))(t)
	Must(c.CreateReplicationGroup(ctx, &elasticache.CreateReplicationGroupInput{ReplicationGroupId: new("carts"),
		ReplicationGroupDescription: new("carts"),
		Engine:                      new("redis"), CacheNodeType: new("cache.t3.micro"), NumCacheClusters: new(int32(1)),
		CacheSubnetGroupName: new("private")}))(t)
	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, "private"), "cache cluster pages")
	w.WantHeld(w.Plan(IDs("pages", "carts")), graph.Data, "replication group carts")
	w.WantGone(w.Remove(IDs("pages", "carts").Allowing(graph.Data)))
}

// addFileSystem adds a file system with a mount target.
func (n network) addFileSystem(t *testing.T, cfg sdk.Config) (fileSystem string) {
	ctx, files := t.Context(), efs.NewFromConfig(cfg)
	fileSystem = *Must(files.CreateFileSystem(ctx, &efs.CreateFileSystemInput{}))(t).FileSystemId
	target := Must(files.CreateMountTarget(ctx,
		&efs.CreateMountTargetInput{FileSystemId: &fileSystem, SubnetId: &n.subnets[0], SecurityGroups: []string{n.group}}))(t)
	// moto leaves the target's interface nameless.
	Must(ec2.NewFromConfig(cfg).ModifyNetworkInterfaceAttribute(ctx,
		&ec2.ModifyNetworkInterfaceAttributeInput{NetworkInterfaceId: target.NetworkInterfaceId,
			Description: &ec2types.AttributeValue{Value: new("EFS mount target for " + fileSystem + " (" + *target.MountTargetId + ")")}}))(t)
	return fileSystem
}

func TestFileSystem(t *testing.T) {
	w, cfg := onMoto(t)
	n := newNetwork(t, cfg)
	id := n.addFileSystem(t, cfg)
	point := Must(efs.NewFromConfig(cfg).CreateAccessPoint(t.Context(), &efs.CreateAccessPointInput{FileSystemId: &id}))(t).AccessPointId
	g := w.Scan()
	w.Conform(g)
	for _, held := range []string{id, n.subnets[0], n.group} {
		w.WantBlocked(w.Find(g, held), "mount target")
	}
	w.WantGone(w.Remove(IDs(n.vpc).WithSubtree()))
	w.WantHeld(w.Plan(IDs(id)), graph.Data, "file system")
	if whole := w.Find(g, *point).Whole(); whole == nil || whole.ID != id {
		t.Errorf("the access point is part of %v, want its file system", whole)
	}
	w.WantGone(w.Remove(IDs(*point)))
	w.WantGone(w.Remove(IDs(id).Allowing(graph.Data)))
}

func TestAnalytics(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), redshift.NewFromConfig(cfg), newNetwork(t, cfg)
	Must(c.CreateClusterSubnetGroup(ctx, &redshift.CreateClusterSubnetGroupInput{ClusterSubnetGroupName: new("private"),
		Description: new("private"), SubnetIds: n.subnets}))(t)
	Must(c.CreateCluster(ctx, &redshift.CreateClusterInput{ClusterIdentifier: new("reports"), NodeType: new("ra3.large"),
		MasterUsername: new("admin"), MasterUserPassword: new("not-a-password"),
		ClusterSubnetGroupName: new("private"), VpcSecurityGroupIds: []string{n.group}, AvailabilityZone: new("us-east-1a")}))(t)
	Must(opensearch.NewFromConfig(cfg).CreateDomain(ctx, &opensearch.CreateDomainInput{DomainName: new("search"),
		VPCOptions: &searchtypes.VPCOptions{SubnetIds: n.subnets, SecurityGroupIds: []string{n.group}}}))(t)
	Must(kafka.NewFromConfig(cfg).CreateClusterV2(ctx,
		&kafka.CreateClusterV2Input{ClusterName: new("events"), Provisioned: &kafkatypes.ProvisionedRequest{
			KafkaVersion: new("3.6.0"), NumberOfBrokerNodes: new(int32(2)),
			BrokerNodeGroupInfo: &kafkatypes.BrokerNodeGroupInfo{InstanceType: new("kafka.m5.large"), ClientSubnets: n.subnets,
				SecurityGroups: []string{n.group}}}}))(t)
	g := w.Scan()
	w.Conform(g)
	for _, holder := range []string{"Redshift cluster reports", "OpenSearch domain search", "MSK cluster events"} {
		w.WantBlocked(w.Find(g, n.group), holder)
	}
	w.WantGone(w.Remove(IDs(n.vpc).WithSubtree().Allowing(graph.Data)))
	if final := Must(c.DescribeClusterSnapshots(ctx,
		&redshift.DescribeClusterSnapshotsInput{SnapshotType: new("manual")}))(t).Snapshots; len(final) != 1 {
		t.Errorf("there are %d final snapshots, want 1", len(final))
	}
}
