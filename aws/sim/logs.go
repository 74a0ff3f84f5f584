package sim

import (
	"maps"
	"slices"
	"strings"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
)

// LogGroup makes a log group that holds 48 MiB.
func (a *Account) LogGroup(name string, tags Tags) string {
	defer a.lock()()
	return a.add(&resource{kind: kLogGroup, id: name, arn: a.arn("logs", "log-group:"+name)}, tags).id
}

// EmptyLogGroup makes a log group in which AWS has counted no bytes.
func (a *Account) EmptyLogGroup(name string, tags Tags) string {
	defer a.lock()()
	group := a.add(&resource{kind: kLogGroup, id: name, arn: a.arn("logs", "log-group:"+name)}, tags)
	group.called = true
	return group.id
}

func (a *Account) serveLogs() {
	serve(a, a.describeLogGroups)
	serve(a, a.describeLogStreams)
	serve(a, a.listLogGroupTags)
	serve(a, a.deleteLogGroup)
	serve(a, a.putLogGroupProtection)
}

// logGroupName takes a name or an ARN.
func (a *Account) logGroupName(identifier *string) *string {
	return new(strings.TrimPrefix(text(identifier), a.arn("logs", "log-group:")))
}

func (a *Account) describeLogGroups(in *logs.DescribeLogGroupsInput) (*logs.DescribeLogGroupsOutput, error) {
	wanted := in.LogGroupIdentifiers
	rows, next := a.page(where(a.all(kLogGroup), func(r *resource) bool {
		return strings.HasPrefix(r.id, text(in.LogGroupNamePrefix)) &&
			(len(wanted) == 0 || slices.Contains(wanted, r.id) || slices.Contains(wanted, r.arn))
	}), in.NextToken)
	return &logs.DescribeLogGroupsOutput{NextToken: next, LogGroups: each(rows, func(r *resource) types.LogGroup {
		stored := int64(48 << 20)
		if r.called {
			stored = 0
		}
		return types.LogGroup{
			LogGroupName: r.ref(), LogGroupArn: new(r.arn), Arn: new(r.arn + ":*"), CreationTime: new(r.created.UnixMilli()),
			StoredBytes: &stored, DeletionProtectionEnabled: new(r.protected),
		}
	})}, nil
}

func (a *Account) listLogGroupTags(in *logs.ListTagsForResourceInput) (*logs.ListTagsForResourceOutput, error) {
	if arn := text(in.ResourceArn); strings.HasSuffix(arn, ":*") || !strings.HasPrefix(arn, "arn:") {
		return nil, refuse("ValidationException", "Invalid resourceArn")
	}
	r, err := a.find(kLogGroup, a.logGroupName(in.ResourceArn))
	if err != nil {
		return nil, err
	}
	return &logs.ListTagsForResourceOutput{Tags: maps.Clone(r.tags)}, nil
}

func (a *Account) deleteLogGroup(in *logs.DeleteLogGroupInput) (*logs.DeleteLogGroupOutput, error) {
	return nil, a.destroy(kLogGroup, in.LogGroupName, func(r *resource) error {
		if r.protected {
			return refuse("ValidationException", "Cannot delete log group %s while deletion protection is enabled.", r.id)
		}
		return nil
	})
}

func (a *Account) putLogGroupProtection(in *logs.PutLogGroupDeletionProtectionInput) (*logs.PutLogGroupDeletionProtectionOutput, error) {
	return nil, a.change(kLogGroup, a.logGroupName(in.LogGroupIdentifier), func(r *resource) error {
		r.protected = isSet(in.DeletionProtectionEnabled)
		return nil
	})
}
