package elb

import (
	"errors"
	"slices"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var restore = kind.Restore[balancer]{
	Needs: kind.Details(readAttributes,
		kind.Get((*elb.Client).DescribeLoadBalancerPolicies,
			func(b balancer) *elb.DescribeLoadBalancerPoliciesInput {
				return &elb.DescribeLoadBalancerPoliciesInput{LoadBalancerName: b.LoadBalancerName}
			},
			func(b *balancer, out *elb.DescribeLoadBalancerPoliciesOutput) {
				b.PolicyDescriptions = out.PolicyDescriptions
			})),
	Without: []string{"Target"}, // the health check's target
	Calls: kind.Writes(
		kind.Make((*elb.Client).CreateLoadBalancer,
			func(_ *kind.Job, b balancer) *elb.CreateLoadBalancerInput {
				return &elb.CreateLoadBalancerInput{
					LoadBalancerName: b.LoadBalancerName, Listeners: b.listeners(), Scheme: b.Scheme, Subnets: b.Subnets,
					SecurityGroups: b.SecurityGroups, AvailabilityZones: val.Of(val.When(len(b.Subnets) == 0, b.AvailabilityZones)),
				}
			},
			func(b *balancer, out *elb.CreateLoadBalancerOutput) { b.DNSName, b.CreatedTime = out.DNSName, nil }),
		kind.Do((*elb.Client).ConfigureHealthCheck, func(b balancer) *elb.ConfigureHealthCheckInput {
			return val.When(val.Of(b.HealthCheck).Target != nil, elb.ConfigureHealthCheckInput{
				LoadBalancerName: b.LoadBalancerName, HealthCheck: b.HealthCheck,
			})
		}),
		kind.Do((*elb.Client).ModifyLoadBalancerAttributes, func(b balancer) *elb.ModifyLoadBalancerAttributesInput {
			return val.When(b.Attributes != nil, elb.ModifyLoadBalancerAttributesInput{
				LoadBalancerName: b.LoadBalancerName, LoadBalancerAttributes: b.Attributes,
			})
		}),
		kind.DoEach((*elb.Client).CreateLoadBalancerPolicy, func(b balancer) []elb.CreateLoadBalancerPolicyInput {
			return val.Map(b.policiesInOrder(), func(p types.PolicyDescription) elb.CreateLoadBalancerPolicyInput {
				return elb.CreateLoadBalancerPolicyInput{
					LoadBalancerName: b.LoadBalancerName, PolicyName: p.PolicyName, PolicyTypeName: p.PolicyTypeName,
					PolicyAttributes: policyAttributes(p),
				}
			})
		}),
		kind.DoEach((*elb.Client).SetLoadBalancerPoliciesOfListener, func(b balancer) []elb.SetLoadBalancerPoliciesOfListenerInput {
			return val.Map(val.Where(b.ListenerDescriptions, hasPolicies),
				func(l types.ListenerDescription) elb.SetLoadBalancerPoliciesOfListenerInput {
					return elb.SetLoadBalancerPoliciesOfListenerInput{
						LoadBalancerName: b.LoadBalancerName, LoadBalancerPort: val.Of(l.Listener).LoadBalancerPort, PolicyNames: l.PolicyNames,
					}
				})
		}),
		kind.DoEach((*elb.Client).SetLoadBalancerPoliciesForBackendServer, func(b balancer) []elb.SetLoadBalancerPoliciesForBackendServerInput {
			return val.Map(b.BackendServerDescriptions, func(s types.BackendServerDescription) elb.SetLoadBalancerPoliciesForBackendServerInput {
				return elb.SetLoadBalancerPoliciesForBackendServerInput{
					LoadBalancerName: b.LoadBalancerName, InstancePort: s.InstancePort, PolicyNames: s.PolicyNames,
				}
			})
		}),
		// Instances are registered last, so that no traffic is served before the TLS and backend authentication policies are back.
		kind.NewWrite(registerSurvivors, nil, api.For((*elb.Client).RegisterInstancesWithLoadBalancer)),
	),
}

func hasPolicies(l types.ListenerDescription) bool { return len(l.PolicyNames) > 0 }

// policiesInOrder puts public key policies before the policies that refer to them. It omits AWS's own policies, whose names are reserved.
func (b balancer) policiesInOrder() []types.PolicyDescription {
	own := val.Where(b.PolicyDescriptions, func(p types.PolicyDescription) bool {
		return !strings.HasPrefix(val.Str(p.PolicyName), "ELBSecurityPolicy-")
	})
	isKey := func(p types.PolicyDescription) bool { return val.Str(p.PolicyTypeName) == "PublicKeyPolicyType" }
	return append(val.Where(own, isKey), slices.DeleteFunc(own, isKey)...)
}

// policyAttributes returns only Reference-Security-Policy if it is set. AWS also returns the attributes that it implies, but rejects both.
func policyAttributes(p types.PolicyDescription) []types.PolicyAttribute {
	var all []types.PolicyAttribute
	for _, described := range p.PolicyAttributeDescriptions {
		attribute := types.PolicyAttribute{AttributeName: described.AttributeName, AttributeValue: described.AttributeValue}
		if val.Str(attribute.AttributeName) == "Reference-Security-Policy" {
			return []types.PolicyAttribute{attribute}
		}
		all = append(all, attribute)
	}
	return all
}

// registerSurvivors registers the instances one at a time, since a terminated instance would fail the whole call.
func registerSurvivors(j *kind.Job, b *balancer) error {
	for _, instance := range b.Instances {
		in := &elb.RegisterInstancesWithLoadBalancerInput{LoadBalancerName: b.LoadBalancerName, Instances: []types.Instance{instance}}
		_, err := api.Call(j.Ctx, j.Site, (*elb.Client).RegisterInstancesWithLoadBalancer, in)
		var refusal *api.Error
		if err != nil && (!errors.As(err, &refusal) || refusal.Code != "InvalidInstance") {
			return err
		}
	}
	return nil
}
