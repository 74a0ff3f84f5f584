package aws

import (
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/types"

	"unsnarl/graph"
	"unsnarl/graph/clue"
)

var taggedResources = list[types.ResourceTagMapping]((*tagging.Client).GetResources, &tagging.GetResourcesInput{ResourcesPerPage: new(int32(100))})

var _ = register(kind[types.ResourceTagMapping]{
	Kind: graph.Kind{Name: graph.Unsupported, Noun: "resource"},
	List: taggedResources,
	Describe: func(d *draft, m types.ResourceTagMapping) {
		parsed, err := arn.Parse(str(m.ResourceARN))
		// What was tagged once is listed for ever, with no tags.
		if d.gone = err != nil || len(m.Tags) == 0; d.gone {
			return
		}
		d.ID, d.ARN, d.Name = str(m.ResourceARN), str(m.ResourceARN), parsed.Service+" "+parsed.Resource
		sort, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(parsed.Resource, "/"), ":", "/"), "/")
		d.gone = slices.Contains(seenThroughOthers, parsed.Service+":"+sort)
		d.heldBy(d.ID, graph.Unsupported, "unsnarl cannot delete this sort of resource yet; delete it through "+parsed.Service)
	},
})

// seenThroughOthers are tagged things that belong to a resource of a kind and
// go with it, or whose ARN does not tell which kind they are.
var seenThroughOthers = words(`ec2:security-group-rule ecs:task-set ecs:service-deployment ecs:service-revision
	application-autoscaling:scalable-target apigateway:vpclinks cloudformation:changeSet`)

func tagIndex(l *look) (map[string]map[string]string, error) {
	all, err := taggedResources.get(l)
	index := make(map[string]map[string]string, len(all))
	for _, m := range all {
		index[str(m.ResourceARN)] = tagsIn(reflect.ValueOf(m), 0)
	}
	return index, err
}

// uncovered keeps the tagging API's entries that no kind accounts for. An entry
// of a kind that was listed is either a row already or deleted, since the
// tagging API goes on listing what has gone.
func uncovered(entries []*graph.Resource, inv graph.Inventory) []*graph.Resource {
	if len(entries) == 0 {
		return nil
	}
	known := make(map[string]bool, len(inv.Resources))
	for _, r := range inv.Resources {
		known[r.ARN] = true
	}
	var rows []*graph.Resource
	for _, entry := range entries {
		if known[entry.ARN] {
			continue
		}
		known[entry.ARN] = true
		kind := clue.KindOf(entry.ARN)
		if registry[kind] == nil {
			rows = append(rows, entry)
			continue
		}
		for _, gap := range inv.Gaps {
			if gap.Kind == kind && gap.Account == entry.Account && !gap.Detail && !gap.Pending && (gap.Region == entry.Region || gap.Region == graph.Global) {
				row := *entry
				row.Holders = []graph.Holder{{ID: row.ID, Kind: kind, Reason: "only the tagging API shows it: " + gap.String()}}
				rows = append(rows, &row)
			}
		}
	}
	return rows
}
