package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticache"
	"github.com/aws/aws-sdk-go-v2/service/elasticache/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestAReplicationGroupTakesItsMembers(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		subnet, group := a.Subnet(vpc, nil), a.Group(vpc, "redis", nil)
		eni := a.AddInterface(sim.ServiceInterface{Description: "ElastiCache carts-001", Requester: "amazon-elasticache", Subnet: subnet,
			Groups: []string{group}})
		replication := []types.ReplicationGroup{{ReplicationGroupId: new("carts"), Status: new("available")}}
		members := []types.CacheCluster{{CacheClusterId: new("carts-001"), ReplicationGroupId: new("carts"), CacheSubnetGroupName: new("private"),
			CacheParameterGroup: &types.CacheParameterGroupStatus{CacheParameterGroupName: new("tuned")},
			SecurityGroups:      []types.SecurityGroupMembership{{SecurityGroupId: &group}}}}
		subnetGroups := []types.CacheSubnetGroup{{CacheSubnetGroupName: new("private"), VpcId: &vpc,
			Subnets: []types.Subnet{{SubnetIdentifier: &subnet}}}}
		parameters := []types.CacheParameterGroup{{CacheParameterGroupName: new("default.redis7")}, {CacheParameterGroupName: new("tuned")}}
		var final *string
		sim.Handle(a, func(*elasticache.DescribeReplicationGroupsInput) (*elasticache.DescribeReplicationGroupsOutput, error) {
			return &elasticache.DescribeReplicationGroupsOutput{ReplicationGroups: slices.Clone(replication)}, nil
		})
		sim.Handle(a, func(*elasticache.DescribeCacheClustersInput) (*elasticache.DescribeCacheClustersOutput, error) {
			return &elasticache.DescribeCacheClustersOutput{CacheClusters: members}, nil
		})
		sim.Handle(a, func(*elasticache.DescribeCacheSubnetGroupsInput) (*elasticache.DescribeCacheSubnetGroupsOutput, error) {
			return &elasticache.DescribeCacheSubnetGroupsOutput{CacheSubnetGroups: subnetGroups}, nil
		})
		sim.Handle(a, func(*elasticache.DescribeCacheParameterGroupsInput) (*elasticache.DescribeCacheParameterGroupsOutput, error) {
			return &elasticache.DescribeCacheParameterGroupsOutput{CacheParameterGroups: parameters}, nil
		})
		sim.Handle(a, func(in *elasticache.DeleteReplicationGroupInput) (*elasticache.DeleteReplicationGroupOutput, error) {
			final, replication[0].Status = in.FinalSnapshotIdentifier, new("deleting")
			a.Later(6*time.Minute, func() { replication, members = nil, nil; a.Remove(eni) })
			return nil, nil
		})
		sim.Handle(a, func(*elasticache.DeleteCacheSubnetGroupInput) (*elasticache.DeleteCacheSubnetGroupOutput, error) {
			if len(members) > 0 {
				return nil, sim.Refuse("CacheSubnetGroupInUse", "Cache subnet group private is currently in use by a cache cluster.")
			}
			subnetGroups = nil
			return nil, nil
		})
		sim.Handle(a, func(*elasticache.DeleteCacheParameterGroupInput) (*elasticache.DeleteCacheParameterGroupOutput, error) {
			if len(members) > 0 {
				return nil, sim.Refuse("InvalidCacheParameterGroupState", "One or more cache clusters are still members of this parameter group.")
			}
			parameters = parameters[:1]
			return nil, nil
		})

		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, subnet), "replication group carts (through "+eni+")")
		w.WantBlocked(w.Find(g, "tuned"), "replication group carts")
		if found := g.Find("default.redis7"); len(found) > 0 {
			t.Errorf("AWS's own %s is listed", found[0].Title())
		}
		w.WantHeld(w.Plan(IDs("carts-001")), "", "it cannot go alone")
		everything := IDs(vpc, "tuned").WithSubtree().Allowing(graph.Data)
		everything.Snapshot = new(true)
		w.Remove(everything)
		WantAlive(t, a, false, vpc)
		if final == nil || len(subnetGroups) != 0 || len(parameters) != 1 {
			t.Errorf("final snapshot %v, left %v and %v; want a snapshot, and only AWS's own group left", final, subnetGroups, parameters)
		}
	})
}
