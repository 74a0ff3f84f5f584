package ec2

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type spotFleet struct {
	SpotFleetRequestId *string
	State              types.BatchState
	CreateTime         *time.Time
	Config             types.SpotFleetRequestConfigData
	Tags               []types.Tag
	InstanceIds        []string
}

var spotFleets = kind.List[types.SpotFleetRequestConfig]((*ec2.Client).DescribeSpotFleetRequests,
	&ec2.DescribeSpotFleetRequestsInput{MaxResults: page})

var _ = kind.Register(kind.Spec[spotFleet]{
	Kind: graph.Kind{Name: "spot-fleet", Noun: "Spot fleet", Serves: true, Verb: "cancel", Wait: 2 * time.Minute, Deadline: 30 * time.Minute,
		Starter: true},
	Known: kind.Known{IDs: "sfr", ARNs: "ec2:spot-fleet-request", Terraform: "aws_spot_fleet_request", Stack: "AWS::EC2::SpotFleet",
		Words: "spotfleetrequest"},
	List: kind.Convert(spotFleets, func(f types.SpotFleetRequestConfig) spotFleet {
		return spotFleet{SpotFleetRequestId: f.SpotFleetRequestId, State: f.SpotFleetRequestState, CreateTime: f.CreateTime,
			Config: val.Of(f.SpotFleetRequestConfig), Tags: f.Tags}
	}),
	Tags:  kind.TagsInline,
	Retag: retag,
	Details: kind.Get((*ec2.Client).DescribeSpotFleetInstances,
		func(f spotFleet) *ec2.DescribeSpotFleetInstancesInput {
			return &ec2.DescribeSpotFleetInstancesInput{SpotFleetRequestId: f.SpotFleetRequestId}
		},
		func(f *spotFleet, out *ec2.DescribeSpotFleetInstancesOutput) {
			f.InstanceIds = append(f.InstanceIds, activeIDs(out.ActiveInstances)...)
		}),
	Describe: func(d *kind.Draft, f spotFleet) {
		d.Is(f.SpotFleetRequestId, "ec2", "spot-fleet-request/")
		d.Created = val.Of(f.CreateTime)
		d.State(string(f.State), "cancelled cancelled_running failed", "cancelled_terminating")
		describeCapacity(d, f.Config.Type, val.Of(f.Config.TargetCapacity), f.InstanceIds)
	},
	Price: kind.Free[spotFleet],
	Links: kind.All(
		kind.Manages(ref.Instance, "ActiveInstances", func(f spotFleet) []string { return f.InstanceIds }),
		kind.RunsUnder("IamFleetRole", func(f spotFleet) []string { return val.Strs(f.Config.IamFleetRole) }),
		kind.Within(spotFleet.launches, fleetLinks("SpotFleetRequestConfig")),
		kind.Within(func(f spotFleet) []spotLaunch { return f.Config.LaunchSpecifications }, spotLinks),
		kind.Uses(ref.TargetGroup, "LoadBalancersConfig", "{a} registers its instances with {b}", func(f spotFleet) []string {
			groups := val.Of(val.Of(f.Config.LoadBalancersConfig).TargetGroupsConfig).TargetGroups
			return val.Map(groups, func(g types.TargetGroup) string { return val.Str(g.Arn) })
		}),
		kind.Uses(ref.ClassicLoadBalancer, "LoadBalancersConfig", "{a} registers its instances with {b}", func(f spotFleet) []string {
			balancers := val.Of(val.Of(f.Config.LoadBalancersConfig).ClassicLoadBalancersConfig).ClassicLoadBalancers
			return val.Map(balancers, func(b types.ClassicLoadBalancer) string { return val.Str(b.Name) })
		}),
	),
	Delete: kind.DoAll((*ec2.Client).CancelSpotFleetRequests,
		func(f spotFleet, _ string) []ec2.CancelSpotFleetRequestsInput {
			return []ec2.CancelSpotFleetRequestsInput{{SpotFleetRequestIds: val.One(f.SpotFleetRequestId), TerminateInstances: new(true)}}
		},
		func(out *ec2.CancelSpotFleetRequestsOutput) (string, string) {
			if len(out.UnsuccessfulFleetRequests) == 0 {
				return "", ""
			}
			failure := val.Of(out.UnsuccessfulFleetRequests[0].Error)
			return cmp.Or(string(failure.Code), "Unsuccessful"), val.Str(failure.Message)
		}),
	Watch: "ec2 describe-spot-fleet-requests --spot-fleet-request-ids {id} " +
		"--query SpotFleetRequestConfigs[?SpotFleetRequestState!='cancelled'].SpotFleetRequestId",
})

func (f spotFleet) launches() []launch {
	all := val.Map(f.Config.LaunchSpecifications, func(l spotLaunch) launch { return launch{subnets: l.SubnetId, image: l.ImageId} })
	for _, config := range f.Config.LaunchTemplateConfigs {
		all = append(all, launch{template: config.LaunchTemplateSpecification})
		for _, override := range config.Overrides {
			all = append(all, launch{subnets: override.SubnetId})
		}
	}
	return all
}

type spotLaunch = types.SpotFleetLaunchSpecification

var spotLinks = kind.All(
	kind.Uses(ref.PlacementGroup, "LaunchSpecifications", "{a} names {b}",
		func(l spotLaunch) []string { return val.Strs(val.Of(l.Placement).GroupName) }),
	kind.Uses(ref.Snapshot, "LaunchSpecifications", "{a} names {b}",
		func(l spotLaunch) []string { return snapshotsIn(l.BlockDeviceMappings) }),
	kind.Uses(ref.KeyPair, "LaunchSpecifications", "{a} names {b}", func(l spotLaunch) []string { return val.Strs(l.KeyName) }),
	kind.Uses(ref.InstanceProfile, "LaunchSpecifications", "{a} names {b}", func(l spotLaunch) []string {
		return val.Strs(val.Of(l.IamInstanceProfile).Arn, val.Of(l.IamInstanceProfile).Name)
	}),
	kind.Uses(ref.NetworkInterface, "LaunchSpecifications", "{a} names {b}", func(l spotLaunch) []string {
		return val.Map(l.NetworkInterfaces, func(n types.InstanceNetworkInterfaceSpecification) string { return val.Str(n.NetworkInterfaceId) })
	}),
	kind.Uses(ref.SecurityGroup, "LaunchSpecifications", "{a} names {b}", func(l spotLaunch) []string {
		ofInterface := func(n types.InstanceNetworkInterfaceSpecification) []string { return n.Groups }
		return append(groupIDs(l.SecurityGroups), val.Flat(l.NetworkInterfaces, ofInterface)...)
	}),
)

type spotRequest = types.SpotInstanceRequest

func requestedLaunch(r spotRequest) []spotLaunch {
	return val.One(*val.Recast[*spotLaunch](r.LaunchSpecification))
}

// Only persistent requests are listed: they replace a terminated instance, whereas a one-time request launches only once.
var _ = kind.Register(kind.Spec[spotRequest]{
	Kind: graph.Kind{Name: "spot-request", Noun: "persistent Spot request", Verb: "cancel", Deadline: 10 * time.Minute,
		Starter: true},
	Known: kind.Known{IDs: "sir", ARNs: "ec2:spot-instances-request", Terraform: "aws_spot_instance_request", Words: "spotinstancerequest"},
	List: kind.List[spotRequest]((*ec2.Client).DescribeSpotInstanceRequests,
		&ec2.DescribeSpotInstanceRequestsInput{MaxResults: page, Filters: filter("type", "persistent")}),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, r spotRequest) {
		d.Is(r.SpotInstanceRequestId, "ec2", "spot-instances-request/")
		d.Created, d.Gone = val.Of(r.CreateTime), r.Type != types.SpotInstanceTypePersistent
		d.State(string(r.State), "cancelled closed failed", "")
		d.Fact("type", string(val.Of(r.LaunchSpecification).InstanceType))
		if r.State != types.SpotInstanceStateDisabled { // a request is disabled while its instance is stopped
			d.Starts = "it launches an instance whenever it has none"
		}
	},
	Price: kind.Free[spotRequest],
	Links: kind.All(
		kind.Manages(ref.Instance, "InstanceId", func(r spotRequest) []string { return val.Strs(r.InstanceId) }),
		kind.Within(requestedLaunch, spotLinks,
			kind.Uses(ref.Image, "LaunchSpecifications", "{a} names {b}", func(l spotLaunch) []string { return val.Strs(l.ImageId) }),
			kind.Uses(ref.Subnet, "LaunchSpecifications", "{a} names {b}", func(l spotLaunch) []string { return val.Strs(l.SubnetId) })),
	),
	// Cancelling a request leaves its instance running, so the instance is terminated too.
	Delete: kind.Writes(
		kind.Do((*ec2.Client).CancelSpotInstanceRequests, func(r spotRequest) *ec2.CancelSpotInstanceRequestsInput {
			return &ec2.CancelSpotInstanceRequestsInput{SpotInstanceRequestIds: val.One(r.SpotInstanceRequestId)}
		}),
		kind.Do((*ec2.Client).TerminateInstances, func(r spotRequest) *ec2.TerminateInstancesInput {
			return val.When(val.Str(r.InstanceId) != "", ec2.TerminateInstancesInput{InstanceIds: val.One(r.InstanceId)})
		}),
	),
	Mend: kind.Mend[spotRequest]{Harmless: "its first call is the one that ends the request"},
})
