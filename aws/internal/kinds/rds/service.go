// Package rds holds the kinds of RDS.
package rds

import (
	"github.com/aws/aws-sdk-go-v2/service/rds"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/datastore"
)

// launchActions are the permissions that RDS needs from the caller to create a database. A restore's later calls need some of them too, but
// do not list them, because a delete uses the same calls to turn off deletion protection.
var launchActions = append([]string{"iam:PassRole", "rds:AddTagsToResource",
	"ec2:DescribeAccountAttributes", "ec2:DescribeAvailabilityZones",
	"ec2:DescribeInternetGateways", "ec2:DescribeSecurityGroups", "ec2:DescribeSubnets", "ec2:DescribeVpcAttribute", "ec2:DescribeVpcs"},
	datastore.PasswordActions...)

var _ = api.Register(api.Service{
	IAM:   "rds",
	CLI:   "rds",
	Calls: api.Limit{Burst: 40, Refill: 10},
	Implied: map[string][]string{
		"DeleteDBInstance":                {"rds:CreateDBSnapshot"},
		"DeleteDBCluster":                 {"rds:CreateDBClusterSnapshot", "rds:AddTagsToResource"},
		"AddRoleToDBInstance":             {"iam:PassRole"},
		"RestoreDBClusterFromSnapshot":    append([]string{"rds:AddRoleToDBCluster", "rds:CreateDBInstance"}, launchActions...),
		"RestoreDBInstanceFromDBSnapshot": launchActions,
		"CreateDBInstance":                launchActions,
	},
}, rds.NewFromConfig)
