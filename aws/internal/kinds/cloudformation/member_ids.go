package cloudformation

import (
	"cmp"
	"strings"

	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// respelling is for a kind whose physical id need not be its id, its ARN or an alias.
type respelling struct {
	// id turns the parts of a physical id, split at "|", into the kind's id. It returns "" to leave the id as it is.
	id func(part []string) string
	// physical returns the further physical ids that a resource could have. It is nil if they cannot be worked out.
	physical func(*graph.Resource) []string
}

var respellings = map[ref.Kind]respelling{
	ref.ScalableTarget: {id: firstTwo, physical: func(r *graph.Resource) []string {
		resource, dimension := cutLast(r.ID)
		namespace, _, _ := strings.Cut(dimension, ":")
		return []string{resource + "|" + dimension + "|" + namespace}
	}},
	ref.FargateProfile: {id: firstTwo},
	ref.EventRule: {
		id: func(part []string) string {
			if len(part) == 1 {
				return ""
			}
			return strings.TrimPrefix(val.Tail(part[0], "/")+"/"+part[1], "default/")
		},
		// The bus is as the template gave it: by its name or its ARN.
		physical: func(r *graph.Resource) []string {
			bus, name := cutLast(r.ID)
			bus = cmp.Or(bus, "default")
			account, _, _ := strings.Cut(r.ARN, ":rule/")
			return []string{bus + "|" + name, account + ":event-bus/" + bus + "|" + name}
		},
	},
	// The physical id omits the group, so only schedules in the default group are found.
	ref.Schedule: {
		id:       func(part []string) string { return "default/" + part[0] },
		physical: func(r *graph.Resource) []string { return []string{strings.TrimPrefix(r.ID, "default/")} },
	},
	ref.ElasticIP: {
		id: func(part []string) string { return part[0] },
		physical: func(r *graph.Resource) []string {
			return val.Map(r.Aliases, func(address string) string { return address + "|" + r.ID })
		},
	},
	ref.InternetGatewayAttachment: {id: func(part []string) string {
		if len(part) != 2 || part[0] != "IGW" {
			return ""
		}
		return ref.GatewayOf(part[1])
	}},
	ref.ScalingPolicy: {id: func(part []string) string {
		id, _, _ := strings.Cut(part[0], ":createdBy/")
		return id
	}},
	ref.SecurityGroup: {
		id: func(part []string) string {
			if strings.HasPrefix(part[0], "sg-") {
				return ""
			}
			return ref.GroupNamed(strings.Join(part, "|"))
		},
		physical: func(r *graph.Resource) []string {
			return val.Map(r.Aliases, func(alias string) string { return strings.TrimPrefix(alias, ref.GroupNamed("")) })
		},
	},
	ref.WebACL: {id: wafID}, ref.WAFRuleGroup: {id: wafID}, ref.WAFIPSet: {id: wafID}, ref.WAFPatternSet: {id: wafID},
}

func firstTwo(part []string) string {
	if len(part) == 1 {
		return ""
	}
	return part[0] + "/" + part[1]
}

// cutLast splits an id at its last slash. If it has none, before is "".
func cutLast(id string) (before, after string) {
	i := strings.LastIndex(id, "/")
	return id[:max(0, i)], id[i+1:]
}

// wafID takes the middle of a name, an id and a scope.
func wafID(part []string) string {
	if len(part) != 3 {
		return ""
	}
	return part[1]
}

// resource returns a member's kind and id, for links. The kind is "" for an unsupported type, whose physical id cannot be trusted: a bucket
// policy's physical id, for example, is the bucket's name.
func (m member) resource() (ref.Kind, string) {
	to := ref.Kind(names.KindOfStackType(m.Type))
	if r, respelled := respellings[to]; respelled {
		return to, cmp.Or(r.id(strings.Split(m.PhysicalID, "|")), m.PhysicalID)
	}
	return to, m.PhysicalID
}
