// Package directory holds the kinds of Directory Service.
package directory

import (
	"github.com/aws/aws-sdk-go-v2/service/directoryservice"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "ds", CLI: "ds", Sparse: true,
	Calls:   api.Limit{Burst: 10, Refill: 5},
	Classes: map[string]error{"EntityDoesNotExistException": graph.ErrGone},
	// Directory Service deletes a directory's network interfaces and security group with the caller's permissions.
	Implied: map[string][]string{"DeleteDirectory": {
		"ec2:DeleteNetworkInterface", "ec2:DeleteSecurityGroup", "ec2:RevokeSecurityGroupEgress", "ec2:RevokeSecurityGroupIngress",
	}},
}, directoryservice.NewFromConfig)
