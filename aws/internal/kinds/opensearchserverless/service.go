// Package opensearchserverless holds the kinds of OpenSearch Serverless.
package opensearchserverless

import (
	"time"

	aoss "github.com/aws/aws-sdk-go-v2/service/opensearchserverless"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:    "aoss",
	CLI:    "opensearchserverless",
	Camel:  true,
	Calls:  api.Limit{Burst: 20, Refill: 10},
	Sparse: true,
	Implied: map[string][]string{
		"DeleteVpcEndpoint": {"ec2:DeleteVpcEndpoints", "route53:ChangeResourceRecordSets", "route53:DeleteHostedZone", "route53:GetChange"},
	},
}, aoss.NewFromConfig)

// batch is how many one call describes.
const batch = 100

// created reads a time in milliseconds.
func created(at *int64) time.Time {
	if at == nil {
		return time.Time{}
	}
	return time.UnixMilli(*at)
}
