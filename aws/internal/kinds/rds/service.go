// Package rds holds the kinds of RDS.
package rds

import (
	"github.com/aws/aws-sdk-go-v2/service/rds"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/datastore"
)

// launchActions are what RDS does in the caller's name to make a database. The later calls of a restore need some of them too. They are
// not listed there, since a delete makes those calls to lift protection.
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
