package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

const protectionAttribute = "deletion_protection.enabled"

// ALB makes an application load balancer. The with ids are its subnets (at least one) and security groups. It is internet-facing if its VPC
// has a gateway.
func (a *Account) ALB(name string, tags Tags, with ...string) string {
	defer a.lock()()
	return a.newBalancer(name, "application", tags, with).id
}

// NLB makes a network load balancer, like ALB. The with ids may also include Elastic IPs, which are assigned to the subnets in order.
func (a *Account) NLB(name string, tags Tags, with ...string) string {
	defer a.lock()()
	return a.newBalancer(name, "network", tags, with).id
}

func (a *Account) newBalancer(name, class string, tags Tags, with []string) *resource {
	r := &resource{name: name, class: class}
	if class == "network" {
		r.address = fmt.Sprintf("%s-%s.elb.%s.amazonaws.com", name, a.hex(16), a.opts.Region)
		a.addBalancer(r, "net", resource{requester: "539024471536", class: "network_load_balancer"}, tags, with)
	} else {
		r.address = fmt.Sprintf("%s-%d.%s.elb.amazonaws.com", name, 1e8+a.ids.IntN(9e8), a.opts.Region)
		a.addBalancer(r, "app", resource{requester: "amazon-elb"}, tags, with)
	}
	return r
}

func (a *Account) addBalancer(r *resource, short string, eni resource, tags Tags, with []string) {
	path := short + "/" + r.name + "/" + a.hex(16)
	r.kind, r.arn, eni.note = kBalancer, a.arn("elasticloadbalancing", "loadbalancer/"+path), "ELB "+path
	a.placeBalancer(a.add(r, tags, a.mustAll(with, kSubnet, kGroup, kAddress)...), eni)
}

// Internal takes a load balancer of any type off the internet, and returns its id.
func (a *Account) Internal(balancer string) string {
	defer a.lock()()
	a.makeInternal(a.must(balancer, kBalancer, kClassic))
	return balancer
}

func (a *Account) makeInternal(r *resource) {
	if r.state != internal && r.class != "network" {
		r.address = "internal-" + r.address
	}
	r.state = internal
	for _, eni := range a.users(r, kInterface) {
		eni.publicIP = ""
	}
}

// Listener makes a listener that forwards to a target group, or gives a fixed response if group is empty. The first
// certificate is its default.
func (a *Account) Listener(balancer string, port int32, group string, certificates ...string) string {
	defer a.lock()()
	parent := a.must(balancer, kBalancer)
	plain, secure := "HTTP", "HTTPS"
	if parent.class == "network" {
		plain, secure = "TCP", "TLS"
	}
	r := a.add(&resource{
		kind: kListener, parent: parent, port: port, protocol: plain,
		arn: strings.Replace(parent.arn, ":loadbalancer/", ":listener/", 1) + "/" + a.hex(16),
	}, nil, a.must(group, kTargetGroup))
	if r.link(a.mustAll(certificates, kCertificate)...); r.one(kCertificate) != nil {
		r.protocol = secure
	}
	a.addListenerRule(r, r.one(kTargetGroup))
	return r.id
}

// Rule adds a listener rule that forwards to the target groups. With several groups, only ForwardConfig names them.
func (a *Account) Rule(listener string, groups ...string) string {
	defer a.lock()()
	return a.addListenerRule(a.must(listener, kListener), a.mustAll(groups, kTargetGroup)...).id
}

func (a *Account) addListenerRule(listener *resource, groups ...*resource) *resource {
	priority := int32(len(ofKind(listener.users, kListenerRule)))
	return a.add(&resource{
		kind: kListenerRule, parent: listener, size: priority, builtin: priority == 0, hidden: priority == 0,
		arn: strings.Replace(listener.arn, ":listener/", ":listener-rule/", 1) + "/" + a.hex(16),
	}, nil, groups...)
}

func (a *Account) serveBalancers() {
	serve(a, a.describeBalancers)
	serve(a, a.describeBalancerAttributes)
	serve(a, a.modifyBalancerAttributes)
	serve(a, a.deleteBalancer)
	serve(a, a.describeListeners)
	serve(a, a.describeListenerCertificates)
	serve(a, a.deleteListener)
	serve(a, a.describeRules)
	serve(a, a.deleteRule)
	serve(a, a.describeBalancerTags)
}

func (a *Account) describeBalancers(in *elbv2.DescribeLoadBalancersInput) (*elbv2.DescribeLoadBalancersOutput, error) {
	rows, next, err := a.byIDOrPage(kBalancer, slices.Concat(in.LoadBalancerArns, a.idsByName(kBalancer, in.Names)), in.Marker)
	return &elbv2.DescribeLoadBalancersOutput{NextMarker: next, LoadBalancers: each(rows, func(r *resource) types.LoadBalancer {
		zones := each(r.many(kSubnet), func(subnet *resource) types.AvailabilityZone {
			return types.AvailabilityZone{SubnetId: subnet.ref(), ZoneName: new(subnet.zone)}
		})
		for i, eip := range r.many(kAddress) {
			zones[i].LoadBalancerAddresses = []types.LoadBalancerAddress{{AllocationId: eip.ref(), IpAddress: new(eip.publicIP)}}
		}
		return types.LoadBalancer{
			LoadBalancerArn: r.ref(), LoadBalancerName: new(r.name), Type: types.LoadBalancerTypeEnum(r.class), DNSName: new(r.address),
			CanonicalHostedZoneId: new(balancerZone(r)), CreatedTime: new(r.created), Scheme: types.LoadBalancerSchemeEnum(r.state),
			State: &types.LoadBalancerState{Code: types.LoadBalancerStateEnumActive}, VpcId: r.one(kVPC).ref(),
			AvailabilityZones: zones, SecurityGroups: idsOf(r.many(kGroup)),
		}
	})}, err
}

// idsByName converts names to ids. An unknown name is returned unchanged, so that looking it up fails.
func (a *Account) idsByName(k kind, names []string) []string {
	return each(names, func(name string) string {
		for _, r := range a.all(k) {
			if r.name == name {
				return r.id
			}
		}
		return name
	})
}

func (a *Account) describeBalancerAttributes(in *elbv2.DescribeLoadBalancerAttributesInput) (*elbv2.DescribeLoadBalancerAttributesOutput,
	error) {
	r, err := a.find(kBalancer, in.LoadBalancerArn)
	if err != nil {
		return nil, err
	}
	return &elbv2.DescribeLoadBalancerAttributesOutput{Attributes: []types.LoadBalancerAttribute{
		{Key: new("access_logs.s3.enabled"), Value: new("false")},
		{Key: new(protectionAttribute), Value: new(strconv.FormatBool(r.protected))},
	}}, nil
}

func (a *Account) modifyBalancerAttributes(in *elbv2.ModifyLoadBalancerAttributesInput) (*elbv2.ModifyLoadBalancerAttributesOutput, error) {
	return &elbv2.ModifyLoadBalancerAttributesOutput{Attributes: in.Attributes}, a.change(kBalancer, in.LoadBalancerArn,
		func(r *resource) error {
			for _, attribute := range in.Attributes {
				if text(attribute.Key) == protectionAttribute {
					r.protected = text(attribute.Value) == "true"
				}
			}
			return nil
		})
}

func (a *Account) deleteBalancer(in *elbv2.DeleteLoadBalancerInput) (*elbv2.DeleteLoadBalancerOutput, error) {
	return nil, ignoreMissing(a.change(kBalancer, in.LoadBalancerArn, func(r *resource) error {
		switch {
		case r.protected:
			return refuse("OperationNotPermitted", "Load balancer '%s' cannot be deleted because deletion protection is enabled", r.id)
		case a.usedBy(r, kTarget):
			return refuse("ResourceInUse", "Load balancer '%s' cannot be deleted because it is currently associated with another service", r.id)
		}
		a.removeBalancer(r)
		return nil
	}))
}

// childrenOrByID serves the calls that take either a parent's ARN or the children's own.
func (a *Account) childrenOrByID(parentKind kind, parentID *string, k kind, ids []string, token *string) ([]*resource, *string, error) {
	if (parentID == nil) == (len(ids) == 0) {
		return nil, nil, refuse("ValidationError", "You must specify either %s ARNs or a %s ARN", k, parentKind)
	}
	if parentID == nil {
		return a.byIDOrPage(k, ids, nil)
	}
	return a.pageOfUsers(parentKind, parentID, k, token)
}

func (a *Account) pageOfUsers(usedKind kind, id *string, k kind, token *string) ([]*resource, *string, error) {
	used, err := a.find(usedKind, id)
	if err != nil {
		return nil, nil, err
	}
	rows, next := a.page(a.users(used, k), token)
	return rows, next, nil
}

func (a *Account) describeListeners(in *elbv2.DescribeListenersInput) (*elbv2.DescribeListenersOutput, error) {
	rows, next, err := a.childrenOrByID(kBalancer, in.LoadBalancerArn, kListener, in.ListenerArns, in.Marker)
	return &elbv2.DescribeListenersOutput{NextMarker: next, Listeners: each(rows, func(r *resource) types.Listener {
		listener := types.Listener{
			ListenerArn: r.ref(), LoadBalancerArn: r.parent.ref(), Port: new(r.port), Protocol: types.ProtocolEnum(r.protocol),
			DefaultActions: actions(r),
		}
		if certificate := r.one(kCertificate); certificate != nil {
			listener.Certificates = []types.Certificate{{CertificateArn: certificate.ref()}}
		}
		return listener
	})}, err
}

func (a *Account) describeListenerCertificates(in *elbv2.DescribeListenerCertificatesInput) (*elbv2.DescribeListenerCertificatesOutput,
	error) {
	listener, err := a.find(kListener, in.ListenerArn)
	if err != nil {
		return nil, err
	}
	rows, next := a.page(inOrder(listener.many(kCertificate)), in.Marker)
	return &elbv2.DescribeListenerCertificatesOutput{NextMarker: next, Certificates: each(rows, func(r *resource) types.Certificate {
		return types.Certificate{CertificateArn: r.ref(), IsDefault: new(r == listener.one(kCertificate))}
	})}, nil
}

func (a *Account) deleteListener(in *elbv2.DeleteListenerInput) (*elbv2.DeleteListenerOutput, error) {
	return nil, a.destroy(kListener, in.ListenerArn, func(r *resource) error {
		if slices.ContainsFunc(a.users(r.parent, kTarget), func(target *resource) bool { return target.port == r.port }) {
			return refuse("ResourceInUse", "Listener port '%d' is in use by registered target '%s' and cannot be removed.", r.port, r.parent.id)
		}
		return nil
	})
}

func (a *Account) describeRules(in *elbv2.DescribeRulesInput) (*elbv2.DescribeRulesOutput, error) {
	rows, next, err := a.childrenOrByID(kListener, in.ListenerArn, kListenerRule, in.RuleArns, in.Marker)
	return &elbv2.DescribeRulesOutput{NextMarker: next, Rules: each(rows, func(r *resource) types.Rule {
		rule := types.Rule{RuleArn: r.ref(), IsDefault: new(r.builtin), Priority: new("default"), Actions: actions(r)}
		if !r.builtin {
			rule.Priority = new(strconv.Itoa(int(r.size)))
			rule.Conditions = []types.RuleCondition{{Field: new("host-header"), Values: []string{"deploy.example.com"}}}
		}
		return rule
	})}, err
}

func (a *Account) deleteRule(in *elbv2.DeleteRuleInput) (*elbv2.DeleteRuleOutput, error) {
	return nil, a.destroy(kListenerRule, in.RuleArn, func(r *resource) error {
		if r.builtin {
			return refuse("OperationNotPermitted", "Default rule '%s' cannot be deleted", r.id)
		}
		return nil
	})
}

func (a *Account) describeBalancerTags(in *elbv2.DescribeTagsInput) (*elbv2.DescribeTagsOutput, error) {
	if err := checkTagBatch(in.ResourceArns); err != nil {
		return nil, err
	}
	out := &elbv2.DescribeTagsOutput{}
	for _, arn := range in.ResourceArns {
		r, err := a.find(balancerKind(arn), &arn)
		if err != nil {
			return nil, err
		}
		out.TagDescriptions = append(out.TagDescriptions, types.TagDescription{
			ResourceArn: r.ref(), Tags: pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} }),
		})
	}
	return out, nil
}
