// Package cloudcontrol reaches the resources that no kind covers. It lists, reads and deletes them as generic rows, and its vetting
// question finds those that are users, such as a pipeline that deploys under a role.
package cloudcontrol

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:       "cloudformation",
	CLI:       "cloudcontrol",
	Calls:     api.Limit{Burst: 100, Refill: 20},
	PerAction: true,
	Home:      "us-east-1",
	Sparse:    true,
	Quotes:    true,
	Classes: map[string]error{
		"TypeNotFoundException": api.ErrNotOffered, "UnsupportedActionException": api.ErrNotOffered,
		"ConcurrentOperationException": graph.ErrInUse, // an interrupted run's request may still be under way
	},
}, cloudcontrol.NewFromConfig)

var (
	listResources = api.For((*cloudcontrol.Client).ListResources)
	getResource   = api.For((*cloudcontrol.Client).GetResource)
	getStatus     = api.For((*cloudcontrol.Client).GetResourceRequestStatus)
	// DeleteResource is the only write that a generic resource is allowed.
	DeleteResource = api.For((*cloudcontrol.Client).DeleteResource)
)
