package s3

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/s3control"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/val"
)

// guards are the settings that can make S3 refuse a bucket's delete after some or all of its objects have been deleted.
type guards struct {
	Lock         *types.ObjectLockConfiguration
	Versioning   types.BucketVersioningStatus
	MFADelete    bool
	Policy       *string
	AccessPoints []string
}

var readPolicy = kind.Get((*s3.Client).GetBucketPolicy, about[s3.GetBucketPolicyInput], func(b *bucket, out *s3.GetBucketPolicyOutput) {
	b.Guards.Policy = val.When(val.Str(out.Policy) != "", val.Str(out.Policy))
})

var readGuards = kind.Details(
	kind.Get((*s3.Client).GetObjectLockConfiguration, about[s3.GetObjectLockConfigurationInput],
		func(b *bucket, out *s3.GetObjectLockConfigurationOutput) { b.Guards.Lock = out.ObjectLockConfiguration }),
	kind.Get((*s3.Client).GetBucketVersioning, about[s3.GetBucketVersioningInput], func(b *bucket, out *s3.GetBucketVersioningOutput) {
		b.Guards.Versioning, b.Guards.MFADelete = out.Status, out.MFADelete == types.MFADeleteStatusEnabled
	}),
	readPolicy,
	kind.NewDetail(readAccessPoints, api.For((*s3control.Client).ListAccessPoints)))

func readAccessPoints(l *kind.Look, b *bucket) error {
	in := &s3control.ListAccessPointsInput{AccountId: &l.Account.ID, Bucket: b.Name}
	return api.UnlessGone(api.Pages(l.Ctx, l.Site, (*s3control.Client).ListAccessPoints, in, func(out *s3control.ListAccessPointsOutput) bool {
		for _, point := range out.AccessPointList {
			b.Guards.AccessPoints = append(b.Guards.AccessPoints, val.Str(point.Name))
		}
		return true
	}))
}

func (g guards) locked() bool {
	return val.Of(g.Lock).ObjectLockEnabled == types.ObjectLockEnabledEnabled
}

// deniesEveryone reports whether the bucket's policy denies an action to every principal, with no condition.
func (g guards) deniesEveryone(action string) bool {
	return slices.ContainsFunc(policy.Denies(g.Policy), func(s policy.Statement) bool {
		return s.Covers(action) && len(s.Condition) == 0 && slices.Contains(s.Principal.AWS, "*")
	})
}

// nameObstacles holds back a bucket whose objects would be deleted, fully or partly, before AWS refused to delete the bucket.
func (b bucket) nameObstacles(d *kind.Draft) {
	g, full := b.Guards, b.Contents != ""
	if full && g.locked() {
		d.HeldBy(d.ID, "object-lock", "it is under Object Lock, so S3 may refuse to delete any of its versions; empty it first")
	}
	if full && g.MFADelete {
		d.HeldBy(d.ID, "mfa-delete", "it has MFA delete, so only the root user can delete its versions; empty it first")
	}
	if g.deniesEveryone("s3:DeleteBucket") {
		d.HeldBy(d.ID, "bucket-policy", "its policy denies s3:DeleteBucket to everyone; remove that statement first")
	} else if full && g.deniesEveryone("s3:DeleteObjectVersion") {
		d.HeldBy(d.ID, "bucket-policy", "its policy denies s3:DeleteObjectVersion to everyone; remove that statement first")
	}
	for _, name := range g.AccessPoints {
		d.HeldBy(name, "s3-access-point", "access point "+name+" is attached to it; delete that first")
	}
}
