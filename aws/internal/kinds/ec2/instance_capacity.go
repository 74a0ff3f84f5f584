package ec2

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

// capacityLinks lead from an instance to the dedicated host or the capacity reservation that it runs in, or would start in.
var capacityLinks = kind.All(
	kind.When(func(i instance) bool { return !i.isStopped() },
		kind.Blocks(ref.DedicatedHost, "Placement.HostId", "{a} runs on {b}", instance.host, kind.Code(hostOccupied))),
	kind.When(instance.isStopped, kind.Uses(ref.DedicatedHost, "Placement.HostId", "{a} would start on {b}", instance.host)),
	kind.Uses(ref.CapacityReservation, "CapacityReservationId", "{a} gets its capacity from {b}", func(i instance) []string {
		target := val.Of(val.Of(i.CapacityReservationSpecification).CapacityReservationTarget)
		return val.Union(val.Strs(i.CapacityReservationId, target.CapacityReservationId))
	}),
)

func (i instance) isStopped() bool { return i.state() == types.InstanceStateNameStopped }

func (i instance) host() []string { return val.Strs(val.Of(i.Placement).HostId) }

// onHost reports whether it is on a dedicated host, which is billed in its place.
func (i instance) onHost() bool {
	return i.host()[0] != "" || val.Of(i.Placement).Tenancy == types.TenancyHost
}
