//go:build moto

package moto

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	scaling "github.com/aws/aws-sdk-go-v2/service/applicationautoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/applicationautoscaling/types"
	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	ecstypes "github.com/aws/aws-sdk-go-v2/service/ecs/types"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	dnstypes "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
	"unsnarl/graph/run"
)

// network is a VPC on moto with two subnets and a group.
type network struct {
	vpc, group string
	subnets    []string
}

func newNetwork(t *testing.T, cfg sdk.Config) network {
	t.Helper()
	c := ec2.NewFromConfig(cfg)
	n := network{vpc: *Must(c.CreateVpc(t.Context(), &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16")}))(t).Vpc.VpcId}
	for zone, block := range map[string]string{"us-east-1a": "10.0.1.0/24", "us-east-1b": "10.0.2.0/24"} {
		made := Must(c.CreateSubnet(t.Context(), &ec2.CreateSubnetInput{VpcId: &n.vpc, CidrBlock: &block, AvailabilityZone: &zone}))(t)
		n.subnets = append(n.subnets, *made.Subnet.SubnetId)
	}
	n.group = *Must(c.CreateSecurityGroup(t.Context(),
		&ec2.CreateSecurityGroupInput{VpcId: &n.vpc, GroupName: new("web"), Description: new("web")}))(t).GroupId
	return n
}

const anyPolicy = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"ec2:Describe*","Resource":"*"}]}`

// newRole makes a role and returns its ARN.
func newRole(t *testing.T, cfg sdk.Config, name string) string {
	t.Helper()
	trust := `{"Version":"2012-10-17","Statement":[{"Effect":"Allow",` +
		`"Principal":{"Service":"lambda.amazonaws.com"},"Action":"sts:AssumeRole"}]}`
	return *Must(iam.NewFromConfig(cfg).CreateRole(t.Context(),
		&iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: &trust}))(t).Role.Arn
}

func TestNetwork(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), ec2.NewFromConfig(cfg), newNetwork(t, cfg)
	gateway := Must(c.CreateInternetGateway(ctx, &ec2.CreateInternetGatewayInput{}))(t).InternetGateway.InternetGatewayId
	Must(c.AttachInternetGateway(ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: gateway, VpcId: &n.vpc}))(t)
	table := Must(c.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: &n.vpc}))(t).RouteTable.RouteTableId
	Must(c.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: new("0.0.0.0/0"), GatewayId: gateway}))(t)
	Must(c.AssociateRouteTable(ctx, &ec2.AssociateRouteTableInput{RouteTableId: table, SubnetId: &n.subnets[0]}))(t)
	acl := Must(c.CreateNetworkAcl(ctx, &ec2.CreateNetworkAclInput{VpcId: &n.vpc}))(t).NetworkAcl.NetworkAclId
	for _, a := range Must(c.DescribeNetworkAcls(ctx, &ec2.DescribeNetworkAclsInput{}))(t).NetworkAcls {
		for _, link := range a.Associations {
			if *link.SubnetId == n.subnets[0] {
				Must(c.ReplaceNetworkAclAssociation(ctx,
					&ec2.ReplaceNetworkAclAssociationInput{AssociationId: link.NetworkAclAssociationId, NetworkAclId: acl}))(t)
			}
		}
	}
	options := Must(c.CreateDhcpOptions(ctx,
		&ec2.CreateDhcpOptionsInput{DhcpConfigurations: []ec2types.NewDhcpConfiguration{{Key: new("domain-name"),
			Values: []string{"example.com"}}}}))(t).DhcpOptions.DhcpOptionsId
	other := Must(c.CreateSecurityGroup(ctx,
		&ec2.CreateSecurityGroupInput{VpcId: &n.vpc, GroupName: new("db"), Description: new("db")}))(t).GroupId
	for group, named := range map[*string]*string{other: &n.group, &n.group: other} {
		Must(c.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: group,
			IpPermissions: []ec2types.IpPermission{{IpProtocol: new("-1"), UserIdGroupPairs: []ec2types.UserIdGroupPair{{GroupId: named}}}}}))(t)
	}
	eni := Must(c.CreateNetworkInterface(ctx,
		&ec2.CreateNetworkInterfaceInput{SubnetId: &n.subnets[1], Groups: []string{n.group}}))(t).NetworkInterface.NetworkInterfaceId
	address := Must(c.AllocateAddress(ctx, &ec2.AllocateAddressInput{Domain: "vpc"}))(t).AllocationId
	Must(c.AssociateAddress(ctx, &ec2.AssociateAddressInput{AllocationId: address, NetworkInterfaceId: eni}))(t)
	nat := Must(c.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: &n.subnets[0],
		ConnectivityType: "private"}))(t).NatGateway.NatGatewayId

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, n.subnets[0]), *nat)
	w.WantBlocked(w.Find(g, *other), "a rule in security group web names")
	w.WantBlocked(w.Find(g, *address), *eni)
	w.WantGone(w.Remove(IDs(*acl, *table, *address, *options, *nat).Allowing(graph.Breakage)))
	w.WantGone(w.Remove(IDs(n.vpc).WithSubtree()))
}

func TestInstances(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, roles, n := t.Context(), ec2.NewFromConfig(cfg), iam.NewFromConfig(cfg), newNetwork(t, cfg)
	newRole(t, cfg, "node")
	policy := Must(roles.CreatePolicy(ctx, &iam.CreatePolicyInput{PolicyName: new("read"), PolicyDocument: new(anyPolicy)}))(t).Policy.Arn
	Must(roles.CreatePolicyVersion(ctx, &iam.CreatePolicyVersionInput{PolicyArn: policy, PolicyDocument: new(anyPolicy),
		SetAsDefault: true}))(t)
	Must(roles.AttachRolePolicy(ctx, &iam.AttachRolePolicyInput{RoleName: new("node"), PolicyArn: policy}))(t)
	Must(roles.PutRolePolicy(ctx, &iam.PutRolePolicyInput{RoleName: new("node"), PolicyName: new("inline"),
		PolicyDocument: new(anyPolicy)}))(t)
	Must(roles.CreateInstanceProfile(ctx, &iam.CreateInstanceProfileInput{InstanceProfileName: new("node-profile")}))(t)
	Must(roles.AddRoleToInstanceProfile(ctx,
		&iam.AddRoleToInstanceProfileInput{InstanceProfileName: new("node-profile"), RoleName: new("node")}))(t)
	Must(c.CreateKeyPair(ctx, &ec2.CreateKeyPairInput{KeyName: new("key")}))(t)
	template := Must(c.CreateLaunchTemplate(ctx, &ec2.CreateLaunchTemplateInput{LaunchTemplateName: new("nodes"),
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{KeyName: new("key"),
			UserData: new("c2VjcmV0")}}))(t).LaunchTemplate.LaunchTemplateId
	instance := Must(c.RunInstances(ctx, &ec2.RunInstancesInput{ImageId: new("ami-12345678"), MinCount: new(int32(1)),
		MaxCount: new(int32(1)), SubnetId: &n.subnets[0],
		KeyName:            new("key"),
		IamInstanceProfile: &ec2types.IamInstanceProfileSpecification{Name: new("node-profile")}}))(t).Instances[0].InstanceId
	Must(c.ModifyInstanceAttribute(ctx, &ec2.ModifyInstanceAttributeInput{InstanceId: instance,
		DisableApiTermination: &ec2types.AttributeBooleanValue{Value: new(true)}}))(t)
	volume := Must(c.CreateVolume(ctx, &ec2.CreateVolumeInput{AvailabilityZone: new("us-east-1a"), Size: new(int32(10))}))(t).VolumeId

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, "node"), *instance)
	if raw := string(w.Find(g, *template).Raw); strings.Contains(raw, "c2VjcmV0") {
		t.Errorf("the template's user data was kept: %s", raw)
	}
	all := IDs(*instance, *volume, *template, *policy, "key", "node", "node-profile")
	w.WantHeld(w.Plan(all.Allowing(graph.Data)), graph.Unprotect, "disableApiTermination")
	w.WantGone(w.Remove(all.Allowing(graph.Data, graph.Unprotect)))
}

func TestBalancers(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), elb.NewFromConfig(cfg), newNetwork(t, cfg)
	certificate := Must(acm.NewFromConfig(cfg).RequestCertificate(ctx,
		&acm.RequestCertificateInput{DomainName: new("example.com")}))(t).CertificateArn
	alb := Must(c.CreateLoadBalancer(ctx,
		&elb.CreateLoadBalancerInput{Name: new("web"), Subnets: n.subnets, SecurityGroups: []string{n.group}}))(t).LoadBalancers[0]
	group := func(name string, targets elbtypes.TargetTypeEnum, protocol elbtypes.ProtocolEnum) *string {
		return Must(c.CreateTargetGroup(ctx, &elb.CreateTargetGroupInput{Name: &name, VpcId: &n.vpc, TargetType: targets, Protocol: protocol,
			Port: new(int32(80))}))(t).TargetGroups[0].TargetGroupArn
	}
	app, front := group("app", "ip", "HTTP"), group("front", "alb", "TCP")
	forward := []elbtypes.Action{{Type: "forward", TargetGroupArn: app}}
	listener := Must(c.CreateListener(ctx, &elb.CreateListenerInput{LoadBalancerArn: alb.LoadBalancerArn, Protocol: "HTTP",
		Port: new(int32(80)), DefaultActions: forward}))(t).Listeners[0].ListenerArn
	rule := Must(c.CreateRule(ctx, &elb.CreateRuleInput{ListenerArn: listener, Priority: new(int32(1)), Actions: forward,
		Conditions: []elbtypes.RuleCondition{{Field: new("host-header"), Values: []string{"a.example.com"}}}}))(t).Rules[0].RuleArn
	Must(c.RegisterTargets(ctx, &elb.RegisterTargetsInput{TargetGroupArn: front,
		Targets: []elbtypes.TargetDescription{{Id: alb.LoadBalancerArn, Port: new(int32(80))}}}))(t)
	Must(classic.NewFromConfig(cfg).CreateLoadBalancer(ctx,
		&classic.CreateLoadBalancerInput{LoadBalancerName: new("old"), Subnets: n.subnets, SecurityGroups: []string{n.group},
			Listeners: []classictypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 80, InstancePort: new(int32(80))}}}))(t)
	dns := route53.NewFromConfig(cfg)
	zone := Must(dns.CreateHostedZone(ctx,
		&route53.CreateHostedZoneInput{Name: new("example.org"), CallerReference: new("1")}))(t).HostedZone.Id
	Must(dns.ChangeResourceRecordSets(ctx, &route53.ChangeResourceRecordSetsInput{HostedZoneId: zone,
		ChangeBatch: &dnstypes.ChangeBatch{Changes: []dnstypes.Change{{Action: "CREATE",
			ResourceRecordSet: &dnstypes.ResourceRecordSet{Name: new("*.example.org"), Type: "CNAME", TTL: new(int64(60)),
				ResourceRecords: []dnstypes.ResourceRecord{{Value: alb.DNSName}}}}, {Action: "CREATE",
			ResourceRecordSet: &dnstypes.ResourceRecordSet{Name: new("www.example.org"), Type: "A",
				AliasTarget: &dnstypes.AliasTarget{DNSName: alb.DNSName, HostedZoneId: alb.CanonicalHostedZoneId}}}}}}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, *listener), "web is a registered target of target group front")
	w.WantGone(w.Remove(IDs(*rule)))
	w.WantGone(w.Remove(IDs(*listener)))
	w.WantHeld(w.Plan(IDs(*alb.LoadBalancerArn)), graph.Breakage, "*.example.org")
	w.WantGone(w.Remove(IDs(*alb.LoadBalancerArn, *app, *front, *certificate, "old", "example.org").Allowing(graph.Data)))
}

// sizesAsText mends a task's sizes, which AWS gives as strings and moto as numbers.
func sizesAsText(reply []byte) []byte {
	return regexp.MustCompile(`"(cpu|memory|memoryReservation)": (\d+)`).ReplaceAll(reply, []byte(`"$1": "$2"`))
}

var _ = mend("RunTask", sizesAsText) && mend("DescribeTasks", sizesAsText) && mend("StopTask", sizesAsText)

func TestContainers(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, n := t.Context(), ecs.NewFromConfig(cfg), newNetwork(t, cfg)
	Must(ec2.NewFromConfig(cfg).ModifyVpcAttribute(ctx,
		&ec2.ModifyVpcAttributeInput{VpcId: &n.vpc, EnableDnsHostnames: &ec2types.AttributeBooleanValue{Value: new(true)}}))(t)
	Must(logs.NewFromConfig(cfg).CreateLogGroup(ctx, &logs.CreateLogGroupInput{LogGroupName: new("/ecs/app")}))(t)
	cluster := Must(c.CreateCluster(ctx, &ecs.CreateClusterInput{ClusterName: new("lab")}))(t).Cluster.ClusterArn
	definition := Must(c.RegisterTaskDefinition(ctx,
		&ecs.RegisterTaskDefinitionInput{Family: new("app"), ContainerDefinitions: []ecstypes.ContainerDefinition{{
			Name: new("app"), Image: new("app"), Memory: new(int32(512)),
			Environment: []ecstypes.KeyValuePair{{Name: new("TOKEN"), Value: new("hunter2")}},
			LogConfiguration: &ecstypes.LogConfiguration{LogDriver: "awslogs",
				Options: map[string]string{"awslogs-group": "/ecs/app"}}}}}))(t).TaskDefinition.TaskDefinitionArn
	service := Must(c.CreateService(ctx, &ecs.CreateServiceInput{Cluster: cluster, ServiceName: new("app"), TaskDefinition: definition,
		DesiredCount: new(int32(0))}))(t).Service.ServiceArn
	Must(c.RunTask(ctx, &ecs.RunTaskInput{Cluster: cluster, TaskDefinition: definition, LaunchType: "FARGATE"}))(t)
	scaler, resource := scaling.NewFromConfig(cfg), new("service/lab/app")
	Must(scaler.RegisterScalableTarget(ctx,
		&scaling.RegisterScalableTargetInput{ServiceNamespace: "ecs", ResourceId: resource, ScalableDimension: "ecs:service:DesiredCount",
			MinCapacity: new(int32(0)), MaxCapacity: new(int32(2))}))(t)
	policy := Must(scaler.PutScalingPolicy(ctx,
		&scaling.PutScalingPolicyInput{ServiceNamespace: "ecs", ResourceId: resource, ScalableDimension: "ecs:service:DesiredCount",
			PolicyName: new("up"), PolicyType: "StepScaling",
			StepScalingPolicyConfiguration: &scalingtypes.StepScalingPolicyConfiguration{AdjustmentType: "ChangeInCapacity"}}))(t).PolicyARN

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, *cluster), "ECS service app runs in")
	w.WantBlocked(w.Find(g, *cluster), "ECS task ")
	if raw := string(w.Find(g, *definition).Raw); strings.Contains(raw, "hunter2") {
		t.Errorf("the definition's environment was kept: %s", raw)
	}
	w.WantHeld(w.Plan(IDs("/ecs/app").Allowing(graph.Data)), graph.Breakage, "task definition app:1")
	w.WantGone(w.Remove(IDs(*policy)))
	w.WantGone(w.Remove(IDs(*cluster, *service, *definition, "/ecs/app").WithSubtree().Allowing(graph.Data)))
}

// addBucket adds the bucket "old", which holds only an old version and a delete marker.
func addBucket(t *testing.T, cfg sdk.Config) {
	ctx, c := t.Context(), s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = true })
	Must(c.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: new("old")}))(t)
	Must(c.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{Bucket: new("old"),
		VersioningConfiguration: &s3types.VersioningConfiguration{Status: "Enabled"}}))(t)
	Must(c.PutBucketTagging(ctx, &s3.PutBucketTaggingInput{Bucket: new("old"),
		Tagging: &s3types.Tagging{TagSet: []s3types.Tag{{Key: new("stack"), Value: new("lab")}}}}))(t)
	Must(c.PutObject(ctx, &s3.PutObjectInput{Bucket: new("old"), Key: new("a"), Body: strings.NewReader("x")}))(t)
	Must(c.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: new("old"), Key: new("a")}))(t)
}

func TestBucket(t *testing.T) {
	w, cfg := onMoto(t)
	addBucket(t, cfg)
	w.Conform(w.Scan())
	w.WantHeld(w.Plan(IDs("old")), graph.Data, "2 object versions")
	w.WantGone(w.Remove(IDs("old").Allowing(graph.Data)))
}

// TestBinary runs the built program, as a script would.
func TestBinary(t *testing.T) {
	w, cfg := onMoto(t)
	addBucket(t, cfg)
	n := newNetwork(t, cfg)
	Must(ec2.NewFromConfig(cfg).CreateTags(t.Context(),
		&ec2.CreateTagsInput{Resources: []string{n.vpc}, Tags: []ec2types.Tag{{Key: new("stack"), Value: new("lab")}}}))(t)

	home := t.TempDir()
	binary := filepath.Join(home, "unsnarl")
	if out, err := exec.Command("go", "build", "-o", binary, "unsnarl").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	unsnarl := func(code int, args string) []byte {
		t.Helper()
		cmd := exec.Command(binary, strings.Fields(args)...)
		cmd.Dir, cmd.Stderr = home, t.Output()
		cmd.Env = []string{"HOME=" + home, "AWS_ENDPOINT_URL=" + *cfg.BaseEndpoint, "AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=test",
			"AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true"}
		out, _ := cmd.Output()
		if got := cmd.ProcessState.ExitCode(); got != code {
			t.Fatalf("unsnarl %s exited %d, want %d:\n%s", args, got, code, out)
		}
		return out
	}
	if why := unsnarl(0, "why "+n.vpc); !strings.Contains(string(why), n.subnets[0]) {
		t.Errorf("why does not name the subnet:\n%s", why)
	}
	unsnarl(3, "delete --tag stack=lab --subtree --confirm 123456789012")
	unsnarl(0, "plan --tag stack=lab --subtree --allow data --out plan.json")
	var receipt run.Receipt
	if err := json.Unmarshal(unsnarl(0, "delete --plan plan.json --confirm 123456789012 -o json"), &receipt); err != nil ||
		len(receipt.Deleted) != 8 {
		t.Fatalf("deleted %v, want the bucket, the VPC, its three defaults, two subnets and a group (%v)", receipt.Deleted, err)
	}
	w.WantGone(receipt)
	if journals := Must(os.ReadDir(filepath.Join(home, ".local/state/unsnarl/journal")))(t); len(journals) != 1 {
		t.Errorf("%d journals, want 1", len(journals))
	}
}
