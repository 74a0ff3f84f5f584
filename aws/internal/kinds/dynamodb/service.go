// Package dynamodb holds the kinds of DynamoDB.
package dynamodb

import (
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:     "dynamodb",
	CLI:     "dynamodb",
	Calls:   api.Limit{Burst: 20, Refill: 10},
	Tighter: map[string]api.Limit{"ListBackups": {Burst: 5, Refill: 5}},
	Implied: map[string][]string{
		"RestoreTableFromBackup": {"dynamodb:BatchWriteItem", "dynamodb:DeleteItem", "dynamodb:GetItem", "dynamodb:PutItem",
			"dynamodb:Query", "dynamodb:Scan", "dynamodb:UpdateItem", "kms:CreateGrant", "kms:Decrypt", "kms:DescribeKey"},
		"EnableKinesisStreamingDestination": {"kinesis:DescribeStream", "kinesis:PutRecords"},
	},
	// DynamoDB refuses backups for a while after a table is created.
	Classes: map[string]error{"ContinuousBackupsUnavailableException": graph.ErrUnready},
}, dynamodb.NewFromConfig)

var _ = api.PagedBy(func(in *dynamodb.ListTablesInput, out *dynamodb.ListTablesOutput) bool {
	in.ExclusiveStartTableName = out.LastEvaluatedTableName
	return val.Str(out.LastEvaluatedTableName) != ""
})

var _ = api.PagedBy(func(in *dynamodb.ListBackupsInput, out *dynamodb.ListBackupsOutput) bool {
	in.ExclusiveStartBackupArn = out.LastEvaluatedBackupArn
	return val.Str(out.LastEvaluatedBackupArn) != ""
})
