// Package ecs holds the kinds of ECS.
package ecs

import (
	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:    "ecs",
	CLI:    "ecs",
	Camel:  true,
	Calls:  api.Limit{Burst: 50, Refill: 20},
	Writes: api.Limit{Burst: 50, Refill: 5},
	Tighter: map[string]api.Limit{
		"DeregisterTaskDefinition": {Burst: 20, Refill: 1},
		"DeleteCluster":            {Burst: 20, Refill: 1},
		"DeleteCapacityProvider":   {Burst: 10, Refill: 1},
	},
	Worded: map[string]error{
		"was not idempotent":                        graph.ErrExists,
		"Unable to describe task definition":        graph.ErrGone,
		"does not have an associated load balancer": graph.ErrGone, // the listener that forwarded to the target group is gone
	},
	Implied: map[string][]string{
		"RegisterTaskDefinition": {"iam:PassRole"},
		"CreateCluster":          {"kms:DescribeKey"},
		"CreateService":          {"iam:PassRole"},
	},
}, ecs.NewFromConfig)

var page = new(int32(100))

var retag = kind.RetagByARN((*ecs.Client).TagResource, (*ecs.Client).UntagResource, "ResourceArn")
