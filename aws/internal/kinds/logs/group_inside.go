package logs

import (
	"slices"
	"time"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

const streamsShown = 10

var insideGroup = kind.NewInside(lookInside, api.For((*logs.Client).DescribeLogStreams))

// lookInside dates the last event by the streams' descriptions, so it reads no event. AWS updates those dates within about an hour.
func lookInside(l *kind.Look, g group) (graph.Contents, error) {
	var streams []graph.ContentEntry
	more := false
	newest := &logs.DescribeLogStreamsInput{LogGroupName: g.LogGroupName, OrderBy: types.OrderByLastEventTime, Descending: new(true),
		Limit: new(int32(streamsShown))}
	err := api.Pages(l.Ctx, l.Site, (*logs.Client).DescribeLogStreams, newest, func(page *logs.DescribeLogStreamsOutput) bool {
		streams, more = append(streams, val.Map(page.LogStreams, streamEntry)...), val.Str(page.NextToken) != ""
		return len(streams) < streamsShown
	})
	c := graph.Contents{Summary: text.Count(len(streams), "log stream") + ", " + val.Size(val.Of(g.StoredBytes))}
	if more {
		c.Summary = "at least " + c.Summary
	}
	slices.SortStableFunc(streams, graph.LatestEntryFirst)
	if len(streams) > 0 {
		c.Written = streams[0].Time
	}
	c.Add("Streams, by their last event", streams, streamsShown)
	return c, err
}

func streamEntry(s types.LogStream) graph.ContentEntry {
	if s.LastEventTimestamp == nil {
		return graph.ContentEntry{Name: val.Str(s.LogStreamName), Detail: "no events"}
	}
	return graph.ContentEntry{Name: val.Str(s.LogStreamName), Time: time.UnixMilli(*s.LastEventTimestamp).UTC()}
}
