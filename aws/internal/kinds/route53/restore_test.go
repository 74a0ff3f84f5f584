package route53_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestAZoneLogsItsQueriesAgainOrSaysThatItDoesNot(t *testing.T) {
	for _, groupStays := range []bool{true, false} {
		SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
			zone := a.Zone("example.org", "", nil)
			a.Record(zone, "example.org", "TXT", `"hello"`)
			logs := map[string][]types.QueryLoggingConfig{
				zone: {{CloudWatchLogsLogGroupArn: new("arn:aws:logs:us-east-1:123456789012:log-group:queries")}},
			}
			sim.Handle(a, func(in *route53.ListQueryLoggingConfigsInput) (*route53.ListQueryLoggingConfigsOutput, error) {
				return &route53.ListQueryLoggingConfigsOutput{QueryLoggingConfigs: logs[val.Str(in.HostedZoneId)]}, nil
			})
			sim.Handle(a, func(in *route53.CreateQueryLoggingConfigInput) (*route53.CreateQueryLoggingConfigOutput, error) {
				if !groupStays {
					return nil, sim.Refuse("NoSuchCloudWatchLogsLogGroup", "no such group")
				}
				logs[*in.HostedZoneId] = []types.QueryLoggingConfig{{CloudWatchLogsLogGroupArn: in.CloudWatchLogsLogGroupArn}}
				return nil, nil
			})
			name, _ := w.Record(w.Plan(IDs(zone).WithSubtree().Allowing(graph.Data)), w.Run)
			r := w.Undo(name)
			if len(r.Restored) != 2 || strings.Contains(r.Restored[0].Lacks, "QueryLogGroup") == groupStays || len(logs) == 2 != groupStays {
				t.Errorf("with its log group there: %t; %+v", groupStays, r)
			}
		})
	}
}

func TestARecordIsImportedByItsZoneNameAndType(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		zone := a.Zone("example.org", "", nil)
		a.Record(zone, "mail.example.org", "A", "192.0.2.7")
		if id := w.Find(w.Scan(), zone+"/mail.example.org/A").Import; id != zone+"_mail.example.org_A" {
			t.Errorf("its import id is %q", id)
		}
	})
}
