package tagging

import (
	"slices"
	"strings"
	"time"

	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

var taggedResources = kind.List[types.ResourceTagMapping]((*tagging.Client).GetResources,
	&tagging.GetResourcesInput{ResourcesPerPage: new(int32(100))})

// This kind is graph.Unsupported: the tagged resources that belong to no other kind. A scan drops the rest of the listing.
// Package cloudcontrol makes more rows of this kind, and reads and deletes those that are generic.
var _ = kind.Register(kind.Spec[types.ResourceTagMapping]{
	Kind:  graph.Kind{Name: "other", Noun: "resource", NamesAnything: true, Instant: true, Wait: time.Minute},
	Known: kind.Known{Nameless: "it is whatever has no kind"},
	List:  taggedResources,
	Tags:  kind.TagsInline,
	Describe: func(d *kind.Draft, m types.ResourceTagMapping) {
		parsed, ok := names.ParseARN(val.Str(m.ResourceARN))
		sort, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(parsed.Resource, "/"), ":", "/"), "/")
		// The tagging API lists a once-tagged resource for ever, with no tags, so skip those.
		d.Gone = !ok || len(m.Tags) == 0 || slices.Contains(seenThroughOthers, parsed.Service+":"+sort)
		d.Gone = d.Gone || parsed.Service == "apigateway" && strings.Contains(parsed.Resource, "/stages/")
		d.ID, d.ARN, d.Name = val.Str(m.ResourceARN), val.Str(m.ResourceARN), parsed.Service+" "+parsed.Resource
		out := kind.ByHand("delete it through " + parsed.Service)
		if names.KindOf(d.ARN) == "" {
			out = kind.RemovingARN(d.ARN, out)
		}
		if _, id := cftypes.OfARN(d.ARN); cftypes.IsGenerated(id) {
			d.CalledInText(id)
		}
		d.HeldBy(d.ID, graph.Unsupported, kind.StrayReason, out)
	},
	Price: kind.Unpriced[types.ResourceTagMapping],
	Links: kind.NoLinks[types.ResourceTagMapping](),
})

// seenThroughOthers are the ARN types to skip: they are deleted with a supported resource, or their ARN does not reveal their kind.
var seenThroughOthers = strings.Fields(`ec2:security-group-rule ecs:task-set ecs:service-deployment ecs:service-revision
	application-autoscaling:scalable-target apigateway:vpclinks cloudformation:changeSet`)

var index = kind.Derive(taggedResources, func(_ *kind.Look, all []types.ResourceTagMapping) []map[string]map[string]string {
	return []map[string]map[string]string{tagsByARN(all)}
})

func tagsByARN(all []types.ResourceTagMapping) map[string]map[string]string {
	byARN := make(map[string]map[string]string, len(all))
	for _, m := range all {
		byARN[val.Str(m.ResourceARN)] = kind.TagsOf(m)
	}
	return byARN
}

func init() {
	kind.TagIndex = func(l *kind.Look) (map[string]map[string]string, error) {
		one, err := kind.Fetch(l, index)
		return one[0], err
	}
	kind.TagsOfARNs = tagsOfARNs
}

// arnsPerCall is the most ARNs that GetResources takes.
const arnsPerCall = 100

// tagsOfARNs also returns, with an error, what it could read.
func tagsOfARNs(l *kind.Look, arns []string) (map[string]map[string]string, error) {
	all, err := api.Gather(slices.Collect(slices.Chunk(arns, arnsPerCall)), func(some []string) ([]types.ResourceTagMapping, error) {
		in := &tagging.GetResourcesInput{ResourceARNList: some}
		return kind.Rows[types.ResourceTagMapping](l.Ctx, l.Site, (*tagging.Client).GetResources, in)
	})
	return tagsByARN(all), err
}
