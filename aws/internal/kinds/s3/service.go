package s3

import (
	"context"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/s3control"
	endpoints "github.com/aws/smithy-go/endpoints"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:     "s3",
	CLI:     "s3api",
	Calls:   api.Limit{Burst: 100, Refill: 50},
	Action:  action,
	Implied: map[string][]string{"DeleteObjects": {"s3:DeleteObject"}, "PutBucketReplication": {"iam:PassRole"}},
	Classes: map[string]error{"BucketAlreadyOwnedByYou": graph.ErrExists, "OperationAborted": graph.ErrUnready},
}, s3.NewFromConfig, pathStyle)

// otherActions holds the calls whose IAM action is not named after them.
var otherActions = map[string]string{
	"ListBuckets":          "s3:ListAllMyBuckets",
	"ListObjectsV2":        "s3:ListBucket",
	"ListObjectVersions":   "s3:ListBucketVersions",
	"ListMultipartUploads": "s3:ListBucketMultipartUploads",
	"DeleteObjects":        "s3:DeleteObjectVersion",
	"DeleteObject":         "s3:DeleteObjectVersion",
	"DeleteBucketTagging":  "s3:PutBucketTagging",

	"DeletePublicAccessBlock":                    "s3:PutBucketPublicAccessBlock",
	"DeleteBucketOwnershipControls":              "s3:PutBucketOwnershipControls",
	"ListBucketIntelligentTieringConfigurations": "s3:GetIntelligentTieringConfiguration",
}

// otherSettings maps settings to their names in IAM actions, after the Get or Put, where the two differ.
var otherSettings = map[string]string{
	"BucketAccelerateConfiguration":         "AccelerateConfiguration",
	"BucketIntelligentTieringConfiguration": "IntelligentTieringConfiguration",
	"BucketCors":                            "BucketCORS",
	"BucketEncryption":                      "EncryptionConfiguration",
	"BucketLifecycleConfiguration":          "LifecycleConfiguration",
	"BucketNotificationConfiguration":       "BucketNotification",
	"BucketReplication":                     "ReplicationConfiguration",
	"ObjectLockConfiguration":               "BucketObjectLockConfiguration",
	"PublicAccessBlock":                     "BucketPublicAccessBlock",
}

func action(operation string) string {
	for _, verb := range []string{"Get", "Put"} {
		setting, found := strings.CutPrefix(operation, verb)
		if found && otherSettings[setting] != "" {
			return "s3:" + verb + otherSettings[setting]
		}
	}
	return otherActions[operation]
}

// pathStyle keeps the bucket out of the host name, which a custom endpoint could not resolve.
func pathStyle(o *s3.Options) { o.UsePathStyle = o.BaseEndpoint != nil }

var _ = api.PagedBy(func(in *s3.ListObjectVersionsInput, out *s3.ListObjectVersionsOutput) bool {
	in.KeyMarker, in.VersionIdMarker = plainKey(out, out.NextKeyMarker), out.NextVersionIdMarker
	return val.Of(out.IsTruncated)
})

var _ = api.PagedBy(func(
	in *s3.ListBucketIntelligentTieringConfigurationsInput, out *s3.ListBucketIntelligentTieringConfigurationsOutput,
) bool {
	in.ContinuationToken = out.NextContinuationToken
	return val.Str(out.NextContinuationToken) != ""
})

// plainKey decodes a key from a listing. Listings ask for URL-encoded keys, since XML cannot carry every character that a key may hold.
func plainKey(out *s3.ListObjectVersionsOutput, key *string) *string {
	plain, err := url.QueryUnescape(val.Str(key))
	if key == nil || out.EncodingType != types.EncodingTypeUrl || err != nil {
		return key
	}
	return &plain
}

// Access points have an API of their own.
var _ = api.Register(api.Service{IAM: "s3", CLI: "s3control", Calls: api.Limit{Burst: 20, Refill: 10}}, s3control.NewFromConfig, plainHost)

// plainHost keeps the account id out of the host name, for the same reason as pathStyle.
func plainHost(o *s3control.Options) {
	if o.BaseEndpoint != nil {
		o.EndpointResolverV2 = withoutAccount{s3control.NewDefaultEndpointResolverV2()}
	}
}

type withoutAccount struct{ s3control.EndpointResolverV2 }

func (r withoutAccount) ResolveEndpoint(ctx context.Context, p s3control.EndpointParameters) (endpoints.Endpoint, error) {
	p.RequiresAccountId, p.AccountId = new(false), nil
	return r.EndpointResolverV2.ResolveEndpoint(ctx, p)
}
