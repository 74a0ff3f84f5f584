package aws

import (
	"context"
	"fmt"
	"slices"
	"time"

	cloudmap "github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery/types"

	"unsnarl/graph"
)

var cloudMapPage = new(int32(100))

var cloudMapTags = tagsFrom((*cloudmap.Client).ListTagsForResource, func(r *graph.Resource) *cloudmap.ListTagsForResourceInput {
	return when(r.Locked == "", cloudmap.ListTagsForResourceInput{ResourceARN: &r.ARN})
})

var cloudMapNamespaces = list[types.NamespaceSummary]((*cloudmap.Client).ListNamespaces, &cloudmap.ListNamespacesInput{MaxResults: cloudMapPage})

var _ = register(kind[types.NamespaceSummary]{
	Kind: graph.Kind{Name: "cloud-map-namespace", Noun: "Cloud Map namespace", Indexed: true, Wait: 45 * time.Second},
	List: cloudMapNamespaces,
	Tags: cloudMapTags,
	Describe: func(d *draft, n types.NamespaceSummary) {
		d.ID, d.ARN, d.Name, d.Created = str(n.Id), str(n.Arn), str(n.Name), val(n.CreateDate)
		d.owner(n.ResourceOwner)
		d.idle("it has no services")
	},
	Delete: writes(do((*cloudmap.Client).DeleteNamespace, func(n types.NamespaceSummary) *cloudmap.DeleteNamespaceInput {
		return &cloudmap.DeleteNamespaceInput{Id: n.Id}
	})),
	Watch: "servicediscovery get-namespace --id {id} --query Namespace.Id",
})

type cloudMapService struct {
	types.ServiceSummary
	NamespaceId *string
	Tasks       int      // the instances that ECS registered, and will deregister
	Instances   []string // the others
}

var _ = register(kind[cloudMapService]{
	Kind: graph.Kind{Name: "cloud-map-service", Noun: "Cloud Map service", Indexed: true, Touches: words("cloud-map-namespace")},
	// A service's summary does not name its namespace.
	List: each(cloudMapNamespaces, (*cloudmap.Client).ListServices,
		func(n types.NamespaceSummary) *cloudmap.ListServicesInput {
			return &cloudmap.ListServicesInput{MaxResults: cloudMapPage,
				Filters: []types.ServiceFilter{{Name: types.ServiceFilterNameNamespaceId, Condition: types.FilterConditionEq, Values: single(n.Id)}}}
		},
		func(n types.NamespaceSummary, out *cloudmap.ListServicesOutput) []cloudMapService {
			return mapped(out.Services, func(s types.ServiceSummary) cloudMapService {
				return cloudMapService{ServiceSummary: s, NamespaceId: n.Id}
			})
		}),
	Find:    under(cloudMapNamespaces, func(s cloudMapService) types.NamespaceSummary { return types.NamespaceSummary{Id: s.NamespaceId} }),
	Tags:    cloudMapTags,
	Details: details(cloudMapInstances),
	Describe: func(d *draft, s cloudMapService) {
		d.ID, d.ARN, d.Name, d.Created = str(s.Id), str(s.Arn), str(s.Name), val(s.CreateDate)
		d.Monthly = priceCloudMapInstance * float64(len(s.Instances))
		d.owner(s.CreatedByAccount)
		d.blocks("cloud-map-namespace", "{a} is in {b}", "NamespaceId", str(s.NamespaceId)).code(resourceInUse)
		if len(s.Instances) > 0 {
			d.Breaks = fmt.Sprintf("clients find the instances registered with it, such as %s (%d in all)", s.Instances[0], len(s.Instances))
		} else if s.Tasks == 0 {
			d.idle("no instance is registered with it")
		}
	},
	Delete: writes(deregisterInstances(), do((*cloudmap.Client).DeleteService, func(s cloudMapService) *cloudmap.DeleteServiceInput {
		return &cloudmap.DeleteServiceInput{Id: s.Id}
	})),
})

var cloudMapInstances = get((*cloudmap.Client).ListInstances,
	func(s cloudMapService) *cloudmap.ListInstancesInput {
		return &cloudmap.ListInstancesInput{ServiceId: s.Id, MaxResults: cloudMapPage}
	},
	func(s *cloudMapService, out *cloudmap.ListInstancesOutput) {
		for _, i := range out.Instances {
			if i.Attributes["ECS_SERVICE_NAME"] != "" {
				s.Tasks++
			} else {
				s.Instances = append(s.Instances, str(i.Id))
			}
		}
	})

// deregisterInstances removes the instances that were reviewed, and then waits:
// they leave in the background, and the service's delete is refused until they have.
func deregisterInstances() write[cloudMapService] {
	const pause, patience = 2 * time.Second, 2 * time.Minute
	w := doEach((*cloudmap.Client).DeregisterInstance, func(s cloudMapService) []cloudmap.DeregisterInstanceInput {
		return mapped(s.Instances, func(id string) cloudmap.DeregisterInstanceInput {
			return cloudmap.DeregisterInstanceInput{ServiceId: s.Id, InstanceId: &id}
		})
	})
	deregister := w.run
	w.run = func(j *job, s cloudMapService) error {
		if err := unlessGone(deregister(j, s)); err != nil {
			return err
		}
		for began := time.Now(); time.Since(began) < patience; {
			now := cloudMapService{ServiceSummary: s.ServiceSummary}
			if err := cloudMapInstances.fetch(newLook(j.ctx, j.site, nil), &now); err != nil {
				return err
			}
			if now.Tasks == 0 && !slices.ContainsFunc(now.Instances, func(id string) bool { return slices.Contains(s.Instances, id) }) {
				break
			}
			j.say("waits for its instances to be deregistered")
			select {
			case <-time.After(pause):
			case <-j.ctx.Done():
				return context.Cause(j.ctx)
			}
		}
		return nil
	}
	return w
}
