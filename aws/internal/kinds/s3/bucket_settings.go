package s3

import (
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// settings are the bucket settings that only a restore needs.
type settings struct {
	PublicAccess *types.PublicAccessBlockConfiguration
	Ownership    *types.OwnershipControls
	Lifecycle    []types.LifecycleRule
	CORS         []types.CORSRule
	Website      *types.WebsiteConfiguration
	EventBridge  *types.EventBridgeConfiguration

	// A bucket created before April 2023 may have neither, unlike a new one. Nil in the fields above could also mean "not read".
	NoPublicAccessBlock, NoOwnershipControls bool

	SmallestToMove types.TransitionDefaultMinimumObjectSize // the smallest object that lifecycle rules transition
	StorageClass   types.BucketDefaultStorageClass          // empty for Standard
	Tiering        []types.IntelligentTieringConfiguration

	Accelerated, RequesterPays, ABAC bool
}

var readSettings = kind.AtOnce(
	readPublicAccess, readOwnership,
	kind.Get((*s3.Client).GetBucketLifecycleConfiguration, about[s3.GetBucketLifecycleConfigurationInput],
		func(b *bucket, out *s3.GetBucketLifecycleConfigurationOutput) {
			b.Settings.Lifecycle, b.Settings.SmallestToMove = out.Rules, out.TransitionDefaultMinimumObjectSize
		}),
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
		}),
	readRareSettings)

var readPublicAccess = kind.NewDetail(func(l *kind.Look, b *bucket) error {
	out, err := api.Call(l.Ctx, l.Site, (*s3.Client).GetPublicAccessBlock, about[s3.GetPublicAccessBlockInput](*b))
	b.Settings.PublicAccess, b.Settings.NoPublicAccessBlock = val.Of(out).PublicAccessBlockConfiguration, errors.Is(err, graph.ErrGone)
	return api.UnlessGone(err)
}, api.For((*s3.Client).GetPublicAccessBlock))

var readOwnership = kind.NewDetail(func(l *kind.Look, b *bucket) error {
	out, err := api.Call(l.Ctx, l.Site, (*s3.Client).GetBucketOwnershipControls, about[s3.GetBucketOwnershipControlsInput](*b))
	b.Settings.Ownership, b.Settings.NoOwnershipControls = val.Of(out).OwnershipControls, errors.Is(err, graph.ErrGone)
	return api.UnlessGone(err)
}, api.For((*s3.Client).GetBucketOwnershipControls))

// rare reads a setting that some regions lack, and that an earlier release's IAM policy does not allow reading.
func rare(what string, d kind.Detail[bucket]) kind.Detail[bucket] {
	return kind.Minor(what, kind.IfOffered(d))
}

var readRareSettings = kind.Details(
	rare("any transfer acceleration", kind.Get((*s3.Client).GetBucketAccelerateConfiguration, about[s3.GetBucketAccelerateConfigurationInput],
		func(b *bucket, out *s3.GetBucketAccelerateConfigurationOutput) {
			b.Settings.Accelerated = out.Status == types.BucketAccelerateStatusEnabled
		})),
	rare("any Requester Pays", kind.Get((*s3.Client).GetBucketRequestPayment, about[s3.GetBucketRequestPaymentInput],
		func(b *bucket, out *s3.GetBucketRequestPaymentOutput) {
			b.Settings.RequesterPays = out.Payer == types.PayerRequester
		})),
	rare("any access control by tags", kind.Get((*s3.Client).GetBucketAbac, about[s3.GetBucketAbacInput],
		func(b *bucket, out *s3.GetBucketAbacOutput) { b.Settings.ABAC = byTags(out) })),
	rare("any default storage class", kind.Get((*s3.Client).GetBucketDefaultStorageClass, about[s3.GetBucketDefaultStorageClassInput],
		func(b *bucket, out *s3.GetBucketDefaultStorageClassOutput) {
			if class := val.Of(out.DefaultStorageClassConfiguration).DefaultStorageClass; class != types.BucketDefaultStorageClassStandard {
				b.Settings.StorageClass = class
			}
		})),
	rare("any Intelligent-Tiering setting", kind.Get((*s3.Client).ListBucketIntelligentTieringConfigurations,
		about[s3.ListBucketIntelligentTieringConfigurationsInput],
		func(b *bucket, out *s3.ListBucketIntelligentTieringConfigurationsOutput) {
			b.Settings.Tiering = append(b.Settings.Tiering, out.IntelligentTieringConfigurationList...)
		})))
