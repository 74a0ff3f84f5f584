package kind

import (
	"regexp"

	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// hosts recognises a resource by the host name that AWS gave it. The capture group is the resource's id or alias.
var hosts = []struct {
	pattern *regexp.Regexp
	kinds   []ref.Kind
}{
	{names.BucketHost, []ref.Kind{ref.S3Bucket}},
	{regexp.MustCompile(`^(\w+)\.execute-api\.`), []ref.Kind{ref.RESTAPI, ref.HTTPAPI}},
	{regexp.MustCompile(`^(?:dualstack\.)?(.+\.elb\..*amazonaws\.com(?:\.cn)?)$`), []ref.Kind{ref.LoadBalancer, ref.ClassicLoadBalancer}},
	{regexp.MustCompile(`^(\w+\.cloudfront\.net)$`), []ref.Kind{ref.CloudFrontDistribution}},
	{regexp.MustCompile(`^(.+)$`), []ref.Kind{ref.APIDomain}},
}

// UsesHosts links to the buckets, APIs, load balancers and distributions that some host names belong to.
func UsesHosts[T any](field, why string, names func(T) []string) Links[T] {
	return Links[T]{byHost(field, why, onItem(names))}
}

func byHost(field, why string, names func(item) []string) []link {
	shape := Shape{Link: graph.Link{Relation: graph.Uses, Field: field, Why: why}}
	for _, host := range hosts {
		shape.Kinds = append(shape.Kinds, host.kinds...)
	}
	return []link{{shape, func(_ *Draft, it item, s Shape) []graph.Link { return val.Flat(names(it), s.toHost) }}}
}

func (s Shape) toHost(name string) []graph.Link {
	for _, host := range hosts {
		match := host.pattern.FindStringSubmatch(ref.DNSName(&name))
		if match != nil {
			return val.Flat(host.kinds, func(to ref.Kind) []graph.Link { return s.To(to, match[1]) })
		}
	}
	return nil
}
