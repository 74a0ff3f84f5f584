// Package transfer holds the kinds of Transfer Family.
package transfer

import (
	"github.com/aws/aws-sdk-go-v2/service/transfer"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM: "transfer", CLI: "transfer", Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 5},
	Implied: map[string][]string{"DeleteServer": {"logs:DeleteLogDelivery", "logs:GetLogDelivery", "logs:ListLogDeliveries",
		"ds:UnauthorizeApplication", "ec2:DeleteVpcEndpoints", "ec2:DisassociateAddress"}},
}, transfer.NewFromConfig)
