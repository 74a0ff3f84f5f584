package ec2_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func withSnapshots(o Order) Order {
	o.Snapshot = new(true)
	return o
}

const loneInstance = "i-0000000a"

// addInstance adds a running instance to the fixtures, given more of its fields.
func addInstance(m *Modelled, fields string) {
	m.Add("replies:\n  - ec2.DescribeInstances: {Reservations: [{Instances: [{InstanceId: " + loneInstance +
		", State: {Name: running}, " + fields + "}]}]}")
}

func TestAStopThatWipesAnInstanceStoreNeedsConsent(t *testing.T) {
	const types = `replies:
  - ec2.DescribeInstanceTypes:
      InstanceTypes: [{InstanceType: c6gd.large, InstanceStorageInfo: {TotalSizeInGB: 118}}, {InstanceType: inf2.xlarge}]`
	for _, c := range []struct {
		fields, want string
		denied       bool
	}{
		{"InstanceType: c6gd.large", "instance store of 118 GB", false},
		{"InstanceType: c6gd.large, Tags: [{Key: 'aws:autoscaling:groupName', Value: app}]", "instance store of 118 GB", false},
		{"InstanceType: c6gd.large", "if c6gd.large has one", true},
		{"InstanceType: inf2.xlarge", "", false},
		{"InstanceType: m7i-flex.large", "", true},
	} {
		m := Fixtures(t)
		m.Add(types)
		addInstance(m, c.fields)
		m.Alter = func(called api.Operation, _, _ any) error {
			if c.denied && called.Name == "DescribeInstanceTypes" {
				return &smithy.GenericAPIError{Code: "UnauthorizedOperation"}
			}
			return nil
		}
		g, order := m.Scan(), IDs(loneInstance)
		if managers := m.Find(g, loneInstance).Managers(); len(managers) > 0 {
			order = IDs(managers[0].A.ARN)
		}
		_, plan := m.PlanIn(g, order.Parking(14))
		if c.want != "" {
			m.WantHeld(plan, graph.Data, c.want)
		} else if !plan.Runnable() {
			t.Errorf("%s is held:\n%s", c.fields, Holds(plan))
		}
	}
}

func TestASecondVolumeThatGoesWithItsInstanceNeedsConsent(t *testing.T) {
	const root = "RootDeviceName: /dev/xvda, " +
		"BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeId: vol-0000000a, DeleteOnTermination: true}}"
	for second, held := range map[string]bool{
		"]": false,
		", {DeviceName: /dev/sdf, Ebs: {VolumeId: vol-0000000b, DeleteOnTermination: false}}]": false,
		", {DeviceName: /dev/sdf, Ebs: {VolumeId: vol-0000000b, DeleteOnTermination: true}}]":  true,
	} {
		m := Fixtures(t)
		addInstance(m, "InstanceType: t3.small, "+root+second)
		if plan := m.Plan(IDs(loneInstance)); held {
			m.WantHeld(plan, graph.Data, "vol-0000000b")
		} else if !plan.Runnable() {
			t.Errorf("%s is held:\n%s", second, Holds(plan))
		}
		if plan := m.Plan(IDs(loneInstance).Parking(7)); !plan.Runnable() {
			t.Errorf("a stop keeps every volume, and yet:\n%s", Holds(plan))
		}
	}
}

func TestAnInstanceThatEC2CannotStopIsHeld(t *testing.T) {
	for fields, want := range map[string]string{
		"InstanceLifecycle: spot, SpotInstanceRequestId: sir-0000000a": "Spot instance with no persistent request",
		"RootDeviceType: instance-store":                               "root volume is an instance store",
	} {
		m := Fixtures(t)
		addInstance(m, fields)
		m.WantHeld(m.Plan(IDs(loneInstance).Parking(7).Allowing(graph.Data)), "", want)
	}
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		server := a.Instance(a.Subnet(a.VPC(nil), nil), nil)
		a.ProtectFromStop(server)
		w.WantHeld(w.Plan(IDs(server).Parking(7)), "", "stop protection")
	})
}

func TestAWakeEndsOnlyOnceTheInstanceRuns(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		server := a.Instance(a.Subnet(a.VPC(nil), nil), nil)
		parked, _ := w.Record(w.Plan(IDs(server).Parking(7)), w.Run)
		w.Undo(parked)
		if state := w.Find(w.Scan(), server).Facts["status"]; state != "running" {
			t.Errorf("after its wake it is %s", state)
		}

		parked, _ = w.Record(w.Plan(IDs(server).Parking(7)), w.Run)
		sim.Handle(a, func(*ec2.StartInstancesInput) (*ec2.StartInstancesOutput, error) { return nil, nil })
		receipt := w.Undo(parked)
		if len(receipt.Failed) != 1 || !w.Find(w.Scan(), server).Parked() {
			t.Errorf("a start that came to nothing counts as a wake: %+v", receipt)
		}
	})
}

func TestAnInstanceComesBackWithAllThatHungOnIt(t *testing.T) {
	for _, volumeGoesToo := range []bool{false, true} {
		Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
			vpc := a.VPC(nil)
			a.Gateway(vpc, nil)
			subnet, group := a.Subnet(vpc, nil), a.Group(vpc, "wiki", nil)
			server := a.Instance(subnet, sim.Tags{"Name": "wiki"}, group, a.Profile("wiki", a.Role("editor", nil), nil), a.KeyPair("admin", nil))
			pages, address := a.Volume(server, 40, nil), a.Address(nil)
			a.Associate(address, server)
			a.Protect(server)
			targets := a.TargetGroup("readers", vpc, "instance", 8080, nil)
			a.Listener(a.ALB("front", nil, subnet, a.Subnet(vpc, nil)), 80, targets)
			a.Register(targets, server, 8080)
			order := IDs(server)
			if volumeGoesToo {
				order = IDs(server, pages, group)
			}
			order = withSnapshots(order).Allowing(graph.Data, graph.Unprotect, graph.Breakage)
			for _, s := range w.Plan(order).Steps {
				if s.Action == graph.Delete && s.Reversal != graph.Undoable {
					t.Errorf("the review says %q of %s: %s", s.Reversal, s.Title, s.Because)
				}
			}

			for _, back := range w.RoundTrip(order, "ImageId").Restored {
				if back.Lacks != "" {
					t.Errorf("%s lacks %s", back.Title, back.Lacks)
				}
			}
			g := w.Scan()
			copied := w.Find(g, "wiki", "instance")
			attached := val.Where(g.Nodes, func(n *graph.Node) bool { return n.Kind == "volume" && n.Facts["attached_to"] == copied.ID })
			if copied.Protection == "" || len(attached) != 2 || w.Find(g, address).Facts["attached_to"] != copied.ID {
				t.Errorf("the copy has the protection %q, %d volumes, and perhaps not its address", copied.Protection, len(attached))
			}
			w.WantUsed(copied, "target "+copied.ID+":8080 in readers")
			calls := CallNames(a.Writes())
			stop := slices.Index(calls, "ec2:StopInstances")
			if stop < 0 || stop > slices.Index(calls, "ec2:CreateImage") || !slices.Contains(calls, "ec2:RebootInstances") {
				t.Errorf("want a stop before the image, and a reboot with its volumes: %v", calls)
			}
		})
	}
}

func TestTheFinalImageOfAParkedInstanceIsSpared(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		server := a.Instance(a.Subnet(a.VPC(nil), nil), sim.Tags{"Name": "builder"})
		w.Record(w.Plan(IDs(server).Parking(7)), w.Run)
		deleted, _ := w.Record(w.Plan(withSnapshots(IDs(server))), w.Run)
		left := val.Where(w.Scan().Nodes, func(n *graph.Node) bool { return n.Kind == "image" || n.Kind == "snapshot" })
		if len(left) != 2 || slices.ContainsFunc(left, func(n *graph.Node) bool { return !n.FinalSnapshot() || n.Parked() }) {
			t.Errorf("want an image and its snapshot, final and not parked: %+v", left)
		}
		receipt := w.Undo(deleted)
		if copied := w.Find(w.Scan(), "builder"); !receipt.Complete() || !copied.Running || copied.Parked() {
			t.Errorf("the copy runs: %t; the receipt: %+v", copied.Running, receipt)
		}
	})
}

func TestAnInstanceOutlivesAnImageThatFails(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		server := a.Protect(a.Instance(a.Subnet(a.VPC(nil), nil), nil))
		sim.Handle(a, func(*ec2.CreateImageInput) (*ec2.CreateImageOutput, error) {
			return nil, sim.Refuse("InvalidKMSKey.NotFound", "the key does not exist")
		})
		name, receipt := w.Record(w.Plan(withSnapshots(IDs(server)).Allowing(graph.Unprotect)), w.Run)
		if len(receipt.Failed) != 1 || len(WritesNamed(a, "ec2:TerminateInstances")) > 0 {
			t.Fatalf("it was terminated with no image: %+v", receipt)
		}
		receipt = w.Undo(name)
		if n := w.Find(w.Scan(), server); len(receipt.Mended) != 1 || !n.Running || n.Protection == "" {
			t.Errorf("it runs: %t, with the protection %q; the receipt: %+v", n.Running, n.Protection, receipt)
		}
	})
}

func TestUserDataIsNamedAsLostAndNeverJournalled(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const script = "ZXhwb3J0IFRPS0VOPWh1bnRlcjI="
		server := a.Instance(a.Subnet(a.VPC(nil), nil), nil)
		sim.Handle(a, func(in *ec2.DescribeInstanceAttributeInput) (*ec2.DescribeInstanceAttributeOutput, error) {
			return &ec2.DescribeInstanceAttributeOutput{UserData: val.When(*in.InstanceId == server, types.AttributeValue{Value: new(script)})}, nil
		})
		receipt := w.RoundTrip(withSnapshots(IDs(server)), "ImageId")
		if strings.Contains(string(Must(json.Marshal(w.Runs))(t)), script) || !strings.Contains(receipt.Restored[0].Lacks, "UserData") {
			t.Errorf("its user data is journalled, or is not named: %q", receipt.Restored[0].Lacks)
		}
	})
}

func TestACopyWhoseAddressIsTakenGetsAnotherAndSaysSo(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		name, _ := w.Record(w.Plan(withSnapshots(IDs(a.Instance(subnet, nil)))), w.Run)
		newcomer := a.Interface(subnet, nil)
		other := w.Find(w.Scan(), newcomer)
		was := w.Runs[0].Entries[0].Was[0]
		var described types.Instance
		if err := json.Unmarshal(was.Raw, &described); err != nil {
			t.Fatal(err)
		}
		was.Raw = []byte(strings.ReplaceAll(string(was.Raw), `"`+*described.PrivateIpAddress+`"`, `"`+other.Facts["address"]+`"`))
		receipt := w.Undo(name)
		if len(receipt.Restored) != 1 || !slices.Contains(receipt.Restored[0].Differs, "PrivateIpAddress") {
			t.Errorf("the receipt: %+v", receipt)
		}
	})
}

func TestTwinsWhoseLaunchesWentUnansweredKeepTheirOwnVolumes(t *testing.T) {
	for range 5 { // which copy an undo first takes for which is a race
		SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
			subnet := a.Subnet(a.VPC(nil), nil)
			twins := []string{a.Instance(subnet, nil), a.Instance(subnet, nil)}
			a.Volume(twins[0], 11, nil)
			a.Volume(twins[1], 12, nil)
			name, _ := w.Record(w.Plan(withSnapshots(IDs(twins...))), w.Run)
			// The disk fills up during the launches, so the journal has no answer to them.
			w.Journal.Loses = func() bool { return len(WritesNamed(a, "ec2:RunInstances")) > 0 }
			w.Undo(name)
			w.Journal.Loses = nil
			receipt := w.Undo(name)
			copies := val.Where(w.Scan().Nodes, func(n *graph.Node) bool { return n.Kind == "instance" })
			if !receipt.Complete() || len(copies) != 2 {
				t.Errorf("there are %d copies; the receipt: %+v", len(copies), receipt)
			}
		})
	}
}
