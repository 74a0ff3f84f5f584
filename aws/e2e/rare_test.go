package e2e

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/glue"
	gluetypes "github.com/aws/aws-sdk-go-v2/service/glue/types"
	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/query"
)

func TestAnEmptyRegionTakesFewCalls(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		if g := w.Scan(); len(a.Calls()) > 220 || len(g.BlindSpots()) > 0 {
			t.Errorf("%d calls, blind spots %v", len(a.Calls()), g.BlindSpots())
		}
	})
}

func TestADeniedRareKindIsABlindSpotUnlessItIsAskedFor(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		group := a.Group(a.VPC(nil), "loose", nil)
		a.Deny("dax:*")
		a.Deny("glue:GetDevEndpoints")
		g := w.Scan()
		if n := w.Find(g, group); len(g.Inventory.Gaps) > 0 || n.Orphan != "" || !strings.Contains(n.Suspect, "dax-cluster") {
			t.Errorf("gaps %v, orphan %q, suspect %q", g.Inventory.Gaps, n.Orphan, n.Suspect)
		}
		for where, want := range map[string]int{"kind:dax-cluster": 1, "kind:dax": 1, "-kind:dax-cluster": 0, "kind:glue": 0, "loose": 0} {
			if found := Must(query.Select(g, query.Selection{Where: where}))(t); len(found.Gaps) != want {
				t.Errorf("%s has the gaps %v, want %d", where, found.Gaps, want)
			}
		}
		if p := w.Plan(Order{Selection: query.Selection{Kinds: []string{"dax-cluster"}}}); len(p.Gaps) != 1 {
			t.Errorf("a plan for the kind has the gaps %v", p.Gaps)
		}
		w.WantGone(w.Remove(IDs(group)))
	})
}

func TestAnOwnerCanBeDeadWhileARareKindIsDenied(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		a.SetAge(a.Address(sim.Tags{"kubernetes.io/cluster/old": "owned"}), 90*24*time.Hour)
		before := w.Scan().Owners[0].Life
		a.Deny("workspaces:*")
		if after := w.Scan().Owners[0].Life; before != graph.Dead || after != graph.Dead {
			t.Errorf("it was %s, and is %s", before, after)
		}
	})
}

func TestACommitmentIsHeldAndNotRefused(t *testing.T) {
	t.Parallel()
	const (
		host        = `{ec2.DescribeHosts: {Hosts: [{HostId: subject, State: available, %s}]}}`
		reservation = `{ec2.DescribeCapacityReservations: {CapacityReservations: [{CapacityReservationId: subject, %s}]}}`
		backup      = `{dynamodb.ListBackups: {BackupSummaries: [{BackupArn: subject, BackupType: %s}]}}`
	)
	// The clock of synctest starts in 2000.
	for reason, reply := range map[string]string{
		"first 24 hours":        fmt.Sprintf(host, `HostProperties: {InstanceType: mac2.metal}, AllocationTime: "1999-12-31T20:00:00Z"`),
		"hr-0123":               fmt.Sprintf(host, `HostReservationId: hr-0123`),
		"account 111122223333":  fmt.Sprintf(host, `Instances: [{InstanceId: i-0a, OwnerId: "111122223333"}]`),
		"Capacity Block":        fmt.Sprintf(reservation, `State: active, ReservationType: capacity-block`),
		"charges for an early":  fmt.Sprintf(reservation, `State: active, CommitmentInfo: {CommitmentEndDate: "2000-03-01T00:00:00Z"}`),
		"reservation fleet":     fmt.Sprintf(reservation, `State: active, CapacityReservationFleetId: crf-0a`),
		"lets nobody delete it": fmt.Sprintf(backup, "SYSTEM"),
		"point of AWS Backup":   fmt.Sprintf(backup, "AWS_BACKUP"),
		"it is suspended":       `{workspaces.DescribeWorkspaces: {Workspaces: [{WorkspaceId: subject, State: SUSPENDED}]}}`,
		"wait until 2000-02-01": `{bedrock.ListProvisionedModelThroughputs: {ProvisionedModelSummaries: [{ProvisionedModelArn: subject,
      CommitmentExpirationTime: "2000-02-01T00:00:00Z"}]}}`,
	} {
		onReplies(t, reason, []string{reply}, func(t *testing.T, m *Modelled) {
			m.WantHeld(m.Plan(IDs("subject").Allowing(graph.Data, graph.Breakage, graph.Unprotect)), "", reason)
		})
	}
}

func TestAFailureWithinAReplyFailsTheStep(t *testing.T) {
	t.Parallel()
	for id, reply := range map[string]string{
		"h-00000002": `{ec2.ReleaseHosts: {Unsuccessful: [{Error: {Code: Nope, Message: not today}}]}}`,
		"us-east-1a,snap-0000f001": `{ec2.DisableFastSnapshotRestores: {Unsuccessful: [
      {FastSnapshotRestoreStateErrors: [{Error: {Code: Nope, Message: not today}}]}]}}`,
		"ws-b2xk7m4pq": `{workspaces.TerminateWorkspaces: {FailedRequests: [{ErrorMessage: not today}]}}`,
	} {
		onReplies(t, id, []string{reply}, func(t *testing.T, m *Modelled) {
			receipt := Must(m.Start(t.Context(), m.Plan(IDs(id).Allowing(graph.Data))))(t).Wait()
			if len(receipt.Failed) != 1 || !strings.Contains(receipt.Failed[0].Reason, "not today") {
				t.Errorf("failed: %v", receipt.Failed)
			}
		})
	}
}

func TestWhatIsPaidForIsCountedOnce(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		m := Fixtures(t)
		g := m.Scan()
		for id, want := range map[string]float64{"h-00000001": 3700, "i-0000c001": 0, "h-00000002": 2457, "cr-00000001": 140,
			"i-0000c003": 70, "us-east-1a,snap-0000f001": 548, "hot-items": 186, "ws-b2xk7m4pq": 35, "summaries": 44165,
			"ticket-triage": 2628, "spark-scratch": 1606, "before-migration": 1} {
			if n := m.Find(g, id); math.Round(n.Monthly) != want || n.Unpriced {
				t.Errorf("%s costs %v, want %v; unpriced: %t", id, n.Monthly, want, n.Unpriced)
			}
		}
		for id, want := range map[string]bool{"h-00000002": true, "before-migration": true, "h-00000001": false, "cr-00000001": false,
			"snap-0000f001": false} {
			if n := m.Find(g, id); n.Orphan != "" || (n.Suspect != "") != want {
				t.Errorf("%s: orphan %q, suspect %q", id, n.Orphan, n.Suspect)
			}
		}
		m.WantBlocked(m.Find(g, "h-00000001"), "i-0000c001 runs on")
	})
}

func TestABucketIsNotEmptiedWhileAnAccessPointHoldsIt(t *testing.T) {
	t.Parallel()
	onReplies(t, "listed", []string{"{s3control.ListTagsForResource: {}}"}, func(t *testing.T, m *Modelled) {
		m.WantHeld(m.Plan(IDs("app-reports")), graph.Breakage, "reports-door")
		steps := m.Plan(IDs("app-reports").Allowing(graph.Breakage)).Steps
		if len(steps) != 2 || steps[0].ID != "reports-door" {
			t.Errorf("steps: %v", steps)
		}
	})
	onReplies(t, "a blind spot", []string{"{s3control.ListTagsForResource: {}}"}, func(t *testing.T, m *Modelled) {
		m.Alter = func(called api.Operation, in, _ any) error {
			if called.Name == "ListAccessPoints" && strings.Contains(fmt.Sprintf("%+v", in), "Bucket:<nil>") {
				return &smithy.GenericAPIError{Code: "AccessDenied"}
			}
			return nil
		}
		m.WantHeld(m.Plan(IDs("app-reports").Allowing(graph.Breakage, graph.Data)), "", "reports-door")
	})
}

func TestAnInterfaceGoesWithItsWorkSpaceAndNoOther(t *testing.T) {
	t.Parallel()
	const eni = `{NetworkInterfaceId: %s, SubnetId: subnet-00000001, PrivateIpAddress: %s, RequesterManaged: true,
      Description: Created By Amazon Workspaces for AWS Account ID 123456789012}`
	reply := fmt.Sprintf("{ec2.DescribeNetworkInterfaces: {NetworkInterfaces: ["+eni+", "+eni+"]}}",
		"eni-0000aaaa", "10.0.1.77", "eni-0000bbbb", "10.0.1.78")
	onReplies(t, "by address", []string{reply}, func(t *testing.T, m *Modelled) {
		g := m.Scan()
		if whole := m.Find(g, "eni-0000aaaa").Whole(); whole == nil || whole.ID != "ws-b2xk7m4pq" {
			t.Errorf("it goes with %v", whole)
		}
		m.WantBlocked(m.Find(g, "eni-0000bbbb"), "in use by WorkSpaces")
	})
}

func TestASubnetWaitsForTheInterfacesOfADevEndpoint(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		subnet, other, group := a.Subnet(vpc, nil), a.Subnet(vpc, nil), a.Group(vpc, "spark", nil)
		const description = "Attached to Glue using role: arn:aws:iam::123456789012:role/etl"
		eni := a.AddInterface(sim.ServiceInterface{Description: description, Subnet: subnet, Groups: []string{group}})
		ofAJob := a.AddInterface(sim.ServiceInterface{Description: description, Subnet: other})
		gone := false
		sim.Handle(a, func(*glue.GetDevEndpointsInput) (*glue.GetDevEndpointsOutput, error) {
			return &glue.GetDevEndpointsOutput{DevEndpoints: UnlessDeleted(gone,
				gluetypes.DevEndpoint{EndpointName: new("scratch"), VpcId: &vpc, SubnetId: &subnet, SecurityGroupIds: []string{group}})}, nil
		})
		sim.Handle(a, func(*glue.DeleteDevEndpointInput) (*glue.DeleteDevEndpointOutput, error) {
			gone = true
			a.Later(8*time.Minute, func() { a.Remove(eni) })
			return nil, nil
		})
		w.WantBlocked(w.Find(w.Scan(), ofAJob), "in use by Glue")
		w.WantGone(w.Remove(IDs(subnet, group).WithSubtree()))
		if writes := val.Map(a.Writes(), func(c sim.Call) string { return c.Name }); !slices.Contains(writes, "glue:DeleteDevEndpoint") {
			t.Errorf("writes: %v", writes)
		}
	})
}
