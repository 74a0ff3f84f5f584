package ec2

import (
	"cmp"
	"slices"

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
	priceTransitAttachment = 0.05 * price.HoursAMonth
	priceVPNConnection     = 0.05 * price.HoursAMonth
	priceClientVPNNetwork  = 0.10 * price.HoursAMonth
	priceSnapshot          = 0.05   // for one GiB
	priceArchivedSnapshot  = 0.0125 // for one GiB
)

// priceVolume is the monthly price of one GiB, by volume type.
var priceVolume = map[types.VolumeType]float64{"gp3": 0.08, "gp2": 0.10, "io1": 0.125, "io2": 0.125, "st1": 0.045, "sc1": 0.015,
	"standard": 0.05}

func (v volume) price() kind.Cost {
	perGiB, known := priceVolume[v.VolumeType]
	usd, iops := perGiB*float64(val.Of(v.Size)), float64(val.Of(v.Iops))
	switch v.VolumeType {
	case types.VolumeTypeIo1:
		usd += 0.065 * iops
	case types.VolumeTypeIo2: // cheaper beyond 32,000 IOPS, and again beyond 64,000
		usd += 0.065*min(iops, 32000) + 0.0455*min(max(0, iops-32000), 32000) + 0.03185*max(0, iops-64000)
	case types.VolumeTypeGp3:
		usd += 0.005*max(0, iops-3000) + 0.04*float64(max(0, val.Of(v.Throughput)-125))
	}
	return kind.Cost{USD: usd, Unknown: !known}
}

// price is an upper bound, since the snapshots of one volume share blocks.
func (s snapshot) price() kind.Cost {
	gib := cmp.Or(val.GiB(val.Of(s.FullSnapshotSizeInBytes)), float64(val.Of(s.VolumeSize)))
	if s.StorageTier == types.StorageTierArchive {
		return kind.Cost{USD: gib * priceArchivedSnapshot}
	}
	return kind.Cost{USD: gib * priceSnapshot}
}

// price is the Linux on-demand price. The cost of a licence, such as for Windows, is reported as unknown.
func (i instance) price() kind.Cost {
	if i.state() == types.InstanceStateNameStopped || i.onHost() {
		return kind.Cost{}
	}
	usd, known := price.Instance(string(i.InstanceType))
	licensed := i.Platform != "" || !slices.Contains([]string{"", "Linux/UNIX"}, val.Str(i.PlatformDetails))
	return kind.Cost{USD: usd, Unknown: !known || licensed}
}
