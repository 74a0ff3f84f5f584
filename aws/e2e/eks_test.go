package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// eksAccount is the cluster "shop", with its role, and the group and interface that EKS makes for it.
type eksAccount struct {
	*sim.Account
	vpc, subnet, group, role string

	profiles  map[string]types.FargateProfileStatus
	nodeGroup *types.Nodegroup
}

func newEKSAccount(t *testing.T, a *sim.Account) *eksAccount {
	e := &eksAccount{Account: a, vpc: a.VPC(nil), role: a.Role("shop-control-plane", nil), profiles: map[string]types.FargateProfileStatus{}}
	e.subnet, e.group = a.Subnet(e.vpc, nil), a.Group(e.vpc, "eks-cluster-sg-shop-1", sim.Tags{"aws:eks:cluster-name": "shop"})
	eni := a.AddInterface(sim.ServiceInterface{Description: "Amazon EKS shop", Subnet: e.subnet, Groups: []string{e.group}})
	cluster := types.Cluster{Name: new("shop"), Status: types.ClusterStatusActive, RoleArn: new(a.ARN(e.role)),
		ResourcesVpcConfig: &types.VpcConfigResponse{VpcId: &e.vpc, SubnetIds: []string{e.subnet}, ClusterSecurityGroupId: &e.group}}
	sim.Handle(a, func(*eks.ListClustersInput) (*eks.ListClustersOutput, error) {
		return &eks.ListClustersOutput{Clusters: UnlessDeleted(!a.Alive()[eni], "shop")}, nil
	})
	sim.Handle(a, func(*eks.DescribeClusterInput) (*eks.DescribeClusterOutput, error) {
		if !a.Alive()[eni] {
			return nil, notInEKS
		}
		return &eks.DescribeClusterOutput{Cluster: new(cluster)}, nil
	})
	sim.Handle(a, func(*eks.DeleteClusterInput) (*eks.DeleteClusterOutput, error) {
		if len(e.profiles) > 0 || e.nodeGroup != nil {
			return nil, sim.Refuse("ResourceInUseException", "Cluster has node groups or Fargate profiles attached")
		}
		cluster.Status = types.ClusterStatusDeleting
		a.Later(5*time.Minute, func() { WantAlive(t, a, true, e.role); a.Remove(eni); a.Remove(e.group) })
		return nil, nil
	})
	return e
}

var notInEKS = sim.Refuse("ResourceNotFoundException", "No such resource was found")

func (e *eksAccount) addProfiles(names ...string) {
	for _, name := range names {
		e.profiles[name] = types.FargateProfileStatusActive
	}
	sim.Handle(e.Account, func(*eks.ListFargateProfilesInput) (*eks.ListFargateProfilesOutput, error) {
		return &eks.ListFargateProfilesOutput{FargateProfileNames: slices.Sorted(maps.Keys(e.profiles))}, nil
	})
	sim.Handle(e.Account, func(in *eks.DescribeFargateProfileInput) (*eks.DescribeFargateProfileOutput, error) {
		status, ok := e.profiles[*in.FargateProfileName]
		if !ok {
			return nil, notInEKS
		}
		profile := types.FargateProfile{ClusterName: in.ClusterName, FargateProfileName: in.FargateProfileName, Status: status,
			Subnets: []string{e.subnet}}
		return &eks.DescribeFargateProfileOutput{FargateProfile: &profile}, nil
	})
	sim.Handle(e.Account, func(in *eks.DeleteFargateProfileInput) (*eks.DeleteFargateProfileOutput, error) {
		if slices.Contains(slices.Collect(maps.Values(e.profiles)), types.FargateProfileStatusDeleting) {
			return nil, sim.Refuse("ResourceInUseException", "Another Fargate profile of the cluster is being deleted")
		}
		e.profiles[*in.FargateProfileName] = types.FargateProfileStatusDeleting
		e.Later(3*time.Minute, func() { delete(e.profiles, *in.FargateProfileName) })
		return nil, nil
	})
}

// addNodeGroup adds a node group with all that EKS makes for one. Its delete ends in the issue, if there is one.
func (e *eksAccount) addNodeGroup(issue types.NodegroupIssueCode) {
	tags := sim.Tags{"eks:cluster-name": "shop", "eks:nodegroup-name": "workers"}
	template := e.LaunchTemplate("eks-0a1b2c3d", tags, e.group)
	endGroup := addScalingGroup(e.Account, "eks-workers-0a1b2c3d", e.subnet, e.Instance(e.subnet, tags, e.group),
		scalingtypes.DeletionProtectionNone)
	e.nodeGroup = &types.Nodegroup{ClusterName: new("shop"), NodegroupName: new("workers"), Status: types.NodegroupStatusActive,
		Subnets:   []string{e.subnet},
		Resources: &types.NodegroupResources{AutoScalingGroups: []types.AutoScalingGroup{{Name: new("eks-workers-0a1b2c3d")}}}}
	sim.Handle(e.Account, func(*eks.ListNodegroupsInput) (*eks.ListNodegroupsOutput, error) {
		return &eks.ListNodegroupsOutput{Nodegroups: UnlessDeleted(e.nodeGroup == nil, "workers")}, nil
	})
	sim.Handle(e.Account, func(*eks.DescribeNodegroupInput) (*eks.DescribeNodegroupOutput, error) {
		if e.nodeGroup == nil {
			return nil, notInEKS
		}
		return &eks.DescribeNodegroupOutput{Nodegroup: new(*e.nodeGroup)}, nil
	})
	sim.Handle(e.Account, func(*eks.DeleteNodegroupInput) (*eks.DeleteNodegroupOutput, error) {
		e.nodeGroup.Status = types.NodegroupStatusDeleting
		endGroup()
		e.Later(4*time.Minute, func() {
			if issue != "" {
				e.nodeGroup.Status, e.nodeGroup.Health = types.NodegroupStatusDeleteFailed, &types.NodegroupHealth{Issues: []types.Issue{{Code: issue}}}
				return
			}
			e.Remove(template)
			e.nodeGroup = nil
		})
		return nil, nil
	})
}

func TestFargateProfilesGoOneAtATime(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		e := newEKSAccount(t, a)
		e.addProfiles("batch", "system", "web")

		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, "shop"), "Fargate profile system is in EKS cluster shop")
		w.Remove(IDs("shop").WithSubtree())
		want := append(slices.Repeat([]string{"eks:DeleteFargateProfile"}, 3), "eks:DeleteCluster")
		if got := CallNames(a.Writes()); !slices.Equal(got, want) {
			t.Errorf("wrote %v, want %v", got, want)
		}
		WantAlive(t, a, true, e.role, e.subnet)
	})
}

func TestWhatEKSMadeGoesThroughEKS(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		e := newEKSAccount(t, a)
		e.addNodeGroup("")

		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, e.subnet), "EKS cluster shop (through eni-")
		w.Remove(IDs(e.vpc, e.role).WithSubtree())
		got, want := CallNames(a.Writes()), []string{"ec2:DeleteSubnet", "ec2:DeleteVpc", "eks:DeleteCluster", "eks:DeleteNodegroup",
			"iam:DeleteRole", "iam:DeleteRolePolicy"}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("wrote %v, want %v", got, want)
		}
	})
}

func TestANodeGroupThatFailsToGoSaysWhy(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		newEKSAccount(t, a).addNodeGroup(types.NodegroupIssueCodeEc2SecurityGroupDeletionFailure)
		receipt := w.Run(w.Plan(IDs("shop").WithSubtree()))
		if len(receipt.Failed) != 1 || !strings.Contains(receipt.Failed[0].Reason, "Ec2SecurityGroupDeletionFailure") {
			t.Errorf("failed: %v, want the node group with its issue", receipt.Failed)
		}
	})
}

func TestAKarpenterNodeIsTheOneCauseUnderItsSubnetAndItsRole(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet, role := a.Subnet(a.VPC(nil), nil), a.Role("KarpenterNodeRole-shop", nil)
		profile := a.Profile("shop_1234567890", role, nil)
		node := a.Instance(subnet, sim.Tags{"karpenter.sh/nodepool": "default", "eks:eks-cluster-name": "shop",
			"kubernetes.io/cluster/shop": "owned"}, profile)

		g := w.Scan()
		w.WantBlocked(w.Find(g, subnet), node)
		w.WantBlocked(w.Find(g, role), node)
		// No consent takes the role from under a node that stays, and the role's subtree does not reach the node.
		w.WantHeld(w.Plan(IDs(role).WithSubtree().Allowing(graph.Breakage, graph.Foreign)), "", node)
		w.Remove(IDs(subnet, role, profile).WithSubtree().Allowing(graph.Foreign))
		got := CallNames(a.Writes())
		unlinked := slices.IndexFunc(a.Writes(), func(c sim.Call) bool { return c.Name == "iam:RemoveRoleFromInstanceProfile" })
		if got[0] != "ec2:TerminateInstances" || slices.Contains(got[1:], got[0]) || unlinked < 0 ||
			!a.Writes()[unlinked].Time.After(a.Writes()[0].Time) {
			t.Errorf("wrote %v, want the node terminated once, and gone before its role is unlinked", got)
		}
		WantAlive(t, a, false, subnet, role, profile, node)
	})
}
