// Package route53 holds the kinds of Route 53.
package route53

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:     "route53",
	CLI:     "route53",
	Calls:   api.Limit{Burst: 50, Refill: 10},
	Tighter: map[string]api.Limit{"DeleteHostedZone": {Burst: 40, Refill: 5}},
	Implied: map[string][]string{"CreateHostedZone": {"ec2:DescribeVpcs"}, "AssociateVPCWithHostedZone": {"ec2:DescribeVpcs"}},
	Classes: map[string]error{
		// A zone's last VPC is not listed as an association, so this error means that the association no longer exists.
		"LastVPCAssociation": graph.ErrGone,
		// The resource policy that let Route 53 write to the log group has been deleted.
		"InsufficientCloudWatchLogsResourcePolicy": graph.ErrGone,
	},
}, route53.NewFromConfig)

var _ = api.PagedBy(func(in *route53.ListResourceRecordSetsInput, out *route53.ListResourceRecordSetsOutput) bool {
	in.StartRecordName, in.StartRecordType, in.StartRecordIdentifier = out.NextRecordName, out.NextRecordType, out.NextRecordIdentifier
	return out.IsTruncated
})

func tagsOf(sort types.TagResourceType) kind.Tagger {
	return kind.TagsInBatches(10, (*route53.Client).ListTagsForResources,
		func(ids []string) *route53.ListTagsForResourcesInput {
			return &route53.ListTagsForResourcesInput{ResourceType: sort, ResourceIds: ids}
		},
		func(out *route53.ListTagsForResourcesOutput) []types.ResourceTagSet { return out.ResourceTagSets },
		func(t types.ResourceTagSet) *string { return new(val.Tail(val.Str(t.ResourceId), "/")) })
}

// retagOf sends ten tags at a time, which is all that a call takes.
func retagOf(sort types.TagResourceType) kind.Retagger {
	change := api.For((*route53.Client).ChangeTagsForResource)
	return kind.RetagBy(func(j *kind.Job, r *graph.Resource, add map[string]string, remove []string) error {
		var inputs []route53.ChangeTagsForResourceInput
		for some := range slices.Chunk(kind.TagList(add, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} }), 10) {
			inputs = append(inputs, route53.ChangeTagsForResourceInput{ResourceType: sort, ResourceId: &r.ID, AddTags: some})
		}
		for some := range slices.Chunk(remove, 10) {
			inputs = append(inputs, route53.ChangeTagsForResourceInput{ResourceType: sort, ResourceId: &r.ID, RemoveTagKeys: some})
		}
		for _, in := range inputs {
			_, err := change.Call(j.Ctx, j.Site, &in)
			if err != nil {
				return err
			}
		}
		return nil
	}, change)
}
