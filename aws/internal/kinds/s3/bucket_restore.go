package s3

import (
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// settings are those of a bucket that only a restore needs.
type settings struct {
	PublicAccess *types.PublicAccessBlockConfiguration
	Ownership    *types.OwnershipControls
	Lifecycle    []types.LifecycleRule
	CORS         []types.CORSRule
	Website      *types.WebsiteConfiguration
	EventBridge  *types.EventBridgeConfiguration
}

var restoreBucket = kind.Restore[bucket]{
	Needs: kind.Details(
		kind.Get((*s3.Client).GetPublicAccessBlock, about[s3.GetPublicAccessBlockInput],
			func(b *bucket, out *s3.GetPublicAccessBlockOutput) {
				b.Settings.PublicAccess = out.PublicAccessBlockConfiguration
			}),
		kind.Get((*s3.Client).GetBucketOwnershipControls, about[s3.GetBucketOwnershipControlsInput],
			func(b *bucket, out *s3.GetBucketOwnershipControlsOutput) {
				b.Settings.Ownership = out.OwnershipControls
			}),
		kind.Get((*s3.Client).GetBucketLifecycleConfiguration, about[s3.GetBucketLifecycleConfigurationInput],
			func(b *bucket, out *s3.GetBucketLifecycleConfigurationOutput) { b.Settings.Lifecycle = out.Rules }),
		kind.Get((*s3.Client).GetBucketCors, about[s3.GetBucketCorsInput],
			func(b *bucket, out *s3.GetBucketCorsOutput) { b.Settings.CORS = out.CORSRules }),
		kind.Get((*s3.Client).GetBucketWebsite, about[s3.GetBucketWebsiteInput], func(b *bucket, out *s3.GetBucketWebsiteOutput) {
			if out.IndexDocument != nil || out.RedirectAllRequestsTo != nil {
				b.Settings.Website = val.Recast[types.WebsiteConfiguration](out)
			}
		}),
		kind.Get((*s3.Client).GetBucketNotificationConfiguration, about[s3.GetBucketNotificationConfigurationInput],
			func(b *bucket, out *s3.GetBucketNotificationConfigurationOutput) {
				b.Settings.EventBridge = out.EventBridgeConfiguration
			})),
	Calls: kind.Writes(
		kind.Make((*s3.Client).CreateBucket, createInput, func(b *bucket, _ *s3.CreateBucketOutput) {
			b.CreationDate, b.Contents, b.Bytes = nil, "", 0
		}),
		putProtections, putBehaviour),
}

func createInput(j *kind.Job, b bucket) *s3.CreateBucketInput {
	in := &s3.CreateBucketInput{Bucket: b.Name, ObjectLockEnabledForBucket: val.When(b.Guards.locked(), true)}
	// S3 refuses to be told its first region.
	if j.Region != "us-east-1" {
		in.CreateBucketConfiguration = &types.CreateBucketConfiguration{LocationConstraint: types.BucketLocationConstraint(j.Region)}
	}
	return in
}

var putProtections = kind.Writes(
	kind.Do((*s3.Client).PutBucketEncryption, func(b bucket) *s3.PutBucketEncryptionInput {
		return val.When(b.Encryption != nil, s3.PutBucketEncryptionInput{Bucket: b.Name, ServerSideEncryptionConfiguration: b.Encryption})
	}),
	// A bucket that had no such setting keeps the one that S3 gives it, so a restore never opens one by guesswork.
	kind.Do((*s3.Client).PutPublicAccessBlock, func(b bucket) *s3.PutPublicAccessBlockInput {
		in := s3.PutPublicAccessBlockInput{Bucket: b.Name, PublicAccessBlockConfiguration: b.Settings.PublicAccess}
		return val.When(b.Settings.PublicAccess != nil, in)
	}),
	kind.Do((*s3.Client).PutBucketOwnershipControls, func(b bucket) *s3.PutBucketOwnershipControlsInput {
		return val.When(b.Settings.Ownership != nil, s3.PutBucketOwnershipControlsInput{Bucket: b.Name, OwnershipControls: b.Settings.Ownership})
	}),
	kind.Do((*s3.Client).PutBucketVersioning, func(b bucket) *s3.PutBucketVersioningInput {
		versioning := &types.VersioningConfiguration{Status: b.Guards.Versioning}
		return val.When(versioning.Status != "", s3.PutBucketVersioningInput{Bucket: b.Name, VersioningConfiguration: versioning})
	}),
	kind.Do((*s3.Client).PutObjectLockConfiguration, func(b bucket) *s3.PutObjectLockConfigurationInput {
		in := s3.PutObjectLockConfigurationInput{Bucket: b.Name, ObjectLockConfiguration: b.Guards.Lock}
		return val.When(val.Of(b.Guards.Lock).Rule != nil, in)
	}),
	kind.Do((*s3.Client).PutBucketPolicy, func(b bucket) *s3.PutBucketPolicyInput {
		return val.When(b.Guards.Policy != nil, s3.PutBucketPolicyInput{Bucket: b.Name, Policy: b.Guards.Policy})
	}))

var putBehaviour = kind.Writes(
	kind.Do((*s3.Client).PutBucketLifecycleConfiguration, func(b bucket) *s3.PutBucketLifecycleConfigurationInput {
		lifecycle := &types.BucketLifecycleConfiguration{Rules: b.Settings.Lifecycle}
		return val.When(len(lifecycle.Rules) > 0, s3.PutBucketLifecycleConfigurationInput{Bucket: b.Name, LifecycleConfiguration: lifecycle})
	}),
	kind.Do((*s3.Client).PutBucketCors, func(b bucket) *s3.PutBucketCorsInput {
		cors := &types.CORSConfiguration{CORSRules: b.Settings.CORS}
		return val.When(len(cors.CORSRules) > 0, s3.PutBucketCorsInput{Bucket: b.Name, CORSConfiguration: cors})
	}),
	kind.Do((*s3.Client).PutBucketWebsite, func(b bucket) *s3.PutBucketWebsiteInput {
		return val.When(b.Settings.Website != nil, s3.PutBucketWebsiteInput{Bucket: b.Name, WebsiteConfiguration: b.Settings.Website})
	}),
	kind.Do((*s3.Client).PutBucketNotificationConfiguration, func(b bucket) *s3.PutBucketNotificationConfigurationInput {
		config := &types.NotificationConfiguration{EventBridgeConfiguration: b.Settings.EventBridge}
		in := s3.PutBucketNotificationConfigurationInput{Bucket: b.Name, NotificationConfiguration: config}
		return val.When(b.Settings.EventBridge != nil, in)
	}),
	kind.Do((*s3.Client).PutBucketLogging, func(b bucket) *s3.PutBucketLoggingInput {
		status := &types.BucketLoggingStatus{LoggingEnabled: b.Logging}
		return val.When(b.Logging != nil, s3.PutBucketLoggingInput{Bucket: b.Name, BucketLoggingStatus: status})
	}),
	kind.Do((*s3.Client).PutBucketReplication, func(b bucket) *s3.PutBucketReplicationInput {
		return val.When(b.Replication != nil, s3.PutBucketReplicationInput{Bucket: b.Name, ReplicationConfiguration: b.Replication})
	}))
