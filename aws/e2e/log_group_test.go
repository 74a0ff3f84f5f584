package e2e

import (
	"fmt"
	"testing"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
)

// A long run takes a last look at each group, and that look does not ask for streams.
func TestManyEmptyLogGroupsGoWithoutAConsent(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		client := logs.NewFromConfig(a.Config())
		var names []string
		for i := range 80 {
			names = append(names, fmt.Sprint("/empty/", i))
			Must(client.CreateLogGroup(t.Context(), &logs.CreateLogGroupInput{LogGroupName: &names[i]}))(t)
		}
		if receipt := w.Run(w.Plan(IDs(names...))); len(receipt.Deleted) != len(names) {
			t.Errorf("deleted %d; failed %v", len(receipt.Deleted), receipt.Failed)
		}
	})
}
