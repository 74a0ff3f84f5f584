package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// addScalingGroup models a group whose one instance is protected from scale-in. end starts its deletion.
func addScalingGroup(a *sim.Account, name, subnet, instance string, protection scalingtypes.DeletionProtection) (end func()) {
	group := scalingtypes.AutoScalingGroup{AutoScalingGroupName: &name, VPCZoneIdentifier: &subnet, MaxSize: new(int32(3)),
		DeletionProtection: protection,
		Instances:          []scalingtypes.Instance{{InstanceId: &instance, ProtectedFromScaleIn: new(true)}}}
	gone := false
	end = func() {
		group.Status = new("Delete in progress")
		a.Later(2*time.Minute, func() { a.Remove(instance); gone = true })
	}
	sim.Handle(a, func(*autoscaling.DescribeAutoScalingGroupsInput) (*autoscaling.DescribeAutoScalingGroupsOutput, error) {
		return &autoscaling.DescribeAutoScalingGroupsOutput{AutoScalingGroups: UnlessDeleted(gone, group)}, nil
	})
	sim.Handle(a, func(in *autoscaling.UpdateAutoScalingGroupInput) (*autoscaling.UpdateAutoScalingGroupOutput, error) {
		group.DeletionProtection = in.DeletionProtection
		return nil, nil
	})
	sim.Handle(a, func(in *autoscaling.DeleteAutoScalingGroupInput) (*autoscaling.DeleteAutoScalingGroupOutput, error) {
		if group.DeletionProtection != scalingtypes.DeletionProtectionNone {
			return nil, sim.Refuse("ValidationError", "The group has deletion protection")
		}
		if in.ForceDelete == nil || !*in.ForceDelete {
			return nil, sim.Refuse("ResourceInUse", "You cannot delete an AutoScalingGroup while there are instances still in the group")
		}
		end()
		return nil, nil
	})
	return end
}

func TestASubnetsSubtreeTakesTheGroupThatWouldRefillIt(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		instance := a.Instance(subnet, nil)
		addScalingGroup(a, "web", subnet, instance, scalingtypes.DeletionProtectionPreventAllDeletion)

		w.Conform(w.Scan())
		w.WantHeld(w.Plan(IDs(instance)), graph.Breakage, "Auto Scaling group web stays and manages it")
		w.WantHeld(w.Plan(IDs(subnet).WithSubtree()), graph.Unprotect, "prevent-all-deletion")
		w.Remove(IDs(subnet).WithSubtree().Allowing(graph.Unprotect))
		want := []string{"autoscaling:UpdateAutoScalingGroup", "autoscaling:DeleteAutoScalingGroup", "ec2:DeleteSubnet"}
		if got := CallNames(a.Writes()); !slices.Equal(got, want) {
			t.Errorf("wrote %v, want %v", got, want)
		}
	})
}

// addClusterOnInstance models the ECS cluster "lab", whose service runs one task on an instance through the provider "hosts".
func addClusterOnInstance(t *testing.T, a *sim.Account, instance, group string) {
	const arn = "arn:aws:ecs:us-east-1:" + thisAccount
	cluster := types.Cluster{ClusterArn: new(arn + ":cluster/lab"), ClusterName: new("lab"), Status: new("ACTIVE"),
		CapacityProviders: []string{"FARGATE", "hosts"}}
	service := types.Service{ServiceArn: new(arn + ":service/lab/app"), ServiceName: new("app"), ClusterArn: cluster.ClusterArn,
		Status:                   new("ACTIVE"),
		CapacityProviderStrategy: []types.CapacityProviderStrategyItem{{CapacityProvider: new("hosts")}}}
	host := types.ContainerInstance{ContainerInstanceArn: new(arn + ":container-instance/lab/1"), Ec2InstanceId: &instance,
		Status: new("ACTIVE")}
	task := types.Task{TaskArn: new(arn + ":task/lab/1"), ClusterArn: cluster.ClusterArn, Group: new("service:app"),
		LastStatus: new("RUNNING"), ContainerInstanceArn: host.ContainerInstanceArn}
	provider := types.CapacityProvider{CapacityProviderArn: new(arn + ":capacity-provider/hosts"), Name: new("hosts"), Status: "ACTIVE",
		AutoScalingGroupProvider: &types.AutoScalingGroupProvider{
			AutoScalingGroupArn:          new("arn:aws:autoscaling:us-east-1:" + thisAccount + ":autoScalingGroup:0:autoScalingGroupName/" + group),
			ManagedTerminationProtection: "ENABLED"}}
	inactive := func(status *string) bool { return *status == "INACTIVE" }

	sim.Handle(a, func(*ecs.ListClustersInput) (*ecs.ListClustersOutput, error) {
		return &ecs.ListClustersOutput{ClusterArns: UnlessDeleted(inactive(cluster.Status), *cluster.ClusterArn)}, nil
	})
	sim.Handle(a, func(*ecs.DescribeClustersInput) (*ecs.DescribeClustersOutput, error) {
		return &ecs.DescribeClustersOutput{Clusters: []types.Cluster{cluster}}, nil
	})
	sim.Handle(a, func(*ecs.ListServicesInput) (*ecs.ListServicesOutput, error) {
		return &ecs.ListServicesOutput{ServiceArns: UnlessDeleted(*service.Status != "ACTIVE", *service.ServiceArn)}, nil
	})
	sim.Handle(a, func(*ecs.DescribeServicesInput) (*ecs.DescribeServicesOutput, error) {
		return &ecs.DescribeServicesOutput{Services: []types.Service{service}}, nil
	})
	sim.Handle(a, func(in *ecs.ListTasksInput) (*ecs.ListTasksOutput, error) {
		return &ecs.ListTasksOutput{TaskArns: UnlessDeleted(string(in.DesiredStatus) != *task.LastStatus, *task.TaskArn)}, nil
	})
	sim.Handle(a, func(*ecs.DescribeTasksInput) (*ecs.DescribeTasksOutput, error) {
		return &ecs.DescribeTasksOutput{Tasks: []types.Task{task}}, nil
	})
	sim.Handle(a, func(*ecs.ListContainerInstancesInput) (*ecs.ListContainerInstancesOutput, error) {
		return &ecs.ListContainerInstancesOutput{ContainerInstanceArns: UnlessDeleted(inactive(host.Status), *host.ContainerInstanceArn)}, nil
	})
	sim.Handle(a, func(*ecs.DescribeContainerInstancesInput) (*ecs.DescribeContainerInstancesOutput, error) {
		return &ecs.DescribeContainerInstancesOutput{ContainerInstances: []types.ContainerInstance{host}}, nil
	})
	sim.Handle(a, func(*ecs.DescribeCapacityProvidersInput) (*ecs.DescribeCapacityProvidersOutput, error) {
		fargate := types.CapacityProvider{CapacityProviderArn: new(arn + ":capacity-provider/FARGATE"), Name: new("FARGATE"), Status: "ACTIVE"}
		return &ecs.DescribeCapacityProvidersOutput{CapacityProviders: []types.CapacityProvider{fargate, provider}}, nil
	})
	sim.Handle(a, func(*ecs.DeleteServiceInput) (*ecs.DeleteServiceOutput, error) {
		service.Status = new("DRAINING")
		a.Later(3*time.Minute, func() {
			WantAlive(t, a, true, instance)
			service.Status, task.LastStatus = new("INACTIVE"), new("STOPPED")
		})
		return nil, nil
	})
	// The agent is not connected, so the instance's end does not deregister it.
	sim.Handle(a, func(*ecs.DeregisterContainerInstanceInput) (*ecs.DeregisterContainerInstanceOutput, error) {
		if *task.LastStatus != "STOPPED" {
			return nil, sim.Refuse("InvalidParameterException", "Found running tasks on the instance")
		}
		host.Status = new("INACTIVE")
		return nil, nil
	})
	sim.Handle(a, func(*ecs.DeleteClusterInput) (*ecs.DeleteClusterOutput, error) {
		if !inactive(host.Status) {
			return nil, sim.Refuse("ClusterContainsContainerInstancesException",
				"The Cluster cannot be deleted while Container Instances are active")
		}
		cluster.Status = new("INACTIVE")
		return nil, nil
	})
	sim.Handle(a, func(*ecs.DeleteCapacityProviderInput) (*ecs.DeleteCapacityProviderOutput, error) {
		if !inactive(cluster.Status) {
			return nil, sim.Refuse("ResourceInUseException", "The capacity provider is associated with a cluster")
		}
		provider.UpdateStatus = types.CapacityProviderUpdateStatusDeleteInProgress
		a.Later(10*time.Second, func() { provider.Status = "INACTIVE" })
		return nil, nil
	})
}

func TestServicesGoBeforeTheGroupAndTheGroupBeforeItsCluster(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		instance := a.Instance(subnet, nil)
		addScalingGroup(a, "lab-hosts", subnet, instance, scalingtypes.DeletionProtectionNone)
		addClusterOnInstance(t, a, instance, "lab-hosts")

		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, "hosts"), "ECS cluster lab is associated with capacity provider hosts")
		if found := g.Find("FARGATE"); len(found) > 0 {
			t.Errorf("AWS's own provider is listed: %s", found[0].Title())
		}
		w.WantHeld(w.Plan(IDs("lab-hosts").WithSubtree()), graph.Breakage, "capacity provider hosts")
		w.Remove(IDs("lab", "hosts", "lab-hosts").WithSubtree())
		want := []string{"ecs:DeleteService", "autoscaling:DeleteAutoScalingGroup", "ecs:DeregisterContainerInstance", "ecs:DeleteCluster",
			"ecs:DeleteCapacityProvider"}
		if got := CallNames(a.Writes()); !slices.Equal(got, want) {
			t.Errorf("wrote %v, want %v", got, want)
		}
	})
}

func TestAnImageThatOnlyAnOldTemplateVersionNamesIsNoOrphan(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const named, unnamed = "ami-0123456789abcdef0", "ami-0fedcba9876543210"
		vpc := a.VPC(nil)
		group, unused, template := a.Group(vpc, "nodes", nil), a.Group(vpc, "unused", nil), a.LaunchTemplate("nodes", nil)
		// Only an old version names them, and a group may pin that one.
		sim.Handle(a, func(*ec2.DescribeLaunchTemplateVersionsInput) (*ec2.DescribeLaunchTemplateVersionsOutput, error) {
			return &ec2.DescribeLaunchTemplateVersionsOutput{LaunchTemplateVersions: []ec2types.LaunchTemplateVersion{
				{VersionNumber: new(int64(2)), DefaultVersion: new(true)},
				{VersionNumber: new(int64(1)), LaunchTemplateData: &ec2types.ResponseLaunchTemplateData{ImageId: new(named),
					SecurityGroupIds: []string{group}}}}}, nil
		})
		sim.Handle(a, func(*ec2.DescribeImagesInput) (*ec2.DescribeImagesOutput, error) {
			return &ec2.DescribeImagesOutput{Images: []ec2types.Image{
				{ImageId: new(named), Name: new("nodes-2"), State: "available", CreationDate: new("1999-02-01T00:00:00Z")},
				{ImageId: new(unnamed), Name: new("nodes-1"), State: "available", CreationDate: new("1999-01-01T00:00:00Z")}}}, nil
		})

		g := w.Scan()
		w.Conform(g)
		for id, want := range map[string]bool{named: false, group: false, unnamed: true, unused: true} {
			if n := w.Find(g, id); (n.Orphan != "") != want {
				t.Errorf("%s has the orphan reason %q; want an orphan: %t", n.Title(), n.Orphan, want)
			}
		}
		w.WantHeld(w.Plan(IDs(named).Allowing(graph.Data)), graph.Breakage, w.Find(g, template).Title())
	})
}

func TestSnapshotLocks(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const id = "snap-0123456789abcdef0"
		lock, gone := ec2types.LockStateCompliance, false
		sim.Handle(a, func(*ec2.DescribeSnapshotsInput) (*ec2.DescribeSnapshotsOutput, error) {
			return &ec2.DescribeSnapshotsOutput{Snapshots: UnlessDeleted(gone,
				ec2types.Snapshot{SnapshotId: new(id), VolumeSize: new(int32(8))})}, nil
		})
		sim.Handle(a, func(*ec2.DescribeLockedSnapshotsInput) (*ec2.DescribeLockedSnapshotsOutput, error) {
			return &ec2.DescribeLockedSnapshotsOutput{Snapshots: UnlessDeleted(lock == "",
				ec2types.LockedSnapshotsInfo{SnapshotId: new(id), LockState: lock})}, nil
		})
		sim.Handle(a, func(*ec2.UnlockSnapshotInput) (*ec2.UnlockSnapshotOutput, error) {
			lock = ""
			return nil, nil
		})
		sim.Handle(a, func(*ec2.DeleteSnapshotInput) (*ec2.DeleteSnapshotOutput, error) {
			if gone = lock == ""; !gone {
				return nil, sim.Refuse("SnapshotLocked", "The snapshot is locked")
			}
			return nil, nil
		})
		w.WantHeld(w.Plan(IDs(id).Allowing(graph.Consents...)), "", "compliance mode")
		lock = ec2types.LockStateGovernance
		w.WantHeld(w.Plan(IDs(id).Allowing(graph.Data)), graph.Unprotect, "snapshot lock")
		w.Remove(IDs(id).Allowing(graph.Data, graph.Unprotect))
	})
}

func TestAPlacementGroupWaitsForItsInstance(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const id = "i-0123456789abcdef0"
		state, gone := ec2types.InstanceStateNameRunning, false
		sim.Handle(a, func(*ec2.DescribeInstancesInput) (*ec2.DescribeInstancesOutput, error) {
			return &ec2.DescribeInstancesOutput{Reservations: []ec2types.Reservation{{Instances: []ec2types.Instance{
				{InstanceId: new(id), State: &ec2types.InstanceState{Name: state}, Placement: &ec2types.Placement{GroupName: new("rack")}}}}}}, nil
		})
		sim.Handle(a, func(*ec2.TerminateInstancesInput) (*ec2.TerminateInstancesOutput, error) {
			state = ec2types.InstanceStateNameShuttingDown
			a.Later(time.Minute, func() { state = ec2types.InstanceStateNameTerminated })
			return nil, nil
		})
		sim.Handle(a, func(*ec2.DescribePlacementGroupsInput) (*ec2.DescribePlacementGroupsOutput, error) {
			group := ec2types.PlacementGroup{GroupName: new("rack"), GroupId: new("pg-0123456789abcdef0"), State: "available"}
			return &ec2.DescribePlacementGroupsOutput{PlacementGroups: UnlessDeleted(gone, group)}, nil
		})
		sim.Handle(a, func(in *ec2.DeletePlacementGroupInput) (*ec2.DeletePlacementGroupOutput, error) {
			if gone = state == ec2types.InstanceStateNameTerminated && *in.GroupName == "rack"; !gone {
				return nil, sim.Refuse("InvalidPlacementGroup.InUse", "The placement group is in use")
			}
			return nil, nil
		})

		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, "rack"), id)
		w.Remove(IDs("pg-0123456789abcdef0").WithSubtree())
	})
}
