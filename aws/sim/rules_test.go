package sim

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	r53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	trailtypes "github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"
)

// code reduces a reply to its error code, or "" for success.
func code[Out any](_ Out, err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

// ok unwraps a reply that must succeed.
func ok[Out any](out Out, err error) Out {
	if err != nil {
		panic(err)
	}
	return out
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

// goesAfter checks that id lasts exactly that much longer.
func goesAfter(t *testing.T, a *Account, id string, delay time.Duration) {
	t.Helper()
	time.Sleep(delay - time.Millisecond)
	want(t, id+" just before its time", a.Alive()[id], true)
	time.Sleep(time.Millisecond)
	want(t, id+" at its time", a.Alive()[id], false)
}

func TestRefusalsChangeNothing(t *testing.T) {
	a, ctx := New(Options{}), t.Context()
	lab, lost := ListenerInUse(a, "lab").Names, LostCluster(a).Names
	subnet, address := a.Subnet(lab["vpc"], nil), a.Address(nil)
	nat, bare := a.NAT(subnet, address, nil), a.VPC(nil)
	gateway, protected := a.Gateway(bare, nil), a.Protect(a.Instance(a.Subnet(bare, nil), nil))
	mapped := a.Address(nil)
	a.Associate(mapped, protected)
	named, shared := a.Group(bare, "named", nil), a.VPC(nil)
	a.AllowEgress(a.DefaultGroup(bare), named)
	a.ShareFrom(shared, "210987654321")
	before, cfg := len(a.Alive()), a.Config()
	e, lb, c, i := ec2.NewFromConfig(cfg), elbv2.NewFromConfig(cfg), ecs.NewFromConfig(cfg), iam.NewFromConfig(cfg)

	cases := []struct{ name, got, want string }{
		{"shared VPC", code(e.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: &shared})), "InvalidVpcID.NotFound"},
		{"VPC", code(e.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: &bare})), "DependencyViolation"},
		{"subnet", code(e.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: &subnet})), "DependencyViolation"},
		{"named group", code(e.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: &named})), "DependencyViolation"},
		{"default group", code(e.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: new(a.DefaultGroup(bare))})), "CannotDelete"},
		{"gateway", code(e.DetachInternetGateway(ctx, &ec2.DetachInternetGatewayInput{InternetGatewayId: &gateway, VpcId: &bare})),
			"DependencyViolation"},
		{"NAT's address", code(e.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: &address})), "AuthFailure"},
		{"instance's address", code(e.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: &mapped})), "InvalidIPAddress.InUse"},
		{"interface", code(e.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: &a.Parts(nat)[0]})),
			"InvalidParameterValue"},
		{"root volume", code(e.DeleteVolume(ctx, &ec2.DeleteVolumeInput{VolumeId: &a.Parts(protected)[1]})), "VolumeInUse"},
		{"instance", code(e.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{protected}})), "OperationNotPermitted"},
		{"listener", code(lb.DeleteListener(ctx, &elbv2.DeleteListenerInput{ListenerArn: new(lab["listener_80"])})), "ResourceInUse"},
		{"ALB", code(lb.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: new(lab["alb"])})), "ResourceInUse"},
		{"target group", code(lb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: new(lab["group_80"])})), "ResourceInUse"},
		{"certificate", code(acm.NewFromConfig(cfg).DeleteCertificate(ctx,
			&acm.DeleteCertificateInput{CertificateArn: new(lab["certificate"])})), "ResourceInUseException"},
		{"cluster", code(c.DeleteCluster(ctx, &ecs.DeleteClusterInput{Cluster: new("lab")})), "ClusterContainsServicesException"},
		{"service", code(c.DeleteService(ctx, &ecs.DeleteServiceInput{Cluster: new("lab"), Service: new("lab-hub")})),
			"InvalidParameterException"},
		{"role", code(i.DeleteRole(ctx, &iam.DeleteRoleInput{RoleName: new("ocp4-master-role")})), "DeleteConflict"},
		{"policy", code(i.DeletePolicy(ctx, &iam.DeletePolicyInput{PolicyArn: new(lab["policy"])})), "DeleteConflict"},
		{"zone", code(route53.NewFromConfig(cfg).DeleteHostedZone(ctx, &route53.DeleteHostedZoneInput{Id: new(lost["public_zone"])})),
			"HostedZoneNotEmpty"},
		{"bucket", code(s3.NewFromConfig(cfg).DeleteBucket(ctx, &s3.DeleteBucketInput{Bucket: new("ocp4-image-registry")})), "BucketNotEmpty"},
		{"unmodelled write", code(e.CreateDefaultVpc(ctx, &ec2.CreateDefaultVpcInput{})), "UnsupportedOperation"},
	}
	for _, tc := range cases {
		want(t, tc.name, tc.got, tc.want)
	}
	want(t, "resources", len(a.Alive()), before)
	want(t, "refusals, less the not-found", len(a.Refusals()), len(cases)-1)
}

func TestDelays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, ctx := New(Options{}), t.Context()
		lab, cfg := ListenerInUse(a, "lab").Names, a.Config()
		e, lb, c := ec2.NewFromConfig(cfg), elbv2.NewFromConfig(cfg), ecs.NewFromConfig(cfg)

		ok(lb.DeregisterTargets(ctx, &elbv2.DeregisterTargetsInput{TargetGroupArn: new(lab["group_80"]),
			Targets: []elbtypes.TargetDescription{{Id: new(lab["alb"])}}}))
		goesAfter(t, a, lab["group_80"]+","+lab["alb"]+",80", TargetDrain)

		ok(lb.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: new(lab["nlb"])}))
		ok(lb.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: new(lab["group_443"])}))
		eni := a.Parts(lab["alb"])[0]
		ok(lb.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: new(lab["alb"])}))
		certificates, certificate := acm.NewFromConfig(cfg), &acm.DeleteCertificateInput{CertificateArn: new(lab["certificate"])}
		want(t, "certificate at once", code(certificates.DeleteCertificate(ctx, certificate)), "ResourceInUseException")
		time.Sleep(CertificateRelease)
		want(t, "certificate later", code(certificates.DeleteCertificate(ctx, certificate)), "")
		goesAfter(t, a, eni, InterfaceLinger-CertificateRelease)

		volume := a.Parts(lab["instance"])[1]
		ok(e.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{lab["instance"]}}))
		goesAfter(t, a, volume, InstanceShutdown)
		listed := ok(e.DescribeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{lab["instance"]}}))
		want(t, "instance", listed.Reservations[0].Instances[0].State.Name, "terminated")

		ok(c.DeleteService(ctx, &ecs.DeleteServiceInput{Cluster: new("lab"), Service: new("lab-hub"), Force: new(true)}))
		want(t, "listed services", len(ok(c.ListServices(ctx, &ecs.ListServicesInput{Cluster: new("lab")})).ServiceArns), 1)
		goesAfter(t, a, lab["service_hub"], TaskStop)
		want(t, "scalable target", a.Alive()["service/lab/lab-hub/ecs:service:DesiredCount"], false)

		nat := a.NAT(a.Subnet(lab["vpc"], nil), a.Address(nil), nil)
		ok(e.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: &nat}))
		goesAfter(t, a, nat, NATDeletion)
		want(t, "NAT gateway", ok(e.DescribeNatGateways(ctx, nil)).NatGateways[0].State, "deleted")
	})
}

func TestControllerRecreatesItsLoadBalancer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, ctx := New(Options{PageSize: 10}), t.Context()
		name, client := KubernetesELB(a).Names["live_elb"], elb.NewFromConfig(a.Config())
		old := a.DNSName(name)
		ok(client.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: &name}))
		want(t, "alive after the delete", a.Alive()[name], false)
		time.Sleep(10 * time.Second)
		back := ok(client.DescribeLoadBalancers(ctx,
			&elb.DescribeLoadBalancersInput{LoadBalancerNames: []string{name}})).LoadBalancerDescriptions[0]
		want(t, "same DNS name", *back.DNSName == old, false)
		want(t, "age", time.Since(*back.CreatedTime), 0)
		events := ok(cloudtrail.NewFromConfig(a.Config()).LookupEvents(ctx, &cloudtrail.LookupEventsInput{
			LookupAttributes: []trailtypes.LookupAttribute{{AttributeKey: trailtypes.LookupAttributeKeyResourceName, AttributeValue: &name}},
		})).Events
		want(t, "events", len(events), 5)
		want(t, "second newest", *events[1].EventName+" by "+*events[1].Username, "DeleteLoadBalancer by operator")
	})
}

func TestEmptyingAZonePageByPage(t *testing.T) {
	a, ctx := New(Options{}), t.Context()
	zone, client := a.Zone("example.com", "", nil), route53.NewFromConfig(a.Config())
	for _, name := range []string{"b", "*.apps", "a", "c.a", "d"} {
		a.Record(zone, name+".example.com", "A", "192.0.2.1")
	}
	want(t, "wildcard's id", a.Alive()[zone+"/*.apps.example.com/A"], true)
	remove := func(set r53types.ResourceRecordSet) string {
		return code(client.ChangeResourceRecordSets(ctx,
			&route53.ChangeResourceRecordSetsInput{HostedZoneId: &zone, ChangeBatch: &r53types.ChangeBatch{
				Changes: []r53types.Change{{Action: r53types.ChangeActionDelete, ResourceRecordSet: &set}},
			}}))
	}
	want(t, "other values", remove(plainRecord("a.example.com", "A", []string{"192.0.2.2"})), "InvalidChangeBatch")
	for pages := route53.NewListResourceRecordSetsPaginator(client,
		&route53.ListResourceRecordSetsInput{HostedZoneId: &zone}); pages.HasMorePages(); {
		for _, set := range ok(pages.NextPage(ctx)).ResourceRecordSets {
			want(t, "deleted "+*set.Name, remove(set) == "", set.Type == "A")
		}
	}
	want(t, "zone", code(client.DeleteHostedZone(ctx, &route53.DeleteHostedZoneInput{Id: new("/hostedzone/" + zone)})), "")
}

func TestEmptyingABucketThatRefills(t *testing.T) {
	a, ctx := New(Options{}), t.Context()
	bucket, client := a.Bucket("logs", 8, nil), s3.NewFromConfig(a.Config())
	a.Refill(bucket, 1)
	for _, wanted := range []string{"BucketNotEmpty", ""} {
		for pages := s3.NewListObjectVersionsPaginator(client, &s3.ListObjectVersionsInput{Bucket: &bucket}); pages.HasMorePages(); {
			page := ok(pages.NextPage(ctx))
			objects := slices.Concat(
				each(page.Versions, func(v s3types.ObjectVersion) s3types.ObjectIdentifier {
					return s3types.ObjectIdentifier{Key: v.Key, VersionId: v.VersionId}
				}),
				each(page.DeleteMarkers, func(m s3types.DeleteMarkerEntry) s3types.ObjectIdentifier {
					return s3types.ObjectIdentifier{Key: m.Key, VersionId: m.VersionId}
				}),
			)
			ok(client.DeleteObjects(ctx, &s3.DeleteObjectsInput{Bucket: &bucket, Delete: &s3types.Delete{Objects: objects}}))
		}
		want(t, "bucket", code(client.DeleteBucket(ctx, &s3.DeleteBucketInput{Bucket: &bucket})), wanted)
	}
}
