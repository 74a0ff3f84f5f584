package ec2

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
)

// Monthly prices in us-east-1, in US dollars. Traffic is extra.
const (
	priceNATGateway        = 0.045 * price.HoursAMonth
	pricePublicAddress     = 0.005 * price.HoursAMonth
	priceEndpointZone      = 0.01 * price.HoursAMonth // for each zone that an endpoint is in
	priceResourceEndpoint  = 0.02 * price.HoursAMonth
	priceTransitAttachment = 0.05 * price.HoursAMonth
	priceVPNConnection     = 0.05 * price.HoursAMonth
	priceClientVPNNetwork  = 0.10 * price.HoursAMonth
	priceSnapshot          = 0.05   // for one GiB
	priceArchivedSnapshot  = 0.0125 // for one GiB
)

// priceVolume is the monthly price of one GiB, by volume type.
var priceVolume = map[types.VolumeType]float64{"gp3": 0.08, "gp2": 0.10, "io1": 0.125, "io2": 0.125, "st1": 0.045, "sc1": 0.015,
	"standard": 0.05}

// Usage types. An idle address is PublicIPv4:IdleAddress, and was ElasticIP:IdleAddress.
const idleAddress, usedAddress = "*:IdleAddress", "PublicIPv4:InUseAddress"

func (v volume) price() kind.Cost {
	suffix := "." + string(v.VolumeType)
	iops := float64(val.Of(v.Iops))
	var speed kind.Cost
	switch v.VolumeType {
	case types.VolumeTypeStandard:
		suffix = ""
	case types.VolumeTypeIo1:
		suffix, speed = ".piops", kind.Charged("EBS:VolumeP-IOPS.piops", iops, 0.065)
	case types.VolumeTypeIo2:
		speed = kind.Charged("EBS:VolumeP-IOPS.io2", min(iops, 32000), 0.065).Plus(
			kind.Charged("EBS:VolumeP-IOPS.io2.tier2", min(iops-32000, 32000), 0.0455),
			kind.Charged("EBS:VolumeP-IOPS.io2.tier3", iops-64000, 0.03185))
	case types.VolumeTypeGp3:
		// Throughput is set in MiB a second, and the price list has it in GiB.
		speed = kind.Charged("EBS:VolumeP-IOPS.gp3", iops-3000, 0.005).Plus(
			kind.Lump("EBS:VolumeP-Throughput.gp3", 0.04*float64(val.Of(v.Throughput)-125), true))
	}
	perGiB, known := priceVolume[v.VolumeType]
	return kind.ChargedIf("EBS:VolumeUsage"+suffix, float64(val.Of(v.Size)), perGiB, known).Plus(speed)
}

// price is for all the snapshot's blocks. It shares those with its volume's other snapshots, unless it is archived or a copy.
func (s snapshot) price() kind.Cost {
	gib := cmp.Or(val.GiB(val.Of(s.FullSnapshotSizeInBytes)), float64(val.Of(s.VolumeSize)))
	if s.StorageTier == types.StorageTierArchive {
		return kind.Charged("EBS:SnapshotArchiveStorage", gib, priceArchivedSnapshot)
	}
	cost := kind.Charged("EBS:SnapshotUsage", gib, priceSnapshot)
	switch {
	case !s.sharesBlocks():
		return cost
	case s.alone:
		return cost.SharedBy(val.Str(s.SnapshotId))
	}
	return cost.SharedBy(val.Str(s.VolumeId))
}

func (s snapshot) sharesBlocks() bool {
	return s.namesItsVolume() && !s.isCopy() && s.StorageTier != types.StorageTierArchive
}

// fewApart is the most snapshots for which a narrow look reads siblings, at a call each.
const fewApart = 10

// readSiblings lets a narrow look price a volume's only snapshot.
var readSiblings = kind.NewDetail(func(l *kind.Look, s *snapshot) error {
	if l.Focus == nil || !s.apart || !s.sharesBlocks() {
		return nil
	}
	all, err := kind.FetchWhere(l, ownSnapshots, "volume-id", val.One(s.VolumeId))
	s.alone = err == nil && len(val.Where(all, func(one types.Snapshot) bool { return snapshot{Snapshot: one}.sharesBlocks() })) == 1
	return err
})

// price is the Linux on-demand price. The cost of a licence, such as for Windows, is reported as unknown.
func (i instance) price() kind.Cost {
	if i.state() == types.InstanceStateNameStopped || i.onHost() {
		return kind.Cost{}
	}
	size := ":" + string(i.InstanceType)
	if i.InstanceType == types.InstanceTypeM1Small {
		size = "" // it was once the only type
	}
	usd, known := price.Instance(string(i.InstanceType))
	usage := "BoxUsage"
	switch tenancy := val.Of(i.Placement).Tenancy; {
	case i.InstanceLifecycle == types.InstanceLifecycleTypeSpot:
		usage = "SpotUsage"
	case tenancy == types.TenancyDedicated:
		usage = "DedicatedUsage"
	case tenancy == types.TenancyHost:
		usage, usd, known = "HostBoxUsage", 0, true // its host is billed instead
	}
	licensed := i.Platform != "" || !slices.Contains([]string{"", "Linux/UNIX"}, val.Str(i.PlatformDetails))
	return kind.ChargedIf(usage+size, 1, usd, known && !licensed)
}

// readIdle uses listings that a full scan makes anyway.
// The bill calls an address idle while its instance is stopped, or its interface is loose.
var readIdle = kind.NewDetail(func(l *kind.Look, a *address) error {
	if l.Focus != nil || l.Polls() || a.AssociationId == nil {
		return nil
	}
	off, err := kind.Fetch(l, switchedOff)
	a.idle = slices.Contains(off, cmp.Or(val.Str(a.InstanceId), val.Str(a.NetworkInterfaceId)))
	return err
})

// switchedOff lists the ids of stopped instances and of loose interfaces.
var switchedOff = kind.Join(reservations, interfaces, func(all []types.Reservation, enis []networkInterface) []string {
	stopped := val.Where(val.Flat(all, instancesOf), func(i instance) bool { return i.state() == types.InstanceStateNameStopped })
	loose := val.Where(enis, func(n networkInterface) bool { return n.Status == types.NetworkInterfaceStatusAvailable })
	return append(val.Map(stopped, func(i instance) string { return val.Str(i.InstanceId) }),
		val.Map(loose, func(n networkInterface) string { return val.Str(n.NetworkInterfaceId) })...)
})

func (a address) price() kind.Cost {
	switch {
	case strings.HasPrefix(val.Str(a.PublicIpv4Pool), "ipv4pool-ec2-"):
		return kind.Cost{} // the account brought the address, or pays for its whole block
	case a.idle || val.Str(a.AssociationId) == "" && a.ServiceManaged == "":
		return kind.Charged(idleAddress, 1, pricePublicAddress)
	}
	return kind.Charged(usedAddress, 1, pricePublicAddress)
}

// price counts only an address that AWS assigned. An Elastic IP has its own price.
func (n networkInterface) price() kind.Cost {
	if n.public() && val.Str(n.Association.AllocationId) == "" {
		return kind.Charged(usedAddress, 1, pricePublicAddress)
	}
	return kind.Cost{}
}

func (g natGateway) price() kind.Cost {
	if !g.regional() {
		return kind.Charged("NatGateway-Hours", 1, priceNATGateway)
	}
	zones := val.Union(val.Map(g.NatGatewayAddresses, func(a types.NatGatewayAddress) string { return val.Str(a.AvailabilityZoneId) }))
	return kind.Charged("RegionalNatGateway-Hours", float64(max(1, len(zones))), priceNATGateway)
}

func endpointPrice(e endpoint) kind.Cost {
	switch e.VpcEndpointType {
	case types.VpcEndpointTypeGatewayLoadBalancer:
		return kind.Charged("VpcEndpoint-GWLBE-Hours", float64(len(e.SubnetIds)), priceEndpointZone)
	case types.VpcEndpointTypeResource:
		return kind.Charged("VpcEndpoint-Resource-Hours", 1, priceResourceEndpoint)
	case types.VpcEndpointTypeServiceNetwork:
		return kind.Cost{}
	}
	return kind.Charged("VpcEndpoint-Hours", float64(len(e.SubnetIds)), priceEndpointZone)
}

// vpnPrice includes the public address of each of the two tunnels.
func vpnPrice(c vpn) kind.Cost {
	cost := kind.Charged("VPN-Usage-Hours:ipsec.1", 1, priceVPNConnection)
	if cmp.Or(val.Str(val.Of(c.Options).OutsideIpAddressType), "PublicIpv4") != "PublicIpv4" {
		return cost
	}
	return cost.Plus(kind.Charged(usedAddress, 2, pricePublicAddress))
}
