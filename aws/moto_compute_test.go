//go:build moto

package aws_test

import (
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"unsnarl/graph"
)

// addInstance adds an instance, and makes the image "golden" from it.
func (n network) addInstance(t *testing.T, cfg sdk.Config) (instance, image string) {
	c := ec2.NewFromConfig(cfg)
	instance = *must(c.RunInstances(t.Context(), &ec2.RunInstancesInput{ImageId: new("ami-12345678"), MinCount: new(int32(1)), MaxCount: new(int32(1)),
		SubnetId: &n.subnets[0], SecurityGroupIds: []string{n.group}}))(t).Instances[0].InstanceId
	return instance, *must(c.CreateImage(t.Context(), &ec2.CreateImageInput{InstanceId: &instance, Name: new("golden")}))(t).ImageId
}

// addScalingGroup adds the group "hosts" of one instance, which launches from the configuration "hosts-v1", and returns the instance.
func (n network) addScalingGroup(t *testing.T, cfg sdk.Config, image string) (instance string) {
	c := autoscaling.NewFromConfig(cfg)
	must(c.CreateLaunchConfiguration(t.Context(), &autoscaling.CreateLaunchConfigurationInput{LaunchConfigurationName: new("hosts-v1"), ImageId: &image, InstanceType: new("t3.micro")}))(t)
	must(c.CreateAutoScalingGroup(t.Context(), &autoscaling.CreateAutoScalingGroupInput{AutoScalingGroupName: new("hosts"), LaunchConfigurationName: new("hosts-v1"),
		MinSize: new(int32(1)), MaxSize: new(int32(1)), VPCZoneIdentifier: new(strings.Join(n.subnets, ","))}))(t)
	group := must(c.DescribeAutoScalingGroups(t.Context(), &autoscaling.DescribeAutoScalingGroupsInput{}))(t).AutoScalingGroups[0]
	return *group.Instances[0].InstanceId
}

// addEKS adds the cluster "shop" with a node group and a Fargate profile, all under the role "shop-role".
func (n network) addEKS(t *testing.T, cfg sdk.Config) {
	c, role := eks.NewFromConfig(cfg), newRole(t, cfg, "shop-role")
	must(c.CreateCluster(t.Context(), &eks.CreateClusterInput{Name: new("shop"), RoleArn: &role,
		ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: n.subnets, SecurityGroupIds: []string{n.group}}}))(t)
	must(c.CreateNodegroup(t.Context(), &eks.CreateNodegroupInput{ClusterName: new("shop"), NodegroupName: new("workers"), NodeRole: &role, Subnets: n.subnets}))(t)
	must(c.CreateFargateProfile(t.Context(), &eks.CreateFargateProfileInput{ClusterName: new("shop"), FargateProfileName: new("pods"), PodExecutionRoleArn: &role,
		Subnets: n.subnets, Selectors: []ekstypes.FargateProfileSelector{{Namespace: new("default")}}}))(t)
}

func TestMotoImagesAndScalingGroups(t *testing.T) {
	w, cfg := onMoto(t)
	n := newNetwork(t, cfg)
	_, image := n.addInstance(t, cfg)
	instance := n.addScalingGroup(t, cfg, image)
	snapshot := *must(ec2.NewFromConfig(cfg).DescribeImages(t.Context(), &ec2.DescribeImagesInput{ImageIds: []string{image}}))(t).Images[0].BlockDeviceMappings[0].Ebs.SnapshotId

	g := w.scan()
	w.conform(g)
	w.wantBlocked(w.find(g, snapshot), "image golden")
	w.wantBlocked(w.find(g, "hosts-v1"), "Auto Scaling group hosts")
	w.wantHeld(w.plan(ids(instance)), graph.Breakage, "Auto Scaling group hosts stays and manages it")
	w.wantHeld(w.plan(ids(image).allow(graph.Data)), graph.Breakage, "launch configuration hosts-v1")
	all := ids(snapshot, "hosts-v1").subtree()
	w.wantHeld(w.plan(all), graph.Data, snapshot)
	w.wantGone(w.remove(all.allow(graph.Data)))
}

// addContainerInstance registers an instance with the new ECS cluster "lab".
func addContainerInstance(t *testing.T, cfg sdk.Config, instance string) {
	c := ecs.NewFromConfig(cfg)
	must(c.CreateCluster(t.Context(), &ecs.CreateClusterInput{ClusterName: new("lab")}))(t)
	must(c.RegisterContainerInstance(t.Context(), &ecs.RegisterContainerInstanceInput{Cluster: new("lab"), InstanceIdentityDocument: new(`{"instanceId":"` + instance + `"}`)}))(t)
}

func TestMotoContainerInstance(t *testing.T) {
	w, cfg := onMoto(t)
	instance, _ := newNetwork(t, cfg).addInstance(t, cfg)
	addContainerInstance(t, cfg, instance)

	g := w.scan()
	w.conform(g)
	w.wantBlocked(w.find(g, "lab"), instance+" is registered with")
	w.wantHeld(w.plan(ids("lab")), "", instance)
	w.wantGone(w.remove(ids("lab").subtree()))
	w.find(w.scan(), instance)
}

func TestMotoEKS(t *testing.T) {
	w, cfg := onMoto(t)
	n := newNetwork(t, cfg)
	n.addEKS(t, cfg)

	g := w.scan()
	w.conform(g)
	w.wantBlocked(w.find(g, n.group), "EKS cluster shop")
	w.wantBlocked(w.find(g, "shop"), "node group workers")
	w.wantBlocked(w.find(g, "shop"), "Fargate profile pods")
	w.wantHeld(w.plan(ids("shop-role")), graph.Breakage, "EKS cluster shop")
	w.wantGone(w.remove(ids("shop", "shop-role").subtree()))
}
