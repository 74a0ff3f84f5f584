package ec2

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph/text"
)

// An instance that was already stopped when it was parked stays stopped when it is woken.
var instanceSwitch = kind.Switch[instance]{
	Off: kind.Do((*ec2.Client).StopInstances, func(i instance) *ec2.StopInstancesInput {
		return val.When(i.running(), ec2.StopInstancesInput{InstanceIds: val.One(i.InstanceId)})
	}),
	On: startAgain,
}

var (
	describeInstances = api.For((*ec2.Client).DescribeInstances)
	startAgain        = kind.NewWrite(startIfItRan, nil, describeInstances, api.For((*ec2.Client).StartInstances))
)

// ebsOnlyType matches common families with no instance store, such as t3a and m7i-flex. Other types need a DescribeInstanceTypes call.
var ebsOnlyType = regexp.MustCompile(`^(t\d|[cmr][4-9])[abgin]*(-flex)?\.`)

// stopDetails read what stopping the instance would lose or change. If a read fails, describeStop assumes the worst.
var stopDetails = kind.Optional(kind.Details(
	kind.Get((*ec2.Client).DescribeInstanceTypes,
		func(i instance) *ec2.DescribeInstanceTypesInput {
			return val.When(i.mayHaveStore(), ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{i.InstanceType}})
		},
		func(i *instance, out *ec2.DescribeInstanceTypesOutput) {
			for _, info := range out.InstanceTypes {
				if info.InstanceType == i.InstanceType {
					i.InstanceStoreGB = new(val.Of(val.Of(info.InstanceStorageInfo).TotalSizeInGB))
				}
			}
		}),
	kind.Get((*ec2.Client).DescribeSpotInstanceRequests,
		func(i instance) *ec2.DescribeSpotInstanceRequestsInput {
			in := ec2.DescribeSpotInstanceRequestsInput{SpotInstanceRequestIds: val.One(i.SpotInstanceRequestId)}
			return val.When(val.Str(i.SpotInstanceRequestId) != "", in)
		},
		func(i *instance, out *ec2.DescribeSpotInstanceRequestsOutput) {
			requests := val.Index(out.SpotInstanceRequests, func(r types.SpotInstanceRequest) *string { return r.SpotInstanceRequestId })
			i.SpotRequestType = cmp.Or(requests[val.Str(i.SpotInstanceRequestId)].Type, i.SpotRequestType)
		}),
))

func (i instance) mayHaveStore() bool {
	if i.InstanceStoreGB != nil {
		return *i.InstanceStoreGB > 0
	}
	return i.InstanceType != "" && !ebsOnlyType.MatchString(string(i.InstanceType))
}

// storeContents says what is lost once the instance stops, or returns "".
func (i instance) storeContents() string {
	switch {
	case !i.running() || !i.mayHaveStore():
		return ""
	case i.InstanceStoreGB == nil:
		return "what is on its instance store, if " + string(i.InstanceType) + " has one; ec2:DescribeInstanceTypes did not say"
	}
	return fmt.Sprintf("what is on its instance store of %d GB", *i.InstanceStoreGB)
}

// whyUnstoppable says why EC2 would refuse a stop, even with no stop protection, or returns "".
func (i instance) whyUnstoppable() string {
	switch {
	case i.RootDeviceType == types.DeviceTypeInstanceStore:
		return "its root volume is an instance store"
	case i.InstanceLifecycle == types.InstanceLifecycleTypeSpot && i.SpotRequestType != types.SpotInstanceTypePersistent:
		return "it is a Spot instance with no persistent request"
	case i.InstanceLifecycle == types.InstanceLifecycleTypeScheduled:
		return "it is a Scheduled Instance"
	}
	return ""
}

func describeStop(d *kind.Draft, i instance) {
	if !d.Inspected {
		return
	}
	d.StopLoses, d.Unstoppable = i.storeContents(), i.whyUnstoppable()
	if i.DisableApiStop {
		d.Unstoppable = cmp.Or(d.Unstoppable, "it has stop protection (disableApiStop)")
	}
	if address := i.lentAddress(); address != "" {
		d.StopChanges = "its public address, " + address + ", is no Elastic IP, so it gets another when it is woken"
	}
}

// lentAddress returns the auto-assigned public address, which the instance loses when it stops, or "".
func (i instance) lentAddress() string {
	public := val.Of(i.primaryInterface().Association)
	if val.Str(public.IpOwnerId) != "amazon" {
		return ""
	}
	return val.Str(public.PublicIp)
}

// current reads the instance again. The result has no state if AWS does not list the instance.
func (i instance) current(j *kind.Job) (instance, error) {
	in := &ec2.DescribeInstancesInput{Filters: filter("instance-id", val.Str(i.InstanceId)), IncludeManagedResources: new(true)}
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeInstances, in)
	found := val.Index(val.Flat(val.Of(out).Reservations, instancesOf), func(now instance) *string { return now.InstanceId })
	return found[val.Str(i.InstanceId)], err
}

// switchPatience allows for a bare-metal instance, which takes twenty minutes to start or stop.
const switchPatience = 40 * time.Minute

func startIfItRan(j *kind.Job, i *instance) error {
	if !i.running() {
		return nil
	}
	var now instance
	err := kind.Wait{For: "it to stop", Patience: switchPatience}.Until(j, func() (over bool, err error) {
		now, err = i.current(j)
		return now.state() != types.InstanceStateNameStopping, err
	})
	if err == nil && !now.running() {
		_, err = api.Call(j.Ctx, j.Site, (*ec2.Client).StartInstances, &ec2.StartInstancesInput{InstanceIds: val.One(i.InstanceId)})
	}
	if err != nil {
		return err
	}
	return awaitRunning(j, i)
}

// awaitRunning waits for the instance to run. EC2 can accept a start or launch that then fails, as when it cannot use a volume's KMS key.
func awaitRunning(j *kind.Job, i *instance) error {
	const lag = time.Minute // how long EC2 may still show the previous state
	began, started := time.Now(), false
	return kind.Wait{For: "it to run", Patience: switchPatience}.Until(j, func() (bool, error) {
		now, err := i.current(j)
		started = started || now.running()
		ended := now.state() == types.InstanceStateNameTerminated || now.state() == types.InstanceStateNameShuttingDown
		if err == nil && !now.running() && (started || ended || time.Since(began) > lag) {
			why := cmp.Or(val.Str(val.Of(now.StateReason).Message), string(now.state()), "it is not listed")
			err = errors.New("AWS took the call, and the instance did not start: " + text.Clean(why))
		}
		return now.state() == types.InstanceStateNameRunning, err
	})
}
