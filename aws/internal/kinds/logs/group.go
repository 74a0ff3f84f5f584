package logs

import (
	"errors"
	"strconv"
	"strings"
	"time"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// priceStorage is the monthly price of one GiB.
const priceStorage = 0.03

type group struct {
	types.LogGroup
	Subscriptions        []types.SubscriptionFilter
	MetricFilters        []types.MetricFilter
	DataProtectionPolicy *string

	StreamsRead, HasStreams bool
}

func groupsIn(out *logs.DescribeLogGroupsOutput) []group {
	return val.Map(out.LogGroups, func(g types.LogGroup) group { return group{LogGroup: g} })
}

var (
	firstPage = &logs.DescribeLogGroupsInput{Limit: new(int32(50))}
	allGroups = kind.ListBy((*logs.Client).DescribeLogGroups, firstPage, groupsIn)
	fewGroups = kind.Few(kind.FewUpTo, (*logs.Client).DescribeLogGroups, firstPage, groupsIn)
)

// listGroups avoids listing thousands of groups for a narrow look not about groups or KMS keys: at that scale only key links are read.
func listGroups(l *kind.Look) ([]group, error) {
	if l.Focus.MayBeAbout(ref.LogGroup, ref.KMSKey) {
		return kind.Fetch(l, allGroups)
	}
	few, err := kind.Fetch(l, fewGroups)
	if errors.Is(err, kind.ErrTooMany) {
		return nil, err
	}
	return few, err
}

var _ = kind.Register(kind.Spec[group]{
	Kind: graph.Kind{Name: "log-group", Noun: "log group", Supports: true, AssumesAs: "logs", Indexed: true,
		Reversal: graph.SettingsOnly, WriteOnly: true, Instant: true,
		Differs: []string{"CreationTime", "StoredBytes", "MetricFilterCount", "DataProtectionStatus", "StreamsRead", "HasStreams"}},
	Known: kind.Known{ARNs: "logs:log-group", Terraform: "aws_cloudwatch_log_group", Stack: "AWS::Logs::LogGroup"},
	List:  kind.NewSource(listGroups, allGroups.Origin),
	Find:  kind.FindWith(findGroups, api.For((*logs.Client).DescribeLogGroups)),
	Stub: func(name string) (group, bool) {
		_, isARN := names.ParseARN(name)
		// Pasted text may not be the exact name (it may end in ":*"), and then only a listing finds the group.
		plain := isARN || !strings.ContainsAny(name, ":* ")
		return group{LogGroup: types.LogGroup{LogGroupName: new(ref.LogGroupName(name))}}, plain
	},
	Tags: kind.TagsByARN((*logs.Client).ListTagsForResource, "ResourceArn"),
	WhileFew: kind.Shows("subscription filters", kind.Get((*logs.Client).DescribeSubscriptionFilters,
		func(g group) *logs.DescribeSubscriptionFiltersInput {
			return val.When(g.takesFilters(), logs.DescribeSubscriptionFiltersInput{LogGroupName: g.LogGroupName})
		},
		func(g *group, out *logs.DescribeSubscriptionFiltersOutput) {
			g.Subscriptions = append(g.Subscriptions, out.SubscriptionFilters...)
		}), ref.LambdaFunction, ref.KinesisStream, ref.FirehoseStream, ref.IAMRole),
	Routine: true,
	Describe: func(d *kind.Draft, g group) {
		d.ID, d.Name, d.ARN = val.Str(g.LogGroupName), val.Str(g.LogGroupName), strings.TrimSuffix(val.Str(g.Arn), ":*")
		d.CalledInText(d.ID)
		d.Data, d.MayBeEmpty = g.contents(), val.Of(g.StoredBytes) == 0
		d.Fact("size", val.Size(val.Of(g.StoredBytes)))
		if g.RetentionInDays != nil {
			d.Fact("retention", strconv.Itoa(int(*g.RetentionInDays))+" days")
		} else {
			d.Fact(graph.ExpiresFact, graph.Never)
		}
		if g.CreationTime != nil {
			d.Created = time.UnixMilli(*g.CreationTime)
		}
		if val.Of(g.DeletionProtectionEnabled) {
			d.Protection = "deletionProtectionEnabled"
		}
		d.Caveat = "any logs, field index, transformer or resource policy of its own"
	},
	Price: func(g group) kind.Cost {
		return kind.Charged("TimedStorage-ByteHrs", val.GiB(val.Of(g.StoredBytes)), priceStorage)
	},
	Billed: kind.Billed(kind.Months("TimedStorage-ByteHrs", "GB"), kind.Traffic("DataProcessing*-Bytes"),
		kind.Traffic("VendedLog*-Bytes*"), kind.Traffic("DataScanned-Bytes"), kind.Traffic("S3-Egress-*Bytes"),
		kind.Traffic("Logs-LiveTail")),
	Links: kind.All(
		kind.EncryptedWith("kmsKeyId", func(g group) *string { return g.KmsKeyId }),
		kind.Within(func(g group) []types.SubscriptionFilter { return g.Subscriptions },
			// Loose, because a function may log to the group that streams to it, which would make a cycle.
			kind.UsesARNs([]ref.Kind{ref.LambdaFunction, ref.KinesisStream, ref.FirehoseStream}, "destinationArn", "{a} streams to {b}",
				func(f types.SubscriptionFilter) []string { return val.One(f.DestinationArn) }, kind.Loose),
			kind.RunsUnder("roleArn", func(f types.SubscriptionFilter) []string { return val.One(f.RoleArn) }, kind.Loose)),
	),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ group) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/Logs", Dimensions: map[string]string{"LogGroupName": r.ID},
			Metrics: []kind.Metric{{Name: "IncomingLogEvents", Noun: "log event", SilentWhenIdle: true}}}
	},
	Inside:    insideGroup,
	Unprotect: protect(false),
	Mend:      kind.Mend[group]{Protect: protect(true)},
	Delete: kind.Do((*logs.Client).DeleteLogGroup, func(g group) *logs.DeleteLogGroupInput {
		return &logs.DeleteLogGroupInput{LogGroupName: g.LogGroupName}
	}),
	Restore: restoreGroup,
	Retag:   kind.RetagByARN((*logs.Client).TagResource, (*logs.Client).UntagResource, "ResourceArn"),
})

// contents says what a delete would lose. AWS's count of bytes lags by hours, so only a group with no stream is known to be empty.
func (g group) contents() string {
	switch {
	case val.Of(g.StoredBytes) > 0:
		return val.Size(*g.StoredBytes) + " of logs"
	case !g.StreamsRead:
		return "any logs that AWS has yet to count"
	case g.HasStreams:
		return "log streams, with any events that AWS has yet to count"
	}
	return ""
}

// readStreams finds out whether a group with no counted bytes has a stream. If the call fails, the group may hold logs.
var readStreams = kind.Optional(kind.NewDetail(func(l *kind.Look, g *group) error {
	g.StreamsRead, g.HasStreams = false, false
	if val.Of(g.StoredBytes) > 0 {
		return nil
	}
	first := &logs.DescribeLogStreamsInput{LogGroupName: g.LogGroupName, Limit: new(int32(1))}
	err := api.Pages(l.Ctx, l.Site, (*logs.Client).DescribeLogStreams, first, func(page *logs.DescribeLogStreamsOutput) bool {
		g.HasStreams = len(page.LogStreams) > 0
		return !g.HasStreams
	})
	g.StreamsRead = err == nil
	return err
}, api.For((*logs.Client).DescribeLogStreams)))

// takesFilters is false for the Infrequent Access class, for which AWS refuses even to list subscription filters.
func (g group) takesFilters() bool { return g.LogGroupClass != types.LogGroupClassInfrequentAccess }

func protect(enabled bool) kind.Write[group] {
	return kind.Do((*logs.Client).PutLogGroupDeletionProtection, func(g group) *logs.PutLogGroupDeletionProtectionInput {
		return &logs.PutLogGroupDeletionProtectionInput{LogGroupIdentifier: g.LogGroupName, DeletionProtectionEnabled: &enabled}
	})
}
