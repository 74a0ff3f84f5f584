package sim

import (
	"cmp"
	"slices"
	"strings"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// serveBalancerCreates models the calls that restore load balancers and their parts. As in AWS, creating a resource whose name already
// exists returns the existing resource.
func (a *Account) serveBalancerCreates() {
	a.serveClassicCreates()
	serve(a, a.createBalancer)
	serve(a, a.createTargetGroup)
	serve(a, a.createListener)
	serve(a, a.modifyListener)
	serve(a, a.addListenerCertificates)
	serve(a, a.createRule)
	serve(a, a.registerTargets)
	serve(a, func(in *elbv2.ModifyTargetGroupAttributesInput) (*elbv2.ModifyTargetGroupAttributesOutput, error) {
		return nil, a.touch(kTargetGroup, in.TargetGroupArn)
	})
	serve(a, func(in *elbv2.AddTagsInput) (*elbv2.AddTagsOutput, error) {
		return nil, a.retag(balancerKind(in.ResourceArns[0]), &in.ResourceArns[0], fromBalancer(in.Tags), nil)
	})
	serve(a, func(in *elbv2.RemoveTagsInput) (*elbv2.RemoveTagsOutput, error) {
		return nil, a.retag(balancerKind(in.ResourceArns[0]), &in.ResourceArns[0], nil, in.TagKeys)
	})
}

func balancerKind(arn string) kind {
	switch {
	case strings.Contains(arn, ":listener/"):
		return kListener
	case strings.Contains(arn, ":listener-rule/"):
		return kListenerRule
	case strings.Contains(arn, ":targetgroup/"):
		return kTargetGroup
	}
	return kBalancer
}

func fromBalancer(tags []types.Tag) Tags {
	return tagsFrom(tags, func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
}

// firstLive returns the first live resource in rows that passes the test, or nil.
func firstLive(rows []*resource, is func(*resource) bool) *resource {
	at := slices.IndexFunc(rows, func(r *resource) bool { return r.live() && is(r) })
	if at < 0 {
		return nil
	}
	return rows[at]
}

func (a *Account) createBalancer(in *elbv2.CreateLoadBalancerInput) (*elbv2.CreateLoadBalancerOutput, error) {
	subnets, addresses := slices.Clone(in.Subnets), []string{}
	for _, mapping := range in.SubnetMappings {
		subnets = append(subnets, text(mapping.SubnetId))
		if mapping.AllocationId != nil {
			addresses = append(addresses, *mapping.AllocationId)
		}
	}
	places, subnetErr := a.allLive(kSubnet, subnets)
	_, groupErr := a.allLive(kGroup, in.SecurityGroups)
	_, addressErr := a.allLive(kAddress, addresses)
	err := cmp.Or(subnetErr, groupErr, addressErr)
	switch {
	case err != nil:
		return nil, err
	case len(places) == 0:
		return nil, refuse("ValidationError", "At least one subnet must be specified")
	case in.Scheme != internal && len(addresses) == 0 && !a.usedBy(places[0].one(kVPC), kGatewayLink):
		return nil, refuse("InvalidSubnet", "VPC %s has no internet gateway", places[0].one(kVPC).id)
	}
	r := firstLive(a.byKind[kBalancer], func(r *resource) bool { return r.name == text(in.Name) })
	if r == nil {
		r = a.newBalancer(text(in.Name), string(in.Type), fromBalancer(in.Tags), slices.Concat(subnets, in.SecurityGroups, addresses))
		if in.Scheme == internal {
			a.makeInternal(r)
		}
	}
	a.view.touched = r
	out, err := a.describeBalancers(&elbv2.DescribeLoadBalancersInput{LoadBalancerArns: []string{r.id}})
	return &elbv2.CreateLoadBalancerOutput{LoadBalancers: out.LoadBalancers}, err
}

func (a *Account) createTargetGroup(in *elbv2.CreateTargetGroupInput) (*elbv2.CreateTargetGroupOutput, error) {
	vpc, err := a.live(kVPC, in.VpcId)
	if err != nil {
		return nil, err
	}
	name := text(in.Name)
	r := firstLive(a.byKind[kTargetGroup], func(r *resource) bool { return r.name == name })
	if r == nil {
		arn := a.arn("elasticloadbalancing", "targetgroup/"+name+"/"+a.hex(16))
		r = a.create(&resource{kind: kTargetGroup, name: name, class: string(in.TargetType), port: *in.Port, arn: arn},
			fromBalancer(in.Tags), vpc)
	}
	out, err := a.describeTargetGroups(&elbv2.DescribeTargetGroupsInput{TargetGroupArns: []string{r.id}})
	return &elbv2.CreateTargetGroupOutput{TargetGroups: out.TargetGroups}, err
}

func (a *Account) forwardedTo(actions []types.Action) ([]*resource, error) {
	var ids []string
	for _, action := range actions {
		if action.ForwardConfig != nil {
			ids = append(ids, each(action.ForwardConfig.TargetGroups, func(t types.TargetGroupTuple) string { return text(t.TargetGroupArn) })...)
		} else if action.TargetGroupArn != nil {
			ids = append(ids, *action.TargetGroupArn)
		}
	}
	return a.allLive(kTargetGroup, ids)
}

func (a *Account) certificatesIn(list []types.Certificate) ([]*resource, error) {
	rows, err := a.allLive(kCertificate, each(list, func(c types.Certificate) string { return text(c.CertificateArn) }))
	if err != nil {
		return nil, refuse("CertificateNotFound", "Certificate not found")
	}
	return rows, nil
}

func (a *Account) createListener(in *elbv2.CreateListenerInput) (*elbv2.CreateListenerOutput, error) {
	balancer, balancerErr := a.live(kBalancer, in.LoadBalancerArn)
	groups, groupErr := a.forwardedTo(in.DefaultActions)
	certificates, certificateErr := a.certificatesIn(in.Certificates)
	err := cmp.Or(balancerErr, groupErr, certificateErr)
	if err != nil {
		return nil, err
	}
	checks, err := checksIn(in.DefaultActions, balancer)
	if err != nil {
		return nil, err
	}
	r := firstLive(ofKind(balancer.users, kListener), func(r *resource) bool { return r.port == *in.Port })
	if r == nil {
		arn := strings.Replace(balancer.arn, ":loadbalancer/", ":listener/", 1) + "/" + a.hex(16)
		r = &resource{kind: kListener, parent: balancer, port: *in.Port, protocol: string(in.Protocol), arn: arn, checks: checks}
		rule := a.addListenerRule(a.create(r, fromBalancer(in.Tags), slices.Concat(groups, certificates)...), groups...)
		rule.checks, rule.state = checks, byCall
	}
	out, err := a.describeListeners(&elbv2.DescribeListenersInput{ListenerArns: []string{r.id}})
	return &elbv2.CreateListenerOutput{Listeners: out.Listeners}, err
}

func (a *Account) addListenerCertificates(in *elbv2.AddListenerCertificatesInput) (*elbv2.AddListenerCertificatesOutput, error) {
	return nil, a.change(kListener, in.ListenerArn, func(listener *resource) error {
		certificates, err := a.certificatesIn(in.Certificates)
		listener.link(certificates...)
		return err
	})
}

func (a *Account) createRule(in *elbv2.CreateRuleInput) (*elbv2.CreateRuleOutput, error) {
	listener, listenerErr := a.live(kListener, in.ListenerArn)
	groups, groupErr := a.forwardedTo(in.Actions)
	switch {
	case listenerErr != nil || groupErr != nil:
		return nil, cmp.Or(listenerErr, groupErr)
	case firstLive(ofKind(listener.users, kListenerRule), func(r *resource) bool { return r.size == *in.Priority }) != nil:
		return nil, refuse("PriorityInUse", "Priority '%d' is currently in use", *in.Priority)
	}
	checks, err := checksIn(in.Actions, listener.parent)
	if err != nil {
		return nil, err
	}
	r := a.addListenerRule(listener, groups...)
	r.checks, r.state = checks, byCall
	r.size, r.tags, a.view.touched = *in.Priority, fromBalancer(in.Tags), r
	out, err := a.describeRules(&elbv2.DescribeRulesInput{RuleArns: []string{r.id}})
	return &elbv2.CreateRuleOutput{Rules: out.Rules}, err
}

func (a *Account) registerTargets(in *elbv2.RegisterTargetsInput) (*elbv2.RegisterTargetsOutput, error) {
	return nil, a.change(kTargetGroup, in.TargetGroupArn, func(group *resource) error {
		for _, target := range in.Targets {
			id, port := text(target.Id), *cmp.Or(target.Port, &group.port)
			behind := cmp.Or(a.byKey[key{kBalancer, id}], a.byKey[key{kInstance, id}])
			listens := func(r *resource) bool { return r.port == port }
			switch {
			case behind != nil && !behind.live():
				return refuse("InvalidTarget", "The following targets are not valid: '%s'", id)
			case behind != nil && behind.kind == kBalancer && firstLive(ofKind(behind.users, kListener), listens) == nil:
				return refuse("ValidationError", "The target '%s' must have a listener on port %d", id, port)
			case !a.byKey[key{kTarget, targetID(group.id, id, port)}].live():
				a.create(&resource{kind: kTarget, id: targetID(group.id, id, port), parent: group, name: id, port: port, state: "healthy"}, nil, behind)
			}
		}
		return nil
	})
}
