package elbv2

import (
	"fmt"
	"slices"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type listener struct {
	types.Listener
	VpcId             *string
	ExtraCertificates []types.Certificate
	// OfDualstackNLB means that it can have rules, although it does not speak HTTP.
	OfDualstackNLB bool
	Settings       settings
	// Changes holds, while it is restored, the settings that are still to be made.
	Changes []settings
}

func (l listener) label() string {
	return fmt.Sprintf("%s:%d on %s", l.Protocol, val.Of(l.Port), balancerName(val.Str(l.LoadBalancerArn)))
}

// listenerOn is the alias of a listener for those that know its load balancer and port.
func listenerOn(balancer string, port int32) string { return fmt.Sprintf("%s port %d", balancer, port) }

var listeners = kind.Each(kind.Near(balancers, func(b balancer) *string { return b.VpcId }), (*elb.Client).DescribeListeners,
	func(b balancer) *elb.DescribeListenersInput {
		return &elb.DescribeListenersInput{LoadBalancerArn: b.LoadBalancerArn, PageSize: page}
	},
	func(b balancer, out *elb.DescribeListenersOutput) []listener {
		return val.Map(out.Listeners, func(l types.Listener) listener {
			return listener{Listener: l, VpcId: b.VpcId, OfDualstackNLB: b.dualstackNLB()}
		})
	})

func listenerSettings(out *elb.DescribeListenerAttributesOutput) settings {
	return settingsOf(out.Attributes, func(a types.ListenerAttribute) (key, value *string) { return a.Key, a.Value })
}

func listenerAttribute(key, value *string) types.ListenerAttribute {
	return types.ListenerAttribute{Key: key, Value: value}
}

// hasSettings reports whether AWS keeps attributes for a listener of this protocol.
func (l listener) hasSettings() bool {
	return slices.Contains([]types.ProtocolEnum{"HTTP", "HTTPS", "TCP", "GENEVE"}, l.Protocol)
}

var _ = kind.Register(kind.Spec[listener]{
	Kind:  graph.Kind{Name: "listener", Noun: "listener", Indexed: true, Traits: plumbing},
	Known: kind.Known{ARNs: "elasticloadbalancing:listener", Terraform: "aws_lb_listener", Stack: "AWS::ElasticLoadBalancingV2::Listener"},
	List:  listeners,
	Find: kind.Under(balancers, func(l listener) balancer {
		b := types.LoadBalancer{LoadBalancerArn: l.LoadBalancerArn, VpcId: l.VpcId}
		if l.OfDualstackNLB {
			b.Type, b.IpAddressType = types.LoadBalancerTypeEnumNetwork, types.IpAddressTypeDualstack
		}
		return balancer{LoadBalancer: b}
	}),
	Tags:  tags,
	Retag: retag,
	// A listener's description shows only its default certificate.
	Details: kind.Get((*elb.Client).DescribeListenerCertificates,
		func(l listener) *elb.DescribeListenerCertificatesInput {
			return val.When(len(l.Certificates) > 0, elb.DescribeListenerCertificatesInput{ListenerArn: l.ListenerArn})
		},
		func(l *listener, out *elb.DescribeListenerCertificatesOutput) {
			l.ExtraCertificates = append(l.ExtraCertificates, out.Certificates...)
		}),
	Secrets: actionSecrets,
	Describe: func(d *kind.Draft, l listener) {
		d.ID, d.ARN, d.Name, d.VPC = val.Str(l.ListenerArn), val.Str(l.ListenerArn), l.label(), val.Str(l.VpcId)
		d.Alias(listenerOn(val.Str(l.LoadBalancerArn), val.Of(l.Port)))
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
	Restore: kind.Restore[listener]{
		Needs: kind.Get((*elb.Client).DescribeListenerAttributes,
			func(l listener) *elb.DescribeListenerAttributesInput {
				return val.When(l.hasSettings(), elb.DescribeListenerAttributesInput{ListenerArn: l.ListenerArn})
			},
			func(l *listener, out *elb.DescribeListenerAttributesOutput) { l.Settings = listenerSettings(out) }),
		Calls: kind.Writes(
			// AWS would answer a create with the listener that someone has put on the port since.
			kind.Await(kind.Wait{}, (*elb.Client).DescribeListeners,
				func(_ *kind.Job, l listener) *elb.DescribeListenersInput {
					return &elb.DescribeListenersInput{LoadBalancerArn: l.LoadBalancerArn, PageSize: page}
				},
				func(l *listener, out *elb.DescribeListenersOutput) (bool, error) {
					return true, l.portIsFree(out.Listeners)
				}),
			kind.Make((*elb.Client).CreateListener,
				func(_ *kind.Job, l listener) *elb.CreateListenerInput {
					return &elb.CreateListenerInput{
						LoadBalancerArn: l.LoadBalancerArn, Protocol: l.Protocol, Port: l.Port, SslPolicy: l.SslPolicy, AlpnPolicy: l.AlpnPolicy,
						Certificates: byARN(l.Certificates), DefaultActions: val.Map(l.DefaultActions, actionToSend), MutualAuthentication: l.clientCheck(),
					}
				},
				func(l *listener, out *elb.CreateListenerOutput) {
					for _, made := range out.Listeners {
						l.ListenerArn = made.ListenerArn
					}
				}),
			kind.DoEach((*elb.Client).AddListenerCertificates, func(l listener) []elb.AddListenerCertificatesInput {
				return val.Map(byARN(val.Where(l.ExtraCertificates, isExtra)), func(c types.Certificate) elb.AddListenerCertificatesInput {
					return elb.AddListenerCertificatesInput{ListenerArn: l.ListenerArn, Certificates: []types.Certificate{c}}
				})
			}),
			kind.Make((*elb.Client).DescribeListenerAttributes,
				func(_ *kind.Job, l listener) *elb.DescribeListenerAttributesInput {
					return val.When(len(l.Settings) > 0, elb.DescribeListenerAttributesInput{ListenerArn: l.ListenerArn})
				},
				func(l *listener, out *elb.DescribeListenerAttributesOutput) {
					l.Changes = l.Settings.changesFrom(listenerSettings(out))
				}),
			kind.DoEach((*elb.Client).ModifyListenerAttributes, func(l listener) []elb.ModifyListenerAttributesInput {
				return val.Map(l.Changes, func(batch settings) elb.ModifyListenerAttributesInput {
					return elb.ModifyListenerAttributesInput{ListenerArn: l.ListenerArn, Attributes: kind.TagList(batch, listenerAttribute)}
				})
			}),
		),
	},
})

func (l listener) portIsFree(all []types.Listener) error {
	taken := func(other types.Listener) bool {
		return val.Of(other.Port) == val.Of(l.Port) && val.Str(other.ListenerArn) != val.Str(l.ListenerArn)
	}
	if slices.ContainsFunc(all, taken) {
		return api.Answered(api.For((*elb.Client).CreateListener).Operation, "DuplicateListener", "another listener is on its port")
	}
	return nil
}

func isExtra(c types.Certificate) bool { return !val.Of(c.IsDefault) }

// byARN drops IsDefault, which AWS reports and does not take.
func byARN(all []types.Certificate) []types.Certificate {
	var named []types.Certificate
	for _, c := range all {
		named = append(named, types.Certificate{CertificateArn: c.CertificateArn})
	}
	return named
}

func (l listener) clientCheck() *types.MutualAuthenticationAttributes {
	check := val.Of(l.MutualAuthentication)
	check.TrustStoreAssociationStatus = ""
	return val.When(l.MutualAuthentication != nil && val.Str(check.Mode) != "off", check)
}
