// Package dms holds the kinds of the Database Migration Service.
package dms

import (
	dms "github.com/aws/aws-sdk-go-v2/service/databasemigrationservice"
	"github.com/aws/aws-sdk-go-v2/service/databasemigrationservice/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:   "dms",
	CLI:   "dms",
	Calls: api.Limit{Burst: 20, Refill: 4},
}, dms.NewFromConfig)

var page = new(int32(100))

var tags = kind.TagsFrom((*dms.Client).ListTagsForResource, func(r *graph.Resource) *dms.ListTagsForResourceInput {
	return &dms.ListTagsForResourceInput{ResourceArn: &r.ARN}
})

var retag = kind.RetagWith(
	(*dms.Client).AddTagsToResource, func(r *graph.Resource, tags map[string]string) *dms.AddTagsToResourceInput {
		list := kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
		return &dms.AddTagsToResourceInput{ResourceArn: &r.ARN, Tags: list}
	},
	(*dms.Client).RemoveTagsFromResource, func(r *graph.Resource, keys []string) *dms.RemoveTagsFromResourceInput {
		return &dms.RemoveTagsFromResourceInput{ResourceArn: &r.ARN, TagKeys: keys}
	})

const inUse = "InvalidResourceStateFault"
