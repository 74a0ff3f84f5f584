package elb

import (
	"strconv"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type balancer struct {
	types.LoadBalancerDescription
	Attributes         *types.LoadBalancerAttributes
	PolicyDescriptions []types.PolicyDescription
}

var readAttributes = kind.Get((*elb.Client).DescribeLoadBalancerAttributes,
	func(b balancer) *elb.DescribeLoadBalancerAttributesInput {
		return val.When(b.Attributes == nil, elb.DescribeLoadBalancerAttributesInput{LoadBalancerName: b.LoadBalancerName})
	},
	func(b *balancer, out *elb.DescribeLoadBalancerAttributesOutput) {
		b.Attributes = out.LoadBalancerAttributes
	})

var _ = kind.Register(kind.Spec[balancer]{
	Kind: graph.Kind{Name: "classic-load-balancer", Noun: "classic load balancer", Serves: true, Interfaces: true, Indexed: true,
		NewHost: true,
		Quota:   "load-balancer", Differs: []string{"CanonicalHostedZoneName"}},
	Known: kind.Known{ARNs: "elasticloadbalancing:loadbalancer/*", Terraform: "aws_elb", Stack: "AWS::ElasticLoadBalancing::LoadBalancer",
		Words: "elb elbclassicloadbalancer elasticloadbalancingloadbalancer"},
	List: kind.ListWrapped[balancer]((*elb.Client).DescribeLoadBalancers, &elb.DescribeLoadBalancersInput{PageSize: new(int32(400))}),
	Tags: kind.TagsInBatches(20, (*elb.Client).DescribeTags,
		func(names []string) *elb.DescribeTagsInput { return &elb.DescribeTagsInput{LoadBalancerNames: names} },
		func(out *elb.DescribeTagsOutput) []types.TagDescription { return out.TagDescriptions },
		func(t types.TagDescription) *string { return t.LoadBalancerName }),
	Details: kind.Shows("attributes", kind.IfAbout(ref.S3Bucket, readAttributes), ref.S3Bucket),
	// This repeats one of its SecurityGroups, by a name that other VPCs have too.
	Provenance: []string{"SourceSecurityGroup"},
	Describe: func(d *kind.Draft, b balancer) {
		d.Is(b.LoadBalancerName, "elasticloadbalancing", "loadbalancer/")
		d.Name, d.VPC, d.Created = d.ID, val.Str(b.VPCId), val.Of(b.CreatedTime)
		d.Alias(ref.DNSName(b.DNSName))
		d.CalledInText(ref.DNSName(b.DNSName))
		d.Fact("scheme", val.Str(b.Scheme))
		d.Fact("targets", strconv.Itoa(len(b.Instances)))
		if len(b.Instances) == 0 {
			d.Orphan("it has no targets")
		}
	},
	Price:  func(balancer) kind.Cost { return kind.Charged("LoadBalancerUsage", 1, 0.025*price.HoursAMonth) },
	Billed: kind.Billed(kind.Hours("LoadBalancerUsage", "load balancer"), kind.Traffic("DataProcessing-Bytes")),
	Links: kind.All(
		kind.InNetwork("Subnets", func(b balancer) kind.Network { return kind.Network{Subnets: b.Subnets, Groups: b.SecurityGroups} }),
		kind.Public("Scheme", func(b balancer) bool { return val.Str(b.Scheme) == "internet-facing" }),
		kind.Blocks(ref.Certificate, "SSLCertificateId", "{a} serves {b}", func(b balancer) []string {
			return val.Map(b.listeners(), func(l types.Listener) string { return val.Str(l.SSLCertificateId) })
		}, kind.Code("ResourceInUseException")),
		kind.Uses(ref.Instance, "Instances", "{a} sends traffic to {b}", func(b balancer) []string {
			return val.Map(b.Instances, func(i types.Instance) string { return val.Str(i.InstanceId) })
		}, kind.Loose),
		kind.When(func(b balancer) bool { return b.accessLog().Enabled },
			kind.Uses(ref.S3Bucket, "AccessLog", "{a} writes its logs to {b}",
				func(b balancer) []string { return val.Strs(b.accessLog().S3BucketName) }, kind.Loose)),
	),
	Makes:     kind.Makes(`^ELB ([^/]+)$`, time.Minute),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ balancer) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/ELB", Dimensions: map[string]string{"LoadBalancerName": r.ID}, Metrics: []kind.Metric{
			{Name: "RequestCount", Noun: "request", SilentWhenIdle: true, IdleUpTo: 99}, // Trusted Advisor's threshold
		}}
	},
	Delete: kind.Do((*elb.Client).DeleteLoadBalancer, func(b balancer) *elb.DeleteLoadBalancerInput {
		return &elb.DeleteLoadBalancerInput{LoadBalancerName: b.LoadBalancerName}
	}),
	Restore: restore,
	Retag: kind.RetagWith(
		(*elb.Client).AddTags, func(r *graph.Resource, tags map[string]string) *elb.AddTagsInput {
			list := kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
			return &elb.AddTagsInput{LoadBalancerNames: []string{r.ID}, Tags: list}
		},
		(*elb.Client).RemoveTags, func(r *graph.Resource, keys []string) *elb.RemoveTagsInput {
			list := val.Map(keys, func(key string) types.TagKeyOnly { return types.TagKeyOnly{Key: &key} })
			return &elb.RemoveTagsInput{LoadBalancerNames: []string{r.ID}, Tags: list}
		}),
})

func (b balancer) accessLog() types.AccessLog { return val.Of(val.Of(b.Attributes).AccessLog) }

func (b balancer) listeners() []types.Listener {
	return val.Map(b.ListenerDescriptions, func(l types.ListenerDescription) types.Listener { return val.Of(l.Listener) })
}
