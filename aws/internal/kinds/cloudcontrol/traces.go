package cloudcontrol

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// traces are the signs that an account uses a service. To ask about every type would take a thousand calls in each region.
type traces struct {
	services map[string]bool
	tagged   []string // the ARNs of no kind in this region
	members  []member // those of no kind, of this region's stacks
}

// member is a resource of a stack, as the stack's description has it.
type member struct {
	PhysicalID, Type, Fate, Status string
	stack                          *graph.Resource
}

// is reports whether the member is a resource. A physical id is the identifier, a part of it, the ARN or the name.
func (m member) is(r resource) bool {
	return m.Type == r.Name && slices.Contains(append(strings.Split(r.id, "|"), r.id, r.arn(), r.name()), m.PhysicalID)
}

// failed reports whether the member's stack has failed to delete it, and will try again.
func (m member) failed() bool {
	return m.Status == "DELETE_FAILED" && m.stack.Failed != "" && m.Fate != "retained"
}

// findTraces takes a trace in one region for a trace in all, since not everything is tagged or in a stack.
func findTraces(a *kind.Asking) traces {
	found := traces{services: map[string]bool{}}
	for _, r := range glanceAt(a, ref.IAMRole, graph.Unsupported, ref.Stack) {
		found.add(r, true)
	}
	for _, r := range a.Inventory.Resources {
		if r.Account == a.Account.ID && r.Region != a.Region && r.Region != graph.Global {
			found.add(r, false)
		}
	}
	return found
}

// tracesIn is findTraces for an inventory as it is. Everything counts as being in the region Global.
func tracesIn(resources []*graph.Resource, at *api.Site) traces {
	found := traces{services: map[string]bool{}}
	for _, r := range resources {
		if r.Account == at.Account.ID {
			found.add(r, r.Region == at.Region || at.Region == graph.Global)
		}
	}
	return found
}

// ServicesInUse returns the services that have left a trace in the resources of an account.
func ServicesInUse(resources []*graph.Resource, account *api.Access) []string {
	return slices.Sorted(maps.Keys(tracesIn(resources, account.Site(graph.Global)).services))
}

// glanceAt returns what a few calls show of some kinds. A scan has reported those that it could not list.
func glanceAt(a *kind.Asking, kinds ...ref.Kind) []*graph.Resource {
	found, _ := api.Gather(kinds, func(name ref.Kind) ([]*graph.Resource, error) {
		if a.Failed(name) {
			return nil, nil
		}
		listing, _ := a.Glance(name)
		return listing.Resources, nil
	})
	return found
}

func (found *traces) add(r *graph.Resource, here bool) {
	switch ref.Kind(r.Kind) {
	case ref.IAMRole:
		if !isImposed(r) {
			found.note(val.Flat(r.Trusts, cftypes.ServicesOfPrincipal)...)
		}
	case graph.Unsupported:
		if t := typeOf(r.Type); t != nil && r.Generic() {
			found.note(t.Service())
		}
		if arn, ok := names.ParseARN(r.ARN); ok && arn.Kind() == "" && len(r.Tags) > 0 {
			found.note(cftypes.Services(arn.Service)...)
			found.tagged = append(found.tagged, val.One(val.When(here, r.ARN))...)
		}
	case ref.Stack:
		for _, m := range membersOf(r) {
			if strings.HasPrefix(m.Type, "AWS::") && names.KindOfStackType(m.Type) == "" {
				found.note(strings.Split(m.Type, "::")[1])
				found.members = append(found.members, val.One(val.When(here, m))...)
			}
		}
	}
}

func (found *traces) note(services ...string) {
	for _, service := range services {
		found.services[service] = true
	}
}

func membersOf(stack *graph.Resource) []member {
	var described struct{ Members []member }
	_ = json.Unmarshal(stack.Raw, &described) // the stack's kind wrote it
	for i := range described.Members {
		described.Members[i].stack = stack
	}
	return val.Where(described.Members, func(m member) bool { return m.PhysicalID != "" })
}

// imposed are the services whose own role AWS, or the organisation, puts in an account that does not use them.
var imposed = strings.Fields(`access-analyzer compute-optimizer controltower cost-optimization-hub fms organizations resource-explorer-2
	servicequotas sso support trustedadvisor`)

func isImposed(role *graph.Resource) bool {
	_, path, linked := strings.Cut(role.ARN, ":role/aws-service-role/")
	principal, _, _ := strings.Cut(path, "/")
	return linked && slices.ContainsFunc(strings.Split(principal, "."), func(label string) bool { return slices.Contains(imposed, label) })
}

// membersOfType returns the members of the region's stacks that are of a type.
func (found *traces) membersOfType(t *cftypes.Type) []member {
	return val.Where(found.members, func(m member) bool { return m.Type == t.Name })
}

// taggedOfType returns the tagged ARNs that could be of a type.
func (found *traces) taggedOfType(t *cftypes.Type) []string {
	return val.Where(found.tagged, func(arn string) bool { return isOfService(arn, t) && slices.Contains(typesOfARN(arn), t) })
}
