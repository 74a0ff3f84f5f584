package ec2

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type fleet struct {
	types.FleetData
	InstanceIds []string
}

// Instant fleets are not listed: each only records one launch, and Auto Scaling and Karpenter leave thousands of them.
var fleets = kind.List[types.FleetData]((*ec2.Client).DescribeFleets,
	&ec2.DescribeFleetsInput{MaxResults: page, Filters: filter("type", "maintain", "request")})

var _ = kind.Register(kind.Spec[fleet]{
	Kind: graph.Kind{Name: "ec2-fleet", Noun: "EC2 fleet", Serves: true, Wait: 2 * time.Minute, Deadline: 30 * time.Minute,
		Starter: true},
	Known: kind.Known{IDs: "fleet", ARNs: "ec2:fleet", Terraform: "aws_ec2_fleet", Stack: "AWS::EC2::EC2Fleet"},
	List:  kind.Convert(fleets, func(f types.FleetData) fleet { return fleet{FleetData: f} }),
	Tags:  kind.TagsInline,
	Retag: retag,
	Details: kind.Get((*ec2.Client).DescribeFleetInstances,
		func(f fleet) *ec2.DescribeFleetInstancesInput {
			return &ec2.DescribeFleetInstancesInput{FleetId: f.FleetId}
		},
		func(f *fleet, out *ec2.DescribeFleetInstancesOutput) {
			f.InstanceIds = append(f.InstanceIds, activeIDs(out.ActiveInstances)...)
		}),
	Describe: func(d *kind.Draft, f fleet) {
		d.Is(f.FleetId, "ec2", "fleet/")
		d.Created, d.Gone = val.Of(f.CreateTime), f.Type == types.FleetTypeInstant
		// A fleet in deleted_running counts as gone: its instances still run, but it no longer manages them.
		d.State(string(f.FleetState), "deleted deleted_running failed", "deleted_terminating")
		describeCapacity(d, f.Type, val.Of(val.Of(f.TargetCapacitySpecification).TotalTargetCapacity), f.InstanceIds)
	},
	Price: kind.Free[fleet],
	Links: kind.All(
		kind.Manages(ref.Instance, "ActiveInstances", func(f fleet) []string { return f.InstanceIds }),
		kind.Within(fleet.launches, fleetLinks("LaunchTemplateConfigs")),
		kind.Within(fleet.overrides, overrideLinks),
	),
	Delete: kind.DoAll((*ec2.Client).DeleteFleets,
		func(f fleet, _ string) []ec2.DeleteFleetsInput {
			return []ec2.DeleteFleetsInput{{FleetIds: val.One(f.FleetId), TerminateInstances: new(true)}}
		},
		func(out *ec2.DeleteFleetsOutput) (string, string) {
			if len(out.UnsuccessfulFleetDeletions) == 0 {
				return "", ""
			}
			failure := val.Of(out.UnsuccessfulFleetDeletions[0].Error)
			return cmp.Or(string(failure.Code), "Unsuccessful"), val.Str(failure.Message)
		}),
	Watch: "ec2 describe-fleets --fleet-ids {id} --query Fleets[?FleetState!='deleted'].FleetId",
})

func activeIDs(all []types.ActiveInstance) []string {
	return val.Map(all, func(i types.ActiveInstance) string { return val.Str(i.InstanceId) })
}

func describeCapacity(d *kind.Draft, sort types.FleetType, target int32, instances []string) {
	d.Running = len(instances) > 0
	d.Fact("type", string(sort))
	d.Fact("size", text.Count(len(instances), "instance"))
	if sort != types.FleetTypeRequest && target > 0 && !d.Deleting {
		d.Starts = fmt.Sprintf("it launches instances to keep a capacity of %d", target)
	}
}

// launch is one of the ways in which a fleet or a request may start an instance.
type launch struct {
	template *types.FleetLaunchTemplateSpecification
	subnets  *string // comma-separated
	image    *string
}

func (l launch) subnetIDs() []string {
	return strings.Fields(strings.ReplaceAll(val.Str(l.subnets), ",", " "))
}

func (f fleet) launches() []launch {
	var all []launch
	for _, config := range f.LaunchTemplateConfigs {
		all = append(all, launch{template: config.LaunchTemplateSpecification})
		for _, override := range config.Overrides {
			all = append(all, launch{subnets: override.SubnetId, image: override.ImageId})
		}
	}
	return all
}

func fleetLinks(field string) kind.Links[launch] {
	return kind.All(
		kind.Uses(ref.LaunchTemplate, field, "{a} launches instances from {b}", func(l launch) []string {
			return val.Strs(cmp.Or(val.Of(l.template).LaunchTemplateId, val.Of(l.template).LaunchTemplateName))
		}),
		kind.Uses(ref.Image, field, "{a} launches instances from {b}", func(l launch) []string { return val.Strs(l.image) }),
		kind.Uses(ref.Subnet, field, "{a} launches instances in {b}", launch.subnetIDs),
		// A fleet is shown under its subnets even while it has no instances, since it may launch one at any time.
		kind.Blocks(ref.Subnet, field, "{a} launches instances in {b}", launch.subnetIDs, kind.Loose),
	)
}

type override = types.FleetLaunchTemplateOverrides

func (f fleet) overrides() []override {
	return val.Flat(f.LaunchTemplateConfigs, func(config types.FleetLaunchTemplateConfig) []override { return config.Overrides })
}

var overrideLinks = kind.All(
	kind.Uses(ref.PlacementGroup, "Overrides", "{a} names {b}", func(o override) []string { return val.Strs(val.Of(o.Placement).GroupName) }),
	kind.Uses(ref.Snapshot, "Overrides", "{a} names {b}", func(o override) []string {
		return val.Map(o.BlockDeviceMappings, func(b types.BlockDeviceMappingResponse) string { return val.Str(val.Of(b.Ebs).SnapshotId) })
	}),
	kind.Uses(ref.KMSKey, "Overrides", "{a} names {b}", func(o override) []string {
		return val.Map(o.BlockDeviceMappings, func(b types.BlockDeviceMappingResponse) string { return val.Str(val.Of(b.Ebs).KmsKeyId) })
	}),
)
