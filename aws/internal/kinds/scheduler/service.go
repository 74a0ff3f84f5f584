// Package scheduler holds the kinds of EventBridge Scheduler.
package scheduler

import (
	"github.com/aws/aws-sdk-go-v2/service/scheduler"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:       "scheduler",
	CLI:       "scheduler",
	Calls:     api.Limit{Burst: 50, Refill: 50},
	PerAction: true,
	Implied:   map[string][]string{"CreateSchedule": {"iam:PassRole", "kms:Decrypt"}, "UpdateSchedule": {"iam:PassRole", "kms:Decrypt"}},
	Worded:    map[string]error{"must allow AWS EventBridge Scheduler to assume": graph.ErrUnready, "already exists": graph.ErrExists},
	Sparse:    true,
}, scheduler.NewFromConfig)

var page = new(int32(100))
