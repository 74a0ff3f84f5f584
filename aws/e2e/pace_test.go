package e2e

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/smithy-go/middleware"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestCallsThatAStallHeldUpAreNotThrottled(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := sim.New(sim.Options{Latency: 80 * time.Millisecond, PageSize: 400, RateLimit: true})
		vpc := a.VPC(nil)
		for i := range 150 {
			a.TargetGroup(fmt.Sprint("group-", i), vpc, "ip", 80, nil)
		}
		cfg, recovers := a.Config(), time.Now().Add(900*time.Millisecond)
		stall := middleware.DeserializeMiddlewareFunc("Stall",
			func(ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler) (middleware.DeserializeOutput,
				middleware.Metadata, error) {
				if middleware.GetOperationName(ctx) == "DescribeTargetHealth" {
					time.Sleep(time.Until(recovers))
				}
				return next.HandleDeserialize(ctx, in)
			})
		cfg.APIOptions = append(cfg.APIOptions, func(stack *middleware.Stack) error { return stack.Deserialize.Add(stall, middleware.Before) })
		NewWorld(t, cfg).Scan()
		for _, call := range a.Calls() {
			if call.Injected {
				t.Fatalf("%s was answered %s", call.Name, call.Code)
			}
		}
	})
}

func TestDeletingAZonesRecordsReadsItOnlyAFewTimes(t *testing.T) {
	t.Parallel()
	const records, pageSize, mostReads = 3000, 100, 3
	synctest.Test(t, func(t *testing.T) {
		a := sim.New(sim.Options{Latency: 80 * time.Millisecond, PageSize: pageSize, RateLimit: true})
		zone := a.Zone("old.example", "", nil)
		for i := range records {
			a.Record(zone, fmt.Sprintf("h%d.old.example", i), "A", "192.0.2.1")
		}
		w := NewWorld(t, a.Config())
		plan := w.Plan(IDs(zone).Allowing(graph.Data))
		before := len(a.Calls())
		if !w.Run(plan).Complete() {
			t.Error("the run is incomplete")
		}
		pages := len(val.Where(a.Calls()[before:], func(c sim.Call) bool { return c.Name == "route53:ListResourceRecordSets" }))
		if pages > mostReads*records/pageSize {
			t.Errorf("%d pages were read of a zone of %d", pages, records/pageSize)
		}
	})
}
