package ec2

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type capacityReservation struct {
	types.CapacityReservation
	PaidByOthers bool // another account is billed for its unused capacity
}

var capacityReservations = kind.List[types.CapacityReservation]((*ec2.Client).DescribeCapacityReservations,
	&ec2.DescribeCapacityReservationsInput{MaxResults: page})

var _ = kind.Register(kind.Spec[capacityReservation]{
	Kind: graph.Kind{Name: "capacity-reservation", Noun: "capacity reservation", Verb: "cancel", Rare: true, Indexed: true,
		Deadline: 10 * time.Minute},
	Known: kind.Known{IDs: "cr", ARNs: "ec2:capacity-reservation", Stack: "AWS::EC2::CapacityReservation",
		Terraform: "aws_ec2_capacity_reservation aws_ec2_capacity_block_reservation"},
	List: kind.Derive(capacityReservations, func(l *kind.Look, all []types.CapacityReservation) []capacityReservation {
		return val.Map(all, func(r types.CapacityReservation) capacityReservation {
			payer := cmp.Or(val.Str(r.UnusedReservationBillingOwnerId), val.Str(r.OwnerId))
			return capacityReservation{r, isOthers(&payer, l.Account.ID)}
		})
	}),
	Tags:     kind.TagsInline,
	Retag:    retag,
	Describe: describeCapacityReservation,
	Price:    capacityReservation.price,
	Billed:   kind.Billed(kind.Hours("UnusedBox:*", "unused instance"), kind.Hours("UnusedDed:*", "unused instance")),
	Links: kind.Blocks(ref.PlacementGroup, "PlacementGroupArn", "{a} is in {b}",
		func(r capacityReservation) []string { return val.Strs(r.PlacementGroupArn) }, kind.Code(placementInUse)),
	Delete: kind.Do((*ec2.Client).CancelCapacityReservation, func(r capacityReservation) *ec2.CancelCapacityReservationInput {
		return &ec2.CancelCapacityReservationInput{CapacityReservationId: r.CapacityReservationId}
	}),
	Watch: "ec2 describe-capacity-reservations --capacity-reservation-ids {id} " +
		"--query CapacityReservations[?State!='cancelled'&&State!='expired'].CapacityReservationId",
})

func describeCapacityReservation(d *kind.Draft, r capacityReservation) {
	d.Is(r.CapacityReservationId, "ec2", "capacity-reservation/")
	d.ARN, d.Created = cmp.Or(val.Str(r.CapacityReservationArn), d.ARN), val.Of(r.CreateDate)
	d.State(string(r.State), "cancelled expired failed payment-failed unsupported", "")
	d.Fact("type", val.Str(r.InstanceType))
	d.Fact("zone", val.Str(r.AvailabilityZone))
	d.Tally("unused", int(val.Of(r.AvailableInstanceCount)))
	d.Owner(r.OwnerId)
	if d.Locked != "" {
		return
	}
	d.Note("AWS may not have the same capacity to reserve again")
	r.holdIfCommitted(d)
	if fleet := val.Str(r.CapacityReservationFleetId); fleet != "" {
		d.HeldBy(fleet, "capacity-reservation-fleet", "it belongs to reservation fleet "+fleet,
			kind.Run("cancel the fleet, with all its reservations",
				kind.CLI(&ec2.CancelCapacityReservationFleetsInput{CapacityReservationFleetIds: []string{fleet}})))
	}
	// The count includes the instances of the accounts that it is shared with, which no link shows.
	switch used := int(val.Of(r.TotalInstanceCount) - val.Of(r.AvailableInstanceCount)); {
	case r.State != types.CapacityReservationStateActive:
	case used > 0:
		d.Working = "it holds the capacity of " + text.Count(used, "running instance")
	case r.InterruptibleCapacityAllocation != nil:
		d.Working = "it lends its capacity to an interruptible reservation"
	case r.PaidByOthers:
		d.Breaks = "it is shared with account " + val.Str(r.UnusedReservationBillingOwnerId) + ", which pays for it"
	default:
		d.Suspect("no instance runs in it", "it may hold capacity for a failover or a peak")
	}
}

// holdIfCommitted holds what AWS cancels only for a charge, or not at all. AWS waives the commitment of a delayed reservation.
func (r capacityReservation) holdIfCommitted(d *kind.Draft) {
	committedUntil := val.Of(val.Of(r.CommitmentInfo).CommitmentEndDate)
	committed := r.State == types.CapacityReservationStateActive && time.Until(committedUntil) > 0
	switch {
	case r.ReservationType == types.CapacityReservationTypeCapacityBlock:
		d.HeldBy(d.ID, "commitment", "it is a Capacity Block, which is paid for in advance and cannot be cancelled",
			kind.WaitUntil(val.Of(r.EndDate)))
	case r.State == types.CapacityReservationStateCancelling:
		d.HeldBy(d.ID, "commitment", "it has been cancelled, and AWS is charging for its commitment", kind.WaitUntil(val.Of(r.EndDate)))
	case committed || r.State == types.CapacityReservationStateScheduled:
		quote := kind.Words("ec2", "create-capacity-reservation-cancellation-quote", "--capacity-reservation-id", d.ID)
		d.HeldBy(d.ID, "commitment", "it has a commitment, and AWS charges for an early end",
			kind.Run("wait until the commitment is over, or get a quote and cancel it yourself with --quote-id", quote))
	}
}

// price covers only the unused capacity, since an instance that runs in the reservation is billed as any other.
// It is the Linux price for shared hardware, and unknown for the rest.
func (r capacityReservation) price() kind.Cost {
	if r.PaidByOthers || r.State != types.CapacityReservationStateActive || r.ReservationType == types.CapacityReservationTypeCapacityBlock {
		return kind.Cost{}
	}
	usage := "UnusedBox:"
	usd, known := price.Instance(val.Str(r.InstanceType))
	if r.Tenancy == types.CapacityReservationTenancyDedicated {
		usage, known = "UnusedDed:", false
	}
	known = known && r.InstancePlatform == types.CapacityReservationInstancePlatformLinuxUnix
	return kind.ChargedIf(usage+val.Str(r.InstanceType), float64(val.Of(r.AvailableInstanceCount)), usd, known)
}
