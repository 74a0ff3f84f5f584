package route53

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// hosts maps a piece of a host name to the kinds that may have such a name as an alias.
var hosts = []struct {
	piece string
	kinds []ref.Kind
}{
	{".execute-api.", []ref.Kind{ref.APIDomain}},
	{".cloudfront.net", []ref.Kind{ref.APIDomain, ref.CloudFrontDistribution, ref.UserPoolDomain}},
	{".rds.amazonaws.com", []ref.Kind{ref.DBInstance, ref.DBCluster, ref.DBProxy}},
	{".docdb.amazonaws.com", []ref.Kind{ref.DBInstance, ref.DBCluster}},
	{".neptune.amazonaws.com", []ref.Kind{ref.DBInstance, ref.DBCluster}},
	{".cache.amazonaws.com", []ref.Kind{ref.CacheCluster, ref.CacheReplicationGroup}},
	{".es.amazonaws.com", []ref.Kind{ref.OpenSearchDomain}},
	{".redshift.amazonaws.com", []ref.Kind{ref.RedshiftCluster}},
}

var (
	balancerHost = regexp.MustCompile(`\.(?:([a-z0-9-]+)\.elb|elb\.([a-z0-9-]+))\.amazonaws\.com(?:\.cn)?$`)
	endpointHost = regexp.MustCompile(`(?:^|\.)(vpce-[0-9a-f]+)-.*\.vpce\.amazonaws\.com`)
	bucketHost   = regexp.MustCompile(`(?:^|\.)s3(?:-website)?(?:[.-][a-z0-9-]+)?\.amazonaws\.com(?:\.cn)?$`)
)

var pointsAt = kind.Custom(
	kind.Shape{Link: graph.Link{Relation: graph.Uses, Why: "{a} points at {b}", InDelete: graph.InDelete{Sweep: graph.SweepA}},
		Kinds: targetKinds()},
	func(_ *kind.Draft, r record, s kind.Shape) []graph.Link {
		return val.Flat(r.targets(), func(target string) []graph.Link { return r.linksTo(target, s) })
	})

func targetKinds() []ref.Kind {
	kinds := []ref.Kind{ref.LoadBalancer, ref.ClassicLoadBalancer, ref.ElasticIP, ref.VPCEndpoint, ref.S3Bucket, ref.HostedZone, ref.DNSRecord}
	for _, host := range hosts {
		kinds = append(kinds, host.kinds...)
	}
	return kinds
}

func (r record) linksTo(target string, s kind.Shape) []graph.Link {
	s.Field = "ResourceRecords"
	switch {
	case r.AliasTarget != nil || r.Type == types.RRTypeCname:
		s.Field = "AliasTarget"
		return r.linksToHost(target, s)
	case r.Type == types.RRTypeA:
		return s.To(ref.ElasticIP, target)
	case r.Type == types.RRTypeNs:
		// A delegation that outlives its zone lets whoever next gets those name servers answer for the name.
		s.Why = "{a} delegates to {b}"
		return s.To(ref.HostedZone, servedBy(ref.DNSName(r.Name), target))
	}
	return nil
}

func (r record) linksToHost(target string, s kind.Shape) []graph.Link {
	balancer, endpoint := balancerHost.FindStringSubmatch(target), endpointHost.FindStringSubmatch(target)
	switch {
	case balancer != nil:
		s.Dangling, s.MayExist = "it points at a load balancer that this account no longer has, "+target, "that may be in another account"
		host := strings.TrimPrefix(target, "dualstack.")
		links := append(s.To(ref.LoadBalancer, host), s.To(ref.ClassicLoadBalancer, host)...)
		for i := range links {
			links[i].To.Region = cmp.Or(balancer[1], balancer[2])
		}
		return links
	case strings.HasSuffix(target, ".acm-validations.aws"):
		return nil // an ACM validation record points at no resource
	case endpoint != nil:
		return s.To(ref.VPCEndpoint, endpoint[1])
	case bucketHost.MatchString(target):
		// S3 picks the bucket by the requested host name, not by the record's target.
		return s.To(ref.S3Bucket, ref.DNSName(r.Name))
	}
	for _, host := range hosts {
		if strings.Contains(target, host.piece) {
			return val.Flat(host.kinds, func(to ref.Kind) []graph.Link { return s.To(to, target) })
		}
	}
	// Records that point at each other can be deleted in any order.
	s.Loose = true
	return s.To(ref.DNSRecord, ref.RecordNamed(target))
}
