package aws

import (
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"unsnarl/graph"
)

var _ = register(kind[types.LoadBalancerDescription]{
	Kind: graph.Kind{Name: "classic-load-balancer", Noun: "classic load balancer", Indexed: true, Interfaces: true,
		Touches: words("subnet security-group internet-gateway-attachment certificate instance")},
	List: list[types.LoadBalancerDescription]((*elb.Client).DescribeLoadBalancers, &elb.DescribeLoadBalancersInput{PageSize: elbPage}),
	Tags: tagsInBatches(20, (*elb.Client).DescribeTags,
		func(names []string) *elb.DescribeTagsInput { return &elb.DescribeTagsInput{LoadBalancerNames: names} },
		func(out *elb.DescribeTagsOutput) []types.TagDescription { return out.TagDescriptions },
		func(t types.TagDescription) *string { return t.LoadBalancerName }),
	Describe: func(d *draft, b types.LoadBalancerDescription) {
		d.is(b.LoadBalancerName, "elasticloadbalancing", "loadbalancer/")
		d.Name, d.VPC, d.Created, d.Monthly = d.ID, str(b.VPCId), val(b.CreatedTime), priceClassicBalancer
		d.alias(strings.ToLower(str(b.DNSName)))
		d.inNetwork("Subnets", b.Subnets, b.SecurityGroups)
		if str(b.Scheme) == "internet-facing" {
			d.public("Scheme")
		}
		for _, l := range b.ListenerDescriptions {
			d.blocks("certificate", "{a} serves {b}", "SSLCertificateId", str(val(l.Listener).SSLCertificateId)).code("ResourceInUseException")
		}
		for _, i := range b.Instances {
			d.uses("instance", "{a} sends traffic to {b}", "Instances", str(i.InstanceId)).loose()
		}
		if len(b.Instances) == 0 {
			d.idle("it has no targets")
		}
	},
	Delete: writes(do((*elb.Client).DeleteLoadBalancer, func(b types.LoadBalancerDescription) *elb.DeleteLoadBalancerInput {
		return &elb.DeleteLoadBalancerInput{LoadBalancerName: b.LoadBalancerName}
	})),
})
