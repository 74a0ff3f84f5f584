package cloudtrail

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type trail struct {
	types.Trail
	Shadow  bool // the trail's home is another region
	Foreign bool // an organisation trail, visible in every member account; its bucket and key may be in this account
	Logging bool
}

// Shadow trails are listed too: a trail whose home region was not scanned may write to a bucket that was.
var trails = kind.List[types.Trail]((*cloudtrail.Client).DescribeTrails, &cloudtrail.DescribeTrailsInput{IncludeShadowTrails: new(true)})

var _ = kind.Register(kind.Spec[trail]{
	Kind:  graph.Kind{Name: "trail", Noun: "trail", Indexed: true},
	Known: kind.Known{ARNs: "cloudtrail:trail", Terraform: "aws_cloudtrail", Stack: "AWS::CloudTrail::Trail", Words: "cloudtrailtrail"},
	List: kind.Derive(trails, func(l *kind.Look, all []types.Trail) []trail {
		return val.Map(all, func(t types.Trail) trail {
			arn, _ := names.ParseARN(val.Str(t.TrailARN))
			return trail{Trail: t, Shadow: t.HomeRegion != nil && *t.HomeRegion != l.Region, Foreign: arn.Account != l.Account.ID}
		})
	}),
	Tags: kind.TagsFrom((*cloudtrail.Client).ListTags, func(r *graph.Resource) *cloudtrail.ListTagsInput {
		return val.When(r.ARN != "", cloudtrail.ListTagsInput{ResourceIdList: []string{r.ARN}})
	}),
	Late: kind.Get((*cloudtrail.Client).GetTrailStatus,
		func(t trail) *cloudtrail.GetTrailStatusInput {
			return val.When(!t.Foreign, cloudtrail.GetTrailStatusInput{Name: t.TrailARN})
		},
		func(t *trail, out *cloudtrail.GetTrailStatusOutput) { t.Logging = val.Of(out.IsLogging) }),
	Describe: func(d *kind.Draft, t trail) {
		d.ID, d.ARN, d.Name = val.Str(t.Name), val.Str(t.TrailARN), val.Str(t.Name)
		switch {
		case t.Foreign:
			d.ID, d.ARN, d.Name = "organisation/"+d.ID, "", d.Name+" of the organisation"
		case t.Shadow:
			d.ID, d.ARN, d.Name = *t.HomeRegion+"/"+d.ID, "", d.Name+" of "+*t.HomeRegion
		}
		if val.Of(t.IsOrganizationTrail) || t.Foreign {
			d.Locked = "it records every account of the organisation"
		}
		if t.Logging || t.Foreign || !d.Inspected {
			d.Working = "it records the account's API calls"
			d.Note("it stops recording the account's API calls; the logs that it has written stay")
		} else if !t.Shadow {
			d.Waste("its logging is stopped", "an audit may expect it to exist")
		}
	},
	Price:  kind.Free[trail], // it is billed by the event
	Billed: kind.Billed(kind.Traffic("*EventsRecorded"), kind.Traffic("InsightsEvents")),
	Links: kind.All(
		kind.When(func(t trail) bool { return t.Shadow && !t.Foreign },
			kind.GoesWith(ref.Trail, "HomeRegion", 0, func(t trail) []string { return val.Strs(t.TrailARN) })),
		// Delete the trail first, or it refills its bucket.
		kind.Uses(ref.S3Bucket, "S3BucketName", "{a} writes to {b}", func(t trail) []string { return val.Strs(t.S3BucketName) }),
		kind.Uses(ref.LogGroup, "CloudWatchLogsLogGroupArn", "{a} logs to {b}",
			func(t trail) []string { return []string{names.WholeARN(val.Str(t.CloudWatchLogsLogGroupArn))} }),
		kind.RunsUnder("CloudWatchLogsRoleArn", func(t trail) []string { return val.Strs(t.CloudWatchLogsRoleArn) }),
		kind.EncryptedWith("KmsKeyId", func(t trail) *string { return t.KmsKeyId }),
		kind.Uses(ref.SNSTopic, "SnsTopicARN", "{a} reports to {b}", func(t trail) []string { return val.Strs(t.SnsTopicARN) }),
	),
	Delete: kind.Do((*cloudtrail.Client).DeleteTrail, func(t trail) *cloudtrail.DeleteTrailInput {
		return &cloudtrail.DeleteTrailInput{Name: t.Name}
	}),
	Retag: kind.RetagWith(
		(*cloudtrail.Client).AddTags, func(r *graph.Resource, tags map[string]string) *cloudtrail.AddTagsInput {
			list := kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
			return &cloudtrail.AddTagsInput{ResourceId: &r.ARN, TagsList: list}
		},
		(*cloudtrail.Client).RemoveTags, func(r *graph.Resource, keys []string) *cloudtrail.RemoveTagsInput {
			return &cloudtrail.RemoveTagsInput{ResourceId: &r.ARN, TagsList: val.Map(keys, func(key string) types.Tag {
				return types.Tag{Key: &key}
			})}
		}),
})
