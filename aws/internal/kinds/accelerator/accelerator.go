package accelerator

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/globalaccelerator"
	"github.com/aws/aws-sdk-go-v2/service/globalaccelerator/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// Listeners and endpoint groups are treated as settings of the accelerator, and are deleted in the accelerator's step.
type accelerator struct {
	types.Accelerator
	Listeners     []string
	Ports         []types.Listener // the settings of each listener
	Groups        []types.EndpointGroup
	FlowLogBucket *string
}

// A disabled accelerator is billed too.
const priceAccelerator = 0.025 * price.HoursAMonth

var _ = kind.Register(kind.Spec[accelerator]{
	Kind: graph.Kind{Name: "global-accelerator", Noun: "accelerator", Serves: true, Global: true, Landmark: true, Wait: 3 * time.Minute,
		Deadline: 30 * time.Minute, BilledWhileOff: true,
		Differs: []string{"Listeners", "ListenerArn", "EndpointGroupArn", "HealthState", "HealthReason", "Events", "Status"}},
	Known: kind.Known{
		ARNs: "globalaccelerator:accelerator", Terraform: "aws_globalaccelerator_accelerator", Stack: "AWS::GlobalAccelerator::Accelerator",
	},
	List: kind.ListWrapped[accelerator]((*globalaccelerator.Client).ListAccelerators, &globalaccelerator.ListAcceleratorsInput{}),
	Tags: kind.TagsByARN((*globalaccelerator.Client).ListTagsForResource, "ResourceArn"),
	Details: kind.Details(
		kind.Shows("endpoints", kind.Details(
			kind.Get((*globalaccelerator.Client).ListListeners,
				func(a accelerator) *globalaccelerator.ListListenersInput {
					return &globalaccelerator.ListListenersInput{AcceleratorArn: a.AcceleratorArn}
				},
				func(a *accelerator, out *globalaccelerator.ListListenersOutput) {
					a.Listeners = val.Union(a.Listeners, val.Map(out.Listeners, func(l types.Listener) string { return val.Str(l.ListenerArn) }))
					a.Ports = append(a.Ports, out.Listeners...)
				}),
			kind.NewDetail(readGroups, api.For((*globalaccelerator.Client).ListEndpointGroups))),
			ref.LoadBalancer, ref.Instance, ref.ElasticIP),
		kind.Evidence("flow logs", kind.IfAbout(ref.S3Bucket, readFlowLogs), ref.S3Bucket)),
	Describe: func(d *kind.Draft, a accelerator) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(a.AcceleratorArn), val.Str(a.Name), val.Str(a.AcceleratorArn), val.Of(a.CreatedTime)
		d.Running = val.Of(a.Enabled)
		d.Tally("listeners", len(a.Listeners))
		d.Alias(ref.DNSName(a.DnsName), ref.DNSName(a.DualStackDnsName))
		for _, set := range a.IpSets {
			d.AnswersAt(set.IpAddresses...)
		}
		d.Note("its static addresses cannot be had again")
		if !slices.ContainsFunc(a.Groups, func(g types.EndpointGroup) bool { return len(g.EndpointDescriptions) > 0 }) {
			d.Suspect("it has no endpoint", "others may have its addresses on their lists of what is allowed")
		}
	},
	Price:  kind.Flat[accelerator](priceAccelerator),
	Billed: kind.Billed(kind.Hours("*Accelerator-fixed-fee", ""), kind.Traffic("*-Bytes-Internet")),
	Links: kind.All(
		kind.Custom(kind.Shape{
			Link:  graph.Link{Relation: graph.Uses, Field: "EndpointId", Why: "{a} sends traffic to {b}"},
			Kinds: []ref.Kind{ref.LoadBalancer, ref.Instance, ref.ElasticIP},
		}, endpoints),
		kind.Uses(ref.S3Bucket, "FlowLogsS3Bucket", "{a} logs to {b}", func(a accelerator) []string { return val.One(a.FlowLogBucket) }),
	),
	Delete: kind.Writes(
		switchTo(false),
		kind.DoEach((*globalaccelerator.Client).DeleteEndpointGroup, func(a accelerator) []globalaccelerator.DeleteEndpointGroupInput {
			return val.Map(a.Groups, func(g types.EndpointGroup) globalaccelerator.DeleteEndpointGroupInput {
				return globalaccelerator.DeleteEndpointGroupInput{EndpointGroupArn: g.EndpointGroupArn}
			})
		}),
		kind.DoEach((*globalaccelerator.Client).DeleteListener, func(a accelerator) []globalaccelerator.DeleteListenerInput {
			return val.Map(a.Listeners, func(arn string) globalaccelerator.DeleteListenerInput {
				return globalaccelerator.DeleteListenerInput{ListenerArn: &arn}
			})
		}),
		kind.Await(kind.Wait{For: "its changes to be deployed", Patience: 20 * time.Minute,
			Script: "globalaccelerator list-accelerators --query Accelerators[?AcceleratorArn=='{AcceleratorArn}'&&Status!='DEPLOYED'].Name"},
			(*globalaccelerator.Client).DescribeAccelerator,
			func(_ *kind.Job, a accelerator) *globalaccelerator.DescribeAcceleratorInput {
				return &globalaccelerator.DescribeAcceleratorInput{AcceleratorArn: a.AcceleratorArn}
			},
			func(_ *accelerator, out *globalaccelerator.DescribeAcceleratorOutput) (bool, error) {
				return val.Of(out.Accelerator).Status == types.AcceleratorStatusDeployed, nil
			}),
		kind.Do((*globalaccelerator.Client).DeleteAccelerator, func(a accelerator) *globalaccelerator.DeleteAcceleratorInput {
			return &globalaccelerator.DeleteAcceleratorInput{AcceleratorArn: a.AcceleratorArn}
		})),
	Mend:  mend,
	Park:  kind.Switch[accelerator]{Off: switchTo(false), On: switchTo(true)},
	Retag: kind.RetagByARN((*globalaccelerator.Client).TagResource, (*globalaccelerator.Client).UntagResource, "ResourceArn"),
	Watch: "globalaccelerator describe-accelerator --accelerator-arn {id} --query Accelerator.Name",
})

// switchTo enables or disables an accelerator. It makes no call for an accelerator that was disabled to begin with.
func switchTo(enabled bool) kind.Write[accelerator] {
	return kind.Do((*globalaccelerator.Client).UpdateAccelerator, func(a accelerator) *globalaccelerator.UpdateAcceleratorInput {
		return val.When(val.Of(a.Enabled), globalaccelerator.UpdateAcceleratorInput{AcceleratorArn: a.AcceleratorArn, Enabled: &enabled})
	})
}

var readFlowLogs = kind.Get((*globalaccelerator.Client).DescribeAcceleratorAttributes,
	func(a accelerator) *globalaccelerator.DescribeAcceleratorAttributesInput {
		return &globalaccelerator.DescribeAcceleratorAttributesInput{AcceleratorArn: a.AcceleratorArn}
	},
	func(a *accelerator, out *globalaccelerator.DescribeAcceleratorAttributesOutput) {
		logs := val.Of(out.AcceleratorAttributes)
		a.FlowLogBucket = val.When(val.Of(logs.FlowLogsEnabled), val.Str(logs.FlowLogsS3Bucket))
	})

func readGroups(l *kind.Look, a *accelerator) (err error) {
	a.Groups, err = api.Gather(a.Listeners, func(arn string) ([]types.EndpointGroup, error) {
		in := &globalaccelerator.ListEndpointGroupsInput{ListenerArn: &arn}
		groups, err := kind.Rows[types.EndpointGroup](l.Ctx, l.Site, (*globalaccelerator.Client).ListEndpointGroups, in)
		return groups, api.UnlessGone(err)
	})
	return err
}

// endpoints links an accelerator to its endpoints, each in the region of its endpoint group.
func endpoints(_ *kind.Draft, a accelerator, shape kind.Shape) []graph.Link {
	var links []graph.Link
	for _, g := range a.Groups {
		for _, e := range g.EndpointDescriptions {
			to := ref.Kind(names.KindOf(val.Str(e.EndpointId)))
			if slices.Contains(shape.Kinds, to) {
				link := shape.To(to, val.Str(e.EndpointId))[0]
				link.To.Region = val.Str(g.EndpointGroupRegion)
				links = append(links, link)
			}
		}
	}
	return links
}
