package sim

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	scaling "github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"
	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
)

// Trying every delete again and again must empty any account: otherwise a rule is stricter than AWS's.
func TestPersistenceEmptiesAnyAccount(t *testing.T) {
	for seed := range uint64(40) {
		synctest.Test(t, func(t *testing.T) {
			a := Random(seed)
			if seed == 0 {
				a = New(Options{})
				ListenerInUse(a, "lab")
				LostCluster(a)
			}
			for range 8 {
				for _, id := range slices.Sorted(maps.Keys(a.Alive())) {
					tryDelete(t.Context(), a, id)
				}
				time.Sleep(TargetDrain)
			}
			for id := range a.Alive() {
				t.Errorf("seed %d: %s %s is left", seed, a.Kind(id), id)
			}
		})
	}
}

// tryDelete ignores refusals, and leaves parts to go with their whole.
func tryDelete(ctx context.Context, a *Account, id string) {
	cfg := a.Config()
	e, lb, c, i := ec2.NewFromConfig(cfg), elbv2.NewFromConfig(cfg), ecs.NewFromConfig(cfg), iam.NewFromConfig(cfg)
	left, right, _ := strings.Cut(id, "/")
	switch kind(a.Kind(id)) {
	case kVPC:
		code(e.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: &id}))
	case kSubnet:
		code(e.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: &id}))
	case kTable:
		code(e.DeleteRouteTable(ctx, &ec2.DeleteRouteTableInput{RouteTableId: &id}))
	case kTableLink:
		code(e.DisassociateRouteTable(ctx, &ec2.DisassociateRouteTableInput{AssociationId: &id}))
	case kGateway:
		code(e.DeleteInternetGateway(ctx, &ec2.DeleteInternetGatewayInput{InternetGatewayId: &id}))
	case kGatewayLink:
		gateway, vpc, _ := strings.Cut(id, ":")
		code(e.DetachInternetGateway(ctx, &ec2.DetachInternetGatewayInput{InternetGatewayId: &gateway, VpcId: &vpc}))
	case kNAT:
		code(e.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: &id}))
	case kAddress:
		code(e.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: &id}))
	case kInterface:
		code(e.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: &id}))
	case kGroup:
		code(e.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: &id}))
	case kGroupRule:
		byID := []ec2types.Filter{{Name: new("security-group-rule-id"), Values: []string{id}}}
		for _, rule := range ok(e.DescribeSecurityGroupRules(ctx, &ec2.DescribeSecurityGroupRulesInput{Filters: byID})).SecurityGroupRules {
			code(e.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: rule.GroupId, SecurityGroupRuleIds: []string{id}}))
			code(e.RevokeSecurityGroupEgress(ctx, &ec2.RevokeSecurityGroupEgressInput{GroupId: rule.GroupId, SecurityGroupRuleIds: []string{id}}))
		}
	case kACL:
		code(e.DeleteNetworkAcl(ctx, &ec2.DeleteNetworkAclInput{NetworkAclId: &id}))
	case kDHCP:
		code(e.DeleteDhcpOptions(ctx, &ec2.DeleteDhcpOptionsInput{DhcpOptionsId: &id}))
	case kInstance:
		ok(e.ModifyInstanceAttribute(ctx, &ec2.ModifyInstanceAttributeInput{InstanceId: &id,
			DisableApiTermination: &ec2types.AttributeBooleanValue{Value: new(false)}}))
		ok(e.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{id}}))
	case kVolume:
		code(e.DeleteVolume(ctx, &ec2.DeleteVolumeInput{VolumeId: &id}))
	case kKeyPair:
		ok(e.DeleteKeyPair(ctx, &ec2.DeleteKeyPairInput{KeyName: &id}))
	case kTemplate:
		ok(e.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &id}))
		ok(e.DeleteLaunchTemplate(ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateId: &id}))
	case kClassic:
		ok(elb.NewFromConfig(cfg).DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: &id}))
	case kBalancer:
		off := []elbtypes.LoadBalancerAttribute{{Key: new(protectionAttribute), Value: new("false")}}
		ok(lb.ModifyLoadBalancerAttributes(ctx, &elbv2.ModifyLoadBalancerAttributesInput{LoadBalancerArn: &id, Attributes: off}))
		code(lb.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: &id}))
	case kTargetGroup:
		ok(lb.DescribeTargetHealth(ctx, &elbv2.DescribeTargetHealthInput{TargetGroupArn: &id}))
		code(lb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: &id}))
	case kCertificate:
		code(acm.NewFromConfig(cfg).DeleteCertificate(ctx, &acm.DeleteCertificateInput{CertificateArn: &id}))
	case kCluster:
		code(c.DeleteCluster(ctx, &ecs.DeleteClusterInput{Cluster: &id}))
	case kService:
		ok(c.DescribeServices(ctx, &ecs.DescribeServicesInput{Cluster: new(path.Dir(right)), Services: []string{id}}))
		ok(c.DeleteService(ctx, &ecs.DeleteServiceInput{Cluster: new(path.Dir(right)), Service: &id, Force: new(true)}))
	case kTask:
		ok(c.DescribeTasks(ctx, &ecs.DescribeTasksInput{Cluster: new(path.Dir(right)), Tasks: []string{id}}))
		ok(c.StopTask(ctx, &ecs.StopTaskInput{Cluster: new(path.Dir(right)), Task: &id}))
	case kTaskDefinition:
		ok(c.DescribeTaskDefinition(ctx, &ecs.DescribeTaskDefinitionInput{TaskDefinition: &id}))
		ok(c.DeregisterTaskDefinition(ctx, &ecs.DeregisterTaskDefinitionInput{TaskDefinition: &id}))
	case kScalable:
		code(scaling.NewFromConfig(cfg).DeregisterScalableTarget(ctx, &scaling.DeregisterScalableTargetInput{
			ServiceNamespace: "ecs", ResourceId: new(path.Dir(id)), ScalableDimension: desiredCount,
		}))
	case kLogGroup:
		client := logs.NewFromConfig(cfg)
		ok(client.PutLogGroupDeletionProtection(ctx,
			&logs.PutLogGroupDeletionProtectionInput{LogGroupIdentifier: &id, DeletionProtectionEnabled: new(false)}))
		ok(client.DeleteLogGroup(ctx, &logs.DeleteLogGroupInput{LogGroupName: &id}))
	case kRole:
		for _, name := range ok(i.ListRolePolicies(ctx, &iam.ListRolePoliciesInput{RoleName: &id})).PolicyNames {
			ok(i.DeleteRolePolicy(ctx, &iam.DeleteRolePolicyInput{RoleName: &id, PolicyName: &name}))
		}
		code(i.DeleteRole(ctx, &iam.DeleteRoleInput{RoleName: &id}))
	case kProfile:
		code(i.DeleteInstanceProfile(ctx, &iam.DeleteInstanceProfileInput{InstanceProfileName: &id}))
	case kProfileRole:
		ok(i.RemoveRoleFromInstanceProfile(ctx, &iam.RemoveRoleFromInstanceProfileInput{InstanceProfileName: &left, RoleName: &right}))
	case kPolicyLink:
		ok(i.DetachRolePolicy(ctx, &iam.DetachRolePolicyInput{RoleName: &left, PolicyArn: &right}))
	case kPolicy:
		for _, version := range ok(i.ListPolicyVersions(ctx, &iam.ListPolicyVersionsInput{PolicyArn: &id})).Versions {
			code(i.DeletePolicyVersion(ctx, &iam.DeletePolicyVersionInput{PolicyArn: &id, VersionId: version.VersionId}))
		}
		code(i.DeletePolicy(ctx, &iam.DeletePolicyInput{PolicyArn: &id}))
	case kZone, kBucket: // emptying them has tests of its own
		a.Remove(id)
	}
}
