package ec2_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/rbin"
	bin "github.com/aws/aws-sdk-go-v2/service/rbin/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/run"
)

// retain gives the account one rule, of three days, for each type of resource.
func retain(a *sim.Account, rule rbin.GetRuleOutput) {
	sim.Handle(a, func(in *rbin.ListRulesInput) (*rbin.ListRulesOutput, error) {
		return &rbin.ListRulesOutput{Rules: []bin.RuleSummary{{Identifier: new(string(in.ResourceType))}}}, nil
	})
	sim.Handle(a, func(in *rbin.GetRuleInput) (*rbin.GetRuleOutput, error) {
		out := rule
		out.ResourceType, out.RetentionPeriod = bin.ResourceType(*in.Identifier), &bin.RetentionPeriod{RetentionPeriodValue: new(int32(3))}
		return &out, nil
	})
}

var everything = rbin.GetRuleOutput{Status: bin.RuleStatusAvailable}

func TestOnlyARuleThatCoversAVolumeIsAWayBack(t *testing.T) {
	tier := func(value string) []bin.ResourceTag {
		return []bin.ResourceTag{{ResourceTagKey: new("tier"), ResourceTagValue: val.When(value != "", value)}}
	}
	for name, c := range map[string]struct {
		rule   rbin.GetRuleOutput
		denied bool
		want   graph.Reversal
	}{
		"the whole region":    {everything, false, graph.Undoable},
		"denied":              {everything, true, graph.ForGood},
		"pending":             {rbin.GetRuleOutput{Status: "pending"}, false, graph.ForGood},
		"its tag":             {rbin.GetRuleOutput{Status: "available", ResourceTags: tier("gold")}, false, graph.Undoable},
		"another value":       {rbin.GetRuleOutput{Status: "available", ResourceTags: tier("tin")}, false, graph.ForGood},
		"excluded":            {rbin.GetRuleOutput{Status: "available", ExcludeResourceTags: tier("gold")}, false, graph.ForGood},
		"excluded by its key": {rbin.GetRuleOutput{Status: "available", ExcludeResourceTags: tier("")}, false, graph.ForGood},
		"another is excluded": {rbin.GetRuleOutput{Status: "available", ExcludeResourceTags: tier("tin")}, false, graph.Undoable},
	} {
		t.Run(name, func(t *testing.T) {
			SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
				retain(a, c.rule)
				if c.denied {
					a.Deny("rbin:*")
				}
				plan := w.Plan(IDs(a.Volume("", 5, sim.Tags{"tier": "gold"})).Allowing(graph.Data))
				if !plan.Runnable() || plan.Steps[0].Reversal != c.want {
					t.Errorf("want %q: %+v\n%s", c.want, plan.Steps, Holds(plan))
				}
			})
		})
	}
}

func TestARuleThatHasGoneSinceTheReviewStopsTheRun(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		retain(a, everything)
		plan := w.Plan(IDs(a.Volume("", 5, nil)).Allowing(graph.Data))
		retain(a, rbin.GetRuleOutput{})
		_, err := w.Start(t.Context(), plan)
		if _, drifted := errors.AsType[*run.DriftError](err); !drifted {
			t.Errorf("the run began: %v", err)
		}
	})
}

func TestAnImageItsSnapshotAndAVolumeLeaveTheBin(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const image, snapshot, volume = "ami-0000000b", "snap-0000000b", "vol-0000000b"
		retain(a, everything)
		var binned []string
		move := func(id *string, in bool) error {
			if !in && (!slices.Contains(binned, *id) || *id == image && slices.Contains(binned, snapshot)) {
				return sim.Refuse("InvalidParameterValue", "it cannot be restored")
			}
			binned = append(val.Where(binned, func(other string) bool { return other != *id }), val.One(val.When(in, *id))...)
			return nil
		}
		sim.Handle(a, func(*ec2.DescribeImagesInput) (*ec2.DescribeImagesOutput, error) {
			return &ec2.DescribeImagesOutput{Images: UnlessDeleted(slices.Contains(binned, image), types.Image{ImageId: new(image),
				BlockDeviceMappings: []types.BlockDeviceMapping{{Ebs: &types.EbsBlockDevice{SnapshotId: new(snapshot)}}}})}, nil
		})
		sim.Handle(a, func(*ec2.DescribeSnapshotsInput) (*ec2.DescribeSnapshotsOutput, error) {
			root := types.Snapshot{SnapshotId: new(snapshot)}
			return &ec2.DescribeSnapshotsOutput{Snapshots: UnlessDeleted(slices.Contains(binned, snapshot), root)}, nil
		})
		sim.Handle(a, func(*ec2.DescribeVolumesInput) (*ec2.DescribeVolumesOutput, error) {
			free := types.Volume{VolumeId: new(volume), State: types.VolumeStateAvailable}
			return &ec2.DescribeVolumesOutput{Volumes: UnlessDeleted(slices.Contains(binned, volume), free)}, nil
		})
		sim.Handle(a, func(in *ec2.DeregisterImageInput) (*ec2.DeregisterImageOutput, error) {
			return nil, move(in.ImageId, true)
		})
		sim.Handle(a, func(in *ec2.DeleteSnapshotInput) (*ec2.DeleteSnapshotOutput, error) {
			return nil, move(in.SnapshotId, true)
		})
		sim.Handle(a, func(in *ec2.DeleteVolumeInput) (*ec2.DeleteVolumeOutput, error) { return nil, move(in.VolumeId, true) })
		sim.Handle(a, func(in *ec2.RestoreImageFromRecycleBinInput) (*ec2.RestoreImageFromRecycleBinOutput, error) {
			return nil, move(in.ImageId, false)
		})
		sim.Handle(a, func(in *ec2.RestoreSnapshotFromRecycleBinInput) (*ec2.RestoreSnapshotFromRecycleBinOutput, error) {
			return nil, move(in.SnapshotId, false)
		})
		sim.Handle(a, func(in *ec2.RestoreVolumeFromRecycleBinInput) (*ec2.RestoreVolumeFromRecycleBinOutput, error) {
			return nil, move(in.VolumeId, false)
		})
		receipt := w.RoundTrip(IDs(image, snapshot, volume).Allowing(graph.Data))
		if len(receipt.Restored) != 3 || len(binned) > 0 || !receipt.Complete() {
			t.Errorf("still in the bin: %v; the receipt: %+v", binned, receipt)
		}
	})
}

func TestAVolumeThatNeverArrivesIsNotRestored(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		name, _ := w.Record(w.Plan(withSnapshots(IDs(a.Volume("", 5, nil))).Allowing(graph.Data)), w.Run)
		sim.Handle(a, func(*ec2.CreateVolumeInput) (*ec2.CreateVolumeOutput, error) {
			return &ec2.CreateVolumeOutput{VolumeId: new("vol-0000000c")}, nil
		})
		receipt := w.Undo(name)
		if len(receipt.Restored) > 0 || len(receipt.Failed) != 1 || !strings.Contains(receipt.Failed[0].Reason, "keep its final snapshot") {
			t.Errorf("the receipt: %+v", receipt)
		}
	})
}
