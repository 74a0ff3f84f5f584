package ecs

import (
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var page = new(int32(100))

func tagList(tags map[string]string) []types.Tag {
	return kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

var retag = kind.RetagWith(
	(*ecs.Client).TagResource, func(r *graph.Resource, tags map[string]string) *ecs.TagResourceInput {
		return &ecs.TagResourceInput{ResourceArn: &r.ARN, Tags: tagList(tags)}
	},
	(*ecs.Client).UntagResource, func(r *graph.Resource, keys []string) *ecs.UntagResourceInput {
		return &ecs.UntagResourceInput{ResourceArn: &r.ARN, TagKeys: keys}
	})
