package s3

import (
	"maps"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/s3control"
	control "github.com/aws/aws-sdk-go-v2/service/s3control/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var (
	tagResource   = api.For((*s3control.Client).TagResource)
	untagResource = api.For((*s3control.Client).UntagResource)

	tagCalls = []api.Op{api.For((*s3.Client).GetBucketAbac), tagResource, untagResource,
		api.For((*s3.Client).GetBucketTagging), api.For((*s3.Client).PutBucketTagging), api.For((*s3.Client).DeleteBucketTagging)}
)

func byTags(out *s3.GetBucketAbacOutput) bool {
	return val.Of(val.Of(out).AbacStatus).Status == types.BucketAbacStatusEnabled
}

// retagBucket picks the tagging call: a bucket with attribute-based access control (ABAC) refuses PutBucketTagging.
func retagBucket(j *kind.Job, r *graph.Resource, add map[string]string, remove []string) error {
	// Few buckets have ABAC, so assume that it is off if the setting cannot be read.
	abac, err := api.Call(j.Ctx, j.Site, (*s3.Client).GetBucketAbac, &s3.GetBucketAbacInput{Bucket: &r.ID})
	if err != nil || !byTags(abac) {
		return replaceTags(j, r, add, remove)
	}
	if len(add) > 0 {
		tags := kind.TagList(add, func(key, value *string) control.Tag { return control.Tag{Key: key, Value: value} })
		_, err = tagResource.Call(j.Ctx, j.Site, &s3control.TagResourceInput{AccountId: &r.Account, ResourceArn: &r.ARN, Tags: tags})
	}
	if err == nil && len(remove) > 0 {
		_, err = untagResource.Call(j.Ctx, j.Site, &s3control.UntagResourceInput{AccountId: &r.Account, ResourceArn: &r.ARN, TagKeys: remove})
	}
	return err
}

// replaceTags reads the tags first, since PutBucketTagging replaces them all.
func replaceTags(j *kind.Job, r *graph.Resource, add map[string]string, remove []string) error {
	out, err := api.Call(j.Ctx, j.Site, (*s3.Client).GetBucketTagging, &s3.GetBucketTaggingInput{Bucket: &r.ID})
	if api.UnlessGone(err) != nil {
		return err
	}
	tags := map[string]string{}
	maps.Copy(tags, kind.TagsOf(out))
	maps.Copy(tags, add)
	for _, key := range remove {
		delete(tags, key)
	}
	if len(tags) == 0 {
		_, err = api.Call(j.Ctx, j.Site, (*s3.Client).DeleteBucketTagging, &s3.DeleteBucketTaggingInput{Bucket: &r.ID})
		return err
	}
	set := kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
	in := &s3.PutBucketTaggingInput{Bucket: &r.ID, Tagging: &types.Tagging{TagSet: set}}
	_, err = api.Call(j.Ctx, j.Site, (*s3.Client).PutBucketTagging, in)
	return err
}
