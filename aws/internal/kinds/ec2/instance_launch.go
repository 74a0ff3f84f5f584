package ec2

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// launchAgain launches a copy from the final image. Every setting that restricts access is sent in the launch call itself.
var launchAgain = kind.Writes(
	kind.NewWrite(launchCopy, nil, launchCalls...),
	kind.NewWrite(confirmCopy, nil, append(launchCalls, describeInstances)...),
)

var launchCalls = []api.Op{describeImages, api.For((*ec2.Client).DescribeKeyPairs), api.For((*ec2.Client).DescribeInstanceTypes),
	api.For((*ec2.Client).RunInstances)}

// confirmCopy handles a launch whose reply was lost. The undo then finds the copy by its attributes, and may pick the copy of an identical
// instance. The client token distinguishes the two, and makes EC2 launch each only once.
func confirmCopy(j *kind.Job, i *instance) error {
	if val.Str(i.ClientToken) == j.Snapshot {
		return nil
	}
	now, err := i.current(j)
	if err != nil {
		return err
	}
	if val.Str(now.ClientToken) != j.Snapshot {
		return launchCopy(j, i)
	}
	i.ClientToken, i.LaunchTime, i.ImageId = now.ClientToken, now.LaunchTime, now.ImageId
	return nil
}

func launchCopy(j *kind.Job, i *instance) (err error) {
	in := launchRequest(*i)
	in.ClientToken = &j.Snapshot
	in.TagSpecifications = tagsAtCreation(j, types.ResourceTypeInstance)
	in.ImageId, err = findFinalImage(j)
	if err == nil {
		in.KeyName, err = keyPairIfAny(j, i.KeyName)
	}
	if err == nil {
		in.CpuOptions, err = chosenProcessors(j, *i)
	}
	if err != nil {
		return err
	}
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).RunInstances, in)
	if refusal, is := errors.AsType[*api.Error](err); is && !errors.Is(err, graph.ErrUnanswered) && addressTaken.MatchString(refusal.Message) {
		out, err = api.Call(j.Ctx, j.Site, (*ec2.Client).RunInstances, withAnyAddresses(*in))
	}
	for _, made := range val.Of(out).Instances {
		i.InstanceId, i.LaunchTime, i.ImageId, i.ClientToken = made.InstanceId, made.LaunchTime, in.ImageId, in.ClientToken
	}
	return err
}

// addressTaken matches a refusal such as "Address 10.0.1.5 is in use".
var addressTaken = regexp.MustCompile(`(?i)\b(address(es)?|ip)\b.*\bin use`)

// withAnyAddresses lets EC2 choose the addresses, for when an old address has been taken since. The receipt lists the new addresses.
func withAnyAddresses(in ec2.RunInstancesInput) *ec2.RunInstancesInput {
	in.NetworkInterfaces = slices.Clone(in.NetworkInterfaces)
	for n := range in.NetworkInterfaces {
		spec := &in.NetworkInterfaces[n]
		if len(spec.PrivateIpAddresses) > 1 {
			spec.SecondaryPrivateIpAddressCount = new(int32(len(spec.PrivateIpAddresses) - 1))
		}
		spec.PrivateIpAddress, spec.PrivateIpAddresses = nil, nil
	}
	return &in
}

// keyPairIfAny returns nil if the key pair has been deleted, since EC2 would refuse the launch. The image already contains the key.
func keyPairIfAny(j *kind.Job, name *string) (*string, error) {
	if val.Str(name) == "" {
		return nil, nil
	}
	_, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeKeyPairs, &ec2.DescribeKeyPairsInput{KeyNames: val.One(name)})
	if err != nil {
		return nil, api.UnlessGone(err)
	}
	return name, nil
}

// chosenProcessors returns the CPU options to request, or nil if they are the instance type's defaults, which some types reject.
func chosenProcessors(j *kind.Job, i instance) (*types.CpuOptionsRequest, error) {
	if i.CpuOptions == nil {
		return nil, nil
	}
	in := &ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{i.InstanceType}}
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeInstanceTypes, in)
	had := *i.CpuOptions
	chosen := had.AmdSevSnp == types.AmdSevSnpSpecificationEnabled ||
		had.NestedVirtualization == types.NestedVirtualizationSpecificationEnabled
	for _, info := range val.Of(out).InstanceTypes {
		cpu := val.Of(info.VCpuInfo)
		unusual := val.Of(had.CoreCount) != val.Of(cpu.DefaultCores) || val.Of(had.ThreadsPerCore) != val.Of(cpu.DefaultThreadsPerCore)
		chosen = chosen || unusual && len(cpu.ValidCores) > 0
	}
	return val.When(chosen, *val.Recast[types.CpuOptionsRequest](had)), err
}

func launchRequest(i instance) *ec2.RunInstancesInput {
	monitoring := val.Of(i.Monitoring).State
	in := &ec2.RunInstancesInput{
		MinCount: new(int32(1)), MaxCount: new(int32(1)), InstanceType: i.InstanceType, EbsOptimized: val.When(val.Of(i.EbsOptimized), true),
		Placement: i.placement(), InstanceInitiatedShutdownBehavior: i.InstanceInitiatedShutdownBehavior,

		MetadataOptions:       requestFor[types.InstanceMetadataOptionsRequest](i.MetadataOptions),
		PrivateDnsNameOptions: requestFor[types.PrivateDnsNameOptionsRequest](i.PrivateDnsNameOptions),
		HibernationOptions:    requestFor[types.HibernationOptionsRequest](i.HibernationOptions),
		EnclaveOptions:        requestFor[types.EnclaveOptionsRequest](i.EnclaveOptions),
		LicenseSpecifications: *val.Recast[[]types.LicenseConfigurationRequest](i.Licenses),
	}
	if monitoring == types.MonitoringStateEnabled || monitoring == types.MonitoringStatePending {
		in.Monitoring = &types.RunInstancesMonitoringEnabled{Enabled: new(true)}
	}
	if i.IamInstanceProfile != nil {
		in.IamInstanceProfile = &types.IamInstanceProfileSpecification{Arn: i.IamInstanceProfile.Arn}
	}
	if i.CpuCredits != nil {
		in.CreditSpecification = &types.CreditSpecificationRequest{CpuCredits: i.CpuCredits}
	}
	// Send these options only if they are not the default, which some instance types reject.
	if val.Of(i.MaintenanceOptions).AutoRecovery == types.InstanceAutoRecoveryStateDisabled {
		in.MaintenanceOptions = requestFor[types.InstanceMaintenanceOptionsRequest](i.MaintenanceOptions)
	}
	if val.Of(i.NetworkPerformanceOptions).BandwidthWeighting != types.InstanceBandwidthWeightingDefault {
		in.NetworkPerformanceOptions = requestFor[types.InstanceNetworkPerformanceOptionsRequest](i.NetworkPerformanceOptions)
	}
	if i.InstanceLifecycle != "" {
		in.InstanceMarketOptions = &types.InstanceMarketOptionsRequest{MarketType: types.MarketType(i.InstanceLifecycle)}
	}
	if i.InstanceLifecycle == types.InstanceLifecycleTypeSpot {
		in.InstanceInitiatedShutdownBehavior = "" // a one-time Spot request does not accept it
	} else {
		in.CapacityReservationSpecification = requestFor[types.CapacityReservationSpecification](i.CapacityReservationSpecification)
	}
	in.NetworkInterfaces = interfaceRequests(i)
	if len(in.NetworkInterfaces) == 0 {
		in.NetworkInterfaces = []types.InstanceNetworkInterfaceSpecification{{DeviceIndex: new(int32(0)), DeleteOnTermination: new(true),
			SubnetId: i.SubnetId, Groups: groupIDs(i.SecurityGroups), PrivateIpAddress: i.PrivateIpAddress}}
	}
	// By default the subnet decides whether there is a public address. EC2 accepts an override only for a single, new interface.
	if first := &in.NetworkInterfaces[0]; len(in.NetworkInterfaces) == 1 && first.NetworkInterfaceId == nil {
		first.AssociatePublicIpAddress = &i.AssociatePublicIpAddress
	}
	return in
}

// requestFor converts an optional struct from a description to the matching request type.
func requestFor[To, From any](from *From) *To {
	if from == nil {
		return nil
	}
	return val.Recast[To](from)
}

// placement omits the zone, which the subnet implies. EC2 accepts only one identifier each for the placement group and the host.
func (i instance) placement() *types.Placement {
	was := val.Of(i.Placement)
	asked := &types.Placement{Tenancy: was.Tenancy, Affinity: was.Affinity, PartitionNumber: was.PartitionNumber,
		GroupName: val.When(val.Str(was.GroupName) != "", val.Str(was.GroupName)), HostResourceGroupArn: was.HostResourceGroupArn}
	if was.HostResourceGroupArn == nil {
		asked.HostId = was.HostId
	}
	return asked
}

// ownInterfaces leaves out the interfaces that ECS and Kubernetes attach to a node, since they will attach new ones.
func (i instance) ownInterfaces() []types.InstanceNetworkInterface {
	return val.Where(i.NetworkInterfaces, func(n types.InstanceNetworkInterface) bool {
		ofPods := strings.HasPrefix(val.Str(n.Description), "aws-K8S-") || val.Str(n.InterfaceType) == "trunk"
		ofTask := strings.Contains(val.Str(n.Description), ":attachment/")
		return !ofPods && !ofTask && !val.Of(val.Of(n.Operator).Managed)
	})
}

func (i instance) primaryInterface() types.InstanceNetworkInterface {
	at := slices.IndexFunc(i.NetworkInterfaces, func(n types.InstanceNetworkInterface) bool { return slotOf(n) == "0/0" })
	if at < 0 {
		return types.InstanceNetworkInterface{}
	}
	return i.NetworkInterfaces[at]
}

// interfaceRequests reattaches the interfaces that outlived the instance, and asks for new copies of the others.
func interfaceRequests(i instance) []types.InstanceNetworkInterfaceSpecification {
	return val.Map(i.ownInterfaces(), func(n types.InstanceNetworkInterface) types.InstanceNetworkInterfaceSpecification {
		at := val.Of(n.Attachment)
		spec := types.InstanceNetworkInterfaceSpecification{DeviceIndex: new(val.Of(at.DeviceIndex)),
			NetworkCardIndex: val.When(val.Of(at.NetworkCardIndex) > 0, val.Of(at.NetworkCardIndex))}
		if !val.Of(at.DeleteOnTermination) {
			spec.NetworkInterfaceId = n.NetworkInterfaceId
			return spec
		}
		spec.DeleteOnTermination, spec.SubnetId, spec.Groups, spec.Description = new(true), n.SubnetId, groupIDs(n.Groups), n.Description
		spec.InterfaceType = val.When(strings.HasPrefix(val.Str(n.InterfaceType), "efa"), val.Str(n.InterfaceType))
		spec.PrivateIpAddress = n.PrivateIpAddress
		if len(n.PrivateIpAddresses) > 1 {
			spec.PrivateIpAddress, spec.PrivateIpAddresses = nil, *val.Recast[[]types.PrivateIpAddressSpecification](n.PrivateIpAddresses)
		}
		for _, address := range n.Ipv6Addresses {
			spec.Ipv6Addresses = append(spec.Ipv6Addresses, types.InstanceIpv6Address{Ipv6Address: address.Ipv6Address})
			if val.Of(address.IsPrimaryIpv6) {
				spec.PrimaryIpv6 = new(true)
			}
		}
		if len(n.Ipv6Addresses) == 0 {
			spec.Ipv6AddressCount = new(int32(0)) // otherwise the subnet may assign an IPv6 address, which the internet can reach
		}
		spec.Ipv4Prefixes = *val.Recast[[]types.Ipv4PrefixSpecificationRequest](n.Ipv4Prefixes)
		spec.Ipv6Prefixes = *val.Recast[[]types.Ipv6PrefixSpecificationRequest](n.Ipv6Prefixes)
		spec.ConnectionTrackingSpecification = requestFor[types.ConnectionTrackingSpecificationRequest](n.ConnectionTrackingConfiguration)
		spec.EnaSrdSpecification = requestFor[types.EnaSrdSpecificationRequest](at.EnaSrdSpecification)
		return spec
	})
}
