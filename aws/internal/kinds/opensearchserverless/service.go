// Package opensearchserverless holds the kinds of OpenSearch Serverless.
package opensearchserverless

import (
	"slices"
	"time"

	aoss "github.com/aws/aws-sdk-go-v2/service/opensearchserverless"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph/text"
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

// batch is the most resources that one call describes.
const batch = 100

// refusal is the error that a batch's reply has in place of one description.
type refusal struct{ id, code *string }

// leftOut says why a batch's reply does not describe an id. It returns "" for a resource that was deleted after it was listed.
func leftOut(id string, refusals []refusal) string {
	i := slices.IndexFunc(refusals, func(r refusal) bool { return val.Str(r.id) == id })
	switch {
	case i < 0:
		return "AWS left it out of its reply"
	case val.Str(refusals[i].code) == "NOT_FOUND":
		return ""
	}
	return "AWS answered " + text.Clean(val.Str(refusals[i].code)) + " in place of its description"
}

// created reads a time in milliseconds.
func created(at *int64) time.Time {
	if at == nil {
		return time.Time{}
	}
	return time.UnixMilli(*at)
}
