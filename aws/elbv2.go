package aws

import (
	"fmt"
	"slices"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/graph"
)

var elbPage = new(int32(400))

const resourceInUse = "ResourceInUse"

var elbTags = tagsInBatches(20, (*elb.Client).DescribeTags,
	func(arns []string) *elb.DescribeTagsInput { return &elb.DescribeTagsInput{ResourceArns: arns} },
	func(out *elb.DescribeTagsOutput) []types.TagDescription { return out.TagDescriptions },
	func(t types.TagDescription) *string { return t.ResourceArn })

type balancer struct {
	types.LoadBalancer
	DeletionProtection bool
}

const protectionAttribute = "deletion_protection.enabled"

var balancers = listBy((*elb.Client).DescribeLoadBalancers, &elb.DescribeLoadBalancersInput{PageSize: elbPage}, func(out *elb.DescribeLoadBalancersOutput) []balancer {
	return mapped(out.LoadBalancers, func(b types.LoadBalancer) balancer { return balancer{LoadBalancer: b} })
})

var _ = register(kind[balancer]{
	Kind: graph.Kind{Name: "load-balancer", Noun: "load balancer", Indexed: true, Interfaces: true,
		Touches: words("subnet security-group elastic-ip internet-gateway-attachment")},
	List: balancers,
	Tags: elbTags,
	Late: details(get((*elb.Client).DescribeLoadBalancerAttributes,
		func(b balancer) *elb.DescribeLoadBalancerAttributesInput {
			return &elb.DescribeLoadBalancerAttributesInput{LoadBalancerArn: b.LoadBalancerArn}
		},
		func(b *balancer, out *elb.DescribeLoadBalancerAttributesOutput) {
			b.DeletionProtection = slices.ContainsFunc(out.Attributes, func(a types.LoadBalancerAttribute) bool {
				return str(a.Key) == protectionAttribute && strings.EqualFold(str(a.Value), "true")
			})
		})),
	Describe: func(d *draft, b balancer) {
		d.ID, d.ARN, d.Name = str(b.LoadBalancerArn), str(b.LoadBalancerArn), str(b.LoadBalancerName)
		d.VPC, d.Created, d.Monthly = str(b.VpcId), val(b.CreatedTime), priceLoadBalancer
		d.Idle = &graph.Idle{Reason: "it has no targets", Unless: "target-registration"}
		d.alias(tail(d.ARN, ":loadbalancer/"), strings.ToLower(str(b.DNSName)))
		if b.DeletionProtection {
			d.Protection = protectionAttribute
		}
		d.inNetwork("AvailabilityZones", mapped(b.AvailabilityZones, func(z types.AvailabilityZone) string { return str(z.SubnetId) }), b.SecurityGroups)
		if b.Scheme == types.LoadBalancerSchemeEnumInternetFacing {
			d.public("Scheme")
		}
		for _, zone := range b.AvailabilityZones {
			for _, a := range zone.LoadBalancerAddresses {
				d.blocks("elastic-ip", "{a} holds {b}", "LoadBalancerAddresses", str(a.AllocationId)).code("AuthFailure")
			}
		}
	},
	Unprotect: writes(do((*elb.Client).ModifyLoadBalancerAttributes, func(b balancer) *elb.ModifyLoadBalancerAttributesInput {
		return &elb.ModifyLoadBalancerAttributesInput{LoadBalancerArn: b.LoadBalancerArn,
			Attributes: []types.LoadBalancerAttribute{{Key: new(protectionAttribute), Value: new("false")}}}
	})),
	Delete: writes(do((*elb.Client).DeleteLoadBalancer, func(b balancer) *elb.DeleteLoadBalancerInput {
		return &elb.DeleteLoadBalancerInput{LoadBalancerArn: b.LoadBalancerArn}
	})),
	Watch: "elbv2 describe-load-balancers --load-balancer-arns {id} --query LoadBalancers[].LoadBalancerArn",
})

// balancerOf returns the ARN of the load balancer that a listener's or rule's ARN is under.
func balancerOf(arn string) string {
	part := strings.Split(arn, "/")
	if len(part) < 4 {
		return ""
	}
	return part[0][:strings.LastIndex(part[0], ":")+1] + "loadbalancer/" + strings.Join(part[1:4], "/")
}

// balancerName reads a name from an ARN such as ...:loadbalancer/app/NAME/ID.
func balancerName(arn string) string {
	if part := strings.Split(arn, "/"); len(part) > 2 {
		return part[2]
	}
	return arn
}

type listener struct {
	types.Listener
	VpcId             *string
	ExtraCertificates []types.Certificate
}

func (l listener) label() string {
	return fmt.Sprintf("%s:%d on %s", l.Protocol, val(l.Port), balancerName(str(l.LoadBalancerArn)))
}

// listenerOn is the alias of a listener for those that know its load balancer and port.
func listenerOn(balancer string, port int32) string { return fmt.Sprintf("%s port %d", balancer, port) }

var listeners = each(near(balancers, func(b balancer) *string { return b.VpcId }), (*elb.Client).DescribeListeners,
	func(b balancer) *elb.DescribeListenersInput {
		return &elb.DescribeListenersInput{LoadBalancerArn: b.LoadBalancerArn, PageSize: elbPage}
	},
	func(b balancer, out *elb.DescribeListenersOutput) []listener {
		return mapped(out.Listeners, func(l types.Listener) listener { return listener{Listener: l, VpcId: b.VpcId} })
	})

var _ = register(kind[listener]{
	Kind:   graph.Kind{Name: "listener", Noun: "listener", Indexed: true, Touches: words("load-balancer target-group certificate")},
	Within: words("load-balancer"),
	List:   listeners,
	Find: under(balancers, func(l listener) balancer {
		return balancer{LoadBalancer: types.LoadBalancer{LoadBalancerArn: l.LoadBalancerArn, VpcId: l.VpcId}}
	}),
	Tags: elbTags,
	// A listener's description shows only its default certificate.
	Details: details(get((*elb.Client).DescribeListenerCertificates,
		func(l listener) *elb.DescribeListenerCertificatesInput {
			return when(len(l.Certificates) > 0, elb.DescribeListenerCertificatesInput{ListenerArn: l.ListenerArn})
		},
		func(l *listener, out *elb.DescribeListenerCertificatesOutput) {
			l.ExtraCertificates = append(l.ExtraCertificates, out.Certificates...)
		})),
	Describe: func(d *draft, l listener) {
		d.ID, d.ARN, d.Name, d.VPC = str(l.ListenerArn), str(l.ListenerArn), l.label(), str(l.VpcId)
		d.alias(listenerOn(str(l.LoadBalancerArn), val(l.Port)))
		d.partOf("load-balancer", "LoadBalancerArn", str(l.LoadBalancerArn))
		d.forwards("DefaultActions", l.DefaultActions)
		for _, c := range slices.Concat(l.Certificates, l.ExtraCertificates) {
			d.blocks("certificate", "{a} serves {b}", "Certificates", str(c.CertificateArn)).code("ResourceInUseException")
		}
	},
	Delete: writes(do((*elb.Client).DeleteListener, func(l listener) *elb.DeleteListenerInput { return &elb.DeleteListenerInput{ListenerArn: l.ListenerArn} })),
})

func (d *draft) forwards(field string, actions []types.Action) {
	for _, a := range actions {
		groups := mapped(val(a.ForwardConfig).TargetGroups, func(t types.TargetGroupTuple) string { return str(t.TargetGroupArn) })
		d.blocks("target-group", "{a} forwards to {b}", field, append(groups, str(a.TargetGroupArn))...).code(resourceInUse)
	}
}

type listenerRule struct {
	types.Rule
	Listener listener
}

var _ = register(kind[listenerRule]{
	Kind:   graph.Kind{Name: "listener-rule", Noun: "listener rule", Indexed: true, Touches: words("listener target-group")},
	Within: words("listener"),
	List: each(listeners, (*elb.Client).DescribeRules,
		func(l listener) *elb.DescribeRulesInput {
			return when(strings.HasPrefix(string(l.Protocol), "HTTP"), elb.DescribeRulesInput{ListenerArn: l.ListenerArn, PageSize: elbPage})
		},
		func(l listener, out *elb.DescribeRulesOutput) []listenerRule {
			l.DefaultActions, l.Certificates = nil, nil
			return mapped(out.Rules, func(r types.Rule) listenerRule { return listenerRule{r, l} })
		}),
	Find: under(listeners, func(r listenerRule) listener { return r.Listener }),
	Tags: elbTags,
	Describe: func(d *draft, r listenerRule) {
		d.ID, d.ARN, d.Name, d.VPC = str(r.RuleArn), str(r.RuleArn), str(r.Priority)+" of "+r.Listener.label(), str(r.Listener.VpcId)
		d.gone = val(r.IsDefault) // that one is the listener itself
		d.partOf("listener", "RuleArn", str(r.Listener.ListenerArn))
		d.forwards("Actions", r.Actions)
	},
	Delete: writes(do((*elb.Client).DeleteRule, func(r listenerRule) *elb.DeleteRuleInput { return &elb.DeleteRuleInput{RuleArn: r.RuleArn} })),
})
