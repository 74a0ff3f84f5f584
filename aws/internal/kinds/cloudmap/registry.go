package cloudmap

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	cloudmap "github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

const priceInstance = 0.10

// registry is what Cloud Map calls a service.
type registry struct {
	types.ServiceSummary
	NamespaceId *string
	Tasks       int      // the instances that ECS registered, and will deregister
	Stale       []string // the instances that ECS registered for a service which has gone
	Instances   []string // the instances that ECS did not register
	// Addresses holds the attributes of each instance that has only AWS-defined ones. A custom attribute may hold a secret.
	Addresses         map[string]map[string]string
	ServiceAttributes map[string]string
}

var _ = kind.Register(kind.Spec[registry]{
	Kind: graph.Kind{Name: "cloud-map-service", Noun: "Cloud Map service", Supports: true, Indexed: true,
		Differs: []string{"InstanceCount", "Tasks", "Stale", "Addresses"}},
	Known: kind.Known{ARNs: "servicediscovery:service", Terraform: "aws_service_discovery_service", Stack: "AWS::ServiceDiscovery::Service"},
	// A service's summary does not name its namespace.
	List: kind.Each(namespaces, (*cloudmap.Client).ListServices,
		func(n namespace) *cloudmap.ListServicesInput {
			in := types.ServiceFilter{Name: types.ServiceFilterNameNamespaceId, Condition: types.FilterConditionEq, Values: val.One(n.Id)}
			return &cloudmap.ListServicesInput{MaxResults: page, Filters: []types.ServiceFilter{in}}
		},
		func(n namespace, out *cloudmap.ListServicesOutput) []registry {
			return val.Map(out.Services, func(s types.ServiceSummary) registry { return registry{ServiceSummary: s, NamespaceId: n.Id} })
		}),
	Find:    kind.Under(namespaces, func(s registry) namespace { return namespace{Id: s.NamespaceId} }),
	Tags:    tags,
	Details: kind.Shows("instances", kind.NewDetail(readInstances, listInstances, describeServices)),
	Secrets: []string{"ServiceAttributes"},
	Describe: func(d *kind.Draft, s registry) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(s.Id), val.Str(s.Arn), val.Str(s.Name), val.Of(s.CreateDate)
		d.Owner(s.CreatedByAccount)
		d.Tally("instances", len(s.Instances)+len(s.Stale)+s.Tasks)
		if count := len(s.Instances) + len(s.Stale) + s.Tasks; count > 0 {
			d.Busy = text.Count(count, "registered instance")
		}
		if len(s.Instances) > 0 {
			d.Breaks = fmt.Sprintf("clients find the instances registered with it, such as %s (%d in all)", s.Instances[0], len(s.Instances))
			d.Lacks = "its registered instances"
		} else if s.Tasks == 0 {
			d.Suspect("no instance is registered with it", "a program may register itself when it starts")
		}
	},
	Price: func(s registry) kind.Cost {
		return kind.Charged("Cloud-Map-Resources", float64(len(s.Instances)), priceInstance)
	},
	Billed: kind.Billed(kind.Months("Cloud-Map-Resources", "instance"), kind.Traffic("Cloud-Map-*API-Calls")),
	Links: kind.Blocks(ref.CloudMapNamespace, "NamespaceId", "{a} is in {b}", func(s registry) []string { return val.Strs(s.NamespaceId) },
		kind.Code("ResourceInUse")),
	Delete: kind.Writes(
		kind.DoEach((*cloudmap.Client).DeregisterInstance, func(s registry) []cloudmap.DeregisterInstanceInput {
			return val.Map(slices.Concat(s.Instances, s.Stale), func(id string) cloudmap.DeregisterInstanceInput {
				return cloudmap.DeregisterInstanceInput{ServiceId: s.Id, InstanceId: &id}
			})
		}),
		kind.NewWrite(awaitDeregistration, nil, listInstances, describeServices),
		kind.Do((*cloudmap.Client).DeleteService, func(s registry) *cloudmap.DeleteServiceInput {
			return &cloudmap.DeleteServiceInput{Id: s.Id}
		}),
	),
	Mend: kind.Mend[registry]{Calls: kind.Compared((*cloudmap.Client).RegisterInstance, registerAgain)},
	Restore: kind.Restore[registry]{
		Without: []string{"ServiceAttributes"},
		Needs: kind.Minor("any attributes", kind.IfOffered(kind.Get((*cloudmap.Client).GetServiceAttributes,
			func(s registry) *cloudmap.GetServiceAttributesInput {
				return &cloudmap.GetServiceAttributesInput{ServiceId: s.Id}
			},
			func(s *registry, out *cloudmap.GetServiceAttributesOutput) {
				if attributes := val.Of(out.ServiceAttributes).Attributes; len(attributes) > 0 {
					s.ServiceAttributes = attributes
				}
			}))),
		Calls: kind.Make((*cloudmap.Client).CreateService, createService, func(s *registry, out *cloudmap.CreateServiceOutput) {
			s.Id, s.Arn = val.Of(out.Service).Id, val.Of(out.Service).Arn
		}),
	},
	Retag: retag,
})

func createService(_ *kind.Job, s registry) *cloudmap.CreateServiceInput {
	in := &cloudmap.CreateServiceInput{Name: s.Name, NamespaceId: s.NamespaceId, Description: s.Description,
		HealthCheckConfig: s.HealthCheckConfig, HealthCheckCustomConfig: s.HealthCheckCustomConfig}
	if len(val.Of(s.DnsConfig).DnsRecords) > 0 {
		in.DnsConfig = s.DnsConfig
	} else {
		in.Type = types.ServiceTypeOptionHttp
	}
	return in
}

func (s *registry) noteAddress(i types.InstanceSummary) {
	for key := range i.Attributes {
		if !strings.HasPrefix(key, "AWS_") {
			return
		}
	}
	if s.Addresses == nil {
		s.Addresses = map[string]map[string]string{}
	}
	s.Addresses[val.Str(i.Id)] = i.Attributes
}

// registerAgain skips an instance that had custom attributes: they were not stored, and clients select by them. The undo reports it.
func registerAgain(was, now registry) []cloudmap.RegisterInstanceInput {
	missing := val.Where(was.Instances, func(id string) bool { return len(was.Addresses[id]) > 0 && !slices.Contains(now.Instances, id) })
	return val.Map(missing, func(id string) cloudmap.RegisterInstanceInput {
		attributes := maps.Clone(was.Addresses[id])
		if attributes["AWS_EC2_INSTANCE_ID"] != "" {
			delete(attributes, "AWS_INSTANCE_IPV4") // Cloud Map looks it up from the instance id, and rejects both together
		}
		return cloudmap.RegisterInstanceInput{ServiceId: was.Id, InstanceId: &id, Attributes: attributes}
	})
}
