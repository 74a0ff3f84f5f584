// Package emrserverless holds the kinds of EMR Serverless.
package emrserverless

import (
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM: "emr-serverless", CLI: "emr-serverless", Camel: true, Sparse: true,
	Calls: api.Limit{Burst: 25, Refill: 1}, PerAction: true,
}, emrserverless.NewFromConfig)
