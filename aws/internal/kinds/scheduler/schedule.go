package scheduler

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/scheduler/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type schedule struct{ scheduler.GetScheduleOutput }

var summaries = kind.List[types.ScheduleSummary]((*scheduler.Client).ListSchedules, &scheduler.ListSchedulesInput{MaxResults: page})

var schedules = kind.Convert(summaries, func(s types.ScheduleSummary) schedule {
	return schedule{scheduler.GetScheduleOutput{Arn: s.Arn, Name: s.Name, GroupName: s.GroupName, State: s.State,
		CreationDate: s.CreationDate, Target: &types.Target{Arn: val.Of(s.Target).Arn}}}
})

var _ = kind.Register(kind.Spec[schedule]{
	Kind:  graph.Kind{Name: "schedule", Noun: "schedule", AssumesAs: "scheduler", Pointer: true, Starter: true},
	Known: kind.Known{ARNs: "scheduler:schedule", Terraform: "aws_scheduler_schedule", Stack: "AWS::Scheduler::Schedule"},
	List:  schedules,
	Find: kind.Ask((*scheduler.Client).GetSchedule, schedule.input,
		func(_ schedule, out *scheduler.GetScheduleOutput) []schedule {
			return []schedule{{GetScheduleOutput: *out}}
		}),
	Tags: kind.NoTags,
	// An application may make a schedule for each of its users. The listing shows only the target's ARN.
	WhileFew: kind.Shows("settings", readSettings,
		ref.IAMRole, ref.SQSQueue, ref.KMSKey, ref.TaskDefinition, ref.Subnet, ref.SecurityGroup, kind.AnyMentioned),
	Secrets: []string{"Input", "PipelineParameterList"},
	Describe: func(d *kind.Draft, s schedule) {
		d.ID, d.Name = cmp.Or(val.Str(s.GroupName), defaultGroup)+"/"+val.Str(s.Name), val.Str(s.Name)
		d.ARN, d.Created = val.Str(s.Arn), val.Of(s.CreationDate)
		d.State(string(s.State), "", "")
		d.Fact("schedule", val.Str(s.ScheduleExpression))
		d.Fact("target", val.Str(s.target().Arn))
		s.describeDates(d)
		switch {
		case s.over():
			d.Suspect("its last date has passed", "code may give it another")
		case s.State != types.ScheduleStateDisabled:
			d.Starts = strings.TrimSpace("it invokes its target on the schedule " + val.Str(s.ScheduleExpression))
		}
	},
	Price:  kind.Free[schedule],
	Billed: kind.Billed(kind.Traffic("ScheduledInvocation")),
	Links: kind.All(
		kind.PartOf(ref.ScheduleGroup, "GroupName", func(s schedule) []string {
			return val.One(val.When(val.Str(s.GroupName) != defaultGroup, val.Str(s.GroupName)))
		}),
		kind.Invokes("Target.Arn", func(s schedule) *string { return s.target().Arn }),
		kind.RunsUnder("Target.RoleArn", func(s schedule) []string { return val.Strs(s.target().RoleArn) }),
		kind.Uses(ref.SQSQueue, "Target.DeadLetterConfig", "{a} sends failed events to {b}",
			func(s schedule) []string { return val.Strs(val.Of(s.target().DeadLetterConfig).Arn) }, kind.Standby),
		kind.EncryptedWith("KmsKeyArn", func(s schedule) *string { return s.KmsKeyArn }),
		kind.RunsTask("Target.EcsParameters", func(s schedule) kind.Task {
			task := val.Of(s.target().EcsParameters)
			place := val.Of(val.Of(task.NetworkConfiguration).AwsvpcConfiguration)
			return kind.Task{Definition: task.TaskDefinitionArn, Network: kind.Network{Subnets: place.Subnets, Groups: place.SecurityGroups}}
		}),
	),
	// A schedule with a universal target (any AWS API call) names its resource only in the input.
	Mentions: func(s schedule) []kind.Text {
		return []kind.Text{{Field: "Target.Input", Value: val.Str(s.target().Input)}}
	},
	Delete: kind.Do((*scheduler.Client).DeleteSchedule, func(s schedule) *scheduler.DeleteScheduleInput {
		return &scheduler.DeleteScheduleInput{Name: s.Name, GroupName: s.GroupName}
	}),
	Restore: kind.Restore[schedule]{Calls: kind.Do((*scheduler.Client).CreateSchedule, func(s schedule) *scheduler.CreateScheduleInput {
		if s.spent() {
			s.State = types.ScheduleStateDisabled // a restored one-time schedule must not run twice, or after its time
		}
		return new(scheduler.CreateScheduleInput(*settingsOf(&s.GetScheduleOutput)))
	})},
	Park: kind.Switch[schedule]{
		Off: setState(func(schedule) types.ScheduleState { return types.ScheduleStateDisabled }),
		On:  setState(func(was schedule) types.ScheduleState { return was.State }),
	},
})

func (s schedule) target() types.Target { return val.Of(s.Target) }

func (s schedule) input() *scheduler.GetScheduleInput {
	return &scheduler.GetScheduleInput{Name: s.Name, GroupName: s.GroupName}
}

// readSettings skips a schedule that a poll has just described.
var readSettings = kind.Get((*scheduler.Client).GetSchedule,
	func(s schedule) *scheduler.GetScheduleInput { return val.When(s.ScheduleExpression == nil, *s.input()) },
	func(s *schedule, out *scheduler.GetScheduleOutput) { s.GetScheduleOutput = *out })

// over reports whether the schedule will never run again. Two days cover any time zone, its flexible window and its retries.
func (s schedule) over() bool {
	last, once := s.onlyRun()
	if !once {
		last = val.Of(s.EndDate)
	}
	return !last.IsZero() && time.Since(last) > 48*time.Hour
}

// onlyRun returns the time of a schedule that runs once.
func (s schedule) onlyRun() (time.Time, bool) {
	return val.OneTime(s.ScheduleExpression, s.ScheduleExpressionTimezone)
}

func (s schedule) spent() bool {
	at, once := s.onlyRun()
	return once && time.Since(at) > 0
}

// describeDates records how the schedule's dates limit a park or an undo, since a date may pass in the meantime.
func (s schedule) describeDates(d *kind.Draft) {
	at, once := s.onlyRun()
	switch {
	case !once && s.EndDate != nil && time.Since(*s.EndDate) > 0:
		d.ForGood = "its end date has passed, and AWS makes no such schedule"
	case !once || s.State == types.ScheduleStateDisabled:
	case s.spent():
		d.WouldLack(true, "being enabled, since its one run has passed")
	default:
		d.StopLoses = "its one run, unless it is woken before " + at.UTC().Format(time.DateOnly)
	}
}

// settingsOf converts a schedule to an update. It leaves out a start date in the past, which AWS rejects.
func settingsOf(s *scheduler.GetScheduleOutput) *scheduler.UpdateScheduleInput {
	return &scheduler.UpdateScheduleInput{
		Name: s.Name, GroupName: s.GroupName, Description: s.Description, State: s.State, Target: s.Target, KmsKeyArn: s.KmsKeyArn,
		ScheduleExpression: s.ScheduleExpression, ScheduleExpressionTimezone: s.ScheduleExpressionTimezone,
		FlexibleTimeWindow: s.FlexibleTimeWindow, ActionAfterCompletion: s.ActionAfterCompletion,
		StartDate: val.When(time.Until(val.Of(s.StartDate)) > 0, val.Of(s.StartDate)), EndDate: s.EndDate,
	}
}

// setState reads the schedule first: an update replaces every setting, and the target's input is not stored in the journal.
func setState(state func(schedule) types.ScheduleState) kind.Write[schedule] {
	return kind.NewWrite(func(j *kind.Job, s *schedule) error {
		now, err := api.Call(j.Ctx, j.Site, (*scheduler.Client).GetSchedule, s.input())
		if err != nil || now.State == state(*s) {
			return err
		}
		now.State = state(*s)
		_, err = api.Call(j.Ctx, j.Site, (*scheduler.Client).UpdateSchedule, settingsOf(now))
		return err
	}, nil, api.For((*scheduler.Client).GetSchedule), api.For((*scheduler.Client).UpdateSchedule))
}
