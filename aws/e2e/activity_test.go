package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

const day = 24 * time.Hour

// reportZeros answers each query with a zero for each of the last few days.
func reportZeros(a *sim.Account, days int, status types.StatusCode) {
	sim.Handle(a, func(in *cloudwatch.GetMetricDataInput) (*cloudwatch.GetMetricDataOutput, error) {
		out := &cloudwatch.GetMetricDataOutput{}
		for _, q := range in.MetricDataQueries {
			result := types.MetricDataResult{Id: q.Id, StatusCode: status, Values: make([]float64, days)}
			for i := range days {
				result.Timestamps = append(result.Timestamps, in.EndTime.Add(-time.Duration(i+1)*day))
			}
			out.MetricDataResults = append(out.MetricDataResults, result)
		}
		return out, nil
	})
}

func TestOnlyWholeAndQuietMetricsMakeASuspect(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change   func(a *sim.Account, id string)
		want     graph.Use
		evidence string
	}{
		"idle":    {func(a *sim.Account, id string) { a.Idle(id) }, graph.Inactive, "no connection"},
		"busy":    {func(a *sim.Account, id string) { a.Busy(id) }, graph.Active, "connection"},
		"young":   {func(a *sim.Account, id string) { a.SetAge(a.Idle(id), 5*day) }, graph.UseUnknown, "younger"},
		"denied":  {func(a *sim.Account, _ string) { a.Deny("cloudwatch:GetMetricData") }, graph.UseUnknown, "cloudwatch:GetMetricData"},
		"silent":  {func(a *sim.Account, _ string) { reportZeros(a, 0, types.StatusCodeComplete) }, graph.UseUnknown, "0 of the last 14"},
		"patchy":  {func(a *sim.Account, _ string) { reportZeros(a, 6, types.StatusCodeComplete) }, graph.UseUnknown, "6 of the last 14"},
		"partial": {func(a *sim.Account, _ string) { reportZeros(a, 14, types.StatusCodePartialData) }, graph.UseUnknown, "PartialData"},
	} {
		t.Run(name, func(t *testing.T) {
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				id := a.Database("reports", "db.r5.large", 100, nil)
				a.SetAge(id, 200*day)
				c.change(a, id)
				g := w.Scan()
				g = g.Measured(t.Context(), w.Session, g.Nodes)
				n := w.Find(g, id)
				if n.Activity == nil || n.Activity.State != c.want || !strings.Contains(n.Activity.Evidence, c.evidence) {
					t.Fatalf("its activity is %+v, want %s with %q", n.Activity, c.want, c.evidence)
				}
				if (n.Suspect != "") != (c.want == graph.Inactive) || n.Orphan != "" || len(g.Inventory.Gaps) > 0 ||
					n.QuietSoFar() != (name == "young") || n.Activity.Unread != (name == "denied" || name == "partial") {
					t.Errorf("suspect %q, orphan %q, gaps %v", n.Suspect, n.Orphan, g.Inventory.Gaps)
				}
			})
		})
	}
}
