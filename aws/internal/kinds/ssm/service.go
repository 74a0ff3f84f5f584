// Package ssm holds the kinds of Systems Manager.
package ssm

import (
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:       "ssm",
	CLI:       "ssm",
	Calls:     api.Limit{Burst: 10, Refill: 3},
	Tighter:   map[string]api.Limit{"DeleteParameter": {Burst: 3, Refill: 3}},
	PerAction: true,
	Classes:   map[string]error{"InvalidResourceId": graph.ErrGone, "InvalidDocument": graph.ErrGone},
}, ssm.NewFromConfig)
