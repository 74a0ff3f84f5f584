package aws_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/smithy-go/middleware"

	"unsnarl/aws/sim"
)

func TestCallsThatAStallHeldUpAreNotThrottled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := sim.New(sim.Options{Latency: 80 * time.Millisecond, PageSize: 400, RateLimit: true})
		vpc := a.VPC(nil)
		for i := range 150 {
			a.TargetGroup(fmt.Sprint("group-", i), vpc, "ip", 80, nil)
		}
		cfg, recovers := a.Config(), time.Now().Add(900*time.Millisecond)
		stall := middleware.DeserializeMiddlewareFunc("Stall",
			func(ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler) (middleware.DeserializeOutput, middleware.Metadata, error) {
				if middleware.GetOperationName(ctx) == "DescribeTargetHealth" {
					time.Sleep(time.Until(recovers))
				}
				return next.HandleDeserialize(ctx, in)
			})
		cfg.APIOptions = append(cfg.APIOptions, func(stack *middleware.Stack) error { return stack.Deserialize.Add(stall, middleware.Before) })
		newWorld(t, cfg).scan()
		for _, call := range a.Calls() {
			if call.Injected {
				t.Fatalf("%s was answered %s", call.Name, call.Code)
			}
		}
	})
}
