// Package secrets holds the kinds of Secrets Manager.
package secrets

import (
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:     "secretsmanager",
	CLI:     "secretsmanager",
	Calls:   api.Limit{Burst: 50, Refill: 50},
	Implied: map[string][]string{"ReplicateSecretToRegions": {"kms:Decrypt", "kms:Encrypt", "kms:GenerateDataKey"}},
	// A newly created role may not have propagated yet.
	Worded: map[string]error{"unsupported principal": graph.ErrUnready},
}, secretsmanager.NewFromConfig)
