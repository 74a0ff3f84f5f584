package s3

import (
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/aws/internal/kind"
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

var readGuards = kind.AtOnce(
	kind.Get((*s3.Client).GetObjectLockConfiguration, about[s3.GetObjectLockConfigurationInput],
		func(b *bucket, out *s3.GetObjectLockConfigurationOutput) { b.Guards.Lock = out.ObjectLockConfiguration }),
	kind.Get((*s3.Client).GetBucketVersioning, about[s3.GetBucketVersioningInput], func(b *bucket, out *s3.GetBucketVersioningOutput) {
		b.Guards.Versioning, b.Guards.MFADelete = out.Status, out.MFADelete == types.MFADeleteStatusEnabled
	}),
	readPolicy,
	readAccessPoints)

func (g guards) locked() bool {
	return val.Of(g.Lock).ObjectLockEnabled == types.ObjectLockEnabledEnabled
}

// nameObstacles holds back a bucket whose objects would be deleted, fully or partly, before AWS refused to delete the bucket.
func (b bucket) nameObstacles(d *kind.Draft) {
	g, full := b.Guards, b.Contents != ""
	if full && g.locked() {
		d.HeldBy(d.ID, "object-lock", "it is under Object Lock, so S3 may refuse to delete any of its versions", kind.ByHand(
			"empty it first: lift each legal hold with aws s3api put-object-legal-hold, and delete with --bypass-governance-retention; "+
				"a version in compliance mode must wait for its date"))
	}
	if full && g.MFADelete {
		off := kind.CLI(&s3.PutBucketVersioningInput{Bucket: b.Name,
			VersioningConfiguration: &types.VersioningConfiguration{Status: g.Versioning, MFADelete: types.MFADeleteDisabled}})
		d.HeldBy(d.ID, "mfa-delete", "it has MFA delete, so only the root user can delete its versions",
			kind.Run("as the root user, turn that off, with the device's ARN and code in MFA_ARN and MFA_CODE", off+` --mfa "$MFA_ARN $MFA_CODE"`))
	}
	b.describeDenial(d)
	b.describeAccessPoints(d)
}
