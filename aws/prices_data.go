package aws

import "strings"

const (
	priceAlarm          = 0.10
	priceCompositeAlarm = 0.50
	priceKey            = 1.00
	priceSecret         = 0.40
	priceReadUnit       = 0.00013 * hoursAMonth
	priceWriteUnit      = 0.00065 * hoursAMonth
	priceServerlessMSK  = 0.75 * hoursAMonth
)

// These are for one GiB.
const (
	priceDBStorage      = 0.115
	priceDBBackup       = 0.095
	priceClusterBackup  = 0.021
	priceTableStorage   = 0.25
	priceImageStorage   = 0.10
	priceBrokerStorage  = 0.10
	priceSearchStorage  = 0.122
	priceFileStorage    = 0.30
	priceInfrequentFile = 0.016
)

// nodePrices is an hour of a "large" of each class, as priceLarge is for instances.
type nodePrices map[byte]float64

var (
	priceDBNode     = nodePrices{'t': 0.136, 'm': 0.171, 'r': 0.24} // MySQL; licences are extra
	priceCacheNode  = nodePrices{'t': 0.136, 'm': 0.156, 'r': 0.216}
	priceSearchNode = nodePrices{'t': 0.146, 'm': 0.142, 'c': 0.125, 'r': 0.186}
	priceBroker     = nodePrices{'t': 0.1824, 'm': 0.21}
)

// monthly estimates a node type such as db.m5.large or m5.large.search. An unknown one costs 0.
func (p nodePrices) monthly(nodeType string) float64 {
	part := strings.Split(strings.TrimSuffix(nodeType, ".search"), ".")
	if len(part) < 2 || part[len(part)-2] == "" {
		return 0
	}
	class, size := part[len(part)-2], part[len(part)-1]
	return p[class[0]] * instancePrice("m."+size) / priceLarge['m']
}

// priceRedshiftNode is for an hour.
var priceRedshiftNode = map[string]float64{
	"dc2.large": 0.25, "dc2.8xlarge": 4.80, "ra3.large": 0.543, "ra3.xlplus": 1.086, "ra3.4xlarge": 3.26, "ra3.16xlarge": 13.04,
}

func inGiB(bytes int64) float64 { return float64(bytes) / (1 << 30) }
