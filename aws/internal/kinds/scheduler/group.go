package scheduler

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/scheduler/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type group = types.ScheduleGroupSummary

// defaultGroup is in every region, and cannot be deleted.
const defaultGroup = "default"

var _ = kind.Register(kind.Spec[group]{
	Kind:  graph.Kind{Name: "schedule-group", Noun: "schedule group", Indexed: true, Wait: 10 * time.Second, Deadline: 20 * time.Minute},
	Known: kind.Known{ARNs: "scheduler:schedule-group", Terraform: "aws_scheduler_schedule_group", Stack: "AWS::Scheduler::ScheduleGroup"},
	List:  kind.List[group]((*scheduler.Client).ListScheduleGroups, &scheduler.ListScheduleGroupsInput{MaxResults: page}),
	Tags:  kind.TagsByARN((*scheduler.Client).ListTagsForResource, "ResourceArn"),
	Describe: func(d *kind.Draft, g group) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(g.Name), val.Str(g.Name), val.Str(g.Arn), val.Of(g.CreationDate)
		d.Gone = d.ID == defaultGroup
		d.State(string(g.State), "", "DELETING")
		d.CalledInText(d.Name)
	},
	Price:     kind.Free[group],
	Links:     kind.NoLinks[group](),
	Mentioned: true,
	Delete: kind.Do((*scheduler.Client).DeleteScheduleGroup, func(g group) *scheduler.DeleteScheduleGroupInput {
		return &scheduler.DeleteScheduleGroupInput{Name: g.Name}
	}),
	Restore: kind.Restore[group]{Calls: kind.Make((*scheduler.Client).CreateScheduleGroup,
		func(_ *kind.Job, g group) *scheduler.CreateScheduleGroupInput {
			return &scheduler.CreateScheduleGroupInput{Name: g.Name}
		},
		func(g *group, _ *scheduler.CreateScheduleGroupOutput) { g.State = types.ScheduleGroupStateActive })},
	Retag: kind.RetagByARN((*scheduler.Client).TagResource, (*scheduler.Client).UntagResource, "ResourceArn"),
	Watch: "scheduler get-schedule-group --name {id} --query Name",
})
