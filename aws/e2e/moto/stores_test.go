//go:build moto

package moto

import (
	"regexp"
	"testing"

	dms "github.com/aws/aws-sdk-go-v2/service/databasemigrationservice"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	ecstypes "github.com/aws/aws-sdk-go-v2/service/ecs/types"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/memorydb"
	"github.com/aws/aws-sdk-go-v2/service/memorydb/schemas"
	"github.com/aws/aws-sdk-go-v2/service/mq"
	mqtypes "github.com/aws/aws-sdk-go-v2/service/mq/types"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	rdstypes "github.com/aws/aws-sdk-go-v2/service/rds/types"
	resolver "github.com/aws/aws-sdk-go-v2/service/route53resolver"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

func TestStoresUndoADatabase(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), rds.NewFromConfig(cfg), newNetwork(t, cfg)
	Must(c.CreateDBSubnetGroup(ctx, &rds.CreateDBSubnetGroupInput{
		DBSubnetGroupName: new("private"), DBSubnetGroupDescription: new("private"), SubnetIds: n.subnets}))(t)
	Must(c.CreateDBParameterGroup(ctx, &rds.CreateDBParameterGroupInput{
		DBParameterGroupName: new("tuned"), DBParameterGroupFamily: new("mysql8.0"), Description: new("tuned")}))(t)
	Must(c.ModifyDBParameterGroup(ctx, &rds.ModifyDBParameterGroupInput{DBParameterGroupName: new("tuned"),
		Parameters: []rdstypes.Parameter{{ParameterName: new("max_connections"), ParameterValue: new("50"), ApplyMethod: "immediate"}}}))(t)
	Must(c.CreateDBInstance(ctx, &rds.CreateDBInstanceInput{DBInstanceIdentifier: new("orders"), DBInstanceClass: new("db.m5.large"),
		Engine: new("mysql"), AllocatedStorage: new(int32(20)), DBSubnetGroupName: new("private"), DBParameterGroupName: new("tuned"),
		VpcSecurityGroupIds: []string{n.group}, Tags: []rdstypes.Tag{{Key: new("team"), Value: new("shop")}}}))(t)

	w.ParkAndWake(IDs("orders"), nil)
	w.RoundTrip(IDs("orders", "private", "tuned").Allowing(graph.Data))
}

func TestStoresUndoAnAuroraCluster(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c := t.Context(), rds.NewFromConfig(cfg)
	Must(c.CreateDBCluster(ctx, &rds.CreateDBClusterInput{DBClusterIdentifier: new("ledger"), Engine: new("aurora-mysql"),
		MasterUsername: new("admin"), MasterUserPassword: new("not-a-password")}))(t)
	Must(c.CreateDBInstance(ctx, &rds.CreateDBInstanceInput{DBInstanceIdentifier: new("writer"), DBClusterIdentifier: new("ledger"),
		DBInstanceClass: new("db.r5.large"), Engine: new("aurora-mysql")}))(t)

	w.ParkAndWake(IDs("ledger"), nil)
	// moto keeps a cluster's automated snapshot, and names it by the minute, so a restore would clash with it.
	for _, s := range Must(c.DescribeDBClusterSnapshots(ctx, &rds.DescribeDBClusterSnapshotsInput{}))(t).DBClusterSnapshots {
		Must(c.DeleteDBClusterSnapshot(ctx, &rds.DeleteDBClusterSnapshotInput{DBClusterSnapshotIdentifier: s.DBClusterSnapshotIdentifier}))(t)
	}
	receipt := w.RoundTrip(IDs("ledger").WithSubtree().Allowing(graph.Data))
	if len(receipt.Restored) != 2 {
		t.Errorf("restored %v, want the cluster and its member", receipt.Restored)
	}
}

func TestStoresUndoARepositoryAndAResolverRule(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, images, dns, n := t.Context(), ecr.NewFromConfig(cfg), resolver.NewFromConfig(cfg), newNetwork(t, cfg)
	const lifecycle = `{"rules":[{"rulePriority":1,"action":{"type":"expire"},` +
		`"selection":{"tagStatus":"any","countType":"imageCountMoreThan","countNumber":9}}]}`
	Must(images.CreateRepository(ctx, &ecr.CreateRepositoryInput{RepositoryName: new("web"), ImageTagMutability: "IMMUTABLE"}))(t)
	Must(images.PutLifecyclePolicy(ctx, &ecr.PutLifecyclePolicyInput{RepositoryName: new("web"), LifecyclePolicyText: new(lifecycle)}))(t)
	rule := Must(dns.CreateResolverRule(ctx, &resolver.CreateResolverRuleInput{
		CreatorRequestId: new("1"), Name: new("corp"), RuleType: "SYSTEM", DomainName: new("corp.example.com")}))(t).ResolverRule
	tie := Must(dns.AssociateResolverRule(ctx, &resolver.AssociateResolverRuleInput{ResolverRuleId: rule.Id, VPCId: &n.vpc}))(t)

	order := IDs("arn:aws:ecr:us-east-1:123456789012:repository/web", *rule.Id, *tie.ResolverRuleAssociation.Id)
	// moto adds a last dot to a domain that has one.
	receipt := w.RoundTrip(order, "DomainName")
	if len(receipt.Restored) != 3 {
		t.Errorf("restored %v, want all three", receipt.Restored)
	}
}

// moto writes a replication instance's times as text.
var (
	_ = mend("CreateReplicationInstance", timesAsNumbers)
	_ = mend("DescribeReplicationInstances", timesAsNumbers)
	_ = mend("DeleteReplicationInstance", timesAsNumbers)
)

func timesAsNumbers(reply []byte) []byte {
	return regexp.MustCompile(`"\d{4}-\d\d-\d\dT[^"]+"`).ReplaceAll(reply, []byte("1700000000"))
}

func TestStoresThatHoldASubnet(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, n := t.Context(), newNetwork(t, cfg)
	mover := dms.NewFromConfig(cfg)
	Must(mover.CreateReplicationSubnetGroup(ctx, &dms.CreateReplicationSubnetGroupInput{
		ReplicationSubnetGroupIdentifier: new("movers"), ReplicationSubnetGroupDescription: new("movers"), SubnetIds: n.subnets}))(t)
	Must(mover.CreateReplicationInstance(ctx, &dms.CreateReplicationInstanceInput{ReplicationInstanceIdentifier: new("mover"),
		ReplicationInstanceClass: new("dms.t3.medium"), VpcSecurityGroupIds: []string{n.group}}))(t)
	Must(mover.CreateEndpoint(ctx, &dms.CreateEndpointInput{EndpointIdentifier: new("from"), EndpointType: "source",
		EngineName: new("mysql")}))(t)
	Must(mq.NewFromConfig(cfg).CreateBroker(ctx, &mq.CreateBrokerInput{BrokerName: new("orders"), DeploymentMode: "SINGLE_INSTANCE",
		EngineType: "ACTIVEMQ", HostInstanceType: new("mq.m5.large"), PubliclyAccessible: new(false), SubnetIds: n.subnets[:1],
		SecurityGroups: []string{n.group}, Users: []mqtypes.User{{Username: new("admin"), Password: new("not-a-password")}}}))(t)
	files := Must(fsx.NewFromConfig(cfg).CreateFileSystem(ctx, &fsx.CreateFileSystemInput{
		FileSystemType: "LUSTRE", StorageCapacity: new(int32(1200)), SubnetIds: n.subnets[:1]}))(t).FileSystem
	memory := memorydb.NewFromConfig(cfg, func(o *memorydb.Options) { o.Protocol = awsjson.New11(schemas.AmazonMemoryDB) })
	Must(memory.CreateSubnetGroup(ctx, &memorydb.CreateSubnetGroupInput{SubnetGroupName: new("ledgers"), SubnetIds: n.subnets}))(t)

	g := w.Scan()
	w.WantBlocked(w.Find(g, n.subnets[0]), "message broker orders")
	w.WantBlocked(w.Find(g, n.subnets[0]), *files.FileSystemId)
	w.WantBlocked(w.Find(g, n.group), "replication instance mover")
	w.WantGone(w.Remove(IDs(n.vpc, "from", "movers").WithSubtree().Allowing(graph.Data)))
}

func TestStoresUndoAService(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c := t.Context(), ecs.NewFromConfig(cfg)
	Must(c.CreateCluster(ctx, &ecs.CreateClusterInput{ClusterName: new("shop")}))(t)
	Must(c.RegisterTaskDefinition(ctx, &ecs.RegisterTaskDefinitionInput{Family: new("web"),
		ContainerDefinitions: []ecstypes.ContainerDefinition{{Name: new("web"), Image: new("web"), Memory: new(int32(128))}}}))(t)
	Must(c.CreateService(ctx, &ecs.CreateServiceInput{Cluster: new("shop"), ServiceName: new("front"), TaskDefinition: new("web:1"),
		DesiredCount: new(int32(2)), Tags: []ecstypes.Tag{{Key: new("team"), Value: new("shop")}}}))(t)

	w.ParkAndWake(IDs("front"), nil)
	w.RoundTrip(IDs("shop").WithSubtree())
}
