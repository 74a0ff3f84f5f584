package sim

import (
	"slices"
	"strings"

	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/types"
)

// Unmodelled makes a resource that only the tagging API shows, such as ("athena", "workgroup/reports"), and returns its ARN.
func (a *Account) Unmodelled(service, path string, tags Tags) string {
	defer a.lock()()
	return a.add(&resource{kind: kUnmodelled, arn: a.arn(service, path), hidden: true}, tags).id
}

// Like AWS, getResources still lists ended resources, such as terminated instances. It never lists roles.
func (a *Account) getResources(in *tagging.GetResourcesInput) (*tagging.GetResourcesOutput, error) {
	var rows []*resource
	for k, all := range a.byKind {
		here := !a.view.away
		if kinds[k].global && k != kBucket {
			here = a.inGlobalHome() && k != kRole
		}
		if here {
			rows = append(rows, where(all, func(r *resource) bool { return len(r.tags) > 0 && r.arn != "" && a.listed(r) && asked(in, r) })...)
		}
	}
	var next *string
	if rows = inOrder(rows); len(in.ResourceARNList) == 0 { // a list of ARNs is answered whole
		rows, next = a.page(rows, in.PaginationToken)
	}
	return &tagging.GetResourcesOutput{PaginationToken: new(text(next)),
		ResourceTagMappingList: each(rows, func(r *resource) types.ResourceTagMapping {
			return types.ResourceTagMapping{ResourceARN: new(r.arn),
				Tags: pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} })}
		})}, nil
}

func asked(in *tagging.GetResourcesInput, r *resource) bool {
	for _, filter := range in.TagFilters {
		if value, ok := r.tags[text(filter.Key)]; !ok || len(filter.Values) > 0 && !slices.Contains(filter.Values, value) {
			return false
		}
	}
	if len(in.ResourceARNList) > 0 && !slices.Contains(in.ResourceARNList, r.arn) {
		return false
	}
	return len(in.ResourceTypeFilters) == 0 || slices.ContainsFunc(in.ResourceTypeFilters, func(filter string) bool {
		service, resourceType, _ := strings.Cut(filter, ":")
		fields := strings.Split(strings.ReplaceAll(r.arn, "/", ":"), ":")
		return fields[2] == service && (resourceType == "" || fields[5] == resourceType)
	})
}
