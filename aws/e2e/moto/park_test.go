//go:build moto

package moto

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/run"
)

// workers is a group of two instances, which have data on a volume that goes with each.
type workers struct {
	*World
	scaling *autoscaling.Client
	ec2     *ec2.Client
	name    *string
}

func newWorkers(t *testing.T) workers {
	w, cfg := onMoto(t)
	g := workers{w, autoscaling.NewFromConfig(cfg), ec2.NewFromConfig(cfg), new("workers")}
	Must(g.ec2.CreateLaunchTemplate(t.Context(), &ec2.CreateLaunchTemplateInput{LaunchTemplateName: new("worker"),
		LaunchTemplateData: &types.RequestLaunchTemplateData{ImageId: new("ami-12345678"), InstanceType: "t3.small"}}))(t)
	Must(g.scaling.CreateAutoScalingGroup(t.Context(), &autoscaling.CreateAutoScalingGroupInput{AutoScalingGroupName: g.name,
		LaunchTemplate: &scalingtypes.LaunchTemplateSpecification{LaunchTemplateName: new("worker")},
		MinSize:        new(int32(2)), MaxSize: new(int32(2)), VPCZoneIdentifier: &newNetwork(t, cfg).subnets[0]}))(t)
	return g
}

func (g workers) group() scalingtypes.AutoScalingGroup {
	return Must(g.scaling.DescribeAutoScalingGroups(g.T.Context(), &autoscaling.DescribeAutoScalingGroupsInput{}))(g.T).AutoScalingGroups[0]
}

func (g workers) want(states string, suspended ...string) {
	g.T.Helper()
	var got []string
	for _, r := range Must(g.ec2.DescribeInstances(g.T.Context(), &ec2.DescribeInstancesInput{}))(g.T).Reservations {
		got = append(got, val.Map(r.Instances, func(i types.Instance) string { return string(i.State.Name) })...)
	}
	slices.Sort(got)
	processes := val.Map(g.group().SuspendedProcesses, func(p scalingtypes.SuspendedProcess) string { return *p.ProcessName })
	lacks := func(process string) bool { return !slices.Contains(processes, process) }
	if strings.Join(got, " ") != states || slices.ContainsFunc(suspended, lacks) || len(suspended) <= 1 && len(processes) != len(suspended) {
		g.T.Errorf("its instances are %v, and %v are suspended; want %s and %v", got, processes, states, suspended)
	}
}

func TestAParkedGroupKeepsItsInstancesAndItsOwnSuspensions(t *testing.T) {
	g := newWorkers(t)
	Must(g.scaling.SuspendProcesses(t.Context(), &autoscaling.SuspendProcessesInput{AutoScalingGroupName: g.name,
		ScalingProcesses: []string{"AZRebalance"}}))(t)
	g.ParkAndWake(IDs("workers"), func(*graph.Graph) { g.want("stopped stopped", "Launch", "Terminate", "HealthCheck") })
	g.want("running running", "AZRebalance")
}

func TestAKeptInstanceHoldsBackTheParkAndTheWakeOfItsGroup(t *testing.T) {
	g := newWorkers(t)
	kept := []graph.Keep{{Key: graph.Key{ID: *g.group().Instances[0].InstanceId}}}
	g.Settings.Keeps = kept
	g.WantHeld(g.Plan(IDs("workers").Parking(7).Allowing(graph.Consents...)), "", "on your keep list")
	g.WantHeld(g.Plan(IDs(*g.group().Instances[1].InstanceId).Parking(7)), "", "park that instead")

	g.Settings.Keeps = nil
	name, _ := g.Record(g.Plan(IDs("workers").Parking(7)), g.Run)
	g.Settings.Keeps = kept
	g.Undo(name)
	g.want("running stopped", "Terminate", "HealthCheck")
	g.Settings.Keeps = nil
	g.Undo(name)
	g.want("running running")
}

func TestAGroupThatTheSecondReleaseParkedAtSizeZeroWakes(t *testing.T) {
	g := newWorkers(t)
	r := run.PastRun{Name: "parked", Account: "123456789012", FewerSettings: true}
	created := g.group().CreatedTime.Format(time.RFC3339Nano)
	// The journal is of another day's moto, so its group is made as old as this one.
	written := Must(os.ReadFile("../../../cli/testdata/a230237/group-at-size-zero.jsonl"))(t)
	journal := regexp.MustCompile(`"created":"[^"]+"`).ReplaceAll(written,
		[]byte(`"created":"`+created+`"`))
	for line := range bytes.Lines(journal) {
		var e run.Entry
		if json.Unmarshal(line, &e) == nil && e.Intact() {
			r.Entries = append(r.Entries, e)
		}
	}
	Must(g.scaling.SuspendProcesses(t.Context(), &autoscaling.SuspendProcessesInput{AutoScalingGroupName: g.name,
		ScalingProcesses: []string{"ScheduledActions"}}))(t)
	Must(g.scaling.UpdateAutoScalingGroup(t.Context(), &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: g.name,
		MinSize: sdk.Int32(0), MaxSize: sdk.Int32(0), DesiredCapacity: sdk.Int32(0)}))(t)
	g.Runs = append(g.Runs, r)
	g.Undo(r.Name)
	g.want("running running terminated terminated")
}
