package sqs_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

const url = "https://sqs.us-east-1.amazonaws.com/123456789012/invoices"

// queueWith models a queue with some messages. SQS keeps its name for a minute, and refuses a policy that names a deleted role.
func queueWith(a *sim.Account, policy string) map[string]string {
	attributes := map[string]string{"Policy": policy, "ApproximateNumberOfMessages": "4", "CreatedTimestamp": "900000000"}
	var deleted time.Time
	sim.Handle(a, func(*sqs.ListQueuesInput) (*sqs.ListQueuesOutput, error) {
		return &sqs.ListQueuesOutput{QueueUrls: UnlessDeleted(len(attributes) == 0, url)}, nil
	})
	sim.Handle(a, func(*sqs.GetQueueAttributesInput) (*sqs.GetQueueAttributesOutput, error) {
		if len(attributes) == 0 {
			return nil, sim.Refuse("QueueDoesNotExist", "The specified queue does not exist.")
		}
		return &sqs.GetQueueAttributesOutput{Attributes: maps.Clone(attributes)}, nil
	})
	sim.Handle(a, func(*sqs.DeleteQueueInput) (*sqs.DeleteQueueOutput, error) {
		clear(attributes)
		deleted = time.Now()
		return nil, nil
	})
	sim.Handle(a, func(in *sqs.CreateQueueInput) (*sqs.CreateQueueOutput, error) {
		switch {
		case time.Since(deleted) <= time.Minute:
			return nil, sim.Refuse("AWS.SimpleQueueService.QueueDeletedRecently", "You must wait 60 seconds after deleting a queue.")
		case strings.Contains(in.Attributes["Policy"], "AROA"):
			return nil, sim.Refuse("InvalidAttributeValue", "Invalid value for the parameter Policy.")
		}
		maps.Copy(attributes, in.Attributes)
		attributes["CreatedTimestamp"] = fmt.Sprint(time.Now().Unix())
		return &sqs.CreateQueueOutput{QueueUrl: new(url)}, nil
	})
	return attributes
}

func TestAnUndoWaitsUntilAQueuesNameIsFree(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		queueWith(a, `{"Statement": [{"Effect": "Deny", "Principal": "*"}]}`)
		w.RoundTrip(IDs(url).Allowing(graph.Data))
	})
}

func TestAQueueComesBackWithoutARoleThatWasDeletedLongAgo(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		now := queueWith(a, `{"Statement": [{"Effect": "Deny", "Principal": "*"},
			{"Effect": "Allow", "Principal": {"AWS": "AROAEXAMPLEEXAMPLE123"}}]}`)
		run, _ := w.Record(w.Plan(IDs(url).Allowing(graph.Data)), w.Run)
		receipt := w.Undo(run)
		if len(receipt.Restored) != 1 || !strings.Contains(now["Policy"], "Deny") || strings.Contains(now["Policy"], "Allow") {
			t.Errorf("its policy is %s: %+v", now["Policy"], receipt)
		}
	})
}
