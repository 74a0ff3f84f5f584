package s3

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type bucket struct {
	types.Bucket
	Contents string // "" if the bucket was seen to be empty
	Seen     bool
	Bytes    int64
	Versions int64    // how many object versions the first page has
	More     bool     // there is a second page
	Sized    bool     // Bytes is the full size of its objects, all at the Standard price
	Standard bool     // every object on the first page is in the Standard class
	Uploads  *uploads // nil if they were not listed

	Encryption  *types.ServerSideEncryptionConfiguration
	Logging     *types.LoggingEnabled
	Replication *types.ReplicationConfiguration
	Guards      guards
	Settings    settings
}

var buckets = kind.Each(kind.ThisRegion, (*s3.Client).ListBuckets,
	func(region string) *s3.ListBucketsInput {
		return &s3.ListBucketsInput{BucketRegion: &region, MaxBuckets: new(int32(10000))}
	},
	func(region string, out *s3.ListBucketsOutput) []bucket {
		here := val.Where(out.Buckets, func(b types.Bucket) bool { return cmp.Or(val.Str(b.BucketRegion), region) == region })
		return val.Map(here, func(b types.Bucket) bucket {
			b.BucketRegion = &region
			return bucket{Bucket: b}
		})
	})

var _ = kind.Register(kind.Spec[bucket]{
	Kind: graph.Kind{Name: "s3-bucket", Noun: "bucket", Supports: true, AssumesAs: "s3", NamedInText: true, Indexed: true,
		Reversal: graph.SettingsOnly,
		Redated:  true,
		Differs:  []string{"Contents", "Seen", "Bytes", "Versions", "More", "Sized", "Standard", "Uploads"}},
	Known: kind.Known{ARNs: "s3:*", Terraform: "aws_s3_bucket", Stack: "AWS::S3::Bucket", Words: "bucket"},
	List:  buckets,
	Find:  kind.FindWith(findBuckets),
	Tags:  kind.TagsByID((*s3.Client).GetBucketTagging, "Bucket"),
	Details: kind.AtOnce(
		kind.LinksOnlyTo(kind.Get((*s3.Client).GetBucketEncryption, about[s3.GetBucketEncryptionInput],
			func(b *bucket, out *s3.GetBucketEncryptionOutput) {
				b.Encryption = out.ServerSideEncryptionConfiguration
			}), ref.KMSKey),
		kind.LinksOnlyTo(kind.Get((*s3.Client).GetBucketLogging, about[s3.GetBucketLoggingInput],
			func(b *bucket, out *s3.GetBucketLoggingOutput) { b.Logging = out.LoggingEnabled }), ref.S3Bucket),
		kind.LinksOnlyTo(kind.Get((*s3.Client).GetBucketReplication, about[s3.GetBucketReplicationInput],
			func(b *bucket, out *s3.GetBucketReplicationOutput) { b.Replication = out.ReplicationConfiguration }),
			ref.S3Bucket, ref.KMSKey, ref.IAMRole)),
	Late:   kind.Details(readContents, kind.Evidence("unfinished uploads", readUploads), readGuards),
	Policy: readPolicy,
	// The keys of its objects are contents, and no references.
	Provenance: []string{"ListObjectVersions.Versions", "ListObjectVersions.DeleteMarkers", "ListMultipartUploads.Uploads", "NextKeyMarker"},
	Describe: func(d *kind.Draft, b bucket) {
		d.ID, d.Name, d.Created, d.Data = val.Str(b.Name), val.Str(b.Name), val.Of(b.CreationDate), b.Contents
		d.ARN = "arn:" + d.Site.Account.Partition + ":s3:::" + d.ID
		d.CalledInText(d.ID)
		if !b.Seen {
			d.Data = "objects that have not been counted"
		}
		if b.fullySized() {
			d.Fact("size", val.Size(b.Bytes))
		}
		b.describeUploads(d)
		d.Emptying, d.Uncounted = emptying(b.Versions), !b.Seen || b.More
		d.Caveat = "any ACL, inventory, analytics, metrics or metadata table setting"
		d.Guests = policy.Guests(b.Guards.Policy, d.Account)
		b.nameObstacles(d)
	},
	Price: func(b bucket) kind.Cost { return storing(b.Bytes, b.fullySized()) },
	Billed: kind.Billed(kind.Uncounted("TimedStorage-ByteHrs"), kind.Uncounted("TimedStorage-*IA-*"),
		kind.Uncounted("TimedStorage-INT-FA-*"), kind.Uncounted("TimedStorage-INT-*AA-*"), kind.Uncounted("TimedStorage-G*"),
		kind.Uncounted("TimedStorage-RRS-*"), kind.Uncounted("Monitoring-Automation-INT"), kind.Uncounted("TagStorage-TagHrs"),
		kind.Uncounted("Inventory-ObjectsListed"), kind.Uncounted("StorageAnalytics-ObjCount"), kind.Traffic("Requests-*"),
		kind.Traffic("Retrieval-*"), kind.Traffic("EarlyDelete-*"), kind.Traffic("Select-*")),
	Links: kind.All(
		kind.LockedBy("GetBucketEncryption", bucket.key),
		kind.Uses(ref.S3Bucket, "GetBucketLogging", "{a} logs to {b}", func(b bucket) []string {
			return val.One(val.Of(b.Logging).TargetBucket)
		}),
		kind.Uses(ref.S3Bucket, "GetBucketReplication", "{a} replicates to {b}", func(b bucket) []string {
			return val.Map(val.Of(b.Replication).Rules, func(r types.ReplicationRule) string { return val.Str(val.Of(r.Destination).Bucket) })
		}, kind.Loose),
		kind.Uses(ref.KMSKey, "GetBucketReplication", "{a} encrypts its replicas with {b}", func(b bucket) []string {
			return val.Map(val.Of(b.Replication).Rules, func(r types.ReplicationRule) string {
				return val.Str(val.Of(val.Of(r.Destination).EncryptionConfiguration).ReplicaKmsKeyID)
			})
		}),
		blockedByAccessPoints,
		kind.NamesPrincipals("GetBucketPolicy", func(b bucket) []*string { return []*string{b.Guards.Policy} }),
		kind.RunsUnder("GetBucketReplication", func(b bucket) []string { return val.One(val.Of(b.Replication).Role) }),
	),
	Mentioned: true,
	Activity:  sizeGauge,
	UsedSince: kind.NewWitness(writtenSince, api.For((*s3.Client).ListObjectVersions)),
	Inside:    insideBucket,
	Unprotect: liftDenial,
	Delete:    kind.NewWrite(removeBucket, bucketScript, deleteObjects, deleteObject, deleteBucket),
	Restore:   restoreBucket,
	Mend:      kind.Mend[bucket]{Loses: "some of its objects", Protect: denyAgain},
	Retag:     kind.RetagBy(retagBucket, tagCalls...),
})

// findBuckets carries over the object counts. A poll does not count objects, so an empty bucket would seem to have gained data.
func findBuckets(l *kind.Look, known []bucket) ([]bucket, error) {
	before := val.Index(known, func(b bucket) *string { return b.Name })
	all, err := kind.Fetch(l, buckets)
	return val.Map(all, func(b bucket) bucket {
		was := before[val.Str(b.Name)]
		b.Seen, b.Contents, b.Bytes, b.Sized, b.Standard = was.Seen, was.Contents, was.Bytes, was.Sized, was.Standard
		b.Uploads, b.Versions, b.More = was.Uploads, was.Versions, was.More
		return b
	}), err
}

// about builds the input of a call that takes only the bucket's name.
func about[I any](b bucket) *I { return val.Recast[I](struct{ Bucket *string }{b.Name}) }

func (b bucket) key() *string {
	for _, rule := range val.Of(b.Encryption).Rules {
		if rule.ApplyServerSideEncryptionByDefault != nil {
			return rule.ApplyServerSideEncryptionByDefault.KMSMasterKeyID
		}
	}
	return nil
}
