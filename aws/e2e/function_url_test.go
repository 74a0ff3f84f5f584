package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
)

func TestAFunctionWithItsOwnURLDoesNotGoWithItsAPI(t *testing.T) {
	t.Parallel()
	onDemo(t, func(t *testing.T, a *sim.Account, w *World) {
		order := IDs("k3x9q2m7ab")
		order.WithUsed = true
		if p := w.Plan(order); !slices.Contains(plannedIDs(p), "orders-api") {
			t.Fatalf("the function is not planned: %v", p.Shared)
		}
		sim.Handle(a, func(*lambda.ListFunctionUrlConfigsInput) (*lambda.ListFunctionUrlConfigsOutput, error) {
			return &lambda.ListFunctionUrlConfigsOutput{FunctionUrlConfigs: []types.FunctionUrlConfig{{AuthType: "AWS_IAM"}}}, nil
		})
		if p := w.Plan(order); p.Size() != 1 || !strings.Contains(fmt.Sprint(p.Shared), "a URL of its own") {
			t.Errorf("%v are planned, and these stay: %v", plannedIDs(p), p.Shared)
		}
	})
}
