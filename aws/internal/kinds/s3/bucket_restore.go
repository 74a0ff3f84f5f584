package s3

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/val"
)

var restoreBucket = kind.Restore[bucket]{
	Needs: readSettings,
	Calls: kind.Writes(
		kind.Make((*s3.Client).CreateBucket, createInput, func(b *bucket, _ *s3.CreateBucketOutput) {
			b.CreationDate, b.Contents, b.Bytes, b.Uploads = nil, "", 0, nil
		}),
		putProtections, putBehaviour, putRareSettings),
}

func createInput(j *kind.Job, b bucket) *s3.CreateBucketInput {
	in := &s3.CreateBucketInput{Bucket: b.Name, ObjectLockEnabledForBucket: val.When(b.Guards.locked(), true)}
	if strings.HasSuffix(val.Str(b.Name), "-"+j.Account.ID+"-"+j.Region+"-an") {
		in.BucketNamespace = types.BucketNamespaceAccountRegional
	}
	// S3 rejects us-east-1 as a LocationConstraint.
	if j.Region != "us-east-1" {
		in.CreateBucketConfiguration = &types.CreateBucketConfiguration{LocationConstraint: types.BucketLocationConstraint(j.Region)}
	}
	return in
}

var putProtections = kind.Writes(
	kind.Do((*s3.Client).PutBucketEncryption, func(b bucket) *s3.PutBucketEncryptionInput {
		return val.When(b.Encryption != nil, s3.PutBucketEncryptionInput{Bucket: b.Name, ServerSideEncryptionConfiguration: b.Encryption})
	}),
	// A new bucket blocks public access, so S3 would refuse a public policy. Remove the block only if the old bucket is known to have none.
	kind.Do((*s3.Client).DeletePublicAccessBlock, func(b bucket) *s3.DeletePublicAccessBlockInput {
		return val.When(b.Settings.NoPublicAccessBlock, s3.DeletePublicAccessBlockInput{Bucket: b.Name})
	}),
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
	// Tags come before the policy, whose Deny statements may test them.
	kind.NewWrite(func(j *kind.Job, b *bucket) error {
		if !b.Settings.ABAC || len(j.OwnTags()) == 0 {
			return nil
		}
		return retagBucket(j, j.Resource, j.OwnTags(), nil)
	}, nil, tagCalls...),
	kind.Do((*s3.Client).PutBucketAbac, func(b bucket) *s3.PutBucketAbacInput {
		enabled := &types.AbacStatus{Status: types.BucketAbacStatusEnabled}
		return val.When(b.Settings.ABAC, s3.PutBucketAbacInput{Bucket: b.Name, AbacStatus: enabled})
	}),
	// Requester Pays comes before the policy, so that a public policy never lets readers in at the owner's cost.
	kind.Do((*s3.Client).PutBucketRequestPayment, func(b bucket) *s3.PutBucketRequestPaymentInput {
		payment := &types.RequestPaymentConfiguration{Payer: types.PayerRequester}
		return val.When(b.Settings.RequesterPays, s3.PutBucketRequestPaymentInput{Bucket: b.Name, RequestPaymentConfiguration: payment})
	}),
	putPolicy,
	kind.Do((*s3.Client).DeleteBucketOwnershipControls, func(b bucket) *s3.DeleteBucketOwnershipControlsInput {
		return val.When(b.Settings.NoOwnershipControls, s3.DeleteBucketOwnershipControlsInput{Bucket: b.Name})
	}))

func policyInput(b bucket, document *string) *s3.PutBucketPolicyInput {
	return &s3.PutBucketPolicyInput{Bucket: b.Name, Policy: document}
}

var putPolicy = kind.OrShut(
	kind.PutPolicy((*s3.Client).PutBucketPolicy, func(b bucket) *string { return b.Guards.Policy }, policyInput),
	kind.Make((*s3.Client).PutBucketPolicy, func(j *kind.Job, b bucket) *s3.PutBucketPolicyInput {
		shut := policy.Shut([]string{"s3:DeleteObject*", "s3:GetObject*", "s3:PutObject*"}, j.Resource.ARN+"/*")
		return val.When(len(policy.Denies(b.Guards.Policy)) > 0, *policyInput(b, shut))
	}, nil))

var putBehaviour = kind.Writes(
	kind.Do((*s3.Client).PutBucketLifecycleConfiguration, func(b bucket) *s3.PutBucketLifecycleConfigurationInput {
		lifecycle := &types.BucketLifecycleConfiguration{Rules: b.Settings.Lifecycle}
		return val.When(len(lifecycle.Rules) > 0, s3.PutBucketLifecycleConfigurationInput{Bucket: b.Name, LifecycleConfiguration: lifecycle,
			TransitionDefaultMinimumObjectSize: b.Settings.SmallestToMove})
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

var putRareSettings = kind.Writes(
	kind.Do((*s3.Client).PutBucketAccelerateConfiguration, func(b bucket) *s3.PutBucketAccelerateConfigurationInput {
		enabled := &types.AccelerateConfiguration{Status: types.BucketAccelerateStatusEnabled}
		return val.When(b.Settings.Accelerated, s3.PutBucketAccelerateConfigurationInput{Bucket: b.Name, AccelerateConfiguration: enabled})
	}),
	kind.Do((*s3.Client).PutBucketDefaultStorageClass, func(b bucket) *s3.PutBucketDefaultStorageClassInput {
		class := &types.DefaultStorageClassConfiguration{DefaultStorageClass: b.Settings.StorageClass}
		return val.When(b.Settings.StorageClass != "",
			s3.PutBucketDefaultStorageClassInput{Bucket: b.Name, DefaultStorageClassConfiguration: class})
	}),
	kind.DoEach((*s3.Client).PutBucketIntelligentTieringConfiguration, func(b bucket) []s3.PutBucketIntelligentTieringConfigurationInput {
		return val.Map(b.Settings.Tiering, func(c types.IntelligentTieringConfiguration) s3.PutBucketIntelligentTieringConfigurationInput {
			return s3.PutBucketIntelligentTieringConfigurationInput{Bucket: b.Name, Id: c.Id, IntelligentTieringConfiguration: &c}
		})
	}))
