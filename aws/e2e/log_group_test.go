package e2e

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
)

// emptyLogGroups makes so many that a run outlasts its first look.
func emptyLogGroups(t *testing.T, a *sim.Account) []string {
	client := logs.NewFromConfig(a.Config())
	var names []string
	for i := range 80 {
		names = append(names, fmt.Sprint("/empty/", i))
		Must(client.CreateLogGroup(t.Context(), &logs.CreateLogGroupInput{LogGroupName: &names[i]}))(t)
	}
	return names
}

func TestManyEmptyLogGroupsGoWithoutAConsent(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		names := emptyLogGroups(t, a)
		if receipt := w.Run(w.Plan(IDs(names...))); len(receipt.Deleted) != len(names) {
			t.Errorf("deleted %d; failed %v", len(receipt.Deleted), receipt.Failed)
		}
	})
}

func TestALogGroupThatGetsItsFirstStreamDuringARunStays(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const written = "/empty/9" // the last by name
		var started atomic.Bool
		sim.Handle(a, func(in *logs.DescribeLogStreamsInput) (*logs.DescribeLogStreamsOutput, error) {
			if started.Load() && *in.LogGroupName == written {
				return &logs.DescribeLogStreamsOutput{LogStreams: []types.LogStream{{LogStreamName: new("first")}}}, nil
			}
			return &logs.DescribeLogStreamsOutput{}, nil
		})
		running := Must(w.Start(t.Context(), w.Plan(IDs(emptyLogGroups(t, a)...))))(t)
		started.Store(true)
		if receipt := running.Wait(); len(receipt.Deleted) != 79 || !strings.Contains(fmt.Sprint(receipt), "it now holds data") {
			t.Errorf("deleted %d; failed %v", len(receipt.Deleted), receipt.Failed)
		}
		WantAlive(t, a, true, written)
	})
}
