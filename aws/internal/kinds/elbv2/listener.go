package elbv2

import (
	"fmt"
	"slices"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type listener struct {
	types.Listener
	VpcId             *string
	ExtraCertificates []types.Certificate
	// OfDualstackNLB means that the listener is on a dual-stack NLB, and so can have rules although it is not HTTP.
	OfDualstackNLB bool
	Settings       settings
	// Changes holds the batches of settings that a restore still has to apply.
	Changes []settings

	hadQuery bool // see withoutQueries
}

func (l listener) label() string {
	return fmt.Sprintf("%s:%d on %s", l.Protocol, val.Of(l.Port), balancerName(val.Str(l.LoadBalancerArn)))
}

func (l listener) speaksHTTP() bool { return strings.HasPrefix(string(l.Protocol), "HTTP") }

// listenerOn is a listener's alias, for links from resources that know only its load balancer and port.
func listenerOn(balancer string, port int32) string { return fmt.Sprintf("%s port %d", balancer, port) }

var listeners = kind.Each(kind.Near(balancers, func(b balancer) *string { return b.VpcId }), (*elb.Client).DescribeListeners,
	func(b balancer) *elb.DescribeListenersInput {
		return &elb.DescribeListenersInput{LoadBalancerArn: b.LoadBalancerArn, PageSize: page}
	},
	func(b balancer, out *elb.DescribeListenersOutput) []listener {
		return val.Map(out.Listeners, func(l types.Listener) listener {
			found := listener{Listener: l, VpcId: b.VpcId, OfDualstackNLB: b.dualstackNLB()}
			found.DefaultActions, found.hadQuery = withoutQueries(l.DefaultActions)
			return found
		})
	})

var _ = kind.Register(kind.Spec[listener]{
	Kind: graph.Kind{Name: "listener", Noun: "listener", Indexed: true, Plumbing: true,
		Lag: "its load balancer was still a registered target, or still draining, in a target group that has let go since"},
	Known: kind.Known{ARNs: "elasticloadbalancing:listener", Terraform: "aws_lb_listener", Stack: "AWS::ElasticLoadBalancingV2::Listener"},
	List:  listeners,
	Find: kind.Under(balancers, func(l listener) balancer {
		b := types.LoadBalancer{LoadBalancerArn: l.LoadBalancerArn, VpcId: l.VpcId}
		if l.OfDualstackNLB {
			b.Type, b.IpAddressType = types.LoadBalancerTypeEnumNetwork, types.IpAddressTypeDualstack
		}
		return balancer{LoadBalancer: b}
	}),
	Holders: listenersAround,
	Tags:    tags,
	Retag:   retag,
	// A listener's description shows only its default certificate.
	Details: kind.Shows("certificates", kind.Get((*elb.Client).DescribeListenerCertificates,
		func(l listener) *elb.DescribeListenerCertificatesInput {
			return val.When(len(l.Certificates) > 0, elb.DescribeListenerCertificatesInput{ListenerArn: l.ListenerArn})
		},
		func(l *listener, out *elb.DescribeListenerCertificatesOutput) {
			l.ExtraCertificates = append(l.ExtraCertificates, out.Certificates...)
		}), ref.Certificate),
	Secrets: actionSecrets,
	Describe: func(d *kind.Draft, l listener) {
		d.ID, d.ARN, d.Name, d.VPC = val.Str(l.ListenerArn), val.Str(l.ListenerArn), l.label(), val.Str(l.VpcId)
		d.Alias(listenerOn(val.Str(l.LoadBalancerArn), val.Of(l.Port)))
		d.Closed = l.closed()
		d.WouldLack(l.hadQuery, lacksQuery)
		describeActions(d, l, l.DefaultActions)
	},
	Price: kind.Free[listener],
	Links: kind.All(
		kind.PartOf(ref.LoadBalancer, "LoadBalancerArn", func(l listener) []string { return val.Strs(l.LoadBalancerArn) }),
		kind.Within(func(l listener) []types.Action { return l.DefaultActions }, actionLinks("DefaultActions")),
		kind.Blocks(ref.Certificate, "Certificates", "{a} serves {b}", func(l listener) []string {
			return val.Map(slices.Concat(l.Certificates, l.ExtraCertificates), func(c types.Certificate) string { return val.Str(c.CertificateArn) })
		}, kind.Code("ResourceInUseException")),
	),
	Delete: kind.Do((*elb.Client).DeleteListener, func(l listener) *elb.DeleteListenerInput {
		return &elb.DeleteListenerInput{ListenerArn: l.ListenerArn}
	}),
	Restore: restoreListener,
})
