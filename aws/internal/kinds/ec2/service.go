// Package ec2 holds the kinds of EC2.
package ec2

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"unsnarl/aws/internal/api"
)

// acrossRegions is the permission needed for an endpoint of a service in another region, or for a service that other regions use.
const acrossRegions = "vpce:AllowMultiRegion"

var _ = api.Register(api.Service{
	IAM:       "ec2",
	CLI:       "ec2",
	Calls:     api.Limit{Burst: 50, Refill: 10},
	Writes:    api.Limit{Burst: 50, Refill: 5},
	PerAction: true,
	Implied: map[string][]string{
		"CreateSnapshot": {"ec2:CreateTags"}, // a tag holds a final snapshot's name
		"CreateFlowLogs": {"iam:PassRole", "logs:CreateLogDelivery", "s3:GetBucketPolicy", "s3:PutBucketPolicy"},
		"DeleteFlowLogs": {"logs:DeleteLogDelivery"},
		"CreateVolume":   volumeKeyActions,
		"StartInstances": volumeKeyActions,
		"AttachVolume":   volumeKeyActions,
		"RunInstances":   append([]string{"iam:PassRole", "ec2:CreateTags"}, volumeKeyActions...),
		// Private DNS associates a hosted zone with the VPC, using the caller's permissions.
		"CreateVpcEndpoint":                      {"route53:AssociateVPCWithHostedZone", acrossRegions},
		"DeleteVpcEndpoints":                     {"route53:DisassociateVPCFromHostedZone", acrossRegions},
		"DeleteVpcEndpointServiceConfigurations": {acrossRegions},
	},
	Tighter: map[string]api.Limit{
		"DeleteNatGateway":                       {Burst: 10, Refill: 1},
		"DeleteVpcEndpoints":                     {Burst: 4, Refill: 0.3},
		"DeleteVpcEndpointServiceConfigurations": {Burst: 10, Refill: 1},
	},
}, ec2.NewFromConfig, datedHosts)
