// Package cloudcontrol asks Cloud Control about the users that have no kind, such as a pipeline that deploys under a role.
package cloudcontrol

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:       "cloudformation",
	CLI:       "cloudcontrol",
	Calls:     api.Limit{Burst: 100, Refill: 20},
	PerAction: true,
	Home:      "us-east-1",
	Sparse:    true,
	Classes:   map[string]error{"TypeNotFoundException": api.ErrNotOffered, "UnsupportedActionException": api.ErrNotOffered},
}, cloudcontrol.NewFromConfig)

var (
	listResources = api.For((*cloudcontrol.Client).ListResources)
	getResource   = api.For((*cloudcontrol.Client).GetResource)
)
