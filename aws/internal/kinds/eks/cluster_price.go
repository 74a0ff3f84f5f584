package eks

import (
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
)

const (
	priceCluster         = 0.10 * price.HoursAMonth
	priceExtendedSupport = 0.50 * price.HoursAMonth // on top of that

	// lastKnownOld is the newest minor version of Kubernetes whose standard support is known to have ended.
	lastKnownOld = 33
)

var versions = kind.List[types.ClusterVersionInformation]((*eks.Client).DescribeClusterVersions,
	&eks.DescribeClusterVersionsInput{IncludeAll: new(true), MaxResults: page})

// readSupport makes one call for all of a region's clusters.
var readSupport = kind.NewDetail(func(l *kind.Look, c *cluster) error {
	if c.registered() {
		return nil
	}
	all, err := kind.Fetch(l, versions)
	for _, v := range all {
		if val.Str(v.ClusterVersion) == val.Str(c.Version) && v.VersionStatus != "" {
			c.Extended = new(v.VersionStatus != types.VersionStatusStandardSupport)
		}
	}
	return err
}, api.For((*eks.Client).DescribeClusterVersions))

// extended reports whether the cluster pays for extended support, and whether that is known.
func (c cluster) extended() (is, known bool) {
	minor, err := strconv.Atoi(strings.TrimPrefix(val.Str(c.Version), "1."))
	switch {
	case c.registered():
		return false, true
	case c.Extended != nil:
		return *c.Extended, true
	case err == nil && minor <= lastKnownOld:
		return true, true
	}
	// Under the standard policy, EKS upgrades a cluster instead.
	return false, val.Of(c.UpgradePolicy).SupportType == types.SupportTypeStandard
}

func (c cluster) price() kind.Cost {
	if c.registered() {
		return kind.Cost{}
	}
	cost := kind.Charged("AmazonEKS-Hours:perCluster", 1, priceCluster)
	switch extended, known := c.extended(); {
	case !known:
		return cost.Plus(kind.ChargedUnread("AmazonEKS-Hours:extendedSupport"))
	case extended:
		return cost.Plus(kind.Charged("AmazonEKS-Hours:extendedSupport", 1, priceExtendedSupport))
	}
	return cost
}
