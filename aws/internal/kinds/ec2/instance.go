package ec2

import (
	"regexp"
	"slices"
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

type instance struct {
	types.Instance
	DisableApiTermination, DisableApiStop bool

	InstanceStoreGB *int64 // nil until the instance type has been looked up
	SpotRequestType types.SpotInstanceType

	// The fields below are read only when a final image is taken.
	UserData, CpuCredits              *string
	InstanceInitiatedShutdownBehavior types.ShutdownBehavior
	AssociatePublicIpAddress          bool
	Parts                             []instancePart
	Registrations                     []registration
}

var reservations = kind.List[types.Reservation]((*ec2.Client).DescribeInstances,
	&ec2.DescribeInstancesInput{MaxResults: page, IncludeManagedResources: new(true)})

func instancesOf(r types.Reservation) []instance {
	return val.Map(r.Instances, func(i types.Instance) instance { return instance{Instance: i} })
}

var _ = kind.Register(kind.Spec[instance]{
	Kind: graph.Kind{Name: "instance", Noun: "instance", Verb: "terminate", Live: true, Indexed: true, Interfaces: true,
		Wait: time.Minute, Deadline: 30 * time.Minute, Snapshot: graph.SnapshotOffered, Reversal: graph.FromSnapshot, Differs: instanceDiffers},
	Known: kind.Known{IDs: "i", ARNs: "ec2:instance", Terraform: "aws_instance", Stack: "AWS::EC2::Instance", Words: "ec2instance"},
	List:  kind.Expand(reservations, instancesOf),
	Find:  kind.Filtered("instance-id", func(i instance) *string { return i.InstanceId }, reservations.Origin),
	Stub: func(reference string) (instance, bool) {
		id, ok := idIn(reference, "i-")
		return instance{Instance: types.Instance{InstanceId: id}}, ok
	},
	Holders: kind.HoldersByFilter[instance](ref.SecurityGroup, "instance.group-id", reservations.Origin),
	Tags:    kind.TagsInline,
	Retag:   retag,
	Late: kind.Details(
		readInstanceAttribute(types.InstanceAttributeNameDisableApiTermination, func(i *instance, out *ec2.DescribeInstanceAttributeOutput) {
			i.DisableApiTermination = val.Of(val.Of(out.DisableApiTermination).Value)
		}),
		// Stop protection blocks termination too.
		readInstanceAttribute(types.InstanceAttributeNameDisableApiStop, func(i *instance, out *ec2.DescribeInstanceAttributeOutput) {
			i.DisableApiStop = val.Of(val.Of(out.DisableApiStop).Value)
		}),
		stopDetails,
	),
	Describe: describeInstance,
	Price:    instance.price,
	Billed: kind.Billed(kind.Hours("BoxUsage*", ""), kind.Hours("SpotUsage*", ""), kind.Hours("DedicatedUsage*", ""),
		kind.Hours("HostBoxUsage*", ""), kind.Uncounted("EBSOptimized:*"), kind.Traffic("CPUCredits:*")),
	Links: kind.All(
		kind.InNetwork("SubnetId", func(i instance) kind.Network {
			return kind.Network{Subnets: val.Strs(i.SubnetId), Groups: groupIDs(i.SecurityGroups)}
		}),
		// The tag also identifies warm pool instances, which the Auto Scaling group does not list.
		kind.ManagedBy(ref.AutoScalingGroup, "Tags", func(i instance) []string { return []string{i.scalingGroup()} }),
		kind.When(instance.ofAutoMode, kind.GoesWith(ref.EKSCluster, "Tags", time.Minute, tag[instance](ref.AutoModeTag))),
		kind.GoesWith(ref.DBInstance, "Tags", time.Minute, customDatabase[instance]),
		kind.Uses(ref.Image, "ImageId", "{a} was launched from {b}", func(i instance) []string { return val.Strs(i.ImageId) }, kind.Loose),
		kind.Uses(ref.KeyPair, "KeyName", "{a} was launched with {b}", func(i instance) []string { return val.Strs(i.KeyName) }),
		kind.Blocks(ref.PlacementGroup, "Placement.GroupName", "{a} is in {b}",
			func(i instance) []string { return val.Strs(val.Of(i.Placement).GroupName) }, kind.Code(placementInUse)),
		capacityLinks,
		kind.Uses(ref.InstanceProfile, "IamInstanceProfile", "{a} gets its credentials from {b}",
			func(i instance) []string { return []string{i.profile()} }),
		// AWS would allow removing the role from the profile, but the instance would lose its credentials.
		kind.When(func(i instance) bool { return i.profile() != "" },
			kind.Blocks(ref.InstanceProfileRole, "IamInstanceProfile", "{a} runs under {b}",
				func(i instance) []string { return []string{ref.RoleIn(i.profile())} }, kind.Boundary)),
	),
	Activity: func(r *graph.Resource, _ instance) kind.Gauge {
		const chatter = 5e6 // bytes that an idle instance sends or receives in a day
		return kind.Gauge{Namespace: "AWS/EC2", Dimensions: map[string]string{"InstanceId": r.ID}, Metrics: []kind.Metric{
			{Name: "CPUUtilization", Noun: "CPU", Peak: true, IdleUpTo: 5},
			{Name: "NetworkIn", Noun: "byte", IdleUpTo: chatter},
			{Name: "NetworkOut", Noun: "byte", IdleUpTo: chatter},
		}}
	},
	Unprotect: kind.Writes(
		kind.Do((*ec2.Client).ModifyInstanceAttribute, func(i instance) *ec2.ModifyInstanceAttributeInput {
			return &ec2.ModifyInstanceAttributeInput{InstanceId: i.InstanceId, DisableApiTermination: flag(false)}
		}),
		kind.Do((*ec2.Client).ModifyInstanceAttribute, func(i instance) *ec2.ModifyInstanceAttributeInput {
			return val.When(i.DisableApiStop, ec2.ModifyInstanceAttributeInput{InstanceId: i.InstanceId, DisableApiStop: flag(false)})
		}),
	),
	// TerminateInstances accepts 1,000 ids, but AWS advises smaller batches.
	Delete: kind.Writes(takeFinalImage, kind.DoTogether(100, (*ec2.Client).TerminateInstances,
		func(i instance) *ec2.TerminateInstancesInput {
			return &ec2.TerminateInstancesInput{InstanceIds: val.One(i.InstanceId)}
		}, nil,
		func(first, other *ec2.TerminateInstancesInput) bool {
			first.InstanceIds = append(first.InstanceIds, other.InstanceIds...)
			return true
		})),
	Restore: restoreInstance,
	Mend:    kind.Mend[instance]{Calls: startAgain, Protect: protectInstance},
	Park:    instanceSwitch,
	Watch:   "ec2 describe-instances --instance-ids {id} --query Reservations[].Instances[?State.Name!='terminated'][].InstanceId",
})

func readInstanceAttribute(
	name types.InstanceAttributeName, store func(*instance, *ec2.DescribeInstanceAttributeOutput),
) kind.Detail[instance] {
	return kind.Get((*ec2.Client).DescribeInstanceAttribute, func(i instance) *ec2.DescribeInstanceAttributeInput {
		return &ec2.DescribeInstanceAttributeInput{InstanceId: i.InstanceId, Attribute: name}
	}, store)
}

// longStopped is long enough that an instance stopped over a holiday does not look abandoned.
const longStopped = 30 * 24 * time.Hour

func describeInstance(d *kind.Draft, i instance) {
	d.Is(i.InstanceId, "ec2", "instance/")
	d.VPC, d.Created, d.Running = val.Str(i.VpcId), val.Of(i.LaunchTime), i.running()
	d.State(string(i.state()), "terminated", "shutting-down")
	d.Fact("type", string(i.InstanceType))
	d.CalledInText(val.Strs(i.PublicIpAddress, i.PublicDnsName, i.PrivateIpAddress, i.PrivateDnsName, i.Ipv6Address)...)
	d.AnswersAt(d.Called...)
	d.Fact("market", string(i.InstanceLifecycle))
	if i.DisableApiTermination {
		d.Protection = "disableApiTermination"
	} else if i.DisableApiStop {
		d.Protection = "disableApiStop"
	}
	if slices.ContainsFunc(d.Site.Account.Callers, func(caller string) bool { return strings.HasSuffix(caller, "/"+d.ID) }) {
		d.Locked = "unsnarl's own credentials come from it"
	}
	if !i.ofAutoMode() && customDatabase(i)[0] == "" {
		holdIfOperated(d, i.Operator)
	}
	if doomed := i.dataVolumes(); len(doomed) > 0 {
		d.Data = "what is on " + text.List(doomed) + ", which EC2 deletes with it"
	}
	describeStop(d, i)
	describeCopy(d, i)
	stopped := i.stoppedAt()
	if !stopped.IsZero() && time.Since(stopped) > longStopped {
		d.Suspect("it has been stopped since "+stopped.Format(time.DateOnly), "someone may mean to start it again")
	}
}

// dataVolumes returns the volumes that are deleted on termination, except the root volume, which counts as the instance itself.
func (i instance) dataVolumes() []string {
	var ids []string
	for _, device := range i.BlockDeviceMappings {
		if val.Of(val.Of(device.Ebs).DeleteOnTermination) && val.Str(device.DeviceName) != val.Str(i.RootDeviceName) {
			ids = append(ids, val.Str(device.Ebs.VolumeId))
		}
	}
	return ids
}

func (i instance) state() types.InstanceStateName { return val.Of(i.State).Name }

func (i instance) running() bool {
	return i.state() == types.InstanceStateNameRunning || i.state() == types.InstanceStateNamePending
}

func (i instance) scalingGroup() string { return kind.TagsOf(i)["aws:autoscaling:groupName"] }

func (i instance) profile() string { return ref.RoleName(val.Str(val.Of(i.IamInstanceProfile).Arn)) }

// ofAutoMode reports whether EKS Auto Mode runs the node. The tag is not enough: Karpenter's nodes have it too, and outlive the cluster.
func (i instance) ofAutoMode() bool {
	return val.Of(val.Of(i.Operator).Managed) && kind.TagsOf(i)[ref.AutoModeTag] != ""
}

// stoppedAt parses the stop time from StateTransitionReason, the only field that has it: "User initiated (2024-05-01 10:00:00 GMT)".
func (i instance) stoppedAt() time.Time {
	if i.state() != types.InstanceStateNameStopped {
		return time.Time{}
	}
	at, _ := time.Parse("2006-01-02 15:04:05 MST)", val.Tail(val.Str(i.StateTransitionReason), "(")) // zero if it does not parse
	return at
}

var databaseID = regexp.MustCompile(`\bdb-[A-Z0-9]{10,}`)

// customDatabase returns the RDS Custom database that an instance or a volume serves. RDS puts the database's id in their Name tag.
func customDatabase[T any](item T) []string {
	tags := kind.TagsOf(item)
	if tags["AWSRDSCustom"] == "" {
		return []string{""}
	}
	return []string{databaseID.FindString(tags["Name"])}
}
