// Package secrets holds the kinds of Secrets Manager.
package secrets

import (
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "secretsmanager",
	CLI:   "secretsmanager",
	Calls: api.Limit{Burst: 50, Refill: 50},
}, secretsmanager.NewFromConfig)
