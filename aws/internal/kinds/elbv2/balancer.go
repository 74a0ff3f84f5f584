package elbv2

import (
	"cmp"
	"slices"
	"strings"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type balancer struct {
	types.LoadBalancer
	DeletionProtection bool
	Settings           settings
	// Cluster is the EKS Auto Mode cluster that created the load balancer.
	Cluster string
	// ReservedUnits is the load balancer's reserved capacity.
	ReservedUnits int32
	// Changes holds the batches of settings that a restore still has to apply.
	Changes []settings
}

const protectionAttribute = "deletion_protection.enabled"

var balancers = kind.ListWrapped[balancer]((*elb.Client).DescribeLoadBalancers, &elb.DescribeLoadBalancersInput{PageSize: page})

func balancerSettings(out *elb.DescribeLoadBalancerAttributesOutput) settings {
	return settingsOf(out.Attributes, func(a types.LoadBalancerAttribute) (key, value *string) { return a.Key, a.Value })
}

var readSettings = kind.Get((*elb.Client).DescribeLoadBalancerAttributes,
	func(b balancer) *elb.DescribeLoadBalancerAttributesInput {
		return val.When(b.Settings == nil, elb.DescribeLoadBalancerAttributesInput{LoadBalancerArn: b.LoadBalancerArn})
	},
	func(b *balancer, out *elb.DescribeLoadBalancerAttributesOutput) {
		b.Settings = balancerSettings(out)
		b.DeletionProtection = strings.EqualFold(b.Settings[protectionAttribute], "true")
	})

var _ = kind.Register(kind.Spec[balancer]{
	Kind: graph.Kind{Name: "load-balancer", Noun: "load balancer", Serves: true, Interfaces: true, Indexed: true,
		Differs: []string{"State.Reason", "LoadBalancerAddresses.IpAddress"}},
	Known: kind.Known{ARNs: "elasticloadbalancing:loadbalancer/*/**", Terraform: "aws_lb",
		Stack: "AWS::ElasticLoadBalancingV2::LoadBalancer", Words: "lb alb nlb"},
	List:  balancers,
	Tags:  tags,
	Retag: retag,
	Details: kind.Details(
		kind.Shows("attributes", kind.IfAbout(ref.S3Bucket, readSettings), ref.S3Bucket),
		kind.Shows("cluster tag", kind.NewDetail(readCluster, api.For((*elb.Client).DescribeTags)), ref.EKSCluster),
	),
	Late: readSettings,
	Describe: func(d *kind.Draft, b balancer) {
		d.ID, d.ARN, d.Name = val.Str(b.LoadBalancerArn), val.Str(b.LoadBalancerArn), val.Str(b.LoadBalancerName)
		d.VPC, d.Created = val.Str(b.VpcId), val.Of(b.CreatedTime)
		d.OrphanRule = &graph.OrphanRule{Reason: "it has no targets", Unless: ref.TargetRegistration.String()}
		d.Alias(val.Tail(d.ARN, ":loadbalancer/"), ref.DNSName(b.DNSName))
		d.CalledInText(ref.DNSName(b.DNSName))
		d.Fact("type", string(b.Type))
		d.Fact("scheme", string(b.Scheme))
		d.Fact("status", string(val.Of(b.State).Code))
		d.WouldLack(b.ReservedUnits > 0, "its reserved capacity")
		if b.DeletionProtection {
			d.Protection = protectionAttribute
		}
	},
	Price: func(b balancer) kind.Cost {
		if b.Type == types.LoadBalancerTypeEnumGateway {
			return kind.Charged("LoadBalancerUsage", float64(max(1, len(b.AvailabilityZones))), 0.0125*price.HoursAMonth)
		}
		return kind.Charged("LoadBalancerUsage", 1, 0.0225*price.HoursAMonth)
	},
	Billed: kind.Billed(kind.Hours("LoadBalancerUsage", ""), kind.Traffic("LCUUsage"), kind.Uncounted("ReservedLCUUsage")),
	Links: kind.All(
		kind.InNetwork("AvailabilityZones", func(b balancer) kind.Network {
			return kind.Network{Subnets: val.Map(b.mappings(), func(m types.SubnetMapping) string { return val.Str(m.SubnetId) }),
				Groups: b.SecurityGroups}
		}),
		kind.Public("Scheme", func(b balancer) bool { return b.Scheme == types.LoadBalancerSchemeEnumInternetFacing }),
		kind.Blocks(ref.ElasticIP, "LoadBalancerAddresses", "{a} holds {b}", balancer.allocations, kind.Code("AuthFailure")),
		kind.Uses(ref.S3Bucket, "Attributes", "{a} writes its logs to {b}", balancer.logBuckets, kind.Loose),
		kind.PartOf(ref.EKSCluster, "Tags", func(b balancer) []string { return []string{b.Cluster} }),
	),
	Makes:     kind.Makes(`^ELB ((?:app|net|gwy)/.+)`, time.Minute),
	Mentioned: true,
	Activity:  balancerActivity,
	Unprotect: setProtection("false"),
	Delete: kind.Do((*elb.Client).DeleteLoadBalancer, func(b balancer) *elb.DeleteLoadBalancerInput {
		return &elb.DeleteLoadBalancerInput{LoadBalancerArn: b.LoadBalancerArn}
	}),
	Restore: restoreBalancer,
	Mend:    kind.Mend[balancer]{Protect: setProtection("true")},
	Watch:   "elbv2 describe-load-balancers --load-balancer-arns {id} --query LoadBalancers[].LoadBalancerArn",
})

// kubernetesTags reads, in batches, the tags of load balancers that Kubernetes may have created. The link to the cluster needs them.
var kubernetesTags = kind.Each(kind.Chunks(kind.Expand(balancers, arnIfOfKubernetes), 20), (*elb.Client).DescribeTags,
	func(arns []string) *elb.DescribeTagsInput { return &elb.DescribeTagsInput{ResourceArns: arns} },
	func(_ []string, out *elb.DescribeTagsOutput) []types.TagDescription { return out.TagDescriptions })

func arnIfOfKubernetes(b balancer) []string {
	return val.One(val.When(ofKubernetes(val.Str(b.LoadBalancerName)), val.Str(b.LoadBalancerArn)))
}

func readCluster(l *kind.Look, b *balancer) error {
	own := arnIfOfKubernetes(*b)
	if len(own) == 0 {
		return nil
	}
	isOwn := func(t types.TagDescription) bool { return val.Str(t.ResourceArn) == own[0] }
	all, err := kind.Fetch(l, kubernetesTags)
	if err == nil && !slices.ContainsFunc(all, isOwn) { // a just-deleted load balancer fails its whole batch
		var out *elb.DescribeTagsOutput
		out, err = api.Call(l.Ctx, l.Site, (*elb.Client).DescribeTags, &elb.DescribeTagsInput{ResourceArns: own})
		all = val.Of(out).TagDescriptions
	}
	for _, described := range val.Where(all, isOwn) {
		b.Cluster = cmp.Or(kind.TagsOf(described)[ref.AutoModeTag], b.Cluster)
	}
	return api.UnlessGone(err)
}

func setProtection(to string) kind.Write[balancer] {
	return kind.Do((*elb.Client).ModifyLoadBalancerAttributes, func(b balancer) *elb.ModifyLoadBalancerAttributesInput {
		return b.changing(settings{protectionAttribute: to})
	})
}

func (b balancer) changing(changes settings) *elb.ModifyLoadBalancerAttributesInput {
	return &elb.ModifyLoadBalancerAttributesInput{LoadBalancerArn: b.LoadBalancerArn, Attributes: kind.TagList(changes, balancerAttribute)}
}

func balancerAttribute(key, value *string) types.LoadBalancerAttribute {
	return types.LoadBalancerAttribute{Key: key, Value: value}
}

func (b balancer) dualstackNLB() bool {
	return b.Type == types.LoadBalancerTypeEnumNetwork && b.IpAddressType == types.IpAddressTypeDualstack
}

func (b balancer) mappings() []types.SubnetMapping {
	return val.Map(b.AvailabilityZones, func(zone types.AvailabilityZone) types.SubnetMapping {
		mapping := types.SubnetMapping{SubnetId: zone.SubnetId}
		for _, a := range zone.LoadBalancerAddresses {
			mapping.AllocationId = cmp.Or(mapping.AllocationId, a.AllocationId)
			if b.Scheme == types.LoadBalancerSchemeEnumInternal {
				mapping.PrivateIPv4Address = cmp.Or(mapping.PrivateIPv4Address, a.PrivateIPv4Address)
			}
		}
		return mapping
	})
}

func (b balancer) allocations() []string {
	return val.Flat(b.AvailabilityZones, func(zone types.AvailabilityZone) []string {
		return val.Map(zone.LoadBalancerAddresses, func(a types.LoadBalancerAddress) string { return val.Str(a.AllocationId) })
	})
}

// logBuckets returns the buckets of the enabled logs. A disabled log may still name a bucket.
func (b balancer) logBuckets() []string {
	var buckets []string
	for _, log := range []string{"access_logs", "connection_logs", "health_check_logs"} {
		if strings.EqualFold(b.Settings[log+".s3.enabled"], "true") {
			buckets = append(buckets, b.Settings[log+".s3.bucket"])
		}
	}
	return buckets
}

// balancerActivity counts connections, since the count of requests leaves out redirects and fixed responses.
func balancerActivity(r *graph.Resource, b balancer) kind.Gauge {
	gauge := kind.Gauge{Dimensions: map[string]string{"LoadBalancer": val.Tail(r.ID, ":loadbalancer/")}}
	gauge.Metrics = []kind.Metric{{Name: "NewFlowCount", Noun: "connection"}, {Name: "ProcessedBytes", Noun: "byte"}}
	switch b.Type {
	case types.LoadBalancerTypeEnumNetwork:
		gauge.Namespace = "AWS/NetworkELB"
	case types.LoadBalancerTypeEnumGateway:
		gauge.Namespace = "AWS/GatewayELB"
	default:
		gauge.Namespace = "AWS/ApplicationELB"
		gauge.Metrics = []kind.Metric{
			{Name: "NewConnectionCount", Noun: "connection", SilentWhenIdle: true},
			{Name: "RequestCount", Noun: "request", SilentWhenIdle: true},
			{Name: "ProcessedBytes", Noun: "byte", SilentWhenIdle: true},
		}
	}
	return gauge
}
