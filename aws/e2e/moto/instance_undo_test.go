//go:build moto

package moto

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/redshift"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

func TestAnInstanceComesBackFromItsImage(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), ec2.NewFromConfig(cfg), newNetwork(t, cfg)
	server := Must(c.RunInstances(ctx, &ec2.RunInstancesInput{ImageId: new("ami-12345678"), MinCount: new(int32(1)), MaxCount: new(int32(1)),
		InstanceType: "m5.large", MetadataOptions: &types.InstanceMetadataOptionsRequest{HttpTokens: "required"},
		NetworkInterfaces: []types.InstanceNetworkInterfaceSpecification{{DeviceIndex: new(int32(0)), DeleteOnTermination: new(true),
			SubnetId: &n.subnets[0], Groups: []string{n.group}, AssociatePublicIpAddress: new(false)}}}))(t).Instances[0]
	data := Must(c.CreateVolume(ctx, &ec2.CreateVolumeInput{AvailabilityZone: server.Placement.AvailabilityZone, Size: new(int32(9))}))(t)
	Must(c.AttachVolume(ctx, &ec2.AttachVolumeInput{InstanceId: server.InstanceId, VolumeId: data.VolumeId, Device: new("/dev/sdf")}))(t)

	// moto makes up a kernel only for an image that it lacks.
	order := IDs(*server.InstanceId, *data.VolumeId).Allowing(graph.Data)
	order.Snapshot = new(true)
	if receipt := w.RoundTrip(order, "ImageId", "KernelId"); len(receipt.Restored) != 2 {
		t.Errorf("restored %v, want the instance and its volume", receipt.Restored)
	}
}

func TestAWarehouseComesBackWithItsAuditLog(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), redshift.NewFromConfig(cfg), newNetwork(t, cfg)
	Must(c.CreateClusterSubnetGroup(ctx, &redshift.CreateClusterSubnetGroupInput{ClusterSubnetGroupName: new("inner"),
		Description: new("inner"), SubnetIds: n.subnets}))(t)
	Must(c.CreateCluster(ctx, &redshift.CreateClusterInput{ClusterIdentifier: new("sales"), NodeType: new("ra3.large"),
		MasterUsername: new("admin"), MasterUserPassword: new("not-a-password"), ClusterSubnetGroupName: new("inner"),
		VpcSecurityGroupIds: []string{n.group}, AvailabilityZone: new("us-east-1a")}))(t)
	Must(c.EnableLogging(ctx, &redshift.EnableLoggingInput{ClusterIdentifier: new("sales"), LogDestinationType: "cloudwatch",
		LogExports: []string{"connectionlog"}}))(t)
	w.RoundTrip(IDs("sales", "inner").Allowing(graph.Data))
}
