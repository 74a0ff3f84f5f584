package ec2

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type host struct {
	types.Host
	Borrowed bool // another account has shared it with this one, and pays for it
}

const hostOccupied = "InvalidHost.Occupied"

var hosts = kind.List[types.Host]((*ec2.Client).DescribeHosts, &ec2.DescribeHostsInput{MaxResults: new(int32(500))})

var _ = kind.Register(kind.Spec[host]{
	Kind: graph.Kind{Name: "dedicated-host", Noun: "dedicated host", Verb: "release", Rare: true, Indexed: true,
		Deadline: 10 * time.Minute},
	Known: kind.Known{IDs: "h", ARNs: "ec2:dedicated-host", Terraform: "aws_ec2_host", Stack: "AWS::EC2::Host"},
	List: kind.Derive(hosts, func(l *kind.Look, all []types.Host) []host {
		return val.Map(all, func(h types.Host) host { return host{h, isOthers(h.OwnerId, l.Account.ID)} })
	}),
	Tags:     kind.TagsInline,
	Retag:    retag,
	Describe: describeHost,
	// Each instance declares its link to the host, which does not need them.
	Provenance: []string{"Instances"},
	Price:      host.price,
	Billed:     kind.Billed(kind.Hours("HostUsage:*", ""), kind.Hours("ReservedHostUsage:*", "")),
	Links:      kind.NoLinks[host](),
	Delete: kind.DoAll((*ec2.Client).ReleaseHosts,
		func(h host, _ string) []ec2.ReleaseHostsInput {
			return []ec2.ReleaseHostsInput{{HostIds: val.One(h.HostId)}}
		},
		func(out *ec2.ReleaseHostsOutput) (string, string) { return unsuccessful(out.Unsuccessful) }),
	Watch: "ec2 describe-hosts --host-ids {id} --query Hosts[?State!='released'&&State!='released-permanent-failure'].HostId",
})

// isOthers reports whether a description's account is set, and is not the scanned one.
func isOthers(account *string, own string) bool { return cmp.Or(val.Str(account), own) != own }

// macMinimum is how long Apple's licence makes an account keep a Mac host.
const macMinimum = 24 * time.Hour

func describeHost(d *kind.Draft, h host) {
	d.Is(h.HostId, "ec2", "dedicated-host/")
	d.Created = val.Of(h.AllocationTime)
	d.State(string(h.State), "released released-permanent-failure", "")
	d.Fact("type", h.family())
	d.Fact("zone", val.Str(h.AvailabilityZone))
	d.Tally("instances", len(h.Instances))
	d.Owner(h.OwnerId)
	if h.Borrowed {
		return
	}
	for _, i := range h.Instances {
		if isOthers(i.OwnerId, d.Account) {
			d.HeldBy(val.Str(i.InstanceId), "instance", "instance "+val.Str(i.InstanceId)+" of account "+*i.OwnerId+" runs on it",
				kind.ByHand("ask that account to stop or terminate the instance"))
		}
	}
	if free := d.Created.Add(macMinimum); strings.HasPrefix(h.family(), "mac") && time.Until(free) > 0 {
		d.HeldBy(d.ID, "commitment", "a Mac host cannot be released in its first 24 hours", kind.WaitUntil(free))
	}
	if h.reserved() {
		d.HeldBy(*h.HostReservationId, "commitment", "host reservation "+*h.HostReservationId+" covers it, and is paid for until its term ends",
			kind.Run("wait for the end of the term, which the command shows",
				kind.CLI(&ec2.DescribeHostReservationsInput{HostReservationIdSet: val.One(h.HostReservationId)})))
	}
	if len(h.Instances) > 0 {
		d.Working = "it runs " + text.Count(len(h.Instances), "instance")
		return
	}
	doubt := "a launch may still ask for it"
	if val.Of(h.MemberOfServiceLinkedResourceGroup) {
		doubt = "License Manager keeps it in a host resource group"
	}
	d.Suspect("no instance is on it", doubt)
}

func (h host) family() string {
	p := val.Of(h.HostProperties)
	return cmp.Or(val.Str(p.InstanceFamily), text.UpTo(val.Str(p.InstanceType), "."))
}

// reserved goes by the form of the id, since an emulator fills the field for every host.
func (h host) reserved() bool { return strings.HasPrefix(val.Str(h.HostReservationId), "hr-") }

// price is unknown under a reservation, whose rate depends on its term and on what was paid in advance.
func (h host) price() kind.Cost {
	switch {
	case h.Borrowed, h.State == types.AllocationStatePermanentFailure:
		return kind.Cost{}
	case h.reserved():
		return kind.ChargedIf("ReservedHostUsage:"+h.family(), 1, 0, false)
	}
	usd, known := price.Host(h.family())
	return kind.ChargedIf("HostUsage:"+h.family(), 1, usd, known)
}
