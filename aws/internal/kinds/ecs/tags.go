package ecs

import (
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/kind"
)

var page = new(int32(100))

func tagList(tags map[string]string) []types.Tag {
	return kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

var retag = kind.RetagByARN((*ecs.Client).TagResource, (*ecs.Client).UntagResource, "ResourceArn")
