package sim

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
)

const tagBatch = 20

// Classic makes a classic load balancer. The with ids are its subnets (at least one), security groups, instances and certificate. It is
// internet-facing if its VPC has a gateway.
func (a *Account) Classic(name string, tags Tags, with ...string) string {
	defer a.lock()()
	return a.addClassic(name, tags, a.mustAll(with, kSubnet, kGroup, kInstance, kCertificate)).id
}

func (a *Account) addClassic(name string, tags Tags, uses []*resource) *resource {
	r := a.add(&resource{
		kind: kClassic, id: name, arn: a.arn("elasticloadbalancing", "loadbalancer/"+name),
		address: fmt.Sprintf("%s-%d.%s.elb.amazonaws.com", name, 1e8+a.ids.IntN(9e8), a.opts.Region),
	}, tags, uses...)
	a.placeBalancer(r, resource{note: "ELB " + name, requester: "amazon-elb"})
	return r
}

// Recreate simulates a live Kubernetes controller: each time a client deletes the classic load balancer, it reappears after the delay, with
// a new creation time and DNS name. CloudTrail shows that the controller did the same ten minutes ago.
func (a *Account) Recreate(name string, delay time.Duration) {
	defer a.lock()()
	r := a.must(name, kClassic)
	r.comeback, r.created = &delay, a.now.Add(-560*time.Second)
	a.controllerEvent(r, "DeleteLoadBalancer", a.now.Add(-600*time.Second))
	a.controllerEvent(r, "CreateLoadBalancer", r.created)
}

// Replace has the controller delete a classic load balancer and make another of the same name, now.
func (a *Account) Replace(name string) {
	defer a.lock()()
	r := a.must(name, kClassic)
	a.removeBalancer(r)
	a.controllerEvent(r, "DeleteLoadBalancer", a.now)
	a.bringBack(r)
}

func (a *Account) bringBack(old *resource) {
	uses := where(old.uses, (*resource).live)
	if len(ofKind(uses, kSubnet)) == 0 || a.byKey[key{kClassic, old.id}].live() {
		return
	}
	r := a.addClassic(old.id, old.tags, uses)
	r.comeback, r.created = old.comeback, a.now
	a.controllerEvent(r, "CreateLoadBalancer", a.now)
}

const controllerAgent = "kubernetes/v1.13.5 aws-sdk-go/1.14.12 (go1.11.5; linux; amd64)"

// controller returns the session ARN of a kops master, which runs the Kubernetes service controller.
func (a *Account) controller(r *resource) string {
	role := "masters." + cmp.Or(r.tags["KubernetesCluster"], "cluster")
	return a.globalARN("sts", a.opts.AccountID, "assumed-role/"+role+"/"+cmp.Or(text(r.one(kInstance).ref()), "controller"))
}

func (a *Account) controllerEvent(r *resource, name string, at time.Time) {
	a.addEvent(Event{Name: name, Source: "elasticloadbalancing.amazonaws.com", Resource: r.id, Caller: a.controller(r),
		UserAgent: controllerAgent}, at)
}

func (a *Account) serveClassic() {
	serve(a, a.describeClassics)
	serve(a, a.describeClassicTags)
	serve(a, a.deleteClassic)
}

func (a *Account) describeClassics(in *elb.DescribeLoadBalancersInput) (*elb.DescribeLoadBalancersOutput, error) {
	rows, next, err := a.byIDOrPage(kClassic, in.LoadBalancerNames, in.Marker)
	return &elb.DescribeLoadBalancersOutput{NextMarker: next,
		LoadBalancerDescriptions: each(rows, func(r *resource) types.LoadBalancerDescription {
			listener := &types.Listener{Protocol: new("TCP"), LoadBalancerPort: 80, InstancePort: new(int32(30080))}
			if certificate := r.one(kCertificate); certificate != nil {
				listener.Protocol, listener.LoadBalancerPort, listener.SSLCertificateId = new("SSL"), 443, certificate.ref()
			}
			return types.LoadBalancerDescription{
				LoadBalancerName: r.ref(), DNSName: new(r.address), CanonicalHostedZoneNameID: new(balancerZone(r)), CreatedTime: new(r.created),
				Scheme: new(r.state), VPCId: r.one(kVPC).ref(), Subnets: idsOf(r.many(kSubnet)), SecurityGroups: idsOf(r.many(kGroup)),
				ListenerDescriptions: []types.ListenerDescription{{Listener: listener}},
				Instances: each(where(r.many(kInstance), (*resource).live), func(instance *resource) types.Instance {
					return types.Instance{InstanceId: instance.ref()}
				}),
			}
		})}, err
}

func (a *Account) describeClassicTags(in *elb.DescribeTagsInput) (*elb.DescribeTagsOutput, error) {
	if err := checkTagBatch(in.LoadBalancerNames); err != nil {
		return nil, err
	}
	rows, err := a.findAll(kClassic, in.LoadBalancerNames)
	return &elb.DescribeTagsOutput{TagDescriptions: each(rows, func(r *resource) types.TagDescription {
		return types.TagDescription{LoadBalancerName: r.ref(),
			Tags: pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} })}
	})}, err
}

func (a *Account) deleteClassic(in *elb.DeleteLoadBalancerInput) (*elb.DeleteLoadBalancerOutput, error) {
	return nil, ignoreMissing(a.change(kClassic, in.LoadBalancerName, func(r *resource) error {
		a.removeBalancer(r)
		if r.comeback != nil {
			a.after(*r.comeback, func() { a.bringBack(r) })
		}
		return nil
	}))
}

func checkTagBatch(ids []string) error {
	if len(ids) == 0 || len(ids) > tagBatch {
		return refuse("ValidationError", "You must specify between 1 and %d resources", tagBatch)
	}
	return nil
}

// byIDOrPage returns the resources with the given ids or, with no ids, one page of all resources.
func (a *Account) byIDOrPage(k kind, ids []string, token *string) (rows []*resource, next *string, err error) {
	if len(ids) > tagBatch {
		return nil, nil, refuse("ValidationError", "You cannot describe more than %d resources at a time", tagBatch)
	}
	if rows, err = a.findAll(k, ids); len(ids) == 0 {
		rows, next = a.page(rows, token)
	}
	return rows, next, err
}

const internetFacing, internal = "internet-facing", "internal"

// placeBalancer sets a load balancer's scheme, and gives it a copy of the interface model in each subnet.
func (a *Account) placeBalancer(r *resource, model resource) {
	vpc, addresses := r.one(kSubnet).one(kVPC), r.many(kAddress)
	r.link(vpc)
	r.state = internal
	if a.usedBy(vpc, kGatewayLink) || len(addresses) > 0 {
		r.state = internetFacing
	}
	for i, subnet := range r.many(kSubnet) {
		eni := a.addInterface(new(model), nil, subnet, slices.Concat(r.many(kGroup), []*resource{r})...)
		if i < len(addresses) {
			a.associate(addresses[i], eni)
		} else if r.state == internetFacing {
			eni.publicIP = a.publicIP()
		}
	}
}

func (a *Account) removeBalancer(r *resource) {
	a.remove(r)
	a.after(InterfaceLinger, func() {
		for _, eni := range a.users(r, kInterface) {
			if eni.state != "available" {
				a.remove(eni)
			}
		}
	})
}

// balancerZone returns the hosted zone id that an alias record for the load balancer uses.
func balancerZone(r *resource) string {
	if r.class == "network" {
		return "Z26RNL4JYFTOTI"
	}
	return "Z35SXDOTRQ7X7K"
}
