package sim

import (
	"cmp"
	"slices"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
)

// serveClassicCreates models the calls that put back a classic load balancer.
func (a *Account) serveClassicCreates() {
	serve(a, a.createClassic)
	serve(a, a.registerInstances)
	serve(a, func(in *elb.AddTagsInput) (*elb.AddTagsOutput, error) {
		tags := tagsFrom(in.Tags, func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
		return nil, a.retag(kClassic, &in.LoadBalancerNames[0], tags, nil)
	})
	serve(a, func(in *elb.RemoveTagsInput) (*elb.RemoveTagsOutput, error) {
		keys := each(in.Tags, func(tag types.TagKeyOnly) string { return text(tag.Key) })
		return nil, a.retag(kClassic, &in.LoadBalancerNames[0], nil, keys)
	})
}

// createClassic returns the existing load balancer if the name is taken, as AWS does.
func (a *Account) createClassic(in *elb.CreateLoadBalancerInput) (*elb.CreateLoadBalancerOutput, error) {
	subnets, subnetErr := a.allLive(kSubnet, in.Subnets)
	groups, groupErr := a.allLive(kGroup, in.SecurityGroups)
	secured := slices.DeleteFunc(slices.Clone(in.Listeners), func(l types.Listener) bool { return l.SSLCertificateId == nil })
	certificates, certificateErr := a.allLive(kCertificate, each(secured, func(l types.Listener) string { return *l.SSLCertificateId }))
	err := cmp.Or(subnetErr, groupErr, certificateErr)
	switch {
	case err != nil:
		return nil, err
	case len(subnets) == 0:
		return nil, refuse("ValidationError", "Either AvailabilityZones or SubnetIds must be specified")
	case text(in.Scheme) != internal && !a.usedBy(subnets[0].one(kVPC), kGatewayLink):
		return nil, refuse("InvalidSubnet", "VPC %s has no internet gateway", subnets[0].one(kVPC).id)
	}
	r := a.byKey[key{kClassic, text(in.LoadBalancerName)}]
	if !r.live() {
		r = a.addClassic(text(in.LoadBalancerName), nil, slices.Concat(subnets, groups, certificates))
		if text(in.Scheme) == internal {
			a.makeInternal(r)
		}
	}
	a.view.touched = r
	return &elb.CreateLoadBalancerOutput{DNSName: new(r.address)}, nil
}

func (a *Account) registerInstances(in *elb.RegisterInstancesWithLoadBalancerInput) (*elb.RegisterInstancesWithLoadBalancerOutput, error) {
	return nil, a.change(kClassic, in.LoadBalancerName, func(r *resource) error {
		instances, err := a.allLive(kInstance, each(in.Instances, func(i types.Instance) string { return text(i.InstanceId) }))
		if err != nil {
			return refuse("InvalidInstance", "The requested instance is not valid")
		}
		r.link(instances...)
		return nil
	})
}
