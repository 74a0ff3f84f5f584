package aws

import (
	"strconv"
	"strings"
)

// PricesDate is when the price table was current. Prices are for an idle
// resource, on demand, in us-east-1, in US dollars; traffic and requests are extra.
const PricesDate = "2025-07"

const hoursAMonth = 730

const (
	priceNATGateway      = 0.045 * hoursAMonth
	pricePublicAddress   = 0.005 * hoursAMonth
	priceLoadBalancer    = 0.0225 * hoursAMonth
	priceClassicBalancer = 0.025 * hoursAMonth
	priceHostedZone      = 0.50
	priceFargateCPU      = 0.04048 * hoursAMonth  // for one vCPU
	priceFargateMemory   = 0.004445 * hoursAMonth // for one GiB
	priceLogStorage      = 0.03                   // for one GiB
)

// priceVolume is for one GiB.
var priceVolume = map[string]float64{"gp3": 0.08, "gp2": 0.10, "io1": 0.125, "io2": 0.125, "st1": 0.045, "sc1": 0.015, "standard": 0.05}

func volumePrice(volumeType string, gib, iops, throughput int32) float64 {
	price := priceVolume[volumeType] * float64(gib)
	switch volumeType {
	case "io1", "io2":
		price += 0.065 * float64(iops)
	case "gp3":
		price += 0.005*float64(max(0, iops-3000)) + 0.04*float64(max(0, throughput-125))
	}
	return price
}

// priceLarge is an hour of Linux on a "large" of each class of instance, at
// the rate of its fifth generation (t3 for t). Other generations are close.
var priceLarge = map[byte]float64{'t': 0.0832, 'm': 0.096, 'c': 0.085, 'r': 0.126, 'i': 0.156, 'g': 0.263}

// instancePrice estimates from class and size, which price scales with. An unknown one costs 0.
func instancePrice(instanceType string) float64 {
	class, size, _ := strings.Cut(instanceType, ".")
	if class == "" {
		return 0
	}
	scale := map[string]float64{"nano": 1.0 / 16, "micro": 1.0 / 8, "small": 1.0 / 4, "medium": 1.0 / 2, "large": 1, "xlarge": 2}[size]
	if times, err := strconv.Atoi(strings.TrimSuffix(size, "xlarge")); err == nil {
		scale = 2 * float64(times)
	}
	return priceLarge[class[0]] * scale * hoursAMonth
}
