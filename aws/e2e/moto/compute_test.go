//go:build moto

package moto

import (
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

// addInstance adds an instance, and makes the image "golden" from it.
func (n network) addInstance(t *testing.T, cfg sdk.Config) (instance, image string) {
	c := ec2.NewFromConfig(cfg)
	instance = *Must(c.RunInstances(t.Context(),
		&ec2.RunInstancesInput{ImageId: new("ami-12345678"), MinCount: new(int32(1)), MaxCount: new(int32(1)),
			SubnetId: &n.subnets[0], SecurityGroupIds: []string{n.group}}))(t).Instances[0].InstanceId
	return instance, *Must(c.CreateImage(t.Context(), &ec2.CreateImageInput{InstanceId: &instance, Name: new("golden")}))(t).ImageId
}

// addScalingGroup adds the group "hosts" of one instance, which launches from the configuration "hosts-v1", and returns the instance.
func (n network) addScalingGroup(t *testing.T, cfg sdk.Config, image string) (instance string) {
	c := autoscaling.NewFromConfig(cfg)
	Must(c.CreateLaunchConfiguration(t.Context(), &autoscaling.CreateLaunchConfigurationInput{LaunchConfigurationName: new("hosts-v1"),
		ImageId: &image, InstanceType: new("t3.micro")}))(t)
	Must(c.CreateAutoScalingGroup(t.Context(),
		&autoscaling.CreateAutoScalingGroupInput{AutoScalingGroupName: new("hosts"), LaunchConfigurationName: new("hosts-v1"),
			MinSize: new(int32(1)), MaxSize: new(int32(1)), VPCZoneIdentifier: new(strings.Join(n.subnets, ","))}))(t)
	group := Must(c.DescribeAutoScalingGroups(t.Context(), &autoscaling.DescribeAutoScalingGroupsInput{}))(t).AutoScalingGroups[0]
	return *group.Instances[0].InstanceId
}

// addEKS adds the cluster "shop" with a node group and a Fargate profile, all under the role "shop-role".
func (n network) addEKS(t *testing.T, cfg sdk.Config) {
	c, role := eks.NewFromConfig(cfg), newRole(t, cfg, "shop-role")
	Must(c.CreateCluster(t.Context(), &eks.CreateClusterInput{Name: new("shop"), RoleArn: &role,
		ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: n.subnets, SecurityGroupIds: []string{n.group}}}))(t)
	Must(c.CreateNodegroup(t.Context(), &eks.CreateNodegroupInput{ClusterName: new("shop"), NodegroupName: new("workers"), NodeRole: &role,
		Subnets: n.subnets}))(t)
	Must(c.CreateFargateProfile(t.Context(),
		&eks.CreateFargateProfileInput{ClusterName: new("shop"), FargateProfileName: new("pods"), PodExecutionRoleArn: &role,
			Subnets: n.subnets, Selectors: []ekstypes.FargateProfileSelector{{Namespace: new("default")}}}))(t)
}

func TestImagesAndScalingGroups(t *testing.T) {
	w, cfg := onMoto(t)
	n := newNetwork(t, cfg)
	_, image := n.addInstance(t, cfg)
	instance := n.addScalingGroup(t, cfg, image)
	snapshot := *Must(ec2.NewFromConfig(cfg).DescribeImages(t.Context(),
		&ec2.DescribeImagesInput{ImageIds: []string{image}}))(t).Images[0].BlockDeviceMappings[0].Ebs.SnapshotId

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, snapshot), "image golden")
	w.WantBlocked(w.Find(g, "hosts-v1"), "Auto Scaling group hosts")
	w.WantHeld(w.Plan(IDs(instance)), graph.Breakage, "Auto Scaling group hosts stays and manages it")
	w.WantHeld(w.Plan(IDs(image).Allowing(graph.Data)), graph.Breakage, "launch configuration hosts-v1")
	all := IDs(snapshot, "hosts-v1").WithSubtree()
	w.WantHeld(w.Plan(all), graph.Data, snapshot)
	w.WantGone(w.Remove(all.Allowing(graph.Data)))
}

// addContainerInstance registers an instance with the new ECS cluster "lab".
func addContainerInstance(t *testing.T, cfg sdk.Config, instance string) {
	c := ecs.NewFromConfig(cfg)
	Must(c.CreateCluster(t.Context(), &ecs.CreateClusterInput{ClusterName: new("lab")}))(t)
	Must(c.RegisterContainerInstance(t.Context(),
		&ecs.RegisterContainerInstanceInput{Cluster: new("lab"), InstanceIdentityDocument: new(`{"instanceId":"` + instance + `"}`)}))(t)
}

func TestContainerInstance(t *testing.T) {
	w, cfg := onMoto(t)
	instance, _ := newNetwork(t, cfg).addInstance(t, cfg)
	addContainerInstance(t, cfg, instance)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, "lab"), instance+" is registered with")
	w.WantHeld(w.Plan(IDs("lab")), "", instance)
	w.WantGone(w.Remove(IDs("lab").WithSubtree()))
	w.Find(w.Scan(), instance)
}

func TestEKS(t *testing.T) {
	w, cfg := onMoto(t)
	n := newNetwork(t, cfg)
	n.addEKS(t, cfg)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, n.group), "EKS cluster shop")
	w.WantBlocked(w.Find(g, "shop"), "node group workers")
	w.WantBlocked(w.Find(g, "shop"), "Fargate profile pods")
	w.WantHeld(w.Plan(IDs("shop-role")), graph.Breakage, "EKS cluster shop")
	w.WantGone(w.Remove(IDs("shop", "shop-role").WithSubtree()))
}
