// Package sns holds the kinds of SNS.
package sns

import (
	"github.com/aws/aws-sdk-go-v2/service/sns"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:     "sns",
	CLI:     "sns",
	Calls:   api.Limit{Burst: 30, Refill: 10},
	Implied: map[string][]string{"CreateTopic": {"iam:PassRole", "sns:PutDataProtectionPolicy"}, "Subscribe": {"iam:PassRole"}},
	// A newly created role may not have propagated yet.
	Worded: map[string]error{"PrincipalNotFound": graph.ErrUnready},
}, sns.NewFromConfig)
