package sim

import (
	"strings"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	rdstypes "github.com/aws/aws-sdk-go-v2/service/rds/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// serveDataCreates models the calls that restore hosted zones and log groups, and that tag zones, log groups and databases.
func (a *Account) serveDataCreates() {
	serve(a, a.createZone)
	serve(a, a.createLogGroup)
	serve(a, func(in *route53.ChangeTagsForResourceInput) (*route53.ChangeTagsForResourceOutput, error) {
		add := tagsFrom(in.AddTags, func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
		return nil, a.retag(kZone, zoneID(in.ResourceId), add, in.RemoveTagKeys)
	})
	serve(a, func(in *logs.TagResourceInput) (*logs.TagResourceOutput, error) {
		return nil, a.retag(kLogGroup, a.logGroupName(in.ResourceArn), in.Tags, nil)
	})
	serve(a, func(in *logs.UntagResourceInput) (*logs.UntagResourceOutput, error) {
		return nil, a.retag(kLogGroup, a.logGroupName(in.ResourceArn), nil, in.TagKeys)
	})
	database := func(arn *string) *string { return new(strings.TrimPrefix(text(arn), a.arn("rds", "db:"))) }
	serve(a, func(in *rds.AddTagsToResourceInput) (*rds.AddTagsToResourceOutput, error) {
		add := tagsFrom(in.Tags, func(tag rdstypes.Tag) (key, value *string) { return tag.Key, tag.Value })
		return nil, a.retag(kDatabase, database(in.ResourceName), add, nil)
	})
	serve(a, func(in *rds.RemoveTagsFromResourceInput) (*rds.RemoveTagsFromResourceOutput, error) {
		return nil, a.retag(kDatabase, database(in.ResourceName), nil, in.TagKeys)
	})
}

func (a *Account) createZone(in *route53.CreateHostedZoneInput) (*route53.CreateHostedZoneOutput, error) {
	if a.byToken[text(in.CallerReference)] != nil {
		return nil, refuse("HostedZoneAlreadyExists", "A hosted zone has already been created with the specified caller reference.")
	}
	var vpc *resource
	if in.VPC != nil {
		found, err := a.live(kVPC, in.VPC.VPCId)
		if err != nil {
			return nil, refuse("InvalidVPCId", "The VPC ID %s is not valid.", text(in.VPC.VPCId))
		}
		vpc = found
	}
	zone := a.once(in.CallerReference, func() *resource { return a.addZone(text(in.Name), vpc, nil) })
	a.view.touched = zone
	return &route53.CreateHostedZoneOutput{HostedZone: new(a.hostedZone(zone)), ChangeInfo: a.changeInfo(), VPC: in.VPC}, nil
}

// createRecord serves a batch that creates one record.
func (a *Account) createRecord(zone *resource, set types.ResourceRecordSet) error {
	if a.byKey[key{kRecord, recordID(zone, set)}].live() {
		const tried = "[Tried to create resource record set [name='%s', type='%s'] but it already exists]"
		return refuse("InvalidChangeBatch", tried, *set.Name, set.Type)
	}
	a.view.touched = a.addRecord(zone, set)
	return nil
}

func (a *Account) createLogGroup(in *logs.CreateLogGroupInput) (*logs.CreateLogGroupOutput, error) {
	name := text(in.LogGroupName)
	if a.byKey[key{kLogGroup, name}].live() {
		return nil, refuse("ResourceAlreadyExistsException", "The specified log group already exists")
	}
	a.create(&resource{kind: kLogGroup, id: name, arn: a.arn("logs", "log-group:"+name), protected: isSet(in.DeletionProtectionEnabled)},
		in.Tags)
	return nil, nil
}
