// Package rds holds the kinds of RDS.
package rds

import (
	"github.com/aws/aws-sdk-go-v2/service/rds"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "rds",
	CLI:   "rds",
	Calls: api.Limit{Burst: 40, Refill: 10},
	Implied: map[string][]string{
		"DeleteDBInstance":             {"rds:CreateDBSnapshot"},
		"DeleteDBCluster":              {"rds:CreateDBClusterSnapshot", "rds:AddTagsToResource"},
		"AddRoleToDBInstance":          {"iam:PassRole"},
		"RestoreDBClusterFromSnapshot": {"iam:PassRole"},
	},
}, rds.NewFromConfig)
