package s3

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph/text"
)

// uploads are a bucket's unfinished multipart uploads. Their parts are billed, are in no listing of objects, and go with the bucket.
type uploads struct {
	Count      int
	More       bool // Count is only that of the first page
	OtherClass bool // one is not in the Standard class
}

var _ = api.PagedBy(func(in *s3.ListMultipartUploadsInput, out *s3.ListMultipartUploadsOutput) bool {
	in.KeyMarker, in.UploadIdMarker = out.NextKeyMarker, out.NextUploadIdMarker
	return val.Of(out.IsTruncated)
})

// readUploads reads one page, which is enough to tell whether there is anything to lose.
var readUploads = kind.GetWhile((*s3.Client).ListMultipartUploads,
	func(b bucket) *s3.ListMultipartUploadsInput {
		return &s3.ListMultipartUploadsInput{Bucket: b.Name, EncodingType: types.EncodingTypeUrl}
	},
	func(b *bucket, out *s3.ListMultipartUploadsOutput) bool {
		other := func(u types.MultipartUpload) bool {
			return u.StorageClass != "" && u.StorageClass != types.StorageClassStandard
		}
		b.Uploads = &uploads{len(out.Uploads), val.Of(out.IsTruncated), slices.ContainsFunc(out.Uploads, other)}
		return false
	})

// words is "" if there is none.
func (u uploads) words() string {
	switch {
	case u.Count == 0:
		return ""
	case u.More:
		return "more than " + text.Count(u.Count, "unfinished upload")
	}
	return text.Count(u.Count, "unfinished upload")
}

// fullySized reports whether Bytes is all that the bucket is billed for.
func (b bucket) fullySized() bool { return b.Sized && b.Uploads != nil && b.Uploads.Count == 0 }

func (b bucket) describeUploads(d *kind.Draft) {
	held := val.Of(b.Uploads).words()
	d.Fact("uploads", held)
	switch {
	case b.seenEmpty() && b.Uploads == nil:
		d.Note("it lists no object, but its unfinished uploads could not be read, and would go with it")
	case held != "" && d.Data != "":
		d.Data += ", and " + held
	case held != "":
		d.Data = held
	}
}
