package dynamodb

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/val"
)

// A table and its stream each have a resource policy. Both are deleted with the table, and a backup includes neither.
var readPolicies = kind.Details(
	kind.Get((*dynamodb.Client).GetResourcePolicy,
		func(t table) *dynamodb.GetResourcePolicyInput {
			return val.When(t.TableArn != nil, dynamodb.GetResourcePolicyInput{ResourceArn: t.TableArn})
		},
		func(t *table, out *dynamodb.GetResourcePolicyOutput) { t.Policy = out.Policy }),
	kind.Get((*dynamodb.Client).GetResourcePolicy,
		func(t table) *dynamodb.GetResourcePolicyInput {
			return val.When(t.streams(), dynamodb.GetResourcePolicyInput{ResourceArn: t.LatestStreamArn})
		},
		func(t *table, out *dynamodb.GetResourcePolicyOutput) { t.StreamPolicy = out.Policy }))

var putResourcePolicy = api.For((*dynamodb.Client).PutResourcePolicy)

func policyInput(t table, document *string) *dynamodb.PutResourcePolicyInput {
	return &dynamodb.PutResourcePolicyInput{ResourceArn: t.TableArn, Policy: document}
}

func streamPolicyInput(t table, document *string) *dynamodb.PutResourcePolicyInput {
	return &dynamodb.PutResourcePolicyInput{ResourceArn: t.LatestStreamArn, Policy: document}
}

// denyEarly tries to put a policy with Deny statements on a table that is still being restored. RestoreTableFromBackup takes no policy, and
// the restore can take hours, during which the undo may be killed.
var denyEarly = kind.NewWrite(func(j *kind.Job, t *table) error {
	if len(policy.Denies(t.Policy)) > 0 {
		_, _ = putResourcePolicy.Call(j.Ctx, j.Site, policyInput(*t, t.Policy)) // it is put again once the table is active
	}
	return nil
}, nil, putResourcePolicy)

// itemActions are the IAM actions that read or write a table's items.
var itemActions = val.Map(strings.Fields(`BatchGetItem BatchWriteItem ConditionCheckItem DeleteItem ExportTableToPointInTime GetItem
	PartiQLDelete PartiQLInsert PartiQLSelect PartiQLUpdate PutItem Query Scan UpdateItem`),
	func(name string) string { return "dynamodb:" + name })

var putPolicy = kind.OrShut(
	kind.PutPolicy((*dynamodb.Client).PutResourcePolicy, func(t table) *string { return t.Policy }, policyInput),
	kind.Do((*dynamodb.Client).PutResourcePolicy, func(t table) *dynamodb.PutResourcePolicyInput {
		shut := policy.Shut(itemActions, val.Str(t.TableArn), val.Str(t.TableArn)+"/index/*")
		return val.When(len(policy.Denies(t.Policy)) > 0, *policyInput(t, shut))
	}))

var putStreamPolicy = kind.OrShut(
	kind.PutPolicy((*dynamodb.Client).PutResourcePolicy, func(t table) *string { return t.StreamPolicy }, streamPolicyInput),
	kind.Do((*dynamodb.Client).PutResourcePolicy, func(t table) *dynamodb.PutResourcePolicyInput {
		shut := policy.Shut([]string{"dynamodb:GetRecords"}, val.Str(t.LatestStreamArn))
		return val.When(len(policy.Denies(t.StreamPolicy)) > 0, *streamPolicyInput(t, shut))
	}))
