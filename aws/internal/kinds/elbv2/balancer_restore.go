package elbv2

import (
	"errors"
	"maps"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var restoreBalancer = kind.Restore[balancer]{
	Needs: kind.Minor("any reserved capacity", kind.Get((*elb.Client).DescribeCapacityReservation,
		func(b balancer) *elb.DescribeCapacityReservationInput {
			return &elb.DescribeCapacityReservationInput{LoadBalancerArn: b.LoadBalancerArn}
		},
		func(b *balancer, out *elb.DescribeCapacityReservationOutput) {
			b.ReservedUnits = val.Of(val.Of(out.MinimumLoadBalancerCapacity).CapacityUnits)
		})),
	Calls: kind.Writes(
		kind.Make((*elb.Client).CreateLoadBalancer,
			func(_ *kind.Job, b balancer) *elb.CreateLoadBalancerInput {
				return &elb.CreateLoadBalancerInput{
					Name: b.LoadBalancerName, Type: b.Type, Scheme: b.Scheme, IpAddressType: b.IpAddressType, SubnetMappings: b.mappings(),
					SecurityGroups: b.SecurityGroups, CustomerOwnedIpv4Pool: b.CustomerOwnedIpv4Pool, IpamPools: b.IpamPools,
					EnablePrefixForIpv6SourceNat: val.Of(val.When(b.dualstackNLB(), b.EnablePrefixForIpv6SourceNat)),
				}
			},
			func(b *balancer, out *elb.CreateLoadBalancerOutput) {
				for _, made := range out.LoadBalancers {
					b.LoadBalancerArn, b.DNSName, b.CreatedTime = made.LoadBalancerArn, made.DNSName, made.CreatedTime
				}
			}),
		kind.Make((*elb.Client).DescribeLoadBalancerAttributes,
			func(_ *kind.Job, b balancer) *elb.DescribeLoadBalancerAttributesInput {
				return &elb.DescribeLoadBalancerAttributesInput{LoadBalancerArn: b.LoadBalancerArn}
			},
			func(b *balancer, out *elb.DescribeLoadBalancerAttributesOutput) {
				b.Changes = b.Settings.changesFrom(balancerSettings(out))
			}),
		kind.NewWrite(putSettings, nil, api.For((*elb.Client).ModifyLoadBalancerAttributes)),
		kind.Do((*elb.Client).SetSecurityGroups, func(b balancer) *elb.SetSecurityGroupsInput {
			return val.When(val.Str(b.EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic) == "off", elb.SetSecurityGroupsInput{
				LoadBalancerArn: b.LoadBalancerArn, SecurityGroups: b.SecurityGroups, EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic: "off",
			})
		}),
	),
}

// putSettings skips the log settings if AWS cannot write to their bucket, which may have been deleted. The load balancer must still get its
// listeners, and the undo reports the logs as missing.
func putSettings(j *kind.Job, b *balancer) error {
	for _, batch := range b.Changes {
		_, err := api.Call(j.Ctx, j.Site, (*elb.Client).ModifyLoadBalancerAttributes, b.changing(batch))
		var refusal *api.Error
		if errors.As(err, &refusal) && strings.Contains(strings.ToLower(refusal.Message), "bucket") {
			err = putWithoutLogs(j, *b, batch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func putWithoutLogs(j *kind.Job, b balancer, batch settings) error {
	rest := maps.Clone(batch)
	maps.DeleteFunc(rest, func(key, _ string) bool { return strings.Contains(key, "_logs.s3.") })
	if len(rest) == 0 {
		return nil
	}
	_, err := api.Call(j.Ctx, j.Site, (*elb.Client).ModifyLoadBalancerAttributes, b.changing(rest))
	return err
}
