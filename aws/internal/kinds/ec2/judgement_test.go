package ec2_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// wantVerdict checks that a resource is an "orphan", a "suspect" or "neither".
func wantVerdict(t *testing.T, n *graph.Node, want string) {
	t.Helper()
	got := "neither"
	if n.Orphan != "" {
		got = "orphan"
	} else if n.Suspect != "" {
		got = "suspect"
	}
	if got != want {
		t.Errorf("%s: want %s, got %s %s%s", n.Title(), want, got, n.Orphan, n.Suspect)
	}
}

func TestOnlyAnUnsharedOriginalSnapshotIsAnOrphan(t *testing.T) {
	m := Fixtures(t)
	m.Add(`replies:
  - ec2.DescribeSnapshots:
      Snapshots:
        - {SnapshotId: snap-000000a1, VolumeId: vol-0000dead}
        - {SnapshotId: snap-000000a2, VolumeId: vol-0000dead}
        - {SnapshotId: snap-000000a3, VolumeId: vol-0000dead, TransferType: standard}
        - {SnapshotId: snap-000000a4, VolumeId: vol-0000dead, Tags: [{Key: "unsnarl:final-snapshot", Value: final}]}
        - {SnapshotId: snap-000000a5, VolumeId: vol-0000dead, Tags: [{Key: "aws:dlm:lifecycle-policy-id", Value: policy-1}]}
        - {SnapshotId: snap-000000a6, VolumeId: vol-ffffffff}
  - ec2.DescribeSnapshotAttribute: {CreateVolumePermissions: [{UserId: "210987654321"}]}
    when: snap-000000a2`)
	g := m.Scan()
	for i, want := range []string{"orphan", "neither", "suspect", "neither", "suspect", "neither"} {
		wantVerdict(t, m.Find(g, fmt.Sprint("snap-000000a", i+1)), want)
	}
	m.WantHeld(m.Plan(IDs("snap-000000a2").Allowing(graph.Data)), graph.Breakage, "it is shared")
}

func TestManySnapshotsCostNoCallEachAndAreOnlySuspects(t *testing.T) {
	m := Fixtures(t)
	var rows []string
	for i := range 500 {
		rows = append(rows, fmt.Sprintf("{SnapshotId: snap-1%07d, VolumeId: vol-0000dead}", i))
	}
	m.Add("replies: [{ec2.DescribeSnapshots: {Snapshots: [" + strings.Join(rows, ",") + "]}}]")
	m.Alter = func(called api.Operation, _, _ any) error {
		if called.Name == "DescribeSnapshotAttribute" {
			t.Error("a scan asks about a snapshot")
		}
		return nil
	}
	g := m.Scan()
	n := m.Find(g, "snap-10000007")
	wantVerdict(t, n, "suspect")
	m.Alter = nil
	wantVerdict(t, g.Inspected(t.Context(), m.Session, []*graph.Node{n}, graph.ForReview).Node(n.Key), "orphan")
}

func TestAnImageBehindAParameterIsInUse(t *testing.T) {
	m := Fixtures(t)
	m.Add(`replies:
  - ec2.DescribeImages: {Images: [{ImageId: ami-000000a1}]}
  - ec2.DescribeLaunchTemplateVersions: {LaunchTemplateVersions: [{LaunchTemplateData: {ImageId: ami-000000a1}}]}
    when: '"ResolveAlias":true'`)
	m.WantUsed(m.Find(m.Scan(), "ami-000000a1"), "launch template app")

	m.Alter = func(_ api.Operation, in, _ any) error {
		versions, ok := in.(*ec2.DescribeLaunchTemplateVersionsInput)
		if ok && versions.ResolveAlias != nil {
			return &smithy.GenericAPIError{Code: "SsmAccessDenied"}
		}
		return nil
	}
	g := m.Scan()
	wantVerdict(t, m.Find(g, "ami-000000a1"), "suspect")
	if len(g.Inventory.Gaps) > 0 {
		t.Errorf("a parameter that may not be read is a gap: %v", g.Inventory.Gaps)
	}
}

func TestWhatAServiceHoldsIsNeitherFreeNorAnOrphan(t *testing.T) {
	m := Fixtures(t)
	m.Add(`replies:
  - ec2.DescribeVolumes:
      Volumes:
        - VolumeId: vol-000000a1
          Attachments: [{AssociatedResource: "arn:aws:ecs:us-east-1:123456789012:task/app/9", DeleteOnTermination: true}]
        - {VolumeId: vol-000000a2, Operator: {Managed: true, Principal: eks.amazonaws.com}}
  - ec2.DescribeNetworkInterfaces:
      NetworkInterfaces:
        - {NetworkInterfaceId: eni-000000a1, Status: in-use, InterfaceType: branch, Description: aws-k8s-branch-eni}
        - {NetworkInterfaceId: eni-000000a2, Status: in-use, RequesterId: "1", Description: AWS created network interface for x}
        - {NetworkInterfaceId: eni-000000a3, Status: available, RequesterManaged: true, RequesterId: amazon-glue}`)
	g := m.Scan()
	for id, holder := range map[string]string{
		"vol-000000a1": "task/app/9", "vol-000000a2": "operated by eks", "eni-000000a1": "by an EKS pod", "eni-000000a2": "by an AWS service",
	} {
		m.WantBlocked(m.Find(g, id), holder)
		wantVerdict(t, m.Find(g, id), "neither")
	}
	wantVerdict(t, m.Find(g, "eni-000000a3"), "suspect")
}

func TestATrunkGoesWithItsNodeWhateverItsDescription(t *testing.T) {
	m := Fixtures(t)
	m.Add(`replies:
  - ec2.DescribeNetworkInterfaces:
      NetworkInterfaces:
        - NetworkInterfaceId: eni-000000a1
          InterfaceType: trunk
          RequesterManaged: true
          Description: arn:aws:ecs:us-east-1:123456789012:attachment/1
          Attachment: {InstanceId: i-00000001}`)
	whole := m.Find(m.Scan(), "eni-000000a1").Whole()
	if whole == nil || whole.ID != "i-00000001" {
		t.Errorf("its whole is %v", whole)
	}
}

func TestARuleFromAnotherVPCUsesAGroupAndDoesNotBlockIt(t *testing.T) {
	m := Fixtures(t)
	m.Add(`replies:
  - ec2.DescribeSecurityGroups: {SecurityGroups: [{GroupId: sg-000000a1, GroupName: far, VpcId: vpc-00000002}]}
  - ec2.DescribeSecurityGroupRules:
      SecurityGroupRules:
        - {SecurityGroupRuleId: sgr-000000a1, GroupId: sg-00000001, IpProtocol: "-1", ReferencedGroupInfo: {GroupId: sg-000000a1}}`)
	n := m.Find(m.Scan(), "sg-000000a1")
	m.WantUsed(n, "rule in app: all from far")
	if len(n.Blockers()) > 0 {
		t.Errorf("it is blocked: %s", Explanation(n))
	}
}

func TestAnAddressIsReleasedInItsBorderGroup(t *testing.T) {
	m := Fixtures(t)
	m.Add(`replies: [{ec2.DescribeAddresses: {Addresses: [{AllocationId: eipalloc-000000a1, NetworkBorderGroup: us-east-1-bos-1}]}}]`)
	m.Alter = func(called api.Operation, _, _ any) error {
		if !called.Reads() {
			m.Withdraw("")
		}
		return nil
	}
	m.Remove(IDs("eipalloc-000000a1"))
	if !slices.ContainsFunc(m.Writes(), func(w Written) bool { return strings.Contains(w.Input, "us-east-1-bos-1") }) {
		t.Errorf("the writes are %v", m.Writes())
	}
}

func TestAFleetOrARequestIsItsInstancesManager(t *testing.T) {
	m := Fixtures(t)
	for id, manager := range map[string]string{"i-00000011": "EC2 fleet", "i-00000012": "Spot fleet", "i-00000013": "Spot request"} {
		m.WantHeld(m.Plan(IDs(id)), graph.Breakage, manager)
	}
}

func withFinalSnapshot(t *testing.T, w *World, id string) *plan.Plan {
	g := w.Scan()
	request := plan.Request{Chosen: []graph.Key{w.Find(g, id).Key}, Named: true, Allow: []graph.Consent{graph.Data}, Snapshot: new(true)}
	return Must(plan.Make(g, request))(t)
}

func TestAVolumeComesBackFromItsFinalSnapshot(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		id := a.Volume("", 77, sim.Tags{"team": "data"})
		run, _ := w.Record(withFinalSnapshot(t, w, id), w.Run)
		WantAlive(t, a, false, id)
		restored := w.Undo(run).Restored
		if len(restored) != 1 {
			t.Fatalf("restored %v", restored)
		}
		n := w.Find(w.Scan(), restored[0].NewID)
		if n.Facts["size"] != "77 GiB" || n.Tags["team"] != "data" {
			t.Errorf("it is back as %v with the tags %v", n.Facts, n.Tags)
		}
	})
}

func TestAVolumeStaysIfItsFinalSnapshotIsNotTaken(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		id := a.Volume("", 77, nil)
		sim.Handle(a, func(*ec2.CreateSnapshotInput) (*ec2.CreateSnapshotOutput, error) {
			return nil, sim.Refuse("InvalidKMSKey.NotFound", "its key is gone")
		})
		receipt := w.Run(withFinalSnapshot(t, w, id))
		WantAlive(t, a, true, id)
		if len(receipt.Failed) != 1 {
			t.Errorf("failed: %v", receipt.Failed)
		}
	})
}

func TestARouteLeadsToARestoredGateway(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		subnet := a.Subnet(vpc, nil)
		nat := a.NAT(subnet, "", nil)
		table := a.RouteTable(vpc, nat, nil)
		restored := w.RoundTrip(IDs(nat).Allowing(graph.Breakage)).Restored
		w.WantUsed(w.Find(w.Scan(), restored[0].NewID), "route table "+table)
	})
}

func TestALookAtAServicesAddressFindsWhoHoldsIt(t *testing.T) {
	m := Fixtures(t)
	whole := m.Find(m.Scan(), "eipalloc-00000006")
	near := graph.Build(Must(m.Session.Look(t.Context(), []graph.Item{{Key: whole.Key}}, graph.ForReview))(t),
		graph.Settings{}).Node(whole.Key)
	if near.State == graph.Deleting || near.Whole() == nil || near.Whole().Whole() == nil || near.Whole().Whole().Name != "app" {
		t.Errorf("it is %s: %s", near.State, Explanation(near))
	}
}
