package accelerator

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/globalaccelerator"
	"github.com/aws/aws-sdk-go-v2/service/globalaccelerator/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// The accelerator is enabled last, so that it gets no traffic before its listeners are back.
var mend = kind.Mend[accelerator]{Calls: kind.Writes(
	kind.NewWrite(listenAgain, nil,
		api.For((*globalaccelerator.Client).CreateListener), api.For((*globalaccelerator.Client).CreateEndpointGroup)),
	kind.Compared((*globalaccelerator.Client).UpdateAccelerator, func(was, now accelerator) []globalaccelerator.UpdateAcceleratorInput {
		enable := globalaccelerator.UpdateAcceleratorInput{AcceleratorArn: was.AcceleratorArn, Enabled: new(true)}
		return val.One(val.When(val.Of(was.Enabled) && !val.Of(now.Enabled), enable))
	}),
)}

func listenAgain(j *kind.Job, was *accelerator) error {
	now := kind.Current[accelerator](j)
	for _, old := range was.Ports {
		arn := now.listenerLike(old)
		if arn == nil {
			in := val.Recast[globalaccelerator.CreateListenerInput](old)
			in.AcceleratorArn = was.AcceleratorArn
			out, err := api.Call(j.Ctx, j.Site, (*globalaccelerator.Client).CreateListener, in)
			if err != nil {
				return err
			}
			arn = val.Of(out.Listener).ListenerArn
		}
		regions := val.Map(now.groupsOf(arn), func(g types.EndpointGroup) string { return val.Str(g.EndpointGroupRegion) })
		for _, g := range was.groupsOf(old.ListenerArn) {
			if slices.Contains(regions, val.Str(g.EndpointGroupRegion)) {
				continue // a listener has one group in a region
			}
			in := val.Recast[globalaccelerator.CreateEndpointGroupInput](g)
			in.ListenerArn, in.EndpointConfigurations = arn, *val.Recast[[]types.EndpointConfiguration](g.EndpointDescriptions)
			_, err := api.Call(j.Ctx, j.Site, (*globalaccelerator.Client).CreateEndpointGroup, in)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// listenerLike returns the old listener's ARN if that listener still exists, or else the ARN of a listener with the same first port.
func (a accelerator) listenerLike(old types.Listener) *string {
	if slices.Contains(a.Listeners, val.Str(old.ListenerArn)) {
		return old.ListenerArn
	}
	for _, l := range a.Ports {
		sharesPort := slices.ContainsFunc(l.PortRanges, func(ports types.PortRange) bool {
			return len(old.PortRanges) > 0 && val.Of(ports.FromPort) == val.Of(old.PortRanges[0].FromPort)
		})
		if sharesPort && l.Protocol == old.Protocol {
			return l.ListenerArn
		}
	}
	return nil
}

func (a accelerator) groupsOf(listener *string) []types.EndpointGroup {
	return val.Where(a.Groups, func(g types.EndpointGroup) bool {
		return strings.HasPrefix(val.Str(g.EndpointGroupArn), val.Str(listener)+"/")
	})
}
