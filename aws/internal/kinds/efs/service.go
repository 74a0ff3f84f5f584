// Package efs holds the kinds of EFS.
package efs

import (
	"github.com/aws/aws-sdk-go-v2/service/efs"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "elasticfilesystem",
	CLI:   "efs",
	Calls: api.Limit{Burst: 20, Refill: 10},
	Implied: map[string][]string{
		"DescribeMountTargetSecurityGroups": {"ec2:DescribeNetworkInterfaceAttribute"},
		"CreateMountTarget":                 {"ec2:CreateNetworkInterface", "ec2:DescribeNetworkInterfaces", "ec2:DescribeSubnets"},
		"DeleteMountTarget":                 {"ec2:DeleteNetworkInterface"},
	},
}, efs.NewFromConfig)
