// Package opensearchserverless holds the kinds of OpenSearch Serverless.
package opensearchserverless

import (
	"time"

	aoss "github.com/aws/aws-sdk-go-v2/service/opensearchserverless"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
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

// described is one row of a batch's reply: a description, or the error that AWS gave in its place.
type described[T any] struct {
	item *T
	err  error
}

// failure converts a row's error. A resource that was deleted after it was listed is not an error.
func failure[T any](call api.Op, code, message *string) described[T] {
	if val.Str(code) == "NOT_FOUND" {
		return described[T]{}
	}
	return described[T]{err: api.Answered(call.Operation, val.Str(code), val.Str(message))}
}

// unlessFailed fails the listing if any row has an error, so that a resource that could not be described is not taken for deleted.
func unlessFailed[T any](rows kind.Source[described[T]]) kind.Source[T] {
	return kind.NewSource(func(l *kind.Look) ([]T, error) {
		all, err := kind.Fetch(l, rows)
		var items []T
		for _, row := range all {
			items, err = append(items, val.One(row.item)...), api.Worst(err, row.err)
		}
		return items, err
	}, rows.Origin)
}

// created reads a time in milliseconds.
func created(at *int64) time.Time {
	if at == nil {
		return time.Time{}
	}
	return time.UnixMilli(*at)
}
