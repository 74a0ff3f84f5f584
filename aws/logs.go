package aws

import (
	"strings"
	"time"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"

	"unsnarl/graph"
)

var _ = register(kind[types.LogGroup]{
	Kind: graph.Kind{Name: "log-group", Noun: "log group", Indexed: true, Touches: words("kms-key")},
	List: list[types.LogGroup]((*logs.Client).DescribeLogGroups, &logs.DescribeLogGroupsInput{Limit: new(int32(50))}),
	// Groups come in name order, so the one that is its own prefix is on the first page.
	Find: askOnce((*logs.Client).DescribeLogGroups,
		func(g types.LogGroup) *logs.DescribeLogGroupsInput {
			return &logs.DescribeLogGroupsInput{LogGroupNamePrefix: g.LogGroupName}
		},
		func(g types.LogGroup, out *logs.DescribeLogGroupsOutput) []types.LogGroup {
			return where(out.LogGroups, func(now types.LogGroup) bool { return str(now.LogGroupName) == str(g.LogGroupName) })
		}),
	Tags: tagsFrom((*logs.Client).ListTagsForResource, func(r *graph.Resource) *logs.ListTagsForResourceInput {
		return &logs.ListTagsForResourceInput{ResourceArn: &r.ARN}
	}),
	Describe: func(d *draft, g types.LogGroup) {
		d.ID, d.Name, d.ARN = str(g.LogGroupName), str(g.LogGroupName), strings.TrimSuffix(str(g.Arn), ":*")
		d.Data, d.Monthly = size(val(g.StoredBytes))+" of logs", priceLogStorage*float64(val(g.StoredBytes))/(1<<30)
		if g.CreationTime != nil {
			d.Created = time.UnixMilli(*g.CreationTime)
		}
		if val(g.DeletionProtectionEnabled) {
			d.Protection = "deletionProtectionEnabled"
		}
		d.uses("kms-key", "{a} is encrypted with {b}", "kmsKeyId", str(g.KmsKeyId))
	},
	Unprotect: writes(do((*logs.Client).PutLogGroupDeletionProtection, func(g types.LogGroup) *logs.PutLogGroupDeletionProtectionInput {
		return &logs.PutLogGroupDeletionProtectionInput{LogGroupIdentifier: g.LogGroupName, DeletionProtectionEnabled: new(false)}
	})),
	Delete: writes(do((*logs.Client).DeleteLogGroup, func(g types.LogGroup) *logs.DeleteLogGroupInput {
		return &logs.DeleteLogGroupInput{LogGroupName: g.LogGroupName}
	})),
})
