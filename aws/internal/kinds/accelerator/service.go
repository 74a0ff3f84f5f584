// Package accelerator holds the kinds of Global Accelerator.
package accelerator

import (
	"github.com/aws/aws-sdk-go-v2/service/globalaccelerator"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "globalaccelerator", CLI: "globalaccelerator", Home: "us-west-2", Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 5},
	Classes: map[string]error{
		"AcceleratorNotDisabledException": graph.ErrInUse, "AssociatedListenerFoundException": graph.ErrInUse,
		"AssociatedEndpointGroupFoundException": graph.ErrInUse,
	},
}, globalaccelerator.NewFromConfig)
