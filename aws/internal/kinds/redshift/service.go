// Package redshift holds the kinds of Redshift.
package redshift

import (
	"github.com/aws/aws-sdk-go-v2/service/redshift"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/datastore"
)

var _ = api.Register(api.Service{
	IAM:   "redshift",
	CLI:   "redshift",
	Calls: api.Limit{Burst: 20, Refill: 10},
	Implied: map[string][]string{
		"RestoreFromClusterSnapshot": append([]string{"iam:PassRole", "ec2:DescribeAccountAttributes", "ec2:DescribeAddresses",
			"ec2:DescribeAvailabilityZones", "ec2:DescribeInternetGateways", "ec2:DescribeSecurityGroups", "ec2:DescribeSubnets",
			"ec2:DescribeVpcs"}, datastore.PasswordActions...),
	},
}, redshift.NewFromConfig)
