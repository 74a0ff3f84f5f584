package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func wantUser(t *testing.T, n *graph.Node, kind string) {
	t.Helper()
	if n.Orphan != "" || !slices.ContainsFunc(n.Users(), func(e *graph.Edge) bool { return e.A.Kind == kind }) {
		t.Errorf("no %s uses %s, whose orphan reason is %q", kind, n.Title(), n.Orphan)
	}
}

func TestWhatALauncherWithNoInstancesNamesIsInUse(t *testing.T) {
	t.Parallel()
	m := withReplies(t,
		`{ec2.DescribePlacementGroups: {PlacementGroups: [{GroupName: for-batch}, {GroupName: for-spot},
      {GroupName: for-fleet}]}}`,
		`{ec2.DescribeSnapshots: {Snapshots: [{SnapshotId: snap-0000000a}, {SnapshotId: snap-0000000b}]}}`,
		`{elasticloadbalancing.DescribeLoadBalancers: {LoadBalancerDescriptions: [{LoadBalancerName: for-spot-web}]}}`,
		`{batch.DescribeComputeEnvironments: {ComputeEnvironments: [{ComputeEnvironmentName: hpc,
      ComputeResources: {PlacementGroup: for-batch}}]}}`,
		`{ec2.DescribeSpotFleetRequests: {SpotFleetRequestConfigs: [{SpotFleetRequestId: sfr-00000002, SpotFleetRequestConfig: {
      LaunchSpecifications: [{Placement: {GroupName: for-spot}, BlockDeviceMappings: [{Ebs: {SnapshotId: snap-0000000a}}]}],
      LoadBalancersConfig: {ClassicLoadBalancersConfig: {ClassicLoadBalancers: [{Name: for-spot-web}]}}}}]}}`,
		`{ec2.DescribeFleets: {Fleets: [{FleetId: fleet-00000002, Type: maintain, LaunchTemplateConfigs: [{Overrides: [
      {Placement: {GroupName: for-fleet}, BlockDeviceMappings: [{Ebs: {SnapshotId: snap-0000000b}}]}]}]}]}}`)
	g := m.Scan()
	for name, user := range map[string]string{
		"for-batch": "batch-compute-environment", "for-spot": "spot-fleet", "snap-0000000a": "spot-fleet", "for-spot-web": "spot-fleet",
		"for-fleet": "ec2-fleet", "snap-0000000b": "ec2-fleet",
	} {
		wantUser(t, m.Find(g, name), user)
	}
}

func TestWhatOnlyAPublishedVersionNamesIsInUse(t *testing.T) {
	t.Parallel()
	const secret = "hunter2-hunter2"
	m := withReplies(t, `{s3.ListBuckets: {Buckets: [{Name: last-years-uploads}]}}`,
		`{lambda.ListFunctions: {Functions: [{FunctionName: pinned, Version: $LATEST},
      {FunctionName: pinned, Version: "7", KMSKeyArn: 11111111-1111-1111-1111-111111111111,
       DeadLetterConfig: {TargetArn: "arn:aws:sqs:us-east-1:123456789012:app-jobs"},
       FileSystemConfigs: [{Arn: "arn:aws:elasticfilesystem:us-east-1:123456789012:access-point/fsap-00000001"}],
       Environment: {Variables: {BUCKET: last-years-uploads, PASSWORD: `+secret+`}}}]}}`)
	g := m.Scan()
	for _, name := range []string{"last-years-uploads", "11111111-1111-1111-1111-111111111111", "app-jobs", "fsap-00000001"} {
		m.WantUsed(m.Find(g, name), "function pinned")
	}
	if strings.Contains(string(Must(json.Marshal(g.Inventory))(t)), secret) {
		t.Error("a version's environment is stored")
	}
}

func TestALoneVPNGatewayIsOnlyASuspect(t *testing.T) {
	t.Parallel()
	m := withReplies(t, `{ec2.DescribeVpnGateways: {VpnGateways: [{VpnGatewayId: vgw-0000000a}]}}`)
	wantSuspect(t, m.Find(m.Scan(), "vgw-0000000a"), "Direct Connect")
}

func TestAScriptNamesAFinalSnapshotAsItsReviewDoes(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		order := IDs(a.Volume("", 1, nil)).Allowing(graph.Data)
		order.Snapshot = new(true)
		g, plan := w.PlanIn(w.Scan(), order)
		plan.Steps[0].SnapshotName = "as-reviewed"
		script := Must(aws.Script(g, plan))(t)
		if !slices.ContainsFunc(strings.Split(script, "\n"), func(line string) bool {
			return strings.Contains(line, "create-snapshot") && strings.Contains(line, "as-reviewed")
		}) {
			t.Errorf("the snapshot has another name in\n%s", script)
		}
	})
}
