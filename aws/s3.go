package aws

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/graph"
)

type bucket struct {
	types.Bucket
	Contents string // empty if it was seen to be
	Seen     bool
}

func bucketsIn(region string, out *s3.ListBucketsOutput) []bucket {
	here := where(out.Buckets, func(b types.Bucket) bool { return cmp.Or(str(b.BucketRegion), region) == region })
	return mapped(here, func(b types.Bucket) bucket { b.BucketRegion = &region; return bucket{Bucket: b} })
}

var _ = register(kind[bucket]{
	Kind: graph.Kind{Name: "s3-bucket", Noun: "bucket", Indexed: true},
	List: each(thisRegion, (*s3.Client).ListBuckets,
		func(region string) *s3.ListBucketsInput {
			return &s3.ListBucketsInput{BucketRegion: &region, MaxBuckets: new(int32(10000))}
		},
		bucketsIn),
	Tags: tagsFrom((*s3.Client).GetBucketTagging, func(r *graph.Resource) *s3.GetBucketTaggingInput { return &s3.GetBucketTaggingInput{Bucket: &r.ID} }),
	Late: details(getWhile((*s3.Client).ListObjectVersions,
		func(b bucket) *s3.ListObjectVersionsInput { return &s3.ListObjectVersionsInput{Bucket: b.Name} },
		func(b *bucket, out *s3.ListObjectVersionsOutput) bool {
			if b.Seen = true; len(versionsIn(out)) > 0 {
				b.Contents = graph.Count(len(versionsIn(out)), "object version")
			}
			if val(out.IsTruncated) {
				b.Contents = "more than " + graph.Count(len(versionsIn(out)), "object version")
			}
			return false
		})),
	Describe: func(d *draft, b bucket) {
		d.ID, d.Name, d.Created, d.Data = str(b.Name), str(b.Name), val(b.CreationDate), b.Contents
		d.ARN = "arn:" + d.site.Partition + ":s3:::" + d.ID
		if !b.Seen {
			d.Data = "objects that have not been counted"
		}
	},
	Delete: writes(write[bucket]{
		actions: []string{deleteObjects.action, deleteBucket.action},
		run:     removeBucket,
		script:  bucketScript,
	}),
})

var (
	listVersions  = api((*s3.Client).ListObjectVersions)
	deleteObjects = api((*s3.Client).DeleteObjects)
	deleteBucket  = api((*s3.Client).DeleteBucket)
)

// refills is how often a bucket is emptied again before its writer is taken to be alive.
const refills = 3

// removeBucket empties a bucket only if it was reviewed as holding data: one
// that was empty then was never consented to.
func removeBucket(j *job, b bucket) error {
	deleted := 0
	for range refills {
		if b.Contents != "" || !b.Seen {
			if err := emptyBucket(j, b.Name, &deleted); err != nil {
				return err
			}
		}
		_, err := deleteBucket.call(j.ctx, j.site, &s3.DeleteBucketInput{Bucket: b.Name})
		if !errors.Is(err, graph.ErrInUse) {
			return err
		}
		if b.Seen && b.Contents == "" {
			return fmt.Errorf("it was empty when it was reviewed, and is not now (%s)", err.Error())
		}
	}
	return fmt.Errorf("something keeps writing to it: it was emptied %d times (%s) and filled again; stop the writer first", refills, graph.Count(deleted, "object version"))
}

// emptyBucket makes one pass through the keys, so it ends however fast a writer adds to them.
func emptyBucket(j *job, name *string, deleted *int) error {
	var failure error
	err := listVersions.pages(j.ctx, j.site, &s3.ListObjectVersionsInput{Bucket: name}, func(page *s3.ListObjectVersionsOutput) bool {
		objects := versionsIn(page)
		if len(objects) == 0 {
			return true
		}
		var out *s3.DeleteObjectsOutput
		out, failure = deleteObjects.call(j.ctx, j.site, &s3.DeleteObjectsInput{Bucket: name, Delete: &types.Delete{Objects: objects, Quiet: new(true)}})
		if failure == nil && len(out.Errors) > 0 {
			first := out.Errors[0]
			failure = answered(deleteObjects.operation, str(first.Code), str(first.Key)+": "+str(first.Message))
		}
		*deleted += len(objects)
		j.say("emptying it: " + graph.Count(*deleted, "object version") + " deleted")
		return failure == nil
	})
	return firstOf(err, failure)
}

func versionsIn(out *s3.ListObjectVersionsOutput) []types.ObjectIdentifier {
	return append(
		mapped(out.Versions, func(v types.ObjectVersion) types.ObjectIdentifier {
			return types.ObjectIdentifier{Key: v.Key, VersionId: v.VersionId}
		}),
		mapped(out.DeleteMarkers, func(m types.DeleteMarkerEntry) types.ObjectIdentifier {
			return types.ObjectIdentifier{Key: m.Key, VersionId: m.VersionId}
		})...)
}

const emptyingScript = `while batch=$(aws s3api list-object-versions --bucket NAME --no-paginate --max-keys 500 --output json` + regionMark + ` \
    --query '{Objects: [Versions, DeleteMarkers][].{Key: Key, VersionId: VersionId}}') && printf '%s' "$batch" | grep -q '"Key"'; do
  [ "$(aws s3api delete-objects --bucket NAME --delete "$batch" --query Errors --output text` + regionMark + `)" = None ]
done`

func bucketScript(b bucket, _ string) []command {
	remove := commandFor(deleteBucket.operation, s3.DeleteBucketInput{Bucket: b.Name})
	if b.Seen && b.Contents == "" {
		return []command{remove}
	}
	return []command{command(strings.ReplaceAll(emptyingScript, "NAME", shellWord(str(b.Name)))), remove}
}
