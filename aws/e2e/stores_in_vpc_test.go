package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/efs"
	efstypes "github.com/aws/aws-sdk-go-v2/service/efs/types"
	"github.com/aws/aws-sdk-go-v2/service/kafka"
	kafkatypes "github.com/aws/aws-sdk-go-v2/service/kafka/types"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

const rdsARN = "arn:aws:rds:us-east-1:123456789012:"

// rdsModel is the database "orders", in the first of two subnets, with the option group "audit".
type rdsModel struct {
	vpc, subnet, spare, group, eni string
	databases                      []types.DBInstance
	snapshots                      []types.DBSnapshot
	options                        []types.OptionGroup
	subnetGroups                   []types.DBSubnetGroup
}

func modelRDS(a *sim.Account) *rdsModel {
	m := &rdsModel{vpc: a.VPC(nil)}
	m.subnet, m.spare, m.group = a.Subnet(m.vpc, nil), a.Subnet(m.vpc, nil), a.Group(m.vpc, "databases", nil)
	m.eni = a.AddInterface(sim.ServiceInterface{Description: "RDSNetworkInterface", Requester: "amazon-rds", Subnet: m.subnet,
		Groups: []string{m.group}})
	m.options = []types.OptionGroup{{OptionGroupName: new("audit"), OptionGroupArn: new(rdsARN + "og:audit")}}
	m.subnetGroups = []types.DBSubnetGroup{{DBSubnetGroupName: new("private"), DBSubnetGroupArn: new(rdsARN + "subgrp:private"),
		VpcId: &m.vpc, Subnets: []types.Subnet{
			{SubnetIdentifier: &m.subnet, SubnetAvailabilityZone: &types.AvailabilityZone{Name: new("us-east-1a")}},
			{SubnetIdentifier: &m.spare, SubnetAvailabilityZone: &types.AvailabilityZone{Name: new("us-east-1b")}},
		}}}
	m.databases = []types.DBInstance{{
		DBInstanceIdentifier: new("orders"), DBInstanceArn: new(rdsARN + "db:orders"), DBInstanceStatus: new("available"), Engine: new("mysql"),
		AvailabilityZone: new("us-east-1a"), DBSubnetGroup: &m.subnetGroups[0],
		VpcSecurityGroups:      []types.VpcSecurityGroupMembership{{VpcSecurityGroupId: &m.group}},
		OptionGroupMemberships: []types.OptionGroupMembership{{OptionGroupName: new("audit")}},
	}}
	sim.Handle(a, func(*rds.DescribeDBInstancesInput) (*rds.DescribeDBInstancesOutput, error) {
		return &rds.DescribeDBInstancesOutput{DBInstances: slices.Clone(m.databases)}, nil
	})
	sim.Handle(a, func(*rds.DescribeDBSnapshotsInput) (*rds.DescribeDBSnapshotsOutput, error) {
		return &rds.DescribeDBSnapshotsOutput{DBSnapshots: m.snapshots}, nil
	})
	sim.Handle(a, func(*rds.DescribeOptionGroupsInput) (*rds.DescribeOptionGroupsOutput, error) {
		return &rds.DescribeOptionGroupsOutput{OptionGroupsList: m.options}, nil
	})
	sim.Handle(a, func(*rds.DescribeDBSubnetGroupsInput) (*rds.DescribeDBSubnetGroupsOutput, error) {
		return &rds.DescribeDBSubnetGroupsOutput{DBSubnetGroups: m.subnetGroups}, nil
	})
	sim.Handle(a, func(in *rds.DeleteDBInstanceInput) (*rds.DeleteDBInstanceOutput, error) {
		name := in.FinalDBSnapshotIdentifier
		if *in.SkipFinalSnapshot == (name != nil) || name != nil && m.databases[0].ReadReplicaSourceDBInstanceIdentifier != nil {
			return nil, sim.Refuse("InvalidParameterCombination", "FinalDBSnapshotIdentifier is required, or cannot be specified.")
		}
		if name != nil {
			m.snapshots = []types.DBSnapshot{{DBSnapshotIdentifier: name, DBInstanceIdentifier: in.DBInstanceIdentifier,
				SnapshotType: new("manual"), OptionGroupName: new("audit")}}
		}
		m.databases[0].DBInstanceStatus = new("deleting")
		a.Later(5*time.Minute, func() { m.databases = nil; a.Remove(m.eni) })
		return nil, nil
	})
	sim.Handle(a, func(*rds.DeleteOptionGroupInput) (*rds.DeleteOptionGroupOutput, error) {
		if len(m.databases)+len(m.snapshots) > 0 {
			return nil, sim.Refuse("InvalidOptionGroupStateFault", "The option group 'audit' cannot be deleted because it is in use.")
		}
		m.options = nil
		return nil, nil
	})
	sim.Handle(a, func(*rds.DeleteDBSubnetGroupInput) (*rds.DeleteDBSubnetGroupOutput, error) {
		if len(m.databases) > 0 {
			return nil, sim.Refuse("InvalidDBSubnetGroupStateFault", "At least one database instance is still using it.")
		}
		m.subnetGroups = nil
		return nil, nil
	})
	return m
}

func TestAFinalSnapshotPinsTheOptionGroup(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		m := modelRDS(a)
		w.Conform(w.Scan())
		w.WantHeld(w.Plan(IDs("orders", "audit").Allowing(graph.Data)), "", "the final snapshot of database orders will need it")
		receipt := w.Run(w.Plan(IDs("orders", "audit").Allowing(graph.Data, graph.Partial)))
		if len(receipt.Failed) > 0 || len(m.databases) != 0 || len(m.snapshots) != 1 || len(m.options) != 1 {
			t.Fatalf("failed %v, left %+v; want only the snapshot and the option group left", receipt.Failed, m)
		}
		// No consent lets a setting's subtree take a backup.
		plan := w.Plan(IDs("audit").WithSubtree().Allowing(graph.Consents...))
		w.WantHeld(plan, "", "database snapshot "+*m.snapshots[0].DBSnapshotIdentifier+" needs option group audit")
	})
}

func TestWithoutASnapshotTheOptionGroupGoes(t *testing.T) {
	t.Parallel()
	for name, decline := range map[string]func(*rdsModel, *Order){
		"the operator declines it":     func(_ *rdsModel, o *Order) { o.Snapshot = new(false) },
		"a read replica can have none": func(m *rdsModel, _ *Order) { m.databases[0].ReadReplicaSourceDBInstanceIdentifier = new("source") },
	} {
		t.Run(name, func(t *testing.T) {
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				m, o := modelRDS(a), IDs("orders", "audit").Allowing(graph.Data)
				decline(m, &o)
				w.Remove(o)
				if len(m.databases)+len(m.snapshots)+len(m.options) > 0 {
					t.Errorf("left: %+v", m)
				}
			})
		})
	}
}

func TestADatabaseHoldsOnlyItsOwnSubnet(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		m := modelRDS(a)
		w.WantBlocked(w.Find(w.Scan(), m.subnet), "database orders (through "+m.eni+")")
		w.WantHeld(w.Plan(IDs(m.spare).WithSubtree()), graph.Breakage, "database subnet group private")
		w.WantHeld(w.Plan(IDs(m.vpc).WithSubtree()), graph.Data, "database orders")
		w.Remove(IDs(m.vpc).WithSubtree().Allowing(graph.Data))
		WantAlive(t, a, false, m.vpc)
		if len(m.subnetGroups) != 0 || len(m.options) != 1 || len(m.snapshots) != 1 {
			t.Errorf("left %+v; want the subnet group gone, and the option group and a final snapshot there", m)
		}
	})
}

func TestADeniedDatabaseListingLeavesTheNetworkKnown(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		m := modelRDS(a)
		unused := a.Group(m.vpc, "unused", nil)
		a.Deny("rds:DescribeDBInstances")
		g := w.Scan()
		for id, want := range map[string]graph.State{m.spare: graph.Ready, unused: graph.Ready, m.subnet: graph.Blocked, m.group: graph.Blocked,
			m.vpc: graph.Blocked, m.eni: graph.Unknown} {
			if n := w.Find(g, id); n.State != want {
				t.Errorf("%s is %s, want %s", n.Title(), n.State, want)
			}
		}
		w.WantHeld(w.Plan(IDs(m.subnet).WithSubtree().Allowing(graph.Gaps)), "", "what it goes with is unknown")
		w.Remove(IDs(unused))

		a.Deny("ec2:DescribeNetworkInterfaces")
		if n := w.Find(w.Scan(), m.spare); n.State != graph.Unknown {
			t.Errorf("with the interfaces denied too, %s is %s, want unknown", n.Title(), n.State)
		}
	})
}

func TestABrokersInterfaceIsPartOfItsCluster(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const arn = "arn:aws:kafka:us-east-1:123456789012:cluster/events/0a1b2c3d-0000-4000-8000-00000000000a-2"
		subnet := a.Subnet(a.VPC(nil), nil)
		eni := a.AddInterface(sim.ServiceInterface{Description: "DO NOT DELETE - Amazon MSK network interface for cluster " + arn + ".",
			Subnet: subnet})
		sim.Handle(a, func(*kafka.ListClustersV2Input) (*kafka.ListClustersV2Output, error) {
			return &kafka.ListClustersV2Output{ClusterInfoList: []kafkatypes.Cluster{{ClusterArn: new(arn), ClusterName: new("events")}}}, nil
		})
		w.WantBlocked(w.Find(w.Scan(), subnet), "MSK cluster events (through "+eni+")")
	})
}

func TestAMountTargetGoesAndItsFileSystemStays(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const fileSystem, target = "fs-0123456789abcdef0", "fsmt-0123456789abcdef0"
		vpc := a.VPC(nil)
		subnet, group := a.Subnet(vpc, nil), a.Group(vpc, "nfs", nil)
		eni := a.AddInterface(sim.ServiceInterface{Description: "EFS mount target for " + fileSystem + " (" + target + ")", Subnet: subnet,
			Groups: []string{group}})
		targets := []efstypes.MountTargetDescription{{MountTargetId: new(target), FileSystemId: new(fileSystem), SubnetId: &subnet, VpcId: &vpc}}
		sim.Handle(a, func(*efs.DescribeFileSystemsInput) (*efs.DescribeFileSystemsOutput, error) {
			return &efs.DescribeFileSystemsOutput{FileSystems: []efstypes.FileSystemDescription{{FileSystemId: new(fileSystem),
				NumberOfMountTargets: int32(len(targets))}}}, nil
		})
		sim.Handle(a, func(*efs.DescribeMountTargetsInput) (*efs.DescribeMountTargetsOutput, error) {
			return &efs.DescribeMountTargetsOutput{MountTargets: slices.Clone(targets)}, nil
		})
		sim.Handle(a, func(*efs.DescribeMountTargetSecurityGroupsInput) (*efs.DescribeMountTargetSecurityGroupsOutput, error) {
			return &efs.DescribeMountTargetSecurityGroupsOutput{SecurityGroups: []string{group}}, nil
		})
		sim.Handle(a, func(*efs.DeleteMountTargetInput) (*efs.DeleteMountTargetOutput, error) {
			targets[0].LifeCycleState = efstypes.LifeCycleStateDeleting
			a.Later(20*time.Second, func() { targets = nil })
			a.Later(25*time.Second, func() { a.Remove(eni) })
			return nil, nil
		})
		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, subnet), "mount target "+target+" (through "+eni+")")
		w.Remove(IDs(vpc).WithSubtree())
		WantAlive(t, a, false, vpc)
		if n := w.Find(w.Scan(), fileSystem); n.State != graph.Ready || n.Suspect == "" {
			t.Errorf("the file system is %s with the reason %q, want a ready suspect", n.State, n.Suspect)
		}
	})
}
