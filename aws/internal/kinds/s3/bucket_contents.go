package s3

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// priceStorage is the monthly price of one GiB in the Standard class.
const priceStorage = 0.023

func storing(bytes int64, known bool) kind.Cost {
	return kind.Lump("TimedStorage-ByteHrs", priceStorage*val.GiB(bytes), known)
}

func versionsOf(b bucket) *s3.ListObjectVersionsInput {
	return &s3.ListObjectVersionsInput{Bucket: b.Name, EncodingType: types.EncodingTypeUrl}
}

// readContents reads one page, which is enough to tell whether there is anything to lose.
var readContents = kind.GetWhile((*s3.Client).ListObjectVersions, versionsOf, func(b *bucket, out *s3.ListObjectVersionsOutput) bool {
	count := len(out.Versions) + len(out.DeleteMarkers)
	b.Seen, b.Sized, b.Bytes, b.Contents = true, true, 0, ""
	b.Versions, b.More = int64(count), val.Of(out.IsTruncated)
	if count > 0 {
		b.Contents = text.Count(count, "object version")
	}
	for _, v := range out.Versions {
		if v.StorageClass == "" || v.StorageClass == types.ObjectVersionStorageClassStandard {
			b.Bytes += val.Of(v.Size)
		} else {
			b.Sized = false
		}
	}
	b.Standard = b.Sized
	if b.More {
		b.Contents, b.Sized = "more than "+text.Count(count, "object version"), false
	}
	return false
})

// sizeGauge asks CloudWatch for a bucket's size. S3 reports it daily, including incomplete multipart uploads, which object listings omit.
func sizeGauge(r *graph.Resource, b bucket) kind.Gauge {
	const unmeasured = "S3 counts its requests only for a fee"
	if b.seenEmpty() && b.fullySized() {
		return kind.Gauge{Unmeasured: unmeasured}
	}
	metrics := []kind.Metric{{Name: "BucketSizeBytes", Peak: true}}
	if b.More {
		all := map[string]string{"BucketName": r.ID, "StorageType": "AllStorageTypes"}
		metrics = append(metrics, kind.Metric{Name: "NumberOfObjects", Peak: true, Dimensions: all})
	}
	return kind.Gauge{
		Namespace: "AWS/S3", Dimensions: map[string]string{"BucketName": r.ID, "StorageType": "StandardStorage"},
		Metrics: metrics, Standby: unmeasured,
		Stores: func(d *kind.Draft, bytes, objects int64) {
			if objects > b.Versions {
				d.Emptying, d.Uncounted = emptying(objects), false
				d.Fact("objects", "about "+text.Count(int(objects), "version"))
			}
			if bytes == 0 {
				return
			}
			bytes = max(bytes, b.Bytes)
			cost := storing(bytes, b.Standard && !val.Of(b.Uploads).OtherClass)
			d.Monthly, d.Unpriced, d.Charges = cost.USD, cost.Unknown, cost.Charges
			d.Fact("size", val.Size(bytes))
		},
	}
}

// emptying is how long it takes to delete some object versions. Each thousand takes two calls, and S3 deletes
// 3,500 a second under one prefix.
func emptying(versions int64) time.Duration {
	return time.Duration(versions) * (2*graph.RoundTrip/1000 + time.Second/3500)
}

// mostDated is the most object versions that are read to find a bucket's newest, since S3 cannot list by date.
const mostDated = 10_000

// writtenSince looks for an object that was put or deleted since a bucket was parked.
func writtenSince(l *kind.Look, b bucket, since time.Time) (graph.WhileParked, error) {
	var newest time.Time
	count, more := 0, false
	err := api.Pages(l.Ctx, l.Site, (*s3.Client).ListObjectVersions, versionsOf(b), func(page *s3.ListObjectVersionsOutput) bool {
		dates := slices.Concat([]time.Time{newest},
			val.Map(page.Versions, func(v types.ObjectVersion) time.Time { return val.Of(v.LastModified) }),
			val.Map(page.DeleteMarkers, func(m types.DeleteMarkerEntry) time.Time { return val.Of(m.LastModified) }))
		newest, count, more = slices.MaxFunc(dates, time.Time.Compare), count+len(dates)-1, val.Of(page.IsTruncated)
		return newest.Before(since) && count < mostDated
	})
	switch {
	case !newest.Before(since):
		return graph.WhileParked{Used: "an object was written on " + newest.UTC().Format(time.DateOnly)}, nil
	case err == nil && (more || count > mostDated):
		return graph.WhileParked{Unread: "it has more than " + text.Count(mostDated, "object version") + ", and S3 cannot list them by date"}, nil
	}
	return graph.WhileParked{}, err
}

var (
	deleteObjects = api.For((*s3.Client).DeleteObjects)
	deleteObject  = api.For((*s3.Client).DeleteObject)
	deleteBucket  = api.For((*s3.Client).DeleteBucket)
)

// refills is how many times a bucket is emptied before unsnarl concludes that something is still writing to it.
const refills = 3

func (b bucket) seenEmpty() bool { return b.Seen && b.Contents == "" }

// removeBucket empties a bucket only if the review showed data in it. If it was empty then, nobody consented to losing objects.
func removeBucket(j *kind.Job, b *bucket) error {
	deleted := 0
	for range refills {
		if !b.seenEmpty() {
			err := emptyBucket(j, *b, &deleted)
			if err != nil {
				return err
			}
		}
		_, err := deleteBucket.Call(j.Ctx, j.Site, &s3.DeleteBucketInput{Bucket: b.Name})
		if !errors.Is(err, graph.ErrInUse) {
			return err
		}
		if b.seenEmpty() {
			return fmt.Errorf("it was empty when it was reviewed, and is not now (%s)", err.Error())
		}
	}
	return fmt.Errorf("something keeps writing to it: it was emptied %d times (%s) and filled again; stop the writer first",
		refills, text.Count(deleted, "object version"))
}

// emptyBucket makes one pass through the keys, so it ends however fast a writer adds to them.
func emptyBucket(j *kind.Job, b bucket, deleted *int) error {
	var failure error
	err := api.Pages(j.Ctx, j.Site, (*s3.Client).ListObjectVersions, versionsOf(b), func(page *s3.ListObjectVersionsOutput) bool {
		objects := versionsIn(page)
		if len(objects) == 0 {
			return true
		}
		failure = j.Stopped()
		if failure == nil {
			failure = deleteBatch(j, b.Name, objects)
		}
		if failure != nil {
			return false
		}
		*deleted += len(objects)
		j.Say("emptying it: " + text.Count(*deleted, "object version") + " deleted")
		return true
	})
	return cmp.Or(err, failure)
}

// fitsXML is false for a key that XML cannot carry. In a batch delete, S3 would read it as a different key.
func fitsXML(o types.ObjectIdentifier) bool {
	return !strings.ContainsFunc(val.Str(o.Key), func(r rune) bool { return r < ' ' || r == 0xFFFE || r == 0xFFFF })
}

func deleteBatch(j *kind.Job, name *string, objects []types.ObjectIdentifier) error {
	for _, o := range val.Where(objects, func(o types.ObjectIdentifier) bool { return !fitsXML(o) }) {
		_, err := deleteObject.Call(j.Ctx, j.Site, &s3.DeleteObjectInput{Bucket: name, Key: o.Key, VersionId: o.VersionId})
		err = cmp.Or(api.UnlessGone(err), j.Stopped())
		if err != nil {
			return err
		}
	}
	batch := &types.Delete{Objects: val.Where(objects, fitsXML), Quiet: new(true)}
	if len(batch.Objects) == 0 {
		return nil
	}
	out, err := api.Call(j.Ctx, j.Site, (*s3.Client).DeleteObjects, &s3.DeleteObjectsInput{Bucket: name, Delete: batch})
	if err != nil || len(out.Errors) == 0 {
		return err
	}
	first := out.Errors[0]
	return api.Answered(deleteObjects.Operation, val.Str(first.Code), val.Str(first.Key)+": "+val.Str(first.Message))
}

func versionsIn(out *s3.ListObjectVersionsOutput) []types.ObjectIdentifier {
	return slices.Concat(
		val.Map(out.Versions, func(v types.ObjectVersion) types.ObjectIdentifier {
			return types.ObjectIdentifier{Key: plainKey(out, v.Key), VersionId: v.VersionId}
		}),
		val.Map(out.DeleteMarkers, func(m types.DeleteMarkerEntry) types.ObjectIdentifier {
			return types.ObjectIdentifier{Key: plainKey(out, m.Key), VersionId: m.VersionId}
		}))
}

const emptyingScript = `while batch=$(aws s3api list-object-versions --bucket NAME --no-paginate --max-keys 500 --output json` +
	kind.RegionMark + ` \
    --query '{Objects: [Versions, DeleteMarkers][].{Key: Key, VersionId: VersionId}}') && printf '%s' "$batch" | grep -q '"Key"'; do
  [ "$(aws s3api delete-objects --bucket NAME --delete "$batch" --query Errors --output text` + kind.RegionMark + `)" = None ]
done`

func bucketScript(b bucket, _ string) []kind.Command {
	remove := kind.CommandFor(deleteBucket.Operation, s3.DeleteBucketInput{Bucket: b.Name})
	if b.seenEmpty() {
		return []kind.Command{remove}
	}
	return []kind.Command{kind.Command(strings.ReplaceAll(emptyingScript, "NAME", kind.ShellWord(val.Str(b.Name)))), remove}
}
