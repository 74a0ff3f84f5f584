// Package emr holds the kinds of EMR on EC2.
package emr

import (
	"github.com/aws/aws-sdk-go-v2/service/emr"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "elasticmapreduce", CLI: "emr", Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 0.5}, PerAction: true,
	Tighter: map[string]api.Limit{"DescribeCluster": {Burst: 10, Refill: 1}},
	Worded:  map[string]error{"is not valid": graph.ErrGone},
}, emr.NewFromConfig)
