package logs_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

// withUncountedGroup runs a test on a log group of which AWS has counted no bytes. streams answers each call for its streams.
func withUncountedGroup(t *testing.T, streams func(*logs.DescribeLogStreamsOutput) error, test func(*Modelled)) {
	synctest.Test(t, func(t *testing.T) {
		m := Fixtures(t)
		m.Add(`replies:
  - cloudwatchlogs.DescribeLogGroups:
      LogGroups: [{LogGroupName: /new, Arn: "arn:aws:logs:us-east-1:123456789012:log-group:/new:*", StoredBytes: 0}]
  - cloudwatchlogs.DescribeLogStreams: {}`)
		m.Alter = func(_ api.Operation, in, out any) error {
			if reply, ok := out.(*logs.DescribeLogStreamsOutput); ok && *in.(*logs.DescribeLogStreamsInput).LogGroupName == "/new" {
				return streams(reply)
			}
			return nil
		}
		test(m)
	})
}

func oneStream(out *logs.DescribeLogStreamsOutput) error {
	out.LogStreams = []types.LogStream{{LogStreamName: new("first")}}
	return nil
}

func TestOnlyAGroupWithNoStreamIsEmpty(t *testing.T) {
	withUncountedGroup(t, oneStream, func(m *Modelled) { m.WantHeld(m.Plan(IDs("/new")), graph.Data, "log streams") })
	denied := func(*logs.DescribeLogStreamsOutput) error {
		return &smithy.GenericAPIError{Code: "AccessDeniedException"}
	}
	withUncountedGroup(t, denied, func(m *Modelled) { m.WantHeld(m.Plan(IDs("/new")), graph.Data, "yet to count") })

	asked := 0
	none := func(out *logs.DescribeLogStreamsOutput) error {
		asked, out.LogStreams = asked+1, nil
		return nil
	}
	withUncountedGroup(t, none, func(m *Modelled) {
		if n := m.Find(m.Scan(), "/new"); asked > 0 || n.Data == "" || n.Facts[graph.ExpiresFact] != graph.Never {
			t.Errorf("a scan asked for streams %d times, and found the data %q and the facts %v", asked, n.Data, n.Facts)
		}
		if p := m.Plan(IDs("/new")); !p.Runnable() {
			t.Errorf("an empty group is held back: %s", Holds(p))
		}
	})
}

func TestAStreamThatAppearsAfterTheReviewStopsTheDelete(t *testing.T) {
	written := false
	streams := func(out *logs.DescribeLogStreamsOutput) error {
		if out.LogStreams = nil; written {
			return oneStream(out)
		}
		return nil
	}
	withUncountedGroup(t, streams, func(m *Modelled) {
		p := m.Plan(IDs("/new"))
		written = true
		if _, err := m.Start(m.T.Context(), p); !p.Runnable() || !strings.Contains(fmt.Sprint(err), "log streams") || len(m.Writes()) > 0 {
			t.Errorf("the run starts with %v, and writes %v", err, m.Writes())
		}
	})
}
