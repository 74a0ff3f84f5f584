package sim

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

const deleteMarker = "delete-marker"

// Bucket makes a versioned bucket with that many object versions. Every fourth is a delete marker.
func (a *Account) Bucket(name string, versions int, tags Tags) string {
	defer a.lock()()
	bucket := a.add(&resource{kind: kBucket, id: name, arn: a.globalARN("s3", "", name)}, tags)
	for range versions {
		a.putObject(bucket)
	}
	return name
}

// Put writes one object to a bucket.
func (a *Account) Put(bucket string) {
	defer a.lock()()
	a.putObject(a.must(bucket, kBucket))
}

// Refill has a writer put a new object in the bucket just before each of the next n attempts to delete it.
func (a *Account) Refill(bucket string, n int32) {
	defer a.lock()()
	a.must(bucket, kBucket).size = n
}

// putObject adds an object version. The version id is the serial number, so it also works as a page token.
func (a *Account) putObject(bucket *resource) {
	n := len(bucket.users)
	object := &resource{kind: kObject, parent: bucket, name: objectKey(bucket.id, n-(n+1)/4), hidden: true}
	if n%4 == 3 {
		object.class = deleteMarker
	}
	object.id = objectID(bucket, object.name, strconv.Itoa(a.serial+1))
	a.add(object, nil)
}

func objectID(bucket *resource, name, version string) string {
	return bucket.id + "/" + name + "?" + version
}

func (a *Account) serveBuckets() {
	a.serveFiles()
	serve(a, a.listBuckets)
	serve(a, a.getBucketTagging)
	serve(a, a.listObjectVersions)
	serve(a, func(in *s3.ListMultipartUploadsInput) (*s3.ListMultipartUploadsOutput, error) {
		_, err := a.findBucket(in.Bucket)
		return &s3.ListMultipartUploadsOutput{}, err
	})
	serve(a, a.deleteObjects)
	serve(a, a.deleteBucket)
	serve(a, a.createBucket)
	serve(a, func(in *s3.PutBucketTaggingInput) (*s3.PutBucketTaggingOutput, error) {
		tags := tagsFrom(in.Tagging.TagSet, func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
		return nil, a.replaceBucketTags(in.Bucket, tags)
	})
	serve(a, func(in *s3.DeleteBucketTaggingInput) (*s3.DeleteBucketTaggingOutput, error) {
		return nil, a.replaceBucketTags(in.Bucket, nil)
	})
}

func (a *Account) createBucket(in *s3.CreateBucketInput) (*s3.CreateBucketOutput, error) {
	name := text(in.Bucket)
	if a.byKey[key{kBucket, name}].live() {
		return nil, refuse("BucketAlreadyOwnedByYou", "You already own a bucket of that name.")
	}
	a.create(&resource{kind: kBucket, id: name, arn: a.globalARN("s3", "", name)}, nil)
	return nil, nil
}

func (a *Account) replaceBucketTags(name *string, tags Tags) error {
	return a.change(kBucket, name, func(r *resource) error {
		r.tags = tags
		return nil
	})
}

// findBucket finds a bucket, and answers PermanentRedirect to a call in the wrong region.
func (a *Account) findBucket(name *string) (*resource, error) {
	r, err := a.find(kBucket, name)
	if err == nil && a.view.away {
		return nil, refuse("PermanentRedirect", "The bucket you are attempting to access must be addressed using the specified endpoint.").
			withStatus(http.StatusMovedPermanently)
	}
	return r, err
}

func (a *Account) listBuckets(in *s3.ListBucketsInput) (*s3.ListBucketsOutput, error) {
	rows, next := a.page(where(a.all(kBucket), func(r *resource) bool {
		return strings.HasPrefix(r.id, text(in.Prefix)) && (in.BucketRegion == nil || *in.BucketRegion == a.opts.Region)
	}), in.ContinuationToken)
	return &s3.ListBucketsOutput{ContinuationToken: next, Buckets: each(rows, func(r *resource) types.Bucket {
		bucket := types.Bucket{Name: r.ref(), CreationDate: new(r.created)}
		if *in != (s3.ListBucketsInput{}) { // S3 names the region only if the request has a parameter
			bucket.BucketRegion = new(a.opts.Region)
		}
		return bucket
	})}, nil
}

func (a *Account) getBucketTagging(in *s3.GetBucketTaggingInput) (*s3.GetBucketTaggingOutput, error) {
	r, err := a.findBucket(in.Bucket)
	if err != nil {
		return nil, err
	}
	if len(r.tags) == 0 {
		return nil, refuse("NoSuchTagSet", "The TagSet does not exist")
	}
	return &s3.GetBucketTaggingOutput{TagSet: pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} })}, nil
}

func (a *Account) listObjectVersions(in *s3.ListObjectVersionsInput) (*s3.ListObjectVersionsOutput, error) {
	bucket, err := a.findBucket(in.Bucket)
	if err != nil {
		return nil, err
	}
	all := where(a.users(bucket, kObject), (*resource).live) // S3's listings are never stale
	var folders []types.CommonPrefix
	if in.Delimiter != nil {
		all, folders = splitFolders(all, *in.Delimiter)
	}
	latest := map[string]*resource{}
	for _, r := range all {
		latest[r.name] = r
	}
	rows, next := a.page(all, in.VersionIdMarker)
	out := &s3.ListObjectVersionsOutput{Name: bucket.ref(), IsTruncated: new(next != nil), NextVersionIdMarker: next, CommonPrefixes: folders}
	if next != nil {
		out.NextKeyMarker = new(rows[len(rows)-1].name)
	}
	for _, r := range rows {
		if version := strconv.Itoa(r.serial); r.class == deleteMarker {
			out.DeleteMarkers = append(out.DeleteMarkers, types.DeleteMarkerEntry{Key: new(r.name), VersionId: &version,
				LastModified: new(r.created)})
		} else {
			out.Versions = append(out.Versions, types.ObjectVersion{Key: new(r.name), VersionId: &version, Size: new(int64(1 << 20)),
				LastModified: new(r.created), IsLatest: new(latest[r.name] == r)})
		}
	}
	return out, nil
}

// splitFolders returns the objects that are in no folder, and the top folders of the others.
func splitFolders(objects []*resource, delimiter string) (loose []*resource, folders []types.CommonPrefix) {
	seen := map[string]bool{}
	for _, r := range objects {
		switch folder, _, nested := strings.Cut(r.name, delimiter); {
		case !nested:
			loose = append(loose, r)
		case !seen[folder]:
			seen[folder], folders = true, append(folders, types.CommonPrefix{Prefix: new(folder + delimiter)})
		}
	}
	return loose, folders
}

func (a *Account) changeBucket(name *string, write func(*resource) error) error {
	if _, err := a.findBucket(name); err != nil {
		return err
	}
	return a.change(kBucket, name, write)
}

// effort is how long a call takes beyond its latency. Under rate limits, S3 deletes 3,500 objects a second.
func (a *Account) effort(input any) time.Duration {
	if in, deletes := input.(*s3.DeleteObjectsInput); deletes && a.opts.RateLimit {
		return time.Duration(len(in.Delete.Objects)) * time.Second / 3500
	}
	return 0
}

func (a *Account) deleteObjects(in *s3.DeleteObjectsInput) (*s3.DeleteObjectsOutput, error) {
	out := &s3.DeleteObjectsOutput{}
	return out, a.changeBucket(in.Bucket, func(bucket *resource) error {
		if n := len(in.Delete.Objects); n == 0 || n > 1000 {
			return refuse("MalformedXML", "The XML you provided was not well-formed or did not validate against our published schema")
		}
		for _, object := range in.Delete.Objects {
			// A delete without a version id removes nothing from a versioned bucket.
			if r := a.byKey[key{kObject, objectID(bucket, text(object.Key), text(object.VersionId))}]; r != nil {
				a.remove(r)
			}
			if !isSet(in.Delete.Quiet) {
				out.Deleted = append(out.Deleted, types.DeletedObject{Key: object.Key, VersionId: object.VersionId})
			}
		}
		return nil
	})
}

func (a *Account) deleteBucket(in *s3.DeleteBucketInput) (*s3.DeleteBucketOutput, error) {
	return nil, a.changeBucket(in.Bucket, func(r *resource) error {
		if r.size > 0 {
			r.size--
			a.putObject(r)
		}
		if len(a.users(r, kObject)) > 0 {
			return refuse("BucketNotEmpty", "The bucket you tried to delete is not empty. You must delete all versions in the bucket.")
		}
		a.remove(r)
		return nil
	})
}
